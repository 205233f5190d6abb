//! The ways in which a command that plays games hands over its results.

use super::guard::{Destination, Outputs};
use super::output::{Outcome, print, print_json};
use crate::balance::report::html::{self, Section};
use crate::balance::report::{self, Block, Table};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Reports {
    /// Write the results for a spreadsheet
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a self-contained web page with the map, plots and findings
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    pub json: bool,
}

impl Reports {
    pub fn files(&self) -> impl Iterator<Item = Destination<'_>> {
        self.csv.iter().chain(&self.html).map(|path| (path.as_path(), None))
    }

    pub fn wants_page(&self) -> bool {
        self.html.is_some()
    }

    /// Prints first, so that a file that cannot be written does not cost the results.
    pub fn deliver(
        &self,
        outputs: &Outputs,
        kind: &str,
        sections: &[Section],
        sheet: &Table,
        json: &serde_json::Value,
    ) -> Outcome {
        self.print(sections, json)?;
        self.write(outputs, kind, sections, sheet)
    }

    pub fn print(&self, sections: &[Section], json: &impl serde::Serialize) -> Outcome {
        if self.json { print_json(json) } else { print_sections(sections) }
    }

    pub fn write(&self, outputs: &Outputs, kind: &str, sections: &[Section], sheet: &Table) -> Outcome {
        if let Some(path) = &self.csv {
            outputs.write(path, sheet.to_csv())?;
        }
        if let Some(path) = &self.html {
            outputs.write(path, html::page(kind, sections))?;
        }
        Ok(())
    }
}

pub fn print_sections(sections: &[Section]) -> Outcome {
    let titled = |section: &Section| [vec![Block::Heading(section.title.clone())], section.blocks.clone()].concat();
    print(report::text(&sections.iter().flat_map(titled).collect::<Vec<_>>()))
}

/// An object with the format's version and these fields first, and then those of `rest`.
pub fn json_with(head: serde_json::Value, rest: &impl serde::Serialize) -> serde_json::Result<serde_json::Value> {
    let parts = [serde_json::json!({"version": 1}), head, serde_json::to_value(rest)?];
    let fields = parts.into_iter().filter_map(|part| match part {
        serde_json::Value::Object(fields) => Some(fields),
        _ => None,
    });
    Ok(serde_json::Value::Object(fields.flatten().collect()))
}

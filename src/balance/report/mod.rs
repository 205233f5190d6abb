//! Results laid out once, as blocks that the terminal, a web page and the window each draw in their own way.

pub mod analyses;
pub mod audit;
pub mod batch;
mod chart;
pub mod curves;
pub mod html;
mod svg;
mod table;
pub mod targets;
pub mod terms;
pub mod usage;
pub mod words;

use crate::level::Place;
pub use chart::{Chart, Grid, Heat, Mark, Series, Style, Tone, Unit};
pub use table::Table;

#[derive(Clone, Debug, PartialEq)]
pub enum Block {
    Heading(String),
    Text(String),
    /// The answer to what the analysis was asked.
    Verdict {
        is_good: bool,
        text: String,
    },
    /// Something that is wrong, and the row where it could be fixed.
    Alarm {
        title: String,
        text: String,
        place: Option<Place>,
    },
    Table(Table),
    /// Side by side, as far as they fit.
    Charts(Vec<Chart>),
    Grid(Grid),
    Heat(Vec<Heat>),
}

/// For a terminal, which leaves the pictures out.
pub fn text(blocks: &[Block]) -> String {
    let lines = blocks.iter().filter_map(|block| match block {
        Block::Heading(heading) => Some(format!("\n{heading}")),
        Block::Text(text) | Block::Verdict { text, .. } => Some(text.clone()),
        Block::Alarm { title, text, .. } => Some(format!("\n{title}\n  {text}\n")),
        Block::Table(table) => Some(format!("\n{}\n", table.to_text())),
        Block::Charts(_) | Block::Grid(_) | Block::Heat(_) => None,
    });
    lines.collect::<Vec<_>>().join("\n").replace("\n\n\n", "\n\n").trim_matches('\n').to_owned()
}

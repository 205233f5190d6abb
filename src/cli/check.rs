//! `towerlab check`

use super::output::{Failure, Outcome, print, print_json};
use crate::format::files::{self, FileKind};
use crate::level::{Level, Problem, check};
use crate::store::{self, FileError, Finding, OpenCampaign, OpenLevel, Source};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// The files to check
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Default)]
struct Report {
    errors: Vec<Finding>,
    warnings: Vec<Finding>,
}

pub fn run(args: &Args) -> Outcome {
    let report_of = |path| examine(path).unwrap_or_else(|error| Report { errors: error.findings, ..Report::default() });
    let reports: Vec<_> = args.files.iter().map(|path| (path, report_of(path))).collect();
    if args.json {
        let files: Vec<_> = reports.iter().map(|(path, report)| report.to_json(path)).collect();
        print_json(&json!({"version": 1, "files": files}))?;
    } else {
        reports.iter().try_for_each(|(path, report)| report.print(path))?;
    }
    if reports.iter().all(|(_, report)| report.errors.is_empty()) { Ok(()) } else { Err(Failure::Reported) }
}

fn examine(path: &Path) -> Result<Report, FileError> {
    let source = store::read(path)?;
    match source.kind().unwrap_or(FileKind::Level) {
        FileKind::Level => OpenLevel::from_source(source).map(|open| Report::of_level(&open)),
        FileKind::Preset => Report::of_preset(source),
        FileKind::Persona => store::personas::load(path).map(|_| Report::default()),
        FileKind::Campaign => OpenCampaign::from_source(source).map(|open| Report::of_campaign(&open)),
        FileKind::Plan => source.parse(files::read_plan).map(|_| Report::default()),
    }
}

impl Report {
    fn of_level(open: &OpenLevel) -> Self {
        let (errors, warnings): (Vec<_>, Vec<_>) = check::all(&open.level)
            .into_iter()
            .chain(store::sprites::problems(&open.level, &open.source.path))
            .partition(Problem::is_error);
        Self { errors: open.locate(&errors), warnings: open.locate(&warnings) }
    }

    /// What any level with this roster would be told of it.
    fn of_preset(source: Source) -> Result<Self, FileError> {
        let level = Level { preset: source.parse(files::read_preset)?, ..Level::default() };
        let problems = check::all(&level).into_iter().filter(files::is_in_preset);
        let (errors, warnings): (Vec<_>, Vec<_>) = problems.partition(Problem::is_error);
        let open = OpenLevel { level, preset_source: Some(source.clone()), source };
        Ok(Self { errors: open.locate(&errors), warnings: open.locate(&warnings) })
    }

    fn of_campaign(open: &OpenCampaign) -> Self {
        let mut whole = Self::default();
        for level in open.each_level() {
            let unread = |error: FileError| Self { errors: error.findings, ..Self::default() };
            let report = level.map_or_else(unread, |level| Self::of_level(&level));
            // Levels that share a preset share its problems.
            for (all, found) in [(&mut whole.errors, report.errors), (&mut whole.warnings, report.warnings)] {
                let new: Vec<_> = found.into_iter().filter(|finding| !all.contains(finding)).collect();
                all.extend(new);
            }
        }
        whole
    }

    fn print(&self, path: &Path) -> Outcome {
        for (severity, findings) in [("error", &self.errors), ("warning", &self.warnings)] {
            for finding in findings {
                print(format_args!("{}: {severity}: {}", finding.location(), finding.message))?;
            }
        }
        if self.errors.is_empty() { print(format_args!("{}: ok", path.display())) } else { Ok(()) }
    }

    fn to_json(&self, path: &Path) -> Value {
        let entry = |f: &Finding| json!({"file": f.file.to_string_lossy(), "line": f.line, "message": f.message});
        json!({
            "file": path.to_string_lossy(),
            "ok": self.errors.is_empty(),
            "errors": self.errors.iter().map(entry).collect::<Value>(),
            "warnings": self.warnings.iter().map(entry).collect::<Value>(),
        })
    }
}

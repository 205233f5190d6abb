//! `towerlab export`

use super::guard::protect;
use super::output::{Failure, Outcome, note, print_json};
use crate::format::export::json;
use crate::level::check;
use crate::store::{self, transfer, transfer::ExportFormat};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The level or campaign to export; `--format schema` needs none
    level: Option<PathBuf>,
    #[arg(long, value_enum)]
    format: Format,
    /// The file to write, or for csv and tsv the folder
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// For a game: every default filled in, with each route's path and the spawn schedule
    Json,
    /// For Tiled: the map and its routes, with a tileset image beside it
    Tmx,
    /// For a spreadsheet: every table, and the economy
    Csv,
    /// The same tables, split by tabs
    Tsv,
    /// The JSON Schema of the json format
    Schema,
}

pub fn run(args: &Args) -> Outcome {
    if !matches!(args.format, Format::Csv | Format::Tsv) {
        protect(args.level.as_deref(), [(args.out.as_path(), None)])?;
    }
    let files = match args.format {
        Format::Json => export(args, ExportFormat::Json)?,
        Format::Tmx => export(args, ExportFormat::Tmx)?,
        Format::Csv => export(args, ExportFormat::Csv)?,
        Format::Tsv => export(args, ExportFormat::Tsv)?,
        Format::Schema => store::write(&args.out, json::schema()).map(|()| vec![args.out.clone()])?,
    };
    let names: Vec<_> = files.iter().map(|file| file.to_string_lossy()).collect();
    if args.json {
        print_json(&serde_json::json!({"version": 1, "files": names}))
    } else {
        // A message rather than a result, so that `--out /dev/stdout` gives the export alone.
        note(format_args!("Wrote {}", names.join(", ")));
        Ok(())
    }
}

fn export(args: &Args, format: ExportFormat) -> Result<Vec<PathBuf>, Failure> {
    let path = args.level.as_ref().ok_or_else(|| Failure::Usage("name the level to export".into()))?;
    let open = store::open_levels(path)?;
    let (campaign, levels) = (open.campaign, open.levels);
    for open in &levels {
        if let Some(problem) = check::errors(&open.level).first() {
            let which = if campaign.is_some() { open.source.path.display().to_string() } else { "the level".into() };
            note(format_args!("warning: {which} cannot be played yet: {problem}"));
        }
    }
    Ok(match campaign {
        Some(campaign) => transfer::export_campaign(&campaign, &levels, format, &args.out),
        None => transfer::export(&levels[0].level, path, format, &args.out),
    }?)
}

//! `towerlab publish`

use super::guard::protect;
use super::output::{Outcome, note, print_json};
use crate::level::check;
use crate::store::page::{COMMANDS, Edition, PLAYER};
use crate::store::{self, OpenLevel};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(clap::Args)]
pub struct Args {
    /// A level or a campaign
    file: PathBuf,
    /// The page to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Give players the timeline, so that they can rewind
    #[arg(long)]
    rewind: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Outcome {
    let player = PLAYER.ok_or_else(|| {
        format!("this build has no web player. To add it, run these in the folder of Towerlab's source:\n{COMMANDS}")
    })?;
    let open = store::open_levels(&args.file)?;
    open.levels.iter().try_for_each(|open| open.refuse(&check::errors(&open.level)))?;
    let edition = Edition {
        title: open.title(&args.file),
        notes: open.campaign.as_ref().map_or(&open.levels[0].level.notes, |campaign| &campaign.notes).clone(),
        levels: open.levels.iter().map(|open| (Arc::new(open.level.clone()), open.source.path.clone())).collect(),
        may_rewind: args.rewind,
    };
    let sources = open.levels.iter().flat_map(OpenLevel::sources).map(|source| source.path.clone());
    let inputs: Vec<_> = sources.chain(edition.pictures()).chain([args.file.clone()]).collect();
    let outputs = protect(inputs.iter().map(PathBuf::as_path), [(args.out.as_path(), None)])?;
    let (page, warnings) = edition.page(player)?;
    warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
    outputs.write(&args.out, &page)?;
    if args.json {
        let (file, levels) = (args.out.to_string_lossy(), edition.levels.len());
        return print_json(&serde_json::json!({"version": 1, "file": file, "levels": levels, "bytes": page.len()}));
    }
    // A message rather than a result, so that `--out /dev/stdout` gives the page alone.
    note(format_args!("Wrote {} ({:.1} MB)", args.out.display(), page.len() as f64 / 1e6));
    Ok(())
}

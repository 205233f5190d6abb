//! `towerlab compare`

use super::guard::protect;
use super::output::Outcome;
use super::players::{Players, USUAL_RUNS};
use super::reports::{Reports, json_with};
use super::setup::Setup;
use crate::balance::compare::compare;
use crate::balance::report::{analyses, html::Section};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The level before
    before: PathBuf,
    /// The level after. --set and --ban apply to both
    after: PathBuf,
    #[command(flatten)]
    players: Players,
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    reports: Reports,
}

pub fn run(args: &Args) -> Outcome {
    let (before, after) = (args.setup.subject(&args.before)?, args.setup.subject(&args.after)?);
    let (contestants, sample) = args.players.resolve(USUAL_RUNS)?;
    let outputs = protect(before.files().chain(after.files()).chain(args.players.files()), args.reports.files())?;
    let comparison =
        args.setup.run(|progress| compare([&before.level, &after.level], &contestants, sample, progress))??;
    let title = format!("{} against {}", args.after.display(), args.before.display());
    let section = Section { title, ..after.section(analyses::comparison(&comparison)) };
    let json = json_with(json!({"levels": [before.level.name, after.level.name], "seed": sample.seed}), &comparison)?;
    args.reports.deliver(&outputs, "Comparison", &[section], &analyses::comparison_sheet(&comparison), &json)
}

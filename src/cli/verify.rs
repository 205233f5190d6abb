//! `towerlab verify`

use super::output::{Failure, Outcome, print_json};
use super::players::{Players, USUAL_RUNS};
use super::reports::print_sections;
use super::setup::Setup;
use super::subject::Subject;
use crate::balance::report::{Block, targets};
use crate::balance::verify::{Reading, verify};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(mut_arg("plan", |arg| arg.hide(true)))]
#[command(mut_arg("bot", |arg| arg.help("A persona file that the targets name (repeatable)")))]
pub struct Args {
    /// The levels and campaigns whose targets to test
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    players: Players,
    #[command(flatten)]
    setup: Setup,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Outcome {
    let (bots, sample) = args.players.bots_only("verify", USUAL_RUNS)?;
    let mut subjects = Vec::new();
    for file in &args.files {
        subjects.extend(args.setup.open_all(file)?.1);
    }
    let panels = subjects.iter().map(|subject| subject.panel(&bots)).collect::<Result<Vec<_>, _>>()?;
    let results: Vec<_> = args.setup.run(|progress| {
        let each = subjects.iter().zip(&panels);
        each.map(|(subject, panel)| verify(&subject.level, panel, sample, progress)).collect::<Result<_, _>>()
    })??;
    let is_met = |readings: &[Reading]| readings.iter().all(|reading| reading.met);
    let met = results.iter().all(|readings| is_met(readings));
    if args.json {
        let level = |(subject, readings): (&Subject, &Vec<Reading>)| {
            let file = subject.open.source.path.to_string_lossy();
            json!({"file": file, "level": subject.level.name, "met": is_met(readings), "targets": readings})
        };
        let levels: Vec<_> = subjects.iter().zip(&results).map(level).collect();
        print_json(&json!({"version": 1, "seed": sample.seed, "met": met, "levels": levels}))?;
    } else {
        let blocks = |readings: &[Reading]| match readings {
            [] => vec![Block::Text("It stores no targets, so nothing was tested.".into())],
            readings => targets::readings(readings),
        };
        let each = subjects.iter().zip(&results);
        print_sections(&each.map(|(subject, readings)| subject.section(blocks(readings))).collect::<Vec<_>>())?;
    }
    if met { Ok(()) } else { Err(Failure::Reported) }
}

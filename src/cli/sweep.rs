//! `towerlab sweep`

use super::guard::protect;
use super::output::{Failure, Outcome};
use super::players::{Players, runs_help};
use super::reports::Reports;
use super::setup::Setup;
use super::values::span;
use crate::balance::rank::rank;
use crate::balance::report::analyses;
use crate::balance::sweep::{Axis, MOST_POINTS, Span, SweepPoint, sweep};
use serde_json::{Map, json};
use std::path::PathBuf;

const USUAL_RUNS: u64 = 400;
const USUAL_STEPS: usize = 9;

#[derive(clap::Args)]
#[command(mut_arg("runs", |arg| arg.help(runs_help(USUAL_RUNS))))]
pub struct Args {
    /// The level to play
    level: PathBuf,
    /// A parameter and its values, such as scale.hp=0.5..2:7 for 7 of them (once or twice)
    #[arg(long, value_name = "PATH=FROM..TO:STEPS", value_parser = stepped_span, required_unless_present = "rank")]
    vary: Vec<(Span, usize)>,
    /// In place of --vary, rank the parameters by what 10% more of each does; with prefixes such as towers, only those
    #[arg(long, value_name = "PREFIX", num_args = 0.., conflicts_with_all = ["vary", "precision"])]
    rank: Option<Vec<String>>,
    #[command(flatten)]
    players: Players,
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    reports: Reports,
}

fn stepped_span(text: &str) -> Result<(Span, usize), String> {
    match text.rsplit_once(':').filter(|(_, steps)| !steps.contains('=')) {
        None => Ok((span(text)?, USUAL_STEPS)),
        Some((range, steps)) => match steps.trim().parse() {
            Ok(steps @ 1..=MOST_POINTS) => Ok((span(range)?, steps)),
            _ => Err(format!("the steps must be a whole number from 1 to {MOST_POINTS}")),
        },
    }
}

pub fn run(args: &Args) -> Outcome {
    if args.vary.len() > 2 {
        return Err(Failure::Usage("a sweep varies one parameter or two".into()));
    }
    let subject = args.setup.subject(&args.level)?;
    let (level, (contestants, sample)) = (&subject.level, args.players.resolve(USUAL_RUNS)?);
    let outputs = protect(subject.files().chain(args.players.files()), args.reports.files())?;
    let mut json = json!({"version": 1, "level": level.name, "seed": sample.seed});
    if let Some(prefixes) = &args.rank {
        let rankings = args.setup.run(|progress| {
            contestants.iter().map(|who| rank(level, prefixes, who, sample, progress)).collect::<Result<Vec<_>, _>>()
        })??;
        json["rankings"] = json!(rankings);
        let section = subject.section(rankings.iter().flat_map(analyses::ranking).collect());
        return args.reports.deliver(
            &outputs,
            "Parameters ranked",
            &[section],
            &analyses::ranking_sheet(&rankings),
            &json,
        );
    }
    let axes = args.vary.iter().map(|(span, steps)| Axis::new(level, span, *steps)).collect::<Result<_, _>>();
    let axes = axes.map_err(|cause| format!("--vary {cause}"))?;
    let sweep = args.setup.run(|progress| sweep(level, axes, &contestants, sample, progress))??;
    let point = |point: &SweepPoint| {
        let values: Map<_, _> =
            sweep.axes.iter().zip(&point.values).map(|(axis, value)| (axis.path.clone(), json!(value))).collect();
        json!({"values": values, "results": point.results})
    };
    if args.reports.json {
        json["points"] = sweep.points.iter().map(point).collect();
    }
    args.reports.deliver(
        &outputs,
        "Sweep",
        &[subject.section(analyses::sweep(&sweep))],
        &analyses::sweep_sheet(&sweep),
        &json,
    )
}

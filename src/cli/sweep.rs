//! `towerlab sweep`

use super::guard::protect;
use super::output::{Failure, Outcome, note};
use super::players::{Players, runs_help};
use super::reports::Reports;
use super::setup::Setup;
use super::subject::Subject;
use super::values::span;
use crate::balance::report::{Block, Table, analyses};
use crate::balance::sweep::{Axis, MOST_POINTS, Span, SweepPoint, sweep};
use crate::balance::{Halt, batch::Sample, rank::rank};
use crate::bots::{Contestant, Progress};
use crate::level::{Level, params};
use serde_json::{Map, Value, json};
use std::path::PathBuf;

const USUAL_RUNS: u64 = 400;
const USUAL_STEPS: usize = 9;

#[derive(clap::Args)]
#[command(mut_arg("runs", |arg| arg.help(runs_help(USUAL_RUNS))))]
pub struct Args {
    /// The level or campaign to play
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
    let (campaign, subjects) = args.setup.open_all(&args.level)?;
    args.players.refuse_plan_for(campaign.as_ref())?;
    let (contestants, sample) = args.players.resolve(USUAL_RUNS)?;
    let inputs = subjects.iter().flat_map(Subject::files).chain([args.level.as_path()]).chain(args.players.files());
    let outputs = protect(inputs, args.reports.files())?;
    // A campaign's levels may have different rosters. If none has the parameters, the first says what is wrong.
    let (mut swept, mut left_out): (Vec<_>, Vec<_>) = subjects.iter().partition(|it| args.applies_to(&it.level));
    if swept.is_empty() {
        swept = std::mem::take(&mut left_out);
    }
    left_out.iter().for_each(|it| note(format_args!("{} has no such parameter, and is left out", it.title())));
    let axes = |subject: &&Subject| {
        let axes = args.vary.iter().map(|(span, steps)| Axis::new(&subject.level, span, *steps));
        axes.collect::<Result<Vec<_>, _>>().map_err(|cause| format!("--vary {cause}"))
    };
    let axes: Vec<_> = swept.iter().map(axes).collect::<Result<_, _>>()?;
    let found: Vec<_> = args.setup.run(|progress| {
        let each = swept.iter().zip(axes);
        each.map(|(it, axes)| args.play(&it.level, axes, &contestants, sample, progress)).collect::<Result<_, _>>()
    })??;
    let (mut sections, mut sheets, mut reports) = (Vec::new(), Vec::new(), Vec::new());
    for (subject, (blocks, sheet, json)) in swept.iter().zip(found) {
        sections.push(subject.section(blocks));
        sheets.push((subject.title(), sheet));
        reports.push(json);
    }
    let (sheet, json) = match campaign {
        None => (sheets.swap_remove(0).1, reports.swap_remove(0)),
        Some(name) => (
            Table::stacked("level", sheets.into_iter()),
            json!({"version": 1, "campaign": name, "seed": sample.seed, "levels": reports}),
        ),
    };
    let kind = if args.rank.is_some() { "Parameters ranked" } else { "Sweep" };
    args.reports.deliver(&outputs, kind, &sections, &sheet, &json)
}

impl Args {
    fn applies_to(&self, level: &Level) -> bool {
        let is_ranked = |prefix: &String| params::list(level).iter().any(|param| param.path.starts_with(prefix));
        self.vary.iter().all(|(span, _)| params::get(level, &span.path).is_ok())
            && self.rank.iter().flatten().all(is_ranked)
    }

    /// One level's report, its sheet and its JSON.
    fn play(
        &self,
        level: &Level,
        axes: Vec<Axis>,
        contestants: &[Contestant],
        sample: Sample,
        progress: &Progress,
    ) -> Result<(Vec<Block>, Table, Value), Halt> {
        let mut json = json!({"version": 1, "level": level.name, "seed": sample.seed});
        if let Some(prefixes) = &self.rank {
            let rankings = contestants.iter().map(|who| rank(level, prefixes, who, sample, progress));
            let rankings: Vec<_> = rankings.collect::<Result<_, _>>()?;
            json["rankings"] = json!(rankings);
            return Ok((
                rankings.iter().flat_map(analyses::ranking).collect(),
                analyses::ranking_sheet(&rankings),
                json,
            ));
        }
        let sweep = sweep(level, axes, contestants, sample, progress)?;
        let point = |point: &SweepPoint| {
            let values: Map<_, _> =
                sweep.axes.iter().zip(&point.values).map(|(axis, value)| (axis.path.clone(), json!(value))).collect();
            json!({"values": values, "results": point.results})
        };
        if self.reports.json {
            json["points"] = sweep.points.iter().map(point).collect();
        }
        Ok((analyses::sweep(&sweep), analyses::sweep_sheet(&sweep), json))
    }
}

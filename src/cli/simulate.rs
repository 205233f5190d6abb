//! `towerlab simulate`

use super::event_log;
use super::guard::protect;
use super::output::{Failure, Outcome, note};
use super::players::{Players, USUAL_RUNS};
use super::reports::Reports;
use super::setup::Setup;
use super::subject::Subject;
use crate::balance::report::curves::Observed;
use crate::balance::report::{Block, Table, batch};
use crate::balance::{GameRunner, Halt, batch::Batch, insight::Insight, summary::Summary};
use crate::format::files::{self, FileKind};
use serde::Serialize;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The level or campaign to play
    level: PathBuf,
    #[command(flatten)]
    players: Players,
    #[command(flatten)]
    setup: Setup,
    /// Also report headroom, towers and upgrades, and the enemies that leak
    #[arg(long)]
    details: bool,
    /// Write the first player's median game as a plan; with --seed S --runs 1, that game
    #[arg(long, value_name = "FILE")]
    save_plan: Option<PathBuf>,
    /// Write each event of that game as a line of JSON
    #[arg(long, value_name = "FILE")]
    events: Option<PathBuf>,
    #[command(flatten)]
    reports: Reports,
}

pub fn run(args: &Args) -> Outcome {
    let (campaign, subjects) = args.setup.open_all(&args.level)?;
    let (contestants, sample) = args.players.resolve(USUAL_RUNS)?;
    if campaign.is_some() && (args.save_plan.is_some() || args.players.plan.is_some()) {
        return Err(Failure::Usage("a plan belongs to one level, and this is a campaign".into()));
    }
    if campaign.is_some() && args.events.is_some() {
        return Err(Failure::Usage("--events tells of one game, and this is a campaign".into()));
    }
    let inputs = subjects.iter().flat_map(Subject::files).chain([args.level.as_path()]).chain(args.players.files());
    let of_one_game = [(&args.save_plan, Some(FileKind::Plan)), (&args.events, None)];
    let of_one_game = of_one_game.into_iter().filter_map(|(path, kind)| Some((path.as_deref()?, kind)));
    let outputs = protect(inputs, args.reports.files().chain(of_one_game))?;
    let mut median = None;
    let results: Vec<Vec<_>> = args.setup.run(|progress| {
        progress.expect(sample.known_runs() * (subjects.len() * contestants.len()) as u64);
        let mut play = |subject: &Subject, contestant| {
            let runner = GameRunner::new(&subject.level, contestant, progress)?;
            let summary = Summary::of(&runner, &Batch::play(&runner, sample, progress)?);
            if (args.save_plan.is_some() || args.events.is_some()) && median.is_none() {
                median = Some(runner.play(summary.seeds.median, progress)?);
            }
            let closer = args.details || args.reports.wants_page();
            let insight = closer.then(|| Insight::of(&runner, sample, &summary, progress)).transpose()?;
            Ok(Observed { summary, insight })
        };
        let each = subjects.iter().map(|subject| contestants.iter().map(|who| play(subject, who)).collect());
        each.collect::<Result<_, Halt>>()
    })??;
    let levels = || subjects.iter().zip(&results);

    let mut sections: Vec<_> =
        levels().map(|(subject, players)| subject.section(blocks(args, subject, players))).collect();
    let mut reports: Vec<_> = levels().map(|(subject, players)| to_json(args, subject, sample.seed, players)).collect();
    let json = match &campaign {
        Some(campaign) => Json::Campaign { version: 1, campaign, seed: sample.seed, levels: reports },
        None => reports.swap_remove(0),
    };
    let overview = campaign.is_some().then(|| overview(levels()));
    if let Some((last, overview)) = sections.last_mut().zip(overview.as_ref()) {
        last.blocks.extend(overview.clone());
    }
    args.reports.print(&sections, &json)?;
    if args.reports.json {
        results.iter().flatten().flat_map(|player| batch::plan_notes(&player.summary)).for_each(note);
    }
    if let Some((played, path)) = median.as_ref().zip(args.save_plan.as_ref()) {
        outputs.write(path, files::write_plan(&played.game.recording()))?;
    }
    if let Some((played, path)) = median.as_ref().zip(args.events.as_ref()) {
        outputs.write(path, event_log::of(played)?)?;
    }
    if args.reports.files().next().is_none() {
        return Ok(());
    }
    let mut pages: Vec<_> =
        levels().map(|(subject, players)| subject.section(batch::page(&subject.level, players))).collect();
    pages.last_mut().into_iter().zip(overview).for_each(|(last, overview)| last.blocks.extend(overview));
    let mut sheets =
        levels().map(|(subject, players)| (subject.title(), batch::sheet(players.iter().map(|p| &p.summary))));
    let sheet = if campaign.is_some() { Table::stacked("level", sheets) } else { sheets.next().unwrap_or_default().1 };
    args.reports.write(&outputs, "Simulation", &pages, &sheet)
}

fn blocks(args: &Args, subject: &Subject, players: &[Observed]) -> Vec<Block> {
    let of_player = |Observed { summary, insight }: &Observed| {
        let closer = insight.iter().filter(|_| args.details);
        let details = closer.flat_map(|insight| batch::details(&subject.level, &summary.player, insight));
        batch::by_wave(summary).into_iter().chain(details).collect::<Vec<_>>()
    };
    players.iter().flat_map(of_player).collect()
}

/// Borrowed, since a tree of JSON values for an endless level's waves would take many times the memory of its games.
#[derive(Serialize)]
#[serde(untagged)]
enum Json<'a> {
    Level { version: u32, level: &'a str, seed: u64, results: Vec<PlayerJson<'a>> },
    Campaign { version: u32, campaign: &'a str, seed: u64, levels: Vec<Json<'a>> },
}

#[derive(Serialize)]
struct PlayerJson<'a> {
    #[serde(flatten)]
    summary: &'a Summary,
    #[serde(skip_serializing_if = "Option::is_none")]
    details: Option<&'a Insight>,
}

fn to_json<'a>(args: &Args, subject: &'a Subject, seed: u64, players: &'a [Observed]) -> Json<'a> {
    let result = |Observed { summary, insight }: &'a Observed| PlayerJson {
        summary,
        details: insight.as_ref().filter(|_| args.details),
    };
    Json::Level { version: 1, level: &subject.level.name, seed, results: players.iter().map(result).collect() }
}

fn overview<'a>(levels: impl Iterator<Item = (&'a Subject, &'a Vec<Observed>)>) -> [Block; 2] {
    let tables = levels.map(|(subject, players)| (subject.title(), batch::players(players.iter().map(|p| &p.summary))));
    [Block::Heading("The whole campaign".into()), Block::Table(Table::stacked("Level", tables))]
}

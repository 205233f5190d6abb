//! `towerlab playtests`

use super::guard::protect;
use super::output::{Failure, Outcome, note, print_json};
use super::players::{Players, runs_help};
use super::reports::Reports;
use super::setup::Setup;
use crate::balance::people::{Group, Handed, Playtests, fit::Fit, report};
use crate::balance::report::{batch, curves::Observed};
use crate::balance::{GameRunner, Halt, batch::Batch, insight::Insight, summary::Summary};
use crate::format::files::{self, FileKind};
use crate::store::{personas, playtests};
use rayon::prelude::*;
use serde_json::{Value, json};
use std::path::PathBuf;

const BOT_RUNS: u64 = 300;

#[derive(clap::Args)]
#[command(
    mut_arg("bot", |arg| arg.default_values(["novice", "average"]).help("A bot or a persona file to set beside them (repeatable)")),
    mut_arg("runs", |arg| arg.help(runs_help(BOT_RUNS))),
    mut_arg("plan", |arg| arg.hide(true))
)]
pub struct Args {
    /// The level that was played
    level: PathBuf,
    /// Recordings, pasted text, plans, or folders of them [default: the level's own folder of recordings]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Also write the persona that plays most like them
    #[arg(long, value_name = "FILE")]
    fit: Option<PathBuf>,
    #[command(flatten)]
    players: Players,
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    reports: Reports,
}

pub fn run(args: &Args) -> Outcome {
    let subject = args.setup.subject(&args.level)?;
    let (level, (bots, sample)) = (&subject.level, args.players.resolve(BOT_RUNS)?);
    let name = args.fit.as_deref().map(personas::name_for).transpose()?;
    let folder = playtests::folder(level, &args.level);
    if args.paths.is_empty() && !folder.is_dir() {
        return Err(format!("there is no folder {}; put the recordings there, or name them", folder.display()).into());
    }
    let paths = playtests::files(if args.paths.is_empty() { std::slice::from_ref(&folder) } else { &args.paths });
    let load =
        |path: &PathBuf| Handed { file: path.display().to_string(), entries: playtests::load(path), is_own: false };
    let handed: Vec<_> = args.setup.run(|_| paths.par_iter().map(load).collect())?;
    // An earlier report may lie among the recordings, and may be replaced.
    let with_games = paths.iter().zip(&handed).filter(|(_, held)| held.entries.iter().any(Result::is_ok));
    let inputs = with_games.map(|(path, _)| path).chain(&args.paths).map(PathBuf::as_path);
    let persona_file = args.fit.iter().map(|path| (path.as_path(), Some(FileKind::Persona)));
    let outputs =
        protect(inputs.chain(subject.files()).chain(args.players.files()), args.reports.files().chain(persona_file))?;

    let found = args.setup.run(|progress| Playtests::of(level, handed, progress))??;
    let Some(first) = found.groups.first() else { return no_games(args, &level.name, &found) };
    let (bots, fit) = args.setup.run(|progress| {
        progress.expect(sample.known_runs() * bots.len() as u64);
        let observe = |bot| {
            let runner = GameRunner::new(level, bot, progress)?;
            let summary = Summary::of(&runner, &Batch::play(&runner, sample, progress)?);
            let insight = args.reports.wants_page().then(|| Insight::of(&runner, sample, &summary, progress));
            Ok(Observed { summary, insight: insight.transpose()? })
        };
        let fit = name.as_ref().map(|name| Fit::of(first, name, &personas::ladder(), progress)).transpose()?;
        Ok::<_, Halt>((bots.iter().map(observe).collect::<Result<Vec<_>, Halt>>()?, fit))
    })??;

    let results: Vec<_> = found.groups.iter().map(to_json).chain(bots.iter().map(|bot| json!(bot.summary))).collect();
    let mut json =
        json!({"version": 1, "level": level.name, "seed": sample.seed, "results": results, "skipped": found.skipped});
    if let Some(fit) = &fit {
        json["fit"] = json!(fit);
    }
    let sections = [subject.section(report::page(level, &found, &bots, fit.as_ref()))];
    args.reports.print(&sections, &json)?;
    if let Some((fit, path)) = fit.as_ref().zip(args.fit.as_ref()) {
        outputs.write(path, files::write_persona(&fit.persona))?;
        note(format_args!("Wrote {0}. It plays any level with --bot {0}", path.display()));
    }
    let sheet = batch::sheet(report::players(&found, &bots).iter().map(|player| &player.summary));
    args.reports.write(&outputs, "Playtests", &sections, &sheet)
}

fn no_games(args: &Args, level: &str, found: &Playtests) -> Outcome {
    if args.reports.json {
        print_json(&json!({"version": 1, "level": level, "results": [], "skipped": found.skipped}))?;
    }
    report::skipped(&found.skipped).into_iter().for_each(note);
    Err(Failure::Error("none of these games counts, so there is nothing to report".into()))
}

fn to_json(group: &Group) -> Value {
    let (mut result, [first, later]) = (json!(group.observed.summary), group.tries());
    for (key, value) in [
        ("testers", json!(group.testers())),
        ("first_tries", json!(first)),
        ("later_tries", json!(later)),
        ("endings", json!(group.endings())),
        ("built", json!(group.sites())),
        ("games", json!(group.games)),
        ("details", json!(group.observed.insight)),
    ] {
        result[key] = value;
    }
    result
}

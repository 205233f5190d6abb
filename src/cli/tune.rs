//! `towerlab tune`

use super::guard::{protect, save_derived};
use super::output::{Failure, Outcome, note, print_json};
use super::players::{Players, runs_help};
use super::progress::tell;
use super::reports::{json_with, print_sections};
use super::setup::Setup;
use super::values::{number, span};
use crate::balance::report::{Block, targets};
use crate::balance::sweep::Span;
use crate::balance::tune::{Tuning, USUAL_RUNS, WaveSetting, tune, win_rate_targets};
use crate::format::files::FileKind;
use serde_json::json;
use std::cell::RefCell;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(mut_arg("plan", |arg| arg.hide(true)))]
#[command(mut_arg("runs", |arg| arg.help(runs_help(USUAL_RUNS))))]
pub struct Args {
    /// The level to tune
    level: PathBuf,
    /// A parameter and its bounds, such as scale.hp=0.2..3, or waves.*.scale.hp=0.5..2 for every row (repeatable)
    #[arg(long, value_name = "PATH=FROM..TO", value_parser = span, required_unless_present = "fit")]
    vary: Vec<Span>,
    /// Change this from wave to wave, as little and as smoothly as meets the targets (repeatable)
    #[arg(long, value_name = "WHAT")]
    fit: Vec<WaveSetting>,
    /// Aim for this win rate, from 0 to 1, in place of the level's own targets
    #[arg(long, value_name = "X", value_parser = rate)]
    win_rate: Option<f64>,
    /// Where to write the tuned level, with --set and --ban applied. Nothing is written if the targets are not met
    #[arg(long, value_name = "LEVEL")]
    out: PathBuf,
    /// Write the nearest level even if the targets are not met
    #[arg(long)]
    nearest: bool,
    #[command(flatten)]
    players: Players,
    #[command(flatten)]
    setup: Setup,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

fn rate(text: &str) -> Result<f64, String> {
    let value =
        text.strip_suffix('%').map_or_else(|| number(text), |percent| number(percent).map(|value| value / 100.0))?;
    if (0.0..=1.0).contains(&value) { Ok(value) } else { Err("a win rate lies between 0 and 1, such as 0.6".into()) }
}

pub fn run(args: &Args) -> Outcome {
    let (bots, sample) = args.players.bots_only("tuning", USUAL_RUNS)?;
    let mut subject = args.setup.subject(&args.level)?;
    // Tuning a level in place is fine, but its preset and the personas are not levels.
    let outputs =
        protect(subject.files().skip(1).chain(args.players.files()), [(args.out.as_path(), Some(FileKind::Level))])?;
    let mut tuned = subject.level.clone();
    if let Some(rate) = args.win_rate {
        subject.level.targets = win_rate_targets(&tuned, bots.iter().map(|bot| bot.name.as_str()), rate);
    } else if !tuned.targets.has_tests() {
        return Err(format!("{} stores no targets; add some, or give --win-rate", args.level.display()).into());
    }
    let panel = subject.panel(&bots)?;
    let spans: Vec<_> = args.vary.iter().cloned().chain(args.fit.iter().flat_map(|fit| fit.spans(&tuned))).collect();
    let tuning = args.setup.run(|progress| {
        let told = RefCell::new(String::new());
        let tell_news = |so_far: Tuning| {
            let line = targets::best_so_far(&so_far);
            if !args.json && !so_far.changes.is_empty() && told.replace(line.clone()) != line {
                tell(&line);
            }
        };
        tune(&subject.level, &spans, &panel, sample, progress, &tell_news)
    })??;
    let (out, writes) = (args.out.display().to_string(), tuning.met || args.nearest);
    let saved = writes.then(|| -> Outcome {
        tuning.apply(&mut tuned)?;
        if !save_derived(&subject.open, tuned, outputs.of(&args.out))? && subject.open.preset_source.is_some() {
            note(format_args!("The shared preset is as it was: {out} has its own copy, with the new numbers."));
        }
        Ok(())
    });
    let written = matches!(saved, Some(Ok(())));
    if args.json {
        print_json(&json_with(json!({"level": subject.level.name, "out": written.then_some(&out)}), &tuning)?)?;
    } else {
        let mut blocks = targets::tuning(&tuning);
        blocks.extend(written.then(|| Block::Text(format!("Wrote {out}."))));
        blocks
            .extend((!writes).then(|| Block::Text("Nothing was written. Add --nearest to write this anyway.".into())));
        print_sections(&[subject.section(blocks)])?;
    }
    saved.transpose()?;
    if tuning.met { Ok(()) } else { Err(Failure::Reported) }
}

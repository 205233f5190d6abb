//! The command line. A command is one file with its `Args` and `run`, one variant of [`Command`] and one match arm.

mod audit;
mod check;
mod compare;
mod event_log;
mod export;
mod guard;
mod import;
mod new;
mod output;
mod play;
mod players;
mod playtests;
mod progress;
mod publish;
mod reports;
mod setup;
mod simulate;
mod solve;
mod subject;
mod sweep;
mod tune;
mod values;
mod verify;

use crate::{level::Plan, sim::Rules};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use output::{Failure, Outcome};
use std::{path::PathBuf, process::ExitCode, sync::Arc};

/// A level editor and balancing tool for tower defense games. With no command, opens the editor.
#[derive(Parser)]
#[command(name = "towerlab", version, args_conflicts_with_subcommands = true)]
struct Cli {
    /// The level or campaign to open in the editor
    level: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Play a level or a campaign as a game, with no editor around it
    Play(play::Args),
    /// Write a level or a campaign as one web page that anyone can play
    Publish(publish::Args),
    /// Write a self-contained level from a built-in example
    New(new::Args),
    /// List the errors and warnings in levels, presets, plans, campaigns and personas
    Check(check::Args),
    /// Make a level from another editor's map, or bring a spreadsheet's rows into a level
    Import(import::Args),
    /// Write a level for a game engine, Tiled or a spreadsheet
    Export(export::Args),
    /// Play many games of a level, and report them by wave
    Simulate(simulate::Args),
    /// Search for a plan that wins a level
    Solve(solve::Args),
    /// Play a batch at each value of one or two parameters, or rank the parameters
    Sweep(sweep::Args),
    /// Play two versions of a level on the same seeds, and say what changed
    Compare(compare::Args),
    /// Find dominant and useless towers, walls, dead waves and runaway gold
    Audit(audit::Args),
    /// Find the numbers that meet a level's targets
    Tune(tune::Args),
    /// Test the targets stored in levels or a campaign
    Verify(verify::Args),
    /// Report people's recorded games beside the bots', and fit a persona to them
    Playtests(playtests::Args),
}

/// What the command line asks the window to show. The caller opens it, so that the commands need no window.
#[derive(Debug)]
pub enum Window {
    Editor(Option<PathBuf>),
    Game { title: String, levels: Vec<(Arc<Rules>, PathBuf)>, first: usize, seed: u64, plan: Option<Plan> },
}

/// Runs the process's command line. Exits with 0 when done, 1 on bad input or a failed check, and 2 on wrong usage.
pub fn run(open_window: fn(Window) -> Result<(), String>) -> ExitCode {
    // Otherwise `--runs -1` is taken for a flag, and the advice is beside the point.
    let command = Cli::command().mut_subcommands(|command| command.allow_negative_numbers(true));
    let cli = Cli::from_arg_matches(&command.get_matches()).unwrap_or_else(|error| error.exit());
    let outcome = match cli.command {
        None => refuse_mistyped_command(&cli).and_then(|()| Ok(open_window(Window::Editor(cli.level))?)),
        Some(Command::Play(args)) => play::window(&args).and_then(|window| Ok(open_window(window)?)),
        Some(Command::Publish(args)) => publish::run(&args),
        Some(Command::New(args)) => new::run(&args),
        Some(Command::Check(args)) => check::run(&args),
        Some(Command::Import(args)) => import::run(&args),
        Some(Command::Export(args)) => export::run(&args),
        Some(Command::Simulate(args)) => simulate::run(&args),
        Some(Command::Solve(args)) => solve::run(&args),
        Some(Command::Sweep(args)) => sweep::run(&args),
        Some(Command::Compare(args)) => compare::run(&args),
        Some(Command::Audit(args)) => audit::run(&args),
        Some(Command::Tune(args)) => tune::run(&args),
        Some(Command::Verify(args)) => verify::run(&args),
        Some(Command::Playtests(args)) => playtests::run(&args),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

/// A bare word that names no file is more likely a slip in a command than a level.
fn refuse_mistyped_command(cli: &Cli) -> Outcome {
    let Some(word) = cli.level.as_ref().filter(|path| path.extension().is_none() && !path.exists()) else {
        return Ok(());
    };
    let (word, command) = (word.to_string_lossy(), Cli::command());
    let hint = crate::level::did_you_mean(&word, command.get_subcommands().map(clap::Command::get_name));
    Err(Failure::Usage(format!("`{word}` is neither a command nor a file{hint}")))
}

#[cfg(test)]
mod tests;

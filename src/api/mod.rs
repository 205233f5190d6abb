//! The public front. Its types wrap or copy the inner ones, so that those can change without breaking anyone.

pub mod live;

use crate::balance::batch::{self, Sample};
use crate::balance::{GameRunner, summary, summary::Summary};
use crate::bots::{Contestant, Progress};
use crate::level::{self, check, params};
use crate::{sim, store};
use std::{fmt, path::Path};

/// Why something could not be done. It displays as a message for the user, with the file and line where there is one.
#[derive(Clone, Debug)]
pub struct Error(String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

fn error(cause: impl fmt::Display) -> Error {
    Error(cause.to_string())
}

/// A level with its towers, enemies and abilities.
#[derive(Clone, Debug)]
pub struct Level(level::Level);

impl Level {
    /// Reads a level's file, and the preset that it links to.
    ///
    /// # Errors
    /// If a file cannot be read, is malformed or passes a limit. A level that is merely unfinished loads.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        store::load_level(path.as_ref()).map(Self).map_err(error)
    }

    /// Reads the text of a level's file, with no disk. If the level links to a preset, `preset` is that file's text.
    ///
    /// # Errors
    /// As [`load`](Self::load), and if `preset` is missing for a level that links to one, or given for one that does not.
    pub fn from_text(level: &str, preset: Option<&str>) -> Result<Self, Error> {
        store::level_from_text(level, preset).map(Self).map_err(error)
    }

    /// One of the levels built into Towerlab, such as `meadow`.
    ///
    /// # Errors
    /// If there is none of that name.
    pub fn example(name: &str) -> Result<Self, Error> {
        store::builtin::example(name).map(Self).map_err(error)
    }

    /// The name that its designer gave it, which may be empty.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The map's rows from the top, as in its file: `.` is grass, `=` road, `+` field and `#` rock.
    pub fn tiles(&self) -> Vec<String> {
        self.0.tiles.rows()
    }

    /// The number at a parameter path, such as `towers.archer.stats.damage`.
    ///
    /// # Errors
    /// If the path names no number.
    pub fn get(&self, path: &str) -> Result<f64, Error> {
        params::get(&self.0, path).map(|param| param.value).map_err(error)
    }

    /// Changes the number at a parameter path, in memory only.
    ///
    /// # Errors
    /// If the path names no number, or the value is outside that number's limits.
    pub fn set(&mut self, path: &str, value: f64) -> Result<(), Error> {
        params::set(&mut self.0, path, value).map_err(error)
    }

    /// Its errors, then its warnings. A level with no error can be played.
    pub fn check(&self) -> Vec<Problem> {
        let public =
            |found: level::Problem| Problem { is_error: found.is_error(), path: found.path, message: found.message };
        check::all(&self.0).into_iter().map(public).collect()
    }

    /// Plays one game. The same level, player and seed always give the same game.
    ///
    /// # Errors
    /// If the level has errors.
    pub fn play(&self, player: &Player, seed: u64) -> Result<Game, Error> {
        let progress = Progress::default();
        let played = GameRunner::new(&self.0, &player.0, &progress)
            .and_then(|runner| runner.play(seed, &progress))
            .map_err(error)?;
        let game = &played.game;
        Ok(Game {
            outcome: Outcome::of(played.outcome),
            lives: game.lives(),
            gold: game.gold(),
            kills: game.tally().kills,
            leaks: game.tally().leaks,
            towers_lost: game.tally().towers_lost,
            allies_lost: game.tally().allies_lost,
            waves_cleared: game.waves_cleared(),
            seconds: game.seconds(),
        })
    }

    /// Plays many games on all cores. The number of cores changes nothing in the report.
    ///
    /// # Errors
    /// If the level has errors, or the batch has no runs or more than a billion.
    pub fn simulate(&self, player: &Player, batch: Batch) -> Result<Report, Error> {
        let Batch { runs, seed } = batch;
        if !(1..=batch::MOST_RUNS).contains(&runs) {
            return Err(error(format_args!("runs must be from 1 to {}, not {runs}", batch::MOST_RUNS)));
        }
        let progress = Progress::default();
        let runner = GameRunner::new(&self.0, &player.0, &progress).map_err(error)?;
        let batch = batch::Batch::play(&runner, Sample::new(seed, runs), &progress).map_err(error)?;
        Ok(Report::of(&Summary::of(&runner, &batch)))
    }
}

/// Which games [`Level::simulate`] plays.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Batch {
    runs: u64,
    seed: u64,
}

impl Batch {
    /// This many games, from seed 1.
    pub fn of(runs: u64) -> Self {
        Self { runs, seed: 1 }
    }

    /// Has run `i`, counted from 0, play `seed + i`.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }
}

/// Something wrong with a level. It displays as its path and its message.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// Whether it keeps the level from being played. Otherwise it is a warning.
    pub is_error: bool,
    /// Where it is, such as `waves.3.groups.1.enemy`.
    pub path: String,
    /// What it is, in words that may change between releases.
    pub message: String,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.path, self.message)
    }
}

/// Whoever plays: a bot or a plan.
#[derive(Clone, Debug)]
pub struct Player(Contestant);

impl Player {
    /// The bot `idle`, `novice`, `average` or `expert`.
    ///
    /// # Errors
    /// If there is none of that name.
    pub fn bot(name: &str) -> Result<Self, Error> {
        store::personas::named(name).map(|persona| Self(Contestant::Bot(persona))).map_err(error)
    }

    /// A bot with the traits in a persona file.
    ///
    /// # Errors
    /// If the file cannot be read or is malformed.
    pub fn persona(path: impl AsRef<Path>) -> Result<Self, Error> {
        store::personas::load(path.as_ref()).map(|persona| Self(Contestant::Bot(persona))).map_err(error)
    }

    /// Follows the plan in a file.
    ///
    /// # Errors
    /// If the file cannot be read or is malformed.
    pub fn plan(path: impl AsRef<Path>) -> Result<Self, Error> {
        store::load_plan(path.as_ref()).map(|plan| Self(Contestant::Plan(plan.into()))).map_err(error)
    }

    /// The seed of the game that a plan was recorded in, with which it replays exactly. A bot has none.
    pub fn recorded_seed(&self) -> Option<u64> {
        match &self.0 {
            Contestant::Plan(plan) => Some(plan.seed),
            Contestant::Bot(_) => None,
        }
    }
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// Every wave was cleared, or the one that the level's targets count as a win.
    Won,
    /// Lives reached 0.
    Lost,
    /// It could not end, or passed a limit on its length or its living enemies.
    Stalled,
}

impl Outcome {
    fn of(inner: sim::Outcome) -> Self {
        match inner {
            sim::Outcome::Won => Self::Won,
            sim::Outcome::Lost => Self::Lost,
            sim::Outcome::Stalled => Self::Stalled,
        }
    }
}

/// A finished game.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Game {
    /// How it ended.
    pub outcome: Outcome,
    /// The lives left.
    pub lives: u64,
    /// The gold held at the end.
    pub gold: u64,
    /// The enemies killed.
    pub kills: u64,
    /// The enemies that reached a goal.
    pub leaks: u64,
    /// The towers that were killed.
    pub towers_lost: u64,
    /// The allies that were killed, a hero each time.
    pub allies_lost: u64,
    /// The waves that were cleared.
    pub waves_cleared: usize,
    /// Its length in game time.
    pub seconds: f64,
}

/// What many games came to.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The games played.
    pub runs: u64,
    /// The games won.
    pub wins: u64,
    /// The games lost.
    pub losses: u64,
    /// The games that stalled, which are neither won nor lost.
    pub stalled: u64,
    /// From 0 to 1.
    pub win_rate: f64,
    /// The low and high ends of the win rate's 95% confidence interval.
    pub win_rate_ci: [f64; 2],
    /// At the games' ends.
    pub end: Standing,
    /// After each wave in turn. A game that ended earlier counts with its last values.
    pub waves: Vec<Standing>,
}

/// Lives and gold at one moment, over many games.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// The lives left.
    pub lives: Spread,
    /// The gold held.
    pub gold: Spread,
}

/// One figure over many games.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spread {
    /// The mean.
    pub mean: f64,
    /// The least.
    pub min: f64,
    /// The 10th percentile.
    pub p10: f64,
    /// The median.
    pub p50: f64,
    /// The 90th percentile.
    pub p90: f64,
    /// The greatest.
    pub max: f64,
}

impl Report {
    fn of(summary: &Summary) -> Self {
        let spread = |summary::Spread { mean, min, p10, p50, p90, max }| Spread { mean, min, p10, p50, p90, max };
        let standing = |lives, gold| Standing { lives: spread(lives), gold: spread(gold) };
        Self {
            runs: summary.runs,
            wins: summary.wins,
            losses: summary.losses,
            stalled: summary.stalled,
            win_rate: summary.win_rate,
            win_rate_ci: summary.win_rate_ci,
            end: standing(summary.lives, summary.gold),
            waves: summary.waves.iter().map(|wave| standing(wave.after.lives, wave.after.gold)).collect(),
        }
    }
}

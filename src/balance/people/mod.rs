//! The games that people played: replayed, tallied as one more player, and matched by a persona.

mod admission;
pub mod fit;
pub mod report;
#[cfg(test)]
pub mod tests;

pub use admission::{Handed, Skipped};

use super::batch::{Batch, Sample};
use super::insight::Insight;
use super::report::curves::Observed;
use super::stats::Estimate;
use super::summary::Summary;
use super::{GameRunner, Halt, Replay, compile};
use crate::bots::Progress;
use crate::level::{Action, Cell, Ending, Level};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Whose games are tallied together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Party {
    People,
    /// Recordings that say that a bot played them.
    Bots,
    Designer,
}

impl Party {
    pub fn name(self) -> &'static str {
        match self {
            Self::People => "people",
            Self::Bots => "recorded bots",
            Self::Designer => "you",
        }
    }
}

/// One game, with the end that its replay came to.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PlayedGame {
    pub file: String,
    pub nickname: String,
    pub remark: String,
    /// Which of its player's tries it was, from 1. A plain plan does not tell.
    pub attempt: Option<u32>,
    pub rewound: bool,
    pub bot: Option<String>,
    pub result: Ending,
    /// The last one that started.
    pub wave: usize,
    pub lives: u64,
    pub gold: u64,
    pub seconds: f64,
    /// The same in all the recordings from one browser.
    #[serde(skip)]
    pub tester: Option<String>,
    /// With just the steps that were taken, each at its tick.
    #[serde(skip)]
    pub replay: Replay,
}

/// A party's games, of which there is at least one.
#[derive(Clone)]
pub struct Group {
    pub party: Party,
    /// The summary's seeds are places in this list, from 1.
    pub games: Vec<PlayedGame>,
    pub observed: Observed,
    pub runner: Arc<GameRunner>,
}

#[derive(Clone, Default)]
pub struct Playtests {
    /// People first.
    pub groups: Vec<Group>,
    pub skipped: Vec<Skipped>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Tries {
    pub runs: u64,
    pub wins: u64,
    pub win_rate: Estimate,
}

/// The games that ended in one wave without a win. Wave 0 is the time before the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Endings {
    pub wave: usize,
    pub lost: u64,
    pub abandoned: u64,
}

/// A kind of tower on one tile, and how many games had it there.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Site {
    pub tower: String,
    pub at: Cell,
    pub games: u64,
}

impl Playtests {
    pub fn of(level: &Level, handed: Vec<Handed>, progress: &Progress) -> Result<Self, Halt> {
        let rules = compile(level)?;
        let (admitted, skipped) = admission::admit(&rules, handed, progress)?;
        let mut groups = Vec::new();
        for party in [Party::People, Party::Bots, Party::Designer] {
            let games: Vec<_> = admitted.iter().filter(|game| game.0 == party).map(|game| game.1.clone()).collect();
            if games.is_empty() {
                continue;
            }
            let runner =
                GameRunner::replaying(&rules, party.name(), games.iter().map(|it| it.replay.clone()).collect());
            let sample = Sample::new(1, games.len() as u64);
            progress.expect(sample.runs);
            let summary = Summary::of(&runner, &Batch::play(&runner, sample, progress)?);
            let insight = Some(Insight::of(&runner, sample, &summary, progress)?);
            groups.push(Group { party, games, observed: Observed { summary, insight }, runner: Arc::new(runner) });
        }
        Ok(Self { groups, skipped })
    }
}

impl Group {
    /// As far as the recordings tell them apart.
    pub fn testers(&self) -> usize {
        self.games.iter().filter_map(|game| game.tester.as_ref()).collect::<BTreeSet<_>>().len()
    }

    pub fn count(&self, is_counted: impl Fn(&PlayedGame) -> bool) -> u64 {
        self.games.iter().filter(|game| is_counted(game)).count() as u64
    }

    /// First tries, and later ones.
    pub fn tries(&self) -> [Tries; 2] {
        [true, false].map(|first| {
            let is_one = |game: &PlayedGame| game.attempt.is_some_and(|attempt| (attempt <= 1) == first);
            let (runs, wins) = (self.count(is_one), self.count(|game| is_one(game) && game.result == Ending::Won));
            Tries { runs, wins, win_rate: Estimate::share(wins, runs) }
        })
    }

    pub fn endings(&self) -> Vec<Endings> {
        let mut waves = BTreeMap::new();
        for game in self.games.iter().filter(|game| matches!(game.result, Ending::Lost | Ending::Abandoned)) {
            let endings = waves.entry(game.wave).or_insert(Endings { wave: game.wave, ..Endings::default() });
            *(if game.result == Ending::Lost { &mut endings.lost } else { &mut endings.abandoned }) += 1;
        }
        waves.into_values().collect()
    }

    /// The most used first.
    pub fn sites(&self) -> Vec<Site> {
        let mut counts = BTreeMap::<_, u64>::new();
        for game in &self.games {
            let built = game.replay.plan.steps.iter().filter_map(|step| match &step.action {
                Action::Build { tower, at } => Some((at.y, at.x, tower)),
                _ => None,
            });
            built.collect::<BTreeSet<_>>().into_iter().for_each(|site| *counts.entry(site).or_default() += 1);
        }
        let site =
            |((y, x, tower), games): ((_, _, &String), _)| Site { tower: tower.clone(), at: Cell::new(x, y), games };
        let mut sites: Vec<_> = counts.into_iter().map(site).collect();
        sites.sort_by_key(|site| std::cmp::Reverse(site.games));
        sites
    }
}

//! What a level is meant to be like to play.

use super::{Level, did_you_mean};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The player that a target is about when it names none.
pub const USUAL_BOT: &str = "average";
/// A last wave row with this many repeats is not meant to be outlasted.
const ENDLESS_REPEATS: u32 = 100;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Targets {
    /// For an endless level: the wave, from 1, whose clearing counts as a win in analyses. 0 for the last.
    pub win_wave: u32,
    pub win_rates: Vec<WinRateTarget>,
    pub lives: Vec<LivesTarget>,
    /// Ids of towers that a player should do clearly worse without.
    pub needed: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct WinRateTarget {
    pub bot: String,
    pub min: f64,
    pub max: f64,
}

impl Default for WinRateTarget {
    fn default() -> Self {
        Self { bot: USUAL_BOT.into(), min: 0.0, max: 1.0 }
    }
}

/// A band for the mean of the lives left after a wave.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LivesTarget {
    #[serde(default = "usual_bot")]
    pub bot: String,
    /// From 1, repeats included.
    pub wave: u32,
    pub min: f64,
    pub max: f64,
}

impl Default for LivesTarget {
    fn default() -> Self {
        Self { bot: usual_bot(), wave: 1, min: 0.0, max: 0.0 }
    }
}

fn usual_bot() -> String {
    USUAL_BOT.into()
}

impl Targets {
    pub fn has_tests(&self) -> bool {
        !(self.win_rates.is_empty() && self.lives.is_empty() && self.needed.is_empty())
    }

    /// The bots that the bands name, each once.
    pub fn bots(&self) -> Vec<&str> {
        let names = self.win_rates.iter().map(|target| &target.bot).chain(self.lives.iter().map(|target| &target.bot));
        let mut seen = std::collections::HashSet::new();
        names.map(String::as_str).filter(|name| seen.insert(*name)).collect()
    }

    /// Bands that no file may hold, each as its path and the cause.
    pub fn invalid(&self) -> impl Iterator<Item = (String, String)> {
        let rates = self.win_rates.iter().zip(1..).map(|(row, n)| ("win_rates", n, row.min, row.max, 1.0));
        let lives = self.lives.iter().zip(1..).map(|(row, n)| ("lives", n, row.min, row.max, 1e12));
        rates.chain(lives).filter_map(|(list, number, min, max, limit): (_, u32, f64, f64, f64)| {
            let cause = if ![min, max].iter().all(|end| (0.0..=limit).contains(end)) {
                format!("the band {min} to {max} must lie within 0 to {limit}")
            } else if min > max {
                format!("`min` is {min}, above the `max` of {max}")
            } else {
                return None;
            };
            Some((format!("targets.{list}.{number}"), cause))
        })
    }
}

impl Level {
    /// How many waves an analysis plays.
    pub fn judged_waves(&self) -> u64 {
        match u64::from(self.targets.win_wave) {
            0 => self.wave_count(),
            wave => wave.min(self.wave_count()),
        }
    }

    /// Whether a game is scored in waves survived.
    pub fn is_endless(&self) -> bool {
        self.judged_waves() < self.wave_count() || self.waves.last().is_some_and(|wave| wave.repeat >= ENDLESS_REPEATS)
    }

    /// Targets about a wave or tower that the level does not have, each as its path and the cause.
    pub fn stray_targets(&self) -> Vec<(String, String)> {
        let (mut strays, waves) = (Vec::new(), self.judged_waves());
        if u64::from(self.targets.win_wave) > waves {
            let cause = format!("there is no wave {}; the level has {waves}", self.targets.win_wave);
            strays.push(("targets.win_wave".into(), cause));
        }
        for (target, number) in self.targets.lives.iter().zip(1..) {
            if !(1..=waves).contains(&target.wave.into()) {
                let cause = format!("there is no wave {}; {waves} are judged, counted from 1", target.wave);
                strays.push((format!("targets.lives.{number}"), cause));
            }
        }
        for id in self.targets.needed.iter().filter(|id| self.preset.tower_index(id).is_none()) {
            let hint = did_you_mean(id, self.preset.towers.iter().map(|tower| &tower.id));
            strays.push(("targets.needed".into(), format!("there is no tower `{id}`{hint}")));
        }
        strays
    }
}

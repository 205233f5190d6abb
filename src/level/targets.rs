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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stars: Vec<StarsTarget>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub headroom: Vec<HeadroomTarget>,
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

/// A range for the mean of the lives left after a wave.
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

/// A range for the share of games that are won with at least so many lives.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct StarsTarget {
    pub bot: String,
    pub lives: u64,
    pub min: f64,
    pub max: f64,
}

impl Default for StarsTarget {
    fn default() -> Self {
        Self { bot: usual_bot(), lives: 1, min: 0.0, max: 1.0 }
    }
}

/// A range for a wave's headroom before a leak, in the median game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct HeadroomTarget {
    #[serde(default = "usual_bot")]
    pub bot: String,
    /// From 1, repeats included.
    pub wave: u32,
    pub min: f64,
    pub max: f64,
}

impl Default for HeadroomTarget {
    fn default() -> Self {
        Self { bot: usual_bot(), wave: 1, min: 0.0, max: 0.0 }
    }
}

fn usual_bot() -> String {
    USUAL_BOT.into()
}

impl Targets {
    /// The name and length of each list.
    pub fn lists(&self) -> [(&'static str, usize); 5] {
        [
            ("win_rates", self.win_rates.len()),
            ("lives", self.lives.len()),
            ("stars", self.stars.len()),
            ("headroom", self.headroom.len()),
            ("needed", self.needed.len()),
        ]
    }

    pub fn has_tests(&self) -> bool {
        self.lists().iter().any(|&(_, length)| length > 0)
    }

    /// The lowest format version that holds them.
    pub fn version(&self) -> u32 {
        if self.stars.is_empty() && self.headroom.is_empty() { 1 } else { 2 }
    }

    /// Each range's list, its number in that, its bot, its ends, and the most that those may be.
    fn ranges(&self) -> impl Iterator<Item = (&'static str, u32, &str, [f64; 2], f64)> {
        let rates = self.win_rates.iter().zip(1..).map(|(row, n)| ("win_rates", n, &*row.bot, [row.min, row.max], 1.0));
        let lives = self.lives.iter().zip(1..).map(|(row, n)| ("lives", n, &*row.bot, [row.min, row.max], 1e12));
        let stars = self.stars.iter().zip(1..).map(|(row, n)| ("stars", n, &*row.bot, [row.min, row.max], 1.0));
        let room = self.headroom.iter().zip(1..).map(|(row, n)| ("headroom", n, &*row.bot, [row.min, row.max], 1e3));
        rates.chain(lives).chain(stars).chain(room)
    }

    /// The bots that the ranges name, each once.
    pub fn bots(&self) -> Vec<&str> {
        let mut seen = std::collections::HashSet::new();
        self.ranges().map(|(_, _, bot, ..)| bot).filter(|name| seen.insert(*name)).collect()
    }

    /// Ranges that no file may hold, each as its path and the cause.
    pub fn invalid(&self) -> impl Iterator<Item = (String, String)> {
        self.ranges().filter_map(|(list, number, _, [min, max], limit)| {
            let cause = if ![min, max].iter().all(|end| (0.0..=limit).contains(end)) {
                format!("the range {min} to {max} must lie within 0 to {limit}")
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
        let lives = self.targets.lives.iter().zip(1..).map(|(target, number)| ("lives", number, target.wave));
        let headroom = self.targets.headroom.iter().zip(1..).map(|(target, number)| ("headroom", number, target.wave));
        for (list, number, wave) in lives.chain(headroom).filter(|(.., wave)| !(1..=waves).contains(&u64::from(*wave)))
        {
            let cause = format!("there is no wave {wave}; {waves} are judged, counted from 1");
            strays.push((format!("targets.{list}.{number}"), cause));
        }
        for (target, number) in self.targets.stars.iter().zip(1..).filter(|it| it.0.lives > self.economy.lives) {
            let cause = format!("no game ends with {} lives; it starts with {}", target.lives, self.economy.lives);
            strays.push((format!("targets.stars.{number}"), cause));
        }
        for id in self.targets.needed.iter().filter(|id| self.preset.tower_index(id).is_none()) {
            let hint = did_you_mean(id, self.preset.towers.iter().map(|tower| &tower.id));
            strays.push(("targets.needed".into(), format!("there is no tower `{id}`{hint}")));
        }
        strays
    }
}

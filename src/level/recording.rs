//! One game that somebody played, as it is handed back to the designer.

use super::{Plan, Step};
use serde::{Deserialize, Serialize};

/// Only the seed, the steps and the tick say what happened. The rest of the end is a claim, to check a replay against.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Recording {
    /// The level's name.
    pub level: String,
    /// [`Level::fingerprint`](super::Level::fingerprint) of the version that was played.
    pub fingerprint: String,
    /// Drawn at random, once for each browser or desktop account.
    pub player: String,
    /// Which of this player's tries at this version of the level it was, from 1. A game that is handed back twice,
    /// perhaps further on or with a new remark, has the same player, fingerprint and attempt.
    pub attempt: u32,
    #[serde(default)]
    pub nickname: String,
    #[serde(default)]
    pub remark: String,
    /// The persona that played it, if no person did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bot: Option<String>,
    /// The player went back in time, or took over from a plan.
    #[serde(default)]
    pub rewound: bool,
    pub seed: u64,
    pub end: End,
    pub steps: Vec<Step>,
}

/// Where a game ended or was left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct End {
    /// The ticks played. The steps of this tick were still taken.
    pub tick: u64,
    pub how: Ending,
    pub gold: u64,
    pub lives: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    Won,
    Lost,
    Stalled,
    #[default]
    Abandoned,
}

impl Recording {
    /// The most characters that a player can type as a nickname, and as a remark.
    pub const NICKNAME_LENGTH: usize = 40;
    pub const REMARK_LENGTH: usize = 1000;

    pub fn plan(&self) -> Plan {
        Plan { seed: self.seed, steps: self.steps.clone() }
    }
}

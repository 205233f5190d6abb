//! A list of a player's actions: a build order, or with ticks a replay.

use super::{Cell, Point, Targeting};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// The game that a recording was made in.
    pub seed: u64,
    pub steps: Vec<Step>,
}

impl Default for Plan {
    fn default() -> Self {
        Self { seed: 1, steps: Vec::new() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    #[serde(default)]
    pub tick: u64,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Action {
    Build {
        tower: String,
        at: Cell,
    },
    Upgrade {
        at: Cell,
        upgrade: String,
    },
    Sell {
        at: Cell,
    },
    Target {
        at: Cell,
        mode: Targeting,
    },
    Use {
        ability: String,
        #[serde(default)]
        at: Point,
    },
    CallWave,
    Repair {
        at: Cell,
    },
    Rally {
        at: Cell,
        to: Point,
    },
    Move {
        hero: String,
        to: Point,
    },
}

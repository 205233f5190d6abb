//! What happens in a game, for those who draw it or keep statistics. The rules never read these.

use super::Command;
use crate::level::{Point, UpgradeSet};

/// A tower's number in the order built. A sold tower's number is not used again.
pub type TowerId = u32;

/// What dealt some damage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    /// The tower as it was when it fired. It may have been upgraded or sold since.
    Tower {
        id: TowerId,
        kind: usize,
        upgrades: UpgradeSet,
    },
    Ability(usize),
}

/// Enemies are named by their number in order of appearance; `kind` and `wave` are indices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// `gold` is what the action cost (negative) or brought, without the bounties of any whom it killed.
    Acted {
        command: Command,
        gold: i64,
    },
    WaveStarted {
        wave: usize,
    },
    WaveCleared {
        wave: usize,
        paid: u64,
    },
    /// One shot. `first` marks the first of a firing that has extra targets.
    Fired {
        source: Source,
        from: Point,
        toward: Point,
        instant: bool,
        first: bool,
    },
    Splashed {
        source: Source,
        at: Point,
        radius: f64,
    },
    Chained {
        source: Source,
        from: Point,
        to: Point,
    },
    /// Of `rolled` damage, armor and resistance took `absorbed` (negative for a weakness), `dealt` was removed from
    /// the enemy's hp, and the rest was overkill.
    Struck {
        source: Source,
        enemy: u64,
        at: Point,
        rolled: f64,
        absorbed: f64,
        dealt: f64,
    },
    /// Burning since the last such event, reported when the enemy is next struck or healed, or is gone.
    Burned {
        source: Source,
        enemy: u64,
        at: Point,
        dealt: f64,
    },
    /// A shot whose target was gone, or that flew too long.
    Missed {
        source: Source,
        rolled: f64,
    },
    Died {
        source: Source,
        enemy: u64,
        kind: usize,
        wave: usize,
        at: Point,
        bounty: u64,
    },
    Leaked {
        enemy: u64,
        kind: usize,
        wave: usize,
        at: Point,
        lives: u64,
    },
}

//! What happens in a game, for those who draw it or keep statistics. The rules never read these.

use super::Command;
use crate::level::{Point, UpgradeSet, limits};

/// A tower's number in the order built. The number of one that has gone is not used again.
pub type TowerId = u32;
/// An ally's number. A hero has its place among the level's heroes, in every life.
pub type AllyId = u32;

/// Someone who acts or is acted on. `kind` is an index into the preset, and an enemy's `id` its number in order of
/// appearance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Actor {
    Tower { id: TowerId, kind: usize, upgrades: UpgradeSet },
    Ally { id: AllyId, kind: usize, upgrades: UpgradeSet },
    Enemy { id: u64, kind: usize },
    Ability(usize),
}

/// An attack, and its holder as it was when it fired.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Source {
    pub by: Actor,
    /// `None` for the holder's own attack.
    pub skill: Option<usize>,
}

/// Where an ally came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    Tower(TowerId),
    /// Its place among the level's heroes.
    Hero(usize),
    Ability(usize),
}

impl Home {
    pub(super) fn id(self, allies_made: u64) -> AllyId {
        match self {
            Self::Hero(hero) => hero as AllyId,
            _ => (limits::HEROES as u64 + allies_made % (1 << 31)) as AllyId,
        }
    }
}

/// How a tower or ally went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Departure {
    Killed,
    Sold,
    UsedUp,
    /// An ally whose tower went.
    Disbanded,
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
    EnemyAppeared {
        enemy: u64,
        kind: usize,
        wave: usize,
        at: Point,
    },
    /// Built, or standing from the start.
    TowerAppeared {
        tower: Actor,
        at: Point,
    },
    AllyAppeared {
        ally: Actor,
        home: Home,
        at: Point,
    },
    /// A tower or ally has another upgrade, bought or earned, or an ally has become another kind.
    Changed {
        who: Actor,
    },
    Departed {
        who: Actor,
        at: Point,
        how: Departure,
    },
    /// One shot, of either side. `first` marks the first of a firing.
    Fired {
        source: Source,
        from: Point,
        toward: Point,
        instant: bool,
        first: bool,
    },
    SkillUsed {
        source: Source,
        at: Point,
        gold: u64,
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
    /// the enemy's hp, and the rest was overkill. A child that takes overflow is struck before it has a number.
    Struck {
        source: Source,
        enemy: Option<u64>,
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
    /// A tower or ally lost hp: to a strike, or with no `source` to one tick's burn.
    Wounded {
        source: Option<Source>,
        who: Actor,
        at: Point,
        dealt: f64,
    },
    /// By a skill.
    Healed {
        source: Source,
        who: Actor,
        at: Point,
        regained: f64,
    },
    Inflicted {
        source: Source,
        who: Actor,
        effect: usize,
    },
    Pushed {
        enemy: u64,
        from: Point,
        to: Point,
    },
    /// A shot that struck nobody, or a strike that was evaded.
    Missed {
        source: Source,
        rolled: f64,
    },
    /// An ally takes an enemy as its foe, or lets go of it.
    Claimed {
        ally: AllyId,
        enemy: u64,
    },
    Released {
        ally: AllyId,
        enemy: u64,
    },
    /// A child that overflow kills never appears, and has no number.
    Died {
        source: Source,
        enemy: Option<u64>,
        kind: usize,
        wave: usize,
        at: Point,
        bounty: u64,
    },
    /// A besieger costs lives again and again. Only the `first` time counts as a leak, and it `stays` until its last.
    Leaked {
        enemy: u64,
        kind: usize,
        wave: usize,
        at: Point,
        lives: u64,
        first: bool,
        stays: bool,
    },
}

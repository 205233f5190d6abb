//! A player's actions with their names resolved, and why one may be refused.

use super::Rules;
use crate::level::{Action, Cell, Point, Targeting};

/// Towers, upgrades and abilities are indices into the preset.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Build {
        tower: usize,
        at: Cell,
    },
    /// `upgrade` is an index into the upgrades of the tower that stands there.
    Upgrade {
        at: Cell,
        upgrade: usize,
    },
    Sell {
        at: Cell,
    },
    Target {
        at: Cell,
        mode: Targeting,
    },
    Use {
        ability: usize,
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
    /// `hero` is an index into the level's heroes.
    Move {
        hero: usize,
        to: Point,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("the game is over")]
    GameOver,
    #[error("the level has no such tower")]
    UnknownTower,
    #[error("that tower has no such upgrade")]
    UnknownUpgrade,
    #[error("the level has no such ability")]
    UnknownAbility,
    #[error("this level does not offer it")]
    Banned,
    #[error("nothing can be built on this tile")]
    NotBuildable,
    #[error("a tower already stands here")]
    Taken,
    #[error("this tile is a point of a route")]
    RoutePoint,
    #[error("it would cut a route off")]
    CutsRoute,
    #[error("a walker is in the way")]
    WalkerInTheWay,
    #[error("it would shut a walker in")]
    ShutsWalkerIn,
    #[error("it costs {cost} gold")]
    GoldShort { cost: u64 },
    #[error("no tower stands here")]
    NoTower,
    #[error("it is already bought")]
    AlreadyBought,
    #[error("the upgrade before it is not bought")]
    NeedsParent,
    #[error("a bought upgrade rules it out")]
    Excluded,
    #[error("the tower has begun as many branches as it may")]
    TooManyBranches,
    #[error("this level allows no selling")]
    NoSelling,
    #[error("this tower's targeting is fixed")]
    FixedTargeting,
    #[error("it is cooling down")]
    CoolingDown { ready_at: u64 },
    #[error("no countdown is running")]
    NoCountdown,
    #[error("no wave is left")]
    NoWaveLeft,
    #[error("the next of its kind is recharging")]
    Recharging { ready_at: u64 },
    #[error("it is earned by kills, and cannot be bought")]
    OnlyEarned,
    #[error("the tower is unhurt")]
    Unhurt,
    #[error("the tower has no troops")]
    NoTroops,
    #[error("the point is beyond the tower's rally range")]
    BeyondRallyRange,
    #[error("the point is off the map")]
    OffTheMap,
    #[error("the level has no such hero")]
    UnknownHero,
}

impl Rules {
    /// The command by name. `standing` is the kind of the tower on its tile, which only an upgrade needs.
    pub fn action(&self, command: Command, standing: usize) -> Action {
        let preset = &self.level().preset;
        match command {
            Command::Build { tower, at } => Action::Build { tower: preset.towers[tower].id.clone(), at },
            Command::Upgrade { at, upgrade } => {
                Action::Upgrade { at, upgrade: preset.towers[standing].upgrades[upgrade].id.clone() }
            }
            Command::Sell { at } => Action::Sell { at },
            Command::Target { at, mode } => Action::Target { at, mode },
            Command::Use { ability, at } => Action::Use { ability: preset.abilities[ability].id.clone(), at },
            Command::CallWave => Action::CallWave,
            Command::Repair { at } => Action::Repair { at },
            Command::Rally { at, to } => Action::Rally { at, to },
            Command::Move { hero, to } => Action::Move { hero: self.level().heroes[hero].ally.clone(), to },
        }
    }
}

//! What a player can do, and why it may be refused.

use super::{Cell, Point};
use crate::{level, sim};
use serde::Serialize;
use std::fmt;

/// Declares a public copy of an inner enum, with conversions that do not compile once the two differ.
macro_rules! mirror {
    ($(#[$meta:meta])* $name:ident of $layer:ident {
        $($(#[$on_variant:meta])* $variant:ident $({ $(#[$on_field:meta])* $field:ident: $type:ty })?,)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$on_variant])* $variant $({ $(#[$on_field])* $field: $type })?,)*
        }

        impl $name {
            pub(super) fn of(inner: $layer::$name) -> Self {
                match inner {
                    $($layer::$name::$variant $({ $field })? => Self::$variant $({ $field })?,)*
                }
            }

            fn inner(self) -> $layer::$name {
                match self {
                    $(Self::$variant $({ $field })? => $layer::$name::$variant $({ $field })?,)*
                }
            }
        }
    };
}

/// One of the player's moves, as in a plan. A tower that stands is named by any tile that it covers.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Action {
    /// Builds a tower with its top-left tile `at`.
    Build { tower: String, at: Cell },
    /// Buys an upgrade for a tower.
    Upgrade { at: Cell, upgrade: String },
    /// Sells a tower.
    Sell { at: Cell },
    /// Changes whom a tower picks.
    Target { at: Cell, mode: Targeting },
    /// Uses an ability on a point.
    Use { ability: String, at: Point },
    /// Starts the next wave before its countdown ends.
    CallWave,
    /// Gives a tower back all its hp.
    Repair { at: Cell },
    /// Sends a tower's troops `to` a point.
    Rally { at: Cell, to: Point },
    /// Sends a hero, named by its kind of ally, `to` a point.
    Move { hero: String, to: Point },
}

impl Action {
    pub(super) fn of(inner: level::Action) -> Self {
        match inner {
            level::Action::Build { tower, at } => Self::Build { tower, at: at.into() },
            level::Action::Upgrade { at, upgrade } => Self::Upgrade { at: at.into(), upgrade },
            level::Action::Sell { at } => Self::Sell { at: at.into() },
            level::Action::Target { at, mode } => Self::Target { at: at.into(), mode: Targeting::of(mode) },
            level::Action::Use { ability, at } => Self::Use { ability, at: at.into() },
            level::Action::CallWave => Self::CallWave,
            level::Action::Repair { at } => Self::Repair { at: at.into() },
            level::Action::Rally { at, to } => Self::Rally { at: at.into(), to: to.into() },
            level::Action::Move { hero, to } => Self::Move { hero, to: to.into() },
        }
    }

    pub(super) fn command(&self, game: &sim::Game) -> Result<sim::Command, sim::Refusal> {
        // A cursor may give any number, and one that is not finite would spoil the recording.
        let point =
            |(x, y): Point| (x.is_finite() && y.is_finite()).then(|| (x, y).into()).ok_or(sim::Refusal::OffTheMap);
        game.resolve(&match self.clone() {
            Self::Build { tower, at } => level::Action::Build { tower, at: at.into() },
            Self::Upgrade { at, upgrade } => level::Action::Upgrade { at: at.into(), upgrade },
            Self::Sell { at } => level::Action::Sell { at: at.into() },
            Self::Target { at, mode } => level::Action::Target { at: at.into(), mode: mode.inner() },
            Self::Use { ability, at } => level::Action::Use { ability, at: point(at)? },
            Self::CallWave => level::Action::CallWave,
            Self::Repair { at } => level::Action::Repair { at: at.into() },
            Self::Rally { at, to } => level::Action::Rally { at: at.into(), to: point(to)? },
            Self::Move { hero, to } => level::Action::Move { hero, to: point(to)? },
        })
    }
}

mirror! {
    /// Which enemy in range a tower picks.
    #[derive(Serialize)]
    Targeting of level {
        /// The one with the least way left to its goal.
        First,
        /// The one with the most way left.
        Last,
        /// The one nearest to the tower.
        Nearest,
        /// The one with the most hp when whole.
        Strongest,
        /// The one with the least hp now.
        Weakest,
        /// The one that appeared first.
        Oldest,
        /// The one with the most hp now.
        Healthiest,
        /// The one with the highest speed, not counting slows and effects.
        Fastest,
        /// Any of them, by the game's dice.
        Random,
    }
}

mirror! {
    /// Why an action was not taken. It displays as a reason for the player, in words that may change between releases.
    Refusal of sim {
        /// The game is over.
        GameOver,
        /// The level has no such tower.
        UnknownTower,
        /// That tower has no such upgrade.
        UnknownUpgrade,
        /// The level has no such ability.
        UnknownAbility,
        /// This level does not offer it.
        Banned,
        /// Nothing can be built on this tile.
        NotBuildable,
        /// A tower already stands here.
        Taken,
        /// This tile is a point of a route.
        RoutePoint,
        /// It would cut a route off.
        CutsRoute,
        /// A walker is in the way.
        WalkerInTheWay,
        /// It would shut a walker in.
        ShutsWalkerIn,
        /// It costs more gold than is held.
        #[non_exhaustive]
        GoldShort {
            /// The whole price.
            cost: u64
        },
        /// No tower stands here.
        NoTower,
        /// It is already bought.
        AlreadyBought,
        /// The upgrade before it is not bought.
        NeedsParent,
        /// A bought upgrade rules it out.
        Excluded,
        /// The tower has begun as many branches as it may.
        TooManyBranches,
        /// This level allows no selling.
        NoSelling,
        /// This tower's targeting is fixed.
        FixedTargeting,
        /// It is cooling down.
        #[non_exhaustive]
        CoolingDown {
            /// The first tick in which it is ready.
            ready_at: u64
        },
        /// No countdown is running.
        NoCountdown,
        /// No wave is left.
        NoWaveLeft,
        /// The next of its kind is recharging.
        #[non_exhaustive]
        Recharging {
            /// The first tick in which it is ready.
            ready_at: u64
        },
        /// It is earned by kills, and cannot be bought.
        OnlyEarned,
        /// The tower is unhurt.
        Unhurt,
        /// The tower has no troops.
        NoTroops,
        /// The point is beyond the tower's rally range.
        BeyondRallyRange,
        /// The point is off the map.
        OffTheMap,
        /// The level has no such hero.
        UnknownHero,
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner().fmt(f)
    }
}

impl std::error::Error for Refusal {}

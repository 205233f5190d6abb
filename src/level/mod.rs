//! All that a designer authors, and what follows from it without playing.

mod campaign;
pub mod check;
pub mod fields;
pub mod limits;
mod loadout;
mod look;
mod model;
pub mod params;
mod persona;
mod plan;
mod preset;
mod problem;
pub mod routes;
pub mod schedule;
mod stats;
mod targets;
mod tiles;

pub use campaign::Campaign;
pub use loadout::{Loadout, UpgradeBlock, UpgradeSet};
pub use look::{Look, Shape, TileLooks};
pub use model::{BuiltTower, Economy, Group, Hero, Increase, Level, Pacing, Route, RouteMode, Scale, Wave};
pub use persona::{Habit, Persona};
pub use plan::{Action, Plan, Step};
pub use preset::{
    Ability, Ally, Child, Effect, Enemy, Facing, Flight, Layer, Preset, Skill, SkillTarget, Targeting, Tower, Upgrade,
};
pub use problem::{Place, Problem, Severity, did_you_mean};
pub use stats::{EffectStat, Stat, StatMap, Stats};
pub use targets::{LivesTarget, Targets, USUAL_BOT, WinRateTarget};
pub use tiles::{Cell, Point, Tile, TileMap};

/// The newest version of the file formats.
pub const FORMAT_VERSION: u32 = 2;

/// Ticks in a game second.
pub const TICK_RATE: u32 = 60;

/// Absorbs binary rounding, so that a designer's decimals hold.
pub const EPSILON: f64 = 1e-7;

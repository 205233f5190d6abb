//! All that a designer authors, and what follows from it without playing.

mod arsenal;
mod attack;
mod campaign;
pub mod check;
pub mod damage;
mod enemy;
mod families;
pub mod fields;
mod fingerprint;
mod likeness;
pub mod limits;
mod links;
mod loadout;
mod look;
pub mod maze;
mod model;
pub mod params;
mod persona;
mod place;
mod plan;
mod powers;
mod preset;
mod problem;
mod recording;
pub mod routes;
pub mod schedule;
mod stats;
mod targets;
mod tiles;
mod tower;
mod version;
mod waves;

pub use arsenal::Arsenal;
pub use attack::{Facing, Flight, Layer, Targeting};
pub use campaign::Campaign;
pub use enemy::{Child, Enemy};
pub use families::Families;
pub use loadout::{Layers, Loadout, UpgradeBlock, UpgradeSet, may_earn};
pub use look::{Look, Shape, TileLooks};
pub use model::{BuiltTower, Economy, Hero, Level, Route, RouteMode};
pub use persona::{Habit, Persona};
pub use place::Place;
pub use plan::{Action, Plan, Step};
pub use powers::{Ability, Effect, Skill, SkillTarget};
pub use preset::Preset;
pub use problem::{Problem, Severity, did_you_mean};
pub use recording::{End, Ending, Recording};
pub use stats::{EffectStat, Stat, StatMap, StatUsers, Stats};
pub use targets::{HeadroomTarget, LivesTarget, StarsTarget, Targets, USUAL_BOT, WinRateTarget};
pub use tiles::{Cell, Point, Tile, TileMap};
pub use tower::{Ally, Tower, Upgrade};
pub use waves::{Group, Increase, Pacing, Scale, Wave};

/// The newest version of the file formats.
pub const FORMAT_VERSION: u32 = 2;

/// Ticks in a game second.
pub const TICK_RATE: u32 = 60;

/// Absorbs binary rounding, so that a designer's decimals hold.
pub const EPSILON: f64 = 1e-7;

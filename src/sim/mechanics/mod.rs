//! The rules of play, one subject a file. A turn changes nothing in a tick in which it has nothing to do, so the rules
//! hold whether it is taken in every tick or only when `shortcuts` say.

mod actions;
mod aim;
mod allies;
mod attacks;
mod deaths;
mod defenders;
mod effects;
mod enemies;
mod flight;
mod reroute;
mod skills;
mod straight;
mod strikes;
mod towers;
mod troops;
mod waves;

pub use flight::FLIGHT_TICKS;
pub use reroute::Mazes;
pub use skills::DeathSkill;
pub use straight::Sweep;
pub use strikes::Payload;

/// How near an ally and its foe must be to trade blows.
pub const CONTACT: f64 = 0.5;

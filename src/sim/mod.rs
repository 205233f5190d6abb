//! One deterministic game. No clock, file or thread.
//!
//! The engine visits only the ticks in which something happens. An enemy is a whole-number distance along a path,
//! worked out on demand, a tower sleeps until an enemy can reach it, and a shot sleeps until it can land.

mod actions;
mod agenda;
mod chase;
mod command;
mod dice;
mod early_hits;
mod effects;
mod enemies;
mod events;
mod game;
#[cfg(test)]
mod hash;
mod lanes;
mod maze;
mod path;
mod player;
mod pursuit;
mod reroute;
mod rules;
mod shots;
mod strikes;
mod targeting;
#[cfg(test)]
pub mod tests;
mod towers;
mod view;
mod waves;
mod weapon;

pub use command::{Command, Refusal};
pub use dice::{Dice, Stream};
pub use events::{Event, Source, TowerId};
pub use game::{Game, Outcome, Tally, Wake};
pub use maze::{CUT_OFF, Grid};
pub use path::{Path, to_length, to_tiles};
pub use player::{Idle, PlanPlayer, Player, SkippedStep};
pub use rules::Rules;
pub use view::{EnemyView, TowerView};
pub use waves::{Standing, WaveRecord};

/// A count of ticks. The longest game has 216 million.
type Tick = u32;

const NEVER: Tick = Tick::MAX;
const HZ: f64 = crate::level::TICK_RATE as f64;

/// Rounds down, with the allowance that lets a designer's decimals hold.
#[inline]
fn whole(value: f64) -> u64 {
    (value + crate::level::EPSILON) as u64
}

/// Rounds down to a number of ticks, capped far past the longest game so that sums of ticks cannot overflow.
#[inline(always)]
fn floor_ticks(ticks: f64) -> Tick {
    (if ticks < 1e9 { ticks } else { 1e9 }) as Tick
}

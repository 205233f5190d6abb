//! One deterministic game. No clock, file or thread.
//!
//! `stores` hold the state, `mechanics` are the rules, each written as a turn that could be taken in every tick, and
//! `shortcuts` work out which turns would change nothing and need not be taken.

mod area;
mod command;
mod dice;
mod events;
mod game;
#[cfg(test)]
mod hash;
mod mechanics;
mod path;
mod player;
mod rules;
mod script;
mod shortcuts;
mod stores;
#[cfg(test)]
pub mod tests;
mod view;

pub use area::Area;
pub use command::{Command, Refusal};
pub use dice::{Dice, Stream};
pub use events::{Actor, AllyId, Departure, Event, Home, Source, TowerId};
pub use game::{Game, Outcome};
pub use path::{Path, to_length, to_tiles};
pub use player::{Controls, Idle, Player, Wake};
pub use rules::{GroupRules, Rules};
pub use script::{Fate, Follower, Lapse, Next, PlanPlayer, Script};
pub use stores::Footprint;
pub use stores::{Standing, Tally, WaveRecord};
pub use view::{AllyView, Condition, EnemyView, ShotView, TowerView};

/// A count of ticks. The longest game has 216 million.
type Tick = u32;

const NEVER: Tick = Tick::MAX;
const HZ: f64 = crate::level::TICK_RATE as f64;

/// Rounds down, with the allowance that lets a designer's decimals hold.
#[inline]
fn whole(value: f64) -> u64 {
    (value + crate::level::EPSILON) as u64
}

/// Rounds up, with the same allowance.
fn whole_above(value: f64) -> u64 {
    (value - crate::level::EPSILON).ceil() as u64
}

/// Rounds down to a number of ticks, capped far past the longest game so that sums of ticks cannot overflow.
#[inline(always)]
fn floor_ticks(ticks: f64) -> Tick {
    (if ticks < 1e9 { ticks } else { 1e9 }) as Tick
}

/// The ticks until something that is due after this long.
#[inline]
fn ticks(seconds: f64) -> Tick {
    crate::level::schedule::ticks_until(seconds).min(1_000_000_000) as Tick
}

/// How many ticks an effect of this length lasts.
#[inline]
fn duration(seconds: f64) -> Tick {
    floor_ticks(seconds * HZ + 0.5 + crate::level::EPSILON)
}

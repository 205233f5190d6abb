//! What lets a game skip work without changing its course. An exhaustive game takes every turn in every tick and tests
//! everyone in every search, so none of this can touch it, and tests hold the two against each other.

mod alarms;
mod chase;
mod early_hits;
mod known;
mod lines;
mod pursuit;
mod rest;
mod simple;

pub use alarms::Herald;
pub use early_hits::EarlyHits;
pub use known::know_every_rule_of;

/// How far past its reach a sleeper looks for anyone who may come, in tiles. It wakes before another can come that far.
const HORIZON: f64 = 3.0;

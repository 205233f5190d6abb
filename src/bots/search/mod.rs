//! Finds good build orders by playing them with the real engine.
//!
//! Bots of many personalities propose the first orders. Each is then annealed: changed a little, replayed from the last
//! wave that the change leaves alone, and kept if it leaks about as little. An order that wins faces tougher enemies.

mod chain;
mod loss;
mod mutate;
mod order;
mod solve;
mod stranger;
mod study;

pub use solve::{Goal, Solution, solve};
pub use study::Repertoire;

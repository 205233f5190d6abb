//! Players, and the solver. They act through the same actions as a person, and know nothing by name.
//!
//! A [`bot::Bot`] buys what an estimate of the coming waves favours, and knows what towers do from [`trials`]. The [`search`] improves build orders by playing
//! them, which gives the solver its plans and a studious persona its openings.

mod bot;
mod catalogue;
mod defence;
mod factory;
mod orders;
mod outlook;
mod personality;
mod progress;
mod reflexes;
mod search;
mod shopping;
mod sites;
mod survey;
#[cfg(test)]
mod tests;
mod trials;
mod walls;

pub use factory::{Contestant, PlayerFactory};
pub use progress::Progress;
pub use search::{Goal, Solution, solve};

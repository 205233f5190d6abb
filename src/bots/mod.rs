//! Players, and the solver. They act through the same actions as a person, and know nothing by name.
//!
//! A [`bot::Bot`] buys what an estimate of the coming waves favours. The [`search`] improves build orders by playing
//! them, which gives the solver its plans and a studious persona its openings.

mod abilities;
mod bot;
mod defence;
mod entrant;
mod gear;
mod outlook;
mod progress;
mod search;
mod shopping;
mod sites;
mod survey;
mod temper;
#[cfg(test)]
mod tests;
mod walls;

pub use entrant::{Contestant, Entrant};
pub use progress::Progress;
pub use search::{Goal, Solution, practised_reach, solve};

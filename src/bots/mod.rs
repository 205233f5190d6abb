//! Players, and the solver. They act through the same actions as a person, and know nothing by name.
//!
//! A [`bot::Bot`] buys what an estimate of the coming waves favours, knows what towers do from [`trials`], and
//! corrects its opinion of them by [`practice`]. The [`search`] improves build orders by playing them, which
//! gives the solver its plans and a studious persona its openings.

mod attention;
mod bot;
mod catalogue;
mod defence;
mod experience;
mod factory;
mod fence;
mod investing;
mod mazing;
mod orders;
mod outlook;
mod personality;
mod practice;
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
pub use practice::work;
pub use progress::Progress;
pub use search::{Goal, Solution, solve};

//! The whole window, driven as a user would drive it, with no display.

mod driver;
mod exchange;
mod playtest;
mod shell;

pub use driver::{Driver, small_level};

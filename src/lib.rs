//! A level editor and balancing tool for tower defense games.
//!
#![doc = include_str!("../docs/library.md")]
#![deny(missing_docs)]
// The lower layers hold things that only the window calls. The full build finds what is really unused.
#![cfg_attr(not(feature = "gui"), allow(dead_code, unused_imports))]

mod api;
#[cfg(feature = "gui")]
mod app;
mod balance;
mod bots;
mod cli;
#[cfg(feature = "gui")]
mod editor;
mod format;
#[doc(hidden)]
pub mod internal;
mod level;
mod sim;
mod store;
#[cfg(feature = "gui")]
mod ui;

pub use api::{Batch, Error, Game, Level, Outcome, Player, Problem, Report, Spread, Standing, live};

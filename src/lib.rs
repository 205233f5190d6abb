//! A level editor and balancing tool for tower defense games.

#![allow(dead_code, unused_imports)]

mod bots;
mod cli;
mod format;
#[doc(hidden)]
pub mod internal;
mod level;
mod sim;
mod store;

//! A level editor and balancing tool for tower defense games.

#![allow(dead_code, unused_imports)]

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

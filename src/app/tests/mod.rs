//! The whole window, driven as a user would drive it, with no display.

mod authoring;
mod balance;
mod campaign;
mod driver;
mod exchange;
mod fighting;
mod frame_times;
mod map;
mod monkey;
mod people;
mod playtest;
mod publishing;
mod safety;
mod shell;
mod tables;
mod whole_loop;

pub use crate::editor::tests::small_level;
pub use driver::Driver;

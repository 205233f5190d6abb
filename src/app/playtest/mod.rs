//! A game on screen. It needs no editor, disk, thread or clock of its own, so it can run wherever egui does.

pub mod lapses;
pub mod scene;
mod screen;
pub mod session;
mod trace;
pub mod trial;
pub mod words;

pub use screen::{GameScreen, KEY_HELP, Seat, Wish};
pub use trace::Trace;

//! The level being edited: its history, its files, and the edits that the window offers. Nothing here draws.

mod document;
mod history;
mod saving;
pub mod starter;

pub use document::Document;
pub use history::Direction;
pub use saving::DiskState;

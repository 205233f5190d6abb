//! The level being edited: its history, its files, and the edits that the window offers. Nothing here draws.

mod campaign;
pub mod derived;
mod document;
pub mod generator;
mod history;
pub mod ids;
pub mod map;
pub mod naming;
pub mod recipes;
pub mod renaming;
mod saving;
pub mod sentence;
mod snapshot;
pub mod starter;
pub mod switching;
pub mod table;
#[cfg(test)]
pub mod tests;
pub mod upgrades;

pub use campaign::{CampaignDocument, Change};
pub use document::Document;
pub use history::Direction;
pub use saving::DiskState;

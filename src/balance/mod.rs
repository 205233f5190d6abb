//! Many games, and what they mean. Every result is the same on any number of threads.

pub mod audit;
pub mod batch;
pub mod breaking_point;
pub mod changes;
pub mod compare;
mod distribution;
pub mod insight;
#[cfg(feature = "gui")]
pub mod live;
pub mod people;
pub mod rank;
pub mod report;
mod runner;
pub mod stats;
pub mod summary;
pub mod sweep;
#[cfg(test)]
mod tests;
pub mod tune;
pub mod verify;

pub use runner::{GameRunner, Played, Replay, compile};

/// Why an analysis gave no result.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Halt {
    #[error("cancelled")]
    Cancelled,
    #[error("{0}")]
    Refused(String),
}

impl From<String> for Halt {
    fn from(message: String) -> Self {
        Self::Refused(message)
    }
}

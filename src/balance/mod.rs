//! Many games, and what they mean. Every result is the same on any number of threads.

pub mod batch;
mod distribution;
pub mod report;
mod runner;
pub mod stats;
pub mod summary;

pub use runner::{Played, Stage, compile};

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

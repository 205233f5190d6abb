//! How far some long work has come, and the means to stop it, shared between threads.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

#[derive(Debug, Default)]
pub struct Progress {
    cancelled: AtomicBool,
    done: AtomicU64,
    total: AtomicU64,
}

impl Progress {
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    /// Announces more games to be played.
    pub fn expect(&self, games: u64) {
        self.total.fetch_add(games, Relaxed);
    }

    pub fn advance(&self, games: u64) {
        self.done.fetch_add(games, Relaxed);
    }

    /// The games played, and those announced.
    pub fn counts(&self) -> (u64, u64) {
        (self.done.load(Relaxed), self.total.load(Relaxed))
    }
}

//! How far some long work has come, and the means to stop it, shared between threads.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

#[derive(Debug, Default)]
pub struct Progress {
    cancelled: AtomicBool,
    done: AtomicU64,
    total: AtomicU64,
    /// In thousandths, and one more, so that 0 stands for none.
    share: AtomicU64,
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

    /// For work that cannot announce its games, but knows roughly how far it is. It never goes back.
    pub fn set_share(&self, share: f64) {
        self.share.fetch_max(1 + (1000.0 * share.clamp(0.0, 1.0)) as u64, Relaxed);
    }

    /// As the work has set it.
    pub fn share(&self) -> Option<f64> {
        self.share.load(Relaxed).checked_sub(1).map(|share| share as f64 / 1000.0)
    }

    /// The games played, and those announced.
    pub fn counts(&self) -> (u64, u64) {
        (self.done.load(Relaxed), self.total.load(Relaxed))
    }
}

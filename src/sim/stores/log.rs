//! What a game tells of itself. No rule reads it.

use crate::sim::{Command, Event, Tick};

/// What a player may ask to be woken by.
#[derive(Clone, Copy, Debug)]
pub enum News {
    Wave = 1,
    Leak = 2,
    Kill = 4,
    Tower = 8,
}

#[derive(Clone, Debug, Default)]
pub struct Log {
    /// The [`News`] since the player last acted.
    pub news: u8,
    /// Each action taken, with its tick and the kind of the tower that it was about.
    pub history: Vec<(Tick, Command, usize)>,
    /// `None` while nobody listens.
    pub events: Option<Vec<(u64, Event)>>,
}

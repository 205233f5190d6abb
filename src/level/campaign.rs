//! Levels to be played one after another.

use super::Level;

/// A last wave row with this many repeats is not meant to be outlasted.
const ENDLESS_REPEATS: u32 = 100;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Campaign {
    pub name: String,
    pub notes: String,
    /// The levels' files in the order of play, relative to the campaign's own and written with `/`.
    pub levels: Vec<String>,
}

impl Level {
    /// Whether a game is scored in waves survived.
    pub fn is_endless(&self) -> bool {
        self.judged_waves() < self.wave_count() || self.waves.last().is_some_and(|wave| wave.repeat >= ENDLESS_REPEATS)
    }
}

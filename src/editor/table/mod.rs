//! The level's rows as tables. A column says once how its cells are read and written; the sheet and the inspector
//! are both drawn from that.

mod cells;
mod column;
mod declared;
mod roster;
pub mod rows;
mod waves;

pub use cells::{Block, Series};
pub use column::{Column, Kind, Value, title_of};

use crate::level::{Level, Place};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Towers,
    /// Those of the tower at this index.
    Upgrades(usize),
    Abilities,
    Enemies,
    /// Shots and seconds for each tower to kill each enemy, in the wave at this index or unscaled.
    Kills(Option<usize>),
    /// A row for each group, and one for a wave that has none.
    Waves,
}

impl Subject {
    pub fn rows(self, level: &Level) -> Vec<Place> {
        let preset = &level.preset;
        match self {
            Self::Towers => (0..preset.towers.len()).map(Place::Tower).collect(),
            Self::Upgrades(tower) => {
                let count = preset.towers.get(tower).map_or(0, |tower| tower.upgrades.len());
                (0..count).map(|upgrade| Place::Upgrade { tower, upgrade }).collect()
            }
            Self::Abilities => (0..preset.abilities.len()).map(Place::Ability).collect(),
            Self::Enemies | Self::Kills(_) => (0..preset.enemies.len()).map(Place::Enemy).collect(),
            Self::Waves => (0..level.waves.len()).flat_map(|wave| waves::rows_of(level, wave)).collect(),
        }
    }

    /// What one row is called.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Towers => "tower",
            Self::Upgrades(_) => "upgrade",
            Self::Abilities => "ability",
            Self::Enemies | Self::Kills(_) => "enemy",
            Self::Waves => "wave",
        }
    }
}

/// A table of one revision of a level.
pub struct Table {
    pub subject: Subject,
    pub rows: Vec<Place>,
    pub columns: Vec<Column>,
    /// The indices of the columns on show. A [`Block`] counts columns among these.
    pub shown: Vec<usize>,
}

impl Table {
    /// An optional column is on show if a row uses it, or if `is_revealed` takes its key.
    pub fn new(subject: Subject, level: &Level, is_revealed: impl Fn(&str) -> bool) -> Self {
        let rows = subject.rows(level);
        let columns = match subject {
            Subject::Towers => roster::towers(level, &rows),
            Subject::Upgrades(_) => roster::upgrades(level, &rows),
            Subject::Abilities => roster::abilities(level, &rows),
            Subject::Enemies => roster::enemies(level, &rows),
            Subject::Kills(wave) => roster::kills(level, wave),
            Subject::Waves => waves::columns(level, &rows),
        };
        let shows =
            |it: &Column| is_revealed(&it.key) || it.usual.is_none() || rows.iter().any(|&row| it.is_used(level, row));
        let shown = (0..columns.len()).filter(|&index| shows(&columns[index])).collect();
        Self { subject, rows, columns, shown }
    }

    /// The column at this position on show.
    pub fn column(&self, position: usize) -> &Column {
        &self.columns[self.shown[position]]
    }

    /// The row that holds a place. A wave is held by its first group.
    pub fn row_of(&self, place: Place) -> Option<usize> {
        let first_group = if let Place::Wave(wave) = place { Place::Group { wave, group: 0 } } else { place };
        self.rows.iter().position(|&row| row == place || row == first_group)
    }
}

//! The level's rows as tables. A column says once how its cells are read and written; the sheet and the inspector
//! are both drawn from that.

mod cells;
mod column;
mod declared;
mod link;
mod roster;
pub mod rows;
mod waves;

pub use cells::{Block, Series};
pub use column::{Column, Kind, Row, Value, title_of};
pub use link::{Form, Link};
pub use roster::fighters;

use super::derived::Measured;
use crate::level::{Ability, Effect, Enemy, Level, Place, Skill};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Towers,
    /// Those of the tower at this index.
    Upgrades(usize),
    Allies,
    /// Those of the ally at this index.
    AllyUpgrades(usize),
    Skills,
    Effects,
    Abilities,
    Enemies,
    /// Strikes and seconds for each tower to kill each enemy, in the wave at this index or unscaled.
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
            Self::Allies => (0..preset.allies.len()).map(Place::Ally).collect(),
            Self::AllyUpgrades(ally) => {
                let count = preset.allies.get(ally).map_or(0, |ally| ally.upgrades.len());
                (0..count).map(|upgrade| Place::AllyUpgrade { ally, upgrade }).collect()
            }
            Self::Skills => (0..preset.skills.len()).map(Place::Skill).collect(),
            Self::Effects => (0..preset.effects.len()).map(Place::Effect).collect(),
            Self::Abilities => (0..preset.abilities.len()).map(Place::Ability).collect(),
            Self::Enemies | Self::Kills(_) => (0..preset.enemies.len()).map(Place::Enemy).collect(),
            Self::Waves => (0..level.waves.len()).flat_map(|wave| waves::rows_of(level, wave)).collect(),
        }
    }

    /// What one row is called.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Towers => "tower",
            Self::Upgrades(_) | Self::AllyUpgrades(_) => "upgrade",
            Self::Allies => "ally",
            Self::Skills => "skill",
            Self::Effects => "effect",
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
        Self::measured(subject, level, &Arc::default(), is_revealed)
    }

    /// With the figures that games have given.
    pub fn measured(
        subject: Subject,
        level: &Level,
        measured: &Arc<Measured>,
        is_revealed: impl Fn(&str) -> bool,
    ) -> Self {
        let rows = subject.rows(level);
        let columns = match subject {
            Subject::Towers => roster::towers(level, &rows, measured),
            Subject::Upgrades(_) => roster::upgrades(level, &rows, measured),
            Subject::Allies => roster::allies(level, &rows, measured),
            Subject::AllyUpgrades(_) => roster::ally_upgrades(level, &rows, measured),
            Subject::Skills => roster::with_figures::<Skill>(level, &rows, []),
            Subject::Effects => roster::with_figures::<Effect>(level, &rows, []),
            Subject::Abilities => roster::with_figures::<Ability>(level, &rows, []),
            Subject::Enemies => roster::with_figures::<Enemy>(level, &rows, []),
            Subject::Kills(wave) => roster::kills(level, wave, measured),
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

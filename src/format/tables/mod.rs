//! A level's roster and waves as spreadsheet tables.

mod columns;
mod conversion;
mod csv_text;
mod delimited;
mod header;
mod headings;
mod import;
mod join;
mod json;
mod layout;
mod number;
mod ods;
mod plain;
mod sheet;
mod text;
mod tower_levels;
mod vocabulary;
mod wave_layout;
mod waves;
mod workbook;
mod write;

pub use conversion::{Conversion, Mapping};
pub use csv_text::{CsvCell, csv_text};
pub use header::recognise;
pub use import::{Choices, Imported, SheetColumn, import, sheet_columns};
pub use number::Convention;
pub use sheet::Book;
pub use text::{guard, join, split, unguard, words};
pub use vocabulary::IGNORE;
pub use write::{write, write_economy};

use crate::level::fields::{Declared, RecordType};
use crate::level::{Ability, Ally, Effect, Enemy, Group, Level, Skill, Tower, Upgrade, Wave, did_you_mean};
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Table {
    Towers,
    /// Of towers and of allies.
    Upgrades,
    Enemies,
    Waves,
    Abilities,
    Allies,
    Effects,
    Skills,
}

impl Table {
    pub const ALL: [Self; 8] = [
        Self::Towers,
        Self::Upgrades,
        Self::Enemies,
        Self::Waves,
        Self::Abilities,
        Self::Allies,
        Self::Effects,
        Self::Skills,
    ];

    /// Those that an export of the level has.
    pub fn of(level: &Level) -> &'static [Self] {
        if level.version() == 1 { &Self::ALL[..5] } else { &Self::ALL }
    }

    pub fn name(self) -> &'static str {
        ["towers", "upgrades", "enemies", "waves", "abilities", "allies", "effects", "skills"][self as usize]
    }

    /// The columns that say which row it is.
    fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Upgrades => &["tower", "id"],
            Self::Waves => &["wave"],
            _ => &["id"],
        }
    }

    /// What its other columns are the fields of.
    fn record_types(self) -> &'static [&'static RecordType] {
        match self {
            Self::Towers => &[Tower::TYPE],
            Self::Upgrades => &[Upgrade::TYPE],
            Self::Enemies => &[Enemy::TYPE],
            Self::Waves => &[Group::TYPE, Wave::TYPE],
            Self::Abilities => &[Ability::TYPE],
            Self::Allies => &[Ally::TYPE],
            Self::Effects => &[Effect::TYPE],
            Self::Skills => &[Skill::TYPE],
        }
    }

    /// The names of its columns.
    pub fn fields<'a>(self) -> impl Iterator<Item = &'a str> {
        vocabulary::Vocabulary::of(self).names.iter().map(String::as_str)
    }
}

impl FromStr for Table {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let names = Self::ALL.map(Self::name);
        let unknown = || format!("the tables are {}{}", names.join(", "), did_you_mean(name, names));
        Self::ALL.into_iter().find(|table| table.name() == name).ok_or_else(unknown)
    }
}

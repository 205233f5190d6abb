//! Towers, upgrades, enemies and waves as spreadsheet tables.

mod columns;
mod csv_text;
mod headed;
mod import;
mod number;
mod sheet;
mod text;
mod vocabulary;
mod waves;
mod workbook;
mod write;

pub use csv_text::{CsvCell, csv_text};
pub use import::{Choices, Imported, headings, import, recognise};
pub use number::Convention;
pub use sheet::Book;
pub use text::{guard, unguard};
pub use vocabulary::IGNORE;
pub use write::write;

use crate::level::did_you_mean;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Table {
    Towers,
    Upgrades,
    Enemies,
    Waves,
}

impl Table {
    pub const ALL: [Self; 4] = [Self::Towers, Self::Upgrades, Self::Enemies, Self::Waves];

    pub fn name(self) -> &'static str {
        ["towers", "upgrades", "enemies", "waves"][self as usize]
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

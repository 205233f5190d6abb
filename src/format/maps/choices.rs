//! What the user can say in place of the importer's guesses.

use crate::level::{Cell, Tile, did_you_mean, limits};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, str::FromStr};

/// Which of a file's maps to read, and how finely.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ReadOptions {
    /// A level of an LDtk project, a sheet of a workbook, or one of several grids in JSON.
    pub level: Option<String>,
    /// The pixels to a tile, in place of the file's own grid.
    pub tile_size: Option<f64>,
}

impl ReadOptions {
    /// The longest side of a map whose tiles are still to be joined into larger ones.
    const FINEST_SIDE: usize = 8 * limits::MAP_SIDE;

    pub(super) fn check_size(&self, width: usize, height: usize) -> Result<(), String> {
        let fits = [width, height].iter().all(|side| (1..=Self::FINEST_SIDE).contains(side));
        if fits && self.tile_size.is_some() { Ok(()) } else { limits::check_map_size(width, height) }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Choices {
    /// By a tile's number or a grid's symbol.
    pub legend: BTreeMap<String, Meaning>,
    /// By a layer's name.
    pub layers: BTreeMap<String, LayerUse>,
    /// Swaps every route's spawn and goal.
    pub reverse: bool,
    pub spawns: Vec<Cell>,
    pub goals: Vec<Cell>,
}

/// What a tile, a layer or an object stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Meaning {
    Tile(Tile),
    /// Grass, where all that is not marked so takes no tower.
    Slot,
    Spawn,
    Goal,
    Ignore,
}

impl Meaning {
    pub const ROAD: Self = Self::Tile(Tile::Road);
    pub const ROCK: Self = Self::Tile(Tile::Rock);
    pub const GRASS: Self = Self::Tile(Tile::Grass);
    pub const FIELD: Self = Self::Tile(Tile::Field);
    pub const ALL: [Self; 8] =
        [Self::GRASS, Self::ROAD, Self::FIELD, Self::ROCK, Self::Slot, Self::Spawn, Self::Goal, Self::Ignore];

    pub fn name(self) -> &'static str {
        match self {
            Self::Tile(tile) => tile.name(),
            Self::Slot => "slot",
            Self::Spawn => "spawn",
            Self::Goal => "goal",
            Self::Ignore => "ignore",
        }
    }
}

impl From<Meaning> for String {
    fn from(meaning: Meaning) -> Self {
        meaning.name().into()
    }
}

impl TryFrom<String> for Meaning {
    type Error = String;

    fn try_from(word: String) -> Result<Self, String> {
        word.parse()
    }
}

impl FromStr for Meaning {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let word = word.trim();
        let is_named = |meaning: &Self| {
            meaning.name().eq_ignore_ascii_case(word)
                || matches!(meaning, Self::Tile(t) if word.chars().eq([t.symbol()]))
        };
        Self::ALL.into_iter().find(is_named).ok_or_else(|| {
            let names = Self::ALL.map(Self::name);
            format!("`{word}` is none of {}{}", names.join(", "), did_you_mean(word, names))
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LayerUse {
    /// The ground comes from this tile layer, or the routes from this object layer, and from no other.
    Only,
    /// All that is in the layer means this. Road, in an object layer, is a route.
    As(Meaning),
}

//! What the user can say in place of the importer's guesses.

use crate::level::{Cell, Tile, did_you_mean};
use std::{collections::BTreeMap, str::FromStr};

#[derive(Clone, Debug, Default, PartialEq)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LayerUse {
    /// The ground comes from this tile layer, or the routes from this object layer, and from no other.
    Only,
    /// All that is in the layer means this. Road, in an object layer, is a route.
    As(Meaning),
}

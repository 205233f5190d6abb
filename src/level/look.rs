//! How things are drawn. Nothing here changes a game.

use super::Tile;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Look {
    /// `#rrggbb`, or empty to have one chosen.
    pub color: String,
    pub shape: Shape,
    /// A PNG file, relative to the file that names it, or empty for the shape.
    pub sprite: String,
}

impl Look {
    pub fn rgb(&self) -> Option<[u8; 3]> {
        let digits =
            self.color.strip_prefix('#').filter(|d| d.len() == 6 && d.bytes().all(|b| b.is_ascii_hexdigit()))?;
        let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
        Some([red, green, blue])
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Shape {
    #[default]
    Auto,
    Circle,
    Square,
    Triangle,
    Diamond,
    Pentagon,
    Hexagon,
    Star,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TileLooks {
    pub grass: Look,
    pub road: Look,
    pub field: Look,
    pub rock: Look,
}

impl TileLooks {
    pub fn of(&self, tile: Tile) -> &Look {
        [&self.grass, &self.road, &self.field, &self.rock][tile as usize]
    }

    pub fn of_mut(&mut self, tile: Tile) -> &mut Look {
        match tile {
            Tile::Grass => &mut self.grass,
            Tile::Road => &mut self.road,
            Tile::Field => &mut self.field,
            Tile::Rock => &mut self.rock,
        }
    }
}

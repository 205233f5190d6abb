//! How things are drawn. Nothing here changes a game.

use super::Tile;
use super::fields::declare::*;

choices! {
    /// The outline of what has no sprite.
    pub enum Shape { Auto, Circle, Square, Triangle, Diamond, Pentagon, Hexagon, Star }
}

records! {
    /// How a thing is drawn.
    pub struct Look {
        /// `#rrggbb`, or empty to have one chosen.
        color: String => text(Text::Color),
        /// Its outline.
        shape: Shape => choice::<Shape>(),
        /// A PNG file, relative to the file that names it, or empty for the shape.
        sprite: String => text(Text::Sprite),
    }

    /// How each kind of tile is drawn.
    pub struct TileLooks {
        /// Where towers stand.
        grass: Look => part::<Look>(),
        /// Where enemies walk.
        road: Look => part::<Look>(),
        /// Where towers stand and enemies walk.
        field: Look => part::<Look>(),
        /// Where neither does.
        rock: Look => part::<Look>(),
    }
}

impl Look {
    pub fn rgb(&self) -> Option<[u8; 3]> {
        let digits =
            self.color.strip_prefix('#').filter(|d| d.len() == 6 && d.bytes().all(|b| b.is_ascii_hexdigit()))?;
        let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
        Some([red, green, blue])
    }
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

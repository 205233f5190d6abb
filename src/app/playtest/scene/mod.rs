//! Draws a game on its map. Nothing here changes the game.

mod brush;
mod effects;
mod enemies;
mod stencils;
mod towers;
mod ways;

pub use enemies::enemy_portrait;
pub use towers::tower_portrait;

use crate::app::canvas::{Art, Surface};
use crate::level::Point;
use crate::sim::{EnemyView, Event, Game, Rules};
use crate::ui::theme::hex;
use brush::Brush;
use effects::Effects;
use egui::{Color32, Vec2, vec2};
use towers::Turrets;

// The map is the same in both themes, and so is what is drawn on it.
pub const GOLD: Color32 = hex(0xffd94a);
pub const DANGER: Color32 = hex(0xff5a4f);
pub const ICE: Color32 = hex(0xa8e6ff);
pub const FIRE: Color32 = hex(0xff9633);
const SHADOW: Color32 = Color32::from_black_alpha(70);

/// What a picture needs beyond the game's own state.
#[derive(Default)]
pub struct Scene {
    effects: Effects,
    turrets: Turrets,
}

impl Scene {
    pub fn witness(&mut self, event: Event, rules: &Rules, art: &Art) {
        self.turrets.witness(event);
        self.effects.witness(event, rules, art);
    }

    /// Lets time pass: on the wall, and as much of it in the game as the eye can follow.
    pub fn age(&mut self, wall_seconds: f32, game_seconds: f32) {
        self.effects.age(wall_seconds, game_seconds);
        self.turrets.age(game_seconds);
    }

    /// Whether something moves even while the game stands still.
    pub fn is_astir(&self, game_is_over: bool) -> bool {
        self.effects.is_astir(game_is_over)
    }

    pub fn paint(&mut self, surface: &Surface, game: &Game, art: &Art) {
        let (projection, enemies) = (surface.projection, game.enemies().collect::<Vec<EnemyView>>());
        ways::paint(surface, game);
        let mut brush = Brush::new(&surface.painter);
        self.turrets.aim(game, &enemies);
        self.turrets.paint(&mut brush, projection, game, art);
        enemies::paint(&mut brush, projection, game, &enemies, art);
        towers::paint_shots(&mut brush, projection, game, art);
        self.effects.paint(&mut brush, surface, game);
    }
}

fn direction(from: Point, to: Point) -> Option<Vec2> {
    let offset = vec2((to.x - from.x) as f32, (to.y - from.y) as f32);
    (offset.length_sq() > 1e-8).then(|| offset.normalized())
}

/// A number from 0 to 1 that depends only on its seed.
fn scatter(seed: u64) -> f32 {
    let bits = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((bits ^ bits >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 40) as f32 / (1 << 24) as f32
}

/// The game's time for animations, kept small enough for an `f32`.
fn beat(game: &Game) -> f32 {
    (game.seconds() % 3600.0) as f32
}

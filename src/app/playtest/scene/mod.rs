//! Draws a game on its map. Nothing here changes the game.
//!
//! [`Scene::paint`] draws any game on any surface. For beams, blasts and blows it must also [`Scene::witness`] the game's
//! events and [`Scene::age`] with each frame. The portraits draw one tower, ally or enemy with no game.

mod allies;
mod brush;
mod effects;
mod enemies;
mod marks;
mod poses;
mod reactions;
mod shots;
mod stencils;
mod towers;
mod turrets;
mod ways;

pub use allies::{ally_portrait, flag_portrait};
pub use enemies::enemy_portrait;
pub use turrets::tower_portrait;

use crate::app::canvas::{Art, Projection, Surface};
use crate::level::Point;
use crate::sim::{EnemyView, Event, Game, Rules};
use crate::ui::theme::hex;
use brush::Brush;
use effects::Effects;
use egui::{Color32, Vec2, vec2};
use marks::{Marks, Status};
use poses::Poses;

// The map is the same in both themes, and so is what is drawn on it.
pub const GOLD: Color32 = hex(0xffd94a);
pub const DANGER: Color32 = hex(0xff5a4f);
pub const FIRE: Color32 = hex(0xff9633);
pub const FRIEND: Color32 = hex(0x62c4ff);
const ICE: Color32 = hex(0xa8e6ff);
const HEALTH: Color32 = hex(0x6fe06a);
const STONE: Color32 = hex(0xaab2c0);
const STEEL: Color32 = hex(0xe2e8f0);
const IRON: Color32 = hex(0x737c8c);
const WOOD: Color32 = hex(0xb9824a);
const SHADOW: Color32 = Color32::from_black_alpha(70);
/// On smaller tiles, eyes and shadows are lost on the viewer, and full health bars hide the crowd.
const SMALLEST_DETAILED_TILE: f32 = 16.0;

/// What a picture needs beyond the game's own state.
#[derive(Default)]
pub struct Scene {
    effects: Effects,
    poses: Poses,
}

/// What every part of one picture is drawn from.
struct Stage<'a> {
    game: &'a Game,
    art: &'a Art,
    projection: Projection,
    poses: &'a Poses,
    /// For each effect of the roster.
    marks: Vec<Marks>,
    /// A tile's size on screen.
    tile: f32,
    is_detailed: bool,
    time: f32,
}

impl Scene {
    pub fn witness(&mut self, event: Event, rules: &Rules, art: &Art) {
        self.poses.witness(event);
        self.effects.witness(event, rules, art);
    }

    /// Lets time pass: on the wall, and as much of it in the game as the eye can follow.
    pub fn age(&mut self, wall_seconds: f32, game_seconds: f32) {
        self.effects.age(wall_seconds, game_seconds);
        self.poses.age(game_seconds);
    }

    /// Whether something moves even while the game stands still.
    pub fn is_astir(&self, game_is_over: bool) -> bool {
        self.effects.is_astir(game_is_over)
    }

    pub fn paint(&mut self, surface: &Surface, game: &Game, art: &Art) {
        let (projection, enemies) = (surface.projection, game.enemies().collect::<Vec<EnemyView>>());
        self.poses.promotions(game).into_iter().for_each(|(at, upgrade)| self.effects.promote(at, upgrade.label()));
        self.effects.centre_on_towers(game);
        self.poses.aim_turrets(game, &enemies, art);
        self.poses.arrange_allies(game);
        let (tile, marks) = (projection.tile_size, game.rules().level().preset.effects.iter().map(Marks::of).collect());
        let is_detailed = tile >= SMALLEST_DETAILED_TILE;
        let stage = Stage { game, art, projection, poses: &self.poses, marks, tile, is_detailed, time: beat(game) };
        ways::paint(surface, game, &enemies);
        let (brush, statuses) = (&mut Brush::new(&surface.painter), &mut Vec::<Status>::new());
        self.effects.paint_ruins(brush, projection);
        towers::paint(brush, &stage, statuses);
        allies::paint_flags(brush, &stage);
        enemies::paint(brush, &stage, &enemies, false, statuses);
        allies::paint(brush, &stage, statuses);
        enemies::paint(brush, &stage, &enemies, true, statuses);
        statuses.iter().for_each(|status| status.paint(brush, &stage));
        shots::paint(brush, &stage);
        self.effects.paint(brush, surface, game, art);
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

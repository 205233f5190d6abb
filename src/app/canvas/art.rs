//! The one colour and shape that each tower, ally, enemy, shot and tile has everywhere.

use super::casting::{self, Kit, Outfit, Refit};
use super::ground::{WHOLE_IMAGE, shade};
use crate::level::{Level, Look, Point, Shape, Tile, Upgrade, UpgradeSet};
use crate::sim::Actor;
use crate::ui::theme::hex;
use egui::{Color32, Mesh, Painter, Pos2, Rect, Sense, Stroke, TextureHandle, Ui, Vec2, emath::Rot2};
use std::f32::consts::{FRAC_PI_2, TAU};

/// Automatic colours. All stand out against grass and road, and against both themes.
pub const PALETTE: [Color32; 12] = [
    hex(0x4aa8f0),
    hex(0xf2913d),
    hex(0xb07cf0),
    hex(0x2fc9c0),
    hex(0xf06fae),
    hex(0xe9c62f),
    hex(0xe8503f),
    hex(0x6577ee),
    hex(0x9bd14a),
    hex(0xb9794e),
    hex(0x9fb4cc),
    hex(0xb83a7c),
];

/// Every shape but `Auto`.
pub const SHAPES: [Shape; 7] =
    [Shape::Circle, Shape::Square, Shape::Triangle, Shape::Diamond, Shape::Pentagon, Shape::Hexagon, Shape::Star];

fn default_tile_color(tile: Tile, pads: bool) -> Color32 {
    const GREEN: Color32 = hex(0x5f9e54);
    let (grass, rock) = if pads { (hex(0xb9b3a2), GREEN) } else { (GREEN, hex(0x8a919c)) };
    [grass, hex(0xd9bd86), hex(0x9fb87a), rock][tile as usize]
}

/// A look with nothing left to choose.
#[derive(Clone)]
pub struct Figure {
    pub color: Color32,
    /// `Auto` only for a shot, whose form then follows from its attack.
    pub shape: Shape,
    pub sprite: Option<TextureHandle>,
}

impl Figure {
    /// Draws it upright.
    pub fn paint(&self, painter: &Painter, centre: Pos2, radius: f32) {
        self.paint_facing(painter, centre, radius, if self.sprite.is_some() { 0.0 } else { -FRAC_PI_2 });
    }

    /// `heading` is in radians, clockwise from the east. Sprites are taken to face east.
    pub fn paint_facing(&self, painter: &Painter, centre: Pos2, radius: f32, heading: f32) {
        if let Some(sprite) = &self.sprite {
            let size = sprite.resolution_vec2() * (2.0 * radius / sprite.resolution_vec2().max_elem());
            let mut mesh = Mesh::with_texture(sprite.id());
            mesh.add_rect_with_uv(Rect::from_center_size(centre, size), WHOLE_IMAGE, Color32::WHITE);
            mesh.rotate(Rot2::from_angle(heading), centre);
            painter.add(mesh);
            return;
        }
        let outline = Stroke::new((radius * 0.14).clamp(0.75, 2.5), shade(self.color, -0.5));
        let polygon = |sides: u8, first: f32, reach: f32| -> Vec<Pos2> {
            let angle = |corner: u8| heading + (f32::from(corner) + first) * TAU / f32::from(sides);
            (0..sides).map(|corner| centre + Vec2::angled(angle(corner)) * radius * reach).collect()
        };
        let corners = match self.shape {
            Shape::Auto | Shape::Circle => {
                painter.circle(centre, radius * 0.86, self.color, outline);
                return;
            }
            Shape::Star => {
                let (tips, notches) = (polygon(5, 0.0, 1.15), polygon(5, 0.5, 0.58));
                let edge: Vec<_> = tips.into_iter().zip(notches).flat_map(<[Pos2; 2]>::from).collect();
                // A star is not convex, but it is a fan around its centre.
                let mut mesh = Mesh::default();
                edge.iter().chain([&centre]).for_each(|&corner| mesh.colored_vertex(corner, self.color));
                (0..10).for_each(|corner| mesh.add_triangle(10, corner, (corner + 1) % 10));
                painter.extend([mesh.into(), egui::Shape::closed_line(edge, outline)]);
                return;
            }
            Shape::Triangle => polygon(3, 0.0, 1.12),
            Shape::Square => polygon(4, 0.5, 1.15),
            Shape::Diamond => polygon(4, 0.0, 1.08),
            Shape::Pentagon => polygon(5, 0.0, 1.03),
            Shape::Hexagon => polygon(6, 0.0, 1.0),
        };
        painter.add(egui::Shape::convex_polygon(corners, self.color, outline));
    }

    /// Adds it to a layout, as an icon of this size.
    pub fn show(&self, ui: &mut Ui, size: f32) {
        let (rect, _) = ui.allocate_exact_size(Vec2::splat(size), Sense::hover());
        self.paint(ui.painter(), rect.center(), size * 0.44);
    }
}

/// The figures of one level, by the indices of its rows. An index past the end gives a plain figure.
pub struct Art {
    towers: Vec<Wardrobe>,
    allies: Vec<Wardrobe>,
    enemies: Vec<Figure>,
    tiles: [Figure; 4],
    /// Grass is drawn as pads, and rock as the open ground between them.
    pub pads: bool,
    pub backdrop: Option<TextureHandle>,
    pub backdrop_frame: [Point; 2],
}

static PLAIN: Figure = Figure { color: hex(0x9fb4cc), shape: Shape::Circle, sprite: None };

/// What a look sets.
struct Overrides {
    color: Option<Color32>,
    shape: Shape,
    sprite: Option<TextureHandle>,
}

impl Overrides {
    fn over(&self, base: Figure) -> Figure {
        let shape = if self.shape == Shape::Auto { base.shape } else { self.shape };
        Figure { color: self.color.unwrap_or(base.color), shape, sprite: self.sprite.clone().or(base.sprite) }
    }
}

#[derive(Clone, Copy)]
enum Part {
    Body,
    Shot,
}

/// The looks of a tower or ally, each by [`Part`].
struct Wardrobe {
    own: [Figure; 2],
    upgrades: Vec<[Overrides; 2]>,
    outfit: Outfit,
    /// By upgrade. An ally keeps its weapon, and has none.
    refits: Vec<Refit>,
}

/// Of the owned upgrades that set a part of the look, the last in the file decides.
fn upgraded(row: Option<&Wardrobe>, owned: UpgradeSet, part: Part) -> Figure {
    let Some(Wardrobe { own, upgrades, .. }) = row else { return PLAIN.clone() };
    let looks = owned.iter().filter_map(|upgrade| upgrades.get(upgrade));
    looks.fold(own[part as usize].clone(), |figure, looks| looks[part as usize].over(figure))
}

impl Art {
    /// `sprite` gives the picture that a look or the backdrop names, if there is one.
    pub fn new(level: &Level, sprite: &dyn Fn(&str) -> Option<TextureHandle>) -> Self {
        let picture = |link: &str| (!link.is_empty()).then(|| sprite(link)).flatten();
        let read = |look: &Look| Overrides {
            color: casting::chosen_color(look),
            shape: look.shape,
            sprite: picture(&look.sprite),
        };
        let figure = |look: &Look, color, shape| read(look).over(Figure { color, shape, sprite: None });
        let wardrobe = |body: Figure, shot_look: &Look, upgrades: &[Upgrade], outfit| {
            let shot = figure(shot_look, shade(body.color, 0.35), Shape::Auto);
            let upgrades = upgrades.iter().map(|upgrade| [read(&upgrade.look), read(&upgrade.shot_look)]).collect();
            Wardrobe { own: [body, shot], upgrades, outfit, refits: Vec::new() }
        };
        let preset = &level.preset;
        let (towers, allies) = casting::defenders(preset);
        let towers = preset.towers.iter().zip(towers).map(|(row, (color, shape, outfit))| {
            let wardrobe = wardrobe(figure(&row.look, color, shape), &row.shot_look, &row.upgrades, outfit);
            Wardrobe { refits: Refit::all(preset, row), ..wardrobe }
        });
        let allies = preset.allies.iter().zip(allies).map(|(row, (color, shape, outfit))| {
            wardrobe(figure(&row.look, color, shape), &row.shot_look, &row.upgrades, outfit)
        });
        let enemies = preset.enemies.iter().zip(casting::enemies(preset));
        let tile = |tile| figure(level.tile_looks.of(tile), default_tile_color(tile, level.pads), Shape::Square);
        Self {
            towers: towers.collect(),
            allies: allies.collect(),
            enemies: enemies.map(|(enemy, (color, shape))| figure(&enemy.look, color, shape)).collect(),
            tiles: Tile::ALL.map(tile),
            pads: level.pads,
            backdrop: picture(&level.backdrop),
            backdrop_frame: level.backdrop_frame(),
        }
    }

    pub fn tower(&self, index: usize, owned: UpgradeSet) -> Figure {
        upgraded(self.towers.get(index), owned, Part::Body)
    }

    pub fn shot(&self, tower: usize, owned: UpgradeSet) -> Figure {
        upgraded(self.towers.get(tower), owned, Part::Shot)
    }

    pub fn ally(&self, index: usize, owned: UpgradeSet) -> Figure {
        upgraded(self.allies.get(index), owned, Part::Body)
    }

    pub fn ally_shot(&self, ally: usize, owned: UpgradeSet) -> Figure {
        upgraded(self.allies.get(ally), owned, Part::Shot)
    }

    pub fn tower_outfit(&self, index: usize, owned: UpgradeSet) -> Outfit {
        let Some(row) = self.towers.get(index) else { return Outfit::default() };
        owned.iter().filter_map(|upgrade| row.refits.get(upgrade)).fold(row.outfit, Outfit::refitted)
    }

    pub fn ally_outfit(&self, index: usize) -> Outfit {
        self.allies.get(index).map(|row| row.outfit).unwrap_or_default()
    }

    /// The figure of anyone's shot, and what it is fired from.
    pub fn shot_of(&self, actor: Actor) -> (Figure, Kit) {
        match actor {
            Actor::Tower { kind, upgrades, .. } => (self.shot(kind, upgrades), self.tower_outfit(kind, upgrades).kit),
            Actor::Ally { kind, upgrades, .. } => (self.ally_shot(kind, upgrades), self.ally_outfit(kind).kit),
            Actor::Enemy { kind, .. } => {
                (Figure { color: self.enemy(kind).color, shape: Shape::Diamond, sprite: None }, Kit::Gun)
            }
            Actor::Ability(_) => (PLAIN.clone(), Kit::Gun),
        }
    }

    pub fn enemy(&self, index: usize) -> &Figure {
        self.enemies.get(index).unwrap_or(&PLAIN)
    }

    pub fn tile(&self, tile: Tile) -> &Figure {
        &self.tiles[tile as usize]
    }
}

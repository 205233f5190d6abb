//! The one colour and shape that each tower, enemy, shot and tile has everywhere.

use super::ground::{WHOLE_IMAGE, shade};
use crate::level::{Enemy, Level, Look, Shape, Stat, Tile, Tower, UpgradeSet};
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

fn default_tile_color(tile: Tile) -> Color32 {
    [hex(0x5f9e54), hex(0xd9bd86), hex(0x9fb87a), hex(0x8a919c)][tile as usize]
}

/// A look with nothing left to choose.
#[derive(Clone)]
pub struct Figure {
    pub color: Color32,
    /// Never `Auto`.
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
    /// For each tower: its body and shot, then those of its upgrades as far as they set them.
    towers: Vec<(Figure, Figure, Vec<[Overrides; 2]>)>,
    enemies: Vec<Figure>,
    tiles: [Figure; 4],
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

impl Art {
    /// `sprite` gives the picture that a look names, if there is one.
    pub fn new(level: &Level, sprite: &dyn Fn(&str) -> Option<TextureHandle>) -> Self {
        let read = |look: &Look| {
            let sprite = (!look.sprite.is_empty()).then(|| sprite(&look.sprite)).flatten();
            Overrides { color: look.rgb().map(|[r, g, b]| Color32::from_rgb(r, g, b)), shape: look.shape, sprite }
        };
        let figure = |look, color, shape| read(look).over(Figure { color, shape, sprite: None });
        let (towers, enemies) = (&level.preset.towers, &level.preset.enemies);
        let towers = towers.iter().zip(colors(towers.iter().map(|tower| &tower.id))).map(|(tower, color)| {
            let body = figure(&tower.look, color, tower_shape(tower));
            let shot = figure(&tower.shot_look, shade(body.color, 0.35), Shape::Circle);
            (body, shot, tower.upgrades.iter().map(|upgrade| [read(&upgrade.look), read(&upgrade.shot_look)]).collect())
        });
        let enemies = enemies.iter().zip(colors(enemies.iter().map(|enemy| &enemy.id)));
        Self {
            towers: towers.collect(),
            enemies: enemies.map(|(enemy, color)| figure(&enemy.look, color, enemy_shape(enemy))).collect(),
            tiles: Tile::ALL.map(|tile| figure(level.tile_looks.of(tile), default_tile_color(tile), Shape::Square)),
        }
    }

    /// Of the bought upgrades that set a part of the look, the last in the file decides.
    pub fn tower(&self, index: usize, bought: UpgradeSet) -> Figure {
        self.upgraded(index, bought, false)
    }

    pub fn shot(&self, tower: usize, bought: UpgradeSet) -> Figure {
        self.upgraded(tower, bought, true)
    }

    fn upgraded(&self, index: usize, bought: UpgradeSet, of_shot: bool) -> Figure {
        let Some((body, shot, upgrades)) = self.towers.get(index) else { return PLAIN.clone() };
        let looks = bought.iter().filter_map(|upgrade| upgrades.get(upgrade));
        looks.fold(if of_shot { shot } else { body }.clone(), |figure, looks| looks[usize::from(of_shot)].over(figure))
    }

    pub fn enemy(&self, index: usize) -> &Figure {
        self.enemies.get(index).unwrap_or(&PLAIN)
    }

    pub fn tile(&self, tile: Tile) -> &Figure {
        &self.tiles[tile as usize]
    }
}

/// Colours follow from ids, so that they outlast adding and moving rows. A taken colour gives way to the next free one.
fn colors<'a>(ids: impl Iterator<Item = &'a String>) -> Vec<Color32> {
    let ids: Vec<_> = ids.collect();
    let mut order: Vec<_> = (0..ids.len()).collect();
    order.sort_by_key(|&row| ids[row]);
    let mut colors = vec![PLAIN.color; ids.len()];
    let mut uses = [0; PALETTE.len()];
    for row in order {
        let wanted = ids[row].bytes().fold(0, |hash, byte| (hash * 31 + usize::from(byte)) % 1009);
        let slots = (wanted..wanted + PALETTE.len()).map(|slot| slot % PALETTE.len());
        let slot = slots.min_by_key(|&slot| uses[slot]).unwrap_or(0);
        uses[slot] += 1;
        colors[row] = PALETTE[slot];
    }
    colors
}

fn tower_shape(tower: &Tower) -> Shape {
    let roles = [
        (Stat::Slow, Shape::Diamond),
        (Stat::Splash, Shape::Square),
        (Stat::Chain, Shape::Star),
        (Stat::Burn, Shape::Pentagon),
        (Stat::ShotSpeed, Shape::Circle),
        (Stat::Damage, Shape::Triangle),
    ];
    let role = roles.into_iter().find(|(stat, _)| tower.stats.get(stat).is_some_and(|&value| value > 0.0));
    role.map_or(Shape::Hexagon, |(_, shape)| shape)
}

fn enemy_shape(enemy: &Enemy) -> Shape {
    let roles = [
        (enemy.flying, Shape::Triangle),
        (enemy.lives >= 5, Shape::Star),
        (enemy.hidden, Shape::Diamond),
        (enemy.heal > 0.0, Shape::Pentagon),
        (!enemy.children.is_empty(), Shape::Hexagon),
        (enemy.armor > 0.0, Shape::Square),
    ];
    roles.into_iter().find(|(applies, _)| *applies).map_or(Shape::Circle, |(_, shape)| shape)
}

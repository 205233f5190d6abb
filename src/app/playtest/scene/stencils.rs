//! Grey pictures that a game is stamped from. They share one texture, so that thousands of figures are one mesh.
//!
//! Each is drawn around (0, 0) with a radius of about 1, facing east, and takes its colour from the stamp.

use crate::app::canvas::{SHAPES, drawn_once};
use crate::level::Shape;
use egui::{Color32, ColorImage, Context, Rect, TextureHandle, Vec2, pos2, vec2};
use std::f32::consts::{PI, TAU};

const SLOT: usize = 80;
const COLUMNS: usize = 4;
/// Half a slot's width in a picture's own units. The clear margin keeps filtering away from its neighbours.
pub const REACH: f32 = 1.4;

#[derive(Clone, Copy, PartialEq)]
pub enum Stencil {
    Body(Shape),
    Disc,
    Glow,
    Ring,
    Plinth,
    Barrel,
    Eyes,
    Wings,
    Cross,
    /// Bright at its east end, and fading to the west.
    Streak,
}

use Stencil::*;

const PARTS: [Stencil; 9] = [Disc, Glow, Ring, Plinth, Barrel, Eyes, Wings, Cross, Streak];

impl Stencil {
    /// In the order of their slots.
    fn all() -> impl Iterator<Item = Self> {
        PARTS.into_iter().chain(SHAPES.map(Body))
    }

    pub fn uv(self) -> Rect {
        let wanted = if self == Body(Shape::Auto) { Body(Shape::Circle) } else { self };
        let slot = Self::all().position(|stencil| stencil == wanted).unwrap_or_default();
        let corner = pos2((slot % COLUMNS) as f32, (slot / COLUMNS) as f32);
        Rect::from_min_size(corner / COLUMNS as f32, Vec2::splat(1.0 / COLUMNS as f32))
    }

    /// Its brightness and its opacity at a point.
    fn sample(self, at: Vec2) -> (f32, f32) {
        let mirrored = vec2(at.x, at.y.abs());
        match self {
            Body(Shape::Auto | Shape::Circle) => outlined(at.length() - 0.95),
            Body(Shape::Square) => outlined(rounded_box(at, Vec2::splat(0.86), 0.26)),
            Body(Shape::Triangle) => outlined(polygon(at, 3, 1.36)),
            Body(Shape::Diamond) => outlined(polygon(at, 4, 1.22)),
            Body(Shape::Pentagon) => outlined(polygon(at, 5, 1.12)),
            Body(Shape::Hexagon) => outlined(polygon(at, 6, 1.08)),
            Body(Shape::Star) => outlined(fold(at, 5).dot(vec2(0.52, 0.854)) - 0.66),
            Disc => (1.0, inside(at.length() - 1.0)),
            Glow => (1.0, (1.0 - at.length_sq() / 1.6).max(0.0).powi(3)),
            Ring => (1.0, inside(at.length() - 1.0) * ((at.length() - 0.55) / 0.45).max(0.0).powi(3)),
            Plinth => {
                let (whole, top) = (rounded_box(at, Vec2::splat(1.0), 0.34), at + vec2(0.0, 0.09));
                let top = inside(rounded_box(top, vec2(0.88, 0.8), 0.24));
                let socket = inside((at + vec2(0.0, 0.09)).length() - 0.68);
                (0.34 + 0.24 * inside(whole + 0.09) + 0.42 * top - 0.2 * socket, inside(whole))
            }
            Barrel => {
                let (tube, muzzle) = (vec2(0.95, 0.36), vec2(0.24, 0.46));
                outlined(rounded_box(at, tube, 0.1).min(rounded_box(at - vec2(0.76, 0.0), muzzle, 0.12)))
            }
            Eyes => {
                let (white, pupil) = (mirrored - vec2(0.26, 0.31), mirrored - vec2(0.35, 0.3));
                (1.0 - 0.92 * inside(pupil.length() - 0.14), inside(white.length() - 0.27))
            }
            Wings => {
                let scallop = (mirrored - vec2(-0.8, 0.72)).length() - 0.62;
                outlined(((mirrored - vec2(-0.25, 0.5)).length() - 0.72).max(-scallop))
            }
            Cross => (1.0, inside(rounded_box(at, vec2(1.0, 0.34), 0.1).min(rounded_box(at, vec2(0.34, 1.0), 0.1)))),
            Streak => (1.0, inside(at.x - 1.0) * (at.x * 0.5 + 0.5 - at.y * at.y).max(0.0)),
        }
    }
}

/// The share of a texel that lies within an edge this far away.
fn inside(distance: f32) -> f32 {
    (0.5 - distance * SLOT as f32 / (2.0 * REACH)).clamp(0.0, 1.0)
}

/// A dark rim around a body that is brightest in its middle.
fn outlined(distance: f32) -> (f32, f32) {
    let body = 0.82 + 0.18 * (-(distance + 0.15) / 0.22).clamp(0.0, 1.0);
    (0.3 + (body - 0.3) * inside(distance + 0.15), inside(distance))
}

fn rounded_box(at: Vec2, half: Vec2, radius: f32) -> f32 {
    let corner = at.abs() - half + Vec2::splat(radius);
    corner.max(Vec2::ZERO).length() + corner.max_elem().min(0.0) - radius
}

/// Brings a point into the half sector just south of east, for a figure with this many equal sides.
fn fold(at: Vec2, sides: u8) -> Vec2 {
    let sector = TAU / f32::from(sides);
    Vec2::angled(((at.angle() + sector / 2.0).rem_euclid(sector) - sector / 2.0).abs()) * at.length()
}

/// With a blunted corner to the east.
fn polygon(at: Vec2, sides: u8, radius: f32) -> f32 {
    let normal = Vec2::angled(PI / f32::from(sides));
    (fold(at, sides).dot(normal) - radius * normal.x).max(at.length() - radius * (0.78 + 0.2 * normal.x))
}

pub fn texture(ctx: &Context) -> TextureHandle {
    drawn_once(ctx, "game stencils", draw)
}

fn draw() -> ColorImage {
    let (side, all) = (COLUMNS * SLOT, Stencil::all().collect::<Vec<_>>());
    let texel = |(x, y): (usize, usize)| {
        let within = (vec2((x % SLOT) as f32, (y % SLOT) as f32) + Vec2::splat(0.5)) / SLOT as f32;
        let (grey, alpha) = all[y / SLOT * COLUMNS + x / SLOT].sample((within * 2.0 - Vec2::splat(1.0)) * REACH);
        let level = (grey * alpha * 255.0) as u8;
        Color32::from_rgba_premultiplied(level, level, level, (alpha * 255.0) as u8)
    };
    ColorImage::new([side, side], (0..side * side).map(|index| texel((index % side, index / side))).collect())
}

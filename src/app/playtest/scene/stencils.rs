//! Grey pictures that a game is stamped from. They share one texture, so that thousands of figures are one mesh.
//!
//! Each is drawn around (0, 0) with a radius of about 1, facing east or standing upright, and takes its colour from the stamp.

use crate::app::canvas::drawn_once;
use crate::level::Shape;
use egui::{Color32, ColorImage, Context, Pos2, Rect, TextureHandle, Vec2, vec2};
use std::f32::consts::{PI, TAU};

const SLOT: usize = 128;
const COLUMNS: usize = 6;
/// Half a slot's width in a picture's own units. The clear margin keeps filtering away from its neighbours.
pub const REACH: f32 = 1.4;
/// Where a pennant's pole meets the ground.
pub const PENNANT_FOOT: Vec2 = vec2(-0.6, 1.15);

macro_rules! stencils {
    ($($name:ident),* $(,)?) => {
        #[derive(Clone, Copy, PartialEq)]
        pub enum Stencil { $($name),* }

        /// In the order of their slots.
        const ALL: &[Stencil] = &[$($name),*];
    };
}

stencils! {
    Circle, Square, Triangle, Diamond, Pentagon, Hexagon, Star,
    Disc, Glow, Ring, Hoop, Streak, Slash, Cross, Chevron, Cracks,
    Plinth, Drum, Barrel, Bow, Arrow, Spikes, Tube, Keep, Bricks, Furrows, Pennant, Caltrop,
    Eyes, Wings, Sword, Shield, Helmet, Crown,
}

use Stencil::*;

/// A brightness and an opacity.
type Texel = (f32, f32);

impl Stencil {
    pub fn body(shape: Shape) -> Self {
        match shape {
            Shape::Auto | Shape::Circle => Circle,
            Shape::Square => Square,
            Shape::Triangle => Triangle,
            Shape::Diamond => Diamond,
            Shape::Pentagon => Pentagon,
            Shape::Hexagon => Hexagon,
            Shape::Star => Star,
        }
    }

    pub fn uv(self) -> Rect {
        const SIDE: f32 = 1.0 / COLUMNS as f32;
        let (x, y) = ((self as usize % COLUMNS) as f32 * SIDE, (self as usize / COLUMNS) as f32 * SIDE);
        Rect { min: Pos2 { x, y }, max: Pos2 { x: x + SIDE, y: y + SIDE } }
    }

    fn sample(self, at: Vec2) -> Texel {
        let (mirrored, upright, radius) = (vec2(at.x, at.y.abs()), vec2(at.x.abs(), at.y), at.length());
        match self {
            Circle => outlined(radius - 0.95),
            Square => outlined(rounded_box(at, Vec2::splat(0.86), 0.26)),
            Triangle => outlined(polygon(at, 3, 1.36)),
            Diamond => outlined(polygon(at, 4, 1.22)),
            Pentagon => outlined(polygon(at, 5, 1.12)),
            Hexagon => outlined(polygon(at, 6, 1.08)),
            Star => outlined(fold(at, 5).dot(vec2(0.52, 0.854)) - 0.66),
            Disc => (1.0, inside(radius - 1.0)),
            Glow => (1.0, (1.0 - at.length_sq() / 1.6).max(0.0).powi(3)),
            Ring => (1.0, inside(radius - 1.0) * ((radius - 0.55) / 0.45).max(0.0).powi(3)),
            Hoop => (1.0, inside((radius - 0.92).abs() - 0.08).max(0.22 * inside(radius - 0.9))),
            // Bright at its east end, and fading to the west.
            Streak => (1.0, inside(at.x - 1.0) * (at.x * 0.5 + 0.5 - at.y * at.y).max(0.0)),
            Slash => (1.0, inside((radius - 1.0).max(1.12 - (at + vec2(0.48, 0.0)).length()))),
            Cross => (1.0, inside(rounded_box(at, vec2(1.0, 0.34), 0.1).min(rounded_box(at, vec2(0.34, 1.0), 0.1)))),
            Chevron => outlined(stroke(upright, &[(0.0, -0.45), (0.8, 0.4)]) - 0.42),
            Cracks => {
                let long = stroke(at, &[(-0.3, -0.95), (-0.45, -0.5), (-0.1, -0.25), (-0.3, 0.1)]);
                let short = stroke(at, &[(0.95, 0.3), (0.55, 0.4), (0.5, 0.7), (0.2, 0.8)]);
                (1.0, inside(long.min(short).min(stroke(at, &[(-0.45, -0.5), (-0.85, -0.35)])) - 0.045))
            }
            Plinth => slab(at, |at, inset| rounded_box(at, vec2(1.0 - 0.6 * inset, 1.0 - inset), 0.34 - inset / 2.0)),
            Drum => slab(at, |at, inset| (at * vec2(1.0, 1.0 + inset / 2.5)).length() - 1.06 + 0.6 * inset),
            Barrel => {
                let (tube, muzzle) = (vec2(0.95, 0.36), vec2(0.24, 0.46));
                outlined(rounded_box(at, tube, 0.1).min(rounded_box(at - vec2(0.76, 0.0), muzzle, 0.12)))
            }
            Bow => {
                let limb = (((at + vec2(0.5, 0.0)).length() - 1.15).abs() - 0.19 + 0.05 * mirrored.y).max(-0.08 - at.x);
                over(rimmed(limb, 0.07), (0.25, inside(stroke(mirrored, &[(0.0, 1.0), (-0.55, 0.0)]) - 0.035)))
            }
            Arrow => {
                let shaft = rounded_box(at + vec2(0.2, 0.0), vec2(1.0, 0.2), 0.1);
                let head = (mirrored.y * 0.75 + (at.x - 1.28) * 0.66).max(0.5 - at.x);
                rimmed(shaft.min(head).min(stroke(mirrored, &[(-0.75, 0.1), (-1.05, 0.42)]) - 0.18), 0.09)
            }
            Spikes => rimmed(fold(at, 8).dot(vec2(0.42, 0.907)) - 0.55, 0.07),
            Tube => over((0.1, inside(radius - 0.56)), outlined(radius - 1.0)),
            Keep => {
                let merlon = |x: f32| rounded_box(upright - vec2(x, -0.62), vec2(0.24, 0.36), 0.05);
                let walls = rounded_box(at - vec2(0.0, 0.2), vec2(0.9, 0.75), 0.08).min(merlon(0.0)).min(merlon(0.66));
                let door = rounded_box(at - vec2(0.0, 0.75), vec2(0.27, 0.5), 0.27).max(at.y - 0.88);
                over((0.16, inside(door)), rimmed(walls, 0.08))
            }
            Bricks => {
                let (course, whole) = ((at.y * 2.0).floor(), rimmed(rounded_box(at, Vec2::splat(1.0), 0.2), 0.07));
                let along = at.x * 1.1 + course / 2.0;
                let joint = ((at.y * 2.0 - (at.y * 2.0).round()).abs() / 2.0).min((along - along.round()).abs());
                let wear = 0.9 + 0.1 * (along.floor() * 2.1 + course * 1.3).sin();
                (whole.0.min(wear - 0.42 * inside(joint - 0.03)), whole.1)
            }
            Furrows => {
                let (grey, alpha) = rimmed(rounded_box(at, Vec2::splat(1.0), 0.28), 0.08);
                (grey * (0.84 + 0.16 * (at.y * 12.5).cos().clamp(-0.5, 0.5) * 2.0), alpha)
            }
            Pennant => {
                let cloth = (-0.6 - at.x).max(((at.y + 0.52).abs() - 0.66 * (1.25 - at.x) / 1.85) * 0.94);
                over((0.2, inside(stroke(at, &[(-0.6, -1.15), PENNANT_FOOT.into()]) - 0.09)), rimmed(cloth, 0.1))
            }
            Caltrop => rimmed(fold(at, 4).dot(vec2(0.33, 0.944)) - 0.42, 0.11),
            Eyes => {
                let (white, pupil) = (mirrored - vec2(0.26, 0.31), mirrored - vec2(0.35, 0.3));
                (1.0 - 0.92 * inside(pupil.length() - 0.14), inside(white.length() - 0.27))
            }
            Wings => {
                let scallop = (mirrored - vec2(-0.8, 0.72)).length() - 0.62;
                outlined(((mirrored - vec2(-0.25, 0.5)).length() - 0.72).max(-scallop))
            }
            Sword => {
                let blade = (mirrored.y - 0.24).max(mirrored.y * 0.8 + (at.x - 1.3) * 0.6).max(-0.6 - at.x);
                let hilt = rounded_box(at + vec2(0.6, 0.0), vec2(0.12, 0.5), 0.1)
                    .min(stroke(at, &[(-1.05, 0.0), (-0.6, 0.0)]) - 0.14);
                over((0.3, inside(hilt)), rimmed(blade, 0.09))
            }
            Shield => outlined(((upright + vec2(0.65, 0.25)).length() - 1.5).max(-0.85 - at.y)),
            // It sits on a head of the same radius, and has that head's eyes.
            Helmet => {
                let dome = (radius - 1.08).max(at.y - 0.05).min(rounded_box(at, vec2(1.2, 0.2), 0.15));
                over(outlined(dome), (0.08, inside((upright - vec2(0.34, 0.44)).length() - 0.14)))
            }
            Crown => {
                let points = -1.3 + 0.5 * ((upright.x / 0.8 + 0.5).fract() - 0.5).abs() * 2.0;
                let band = (upright.x - 0.98).max(at.y + 0.12).max((points - at.y) * 0.62);
                over(rimmed(band, 0.11), (0.08, inside((upright - vec2(0.34, 0.25)).length() - 0.14)))
            }
        }
    }
}

fn over((grey, alpha): Texel, (below, covered): Texel) -> Texel {
    let whole = alpha + covered * (1.0 - alpha);
    ((grey * alpha + below * covered * (1.0 - alpha)) / whole.max(1e-6), whole)
}

/// A block seen from above and a little in front. `outline` gives the distance from its edge, drawn in by an inset.
fn slab(at: Vec2, outline: impl Fn(Vec2, f32) -> f32) -> Texel {
    let (whole, raised) = (outline(at, 0.0), at + vec2(0.0, 0.09));
    let (top, socket) = (inside(outline(raised, 0.2)), inside(raised.length() - 0.62));
    (0.34 + 0.24 * inside(whole + 0.09) + 0.42 * top - 0.2 * socket, inside(whole))
}

/// The distance from a line through these points.
fn stroke(at: Vec2, points: &[(f32, f32)]) -> f32 {
    let from_leg = |leg: &[(f32, f32)]| {
        let (to_point, way) = (at - Vec2::from(leg[0]), Vec2::from(leg[1]) - Vec2::from(leg[0]));
        (to_point - way * (to_point.dot(way) / way.length_sq()).clamp(0.0, 1.0)).length()
    };
    points.windows(2).map(from_leg).fold(f32::MAX, f32::min)
}

/// The share of a texel that lies within an edge this far away.
fn inside(distance: f32) -> f32 {
    (0.5 - distance * SLOT as f32 / (2.0 * REACH)).clamp(0.0, 1.0)
}

/// A dark rim around a body that is brightest in its middle.
fn rimmed(distance: f32, rim: f32) -> Texel {
    let body = 0.82 + 0.18 * (-(distance + rim) / (1.5 * rim)).clamp(0.0, 1.0);
    (0.3 + (body - 0.3) * inside(distance + rim), inside(distance))
}

fn outlined(distance: f32) -> Texel {
    rimmed(distance, 0.15)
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
    let side = COLUMNS * SLOT;
    let texel = |(x, y): (usize, usize)| {
        let within = (vec2((x % SLOT) as f32, (y % SLOT) as f32) + Vec2::splat(0.5)) / SLOT as f32;
        let Some(stencil) = ALL.get(y / SLOT * COLUMNS + x / SLOT) else { return Color32::TRANSPARENT };
        let (grey, alpha) = stencil.sample((within * 2.0 - Vec2::splat(1.0)) * REACH);
        let level = (grey * alpha * 255.0) as u8;
        Color32::from_rgba_premultiplied(level, level, level, (alpha * 255.0) as u8)
    };
    ColorImage::new([side, side], (0..side * side).map(|index| texel((index % side, index / side))).collect())
}

//! White stencils that the ground is stamped from, all in one texture so that it is one mesh.
//!
//! A region's outline is drawn at the corners between tiles: the four tiles that meet there give one of 16 stencils,
//! which round both the outer and the inner bends.

use egui::{Color32, ColorImage, Context, Id, Pos2, Rect, TextureFilter, TextureHandle, TextureOptions, Vec2, vec2};

const SLOT: usize = 64;
/// Each stencil is drawn past its edges, so that filtering never reads its neighbour.
const PADDING: f32 = 8.0;
const COLUMNS: usize = 8;
const ROWS: usize = 5;
const BEND_RADIUS: f32 = 0.3;
const RIM: f32 = 0.07;

#[derive(Clone, Copy)]
pub enum Stencil {
    /// Bits 0 to 3: the region covers the top-left, top-right, bottom-left, bottom-right tile.
    Region(u8),
    /// The same, without its rim.
    Interior(u8),
    Disc,
    Tuft,
    Boulder,
    /// A paving stone that nearly fills its tile.
    Slab,
}

impl Stencil {
    pub const SOLID: Self = Self::Region(15);

    fn all() -> impl Iterator<Item = Self> {
        let regions = (0..16).map(Self::Region).chain((0..16).map(Self::Interior));
        regions.chain([Self::Disc, Self::Tuft, Self::Boulder, Self::Slab])
    }

    fn slot(self) -> (usize, usize) {
        let index = match self {
            Self::Region(corners) => usize::from(corners),
            Self::Interior(corners) => 16 + usize::from(corners),
            Self::Disc => 32,
            Self::Tuft => 33,
            Self::Boulder => 34,
            Self::Slab => 35,
        };
        (index % COLUMNS * SLOT, index / COLUMNS * SLOT)
    }

    pub fn uv(self) -> Rect {
        let (x, y) = self.slot();
        let (width, height) = ((COLUMNS * SLOT) as f32, (ROWS * SLOT) as f32);
        let inner = SLOT as f32 - 2.0 * PADDING;
        let min = Pos2 { x: (x as f32 + PADDING) / width, y: (y as f32 + PADDING) / height };
        Rect { min, max: Pos2 { x: min.x + inner / width, y: min.y + inner / height } }
    }

    /// The distance from the shape's edge, negative inside. The stencil spans -0.5 to 0.5.
    fn distance(self, at: Vec2) -> f32 {
        match self {
            Self::Region(corners) => region_distance(corners, at),
            Self::Interior(corners) => region_distance(corners, at) + RIM,
            Self::Disc => at.length() - 0.47,
            Self::Tuft => {
                let blade = |root: Vec2, tip: Vec2| {
                    let along = ((at - root).dot(tip - root) / (tip - root).length_sq()).clamp(0.0, 1.0);
                    (at - root - (tip - root) * along).length() - 0.085 * (1.1 - along)
                };
                let sides = blade(vec2(-0.16, 0.35), vec2(-0.4, -0.15)).min(blade(vec2(0.16, 0.35), vec2(0.4, -0.1)));
                sides.min(blade(vec2(0.0, 0.35), vec2(0.02, -0.42)))
            }
            Self::Boulder => {
                let facets = [(0.2, 0.44), (1.5, 0.36), (2.7, 0.45), (3.7, 0.4), (4.6, 0.38), (5.5, 0.41)];
                let planes = facets.map(|(angle, reach)| at.dot(Vec2::angled(angle)) - reach);
                planes.into_iter().fold(at.length() - 0.47, f32::max)
            }
            Self::Slab => rounded_corner(at.abs() - Vec2::splat(0.47), 0.1),
        }
    }
}

/// The distance from the quadrant where both coordinates are negative, with its corner rounded.
fn rounded_corner(at: Vec2, radius: f32) -> f32 {
    let from_centre = at + Vec2::splat(radius);
    from_centre.max(Vec2::ZERO).length() + from_centre.max_elem().min(0.0) - radius
}

fn region_distance(corners: u8, at: Vec2) -> f32 {
    let tile = |bit: u32| {
        let flip = vec2(if bit & 1 == 0 { 1.0 } else { -1.0 }, if bit & 2 == 0 { 1.0 } else { -1.0 });
        rounded_corner(at * flip, BEND_RADIUS)
    };
    match corners {
        0b1111 => -1.0,
        0b0011 => at.y,
        0b1100 => -at.y,
        0b0101 => at.x,
        0b1010 => -at.x,
        _ if corners.count_ones() == 3 => -tile(corners.trailing_ones()),
        _ => (0..4).filter(|bit| corners >> bit & 1 == 1).map(tile).fold(1.0, f32::min),
    }
}

pub fn texture(ctx: &Context) -> TextureHandle {
    drawn_once(ctx, "ground stencils", draw)
}

/// A texture of the program's own, which is drawn when first asked for and kept for good.
pub fn drawn_once(ctx: &Context, name: &str, draw: fn() -> ColorImage) -> TextureHandle {
    let id = Id::unique(name);
    ctx.data(|data| data.get_temp(id)).unwrap_or_else(|| {
        let options = TextureOptions::LINEAR.with_mipmap_mode(Some(TextureFilter::Linear));
        let texture = ctx.load_texture(name, draw(), options);
        ctx.data_mut(|data| data.insert_temp(id, texture.clone()));
        texture
    })
}

fn draw() -> ColorImage {
    let mut image = ColorImage::filled([COLUMNS * SLOT, ROWS * SLOT], Color32::TRANSPARENT);
    let inner = SLOT as f32 - 2.0 * PADDING;
    for stencil in Stencil::all() {
        let (left, top) = stencil.slot();
        for (x, y) in (0..SLOT * SLOT).map(|index| (index % SLOT, index / SLOT)) {
            let at = (vec2(x as f32, y as f32) + Vec2::splat(0.5 - SLOT as f32 / 2.0)) / inner;
            let coverage = (0.5 - stencil.distance(at) * inner).clamp(0.0, 1.0);
            image[(left + x, top + y)] = Color32::from_white_alpha((coverage * 255.0) as u8);
        }
    }
    image
}

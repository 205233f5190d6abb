//! Paints the tiles. The work of a frame is bounded by the screen, however large the map.

use super::atlas::{self, Stencil};
use super::{Art, Projection};
use crate::level::{Cell, Tile, TileMap};
use crate::ui::theme::hex;
use egui::epaint::Vertex;
use egui::{Color32, ColorImage, Mesh, Painter, Pos2, Rect, TextureHandle, TextureOptions, Vec2, pos2, vec2};

/// With more tiles in sight than this, each is too small for detail and becomes one texel.
const MOST_DETAILED_TILES: i32 = 3600;
/// With more in sight than this, tufts, pebbles and boulders are left out.
const MOST_DECORATED_TILES: i32 = 2200;
const USUAL_STAMPS_A_TILE: usize = 6;
const SMALLEST_DETAILED_TILE: f32 = 5.0;
const SMALLEST_DECORATED_TILE: f32 = 16.0;
pub const WHOLE_IMAGE: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));

#[derive(Default)]
pub struct Ground {
    overview: Option<(TileMap, [Color32; 4], TextureHandle)>,
}

impl Ground {
    /// A level's whole map: its tiles, with its backdrop over them. Pads stay in sight, since they are for building on.
    pub fn paint_map(&mut self, painter: &Painter, projection: Projection, tiles: &TileMap, art: &Art) {
        self.paint(painter, projection, tiles, art);
        let Some(backdrop) = &art.backdrop else { return };
        // Corners that are swapped flip the picture.
        let [min, max] = art.backdrop_frame.map(|corner| projection.to_screen(corner));
        let mut picture = Mesh::with_texture(backdrop.id());
        picture.add_rect_with_uv(Rect { min, max }, WHOLE_IMAGE, Color32::WHITE);
        painter.with_clip_rect(projection.map_rect(tiles)).add(picture);
        if let Some(mut stamper) = Stamper::new(painter, projection, tiles, art).filter(|_| art.pads) {
            stamper.pads();
            painter.add(stamper.mesh);
        }
    }

    /// Any block of tiles.
    pub fn paint(&mut self, painter: &Painter, projection: Projection, tiles: &TileMap, art: &Art) {
        let painter = painter.with_clip_rect(projection.map_rect(tiles));
        if !painter.clip_rect().is_positive() {
            return;
        }
        let Some(mut stamper) = Stamper::new(&painter, projection, tiles, art) else {
            return self.paint_flat(&painter, projection, tiles, art, 1.0);
        };
        let (first, last, in_sight) = (stamper.first, stamper.last, stamper.in_sight());
        let stamps = in_sight.max(0) as usize * USUAL_STAMPS_A_TILE;
        stamper.mesh.reserve_vertices(4 * stamps);
        stamper.mesh.reserve_triangles(2 * stamps);
        stamper.terrain();
        if in_sight <= MOST_DECORATED_TILES && projection.tile_size >= SMALLEST_DECORATED_TILE {
            stamper.scenery();
        }
        painter.add(stamper.mesh);
        for tile in Tile::ALL {
            if let Some(sprite) = &art.tile(tile).sprite {
                let mut mesh = Mesh::with_texture(sprite.id());
                for cell in cells(first, last).filter(|&cell| tiles.get(cell) == Some(tile)) {
                    mesh.add_rect_with_uv(projection.cell_rect(cell), WHOLE_IMAGE, Color32::WHITE);
                }
                painter.add(mesh);
            }
        }
    }

    /// Each tile as a square of its colour.
    pub(super) fn paint_flat(
        &mut self,
        painter: &Painter,
        projection: Projection,
        tiles: &TileMap,
        art: &Art,
        opacity: f32,
    ) {
        let texture = self.overview(painter, tiles, Tile::ALL.map(|tile| art.tile(tile).color));
        painter.image(texture.id(), projection.map_rect(tiles), WHOLE_IMAGE, Color32::WHITE.gamma_multiply(opacity));
    }

    fn overview(&mut self, painter: &Painter, tiles: &TileMap, colors: [Color32; 4]) -> &TextureHandle {
        self.overview.take_if(|(drawn, drawn_colors, _)| drawn != tiles || *drawn_colors != colors);
        let (_, _, texture) = self.overview.get_or_insert_with(|| {
            let shades = colors.map(|color| [0.0, 0.015, 0.03, 0.045].map(|amount| shade(color, -amount)));
            let texels = tiles.tiles().iter().zip(0u32..).map(|(&tile, index)| {
                shades[tile as usize][(index.wrapping_mul(index ^ 0x5bd1).wrapping_mul(0x9e37_79b1) >> 30) as usize]
            });
            let image = ColorImage::new([tiles.width(), tiles.height()], texels.collect());
            (tiles.clone(), colors, painter.ctx().load_texture("map overview", image, TextureOptions::NEAREST))
        });
        texture
    }
}

fn cells(first: Cell, last: Cell) -> impl Iterator<Item = Cell> {
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| Cell::new(x, y)))
}

/// An opaque colour made lighter above 0, and darker below.
pub fn shade(color: Color32, amount: f32) -> Color32 {
    let ([red, green, blue], share) = if amount > 0.0 { ([255.0; 3], amount) } else { ([12.0, 20.0, 32.0], -amount) };
    let mix = |from: u8, to: f32| (from as f32 + (to - from as f32) * share + 0.5) as u8;
    Color32::from_rgb(mix(color.r(), red), mix(color.g(), green), mix(color.b(), blue))
}

/// A number from 0 to 1 that depends only on its tile, so that scenery stays put.
fn scatter(cell: Cell, stream: u32) -> f32 {
    let mut bits = (cell.x as u32).wrapping_mul(0x9e37_79b1) ^ (cell.y as u32).wrapping_mul(0x85eb_ca6b);
    bits = (bits ^ bits >> 15).wrapping_add(stream.wrapping_mul(0x27d4_eb2f)).wrapping_mul(0x2c1b_3c6d);
    bits = (bits ^ bits >> 13).wrapping_mul(0x297a_2d39);
    (bits >> 8) as f32 / (1 << 24) as f32
}

struct Stamper<'a> {
    mesh: Mesh,
    projection: Projection,
    tiles: &'a TileMap,
    first: Cell,
    last: Cell,
    colors: [Color32; 4],
    /// What lies under all else: grass, or rock where grass is drawn as pads.
    open: Tile,
}

impl<'a> Stamper<'a> {
    /// `None` where tiles are too small or too many for detail.
    fn new(painter: &Painter, projection: Projection, tiles: &'a TileMap, art: &Art) -> Option<Self> {
        let (first, last) = projection.visible(painter.clip_rect(), tiles);
        let (colors, open) =
            (Tile::ALL.map(|tile| art.tile(tile).color), if art.pads { Tile::Rock } else { Tile::Grass });
        let mesh = Mesh::with_texture(atlas::texture(painter.ctx()).id());
        let stamper = Self { mesh, projection, tiles, first, last, colors, open };
        (stamper.in_sight() <= MOST_DETAILED_TILES && projection.tile_size >= SMALLEST_DETAILED_TILE).then_some(stamper)
    }

    fn in_sight(&self) -> i32 {
        (self.last.x - self.first.x + 1) * (self.last.y - self.first.y + 1)
    }

    fn terrain(&mut self) {
        let ([_, road, field, rock], open) = (self.colors, self.colors[self.open as usize]);
        for cell in cells(self.first, self.last) {
            // A chequer shows where one place to build ends, so ground that takes no tower has none.
            let checker = if (cell.x + cell.y) % 2 == 0 { 0.0 } else { -0.035 } - 0.035 * scatter(cell, 0);
            let amount = if self.open == Tile::Grass { checker } else { -0.03 };
            self.stamp(Stencil::SOLID, cell, Vec2::ZERO, 1.0, shade(open, amount));
        }
        // The field runs on under roads, so that no grass shows where the two meet.
        self.region(Tile::is_walkable, shade(field, -0.22), shade(field, -0.1), Vec2::ZERO);
        self.each(Tile::Field, |this, cell| {
            this.stamp(Stencil::Slab, cell, Vec2::ZERO, 0.94, shade(field, 0.03 - 0.07 * scatter(cell, 0)));
        });
        self.region(|tile| tile == Tile::Road, shade(road, -0.24), road, Vec2::ZERO);
        // A broad road is paved, so that its lanes can be told apart.
        self.each(Tile::Road, |this, cell| {
            let is_road = |x, y| this.tiles.get(Cell::new(cell.x + x, cell.y + y)) == Some(Tile::Road);
            let is_broad = |&(x, y): &(i32, i32)| is_road(x, 0) && is_road(0, y) && is_road(x, y);
            if (cell.x + cell.y) % 2 == 0 && [(1, 1), (1, -1), (-1, 1), (-1, -1)].iter().any(is_broad) {
                this.stamp(Stencil::Slab, cell, Vec2::ZERO, 0.94, shade(road, -0.06));
            }
        });
        if self.open == Tile::Rock {
            return self.pads();
        }
        let shadow = Color32::from_black_alpha(50);
        self.region(|tile| tile == Tile::Rock, shadow, Color32::TRANSPARENT, vec2(0.03, 0.08));
        self.region(|tile| tile == Tile::Rock, shade(rock, -0.38), shade(rock, -0.2), Vec2::ZERO);
    }

    fn pads(&mut self) {
        let stone = self.colors[Tile::Grass as usize];
        self.each(Tile::Grass, |this, cell| {
            this.stamp(Stencil::Disc, cell, vec2(0.01, 0.04), 1.0, Color32::from_black_alpha(45));
            this.stamp(Stencil::Disc, cell, Vec2::ZERO, 0.96, shade(stone, -0.4));
            this.stamp(Stencil::Disc, cell, vec2(0.0, -0.025), 0.88, stone);
            this.stamp(Stencil::Disc, cell, vec2(0.0, -0.025), 0.66, shade(stone, -0.22));
            this.stamp(Stencil::Disc, cell, vec2(0.0, -0.01), 0.61, shade(stone, -0.1));
        });
    }

    fn scenery(&mut self) {
        let ([_, road, _, rock], grass) = (self.colors, self.colors[self.open as usize]);
        let spot = |cell, stream| vec2(scatter(cell, stream) - 0.5, scatter(cell, stream + 1) - 0.5);
        self.each(self.open, |this, cell| match scatter(cell, 1) {
            ..0.22 => this.stamp(Stencil::Tuft, cell, spot(cell, 2) * 0.55, 0.26, shade(grass, -0.2)),
            ..0.36 => this.stamp(Stencil::Tuft, cell, spot(cell, 2) * 0.55, 0.22, shade(grass, 0.16)),
            ..0.4 => {
                this.stamp(Stencil::Disc, cell, spot(cell, 2) * 0.6, 0.12, shade(grass, 0.8));
                this.stamp(Stencil::Disc, cell, spot(cell, 2) * 0.6, 0.05, hex(0xf2c14e));
            }
            0.82.. if this.open == Tile::Rock => this.bush(cell, spot(cell, 2) * 0.3, grass),
            _ => {}
        });
        self.each(Tile::Road, |this, cell| {
            for (stream, amount) in [(2, -0.1), (5, 0.16)] {
                let size = scatter(cell, stream + 2) * 0.13;
                if size > 0.05 {
                    this.stamp(Stencil::Boulder, cell, spot(cell, stream) * 0.6, size, shade(road, amount));
                }
            }
        });
        if self.open == Tile::Rock {
            return;
        }
        self.each(Tile::Rock, |this, cell| {
            let (at, size) = (spot(cell, 2) * 0.22, 0.55 + 0.25 * scatter(cell, 4));
            for (at, size) in [(-at * 2.0 + vec2(0.08, -0.1), 0.32), (at, size)] {
                this.stamp(Stencil::Boulder, cell, at + vec2(0.0, 0.06), size, shade(rock, -0.42));
                this.stamp(Stencil::Boulder, cell, at, size, shade(rock, -0.08 * scatter(cell, 5)));
                this.stamp(Stencil::Boulder, cell, at - vec2(0.1, 0.13) * size, size * 0.6, shade(rock, 0.12));
            }
        });
    }

    fn bush(&mut self, cell: Cell, at: Vec2, color: Color32) {
        let size = 0.3 + 0.16 * scatter(cell, 4);
        for (drop, grown, amount) in [(0.05, 1.05, -0.4), (0.0, 1.0, -0.22), (-0.05, 0.6, -0.06)] {
            for leaf in [vec2(-0.4, 0.15), vec2(0.4, 0.15), vec2(0.0, -0.22)] {
                self.stamp(Stencil::Disc, cell, at + leaf * size + vec2(0.0, drop), size * grown, shade(color, amount));
            }
        }
    }

    fn each(&mut self, tile: Tile, mut draw: impl FnMut(&mut Self, Cell)) {
        let (tiles, width) = (self.tiles.tiles(), self.tiles.width());
        for y in self.first.y..self.last.y + 1 {
            for x in self.first.x..self.last.x + 1 {
                if tiles[y as usize * width + x as usize] == tile {
                    draw(self, Cell { x, y });
                }
            }
        }
    }

    fn region(&mut self, covers: fn(Tile) -> bool, rim: Color32, fill: Color32, offset: Vec2) {
        let (tiles, width, height) = (self.tiles.tiles(), self.tiles.width(), self.tiles.height());
        let covered = Tile::ALL.map(|tile| u8::from(covers(tile)));
        // Past the map's edge its last tile goes on, so that a road runs off the map.
        let clamped = |at: i32, size: usize| (at.max(0) as usize).min(size - 1);
        let to_corner = offset - Vec2::splat(0.5);
        for y in self.first.y..self.last.y + 2 {
            let (above, below) = (clamped(y - 1, height) * width, clamped(y, height) * width);
            let pair = |x: usize| covered[tiles[above + x] as usize] | covered[tiles[below + x] as usize] << 2;
            let mut west = pair(clamped(self.first.x - 1, width));
            for x in self.first.x..self.last.x + 2 {
                let east = pair(clamped(x, width));
                let corners = west | east << 1;
                west = east;
                if corners != 0 && corners != 15 {
                    self.stamp(Stencil::Region(corners), Cell { x, y }, to_corner, 1.0, rim);
                }
                if corners != 0 && fill != Color32::TRANSPARENT {
                    self.stamp(Stencil::Interior(corners), Cell { x, y }, to_corner, 1.0, fill);
                }
            }
        }
    }

    /// `offset` and `size` are in tiles.
    fn stamp(&mut self, stencil: Stencil, cell: Cell, offset: Vec2, size: f32, color: Color32) {
        // Spelled out in plain numbers, since this runs some 20,000 times a frame in development builds too.
        let Projection { corner, tile_size } = self.projection;
        let left = corner.x + (cell.x as f32 + 0.5 + offset.x - size / 2.0) * tile_size;
        let top = corner.y + (cell.y as f32 + 0.5 + offset.y - size / 2.0) * tile_size;
        let (right, bottom, Rect { min, max }) = (left + size * tile_size, top + size * tile_size, stencil.uv());
        let first = self.mesh.vertices.len() as u32;
        self.mesh.indices.extend_from_slice(&[first, first + 1, first + 2, first + 2, first + 1, first + 3]);
        self.mesh.vertices.extend_from_slice(&[
            Vertex { pos: Pos2 { x: left, y: top }, uv: min, color },
            Vertex { pos: Pos2 { x: right, y: top }, uv: Pos2 { x: max.x, y: min.y }, color },
            Vertex { pos: Pos2 { x: left, y: bottom }, uv: Pos2 { x: min.x, y: max.y }, color },
            Vertex { pos: Pos2 { x: right, y: bottom }, uv: max, color },
        ]);
    }
}

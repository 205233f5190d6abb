//! What Tiled would draw: its tile layers, image layers and tile objects.

use super::model::{Map, Object, Tileset};
use super::tilesets::{Files, Set, Tilesets};
use super::{Patch, Placed};
use crate::format::maps::artwork::{Artwork, Flips, Part, Sheet};
use crate::level::{Look, Point};
use std::collections::BTreeMap;

/// The tileset of Towerlab's own export only names the kinds of tile, which are better drawn than pictured.
const OWN_TILESET: &str = "towerlab";

/// The images of one tileset.
#[derive(Default)]
pub struct Pictures {
    sheet: Sheet,
    /// Tiles that have an image each, with its size.
    single: BTreeMap<u32, (Sheet, Point)>,
}

impl Pictures {
    /// `folder` is that of the tileset's file, as seen from the map's.
    pub fn of(set: &Tileset, folder: &str) -> Self {
        if set.name.0 == OWN_TILESET {
            return Self::default();
        }
        let sheet = |image: &str| Sheet {
            path: if image.is_empty() || image.starts_with('/') { image.into() } else { format!("{folder}{image}") },
            ..Sheet::default()
        };
        let single = set.tiles.0.iter().filter(|tile| !tile.image.0.is_empty()).map(|tile| {
            let size = Point::new(tile.imagewidth.or(set.tilewidth), tile.imageheight.or(set.tileheight));
            (tile.id, (sheet(&tile.image.0), size))
        });
        let color = format!("#{}", set.transparentcolor.0.trim_start_matches('#'));
        let sheet = Sheet {
            tile: [set.tilewidth as u32, set.tileheight as u32],
            margin: set.margin.or(0.0) as u32,
            spacing: set.spacing.or(0.0) as u32,
            clear: Look { color, ..Look::default() }.rgb(),
            ..sheet(&set.image.0)
        };
        Self { sheet, single: single.collect() }
    }
}

/// A tile's image, its part of that, and its size.
fn picture((set, number): (&Set, u32)) -> (&Sheet, Part, Point) {
    match set.pictures.single.get(&number) {
        Some((sheet, size)) => (sheet, Part::Whole, *size),
        None => (&set.pictures.sheet, Part::Tile(number), set.size),
    }
}

fn flips(gid: u32) -> Flips {
    Flips { horizontal: gid >> 31 & 1 == 1, vertical: gid >> 30 & 1 == 1, diagonal: gid >> 29 & 1 == 1 }
}

/// `tile_layers` are those of `layers` that have tiles, in the same order.
pub(super) fn collect(
    map: &Map,
    layers: &[Placed],
    tile_layers: &[(&Placed, Vec<Patch>)],
    tilesets: &Tilesets,
    files: &mut Files,
) -> Artwork {
    let (mut artwork, mut tile_layers) = (Artwork::default(), tile_layers.iter().peekable());
    for placed in layers {
        let backdrop = Sheet { path: placed.layer.image.0.clone(), ..Sheet::default() };
        let place = |x, y| Point::new(placed.offset.x + x, placed.offset.y + y);
        artwork.add(&backdrop, Part::Unsized, Flips::default(), placed.opacity, place);
        if let Some((_, patches)) = tile_layers.next_if(|(other, _)| std::ptr::eq(*other, placed)) {
            patches.iter().for_each(|patch| add_tiles(&mut artwork, map, placed, patch, tilesets));
        }
        let mut objects: Vec<_> = placed.layer.objects.iter().filter(|object| object.visible.is_not_off()).collect();
        objects.sort_by(|a, b| a.y.total_cmp(&b.y));
        objects.into_iter().for_each(|object| add_object(&mut artwork, placed, object, tilesets, files));
    }
    artwork
}

fn add_tiles(artwork: &mut Artwork, map: &Map, placed: &Placed, patch: &Patch, tilesets: &Tilesets) {
    // A patch's place already has the whole tiles of the layer's offset.
    let rest = |pixels: f64, tile: f64| pixels - (pixels / tile).round() * tile;
    for (index, &gid) in patch.numbers.iter().enumerate().filter(|(_, gid)| **gid != 0) {
        let Some(tile @ (set, _)) = tilesets.locate(gid) else { continue };
        let ((sheet, part, size), flips) = (picture(tile), flips(gid));
        let size = if flips.diagonal { Point::new(size.y, size.x) } else { size };
        let (column, row) = (patch.left + (index % patch.width) as i64, patch.top + (index / patch.width) as i64);
        // A picture that is larger than its tile stands on the tile's bottom left corner.
        let left = column as f64 * map.tilewidth + rest(placed.offset.x, map.tilewidth) + set.offset.x;
        let top = (row + 1) as f64 * map.tileheight + rest(placed.offset.y, map.tileheight) + set.offset.y - size.y;
        artwork.add(sheet, part, flips, placed.opacity, |x, y| Point::new(left + x * size.x, top + y * size.y));
    }
}

fn add_object(artwork: &mut Artwork, placed: &Placed, own: &Object, tilesets: &Tilesets, files: &mut Files) {
    let template = own.template.as_deref().and_then(|path| files.template(path));
    let base = template.as_ref().map_or(own, |template| &template.0.object);
    let tilesets = template.as_ref().filter(|_| own.gid.is_none()).map_or(tilesets, |template| &template.1);
    let Some((gid, tile @ (set, _))) = own.gid.or(base.gid).and_then(|gid| Some((gid, tilesets.locate(gid)?))) else {
        return;
    };
    let (sheet, part, size) = picture(tile);
    let side = |given: Option<f64>, natural| given.filter(|&side| side > 0.0).unwrap_or(natural);
    let (width, height) = (side(own.width.or(base.width), size.x), side(own.height.or(base.height), size.y));
    let (sin, cos) = own.rotation.or(base.rotation).unwrap_or(0.0).to_radians().sin_cos();
    artwork.add(sheet, part, flips(gid), placed.opacity, |x, y| {
        let x = (x - set.anchor.x + set.offset.x / size.x) * width;
        let y = (y - set.anchor.y + set.offset.y / size.y) * height;
        Point::new(placed.offset.x + own.x + x * cos - y * sin, placed.offset.y + own.y + x * sin + y * cos)
    });
}

//! Tiled maps. TMX and JSON both become the structs of `model`, and those an [`ImportedMap`].

mod data;
mod model;
mod objects;
mod pictures;
mod tilesets;
mod xml;

use super::imported_map::{
    EMPTY, Figure, ImportedMap, MOST_CELLS, MOST_LAYERS, Object, Properties, TILE_NUMBER, TileLayer, short,
};
use super::reading::meaning_of_object;
use super::{Meaning, Neighbours, ReadOptions, json};
use crate::format::{Fault, fault::excerpt, fault::line_of};
use crate::level::Point;
use model::{Layer, Map};
use tilesets::{Files, Tilesets};

/// In pixels. A map with smaller tiles was drawn freely, over a picture.
const SMALLEST_TILE: f64 = 4.0;

pub fn read_xml(text: &str, options: &ReadOptions, neighbours: Neighbours) -> Result<ImportedMap, Fault> {
    draw(xml::map(text)?, text, options, neighbours)
}

pub fn read_json(text: &str, options: &ReadOptions, neighbours: Neighbours) -> Result<ImportedMap, Fault> {
    draw(json::read(text)?, text, options, neighbours)
}

/// A layer out of its groups.
struct Placed<'a> {
    layer: &'a Layer,
    name: String,
    /// In pixels.
    offset: Point,
    /// 0 for one that is hidden.
    opacity: f64,
}

fn flatten<'a>(
    layers: &'a [Layer],
    group: &str,
    offset: Point,
    opacity: f64,
    flat: &mut Vec<Placed<'a>>,
) -> Result<(), Fault> {
    for layer in layers {
        if flat.len() >= MOST_LAYERS {
            return Err(format!("the map has more layers than the limit of {MOST_LAYERS}").into());
        }
        let name = format!("{group}{}", short(&layer.name));
        let offset = Point::new(offset.x + layer.offsetx, offset.y + layer.offsety);
        let inner = format!("{name}/");
        let opacity = if layer.visible.is_not_off() { opacity * layer.opacity.or(1.0) } else { 0.0 };
        flat.push(Placed { layer, name, offset, opacity });
        flatten(&layer.layers, &inner, offset, opacity, flat)?;
    }
    Ok(())
}

/// A rectangle of tile numbers: a whole layer, or a chunk of an infinite one.
struct Patch {
    left: i64,
    top: i64,
    width: usize,
    numbers: Vec<u32>,
}

impl Patch {
    fn tiles(&self) -> impl Iterator<Item = (i64, i64, u32)> {
        let numbers = self.numbers.iter().map(|number| number & TILE_NUMBER).enumerate().filter(|tile| tile.1 != 0);
        numbers.map(|(i, number)| (self.left + (i % self.width) as i64, self.top + (i / self.width) as i64, number))
    }
}

/// A tileset's offset moves a tile of the map's own size. For larger art it only centres the picture on its tile.
fn drawn_at(map: &Map, tilesets: &Tilesets, (x, y, number): (i64, i64, u32)) -> (i64, i64, u32) {
    let set = tilesets.find(number).filter(|(set, _)| set.size == Point::new(map.tilewidth, map.tileheight));
    let offset = set.map_or(Point::default(), |(set, _)| set.offset);
    let shift = |pixels: f64, tile: f64| i64::from((pixels / tile * (1.0 - 1e-9)).round() as i32);
    (x + shift(offset.x, map.tilewidth), y + shift(offset.y, map.tileheight), number)
}

fn patches(map: &Map, placed: &Placed, options: &ReadOptions, room: &mut usize) -> Result<Vec<Patch>, String> {
    let layer = placed.layer;
    let shift = |pixels: f64, tile: f64| i64::from((pixels / tile).round() as i32);
    let (left, top) = (shift(placed.offset.x, map.tilewidth), shift(placed.offset.y, map.tileheight));
    let size = (layer.width.unwrap_or(map.width), layer.height.unwrap_or(map.height));
    let whole = layer.data.iter().filter(|_| layer.chunks.is_empty() && !map.infinite).map(|data| (0, 0, size, data));
    let chunks = layer.chunks.iter().map(|chunk| (chunk.x, chunk.y, (chunk.width, chunk.height), &chunk.data));
    let patch = |(x, y, (width, height), data): (i32, i32, (usize, usize), _)| {
        options.check_size(width, height)?;
        *room =
            room.checked_sub(width * height).ok_or(format!("the map has more tiles than the limit of {MOST_CELLS}"))?;
        let numbers = data::decode(data, &layer.compression, width * height)?;
        Ok(Patch { left: left + i64::from(x), top: top + i64::from(y), width, numbers })
    };
    whole.chain(chunks).map(patch).collect()
}

fn check_header(map: &Map, options: &ReadOptions) -> Result<(), String> {
    if !matches!(map.orientation.as_str(), "orthogonal" | "") {
        return Err(format!("the map is {}; only orthogonal maps can be imported", excerpt(&map.orientation)));
    }
    if !(map.tilewidth > 0.0 && map.tileheight > 0.0) {
        return Err("the map needs a `tilewidth` and a `tileheight` above 0".into());
    }
    let checked = if map.infinite { Ok(()) } else { options.check_size(map.width, map.height) };
    checked.map_err(|cause| [cause].into_iter().chain(tile_size_advice(map, options)).collect::<Vec<_>>().join(". "))
}

fn tile_size_advice(map: &Map, options: &ReadOptions) -> Option<String> {
    let Map { tilewidth, tileheight, .. } = map;
    (*tilewidth < SMALLEST_TILE && options.tile_size.is_none()).then(|| {
        format!("Its tiles are only {tilewidth} × {tileheight} pixels; --tile-size says how many pixels a tower takes.")
    })
}

/// The left, top, width and height. An infinite map is cut to its tiles, and to the objects that bear on play.
fn extent(map: &Map, tiles: impl Iterator<Item = (i64, i64, u32)>, objects: &[Object]) -> (i64, i64, usize, usize) {
    let matters = |object: &&Object| match meaning_of_object(object) {
        None => matches!(object.figure, Figure::Line(_)),
        Some(meaning) => !matches!(meaning, Meaning::Ignore | Meaning::ROCK),
    };
    let covered = objects.iter().filter(matters).map(|object| {
        let tile = |at: f64| i64::from((at + 0.5).floor() as i32);
        let (low, high) = object.bounds();
        let (left, top) = (tile(low.x + 1e-6), tile(low.y + 1e-6));
        (left, top, left.max(tile(high.x - 1e-6)), top.max(tile(high.y - 1e-6)))
    });
    let parts = tiles.map(|(x, y, _)| (x, y, x, y)).chain(covered).take_while(|_| map.infinite);
    match parts.reduce(|a, b| (a.0.min(b.0), a.1.min(b.1), a.2.max(b.2), a.3.max(b.3))) {
        Some((left, top, right, bottom)) => (left, top, (right - left + 1) as usize, (bottom - top + 1) as usize),
        None => (0, 0, map.width, map.height),
    }
}

fn draw(map: Map, text: &str, options: &ReadOptions, neighbours: Neighbours) -> Result<ImportedMap, Fault> {
    check_header(&map, options)?;
    let (mut flat, mut files, mut room) = (Vec::new(), Files::new(neighbours), MOST_CELLS);
    flatten(&map.layers, "", Point::default(), 1.0, &mut flat)?;
    let tilesets = files.tilesets(&map.tilesets, "");
    let mut tile_layers = Vec::new();
    for placed in flat.iter().filter(|placed| placed.layer.data.is_some() || !placed.layer.chunks.is_empty()) {
        let in_layer = |cause| Fault {
            line: placed.layer.start.map(|start| line_of(text, start)),
            message: format!("layer `{}`: {cause}", placed.name),
        };
        tile_layers.push((placed, patches(&map, placed, options, &mut room).map_err(in_layer)?));
    }
    let mut objects = objects::read(&flat, &tilesets, &mut files)?;
    for object in &mut objects {
        object.move_points(|pixels| Point::new(pixels.x / map.tilewidth - 0.5, pixels.y / map.tileheight - 0.5));
    }
    let drawn = |tile| drawn_at(&map, &tilesets, tile);
    let all_tiles = tile_layers.iter().flat_map(|layer| &layer.1).flat_map(Patch::tiles).map(drawn);
    let (left, top, width, height) = extent(&map, all_tiles, &objects);
    let mut imported = ImportedMap::new(width, height, options)?;
    imported.name = map.properties.0.get(&["name", "title"]).unwrap_or_default().to_owned();
    imported.tile_pixels = Some(Point::new(map.tilewidth, map.tileheight));
    imported.artwork = pictures::collect(&map, &flat, &tile_layers, &tilesets, &mut files);
    imported.artwork.origin = Point::new(left as f64 * map.tilewidth, top as f64 * map.tileheight);
    imported.artwork.size = Point::new(width as f64 * map.tilewidth, height as f64 * map.tileheight);
    imported.notes = files.notes.into_iter().chain(tile_size_advice(&map, options)).collect();
    for (placed, patches) in &tile_layers {
        let mut cells = imported.blank_layer()?;
        for (x, y, number) in patches.iter().flat_map(Patch::tiles).map(drawn) {
            if let Some(index) = imported.index(x - left, y - top) {
                cells[index] = imported.swatch(0, number, || tilesets.swatch(number))?;
            }
        }
        if cells.iter().any(|&cell| cell != EMPTY) {
            imported.layers.push(TileLayer {
                name: placed.name.clone(),
                properties: properties_of(placed.layer),
                cells,
            });
        }
    }
    for mut object in objects {
        object.move_points(|at| Point::new(at.x - left as f64, at.y - top as f64));
        imported.add_object(object)?;
    }
    Ok(imported)
}

/// A layer's class says what it is for, just as a `type` property does.
fn properties_of(layer: &Layer) -> Properties {
    let mut properties = layer.properties.0.clone();
    if !layer.class.is_empty() {
        properties.add("type", &layer.class);
    }
    properties
}

//! Tiled maps. TMX and JSON both become the structs of `model`, and those a [`Drawing`].

mod data;
mod model;
mod objects;
mod xml;

use super::drawing::{Drawing, EMPTY, MOST_CELLS, MOST_LAYERS, Properties, Swatch, TileLayer, short};
use super::{Neighbours, json};
use crate::format::{Fault, decode, fault::excerpt, fault::line_of};
use crate::level::{Point, limits};
use model::{Layer, Map, Tileset};
use std::collections::{BTreeMap, HashMap};

/// The top four bits of a tile's number flip and turn it.
const TILE_NUMBER: u32 = 0x0fff_ffff;

pub fn read_xml(text: &str, neighbours: Neighbours) -> Result<Drawing, Fault> {
    draw(xml::map(text)?, text, neighbours)
}

pub fn read_json(text: &str, neighbours: Neighbours) -> Result<Drawing, Fault> {
    draw(json::read(text)?, text, neighbours)
}

/// A tileset or template in a file of its own, in either syntax.
fn read_neighbour<T: serde::de::DeserializeOwned>(
    path: &str,
    neighbours: Neighbours,
    from_xml: fn(&str) -> Result<T, Fault>,
    notes: &mut Vec<String>,
) -> Option<T> {
    let parse = |text: &str| if text.trim_start().starts_with('<') { from_xml(text) } else { json::read(text) };
    let cause = match neighbours(path).map(|bytes| parse(&decode(&bytes)?)) {
        Some(Ok(read)) => return Some(read),
        Some(Err(fault)) => format!("cannot be read ({fault})"),
        None => "is missing".into(),
    };
    notes.push(format!("`{}` {cause}, so the classes and properties in it are not used.", excerpt(path)));
    None
}

/// A layer out of its groups.
struct Placed<'a> {
    layer: &'a Layer,
    name: String,
    /// In pixels.
    offset: Point,
}

fn flatten<'a>(layers: &'a [Layer], group: &str, offset: Point, flat: &mut Vec<Placed<'a>>) -> Result<(), Fault> {
    for layer in layers {
        if flat.len() >= MOST_LAYERS {
            return Err(format!("the map has more layers than the limit of {MOST_LAYERS}").into());
        }
        let name = format!("{group}{}", short(&layer.name));
        let offset = Point::new(offset.x + layer.offsetx, offset.y + layer.offsety);
        let inner = format!("{name}/");
        flat.push(Placed { layer, name, offset });
        flatten(&layer.layers, &inner, offset, flat)?;
    }
    Ok(())
}

/// What the tilesets say of their tiles.
#[derive(Default)]
struct Tiles {
    described: HashMap<u32, Swatch>,
    /// Where a tile object's position lies in its box, from (0, 0) to (1, 1), by each set's first number.
    anchors: BTreeMap<u32, Point>,
}

impl Tiles {
    fn of(tilesets: &[Tileset], neighbours: Neighbours, notes: &mut Vec<String>) -> Self {
        let mut tiles = Self::default();
        for entry in tilesets {
            let external = entry.source.as_ref().and_then(|path| read_neighbour(path, neighbours, xml::tileset, notes));
            let set = external.as_ref().unwrap_or(entry);
            tiles.anchors.insert(entry.firstgid, set.anchor());
            let numbered = set.swatches().into_iter().map(|(id, swatch)| (entry.firstgid.saturating_add(id), swatch));
            tiles.described.extend(numbered);
        }
        tiles
    }

    fn swatch(&self, number: u32) -> Swatch {
        Swatch { key: number.to_string(), ..self.described.get(&number).cloned().unwrap_or_default() }
    }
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

fn patches(map: &Map, placed: &Placed, room: &mut usize) -> Result<Vec<Patch>, String> {
    let layer = placed.layer;
    let shift = |pixels: f64, tile: f64| i64::from((pixels / tile).round() as i32);
    let (left, top) = (shift(placed.offset.x, map.tilewidth), shift(placed.offset.y, map.tileheight));
    let size = (layer.width.unwrap_or(map.width), layer.height.unwrap_or(map.height));
    let whole = layer.data.iter().filter(|_| layer.chunks.is_empty() && !map.infinite).map(|data| (0, 0, size, data));
    let chunks = layer.chunks.iter().map(|chunk| (chunk.x, chunk.y, (chunk.width, chunk.height), &chunk.data));
    let patch = |(x, y, (width, height), data): (i32, i32, (usize, usize), _)| {
        limits::check_map_size(width, height)?;
        *room =
            room.checked_sub(width * height).ok_or(format!("the map has more tiles than the limit of {MOST_CELLS}"))?;
        let numbers = data::decode(data, &layer.compression, width * height)?;
        Ok(Patch { left: left + i64::from(x), top: top + i64::from(y), width, numbers })
    };
    whole.chain(chunks).map(patch).collect()
}

fn check_header(map: &Map) -> Result<(), String> {
    if !matches!(map.orientation.as_str(), "orthogonal" | "") {
        return Err(format!("the map is {}; only orthogonal maps can be imported", excerpt(&map.orientation)));
    }
    if !(map.tilewidth > 0.0 && map.tileheight > 0.0) {
        return Err("the map needs a `tilewidth` and a `tileheight` above 0".into());
    }
    if map.infinite { Ok(()) } else { limits::check_map_size(map.width, map.height) }
}

/// The left, top, width and height. An infinite map is cut to its tiles.
fn extent(map: &Map, layers: &[(&Placed, Vec<Patch>)]) -> (i64, i64, usize, usize) {
    let tiles = layers.iter().filter(|_| map.infinite).flat_map(|layer| &layer.1).flat_map(Patch::tiles);
    let bounds =
        tiles.map(|(x, y, _)| (x, y, x, y)).reduce(|a, b| (a.0.min(b.0), a.1.min(b.1), a.2.max(b.2), a.3.max(b.3)));
    match bounds {
        Some((left, top, right, bottom)) => (left, top, (right - left + 1) as usize, (bottom - top + 1) as usize),
        None => (0, 0, map.width, map.height),
    }
}

fn draw(map: Map, text: &str, neighbours: Neighbours) -> Result<Drawing, Fault> {
    check_header(&map)?;
    let (mut flat, mut notes, mut room) = (Vec::new(), Vec::new(), MOST_CELLS);
    flatten(&map.layers, "", Point::default(), &mut flat)?;
    let tiles = Tiles::of(&map.tilesets, neighbours, &mut notes);
    let mut tile_layers = Vec::new();
    for placed in flat.iter().filter(|placed| placed.layer.data.is_some() || !placed.layer.chunks.is_empty()) {
        let in_layer = |cause| Fault {
            line: placed.layer.start.map(|start| line_of(text, start)),
            message: format!("layer `{}`: {cause}", placed.name),
        };
        tile_layers.push((placed, patches(&map, placed, &mut room).map_err(in_layer)?));
    }
    let (left, top, width, height) = extent(&map, &tile_layers);
    let mut drawing = Drawing::new(width, height)?;
    drawing.name = map.properties.0.get(&["name", "title"]).unwrap_or_default().to_owned();
    drawing.notes = notes;
    for (placed, patches) in &tile_layers {
        let mut cells = drawing.blank_layer()?;
        for (x, y, number) in patches.iter().flat_map(Patch::tiles) {
            if let Some(index) = drawing.index(x - left, y - top) {
                cells[index] = drawing.swatch(0, number, || tiles.swatch(number))?;
            }
        }
        if cells.iter().any(|&cell| cell != EMPTY) {
            drawing.layers.push(TileLayer {
                name: placed.name.clone(),
                properties: properties_of(placed.layer),
                cells,
            });
        }
    }
    let to_tiles = |pixels: Point| {
        Point::new(pixels.x / map.tilewidth - left as f64 - 0.5, pixels.y / map.tileheight - top as f64 - 0.5)
    };
    objects::add_all(&mut drawing, &flat, &tiles, &to_tiles, neighbours)?;
    Ok(drawing)
}

/// A layer's class says what it is for, just as a `type` property does.
fn properties_of(layer: &Layer) -> Properties {
    let mut properties = layer.properties.0.clone();
    if !layer.class.is_empty() {
        properties.add("type", &layer.class);
    }
    properties
}

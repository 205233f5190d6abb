//! The parts of a Tiled file that matter here, named as in its JSON.

use crate::format::maps::imported_map::{MOST_LAYERS, MOST_OBJECTS, Properties, Swatch, short};
use crate::format::maps::json::{self, Loose, Value};
use crate::level::Point;
use serde::{Deserialize, Deserializer, de};

use std::{collections::BTreeMap, fmt};

pub const MOST_DESCRIBED_TILES: usize = u16::MAX as usize;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Map {
    pub orientation: String,
    pub width: usize,
    pub height: usize,
    pub tilewidth: f64,
    pub tileheight: f64,
    pub infinite: bool,
    pub properties: PropertyList,
    #[serde(deserialize_with = "json::at_most::<MOST_LAYERS, _, _>")]
    pub tilesets: Vec<Tileset>,
    #[serde(deserialize_with = "json::at_most::<MOST_LAYERS, _, _>")]
    pub layers: Vec<Layer>,
}

/// A tile, object or image layer, or a group.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Layer {
    /// Where it begins in a TMX file.
    #[serde(skip)]
    pub start: Option<usize>,
    pub name: String,
    pub class: String,
    pub offsetx: f64,
    pub offsety: f64,
    pub visible: Loose,
    pub opacity: Loose,
    pub image: Loose,
    pub width: Option<usize>,
    pub height: Option<usize>,
    pub properties: PropertyList,
    pub compression: String,
    pub data: Option<Data>,
    pub chunks: Vec<Chunk>,
    #[serde(deserialize_with = "json::at_most::<MOST_OBJECTS, _, _>")]
    pub objects: Vec<Object>,
    #[serde(deserialize_with = "json::at_most::<MOST_LAYERS, _, _>")]
    pub layers: Vec<Layer>,
}

#[derive(Deserialize)]
pub struct Chunk {
    pub x: i32,
    pub y: i32,
    pub width: usize,
    pub height: usize,
    pub data: Data,
}

pub enum Data {
    Numbers(Vec<u32>),
    Csv(String),
    Base64(String),
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;

        impl<'de> de::Visitor<'de> for Either {
            type Value = Data;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("tile numbers or base64")
            }

            fn visit_str<E>(self, text: &str) -> Result<Data, E> {
                Ok(Data::Base64(text.into()))
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, numbers: A) -> Result<Data, A::Error> {
                Vec::deserialize(de::value::SeqAccessDeserializer::new(numbers)).map(Data::Numbers)
            }
        }

        deserializer.deserialize_any(Either)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Object {
    pub id: u64,
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    /// Tiled 1.9's word for `type`.
    pub class: String,
    pub x: f64,
    pub y: f64,
    pub width: Option<f64>,
    pub height: Option<f64>,
    pub rotation: Option<f64>,
    pub gid: Option<u32>,
    pub visible: Loose,
    pub template: Option<String>,
    pub point: bool,
    pub ellipse: bool,
    pub text: Option<de::IgnoredAny>,
    pub polyline: Option<Vec<Vertex>>,
    pub polygon: Option<Vec<Vertex>>,
    pub properties: PropertyList,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct Vertex {
    pub x: f64,
    pub y: f64,
}

#[derive(Deserialize)]
pub struct Template {
    pub object: Object,
    /// What the object's `gid` counts in, whatever tilesets the map has.
    pub tileset: Option<Tileset>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tileset {
    pub firstgid: u32,
    pub source: Option<String>,
    pub objectalignment: String,
    pub tilewidth: f64,
    pub tileheight: f64,
    pub tileoffset: Vertex,
    pub name: Loose,
    pub image: Loose,
    pub margin: Loose,
    pub spacing: Loose,
    pub transparentcolor: Loose,
    pub tiles: TileList,
    /// Before Tiled 1.2.
    pub tileproperties: BTreeMap<u32, PropertyList>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tile {
    pub id: u32,
    #[serde(rename = "type")]
    pub kind: String,
    pub class: String,
    pub properties: PropertyList,
    pub image: Loose,
    pub imagewidth: Loose,
    pub imageheight: Loose,
}

impl Tileset {
    pub fn anchor(&self) -> Point {
        let name = self.objectalignment.as_str();
        let along = |low, high| {
            if name.contains(low) {
                0.0
            } else if name.contains(high) {
                1.0
            } else {
                0.5
            }
        };
        match name {
            "" | "unspecified" => Point::new(0.0, 1.0),
            _ => Point::new(along("left", "right"), along("top", "bottom")),
        }
    }

    /// The tiles that have a class or properties, by their number in this set.
    pub fn swatches(&self) -> BTreeMap<u32, Swatch> {
        let mut swatches = BTreeMap::<u32, Swatch>::new();
        for tile in &self.tiles.0 {
            let label = short(if tile.kind.is_empty() { &tile.class } else { &tile.kind });
            swatches.insert(tile.id, Swatch { key: String::new(), label, properties: tile.properties.0.clone() });
        }
        for (&id, properties) in &self.tileproperties {
            swatches.entry(id).or_default().properties.inherit(&properties.0);
        }
        swatches
    }
}

/// A list of tiles, or before Tiled 1.2 a map by their numbers.
#[derive(Default)]
pub struct TileList(pub Vec<Tile>);

impl<'de> Deserialize<'de> for TileList {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> de::Visitor<'de> for TileList {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of tiles")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, tiles: A) -> Result<Self, A::Error> {
        json::at_most::<MOST_DESCRIBED_TILES, _, _>(de::value::SeqAccessDeserializer::new(tiles)).map(Self)
    }

    fn visit_map<A: de::MapAccess<'de>>(mut self, mut tiles: A) -> Result<Self, A::Error> {
        while let Some((id, tile)) = tiles.next_entry()? {
            if self.0.len() == MOST_DESCRIBED_TILES {
                return Err(de::Error::custom(format!(
                    "there are more tiles than the limit of {MOST_DESCRIBED_TILES}"
                )));
            }
            self.0.push(Tile { id, ..tile });
        }
        Ok(self)
    }
}

/// A list of names and values, or before Tiled 1.2 a map of them.
#[derive(Default)]
pub struct PropertyList(pub Properties);

impl<'de> Deserialize<'de> for PropertyList {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> de::Visitor<'de> for PropertyList {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of properties")
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Property {
            name: String,
            value: Value,
        }
        while let Some(Property { name, value }) = list.next_element()? {
            self.0.add_json(&name, &value);
        }
        Ok(self)
    }

    fn visit_map<A: de::MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((name, value)) = map.next_entry::<String, Value>()? {
            self.0.add_json(&name, &value);
        }
        Ok(self)
    }
}

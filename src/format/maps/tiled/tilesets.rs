//! What tilesets say of their tiles, and the files that a map names.

use super::model::{Template, Tileset};
use super::{pictures::Pictures, xml};
use crate::format::maps::imported_map::{Swatch, TILE_NUMBER};
use crate::format::maps::{Neighbours, json};
use crate::format::{Fault, decode, fault::excerpt};
use crate::level::Point;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

pub struct Set {
    described: BTreeMap<u32, Swatch>,
    /// Where a tile object's position lies in its box, from (0, 0) to (1, 1).
    pub anchor: Point,
    /// Of a tile, in pixels.
    pub size: Point,
    /// How far from its place a tile is drawn, in pixels.
    pub offset: Point,
    pub pictures: Pictures,
}

impl Set {
    fn of(set: &Tileset, folder: &str) -> Rc<Self> {
        let (size, offset) =
            (Point::new(set.tilewidth, set.tileheight), Point::new(set.tileoffset.x, set.tileoffset.y));
        Rc::new(Self {
            described: set.swatches(),
            anchor: set.anchor(),
            size,
            offset,
            pictures: Pictures::of(set, folder),
        })
    }
}

/// The sets of a map or of a template, by their first numbers.
#[derive(Default)]
pub struct Tilesets(BTreeMap<u32, Rc<Set>>);

impl Tilesets {
    /// A tile's set, and its class and properties if it has any.
    pub fn find(&self, gid: u32) -> Option<(&Set, Option<&Swatch>)> {
        self.locate(gid).map(|(set, number)| (set, set.described.get(&number)))
    }

    /// A tile's set, and its number within that.
    pub fn locate(&self, gid: u32) -> Option<(&Set, u32)> {
        let number = gid & TILE_NUMBER;
        self.0.range(..=number).next_back().map(|(first, set)| (&**set, number - first))
    }

    pub fn swatch(&self, number: u32) -> Swatch {
        Swatch { key: number.to_string(), ..self.find(number).and_then(|found| found.1).cloned().unwrap_or_default() }
    }
}

/// Tilesets and templates in files of their own, each read once.
pub struct Files<'a> {
    neighbours: Neighbours<'a>,
    sets: HashMap<String, Option<Rc<Set>>>,
    templates: HashMap<String, Option<Rc<(Template, Tilesets)>>>,
    pub notes: Vec<String>,
}

impl<'a> Files<'a> {
    pub fn new(neighbours: Neighbours<'a>) -> Self {
        Self { neighbours, sets: HashMap::new(), templates: HashMap::new(), notes: Vec::new() }
    }

    /// `folder` is that of the file that lists them, as seen from the map's.
    pub fn tilesets(&mut self, entries: &[Tileset], folder: &str) -> Tilesets {
        let set = |entry: &Tileset| {
            let external = entry.source.as_ref().and_then(|source| self.set(format!("{folder}{source}")));
            (entry.firstgid, external.unwrap_or_else(|| Set::of(entry, folder)))
        };
        Tilesets(entries.iter().map(set).collect())
    }

    fn set(&mut self, path: String) -> Option<Rc<Set>> {
        if let Some(known) = self.sets.get(&path) {
            return known.clone();
        }
        let set =
            self.read(&path, xml::tileset).map(|set| Set::of(&set, path.trim_end_matches(|symbol| symbol != '/')));
        self.sets.entry(path).or_insert(set).clone()
    }

    pub fn template(&mut self, path: &str) -> Option<Rc<(Template, Tilesets)>> {
        if let Some(known) = self.templates.get(path) {
            return known.clone();
        }
        let template = self.read(path, xml::template).map(|template| {
            let tilesets = self.tilesets(template.tileset.as_slice(), path.trim_end_matches(|symbol| symbol != '/'));
            Rc::new((template, tilesets))
        });
        self.templates.entry(path.to_owned()).or_insert(template).clone()
    }

    /// In either syntax.
    fn read<T: serde::de::DeserializeOwned>(
        &mut self,
        path: &str,
        from_xml: fn(&str) -> Result<T, Fault>,
    ) -> Option<T> {
        let parse = |text: &str| if text.trim_start().starts_with('<') { from_xml(text) } else { json::read(text) };
        let cause = match (self.neighbours)(path).map(|bytes| parse(&decode(&bytes)?)) {
            Some(Ok(read)) => return Some(read),
            Some(Err(fault)) => format!("cannot be read ({fault})"),
            None => "is missing".into(),
        };
        self.notes.push(format!("`{}` {cause}, so the classes and properties in it are not used.", excerpt(path)));
        None
    }
}

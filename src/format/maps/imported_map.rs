//! A map as its author drew it, whichever editor that was in.

use super::{ReadOptions, artwork::Artwork};
use crate::format::Fault;
use crate::level::{Cell, Point, limits};
use std::collections::HashMap;
use std::sync::Arc;

/// In all tile layers together: 64 layers of the largest map.
pub(super) const MOST_CELLS: usize = 64 * limits::MAP_SIDE * limits::MAP_SIDE;
/// The top four bits of a tile's number in Tiled flip and turn it.
pub(super) const TILE_NUMBER: u32 = 0x0fff_ffff;
pub(super) const MOST_LAYERS: usize = 256;
pub(super) const MOST_OBJECTS: usize = 20_000;

/// Names and values, with the names in lower case and without separators.
#[derive(Clone, Debug, Default)]
pub(super) struct Properties(Vec<(String, String)>);

impl Properties {
    /// More than any author sets. Tiles and templates hand theirs on to many objects.
    pub const MOST: usize = 64;

    pub fn add(&mut self, name: &str, value: &str) {
        if self.0.len() < Self::MOST {
            let name = name.chars().filter(|symbol| symbol.is_alphanumeric()).take(40).collect::<String>();
            self.0.push((name.to_lowercase(), short(value)));
        }
    }

    /// The members of a class count as properties of their own.
    pub fn add_json(&mut self, name: &str, value: &super::json::Value) {
        if let Some(text) = &value.text {
            self.add(name, text);
        }
        value.members.iter().for_each(|(name, text)| self.add(name, text));
    }

    pub fn inherit(&mut self, parent: &Self) {
        self.0.extend(parent.0.iter().take(Self::MOST - self.0.len()).cloned());
    }

    /// The value of the first of these names that is set.
    pub fn get(&self, names: &[&str]) -> Option<&str> {
        names.iter().find_map(|name| self.0.iter().find(|entry| entry.0 == *name)).map(|entry| entry.1.as_str())
    }

    pub fn flag(&self, names: &[&str]) -> Option<bool> {
        crate::format::truth(self.get(names)?)
    }
}

/// A name as far as anyone would read it. Names are copied to many objects, so their length must be bounded.
pub(super) fn short(name: &str) -> String {
    name.chars().take(200).collect()
}

/// One kind of tile.
#[derive(Clone, Debug, Default)]
pub(super) struct Swatch {
    /// How a legend names it: a tile's number, or a grid's symbol.
    pub key: String,
    /// What the author called it.
    pub label: String,
    pub properties: Properties,
}

/// The index of the swatch that stands for no tile.
pub(super) const EMPTY: u16 = 0;

#[derive(Clone, Debug)]
pub(super) struct TileLayer {
    /// With its groups, as `group/layer`.
    pub name: String,
    pub properties: Properties,
    /// Indices of swatches, in row order.
    pub cells: Vec<u16>,
}

#[derive(Clone, Debug)]
pub(super) enum Figure {
    Point(Point),
    Line(Vec<Point>),
    /// A rectangle, ellipse or picture, by its outline.
    Box(Vec<Point>),
    Polygon(Vec<Point>),
}

#[derive(Clone, Debug)]
pub(super) struct Object {
    /// What another object's `next` would hold.
    pub id: String,
    pub name: String,
    pub class: String,
    pub layer: String,
    pub properties: Properties,
    pub layer_properties: Arc<Properties>,
    /// The ids of the waypoints that it leads to. Several are a fork.
    pub next: Vec<String>,
    pub figure: Figure,
}

impl Object {
    /// Its own, or else its layer's.
    pub fn property(&self, names: &[&str]) -> Option<&str> {
        self.properties.get(names).or_else(|| self.layer_properties.get(names))
    }

    pub fn move_points(&mut self, to: impl Fn(Point) -> Point) {
        let points = match &mut self.figure {
            Figure::Point(point) => std::slice::from_mut(point),
            Figure::Line(points) | Figure::Box(points) | Figure::Polygon(points) => points,
        };
        points.iter_mut().for_each(|point| *point = to(*point));
    }

    pub fn points(&self) -> &[Point] {
        match &self.figure {
            Figure::Point(point) => std::slice::from_ref(point),
            Figure::Line(points) | Figure::Box(points) | Figure::Polygon(points) => points,
        }
    }

    /// The least and the greatest corner.
    pub fn bounds(&self) -> (Point, Point) {
        let fold = |pick: fn(f64, f64) -> f64| {
            let points = self.points().iter().copied();
            points.reduce(|a, b| Point::new(pick(a.x, b.x), pick(a.y, b.y))).unwrap_or_default()
        };
        (fold(f64::min), fold(f64::max))
    }

    /// The shorter and the longer side of its bounds.
    pub fn sides(&self) -> (f64, f64) {
        let (low, high) = self.bounds();
        ((high.x - low.x).min(high.y - low.y), (high.x - low.x).max(high.y - low.y))
    }

    /// A long rectangle, which marks a piece of road where a small one would mark a waypoint.
    pub fn is_stretch(&self) -> bool {
        let (short, long) = self.sides();
        matches!(self.figure, Figure::Box(_)) && long > 2.5 && long > 2.0 * short
    }

    pub fn centre(&self) -> Point {
        let (low, high) = self.bounds();
        Point::new(low.x.midpoint(high.x), low.y.midpoint(high.y))
    }
}

#[derive(Clone, Debug)]
pub struct ImportedMap {
    pub(super) name: String,
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) swatches: Vec<Swatch>,
    /// From the bottom up.
    pub(super) layers: Vec<TileLayer>,
    pub(super) objects: Vec<Object>,
    /// What the reader skipped or could not find.
    pub(super) notes: Vec<String>,
    /// The file's maps, where it can hold several.
    pub levels: Vec<String>,
    /// A tile's width and height. A plain grid has none.
    pub tile_pixels: Option<Point>,
    pub artwork: Artwork,
    swatch_by_source: HashMap<(usize, u32), u16>,
}

impl ImportedMap {
    pub(super) fn new(width: usize, height: usize, options: &ReadOptions) -> Result<Self, Fault> {
        options.check_size(width, height)?;
        Ok(Self {
            name: String::new(),
            width,
            height,
            swatches: vec![Swatch { key: "0".into(), ..Swatch::default() }],
            layers: Vec::new(),
            objects: Vec::new(),
            notes: Vec::new(),
            levels: Vec::new(),
            tile_pixels: None,
            artwork: Artwork::default(),
            swatch_by_source: HashMap::new(),
        })
    }

    /// Gives the map a name if its file holds none.
    pub fn named_by_default(self, name: &str) -> Self {
        if self.name.is_empty() { Self { name: name.to_owned(), ..self } } else { self }
    }

    /// Records the file's maps, of which this is the first unless the options name another.
    pub(super) fn among(mut self, levels: Vec<String>, options: &ReadOptions) -> Self {
        if options.level.is_none() && levels.len() > 1 {
            self.notes.push(format!("Took `{}`, the first of the file's {} maps.", levels[0], levels.len()));
        }
        Self { levels, ..self }
    }

    /// The same map with tiles of this many pixels. Each takes what lies under its centre.
    pub(super) fn resampled(mut self, pixels: f64) -> Result<Self, Fault> {
        let own = self.tile_pixels.ok_or("a plain grid has no pixels, so it takes no tile size")?;
        let (across, down) = (own.x / pixels, own.y / pixels);
        let side = |tiles: usize, scale: f64| (tiles as f64 * scale - 1e-6).ceil() as usize;
        let (width, height) = (side(self.width, across), side(self.height, down));
        limits::check_map_size(width, height)?;
        if self.layers.len() * width * height > MOST_CELLS {
            return Err(format!("the map has more tiles than the limit of {MOST_CELLS}").into());
        }
        let under = |at: usize, scale: f64, tiles: usize| (((at as f64 + 0.5) / scale) as usize).min(tiles - 1);
        for layer in &mut self.layers {
            let source = |i| under(i / width, down, self.height) * self.width + under(i % width, across, self.width);
            layer.cells = (0..width * height).map(|index| layer.cells[source(index)]).collect();
        }
        for object in &mut self.objects {
            object.move_points(|at| Point::new((at.x + 0.5) * across - 0.5, (at.y + 0.5) * down - 0.5));
        }
        self.artwork.size = Point::new(width as f64 * pixels, height as f64 * pixels);
        Ok(Self { width, height, ..self })
    }

    /// The swatch for a number in one of the file's sets of tiles, described when it is first met.
    pub(super) fn swatch(&mut self, set: usize, number: u32, describe: impl FnOnce() -> Swatch) -> Result<u16, Fault> {
        if let Some(&index) = self.swatch_by_source.get(&(set, number)) {
            return Ok(index);
        }
        let too_many = |_| format!("the map has more kinds of tile than the limit of {}", u16::MAX);
        let index = u16::try_from(self.swatches.len()).map_err(too_many)?;
        self.swatches.push(describe());
        self.swatch_by_source.insert((set, number), index);
        Ok(index)
    }

    /// The cells for one more layer, if there is room for it.
    pub(super) fn blank_layer(&self) -> Result<Vec<u16>, Fault> {
        let most = MOST_LAYERS.min(MOST_CELLS / (self.width * self.height));
        if self.layers.len() >= most {
            return Err(format!("the map has more tile layers than the limit of {most} for its size").into());
        }
        Ok(vec![EMPTY; self.width * self.height])
    }

    pub(super) fn add_object(&mut self, object: Object) -> Result<(), Fault> {
        if self.objects.len() >= MOST_OBJECTS {
            return Err(format!("the map has more objects than the limit of {MOST_OBJECTS}").into());
        }
        if object.points().len() > limits::ROUTE_POINTS {
            return Err(format!("a shape has more points than the limit of {}", limits::ROUTE_POINTS).into());
        }
        if !object.points().iter().all(|point| point.x.is_finite() && point.y.is_finite()) {
            return Err(format!("an object in the layer `{}` has no finite position", object.layer).into());
        }
        self.objects.push(object);
        Ok(())
    }

    pub(super) fn index(&self, x: i64, y: i64) -> Option<usize> {
        let (x, y) = (usize::try_from(x).ok()?, usize::try_from(y).ok()?);
        (x < self.width && y < self.height).then(|| y * self.width + x)
    }

    /// The tile that holds a point, or the nearest one. A point on a tile's top or left edge is in it, as in Tiled.
    pub(super) fn cell_at(&self, point: Point) -> Cell {
        let along = |value: f64, size: usize| (value + 0.5 + 1e-6).floor().clamp(0.0, size as f64 - 1.0) as i32;
        Cell::new(along(point.x, self.width), along(point.y, self.height))
    }
}

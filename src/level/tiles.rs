//! The grid and the two kinds of position on it.

use super::fields::declare::{Choice, Chosen, Holds, Slot, Value, Variant, choices};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{fmt, sync::Arc};

/// A tile's column and row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(from = "(i32, i32)", into = "(i32, i32)")]
pub struct Cell {
    pub x: i32,
    pub y: i32,
}

impl Cell {
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    pub fn centre(self) -> Point {
        Point::new(self.x.into(), self.y.into())
    }

    /// East, west, south, north: the order in which a walker prefers equally short steps.
    pub fn neighbours(self) -> [Self; 4] {
        [(1, 0), (-1, 0), (0, 1), (0, -1)].map(|(dx, dy)| Self::new(self.x + dx, self.y + dy))
    }
}

impl From<(i32, i32)> for Cell {
    fn from((x, y): (i32, i32)) -> Self {
        Self { x, y }
    }
}

impl From<Cell> for (i32, i32) {
    fn from(cell: Cell) -> Self {
        (cell.x, cell.y)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

/// A position in tiles. (0, 0) is the centre of the top-left tile, and y grows downward.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "(f64, f64)", into = "(f64, f64)")]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    #[inline]
    pub fn distance_squared(self, other: Self) -> f64 {
        let (dx, dy) = (self.x - other.x, self.y - other.y);
        dx * dx + dy * dy
    }

    #[inline]
    pub fn distance(self, other: Self) -> f64 {
        self.distance_squared(other).sqrt()
    }

    #[inline]
    pub fn along(self, heading: Self, length: f64) -> Self {
        Self::new(self.x + heading.x * length, self.y + heading.y * length)
    }

    /// How far a point lies ahead, and how far to the side. From east, the positive side is south.
    #[inline]
    pub fn ahead_and_aside(self, heading: Self, point: Self) -> (f64, f64) {
        let (dx, dy) = (point.x - self.x, point.y - self.y);
        (dx * heading.x + dy * heading.y, dy * heading.x - dx * heading.y)
    }

    /// Where a step toward a point ends, or `None` if it reaches the point.
    #[inline]
    pub fn stepped_toward(self, point: Self, step: f64) -> Option<Self> {
        let gap = self.distance(point);
        (gap > step + super::EPSILON).then(|| self.along(Self::new(point.x - self.x, point.y - self.y), step / gap))
    }

    pub fn nearest_cell(self) -> Cell {
        Cell::new(self.x.round() as i32, self.y.round() as i32)
    }

    /// The tile whose centre this is, if it is one.
    pub fn exact_cell(self) -> Option<Cell> {
        Some(self.nearest_cell()).filter(|cell| cell.centre() == self)
    }
}

impl From<(f64, f64)> for Point {
    fn from((x, y): (f64, f64)) -> Self {
        Self { x, y }
    }
}

impl From<Point> for (f64, f64) {
    fn from(point: Point) -> Self {
        (point.x, point.y)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

choices! {
    /// A kind of ground.
    pub enum Tile { Grass, Road, Field, Rock }
}

impl Tile {
    pub fn symbol(self) -> char {
        ['.', '=', '+', '#'][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["grass", "road", "field", "rock"][self as usize]
    }

    pub fn from_symbol(symbol: char) -> Option<Self> {
        Self::ALL.into_iter().find(|tile| tile.symbol() == symbol)
    }

    pub fn is_buildable(self) -> bool {
        matches!(self, Self::Grass | Self::Field)
    }

    pub fn is_walkable(self) -> bool {
        matches!(self, Self::Road | Self::Field)
    }
}

/// A rectangle of tiles. Copies share their tiles until one changes, so snapshots of a large map are cheap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TileMap {
    width: usize,
    height: usize,
    tiles: Arc<Vec<Tile>>,
}

impl TileMap {
    pub fn filled(width: usize, height: usize, tile: Tile) -> Self {
        Self { width, height, tiles: Arc::new(vec![tile; width * height]) }
    }

    /// Reads rows of `.` `=` `+` `#`. The error is a sentence that names the row.
    pub fn from_rows(rows: &[impl AsRef<str>]) -> Result<Self, String> {
        let (width, height) = (rows.first().map_or(0, |row| row.as_ref().chars().count()), rows.len());
        super::limits::check_map_size(width, height)?;
        let mut tiles = Vec::with_capacity(width * height);
        for (row, number) in rows.iter().map(AsRef::as_ref).zip(1..) {
            let length = row.chars().count();
            if length != width {
                return Err(format!("row {number} has {length} tiles, but row 1 has {width}"));
            }
            for (symbol, column) in row.chars().zip(1..) {
                let unknown = || format!("row {number}, column {column} holds {symbol:?}; a tile is one of . = + #");
                tiles.push(Tile::from_symbol(symbol).ok_or_else(unknown)?);
            }
        }
        Ok(Self { width, height, tiles: Arc::new(tiles) })
    }

    pub fn rows(&self) -> Vec<String> {
        self.tiles.chunks(self.width.max(1)).map(|row| row.iter().map(|tile| tile.symbol()).collect()).collect()
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.height
    }

    /// Every tile, in row order.
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    #[inline]
    pub fn index(&self, cell: Cell) -> Option<usize> {
        let (x, y) = (usize::try_from(cell.x).ok()?, usize::try_from(cell.y).ok()?);
        (x < self.width && y < self.height).then(|| y * self.width + x)
    }

    #[inline]
    pub fn cell(&self, index: usize) -> Cell {
        Cell::new((index % self.width) as i32, (index / self.width) as i32)
    }

    /// Whether a point lies on the map, its edges included.
    pub fn holds(&self, point: Point) -> bool {
        let within = |value: f64, side: usize| (-0.5..=side as f64 - 0.5).contains(&value);
        within(point.x, self.width) && within(point.y, self.height)
    }

    pub fn get(&self, cell: Cell) -> Option<Tile> {
        self.index(cell).map(|index| self.tiles[index])
    }

    /// Does nothing off the map.
    pub fn set(&mut self, cell: Cell, tile: Tile) {
        if let Some(index) = self.index(cell).filter(|&index| self.tiles[index] != tile) {
            Arc::make_mut(&mut self.tiles)[index] = tile;
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (Cell, Tile)> + '_ {
        self.tiles.iter().enumerate().map(|(index, &tile)| (self.cell(index), tile))
    }
}

//! Which tiles a stroke covers.

use crate::level::{Cell, Point, TileMap};

/// A rectangle of tiles, both corners included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    pub min: Cell,
    pub max: Cell,
}

impl Area {
    pub fn between(a: Cell, b: Cell) -> Self {
        Self { min: Cell::new(a.x.min(b.x), a.y.min(b.y)), max: Cell::new(a.x.max(b.x), a.y.max(b.y)) }
    }

    pub fn sized(min: Cell, width: usize, height: usize) -> Self {
        Self { min, max: Cell::new(min.x + width as i32 - 1, min.y + height as i32 - 1) }
    }

    pub fn of_map(tiles: &TileMap) -> Self {
        Self::sized(Cell::default(), tiles.width(), tiles.height())
    }

    /// A square of this size around a tile.
    pub fn brush(centre: Cell, size: usize) -> Self {
        let reach = (size as i32 - 1) / 2;
        Self::sized(Cell::new(centre.x - reach, centre.y - reach), size, size)
    }

    /// The part that is on the map, if any is.
    pub fn within(self, tiles: &TileMap) -> Option<Self> {
        let (min, last) = (Cell::new(self.min.x.max(0), self.min.y.max(0)), Self::of_map(tiles).max);
        let max = Cell::new(self.max.x.min(last.x), self.max.y.min(last.y));
        (min.x <= max.x && min.y <= max.y).then_some(Self { min, max })
    }

    pub fn width(self) -> usize {
        (self.max.x - self.min.x + 1) as usize
    }

    pub fn height(self) -> usize {
        (self.max.y - self.min.y + 1) as usize
    }

    pub fn contains(self, cell: Cell) -> bool {
        (self.min.x..=self.max.x).contains(&cell.x) && (self.min.y..=self.max.y).contains(&cell.y)
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (self.min.y..=self.max.y).flat_map(move |y| (self.min.x..=self.max.x).map(move |x| Cell::new(x, y)))
    }
}

/// The tiles that a straight line passes through. Each shares a side with the last, so that walkers can follow it.
pub fn line(from: Point, to: Point) -> Vec<Cell> {
    let (mut cell, last) = (from.nearest_cell(), to.nearest_cell());
    let (step_x, step_y) = ((last.x - cell.x).signum(), (last.y - cell.y).signum());
    let mut cells = vec![cell];
    while cell != last {
        // How far along the line it leaves this tile's column, and its row.
        let leaves_column = (f64::from(cell.x) + 0.5 * f64::from(step_x) - from.x) / (to.x - from.x);
        let leaves_row = (f64::from(cell.y) + 0.5 * f64::from(step_y) - from.y) / (to.y - from.y);
        if cell.y == last.y || (cell.x != last.x && leaves_column <= leaves_row) {
            cell.x += step_x;
        } else {
            cell.y += step_y;
        }
        cells.push(cell);
    }
    cells
}

/// The tiles of one kind that are joined to `start` by their sides.
pub fn flood(tiles: &TileMap, start: Cell) -> Vec<Cell> {
    let Some((index, kind)) = tiles.index(start).zip(tiles.get(start)) else { return Vec::new() };
    let mut seen = vec![false; tiles.tiles().len()];
    seen[index] = true;
    let (mut found, mut next) = (vec![start], 0);
    while let Some(&cell) = found.get(next) {
        let mut is_new = |index: usize| tiles.tiles()[index] == kind && !std::mem::replace(&mut seen[index], true);
        found.extend(cell.neighbours().into_iter().filter(|&it| tiles.index(it).is_some_and(&mut is_new)));
        next += 1;
    }
    found
}

/// The axes across which painting is repeated.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mirror {
    pub left_right: bool,
    pub top_bottom: bool,
}

impl Mirror {
    /// A tile and its reflections. Some may coincide.
    pub fn images(self, cell: Cell, tiles: &TileMap) -> [Cell; 4] {
        let last = Area::of_map(tiles).max;
        let x = if self.left_right { last.x - cell.x } else { cell.x };
        let y = if self.top_bottom { last.y - cell.y } else { cell.y };
        [cell, Cell::new(x, cell.y), Cell::new(cell.x, y), Cell::new(x, y)]
    }
}

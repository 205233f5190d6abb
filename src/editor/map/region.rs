//! Moving, flipping and resizing parts of a map. A route, built tower or hero goes along when all of it is in the part,
//! and the backdrop when the part is the whole map.

use super::shapes::Area;
use crate::level::{Cell, Level, Point, Tile, TileMap, limits};

pub fn copy(tiles: &TileMap, area: Area) -> TileMap {
    let mut block = TileMap::filled(area.width(), area.height(), Tile::Grass);
    for cell in area.cells() {
        block.set(Cell::new(cell.x - area.min.x, cell.y - area.min.y), tiles.get(cell).unwrap_or_default());
    }
    block
}

pub fn stamp(tiles: &mut TileMap, block: &TileMap, corner: Cell) {
    block.iter().for_each(|(cell, tile)| tiles.set(Cell::new(corner.x + cell.x, corner.y + cell.y), tile));
}

pub fn clear(level: &mut Level, area: Area) {
    let bare = level.bare_tile();
    area.cells().for_each(|cell| level.tiles.set(cell, bare));
}

/// A backdrop that lies just over the map needs no corners of its own.
fn set_backdrop_frame(level: &mut Level, frame: [Point; 2]) {
    level.backdrop_corners.clear();
    if !level.backdrop.is_empty() && frame != level.backdrop_frame() {
        level.backdrop_corners = frame.into();
    }
}

fn carry(level: &mut Level, area: Area, moved: impl Fn(Point) -> Point) {
    // Spawns and goals may lie off the map, and still belong to the whole of it.
    let is_everything = area == Area::of_map(&level.tiles);
    if is_everything {
        set_backdrop_frame(level, level.backdrop_frame().map(&moved));
    }
    for route in &mut level.routes {
        if is_everything || route.points.iter().all(|point| area.contains(point.nearest_cell())) {
            route.points.iter_mut().for_each(|point| *point = moved(*point));
        }
    }
    for built in &mut level.built {
        let tower = level.preset.tower_index(&built.tower).map(|kind| &level.preset.towers[kind]);
        let corners = [built.at, tower.and_then(|tower| tower.tiles_from(built.at).last()).unwrap_or(built.at)];
        if is_everything || corners.iter().all(|&corner| area.contains(corner)) {
            // A flip puts another of its corners at the top left.
            let [one, other] = corners.map(|corner| moved(corner.centre()).nearest_cell());
            built.at = Cell::new(one.x.min(other.x), one.y.min(other.y));
        }
    }
    for hero in level.heroes.iter_mut().filter(|hero| is_everything || area.contains(hero.at.nearest_cell())) {
        hero.at = moved(hero.at);
    }
}

/// Leaves bare ground behind.
pub fn shift(level: &mut Level, area: Area, (dx, dy): (i32, i32)) {
    let block = copy(&level.tiles, area);
    clear(level, area);
    stamp(&mut level.tiles, &block, Cell::new(area.min.x + dx, area.min.y + dy));
    carry(level, area, |point| Point::new(point.x + f64::from(dx), point.y + f64::from(dy)));
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flip {
    LeftRight,
    TopBottom,
}

impl Flip {
    fn apply(self, area: Area, point: Point) -> Point {
        match self {
            Self::LeftRight => Point::new(f64::from(area.min.x + area.max.x) - point.x, point.y),
            Self::TopBottom => Point::new(point.x, f64::from(area.min.y + area.max.y) - point.y),
        }
    }

    pub fn tiles(self, tiles: &mut TileMap, area: Area) {
        let before = tiles.clone();
        for cell in area.cells() {
            tiles.set(self.apply(area, cell.centre()).nearest_cell(), before.get(cell).unwrap_or_default());
        }
    }

    pub fn level(self, level: &mut Level, area: Area) {
        self.tiles(&mut level.tiles, area);
        carry(level, area, |point| self.apply(area, point));
    }
}

/// `anchor` is the column and row, each from 0 to 2, of the corner, side or middle that stays where it is.
pub fn resize(level: &mut Level, width: usize, height: usize, anchor: (i32, i32)) -> Result<(), String> {
    limits::check_map_size(width, height)?;
    let old = Area::of_map(&level.tiles);
    let dx = (width as i32 - old.width() as i32) * anchor.0 / 2;
    let dy = (height as i32 - old.height() as i32) * anchor.1 / 2;
    carry(level, old, |point| Point::new(point.x + f64::from(dx), point.y + f64::from(dy)));
    let (frame, bare) = (level.backdrop_frame(), level.bare_tile());
    let block = std::mem::replace(&mut level.tiles, TileMap::filled(width, height, bare));
    set_backdrop_frame(level, frame);
    stamp(&mut level.tiles, &block, Cell::new(dx, dy));
    Ok(())
}

//! The ways that routes take on a map with no towers.

use super::{Cell, Point, Route, RouteMode, TileMap};

use std::collections::VecDeque;

/// The walk that a ground enemy takes, both ends included: among the shortest, the one that the rules prefer.
pub fn preferred_walk(tiles: &TileMap, from: Cell, to: Cell) -> Option<Vec<Cell>> {
    let open = |cell: Cell| tiles.index(cell).filter(|&index| tiles.tiles()[index].is_walkable());
    let start = open(from)?;
    let mut distances = vec![u32::MAX; tiles.tiles().len()];
    distances[open(to)?] = 0;
    let mut queue = VecDeque::from([(to, 0)]);
    while distances[start] == u32::MAX {
        let (cell, distance) = queue.pop_front()?;
        for next in cell.neighbours() {
            if let Some(index) = open(next).filter(|&index| distances[index] == u32::MAX) {
                distances[index] = distance + 1;
                queue.push_back((next, distance + 1));
            }
        }
    }
    let distance = |cell: &Cell| tiles.index(*cell).map_or(u32::MAX, |index| distances[index]);
    let step = |cell: &Cell| cell.neighbours().into_iter().min_by_key(distance).filter(|_| *cell != to);
    Some(std::iter::successors(Some(from), step).collect())
}

/// The corners of the way that ground enemies take, or `None` where a `Pathfind` route is blocked.
/// Flyers follow the route's own points.
pub fn ground_path(tiles: &TileMap, route: &Route) -> Option<Vec<Point>> {
    if route.mode == RouteMode::Waypoints || route.points.len() < 2 {
        return Some(route.points.clone());
    }
    let mut cells = vec![route.points[0].exact_cell()?];
    for leg in route.points.windows(2) {
        cells.extend(preferred_walk(tiles, leg[0].exact_cell()?, leg[1].exact_cell()?)?.into_iter().skip(1));
    }
    Some(corners(&cells))
}

/// A walk's ends and the tiles at which it turns.
pub fn corners(walk: &[Cell]) -> Vec<Point> {
    let step = |from: usize| (walk[from + 1].x - walk[from].x, walk[from + 1].y - walk[from].y);
    let is_corner = |&index: &usize| index == 0 || index + 1 == walk.len() || step(index - 1) != step(index);
    (0..walk.len()).filter(is_corner).map(|index| walk[index].centre()).collect()
}

pub fn length(points: &[Point]) -> f64 {
    points.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
}

//! The ways that routes take on a map with no towers.

use super::maze::{CUT_OFF, Grid};
use super::{Cell, Point, Route, RouteMode, TileMap};

/// The walk that a ground enemy takes, both ends included: among the shortest, the one that the rules prefer.
pub fn preferred_walk(tiles: &TileMap, from: Cell, to: Cell) -> Option<Vec<Cell>> {
    let is_open = |cell| tiles.get(cell).is_some_and(|tile| tile.is_walkable());
    if !(is_open(from) && is_open(to)) {
        return None;
    }
    let (grid, mut field) = (Grid::new(tiles), Vec::new());
    let (start, target) = (grid.node(from), grid.node(to));
    grid.flood(target, &[start], &mut field, &mut Vec::new());
    let walk = std::iter::successors(Some(start), |&node| (node != target).then(|| grid.step(&field, node)));
    (field[start] < CUT_OFF).then(|| walk.map(|node| grid.cell(node)).collect())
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

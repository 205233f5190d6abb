//! Keeping roads and routes in step: one from the other, either way round.

use super::shapes::{self, Area};
use crate::editor::ids;
use crate::level::{Cell, Level, Place, Point, Route, RouteMode, Tile, TileMap, routes};
use pathfinding::prelude::astar;
use std::collections::{HashSet, VecDeque};

/// Returns the new route's index.
pub fn add_route(level: &mut Level, route: Route) -> usize {
    let usual = if level.routes.is_empty() { "main" } else { "route" };
    let wanted = if route.id.is_empty() { usual } else { &route.id };
    let id = ids::fresh(level, Place::Route(0), wanted);
    level.routes.push(Route { id, ..route });
    level.routes.len() - 1
}

fn cells_along(way: &[Point]) -> impl Iterator<Item = Cell> {
    way.windows(2).flat_map(|leg| shapes::line(leg[0], leg[1]))
}

/// Lays road under the way that walkers take. A blocked maze route gets straight roads between its points.
pub fn pave(level: &mut Level, route: usize) {
    let route = &level.routes[route];
    let way = routes::ground_path(&level.tiles, route).unwrap_or_else(|| route.points.clone());
    cells_along(&way).for_each(|cell| level.tiles.set(cell, Tile::Road));
}

/// Turns all grass into field, which a maze's walkers can cross and its player can build on.
pub fn open_field(level: &mut Level) {
    let grass: Vec<_> = level.tiles.iter().filter(|(_, tile)| *tile == Tile::Grass).collect();
    grass.into_iter().for_each(|(cell, _)| level.tiles.set(cell, Tile::Field));
}

/// The shortest walk on road, and among those the one with the fewest turns.
fn walk(tiles: &TileMap, from: Cell, to: Cell) -> Option<Vec<Cell>> {
    const STEP: u64 = 1 << 20;
    let is_road = |cell| tiles.get(cell) == Some(Tile::Road);
    let steps = |&(cell, heading): &(Cell, Option<usize>)| {
        let onward = cell.neighbours().into_iter().zip(0..).filter(move |&(next, _)| is_road(next));
        onward.map(move |(next, way)| ((next, Some(way)), STEP + u64::from(heading.is_some_and(|it| it != way))))
    };
    let estimate = |(cell, _): &(Cell, _)| u64::from(cell.x.abs_diff(to.x) + cell.y.abs_diff(to.y)) * STEP;
    let (states, _) = astar(&(from, None), steps, estimate, |(cell, _)| *cell == to).filter(|_| is_road(from))?;
    Some(states.into_iter().map(|(cell, _)| cell).collect())
}

/// Lays a route's legs along the road between its points.
pub fn follow(level: &mut Level, route: usize) -> Result<(), String> {
    let (tiles, route) = (&level.tiles, &mut level.routes[route]);
    let mut points: Vec<_> = route.points.first().copied().into_iter().collect();
    let last = Area::of_map(tiles).max;
    // A spawn or goal past the edge joins the road where that meets the edge.
    let entry =
        |point: Point| Cell::new(point.nearest_cell().x.clamp(0, last.x), point.nearest_cell().y.clamp(0, last.y));
    for (leg, number) in route.points.windows(2).zip(1..) {
        let no_road = || format!("no road leads from point {number} to point {}", number + 1);
        points.extend(routes::corners(&walk(tiles, entry(leg[0]), entry(leg[1])).ok_or_else(no_road)?));
    }
    points.extend(route.points.last());
    points.dedup();
    route.points = points;
    Ok(())
}

/// The end of the road that is farthest from all of `sources`, with its distance. An end at the map's edge is
/// preferred, unless the road goes on much farther inland.
fn far_end(tiles: &TileMap, sources: impl IntoIterator<Item = Cell>) -> Option<(Cell, u32)> {
    let mut seen = vec![false; tiles.tiles().len()];
    let mut enter = |cell| {
        tiles.index(cell).is_some_and(|at| tiles.tiles()[at] == Tile::Road && !std::mem::replace(&mut seen[at], true))
    };
    let mut queue: VecDeque<_> = sources.into_iter().filter(|&cell| enter(cell)).map(|cell| (cell, 0)).collect();
    let (mut farthest, mut farthest_at_edge) = (None, None);
    while let Some((cell, distance)) = queue.pop_front() {
        queue.extend(cell.neighbours().into_iter().filter(|&next| enter(next)).map(|next| (next, distance + 1)));
        farthest = Some((cell, distance));
        if cell.neighbours().into_iter().any(|next| tiles.index(next).is_none()) {
            farthest_at_edge = farthest;
        }
    }
    let (cell, distance) = farthest?;
    let is_dead_end = cell.neighbours().into_iter().filter(|&next| tiles.get(next) == Some(Tile::Road)).count() == 1;
    farthest_at_edge.filter(|&(_, to_edge)| !is_dead_end && to_edge * 2 > distance).or(farthest)
}

/// Whether there is road enough for [`trace`] to lay a first route along.
pub fn has_road(tiles: &TileMap) -> bool {
    let is_road = |cell| tiles.get(cell) == Some(Tile::Road);
    tiles.iter().any(|(cell, tile)| tile == Tile::Road && cell.neighbours().into_iter().any(is_road))
}

/// Adds a route along the longest road that has none, or from a branch to the goal that the rest of its road leads to.
pub fn trace(level: &mut Level) -> Result<usize, String> {
    // On a wide road, the tiles beside a route are no branch.
    const SHORTEST_BRANCH: u32 = 3;
    let tiles = &level.tiles;
    let ways: Vec<_> = level.routes.iter().filter_map(|route| routes::ground_path(tiles, route)).collect();
    let taken: Vec<_> =
        ways.iter().flat_map(|way| cells_along(way)).filter(|&cell| tiles.index(cell).is_some()).collect();
    let mut seen: HashSet<_> = HashSet::new();
    let taken_set: HashSet<_> = taken.iter().collect();
    let mut longest = Vec::new();
    for (cell, tile) in tiles.iter() {
        if tile == Tile::Road && seen.insert(cell) {
            let road: Vec<_> = pathfinding::prelude::bfs_reach(cell, |cell| {
                cell.neighbours().into_iter().filter(|&next| tiles.get(next) == Some(Tile::Road))
            })
            .collect();
            seen.extend(&road);
            if road.len() > longest.len().max(1) && !road.iter().any(|cell| taken_set.contains(cell)) {
                longest = road;
            }
        }
    }
    let branch = far_end(tiles, taken.iter().copied()).filter(|&(_, distance)| distance >= SHORTEST_BRANCH);
    let from_branch = branch.and_then(|(start, _)| {
        let ends =
            ways.iter().filter_map(|way| cells_along(way).filter(|&it| tiles.get(it) == Some(Tile::Road)).last());
        ends.into_iter().find_map(|goal| walk(tiles, start, goal))
    });
    let along_new_road = || {
        let (one_end, _) = far_end(tiles, longest.first().copied())?;
        let (other_end, _) = far_end(tiles, [one_end])?;
        // Enemies come in at the edge, and otherwise from the left.
        let rank =
            |cell: &Cell| (cell.neighbours().into_iter().all(|next| tiles.index(next).is_some()), cell.x, cell.y);
        let (spawn, goal) = if rank(&one_end) < rank(&other_end) { (one_end, other_end) } else { (other_end, one_end) };
        walk(tiles, spawn, goal)
    };
    let reason = if seen.len() < 2 { "paint a road first" } else { "every road has a route already" };
    let cells = from_branch.or_else(along_new_road).ok_or(reason)?;
    Ok(add_route(level, Route { points: routes::corners(&cells), mode: RouteMode::Waypoints, ..Route::default() }))
}

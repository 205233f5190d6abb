//! Routes for maps that have none drawn: from spawns to goals, over a road or an open field.

use super::Meaning;
use super::ground::Ground;
use super::imported_map::{EMPTY, ImportedMap};
use super::region::{FAR, Region};
use super::road::{self, Ends};
use crate::level::{Cell, Route, RouteMode, limits, routes};
use std::collections::BTreeSet;

#[derive(Clone, Debug)]
pub struct Marker {
    pub cell: Cell,
    /// Pairs a spawn with a goal, and names their route.
    pub tag: String,
}

impl From<Cell> for Marker {
    fn from(cell: Cell) -> Self {
        Self { cell, tag: String::new() }
    }
}

/// One marker for each patch of tiles that mean a spawn, or a goal.
pub fn marker_tiles(ground: &Ground, meaning: Meaning) -> Vec<Marker> {
    let patches = Region::of(ground, |index| ground.marks[index] == Some(meaning)).pieces();
    patches.iter().map(|patch| ground.cell(patch[patch.len() / 2]).into()).collect()
}

fn walkable(ground: &Ground) -> Region {
    Region::of(ground, |index| ground.tile(index).is_walkable())
}

/// The error says what the user must add.
pub fn find(
    ground: &mut Ground,
    mut spawns: Vec<Marker>,
    mut goals: Vec<Marker>,
    guesses: &mut Vec<String>,
) -> Result<Vec<Route>, String> {
    if spawns.len().max(goals.len()) > limits::ROUTES {
        return Err(format!("the map has more spawns or goals than the limit of {} routes", limits::ROUTES));
    }
    let indices =
        |ground: &Ground, markers: &[Marker]| markers.iter().map(|m| ground.index(m.cell)).collect::<Vec<_>>();
    let ends = Ends { spawns: indices(ground, &spawns), goals: indices(ground, &goals) };
    let has_way = |ground: &Ground| ground.has(Meaning::ROAD) || ground.has(Meaning::FIELD);
    if !has_way(ground) {
        guess_road(ground, &ends, guesses);
    }
    guess_walls(ground, guesses);
    if spawns.is_empty() || goals.is_empty() {
        find_ends(ground, &mut spawns, &mut goals, guesses)?;
    } else if !has_way(ground) {
        guess_field(ground, &ends.all(), guesses);
    }
    spawns.iter_mut().chain(&mut goals).for_each(|marker| put_on_the_way(ground, marker, guesses));
    if pair(ground, &spawns, &goals).is_err() {
        open_all_ground(ground, guesses);
    }
    let pairs = pair(ground, &spawns, &goals)?;
    Ok(lay_routes(ground, &pairs, guesses))
}

fn keys(map: &ImportedMap, swatches: &BTreeSet<u16>) -> String {
    let keys: Vec<_> = swatches.iter().take(8).map(|&s| format!("`{}`", map.swatches[usize::from(s)].key)).collect();
    keys.join(", ") + if swatches.len() > keys.len() { " and more" } else { "" }
}

fn assign(ground: &mut Ground, swatches: &BTreeSet<u16>, region: &Region, meaning: Meaning) {
    swatches.iter().for_each(|&swatch| ground.meanings[usize::from(swatch)] = Some(meaning));
    for index in region.indices() {
        if matches!(ground.marks[index], None | Some(Meaning::GRASS)) {
            ground.marks[index] = Some(meaning);
        }
    }
}

fn guess_road(ground: &mut Ground, ends: &Ends, guesses: &mut Vec<String>) {
    if let Some(road) = road::by_shape(ground, ends) {
        let keys = keys(ground.map, &road.swatches);
        guesses.push(format!("Tile {keys} in the layer `{}` is road, going by its long, thin shape.", road.layer));
        assign(ground, &road.swatches, &road.region, Meaning::ROAD);
    }
}

/// The top layer that covers the map, with its unexplained kinds of tile.
fn base_layer<'a>(ground: &Ground<'a>) -> Option<(&'a [u16], Vec<u16>)> {
    let base = ground.layers.iter().rfind(|used| used.is_plain() && (used.is_full || ground.layers.len() == 1))?;
    Some((&base.layer.cells, road::unexplained(ground, base).into_iter().map(|kind| kind.0).collect()))
}

/// Tiles that only frame the map, and the symbols that text maps use for walls, unless towers would have no other place.
fn guess_walls(ground: &mut Ground, guesses: &mut Vec<String>) {
    let Some((cells, kinds)) = base_layer(ground) else { return };
    let all = Region::of(ground, |_| true);
    let inland: BTreeSet<_> = all.indices().filter(|&index| !all.is_on_edge(index)).map(|index| cells[index]).collect();
    let is_wall = |&swatch: &u16| {
        let frames =
            !inland.contains(&swatch) && ground.counts[usize::from(swatch)] >= all.width.min(cells.len() / all.width);
        let is_wall_symbol = matches!(&*ground.map.swatches[usize::from(swatch)].key, "#" | "X" | "x" | "W" | "~");
        swatch != EMPTY && (frames || is_wall_symbol)
    };
    let walls: BTreeSet<_> = kinds.into_iter().filter(is_wall).collect();
    let region = Region::of(ground, |index| walls.contains(&cells[index]));
    if !walls.is_empty() && all.indices().any(|index| !region.holds[index] && ground.tile(index).is_buildable()) {
        guesses.push(format!("Tile {} is rock, since it looks like a wall.", keys(ground.map, &walls)));
        assign(ground, &walls, &region, Meaning::ROCK);
    }
}

/// The kinds of tile that the markers stand on, or else the commonest, if they join all the markers.
fn guess_field(ground: &mut Ground, markers: &[usize], guesses: &mut Vec<String>) {
    if let Some((cells, kinds)) = base_layer(ground) {
        let underfoot: BTreeSet<_> =
            markers.iter().map(|&index| cells[index]).filter(|cell| kinds.contains(cell)).collect();
        for swatches in [underfoot, kinds.into_iter().take(1).collect()] {
            let is_open = |index: usize| swatches.contains(&cells[index]) && ground.marks[index].is_none();
            let mut region = Region::of(ground, is_open);
            markers.iter().for_each(|&marker| region.holds[marker] = true);
            let steps = region.steps_from(&markers[..1]);
            if !swatches.is_empty() && markers.iter().all(|&marker| steps[marker] != FAR) {
                let keys = keys(ground.map, &swatches);
                guesses.push(format!("Tile {keys} is an open field, which enemies cross and towers may block."));
                return assign(ground, &swatches, &region, Meaning::FIELD);
            }
        }
    }
    open_all_ground(ground, guesses);
}

fn open_all_ground(ground: &mut Ground, guesses: &mut Vec<String>) {
    let unmarked = if ground.slots_only { Meaning::ROAD } else { Meaning::FIELD };
    for mark in &mut ground.marks {
        match mark {
            None | Some(Meaning::GRASS) => *mark = Some(unmarked),
            Some(Meaning::Slot) => *mark = Some(Meaning::FIELD),
            _ => {}
        }
    }
    guesses.push("No road joins the spawns to the goals, so enemies may cross all open ground.".into());
}

fn find_ends(
    ground: &Ground,
    spawns: &mut Vec<Marker>,
    goals: &mut Vec<Marker>,
    guesses: &mut Vec<String>,
) -> Result<(), String> {
    let lacking = match (spawns.is_empty(), goals.is_empty()) {
        (true, true) => "spawn or goal",
        (true, false) => "spawn",
        _ => "goal",
    };
    let way = walkable(ground);
    let pieces = way.pieces();
    let longest = pieces.first().map(Vec::len).filter(|&length| length > 1 && ground.has(Meaning::ROAD));
    let longest = longest.ok_or_else(|| format!("the map shows no route, no road and no {lacking}"))?;
    let marker = |index| Marker::from(ground.cell(index));
    let far_end = |from: &Marker| marker(way.squared_off(way.farthest_from(ground.index(from.cell))));
    match (&spawns[..], &goals[..]) {
        ([], []) => {
            // Scraps of road elsewhere on the map are scenery.
            for piece in pieces.iter().filter(|piece| 2 * piece.len() > longest).take(limits::ROUTES) {
                let mut ends = way.ends(piece[0]);
                order_by_own_numbers(ground, &mut ends);
                goals.extend(ends.pop().filter(|_| !ends.is_empty()).map(marker));
                spawns.extend(ends.into_iter().map(marker));
            }
            spawns.truncate(limits::ROUTES);
        }
        ([], [goal, ..]) => {
            let steps = way.steps_from(&[ground.index(goal.cell)]);
            let ends = way.ends(ground.index(goal.cell)).into_iter().filter(|&end| steps[end] > 3);
            spawns.extend(ends.take(limits::ROUTES).map(marker));
        }
        ([spawn, ..], _) => goals.push(far_end(spawn)),
    }
    if spawns.is_empty() || goals.is_empty() {
        return Err(format!("the map marks no {lacking}, and its road has no clear ends"));
    }
    guesses.push(format!("The map marks no {lacking}, so the road's ends were taken. The direction may be wrong."));
    Ok(())
}

/// Where a grid gives each end of its road a number of its own, such as 2 and 3, the lower is the start.
fn order_by_own_numbers(ground: &Ground, ends: &mut [usize]) {
    let [only] = &ground.layers[..] else { return };
    let own_number = |&end: &usize| {
        let swatch = usize::from(only.layer.cells[end]);
        ground.map.swatches[swatch].key.parse::<u8>().ok().filter(|&number| number < 10 && ground.counts[swatch] == 1)
    };
    if ends.iter().all(|end| own_number(end).is_some()) {
        ends.sort_by_key(own_number);
    }
}

/// A marker beside the way joins it, and one farther off moves to it.
fn put_on_the_way(ground: &mut Ground, marker: &mut Marker, guesses: &mut Vec<String>) {
    let (way, index) = (walkable(ground), ground.index(marker.cell));
    let distance = |&other: &usize| ground.cell(other).centre().distance_squared(marker.cell.centre()) as u64;
    match way.indices().filter(|&other| other != index).min_by_key(distance) {
        Some(nearest) if (2..=9).contains(&distance(&nearest)) && !way.holds[index] => {
            guesses.push(format!("Moved the marker at {} onto the road, at {}.", marker.cell, ground.cell(nearest)));
            marker.cell = ground.cell(nearest);
        }
        _ if !way.holds[index] => ground.marks[index] = Some(Meaning::ROAD),
        _ => {}
    }
}

/// Each spawn goes to the goal with its tag, or else to the nearest. A goal left over takes the nearest spawn.
fn pair<'m>(
    ground: &Ground,
    spawns: &'m [Marker],
    goals: &'m [Marker],
) -> Result<Vec<(&'m Marker, &'m Marker)>, String> {
    let way = walkable(ground);
    let best_of = |others: &'m [Marker], from: &Marker| {
        let steps = way.steps_from(&[ground.index(from.cell)]);
        let steps_to = |other: &Marker| steps[ground.index(other.cell)];
        let reached = others.iter().filter(|other| (1..FAR).contains(&steps_to(other)));
        reached.min_by_key(|other| (other.tag != from.tag, steps_to(other)))
    };
    let mut pairs = Vec::new();
    for spawn in spawns {
        let goal =
            best_of(goals, spawn).ok_or_else(|| format!("no way leads from the spawn {} to a goal", spawn.cell))?;
        pairs.push((spawn, goal));
    }
    for goal in goals {
        if pairs.len() < limits::ROUTES && pairs.iter().all(|pair| pair.1.cell != goal.cell) {
            pairs.extend(best_of(spawns, goal).map(|spawn| (spawn, goal)));
        }
    }
    Ok(pairs)
}

/// Where the road leaves no choice its corners become waypoints, so that flyers follow it too.
fn lay_routes(ground: &Ground, pairs: &[(&Marker, &Marker)], guesses: &mut Vec<String>) -> Vec<Route> {
    let tiles = ground.tiles();
    let walk = |pair: &(&Marker, &Marker)| routes::preferred_walk(&tiles, pair.0.cell, pair.1.cell).unwrap_or_default();
    let walks: Vec<_> = pairs.iter().map(walk).collect();
    let trodden: BTreeSet<_> = walks.iter().flatten().collect();
    let is_fixed = !ground.has(Meaning::FIELD) && trodden.len() * 10 >= walkable(ground).indices().count() * 8;
    let route = |(&(spawn, goal), walk): (&(&Marker, &Marker), &Vec<Cell>)| {
        let corners = Some(routes::corners(walk)).filter(|corners| is_fixed && corners.len() <= limits::ROUTE_POINTS);
        let (mode, points) = match corners {
            Some(corners) => (RouteMode::Waypoints, corners),
            None => (RouteMode::Pathfind, vec![spawn.cell.centre(), goal.cell.centre()]),
        };
        Route { id: spawn.tag.clone(), mode, points, ..Route::default() }
    };
    let how = if is_fixed { "follow the road" } else { "take the shortest way" };
    guesses.push(format!("No route is drawn, so enemies {how} from spawn to goal."));
    pairs.iter().zip(&walks).map(route).collect()
}

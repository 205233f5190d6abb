//! The shortest line of towers that leaves walkers no open way, on a level that allows sealing.

use crate::level::maze::{CUT_OFF, Grid};
use crate::level::{Cell, Level, Stat, Tile, UpgradeSet};
use std::collections::BTreeMap;

/// A longer fence is no plan for a player who thinks of one tower at a time.
const LONGEST: usize = 32;
/// A fence nearer to the goal than this leaves no room for the guns behind it.
const ROOM: u32 = 2;

#[derive(Clone, Debug)]
pub struct Fence {
    /// The one with the most hp for its gold.
    pub tower: usize,
    pub cells: Vec<Cell>,
}

impl Fence {
    /// Across the last leg of each of these routes.
    pub fn of(level: &Level, offered: &[usize], routes: &[usize]) -> Option<Self> {
        let rows = &level.preset.towers;
        let fits = |&tower: &usize| {
            let row = &rows[tower];
            row.has_hp()
                && row.size == 1
                && row.ground.contains(&Tile::Field)
                && !row.loadout(UpgradeSet::NONE).runs_out()
        };
        let toughness = |&tower: &usize| rows[tower].stats[&Stat::Hp] / (rows[tower].cost + 1) as f64;
        let towers = offered.iter().copied().filter(|_| level.sealing && !routes.is_empty()).filter(fits);
        let tower = towers.max_by(|a, b| toughness(a).total_cmp(&toughness(b)))?;
        let (grid, mut cells) = (Grid::new(&level.tiles), Vec::new());
        for &route in routes {
            let [.., from, to] = level.routes[route].points[..] else { return None };
            let (from, to) = (from.nearest_cell(), to.nearest_cell());
            cells.extend(standing(level, &grid, from, to).or_else(|| narrowest(level, &grid, from, to))?);
        }
        cells.sort_unstable();
        cells.dedup();
        (cells.len() <= LONGEST).then_some(Self { tower, cells })
    }
}

/// The level's own towers that face the walkers, if they close the way from the start.
fn standing(level: &Level, grid: &Grid, from: Cell, to: Cell) -> Option<Vec<Cell>> {
    let rows = level.built.iter().filter_map(|it| Some((level.preset.tower_index(&it.tower)?, it.at)));
    let walls = rows.flat_map(|(tower, at)| level.preset.towers[tower].tiles_from(at));
    let (mut walls, mut grid): (Vec<_>, _) =
        (walls.filter(|&cell| level.tiles.get(cell) == Some(Tile::Field)).collect(), grid.clone());
    walls.iter().for_each(|&wall| grid.set_open(grid.node(wall), false));
    let distances = grid.distances_to(grid.node(from));
    walls.retain(|&wall| grid.neighbours(grid.node(wall)).iter().any(|&next| distances[next] < CUT_OFF));
    (distances[grid.node(to)] >= CUT_OFF).then_some(walls)
}

/// Every way crosses all the tiles at one distance from the goal. These are the fewest such that can all be built on.
fn narrowest(level: &Level, grid: &Grid, from: Cell, to: Cell) -> Option<Vec<Cell>> {
    let distances = grid.distances_to(grid.node(to));
    let (mut rings, start) = (BTreeMap::<u32, Vec<Cell>>::new(), distances[grid.node(from)].min(CUT_OFF));
    for (cell, _) in level.tiles.iter() {
        let (node, distance) = (grid.node(cell), distances[grid.node(cell)]);
        let is_passed = || grid.neighbours(node).iter().any(|&next| distances[next] == distance + 1);
        if (ROOM..start).contains(&distance) && is_passed() {
            rings.entry(distance).or_default().push(cell);
        }
    }
    let is_stop = |cell| level.routes.iter().flat_map(|route| &route.points).any(|point| point.nearest_cell() == cell);
    let can_build = |&cell: &Cell| level.tiles.get(cell) == Some(Tile::Field) && !is_stop(cell);
    rings.into_values().filter(|ring| ring.iter().all(can_build)).min_by_key(Vec::len)
}

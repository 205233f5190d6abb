//! Plans several towers at once so that, as walls, they lead walkers the long way past the guns.

use super::catalogue::Variant;
use super::survey::Survey;
use crate::level::maze::{CUT_OFF, Grid};
use crate::level::{Cell, Point, Tile, routes};
use crate::sim::{Dice, Footprint};
use std::ops::Range;

/// A tower, for the purpose of planning walls.
#[derive(Clone, Copy, Debug)]
pub struct Gun {
    pub range: f64,
    pub dps: f64,
    pub size: i32,
}

impl Gun {
    /// Its matchups have been studied.
    pub fn of(variant: &Variant) -> Self {
        let dps =
            variant.matchups.iter().map(|matchup| matchup.dps).sum::<f64>() / variant.matchups.len().max(1) as f64;
        Self { range: variant.reach.range, dps, size: variant.reach.size }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Blueprint {
    /// Those yet to be built, the most urgent last.
    pub walls: Vec<Cell>,
    pub wall_size: i32,
    /// The share by which each wall lengthens the walk under fire, on average.
    pub stretch: f64,
    /// The fire that walkers pass through, as a factor on what the same gold would buy beside their old ways.
    pub advantage: f64,
    /// Each maze track's index, and its corners once all the walls stand.
    pub ways: Vec<(usize, Vec<Point>)>,
}

/// A maze in the mind: where the walls are, and how much fire falls on each tile.
#[derive(Clone)]
pub struct MazePlanner<'a> {
    survey: &'a Survey,
    grid: Grid,
    fire: Vec<f64>,
    /// The sum of dps times range over the towers that stand.
    firepower: f64,
    /// Each maze track's index, and its points as nodes.
    routes: Vec<(usize, Vec<usize>)>,
    targets: Vec<usize>,
    /// By target: the nodes that walkers set out for it from, and its field.
    starts: Vec<Vec<usize>>,
    fields: Vec<Vec<u32>>,
    queue: Vec<u32>,
    /// The nodes walked, route after route, as of the last `trace`, and where among them each route's are.
    walked: Vec<usize>,
    walks: Vec<Range<usize>>,
}

/// Gold that need not go into walls does this much more, since it may buy any tower, site or upgrade.
const FREE_CHOICE: f64 = 1.3;

/// The share of fire that the first trials may give up, to get out of a poor maze.
const MOST_SLACK: f64 = 0.14;
/// A longer range is taken for this one. It covers most ways alike, and marking it would be slow.
const MOST_RANGE: f64 = 12.0;
/// The tiles that one change looks at for a place to begin.
const MOST_STARTS: usize = 12;
/// The share of walls drawn beside another that take its place, which shifts a wall without changing the count.
const SHIFTING: f64 = 0.6;
/// The share of changes that draw a line. A single wall seldom turns walkers in the open.
const LINES: f64 = 0.25;

const DIRECTIONS: [(i32, i32); 8] = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)];

impl<'a> MazePlanner<'a> {
    /// With the towers that stand.
    pub fn new(survey: &'a Survey, towers: impl Iterator<Item = (Cell, Gun)>) -> Option<Self> {
        let grid = survey.maze.clone()?;
        let nodes =
            |route: usize| survey.level().routes[route].points.iter().map(|p| grid.node(p.nearest_cell())).collect();
        let routes: Vec<(usize, Vec<_>)> = survey
            .tracks
            .iter()
            .enumerate()
            .filter_map(|(index, track)| Some((index, nodes(track.maze_route?))))
            .collect();
        let mut targets: Vec<_> = routes.iter().flat_map(|route| route.1[1..].iter().copied()).collect();
        targets.sort_unstable();
        targets.dedup();
        let legs = || routes.iter().flat_map(|route| route.1.windows(2));
        let starts = targets.iter().map(|&to| legs().filter(|leg| leg[1] == to).map(|leg| leg[0]).collect()).collect();
        let (fire, fields) = (vec![0.0; grid.node_count()], vec![Vec::new(); targets.len()]);
        let (firepower, queue, walked, walks) = Default::default();
        let mut planner = Self { survey, grid, fire, firepower, routes, targets, starts, fields, queue, walked, walks };
        for (cell, gun) in towers {
            planner.mark(cell, gun, 1.0);
            planner.firepower += gun.dps * gun.range;
        }
        Some(planner)
    }

    /// The work of one `trace`, in tiles searched.
    pub fn work(&self) -> usize {
        self.grid.node_count() * self.targets.len()
    }

    /// Puts a tower on a tile with `sign` 1, and takes it off with -1.
    pub fn mark(&mut self, cell: Cell, gun: Gun, sign: f64) {
        let tiles = &self.survey.level().tiles;
        for cell in
            (Footprint { corner: cell, size: gun.size }).cells().filter(|&cell| tiles.get(cell) == Some(Tile::Field))
        {
            self.grid.set_open(self.grid.node(cell), sign < 0.0);
        }
        let range = gun.range.min(MOST_RANGE);
        for y in (cell.y - range as i32).max(0)..=(cell.y + range as i32).min(tiles.height() as i32 - 1) {
            let half = (range * range - f64::from((y - cell.y).pow(2))).sqrt() as i32;
            let [first, last] = [(cell.x - half).max(0), (cell.x + half).min(tiles.width() as i32 - 1)]
                .map(|x| self.grid.node(Cell::new(x, y)));
            self.fire[first..=last].iter_mut().for_each(|fire| *fire += sign * gun.dps);
        }
    }

    /// The fire that walkers pass through, as a mean that the easiest route pulls down. `None` if a route is cut.
    /// `everywhere` is added on every tile, for guns that are yet to come.
    pub fn trace(&mut self, everywhere: f64) -> Option<f64> {
        for ((field, &target), starts) in self.fields.iter_mut().zip(&self.targets).zip(&self.starts) {
            self.grid.flood(target, starts, field, &mut self.queue);
            if starts.iter().any(|&start| field[start] >= CUT_OFF) {
                return None;
            }
        }
        self.walked.clear();
        self.walks.clear();
        for (_, stops) in &self.routes {
            let (mut node, first) = (stops[0], self.walked.len());
            self.walked.push(node);
            for stop in &stops[1..] {
                let field = &self.fields[self.targets.partition_point(|target| target < stop)];
                while node != *stop {
                    node = self.grid.step(field, node);
                    self.walked.push(node);
                }
            }
            self.walks.push(first..self.walked.len());
        }
        Some(self.fire_met(everywhere))
    }

    /// Each maze track's index, and the nodes that its walkers took in the last `trace`.
    fn walks(&self) -> impl Iterator<Item = (usize, &[usize])> {
        self.routes.iter().zip(&self.walks).map(|(route, walk)| (route.0, &self.walked[walk.clone()]))
    }

    fn fire_met(&self, everywhere: f64) -> f64 {
        let (mut traffic, mut ease) = (0.0, 0.0);
        for (track, walk) in self.walks() {
            let fire = walk[1..].iter().fold(1e-9, |fire, &node| fire + (self.fire[node] + everywhere));
            let weight = self.survey.tracks[track].traffic + 1e-9;
            (traffic, ease) = (traffic + weight, ease + weight / fire);
        }
        traffic / ease
    }

    fn ways(&self) -> Vec<(usize, Vec<Point>)> {
        let corners = |walk: &[usize]| routes::corners(&Vec::from_iter(walk.iter().map(|&node| self.grid.cell(node))));
        self.walks().map(|(track, walk)| (track, corners(walk))).collect()
    }

    fn can_wall(&self, corner: Cell, size: i32) -> bool {
        Footprint { corner, size }.cells().all(|cell| {
            self.survey.level().tiles.get(cell) == Some(Tile::Field)
                && self.grid.is_open(self.grid.node(cell))
                && !self.routes.iter().any(|route| route.1.contains(&self.grid.node(cell)))
        })
    }

    /// Anneals a set of up to `count` walls for `trials` steps.
    pub fn plan(&mut self, count: usize, gun: Gun, trials: usize, dice: &mut Dice) -> Blueprint {
        let everywhere = gun.dps;
        let Some(before) = self.trace(everywhere) else { return Blueprint::default() };
        let cover = self.usual_cover() * gun.range;
        let (mut walls, mut score, mut walked) = (Vec::new(), before, self.walked.clone());
        let mut best = (before, Vec::new());
        let mut old_walls = Vec::new();
        for trial in 0..trials {
            old_walls.clone_from(&walls);
            self.vary(&mut walls, &walked, count, gun, dice);
            let slack = MOST_SLACK * (1.0 - trial as f64 / trials as f64) * dice.fraction() * dice.fraction();
            if walls == old_walls {
                continue;
            }
            match self.trace(everywhere).filter(|&new| new >= score * (1.0 - slack)) {
                Some(new) => {
                    score = new;
                    walked.clone_from(&self.walked);
                    if new > best.0 {
                        best = (new, walls.clone());
                    }
                }
                None => self.redraw(&mut walls, &old_walls, gun),
            }
        }
        self.redraw(&mut walls, &best.1, gun);
        let after = self.trace(everywhere).unwrap_or(before);
        let ways = self.ways();
        // What the same gold would deal if walkers kept their old way.
        let unbent = before + walls.len() as f64 * gun.dps * cover * FREE_CHOICE;
        let stretch = (after / unbent - 1.0).max(0.0) / walls.len().max(1) as f64;
        if walls.len() * walls.len() <= 2 * trials {
            self.rank(&mut walls, gun, everywhere);
        }
        Blueprint { walls, wall_size: gun.size, stretch, advantage: after / unbent, ways }
    }

    /// The tiles of the way that a gun covers for each tile of its range: more than beside a straight road, once the
    /// way winds past the towers that stand.
    fn usual_cover(&self) -> f64 {
        let of_standing = if self.firepower > 0.0 { self.fire_met(0.0) / self.firepower } else { 0.0 };
        of_standing.max(2.0 / (self.routes.len() as f64).sqrt())
    }

    /// Puts first the walls that would be missed least, since the gold for them may be slow to come.
    fn rank(&mut self, walls: &mut [Cell], gun: Gun, everywhere: f64) {
        for first in 0..walls.len() {
            let without = |index: usize| {
                self.mark(walls[index], gun, -1.0);
                let score = self.trace(everywhere).unwrap_or(0.0);
                self.mark(walls[index], gun, 1.0);
                (index, score)
            };
            let least_missed = (first..walls.len()).map(without).max_by(|a, b| a.1.total_cmp(&b.1));
            walls.swap(first, least_missed.map_or(first, |(index, _)| index));
            self.mark(walls[first], gun, -1.0);
        }
    }

    fn redraw(&mut self, walls: &mut Vec<Cell>, wanted: &[Cell], gun: Gun) {
        walls.iter().filter(|wall| !wanted.contains(wall)).for_each(|&wall| self.mark(wall, gun, -1.0));
        wanted.iter().filter(|wall| !walls.contains(wall)).for_each(|&wall| self.mark(wall, gun, 1.0));
        wanted.clone_into(walls);
    }

    /// Draws a wall or a line of them, across the way or beside another, and rubs out as many as that puts over the count.
    fn vary(&mut self, walls: &mut Vec<Cell>, walked: &[usize], count: usize, gun: Gun, dice: &mut Dice) {
        let mut direction = || DIRECTIONS[dice.below(8)];
        let ((dx, dy), (nx, ny)) = (direction(), direction());
        let mut rubbed_out = None;
        let mut start = None;
        for _ in 0..MOST_STARTS {
            let (cell, moved) = match (dice.below(3), walls.len()) {
                (0, 1..) => {
                    let (index, stride) = (
                        dice.below(walls.len()),
                        if gun.size > 1 { 1 + dice.below(gun.size as usize) as i32 } else { 1 },
                    );
                    (
                        Cell::new(walls[index].x + nx * stride, walls[index].y + ny * stride),
                        dice.chance(SHIFTING).then_some(walls[index]),
                    )
                }
                _ => (self.grid.cell(walked[dice.below(walked.len())]), None),
            };
            // A wall that touches none is seldom in anyone's way.
            let touches = || {
                let beside = |at: i32, side: i32| at + if side > 0 { gun.size } else { side };
                DIRECTIONS
                    .iter()
                    .any(|&(x, y)| !self.grid.is_open(self.grid.node(Cell::new(beside(cell.x, x), beside(cell.y, y)))))
            };
            if self.can_wall(cell, gun.size) && (walls.is_empty() || touches()) {
                (start, rubbed_out) = (Some(cell), moved);
                break;
            }
        }
        let Some(start) = start else { return };
        if let Some(moved) = rubbed_out {
            walls.retain(|wall| *wall != moved);
            self.mark(moved, gun, -1.0);
        }
        let longest = if dice.chance(LINES) { (count - walls.len()).max(3).min(count) } else { 1 };
        let mut older = walls.len();
        for step in 0..=dice.below(longest) as i32 {
            let cell = Cell::new(start.x + dx * step * gun.size, start.y + dy * step * gun.size);
            if !self.can_wall(cell, gun.size) {
                break;
            }
            walls.push(cell);
            self.mark(cell, gun, 1.0);
        }
        while walls.len() > count {
            let rubbed = walls.remove(dice.below(older));
            older -= 1;
            self.mark(rubbed, gun, -1.0);
        }
    }
}

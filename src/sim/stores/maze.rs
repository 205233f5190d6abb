//! The maze as towers leave it, and the walks that it gives.

use crate::level::maze::{CUT_OFF, Grid};
use crate::level::{Cell, Point, TileMap};
use crate::sim::path::{Corner, Path};
use std::sync::Arc;

/// The most that the distance fields at hand may take. The largest map's take a megabyte each.
const FIELD_BYTES: usize = 4 << 20;

/// The square of tiles under a tower.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Footprint {
    /// Its north-west tile.
    pub corner: Cell,
    pub size: i32,
}

impl Footprint {
    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        let Self { corner, size } = self;
        (0..size).flat_map(move |y| {
            (0..size).map(move |x| Cell::new(corner.x.saturating_add(x), corner.y.saturating_add(y)))
        })
    }

    pub fn centre(self) -> Point {
        self.corner.centre().along(Point::new(0.5, 0.5), f64::from(self.size - 1))
    }
}

/// A route's points as nodes. Empty for a `Waypoints` route.
pub type Stops = Vec<usize>;

/// Each tile's distance to one point.
#[derive(Debug)]
struct Field {
    open: Vec<u32>,
    /// By ways that may cross towers with hp. Empty unless the level has `sealing`.
    crossing: Vec<u32>,
}

impl Field {
    /// The distances that a walker on this tile goes by, if it has a way.
    #[inline]
    fn followed(&self, node: usize) -> Option<&[u32]> {
        [&self.open, &self.crossing]
            .into_iter()
            .find(|field| field.get(node).is_some_and(|&d| d < CUT_OFF))
            .map(|f| &f[..])
    }
}

/// The way from a tile to one point.
#[derive(Debug, PartialEq)]
struct Walk {
    corners: Vec<Point>,
    steps: u32,
    /// How many steps more than its first tile's distance it takes, and how many of its corners come before it turns off.
    detour: u32,
    before_detour: usize,
}

#[derive(Clone, Debug)]
pub struct Maze {
    stops: Arc<[Stops]>,
    open: Arc<Grid>,
    crossing: Option<Arc<Grid>>,
    /// By route: the walk to each of its points after the first.
    legs: Vec<Vec<Arc<Walk>>>,
    /// Those last used, each with its target.
    fields: Vec<(usize, Arc<Field>)>,
}

impl Maze {
    /// With no legs until `lay_legs`.
    pub fn new(tiles: &TileMap, routes: impl Iterator<Item = Vec<Cell>>, sealing: bool) -> Self {
        let open = Arc::new(Grid::new(tiles));
        let stops: Arc<[Stops]> =
            routes.map(|points| points.into_iter().map(|cell| open.node(cell)).collect()).collect();
        let (legs, crossing) = (vec![Vec::new(); stops.len()], sealing.then(|| open.clone()));
        Self { stops, open, crossing, legs, fields: Vec::new() }
    }

    pub fn is_stop(&self, cell: Cell) -> bool {
        self.stops.iter().any(|stops| stops.contains(&self.open.node(cell)))
    }

    /// Puts a tower on field tiles. The legs are as they were.
    pub fn cover(&mut self, cells: &[Cell], can_be_crossed: bool) {
        self.set_open(cells, false, can_be_crossed);
    }

    pub fn uncover(&mut self, cells: &[Cell]) {
        self.set_open(cells, true, true);
    }

    fn set_open(&mut self, cells: &[Cell], is_open: bool, can_be_crossed: bool) {
        let crossing = self.crossing.as_mut().map(|grid| (grid, can_be_crossed));
        for (grid, is_open) in crossing.into_iter().chain([(&mut self.open, is_open)]) {
            let grid = Arc::make_mut(grid);
            cells.iter().for_each(|&cell| grid.set_open(grid.node(cell), is_open));
        }
        self.fields.clear();
    }

    /// Walks the routes' legs again, and tells whether each has a way. A wall changes only the legs that go over it, so
    /// where `walls` are given, no others are walked.
    pub fn lay_legs(&mut self, walls: Option<&[Cell]>) -> bool {
        let stops = self.stops.clone();
        for (route, stops) in stops.iter().enumerate() {
            for (leg, ends) in stops.windows(2).enumerate() {
                let old = self.legs[route].get(leg);
                if walls.zip(old).is_some_and(|(walls, old)| !walls.iter().any(|&wall| old.goes_over(wall))) {
                    continue;
                }
                let Some(walk) = self.walk(ends[0], ends[0], ends[1]) else { return false };
                match self.legs[route].get_mut(leg) {
                    Some(old) if **old == walk => {}
                    Some(old) => *old = Arc::new(walk),
                    None => self.legs[route].push(Arc::new(walk)),
                }
            }
        }
        true
    }

    /// Whether a route's way is the same as in the maze that this one was made from.
    pub fn keeps_way_of(&self, before: &Self, route: usize) -> bool {
        self.legs[route].iter().zip(&before.legs[route]).all(|(now, then)| Arc::ptr_eq(now, then))
    }

    fn field(&mut self, target: usize) -> Arc<Field> {
        if let Some((_, field)) = self.fields.iter().find(|(known, _)| *known == target) {
            return field.clone();
        }
        let crossing = self.crossing.as_ref().map_or(Vec::new(), |grid| grid.distances_to(target));
        let field = Arc::new(Field { open: self.open.distances_to(target), crossing });
        if self.fields.len() * self.open.node_count() * size_of::<u32>() >= FIELD_BYTES {
            self.fields.remove(0);
        }
        self.fields.push((target, field.clone()));
        field
    }

    /// The walk of one who steps from `from` to `to`, which may be the same.
    fn walk(&mut self, from: usize, to: usize, target: usize) -> Option<Walk> {
        let (field, grid) = (self.field(target), &self.open);
        let distance = field.followed(to)?[to];
        let mut walk = Walk { corners: Vec::with_capacity(16), steps: 0, detour: 0, before_detour: 0 };
        let (mut node, mut heading) = (to, to.wrapping_sub(from));
        while node != target {
            let next = grid.step(field.followed(node)?, node);
            let leaves_the_walls = field.open[node] >= CUT_OFF && field.open[next] < CUT_OFF;
            if next.wrapping_sub(node) != heading || leaves_the_walls {
                walk.corners.push(grid.cell(node).centre());
                heading = next.wrapping_sub(node);
            }
            if leaves_the_walls {
                walk.before_detour = walk.corners.len();
            }
            (node, walk.steps) = (next, walk.steps + 1);
        }
        walk.corners.push(grid.cell(node).centre());
        walk.detour = walk.steps - distance;
        Some(walk)
    }

    /// The steps from a tile to the goal by way of the route's point of index `point`, if it has a way.
    pub fn steps_left(&mut self, route: usize, point: u32, cell: Cell) -> Option<u32> {
        let (node, target) = (self.open.node(cell), self.stops[route][point as usize]);
        let steps = match self.field(target).open[node] {
            CUT_OFF.. => self.walk(node, node, target)?.steps,
            steps => steps,
        };
        Some(steps + self.legs[route][point as usize..].iter().map(|leg| leg.steps).sum::<u32>())
    }

    /// Whether a tile has a way to the route's point of index `point`.
    pub fn ways_to(&mut self, route: usize, point: u32) -> impl Fn(Cell) -> bool + use<> {
        let (field, grid) = (self.field(self.stops[route][point as usize]), self.open.clone());
        move |cell| field.followed(grid.node(cell)).is_some()
    }

    /// A route's way from its spawn.
    pub fn route_path(&self, route: usize) -> Path {
        self.path(route, 1, self.open.cell(self.stops[route][0]), &self.legs[route][0])
    }

    /// The way of a walker that steps from `from` to `to`, which may be the same, and is bound for `point`.
    pub fn path_from(&mut self, route: usize, point: u32, from: Cell, to: Cell) -> Option<Path> {
        let walk = self.walk(self.open.node(from), self.open.node(to), self.stops[route][point as usize])?;
        Some(self.path(route, point, from, &walk))
    }

    fn path(&self, route: usize, point: u32, from: Cell, first: &Walk) -> Path {
        let walks = || std::iter::once(first).chain(self.legs[route][point as usize..].iter().map(|leg| &**leg));
        let (mut corners, mut later) = (Vec::with_capacity(32), walks().map(|walk| walk.detour).sum::<u32>());
        for (walk, bound_for) in walks().zip(point..) {
            later -= walk.detour;
            let detour = |index| later + if index < walk.before_detour { walk.detour } else { 0 };
            corners.extend(walk.corners.iter().enumerate().map(|(index, &at)| Corner {
                at,
                bound_for,
                detour: detour(index),
            }));
        }
        Path::new(from.centre(), &corners)
    }
}

impl Walk {
    /// For a leg, whose first corner is its start.
    fn goes_over(&self, cell: Cell) -> bool {
        let between = |value: i32, one: f64, other: f64| (one.min(other)..=one.max(other)).contains(&value.into());
        self.corners
            .windows(2)
            .any(|ends| between(cell.x, ends[0].x, ends[1].x) && between(cell.y, ends[0].y, ends[1].y))
    }
}

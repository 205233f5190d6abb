//! The maze as towers change it: what may be built, and which way each walker then goes.

use super::lanes::{Lane, UNUSED};
use super::maze::{CUT_OFF, Fields, Grid};
use super::path::{Length, Path, TILE, TOLERANCE};
use super::{Game, Refusal, Tick};
use crate::level::{Cell, Point};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Maze {
    pub grid: Grid,
    /// `None` after a build that lay off every way and so changed none, until they are needed again.
    fields: Option<Fields>,
    /// The last tile tried, with the fields if it were built on. A plan that waits asks about the same tile again.
    trial: Option<(Cell, Fields)>,
}

impl Maze {
    pub fn new(grid: Grid, fields: Fields) -> Self {
        Self { grid, fields: Some(fields), trial: None }
    }
}

/// A walker's step, which it finishes whatever is built.
struct Stride {
    from: Cell,
    to: Cell,
    /// What is left of it.
    rest: Length,
    bound_for: u32,
}

impl Game {
    fn stride(&self, slot: usize) -> Stride {
        let path = &self.lanes[self.enemies[slot].lane as usize].path;
        let left = self.motions[slot].left(self.tick);
        let to_left = (left - TOLERANCE - 1).max(0) / TILE * TILE;
        let (segment, from_left) = (path.segment_ahead(left), path.length().min(to_left + TILE));
        let [from, to] = [from_left, to_left].map(|left| segment.position(left).nearest_cell());
        Stride { from, to, rest: (left - to_left).min(TILE), bound_for: segment.bound_for }
    }

    fn walkers(&self) -> impl Iterator<Item = usize> {
        let slots = self.living_slots().chain(self.unborn.iter().map(|&slot| slot as usize));
        slots.filter(|&slot| self.lanes[self.enemies[slot].lane as usize].in_maze)
    }

    /// Whether a route, or some walker that has left it, goes over the tile.
    fn is_on_a_way(&self, cell: Cell) -> bool {
        let lanes = self.lanes.iter().enumerate();
        let mut in_use =
            lanes.filter(|(index, lane)| lane.in_maze && (*index < self.rules.lanes.len() || lane.users > 0));
        in_use.any(|(_, lane)| lane.path.crosses(cell.centre()))
    }

    /// The fields as they would be with a tower on the tile, or `None` if it would change nobody's way.
    pub(super) fn try_blocking(&mut self, cell: Cell) -> Result<Option<Fields>, Refusal> {
        let is_on_a_way = self.is_on_a_way(cell);
        let Some(maze) = self.maze.as_mut().filter(|_| is_on_a_way) else { return Ok(None) };
        let fields = match maze.trial.take() {
            Some((tried, fields)) if tried == cell => fields,
            _ => {
                let node = maze.grid.node(cell);
                maze.grid.set_open(node, false);
                let fields = Fields::new(&maze.grid, &self.rules.maze_targets);
                maze.grid.set_open(node, true);
                fields
            }
        };
        maze.trial = Some((cell, fields.clone()));
        let is_whole = self.rules.routes.iter().all(|route| fields.is_whole(&route.stops));
        if is_whole { Ok(Some(fields)) } else { Err(Refusal::CutsRoute) }
    }

    /// A walker that keeps a tower off the tile: why, and the soonest tick by which it can have taken another step.
    pub(super) fn obstacle(&self, cell: Cell, fields: &Fields) -> Option<(Refusal, Tick)> {
        let grid = &self.maze.as_ref()?.grid;
        self.walkers().find_map(|slot| {
            let (stride, enemy) = (self.stride(slot), &self.enemies[slot]);
            let stops = &self.rules.routes[self.lanes[enemy.lane as usize].route].stops;
            let refusal = if stride.from == cell || stride.to == cell {
                Refusal::WalkerInTheWay
            } else if fields.toward(stops, stride.bound_for)[grid.node(stride.to)] >= CUT_OFF {
                Refusal::ShutsWalkerIn
            } else {
                return None;
            };
            let rest = (stride.rest - 2 * TOLERANCE).max(1);
            Some((refusal, self.tick + enemy.moves_to_cover(rest, self.motions[slot].step, self.tick)))
        })
    }

    /// For a build that walkers hold up: nothing changes before this tick, unless an enemy dies or leaks.
    pub(super) fn tick_that_may_clear(&mut self, cell: Cell) -> Tick {
        let fields = self.try_blocking(cell).ok().flatten();
        fields.and_then(|fields| self.obstacle(cell, &fields)).map_or(self.tick + 1, |(_, tick)| tick)
    }

    /// `fields` are those that `try_blocking` gave.
    pub(super) fn block(&mut self, cell: Cell, fields: Option<Fields>) {
        let Some(maze) = &mut self.maze else { return };
        maze.grid.set_open(maze.grid.node(cell), false);
        (maze.fields, maze.trial) = (fields.clone(), None);
        if let Some(fields) = fields {
            let cut: Vec<_> = self.lanes.iter().map(|lane| lane.in_maze && lane.path.crosses(cell.centre())).collect();
            self.reroute(&fields, &cut);
        }
    }

    pub(super) fn unblock(&mut self, cell: Cell) {
        let Some(maze) = &mut self.maze else { return };
        maze.grid.set_open(maze.grid.node(cell), true);
        (maze.fields, maze.trial) = (None, None);
        let changed: Vec<_> = self.lanes.iter().map(|lane| lane.in_maze).collect();
        if let Some(fields) = self.current_fields() {
            self.reroute(&fields, &changed);
        }
    }

    fn current_fields(&mut self) -> Option<Fields> {
        let maze = self.maze.as_mut()?;
        Some(maze.fields.get_or_insert_with(|| Fields::new(&maze.grid, &self.rules.maze_targets)).clone())
    }

    /// Each route's way for walkers, if these were the fields.
    pub(super) fn route_path(&self, route: usize, fields: &Fields) -> Option<Path> {
        let stops = &self.rules.routes[route].stops;
        Some(fields.path(&self.maze.as_ref()?.grid, stops, 1, stops.first()?.0, stops[0].0))
    }

    /// Lays the lanes marked as `changed` anew, and finds each of their walkers a lane.
    fn reroute(&mut self, fields: &Fields, changed: &[bool]) {
        let moves = self.tick;
        let mut displaced = Vec::new();
        for slot in self.walkers().filter(|&slot| changed[self.enemies[slot].lane as usize]) {
            let route = self.lanes[self.enemies[slot].lane as usize].route;
            let stride = self.stride(slot);
            displaced.push((self.left_after(route, &stride, fields), slot, route, stride));
        }
        for &(_, slot, ..) in &displaced {
            self.catch_up_shots(slot, moves);
        }
        for index in (0..changed.len()).filter(|&index| changed[index]) {
            let route = self.lanes[index].route;
            let path = if index < self.rules.lanes.len() { self.route_path(route, fields) } else { None };
            let lane = &mut self.lanes[index];
            let slots = lane.order.drain(..).map(|entry| entry.slot);
            self.free_slots.extend(slots.filter(|&slot| self.motions[slot as usize].is_gone()));
            (lane.users, lane.laid) = (0, UNUSED);
            if let Some(path) = path {
                lane.path = Arc::new(path);
            }
        }
        // From the back, so that a new lane serves all who are further along it.
        displaced.sort_unstable_by_key(|&(left, slot, ..)| (std::cmp::Reverse(left), slot));
        let lanes: Vec<_> =
            displaced.iter().map(|(left, _, route, stride)| self.join_lane(*route, stride, *left, fields)).collect();
        for ((left, slot, _, stride), lane) in displaced.into_iter().zip(lanes).rev() {
            let (enemy, motion) = (&mut self.enemies[slot], &mut self.motions[slot]);
            enemy.lane = lane as u32;
            motion.set(moves, left + stride.rest, motion.step);
            motion.segment = 0;
            if enemy.has_appeared {
                self.lanes[lane].insert(
                    slot as u32,
                    left + stride.rest,
                    enemy.full_step,
                    moves,
                    &mut self.lanes_version,
                );
                self.book_leak(slot, moves);
                self.replan_shots(slot, moves);
            }
        }
        if self.living > 0 {
            (0..self.towers.len()).for_each(|tower| self.wake_tower(tower, moves));
        }
    }

    /// The distance that a walker has left once it has finished its step.
    fn left_after(&self, route: usize, stride: &Stride, fields: &Fields) -> Length {
        let node = self.maze.as_ref().map_or(0, |maze| maze.grid.node(stride.to));
        Length::from(fields.steps_left(&self.rules.routes[route].stops, stride.bound_for, node)) * TILE
    }

    /// Counts a walker as a user of a lane that takes its step and then follows the fields.
    fn join_lane(&mut self, route: usize, stride: &Stride, left_after: Length, fields: &Fields) -> usize {
        let before = left_after + if stride.from == stride.to { 0 } else { TILE };
        let fits = |lane: &Lane| {
            let is_at = |left, cell| lane.path.position(left).nearest_cell() == cell;
            lane.in_maze
                && lane.route == route
                && lane.path.length() >= before
                // A lane's first step may be one that the fields no longer choose, so only a step may be matched to it.
                && (before > left_after || lane.path.length() > before)
                && is_at(before, stride.from)
                && is_at(left_after, stride.to)
                && lane.path.segment_ahead(before).bound_for == stride.bound_for
        };
        let lasting = self.rules.lanes.len();
        let known =
            self.lanes.iter().enumerate().position(|(index, lane)| (index < lasting || lane.users > 0) && fits(lane));
        let lane = known.unwrap_or_else(|| {
            let grid = &self.maze.as_ref().expect("only a maze has walkers to place").grid;
            let (from, to) = (grid.node(stride.from), grid.node(stride.to));
            self.open_lane(fields.path(grid, &self.rules.routes[route].stops, stride.bound_for, from, to), route, true)
        });
        self.lanes[lane].users += 1;
        lane
    }

    fn open_lane(&mut self, path: Path, route: usize, in_maze: bool) -> usize {
        let lane = Lane::new(Arc::new(path), route, in_maze);
        let unused = (self.rules.lanes.len()..self.lanes.len()).find(|&index| self.lanes[index].users == 0);
        match unused {
            Some(index) => self.lanes[index] = lane,
            None => self.lanes.push(lane),
        }
        unused.unwrap_or(self.lanes.len() - 1)
    }

    /// The lane on which a child of this enemy appears, and the distance that it has left there.
    pub(super) fn birthplace(&mut self, parent: usize, child: usize, moves: Tick) -> (usize, Length) {
        let (index, left) = (self.enemies[parent].lane as usize, self.motions[parent].left(moves));
        let Lane { route, in_maze, ref path, .. } = self.lanes[index];
        let level = self.rules.level();
        let walks_maze = !level.preset.enemies[child].flying && !self.rules.routes[route].stops.is_empty();
        if walks_maze == in_maze {
            return (index, left);
        }
        let (at, bound_for) = (path.position(left), path.segment_ahead(left).bound_for);
        if !walks_maze {
            let lane = self.open_lane(Path::through(at, &level.routes[route].points, bound_for as usize), route, false);
            return (lane, self.lanes[lane].path.length());
        }
        let fields = self.current_fields().expect("a route with stops has a maze");
        let cell = self.nearest_open(at, fields.toward(&self.rules.routes[route].stops, bound_for));
        let stride = Stride { from: cell, to: cell, rest: 0, bound_for };
        let left = self.left_after(route, &stride, &fields);
        let lane = self.join_lane(route, &stride, left, &fields);
        // Each child counts itself as it is made.
        self.lanes[lane].users -= 1;
        (lane, left)
    }

    /// The nearest tile with a way to the field's target, the first in row order.
    fn nearest_open(&self, at: Point, field: &[u32]) -> Cell {
        let (tiles, middle) = (&self.rules.level().tiles, at.nearest_cell());
        let grid = &self.maze.as_ref().expect("only a maze has fields").grid;
        let mut radius = 2;
        loop {
            let span = |middle: i32, size: usize| (middle - radius).max(0)..=(middle + radius).min(size as i32 - 1);
            let cells = span(middle.y, tiles.height())
                .flat_map(|y| span(middle.x, tiles.width()).map(move |x| Cell::new(x, y)));
            let open =
                cells.filter(|&cell| field[grid.node(cell)] < CUT_OFF).map(|cell| (cell, cell.centre().distance(at)));
            match open.reduce(|best, next| if next.1 < best.1 - crate::level::EPSILON { next } else { best }) {
                Some((cell, distance)) if distance < radius.into() => return cell,
                _ => radius *= 2,
            }
        }
    }
}

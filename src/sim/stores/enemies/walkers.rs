//! Moving walkers onto new lanes when their maze changes.

use super::lanes::UNUSED;
use super::{Enemies, Enemy, Lane, Place};
use crate::level::{Cell, Point};
use crate::sim::Tick;
use crate::sim::path::{Length, Path, TILE, TOLERANCE};
use crate::sim::stores::Handle;
use std::sync::Arc;

/// A walker's step, which it finishes whatever is built.
#[derive(Clone, Copy, Debug)]
pub struct Stride {
    pub route: usize,
    pub from: Cell,
    pub to: Cell,
    /// What is left of it.
    pub rest: Length,
    /// The index of the route's next point.
    pub bound_for: u32,
}

impl Enemies {
    pub fn stride(&self, walker: Handle<Enemy>, moves: Tick) -> Stride {
        let (Lane { path, route, .. }, left) = (self.lane_of(walker), self.place(walker, moves).left);
        let to_left = (left - TOLERANCE - 1).max(0) / TILE * TILE;
        let from_left = if left > TOLERANCE { path.length().min(to_left + TILE) } else { 0 };
        let segment = path.segment_ahead(left);
        let [from, to] = [from_left, to_left].map(|left| segment.position(left).nearest_cell());
        Stride {
            route: *route,
            from,
            to,
            rest: (left - to_left).min(from_left - to_left),
            bound_for: segment.bound_for,
        }
    }

    /// Those in a maze, the unborn included, each with the index of its lane.
    pub fn walkers(&self) -> impl Iterator<Item = (Handle<Enemy>, usize)> {
        let all = self.living().chain(self.unborn.iter().copied());
        all.map(|enemy| (enemy, self[enemy].lane as usize)).filter(|&(_, lane)| self.lanes[lane].in_maze)
    }

    /// The routes' own lanes through the maze, and those of walkers that have left them, each with its index.
    pub fn maze_lanes(&self) -> impl Iterator<Item = (usize, &Lane)> {
        let lanes = self.lanes.iter().enumerate();
        lanes.filter(|(index, lane)| lane.in_maze && (*index < self.lasting_lanes || lane.users > 0))
    }

    pub fn is_way(&self, point: Point) -> bool {
        self.maze_lanes().any(|(_, lane)| lane.path.crosses(point))
    }

    /// Empties a lane, whose walkers must then each be put down again, and gives a route's own lane its new path.
    pub fn clear_lane(&mut self, index: usize, path: Option<Path>) {
        let lane = &mut self.lanes[index];
        let slots = lane.order.drain(..).map(|entry| entry.slot);
        self.free.extend(slots.filter(|&slot| self.motions[slot as usize].is_gone()));
        (lane.users, lane.laid) = (0, UNUSED);
        self.lanes_version += 1;
        if let Some(path) = path {
            lane.path = Arc::new(path);
        }
    }

    /// A lane that takes this step, and has so much left after it.
    pub fn lane_with(&self, stride: &Stride, left_after: Length) -> Option<usize> {
        let before = left_after + if stride.from == stride.to { 0 } else { TILE };
        let fits = |lane: &Lane| {
            let is_at = |left, cell| lane.path.position(left).nearest_cell() == cell;
            lane.route == stride.route
                && lane.path.length() >= before
                // A lane's first step may be one that the maze no longer chooses, so only a step may be matched to it.
                && (before > left_after || lane.path.length() > before || before == 0)
                && is_at(before, stride.from)
                && is_at(left_after, stride.to)
                && lane.path.segment_ahead(before).bound_for == stride.bound_for
        };
        self.maze_lanes().find(|(_, lane)| fits(lane)).map(|(index, _)| index)
    }

    /// A passing lane, which lasts until its last user goes.
    pub fn open_lane(&mut self, path: Path, route: usize, in_maze: bool) -> usize {
        let lane = Lane::new(Arc::new(path), route, in_maze);
        let unused = (self.lasting_lanes..self.lanes.len()).find(|&index| self.lanes[index].users == 0);
        match unused {
            Some(index) => self.lanes[index] = lane,
            None => self.lanes.push(lane),
        }
        unused.unwrap_or(self.lanes.len() - 1)
    }

    /// Keeps a lane from being used for another path, until `release_lane` or `put_down`.
    pub fn reserve_lane(&mut self, lane: usize) {
        self.lanes[lane].users += 1;
    }

    pub fn release_lane(&mut self, lane: usize) {
        self.lanes[lane].users -= 1;
    }

    /// Puts a walker whose lane was cleared on one that was reserved for it.
    pub fn put_down(&mut self, id: Handle<Enemy>, Place { lane, left }: Place, moves: Tick) {
        let (enemy, motion) = (&mut self.enemies[id.index()], &mut self.motions[id.index()]);
        enemy.lane = lane as u32;
        motion.set(moves, left, motion.step);
        motion.segment = 0;
        if !motion.is_gone() {
            self.lanes[lane].insert(id.slot(), left, enemy.pace, moves, &mut self.lanes_version);
        }
    }
}

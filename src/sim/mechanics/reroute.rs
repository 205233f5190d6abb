//! The maze as towers change it: what may be built, and which way each walker then goes.

use crate::level::{Cell, EPSILON, Point};
use crate::sim::path::{Length, Path, TILE};
use crate::sim::stores::{Enemy, Footprint, Handle, Maze, Place, Stride, Turn};
use crate::sim::{Game, Refusal};

#[derive(Clone, Debug)]
pub struct Mazes {
    now: Maze,
    /// The last tower tried, by its footprint and whether it can be crossed, with the maze that it would leave unless
    /// it would cut a route. A plan that waits asks about the same tower again.
    trial: Option<((Footprint, bool), Option<Maze>)>,
}

impl Mazes {
    pub fn new(now: Maze) -> Self {
        Self { now, trial: None }
    }
}

impl Game {
    /// Whether walls can change only the ways that go over them. In a sealed maze, they change distances elsewhere too.
    fn walls_are_local(&self) -> bool {
        !self.rules.level().sealing && !self.is_exhaustive
    }

    /// Tells whether a tower there may change anyone's way. If so, the maze that it would leave is on trial.
    pub(super) fn try_blocking(&mut self, kind: usize, footprint: Footprint) -> Result<bool, Refusal> {
        let cells = if self.mazes.is_some() { self.rules.fields_under(footprint) } else { Vec::new() };
        if cells.iter().any(|&cell| self.rules.is_stop(cell)) {
            return Err(Refusal::RoutePoint);
        }
        let is_local = self.walls_are_local();
        let matters = cells.iter().any(|cell| !is_local || self.enemies.is_way(cell.centre()));
        let Some(mazes) = self.mazes.as_mut().filter(|_| matters) else { return Ok(false) };
        let tower = (footprint, self.rules.level().preset.towers[kind].has_hp());
        let (_, trial) = mazes.trial.take().filter(|(tried, _)| *tried == tower).unwrap_or_else(|| {
            let mut maze = mazes.now.clone();
            maze.cover(&cells, tower.1);
            (tower, maze.lay_legs(is_local.then_some(&cells)).then_some(maze))
        });
        mazes.trial.insert((tower, trial)).1.as_ref().map(|_| true).ok_or(Refusal::CutsRoute)
    }

    /// A walker that keeps the tower on trial off its tiles, with its step, and why.
    pub(in crate::sim) fn obstacle(&mut self, footprint: Footprint) -> Option<(Refusal, Handle<Enemy>, Stride)> {
        let (maze, cells) = (self.mazes.as_mut()?.trial.as_mut()?.1.as_mut()?, self.rules.fields_under(footprint));
        let mut walkers: Vec<_> =
            self.enemies.walkers().map(|(walker, _)| (walker, self.enemies.stride(walker, self.moves))).collect();
        if let Some(&(walker, stride)) =
            walkers.iter().find(|(_, stride)| cells.contains(&stride.from) || cells.contains(&stride.to))
        {
            return Some((Refusal::WalkerInTheWay, walker, stride));
        }
        // So that each point's distances are worked out once.
        walkers.sort_unstable_by_key(|(_, stride)| (stride.route, stride.bound_for));
        walkers.chunk_by(|a, b| (a.1.route, a.1.bound_for) == (b.1.route, b.1.bound_for)).find_map(|bound_alike| {
            let has_way = maze.ways_to(bound_alike[0].1.route, bound_alike[0].1.bound_for);
            let &(walker, stride) = bound_alike.iter().find(|(_, stride)| !has_way(stride.to))?;
            Some((Refusal::ShutsWalkerIn, walker, stride))
        })
    }

    /// Each route's way with the tower on trial.
    pub(in crate::sim) fn trial_way(&self, route: usize) -> Option<Path> {
        let maze = self.mazes.as_ref()?.trial.as_ref()?.1.as_ref()?;
        self.rules.routes[route].is_maze().then(|| maze.route_path(route))
    }

    /// `is_on_trial` is what `try_blocking` gave.
    pub(super) fn block(&mut self, kind: usize, footprint: Footprint, is_on_trial: bool) {
        let Some(mazes) = &mut self.mazes else { return };
        let cells = self.rules.fields_under(footprint);
        match mazes.trial.take().and_then(|(_, maze)| maze).filter(|_| is_on_trial) {
            Some(maze) => self.reroute(maze, Some(&cells)),
            None if cells.is_empty() => {}
            None => mazes.now.cover(&cells, self.rules.level().preset.towers[kind].has_hp()),
        }
    }

    pub(super) fn unblock(&mut self, footprint: Footprint) {
        let cells = self.rules.fields_under(footprint);
        let Some(mazes) = self.mazes.as_mut().filter(|_| !cells.is_empty()) else { return };
        let mut maze = mazes.now.clone();
        maze.uncover(&cells);
        maze.lay_legs(None);
        self.reroute(maze, None);
    }

    /// Takes up a changed maze: lays the lanes that it changes anew, and finds each of their walkers a lane.
    fn reroute(&mut self, mut maze: Maze, walls: Option<&[Cell]>) {
        let (Some(Mazes { now: before, .. }), moves) = (self.mazes.take(), self.moves) else { return };
        let own_lane = |route: usize| self.rules.routes[route].ground;
        let changed = self.enemies.maze_lanes().filter(|&(index, lane)| match walls {
            _ if !self.walls_are_local() => true,
            _ if index == own_lane(lane.route) => !maze.keeps_way_of(&before, lane.route),
            Some(walls) => walls.iter().any(|wall| lane.path.crosses(wall.centre())),
            None => true,
        });
        let changed: Vec<_> =
            changed.map(|(index, lane)| (index, (index == own_lane(lane.route)).then_some(lane.route))).collect();
        let is_changed = |lane| changed.binary_search_by_key(&lane, |changed| changed.0).is_ok();
        let displaced = self.enemies.walkers().filter(|&(_, lane)| is_changed(lane));
        let mut displaced: Vec<_> =
            displaced.map(|(walker, _)| (walker, self.enemies.stride(walker, moves), 0)).collect();
        displaced.sort_unstable_by_key(|(_, stride, _)| (stride.route, stride.bound_for));
        for (walker, stride, left) in &mut displaced {
            self.catch_up_shots(*walker);
            *left = left_after(&mut maze, stride);
        }
        for &(lane, route) in &changed {
            self.enemies.clear_lane(lane, route.map(|route| maze.route_path(route)));
        }
        // From the back, so that a new lane serves all who are further along it.
        displaced
            .sort_unstable_by_key(|&(walker, stride, left)| (stride.route, stride.bound_for, -left, walker.slot()));
        let mut places = Vec::with_capacity(displaced.len());
        for (_, stride, left) in &displaced {
            let lane = self.lane_for(&mut maze, stride, *left);
            self.enemies.reserve_lane(lane);
            places.push(Place { lane, left: left + stride.rest });
        }
        self.mazes = Some(Mazes::new(maze));
        for (&(walker, ..), place) in displaced.iter().zip(places).rev() {
            self.enemies.put_down(walker, place, moves);
            if !self.enemies.motion(walker).is_gone() {
                self.replan_shots(walker);
                self.agenda.wake(Turn::enemy(walker), self.tick);
            }
        }
        if !changed.is_empty() {
            self.wake_for_new_lanes();
        }
    }

    /// A lane that takes a walker's step and then follows the maze.
    fn lane_for(&mut self, maze: &mut Maze, stride: &Stride, left_after: Length) -> usize {
        self.enemies.lane_with(stride, left_after).unwrap_or_else(|| {
            let path = maze.path_from(stride.route, stride.bound_for, stride.from, stride.to);
            self.enemies.open_lane(path.expect("no tower may shut a walker in"), stride.route, true)
        })
    }

    /// Where a child or spawn of this kind appears, if its parent is at this place.
    pub(super) fn birthplace(&mut self, parent: Place, kind: usize) -> Place {
        let (lane, level) = (self.enemies.lane(parent.lane), self.rules.level());
        let (route, path) = (lane.route, &lane.path);
        let walks_maze = !level.preset.enemies[kind].flying && self.rules.routes[route].is_maze();
        if walks_maze == lane.in_maze {
            return parent;
        }
        let (at, bound_for) = (path.position(parent.left), path.segment_ahead(parent.left).bound_for);
        let Some(mut mazes) = self.mazes.take_if(|_| walks_maze) else {
            let lane = self.enemies.open_lane(
                Path::through(at, &level.routes[route].points, bound_for as usize),
                route,
                false,
            );
            return Place { lane, left: self.enemies.lane(lane).path.length() };
        };
        let cell = self
            .nearest_cell(at, f64::INFINITY, mazes.now.ways_to(route, bound_for))
            .expect("a route's point has a way");
        let stride = Stride { route, from: cell, to: cell, rest: 0, bound_for };
        let left = left_after(&mut mazes.now, &stride);
        let lane = self.lane_for(&mut mazes.now, &stride, left);
        self.mazes = Some(mazes);
        Place { lane, left }
    }

    /// The nearest tile that is wanted, the first in row order. One that lies beyond `reach` may be missed.
    pub(super) fn nearest_cell(&self, at: Point, reach: f64, is_wanted: impl Fn(Cell) -> bool) -> Option<Cell> {
        let (tiles, middle) = (&self.rules.level().tiles, at.nearest_cell());
        let reach = reach.min((tiles.width() + tiles.height()) as f64 + at.x.abs() + at.y.abs());
        let mut radius = 2;
        loop {
            let span = |middle: i32, size: usize| (middle - radius).max(0)..=(middle + radius).min(size as i32 - 1);
            let cells = span(middle.y, tiles.height())
                .flat_map(|y| span(middle.x, tiles.width()).map(move |x| Cell::new(x, y)));
            let wanted = cells.filter(|&cell| is_wanted(cell)).map(|cell| (cell, cell.centre().distance(at)));
            let nearest = wanted.reduce(|best, next| if next.1 < best.1 - EPSILON { next } else { best });
            if nearest.map_or(reach, |(_, distance)| distance.min(reach)) < radius.into() {
                return nearest.map(|(cell, _)| cell);
            }
            radius *= 2;
        }
    }
}

/// The distance that a walker has left once it has finished its step.
fn left_after(maze: &mut Maze, stride: &Stride) -> Length {
    Length::from(maze.steps_left(stride.route, stride.bound_for, stride.to).expect("no tower may shut a walker in"))
        * TILE
}

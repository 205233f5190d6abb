//! The ways that a level's routes take, kept between frames.

use super::canvas::{Projection, route_color};
use super::job::Job;
use crate::level::{Level, Point, Route, RouteMode, TileMap, routes};
use egui::{Context, Painter};

/// A search of more tiles than this, all legs together, could be felt in a frame.
const MOST_SEARCHED_AT_ONCE: usize = 40_000;

/// A blocked route has no way.
type Ways = Vec<Option<Vec<Point>>>;

/// The way that walkers take on each route of a map with no towers, found again only when tiles or routes change.
#[derive(Default)]
pub struct RouteWays {
    /// What the ways were, or are being, found for.
    asked: Option<(TileMap, Vec<Route>)>,
    ways: Ways,
    background: Option<Context>,
    search: Option<Job<Ways>>,
}

impl RouteWays {
    /// From now on a long search runs as a job, and the old ways stand in until it is done.
    pub fn never_block(&mut self, ctx: &Context) {
        self.background.get_or_insert_with(|| ctx.clone());
    }

    /// One for each route, and `None` for a blocked one.
    pub fn of(&mut self, level: &Level) -> &[Option<Vec<Point>>] {
        if let Some(ways) = self.search.as_mut().and_then(Job::latest) {
            (self.ways, self.search) = (ways, None);
        }
        let is_current =
            self.asked.as_ref().is_some_and(|(tiles, routes)| *tiles == level.tiles && *routes == level.routes);
        if !is_current && self.search.is_none() {
            let (tiles, routes) = self.asked.insert((level.tiles.clone(), level.routes.clone())).clone();
            let mazes = routes.iter().filter(|route| route.mode == RouteMode::Pathfind);
            let work = mazes.map(|route| route.points.len().saturating_sub(1) * tiles.tiles().len()).sum::<usize>();
            let find = move || routes.iter().map(|route| routes::ground_path(&tiles, route)).collect();
            match self.background.as_ref().filter(|_| work > MOST_SEARCHED_AT_ONCE) {
                Some(ctx) => self.search = Some(Job::spawn(ctx, move |_| find())),
                None => self.ways = find(),
            }
        }
        self.ways.resize(level.routes.len(), Some(Vec::new()));
        &self.ways
    }

    /// Every route as a player sees it: a faint trail from a gate to a goal.
    pub fn paint(&mut self, painter: &Painter, projection: Projection, level: &Level) {
        for (index, way) in self.of(level).iter().enumerate() {
            projection.trail(painter, way.as_deref().unwrap_or_default(), route_color(index).gamma_multiply(0.55));
        }
        projection.gates(painter, &level.routes);
    }
}

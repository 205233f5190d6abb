//! What a bot does where towers change the walkers' way: it builds a maze, seals the way, or only lines it.

use super::bot::Bot;
use super::sites::{Covers, Sites, Track, Vacancies};
use super::walls::{Blueprint, Gun, MazePlanner};
use crate::level::{Cell, Point, Tile, UpgradeSet};
use crate::sim::Game;

/// The tiles that a bot of full `mazing` searches for each wall that it plans.
const SEARCH_PER_WALL: f64 = 45_000.0;
/// On a map that takes more than this to search once, it tries fewer mazes, but not in proportion.
const USUAL_SEARCH: f64 = 2000.0;
/// The tiles searched in the time of one unit of work.
const TILES_A_WORK: f64 = 60.0;
const MOST_WALLS: f64 = 24.0;
/// The share of its gold that one plan takes, and the share of that if its walls hardly shoot.
const WALL_SHARE: f64 = 0.7;
const HARMLESS_SHARE: f64 = 0.4;
/// A wall counts as costing at least this share of the coming gold that would fall to its tiles.
const GROUND_SHARE: f64 = 0.25;

/// How far a bot has come with its walls.
#[derive(Clone, Debug, Default)]
pub struct Mazing {
    pub blueprint: Blueprint,
    /// Ranked for the planned ways, where those differ from the survey's.
    pub sites: Option<Sites>,
    /// The gold that must have passed through its hands before it plans again.
    next_plan: u64,
    /// Plans that came to nothing. Each doubles the wait for the next.
    failures: u32,
}

impl Bot {
    pub(super) fn seals(&self) -> bool {
        self.personality.seals && self.survey.fence.is_some()
    }

    /// Whether it seals, and a tower here would not reach the far side of the fence, where enemies stand.
    pub(super) fn misses_the_fence(&self, corner: Cell, variant: usize) -> bool {
        let reach = &self.defence.catalogue[variant].reach;
        let is_reached = |wall: &Cell| wall.centre().distance(reach.centre(corner)) + 1.0 <= reach.range;
        self.survey.fence.as_ref().is_some_and(|fence| self.personality.seals && !fence.cells.iter().any(is_reached))
    }

    /// The tower and tile that the fence wants next. Guns come first, since a fence alone kills nobody.
    pub(super) fn gap_in_the_fence(&self, game: &Game) -> Option<(usize, Cell)> {
        let fence = self.survey.fence.as_ref().filter(|_| self.personality.seals)?;
        let price = self.survey.level().preset.towers[fence.tower].cost * fence.cells.len() as u64;
        let gap = fence.cells.iter().find(|&&cell| !game.is_taken(cell))?;
        (game.tally().spent >= price.min(game.gold()).max(1)).then_some((fence.tower, *gap))
    }

    /// Plans more walls if it is time to.
    pub(super) fn consider_walls(&mut self, game: &Game) {
        let Mazing { blueprint, next_plan, .. } = &self.mazing;
        if self.survey.maze.is_none() || !blueprint.walls.is_empty() || game.tally().earned < *next_plan {
            return;
        }
        let plans = self.personality.traits.mazing > 0.0 && !self.seals();
        let blueprint = if plans { self.plan_walls(game) } else { None };
        self.mazing.failures = if blueprint.is_some() { 0 } else { (self.mazing.failures + 1).min(10) };
        let wait = (2 * self.cheapest_cost().max(1)) << self.mazing.failures;
        self.mazing.next_plan = if plans { game.tally().earned + wait } else { u64::MAX };
        self.mazing.blueprint = blueprint.unwrap_or_else(|| {
            let ways = self.tracks.iter().enumerate();
            let ways = ways.filter_map(|(index, track)| Some((index, game.ground_way(track.maze_route?))));
            Blueprint { ways: ways.collect(), ..Blueprint::default() }
        });
        self.keep_clear.fill(false);
        self.vacancies = Vacancies::default();
        for (track, corners) in std::mem::take(&mut self.mazing.blueprint.ways) {
            self.expect_way(track, &corners);
        }
        let fence = self.survey.fence.as_ref().filter(|_| self.personality.seals).map(|fence| fence.cells.clone());
        fence.into_iter().flatten().for_each(|cell| self.rule_out(cell));
        self.drop_lost_walls(game);
        self.size_up(game);
    }

    /// `None` if the same gold would do as much beside the ways that walkers take now.
    fn plan_walls(&mut self, game: &Game) -> Option<Blueprint> {
        let (survey, wall_cost) = (self.survey.clone(), self.cheapest_cost().max(1) as f64);
        let towers = self.defence.placements.iter().map(|it| (it.cell, Gun::of(&self.defence.catalogue[it.variant])));
        let mut planner = MazePlanner::new(&survey, towers)?;
        // Whatever goes on a wall's tile, the gold will buy about as much fire as it would in the best tower.
        let variants: Vec<_> = survey.offered.iter().map(|&kind| self.studied(kind, UpgradeSet::NONE)).collect();
        let variants = variants.iter().map(|&variant| &self.defence.catalogue[variant]);
        let variants = variants.filter(|variant| !variant.loadout.runs_out());
        let size = variants.clone().min_by_key(|variant| variant.loadout.cost).map_or(1, |variant| variant.reach.size);
        let guns = variants.clone().map(|variant| Gun {
            dps: Gun::of(variant).dps * wall_cost / variant.loadout.cost.max(1) as f64,
            size,
            ..Gun::of(variant)
        });
        let gun = guns.fold(Gun { range: 1.0, dps: 1e-6, size }, |best, gun| {
            if gun.dps * gun.range > best.dps * best.range { gun } else { best }
        });
        let are_harmless = { variants }
            .any(|variant| variant.loadout.cost as f64 <= wall_cost && Gun::of(variant).dps < HARMLESS_SHARE * gun.dps);
        let (wave, traits) = (self.wave.unwrap_or(0), &self.personality.traits);
        let soon = survey.gold_within(wave, 1);
        // What can be paid for now goes up at once, and so is never caught half built.
        let gold = WALL_SHARE * (game.gold() as f64).max(soon * (0.5 + traits.patience));
        let count = match are_harmless {
            true => HARMLESS_SHARE * gold / wall_cost.max(self.ground_price(game, size)),
            false => gold / wall_cost,
        };
        let count = count.clamp(2.0, MOST_WALLS);
        // The first walls decide the most.
        let weight = (2.0 * count / (count + game.tower_count() as f64)).min(1.0);
        let search = SEARCH_PER_WALL * traits.mazing * traits.mazing * self.personality.maze_effort * count * weight;
        let work = planner.work() as f64;
        let trials = search / work.min(USUAL_SEARCH) * (USUAL_SEARCH / work).min(1.0).sqrt();
        self.effort += (trials * work / TILES_A_WORK) as u64;
        let blueprint = planner.plan(count as usize, gun, trials as usize, &mut self.dice);
        self.pays(game, &blueprint, wall_cost).then_some(blueprint)
    }

    /// What the ground under a wall is worth, since guns will want it too.
    fn ground_price(&self, game: &Game, size: i32) -> f64 {
        GROUND_SHARE * self.gold_in_sight(game) * f64::from(size * size) / self.survey.fields.max(1) as f64
    }

    /// Walls do nothing about flyers and fixed routes, and take gold that could.
    fn pays(&self, game: &Game, blueprint: &Blueprint, wall_cost: f64) -> bool {
        let in_maze = self.defence.concern_for(|squad| self.tracks[squad.track].maze_route.is_some());
        let price = blueprint.walls.len() as f64 * wall_cost;
        let elsewhere = game.tally().spent as f64 / (game.tally().spent as f64 + price);
        let advantage = in_maze * blueprint.advantage + (1.0 - in_maze) * elsewhere;
        price > 0.0 && advantage * self.personality.faith_in_walls > 1.0
    }

    /// Counts on walkers taking this way, and keeps it free.
    fn expect_way(&mut self, track: usize, corners: &[Point]) {
        let path = Track::new(corners, None).path;
        if path != self.tracks[track].path {
            self.tracks[track].path = path;
            self.mazing.sites = Some(Sites::unranked(self.survey.level(), self.tracks.len()));
            self.defence.covers = Covers::default();
        }
        for leg in corners.windows(2) {
            let (from, to) = (leg[0].nearest_cell(), leg[1].nearest_cell());
            for y in from.y.min(to.y)..=from.y.max(to.y) {
                for cell in (from.x.min(to.x)..=from.x.max(to.x)).map(|x| Cell::new(x, y)) {
                    if self.survey.level().tiles.get(cell) == Some(Tile::Field) {
                        self.rule_out(cell);
                    }
                }
            }
        }
    }

    /// Forgets the planned walls that can no longer be built.
    pub(super) fn drop_lost_walls(&mut self, game: &Game) {
        let (mut walls, size) = (std::mem::take(&mut self.mazing.blueprint.walls), self.mazing.blueprint.wall_size);
        let kinds =
            || self.survey.offered.iter().filter(|&&kind| self.survey.level().preset.towers[kind].size as i32 == size);
        walls.retain(|&corner| kinds().any(|&kind| self.is_free(game, kind, corner)));
        self.mazing.blueprint.walls = walls;
    }
}

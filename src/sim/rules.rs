//! A playable level, compiled once and shared by all its games.

use super::effects::Effect;
use super::maze::{Fields, Grid, Stops};
use super::path::Path;
use crate::level::schedule::{self, ScheduledWave};
use crate::level::{Cell, Level, Problem, RouteMode, UpgradeSet, check};
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Debug)]
pub struct Rules {
    level: Level,
    pub(super) waves: Vec<ScheduledWave>,
    /// By wave row, then group: the enemy's kind, and the route if one is named.
    pub(super) groups: Vec<Vec<(usize, Option<usize>)>>,
    pub(super) kinds: Vec<EnemyKind>,
    pub(super) routes: Vec<CompiledRoute>,
    /// The routes that can be drawn, each with the running total of their weights.
    pub(super) drawn_routes: Vec<(usize, f64)>,
    /// The first paths of a game's lasting lanes, each with its route and whether it is walked through the maze.
    pub(super) lanes: Vec<(Arc<Path>, usize, bool)>,
    /// The maze with no tower in it, if any route is `Pathfind`.
    pub(super) maze: Option<(Grid, Fields)>,
    pub(super) maze_targets: Vec<usize>,
    offered_towers: Vec<bool>,
    banned_upgrades: Vec<UpgradeSet>,
    offered_abilities: Vec<bool>,
}

#[derive(Debug)]
pub(super) struct EnemyKind {
    pub takes_effects: [f64; 3],
    pub children: Vec<(usize, u64)>,
}

#[derive(Debug)]
pub(super) struct CompiledRoute {
    pub air_lane: usize,
    /// The air lane too, on a `Waypoints` route.
    pub ground_lane: usize,
    /// Empty on a `Waypoints` route.
    pub stops: Stops,
}

impl Rules {
    /// Fails with the errors that keep the level from being played.
    pub fn new(level: &Level) -> Result<Arc<Self>, Vec<Problem>> {
        let errors = check::errors(level);
        if !errors.is_empty() {
            return Err(errors);
        }
        let preset = &level.preset;
        let kind_of: HashMap<_, _> = preset.enemies.iter().enumerate().map(|(kind, row)| (&row.id, kind)).collect();
        let groups = level.waves.iter().map(|wave| {
            wave.groups.iter().map(|group| (kind_of[&group.enemy], level.route_index(&group.route))).collect()
        });
        let kinds = preset.enemies.iter().map(|enemy| EnemyKind {
            takes_effects: Effect::ALL.map(|effect| enemy.takes_effect(effect.name())),
            children: enemy.children.iter().map(|child| (kind_of[&child.enemy], child.count)).collect(),
        });
        let weighted = level.routes.iter().enumerate().filter(|(_, route)| route.weight > 0.0);
        let drawn_routes = weighted.scan(0.0, |total, (index, route)| {
            *total += route.weight;
            Some((index, *total))
        });
        let banned_upgrades = preset.towers.iter().map(|tower| {
            let banned =
                (0..tower.upgrades.len()).filter(|&u| level.is_upgrade_banned(&tower.id, &tower.upgrades[u].id));
            banned.fold(UpgradeSet::NONE, UpgradeSet::with)
        });
        let mut rules = Self {
            level: level.clone(),
            waves: schedule::waves(level),
            groups: groups.collect(),
            kinds: kinds.collect(),
            routes: Vec::new(),
            drawn_routes: drawn_routes.collect(),
            lanes: Vec::new(),
            maze: None,
            maze_targets: Vec::new(),
            offered_towers: preset.towers.iter().map(|tower| !level.is_banned(&tower.id)).collect(),
            banned_upgrades: banned_upgrades.collect(),
            offered_abilities: preset.abilities.iter().map(|ability| !level.is_banned(&ability.id)).collect(),
        };
        rules.lay_routes(level);
        Ok(Arc::new(rules))
    }

    fn lay_routes(&mut self, level: &Level) {
        for (index, route) in level.routes.iter().enumerate() {
            self.lanes.push((Arc::new(Path::through(route.points[0], &route.points, 1)), index, false));
            self.routes.push(CompiledRoute { air_lane: index, ground_lane: index, stops: Stops::new() });
        }
        let searched = || level.routes.iter().enumerate().filter(|(_, route)| route.mode == RouteMode::Pathfind);
        if searched().next().is_none() {
            return;
        }
        let grid = Grid::new(&level.tiles);
        let nodes = |index: usize| level.routes[index].points.iter().map(|point| grid.node(point.nearest_cell()));
        self.maze_targets = searched().flat_map(|(index, _)| nodes(index).skip(1)).collect();
        self.maze_targets.sort_unstable();
        self.maze_targets.dedup();
        let fields = Fields::new(&grid, &self.maze_targets);
        for (index, _) in searched() {
            let field_of = |node| self.maze_targets.partition_point(|&target| target < node);
            let stops: Stops = nodes(index).map(|node| (node, field_of(node))).collect();
            let path = fields.path(&grid, &stops, 1, stops[0].0, stops[0].0);
            self.routes[index] = CompiledRoute { air_lane: index, ground_lane: self.lanes.len(), stops };
            self.lanes.push((Arc::new(path), index, true));
        }
        self.maze = Some((grid, fields));
    }

    pub fn level(&self) -> &Level {
        &self.level
    }

    /// Every wave of a game, with repeats and growth applied.
    pub fn waves(&self) -> &[ScheduledWave] {
        &self.waves
    }

    /// For each group of a wave row: its enemy's kind, and its route if it names one.
    pub fn groups(&self, row: usize) -> &[(usize, Option<usize>)] {
        &self.groups[row]
    }

    /// The kinds and counts of an enemy's children.
    pub fn children(&self, kind: usize) -> &[(usize, u64)] {
        &self.kinds[kind].children
    }

    pub fn offers_tower(&self, tower: usize) -> bool {
        self.offered_towers[tower]
    }

    pub fn offers_upgrade(&self, tower: usize, upgrade: usize) -> bool {
        !self.banned_upgrades[tower].contains(upgrade)
    }

    pub fn offers_ability(&self, ability: usize) -> bool {
        self.offered_abilities[ability]
    }

    /// Whether the tile is a point of a `Pathfind` route, on which nothing may be built.
    pub fn is_stop(&self, cell: Cell) -> bool {
        let Some((grid, _)) = &self.maze else { return false };
        let node = grid.node(cell);
        self.routes.iter().any(|route| route.stops.iter().any(|stop| stop.0 == node))
    }
}

//! A playable level, compiled once and shared by all its games.

use super::path::Path;
use super::stores::{Ailments, Footprint, Lane, Maze};
use super::{Tick, shortcuts, ticks};
use crate::level::schedule::{self, ScheduledWave};
use crate::level::{
    Cell, Child, EffectStat, Enemy, Flight, Group, Layer, Level, Point, Problem, RouteMode, Skill, SkillTarget, Stat,
    Tile, Upgrade, UpgradeSet, check,
};
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

#[derive(Debug)]
pub struct Rules {
    level: Level,
    pub(super) waves: Vec<ScheduledWave>,
    /// By wave row.
    pub(super) groups: Vec<Vec<GroupRules>>,
    pub(super) kinds: Vec<EnemyRules>,
    pub(super) skills: Vec<SkillRules>,
    pub(super) routes: Vec<RouteLanes>,
    /// The routes that can be drawn, each with the running total of their weights.
    pub(super) drawn_routes: Vec<(usize, f64)>,
    /// The routes' own lanes, as a game begins.
    pub(super) lanes: Vec<Lane>,
    /// With the level's own towers in it, if any route is `Pathfind`.
    pub(super) maze: Option<Maze>,
    /// Each one's kind and post.
    pub(super) heroes: Vec<(usize, Point)>,
    pub(super) uses: Uses,
    pub(super) allows_shortcuts: bool,
    offered_towers: Vec<bool>,
    offered_abilities: Vec<bool>,
    /// By tower, and by ally.
    banned_upgrades: [Vec<UpgradeSet>; 2],
}

#[derive(Debug)]
pub struct GroupRules {
    /// The kinds that it draws from, each with the running total of their weights.
    pub(super) pool: Vec<(usize, f64)>,
    pub route: Option<usize>,
}

impl GroupRules {
    /// Each kind of enemy, with its expected share of the group.
    pub fn kinds(&self) -> impl Iterator<Item = (usize, f64)> {
        let total = self.pool.last().map_or(1.0, |last| last.1);
        self.pool
            .iter()
            .scan(0.0, move |before, &(kind, sum)| Some((kind, (sum - std::mem::replace(before, sum)) / total)))
    }
}

#[derive(Debug)]
pub(super) struct EnemyRules {
    pub takes: Ailments<f64>,
    pub takes_push: f64,
    /// By effect: the factor on its time.
    pub takes_effects: Vec<f64>,
    pub children: Vec<(usize, u64)>,
    /// In the order of the preset's table.
    pub skills: Vec<usize>,
    /// Its place among the priorities, from 0 for the highest.
    pub precedence: u32,
    pub radius: f64,
    pub attacks: bool,
    /// Whether it regenerates or heals.
    pub heals: bool,
    /// Whether an ally can hold it, and a tower with hp bar it.
    pub can_be_held: bool,
    pub can_be_barred: bool,
    pub halts: bool,
}

#[derive(Debug)]
pub(super) struct SkillRules {
    pub first: Tick,
    pub cooldown: Tick,
    pub spawn: Vec<(usize, u64)>,
    /// Whether only the hurt are its targets.
    pub only_heals: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct RouteLanes {
    pub air: usize,
    /// The air lane too, on a `Waypoints` route.
    pub ground: usize,
}

impl RouteLanes {
    pub fn is_maze(self) -> bool {
        self.air != self.ground
    }
}

/// What the level has any of, so that it pays for no mechanic that it does not use.
#[derive(Debug)]
pub(super) struct Uses {
    pub priorities: bool,
    pub earned_upgrades: bool,
    pub straight_shots: bool,
    /// Enemies that evade or have skills.
    pub wary_enemies: bool,
    pub defender_searches: bool,
    /// Towers with hp.
    pub walls: bool,
    /// Anything but a slow that changes an enemy's pace.
    pub stops: bool,
    /// Effects that speed a body up.
    pub haste: bool,
    pub only_version_1: bool,
    /// The greatest of any enemy.
    pub radius: f64,
}

impl Uses {
    fn of(level: &Level, kinds: &[EnemyRules], only_version_1: bool) -> Self {
        let preset = &level.preset;
        let upgrades = || {
            let of_towers = preset.towers.iter().flat_map(|tower| &tower.upgrades);
            of_towers.chain(preset.allies.iter().flat_map(|ally| &ally.upgrades))
        };
        let own_flights = preset.towers.iter().map(|row| row.flight).chain(preset.allies.iter().map(|row| row.flight));
        let mut flights =
            own_flights.chain(preset.skills.iter().map(|row| row.flight)).chain(upgrades().map(|row| row.flight));
        let fights = kinds.iter().any(|kind| kind.attacks);
        Self {
            priorities: kinds.iter().any(|kind| kind.precedence > 0),
            earned_upgrades: upgrades().any(|upgrade| upgrade.kills > 0),
            straight_shots: flights.any(|flight| flight == Flight::Straight),
            wary_enemies: preset.enemies.iter().any(|enemy| enemy.evasion > 0.0 || !enemy.skills.is_empty()),
            defender_searches: fights || !preset.skills.is_empty(),
            walls: preset.towers.iter().any(|tower| tower.has_hp()),
            stops: fights
                || !preset.allies.is_empty()
                || !preset.effects.is_empty()
                || preset.enemies.iter().any(|e| e.siege > 0.0),
            haste: preset.effects.iter().any(|effect| {
                let exceeds =
                    |changes: &BTreeMap<_, f64>, none| changes.get(&EffectStat::Speed).is_some_and(|&it| it > none);
                exceeds(&effect.add, 0.0) || exceeds(&effect.multiply, 1.0)
            }),
            only_version_1,
            radius: kinds.iter().fold(0.0, |widest, kind| kind.radius.max(widest)),
        }
    }
}

/// Each choice with a weight above 0, and the running total of those.
fn running_totals<T>(weighted: impl Iterator<Item = (T, f64)>) -> Vec<(T, f64)> {
    let possible = weighted.filter(|(_, weight)| *weight > 0.0);
    possible
        .scan(0.0, |total, (choice, weight)| Some((choice, *total + weight)).inspect(|next| *total = next.1))
        .collect()
}

impl Rules {
    /// Fails with the errors that keep the level from being played.
    pub fn new(level: &Level) -> Result<Arc<Self>, Vec<Problem>> {
        let errors = check::errors(level);
        if !errors.is_empty() {
            return Err(errors);
        }
        Ok(Self::compile(level.clone(), shortcuts::know_every_rule_of(level), level.version() == 1))
    }

    /// A playable level that was made from this one's rows, and so needs no checks.
    pub fn for_trial(&self, level: Level) -> Arc<Self> {
        Self::compile(level, self.allows_shortcuts, self.uses.only_version_1)
    }

    fn compile(owned: Level, allows_shortcuts: bool, only_version_1: bool) -> Arc<Self> {
        let level = &owned;
        let preset = &level.preset;
        let kind_of: HashMap<_, _> = preset.enemies.iter().enumerate().map(|(kind, row)| (&*row.id, kind)).collect();
        let brood = |brood: &[Child]| brood.iter().map(|child| (kind_of[&*child.enemy], child.count)).collect();
        let group = |group: &Group| GroupRules {
            pool: running_totals(group.shares().map(|(id, share)| (kind_of[id], share))),
            route: level.route_index(&group.route),
        };
        let mut priorities: Vec<_> = preset.enemies.iter().map(|enemy| enemy.priority).collect();
        priorities.sort_by(|a, b| b.total_cmp(a));
        let kind = |enemy: &Enemy| {
            let attacks = enemy.stats.get(&Stat::FireRate).is_some_and(|&rate| rate > 0.0);
            let can_be_held = !enemy.flying && enemy.takes_effect("block") > 0.0;
            let [slow, burn, shred, takes_push] =
                ["slow", "burn", "shred", "push"].map(|name| enemy.takes_effect(name));
            EnemyRules {
                takes: Ailments { slow, burn, shred },
                takes_push,
                takes_effects: preset.effects.iter().map(|effect| enemy.takes_effect(&effect.id)).collect(),
                children: brood(&enemy.children),
                skills: (0..preset.skills.len())
                    .filter(|&skill| enemy.skills.contains(&preset.skills[skill].id))
                    .collect(),
                precedence: priorities.partition_point(|&priority| priority > enemy.priority) as u32,
                radius: enemy.radius,
                attacks,
                heals: enemy.regen + enemy.heal > 0.0,
                can_be_held,
                can_be_barred: can_be_held && attacks && enemy.hits.contains(&Layer::Towers),
                halts: enemy.halts && attacks,
            }
        };
        let skill = |skill: &Skill| {
            let heals =
                [Stat::Heal, Stat::HealShare].iter().any(|stat| skill.stats.get(stat).is_some_and(|&hp| hp > 0.0));
            let does_more = !skill.inflicts.is_empty() || skill.gold > 0 || !skill.spawn.is_empty();
            let only_heals = skill.on != SkillTarget::Foes && heals && !does_more;
            SkillRules {
                first: ticks(skill.first),
                cooldown: ticks(skill.cooldown),
                spawn: brood(&skill.spawn),
                only_heals,
            }
        };
        let banned = |owner: &str, upgrades: &[Upgrade]| {
            let banned = (0..upgrades.len()).filter(|&index| level.is_upgrade_banned(owner, &upgrades[index].id));
            banned.fold(UpgradeSet::NONE, UpgradeSet::with)
        };
        let kinds: Vec<_> = preset.enemies.iter().map(kind).collect();
        let mut rules = Self {
            level: Level::default(),
            waves: schedule::waves(level),
            groups: level.waves.iter().map(|wave| wave.groups.iter().map(group).collect()).collect(),
            uses: Uses::of(level, &kinds, only_version_1),
            kinds,
            skills: preset.skills.iter().map(skill).collect(),
            routes: Vec::new(),
            drawn_routes: running_totals(level.routes.iter().map(|route| route.weight).enumerate()),
            lanes: Vec::new(),
            maze: None,
            heroes: level.heroes.iter().filter_map(|hero| Some((preset.ally_index(&hero.ally)?, hero.at))).collect(),
            allows_shortcuts,
            offered_towers: preset.towers.iter().map(|tower| !level.is_banned(&tower.id)).collect(),
            offered_abilities: preset.abilities.iter().map(|ability| !level.is_banned(&ability.id)).collect(),
            banned_upgrades: [
                preset.towers.iter().map(|tower| banned(&tower.id, &tower.upgrades)).collect(),
                preset.allies.iter().map(|ally| banned(&ally.id, &ally.upgrades)).collect(),
            ],
        };
        rules.level = owned;
        rules.lay_routes();
        Arc::new(rules)
    }

    fn lay_routes(&mut self) {
        let level = &self.level;
        for (index, route) in level.routes.iter().enumerate() {
            self.lanes.push(Lane::new(Arc::new(Path::through(route.points[0], &route.points, 1)), index, false));
            self.routes.push(RouteLanes { air: index, ground: index });
        }
        let searched = || (0..level.routes.len()).filter(|&route| level.routes[route].mode == RouteMode::Pathfind);
        if searched().next().is_none() {
            return;
        }
        let stops = level.routes.iter().map(|route| {
            route
                .points
                .iter()
                .filter(|_| route.mode == RouteMode::Pathfind)
                .map(|point| point.nearest_cell())
                .collect()
        });
        let mut maze = Maze::new(&level.tiles, stops, level.sealing);
        for built in &level.built {
            if let Some(kind) = level.preset.tower_index(&built.tower) {
                maze.cover(&self.fields_under(self.footprint(kind, built.at)), level.preset.towers[kind].has_hp());
            }
        }
        // The checks have found a way for each.
        maze.lay_legs(None);
        for route in searched() {
            self.routes[route].ground = self.lanes.len();
            self.lanes.push(Lane::new(Arc::new(maze.route_path(route)), route, true));
        }
        self.maze = Some(maze);
    }

    pub fn level(&self) -> &Level {
        &self.level
    }

    /// Every wave of a game, with repeats and growth applied.
    pub fn waves(&self) -> &[ScheduledWave] {
        &self.waves
    }

    pub fn groups(&self, row: usize) -> &[GroupRules] {
        &self.groups[row]
    }

    pub fn offers_tower(&self, tower: usize) -> bool {
        self.offered_towers[tower]
    }

    pub fn offers_upgrade(&self, tower: usize, upgrade: usize) -> bool {
        !self.banned_upgrades[0][tower].contains(upgrade)
    }

    pub fn offers_ally_upgrade(&self, ally: usize, upgrade: usize) -> bool {
        !self.banned_upgrades[1][ally].contains(upgrade)
    }

    pub fn offers_ability(&self, ability: usize) -> bool {
        self.offered_abilities[ability]
    }

    /// The tiles that a tower of this kind covers from there.
    pub fn footprint(&self, tower: usize, corner: Cell) -> Footprint {
        Footprint { corner, size: self.level.preset.towers[tower].size as i32 }
    }

    /// The only tiles under a tower that matter to walkers.
    pub(super) fn fields_under(&self, footprint: Footprint) -> Vec<Cell> {
        footprint.cells().filter(|&cell| self.level.tiles.get(cell) == Some(Tile::Field)).collect()
    }

    /// Whether the tile is a point of a `Pathfind` route.
    pub fn is_stop(&self, cell: Cell) -> bool {
        self.maze.as_ref().is_some_and(|maze| maze.is_stop(cell))
    }
}

//! What a player can see of a game.

use super::path::to_tiles;
use super::{Game, HZ, NEVER, Outcome, Rules, Source, Standing, Tally, TowerId, WaveRecord};
use crate::level::{Cell, Plan, Point, Stats, Step, Targeting, UpgradeSet};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EnemyView {
    /// Its number in order of appearance.
    pub id: u64,
    pub kind: usize,
    pub wave: usize,
    pub route: usize,
    pub at: Point,
    /// A unit vector.
    pub heading: Point,
    /// Tiles to its goal.
    pub left: f64,
    /// Tiles a second, slows included.
    pub speed: f64,
    pub hp: f64,
    pub full_hp: f64,
    /// For slow, burn and shred: whether it is under one that it feels.
    pub effects: [bool; 3],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TowerView<'a> {
    pub id: TowerId,
    pub kind: usize,
    pub cell: Cell,
    pub upgrades: UpgradeSet,
    pub targeting: Targeting,
    pub spent: u64,
    pub sale_price: u64,
    /// With upgrades, and without boosts.
    pub stats: &'a Stats,
    pub damage_boost: f64,
    pub rate_boost: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShotView {
    pub source: Source,
    pub at: Point,
    pub toward: Point,
}

impl Game {
    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    /// The ticks played so far, which is also the number of the next.
    #[inline]
    pub fn tick(&self) -> u64 {
        self.tick.into()
    }

    pub fn seconds(&self) -> f64 {
        f64::from(self.tick) / HZ
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    pub fn gold(&self) -> u64 {
        self.gold
    }

    pub fn lives(&self) -> u64 {
        self.lives
    }

    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    pub fn standing(&self) -> Standing {
        let Tally { earned, spent, .. } = self.tally;
        Standing { tick: self.tick(), lives: self.lives, gold: self.gold, earned, spent }
    }

    /// One record for each wave that has started.
    pub fn waves(&self) -> &[WaveRecord] {
        &self.waves
    }

    pub fn waves_cleared(&self) -> usize {
        self.waves_cleared
    }

    /// Whether the first `count` waves are all cleared. Where waves overlap, a later one may be cleared before them.
    pub fn has_cleared(&self, count: usize) -> bool {
        self.waves_cleared >= count && self.waves[..count].iter().all(|wave| wave.cleared.is_some())
    }

    /// The ticks until the next wave starts, while a countdown runs.
    pub fn countdown(&self) -> Option<u64> {
        (self.next_wave_at != NEVER).then(|| self.next_wave_at.saturating_sub(self.tick).into())
    }

    /// The ticks until an ability is ready: 0 if it is.
    pub fn cooldown(&self, ability: usize) -> u64 {
        self.abilities_ready_at[ability].saturating_sub(self.tick).into()
    }

    pub fn enemy_count(&self) -> usize {
        self.living
    }

    /// Each enemy's `left` and `speed`, for far less than its whole view costs.
    pub fn approaches(&self) -> impl Iterator<Item = (f64, f64)> {
        let motions = self.living_slots().map(|slot| &self.motions[slot]);
        motions.map(|motion| (to_tiles(motion.left(self.tick).max(0)), to_tiles(motion.step) * HZ))
    }

    /// In no particular order.
    pub fn enemies(&self) -> impl Iterator<Item = EnemyView> {
        self.living_slots().map(|slot| {
            let (enemy, motion) = (&self.enemies[slot], &self.motions[slot]);
            let (lane, left) = (&self.lanes[enemy.lane as usize], motion.left(self.tick).max(0));
            let segment = &lane.path.segments[lane.path.segment_index(left)];
            let takes = self.rules.kinds[motion.kind as usize].takes_effects;
            EnemyView {
                id: motion.serial,
                kind: motion.kind as usize,
                wave: enemy.wave as usize,
                route: lane.route,
                at: segment.position(left),
                heading: Point::new(-segment.back.x, -segment.back.y),
                left: to_tiles(left),
                speed: to_tiles(motion.step) * HZ,
                hp: enemy.hp_after(self.tick).max(0.0),
                full_hp: enemy.full_hp,
                effects: std::array::from_fn(|e| {
                    takes[e] > 0.0 && enemy.effects[e].running(self.tick).next().is_some()
                }),
            }
        })
    }

    /// In the order built.
    pub fn towers(&self) -> impl ExactSizeIterator<Item = TowerView<'_>> {
        (0..self.towers.len()).map(|index| self.tower_view(index))
    }

    pub fn tower_at(&self, cell: Cell) -> Option<TowerView<'_>> {
        self.tower_index(cell).map(|index| self.tower_view(index))
    }

    pub fn is_taken(&self, cell: Cell) -> bool {
        self.tower_index(cell).is_some()
    }

    fn tower_view(&self, index: usize) -> TowerView<'_> {
        let tower = &self.towers[index];
        TowerView {
            id: tower.id,
            kind: tower.kind,
            cell: tower.cell,
            upgrades: tower.upgrades,
            targeting: tower.targeting,
            spent: tower.spent,
            sale_price: self.sale_price(tower.spent),
            stats: &self.armory.get(tower.weapon).stats,
            damage_boost: tower.boosts[0],
            rate_boost: tower.boosts[1],
        }
    }

    pub fn shots(&self) -> impl Iterator<Item = ShotView> {
        self.shots.iter().filter(|shot| shot.serial != 0).map(|shot| ShotView {
            source: self.armory.source(shot.origin),
            at: self.flown(shot, self.tick).0.at,
            toward: self.position(shot.target as usize, self.tick),
        })
    }

    /// The corners of the way that a walker who appeared on this route now would take.
    pub fn ground_way(&self, route: usize) -> Vec<Point> {
        self.lanes[self.rules.routes[route].ground_lane].path.corners()
    }

    /// The ground ways that a tower on this tile would change, as they would then be. Empty if none may stand there.
    pub fn ways_if_built(&mut self, cell: Cell) -> Vec<Vec<Point>> {
        let Ok(Some(fields)) = self.approve_site(cell) else { return Vec::new() };
        let routes = 0..self.rules.routes.len();
        let ways = routes.filter_map(|route| Some((route, self.route_path(route, &fields)?.corners())));
        ways.filter(|(route, way)| *way != self.ground_way(*route)).map(|(_, way)| way).collect()
    }

    pub fn hp_factor(&self) -> f64 {
        self.hp_factor
    }

    /// The actions taken so far.
    pub fn commands(&self) -> impl Iterator<Item = super::Command> {
        self.history.iter().map(|entry| entry.1)
    }

    /// The actions taken so far, as a plan that replays them.
    pub fn recording(&self) -> Plan {
        let steps = self
            .history
            .iter()
            .map(|&(tick, command, standing)| Step { tick: tick.into(), action: self.rules.action(command, standing) });
        Plan { seed: self.seed, steps: steps.collect() }
    }
}

//! What a player can see of a game.

use super::path::to_tiles;
use super::stores::{Ailments, Body, Course, Defender, EffectSet, Enemy, Footprint, Handle};
use super::{AllyId, Area, Game, HZ, Home, Outcome, Rules, Source, Standing, Tally, TowerId, WaveRecord};
use crate::level::{Cell, End, Ending, Flight, Plan, Point, Stats, Step, Targeting, UpgradeSet};
use std::sync::Arc;

/// How any body is doing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Condition {
    pub hp: f64,
    /// 0 for one that cannot be hurt.
    pub full_hp: f64,
    pub effects: EffectSet,
    pub is_stunned: bool,
}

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
    /// Tiles a second, with all that slows or stops it, and without.
    pub speed: f64,
    pub full_speed: f64,
    pub condition: Condition,
    /// Whether it is under one that it feels.
    pub ailments: Ailments<bool>,
    pub is_held: bool,
    pub is_besieging: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TowerView<'a> {
    pub id: TowerId,
    pub kind: usize,
    /// Its north-west tile.
    pub cell: Cell,
    pub footprint: Footprint,
    pub upgrades: UpgradeSet,
    pub targeting: Targeting,
    pub spent: u64,
    pub sale_price: u64,
    /// `None` if it is unhurt.
    pub repair_cost: Option<u64>,
    /// With upgrades, and without boosts or effects.
    pub stats: &'a Stats,
    /// What its own attack reaches now.
    pub area: Area,
    pub damage_boost: f64,
    pub rate_boost: f64,
    pub condition: Condition,
    /// Counted only on a level with upgrades to earn.
    pub kills: u64,
    /// The ticks until its `build_time` ends.
    pub building: u64,
    /// Where its troops gather, if it has any.
    pub rally: Option<Point>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AllyView<'a> {
    pub id: AllyId,
    pub kind: usize,
    pub home: Home,
    pub upgrades: UpgradeSet,
    pub at: Point,
    pub post: Point,
    pub is_marching: bool,
    /// Its foe's id and place.
    pub foe: Option<(u64, Point)>,
    pub stats: &'a Stats,
    pub condition: Condition,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HeroView {
    pub kind: usize,
    pub post: Point,
    pub is_alive: bool,
    pub upgrades: UpgradeSet,
    /// Counted only on a level with upgrades to earn.
    pub kills: u64,
    /// The ticks until it comes back, if it is going to.
    pub returns_in: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShotView {
    pub source: Source,
    pub flight: Flight,
    /// For a lobbed shot, the point on the ground below it.
    pub at: Point,
    pub toward: Point,
    /// How much of its arc a lobbed shot has flown, from 0 to 1.
    pub arc: Option<f64>,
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
        self.accounts.gold()
    }

    pub fn lives(&self) -> u64 {
        self.accounts.lives()
    }

    pub fn tally(&self) -> &Tally {
        &self.accounts.tally
    }

    pub fn standing(&self) -> Standing {
        self.accounts.standing(self.tick)
    }

    /// One record for each wave that has started.
    pub fn waves(&self) -> &[WaveRecord] {
        self.waves.records()
    }

    pub fn waves_cleared(&self) -> usize {
        self.waves.cleared()
    }

    /// Whether the first `count` waves are all cleared. Where waves overlap, a later one may be cleared before them.
    pub fn has_cleared(&self, count: usize) -> bool {
        self.waves.cleared() >= count && self.waves()[..count].iter().all(|wave| wave.cleared.is_some())
    }

    /// The ticks until the next wave starts, while a countdown runs.
    pub fn countdown(&self) -> Option<u64> {
        self.waves.starts_at().map(|tick| tick.saturating_sub(self.tick).into())
    }

    /// The ticks until an ability is ready: 0 if it is.
    pub fn cooldown(&self, ability: usize) -> u64 {
        self.ready_at.abilities[ability].saturating_sub(self.tick).into()
    }

    /// The ticks until another tower of this kind may be built: 0 if it may.
    pub fn recharge(&self, tower: usize) -> u64 {
        self.ready_at.towers[tower].saturating_sub(self.tick).into()
    }

    pub fn enemy_count(&self) -> usize {
        self.enemies.count()
    }

    /// Each enemy's `left` and `speed`, for far less than its whole view costs.
    pub fn approaches(&self) -> impl Iterator<Item = (f64, f64)> {
        let motions = self.enemies.living().map(|enemy| self.enemies.motion(enemy));
        motions.map(|motion| (to_tiles(motion.left(self.moves).max(0)), to_tiles(motion.step) * HZ))
    }

    fn condition(&self, body: &Body) -> Condition {
        let effects = body.effects.running(self.tick);
        let is_stunned =
            body.effects.stuns() && effects.iter().any(|effect| self.rules.level().preset.effects[effect].stun);
        Condition { hp: body.health.hp(self.moves).max(0.0), full_hp: body.health.full(), effects, is_stunned }
    }

    /// In no particular order.
    pub fn enemies(&self) -> impl Iterator<Item = EnemyView> {
        self.enemies.living().map(|id| self.enemy_view(id))
    }

    fn enemy_view(&self, id: Handle<Enemy>) -> EnemyView {
        let (enemy, motion, lane) = (&self.enemies[id], self.enemies.motion(id), self.enemies.lane_of(id));
        let (left, takes) = (motion.left(self.moves).max(0), self.rules.kinds[motion.kind as usize].takes);
        let segment = &lane.path.segments[lane.path.segment_index(left)];
        let Ailments { slow, burn, shred } = &enemy.ailments;
        let [slow, burn, shred] = [(slow, takes.slow), (burn, takes.burn), (shred, takes.shred)]
            .map(|(timers, takes)| takes > 0.0 && timers.running(self.tick).next().is_some());
        EnemyView {
            id: motion.serial,
            kind: motion.kind as usize,
            wave: enemy.wave as usize,
            route: lane.route,
            at: segment.position(left),
            heading: Point::new(-segment.back.x, -segment.back.y),
            left: to_tiles(left),
            speed: to_tiles(motion.step) * HZ,
            full_speed: enemy.speed,
            condition: self.condition(&enemy.body),
            ailments: Ailments { slow, burn, shred },
            is_held: !enemy.claimers().is_empty(),
            is_besieging: enemy.arrived.is_some(),
        }
    }

    /// In the order built.
    pub fn towers(&self) -> impl Iterator<Item = TowerView<'_>> {
        self.defenders.towers().iter().filter_map(|&id| self.tower_view(id))
    }

    pub fn tower_count(&self) -> usize {
        self.defenders.towers().len()
    }

    /// The tower that covers a tile.
    pub fn tower_at(&self, cell: Cell) -> Option<TowerView<'_>> {
        self.tower_view(self.defenders.tower_on(cell)?)
    }

    /// Whether some tower's own attack reaches a point.
    pub fn is_under_fire(&self, point: Point) -> bool {
        let mut attacks = self.defenders.towers().iter().map(|&id| &self.attacks[self.defenders[id].own_attack()]);
        attacks.any(|attack| attack.can_fire() && attack.lookout.area().contains(point))
    }

    pub fn is_taken(&self, cell: Cell) -> bool {
        self.defenders.tower_on(cell).is_some()
    }

    #[inline(always)]
    fn tower_view(&self, id: Handle<Defender>) -> Option<TowerView<'_>> {
        let defender = &self.defenders[id];
        let (tower, attack) = (defender.tower()?, &self.attacks[defender.own_attack()]);
        Some(TowerView {
            id: defender.origin.id,
            kind: defender.kind,
            cell: tower.footprint.corner,
            footprint: tower.footprint,
            upgrades: defender.upgrades,
            targeting: attack.targeting,
            spent: tower.spent,
            sale_price: self.sale_price(id),
            repair_cost: self.repair_cost(id),
            stats: &self.armory[defender.weapon()].stats,
            area: *attack.lookout.area(),
            damage_boost: tower.boosts.damage,
            rate_boost: tower.boosts.fire_rate,
            condition: self.condition(&defender.body),
            kills: defender.kills,
            building: defender.ready_at.saturating_sub(self.tick).into(),
            rally: tower.garrison.rally,
        })
    }

    /// Oldest first.
    pub fn allies(&self) -> impl Iterator<Item = AllyView<'_>> {
        self.defenders.allies().iter().map(|&id| &self.defenders[id]).filter_map(|defender| {
            let ally = defender.ally()?;
            Some(AllyView {
                id: defender.origin.id,
                kind: defender.kind,
                home: ally.home,
                upgrades: defender.upgrades,
                at: defender.at(),
                post: ally.post,
                is_marching: ally.is_marching,
                foe: ally.foe.map(|foe| (self.enemies.motion(foe).serial, self.enemies.position(foe, self.moves))),
                stats: &self.armory[defender.weapon()].stats,
                condition: self.condition(&defender.body),
            })
        })
    }

    /// In the level's order.
    pub fn heroes(&self) -> impl Iterator<Item = HeroView> {
        self.heroes.iter().map(|hero| {
            let body = hero.body().map(|id| &self.defenders[id]);
            HeroView {
                kind: hero.kind,
                post: hero.post,
                is_alive: body.is_some(),
                upgrades: body.map_or(hero.upgrades, |body| body.upgrades),
                kills: body.map_or(hero.kills, |body| body.kills),
                returns_in: hero.returns_at().map(|tick| tick.saturating_sub(self.tick).into()),
            }
        })
    }

    /// In no particular order.
    pub fn shots(&self) -> impl Iterator<Item = ShotView> {
        self.shots.iter().map(|(id, shot)| {
            let (weapon, from, flown) =
                (&self.armory[shot.origin.weapon], shot.pursuit.at, self.moves.saturating_sub(shot.fired));
            let (at, toward, arc) = match shot.course() {
                Course::AtEnemy(target) => {
                    (self.flown(id, target, self.moves).0.at, self.enemies.position(target, self.moves), None)
                }
                Course::AtDefender(target, serial) if self.defenders[target].serial() == serial => {
                    (from, self.defenders[target].at(), None)
                }
                Course::AtDefender(..) | Course::Seeking => (from, from, None),
                Course::AtPoint(point) => (from, point, None),
                Course::Lobbed(point) => {
                    let share = f64::from(flown) / f64::from((shot.due.moves - shot.fired).max(1));
                    (from.along(Point::new(point.x - from.x, point.y - from.y), share), point, Some(share))
                }
                Course::Straight => {
                    let line = self.shots.line(id);
                    let at = line.start.along(line.heading, line.flown(weapon.shot_step, flown));
                    (at, at.along(line.heading, 1.0), None)
                }
            };
            ShotView { source: self.armory.source(shot.origin), flight: weapon.flight, at, toward, arc }
        })
    }

    /// The corners of the way that a walker who appeared on this route now would take.
    pub fn ground_way(&self, route: usize) -> Vec<Point> {
        self.enemies.lane(self.rules.routes[route].ground).path.corners()
    }

    /// The ground ways that such a tower there would change, as they would then be. Empty if none may stand there.
    pub fn ways_if_built(&mut self, tower: usize, at: Cell) -> Vec<Vec<Point>> {
        if self.approve_site(tower, at) != Ok(true) {
            return Vec::new();
        }
        let ways = (0..self.rules.routes.len()).filter_map(|route| Some((route, self.trial_way(route)?.corners())));
        ways.filter(|(route, way)| *way != self.ground_way(*route)).map(|(_, way)| way).collect()
    }

    pub fn hp_factor(&self) -> f64 {
        self.hp_factor
    }

    /// The actions taken so far.
    pub fn commands(&self) -> impl ExactSizeIterator<Item = super::Command> {
        self.log.history.iter().map(|entry| entry.1)
    }

    /// The actions taken so far, as a plan that replays them.
    pub fn recording(&self) -> Plan {
        let steps = self
            .log
            .history
            .iter()
            .map(|&(tick, command, standing)| Step { tick: tick.into(), action: self.rules.action(command, standing) });
        Plan { seed: self.seed, steps: steps.collect() }
    }

    /// What a recording says of a game that stops here.
    pub fn end(&self) -> End {
        let how = match self.outcome() {
            Some(Outcome::Won) => Ending::Won,
            Some(Outcome::Lost) => Ending::Lost,
            Some(Outcome::Stalled) => Ending::Stalled,
            None => Ending::Abandoned,
        };
        End { tick: self.tick(), how, gold: self.gold(), lives: self.lives() }
    }
}

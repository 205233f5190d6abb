//! Towers: when they wake, and how they fire.

use super::agenda::{WHEEL_REACH, Wheel, set_bits};
use super::lanes::UNUSED;
use super::path::Length;
use super::weapon::{Model, Origin};
use super::{Event, Game, HZ, NEVER, Tick, TowerId};
use crate::level::{Cell, EPSILON, Stat, Targeting, UpgradeSet};

/// A time in small parts of a tick, so that reloads keep their remainder.
type Fine = u64;

const FINE_BITS: u32 = 34;
const FINE_TICK: Fine = 1 << FINE_BITS;
const FINE_TOLERANCE: Fine = (FINE_TICK as f64 * EPSILON) as Fine;

/// A stretch of a lane that is in a tower's range, by the distance left at its ends.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub low: Length,
    pub high: Length,
    pub lane: u32,
}

#[derive(Clone, Debug)]
pub struct Tower {
    pub id: TowerId,
    pub kind: usize,
    pub cell: Cell,
    pub upgrades: UpgradeSet,
    pub spent: u64,
    pub targeting: Targeting,
    pub weapon: u32,
    /// The strongest boosts that reach it: to damage and to fire rate.
    pub boosts: [f64; 2],
    /// Both with boosts. The reload is 0 for a tower that never fires.
    pub damage: f64,
    pub reload: Fine,
    pub loaded_at: Fine,
    pub wakes_at: Tick,
    /// By rising `low`, and right for the lanes of `spans_version`.
    pub spans: Vec<Span>,
    pub spans_version: u32,
}

impl Game {
    pub(super) fn tower_index(&self, cell: Cell) -> Option<usize> {
        (self.occupants[self.rules.level().tiles.index(cell)?] as usize).checked_sub(1)
    }

    pub(super) fn add_tower(&mut self, kind: usize, cell: Cell) {
        let row = &self.rules.level().preset.towers[kind];
        self.towers.push(Tower {
            id: self.towers_built,
            kind,
            cell,
            upgrades: UpgradeSet::NONE,
            spent: row.cost,
            targeting: row.targeting,
            weapon: 0,
            boosts: [0.0; 2],
            damage: 0.0,
            reload: 0,
            loaded_at: Fine::from(self.tick) << FINE_BITS,
            wakes_at: NEVER,
            spans: Vec::new(),
            spans_version: 0,
        });
        self.towers_built += 1;
        self.set_occupant(cell, self.towers.len());
        self.idle_towers.resize(self.towers.len().div_ceil(64), 0);
        self.arm(self.towers.len() - 1);
    }

    fn set_occupant(&mut self, cell: Cell, number: usize) {
        if let Some(tile) = self.rules.level().tiles.index(cell) {
            self.occupants[tile] = number as u32;
        }
    }

    pub(super) fn remove_tower(&mut self, index: usize) {
        let sold = self.towers.remove(index);
        self.set_occupant(sold.cell, 0);
        // Later towers have moved up, so all that names them by index is made anew.
        self.wheel = Wheel::new();

        self.idle_towers.fill(0);
        self.boosters = (0..self.towers.len()).filter(|&tower| self.is_booster(tower)).collect();
        for tower in 0..self.towers.len() {
            self.set_occupant(self.towers[tower].cell, tower + 1);
            self.towers[tower].wakes_at = NEVER;
            self.update_boosts(tower);
            self.wake_tower(tower, self.tick);
        }
    }

    fn is_booster(&self, tower: usize) -> bool {
        let stats = &self.armory.get(self.towers[tower].weapon).stats;
        stats[Stat::BoostDamage] > 0.0 || stats[Stat::BoostRate] > 0.0
    }

    /// Gives a tower the weapon of its kind and upgrades.
    pub(super) fn arm(&mut self, index: usize) {
        let tower = &mut self.towers[index];
        let model = Model::Tower { kind: tower.kind, upgrades: tower.upgrades };
        tower.weapon = self.armory.issue(&self.rules.level().preset, model);
        tower.spans_version = 0;
        let was_booster = self.boosters.contains(&index);
        if !was_booster && self.is_booster(index) {
            self.boosters.push(index);
        }
        let changed = if was_booster || self.is_booster(index) { 0..self.towers.len() } else { index..index + 1 };
        changed.for_each(|tower| self.update_boosts(tower));
        self.wake_tower(index, self.tick);
    }

    fn update_boosts(&mut self, index: usize) {
        let centre = self.towers[index].cell.centre();
        let mut boosts = [0.0_f64; 2];
        for booster in self.boosters.iter().filter(|&&other| other != index).map(|&other| &self.towers[other]) {
            let stats = &self.armory.get(booster.weapon).stats;
            if booster.cell.centre().distance_squared(centre) <= stats[Stat::Range] * stats[Stat::Range] + EPSILON {
                boosts = [boosts[0].max(stats[Stat::BoostDamage]), boosts[1].max(stats[Stat::BoostRate])];
            }
        }
        let tower = &mut self.towers[index];
        let stats = &self.armory.get(tower.weapon).stats;
        let boosted = |stat: Stat, boost: f64| (stats[stat] * (1.0 + boost)).min(stat.bounds().max);
        tower.boosts = boosts;
        tower.damage = boosted(Stat::Damage, boosts[0]);
        let rate = boosted(Stat::FireRate, boosts[1]);
        // The cap outlasts the longest game.
        tower.reload = if rate > 0.0 { ((HZ / rate).min(3e8) * FINE_TICK as f64) as Fine } else { 0 };
    }

    /// Has a tower look for a target no later than this tick.
    #[inline]
    pub(super) fn wake_tower(&mut self, index: usize, tick: Tick) {
        let (tower, tick) = (&mut self.towers[index], tick.min(self.tick + WHEEL_REACH));
        if tick < tower.wakes_at {
            if tower.wakes_at != NEVER {
                self.wheel.remove(index, tower.wakes_at);
            }
            tower.wakes_at = tick;
            self.wheel.insert(index, tick);
        }
    }

    /// Tells the towers that wait for a target when a new enemy can reach them.
    pub(super) fn alert_idle_towers(&mut self, slot: usize, moves: Tick) {
        let (lane, motion) = (self.enemies[slot].lane, self.motions[slot]);
        let left = motion.left(moves);
        for word in 0..self.idle_towers.len() {
            for index in set_bits(self.idle_towers[word], word * 64) {
                let tower = &self.towers[index];
                let distance = if tower.spans_version < self.lanes[lane as usize].laid {
                    Some(0)
                } else {
                    let ahead = tower.spans.iter().rev().find(|span| span.lane == lane && span.low <= left);
                    ahead.map(|span| (left - span.high).max(0))
                };
                if let Some(distance) = distance {
                    self.wake_tower(index, moves + self.enemies[slot].moves_to_cover(distance, motion.step, moves) - 1);
                }
            }
        }
    }

    /// Step 5 of a tick.
    #[inline(always)]
    pub(super) fn fire_towers(&mut self) {
        for ring in 0..self.wheel.ring_count() {
            for index in set_bits(self.wheel.take(ring, self.tick), ring * 64) {
                self.take_tower_turn(index);
            }
        }
    }

    #[inline(always)]
    fn take_tower_turn(&mut self, index: usize) {
        let now = Fine::from(self.tick) << FINE_BITS;
        let tower = &mut self.towers[index];
        let (reload, mut loaded_at) = (tower.reload, tower.loaded_at);
        tower.wakes_at = NEVER;
        if reload == 0 {
            return;
        }
        if tower.spans_version != self.lanes_version {
            self.update_spans(index);
        }
        while loaded_at <= now + FINE_TOLERANCE {
            if !self.fire(index) {
                self.towers[index].loaded_at = loaded_at;
                return self.rest(index);
            }
            // Only a tower that fires in the first tick that it can keeps its remainder.
            loaded_at = reload + if loaded_at + FINE_TICK > now + FINE_TOLERANCE { loaded_at } else { now };
        }
        let loaded = ((loaded_at - FINE_TOLERANCE + FINE_TICK - 1) >> FINE_BITS) as Tick;
        let tower = &mut self.towers[index];
        (tower.loaded_at, tower.wakes_at) = (loaded_at, loaded.min(self.tick + WHEEL_REACH));
        self.wheel.insert(index, tower.wakes_at);
        self.idle_towers[index / 64] &= !(1 << (index % 64));
    }

    /// Lets a tower with no target sleep until it may have one.
    #[inline(never)]
    fn rest(&mut self, index: usize) {
        self.idle_towers[index / 64] |= 1 << (index % 64);
        let arrival = self.next_arrival(index);
        if arrival != NEVER {
            self.wake_tower(index, arrival);
        }
    }

    /// False if it has no target.
    #[inline(always)]
    fn fire(&mut self, index: usize) -> bool {
        let extra_targets = self.armory.get(self.towers[index].weapon).extra_targets;
        if (extra_targets > 0) | self.exhaustive {
            return self.fire_volley(index, 1 + extra_targets);
        }
        let Some(target) = self.pick_target(index) else { return false };
        self.shoot(index, target, true);
        true
    }

    #[inline(never)]
    fn fire_volley(&mut self, index: usize, shots: usize) -> bool {
        self.rank_targets(index, shots);
        for number in 0..self.targets.len() {
            self.shoot(index, self.targets[number].0 as usize, number == 0);
        }
        !self.targets.is_empty()
    }

    #[inline(always)]
    fn shoot(&mut self, index: usize, target: usize, first: bool) {
        let tower = &self.towers[index];
        let (origin, cell) = (Origin { weapon: tower.weapon, tower: tower.id }, tower.cell);
        let (stats, mut damage) = (&self.armory.get(tower.weapon).stats, tower.damage);
        if stats[Stat::Spread] > 0.0 {
            damage *= 1.0 + stats[Stat::Spread] * self.combat_dice.signed();
        }
        if stats[Stat::CritChance] > 0.0 && self.combat_dice.chance(stats[Stat::CritChance]) {
            damage *= 1.0 + stats[Stat::CritBonus];
        }
        let instant = stats[Stat::ShotSpeed] == 0.0;
        self.tally.shots += 1;
        // An earlier shot of this firing may have splashed the target to death.
        let is_gone = !first && self.motions[target].is_gone();
        self.emit(move |game| {
            let toward = if is_gone { cell.centre() } else { game.position(target, game.tick + 1) };
            Event::Fired { source: game.armory.source(origin), from: cell.centre(), toward, instant, first }
        });
        if is_gone {
            self.emit(move |game| Event::Missed { source: game.armory.source(origin), rolled: damage });
        } else if instant {
            self.land(target, origin, damage);
        } else if !self.hit_early(cell.centre(), target, origin, damage) {
            self.launch(cell.centre(), target, origin, damage);
        }
    }

    #[inline(never)]
    fn update_spans(&mut self, index: usize) {
        let tower = &mut self.towers[index];
        let (range, version) = (self.armory.get(tower.weapon).stats[Stat::Range], tower.spans_version);
        let spans = &mut tower.spans;
        spans.retain(|span| self.lanes[span.lane as usize].laid <= version);
        for (lane, number) in self.lanes.iter().zip(0..).filter(|(lane, _)| lane.laid > version && lane.laid != UNUSED)
        {
            lane.path.clip(tower.cell.centre(), range * range + EPSILON, |_, low, high| match spans.last_mut() {
                Some(last) if last.lane == number && last.low <= high + 1 => last.low = low,
                _ => spans.push(Span { low, high, lane: number }),
            });
        }
        spans.sort_unstable_by_key(|span| span.low);
        tower.spans_version = self.lanes_version;
    }
}

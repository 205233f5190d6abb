//! Shots whose damage is dealt as they are fired, because nothing can tell the difference.
//!
//! Most shots only wound, and are sure to land by some tick. So their flights are not worked out, unless before that
//! tick something depends on their target's true hp, or it changes speed. Then those still in the air are recalled:
//! the damage is given back, and they fly on as any other shot. All are recalled before a player sees the game.

use super::path::to_tiles;
use super::pursuit::{Flight, Forecast};
use super::shots::NO_SHOT;
use super::weapon::Origin;
use super::{Game, Tick};
use crate::level::{Point, Stat};

/// A shot that may fly for longer always flies.
const MOST_TICKS: f64 = 400.0;

#[derive(Clone, Debug)]
pub struct EarlyHit {
    serial: u64,
    flight: Flight,
    /// The moves by which it has surely landed.
    lands_by: Tick,
    /// The same for all before it at its target, and the index of the last of those.
    earlier_land_by: Tick,
    earlier: u32,
    target: u32,
    origin: Origin,
    damage: f64,
    dealt: f64,
}

impl Game {
    /// False if the shot must really fly.
    #[inline(always)]
    pub(super) fn hit_early(&mut self, from: Point, target: usize, origin: Origin, damage: f64) -> bool {
        let (weapon, enemy, motion) =
            (self.armory.get(origin.weapon), &mut self.enemies[target], &self.motions[target]);
        let dealt = enemy.wound(weapon.dealt(damage, enemy.armor, motion.kind));
        let (gain, range) = (weapon.shot_step - to_tiles(motion.step), weapon.stats[Stat::Range] + 0.001);
        let only_wounds = !(weapon.spreads | weapon.has_effects) & (enemy.hp - dealt > 1e-6);
        let is_simple = !(enemy.mends | enemy.is_afflicted());
        let is_watched = self.events.is_some() | self.exhaustive;
        if is_watched | !(only_wounds & is_simple & (gain * MOST_TICKS > range)) {
            return false;
        }
        let moves = self.tick + 1;
        let lands_by = moves + (range / gain) as Tick + 1;
        self.early_hits.push(EarlyHit {
            serial: self.tally.shots,
            flight: Flight { at: from, moves },
            lands_by,
            earlier_land_by: enemy.early_hits_land_by,
            earlier: enemy.last_early_hit,
            target: target as u32,
            origin,
            damage,
            dealt,
        });
        enemy.hp -= dealt;
        enemy.early_hits_land_by = enemy.early_hits_land_by.max(lands_by);
        enemy.last_early_hit = self.early_hits.len() as u32 - 1;
        true
    }

    /// Makes an enemy's hp, and the list of shots at it, true.
    #[inline(always)]
    pub(super) fn recall_early_hits(&mut self, target: usize) {
        if self.enemies[target].early_hits_land_by > self.tick {
            self.recall(target);
        }
    }

    pub(super) fn recall_all_early_hits(&mut self) {
        for index in 0..self.early_hits.len() {
            if self.early_hits[index].lands_by > self.tick {
                self.recall_early_hits(self.early_hits[index].target as usize);
            }
        }
        self.early_hits.clear();
    }

    #[inline(never)]
    fn recall(&mut self, target: usize) {
        let enemy = &mut self.enemies[target];
        let mut all_land_by = std::mem::take(&mut enemy.early_hits_land_by);
        let mut index = std::mem::replace(&mut enemy.last_early_hit, NO_SHOT);
        while all_land_by > self.tick {
            let hit = self.early_hits[index as usize].clone();
            (all_land_by, index) = (hit.earlier_land_by, hit.earlier);
            if hit.lands_by > self.tick
                && let Some((flight, due)) = self.still_flying(&hit)
            {
                self.enemies[target].hp += hit.dealt;
                let slot = self.add_shot(hit.serial, hit.flight.moves, flight, target, hit.origin, hit.damage);
                self.book_shot(slot, due);
            }
        }
    }

    fn still_flying(&mut self, hit: &EarlyHit) -> Option<(Flight, Forecast)> {
        let (motion, step) = (&mut self.motions[hit.target as usize], self.armory.get(hit.origin.weapon).shot_step);
        let path = &self.lanes[self.enemies[hit.target as usize].lane as usize].path;
        let mut flight = hit.flight;
        let mut due = flight.forecast(step, motion, path);
        if !due.certain {
            if flight.fly(step, motion, path, self.tick) {
                return None;
            }
            due = flight.forecast(step, motion, path);
        }
        ((due.moves, hit.serial) > (self.tick + 1, self.landed_up_to)).then_some((flight, due))
    }
}

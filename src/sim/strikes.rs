//! What a shot or an ability does when it lands.

use super::effects::Effect;
use super::effects::Timer;
use super::path::Length;
use super::weapon::Origin;
use super::{Event, Game, Tick};
use crate::level::{EPSILON, Point, Stat};

/// In a lane with no more enemies than this, testing each is quicker than searching its path.
const FEW: usize = 10;

/// Quicker than a branch that cannot be predicted.
#[inline(always)]
fn push_if(list: &mut Vec<(u32, f64)>, item: (u32, f64), wanted: bool) {
    list.push(item);
    list.truncate(list.len() - usize::from(!wanted));
}

impl Game {
    /// A shot lands: on its target, then its splash, then down its chain.
    #[inline(always)]
    pub(super) fn land(&mut self, target: usize, origin: Origin, damage: f64) {
        if self.armory.get(origin.weapon).spreads {
            self.land_and_spread(target, origin, damage);
        } else {
            self.strike(target, origin, damage, self.tick + 1);
        }
    }

    #[inline(never)]
    fn land_and_spread(&mut self, target: usize, origin: Origin, mut damage: f64) {
        let stats = &self.armory.get(origin.weapon).stats;
        let [splash, jumps, reach, decay] =
            [Stat::Splash, Stat::Chain, Stat::ChainRange, Stat::ChainDecay].map(|s| stats[s]);
        let moves = self.tick + 1;
        let mut at = self.locate(target, moves);
        self.strike_stamp += 1;
        self.enemies[target].strike_stamp = self.strike_stamp;
        self.strike(target, origin, damage, moves);
        if splash > 0.0 {
            self.emit(|game| Event::Splashed { source: game.armory.source(origin), at, radius: splash });
            self.find_nearby(at, splash, moves);
            self.strike_nearby(origin, damage, moves);
        }
        for _ in 0..jumps as u32 {
            self.find_nearby(at, reach, moves);
            self.keep_unstruck(origin);
            let Some(next) = self.least(&self.nearby) else { break };
            let from = std::mem::replace(&mut at, self.locate(next, moves));
            self.emit(|game| Event::Chained { source: game.armory.source(origin), from, to: at });
            damage *= 1.0 - decay;
            self.enemies[next].strike_stamp = self.strike_stamp;
            self.strike(next, origin, damage, moves);
        }
    }

    fn keep_unstruck(&mut self, origin: Origin) {
        let factors = self.armory.factors(origin.weapon);
        let mut kept = 0;
        // Without the branch of `retain`, which cannot be predicted here.
        for index in 0..self.nearby.len() {
            let slot = self.nearby[index].0 as usize;
            self.nearby[kept] = self.nearby[index];
            let is_affected = factors[self.motions[slot].kind as usize] > 0.0;
            kept += usize::from(is_affected & (self.enemies[slot].strike_stamp != self.strike_stamp));
        }
        self.nearby.truncate(kept);
    }

    /// Strikes, oldest first, those in `nearby` that the weapon can affect and that this landing has not struck.
    pub(super) fn strike_nearby(&mut self, origin: Origin, damage: f64, moves: Tick) {
        self.keep_unstruck(origin);
        self.nearby.sort_unstable_by_key(|&(slot, _)| self.motions[slot as usize].serial);
        for index in 0..self.nearby.len() {
            let slot = self.nearby[index].0 as usize;
            self.enemies[slot].strike_stamp = self.strike_stamp;
            self.strike(slot, origin, damage, moves);
        }
    }

    /// Fills `nearby` with the living enemies in a circle, each with the square of its distance.
    pub(super) fn find_nearby(&mut self, centre: Point, radius: f64, moves: Tick) {
        let reach = radius * radius + EPSILON;
        let (nearby, motions) = (&mut self.nearby, &mut self.motions);
        nearby.clear();
        for lane in &mut self.lanes {
            if lane.order.len() <= FEW || self.exhaustive {
                for entry in &lane.order {
                    let motion = &mut motions[entry.slot as usize];
                    if !motion.is_gone() {
                        let left = motion.left(moves);
                        let segment = lane.path.segment_near(motion.segment as usize, left);
                        motion.segment = segment as u32;
                        let distance = lane.path.segments[segment].position(left).distance_squared(centre);
                        push_if(nearby, (entry.slot, distance), distance <= reach);
                    }
                }
                continue;
            }
            lane.refresh(motions, &mut self.free_slots, moves);
            let drift = lane.drift(moves);
            // The stretch is cut a little wide, and each enemy on it is then tested as above.
            lane.path.clip(centre, reach + EPSILON, |index, low, high| {
                let segment = &lane.path.segments[index];
                let high = high.min(segment.start_left - Length::from(index > 0));
                for entry in lane.from(low).iter().take_while(|entry| entry.key - drift <= high) {
                    let left = motions[entry.slot as usize].left(moves);
                    let distance = segment.position(left).distance_squared(centre);
                    push_if(nearby, (entry.slot, distance), (low <= left) & (left <= high) & (distance <= reach));
                }
            });
        }
    }

    /// `moves` ticks have moved their enemies, so effects begin with the tick of that number.
    #[inline(always)]
    fn strike(&mut self, slot: usize, origin: Origin, damage: f64, moves: Tick) {
        let enemy = &self.enemies[slot];
        let is_afflicted = enemy.is_afflicted();
        let armor = if is_afflicted { self.settle_afflictions(slot, moves) } else { enemy.armor };
        let weapon = self.armory.get(origin.weapon);
        let amount = weapon.dealt(damage, armor, self.motions[slot].kind);
        let leaves_effects = weapon.has_effects | is_afflicted;
        self.emit(move |game| Event::Struck {
            source: game.armory.source(origin),
            enemy: game.motions[slot].serial,
            at: game.position(slot, moves),
            rolled: damage,
            absorbed: damage - amount,
            dealt: amount.min(game.enemies[slot].hp),
        });
        let enemy = &mut self.enemies[slot];
        enemy.hp -= enemy.wound(amount);
        if enemy.hp <= EPSILON {
            self.recall_early_hits(slot);
            if self.enemies[slot].hp <= EPSILON {
                return self.kill(slot, origin, moves);
            }
        }
        if leaves_effects {
            self.leave_effects(slot, origin, moves);
        }
    }

    /// Brings an enemy's burn and shred up to date, and gives the armor that it has left.
    #[inline(never)]
    fn settle_afflictions(&mut self, slot: usize, moves: Tick) -> f64 {
        self.settle_burn(slot, moves);
        self.enemies[slot].effects[Effect::Shred as usize].expire(self.tick);
        (self.enemies[slot].armor - self.felt(slot, Effect::Shred)).max(0.0)
    }

    #[inline(never)]
    fn leave_effects(&mut self, slot: usize, origin: Origin, moves: Tick) {
        for (effect, (strength, ticks)) in Effect::ALL.into_iter().zip(self.armory.get(origin.weapon).effects) {
            if strength > 0.0 {
                if effect != Effect::Slow {
                    self.recall_early_hits(slot);
                }
                let timers = &mut self.enemies[slot].effects[effect as usize];
                let is_stronger = strength > timers.strongest.strength;
                timers.add(Timer { strength, ends: moves + ticks, origin });
                match effect {
                    Effect::Slow if is_stronger => self.update_speed(slot, moves),
                    Effect::Burn if is_stronger => self.update_burn(slot, moves),
                    _ => {}
                }
            }
        }
        self.book_effects(slot, moves);
    }
}

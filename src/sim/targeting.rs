//! Whom a tower shoots, and when it can next have anyone to shoot.

use super::agenda::WHEEL_REACH;
use super::lanes::Motion;
use super::path::{Length, TOLERANCE, to_tiles};
use super::{Game, NEVER, Tick};
use crate::level::{EPSILON, Targeting};

impl Game {
    #[inline(always)]
    pub(super) fn pick_target(&mut self, index: usize) -> Option<usize> {
        if self.towers[index].targeting == Targeting::First {
            return self.pick_first(index);
        }
        self.gather_targets(index);
        self.least(&self.targets)
    }

    /// The commonest mode need only look at the front of the front stretch.
    #[inline(always)]
    fn pick_first(&mut self, index: usize) -> Option<usize> {
        let (tower, moves) = (&self.towers[index], self.tick + 1);
        let factors = self.armory.factors(tower.weapon);
        let (mut best, mut best_left, mut best_serial) = (None, Length::MAX / 2, u64::MAX);
        for span in &tower.spans {
            if span.low > best_left + TOLERANCE {
                break;
            }
            let lane = &mut self.lanes[span.lane as usize];
            if !lane.reaches_back_to(span.low) {
                continue;
            }
            lane.refresh(&self.motions, &mut self.free_slots, moves);
            let drift = lane.drift(moves);
            let mut high = span.high.min(best_left + TOLERANCE);
            for entry in lane.from(span.low) {
                if entry.key - drift > high {
                    break;
                }
                let motion = &self.motions[entry.slot as usize];
                let left = motion.left(moves);
                if (span.low <= left) & (left <= high)
                    && factors[motion.kind as usize] > 0.0
                    && (left < best_left - TOLERANCE || motion.serial < best_serial)
                {
                    (best, best_left, best_serial) = (Some(entry.slot as usize), left, motion.serial);
                    high = span.high.min(left + TOLERANCE);
                }
            }
        }
        best
    }

    /// Fills `targets` with all that the tower can shoot, each with a rank: the least is shot first.
    #[inline(never)]
    fn gather_targets(&mut self, index: usize) {
        let (tower, moves) = (&self.towers[index], self.tick + 1);
        let factors = self.armory.factors(tower.weapon);
        self.targets.clear();
        for span in &tower.spans {
            let lane = &mut self.lanes[span.lane as usize];
            if !lane.reaches_back_to(span.low) {
                continue;
            }
            lane.refresh(&self.motions, &mut self.free_slots, moves);
            let (entries, last_key) = match self.exhaustive {
                true => (&lane.order[..], Length::MAX),
                false => (lane.from(span.low), span.high + lane.drift(moves)),
            };
            for entry in entries.iter().take_while(|entry| entry.key <= last_key) {
                let (motion, enemy) = (&self.motions[entry.slot as usize], &self.enemies[entry.slot as usize]);
                let left = motion.left(moves);
                if (span.low <= left) & (left <= span.high) && factors[motion.kind as usize] > 0.0 {
                    let rank = match tower.targeting {
                        Targeting::First => to_tiles(left),
                        Targeting::Last => -to_tiles(left),
                        Targeting::Nearest => lane.path.position(left).distance_squared(tower.cell.centre()),
                        Targeting::Strongest => -enemy.full_hp,
                        _ => 0.0,
                    };
                    self.targets.push((entry.slot, rank));
                }
            }
        }
        if tower.targeting == Targeting::Weakest && self.targets.len() > 1 {
            for index in 0..self.targets.len() {
                let slot = self.targets[index].0 as usize;
                self.recall_early_hits(slot);
                self.targets[index].1 = self.enemies[slot].hp_after(moves);
            }
        }
    }

    /// The slot of the least rank. Ties go to the oldest.
    #[inline]
    pub(super) fn least(&self, ranked: &[(u32, f64)]) -> Option<usize> {
        let least = ranked.iter().fold(f64::INFINITY, |least, &(_, rank)| if rank < least { rank } else { least });
        let tied = ranked.iter().filter(|(_, rank)| *rank <= least + EPSILON);
        tied.map(|&(slot, _)| slot as usize).min_by_key(|&slot| self.motions[slot].serial)
    }

    /// Leaves the tower's first `count` targets in `targets`, in order.
    pub(super) fn rank_targets(&mut self, index: usize, count: usize) {
        self.gather_targets(index);
        self.targets.sort_unstable_by(|a, b| a.1.total_cmp(&b.1));
        for tied in self.targets.chunk_by_mut(|a, b| b.1 <= a.1 + EPSILON).take(count) {
            tied.sort_unstable_by_key(|&(slot, _)| self.motions[slot as usize].serial);
        }
        self.targets.truncate(count);
    }

    /// For a tower with no target: no enemy now on the map is in its range before this tick.
    pub(super) fn next_arrival(&self, index: usize) -> Tick {
        let (tower, moves) = (&self.towers[index], self.tick + 1);
        let factors = self.armory.factors(tower.weapon);
        let (mut soonest, mut anyone) = (WHEEL_REACH, false);
        for span in &tower.spans {
            let lane = &self.lanes[span.lane as usize];
            if !lane.reaches_back_to(span.high) {
                continue;
            }
            let behind = span.high + lane.drift(moves);
            for entry in lane.from(span.high) {
                anyone = true;
                if entry.key - behind > lane.fastest * Length::from(soonest) {
                    break;
                }
                let motion: &Motion = &self.motions[entry.slot as usize];
                let distance = motion.left(moves) - span.high;
                if distance > 0 && factors[motion.kind as usize] > 0.0 {
                    soonest =
                        soonest.min(self.enemies[entry.slot as usize].moves_to_cover(distance, motion.step, moves));
                }
            }
        }
        if anyone { self.tick + soonest } else { NEVER }
    }
}

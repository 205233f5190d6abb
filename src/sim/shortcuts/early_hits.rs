//! Shots whose damage is dealt as they are fired, because nothing can tell the difference.
//!
//! Most shots only wound, and are sure to land by some tick. So their flights are not worked out, unless before that
//! tick something depends on their target's true hp, or it changes speed. Then those still in the air are recalled: the
//! damage is given back, and they fly on as any other shot. All are recalled before a player sees the game.
//!
//! Only a level that keeps to the rules of format version 1 has any. Those rules no longer change, so no new one can
//! meet an hp that is untrue, and the places that call `recall_early_hits` are all that there will ever be.

use crate::level::damage::past_armor;
use crate::level::{Point, Stat};
use crate::sim::mechanics::Payload;
use crate::sim::path::to_tiles;
use crate::sim::stores::{Course, Enemy, Handle, Origin, Pursuit, Shot, Step, Turn};
use crate::sim::{Game, Tick, floor_ticks};

/// A shot that may fly for longer always flies.
const MOST_TICKS: f64 = 400.0;

#[derive(Clone, Debug, Default)]
pub struct EarlyHits {
    hits: Vec<EarlyHit>,
    /// By enemy slot.
    latest: Vec<Link>,
}

/// The last hit of a list, and the moves by which all on it have surely landed.
#[derive(Clone, Copy, Debug, Default)]
struct Link {
    hit: u32,
    land_by: Tick,
}

#[derive(Clone, Copy, Debug)]
struct EarlyHit {
    serial: u64,
    from: Point,
    fired: Tick,
    lands_by: Tick,
    /// Those before it at the same target.
    earlier: Link,
    target: Handle<Enemy>,
    origin: Origin,
    damage: f64,
    dealt: f64,
}

impl Game {
    /// False if the shot must really fly.
    #[inline(always)]
    pub(in crate::sim) fn hit_early(
        &mut self,
        Payload { origin, damage, .. }: Payload,
        from: Point,
        target: Handle<Enemy>,
    ) -> bool {
        let (weapon, enemy, motion) = (&self.armory[origin.weapon], &self.enemies[target], self.enemies.motion(target));
        let dealt = past_armor(damage, enemy.body.armor, weapon.armor_floor) * weapon.factors[motion.kind as usize];
        let (gain, range) = (weapon.shot_step - to_tiles(motion.step), weapon.stats[Stat::Range] + 0.001);
        let mut health = enemy.body.health;
        let only_wounds = !(weapon.spreads | weapon.leaves_marks) & (health.lose(dealt) > 1e-6);
        let is_plain = !(enemy.ailments.burn.is_running() | enemy.ailments.shred.is_running());
        let is_allowed = self.rules.uses.only_version_1 & !self.is_exhaustive & self.log.events.is_none();
        if !(is_allowed & only_wounds & is_plain & (gain * MOST_TICKS > range)) {
            return false;
        }
        let EarlyHits { hits, latest } = &mut self.early_hits;
        if latest.len() <= target.index() {
            latest.resize(target.index() + 32, Link::default());
        }
        let (earlier, lands_by) = (latest[target.index()], self.moves + floor_ticks(range / gain) + 1);
        latest[target.index()] = Link { hit: hits.len() as u32, land_by: earlier.land_by.max(lands_by) };
        let (serial, fired) = (self.shots.take_serial(), self.moves);
        hits.push(EarlyHit { serial, from, fired, lands_by, earlier, target, origin, damage, dealt });
        self.enemies.body_mut(target).health = health;
        true
    }

    /// Makes an enemy's hp, and the list of shots at it, true. Tells whether they may not have been.
    #[inline(always)]
    pub(in crate::sim) fn recall_early_hits(&mut self, target: Handle<Enemy>) -> bool {
        let has_any = self.early_hits.latest.get(target.index()).is_some_and(|link| link.land_by > self.tick);
        if has_any {
            self.recall(target);
        }
        has_any
    }

    pub(in crate::sim) fn recall_all_early_hits(&mut self) {
        for index in 0..self.early_hits.hits.len() {
            if self.early_hits.hits[index].lands_by > self.tick {
                self.recall_early_hits(self.early_hits.hits[index].target);
            }
        }
        self.early_hits.hits.clear();
    }

    #[inline(never)]
    fn recall(&mut self, target: Handle<Enemy>) {
        let mut link = std::mem::take(&mut self.early_hits.latest[target.index()]);
        while link.land_by > self.tick {
            let EarlyHit { serial, from, fired, lands_by, earlier, origin, damage, dealt, .. } =
                self.early_hits.hits[link.hit as usize];
            link = earlier;
            let flown = self.agenda.soonest_for(Step::Shots, serial);
            if lands_by <= flown {
                continue;
            }
            let (step, mut pursuit) = (self.armory[origin.weapon].shot_step, Pursuit { at: from, moves: fired });
            let (motion, path) = self.enemies.track(target, fired + 1);
            let mut due = pursuit.forecast(step, motion, path);
            if !due.certain && due.moves <= flown {
                due.certain = pursuit.fly(step, motion, path, flown);
                due.moves = pursuit.moves + Tick::from(!due.certain);
            }
            if due.moves > flown {
                self.enemies.body_mut(target).health.undo(dealt);
                let id =
                    self.shots.add_as(serial, Shot::new(origin, damage, 0.0, from, fired), Course::AtEnemy(target));
                self.shots.advance(id, pursuit);
                self.shots.set_due(id, due);
                self.agenda.enlist(Turn::shot(id), serial);
                self.agenda.book(Turn::shot(id), due.moves - 1);
            }
        }
    }
}

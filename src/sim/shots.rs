//! Homing shots. Each sleeps until it can land, and is stepped only when that tick is in doubt.

use super::agenda::{WHEEL_REACH, set_bits};
use super::pursuit::{Flight, Forecast};
use super::weapon::Origin;
use super::{Event, Game, NEVER, Tick};
use crate::level::{Point, TICK_RATE};

pub const NO_SHOT: u32 = u32::MAX;
const FLIGHT_TICKS: Tick = 60 * TICK_RATE;

#[derive(Clone, Debug)]
pub struct Shot {
    /// Its number in order of firing, from 1, or 0 once it is gone.
    pub serial: u64,
    pub flight: Flight,
    pub due: Forecast,
    /// Its tick on the wheel: when it is due, or as far toward that as the wheel reaches.
    wakes_at: Tick,
    /// Tiles a tick.
    step: f64,
    /// The moves after which it vanishes.
    pub expires: Tick,
    pub damage: f64,
    pub origin: Origin,
    pub target: u32,
    /// Its neighbours among the shots at the same target.
    previous: u32,
    next: u32,
}

impl Game {
    #[inline(never)]
    pub(super) fn launch(&mut self, from: Point, target: usize, origin: Origin, damage: f64) {
        let moves = self.tick + 1;
        let slot = self.add_shot(self.tally.shots, moves, Flight { at: from, moves }, target, origin, damage);
        self.plan_shot(slot);
    }

    /// Returns its slot. It has yet to be booked.
    #[inline(always)]
    pub(super) fn add_shot(
        &mut self,
        serial: u64,
        fired: Tick,
        flight: Flight,
        target: usize,
        origin: Origin,
        damage: f64,
    ) -> u32 {
        let slot = self.free_shots.pop().unwrap_or(self.shots.len() as u32);
        let next = std::mem::replace(&mut self.enemies[target].first_shot, slot);
        let shot = Shot {
            serial,
            flight,
            due: Forecast { moves: 0, certain: false },
            wakes_at: NEVER,
            step: self.armory.get(origin.weapon).shot_step,
            expires: fired + FLIGHT_TICKS,
            damage,
            origin,
            target: target as u32,
            previous: NO_SHOT,
            next,
        };
        match self.shots.get_mut(slot as usize) {
            Some(free) => *free = shot,
            None => self.shots.push(shot),
        }
        if let Some(next) = self.shots.get_mut(next as usize) {
            next.previous = slot;
        }
        slot
    }

    #[inline(always)]
    fn plan_shot(&mut self, slot: u32) {
        let shot = &mut self.shots[slot as usize];
        let path = &self.lanes[self.enemies[shot.target as usize].lane as usize].path;
        let due = match self.exhaustive {
            true => Forecast { moves: shot.flight.moves + 1, certain: false },
            false => shot.flight.forecast(shot.step, &mut self.motions[shot.target as usize], path),
        };
        self.book_shot(slot, due);
    }

    #[inline(always)]
    pub(super) fn book_shot(&mut self, slot: u32, due: Forecast) {
        let shot = &mut self.shots[slot as usize];
        shot.due = if due.moves > shot.expires { Forecast { moves: shot.expires, certain: false } } else { due };
        shot.wakes_at = (shot.due.moves - 1).min(self.tick + WHEEL_REACH);
        self.landings.insert(slot as usize, shot.wakes_at);
    }

    fn unbook_shot(&mut self, slot: u32) {
        let tick = std::mem::replace(&mut self.shots[slot as usize].wakes_at, NEVER);
        if tick != NEVER {
            self.landings.remove(slot as usize, tick);
        }
    }

    /// The shot's flight after `moves` ticks, and whether it landed on the way.
    pub(super) fn flown(&self, shot: &Shot, moves: Tick) -> (Flight, bool) {
        let (mut flight, target) = (shot.flight, shot.target as usize);
        let path = &self.lanes[self.enemies[target].lane as usize].path;
        let landed = flight.fly(shot.step, &self.motions[target], path, moves);
        (flight, landed)
    }

    /// Step 4 of a tick.
    #[inline(always)]
    pub(super) fn fly_shots(&mut self) {
        let due = self.landings.take(0, self.tick);
        if due.is_power_of_two() & (self.landings.ring_count() == 1) {
            self.fly_shot(due.trailing_zeros());
            if self.landings.open(self.tick) {
                let recalled = self.landings.take(0, self.tick);
                self.fly_oldest_first(recalled);
            }
        } else {
            self.fly_oldest_first(due);
        }
    }

    #[inline(never)]
    fn fly_oldest_first(&mut self, first_ring: u64) {
        self.list_due_shots(first_ring);
        while let Some((serial, slot)) = self.due_shots.pop() {
            // An earlier landing may have killed its target, or slowed it and so moved its appointment.
            let shot = &self.shots[slot as usize];
            if (shot.serial, shot.wakes_at) == (serial, self.tick) {
                self.fly_shot(slot);
                // It may also have recalled early hits that land later in this very tick.
                if self.landings.open(self.tick) {
                    let recalled = self.landings.take(0, self.tick);
                    self.list_due_shots(recalled);
                }
            }
        }
    }

    /// Leaves the oldest last.
    #[inline(always)]
    fn list_due_shots(&mut self, first_ring: u64) {
        for ring in 0..self.landings.ring_count() {
            let due = if ring == 0 { first_ring } else { self.landings.take(ring, self.tick) };
            self.due_shots.extend(set_bits(due, ring * 64).map(|slot| (self.shots[slot].serial, slot as u32)));
        }
        self.due_shots.sort_unstable_by(|a, b| b.cmp(a));
    }

    #[inline(always)]
    fn fly_shot(&mut self, slot: u32) {
        let shot = &mut self.shots[slot as usize];
        let (target, origin, damage) = (shot.target as usize, shot.origin, shot.damage);
        (shot.wakes_at, self.landed_up_to) = (NEVER, shot.serial);
        if shot.due == (Forecast { moves: self.tick + 1, certain: true }) || self.step_shot(slot) {
            self.release_shot(slot);
            self.land(target, origin, damage);
        }
    }

    /// Steps a shot up to this tick, and tells whether it lands now.
    #[inline(never)]
    fn step_shot(&mut self, slot: u32) -> bool {
        let moves = self.tick + 1;
        let (flight, landed) = self.flown(&self.shots[slot as usize], moves);
        if landed {
            return true;
        }
        let shot = &mut self.shots[slot as usize];
        shot.flight = flight;
        if moves >= shot.expires {
            self.miss(slot);
        } else {
            self.plan_shot(slot);
        }
        false
    }

    fn miss(&mut self, slot: u32) {
        let Shot { origin, damage, .. } = self.shots[slot as usize];
        self.emit(|game| Event::Missed { source: game.armory.source(origin), rolled: damage });
        self.unbook_shot(slot);
        self.release_shot(slot);
    }

    #[inline(always)]
    fn release_shot(&mut self, slot: u32) {
        let shot = &mut self.shots[slot as usize];
        let (previous, next, target) = (shot.previous, shot.next, shot.target);
        shot.serial = 0;
        match self.shots.get_mut(previous as usize) {
            Some(previous) => previous.next = next,
            None => self.enemies[target as usize].first_shot = next,
        }
        if let Some(next) = self.shots.get_mut(next as usize) {
            next.previous = previous;
        }
        self.free_shots.push(slot);
    }

    pub(super) fn drop_shots(&mut self, target: usize) {
        while self.enemies[target].first_shot != NO_SHOT {
            self.miss(self.enemies[target].first_shot);
        }
    }

    /// Before an enemy changes speed or path: flies the shots at it along the way that it has come.
    pub(super) fn catch_up_shots(&mut self, target: usize, moves: Tick) {
        self.recall_early_hits(target);
        let mut slot = self.enemies[target].first_shot as usize;
        while let Some(shot) = self.shots.get(slot) {
            // A shot that is due in this very tick takes that step in its own turn.
            let (flight, _) = self.flown(shot, moves.min(shot.due.moves - 1));
            self.shots[slot].flight = flight;
            slot = self.shots[slot].next as usize;
        }
    }

    /// After an enemy has changed speed or path.
    pub(super) fn replan_shots(&mut self, target: usize, moves: Tick) {
        let mut slot = self.enemies[target].first_shot;
        while let Some(&Shot { due, next, .. }) = self.shots.get(slot as usize) {
            if due.moves > moves {
                self.unbook_shot(slot);
                self.plan_shot(slot);
            }
            slot = next;
        }
    }
}

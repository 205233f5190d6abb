//! What sleepers could not foresee, and whom each such change wakes. Waking too many costs only time.

use crate::sim::path::Length;
use crate::sim::stores::{Attack, BodyId, Cue, Defender, Enemy, Handle, Step, Turn, Watching};
use crate::sim::{Game, NEVER};

/// The lane and the pace of the spawn that every watching attack has been woken for, but for those that began since.
#[derive(Clone, Copy, Debug, Default)]
pub struct Herald {
    lane: usize,
    pace: Length,
    lanes_version: u32,
}

impl Game {
    /// Has an attack look for a target as soon as it is loaded.
    #[inline]
    pub(in crate::sim) fn wake_attack(&mut self, id: Handle<Attack>) {
        if self.attacks[id].can_fire() {
            self.agenda.wake(Turn::attack(id), self.attacks[id].loaded_at());
        }
    }

    #[inline]
    pub(in crate::sim) fn wake_attacks(&mut self, owner: BodyId) {
        for index in 0..self.body(owner).attacks.len() {
            self.wake_attack(self.body(owner).attacks[index]);
        }
    }

    /// An enemy appeared at a route's spawn. One that follows another, no faster, can surprise nobody who knew of that.
    pub(in crate::sim) fn wake_for_spawn(&mut self, id: Handle<Enemy>) {
        let (enemies, moves, herald) = (&self.enemies, self.moves, &mut self.herald);
        let (lane, pace, lanes_version) = (enemies.place(id, moves).lane, enemies[id].pace(), enemies.lanes_version());
        let follows =
            (herald.lane, herald.lanes_version) == (lane, lanes_version) && pace <= herald.pace && enemies.count() > 1;
        if !follows {
            *herald = Herald { lane, pace, lanes_version };
        }
        let (which, ticks_per_length) =
            (if follows { Watching::Recent } else { Watching::All }, 1.0 / herald.pace as f64);
        self.agenda.wake_watchers(Step::Attacks, which, |attack: Handle<Attack>| {
            enemies.arrival_from_spawn(lane, ticks_per_length, &self.attacks[attack].lookout, moves)
        });
        self.wake_allies_for(id);
        self.agenda.cue(Cue::Enemies);
    }

    /// An enemy was born, was pushed back or gained pace.
    pub(in crate::sim) fn wake_for_enemy(&mut self, id: Handle<Enemy>) {
        let (enemies, moves) = (&self.enemies, self.moves);
        self.agenda.wake_watchers(Step::Attacks, Watching::All, |attack: Handle<Attack>| {
            enemies.arrival_of(id, &self.attacks[attack].lookout, moves)
        });
        self.wake_allies_for(id);
        self.agenda.cue(Cue::Enemies);
        self.wake_attacks(BodyId::Enemy(id));
        for index in 0..self.enemies[id].claimers().len() {
            let ally = self.enemies[id].claimers()[index];
            self.agenda.wake(Turn::defender(ally), self.tick);
            self.wake_attacks(BodyId::Defender(ally));
        }
    }

    #[inline(always)]
    fn wake_allies_for(&mut self, id: Handle<Enemy>) {
        if !self.defenders.allies().is_empty() {
            self.agenda.wake_watchers(Step::Defenders, Watching::All, |ally: Handle<Defender>| {
                self.defenders[ally].ally().map_or(NEVER, |ally| self.enemies.arrival_of(id, &ally.sight, self.moves))
            });
        }
    }

    /// An enemy's holder let go of it, so that it has another or none.
    pub(in crate::sim) fn wake_for_release(&mut self, id: Handle<Enemy>) {
        self.wake_attacks(BodyId::Enemy(id));
        if self.enemies[id].claimers().is_empty() {
            self.agenda.wake(Turn::enemy(id), self.tick);
            self.wake_allies_for(id);
        }
    }

    /// A body is about to lose hp. Its own skills, and those that heal it, may have waited for that.
    #[inline]
    pub(in crate::sim) fn wake_for_wound(&mut self, id: BodyId, cue: Cue) {
        if !self.body(id).health.is_hurt(self.moves) {
            self.agenda.cue(cue);
        }
        for index in 0..self.body(id).attacks.len() {
            let attack = self.body(id).attacks[index];
            if self.armory[self.attacks[attack].origin.weapon].skill.is_some() {
                self.wake_attack(attack);
            }
        }
    }

    /// A tower or ally appeared, changed, or is going.
    pub(in crate::sim) fn wake_for_defender(&mut self, id: Handle<Defender>) {
        let defender = &self.defenders[id];
        let (is_tower, has_hp) = (defender.is_tower(), defender.body.health.can_be_hurt());
        if is_tower && has_hp {
            self.agenda.cue(Cue::Walls);
        }
        if !is_tower || has_hp {
            self.agenda.wake(Turn::defender(id), self.tick);
        }
        self.agenda.cue(Cue::Defenders);
        self.book_upkeep(id);
    }

    /// Walkers were put on other lanes.
    pub(in crate::sim) fn wake_for_new_lanes(&mut self) {
        self.wake_straight_shots();
        if self.enemies.count() > 0 {
            self.agenda.wake_watchers(Step::Attacks, Watching::All, |_: Handle<Attack>| 0);
            self.agenda.wake_watchers(Step::Defenders, Watching::All, |_: Handle<Defender>| 0);
        }
    }
}

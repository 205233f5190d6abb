//! An enemy on the map: it appears, burns, heals, and moves or is stopped, until it reaches its goal.

use crate::level::limits::Bounds;
use crate::level::{Cell, EPSILON, EffectStat, Point, RouteMode, TICK_RATE};
use crate::sim::path::{Length, TOLERANCE, to_length, to_tiles};
use crate::sim::stores::{Body, BodyId, Defender, Enemy, Handle, Health, News, Step, Turn};
use crate::sim::{Area, Event, Game, HZ, Outcome, Tick, ticks, whole_above};

impl Game {
    /// A new enemy's body, and its speed.
    #[inline(always)]
    pub(super) fn roll_enemy(&mut self, kind: usize, wave: usize) -> (Body, f64) {
        let (row, scale) = (&self.rules.level().preset.enemies[kind], &self.rules.waves[wave].scale);
        let factor = self.hp_factor * if wave == self.wave_hp_factor.0 { self.wave_hp_factor.1 } else { 1.0 };
        let hp = Bounds::HP.clamp(scale.hp_of(row) * factor * self.dice.enemies.spread(row.hp_spread));
        let speed = Bounds::SPEED.clamp(scale.speed_of(row) * self.dice.enemies.spread(row.speed_spread));
        (Body { health: Health::new(hp), armor: scale.armor_of(row), ..Body::default() }, speed)
    }

    /// Lets an enemy appear.
    pub(super) fn admit(&mut self, id: Handle<Enemy>) {
        let lanes_version = self.enemies.lanes_version();
        let (serial, kind) = (self.enemies.admit(id, self.moves), self.enemies.kind(id));
        self.agenda.enlist(Turn::enemy(id), serial);
        self.note_change(id);
        self.emit(|game| {
            let (wave, at) = (game.enemies[id].wave as usize, game.enemies.position(id, game.moves));
            Event::EnemyAppeared { enemy: serial, kind, wave, at }
        });
        let rules = &self.rules.kinds[kind];
        if rules.attacks || !rules.skills.is_empty() || !self.enemies[id].body.effects.is_empty() {
            self.arm_enemy(id);
            self.effects_changed(BodyId::Enemy(id));
        }
        self.book_enemy(id, self.moves);
        if lanes_version != self.enemies.lanes_version() {
            self.wake_straight_shots();
        }
    }

    pub(in crate::sim) fn admit_children(&mut self) {
        for index in 0..self.enemies.unborn().len() {
            let child = self.enemies.unborn()[index];
            self.admit(child);
            self.wake_for_enemy(child);
        }
        self.enemies.clear_unborn();
    }

    /// An endless supply of spawns is no progress, or a spawner that nobody can kill would never stall the game.
    #[inline(always)]
    pub(super) fn note_change(&mut self, id: Handle<Enemy>) {
        if !self.enemies[id].is_endless {
            self.stall.last_change = self.tick;
        }
    }

    /// The first half of step 3.
    #[inline(never)]
    pub(in crate::sim) fn move_enemies(&mut self) {
        while let Some(enemy) = self.agenda.next(Step::Enemies).filter(|_| self.outcome.is_none()) {
            self.take_enemy_turn(enemy);
        }
    }

    #[inline(always)]
    fn take_enemy_turn(&mut self, id: Handle<Enemy>) {
        let tick = self.tick;
        self.wear_off(BodyId::Enemy(id));
        if self.enemies[id].ailments.burn.has_ended(tick) {
            self.settle_burn(id, tick);
            self.enemies.ailments_mut(id).burn.expire(tick);
            self.update_burn(id);
        }
        let (enemy, rules) = (&self.enemies[id], &self.rules.kinds[self.enemies.kind(id)]);
        if enemy.body.health.hp(tick + 1) <= EPSILON {
            self.settle_burn(id, tick + 1);
            return self.kill_enemy(id, self.burned_by(id), None);
        }
        if rules.heals && tick > enemy.born && (tick - enemy.born).is_multiple_of(TICK_RATE) {
            self.mend(id);
        }
        self.enemies.ailments_mut(id).slow.expire(tick);
        let pace = if self.rules.uses.stops { self.pace_of(id) } else { self.enemies[id].pace() };
        self.set_pace(id, pace);
        if self.enemies.motion(id).left(tick + 1) <= TOLERANCE && !self.stay_at_goal(id) {
            return self.remove_enemy(id, tick + 1);
        }
        self.book_enemy(id, tick + 1);
    }

    /// Its step in this tick, before slows.
    #[inline(never)]
    fn pace_of(&self, id: Handle<Enemy>) -> Length {
        let enemy = &self.enemies[id];
        let is_stopped = enemy.arrived.is_some()
            || !enemy.claimers().is_empty()
            || enemy.body.effects.stuns()
            || self.barring_tower(id, self.moves).is_some()
            || self.is_halted(id);
        if is_stopped { 0 } else { to_length(enemy.body.effects.value(EffectStat::Speed, enemy.speed) / HZ) }
    }

    /// The earliest built tower with hp on or within whose edge it stands, if towers bar it.
    pub(in crate::sim) fn barring_tower(&self, id: Handle<Enemy>, moves: Tick) -> Option<Handle<Defender>> {
        if !self.rules.kinds[self.enemies.kind(id)].can_be_barred {
            return None;
        }
        let Point { x, y } = self.enemies.position(id, moves);
        // Shifted past the least coordinate, so that the casts round down.
        let tiles = |at: f64| (at + 2048.5 - EPSILON) as i32 - 2048..=(at + 2048.5 + EPSILON) as i32 - 2048;
        let towers = tiles(y).flat_map(|y| tiles(x).filter_map(move |x| self.defenders.tower_on(Cell::new(x, y))));
        towers
            .filter(|&tower| self.defenders[tower].body.health.can_be_hurt())
            .min_by_key(|&tower| self.defenders[tower].serial())
    }

    fn is_halted(&self, id: Handle<Enemy>) -> bool {
        if !self.rules.kinds[self.enemies.kind(id)].halts {
            return false;
        }
        let attack = &self.attacks[self.enemies[id].body.attacks[0]];
        let (at, range, weapon) =
            (self.enemies.position(id, self.moves), attack.power.range, &self.armory[attack.origin.weapon]);
        let (area, mut has_target) = (Area::range(at, range), false);
        self.defenders
            .visit_near(at, range + 0.001, |_, other| has_target |= area.contains(other.at()) && weapon.harms(other));
        has_target && range > 0.0
    }

    /// From the next move on, with the slow that it is under.
    #[inline(always)]
    pub(super) fn set_pace(&mut self, id: Handle<Enemy>, pace: Length) {
        let (enemy, motion) = (&self.enemies[id], self.enemies.motion(id));
        let slow = enemy.ailments.slow.strongest().strength * self.rules.kinds[motion.kind as usize].takes.slow;
        let step = (pace as f64 * (1.0 - slow).max(0.0) + 0.5) as Length;
        if (pace, step) != (enemy.pace(), motion.step) {
            self.set_motion(id, motion.left(self.moves), pace, step);
        }
    }

    pub(super) fn push_back(&mut self, id: Handle<Enemy>, tiles: f64) {
        let (lane, left) = (self.enemies.lane_of(id), self.enemies.motion(id).left(self.moves));
        let pushed = (left + to_length(tiles)).min(lane.path.length());
        if self.rules.level().routes[lane.route].mode == RouteMode::Waypoints && left > TOLERANCE && pushed > left {
            self.emit(|game| {
                let [from, to] = [left, pushed].map(|left| game.enemies.lane_of(id).path.position(left));
                Event::Pushed { enemy: game.enemies.motion(id).serial, from, to }
            });
            self.set_motion(id, pushed, self.enemies[id].pace(), self.enemies.motion(id).step);
            self.agenda.wake(Turn::enemy(id), self.tick);
        }
    }

    /// Every change to an enemy's place or speed comes through here, so that all who counted on the old hear of it.
    #[inline(never)]
    fn set_motion(&mut self, id: Handle<Enemy>, left: Length, pace: Length, step: Length) {
        let is_surprise = pace > self.enemies[id].pace() || left > self.enemies.motion(id).left(self.moves);
        self.catch_up_shots(id);
        self.enemies.set_motion(id, self.moves, left, pace, step);
        self.replan_shots(id);
        if is_surprise {
            self.wake_for_enemy(id);
        }
    }

    fn mend(&mut self, healer: Handle<Enemy>) {
        let (row, serial) =
            (&self.rules.level().preset.enemies[self.enemies.kind(healer)], self.enemies.motion(healer).serial);
        let (tick, regen, heal, range) = (self.tick, row.regen, row.heal, row.heal_range);
        if regen > 0.0 {
            self.restore(healer, regen, tick + 1);
        }
        if heal == 0.0 {
            return;
        }
        let centre = self.enemies.locate(healer, tick);
        let (area, searched) =
            (Area::range(centre, range), Area::range(centre, range + to_tiles(self.enemies.top_pace()) + 0.001));
        self.enemies.find_in_circle(searched, tick, &mut self.scratch.nearby);
        for index in 0..self.scratch.nearby.len() {
            let other = self.scratch.nearby[index];
            // Older enemies have already had their turn in this tick.
            let moves = tick + Tick::from(other.serial < serial);
            if other.serial != serial && area.contains(self.enemies.locate(other.handle(), moves)) {
                self.restore(other.handle(), heal, moves);
            }
        }
    }

    /// Gives how much it regained.
    pub(super) fn restore(&mut self, id: Handle<Enemy>, hp: f64, moves: Tick) -> f64 {
        self.settle_burn(id, moves);
        self.enemies.body_mut(id).health.regain(hp)
    }

    /// A tick at the goal: it leaks, or keeps up its siege. Tells whether it stays.
    #[inline(never)]
    fn stay_at_goal(&mut self, id: Handle<Enemy>) -> bool {
        let row = &self.rules.level().preset.enemies[self.enemies.kind(id)];
        let (siege, times) = (row.siege, row.siege_times);
        if siege == 0.0 {
            self.cost_lives(id, true, false);
            return false;
        }
        let Some(arrived) = self.enemies[id].arrived else {
            self.enemies.begin_siege(id, self.tick);
            self.set_motion(id, 0, 0, 0);
            return true;
        };
        let (waited, period) = (self.tick - arrived, ticks(siege).max(1));
        let stays = times == 0 || waited < times.saturating_mul(period);
        if waited.is_multiple_of(period) {
            self.cost_lives(id, waited == period, stays);
        }
        stays
    }

    fn cost_lives(&mut self, id: Handle<Enemy>, first: bool, stays: bool) {
        self.settle_burn(id, self.tick + 1);
        let (kind, wave) = (self.enemies.kind(id), self.enemies[id].wave as usize);
        let (row, health) =
            (&self.rules.level().preset.enemies[kind], self.enemies[id].body.health.share(self.tick + 1));
        let cost = if row.leak_by_hp { whole_above(row.lives as f64 * health) } else { row.lives };
        let lives = self.accounts.lose_lives(cost, health);
        self.waves.charge(wave, lives);
        self.accounts.tally.leaks += u64::from(first);
        if first && (lives > 0 || !self.enemies[id].is_endless) {
            self.stall.last_change = self.tick;
        }
        self.announce(News::Leak);
        self.emit(|game| {
            let (enemy, at) = (game.enemies.motion(id).serial, game.enemies.lane_of(id).path.position(0));
            Event::Leaked { enemy, kind, wave, at, lives, first, stays }
        });
        if self.lives() == 0 {
            self.outcome = Some(Outcome::Lost);
        }
    }

    /// The one way off the map. `moves` says where it stood.
    #[inline(always)]
    pub(super) fn remove_enemy(&mut self, id: Handle<Enemy>, moves: Tick) {
        self.is_eventful = true;
        self.release_shots(id, moves);
        while let Some(&ally) = self.enemies[id].claimers().last() {
            self.lose_foe(ally);
        }
        self.disarm(BodyId::Enemy(id));
        self.agenda.dismiss(Turn::enemy(id));
        self.note_change(id);
        self.waves.remove_enemy(self.enemies[id].wave as usize);
        self.enemies.remove(id, self.tick);
    }
}

//! An enemy's life: it appears, burns, heals, moves, and dies or leaks.

use super::effects::Effect;
use super::effects::Timers;
use super::game::{KILL_NEWS, LEAK_NEWS};
use super::lanes::{Motion, UNUSED};
use super::path::{Length, TOLERANCE, to_length, to_tiles};
use super::shots::NO_SHOT;
use super::weapon::Origin;
use super::{Event, Game, HZ, NEVER, Outcome, Tick, floor_ticks, whole};
use crate::level::limits::{self, Bounds};
use crate::level::{EPSILON, Point, TICK_RATE};

#[derive(Clone, Debug)]
pub struct Enemy {
    /// Its hp once `hp_moves` ticks have burned it.
    pub hp: f64,
    pub hp_moves: Tick,
    pub burn_per_tick: f64,
    pub full_hp: f64,
    pub armor: f64,
    pub full_step: Length,
    /// The inverse of `full_step`.
    pub ticks_per_length: f64,
    pub lane: u32,
    pub wave: u32,
    pub born: Tick,
    pub has_appeared: bool,
    /// Whether it regenerates or heals.
    pub mends: bool,
    /// Its two appointments: the soonest that it can leak, and the next change in its effects or hp.
    pub leak_turn: Tick,
    pub effect_turn: Tick,
    /// The head of the list of shots that fly at it.
    pub first_shot: u32,
    /// The moves by which all that hit it early have landed, and the index of the last.
    pub early_hits_land_by: Tick,
    pub last_early_hit: u32,
    pub strike_stamp: u64,
    pub effects: [Timers; 3],
}

impl Enemy {
    #[inline]
    pub fn hp_after(&self, moves: Tick) -> f64 {
        self.hp - self.burn_per_tick * f64::from(moves - self.hp_moves)
    }

    /// A strike's hp, less the last bits that its full hp cannot hold. Those make the order of strikes matter.
    #[inline(always)]
    pub fn wound(&self, dealt: f64) -> f64 {
        (dealt + self.full_hp) - self.full_hp
    }

    /// Whether it may be burning or shredded.
    #[inline(always)]
    pub fn is_afflicted(&self) -> bool {
        let [_, burn, shred] = &self.effects;
        burn.is_running() | shred.is_running()
    }

    /// It needs at least this many more moves, and at least one, to cover a distance.
    #[inline]
    pub fn moves_to_cover(&self, distance: Length, step: Length, moves: Tick) -> Tick {
        let mut least = distance as f64 * self.ticks_per_length;
        if step != self.full_step {
            let slowed_for = self.effects[Effect::Slow as usize].strongest.ends.saturating_sub(moves);
            least = least.max((distance as f64 / step as f64).min(slowed_for.into()));
        }
        // The margin covers rounding.
        floor_ticks(least - 1e-6) + 1
    }
}

impl Game {
    pub(super) fn living_slots(&self) -> impl Iterator<Item = usize> {
        let entries = self.lanes.iter().flat_map(|lane| &lane.order);
        entries.map(|entry| entry.slot as usize).filter(|&slot| !self.motions[slot].is_gone())
    }

    /// An enemy that stands on a lane, and is no part of the game until it is admitted.
    pub(super) fn create_enemy(&mut self, kind: usize, wave: usize, lane: usize, left: Length) -> usize {
        let (row, scale) = (&self.rules.level().preset.enemies[kind], &self.rules.waves[wave].scale);
        let hp = Bounds::HP.clamp(scale.hp_of(row) * self.hp_factor);
        let full_step = to_length(scale.speed_of(row) / HZ);
        let enemy = Enemy {
            hp,
            hp_moves: self.tick,
            burn_per_tick: 0.0,
            full_hp: hp,
            armor: row.armor,
            full_step,
            ticks_per_length: 1.0 / full_step as f64,
            lane: lane as u32,
            wave: wave as u32,
            born: self.tick,
            has_appeared: false,
            mends: row.regen + row.heal > 0.0,
            leak_turn: NEVER,
            effect_turn: NEVER,
            first_shot: NO_SHOT,
            early_hits_land_by: 0,
            last_early_hit: NO_SHOT,
            strike_stamp: 0,
            effects: Default::default(),
        };
        let motion = Motion::standing(left, kind as u32, 0);
        self.lanes[lane].users += 1;
        if let Some(slot) = self.free_slots.pop() {
            (self.enemies[slot as usize], self.motions[slot as usize]) = (enemy, motion);
            return slot as usize;
        }
        self.enemies.push(enemy);
        self.motions.push(motion);
        self.enemies.len() - 1
    }

    /// Lets an enemy appear. `moves` ticks have moved their enemies before its first step.
    pub(super) fn admit(&mut self, slot: usize, moves: Tick) {
        let (enemy, motion) = (&mut self.enemies[slot], &mut self.motions[slot]);
        let left = motion.left(moves);
        motion.set(moves, left, enemy.full_step);
        motion.serial = self.appeared;
        enemy.has_appeared = true;
        self.lanes[enemy.lane as usize].insert(slot as u32, left, enemy.full_step, moves, &mut self.lanes_version);
        self.appeared += 1;
        self.living += 1;
        self.last_change = self.tick;
        self.book_leak(slot, moves);
        self.book_effects(slot, self.tick + 1);
        self.alert_idle_towers(slot, moves);
    }

    pub(super) fn admit_children(&mut self) {
        for index in 0..self.unborn.len() {
            self.admit(self.unborn[index] as usize, self.tick + 1);
        }
        self.unborn.clear();
    }

    pub(super) fn book_leak(&mut self, slot: usize, moves: Tick) {
        let (enemy, motion) = (&mut self.enemies[slot], &self.motions[slot]);
        let turn = moves + enemy.moves_to_cover((motion.left(moves) - TOLERANCE).max(1), motion.step, moves) - 1;
        if turn < enemy.leak_turn {
            enemy.leak_turn = turn;
            self.enemy_turns.push(turn, motion.serial, slot as u32);
        }
    }

    /// Books the first turn from `earliest` on in which an effect may end, a burn kill, or the enemy heal.
    #[inline]
    pub(super) fn book_effects(&mut self, slot: usize, earliest: Tick) {
        let enemy = &mut self.enemies[slot];
        let [slow, burn, _] = &enemy.effects;
        let mut turn = if slow.is_running() { slow.strongest.ends } else { NEVER };
        if burn.is_running() {
            let moves_to_die = floor_ticks((enemy.hp - EPSILON) / enemy.burn_per_tick - 1e-6);
            turn = turn.min(burn.strongest.ends).min(enemy.hp_moves + moves_to_die);
        }
        if enemy.mends {
            turn = turn.min(enemy.born + (earliest - enemy.born).max(1).next_multiple_of(TICK_RATE));
        }
        if turn < enemy.effect_turn {
            enemy.effect_turn = turn.max(earliest);
            self.enemy_turns.push(enemy.effect_turn, self.motions[slot].serial, slot as u32);
        }
    }

    pub(super) fn take_enemy_turns(&mut self) {
        let mut previous = None;
        while let Some((serial, slot)) = self.enemy_turns.pop_due(self.tick) {
            if self.motions[slot as usize].serial == serial && previous.replace(serial) != Some(serial) {
                self.take_turn(slot as usize);
                if self.outcome.is_some() {
                    return;
                }
            }
        }
    }

    /// Step 3 of a tick, for one enemy. In a tick with no appointment it would change nothing.
    fn take_turn(&mut self, slot: usize) {
        let tick = self.tick;
        if self.enemies[slot].effects[Effect::Burn as usize].has_ended(tick) {
            self.settle_burn(slot, tick);
            self.enemies[slot].effects[Effect::Burn as usize].expire(tick);
            self.update_burn(slot, tick);
        }
        let enemy = &self.enemies[slot];
        if enemy.hp_after(tick + 1) <= EPSILON {
            let origin = enemy.effects[Effect::Burn as usize].strongest.origin;
            self.settle_burn(slot, tick + 1);
            return self.kill(slot, origin, tick);
        }
        if enemy.mends && tick > enemy.born && (tick - enemy.born).is_multiple_of(TICK_RATE) {
            self.mend(slot);
        }
        if self.enemies[slot].effects[Effect::Slow as usize].has_ended(tick) {
            self.enemies[slot].effects[Effect::Slow as usize].expire(tick);
            self.update_speed(slot, tick);
        }
        if self.motions[slot].left(tick + 1) <= TOLERANCE {
            return self.leak(slot);
        }
        if self.enemies[slot].leak_turn <= tick {
            self.enemies[slot].leak_turn = NEVER;
            self.book_leak(slot, tick + 1);
        }
        if self.enemies[slot].effect_turn <= tick {
            self.enemies[slot].effect_turn = NEVER;
            self.book_effects(slot, tick + 1);
        }
    }

    fn mend(&mut self, healer: usize) {
        let Motion { kind, serial, .. } = self.motions[healer];
        let row = &self.rules.level().preset.enemies[kind as usize];
        let (tick, regen, heal, range) = (self.tick, row.regen, row.heal, row.heal_range);
        if regen > 0.0 {
            self.restore(healer, regen, tick + 1);
        }
        if heal == 0.0 {
            return;
        }
        let centre = self.locate(healer, tick);
        let longest_step = self.lanes.iter().map(|lane| lane.fastest).max().unwrap_or(0);
        self.find_nearby(centre, range + to_tiles(longest_step) + 0.001, tick);
        for index in 0..self.nearby.len() {
            let slot = self.nearby[index].0 as usize;
            // Older enemies have already had their turn in this tick.
            let moves = tick + Tick::from(self.motions[slot].serial < serial);
            if slot != healer && self.locate(slot, moves).distance_squared(centre) <= range * range + EPSILON {
                self.restore(slot, heal, moves);
            }
        }
    }

    fn restore(&mut self, slot: usize, hp: f64, moves: Tick) {
        self.recall_early_hits(slot);
        self.settle_burn(slot, moves);
        let enemy = &mut self.enemies[slot];
        enemy.hp = (enemy.hp + hp).min(enemy.full_hp);
    }

    /// Takes what has burned so far off the enemy's hp.
    pub(super) fn settle_burn(&mut self, slot: usize, moves: Tick) {
        let enemy = &mut self.enemies[slot];
        let (before, after) = (enemy.hp, enemy.hp_after(moves));
        (enemy.hp, enemy.hp_moves) = (after, moves);
        if self.events.is_some() && after < before {
            self.emit(|game| Event::Burned {
                source: game.armory.source(game.enemies[slot].effects[Effect::Burn as usize].strongest.origin),
                enemy: game.motions[slot].serial,
                at: game.position(slot, moves),
                dealt: before - after.max(0.0),
            });
        }
    }

    /// The strength of an effect on an enemy, with its resistance.
    #[inline]
    pub(super) fn felt(&self, slot: usize, effect: Effect) -> f64 {
        let takes = self.rules.kinds[self.motions[slot].kind as usize].takes_effects[effect as usize];
        self.enemies[slot].effects[effect as usize].strongest.strength * takes
    }

    /// Any burn before this one has been settled up to `moves`.
    pub(super) fn update_burn(&mut self, slot: usize, moves: Tick) {
        self.enemies[slot].hp_moves = moves;
        self.enemies[slot].burn_per_tick = self.felt(slot, Effect::Burn) / HZ;
    }

    pub(super) fn update_speed(&mut self, slot: usize, moves: Tick) {
        let share = (1.0 - self.felt(slot, Effect::Slow)).max(0.0);
        let step = (self.enemies[slot].full_step as f64 * share + 0.5) as Length;
        if step != self.motions[slot].step {
            self.catch_up_shots(slot, moves);
            let motion = &mut self.motions[slot];
            motion.set(moves, motion.left(moves), step);
            self.replan_shots(slot, moves);
        }
    }

    fn leak(&mut self, slot: usize) {
        self.recall_early_hits(slot);
        self.settle_burn(slot, self.tick + 1);
        let (enemy, Motion { kind, serial, .. }) = (&self.enemies[slot], self.motions[slot]);
        let lives = self.rules.level().preset.enemies[kind as usize].lives.min(self.lives);
        let (wave, lane) = (enemy.wave as usize, enemy.lane as usize);
        self.lives -= lives;
        self.waves[wave].lives_lost += lives;
        self.tally.leaks += 1;
        self.tally.leaked_health += lives as f64 * enemy.hp / enemy.full_hp;
        self.news |= LEAK_NEWS;
        let kind = kind as usize;
        self.emit(|game| Event::Leaked { enemy: serial, kind, wave, at: game.lanes[lane].path.position(0), lives });
        self.remove(slot);
        if self.lives == 0 {
            // The rest of this tick is never played.
            self.recall_all_early_hits();
            self.outcome = Some(Outcome::Lost);
        }
    }

    pub(super) fn kill(&mut self, slot: usize, origin: Origin, moves: Tick) {
        let (wave, kind) = (self.enemies[slot].wave as usize, self.motions[slot].kind as usize);
        self.bounty_owed += self.rules.waves[wave].scale.bounty_of(&self.rules.level().preset.enemies[kind]);
        let bounty = whole(self.bounty_owed);
        self.bounty_owed -= bounty as f64;
        self.earn(bounty);
        self.tally.kills += 1;
        self.news |= KILL_NEWS;
        self.emit(|game| {
            let (source, enemy) = (game.armory.source(origin), game.motions[slot].serial);
            Event::Died { source, enemy, kind, wave, at: game.position(slot, moves), bounty }
        });
        for index in 0..self.rules.kinds[kind].children.len() {
            let (child, count) = self.rules.kinds[kind].children[index];
            // One child past the limit stalls the game, so there is no call to make the rest.
            let count = count.min((limits::LIVING_ENEMIES + 1 - self.unborn.len()) as u64);
            if count > 0 {
                let (lane, left) = self.birthplace(slot, child, moves);
                for _ in 0..count {
                    let born = self.create_enemy(child, wave, lane, left);
                    self.unborn.push(born as u32);
                }
                self.waves[wave].to_go += count;
            }
        }
        self.remove(slot);
    }

    fn remove(&mut self, slot: usize) {
        self.drop_shots(slot);
        self.motions[slot].vanish();
        let enemy = &self.enemies[slot];
        let (wave, lane) = (&mut self.waves[enemy.wave as usize], &mut self.lanes[enemy.lane as usize]);
        wave.to_go -= 1;
        if wave.to_go == 0 {
            self.emptied_waves.push(enemy.wave);
        }
        lane.users -= 1;
        if lane.users == 0 && enemy.lane as usize >= self.rules.lanes.len() {
            (lane.laid, self.lanes_version) = (UNUSED, self.lanes_version + 1);
        }
        if lane.order.len() > lane.users as usize + lane.users as usize / 4 {
            lane.sort(&self.motions, &mut self.free_slots, self.tick);
        }
        self.living -= 1;
        self.last_change = self.tick;
        if self.living == 0 {
            self.enemy_turns.clear();
        }
    }

    /// As `position`, and remembers the segment for next time.
    #[inline(always)]
    pub(super) fn locate(&mut self, slot: usize, moves: Tick) -> Point {
        let (path, motion) = (&self.lanes[self.enemies[slot].lane as usize].path, &mut self.motions[slot]);
        let left = motion.left(moves);
        let segment = path.segment_near(motion.segment as usize, left);
        motion.segment = segment as u32;
        path.segments[segment].position(left)
    }

    pub(super) fn position(&self, slot: usize, moves: Tick) -> Point {
        self.lanes[self.enemies[slot].lane as usize].path.position(self.motions[slot].left(moves).max(0))
    }
}

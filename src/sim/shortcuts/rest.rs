//! After a turn: the first tick in which the next can matter, so long as nothing in `alarms` happens first.

use super::HORIZON;
use crate::level::{EPSILON, EffectStat, Point, SkillTarget, Stat, TICK_RATE};
use crate::sim::mechanics::CONTACT;
use crate::sim::path::{Length, TOLERANCE, to_length, to_tiles};
use crate::sim::stores::{Attack, BodyId, Cue, Defender, Enemy, Footprint, Handle, Turn};
use crate::sim::{Area, Game, HZ, NEVER, Tick, floor_ticks, ticks};

/// Covers the allowances in distances and steps.
const MARGIN: f64 = 1e-5;

impl Game {
    /// For an enemy whose next move is the one after `moves`.
    #[inline(always)]
    pub(in crate::sim) fn book_enemy(&mut self, id: Handle<Enemy>, moves: Tick) {
        let (enemy, motion) = (&self.enemies[id], self.enemies.motion(id));
        let turn = match enemy.arrived {
            None => self.tick_of_covering(id, motion.left(moves) - TOLERANCE, moves),
            Some(arrived) => {
                let period = ticks(self.rules.level().preset.enemies[motion.kind as usize].siege).max(1);
                arrived + (moves - arrived).next_multiple_of(period)
            }
        };
        let turn = turn.min(self.next_change(id, moves));
        let rules = &self.rules.kinds[motion.kind as usize];
        if rules.can_be_barred | rules.halts {
            self.book_stops(id, moves);
        }
        self.agenda.wake(Turn::enemy(id), turn);
    }

    /// The first tick whose move can take an enemy this much further.
    #[inline(always)]
    fn tick_of_covering(&self, id: Handle<Enemy>, distance: Length, moves: Tick) -> Tick {
        match distance {
            ..=0 => moves,
            _ => moves + self.enemies[id].moves_to_cover(distance, self.enemies.motion(id).step, moves) - 1,
        }
    }

    #[inline(always)]
    pub(in crate::sim) fn book_enemy_effects(&mut self, id: Handle<Enemy>, moves: Tick) {
        self.agenda.wake(Turn::enemy(id), self.next_change(id, moves));
    }

    /// The first tick from `earliest` on in which an effect may end, a burn kill, or the enemy heal.
    #[inline(always)]
    fn next_change(&self, id: Handle<Enemy>, earliest: Tick) -> Tick {
        let Enemy { body, ailments, born, .. } = &self.enemies[id];
        let ends = [&ailments.slow, &ailments.burn]
            .map(|timers| if timers.is_running() { timers.strongest().ends } else { NEVER });
        let mut turn = body.effects.next_end().min(ends[0]).min(ends[1]);
        if body.health.is_burning() {
            turn = turn.min(body.health.burns_out_at());
        }
        if self.rules.kinds[self.enemies.kind(id)].heals {
            turn = turn.min(born + (earliest - born).max(1).next_multiple_of(TICK_RATE));
        }
        turn
    }

    /// For an enemy that towers bar, or that halts to shoot.
    #[inline(never)]
    fn book_stops(&mut self, id: Handle<Enemy>, moves: Tick) {
        let (turn, rules) = (Turn::enemy(id), &self.rules.kinds[self.enemies.kind(id)]);
        let (can_be_barred, halts) = (rules.can_be_barred && self.rules.uses.walls, rules.halts);
        let (enemy, at) = (&self.enemies[id], self.enemies.position(id, self.moves));
        let (attack, is_stopped) = (enemy.body.attacks[0], enemy.pace() == 0);
        if halts {
            self.agenda.wait_for(Cue::Defenders, turn);
            self.agenda.wake(turn, self.tick + self.ticks_unchanged(id, attack, at));
        }
        if !can_be_barred {
            return;
        }
        self.agenda.wait_for(Cue::Walls, turn);
        if self.barring_tower(id, moves).is_some() {
            // It strikes a tower in the tick in which it reaches it, and stops in the next.
            self.wake_attack(attack);
            self.agenda.wake(turn, if is_stopped { NEVER } else { moves });
        } else if !is_stopped {
            self.agenda.wake(turn, self.tick_of_covering(id, self.length_to_next_tile(id, moves), moves));
        }
    }

    /// No shorter way along its path brings an enemy onto the edge of another tile.
    fn length_to_next_tile(&self, id: Handle<Enemy>, moves: Tick) -> Length {
        let (path, left) = (&self.enemies.lane_of(id).path, self.enemies.place(id, moves).left);
        let segment = &path.segments[path.segment_near(self.enemies.motion(id).segment as usize, left)];
        let to_edge = |at: f64, heading: f64| {
            // Shifted past the least coordinate, so that the cast rounds down.
            let onward = at * heading.signum() + 2048.5;
            (f64::from((onward + 0.5 * EPSILON) as i32) + 1.0 - MARGIN - onward) / heading.abs()
        };
        let (at, back) = (segment.position(left), segment.back);
        to_length(to_edge(at.x, -back.x).min(to_edge(at.y, -back.y)).clamp(0.0, 2.0)).min(left - segment.end_left)
    }

    /// For at least this many ticks, an enemy's attack goes on having someone in range, or having nobody.
    fn ticks_unchanged(&self, enemy: Handle<Enemy>, attack: Handle<Attack>, at: Point) -> Tick {
        let (range, weapon) = (self.attacks[attack].power.range, &self.armory[self.attacks[attack].origin.weapon]);
        let (area, own_step, ally_step) =
            (Area::range(at, range), to_tiles(self.enemies[enemy].pace()), self.defenders.top_step());
        let (mut comes, mut stays) = (HORIZON / (own_step + ally_step), None);
        self.defenders.visit_near(at, range + HORIZON + 0.001, |_, defender| {
            if weapon.harms(defender) {
                let closing = own_step + if defender.is_tower() { 0.0 } else { ally_step };
                let ticks =
                    if closing > 0.0 { (area.gap(defender.at()).abs() - MARGIN) / closing } else { f64::INFINITY };
                match area.contains(defender.at()) {
                    true => stays = Some(ticks.max(stays.unwrap_or(0.0))),
                    false => comes = comes.min(ticks),
                }
            }
        });
        floor_ticks(stays.unwrap_or(comes)).max(1)
    }

    /// For a tower or ally that has had its turn in step 3.
    #[inline(always)]
    pub(in crate::sim) fn book_defender(&mut self, id: Handle<Defender>, has_moved: bool) {
        let (turn, defender) = (Turn::defender(id), &self.defenders[id]);
        let is_burning = defender.body.health.can_be_hurt() && defender.body.effects.value(EffectStat::Burn, 0.0) > 0.0;
        self.agenda.wake(turn, if has_moved || is_burning { self.tick + 1 } else { defender.body.effects.next_end() });
        let (is_stunned, ally) =
            (defender.body.effects.stuns(), defender.ally().map(|ally| (ally.foe, ally.is_marching)));
        if !has_moved {
            self.book_regeneration(id, self.tick + 1);
        }
        let Some((foe, false)) = ally else { return };
        self.wake_for_ally(id, foe);
        let is_holder = foe.is_some_and(|foe| self.enemies[foe].claimers()[0] == id);
        let weapon = &self.armory[self.defenders[id].weapon()];
        let watches = !(has_moved || is_stunned || is_holder) && weapon.stats[Stat::Sight] > 0.0;
        self.agenda.set_watching(turn, watches);
        if let Some(ally) = self.defenders[id].ally_mut().filter(|_| watches) {
            let can_be_claimed = |kind: u32| weapon.affects(kind) && self.rules.kinds[kind as usize].can_be_held;
            self.agenda.wake(turn, self.enemies.next_arrival(&mut ally.sight, self.moves, can_be_claimed));
        }
    }

    /// An ally may have moved or changed its foe, and so given someone a target.
    #[inline(always)]
    fn wake_for_ally(&mut self, id: Handle<Defender>, foe: Option<Handle<Enemy>>) {
        let contact = Area::circle(self.defenders[id].at(), CONTACT + MARGIN);
        let touched = foe.filter(|&foe| contact.contains(self.enemies.position(foe, self.moves)));
        let Defender { body, .. } = &self.defenders[id];
        if touched.is_some() || body.attacks.len() > 1 || self.attacks[body.attacks[0]].power.range > 0.0 {
            self.wake_attacks(BodyId::Defender(id));
        }
        if let Some(foe) = touched {
            self.wake_attacks(BodyId::Enemy(foe));
        }
    }

    #[inline]
    pub(in crate::sim) fn book_regeneration(&mut self, id: Handle<Defender>, earliest: Tick) {
        let health = &self.defenders[id].body.health;
        if health.hp(0) < health.full() && self.armory[self.defenders[id].weapon()].stats[Stat::Regen] > 0.0 {
            self.agenda.wake(Turn::defender(id), earliest.next_multiple_of(TICK_RATE));
        }
    }

    /// For a tower's or ally's turn in step 6.
    pub(in crate::sim) fn book_upkeep(&mut self, id: Handle<Defender>) {
        let is_due = self.is_spent(id) || (self.rules.uses.earned_upgrades && self.next_earned(id, 0).is_some());
        let returns = self.defenders[id].tower().into_iter().flat_map(|tower| &tower.garrison.returns).copied();
        let turn = returns.chain(self.end_of_life(id)).chain(is_due.then_some(self.tick)).min();
        self.agenda.wake(Turn::upkeep(id), turn.unwrap_or(NEVER));
    }

    /// For an attack that is loaded and found no target.
    #[inline(never)]
    pub(in crate::sim) fn rest_attack(&mut self, id: Handle<Attack>) {
        let (turn, Attack { owner, origin, from, power, .. }) = (Turn::attack(id), &self.attacks[id]);
        let (weapon, Some(owner)) = (&self.armory[origin.weapon], *owner) else { return };
        let on = weapon.skill.map_or(SkillTarget::Foes, |skill| self.rules.level().preset.skills[skill].on);
        if on == SkillTarget::Itself || weapon.skill.is_some_and(|skill| self.is_above_threshold(owner, skill)) {
            // It waits for its owner to be hurt.
            return self.agenda.wake(turn, if self.body(owner).health.is_burning() { self.tick + 1 } else { NEVER });
        }
        let searches = power.range > 0.0 || weapon.skill.is_some();
        match owner {
            _ if on == SkillTarget::Friends => self.rest_friendly_skill(id),
            BodyId::Enemy(enemy) if searches => {
                self.agenda.wait_for(Cue::Defenders, turn);
                self.agenda.wake(turn, self.tick + self.ticks_unchanged(enemy, id, *from));
            }
            BodyId::Defender(defender) if searches || self.defenders[defender].is_tower() => {
                self.agenda.set_watching(turn, true);
                let arrival =
                    self.enemies.next_arrival(&mut self.attacks[id].lookout, self.moves, |kind| weapon.affects(kind));
                self.agenda.wake(turn, arrival);
            }
            // It waits for contact.
            _ => {}
        }
    }

    fn rest_friendly_skill(&mut self, id: Handle<Attack>) {
        let mut near = std::mem::take(&mut self.scratch.targets);
        self.find_friends(id, HORIZON, &mut near);
        let (attack, weapon) = (&self.attacks[id], &self.armory[self.attacks[id].origin.weapon]);
        let only_heals = weapon.skill.is_some_and(|skill| self.rules.skills[skill].only_heals);
        let (step, cues) = match weapon.is_hostile() {
            true => (self.top_enemy_step(), [Cue::Enemies, Cue::EnemyHurt]),
            false => (self.defenders.top_step(), [Cue::Defenders, Cue::DefenderHurt]),
        };
        let friends = near.iter().map(|near| {
            if weapon.is_hostile() { BodyId::Enemy(near.handle()) } else { BodyId::Defender(near.handle()) }
        });
        let may_need_it = |&friend: &BodyId| {
            let health = &self.body(friend).health;
            !only_heals || health.is_burning() || health.is_hurt(self.moves)
        };
        let gap = friends
            .filter(may_need_it)
            .fold(HORIZON, |gap, friend| gap.min(attack.lookout.area().gap(self.position(friend))));
        self.scratch.targets = near;
        cues.into_iter().for_each(|cue| self.agenda.wait_for(cue, Turn::attack(id)));
        if step > 0.0 {
            self.agenda.wake(Turn::attack(id), self.tick + floor_ticks((gap - MARGIN) / (2.0 * step)).max(1));
        }
    }

    /// For a build that walkers hold up: nothing changes before this tick, unless an enemy or a tower goes.
    pub(in crate::sim) fn tick_that_may_clear(&mut self, footprint: Footprint) -> Tick {
        let is_foreseeable = !self.rules.uses.haste && !self.is_exhaustive;
        let Some((_, walker, stride)) = self.obstacle(footprint).filter(|_| is_foreseeable) else {
            return self.tick + 1;
        };
        // It may be stopped or slowed now, and free in the next tick.
        self.tick + floor_ticks(to_tiles(stride.rest - 2 * TOLERANCE) * HZ / self.enemies[walker].speed - 1e-4) + 1
    }
}

//! What wears off: named effects on any body, and the slow, burn and shred on an enemy.

use crate::level::EffectStat;
use crate::sim::stores::{Body, BodyId, Cue, Enemy, Handle, Origin, Timer, Turn};
use crate::sim::{Actor, Event, Game, HZ, Tick, duration};

impl Game {
    #[inline(always)]
    pub(in crate::sim) fn body(&self, id: BodyId) -> &Body {
        match id {
            BodyId::Enemy(enemy) => &self.enemies[enemy].body,
            BodyId::Defender(defender) => &self.defenders[defender].body,
        }
    }

    #[inline(always)]
    pub(super) fn body_mut(&mut self, id: BodyId) -> &mut Body {
        match id {
            BodyId::Enemy(enemy) => self.enemies.body_mut(enemy),
            BodyId::Defender(defender) => &mut self.defenders[defender].body,
        }
    }

    pub(in crate::sim) fn actor(&self, id: BodyId) -> Actor {
        match id {
            BodyId::Enemy(enemy) => {
                Actor::Enemy { id: self.enemies.motion(enemy).serial, kind: self.enemies.kind(enemy) }
            }
            BodyId::Defender(defender) => self.armory.source(self.defenders[defender].origin).by,
        }
    }

    /// Leaves each of a weapon's effects on a body, by its chance.
    pub(super) fn inflict(&mut self, id: BodyId, origin: Origin) {
        let mut has_changed = false;
        for index in 0..self.armory[origin.weapon].inflicts.len() {
            let ((effect, chance), table) =
                (self.armory[origin.weapon].inflicts[index], &self.rules.level().preset.effects);
            let (takes, effects) = match id {
                BodyId::Enemy(enemy) => (
                    self.rules.kinds[self.enemies.kind(enemy)].takes_effects[effect],
                    &mut self.enemies.body_mut(enemy).effects,
                ),
                BodyId::Defender(defender) => (1.0, &mut self.defenders[defender].body.effects),
            };
            let ticks = duration(table[effect].time * takes);
            if ticks > 0 && self.dice.combat.happens(chance) {
                has_changed |= effects.apply(effect, self.moves + ticks, origin, table);
                self.emit(|game| Event::Inflicted { source: game.armory.source(origin), who: game.actor(id), effect });
            }
        }
        if has_changed {
            self.effects_changed(id);
        }
    }

    /// Drops the effects that have ended. The body's turn in step 3 is under way or still to come in this tick.
    #[inline(always)]
    pub(super) fn wear_off(&mut self, id: BodyId) {
        if self.body(id).effects.next_end() <= self.tick {
            self.drop_ended_effects(id);
        }
    }

    #[inline(never)]
    fn drop_ended_effects(&mut self, id: BodyId) {
        let table = &self.rules.level().preset.effects;
        match id {
            BodyId::Enemy(enemy) => {
                self.settle_burn(enemy, self.moves);
                self.enemies.body_mut(enemy).effects.expire(self.tick, &self.rules.level().preset.effects);
                self.update_burn(enemy);
            }
            BodyId::Defender(defender) => self.defenders[defender].body.effects.expire(self.tick, table),
        }
        self.rearm(id);
    }

    /// Its attacks change at once, and how it moves in its next step 3.
    pub(super) fn effects_changed(&mut self, id: BodyId) {
        self.rearm(id);
        match id {
            BodyId::Enemy(enemy) => {
                self.update_burn(enemy);
                self.agenda.wake(Turn::enemy(enemy), self.tick);
            }
            BodyId::Defender(defender) => self.agenda.wake(Turn::defender(defender), self.tick),
        }
    }

    /// Leaves a weapon's slow, burn and shred.
    #[inline(always)]
    pub(super) fn ail(&mut self, id: Handle<Enemy>, origin: Origin) {
        let (left, moves) = (self.armory[origin.weapon].ailments, self.moves);
        let timer = |(strength, ticks): (f64, Tick)| {
            (strength > 0.0).then_some(Timer { strength, ends: moves + ticks, origin })
        };
        if let Some(slow) = timer(left.slow)
            && self.enemies.ailments_mut(id).slow.add(slow)
        {
            self.set_pace(id, self.enemies[id].pace());
            self.agenda.wake(Turn::enemy(id), slow.ends);
        }
        if let Some(burn) = timer(left.burn) {
            self.enemies.ailments_mut(id).burn.add(burn);
            self.update_burn(id);
            self.agenda.wake(Turn::enemy(id), self.enemies[id].ailments.burn.strongest().ends);
        }
        if let Some(shred) = timer(left.shred) {
            self.settle_burn(id, moves);
            self.enemies.ailments_mut(id).shred.add(shred);
        }
    }

    /// Brings an enemy's hp up to date: takes off what has burned so far.
    #[inline]
    pub(super) fn settle_burn(&mut self, id: Handle<Enemy>, moves: Tick) {
        self.recall_early_hits(id);
        let dealt = self.enemies.body_mut(id).health.settle(moves);
        if self.log.events.is_some() && self.enemies[id].body.health.is_burning() && dealt > 0.0 {
            self.emit(|game| {
                let (source, enemy) = (game.armory.source(game.burned_by(id)), game.enemies.motion(id).serial);
                Event::Burned { source, enemy, at: game.enemies.position(id, moves), dealt }
            });
        }
    }

    /// Whom the statistics give an enemy's burning to.
    pub(super) fn burned_by(&self, id: Handle<Enemy>) -> Origin {
        let (burn, effects) = (&self.enemies[id].ailments.burn, &self.enemies[id].body.effects);
        effects.burned_by().filter(|_| !burn.is_running()).unwrap_or(burn.strongest().origin)
    }

    pub(super) fn update_burn(&mut self, id: Handle<Enemy>) {
        self.settle_burn(id, self.moves);
        let enemy = &self.enemies[id];
        let felt = enemy.ailments.burn.strongest().strength * self.rules.kinds[self.enemies.kind(id)].takes.burn;
        let per_tick = (felt + enemy.body.effects.value(EffectStat::Burn, 0.0)) / HZ;
        if per_tick > 0.0 && !enemy.body.health.is_burning() {
            self.agenda.cue(Cue::EnemyHurt);
        }
        self.enemies.body_mut(id).health.set_burn(per_tick);
    }
}

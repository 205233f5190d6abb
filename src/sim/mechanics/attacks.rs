//! Step 5: every body's attacks load, fire and reload in the same way.

use super::strikes::Payload;
use crate::level::{EffectStat, Flight, Point, Stat, Targeting};
use crate::sim::stores::{Attack, BodyId, Boosts, Enemy, Firing, Handle, Model, Origin, Power, Ranking, Step, Turn};
use crate::sim::{Game, Tick};

/// Enemies attack after every tower and ally.
const FIRST_ENEMY: u64 = 1 << 49;
/// A body's attacks follow one another: its own, and up to 256 skills.
const SKILL_BITS: u32 = 9;

impl Game {
    #[inline(always)]
    pub(in crate::sim) fn position(&self, id: BodyId) -> Point {
        match id {
            BodyId::Enemy(enemy) => self.enemies.position(enemy, self.moves),
            BodyId::Defender(defender) => self.defenders[defender].at(),
        }
    }

    /// Gives a body an attack, which cannot fire before `rearm`.
    pub(super) fn add_attack(&mut self, owner: BodyId, origin: Origin, targeting: Targeting, ready_at: Tick) {
        let id = self.attacks.insert(Attack::new(Some(owner), origin, self.position(owner), targeting, ready_at));
        let serial = match owner {
            BodyId::Enemy(enemy) => FIRST_ENEMY + self.enemies.motion(enemy).serial,
            BodyId::Defender(defender) => self.defenders[defender].serial(),
        };
        let place = self.armory[origin.weapon].skill.map_or(0, |skill| skill as u64 + 1);
        self.agenda.enlist(Turn::attack(id), serial << SKILL_BITS | place);
        self.body_mut(owner).attacks.push(id);
    }

    pub(super) fn remove_attack(&mut self, id: Handle<Attack>) {
        self.agenda.dismiss(Turn::attack(id));
        self.agenda.set_watching(Turn::attack(id), false);
        self.attacks.remove(id);
    }

    #[inline(always)]
    pub(super) fn disarm(&mut self, owner: BodyId) {
        while let Some(attack) = self.body_mut(owner).attacks.pop() {
            self.remove_attack(attack);
        }
    }

    pub(super) fn arm_enemy(&mut self, id: Handle<Enemy>) {
        let (kind, owner) = (self.enemies.kind(id), BodyId::Enemy(id));
        let holder = Origin { id: self.enemies.motion(id).serial as u32, ..Origin::default() };
        if self.rules.kinds[kind].attacks {
            let weapon = self.armory.issue(&self.rules.level().preset, Model::Enemy(kind), None);
            self.add_attack(owner, Origin { weapon, ..holder }, Targeting::Nearest, self.tick);
        }
        for index in 0..self.rules.kinds[kind].skills.len() {
            self.add_skill(owner, self.rules.kinds[kind].skills[index], Model::Enemy(kind), holder, 0);
        }
    }

    /// Works out a body's attacks again, after any change to its weapons, effects, boosts or march.
    pub(super) fn rearm(&mut self, owner: BodyId) {
        let (might, boosts, is_marching) = match owner {
            BodyId::Enemy(enemy) => {
                (self.rules.waves[self.enemies[enemy].wave as usize].scale.damage, Boosts::default(), false)
            }
            BodyId::Defender(id) => {
                let defender = &self.defenders[id];
                let boosts = defender.tower().map(|tower| tower.boosts).unwrap_or_default();
                (1.0, boosts, defender.ally().is_some_and(|ally| ally.is_marching))
            }
        };
        for index in 0..self.body(owner).attacks.len() {
            let (id, effects) = (self.body(owner).attacks[index], &self.body(owner).effects);
            let (weapon, can_act) = (&self.armory[self.attacks[id].origin.weapon], !is_marching && !effects.stuns());
            let scaled = |stat: Stat, value: f64, factor: f64| (value * factor).min(stat.bounds().max);
            let (stats, damage) = (&weapon.stats, scaled(Stat::Damage, weapon.stats[Stat::Damage], might));
            let power = match weapon.skill {
                Some(skill) => {
                    let power = Power::new(damage, stats[Stat::Range], stats[Stat::Uses]);
                    if can_act { power.with_cooldown(self.rules.skills[skill].cooldown) } else { power }
                }
                None => {
                    let damage = scaled(Stat::Damage, effects.value(EffectStat::Damage, damage), 1.0 + boosts.damage);
                    let rate = scaled(
                        Stat::FireRate,
                        effects.value(EffectStat::FireRate, stats[Stat::FireRate]),
                        1.0 + boosts.fire_rate,
                    );
                    let range = effects.value(EffectStat::Range, stats[Stat::Range]);
                    Power::new(damage, range, stats[Stat::Uses]).with_fire_rate(if can_act { rate } else { 0.0 })
                }
            };
            let firing = self.firing_of(weapon, self.attacks[id].targeting);
            let attack = &mut self.attacks[id];
            (attack.power, attack.firing) = (power, firing);
            attack.lookout.set_area(weapon.area(attack.from, power.range));
            self.wake_attack(id);
        }
    }

    #[inline(always)]
    pub(in crate::sim) fn attack(&mut self) {
        while let Some(attack) = self.agenda.next(Step::Attacks) {
            self.take_attack_turn(attack);
        }
    }

    #[inline(always)]
    fn take_attack_turn(&mut self, id: Handle<Attack>) {
        let attack = &self.attacks[id];
        let (is_general, tick) = (attack.firing == Firing::General, self.tick);
        if !attack.can_fire() {
            return;
        }
        let mut loaded_at = attack.loaded_at();
        while loaded_at <= tick {
            if !if is_general { self.fire(id) } else { self.fire_simply(id) } {
                return self.rest_attack(id);
            }
            let attack = &self.attacks[id];
            if attack.is_spent() {
                return self.note_spent(id);
            }
            loaded_at = attack.loaded_at();
        }
        self.agenda.rebook(Turn::attack(id), loaded_at);
    }

    #[cold]
    fn note_spent(&mut self, id: Handle<Attack>) {
        if let Some(BodyId::Defender(owner)) = self.attacks[id].owner {
            self.agenda.wake(Turn::upkeep(owner), self.tick);
        }
    }

    /// One firing or use, and the start of its reload. False if it has no target.
    #[inline(never)]
    pub(super) fn fire(&mut self, id: Handle<Attack>) -> bool {
        self.follow_owner(id);
        // A skill may stun its own user, and still cools down.
        let power = self.attacks[id].power;
        let weapon = &self.armory[self.attacks[id].origin.weapon];
        let (skill, spread) = (weapon.skill, weapon.stats[Stat::ReloadSpread]);
        let mut targets = std::mem::take(&mut self.scratch.targets);
        let factor = match skill {
            Some(skill) => self.use_skill(id, skill, &mut targets).then_some(1.0),
            None => {
                self.aim(id, &mut targets);
                self.fire_at(id, &targets).then(|| self.dice.combat.spread(spread))
            }
        };
        self.scratch.targets = targets;
        factor.map(|factor| self.attacks[id].reload(self.tick, power.with_reload_scaled(factor))).is_some()
    }

    #[inline(always)]
    fn follow_owner(&mut self, id: Handle<Attack>) {
        let Some(at) = self.attacks[id].owner.map(|owner| self.position(owner)) else { return };
        let attack = &mut self.attacks[id];
        if at != attack.from {
            attack.from = at;
            attack.lookout.set_area(self.armory[attack.origin.weapon].area(at, attack.power.range));
        }
    }

    /// Turns a firing into shots. False if there is no target.
    #[inline(always)]
    pub(super) fn fire_at(&mut self, id: Handle<Attack>, targets: &Ranking) -> bool {
        let Some(first) = targets.first() else { return false };
        let streak = self.attacks[id].note_target(first.slot, first.serial);
        let Attack { origin, from, power, .. } = self.attacks[id];
        let weapon = &self.armory[origin.weapon];
        let cap = if weapon.stats[Stat::RampMax] > 0.0 { weapon.stats[Stat::RampMax] } else { f64::INFINITY };
        let damage = power.damage * (1.0 + (weapon.stats[Stat::Ramp] * f64::from(streak)).min(cap));
        let (each, flight, is_hostile) =
            (1 + weapon.stats[Stat::ExtraShots] as usize, weapon.flight, weapon.is_hostile());
        for (index, target) in targets.iter().enumerate() {
            for number in 0..each {
                let (payload, first) = (self.roll(origin, damage), index + number == 0);
                match flight {
                    _ if is_hostile => self.shoot_at_defender(payload, from, target.handle(), first),
                    Flight::Homing => self.shoot_at_enemy(payload, from, target.handle(), first),
                    _ => self.aim_shot(payload, (from, power.range), target.handle(), number, first),
                }
            }
        }
        // All the shots of a firing are aimed before any lands.
        if !self.scratch.volley.is_empty() {
            self.loose_volley();
        }
        true
    }

    #[inline(always)]
    pub(in crate::sim) fn roll(&mut self, origin: Origin, damage: f64) -> Payload {
        let stats = &self.armory[origin.weapon].stats;
        let mut damage = damage * self.dice.combat.spread(stats[Stat::Spread]);
        // A certain hit draws too, as it does in recorded games.
        if stats[Stat::CritChance] > 0.0 && self.dice.combat.chance(stats[Stat::CritChance]) {
            damage *= 1.0 + stats[Stat::CritBonus];
        }
        Payload { origin, damage, line: None }
    }
}

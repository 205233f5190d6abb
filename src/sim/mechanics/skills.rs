//! Skills: when they are used, and on whom.

use crate::level::{EPSILON, Point, SkillTarget, Stat};
use crate::sim::stores::{Attack, BodyId, Candidate, Handle, Model, Origin, Power, Ranking};
use crate::sim::{Area, Event, Game, Tick};

/// More death skills than this in one tick stall the game.
const MOST_WAITING: usize = 1_000_000;

/// A skill that waits for step 6, its owner being dead.
#[derive(Clone, Copy, Debug)]
pub struct DeathSkill {
    origin: Origin,
    at: Point,
    /// Its wave's factor on damage.
    might: f64,
}

impl Game {
    /// Gives a body a skill, unless that is only for its death. `holder` names the body.
    pub(super) fn add_skill(&mut self, owner: BodyId, skill: usize, model: Model, holder: Origin, not_before: Tick) {
        let preset = &self.rules.level().preset;
        if !preset.skills[skill].on_death {
            let origin = Origin { weapon: self.armory.issue(preset, model, Some(skill)), ..holder };
            let ready_at = (self.tick + self.rules.skills[skill].first).max(not_before);
            self.add_attack(owner, origin, preset.skills[skill].targeting, ready_at);
        }
    }

    /// Does nothing for a skill of the living.
    pub(super) fn queue_death_skill(&mut self, skill: usize, model: Model, holder: Origin, at: Point, might: f64) {
        let preset = &self.rules.level().preset;
        if preset.skills[skill].on_death && !self.stall.is_overcrowded {
            let origin = Origin { weapon: self.armory.issue(preset, model, Some(skill)), ..holder };
            self.death_skills.push_back(DeathSkill { origin, at, might });
            self.stall.is_overcrowded = self.death_skills.len() > MOST_WAITING;
        }
    }

    pub(in crate::sim) fn use_death_skills(&mut self) {
        while let Some(DeathSkill { origin, at, might }) =
            self.death_skills.pop_front().filter(|_| !self.stall.is_overcrowded)
        {
            let weapon = &self.armory[origin.weapon];
            let targeting =
                weapon.skill.map(|skill| self.rules.level().preset.skills[skill].targeting).unwrap_or_default();
            let mut attack = Attack::new(None, origin, at, targeting, self.tick);
            let damage = Stat::Damage.bounds().clamp(weapon.stats[Stat::Damage] * might);
            attack.power = Power::new(damage, weapon.stats[Stat::Range], 0.0);
            attack.lookout.set_area(weapon.area(at, attack.power.range));
            let id = self.attacks.insert(attack);
            self.fire(id);
            self.attacks.remove(id);
        }
    }

    /// Whether its owner has too much hp for it.
    pub(in crate::sim) fn is_above_threshold(&self, owner: BodyId, skill: usize) -> bool {
        let health = &self.body(owner).health;
        health.hp(self.moves) > self.rules.level().preset.skills[skill].below * health.full() + EPSILON
    }

    /// False if it is not used.
    pub(super) fn use_skill(&mut self, id: Handle<Attack>, skill: usize, targets: &mut Ranking) -> bool {
        let Attack { owner, origin, from: at, .. } = self.attacks[id];
        if owner.is_some_and(|owner| self.is_above_threshold(owner, skill)) {
            return false;
        }
        let (row, weapon) = (&self.rules.level().preset.skills[skill], &self.armory[origin.weapon]);
        let (on, is_hostile, is_endless) = (row.on, weapon.is_hostile(), weapon.stats[Stat::Uses] == 0.0);
        let gold = if is_hostile { 0 } else { row.gold };
        let friend = |target: &Candidate| {
            if is_hostile { BodyId::Enemy(target.handle()) } else { BodyId::Defender(target.handle()) }
        };
        targets.clear();
        match (on, owner) {
            (SkillTarget::Foes, _) => self.aim(id, targets),
            (SkillTarget::Friends, _) => self.find_friends(id, 0.0, targets),
            (SkillTarget::Itself, Some(owner)) => {
                targets.push(Candidate { slot: owner.slot(), class: 0, rank: 0.0, serial: 0 })
            }
            (SkillTarget::Itself, None) => {}
        }
        if self.rules.skills[skill].only_heals {
            targets.retain(|target| self.body(friend(target)).health.is_hurt(self.moves));
        }
        if targets.is_empty() && owner.is_some() {
            return false;
        }
        self.accounts.earn(gold);
        self.is_eventful = true;
        self.emit(|game| Event::SkillUsed { source: game.armory.source(origin), at, gold });
        if on == SkillTarget::Foes {
            self.fire_at(id, targets);
        } else {
            targets.keep_oldest(usize::MAX);
            targets.iter().for_each(|target| self.aid(friend(target), origin));
        }
        if let Some(BodyId::Enemy(user)) = owner {
            self.spawn(user, skill, is_endless);
        }
        true
    }

    /// Fills `found` with the others of a skill's side that its `hits` names, within `margin` of its area.
    pub(in crate::sim) fn find_friends(&mut self, id: Handle<Attack>, margin: f64, found: &mut Ranking) {
        let Attack { owner, origin, from, power, ref lookout, .. } = self.attacks[id];
        let (weapon, user) = (&self.armory[origin.weapon], owner.map(BodyId::slot));
        if weapon.is_hostile() {
            let rows = &self.rules.level().preset.enemies;
            self.enemies.find_in_circle(Area::range(from, power.range + margin), self.moves, found);
            found.retain(|other| {
                Some(other.slot) != user && weapon.hits.names(&rows[self.enemies.kind(other.handle())])
            });
        } else {
            let (area, (centre, radius_squared)) = (lookout.area(), lookout.area().bounds());
            found.clear();
            self.defenders.visit_near(centre, radius_squared.sqrt() + 2.0 * margin + 0.001, |id, other| {
                let is_near = area.contains(other.at()) || (margin > 0.0 && area.gap(other.at()) <= margin);
                if is_near && Some(id.slot()) != user && weapon.names(other) {
                    found.push(Candidate { slot: id.slot(), class: 0, rank: 0.0, serial: other.serial() });
                }
            });
        }
    }

    fn aid(&mut self, friend: BodyId, origin: Origin) {
        let stats = &self.armory[origin.weapon].stats;
        let hp = stats[Stat::Heal] + stats[Stat::HealShare] * self.body(friend).health.full();
        let regained = match friend {
            BodyId::Enemy(enemy) => self.restore(enemy, hp, self.moves),
            BodyId::Defender(defender) => self.defenders[defender].body.health.regain(hp),
        };
        if regained > 0.0 {
            self.emit(|game| Event::Healed {
                source: game.armory.source(origin),
                who: game.actor(friend),
                at: game.position(friend),
                regained,
            });
        }
        self.inflict(friend, origin);
    }
}

//! The commonest firing, which needs no list of targets: a tower's one homing shot at the foremost enemy.

use crate::level::{Flight, Stat, Targeting};
use crate::sim::Game;
use crate::sim::stores::{Attack, Handle, Model, Weapon};

impl Game {
    pub(in crate::sim) fn is_simple(&self, weapon: &Weapon, targeting: Targeting) -> bool {
        let picks_foremost = targeting == Targeting::First
            && !(weapon.lock || weapon.fresh_first || self.rules.uses.priorities || self.rules.level().sealing);
        let others = [Stat::ExtraTargets, Stat::ExtraShots, Stat::Ramp, Stat::ReloadSpread];
        let fires_one = weapon.flight == Flight::Homing && others.into_iter().all(|stat| weapon.stats[stat] == 0.0);
        let is_a_towers_own = matches!(weapon.model, Model::Tower { .. }) && weapon.skill.is_none();
        !self.is_exhaustive && picks_foremost && fires_one && is_a_towers_own
    }

    /// False if it has no target.
    #[inline(always)]
    pub(in crate::sim) fn fire_simply(&mut self, id: Handle<Attack>) -> bool {
        let attack = &mut self.attacks[id];
        let factors = &self.armory[attack.origin.weapon].factors;
        let Some(target) = self.enemies.foremost(&mut attack.lookout, factors, self.moves) else { return false };
        attack.note_target(target.slot(), self.enemies.motion(target).serial);
        let Attack { origin, from, power, .. } = *attack;
        let payload = self.roll(origin, power.damage);
        self.shoot_at_enemy(payload, from, target, true);
        true
    }
}

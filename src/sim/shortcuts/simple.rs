//! The commonest firing, which needs no list of targets: a tower's one homing shot at one enemy.

use crate::level::{Flight, Stat, Targeting};
use crate::sim::Game;
use crate::sim::stores::{Attack, Enemy, Firing, Handle, Model, Weapon};

impl Game {
    pub(in crate::sim) fn firing_of(&self, weapon: &Weapon, targeting: Targeting) -> Firing {
        let others = [Stat::ExtraTargets, Stat::ExtraShots, Stat::Ramp, Stat::ReloadSpread];
        let fires_one = weapon.flight == Flight::Homing && others.into_iter().all(|stat| weapon.stats[stat] == 0.0);
        let is_a_towers_own = matches!(weapon.model, Model::Tower { .. }) && weapon.skill.is_none();
        let ranks_by_walk = !(weapon.fresh_first || self.rules.uses.priorities || self.rules.level().sealing);
        match targeting {
            _ if self.is_exhaustive || !fires_one || !is_a_towers_own || weapon.lock => Firing::General,
            Targeting::Random => Firing::General,
            Targeting::First if ranks_by_walk => Firing::AtForemost,
            _ => Firing::AtBest,
        }
    }

    /// False if it has no target.
    #[inline(always)]
    pub(in crate::sim) fn fire_simply(&mut self, id: Handle<Attack>) -> bool {
        let attack = &mut self.attacks[id];
        let target = match attack.firing {
            Firing::AtForemost => {
                self.enemies.foremost(&mut attack.lookout, &self.armory[attack.origin.weapon].factors, self.moves)
            }
            _ => self.best_target(id),
        };
        let Some(target) = target else { return false };
        let attack = &mut self.attacks[id];
        attack.note_target(target.slot(), self.enemies.motion(target).serial);
        let Attack { origin, from, power, .. } = *attack;
        attack.reload(self.tick, power);
        let payload = self.roll(origin, power.damage);
        self.shoot_at_enemy(payload, from, target, true);
        true
    }

    #[inline(never)]
    fn best_target(&mut self, id: Handle<Attack>) -> Option<Handle<Enemy>> {
        let mut found = std::mem::take(&mut self.scratch.targets);
        found.clear();
        self.rank_enemies(id, &mut found);
        let best = found.best();
        self.scratch.targets = found;
        best.map(|best| best.handle())
    }
}

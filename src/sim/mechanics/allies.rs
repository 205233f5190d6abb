//! Whom an ally claims, and how it moves.

use super::CONTACT;
use crate::level::{EffectStat, Stat};
use crate::sim::path::to_tiles;
use crate::sim::stores::{BodyId, Candidate, Cue, Defender, Enemy, Handle, Turn};
use crate::sim::{Area, Event, Game, HZ};

/// An ally this near to contact has no step left to take.
const ARRIVED: f64 = 1e-12;

impl Game {
    /// An ally's part of step 3. Tells whether it moved.
    pub(super) fn move_ally(&mut self, id: Handle<Defender>) -> bool {
        let is_marching = self.defenders[id].ally().is_some_and(|ally| ally.is_marching);
        if !is_marching {
            self.choose_foe(id);
        }
        let defender = &self.defenders[id];
        let Some(ally) = defender.ally() else { return false };
        let (at, post, foe) = (defender.at(), ally.post, ally.foe);
        let step =
            defender.body.effects.value(EffectStat::Speed, self.armory[defender.weapon()].stats[Stat::Speed]) / HZ;
        let to = match foe.map(|foe| self.enemies.locate(foe, self.moves)) {
            Some(foe) if at.distance(foe) - CONTACT > ARRIVED => {
                at.stepped_toward(foe, step.min(at.distance(foe) - CONTACT)).unwrap_or(foe)
            }
            Some(_) => at,
            None => at.stepped_toward(post, step).unwrap_or(post),
        };
        if self.defenders.allow_for(step) {
            self.agenda.cue(Cue::Defenders);
        }
        self.defenders.move_to(id, to);
        let has_arrived = is_marching && to == post;
        if has_arrived {
            self.defenders[id].ally_mut().into_iter().for_each(|ally| ally.is_marching = false);
            self.rearm(BodyId::Defender(id));
        }
        to != at || has_arrived
    }

    fn choose_foe(&mut self, id: Handle<Defender>) {
        let defender = &mut self.defenders[id];
        let weapon = &self.armory[defender.weapon()];
        // One that cannot walk to a foe sees no further than it can touch.
        let sight = if weapon.stats[Stat::Speed] > 0.0 {
            weapon.stats[Stat::Sight]
        } else {
            weapon.stats[Stat::Sight].min(CONTACT)
        };
        let Some(ally) = defender.ally_mut() else { return };
        ally.sight.set_area(Area::circle(ally.post, sight));
        let kept = ally.foe.filter(|&foe| {
            weapon.affects(self.enemies.motion(foe).kind)
                && ally.sight.area().contains(self.enemies.position(foe, self.moves))
        });
        if kept.is_some_and(|foe| self.enemies[foe].claimers()[0] == id) {
            return;
        }
        if kept.is_none() {
            self.drop_foe(id);
        }
        let Some(best) = self.best_claim(id).filter(|_| sight > 0.0) else { return };
        if kept.is_none() || self.enemies[best].claimers().is_empty() {
            self.drop_foe(id);
            self.claim(id, best);
        }
    }

    /// Of the walkers that it could claim: an unheld one before a held one, and then the one with the least far to go.
    fn best_claim(&mut self, id: Handle<Defender>) -> Option<Handle<Enemy>> {
        let (weapon, found) = (&self.armory[self.defenders[id].weapon()], &mut self.scratch.nearby);
        found.clear();
        self.enemies.visit(&mut self.defenders[id].ally_mut()?.sight, self.moves, |id, enemy, motion, path, left| {
            if weapon.affects(motion.kind) && self.rules.kinds[motion.kind as usize].can_be_held {
                let (class, rank) = (u32::from(!enemy.claimers().is_empty()), to_tiles(path.counted_left(left)));
                found.push(Candidate { slot: id.slot(), class, rank, serial: motion.serial });
            }
        });
        found.best().map(|best| best.handle())
    }

    fn claim(&mut self, id: Handle<Defender>, foe: Handle<Enemy>) {
        self.defenders[id].ally_mut().into_iter().for_each(|ally| ally.foe = Some(foe));
        self.enemies.add_claimer(foe, id);
        self.emit(|game| Event::Claimed { ally: game.defenders[id].origin.id, enemy: game.enemies.motion(foe).serial });
        self.agenda.wake(Turn::enemy(foe), self.tick);
    }

    /// Lets go of its foe outside its own turn, and so must think again.
    pub(super) fn lose_foe(&mut self, id: Handle<Defender>) {
        if self.drop_foe(id) {
            self.agenda.wake(Turn::defender(id), self.tick);
            self.wake_attacks(BodyId::Defender(id));
        }
    }

    /// False if it had none.
    fn drop_foe(&mut self, id: Handle<Defender>) -> bool {
        let Some(foe) = self.defenders[id].ally_mut().and_then(|ally| ally.foe.take()) else { return false };
        let was_holder = self.enemies[foe].claimers()[0] == id;
        self.enemies.remove_claimer(foe, id);
        self.emit(|game| Event::Released {
            ally: game.defenders[id].origin.id,
            enemy: game.enemies.motion(foe).serial,
        });
        if was_holder {
            self.wake_for_release(foe);
        }
        true
    }
}

//! Whom an attack picks.

use super::CONTACT;
use crate::level::{Point, Stat, Targeting};
use crate::sim::path::to_tiles;
use crate::sim::stores::{Attack, BodyId, Candidate, Defender, Enemy, Handle, Origin, Ranking};
use crate::sim::{Area, Game};

impl Game {
    /// Leaves a firing's targets in `targets`, in order.
    #[inline(always)]
    pub(super) fn aim(&mut self, id: Handle<Attack>, targets: &mut Ranking) {
        targets.clear();
        let attack = &self.attacks[id];
        let weapon = &self.armory[attack.origin.weapon];
        let (count, is_hostile) = (1 + weapon.stats[Stat::ExtraTargets] as usize, weapon.is_hostile());
        // The own attack of an ally or enemy has someone before all others, and picks others only if it has a range.
        let (engaged, picks) = match attack.owner.filter(|_| weapon.skill.is_none()) {
            Some(BodyId::Enemy(enemy)) => (self.opponent(enemy, attack), attack.power.range > 0.0),
            Some(BodyId::Defender(owner)) if let Some(ally) = self.defenders[owner].ally() => {
                let is_in_reach = |at| {
                    Area::circle(attack.from, CONTACT).contains(at)
                        || attack.power.range > 0.0 && attack.lookout.area().contains(at)
                };
                if ally.foe.is_some_and(|foe| !is_in_reach(self.enemies.position(foe, self.moves))) {
                    return;
                }
                (ally.foe.map(|foe| self.as_candidate(foe)), attack.power.range > 0.0)
            }
            _ => (None, true),
        };
        let first = engaged.or_else(|| self.locked_target(attack).filter(|_| picks));
        let wanted = count - usize::from(first.is_some());
        if picks && wanted > 0 {
            let Attack { origin, from, targeting, power, .. } = *attack;
            if is_hostile {
                self.find_harmed(origin, from, power.range, targets);
            } else {
                self.rank_enemies(id, targets);
            }
            if let Some(first) = first {
                targets.retain(|other| other.slot != first.slot);
            }
            match targeting {
                Targeting::Random if !is_hostile => targets.keep_drawn(wanted, &mut self.dice.combat),
                _ => targets.keep_best(wanted),
            }
        }
        if let Some(first) = first {
            targets.put_first(first);
        }
    }

    fn as_candidate(&self, enemy: Handle<Enemy>) -> Candidate {
        Candidate { slot: enemy.slot(), class: 0, rank: 0.0, serial: self.enemies.motion(enemy).serial }
    }

    /// An enemy's holder, if that is in contact and can be affected, or else the tower that bars it.
    fn opponent(&self, enemy: Handle<Enemy>, attack: &Attack) -> Option<Candidate> {
        let can_strike = |holder: &Defender| {
            self.armory[attack.origin.weapon].harms(holder) && Area::circle(attack.from, CONTACT).contains(holder.at())
        };
        let holder =
            self.enemies[enemy].claimers().first().copied().filter(|&holder| can_strike(&self.defenders[holder]));
        let opponent = holder.or_else(|| self.barring_tower(enemy, self.moves))?;
        Some(Candidate { slot: opponent.slot(), class: 0, rank: 0.0, serial: self.defenders[opponent].serial() })
    }

    #[inline(always)]
    fn locked_target(&self, attack: &Attack) -> Option<Candidate> {
        let weapon = &self.armory[attack.origin.weapon];
        let (slot, serial) = attack.last_target().filter(|_| weapon.lock)?;
        let (enemy, motion) = (Handle::new(slot), self.enemies.motion(Handle::new(slot)));
        let is_there =
            motion.serial == serial && attack.lookout.area().contains(self.enemies.position(enemy, self.moves));
        (is_there && weapon.affects(motion.kind)).then(|| self.as_candidate(enemy))
    }

    /// Fills `found` with the enemies that an attack can shoot, ranked by priority, freshness and its targeting.
    #[inline(always)]
    pub(in crate::sim) fn rank_enemies(&mut self, id: Handle<Attack>, found: &mut Ranking) {
        self.list_enemies(id, found);
        let sign = match self.attacks[id].targeting {
            Targeting::Weakest => 1.0,
            Targeting::Healthiest => -1.0,
            _ => return,
        };
        found.rank_by(|enemy| {
            self.recall_early_hits(enemy.handle());
            sign * self.enemies[enemy.handle()].body.health.hp(self.moves)
        });
    }

    #[inline(always)]
    fn list_enemies(&mut self, id: Handle<Attack>, found: &mut Ranking) {
        let (Attack { origin, from, targeting, lookout, .. }, moves) = (&mut self.attacks[id], self.moves);
        let (weapon, kinds) = (&self.armory[origin.weapon], &self.rules.kinds);
        let has_classes = self.rules.uses.priorities || weapon.fresh_first;
        self.enemies.visit(
            lookout,
            moves,
            #[inline(always)]
            |id, enemy, motion, path, left| {
                if !weapon.affects(motion.kind) {
                    return;
                }
                let rank = match *targeting {
                    Targeting::First => to_tiles(path.counted_left(left)),
                    Targeting::Last => -to_tiles(path.counted_left(left)),
                    Targeting::Nearest => path.position(left).distance_squared(*from),
                    Targeting::Strongest => -enemy.body.health.full(),
                    Targeting::Fastest => -enemy.speed,
                    Targeting::Weakest | Targeting::Healthiest | Targeting::Oldest | Targeting::Random => 0.0,
                };
                let is_inflicted = |(running, _)| weapon.inflicts.iter().any(|&(effect, _)| effect == running);
                let is_stale = || weapon.fresh_first && enemy.body.effects.applications().any(is_inflicted);
                let class =
                    if has_classes { 2 * kinds[motion.kind as usize].precedence + u32::from(is_stale()) } else { 0 };
                found.push(Candidate { slot: id.slot(), class, rank, serial: motion.serial });
            },
        );
    }

    /// Fills `found` with the towers and allies in a circle that an enemy's weapon can affect, the nearest ranked first.
    pub(super) fn find_harmed(&self, origin: Origin, at: Point, radius: f64, found: &mut Ranking) {
        let (weapon, area) = (&self.armory[origin.weapon], Area::range(at, radius));
        found.clear();
        self.defenders.visit_near(at, radius + 0.001, |id, defender| {
            if area.contains(defender.at()) && weapon.harms(defender) {
                found.push(Candidate {
                    slot: id.slot(),
                    class: 0,
                    rank: at.distance(defender.at()),
                    serial: defender.serial(),
                });
            }
        });
    }

    /// The nearest enemy that a weapon can affect, of those within `reach` of a point that are `wanted` at their distance.
    pub(super) fn nearest_enemy(
        &mut self,
        origin: Origin,
        at: Point,
        reach: f64,
        wanted: impl Fn(&Self, usize, f64) -> bool,
    ) -> Option<Handle<Enemy>> {
        let mut nearby = std::mem::take(&mut self.scratch.nearby);
        self.enemies.find_in_circle(Area::circle(at, reach), self.moves, &mut nearby);
        nearby.retain(|other| {
            let kind = self.enemies.kind(other.handle());
            self.armory[origin.weapon].affects(kind as u32) && wanted(self, kind, other.rank.sqrt())
        });
        let nearest = nearby.best();
        self.scratch.nearby = nearby;
        nearest.map(|nearest| nearest.handle())
    }
}

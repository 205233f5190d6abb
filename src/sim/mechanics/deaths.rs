//! An enemy's death, and the children and spawns that come of others.

use crate::level::{EPSILON, Point, limits};
use crate::sim::stores::{Birth, Effects, Enemy, Handle, Model, News, Origin};
use crate::sim::{Event, Game};

/// A tick in which overflow kills more children than this stalls the game, as too many living enemies do.
const OVERFLOW_KILLS: u32 = 10 * limits::LIVING_ENEMIES as u32;

/// What is left of an enemy for its children and death skills.
struct Remains {
    kind: usize,
    at: Point,
    /// That of the enemy that was on the map.
    serial: u64,
    birth: Birth,
    effects: Effects,
}

/// The strike that killed, with the hp that it removed beyond the last.
#[derive(Clone, Copy)]
struct Overflow {
    origin: Origin,
    spare: f64,
}

impl Game {
    /// A burn has no hp to `spare`, and is nobody's kill.
    #[inline(never)]
    pub(super) fn kill_enemy(&mut self, id: Handle<Enemy>, origin: Origin, spare: Option<f64>) {
        let (kind, wave) = (self.enemies.kind(id), self.enemies[id].wave as usize);
        let bounty = self.pay_for_kill(kind, wave, spare.map(|_| origin));
        self.emit(|game| {
            let (source, enemy) = (game.armory.source(origin), Some(game.enemies.motion(id).serial));
            Event::Died { source, enemy, kind, wave, at: game.enemies.position(id, game.moves), bounty }
        });
        let rules = &self.rules.kinds[kind];
        // Children come first, or the wave would seem cleared for an instant.
        if !rules.children.is_empty() || !rules.skills.is_empty() {
            let remains = Remains {
                kind,
                at: self.enemies.locate(id, self.moves),
                serial: self.enemies.motion(id).serial,
                birth: self.birth_from(id),
                effects: std::mem::take(&mut self.enemies.body_mut(id).effects),
            };
            self.leave(&remains, spare.map(|spare| Overflow { origin, spare }));
        }
        self.remove_enemy(id, self.moves);
    }

    #[inline(always)]
    fn pay_for_kill(&mut self, kind: usize, wave: usize, killer: Option<Origin>) -> u64 {
        if let Some(killer) = killer.filter(|_| self.rules.uses.earned_upgrades) {
            self.credit_kill(killer);
        }
        self.announce(News::Kill);
        self.accounts.pay_bounty(self.rules.waves[wave].scale.bounty_of(&self.rules.level().preset.enemies[kind]))
    }

    fn birth_from(&self, parent: Handle<Enemy>) -> Birth {
        Birth {
            place: self.enemies.place(parent, self.moves),
            wave: self.enemies[parent].wave as usize,
            parent: self.rules.uses.straight_shots.then(|| self.enemies.as_ancestor(parent)),
            is_endless: self.enemies[parent].is_endless,
        }
    }

    fn leave(&mut self, remains: &Remains, strike: Option<Overflow>) {
        let might = self.rules.waves[remains.birth.wave].scale.damage;
        for index in 0..self.rules.kinds[remains.kind].skills.len() {
            let (skill, origin) = (
                self.rules.kinds[remains.kind].skills[index],
                Origin { id: remains.serial as u32, ..Origin::default() },
            );
            self.queue_death_skill(skill, Model::Enemy(remains.kind), origin, remains.at, might);
        }
        let overflow =
            strike.filter(|strike| strike.spare > 0.0 && self.rules.level().preset.enemies[remains.kind].overflow);
        for index in 0..self.rules.kinds[remains.kind].children.len() {
            let (kind, count) = self.rules.kinds[remains.kind].children[index];
            let overflow = overflow.filter(|strike| self.armory[strike.origin.weapon].affects(kind as u32));
            self.bear(kind, count, remains, overflow);
        }
    }

    /// Brings a skill's spawn, from where its user stands.
    pub(super) fn spawn(&mut self, parent: Handle<Enemy>, skill: usize, is_endless: bool) {
        for index in 0..self.rules.skills[skill].spawn.len() {
            let ((kind, count), mut birth) = (self.rules.skills[skill].spawn[index], self.birth_from(parent));
            birth.is_endless |= is_endless;
            let (at, serial) = (self.enemies.position(parent, self.moves), self.enemies.motion(parent).serial);
            self.bear(
                kind,
                count,
                &Remains { kind: self.enemies.kind(parent), at, serial, birth, effects: Effects::default() },
                None,
            );
        }
    }

    fn bear(&mut self, kind: usize, count: u64, parent: &Remains, overflow: Option<Overflow>) {
        if count == 0 {
            return;
        }
        let (place, wave) = (self.birthplace(parent.birth.place, kind), parent.birth.wave);
        self.enemies.reserve_lane(place.lane);
        for _ in 0..count {
            // One past a limit stalls the game, so there is no call to make the rest.
            if self.enemies.unborn().len() > limits::LIVING_ENEMIES || self.stall.overflow_kills.1 > OVERFLOW_KILLS {
                self.stall.is_overcrowded = true;
                break;
            }
            let ((mut body, speed), birth) = (self.roll_enemy(kind, wave), Birth { place, ..parent.birth.clone() });
            body.effects =
                parent.effects.inherited(&self.rules.kinds[kind].takes_effects, &self.rules.level().preset.effects);
            if let Some(Overflow { origin, spare }) = overflow {
                let (dealt, left) = (spare.min(body.health.full()), body.health.lose(spare));
                let at = |game: &Self| game.enemies.lane(place.lane).path.position(place.left);
                // The parent's strike has already counted this as overkill.
                self.emit(|game| Event::Struck {
                    source: game.armory.source(origin),
                    enemy: None,
                    at: at(game),
                    rolled: 0.0,
                    absorbed: 0.0,
                    dealt,
                });
                if left <= EPSILON {
                    let remains = Remains { kind, at: at(self), serial: parent.serial, birth, effects: body.effects };
                    self.kill_unborn(&remains, Overflow { origin, spare: -left });
                    continue;
                }
            }
            let child = self.enemies.create(kind, birth, body, speed, self.tick);
            self.enemies.hold_back(child);
            self.waves.add_unlisted(wave);
        }
        self.enemies.release_lane(place.lane);
    }

    fn kill_unborn(&mut self, remains: &Remains, strike: Overflow) {
        let (tick, kills) = self.stall.overflow_kills;
        self.stall.overflow_kills = (self.tick, if tick == self.tick { kills + 1 } else { 1 });
        let (kind, wave, at) = (remains.kind, remains.birth.wave, remains.at);
        let bounty = self.pay_for_kill(kind, wave, Some(strike.origin));
        self.emit(|game| Event::Died {
            source: game.armory.source(strike.origin),
            enemy: None,
            kind,
            wave,
            at,
            bounty,
        });
        self.leave(remains, Some(strike));
    }
}

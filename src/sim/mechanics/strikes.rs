//! A landing: its target, splash and chain, and what each strike does.

use crate::level::damage::past_armor;
use crate::level::{EPSILON, EffectStat, Point, Stat};
use crate::sim::stores::{BodyId, Candidate, Cue, Defender, Enemy, Handle, Model, Origin, Shot};
use crate::sim::{Area, Event, Game};

/// What a shot brings to where it lands.
#[derive(Clone, Copy)]
pub struct Payload {
    pub origin: Origin,
    pub damage: f64,
    /// The shot itself if it is straight, since then it remembers whom it struck.
    pub line: Option<Handle<Shot>>,
}

impl Game {
    #[inline(always)]
    pub(super) fn land(&mut self, payload: Payload, target: Handle<Enemy>) {
        if self.armory[payload.origin.weapon].spreads {
            let at = self.enemies.locate(target, self.moves);
            self.land_at(payload, at, Some(target));
        } else {
            self.note_struck(payload, target);
            self.strike(target, payload.origin, payload.damage);
        }
    }

    /// Splash and chain go out from where an enemy stood when it was struck, before any push.
    #[inline(never)]
    pub(super) fn land_at(&mut self, payload: Payload, point: Point, target: Option<Handle<Enemy>>) {
        let (Payload { origin, mut damage, .. }, stats) = (payload, &self.armory[payload.origin.weapon].stats);
        let [splash, jumps, reach, decay] =
            [Stat::Splash, Stat::Chain, Stat::ChainRange, Stat::ChainDecay].map(|s| stats[s]);
        let chain_start = target.filter(|_| jumps > 0.0).map(|target| self.enemies.locate(target, self.moves));
        self.enemies.begin_landing();
        if let Some(target) = target {
            self.strike_once(payload, target, damage);
        }
        if splash > 0.0 {
            self.splash(payload, point, splash);
        }
        let Some(mut from) = chain_start else { return };
        for _ in 0..jumps as u32 {
            self.find_unstruck(payload, Area::range(from, reach));
            let Some(next) = self.scratch.nearby.best() else { break };
            let to = self.enemies.locate(next.handle(), self.moves);
            self.emit(|game| Event::Chained { source: game.armory.source(origin), from, to });
            (from, damage) = (to, damage * (1.0 - decay));
            self.strike_once(payload, next.handle(), damage);
        }
    }

    #[inline(always)]
    fn splash(&mut self, payload: Payload, at: Point, radius: f64) {
        self.emit(|game| Event::Splashed { source: game.armory.source(payload.origin), at, radius });
        let stats = &self.armory[payload.origin.weapon].stats;
        let (falloff, cap) = (stats[Stat::SplashFalloff], stats[Stat::SplashCap]);
        self.find_unstruck(payload, Area::range(at, radius));
        self.scratch.nearby.keep_oldest(usize::MAX);
        let mut room = if cap > 0.0 { cap as usize } else { usize::MAX };
        for index in 0..self.scratch.nearby.len() {
            let other = self.scratch.nearby[index];
            // A straight shot's splash may just have struck this one's parent.
            if room > 0 && !self.is_spared(payload, &other) {
                let lost = if falloff > 0.0 { (falloff * other.rank.sqrt() / radius).min(1.0) } else { 0.0 };
                self.strike_once(payload, other.handle(), payload.damage * (1.0 - lost));
                room -= 1;
            }
        }
    }

    /// Fills `nearby` with those in a circle that the shot can affect and has not struck.
    #[inline(always)]
    fn find_unstruck(&mut self, payload: Payload, area: Area) {
        let (enemies, nearby, weapon) =
            (&mut self.enemies, &mut self.scratch.nearby, &self.armory[payload.origin.weapon]);
        enemies.find_in_circle(area, self.moves, nearby);
        nearby
            .retain(|other| weapon.affects(enemies.motion(other.handle()).kind) & !enemies.was_struck(other.handle()));
        if let Some(shot) = payload.line {
            nearby.retain(|other| !self.shots.line(shot).spares(other.serial, &enemies[other.handle()]));
        }
    }

    #[inline(always)]
    pub(super) fn is_spared(&self, payload: Payload, enemy: &Candidate) -> bool {
        payload.line.is_some_and(|shot| self.shots.line(shot).spares(enemy.serial, &self.enemies[enemy.handle()]))
    }

    #[inline(always)]
    fn note_struck(&mut self, payload: Payload, enemy: Handle<Enemy>) {
        if let Some(shot) = payload.line {
            self.shots.line_mut(shot).note_struck(self.enemies.motion(enemy).serial);
        }
    }

    #[inline(always)]
    fn strike_once(&mut self, payload: Payload, enemy: Handle<Enemy>, damage: f64) {
        self.enemies.note_struck(enemy);
        self.note_struck(payload, enemy);
        self.strike(enemy, payload.origin, damage);
    }

    /// The one way in which an attack takes an enemy's hp.
    #[inline(always)]
    pub(super) fn strike(&mut self, id: Handle<Enemy>, origin: Origin, damage: f64) {
        let Enemy { body, ailments, .. } = &self.enemies[id];
        let is_plain = body.effects.is_empty()
            & !(ailments.burn.is_running() | ailments.shred.is_running() | self.rules.uses.wary_enemies);
        let Some((armor, taken)) = (if is_plain { Some((body.armor, 1.0)) } else { self.brace(id, origin) }) else {
            return self.emit(|game| Event::Missed { source: game.armory.source(origin), rolled: damage });
        };
        let weapon = &self.armory[origin.weapon];
        let rolled = damage + weapon.stats[Stat::DamageShare] * self.enemies[id].body.health.full();
        let amount = past_armor(rolled, armor, weapon.armor_floor) * weapon.factors[self.enemies.kind(id)] * taken;
        let leaves_marks = weapon.leaves_marks;
        self.emit(move |game| Event::Struck {
            source: game.armory.source(origin),
            enemy: Some(game.enemies.motion(id).serial),
            at: game.enemies.position(id, game.moves),
            rolled,
            absorbed: rolled - amount,
            dealt: amount.min(game.enemies[id].body.health.hp(game.moves)),
        });
        let mut left = self.enemies.body_mut(id).health.lose(amount);
        if left <= EPSILON && self.recall_early_hits(id) {
            left = self.enemies[id].body.health.hp(self.moves);
        }
        if left <= EPSILON {
            self.kill_enemy(id, origin, Some(-left));
        } else if leaves_marks | !is_plain {
            self.leave_marks(id, origin);
        }
    }

    /// Brings an enemy up to date for a strike. Gives its armor and the factor that it takes, or `None` if it evades.
    #[inline(never)]
    fn brace(&mut self, id: Handle<Enemy>, origin: Origin) -> Option<(f64, f64)> {
        let kind = self.enemies.kind(id);
        if self.rules.uses.wary_enemies {
            let always_hits = matches!(self.armory[origin.weapon].model, Model::Ability(_));
            if !always_hits && self.dice.combat.happens(self.rules.level().preset.enemies[kind].evasion) {
                return None;
            }
            self.wake_for_wound(BodyId::Enemy(id), Cue::EnemyHurt);
        }
        self.wear_off(BodyId::Enemy(id));
        self.settle_burn(id, self.moves);
        self.enemies.ailments_mut(id).shred.expire(self.tick);
        let Enemy { body, ailments, .. } = &self.enemies[id];
        let shred = ailments.shred.strongest().strength * self.rules.kinds[kind].takes.shred;
        let armor = (body.effects.value(EffectStat::Armor, body.armor) - shred).max(0.0);
        Some((armor, body.effects.value(EffectStat::Taken, 1.0)))
    }

    #[inline(never)]
    fn leave_marks(&mut self, id: Handle<Enemy>, origin: Origin) {
        self.ail(id, origin);
        if !self.armory[origin.weapon].inflicts.is_empty() {
            self.inflict(BodyId::Enemy(id), origin);
        }
        let push = self.armory[origin.weapon].stats[Stat::Push];
        if push > 0.0 {
            self.push_back(id, push * self.rules.kinds[self.enemies.kind(id)].takes_push);
        }
        if self.enemies[id].body.health.is_burning() {
            self.book_enemy_effects(id, self.moves);
        }
    }

    /// An enemy's shot lands, on its target and then its splash.
    pub(super) fn land_on_defender(&mut self, origin: Origin, damage: f64, target: Handle<Defender>) {
        let (at, radius) = (self.defenders[target].at(), self.armory[origin.weapon].stats[Stat::Splash]);
        self.strike_defender(target, origin, damage);
        if radius > 0.0 {
            self.emit(|game| Event::Splashed { source: game.armory.source(origin), at, radius });
            let mut nearby = std::mem::take(&mut self.scratch.nearby);
            self.find_harmed(origin, at, radius, &mut nearby);
            nearby.keep_oldest(usize::MAX);
            for other in nearby.iter().map(Candidate::handle).filter(|&other| other != target) {
                // An ally goes with its tower.
                if !self.defenders[other].is_gone() {
                    self.strike_defender(other, origin, damage);
                }
            }
            self.scratch.nearby = nearby;
        }
    }

    fn strike_defender(&mut self, id: Handle<Defender>, origin: Origin, damage: f64) {
        let body = &self.defenders[id].body;
        if body.health.can_be_hurt() {
            let armor = body.effects.value(EffectStat::Armor, body.armor);
            let through = past_armor(damage, armor, self.armory[origin.weapon].armor_floor);
            self.hurt_defender(id, through * body.effects.value(EffectStat::Taken, 1.0), Some(origin));
        }
        if !self.defenders[id].is_gone() {
            self.inflict(BodyId::Defender(id), origin);
        }
    }
}

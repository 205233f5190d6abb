//! What towers and allies share: upgrades, hp, and the ways in which they go.

use crate::level::{EPSILON, EffectStat, Stat, TICK_RATE, Upgrade, limits, may_earn};
use crate::sim::stores::{BodyId, Cue, Defender, Handle, Model, News, Origin, Step, Turn};
use crate::sim::{Departure, Event, Game, HZ, Tick, ticks};

impl Game {
    /// With `waits`, it is loaded only after its `build_time`.
    pub(super) fn add_defender(&mut self, mut defender: Defender, waits: bool) -> Handle<Defender> {
        let preset = &self.rules.level().preset;
        let targeting = if defender.is_tower() {
            preset.towers[defender.kind].targeting
        } else {
            preset.allies[defender.kind].targeting
        };
        defender.origin.weapon = self.armory.issue(preset, defender.model(), None);
        if waits {
            defender.ready_at += ticks(self.armory[defender.weapon()].stats[Stat::BuildTime]);
        }
        let (ready_at, id) = (defender.ready_at, self.defenders.add(defender));
        for turn in [Turn::defender(id), Turn::upkeep(id)] {
            self.agenda.enlist(turn, self.defenders[id].serial());
        }
        self.add_attack(BodyId::Defender(id), self.defenders[id].origin, targeting, ready_at);
        self.equip(id);
        self.emit_appearance(id);
        id
    }

    pub(in crate::sim) fn emit_appearance(&mut self, id: Handle<Defender>) {
        self.emit(|game| {
            let (who, at) = (game.actor(BodyId::Defender(id)), game.defenders[id].at());
            match game.defenders[id].ally() {
                Some(ally) => Event::AllyAppeared { ally: who, home: ally.home, at },
                None => Event::TowerAppeared { tower: who, at },
            }
        });
    }

    /// Brings its attack, hp and skills in line with its kind and upgrades.
    pub(super) fn equip(&mut self, id: Handle<Defender>) {
        let (owner, defender) = (BodyId::Defender(id), &mut self.defenders[id]);
        let (model, preset) = (defender.model(), &self.rules.level().preset);
        defender.origin.weapon = self.armory.issue(preset, model, None);
        let (holder, ready_at, stats) = (defender.origin, defender.ready_at, &self.armory[defender.weapon()].stats);
        defender.body.armor = stats[Stat::Armor];
        defender.body.health.set_full(stats[Stat::Hp]);
        self.attacks[defender.own_attack()].origin = holder;

        // A skill that it keeps goes on with its cooldown.
        let mut gained = self.armory[holder.weapon].skills.clone();
        for attack in defender.body.attacks.split_off(1) {
            let skill = self.armory[self.attacks[attack].origin.weapon].skill;
            if let Some(index) = gained.iter().position(|&gained| Some(gained) == skill) {
                gained.remove(index);
                self.attacks[attack].origin.weapon = self.armory.issue(&self.rules.level().preset, model, skill);
                self.defenders[id].body.attacks.push(attack);
            } else {
                self.remove_attack(attack);
            }
        }
        gained.into_iter().for_each(|skill| self.add_skill(owner, skill, model, holder, ready_at));
        self.rearm(owner);
        self.wake_for_defender(id);
    }

    /// The second half of step 3.
    #[inline(never)]
    pub(in crate::sim) fn move_defenders(&mut self) {
        while let Some(defender) = self.agenda.next(Step::Defenders) {
            self.take_defender_turn(defender);
        }
    }

    #[inline(always)]
    fn take_defender_turn(&mut self, id: Handle<Defender>) {
        self.wear_off(BodyId::Defender(id));
        let body = &self.defenders[id].body;
        let burn = body.effects.value(EffectStat::Burn, 0.0);
        if burn > 0.0 && body.health.can_be_hurt() {
            self.hurt_defender(id, burn / HZ, None);
            if self.defenders[id].is_gone() {
                return;
            }
        }
        if self.tick.is_multiple_of(TICK_RATE) {
            self.regenerate(id);
        }
        let defender = &self.defenders[id];
        let has_moved = !defender.is_tower() && !defender.body.effects.stuns() && self.move_ally(id);
        self.book_defender(id, has_moved);
    }

    fn regenerate(&mut self, id: Handle<Defender>) {
        let defender = &mut self.defenders[id];
        let stats = &self.armory[defender.weapon()].stats;
        let is_fighting = defender.ally().is_some_and(|ally| ally.foe.is_some());
        let is_delayed = defender.hurt_at.is_some_and(|tick| self.tick - tick < ticks(stats[Stat::RegenDelay]));
        if !is_fighting && !is_delayed {
            defender.body.health.regain(stats[Stat::Regen]);
        }
    }

    /// The one way in which a tower or ally loses hp. A burn has no `origin`.
    pub(super) fn hurt_defender(&mut self, id: Handle<Defender>, amount: f64, origin: Option<Origin>) {
        let owner = BodyId::Defender(id);
        self.wake_for_wound(owner, Cue::DefenderHurt);
        self.emit(|game| {
            let (source, dealt) =
                (origin.map(|origin| game.armory.source(origin)), amount.min(game.body(owner).health.hp(0)));
            Event::Wounded { source, who: game.actor(owner), at: game.position(owner), dealt }
        });
        let defender = &mut self.defenders[id];
        if amount > EPSILON {
            defender.hurt_at = Some(self.tick);
        }
        if defender.body.health.lose(amount) <= EPSILON {
            self.remove_defender(id, Departure::Killed);
        } else {
            self.book_regeneration(id, self.tick);
        }
    }

    /// The one way off the map.
    pub(super) fn remove_defender(&mut self, id: Handle<Defender>, how: Departure) {
        let (owner, defender) = (BodyId::Defender(id), &self.defenders[id]);
        let (origin, model, at, is_tower) = (defender.origin, defender.model(), defender.at(), defender.is_tower());
        self.emit(|game| Event::Departed { who: game.actor(owner), at, how });
        if how == Departure::Killed {
            let tally = &mut self.accounts.tally;
            *(if is_tower { &mut tally.towers_lost } else { &mut tally.allies_lost }) += 1;
            for index in 0..self.armory[origin.weapon].skills.len() {
                self.queue_death_skill(self.armory[origin.weapon].skills[index], model, origin, at, 1.0);
            }
        }
        self.is_eventful = true;
        self.lose_foe(id);
        self.wake_for_defender(id);
        self.disarm(owner);
        self.agenda.set_watching(Turn::defender(id), false);
        self.agenda.dismiss(Turn::defender(id));
        self.agenda.dismiss(Turn::upkeep(id));
        self.defenders.remove(id);
        if is_tower { self.after_tower_went(id) } else { self.after_ally_went(id) }
    }

    pub(super) fn credit_kill(&mut self, killer: Origin) {
        let is_ally = match self.armory[killer.weapon].model {
            Model::Tower { .. } => false,
            Model::Ally { .. } => true,
            Model::Enemy(_) | Model::Ability(_) => return,
        };
        // A hero's kills outlast its bodies.
        let is_hero = is_ally && (killer.id as usize) < limits::HEROES;
        let id = if is_hero {
            self.heroes[killer.id as usize].kills += 1;
            self.heroes[killer.id as usize].body()
        } else {
            let holder = &self.defenders[killer.defender];
            (!holder.is_gone() && holder.origin.id == killer.id && holder.is_tower() != is_ally)
                .then_some(killer.defender)
        };
        if let Some(id) = id {
            self.defenders[id].kills += 1;
            if self.next_earned(id, 0).is_some() {
                self.agenda.wake(Turn::upkeep(id), self.tick);
            }
        }
    }

    /// The first upgrade from this index on that its kills have earned.
    pub(in crate::sim) fn next_earned(&self, id: Handle<Defender>, from: usize) -> Option<usize> {
        let (defender, preset) = (&self.defenders[id], &self.rules.level().preset);
        let (kind, is_tower) = (defender.kind, defender.is_tower());
        let upgrades: &[Upgrade] = if is_tower { &preset.towers[kind].upgrades } else { &preset.allies[kind].upgrades };
        let is_offered = |index| {
            if is_tower { self.rules.offers_upgrade(kind, index) } else { self.rules.offers_ally_upgrade(kind, index) }
        };
        (from..upgrades.len())
            .find(|&index| may_earn(upgrades, defender.upgrades, index, defender.kills) && is_offered(index))
    }

    /// Gives it an upgrade, bought or earned.
    pub(super) fn grant(&mut self, id: Handle<Defender>, upgrade: usize) {
        let defender = &mut self.defenders[id];
        let before = defender.weapon();
        defender.upgrades = defender.upgrades.with(upgrade);
        self.equip(id);
        self.emit(|game| Event::Changed { who: game.actor(BodyId::Defender(id)) });
        if self.defenders[id].is_tower() {
            self.announce(News::Tower);
            self.spread_support(id, before);
            self.garrison(id);
        }
    }

    /// The tick in which its `lifetime` ends, if it has one.
    pub(in crate::sim) fn end_of_life(&self, id: Handle<Defender>) -> Option<Tick> {
        let lifetime = self.armory[self.defenders[id].weapon()].stats[Stat::Lifetime];
        (lifetime > 0.0).then(|| self.defenders[id].born + ticks(lifetime))
    }

    pub(in crate::sim) fn is_spent(&self, id: Handle<Defender>) -> bool {
        self.attacks[self.defenders[id].own_attack()].is_spent()
    }

    /// The least of the shares that are left of its hp, `uses` and `lifetime`, of those that it has.
    pub(in crate::sim) fn share_left(&self, id: Handle<Defender>) -> f64 {
        let defender = &self.defenders[id];
        let stats = &self.armory[defender.weapon()].stats;
        let share = |used: f64, full: f64| if full > 0.0 { ((full - used) / full).max(0.0) } else { 1.0 };
        let of_uses = share(self.attacks[defender.own_attack()].firings() as f64, stats[Stat::Uses]);
        let of_life = share((self.tick - defender.born).into(), ticks(stats[Stat::Lifetime]).into());
        defender.body.health.share(0).min(of_uses).min(of_life)
    }

    /// In step 6: the used-up go, then upgrades are earned, then allies appear.
    pub(in crate::sim) fn renew_defenders(&mut self) {
        let mut due: Vec<Handle<Defender>> = std::iter::from_fn(|| self.agenda.next(Step::Upkeep)).collect();
        self.agenda.close(Step::Upkeep);
        for &id in &due {
            if !self.defenders[id].is_gone()
                && (self.is_spent(id) || self.end_of_life(id).is_some_and(|end| end <= self.tick))
            {
                self.remove_defender(id, Departure::UsedUp);
            }
        }
        due.retain(|&id| !self.defenders[id].is_gone());
        for &id in &due {
            let mut from = 0;
            while let Some(upgrade) = self.next_earned(id, from) {
                self.grant(id, upgrade);
                from = upgrade + 1;
            }
        }
        for &id in &due {
            self.muster(id);
            self.book_upkeep(id);
        }
        for hero in 0..self.heroes.len() {
            if self.heroes[hero].returns_at().is_some_and(|tick| tick <= self.tick) {
                self.send_hero(hero);
            }
        }
    }
}

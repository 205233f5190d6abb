//! Where allies come from, and the posts that they are sent to.

use crate::level::{Cell, EPSILON, Point, Stat, Tile, limits};
use crate::sim::stores::{Ally, Body, BodyId, Defender, Garrison, Handle, Lookout, Role, Turn};
use crate::sim::{Area, Event, Game, Home, ticks};

impl Game {
    fn new_ally(&self, kind: usize, home: Home, tower: Option<Handle<Defender>>, post: Point, at: Point) -> Defender {
        let ally = Ally { home, tower, post, foe: None, is_marching: at != post, sight: Lookout::default() };
        Defender::new(kind, Role::Ally(ally), at, self.tick)
    }

    /// One past the limit stalls the game, so there is no call to make more.
    fn has_room_for_an_ally(&self) -> bool {
        self.defenders.allies().len() <= limits::LIVING_ALLIES
    }

    pub(super) fn summon(&mut self, kind: usize, ability: usize, post: Point) {
        self.add_defender(self.new_ally(kind, Home::Ability(ability), None, post, post), false);
    }

    pub(in crate::sim) fn send_hero(&mut self, index: usize) {
        let hero = &self.heroes[index];
        let mut ally = self.new_ally(hero.kind, Home::Hero(index), None, hero.post, hero.post);
        (ally.kills, ally.upgrades) = (hero.kills, hero.upgrades);
        let id = self.add_defender(ally, false);
        self.heroes.appear(index, id);
    }

    fn garrison_mut(&mut self, tower: Handle<Defender>) -> Option<&mut Garrison> {
        self.defenders[tower].tower_mut().map(|tower| &mut tower.garrison)
    }

    /// Sends out a tower's troops that are due.
    pub(super) fn muster(&mut self, tower: Handle<Defender>) {
        let tick = self.tick;
        let Some(garrison) = self.garrison_mut(tower) else { return };
        let Some((kind, post)) = garrison.ally.zip(garrison.rally) else { return };
        let due = garrison.returns.extract_if(.., |returns| *returns <= tick).count();
        let (centre, home) = (self.defenders[tower].at(), Home::Tower(self.defenders[tower].origin.id));
        let walks = self.rules.level().preset.allies[kind].stats.get(&Stat::Speed).is_some_and(|&speed| speed > 0.0);
        let at = if walks && centre.distance(post) > EPSILON { centre } else { post };
        for _ in 0..due {
            if self.has_room_for_an_ally() {
                let ally = self.add_defender(self.new_ally(kind, home, Some(tower), post, at), false);
                self.garrison_mut(tower).into_iter().for_each(|garrison| garrison.living.push(ally));
            }
        }
    }

    /// After a tower's Build or upgrade: settles who its allies are, and calls the troops that it has gained.
    pub(super) fn garrison(&mut self, tower: Handle<Defender>) {
        let (weapon, ready_at) = (&self.armory[self.defenders[tower].weapon()], self.defenders[tower].ready_at);
        let (ally, troops) = (weapon.ally, weapon.stats[Stat::Troops] as usize);
        let Some(garrison) = self.garrison_mut(tower) else { return };
        let called = if garrison.ally.is_some() { garrison.troops } else { 0 };
        let is_new_kind = std::mem::replace(&mut garrison.ally, ally) != ally;
        garrison.troops = garrison.troops.max(troops);
        let Some(kind) = ally.filter(|_| garrison.troops > 0) else { return };
        garrison.returns.extend(std::iter::repeat_n(ready_at, garrison.troops - called));
        let (living, rally) = (garrison.living.clone(), garrison.rally);
        let rally = rally.unwrap_or_else(|| self.first_rally_point(tower));
        self.garrison_mut(tower).into_iter().for_each(|garrison| garrison.rally = Some(rally));
        living.into_iter().filter(|_| is_new_kind).for_each(|ally| self.retrain(ally, kind, rally));
        self.book_upkeep(tower);
    }

    /// After a bought upgrade, none has to wait for its `respawn`.
    pub(super) fn call_missing_troops(&mut self, tower: Handle<Defender>) {
        let ready_at = self.defenders[tower].ready_at;
        if let Some(garrison) = self.garrison_mut(tower).filter(|garrison| garrison.rally.is_some()) {
            garrison.returns = vec![ready_at; garrison.troops - garrison.living.len()];
            self.book_upkeep(tower);
        }
    }

    /// The nearest centre of a free road or field tile in its rally range, the first in row order, or else its own.
    fn first_rally_point(&self, tower: Handle<Defender>) -> Point {
        let (at, range) =
            (self.defenders[tower].at(), self.armory[self.defenders[tower].weapon()].stats[Stat::RallyRange]);
        let is_free = |cell| {
            self.rules.level().tiles.get(cell).is_some_and(Tile::is_walkable) && self.defenders.tower_on(cell).is_none()
        };
        let nearest = self.nearest_cell(at, range, is_free).map(Cell::centre);
        nearest.filter(|&point| Area::circle(at, range).contains(point)).unwrap_or(at)
    }

    /// It keeps its age, place, march, foe and reload. All else begins anew.
    fn retrain(&mut self, id: Handle<Defender>, kind: usize, rally: Point) {
        for skill in self.defenders[id].body.attacks.split_off(1) {
            self.remove_attack(skill);
        }
        let (row, defender) = (&self.rules.level().preset.allies[kind], &mut self.defenders[id]);
        let (at, own_attack) = (defender.at(), defender.own_attack());
        (defender.kind, defender.upgrades, defender.kills, defender.hurt_at) = (kind, Default::default(), 0, None);
        defender.body = Body { attacks: vec![own_attack], ..Body::default() };
        if let Some(ally) = defender.ally_mut() {
            let walks = row.stats.get(&Stat::Speed).is_some_and(|&speed| speed > 0.0);
            (ally.post, ally.is_marching) = if walks { (rally, ally.is_marching) } else { (at, false) };
        }
        self.attacks[own_attack].forget();
        self.attacks[own_attack].targeting = row.targeting;
        self.equip(id);
        self.emit(|game| Event::Changed { who: game.actor(BodyId::Defender(id)) });
    }

    pub(super) fn after_ally_went(&mut self, id: Handle<Defender>) {
        let defender = &self.defenders[id];
        let Some(&Ally { home, tower, .. }) = defender.ally() else { return };
        let respawn = self.armory[defender.weapon()].stats[Stat::Respawn];
        let returns_at = (respawn > 0.0).then(|| self.tick + ticks(respawn).max(1));
        if let Home::Hero(hero) = home {
            self.heroes[hero].upgrades = defender.upgrades;
            self.heroes.fall(hero, returns_at);
        } else if let Some(tower) = tower.filter(|&tower| !self.defenders[tower].is_gone())
            && let Some(garrison) = self.garrison_mut(tower)
        {
            garrison.living.retain(|&ally| ally != id);
            garrison.returns.extend(returns_at);
            self.book_upkeep(tower);
        }
    }

    pub(super) fn rally(&mut self, tower: Handle<Defender>, to: Point) {
        let Some(garrison) = self.garrison_mut(tower) else { return };
        garrison.rally = Some(to);
        garrison.living.clone().into_iter().for_each(|ally| self.march(ally, to));
    }

    pub(super) fn post_hero(&mut self, hero: usize, to: Point) {
        self.heroes[hero].post = to;
        self.heroes[hero].body().into_iter().for_each(|ally| self.march(ally, to));
    }

    fn march(&mut self, id: Handle<Defender>, to: Point) {
        if self.armory[self.defenders[id].weapon()].stats[Stat::Speed] > 0.0 {
            self.lose_foe(id);
            self.defenders[id].ally_mut().into_iter().for_each(|ally| (ally.post, ally.is_marching) = (to, true));
            self.rearm(BodyId::Defender(id));
            self.agenda.wake(Turn::defender(id), self.tick);
        }
    }
}

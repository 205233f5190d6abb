//! Towers on the map: the tiles that they cover, and what they give their neighbours.

use crate::level::{Cell, Point, Stat, UpgradeSet};
use crate::sim::stores::{BodyId, Boosts, Defender, Garrison, Handle, News, Role, Tower, Weapon};
use crate::sim::{Area, Departure, Game};
use std::collections::BTreeMap;

impl Weapon {
    /// What its boosts and aura reach, if it has any: by the range before effects, so that they cannot feed on each other.
    #[inline]
    fn support(&self, from: Point) -> Option<Area> {
        let supports =
            self.stats[Stat::BoostDamage] > 0.0 || self.stats[Stat::BoostRate] > 0.0 || !self.aura.is_empty();
        supports.then(|| Area::range(from, self.stats[Stat::Range]))
    }
}

impl Game {
    pub(in crate::sim) fn raise_built_towers(&mut self) {
        for index in 0..self.rules.level().built.len() {
            let (preset, built) = (&self.rules.level().preset, &self.rules.level().built[index]);
            let Some(kind) = preset.tower_index(&built.tower) else { continue };
            let upgrades = built.upgrades.iter().filter_map(|id| preset.towers[kind].upgrade_index(id));
            let tower = self.place_tower(kind, built.at, upgrades.fold(UpgradeSet::NONE, UpgradeSet::with), None);
            self.garrison(tower);
        }
        for index in 0..self.defenders.towers().len() {
            self.update_support(self.defenders.towers()[index]);
        }
    }

    /// The maze already has it.
    pub(super) fn raise_tower(&mut self, kind: usize, corner: Cell) {
        let id = self.place_tower(kind, corner, UpgradeSet::NONE, Some(self.rules.level().preset.towers[kind].cost));
        self.update_support(id);
        self.spread_support(id, self.defenders[id].weapon());
        self.garrison(id);
    }

    /// One with no `cost` is the level's own, and has no `build_time` to wait for.
    fn place_tower(&mut self, kind: usize, corner: Cell, upgrades: UpgradeSet, cost: Option<u64>) -> Handle<Defender> {
        let footprint = self.rules.footprint(kind, corner);
        let tower =
            Tower { footprint, spent: cost.unwrap_or(0), boosts: Boosts::default(), garrison: Garrison::default() };
        let mut defender = Defender::new(kind, Role::Tower(tower), footprint.centre(), self.tick);
        defender.upgrades = upgrades;
        let id = self.add_defender(defender, cost.is_some());
        if self.armory[self.defenders[id].weapon()].support(footprint.centre()).is_some() {
            self.defenders.set_supporter(id, true);
        }
        id
    }

    pub(super) fn after_tower_went(&mut self, id: Handle<Defender>) {
        let Some(tower) = self.defenders[id].tower_mut() else { return };
        let (footprint, troops) = (tower.footprint, std::mem::take(&mut tower.garrison.living));
        troops.into_iter().for_each(|ally| self.remove_defender(ally, Departure::Disbanded));
        self.unblock(footprint);
        self.spread_support(id, self.defenders[id].weapon());
        self.announce(News::Tower);
    }

    /// After a tower came, went or changed from the weapon that it had `before`: updates all that it may have reached.
    pub(super) fn spread_support(&mut self, giver: Handle<Defender>, before: Handle<Weapon>) {
        let defender = &self.defenders[giver];
        let areas = [before, defender.weapon()].map(|weapon| self.armory[weapon].support(defender.at()));
        if areas == [None; 2] {
            return;
        }
        self.defenders.set_supporter(giver, areas[1].is_some() && !defender.is_gone());
        for index in 0..self.defenders.towers().len() {
            let tower = self.defenders.towers()[index];
            if areas.iter().flatten().any(|area| area.contains(self.defenders[tower].at())) {
                self.update_support(tower);
            }
        }
    }

    fn update_support(&mut self, id: Handle<Defender>) {
        let (mut boosts, mut auras, table) = (Boosts::default(), BTreeMap::new(), &self.rules.level().preset.effects);
        for giver in
            self.defenders.supporters().iter().filter(|&&giver| giver != id).map(|&giver| &self.defenders[giver])
        {
            let weapon = &self.armory[giver.weapon()];
            if weapon.support(giver.at()).is_some_and(|area| area.contains(self.defenders[id].at())) {
                boosts.damage = boosts.damage.max(weapon.stats[Stat::BoostDamage]);
                boosts.fire_rate = boosts.fire_rate.max(weapon.stats[Stat::BoostRate]);
                weapon.aura.iter().for_each(|&effect| *auras.entry(effect).or_insert(0) += 1);
            }
        }
        let auras = auras
            .into_iter()
            .flat_map(|(effect, givers)| std::iter::repeat_n(effect, table[effect].stacks.min(givers) as usize));
        let defender = &mut self.defenders[id];
        let has_new_auras = defender.body.effects.set_auras(&auras.collect::<Vec<_>>(), table);
        let before = defender.tower_mut().map(|tower| std::mem::replace(&mut tower.boosts, boosts));
        if has_new_auras {
            self.effects_changed(BodyId::Defender(id));
        } else if before != Some(boosts) {
            self.rearm(BodyId::Defender(id));
        }
    }
}

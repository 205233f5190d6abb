//! A tower with some of its upgrades bought.

use super::{EPSILON, Enemy, Layer, Stat, Stats, Tower, Upgrade, preset::or_id};

/// Upgrades of one tower, by their index in its list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct UpgradeSet(pub u64);

impl UpgradeSet {
    pub const NONE: Self = Self(0);

    pub fn contains(self, index: usize) -> bool {
        self.0 >> index & 1 == 1
    }

    #[must_use]
    pub fn with(self, index: usize) -> Self {
        Self(self.0 | 1 << index)
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        let rest = std::iter::successors(Some(self.0), |&bits| Some(bits & bits.wrapping_sub(1)));
        rest.take_while(|&bits| bits != 0).map(|bits| bits.trailing_zeros() as usize)
    }
}

/// Why the upgrade tree does not allow an upgrade.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UpgradeBlock {
    Bought,
    NeedsParent,
    /// It excludes, or is excluded by, the bought upgrade of this index.
    Excluded(usize),
    TooManyBranches,
}

/// What a tower does once its upgrades are applied.
#[derive(Clone, Debug, PartialEq)]
pub struct Loadout {
    pub stats: Stats,
    pub hits_ground: bool,
    pub hits_air: bool,
    pub detects: bool,
    pub damage_type: String,
    /// The tower and its upgrades together.
    pub cost: u64,
}

impl Tower {
    fn bought(&self, set: UpgradeSet) -> impl Iterator<Item = &Upgrade> {
        set.iter().filter_map(|index| self.upgrades.get(index))
    }

    pub fn loadout(&self, set: UpgradeSet) -> Loadout {
        let mut stats = Stats::default();
        for (&stat, value) in self.stats.iter().chain(self.bought(set).flat_map(|upgrade| &upgrade.add)) {
            stats[stat] += value;
        }
        for (&stat, factor) in self.bought(set).flat_map(|upgrade| &upgrade.multiply) {
            stats[stat] *= factor;
        }
        for stat in Stat::ALL {
            stats[stat] = stat.bounds().clamp(stats[stat]);
        }
        for stat in [Stat::ExtraTargets, Stat::Chain] {
            stats[stat] = (stats[stat] + EPSILON).floor();
        }
        let hits = |layer| self.hits.contains(&layer) || self.bought(set).any(|upgrade| upgrade.hits.contains(&layer));
        let changed_type = self.bought(set).map(|upgrade| &upgrade.damage_type).filter(|name| !name.is_empty()).last();
        Loadout {
            stats,
            hits_ground: hits(Layer::Ground),
            hits_air: hits(Layer::Air),
            detects: self.detects || self.bought(set).any(|upgrade| upgrade.detects),
            damage_type: or_id(changed_type.unwrap_or(&self.damage_type), &self.id).to_owned(),
            cost: self.cost + self.bought(set).map(|upgrade| upgrade.cost).sum::<u64>(),
        }
    }

    /// An upgrade with all that must be bought before it.
    pub fn lineage(&self, upgrade: usize) -> UpgradeSet {
        let (mut set, mut next) = (UpgradeSet::NONE, Some(upgrade));
        while let Some(index) = next.filter(|&index| !set.contains(index)) {
            set = set.with(index);
            next = self.upgrade_index(&self.upgrades[index].after);
        }
        set
    }

    /// What stands in the way of an upgrade, gold and bans aside.
    pub fn upgrade_block(&self, set: UpgradeSet, upgrade: usize) -> Option<UpgradeBlock> {
        let wanted = &self.upgrades[upgrade];
        let clashes = |other: &Upgrade| other.excludes.contains(&wanted.id) || wanted.excludes.contains(&other.id);
        if set.contains(upgrade) {
            Some(UpgradeBlock::Bought)
        } else if let Some(other) = set.iter().find(|&other| clashes(&self.upgrades[other])) {
            Some(UpgradeBlock::Excluded(other))
        } else if wanted.after.is_empty() {
            let branches = self.bought(set).filter(|other| other.after.is_empty()).count();
            (branches >= self.max_branches as usize).then_some(UpgradeBlock::TooManyBranches)
        } else {
            self.bought(set).all(|other| other.id != wanted.after).then_some(UpgradeBlock::NeedsParent)
        }
    }
}

impl Loadout {
    /// The factor on its damage to this enemy: 0 where it cannot affect it.
    pub fn factor_against(&self, enemy: &Enemy) -> f64 {
        let reaches = if enemy.flying { self.hits_air } else { self.hits_ground };
        if reaches && (self.detects || !enemy.hidden) { enemy.takes_damage(&self.damage_type) } else { 0.0 }
    }

    /// A shot's mean damage, critical hits included.
    pub fn mean_damage(&self) -> f64 {
        self.stats[Stat::Damage] * (1.0 + self.stats[Stat::CritChance] * self.stats[Stat::CritBonus])
    }

    /// Damage a second on paper: to one enemy with no armor, burning included.
    pub fn dps(&self) -> f64 {
        let burning_share = (self.stats[Stat::BurnTime] * self.stats[Stat::FireRate]).min(1.0);
        self.mean_damage() * self.stats[Stat::FireRate] + self.stats[Stat::Burn] * burning_share
    }

    /// The hp that a shot of mean damage removes from this enemy.
    pub fn strike_against(&self, enemy: &Enemy, armor_floor: f64) -> f64 {
        let damage = self.mean_damage();
        (damage - enemy.armor).max(damage * armor_floor) * self.factor_against(enemy)
    }
}

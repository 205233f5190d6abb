//! What a row does once its upgrades are applied, and which upgrades it may have.

use super::damage::past_armor;
use super::limits::Bounds;
use super::preset::or_id;
use super::{
    Ability, Ally, EPSILON, Enemy, Facing, Flight, Layer, Point, Skill, Stat, StatMap, StatUsers, Stats, Tower, Upgrade,
};
use std::collections::{BTreeMap, BTreeSet};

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
    OnlyEarned,
    NeedsParent,
    /// It excludes, or is excluded by, the bought upgrade of this index.
    Excluded(usize),
    TooManyBranches,
}

/// What an attack can be aimed at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Layers {
    pub ground: bool,
    pub air: bool,
    pub towers: bool,
    pub allies: bool,
}

impl Layers {
    fn with(mut self, layers: &[Layer]) -> Self {
        for layer in layers {
            *match layer {
                Layer::Ground => &mut self.ground,
                Layer::Air => &mut self.air,
                Layer::Towers => &mut self.towers,
                Layer::Allies => &mut self.allies,
            } = true;
        }
        self
    }

    pub fn names(self, enemy: &Enemy) -> bool {
        if enemy.flying { self.air } else { self.ground }
    }
}

/// The one form of every attack, whoever's it is, with all else that upgrades can change.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Loadout {
    /// Those that its row cannot use are 0.
    pub stats: Stats,
    pub hits: Layers,
    pub detects: bool,
    pub damage_type: String,
    pub flight: Flight,
    /// A unit vector, unless it faces its target.
    pub facing: Option<Point>,
    pub lock: bool,
    pub fresh_first: bool,
    pub inflicts: BTreeMap<String, f64>,
    pub skills: BTreeSet<String>,
    pub aura: BTreeSet<String>,
    pub ally: String,
    /// The tower and those of its upgrades that are bought.
    pub cost: u64,
}

/// Towers, allies and skills give their attacks in fields of the same names.
macro_rules! attack_of {
    ($row:expr) => {
        Loadout {
            hits: Layers::default().with(&$row.hits),
            detects: $row.detects,
            damage_type: or_id(&$row.damage_type, &$row.id).to_owned(),
            flight: $row.flight,
            facing: $row.faces.heading(),
            lock: $row.lock,
            fresh_first: $row.fresh_first,
            inflicts: $row.inflicts.clone(),
            ..Loadout::default()
        }
    };
}

impl Facing {
    fn heading(self) -> Option<Point> {
        match self {
            Self::Target => None,
            Self::East => Some(Point::new(1.0, 0.0)),
            Self::West => Some(Point::new(-1.0, 0.0)),
            Self::North => Some(Point::new(0.0, -1.0)),
            Self::South => Some(Point::new(0.0, 1.0)),
        }
    }
}

fn owned(upgrades: &[Upgrade], set: UpgradeSet) -> impl Iterator<Item = &Upgrade> {
    set.iter().filter_map(|index| upgrades.get(index))
}

/// Upgrades count in the order of the file, so the order of buying never matters.
fn stats(own: &StatMap, users: StatUsers, upgrades: &[Upgrade], set: UpgradeSet) -> Stats {
    let (mut stats, owned) = (Stats::default(), || owned(upgrades, set));
    for (&stat, &value) in own.iter().chain(owned().flat_map(|upgrade| &upgrade.set)) {
        stats[stat] = value;
    }
    for (&stat, value) in owned().flat_map(|upgrade| &upgrade.add) {
        stats[stat] += value;
    }
    for (&stat, factor) in owned().flat_map(|upgrade| &upgrade.multiply) {
        stats[stat] *= factor;
    }
    for &stat in own.keys().chain(owned().flat_map(|upgrade| upgrade.set.keys().chain(upgrade.add.keys()))) {
        let value = if stat.is_used_by(users) { stat.bounds().clamp(stats[stat]) } else { 0.0 };
        stats[stat] = if stat.rounds_down() { (value + EPSILON).floor() } else { value };
    }
    // No upgrade makes a body mortal or immortal.
    stats[Stat::Hp] = if has_hp(own) && Stat::Hp.is_used_by(users) { Bounds::HP.clamp(stats[Stat::Hp]) } else { 0.0 };
    stats
}

fn has_hp(own: &StatMap) -> bool {
    own.get(&Stat::Hp).is_some_and(|&hp| hp > 0.0)
}

/// What the tree has against an upgrade, however it is come by.
fn tree_block(upgrades: &[Upgrade], set: UpgradeSet, upgrade: usize) -> Option<UpgradeBlock> {
    let wanted = &upgrades[upgrade];
    let clashes = |other: &Upgrade| other.excludes.contains(&wanted.id) || wanted.excludes.contains(&other.id);
    if set.contains(upgrade) {
        Some(UpgradeBlock::Bought)
    } else if let Some(other) = set.iter().find(|&other| clashes(&upgrades[other])) {
        Some(UpgradeBlock::Excluded(other))
    } else {
        let lacks_parent = !wanted.after.is_empty() && owned(upgrades, set).all(|other| other.id != wanted.after);
        lacks_parent.then_some(UpgradeBlock::NeedsParent)
    }
}

/// Whether this many kills bring an upgrade to a tower or ally that has `set`, bans aside.
pub fn may_earn(upgrades: &[Upgrade], set: UpgradeSet, upgrade: usize, kills: u64) -> bool {
    (1..=kills).contains(&upgrades[upgrade].kills.into()) && tree_block(upgrades, set, upgrade).is_none()
}

impl Ally {
    pub fn loadout(&self, set: UpgradeSet) -> Loadout {
        let (stats, skills) =
            (stats(&self.stats, StatUsers::ALLY, &self.upgrades, set), self.skills.iter().cloned().collect());
        let upgraded = Loadout { stats, skills, ..attack_of!(self) }.upgraded(&self.upgrades, set);
        Loadout { aura: BTreeSet::new(), ally: String::new(), ..upgraded }
    }
}

impl Skill {
    pub fn loadout(&self) -> Loadout {
        Loadout { stats: stats(&self.stats, StatUsers::SKILL, &[], UpgradeSet::NONE), ..attack_of!(self) }
    }

    /// As an enemy uses it, who has only the plainest of attacks.
    pub fn hostile_loadout(&self) -> Loadout {
        let Loadout { mut stats, hits, inflicts, .. } = self.loadout();
        let is_kept =
            |stat: &Stat| stat.is_used_by(StatUsers::ENEMY) || [Stat::Uses, Stat::Heal, Stat::HealShare].contains(stat);
        self.stats.keys().filter(|stat| !is_kept(stat)).for_each(|&stat| stats[stat] = 0.0);
        Loadout { stats, hits, inflicts, ..Loadout::default() }
    }
}

impl Enemy {
    pub fn loadout(&self) -> Loadout {
        let (stats, hits) =
            (stats(&self.stats, StatUsers::ENEMY, &[], UpgradeSet::NONE), Layers::default().with(&self.hits));
        Loadout { stats, hits, inflicts: self.inflicts.clone(), ..Loadout::default() }
    }
}

impl Ability {
    pub fn loadout(&self) -> Loadout {
        let mut stats = Stats::default();
        (stats[Stat::Damage], stats[Stat::Slow], stats[Stat::SlowTime]) = (self.damage, self.slow, self.slow_time);
        let (hits, damage_type) = (Layers::default().with(&Layer::ENEMIES), self.effective_damage_type().to_owned());
        Loadout { stats, hits, detects: true, damage_type, inflicts: self.inflicts.clone(), ..Loadout::default() }
    }
}

impl Tower {
    /// Whether it can be hurt, which no upgrade changes.
    pub fn has_hp(&self) -> bool {
        has_hp(&self.stats)
    }

    pub fn loadout(&self, set: UpgradeSet) -> Loadout {
        let own = Loadout {
            stats: stats(&self.stats, StatUsers::TOWER, &self.upgrades, set),
            skills: self.skills.iter().cloned().collect(),
            aura: self.aura.iter().cloned().collect(),
            ally: self.ally.clone(),
            cost: self.cost,
            ..attack_of!(self)
        };
        own.upgraded(&self.upgrades, set)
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

    /// What stands in the way of buying an upgrade, gold and bans aside.
    pub fn upgrade_block(&self, set: UpgradeSet, upgrade: usize) -> Option<UpgradeBlock> {
        let is_earned = self.upgrades[upgrade].kills > 0 && !set.contains(upgrade);
        is_earned.then_some(UpgradeBlock::OnlyEarned).or_else(|| self.tree_block(set, upgrade))
    }

    /// What stands in the way of having an upgrade, bought or earned.
    pub fn tree_block(&self, set: UpgradeSet, upgrade: usize) -> Option<UpgradeBlock> {
        let is_branch = |upgrade: &&Upgrade| upgrade.after.is_empty() && upgrade.kills == 0;
        let has_no_room = || owned(&self.upgrades, set).filter(is_branch).count() >= self.max_branches as usize;
        let too_many =
            || (is_branch(&&self.upgrades[upgrade]) && has_no_room()).then_some(UpgradeBlock::TooManyBranches);
        tree_block(&self.upgrades, set, upgrade).or_else(too_many)
    }
}

impl Loadout {
    /// With all that upgrades grant beside stats.
    fn upgraded(mut self, upgrades: &[Upgrade], set: UpgradeSet) -> Self {
        for upgrade in owned(upgrades, set) {
            self.hits = self.hits.with(&upgrade.hits);
            self.detects |= upgrade.detects;
            for (own, new) in [(&mut self.damage_type, &upgrade.damage_type), (&mut self.ally, &upgrade.ally)] {
                if !new.is_empty() {
                    own.clone_from(new);
                }
            }
            if upgrade.flight != Flight::Homing {
                self.flight = upgrade.flight;
            }
            self.inflicts.extend(upgrade.inflicts.clone());
            self.skills.extend(upgrade.skills.iter().cloned());
            self.aura.extend(upgrade.aura.iter().cloned());
            self.cost += if upgrade.kills == 0 { upgrade.cost } else { 0 };
        }
        owned(upgrades, set).flat_map(|upgrade| &upgrade.drops).for_each(|skill| _ = self.skills.remove(skill));
        self
    }

    /// The factor on its damage to this enemy: 0 where it cannot affect it.
    pub fn factor_against(&self, enemy: &Enemy) -> f64 {
        if self.hits.names(enemy) && (self.detects || !enemy.hidden) {
            enemy.takes_damage(&self.damage_type)
        } else {
            0.0
        }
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
        let damage = self.mean_damage() + self.stats[Stat::DamageShare] * enemy.hp;
        past_armor(damage, enemy.armor, armor_floor) * self.factor_against(enemy)
    }
}

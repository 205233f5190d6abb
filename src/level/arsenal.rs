//! What the player's side can do to an enemy at all, on paper.

use super::damage::past_armor;
use super::{Effect, EffectStat, Enemy, Level, Loadout, Scale, SkillTarget, Stat, Tower, UpgradeSet};
use std::collections::{BTreeSet, HashSet};

impl Loadout {
    /// Whether its stats make other towers do more.
    pub fn helps_others(&self) -> bool {
        [Stat::Slow, Stat::Shred, Stat::Push, Stat::BoostDamage, Stat::BoostRate]
            .iter()
            .any(|&stat| self.stats[stat] > 0.0)
    }

    /// Whether what it does may depend on who stands beside it.
    pub fn does_more_than_wound(&self) -> bool {
        let has_names =
            !(self.inflicts.is_empty() && self.aura.is_empty() && self.skills.is_empty() && self.ally.is_empty());
        self.helps_others() || self.stats[Stat::Burn] > 0.0 || has_names
    }

    /// Whether it acts on the towers in its range, wherever the enemies are.
    pub fn helps_towers(&self) -> bool {
        self.stats[Stat::BoostDamage] > 0.0 || self.stats[Stat::BoostRate] > 0.0 || !self.aura.is_empty()
    }

    /// Whether it is used up in time.
    pub fn runs_out(&self) -> bool {
        self.stats[Stat::Uses] > 0.0 || self.stats[Stat::Lifetime] > 0.0
    }
}

impl Tower {
    /// Whether it is of use in other ways than by its own damage, before upgrades.
    pub fn is_support(&self) -> bool {
        let base = self.loadout(UpgradeSet::NONE);
        let inflicts = self.inflicts.values().any(|&chance| chance > 0.0);
        let provides = [Stat::WaveIncome, Stat::Troops].iter().any(|&stat| base.stats[stat] > 0.0);
        base.helps_others() || inflicts || provides || !self.aura.is_empty()
    }
}

/// The attacks of some towers, with those of their skills and troops, and with any line of upgrades on offer.
pub struct Arsenal<'a> {
    rows: Vec<Attacks<'a>>,
    armor_floor: f64,
    scale: Scale,
}

/// Of one tower, ally or skill.
struct Attacks<'a> {
    loadouts: Vec<Loadout>,
    /// Those that it can leave, and that burn or take armor off.
    wearing: Vec<&'a Effect>,
}

impl<'a> Arsenal<'a> {
    /// Empty for a banned tower.
    pub fn of_tower(level: &'a Level, tower: &Tower) -> Self {
        let mut stock = Stock::new(level);
        if !level.is_banned(&tower.id) {
            stock.add(tower, []);
        }
        stock.finish()
    }

    /// All that the level offers or starts with, but for what its abilities strike.
    pub fn of_level(level: &'a Level) -> Self {
        let mut stock = Stock::new(level);
        for tower in &level.preset.towers {
            let built = level.built.iter().filter(|built| built.tower == tower.id);
            let standing: BTreeSet<_> = built.map(|built| built.upgrade_set(tower)).collect();
            if !(standing.is_empty() && stock.banned.contains(&*tower.id)) {
                stock.add(tower, standing);
            }
        }
        let calls = level.preset.abilities.iter().filter(|ability| ability.troops > 0 && !level.is_banned(&ability.id));
        stock.allies.extend(calls.map(|it| it.ally.clone()).chain(level.heroes.iter().map(|hero| hero.ally.clone())));
        stock.finish()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Whether its best strike gets through the enemy's armor, or it leaves something that does.
    pub fn can_hurt(&self, enemy: &Enemy) -> bool {
        let armor = self.scale.armor_of(enemy);
        let hurts = |loadout: &Loadout| {
            let stats = &loadout.stats;
            let leaves = |strength, time, name| stats[strength] * stats[time] * enemy.takes_effect(name) > 0.0;
            let luck = (1.0 + stats[Stat::Spread]) * (1.0 + stats[Stat::CritChance].ceil() * stats[Stat::CritBonus]);
            let ramped = match (stats[Stat::Ramp], stats[Stat::RampMax]) {
                (0.0, _) => 1.0,
                (_, 0.0) => 1e12,
                (_, most) => 1.0 + most,
            };
            let best = stats[Stat::Damage] * luck * ramped + stats[Stat::DamageShare] * self.scale.hp_of(enemy);
            let gets_through = past_armor(best, armor, self.armor_floor) > 0.0;
            gets_through || leaves(Stat::Burn, Stat::BurnTime, "burn") || leaves(Stat::Shred, Stat::ShredTime, "shred")
        };
        self.rows.iter().any(|row| {
            let is_worn = row.wearing.iter().any(|effect| enemy.takes_effect(&effect.id) > 0.0);
            let strikes =
                |loadout: &&Loadout| loadout.stats[Stat::FireRate] > 0.0 && loadout.factor_against(enemy) > 0.0;
            row.loadouts.iter().filter(strikes).any(|loadout| is_worn || hurts(loadout))
        })
    }
}

impl Effect {
    /// Whether it burns, or takes armor off, for a time.
    pub fn wears_down(&self) -> bool {
        let added = |stat| self.add.get(&stat).copied().unwrap_or(0.0);
        let softens =
            added(EffectStat::Armor) < 0.0 || self.multiply.get(&EffectStat::Armor).is_some_and(|&it| it < 1.0);
        self.time > 0.0 && (added(EffectStat::Burn) > 0.0 || softens)
    }
}

/// An arsenal in the making. Each ally and skill is added once, however many rows name it.
struct Stock<'a> {
    level: &'a Level,
    banned: HashSet<&'a str>,
    rows: Vec<Attacks<'a>>,
    allies: HashSet<String>,
    skills: HashSet<String>,
}

impl<'a> Stock<'a> {
    fn new(level: &'a Level) -> Self {
        let banned = level.banned.iter().map(String::as_str).collect();
        Self { level, banned, rows: Vec::new(), allies: HashSet::new(), skills: HashSet::new() }
    }

    /// `standing` are sets of upgrades that it has whatever is banned.
    fn add(&mut self, tower: &Tower, standing: impl IntoIterator<Item = UpgradeSet>) {
        let is_offered =
            |upgrade: usize| !self.banned.contains(&*format!("{}.{}", tower.id, tower.upgrades[upgrade].id));
        let offered = (0..tower.upgrades.len()).filter(|&it| is_offered(it)).fold(UpgradeSet::NONE, UpgradeSet::with);
        let lines: Vec<_> =
            offered.iter().map(|it| tower.lineage(it)).filter(|line| line.0 & !offered.0 == 0).collect();
        // Branches that can be combined, such as one that detects and one that hits air.
        let combined = lines.iter().fold(UpgradeSet::NONE, |set, line| {
            let joined = UpgradeSet(set.0 | line.0);
            let is_allowed = |it: usize| tower.tree_block(UpgradeSet(joined.0 & !(1 << it)), it).is_none();
            if UpgradeSet(line.0 & !set.0).iter().all(is_allowed) { joined } else { set }
        });
        let sets: Vec<_> = [UpgradeSet::NONE, combined].into_iter().chain(lines).chain(standing).collect();
        let within_reach = UpgradeSet(sets.iter().fold(0, |all, set| all | set.0));
        let upgrades = || within_reach.iter().map(|index| &tower.upgrades[index]);
        self.allies.extend(upgrades().map(|it| &it.ally).chain([&tower.ally]).cloned());
        self.skills.extend(upgrades().flat_map(|it| &it.skills).chain(&tower.skills).cloned());
        let chances = upgrades().flat_map(|it| &it.inflicts).chain(&tower.inflicts);
        let inflicted: HashSet<_> = chances.filter(|(_, chance)| **chance > 0.0).map(|(id, _)| id).collect();
        let wearing = self.level.preset.effects.iter().filter(|it| inflicted.contains(&it.id) && it.wears_down());
        self.rows.push(Attacks {
            loadouts: sets.into_iter().map(|set| tower.loadout(set)).collect(),
            wearing: wearing.collect(),
        });
    }

    fn finish(mut self) -> Arsenal<'a> {
        let preset = &self.level.preset;
        for ally in &preset.allies {
            if self.allies.contains(&ally.id) {
                self.add(&ally.as_tower(), []);
            }
        }
        for skill in preset.skills.iter().filter(|skill| skill.on == SkillTarget::Foes) {
            if self.skills.contains(&skill.id) {
                self.add(&skill.as_tower(), []);
            }
        }
        Arsenal { rows: self.rows, armor_floor: preset.armor_floor, scale: self.level.scale }
    }
}

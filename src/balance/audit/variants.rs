//! The altered levels that an audit plays.

use crate::balance::insight::Support;
use crate::level::schedule::{self, ScheduledWave};
use crate::level::{Enemy, Families, Level, Tower, Wave, limits};
use std::collections::{BTreeMap, BTreeSet};

pub fn banning(level: &Level, ids: impl IntoIterator<Item = String>) -> Level {
    let mut level = level.clone();
    level.banned.extend(ids);
    level
}

pub fn only(level: &Level, tower: &Tower) -> Level {
    banning(level, level.preset.towers.iter().map(|other| other.id.clone()).filter(|id| *id != tower.id))
}

pub fn upgrade_ids(tower: &Tower) -> impl Iterator<Item = String> {
    tower.upgrades.iter().map(|upgrade| format!("{}.{}", tower.id, upgrade.id))
}

/// Whatever brought an ally brings none, or for an upgrade, leaves the troops as they were.
pub fn without_support(level: &Level, support: Support) -> Level {
    let mut without = level.clone();
    let preset = &mut without.preset;
    match support {
        Support::Hero(kind) => without.heroes.retain(|hero| hero.ally != level.preset.allies[kind].id),
        Support::Ability(ability) => without.banned.push(preset.abilities[ability].id.clone()),
        Support::Ally(kind) => {
            let of_towers = preset.towers.iter_mut().flat_map(|Tower { ally, upgrades, .. }| {
                upgrades.iter_mut().map(|upgrade| &mut upgrade.ally).chain([ally])
            });
            let links = of_towers.chain(preset.abilities.iter_mut().map(|ability| &mut ability.ally));
            links.filter(|link| **link == level.preset.allies[kind].id).for_each(String::clear);
        }
        Support::Skill(skill) => {
            let towers = preset.towers.iter_mut().map(|tower| (&mut tower.skills, &mut tower.upgrades));
            let defenders = towers.chain(preset.allies.iter_mut().map(|ally| (&mut ally.skills, &mut ally.upgrades)));
            let lists = defenders.flat_map(|(own, upgrades)| upgrades.iter_mut().map(|it| &mut it.skills).chain([own]));
            let lists = lists.chain(preset.enemies.iter_mut().map(|enemy| &mut enemy.skills));
            lists.for_each(|list| list.retain(|id| *id != level.preset.skills[skill].id));
        }
    }
    without
}

/// For each kind of enemy, the hp that the judged waves bring of it, children included.
pub fn hp_by_enemy(level: &Level) -> Vec<f64> {
    let (families, mut totals) = (Families::of(&level.preset), vec![0.0; level.preset.enemies.len()]);
    for wave in schedule::waves(level).iter().take(level.judged_waves() as usize) {
        totals.iter_mut().zip(hp_in(level, &families, wave)).for_each(|(total, hp)| *total += hp);
    }
    totals
}

/// By kind of enemy.
fn hp_in(level: &Level, families: &Families, wave: &ScheduledWave) -> Vec<f64> {
    let counts = families.counts_in(level, [wave]);
    counts.iter().zip(&level.preset.enemies).map(|(count, enemy)| count * wave.scale.hp_of(enemy)).collect()
}

/// The value that this share of the level's hp does not exceed.
fn quantile(level: &Level, weights: &[f64], share: f64, of: &dyn Fn(&Enemy) -> f64) -> f64 {
    let mut values: Vec<_> = level.preset.enemies.iter().map(of).zip(weights).collect();
    values.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = weights.iter().sum::<f64>() * share;
    let passes_share = |(_, weight): &(f64, &f64)| {
        left -= *weight;
        left <= 0.0
    };
    values.into_iter().find(passes_share).map_or(0.0, |(value, _)| value)
}

/// That quantile of the factor on each damage type that some enemy names.
fn takes_quantiles(level: &Level, weights: &[f64], share: f64) -> BTreeMap<String, f64> {
    let types: BTreeSet<_> = level.preset.enemies.iter().flat_map(|enemy| enemy.takes.keys()).collect();
    types
        .into_iter()
        .map(|name| (name.clone(), quantile(level, weights, share, &|enemy| enemy.takes_damage(name))))
        .collect()
}

/// No enemy has more armor, or resists more, than the softest that the level has much of.
pub fn softened(level: &Level) -> Level {
    const MUCH: f64 = 0.1;
    let weights = hp_by_enemy(level);
    let armor = quantile(level, &weights, MUCH, &|enemy| enemy.armor);
    let most_taken = takes_quantiles(level, &weights, 1.0 - MUCH);
    let mut soft = level.clone();
    for enemy in &mut soft.preset.enemies {
        enemy.armor = enemy.armor.min(armor);
        for (name, takes) in &mut enemy.takes {
            *takes = takes.max(most_taken[name].min(1.0));
        }
    }
    soft
}

/// Every enemy resists as most of the level's hp does, and has no more armor than that.
pub fn with_common_armor(level: &Level) -> Level {
    let weights = hp_by_enemy(level);
    let (takes, armor) = (takes_quantiles(level, &weights, 0.5), quantile(level, &weights, 0.5, &|enemy| enemy.armor));
    let mut level = level.clone();
    for enemy in &mut level.preset.enemies {
        (enemy.armor, enemy.takes) = (enemy.armor.min(armor), takes.clone());
    }
    level
}

/// Every enemy flies, or hides, only if most of the level's hp does.
pub fn with_common_layers(level: &Level) -> Level {
    let weights = hp_by_enemy(level);
    let mostly = |is: fn(&Enemy) -> bool| quantile(level, &weights, 0.5, &|enemy| is(enemy).into()) > 0.0;
    let layers = (mostly(|enemy| enemy.flying), mostly(|enemy| enemy.hidden));
    let mut level = level.clone();
    level.preset.enemies.iter_mut().for_each(|enemy| (enemy.flying, enemy.hidden) = layers);
    level
}

/// The hp that the wave of this index brings in all.
pub fn wave_hp(level: &Level, wave: usize) -> f64 {
    hp_in(level, &Families::of(&level.preset), &schedule::waves(level)[wave]).iter().sum()
}

/// The wave of this index brings no enemies, and pays their bounties as a bonus.
pub fn without_wave(level: &Level, wave: usize) -> Level {
    let waves = schedule::waves(level);
    let (row, scale) = (waves[wave].row, waves[wave].scale);
    let (original, preset) = (&level.waves[row], &level.preset);
    let counts = Families::of(&level.preset).counts_in(level, [&waves[wave]]);
    let bounties: f64 = counts.iter().zip(&preset.enemies).map(|(count, enemy)| count * scale.bounty_of(enemy)).sum();
    let bonus = original.bonus.saturating_add(bounties as u64).min(limits::GOLD);
    let earlier = waves[..wave].iter().filter(|other| other.row == row).count() as u32;
    let parts = [
        Wave { repeat: earlier, ..original.clone() },
        Wave { repeat: 1, bonus, groups: Vec::new(), ..original.clone() },
        Wave { repeat: original.repeat - earlier - 1, ..original.clone() },
    ];
    let mut level = level.clone();
    level.waves.splice(row..=row, parts.into_iter().filter(|part| part.repeat > 0));
    level
}

//! The altered levels that an audit plays.

use crate::level::schedule;
use crate::level::{Enemy, Families, Level, Stat, Tower, Wave, limits};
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

/// With all that the tower does before upgrades multiplied.
pub fn strengthened(level: &Level, tower: usize, factor: f64) -> Level {
    let mut level = level.clone();
    for (stat, value) in &mut level.preset.towers[tower].stats {
        *value = stat.bounds().clamp(match stat {
            Stat::Damage | Stat::Burn | Stat::Shred | Stat::BoostDamage | Stat::BoostRate | Stat::WaveIncome => {
                *value * factor
            }
            Stat::Slow => 1.0 - (1.0 - *value).powf(factor),
            _ => *value,
        });
    }
    level
}

/// For each kind of enemy, the hp that the judged waves bring of it, children included.
pub fn hp_by_enemy(level: &Level) -> Vec<f64> {
    let counts =
        Families::of(&level.preset).counts_in(level, schedule::waves(level).iter().take(level.judged_waves() as usize));
    counts.iter().zip(&level.preset.enemies).map(|(count, enemy)| count * enemy.hp).collect()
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

/// Every enemy gets the defences that are most common in the level, so that no tower is the answer to any of them.
pub fn with_common_defences(level: &Level) -> Level {
    let weights = hp_by_enemy(level);
    let median = |of: &dyn Fn(&Enemy) -> f64| quantile(level, &weights, 0.5, of);
    let (takes, armor) = (takes_quantiles(level, &weights, 0.5), median(&|enemy| enemy.armor));
    let (flying, hidden) = (median(&|enemy| enemy.flying.into()) > 0.0, median(&|enemy| enemy.hidden.into()) > 0.0);
    let mut level = level.clone();
    for enemy in &mut level.preset.enemies {
        (enemy.flying, enemy.hidden, enemy.armor, enemy.takes) =
            (flying, hidden, enemy.armor.min(armor), takes.clone());
    }
    level
}

/// The hp that the wave of this index brings in all.
pub fn wave_hp(level: &Level, wave: usize) -> f64 {
    let wave = &schedule::waves(level)[wave];
    Families::of(&level.preset)
        .counts_in(level, [wave])
        .iter()
        .zip(&level.preset.enemies)
        .map(|(count, enemy)| count * wave.scale.hp_of(enemy))
        .sum()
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

//! Figures that follow from the tables.

use crate::level::fields::RowKind;
use crate::level::{EPSILON, Families, Group, Level, Loadout, Place, Tower, UpgradeSet, schedule};
use std::collections::{BTreeMap, HashMap};

/// Keeps the sums of enemies that split a thousand times over finite.
const HUGE: f64 = 1e30;

/// What 100 gold buys of something. Where nothing is paid there is no such figure.
fn per_hundred_gold(amount: f64, gold: u64) -> Option<f64> {
    (gold > 0).then(|| amount * 100.0 / gold as f64)
}

/// A tower just before an upgrade and just after it, with only what the upgrade needs bought.
pub fn before_and_after(tower: &Tower, upgrade: usize) -> (Loadout, Loadout) {
    let lineage = tower.lineage(upgrade);
    (tower.loadout(UpgradeSet(lineage.0 & !(1 << upgrade))), tower.loadout(lineage))
}

/// A figure that takes a game to find. The window measures these, and the tables only show them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Measure {
    /// Of a tower or ally, or of a tower with an upgrade and all that it needs.
    Dps(Place),
    /// For a tower or ally to kill the enemy at this index. Infinite if it never does.
    Strikes(Place, usize),
    Seconds(Place, usize),
}

/// Those that are known so far.
pub type Measured = HashMap<Measure, f64>;

/// The DPS that a tower or one of its upgrades adds for 100 gold.
pub fn gain(level: &Level, measured: &Measured, place: Place) -> Option<f64> {
    let dps = |place| measured.get(&Measure::Dps(place)).copied();
    match place {
        Place::Tower(tower) => per_hundred_gold(dps(place)?, level.preset.towers.get(tower)?.cost),
        Place::Upgrade { tower, upgrade } => {
            let row = level.preset.towers.get(tower)?.upgrades.get(upgrade).filter(|row| row.kills == 0)?;
            let before = level.place_of(RowKind::Upgrade, place, &row.after).unwrap_or(Place::Tower(tower));
            per_hundred_gold(dps(place)? - dps(before)?, row.cost)
        }
        _ => None,
    }
}

/// One wave of a game, with growth and scale applied, and with what pools, children and spawners are expected to bring.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WaveTotals {
    pub row: usize,
    pub hp: f64,
    /// The hp over the time in which the wave appears, each enemy taking up its interval. At least a second counts.
    pub hp_per_second: f64,
    pub bounty: f64,
    /// What a player who kills everything and spends nothing holds once the wave has paid. Farms are left out, and
    /// income counts only for countdowns and spawning.
    pub gold_so_far: f64,
}

pub fn wave_totals(level: &Level) -> Vec<WaveTotals> {
    let (families, economy) = (Families::of(&level.preset), &level.economy);
    let (family_hp, family_bounty) = (families.totals(|enemy| enemy.hp), families.totals(|enemy| enemy.bounty));
    let mean = |group: &Group, totals: &[f64]| -> f64 {
        group.shares().filter_map(|(id, share)| Some(totals[families.kind(id)?] * share)).sum()
    };
    // Once a row, however often it repeats.
    let each = |group| (mean(group, &family_hp), mean(group, &family_bounty));
    let rows: Vec<Vec<_>> = level.waves.iter().map(|wave| wave.groups.iter().map(each).collect()).collect();
    let mut gold = economy.gold as f64;
    let totals = schedule::waves(level).into_iter().map(|scheduled| {
        let (wave, scale) = (&level.waves[scheduled.row], scheduled.scale);
        let (mut hp, mut bounty, mut start, mut end) = (0.0, 0.0, f64::INFINITY, 0.0_f64);
        for (group, &(each_hp, each_bounty)) in wave.groups.iter().zip(&rows[scheduled.row]) {
            let count = f64::from(scale.count_of(group));
            if count * each_hp > 0.0 {
                hp += count * each_hp * scale.hp;
                bounty += count * each_bounty * scale.bounty;
                (start, end) = (start.min(group.delay), end.max(group.delay + count * group.interval));
            }
        }
        let (hp, bounty) = (f64::min(hp, HUGE), f64::min(bounty, HUGE));
        gold += bounty + economy.income * (wave.countdown + end);
        gold += (gold * economy.interest + EPSILON).floor().min(economy.interest_cap as f64) + wave.bonus as f64;
        gold = gold.min(crate::level::limits::GOLD as f64);
        let hp_per_second = hp / (end - start).max(1.0);
        WaveTotals { row: scheduled.row, hp, hp_per_second, bounty, gold_so_far: (gold + EPSILON).floor() }
    });
    totals.collect()
}

/// How many of each kind of enemy a wave is expected to bring through its gates, by index.
pub fn expected_counts(level: &Level, wave: &schedule::ScheduledWave) -> BTreeMap<usize, f64> {
    let mut counts = BTreeMap::new();
    for group in &level.waves[wave.row].groups {
        for (kind, share) in group.shares().filter_map(|(id, share)| Some((level.preset.enemy_index(id)?, share))) {
            *counts.entry(kind).or_default() += share * f64::from(wave.scale.count_of(group));
        }
    }
    counts
}

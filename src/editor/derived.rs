//! Figures that follow from the tables by arithmetic, with no game played.

use crate::level::{EPSILON, Enemy, Families, Group, Level, Loadout, Stat, Tower, UpgradeSet, schedule};

/// Keeps the sums of enemies that split a thousand times over finite.
const HUGE: f64 = 1e30;

/// What 100 gold buys of something. Where nothing is paid there is no such figure.
pub fn per_hundred_gold(amount: f64, gold: u64) -> Option<f64> {
    (gold > 0).then(|| amount * 100.0 / gold as f64)
}

/// A tower just before an upgrade and just after it, with only what the upgrade needs bought.
pub fn before_and_after(tower: &Tower, upgrade: usize) -> (Loadout, Loadout) {
    let lineage = tower.lineage(upgrade);
    (tower.loadout(UpgradeSet(lineage.0 & !(1 << upgrade))), tower.loadout(lineage))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Kill {
    pub shots: f64,
    /// From the first strike.
    pub seconds: f64,
}

/// One tower against one enemy that stays in range, with mean damage. Armor, shred, burning and regeneration count.
pub fn kill(loadout: &Loadout, enemy: &Enemy, hp: f64, armor_floor: f64) -> Option<Kill> {
    let stats = &loadout.stats;
    if stats[Stat::FireRate] == 0.0 || loadout.factor_against(enemy) == 0.0 {
        return None;
    }
    let reload = 1.0 / stats[Stat::FireRate];
    let left = hp - loadout.strike_against(enemy, armor_floor);
    if left <= EPSILON {
        return Some(Kill { shots: 1.0, seconds: 0.0 });
    }
    let shred = if stats[Stat::ShredTime] >= reload { stats[Stat::Shred] * enemy.takes_effect("shred") } else { 0.0 };
    let strike = loadout.strike_against(&Enemy { armor: (enemy.armor - shred).max(0.0), ..enemy.clone() }, armor_floor);
    let burn = stats[Stat::Burn] * enemy.takes_effect("burn");
    let drain = burn * stats[Stat::BurnTime].min(reload) - enemy.regen * reload;
    if strike + drain <= 0.0 {
        return None;
    }
    let reloads = ((left - EPSILON) / (strike + drain)).ceil();
    let left_for_last_reload = left - (reloads - 1.0) * (strike + drain);
    Some(if left_for_last_reload <= drain {
        Kill { shots: reloads, seconds: (reloads - 1.0) * reload + left_for_last_reload / (burn - enemy.regen) }
    } else {
        Kill { shots: reloads + 1.0, seconds: reloads * reload }
    })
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

//! Towers and upgrades that nobody buys, and the prices at which they would.

use super::towers::gold_share;
use super::{About, Case, Kind, variants};
use crate::balance::insight::{self, Usage};
use crate::balance::report::words::{count, interval, percent};
use crate::balance::{GameRunner, Halt};
use crate::level::{Layer, Level, Place, Stat, Tower, Upgrade, UpgradeSet};

/// A tower is neglected when it is built in less than this share of games, and takes less than this share of the gold.
/// It sells once it is built in more.
const RARELY_BUILT: f64 = 0.3;
const LITTLE_GOLD: f64 = 0.03;
/// With the dominant towers banned, a neglected one still takes less than this much of an even share of the gold.
const STILL_NEGLECTED: f64 = 0.4;
/// Nobody buys an upgrade that is bought in less than this share of games, and surely less than the second.
const UNBOUGHT: f64 = 0.02;
const SURELY_RARE: f64 = 0.08;
/// It sells once it is bought in this share of the games that have its tower.
const OFTEN_BOUGHT: f64 = 0.2;
/// The shares of its price that are tried, in order. A tower that sells at the first is only noted: of several that are
/// about as good, a bot may pass one over.
const DISCOUNTS: [f64; 5] = [0.85, 0.7, 0.5, 0.3, 0.1];
/// All that are unsold are discounted together. When this many sell, they may have crowded out others.
const CROWD: usize = 3;
/// How often a discount is tried again for that reason, in all.
const MOST_REPEATS: usize = 8;
/// The share of the level for which a farm stands, if it is built early.
const FARM_LIFE: f64 = 0.6;

enum Sale {
    At {
        price: u64,
        discount: usize,
        share_of_games: f64,
    },
    Never,
    /// Too many others sold to tell.
    Unknown,
}

pub fn check(case: &mut Case) -> Result<(), Halt> {
    if case.has_breaking_point() {
        towers(case)?;
        upgrades(case)?;
    }
    Ok(())
}

fn usage(case: &Case, level: &Level) -> Result<Vec<Usage>, Halt> {
    let runner = GameRunner::new(level, case.gauge.contestant(), case.progress)?;
    Ok(insight::usage(&runner, case.sample, case.progress)?.0)
}

fn pick_rate(usage: &[Usage], tower: usize, upgrade: Option<usize>) -> f64 {
    usage.iter().find(|row| (row.tower, row.upgrade) == (tower, upgrade)).map_or(0.0, |row| row.pick_rate.value)
}

fn price<'a>(level: &'a mut Level, row: &Usage) -> &'a mut u64 {
    let tower = &mut level.preset.towers[row.tower];
    match row.upgrade {
        Some(upgrade) => &mut tower.upgrades[upgrade].cost,
        None => &mut tower.cost,
    }
}

/// Lowers the prices step by step. What sells goes back to its own price, to leave room for the rest.
fn find_sales(case: &Case, market: &Level, rows: &[Usage]) -> Result<Vec<Sale>, Halt> {
    let mut sales: Vec<_> = rows.iter().map(|_| None).collect();
    let (mut step, mut repeats, mut is_crowded) = (0, 0, false);
    while step < DISCOUNTS.len() && sales.iter().any(Option::is_none) {
        let mut level = market.clone();
        for (row, _) in rows.iter().zip(&sales).filter(|(_, sale)| sale.is_none()) {
            let price = price(&mut level, row);
            *price = round_price(*price as f64 * DISCOUNTS[step]);
        }
        let (usage, mut sold) = (usage(case, &level)?, Vec::new());
        for (row, sale) in rows.iter().zip(&mut sales).filter(|(_, sale)| sale.is_none()) {
            let rate = pick_rate(&usage, row.tower, row.upgrade);
            let wanted = row.upgrade.map_or(RARELY_BUILT, |_| OFTEN_BOUGHT * pick_rate(&usage, row.tower, None));
            if rate > 0.0 && rate >= wanted {
                *sale = Some(Sale::At { price: *price(&mut level, row), discount: step, share_of_games: rate });
                sold.push(row.tower);
            }
        }
        let has_lost_to_its_twin = |(row, sale): (&Usage, &Option<Sale>)| sale.is_none() && sold.contains(&row.tower);
        is_crowded = sold.len() >= CROWD || rows.iter().zip(&sales).any(has_lost_to_its_twin);
        *(if is_crowded && repeats < MOST_REPEATS { &mut repeats } else { &mut step }) += 1;
    }
    Ok(sales.into_iter().map(|sale| sale.unwrap_or(if is_crowded { Sale::Unknown } else { Sale::Never })).collect())
}

/// Down to one that a designer would type.
fn round_price(price: f64) -> u64 {
    let step = if price >= 50.0 { 5 } else { 1 };
    price as u64 / step * step
}

impl Sale {
    fn describe(&self, cost: u64) -> String {
        match *self {
            Self::At { price, share_of_games: rate, .. } => {
                format!(" At {} gold in place of {}, it would be in {}.", count(price), count(cost), percent(rate))
            }
            Self::Never => format!(" It is not bought even at a tenth of its {} gold.", count(cost)),
            Self::Unknown => String::new(),
        }
    }
}

fn is_neglected(usage: &[Usage], row: &Usage) -> bool {
    row.upgrade.is_none() && row.pick_rate.value < RARELY_BUILT && gold_share(usage, row) < LITTLE_GOLD
}

fn towers(case: &mut Case) -> Result<(), Halt> {
    let level = case.level;
    let is_suspect = |row: &&Usage| {
        let is_missed = case.audit.towers.iter().any(|trial| trial.tower == row.tower && trial.banned.high < 1.0);
        let is_spared = is_missed || level.is_banned(&row.id) || pays_for_itself(case, &level.preset.towers[row.tower]);
        is_neglected(&case.fair.towers, row) && !is_spared
    };
    let mut rows: Vec<_> = case.fair.towers.iter().filter(is_suspect).cloned().collect();
    // A dominant tower puts good ones in the shade too, so they get their chance without it.
    let dominant = case.found(Kind::Dominant).filter(|found| matches!(found.place, Some(Place::Tower(_))));
    let unshaded = variants::banning(&case.fair.level, dominant.map(|found| found.subject.clone()));
    if !rows.is_empty() && unshaded != case.fair.level {
        let usage = usage(case, &unshaded)?;
        let towers = || usage.iter().filter(|row| row.upgrade.is_none());
        let is_neglected = |row: &Usage| gold_share(&usage, row) * (towers().count() as f64) < STILL_NEGLECTED;
        rows.retain(|row| towers().any(|again| again.tower == row.tower && is_neglected(again)));
    }
    for (row, sale) in rows.iter().zip(find_sales(case, &case.fair.level, &rows)?) {
        let tower = &level.preset.towers[row.tower];
        let text = format!(
            "{} takes {} of the gold, and is built in {} of games.{}",
            tower.label(),
            percent(gold_share(&case.fair.towers, row)),
            interval(row.pick_rate, percent),
            sale.describe(tower.cost)
        );
        match sale {
            Sale::At { discount: 0, .. } => case.note(text),
            _ => case.report(Kind::Useless, About::Tower(row.tower), text),
        }
    }
    Ok(())
}

/// Such a farm is worth building, even if this bot is too impatient to.
fn pays_for_itself(case: &Case, tower: &Tower) -> bool {
    let by_waves = tower.loadout(UpgradeSet::NONE).stats[Stat::WaveIncome] * case.level.judged_waves() as f64;
    let skills = case.level.preset.skills.iter().filter(|skill| tower.skills.contains(&skill.id) && !skill.on_death);
    let by_skills: f64 = skills.map(|skill| skill.gold as f64 * case.fair.summary.seconds.p50 / skill.cooldown).sum();
    by_waves + by_skills > 0.0 && (by_waves + by_skills) * FARM_LIFE >= tower.cost as f64
}

/// Only those of towers that are built, and of a line of them only the first.
fn upgrades(case: &mut Case) -> Result<(), Halt> {
    let (level, usage) = (case.level, case.fair.towers.clone());
    let is_unbought = |row: &Usage| {
        let Some(upgrade) = row.upgrade.map(|index| &level.preset.towers[row.tower].upgrades[index]) else {
            return false;
        };
        let is_for_sale = upgrade.kills == 0 && pick_rate(&usage, row.tower, None) >= RARELY_BUILT;
        is_for_sale && row.pick_rate.value < UNBOUGHT && row.pick_rate.high < SURELY_RARE
    };
    let unbought: Vec<_> = usage.iter().filter(|row| is_unbought(row)).collect();
    let follows = |row: &Usage, earlier: &Usage| {
        let line = row.upgrade.map(|index| level.preset.towers[row.tower].lineage(index)).unwrap_or_default();
        row.tower == earlier.tower
            && row.upgrade != earlier.upgrade
            && line.iter().any(|it| Some(it) == earlier.upgrade)
    };
    let firsts = unbought.iter().filter(|row| !unbought.iter().any(|earlier| follows(row, earlier)));
    let rows: Vec<_> = firsts.map(|&row| row.clone()).collect();
    for (row, sale) in rows.iter().zip(find_sales(case, &case.fair.level, &rows)?) {
        let (tower, Some(index)) = (&level.preset.towers[row.tower], row.upgrade) else { continue };
        let (upgrade, parent) = (&tower.upgrades[index], tower.upgrade_index(&tower.upgrades[index].after));
        let mut text = format!(
            "{} is bought in {} of games, where {} get as far as {}.{}",
            upgrade.label(),
            interval(row.pick_rate, percent),
            percent(pick_rate(&usage, row.tower, parent)),
            parent.map_or(tower.label(), |parent| tower.upgrades[parent].label()),
            sale.describe(upgrade.cost)
        );
        let later = unbought.iter().filter(|later| follows(later, row)).filter_map(|later| later.upgrade);
        let later: Vec<_> = later.map(|later| tower.upgrades[later].label()).collect();
        if !later.is_empty() {
            text += &format!(" So nobody sees what follows it: {}.", later.join(", "));
        }
        match answers_an_absent_enemy(level, upgrade) {
            true => case.note(text + " It answers a kind of enemy that this level lacks."),
            false => case.report(Kind::BadUpgrade, About::Upgrade(row.tower, index), text),
        }
    }
    Ok(())
}

/// Such an upgrade may earn its place in a shared preset.
fn answers_an_absent_enemy(level: &Level, upgrade: &Upgrade) -> bool {
    let hp = variants::hp_by_enemy(level);
    let present = || level.preset.enemies.iter().zip(&hp).filter(|(_, hp)| **hp > 0.0).map(|(enemy, _)| enemy);
    (upgrade.detects && !present().any(|enemy| enemy.hidden))
        || (upgrade.hits.contains(&Layer::Air) && !present().any(|enemy| enemy.flying))
}

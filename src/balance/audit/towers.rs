//! Towers and upgrades that are too good, or no good.

use super::{Case, Kind, TowerTrial, variants};
use crate::balance::beatable::{Beatable, with_hp};
use crate::balance::insight::{self, Usage};
use crate::balance::report::words::{factor, interval, number, percent};
use crate::balance::stats::Estimate;
use crate::balance::{Halt, compile};
use crate::bots::practised_reach;
use crate::level::{Arsenal, Level, Persona, Stat, Tower, UpgradeSet};

/// A dominant tower alone beats this many times the hp that all the others beat together.
const DOMINANT_LEAD: f64 = 1.4;
/// And its ban leaves no more than this share of the hp.
const DOMINANT_SHARE: f64 = 0.68;
/// Nor, after this many games of search with it and as many without, more than this share.
const PRACTICE_GAMES: u32 = 8000;
const PRACTISED_SHARE: f64 = 0.8;
/// A tower that deals little damage itself is dominant when its ban leaves this share of the hp.
const DOMINANT_SUPPORT_SHARE: f64 = 0.4;
/// A useless tower would still not help at this many times its strength.
const STRENGTHENING: f64 = 2.5;
/// It would then still be built in less than this share of games.
const RARELY: f64 = 0.4;
/// A bad upgrade would still not be bought at this share of its price.
const DISCOUNT: f64 = 0.25;

pub fn check(case: &mut Case) -> Result<(Vec<TowerTrial>, Option<Estimate>), Halt> {
    let level = case.level;
    let rows: Vec<_> = case.fair.1.towers.iter().filter(|row| row.upgrade.is_none()).cloned().collect();
    let (mut trials, mut winners, mut common) = (Vec::new(), Vec::new(), None);
    for row in &rows {
        let tower = &level.preset.towers[row.tower];
        let banned = case.gauge.measure(&variants::banning(level, [tower.id.clone()]))?;
        let alone = case.gauge.measure(&variants::only(level, tower))?;
        let trial = TowerTrial {
            id: tower.id.clone(),
            banned: banned.relative_to(&case.beatable),
            alone: alone.relative_to(&case.beatable),
            pick_rate: row.pick_rate,
            gold_share: gold_share(&case.fair.1.towers, row.tower),
        };
        if rows.len() > 1 {
            dominant(case, tower, &trial, &mut common)?;
            useless(case, row.tower, &trial)?;
            if alone.factor().low > 1.0 {
                winners.push((
                    tower,
                    case.summary(&variants::only(level, tower))?.win_estimate(),
                    alone.factor().value,
                ));
            }
        }
        trials.push(trial);
    }
    single_tower(case, winners);
    if !case.fair.1.towers.iter().any(|row| row.upgrade.is_some()) {
        return Ok((trials, None));
    }
    bad_upgrades(case)?;
    let plain = variants::banning(level, level.preset.towers.iter().flat_map(variants::upgrade_ids));
    Ok((trials, Some(case.gauge.measure(&plain)?.relative_to(&case.beatable))))
}

fn gold_share(usage: &[Usage], tower: usize) -> f64 {
    let towers = || usage.iter().filter(|row| row.upgrade.is_none());
    let own = towers().find(|row| row.tower == tower).map_or(0.0, |row| row.gold);
    own / towers().map(|row| row.gold).sum::<f64>().max(1.0)
}

/// The only answer to flyers is needed, not dominant. So a suspect must also lead where no enemy needs an answer.
fn dominant(
    case: &mut Case,
    tower: &Tower,
    trial: &TowerTrial,
    common: &mut Option<(Level, Beatable)>,
) -> Result<(), Halt> {
    if trial.banned.high > 0.92 {
        return Ok(());
    }
    let (plain, with_all) = match common {
        Some(known) => known,
        None => {
            let plain = variants::with_common_defences(case.level);
            let with_all = case.gauge.measure(&plain)?;
            common.insert((plain, with_all))
        }
    };
    let is_rival = |other: &&Tower| {
        let arsenal = Arsenal::of_tower(plain, other);
        other.id != tower.id && !other.is_support() && plain.preset.enemies.iter().any(|enemy| arsenal.can_hurt(enemy))
    };
    let others = case.gauge.measure(&variants::banning(plain, [tower.id.clone()]))?;
    let lead = case.gauge.measure(&variants::only(plain, tower))?.relative_to(&others);
    let left = others.relative_to(with_all);
    let (name, banned, gold) = (tower.label(), interval(trial.banned, percent), percent(trial.gold_share));
    let opening = format!("{name} takes {gold} of the gold, and without it a player beats only {banned} of the hp.");
    let has_rival = plain.preset.towers.iter().any(|other| is_rival(&other));
    let leads = lead.value >= DOMINANT_LEAD && lead.low > 1.2 && left.value < DOMINANT_SHARE;
    let leads = has_rival && leads && leads_against_soft_enemies(case, tower, plain)?;
    if leads && !leads_after_practice(case, tower, &with_hp(plain, others.factor().value))? {
        case.notes.push(format!(
            "{opening} With practice the other towers do nearly as well, so it is only the easiest to use."
        ));
    } else if leads {
        let text = format!(
            "{opening} Against ordinary enemies, it alone beats {} what all the other towers beat together.",
            interval(lead, factor)
        );
        case.report(Kind::Dominant, &tower.id, text);
    } else if has_rival && tower.is_support() && left.value.max(trial.banned.value) < DOMINANT_SUPPORT_SHARE {
        case.report(Kind::Dominant, &tower.id, format!("{opening} No enemy calls for it: it simply outdoes the rest."));
    } else if trial.banned.value < 0.8 {
        case.notes.push(format!("{name} is needed: without it a player beats {banned} of the hp."));
    }
    Ok(())
}

/// Where most enemies are armored or resistant, the answer to that leads against ordinary ones too.
fn leads_against_soft_enemies(case: &Case, tower: &Tower, plain: &Level) -> Result<bool, Halt> {
    let soft = variants::with_common_defences(&variants::softened(case.level));
    if soft == *plain {
        return Ok(true);
    }
    let others = case.gauge.measure(&variants::banning(&soft, [tower.id.clone()]))?;
    Ok(case.gauge.measure(&variants::only(&soft, tower))?.relative_to(&others).value >= DOMINANT_LEAD)
}

/// A bot may lean on a tower only because the others are harder to use well.
fn leads_after_practice(case: &Case, tower: &Tower, level: &Level) -> Result<bool, Halt> {
    let reach = |level: &Level, ceiling| {
        let persona = Persona { study: PRACTICE_GAMES, ..Persona::default() };
        practised_reach(&compile(level)?, persona, ceiling, case.progress).ok_or(Halt::Cancelled)
    };
    let needed = reach(&variants::banning(level, [tower.id.clone()]), 64.0)? / PRACTISED_SHARE;
    Ok(reach(level, needed)? >= needed)
}

/// A tower with a good stand-in is not missed either, and one that only supports beats nothing alone. What marks a
/// useless one is that it would not help even if it were much stronger.
fn useless(case: &mut Case, index: usize, trial: &TowerTrial) -> Result<(), Halt> {
    let tower = &case.level.preset.towers[index];
    if trial.banned.high < 0.98 || trial.gold_share > 0.15 {
        return Ok(());
    }
    let stronger = variants::strengthened(case.level, index, STRENGTHENING);
    let gain = case.gauge.measure(&stronger)?.relative_to(&case.beatable);
    let runner = case.runner(&variants::strengthened(&case.fair_level, index, STRENGTHENING))?;
    let usage = insight::usage(&runner, case.sample, case.progress)?;
    let picked = usage.iter().find(|row| row.tower == index).map_or(0.0, |row| row.pick_rate.value);
    if (gain.low > 1.0 && gain.value > 1.05) || picked >= RARELY || pays_for_itself(case.level, tower) {
        return Ok(());
    }
    let text = format!(
        "{} is built in {} of games, and with it banned a player still beats {} of the hp. At {} times its strength, \
         it would be built in {} of games and bring that to {}.",
        tower.label(),
        percent(trial.pick_rate.value),
        interval(trial.banned, percent),
        number(STRENGTHENING),
        percent(picked),
        interval(gain, percent)
    );
    case.report(Kind::Useless, &tower.id, text);
    Ok(())
}

/// Such a farm is worth building, even if this player is too impatient to.
fn pays_for_itself(level: &Level, tower: &Tower) -> bool {
    let income = tower.loadout(UpgradeSet::NONE).stats[Stat::WaveIncome];
    income > 0.0 && income * level.judged_waves() as f64 * 0.6 >= tower.cost as f64
}

fn single_tower(case: &mut Case, mut winners: Vec<(&Tower, Estimate, f64)>) {
    winners.retain(|(_, rate, _)| rate.value >= 0.9);
    winners.sort_by(|a, b| b.2.total_cmp(&a.2));
    let Some(&(tower, rate, hp)) = winners.first() else { return };
    if case.findings.iter().any(|finding| finding.kind == Kind::IdleWins) {
        return;
    }
    let (rate, hp) = (interval(rate, percent), factor(hp));
    let mut text = format!("With no tower but {}, a player wins {rate}, and would up to {hp} the hp.", tower.label());
    if winners.len() > 1 {
        let others: Vec<_> = winners[1..].iter().map(|(tower, ..)| tower.label()).collect();
        text += &format!(" The same goes for {}.", others.join(", "));
    }
    case.report(Kind::SingleTower, &tower.id, text);
}

/// Judges only upgrades that players could have bought: those whose tower, or upgrade before, they mostly own.
fn bad_upgrades(case: &mut Case) -> Result<(), Halt> {
    let usage = case.fair.1.towers.clone();
    let find = |usage: &[Usage], tower, upgrade| {
        usage.iter().find(|row| (row.tower, row.upgrade) == (tower, upgrade)).map_or(0.0, |row| row.pick_rate.value)
    };
    for row in &usage {
        let (tower, Some(index)) = (&case.level.preset.towers[row.tower], row.upgrade) else { continue };
        let upgrade = &tower.upgrades[index];
        let reach = find(&usage, row.tower, tower.upgrade_index(&upgrade.after));
        if reach < 0.5 || row.pick_rate.value > 0.05 {
            continue;
        }
        let mut cheap = case.fair_level.clone();
        let price = (upgrade.cost as f64 * DISCOUNT) as u64;
        cheap.preset.towers[row.tower].upgrades[index].cost = price;
        let picked = find(&insight::usage(&case.runner(&cheap)?, case.sample, case.progress)?, row.tower, row.upgrade);
        if picked > 0.15 * reach {
            continue;
        }
        let text = format!(
            "{} on {} is bought in {} of games, though {} could buy it. At {price} gold in place of {}, {} would.",
            upgrade.label(),
            tower.label(),
            interval(row.pick_rate, percent),
            percent(reach),
            upgrade.cost,
            percent(picked)
        );
        // An answer to an enemy that this level lacks, or an investment, may earn its place in a shared preset.
        let is_niche = upgrade.detects || !upgrade.hits.is_empty() || !upgrade.damage_type.is_empty();
        if is_niche || upgrade.add.contains_key(&Stat::WaveIncome) {
            case.notes.push(text);
        } else {
            case.report(Kind::BadUpgrade, &row.id, text);
        }
    }
    Ok(())
}

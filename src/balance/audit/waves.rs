//! Waves that are far harder, or far easier, than those around them.

use super::{Case, Kind, variants};
use crate::balance::Halt;
use crate::balance::beatable::with_hp;
use crate::balance::insight::{HEADROOM_CEILING, Headroom};
use crate::balance::report::words::{factor, interval, number, percent};
use crate::balance::summary::Summary;

/// Without a wall, a player beats this many times the hp. A last wave is meant to be the hardest, so it has more rope.
const WALL_GAIN: f64 = 1.8;
const FINALE_GAIN: f64 = 2.0;
/// Less is enough where the wave is all that makes a won level a lost one.
const DECISIVE_GAIN: f64 = 1.4;
/// Or a wall has less than this share of the headroom of the waves on both sides, and costs this share of the lives.
const WALL_DIP: f64 = 0.5;
const WALL_TOLL: f64 = 0.2;
/// Or, in a level that is lost, players beat this many times the hp up to the wall as they do up to the wave after.
const WALL_STEP: f64 = 2.5;
/// It then also brings this many times the hp of the wave before.
const STEP_HP: f64 = 2.0;

/// A level is lost when players beat less than this share of its hp.
const LOST: f64 = 0.9;
const MOST_WALLS: usize = 3;
/// A dead wave could have this many times its hp, which is this many times what the waves on both sides could have.
const DEAD_HEADROOM: f64 = 5.0;
const DEAD_LEAD: f64 = 3.0;

pub fn check(case: &mut Case) -> Result<(), Halt> {
    if case.actual.0.waves.len() < 3 || case.beatable.is_unbounded() {
        return Ok(());
    }
    blocking_waves(case)?;
    dips(case);
    step(case)?;
    dead_waves(case);
    Ok(())
}

/// The index of the wave that takes the most lives.
fn costliest(summary: &Summary) -> Option<usize> {
    let waves = summary.waves.iter().filter(|wave| wave.lives_lost > 0.0);
    waves.max_by(|a, b| a.lives_lost.total_cmp(&b.lives_lost)).map(|wave| wave.wave - 1)
}

fn toll(case: &Case, wave: usize) -> String {
    let (summary, row) = (&case.actual.0, &case.actual.0.waves[wave]);
    if row.reached == 0 {
        return "As the level is, no game gets that far.".into();
    }
    let ended = percent((row.reached - row.cleared) as f64 / row.reached as f64);
    let lost = number(row.lives_lost * summary.runs as f64 / row.reached as f64);
    format!("As the level is, it ends {ended} of the games that reach it, and costs them {lost} lives on average.")
}

/// Takes out the wave that stops players, again and again. Two walls hide each other, so a leap in the beatable hp
/// convicts every wave taken out before it too.
fn blocking_waves(case: &mut Case) -> Result<(), Halt> {
    let count = case.actual.0.waves.len();
    let (mut level, mut beatable) = (case.level.clone(), case.beatable.clone());
    let mut suspects = Vec::new();
    for _ in 0..MOST_WALLS.min(count.div_ceil(4)) {
        let Some(wave) = costliest(&case.summary(&with_hp(&level, 1.1 * beatable.factor().value))?) else { break };
        level = variants::without_wave(&level, wave);
        let without = case.gauge.measure(&level)?;
        let gain = without.relative_to(&beatable);
        suspects.push(wave);
        let is_decisive = case.beatable.factor().high < LOST && without.factor().high >= 1.0;
        let needed = match wave + 1 == count {
            true => FINALE_GAIN,
            false if is_decisive => DECISIVE_GAIN,
            false => WALL_GAIN,
        };
        if gain.value >= needed && gain.low > 1.25 {
            let gain = interval(without.relative_to(&case.beatable), factor);
            let taken_out = if suspects.len() > 1 { "it and the other walls" } else { "it" };
            for wave in suspects {
                let text = format!(
                    "Wave {} holds the whole level back: without {taken_out}, a player beats {gain} the hp. {}",
                    wave + 1,
                    toll(case, wave)
                );
                case.report(Kind::Wall, wave + 1, text);
            }
            break;
        }
        beatable = without;
    }
    Ok(())
}

/// The least or the most median headroom among the two waves before one and the two after, if it has both sides.
fn sides(headroom: &[Headroom], wave: usize, pick: fn(f64, f64) -> f64) -> Option<f64> {
    let before = &headroom[wave.saturating_sub(2)..wave];
    let after = &headroom[wave + 1..headroom.len().min(wave + 3)];
    let medians = before.iter().chain(after).map(|other| other.without_leak.p50);
    medians.reduce(pick).filter(|_| !before.is_empty() && !after.is_empty())
}

/// A wall that players can survive, at a price.
fn dips(case: &mut Case) {
    let (summary, insight) = case.fair.clone();
    for (wave, own) in insight.headroom.iter().enumerate() {
        let Some(around) = sides(&insight.headroom, wave, f64::min) else { continue };
        let share_lost = |summary: &Summary| summary.waves[wave].lives_lost / case.level.economy.lives as f64;
        let is_known =
            case.findings.iter().any(|found| found.kind == Kind::Wall && found.subject == own.wave.to_string());
        if own.without_leak.p50 < WALL_DIP * around && share_lost(&summary) >= WALL_TOLL && !is_known {
            let text = format!(
                "Wave {} leaks at {} of the hp at which the waves around it first do. {}",
                own.wave,
                percent(own.without_leak.p50 / around),
                toll(case, wave)
            );
            case.report(Kind::Wall, own.wave, text);
        }
    }
}

/// A wall with more of the same behind it, as in a repeated row, so that taking it out gains little.
fn step(case: &mut Case) -> Result<(), Halt> {
    if case.beatable.factor().high >= LOST || case.findings.iter().any(|found| found.kind == Kind::Wall) {
        return Ok(());
    }
    // The first waves are too few to take all the lives at almost any hp, so a fall after them needs a cause on paper.
    let is_leap = |&wave: &usize| {
        (2..case.actual.0.waves.len() - 1).contains(&wave)
            && variants::wave_hp(case.level, wave) >= STEP_HP * variants::wave_hp(case.level, wave - 1)
    };
    let Some(wave) = costliest(&case.actual.0).filter(is_leap) else { return Ok(()) };
    let beatable_to = |count: usize| {
        let mut level = case.level.clone();
        level.targets.win_wave = count as u32;
        case.gauge.measure(&level)
    };
    let before = beatable_to(wave)?;
    let fall = before.relative_to(&beatable_to(wave + 2)?);
    if fall.value >= WALL_STEP && !before.is_unbounded() {
        let text = format!(
            "Wave {} begins a stretch that is far harder: before it, a player beats {} the hp. {}",
            wave + 1,
            interval(fall, factor),
            toll(case, wave)
        );
        case.report(Kind::Wall, wave + 1, text);
    }
    Ok(())
}

fn dead_waves(case: &mut Case) {
    let (summary, insight) = case.actual.clone();
    // The first waves are for learning, and an empty one is a pause.
    for (wave, own) in insight.headroom.iter().enumerate().skip(2) {
        let Some(around) = sides(&insight.headroom, wave, f64::max) else { continue };
        let is_pause = case.level.waves[summary.waves[wave].row - 1].groups.iter().all(|group| group.count == 0);
        let room = own.without_leak;
        if room.p10 >= DEAD_HEADROOM && room.p50 >= DEAD_LEAD * around && !is_pause {
            let text = format!(
                "Wave {} could have {}{} its hp before it cost a life, where the waves around it could have {} at most.",
                own.wave,
                if room.p50 >= HEADROOM_CEILING { "over " } else { "" },
                factor(room.p50),
                factor(around)
            );
            case.report(Kind::DeadWave, own.wave, text);
        }
    }
}

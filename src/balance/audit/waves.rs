//! Waves that are far harder, or far easier, than those around them.

use super::{About, Case, Kind, variants};
use crate::balance::Halt;
use crate::balance::insight::{HEADROOM_CEILING, Headroom};
use crate::balance::report::words::{factor, interval, number, percent};
use crate::balance::summary::Summary;

/// Without a wall, a bot is this many times as strong. A last wave is meant to be the hardest, so it has more rope.
const WALL_GAIN: f64 = 1.5;
const FINALE_GAIN: f64 = 1.9;
/// Less is enough where the wave is all that makes a won level a lost one.
const DECISIVE_GAIN: f64 = 1.35;
/// Or a wall has less than this share of the headroom of the waves on both sides, and costs this share of the lives.
const WALL_DIP: f64 = 0.5;
const WALL_TOLL: f64 = 0.2;
/// Or, in a level that is lost, the breaking point up to the wall is this many times that up to the wave after.
const WALL_STEP: f64 = 2.5;
/// It then also brings this many times the hp of the wave before.
const STEP_HP: f64 = 2.0;

/// A level is lost when its breaking point is below this.
const LOST: f64 = 0.9;
const MOST_WALLS: usize = 3;
/// A dead wave has this much headroom, and this many times that of any wave around it.
const DEAD_HEADROOM: f64 = 2.0;
const DEAD_LEAD: f64 = 3.0;
/// Less is enough where it also brings less hp than any of them, so that no lucky match of towers explains it.
const SMALL_DEAD_LEAD: f64 = 2.0;

pub fn check(case: &mut Case) -> Result<(), Halt> {
    if case.audit.observed.summary.waves.len() < 3 || case.breaking_point.is_unbounded() {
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
    let (summary, row) = (&case.audit.observed.summary, &case.audit.observed.summary.waves[wave]);
    if row.reached == 0 {
        return "As the level is, no game gets that far.".into();
    }
    let ended = percent((row.reached - row.cleared) as f64 / row.reached as f64);
    let lost = number(row.lives_lost * summary.runs as f64 / row.reached as f64);
    format!("As the level is, it ends {ended} of the games that reach it, and costs them {lost} lives on average.")
}

/// Takes out the wave that stops players, again and again. Two walls hide each other, so a leap in the breaking point
/// convicts every wave taken out before it too.
fn blocking_waves(case: &mut Case) -> Result<(), Halt> {
    let count = case.audit.observed.summary.waves.len();
    let (mut level, mut breaking_point) = (case.level.clone(), case.breaking_point.clone());
    let mut suspects = Vec::new();
    for _ in 0..MOST_WALLS.min(count.div_ceil(4)) {
        let Some(wave) = breaking_point.costliest_wave() else { break };
        level = variants::without_wave(&level, wave);
        let without = case.measure(&level)?;
        let gain = without.relative_to(&breaking_point);
        suspects.push(wave);
        let is_decisive = case.breaking_point.factor().high < LOST && without.factor().high >= 1.0;
        let needed = match wave + 1 == count {
            true => FINALE_GAIN,
            false if is_decisive => DECISIVE_GAIN,
            false => WALL_GAIN,
        };
        if gain.value >= needed && gain.low > needed.sqrt() {
            let gain = interval(without.relative_to(&case.breaking_point), factor);
            let taken_out = if suspects.len() > 1 { "it and the other walls" } else { "it" };
            for wave in suspects {
                let text = format!(
                    "Wave {} holds the whole level back: without {taken_out}, {} is {gain} as strong. {}",
                    wave + 1,
                    case.audit.player,
                    toll(case, wave)
                );
                case.report(Kind::Wall, About::Wave(wave), text);
            }
            break;
        }
        breaking_point = without;
    }
    Ok(())
}

/// The indices of the two waves before one and the two after, of this many.
fn neighbours(wave: usize, count: usize) -> impl Iterator<Item = usize> {
    (wave.saturating_sub(2)..count.min(wave + 3)).filter(move |&other| other != wave)
}

/// The least or the most median headroom among those.
fn sides(headroom: &[Headroom], wave: usize, pick: fn(f64, f64) -> f64) -> Option<f64> {
    neighbours(wave, headroom.len()).map(|other| headroom[other].without_leak.p50).reduce(pick)
}

/// A wall that players can survive, at a price.
fn dips(case: &mut Case) {
    let (summary, headroom) = (case.fair.summary.clone(), case.fair.headroom.clone());
    for (wave, own) in headroom.iter().enumerate().take(headroom.len().saturating_sub(1)).skip(1) {
        let Some(around) = sides(&headroom, wave, f64::min) else { continue };
        let share_lost = |summary: &Summary| summary.waves[wave].lives_lost / case.level.economy.lives as f64;
        let is_known = case.found(Kind::Wall).any(|found| found.subject == own.wave.to_string());
        if own.without_leak.p50 < WALL_DIP * around && share_lost(&summary) >= WALL_TOLL && !is_known {
            let text = format!(
                "Wave {} has only {} of the headroom of the tightest wave around it. {}",
                own.wave,
                percent(own.without_leak.p50 / around),
                toll(case, wave)
            );
            case.report(Kind::Wall, About::Wave(wave), text);
        }
    }
}

/// A wall with more of the same behind it, as in a repeated row, so that taking it out gains little.
fn step(case: &mut Case) -> Result<(), Halt> {
    if case.breaking_point.factor().high >= LOST || case.found(Kind::Wall).count() > 0 {
        return Ok(());
    }
    // The first waves are too few to take all the lives at almost any hp, so a fall after them needs a cause on paper.
    let is_leap = |&wave: &usize| {
        (2..case.audit.observed.summary.waves.len() - 1).contains(&wave)
            && variants::wave_hp(case.level, wave) >= STEP_HP * variants::wave_hp(case.level, wave - 1)
    };
    let Some(wave) = costliest(&case.audit.observed.summary).filter(is_leap) else { return Ok(()) };
    let breaking_point_up_to = |count: usize| {
        let mut level = case.level.clone();
        level.targets.win_wave = count as u32;
        case.gauge.measure(&level)
    };
    let before = breaking_point_up_to(wave)?;
    let fall = before.relative_to(&breaking_point_up_to(wave + 2)?);
    if fall.value >= WALL_STEP && !before.is_unbounded() {
        let text = format!(
            "Wave {} begins a stretch that is far harder: up to it, the breaking point is {} as high. {}",
            wave + 1,
            interval(fall, factor),
            toll(case, wave)
        );
        case.report(Kind::Wall, About::Wave(wave), text);
    }
    Ok(())
}

fn dead_waves(case: &mut Case) {
    let (level, headroom, fair) = (case.level, case.fair.headroom.clone(), case.fair.factor);
    // The first waves are for learning, and an empty one is a pause.
    for (wave, own) in headroom.iter().enumerate().skip(2) {
        let (room, Some(around)) = (own.without_leak.p50, sides(&headroom, wave, f64::max)) else { continue };
        if room < DEAD_HEADROOM || room < SMALL_DEAD_LEAD * around {
            continue;
        }
        let hp = variants::wave_hp(level, wave);
        let is_small = neighbours(wave, headroom.len()).all(|other| hp < variants::wave_hp(level, other));
        if hp > 0.0 && (is_small || room >= DEAD_LEAD * around) {
            let text = format!(
                "Wave {} has a headroom of {}{} before a leak, where the waves around it have {} at most.",
                own.wave,
                if room >= HEADROOM_CEILING { "over " } else { "" },
                factor(room * fair),
                factor(around * fair)
            );
            case.report(Kind::DeadWave, About::Wave(wave), text);
        }
    }
}

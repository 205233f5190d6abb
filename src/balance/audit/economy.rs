//! Gold that runs away from the waves, or dries up.

use super::{About, Case, Kind};
use crate::balance::Halt;
use crate::balance::report::words::{factor, number, percent};

/// Gold snowballs when this share of all that came in lies unspent late in the game, and would buy so many towers,
const IDLE_SHARE: f64 = 0.5;
const IDLE_TOWERS: f64 = 10.0;
/// or when every late wave has this many times the headroom of a usual early one, and at least this much.
const RUNAWAY_LEAD: f64 = 3.0;
const RUNAWAY_HEADROOM: f64 = 4.0;

pub fn check(case: &mut Case) -> Result<(), Halt> {
    let fighters = case.fair.towers.iter().filter(|row| row.bought > 0.0 && row.deeds.damage.value > 0.0);
    let cheapest = fighters.map(|row| case.level.preset.towers[row.tower].cost).min();
    if let Some(cheapest) =
        cheapest.filter(|_| case.fair.summary.waves.len() >= 4 && !case.breaking_point.is_hopeless())
    {
        snowball(case, cheapest as f64);
        starvation(case, cheapest as f64);
    }
    Ok(())
}

fn snowball(case: &mut Case, cheapest: f64) {
    let summary = &case.fair.summary;
    let late = &summary.waves[summary.waves.len() - 2];
    let (held, received) = (late.after.gold.p50, late.after.earned.p50 + case.level.economy.gold as f64);
    let medians: Vec<_> = case.fair.headroom.iter().map(|wave| wave.without_leak.p50).collect();
    let mut early = medians[..medians.len().div_ceil(2)].to_vec();
    early.sort_by(f64::total_cmp);
    let first_late = summary.waves.len() * 2 / 3;
    let tightest_late = medians.iter().skip(first_late).copied().reduce(f64::min).unwrap_or(0.0);
    let usual_early = early.get(early.len() / 2).copied().unwrap_or(f64::INFINITY);
    let has_wall = case.found(Kind::Wall).count() > 0;
    let text = if held >= IDLE_SHARE * received && held >= IDLE_TOWERS * cheapest.max(1.0) {
        let (wave, share) = (late.wave, percent(held / received));
        format!(
            "After wave {wave} a player holds {} gold, {share} of all it ever had: more than it can use.",
            number(held)
        )
    } else if tightest_late >= RUNAWAY_HEADROOM.max(RUNAWAY_LEAD * usual_early) && !has_wall {
        format!(
            "Income outruns the waves: from wave {} on, each has a headroom of {} or more, against {} early on.",
            first_late + 1,
            factor(tightest_late * case.fair.factor),
            factor(usual_early * case.fair.factor)
        )
    } else {
        return;
    };
    case.report(Kind::Snowball, About::Level, text);
}

/// A third of the level, or more, that does not pay for one tower.
fn starvation(case: &mut Case, cheapest: f64) {
    let waves = &case.fair.summary.waves;
    let earned: Vec<_> = [0.0].into_iter().chain(waves.iter().map(|wave| wave.after.earned.p50)).collect();
    let stretch = (waves.len() / 3).max(3);
    let mostly_cleared = |last: usize| waves[last - 1].cleared * 2 > case.fair.summary.runs;
    let mut stretches = (stretch..waves.len()).map(|last| (last, earned[last] - earned[last - stretch]));
    if let Some((last, gold)) = stretches.find(|&(last, gold)| gold < cheapest && mostly_cleared(last)) {
        let text = format!(
            "Waves {} to {last} pay {} gold in all, less than the {} that the cheapest tower costs.",
            last - stretch + 1,
            number(gold),
            number(cheapest)
        );
        case.report(Kind::Starved, About::Level, text);
    }
}

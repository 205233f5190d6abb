//! Which numbers matter most: each is raised by a tenth in turn, and played on the same seeds.

use super::batch::{self, Batch, KEPT_RUNS, Sample};
use super::breaking_point::{Gauge, with_hp};
use super::stats::{Estimate, Mean, SIGNIFICANCE};
use super::{GameRunner, Halt};
use crate::bots::{Contestant, Progress};
use crate::level::params::{self, Param};
use crate::level::{Level, Place};
use serde::Serialize;

/// Outside these win rates, a change has too little room to show.
const TELLING_RATES: std::ops::RangeInclusive<f64> = 0.15..=0.85;
/// All parameters play a quarter of the runs, and this many of the leaders play the rest.
const LEADERS: usize = 24;
/// The share by which each is changed: enough to show, and little enough that the level stays the same level.
const NUDGE: f64 = 0.1;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Ranking {
    pub player: String,
    /// The factor on hp at which the level was played: 1, unless it is nearly always won or lost there.
    pub hp_factor: f64,
    pub win_rate: Estimate,
    /// The strongest first.
    pub parameters: Vec<Influence>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Influence {
    pub path: String,
    pub from: f64,
    pub to: f64,
    pub runs: u64,
    /// The changes in the win rate and in the mean of the final lives, scaled to a rise of a tenth.
    pub win_rate: Estimate,
    pub lives: Estimate,
    pub significant: bool,
}

/// Ranks the parameters whose paths begin with one of `prefixes`, or all if there are none.
pub fn rank(
    level: &Level,
    prefixes: &[String],
    contestant: &Contestant,
    sample: Sample,
    progress: &Progress,
) -> Result<Ranking, Halt> {
    let begins = |path: &str, prefix: &str| {
        path.strip_prefix(prefix.trim_end_matches('.')).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    let mut chosen = params::list(level);
    chosen.retain(|param| prefixes.is_empty() || prefixes.iter().any(|prefix| begins(&param.path, prefix)));
    chosen.retain(|param| is_in_play(level, param));
    if chosen.is_empty() {
        return Err(format!("no number in play has a path that begins with {}", prefixes.join(" or ")).into());
    }
    let runs = sample.runs.min(KEPT_RUNS);
    let first_runs = if chosen.len() > LEADERS { runs.div_ceil(4) } else { runs };
    let gauge = Gauge::new(level, contestant, sample.seed, 32, progress)?;
    let runner = GameRunner::new(level, gauge.contestant(), progress)?;
    let play = |level: &Level, runs| {
        Batch::play(&runner.nudged(level, gauge.contestant(), progress)?, Sample::new(sample.seed, runs), progress)
    };
    progress
        .expect(runs + first_runs * chosen.len() as u64 + if first_runs < runs { runs * LEADERS as u64 } else { 0 });
    let (mut base, mut hp_factor) = (play(level, runs)?, 1.0);
    if !TELLING_RATES.contains(&base.win_rate().value) {
        hp_factor = gauge.measure(level)?.factor().value;
        progress.expect(runs);
        base = play(&with_hp(level, hp_factor), runs)?;
    }
    let measure = |param: &Param, runs| -> Result<Influence, Halt> {
        let (mut changed, to) = (level.clone(), nudged(param));
        params::set(&mut changed, &param.path, to)?;
        let batch = match play(&with_hp(&changed, hp_factor), runs) {
            // The nudge passed a limit that spans rows, so it counts as no change.
            Err(Halt::Refused(_)) => base.clone(),
            batch => batch?,
        };
        Ok(influence(param, to, &base, &batch, chosen.len()))
    };
    let by_strength = |ranked: &mut [(&Param, Influence)]| {
        let strength = |influence: &Influence| (influence.win_rate.value.abs(), influence.lives.value.abs());
        ranked.sort_by(|a, b| strength(&b.1).partial_cmp(&strength(&a.1)).unwrap_or(std::cmp::Ordering::Equal));
    };
    let mut ranked: Vec<_> =
        chosen.iter().map(|param| Ok((param, measure(param, first_runs)?))).collect::<Result<_, Halt>>()?;
    by_strength(&mut ranked);
    if first_runs < runs {
        for (param, influence) in &mut ranked[..LEADERS] {
            *influence = measure(param, runs)?;
        }
        by_strength(&mut ranked[..LEADERS]);
    }
    let parameters = ranked.into_iter().map(|(_, influence)| influence).collect();
    Ok(Ranking { player: contestant.name().to_owned(), hp_factor, win_rate: base.win_rate(), parameters })
}

/// Leaves out zeros, caps that stand at their defaults, and rows that no game meets.
fn is_in_play(level: &Level, param: &Param) -> bool {
    let preset = &level.preset;
    let offered = match param.place {
        Place::Tower(tower) => !level.is_banned(&preset.towers[tower].id),
        Place::Upgrade { tower, upgrade } => {
            let tower = &preset.towers[tower];
            !level.is_banned(&tower.id) && !level.is_upgrade_banned(&tower.id, &tower.upgrades[upgrade].id)
        }
        Place::Ability(ability) => !level.is_banned(&preset.abilities[ability].id),
        _ => true,
    };
    let is_cap = ["max_branches", "interest_cap", "repeat"].iter().any(|name| param.path.ends_with(name));
    offered && !is_cap && param.value != 0.0 && nudged(param) != param.value
}

/// A tenth more, or at its limit a tenth less. A whole number too small to move by about a tenth stays.
fn nudged(param: &Param) -> f64 {
    let rounded = |value: f64| param.bounds.clamp(format!("{value:.9e}").parse().unwrap_or(value));
    let more = param.value * (1.0 + NUDGE);
    rounded(if more <= param.bounds.max { more } else { param.value * (1.0 - NUDGE) })
}

fn influence(param: &Param, to: f64, base: &Batch, changed: &Batch, tests: usize) -> Influence {
    let wins = batch::pair(base.kept(), changed.kept());
    let lives = Mean::of(base.kept().iter().zip(changed.kept()).map(|(old, new)| new.lives as f64 - old.lives as f64));
    let scale = NUDGE / (to / param.value - 1.0);
    let scaled = |estimate: Estimate| {
        let Estimate { value, low, high } = estimate.map(|change| change * scale);
        Estimate { value, low: low.min(high), high: low.max(high) }
    };
    Influence {
        path: param.path.clone(),
        from: param.value,
        to,
        runs: wins.pairs,
        win_rate: scaled(wins.change()),
        lives: scaled(lives.estimate()),
        significant: wins.p_value() < SIGNIFICANCE / tests as f64 || lives.is_real_among(tests),
    }
}

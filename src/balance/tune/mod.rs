//! Searches chosen parameters for the smallest change that meets a level's targets.
//!
//! Each round plays the level, learns from a few more games how each target follows each parameter, and steps to the
//! least change that would meet them all. The smaller the step, the more games the next round plays.

mod dial;
mod least_change;
mod search;
mod slopes;
mod trial;
mod wave_setting;

pub use wave_setting::WaveSetting;

/// Enough to confirm a win rate to about three points.
pub const USUAL_RUNS: u64 = 800;

use super::Halt;
use super::batch::Sample;
use super::sweep::Span;
use super::verify::{Panel, Reading, Subject};
use crate::bots::Progress;
use crate::level::{Level, Targets, WinRateTarget, params};
use dial::Dial;
use serde::Serialize;
use trial::{Bench, Trial};

/// How far either way a single wanted win rate may be missed.
const RATE_TOLERANCE: f64 = 0.04;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Tuning {
    /// Whether every target was met on seeds that the search had not seen. If not, the rest is the nearest found.
    pub met: bool,
    pub changes: Vec<Adjustment>,
    pub before: Vec<Reading>,
    pub after: Vec<Reading>,
    /// The first of the fresh seeds that gave `after`.
    pub confirmed_from_seed: u64,
    pub conflict: Option<Conflict>,
    /// The paths of the parameters that went as far as they may, and still left a target missed.
    pub at_limit: Vec<String>,
    /// False for the best so far of a search that goes on, or was cancelled.
    #[serde(skip)]
    pub is_finished: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Adjustment {
    pub path: String,
    pub before: f64,
    pub after: f64,
}

/// Targets that pull opposite ways, by their places in `after`, from 0.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Conflict {
    pub want_easier: Vec<usize>,
    pub want_harder: Vec<usize>,
}

impl Tuning {
    fn new(bench: &Bench, before: &[Reading], best: &Trial, is_finished: bool) -> Self {
        let met = is_finished && best.is_met();
        let turned = || bench.dials.iter().zip(best.values.iter().copied());
        let changes = turned().filter(|(dial, value)| dial.original != *value);
        let changes = changes.map(|(dial, after)| Adjustment { path: dial.path.clone(), before: dial.original, after });
        let at_limit = turned().filter(|(dial, value)| !best.is_met() && [dial.low, dial.high].contains(value));
        Self {
            met,
            changes: changes.collect(),
            before: before.to_vec(),
            after: best.readings.clone(),
            confirmed_from_seed: best.sample.seed,
            conflict: Conflict::of(best),
            at_limit: at_limit.filter(|(dial, value)| dial.original != *value).map(|it| it.0.path.clone()).collect(),
            is_finished,
        }
    }

    pub fn apply(&self, level: &mut Level) -> Result<(), String> {
        self.changes.iter().try_for_each(|change| params::set(level, &change.path, change.after))
    }
}

impl Conflict {
    /// On each side, those that are missed, or else those that have no room to give.
    fn of(trial: &Trial) -> Option<Self> {
        let side = |sign: f64| {
            // Every other figure rises as the level gets easier.
            let follows_ease = |&at: &usize| !matches!(trial.readings[at].subject, Subject::Needed { .. });
            let pressed =
                (0..trial.readings.len()).filter(follows_ease).filter(|&at| trial.figures[at].miss() * sign > 0.0);
            let (met, missed): (Vec<_>, Vec<_>) = pressed.partition(|&at| trial.readings[at].met);
            if missed.is_empty() { met } else { missed }
        };
        let (want_easier, want_harder) = (side(-1.0), side(1.0));
        let is_conflict = !want_easier.is_empty() && !want_harder.is_empty();
        Some(Self { want_easier, want_harder }).filter(|conflict| is_conflict && conflict.is_unsettled(trial))
    }

    fn is_unsettled(&self, trial: &Trial) -> bool {
        self.want_easier.iter().chain(&self.want_harder).any(|&at| !trial.readings[at].met)
    }
}

/// Targets that ask only for one win rate, of each of these bots.
pub fn win_rate_targets<'a>(level: &Level, bots: impl IntoIterator<Item = &'a str>, rate: f64) -> Targets {
    let [min, max] = [-RATE_TOLERANCE, RATE_TOLERANCE].map(|off| (((rate + off) * 1e6).round() / 1e6).clamp(0.0, 1.0));
    let win_rates = bots.into_iter().map(|bot| WinRateTarget { bot: bot.to_owned(), min, max }).collect();
    Targets { win_wave: level.targets.win_wave, win_rates, ..Targets::default() }
}

/// `sample` gives the first seed, and the size of the batches that confirm a result. `tell` hears of the best so far,
/// after each round.
pub fn tune(
    level: &Level,
    spans: &[Span],
    panel: &Panel,
    sample: Sample,
    progress: &Progress,
    tell: &dyn Fn(Tuning),
) -> Result<Tuning, Halt> {
    if !level.targets.has_tests() {
        return Err(Halt::Refused("the level has no targets to tune for".into()));
    }
    let dials = Dial::all(level, spans)?;
    // The games that give any win rate to within the precision.
    let runs = sample
        .precision
        .map_or(sample.runs, |within| sample.runs.min((super::stats::Z / 2.0 / within).powi(2).ceil() as u64));
    let sample = Sample::new(sample.seed, runs);
    search::run(&Bench { level, dials: &dials, panel, sample, progress, waived: None }, tell)
}

//! Searches chosen parameters for the smallest change that meets a level's targets.

mod dial;
mod score;
mod search;

use super::Halt;
use super::batch::Sample;
use super::sweep::Span;
use super::verify::{Panel, Reading, verify};
use crate::bots::Progress;
use crate::level::{Level, Targets, WinRateTarget, params};
use dial::Dial;
use score::{Score, Scorer};
use search::Search;
use serde::Serialize;

/// How far either way a single wanted win rate may be missed.
const RATE_TOLERANCE: f64 = 0.04;
/// Each try searches on seeds of its own, and is confirmed on others, this far apart.
const SEED_BLOCK: u64 = 1 << 32;
const TRIES: u64 = 4;
/// Enough to show where a level stands. One that seems to need no change is played in full.
const GLANCE: u64 = 200;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Tuning {
    /// Whether every target was met on seeds that the search never saw. If not, the rest is the nearest found.
    pub met: bool,
    pub changes: Vec<Adjustment>,
    pub before: Vec<Reading>,
    pub after: Vec<Reading>,
    /// The first of the fresh seeds that gave `after`.
    pub confirmed_from_seed: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Adjustment {
    pub path: String,
    pub before: f64,
    pub after: f64,
}

impl Tuning {
    pub fn apply(&self, level: &mut Level) -> Result<(), String> {
        self.changes.iter().try_for_each(|change| params::set(level, &change.path, change.after))
    }
}

/// Targets that ask only for one win rate, of each of these bots.
pub fn win_rate_targets<'a>(level: &Level, bots: impl IntoIterator<Item = &'a str>, rate: f64) -> Targets {
    let [min, max] = [-RATE_TOLERANCE, RATE_TOLERANCE].map(|off| (((rate + off) * 1e6).round() / 1e6).clamp(0.0, 1.0));
    let win_rates = bots.into_iter().map(|bot| WinRateTarget { bot: bot.to_owned(), min, max }).collect();
    Targets { win_wave: level.targets.win_wave, win_rates, ..Targets::default() }
}

fn expand(level: &Level, span: &Span) -> Result<Vec<Span>, String> {
    Ok(params::expand(level, &span.path)?.into_iter().map(|path| Span { path, ..span.clone() }).collect())
}

/// `sample` gives the first seed, and the size of the batches that confirm a result.
pub fn tune(level: &Level, spans: &[Span], panel: &Panel, sample: Sample, progress: &Progress) -> Result<Tuning, Halt> {
    if !level.targets.has_tests() {
        return Err(Halt::Refused("the level has no targets to tune for".into()));
    }
    let mut dials: Vec<Dial> = Vec::new();
    for span in spans.iter().map(|span| expand(level, span)).collect::<Result<Vec<_>, _>>()?.concat() {
        if dials.iter().any(|dial| dial.path == span.path) {
            return Err(format!("{} is varied twice", span.path).into());
        }
        dials.push(Dial::new(level, &span)?);
    }
    let fresh = |block: u64| Sample { seed: sample.seed.wrapping_add(block * SEED_BLOCK), ..sample };
    let mut before = verify(level, panel, Sample { runs: sample.runs.min(GLANCE), ..sample }, progress)?;
    if sample.runs > GLANCE && before.iter().all(|reading| reading.met) {
        before = verify(level, panel, sample, progress)?;
    }
    let result = |values: &[f64], after: Vec<Reading>, seed| {
        let moved = dials.iter().zip(values).filter(|(dial, value)| dial.original != **value);
        let changes = moved.map(|(dial, &after)| Adjustment { path: dial.path.clone(), before: dial.original, after });
        let met = after.iter().all(|reading| reading.met);
        Tuning { met, changes: changes.collect(), before: before.clone(), after, confirmed_from_seed: seed }
    };
    let mut values: Vec<_> = dials.iter().map(Dial::start).collect();
    let mut nearest =
        dials.iter().all(|dial| dial.start() == dial.original).then(|| result(&values, before.clone(), sample.seed));
    let mut known = None;
    for attempt in 0..TRIES {
        if nearest.as_ref().is_some_and(|tuning| tuning.met) {
            break;
        }
        // A result that fresh seeds did not bear out was a lucky one. The next try goes on from what they showed, and
        // the last ones look at more games.
        let searched = Sample::new(fresh(2 * attempt).seed, (sample.runs.min(10_000) / 2).max(1) << (attempt / 2));
        let found = Search::new(Scorer::new(level, &dials, panel, searched, progress)).run(values, known)?;
        let confirming = fresh(2 * attempt + 1);
        let after = verify(&dial::turned(level, &dials, &found.values)?, panel, confirming, progress)?;
        let distance = |readings: &[Reading]| score::distance(level, readings);
        let out_of_reach = !found.score.is_near();
        known = Some(Score::of(level, &after));
        if nearest.as_ref().is_none_or(|tuning| distance(&after) < distance(&tuning.after)) {
            nearest = Some(result(&found.values, after, confirming.seed));
        }
        if out_of_reach {
            break;
        }
        values = found.values;
    }
    Ok(nearest.expect("the first try gives a result"))
}

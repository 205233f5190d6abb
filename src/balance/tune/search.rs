//! The rounds of a tuning, and when they end.

use super::dial::Dial;
use super::least_change::Problem;
use super::slopes::Knob;
use super::trial::{Bench, Figure, Trial, beyond};
use super::{Conflict, Tuning};
use crate::balance::Halt;
use crate::balance::batch::Sample;
use crate::balance::verify::Reading;

/// Each round plays seeds of its own, this far apart.
const SEED_BLOCK: u64 = 1 << 32;
/// After this many rounds, every one plays a full batch. After the second number of those, the best has to do.
const MOST_ROUGH_ROUNDS: u64 = 10;
const MOST_FULL_ROUNDS: u32 = 4;
/// Enough to show where a level stands, and to give a slope.
const GLANCE: u64 = 200;
const LEAST_RUNS: u64 = 64;
/// A step that should move a figure by this many units is followed by a third of a batch, or by an eighth.
const MEDIUM_STEP: f64 = 2.0;
const LONG_STEP: f64 = 5.0;
/// The error of a forecast, as a share of the change that it foresees, and in units for any change at all.
const SLOPE_ERROR: f64 = 0.3;
const JITTER: f64 = 0.15;
/// In standard errors: a result so far from the forecast that the slopes must be wrong.
const SURPRISE: f64 = 3.0;
/// The share of the work that the progress bar takes to be left after each round, since their number is not known.
const LEFT_A_ROUND: f64 = 0.87;
/// A figure is known once earlier rounds have cut its variance to this share, or it is this many standard errors in range.
const WELL_POOLED: f64 = 0.6;
const WELL_INSIDE: f64 = 2.4;
/// A curve is jagged where the positions of two neighbouring waves are this far apart, which is a factor of 1.5.
const JAG: f64 = 0.4;

struct Search<'a> {
    bench: &'a Bench<'a>,
    knobs: Vec<Knob>,
    slopes: Vec<Vec<f64>>,
    has_slopes: bool,
    here: Trial,
    /// The figures of `here`, pooled with what earlier rounds foretold of them.
    pooled: Vec<Figure>,
}

/// Where to go next, and what should be found there.
struct Step {
    values: Vec<f64>,
    forecast: Vec<Figure>,
    /// The largest change that it should make to a figure that is not deep inside its range.
    length: f64,
}

struct Found {
    /// The readings before any change.
    before: Vec<Reading>,
    best: Trial,
    /// The best trial's, or else the latest on the way that it leaves unsettled. It may meet one side with room to spare.
    conflict: Option<Conflict>,
}

pub(super) fn run(bench: &Bench, tell: &dyn Fn(Tuning)) -> Result<Tuning, Halt> {
    let mut left = 1.0;
    bench.progress.set_share(0.0);
    let Found { before, mut best, conflict } = search(bench, &mut left, tell)?;
    // A target that the others rule out can wreck the curve for the sake of a slightly nearer miss, so it is given up.
    if conflict.is_some() && is_jagged(bench.dials, &best.values) {
        tell(Tuning::new(bench, &before, &best, false));
        let miss = |at: &usize| best.figures[*at].miss().abs();
        let waived = (0..best.figures.len()).max_by(|a, b| miss(a).total_cmp(&miss(b)));
        let smooth = search(&Bench { waived, ..*bench }, &mut left, &|_| {})?.best;
        best = bench.play(smooth.values, smooth.sample)?;
    }
    // The second search presses on no other target, and so would not show why one was given up.
    let tuning = Tuning::new(bench, &before, &best, true);
    Ok(Tuning { conflict: tuning.conflict.or(conflict.filter(|_| !tuning.met)), ..tuning })
}

fn is_jagged(dials: &[Dial], values: &[f64]) -> bool {
    let turned: Vec<_> = dials.iter().zip(values).filter(|(dial, _)| dial.wave.is_some()).collect();
    let position = |(dial, &value): (&Dial, &f64)| dial.position(value);
    turned.windows(2).any(|pair| (position(pair[0]) - position(pair[1])).abs() > JAG)
}

/// `left` is the share of the progress bar that is still empty.
fn search(bench: &Bench, left: &mut f64, tell: &dyn Fn(Tuning)) -> Result<Found, Halt> {
    let (full, dials) = (bench.sample.runs, bench.dials);
    let sample =
        |round: u64, runs: u64| Sample::new(bench.sample.seed.wrapping_add(round * SEED_BLOCK), runs.min(full));
    let left_at_first = *left;
    let mut here = bench.play(dials.iter().map(|dial| dial.original).collect(), sample(0, GLANCE))?;
    if here.is_met() && here.sample.runs < full {
        here = bench.play(here.values, sample(0, full))?;
    }
    let (before, start): (_, Vec<_>) = (here.readings.clone(), dials.iter().map(Dial::start).collect());
    if start != here.values {
        here = bench.play(start, sample(0, GLANCE))?;
    }
    let (slopes, pooled) = (vec![vec![0.0; dials.len()]; before.len()], here.figures.clone());
    let mut search = Search { bench, knobs: Knob::all(dials), slopes, has_slopes: false, here: here.clone(), pooled };
    let (mut nearest, mut confirmed, mut conflict, mut full_rounds) = (here, None::<Trial>, None, 0);
    for round in 1.. {
        let here = &search.here;
        if here.distance() < nearest.distance() {
            nearest = here.clone();
        }
        conflict = Conflict::of(here).or(conflict);
        let is_full = here.sample.runs == full;
        if is_full {
            // A small batch is always full, and still needs its rounds to get near.
            full_rounds += u32::from(round > MOST_ROUGH_ROUNDS || search.has_slopes);
            if here.is_met() && search.is_sure() && (round == 1 || search.has_slopes) {
                return Ok(Found { before, best: search.here, conflict: None });
            }
            let rank = |trial: &Trial| (!trial.is_met(), trial.distance());
            confirmed = confirmed.take().filter(|best| rank(best) < rank(here)).or_else(|| Some(here.clone()));
        }
        if full_rounds >= MOST_FULL_ROUNDS {
            break;
        }
        *left = left_at_first * LEFT_A_ROUND.powi(round as i32 + 2 * full_rounds as i32);
        bench.progress.set_share(1.0 - *left);
        tell(Tuning::new(bench, &before, confirmed.as_ref().filter(|best| best.is_met()).unwrap_or(&nearest), false));
        let step = search.plan()?;
        if is_full && step.is_hopeless() {
            break;
        }
        let runs = match step.length {
            _ if round >= MOST_ROUGH_ROUNDS => full,
            LONG_STEP.. => full / 8,
            MEDIUM_STEP.. => full / 3,
            _ => full,
        };
        if !search.take(step, sample(round, runs.max(LEAST_RUNS)))? && round >= 2 * MOST_ROUGH_ROUNDS {
            break;
        }
    }
    let best = confirmed.filter(|best| best.is_met() || best.distance() <= nearest.distance());
    let best = match best {
        Some(best) => best,
        None => bench.play(nearest.values, sample(3 * MOST_ROUGH_ROUNDS, full))?,
    };
    let conflict = Conflict::of(&best).or(conflict.filter(|conflict| conflict.is_unsettled(&best)));
    Ok(Found { before, best, conflict })
}

impl Step {
    /// Whether it gains next to nothing, and still leaves a target clearly missed.
    fn is_hopeless(&self) -> bool {
        let is_missed = |figure: &Figure| beyond(figure.value, figure.range).abs() > figure.variance.sqrt();
        self.length < MEDIUM_STEP / 2.0 && self.forecast.iter().any(is_missed)
    }
}

impl Search<'_> {
    fn is_safe(&self) -> bool {
        self.pooled.iter().all(|figure| beyond(figure.value, figure.safe) == 0.0)
    }

    /// Whether fresh games will stay in range. A narrow range leaves so little margin that one batch cannot tell.
    fn is_sure(&self) -> bool {
        let is_known = |(pooled, own): (&Figure, &Figure)| {
            let margin = (pooled.value - pooled.range[0]).min(pooled.range[1] - pooled.value);
            pooled.variance < WELL_POOLED * own.variance || margin >= WELL_INSIDE * own.variance.sqrt()
        };
        self.is_safe() && self.pooled.iter().zip(&self.here.figures).all(is_known)
    }

    fn plan(&mut self) -> Result<Step, Halt> {
        let (dials, here) = (self.bench.dials, &self.here);
        let stay = Step { values: here.values.clone(), forecast: self.pooled.clone(), length: 0.0 };
        let is_untouched = dials.iter().zip(&here.values).all(|(dial, &value)| dial.start() == value);
        if self.is_safe() && (self.has_slopes || is_untouched) {
            return Ok(stay);
        }
        if !self.has_slopes {
            let runs = here.sample.runs.min(GLANCE);
            self.knobs.iter_mut().try_for_each(|knob| knob.probe(self.bench, here, runs, &mut self.slopes))?;
        }
        let problem =
            Problem { dials, knobs: &self.knobs, values: &here.values, figures: &self.pooled, slopes: &self.slopes };
        let values = problem.solve();
        if values == here.values {
            return Ok(stay);
        }
        let [from, to] = [&here.values, &values].map(|values| problem.positions(values));
        let steps: Vec<_> = to.iter().zip(from).map(|(to, from)| to - from).collect();
        let foresee = |(figure, row): (&Figure, &Vec<f64>)| {
            let parts = || row.iter().zip(&steps).map(|(slope, step)| slope * step);
            let shift: f64 = parts().sum();
            let doubt =
                (shift * shift).max(parts().map(|part| part * part).sum()) * SLOPE_ERROR.powi(2) + JITTER.powi(2);
            Figure { value: figure.value + shift, variance: figure.variance + doubt, ..*figure }
        };
        let forecast: Vec<_> = self.pooled.iter().zip(&self.slopes).map(foresee).collect();
        let is_deep =
            |figure: &Figure| [-LONG_STEP, LONG_STEP].iter().all(|off| beyond(figure.value + off, figure.aim) == 0.0);
        let pairs = self.pooled.iter().zip(&forecast).filter(|(now, then)| !is_deep(now) || !is_deep(then));
        let length = pairs.map(|(now, then)| (then.value - now.value).abs()).fold(0.0, f64::max);
        self.knobs.iter_mut().for_each(|knob| knob.note_step(&steps));
        Ok(Step { values, forecast, length })
    }

    /// False if the level cannot be played there.
    fn take(&mut self, step: Step, sample: Sample) -> Result<bool, Halt> {
        let Some(trial) = self.bench.try_play(step.values, sample)? else {
            self.knobs.iter_mut().for_each(Knob::distrust);
            self.has_slopes = true;
            return Ok(false);
        };
        let is_surprise = |(foreseen, found): &(&Figure, &Figure)| {
            (found.value - foreseen.value).abs() > SURPRISE * (found.variance + foreseen.variance).sqrt()
        };
        let pool = |pair @ (foreseen, found): (&Figure, &Figure)| {
            let weight = if is_surprise(&pair) { 0.0 } else { found.variance / (found.variance + foreseen.variance) };
            Figure {
                value: found.value + weight * (foreseen.value - found.value),
                variance: found.variance * (1.0 - weight),
                ..*found
            }
        };
        let pairs = || step.forecast.iter().zip(&trial.figures);
        self.has_slopes = step.length < MEDIUM_STEP && !pairs().any(|pair| is_surprise(&pair) && pair.1.miss() != 0.0);
        self.pooled = pairs().map(pool).collect();
        self.here = trial;
        Ok(true)
    }
}

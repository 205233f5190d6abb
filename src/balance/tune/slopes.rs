//! How each target follows each parameter, from a few games with the parameter turned.
//!
//! A number that every wave has is turned in all waves at once, and the lives that each wave took tell which of them
//! made the difference. So many waves cost no more batches than one.

use super::dial::Dial;
use super::trial::{Bench, Figure, Trial};
use crate::balance::Halt;
use crate::balance::batch::Sample;
use crate::balance::verify::{Reading, Subject};
use crate::level::schedule;

/// How far a knob is first turned, and the least, as a dial's position.
const FIRST_REACH: f64 = 0.2;
const LEAST_REACH: f64 = 0.04;
/// A turn that shows nothing is made this many times as far.
const WIDENING: f64 = 3.0;
/// In standard errors: a change that is more than noise, and one that gives a good slope.
const NOTABLE: f64 = 2.0;
const CLEAR: f64 = 5.0;
/// A slope is trusted for this many times the turn that gave it.
const TRUST: f64 = 2.0;
/// A step that breaks the level divides that trust by this.
const DISTRUST: f64 = 3.0;
/// The next turn is this share of the last step, and less if that went back, since the target then lies within it.
const REACH_AHEAD: f64 = 0.7;
const REACH_BACK: f64 = 0.35;
/// The least that a figure is taken to move as all waves' position rises by 1, in the units of a [`Figure`]. Tougher
/// waves move it in the end, even where a small turn shows nothing.
const LEAST_SHARE_SLOPE: f64 = 10.0;
const LEAST_LIVES_SLOPE: f64 = 3.0;
const LEAST_HEADROOM_SLOPE: f64 = 7.0;
/// With more parameters than this, those of one pattern are turned together.
const MOST_KNOBS: usize = 6;
/// A wave that costs no lives would, if it were tough enough. This is the toll, as a share of the lives, that all waves
/// together are taken to gain as their position rises by 1.
const LATENT_TOLL: f64 = 0.5;

/// Dials that are turned together.
pub(super) struct Knob {
    pub dials: Vec<usize>,
    /// How far its dials may go in one step. 0 if it seems to do nothing.
    pub trust: f64,
    reach: f64,
    /// The reach that would give a good slope.
    clear_reach: f64,
    /// The way in which it last moved.
    heading: f64,
}

impl Knob {
    pub fn all(dials: &[Dial]) -> Vec<Self> {
        let mut knobs: Vec<Self> = Vec::new();
        let is_crowded = dials.iter().filter(|dial| dial.wave.is_none()).count() > MOST_KNOBS;
        for (index, dial) in dials.iter().enumerate() {
            let joins =
                |knob: &&mut Self| (is_crowded || dial.wave.is_some()) && dials[knob.dials[0]].family == dial.family;
            match knobs.iter_mut().find(joins) {
                Some(knob) => knob.dials.push(index),
                None => knobs.push(Self {
                    dials: vec![index],
                    trust: 0.0,
                    reach: FIRST_REACH,
                    clear_reach: 0.0,
                    heading: 0.0,
                }),
            }
        }
        knobs
    }

    /// The next turn suits the size of this step, and is shorter if the step went back on the last.
    pub fn note_step(&mut self, steps: &[f64]) {
        let longest =
            self.dials.iter().map(|&dial| steps[dial]).max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0);
        if self.trust > 0.0 {
            let share = if longest * self.heading < 0.0 { REACH_BACK } else { REACH_AHEAD };
            self.reach = (share * longest.abs()).max(self.clear_reach).max(LEAST_REACH);
            self.heading = longest;
        }
    }

    /// For a step that led to a level that cannot be played.
    pub fn distrust(&mut self) {
        self.trust /= DISTRUST;
    }

    /// Writes its dials' slopes, by target and then by dial.
    pub fn probe(&mut self, bench: &Bench, here: &Trial, runs: u64, slopes: &mut [Vec<f64>]) -> Result<(), Halt> {
        slopes.iter_mut().for_each(|row| self.dials.iter().for_each(|&dial| row[dial] = 0.0));
        self.trust = 0.0;
        let Some(turn) = self.find_turn(bench, here, Sample { runs, ..here.sample })? else { return Ok(()) };
        self.trust = TRUST * turn.distance.abs().max(self.reach);
        self.clear_reach = turn.distance.abs() * (CLEAR / turn.clarity).min(1.0);
        let changes = || here.figures.iter().zip(&turn.trial.figures).map(|(a, b)| (b.value - a.value, noise(a, b)));
        let eases = changes().map(|(change, noise)| change / noise).sum::<f64>() * turn.distance > 0.0;
        let (first, waves) = (&bench.dials[self.dials[0]], schedule::waves(bench.level));
        let rows: Vec<_> = waves.iter().take(bench.level.judged_waves() as usize).map(|wave| wave.row).collect();
        for ((reading, (change, noise)), row) in here.readings.iter().zip(changes()).zip(slopes) {
            let mut slope = change / turn.distance;
            let mut weights = vec![1.0; self.dials.len()];
            if first.wave.is_some() {
                let by_row = row_weights(bench, reading, first.pays, &rows, [here, &turn.trial], turn.distance);
                weights =
                    self.dials.iter().map(|&dial| bench.dials[dial].wave.map_or(0.0, |row| by_row[row])).collect();
            }
            if let Some(least) = least_slope(reading).filter(|_| first.wave.is_some() && !first.pays) {
                slope = if eases { slope.max(least) } else { slope.min(-least) };
            } else if change.abs() < noise {
                slope = 0.0;
            }
            let total = weights.iter().sum::<f64>().max(f64::MIN_POSITIVE);
            self.dials.iter().zip(weights).for_each(|(&dial, weight)| row[dial] = slope * (weight / total));
        }
        Ok(())
    }

    /// The nearest turn that shows something, and if it can, one towards the targets.
    fn find_turn(&mut self, bench: &Bench, here: &Trial, sample: Sample) -> Result<Option<Turn>, Halt> {
        let is_on_target = here.figures.iter().all(|figure| figure.miss() == 0.0);
        let position = |dial: usize| bench.dials[dial].position(here.values[dial]);
        // On target, what is left to learn is how much of the change can be taken back.
        let first_side = match is_on_target {
            true => -self.dials.iter().map(|&dial| position(dial)).sum::<f64>().signum(),
            false => self.heading.signum(),
        };
        let mut last = [here.values.clone(), here.values.clone()];
        loop {
            let (mut adverse, mut has_room) = (None, false);
            for (side, last) in [first_side, -first_side].into_iter().zip(&mut last) {
                let mut values = here.values.clone();
                for &dial in &self.dials {
                    let wanted = position(dial) + side * self.reach;
                    values[dial] = bench.dials[dial].value_at(wanted);
                    has_room |= bench.dials[dial].positions().contains(&wanted);
                }
                if std::mem::replace(last, values.clone()) == values {
                    continue;
                }
                let moves = self.dials.iter().map(|&dial| bench.dials[dial].position(values[dial]) - position(dial));
                let distance = moves.sum::<f64>() / self.dials.len() as f64;
                let Some(trial) = bench.try_play(values, sample)? else { continue };
                let pairs =
                    || here.figures.iter().zip(&trial.figures).filter(|(it, _)| is_on_target || it.miss() != 0.0);
                let clarity = pairs().map(|(a, b)| (b.value - a.value).abs() / noise(a, b)).fold(0.0, f64::max);
                let helps = pairs().map(|(a, b)| a.miss() * (b.value - a.value)).sum::<f64>() <= 0.0;
                match clarity >= NOTABLE {
                    true if helps => return Ok(Some(Turn { trial, distance, clarity })),
                    true => adverse = Some(Turn { trial, distance, clarity }),
                    false => {}
                }
            }
            if adverse.is_some() || !has_room {
                return Ok(adverse);
            }
            self.reach *= WIDENING;
        }
    }
}

struct Turn {
    trial: Trial,
    /// The mean change in the dials' positions.
    distance: f64,
    /// The largest change in a figure that matters, in standard errors.
    clarity: f64,
}

fn noise(one: &Figure, other: &Figure) -> f64 {
    (one.variance + other.variance).sqrt()
}

fn least_slope(reading: &Reading) -> Option<f64> {
    match reading.subject {
        Subject::WinRate | Subject::Stars { .. } => Some(LEAST_SHARE_SLOPE),
        Subject::Lives { .. } => Some(LEAST_LIVES_SLOPE),
        Subject::Headroom { .. } => Some(LEAST_HEADROOM_SLOPE),
        Subject::Needed { .. } => None,
    }
}

/// How much each wave row has to do with a reading. `rows` gives the row of each judged wave.
fn row_weights(
    bench: &Bench,
    reading: &Reading,
    pays: bool,
    rows: &[usize],
    trials: [&Trial; 2],
    distance: f64,
) -> Vec<f64> {
    let summaries = trials.map(|trial| trial.summaries.iter().find(|summary| summary.player == reading.bot));
    let toll = |wave: usize| {
        let [before, after] = summaries.map(|summary| {
            let (runs, row) =
                summary.map(|summary| (summary.runs, &summary.waves[wave])).filter(|it| it.1.reached > 0)?;
            Some(row.lives_lost * runs as f64 / row.reached as f64)
        });
        let latent = LATENT_TOLL * bench.level.economy.lives as f64 / rows.len() as f64;
        let change = before.zip(after).map_or(0.0, |(before, after)| ((after - before) / distance).abs());
        latent + change + before.or(after).unwrap_or(0.0)
    };
    let end = match reading.subject {
        Subject::Lives { wave } | Subject::Headroom { wave } => wave as usize,
        _ => rows.len(),
    };
    let mut weights = vec![0.0; bench.level.waves.len()];
    for (wave, &row) in rows.iter().enumerate().take(end) {
        weights[row] += match reading.subject {
            // Gold helps with the waves after it.
            _ if pays => f64::from(wave + 1 < end),
            Subject::Headroom { .. } => f64::from(wave + 1 == end),
            _ => toll(wave),
        };
    }
    weights
}

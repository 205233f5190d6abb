//! The level played with some values, and where that leaves each target.

use super::dial::{self, Dial};
use crate::balance::Halt;
use crate::balance::batch::Sample;
use crate::balance::stats::Z;
use crate::balance::summary::Summary;
use crate::balance::verify::{self, Panel, Reading, Subject};
use crate::bots::Progress;
use crate::level::Level;

/// The tuner aims this many standard errors inside a range, and settles for the second. Fresh games then stay inside.
const AIM_MARGIN: f64 = 3.0;
const SAFE_MARGIN: f64 = 2.0;
/// The same as shares of the way to the range's middle, which a narrow range has to do with.
const MOST_AIM: f64 = 0.9;
const MOST_SAFE: f64 = 0.7;
/// A figure that does not vary yet may do so once it is moved.
const LEAST_AIM: f64 = 0.2;
/// That is a share of no more than this much of the figure's whole span, or a wide range would ask for needless change.
const MOST_ROOM: f64 = 0.1;
/// A share stuck at 0% or 100% shows no way out, so the waves and lives left move it by up to this many units.
const STUCK_RANGE: f64 = 15.0;

/// The units in a step of 1 in a share's log odds, in all of the lives, in a factor of e on a headroom, and in a strength of 1.
const ODDS_UNITS: f64 = 5.0;
const LIVES_UNITS: f64 = 20.0;
const HEADROOM_UNITS: f64 = 10.0;
const STRENGTH_UNITS: f64 = 20.0;
/// A share that was never seen is taken to be its interval's end divided by this.
const UNSEEN: f64 = 6.0;

/// All that is the same in every trial.
pub(super) struct Bench<'a> {
    pub level: &'a Level,
    pub dials: &'a [Dial],
    pub panel: &'a Panel,
    /// The size of a batch that can confirm a result.
    pub sample: Sample,
    pub progress: &'a Progress,
    /// The place of a target that is left out.
    pub waived: Option<usize>,
}

#[derive(Clone)]
pub(super) struct Trial {
    pub values: Vec<f64>,
    pub sample: Sample,
    pub readings: Vec<Reading>,
    /// One for each reading.
    pub figures: Vec<Figure>,
    pub summaries: Vec<Summary>,
}

/// A reading on a scale on which it follows parameters in nearly a straight line, and where one unit is a change that
/// a designer would just notice: about five points of win rate, or a twentieth of the lives.
#[derive(Clone, Copy, Debug)]
pub(super) struct Figure {
    pub value: f64,
    pub variance: f64,
    /// The target's range, drawn in by a margin, and further by another. An end that cannot be passed is infinite.
    pub range: [f64; 2],
    pub safe: [f64; 2],
    pub aim: [f64; 2],
}

pub(super) fn beyond(value: f64, [low, high]: [f64; 2]) -> f64 {
    value - value.max(low).min(high)
}

impl Figure {
    /// Above 0 when it is higher than the tuner aims.
    pub fn miss(&self) -> f64 {
        beyond(self.value, self.aim)
    }

    fn new(bench: &Bench, reading: &Reading, sample: Sample, summary: Option<&Summary>) -> Self {
        let (lives, measured) = (bench.level.economy.lives as f64, reading.measured);
        let is_share = matches!(reading.subject, Subject::WinRate | Subject::Stars { .. });
        let (top, units): (f64, &dyn Fn(f64) -> f64) = match reading.subject {
            Subject::WinRate | Subject::Stars { .. } => (1.0, &|share| {
                let share = share.clamp(1e-4, 1.0 - 1e-4);
                ODDS_UNITS * (share / (1.0 - share)).ln()
            }),
            Subject::Lives { .. } => (lives, &|left| LIVES_UNITS * left / lives),
            Subject::Headroom { .. } => (f64::INFINITY, &|factor| HEADROOM_UNITS * factor.max(0.01).ln()),
            Subject::Needed { .. } => (f64::INFINITY, &|strength| STRENGTH_UNITS * strength),
        };
        let error_at = |end: f64| match is_share {
            true => (end * (1.0 - end) / bench.sample.runs as f64).sqrt(),
            false => measured.half_width() / Z * (sample.runs as f64 / bench.sample.runs as f64).sqrt(),
        };
        let (has_floor, has_ceiling) = (reading.min > 0.0, reading.max < top);
        let room = (reading.max - reading.min) / 2.0;
        let drawn_in = |errors: f64, least: f64, most: f64| {
            let margin =
                |end: f64| (errors * error_at(end)).max(least * room.min(MOST_ROOM * top).min(end)).min(most * room);
            [
                if has_floor { units(reading.min + margin(reading.min)) } else { f64::NEG_INFINITY },
                if has_ceiling { units(reading.max - margin(reading.max)) } else { f64::INFINITY },
            ]
        };
        let (value, error) = match summary.filter(|_| is_share) {
            Some(summary) if measured.value == 0.0 => {
                (units(measured.high / UNSEEN) - STUCK_RANGE * (1.0 - ease(summary, lives)), 1.0)
            }
            Some(summary) if measured.value == 1.0 => {
                (units(1.0 - (1.0 - measured.low) / UNSEEN) + STUCK_RANGE * ease(summary, lives), 1.0)
            }
            _ => (units(measured.value), (units(measured.high) - units(measured.low)) / (2.0 * Z)),
        };
        Self {
            value,
            variance: (error * error).max(1e-3),
            range: drawn_in(0.0, 0.0, 0.0),
            safe: drawn_in(SAFE_MARGIN, 0.0, MOST_SAFE),
            aim: drawn_in(AIM_MARGIN, LEAST_AIM, MOST_AIM),
        }
    }
}

/// From 0 to 1: how much of the level's waves and lives the games had to their credit.
fn ease(summary: &Summary, lives: f64) -> f64 {
    let cleared = summary.waves.iter().map(|wave| wave.cleared).sum::<u64>() as f64 / summary.runs as f64;
    (cleared / summary.waves.len() as f64 + summary.lives.mean / lives) / 2.0
}

impl Bench<'_> {
    pub fn play(&self, values: Vec<f64>, sample: Sample) -> Result<Trial, Halt> {
        let level = dial::turned(self.level, self.dials, &values)?;
        let (mut readings, summaries) = verify::measure(&level, self.panel, sample, self.progress)?;
        if let Some(waived) = self.waived {
            readings.remove(waived);
        }
        let figure = |reading: &Reading| {
            Figure::new(self, reading, sample, summaries.iter().find(|summary| summary.player == reading.bot))
        };
        Ok(Trial { values, sample, figures: readings.iter().map(figure).collect(), readings, summaries })
    }

    /// `None` for values with which the level cannot be played.
    pub fn try_play(&self, values: Vec<f64>, sample: Sample) -> Result<Option<Trial>, Halt> {
        match self.play(values, sample) {
            Err(Halt::Refused(_)) => Ok(None),
            trial => trial.map(Some),
        }
    }
}

impl Trial {
    pub fn is_met(&self) -> bool {
        self.readings.iter().all(|reading| reading.met)
    }

    /// How far it may well be from the targets. Few games count against it, so that luck does not pass for progress.
    pub fn distance(&self) -> f64 {
        let miss = |figure: &Figure| {
            let ends = [-1.0, 1.0].map(|side| beyond(figure.value + side * figure.variance.sqrt(), figure.safe).abs());
            ends[0].max(ends[1])
        };
        self.figures.iter().map(miss).sum()
    }
}

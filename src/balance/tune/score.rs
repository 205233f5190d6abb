//! How far some values are from meeting the targets, from as few games as it takes to tell.

use super::dial::{self, Dial};
use crate::balance::Halt;
use crate::balance::batch::{Batch, Sample};
use crate::balance::summary::Summary;
use crate::balance::verify::{self, Panel, Reading, Subject};
use crate::bots::Progress;
use crate::level::{Level, Targets};

const FIRST_LOOK: u64 = 32;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Score {
    /// 0 once every estimate is safely inside its band.
    pub loss: f64,
    /// Above 0 when the level is on the whole too easy, and below when it is too hard.
    pub lean: f64,
}

impl Score {
    const UNPLAYABLE: Self = Self { loss: f64::INFINITY, lean: f64::NAN };

    pub fn of(level: &Level, readings: &[Reading]) -> Self {
        let mut score = Self::default();
        readings.iter().for_each(|reading| score.count(level, reading, 0.5));
        score
    }

    /// `ease`, from 0 to 1, is how much of the level's waves and lives the games had to their credit.
    fn count(&mut self, level: &Level, reading: &Reading, ease: f64) {
        let miss = miss(level, reading, reading.measured.value, true);
        // A win rate stuck at 0% or 100% shows no way out, but the waves and lives left still do.
        let stuck = if miss > 0.0 { ease } else { 1.0 - ease };
        self.loss += miss * miss * (1.0 + stuck);
        self.lean += miss;
    }

    pub fn is_met(self) -> bool {
        self.loss == 0.0
    }

    /// Whether noise could account for the miss.
    pub fn is_near(self) -> bool {
        self.loss < 0.05 * 0.05
    }
}

/// The whole range of a reading.
fn scale(level: &Level, reading: &Reading) -> f64 {
    if matches!(reading.subject, Subject::Lives { .. }) { level.economy.lives as f64 } else { 1.0 }
}

/// How far a value lies above or below its band, as a share of its range. With `aim`, the band is drawn in by a margin
/// that lets the result hold on other seeds.
fn miss(level: &Level, reading: &Reading, value: f64, aim: bool) -> f64 {
    let scale = scale(level, reading);
    let margin = if aim { (0.3 * (reading.max - reading.min)).min(0.04 * scale) } else { 0.0 };
    let min = if reading.min > 0.0 { reading.min + margin } else { 0.0 };
    let max = if reading.max < scale { reading.max - margin } else { reading.max };
    (value - value.clamp(min.min(max), max)) / scale
}

pub(super) fn distance(level: &Level, readings: &[Reading]) -> f64 {
    readings.iter().map(|reading| miss(level, reading, reading.measured.value, false).powi(2)).sum()
}

pub(super) struct Scorer<'a> {
    pub level: &'a Level,
    pub dials: &'a [Dial],
    panel: &'a Panel,
    pub sample: Sample,
    progress: &'a Progress,
}

impl<'a> Scorer<'a> {
    pub fn new(level: &'a Level, dials: &'a [Dial], panel: &'a Panel, sample: Sample, progress: &'a Progress) -> Self {
        Self { level, dials, panel, sample, progress }
    }

    pub fn score(&self, values: &[f64], targets: &Targets) -> Result<Score, Halt> {
        let level = Level { targets: targets.clone(), ..dial::turned(self.level, self.dials, values)? };
        match self.measure(&level) {
            Err(Halt::Refused(_)) => Ok(Score::UNPLAYABLE),
            score => score,
        }
    }

    fn measure(&self, level: &Level) -> Result<Score, Halt> {
        let mut score = Score::default();
        for bot in level.targets.bots() {
            let summary = self.play(level, bot)?;
            let cleared = summary.waves.iter().map(|wave| wave.cleared).sum::<u64>() as f64 / summary.runs as f64;
            let ease = (cleared / summary.waves.len() as f64 + summary.lives.mean / level.economy.lives as f64) / 2.0;
            verify::bands(level, &summary).iter().for_each(|reading| score.count(level, reading, ease));
        }
        let seeds = (self.sample.runs / 10).clamp(8, 200);
        for reading in verify::needs(level, &self.panel.judge, self.sample.seed, seeds, self.progress)? {
            score.count(level, &reading, 0.0);
        }
        Ok(score)
    }

    /// Stops early once every band is clearly met, or one is clearly missed.
    fn play(&self, level: &Level, bot: &str) -> Result<Summary, Halt> {
        let runner = self.panel.runner(level, bot, self.progress)?;
        let mut batch = Batch::empty(&runner, self.sample.seed);
        loop {
            let stop = (batch.runs() * 2).max(FIRST_LOOK).min(self.sample.runs);
            self.progress.expect(stop - batch.runs());
            batch.extend_to(&runner, stop, self.progress)?;
            let summary = Summary::of(&runner, &batch);
            let ends = |reading: &Reading| {
                [reading.measured.low, reading.measured.high].map(|end| miss(level, reading, end, true))
            };
            let ends: Vec<_> = verify::bands(level, &summary).iter().map(ends).collect();
            let clearly_missed = ends.iter().any(|[low, high]| *low > 0.01 || *high < -0.01);
            let clearly_met = stop > FIRST_LOOK && ends.iter().all(|ends| *ends == [0.0; 2]);
            if clearly_missed || clearly_met || stop == self.sample.runs {
                return Ok(summary);
            }
        }
    }
}

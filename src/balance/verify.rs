//! Measures a level against the targets that it stores.

use super::batch::{Batch, Sample};
use super::breaking_point::Gauge;
use super::insight::{self, Headroom};
use super::stats::Estimate;
use super::summary::{Spread, Summary};
use super::{GameRunner, Halt};
use crate::bots::{Contestant, Progress};
use crate::level::{HeadroomTarget, Level, Persona};
use serde::Serialize;

/// A tower is needed when the strength without it is no more than this.
pub const NEEDED_SHARE: f64 = 0.9;
/// For one normal draw, half the median's 95% interval over the span from the 10th percentile to the 90th: 1.96 × 1.253 / 2.563.
const MEDIAN_ERROR: f64 = 0.96;
/// Half a step between the factors at which headroom is tried. No interval can be finer.
const HALF_A_STEP: f64 = 1.045;

/// Who plays for the targets.
#[derive(Clone, Debug, PartialEq)]
pub struct Panel {
    /// Every bot that a band names.
    pub bots: Vec<Persona>,
    /// Who is to need the needed towers.
    pub judge: Persona,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Subject {
    WinRate,
    Lives {
        wave: u32,
    },
    Stars {
        lives: u64,
    },
    Headroom {
        wave: u32,
    },
    Needed {
        tower: String,
        #[serde(skip)]
        name: String,
    },
}

/// One target, and where the level stands.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reading {
    #[serde(flatten)]
    pub subject: Subject,
    pub bot: String,
    pub min: f64,
    pub max: f64,
    pub measured: Estimate,
    /// Whether the estimate lies in the band.
    pub met: bool,
}

impl Reading {
    fn new(subject: Subject, bot: &str, min: f64, max: f64, measured: Estimate) -> Self {
        Self { subject, bot: bot.to_owned(), min, max, measured, met: (min..=max).contains(&measured.value) }
    }

    /// Whether the interval straddles an end of the band, so that other seeds could give the other verdict.
    pub fn is_close(&self) -> bool {
        [self.min, self.max].iter().any(|&end| self.measured.low < end && end < self.measured.high)
    }
}

pub fn verify(level: &Level, panel: &Panel, sample: Sample, progress: &Progress) -> Result<Vec<Reading>, Halt> {
    Ok(measure(level, panel, sample, progress)?.0)
}

/// With the batch of each bot that a range names.
pub(super) fn measure(
    level: &Level,
    panel: &Panel,
    sample: Sample,
    progress: &Progress,
) -> Result<(Vec<Reading>, Vec<Summary>), Halt> {
    let strays: Vec<_> = level.stray_targets().iter().map(|(path, cause)| format!("{path}: {cause}")).collect();
    if !strays.is_empty() {
        return Err(strays.join("\n").into());
    }
    let (mut readings, mut summaries) = (Vec::new(), Vec::new());
    // A headroom or a breaking point takes several games for each seed.
    let few = Sample::new(sample.seed, (sample.runs / 10).clamp(8, 200));
    progress.expect(sample.known_runs() * level.targets.bots().len() as u64);
    for bot in level.targets.bots() {
        let runner = panel.runner(level, bot, progress)?;
        let summary = Summary::of(&runner, &Batch::play(&runner, sample, progress)?);
        readings.extend(bands(level, &summary));
        readings.extend(headrooms(level, &runner, few, progress)?);
        summaries.push(summary);
    }
    readings.extend(needs(level, &panel.judge, few, progress)?);
    Ok((readings, summaries))
}

impl Panel {
    fn runner(&self, level: &Level, bot: &str, progress: &Progress) -> Result<GameRunner, Halt> {
        let persona = self.bots.iter().find(|persona| persona.name == bot);
        let persona = persona.ok_or_else(|| format!("targets: there is no bot `{bot}`"))?;
        GameRunner::new(level, &Contestant::Bot(persona.clone()), progress)
    }
}

/// The bands that are about this summary's player.
pub fn bands(level: &Level, summary: &Summary) -> Vec<Reading> {
    let (targets, bot) = (&level.targets, &summary.player);
    let rates = targets.win_rates.iter().filter(|target| target.bot == *bot);
    let rates = rates.map(|target| Reading::new(Subject::WinRate, bot, target.min, target.max, summary.win_estimate()));
    let lives = targets.lives.iter().filter(|target| target.bot == *bot).filter_map(|target| {
        let measured = summary.waves.get((target.wave as usize).checked_sub(1)?)?.after.mean_lives();
        Some(Reading::new(Subject::Lives { wave: target.wave }, bot, target.min, target.max, measured))
    });
    let stars = targets.stars.iter().filter(|target| target.bot == *bot).map(|target| {
        let share = stars(summary, target.lives);
        Reading::new(Subject::Stars { lives: target.lives }, bot, target.min, target.max, share)
    });
    rates.chain(lives).chain(stars).collect()
}

/// The share of games that were won with at least these lives.
pub fn stars(summary: &Summary, lives: u64) -> Estimate {
    let kept = summary.final_lives.iter().filter(|&&(left, _)| left >= lives.max(1));
    Estimate::share(kept.map(|(_, games)| games).sum::<u64>().min(summary.wins), summary.runs)
}

fn headrooms(level: &Level, runner: &GameRunner, sample: Sample, progress: &Progress) -> Result<Vec<Reading>, Halt> {
    let targets: Vec<_> = level.targets.headroom.iter().filter(|target| target.bot == runner.name()).collect();
    let waves = if targets.is_empty() { Vec::new() } else { insight::headroom(runner, sample, progress)? };
    let reading = |target: &HeadroomTarget| {
        // A wave that nobody reaches has none.
        let measured = waves.get(target.wave as usize - 1).map(median_headroom).unwrap_or_default();
        Reading::new(Subject::Headroom { wave: target.wave }, &target.bot, target.min, target.max, measured)
    };
    Ok(targets.into_iter().map(reading).collect())
}

/// Headrooms spread about normally by ratio, so the 95% interval of their median follows from their 10th and 90th
/// percentiles.
fn median_headroom(wave: &Headroom) -> Estimate {
    let Spread { p10, p50, p90, .. } = wave.without_leak;
    let ratio = (p90 / p10).powf(MEDIAN_ERROR / (wave.games as f64).sqrt()).max(HALF_A_STEP);
    Estimate { value: p50, low: p50 / ratio, high: p50 * ratio }
}

fn needs(level: &Level, judge: &Persona, sample: Sample, progress: &Progress) -> Result<Vec<Reading>, Halt> {
    if level.targets.needed.is_empty() {
        return Ok(Vec::new());
    }
    let gauge = Gauge::new(level, &Contestant::Bot(judge.clone()), sample.seed, sample.runs, progress)?;
    let with_all = gauge.measure(level)?;
    let reading = |tower: &String| {
        let mut without = level.clone();
        without.banned.push(tower.clone());
        let share = gauge.strength(&without, &gauge.measure(&without)?, &with_all)?;
        let name = level.preset.tower_index(tower).map_or(&**tower, |index| level.preset.towers[index].label()).into();
        Ok(Reading::new(Subject::Needed { tower: tower.clone(), name }, &judge.name, 0.0, NEEDED_SHARE, share))
    };
    level.targets.needed.iter().map(reading).collect()
}

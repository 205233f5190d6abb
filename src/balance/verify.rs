//! Measures a level against the targets that it stores.

use super::batch::{Batch, Sample};
use super::beatable::Gauge;
use super::stats::Estimate;
use super::summary::Summary;
use super::{GameRunner, Halt};
use crate::bots::{Contestant, Progress};
use crate::level::{Level, Persona};
use serde::Serialize;

/// A tower is needed when a player without it beats no more than this share of the hp.
pub const NEEDED_SHARE: f64 = 0.9;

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
    Lives { wave: u32 },
    Needed { tower: String },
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
    let strays: Vec<_> = level.stray_targets().iter().map(|(path, cause)| format!("{path}: {cause}")).collect();
    if !strays.is_empty() {
        return Err(strays.join("\n").into());
    }
    let mut readings = Vec::new();
    progress.expect(sample.known_runs() * level.targets.bots().len() as u64);
    for bot in level.targets.bots() {
        let runner = panel.runner(level, bot, progress)?;
        readings.extend(bands(level, &Summary::of(&runner, &Batch::play(&runner, sample, progress)?)));
    }
    readings.extend(needs(level, &panel.judge, sample.seed, (sample.runs / 10).clamp(8, 200), progress)?);
    Ok(readings)
}

impl Panel {
    pub(super) fn runner(&self, level: &Level, bot: &str, progress: &Progress) -> Result<GameRunner, Halt> {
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
    rates.chain(lives).collect()
}

pub(super) fn needs(
    level: &Level,
    judge: &Persona,
    seed: u64,
    seeds: u64,
    progress: &Progress,
) -> Result<Vec<Reading>, Halt> {
    if level.targets.needed.is_empty() {
        return Ok(Vec::new());
    }
    let gauge = Gauge::new(level, &Contestant::Bot(judge.clone()), seed, seeds, progress)?;
    let with_all = gauge.measure(level)?;
    let reading = |tower: &String| {
        let mut without = level.clone();
        without.banned.push(tower.clone());
        let share = gauge.measure(&without)?.relative_to(&with_all);
        Ok(Reading::new(Subject::Needed { tower: tower.clone() }, &judge.name, 0.0, NEEDED_SHARE, share))
    };
    level.targets.needed.iter().map(reading).collect()
}

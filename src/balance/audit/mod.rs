//! Plays variants of a level, and says what is wrong with it.
//!
//! Every judgement compares breaking points, or looks at games played near one, so it works as well on a level that
//! is always won or always lost. The number of variants is bounded, however large the roster.

mod economy;
mod finding;
mod outcomes;
mod prices;
mod supports;
mod towers;
mod variants;
mod waves;

pub use finding::{Finding, Kind};

use super::batch::{Batch, Sample};
use super::breaking_point::{BreakingPoint, Gauge, with_hp};
use super::insight::{self, Headroom, Insight, Support, SupportUsage, Usage};
use super::report::{curves::Observed, words::factor};
use super::stats::Estimate;
use super::summary::Summary;
use super::{GameRunner, Halt};
use crate::bots::{Contestant, Progress};
use crate::level::{Level, Persona, Place, schedule};
use serde::Serialize;

/// The seeds that each variant is measured on, unless the caller chooses.
pub const USUAL_SEEDS: u64 = 40;
/// Fewer cannot tell a finding from noise.
pub const LEAST_SEEDS: u64 = 8;
/// Games are watched at this share of the breaking point, where most are won but every choice still matters.
const FAIR_SHARE: f64 = 0.9;

type Check = fn(&mut Case) -> Result<(), Halt>;

/// The quickest first, each with its rough share of the time. The rest of that goes on the level as it is.
const CHECKS: [(&str, f64, Check); 7] = [
    ("how games end", 0.01, outcomes::check),
    ("the waves", 0.12, waves::check),
    ("the gold", 0.0, economy::check),
    ("the towers", 0.4, towers::check),
    ("heroes and abilities", 0.12, supports::check),
    ("the prices", 0.1, prices::check),
    ("the other bots", 0.08, outcomes::upsets),
];

/// Strengths: breaking points, as a share of that with everything allowed.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TowerTrial {
    pub id: String,
    #[serde(skip)]
    pub tower: usize,
    pub banned: Estimate,
    pub alone: Estimate,
    /// Without it and with it alone: whether even the weakest enemies win, so that the strength is no measure.
    #[serde(skip)]
    pub is_hopeless: [bool; 2],
    pub pick_rate: Estimate,
    pub gold_share: f64,
}

/// The same for a hero, ability, ally or skill.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SupportTrial {
    pub kind: &'static str,
    pub id: String,
    #[serde(skip)]
    pub support: Support,
    pub banned: Estimate,
    pub pick_rate: Estimate,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Audit {
    pub player: String,
    pub findings: Vec<Finding>,
    /// True, and worth knowing, but not faults.
    pub notes: Vec<String>,
    pub win_rate: Estimate,
    #[serde(rename = "beatable_hp")]
    pub breaking_point: Estimate,
    /// The strength without any.
    pub without_upgrades: Option<Estimate>,
    pub towers: Vec<TowerTrial>,
    pub supports: Vec<SupportTrial>,
    /// What has yet to be looked at, in order.
    #[serde(skip)]
    pub unchecked: Vec<&'static str>,
    /// The level as it is.
    #[serde(skip)]
    pub observed: Observed,
}

/// The level at the hp where games are watched, and what those show.
struct Fair {
    /// On the level's own hp.
    factor: f64,
    level: Level,
    summary: Summary,
    headroom: Vec<Headroom>,
    towers: Vec<Usage>,
    supports: Vec<SupportUsage>,
}

/// What the checks share, and where they leave their findings.
struct Case<'a> {
    level: &'a Level,
    ladder: &'a [Persona],
    gauge: Gauge<'a>,
    /// The games of a plain batch.
    sample: Sample,
    progress: &'a Progress,
    breaking_point: BreakingPoint,
    fair: Fair,
    /// Checks often arrive at the same variant.
    measured: Vec<(Level, BreakingPoint)>,
    /// And at the same batch: the level, its count of games, and the win rate.
    played: Vec<(Level, u64, Estimate)>,
    audit: Audit,
    tell: &'a dyn Fn(&Audit),
}

/// What a finding is about.
#[derive(Clone, Copy)]
enum About<'a> {
    Level,
    /// Its index.
    Wave(usize),
    Tower(usize),
    Upgrade(usize, usize),
    Support(&'a SupportUsage),
    Bot(&'a str),
}

impl Case<'_> {
    fn report(&mut self, kind: Kind, about: About, text: String) {
        let towers = &self.level.preset.towers;
        let (subject, name, place) = match about {
            About::Level => ("level".into(), String::new(), None),
            About::Wave(wave) => {
                let row = schedule::waves(self.level)[wave].row;
                ((wave + 1).to_string(), format!("wave {}", wave + 1), Some(Place::Wave(row)))
            }
            About::Tower(tower) => (towers[tower].id.clone(), towers[tower].label().into(), Some(Place::Tower(tower))),
            About::Upgrade(tower, upgrade) => {
                let (owner, row) = (&towers[tower], &towers[tower].upgrades[upgrade]);
                let name = format!("{} of {}", row.label(), owner.label());
                (format!("{}.{}", owner.id, row.id), name, Some(Place::Upgrade { tower, upgrade }))
            }
            About::Support(row) => (row.id.clone(), row.support.label(self.level).into(), Some(row.support.place())),
            About::Bot(name) => (name.into(), name.into(), None),
        };
        let finding = Finding { kind, subject, text, advice: kind.advice(place).into(), name, place };
        let findings = &mut self.audit.findings;
        findings.insert(findings.partition_point(|other| other.kind as u8 <= kind as u8), finding);
        (self.tell)(&self.audit);
    }

    fn note(&mut self, text: String) {
        self.audit.notes.push(text);
    }

    fn found(&self, kind: Kind) -> impl Iterator<Item = &Finding> {
        self.audit.findings.iter().filter(move |finding| finding.kind == kind)
    }

    /// Without one, no variant can be told from another.
    fn has_breaking_point(&self) -> bool {
        self.breaking_point.is_measured()
    }

    fn measure(&mut self, level: &Level) -> Result<BreakingPoint, Halt> {
        if let Some((_, known)) = self.measured.iter().find(|(other, _)| other == level) {
            return Ok(known.clone());
        }
        let breaking_point = self.gauge.measure(level)?;
        self.measured.push((level.clone(), breaking_point.clone()));
        Ok(breaking_point)
    }

    fn strength(&mut self, variant: &Level) -> Result<Estimate, Halt> {
        let measured = self.measure(variant)?;
        self.gauge.strength(variant, &measured, &self.breaking_point)
    }

    fn win_rate(&mut self, level: &Level) -> Result<Estimate, Halt> {
        self.win_rate_in(level, self.sample.runs)
    }

    fn win_rate_in(&mut self, level: &Level, runs: u64) -> Result<Estimate, Halt> {
        if let Some(known) = self.played.iter().find(|known| known.1 == runs && known.0 == *level) {
            return Ok(known.2);
        }
        self.progress.expect(runs);
        let sample = Sample::new(self.sample.seed, runs);
        let rate = Summary::play(level, self.gauge.contestant(), sample, self.progress)?.win_estimate();
        self.played.push((level.clone(), runs, rate));
        Ok(rate)
    }
}

/// `sample.runs` is the number of seeds for each variant. `ladder` holds bots from the weakest up, of which each should
/// do no worse than those before it. `tell` hears of the audit so far, whenever that has grown.
pub fn audit(
    level: &Level,
    persona: &Persona,
    ladder: &[Persona],
    sample: Sample,
    progress: &Progress,
    tell: &dyn Fn(&Audit),
) -> Result<Audit, Halt> {
    progress.set_share(0.0);
    let seeds = sample.runs.max(LEAST_SEEDS);
    let gauge = Gauge::new(level, &Contestant::Bot(persona.clone()), sample.seed, seeds, progress)?;
    let breaking_point = gauge.measure(level)?;
    progress.set_share(0.05);
    let [few, sample, many] = [seeds / 2, 2 * seeds, 4 * seeds].map(|runs| Sample::new(sample.seed, runs));
    let play = |level: &Level| -> Result<_, Halt> {
        let runner = GameRunner::new(level, gauge.contestant(), progress)?;
        progress.expect(sample.runs);
        Ok((Summary::of(&runner, &Batch::play(&runner, sample, progress)?), runner))
    };
    let (summary, runner) = play(level)?;
    let insight = Insight::of(&runner, few, &summary, progress)?;
    progress.set_share(0.1);
    let audit = Audit {
        player: persona.name.clone(),
        findings: Vec::new(),
        notes: Vec::new(),
        win_rate: summary.win_estimate(),
        breaking_point: breaking_point.factor(),
        without_upgrades: None,
        towers: Vec::new(),
        supports: Vec::new(),
        unchecked: CHECKS.map(|(name, ..)| name).to_vec(),
        observed: Observed { summary, insight: Some(insight) },
    };
    tell(&audit);
    let fair = {
        let factor = if breaking_point.is_measured() { FAIR_SHARE * breaking_point.factor().value } else { 1.0 };
        let level = with_hp(level, factor);
        let (summary, runner) = play(&level)?;
        let (towers, supports) = insight::usage(&runner, many, progress)?;
        Fair { factor, level, summary, headroom: insight::headroom(&runner, few, progress)?, towers, supports }
    };
    let measured = vec![(level.clone(), breaking_point.clone())];
    let played = vec![(level.clone(), sample.runs, audit.win_rate)];
    let mut case = Case { level, ladder, gauge, sample, progress, breaking_point, fair, measured, played, audit, tell };
    for (index, (.., check)) in CHECKS.iter().enumerate() {
        progress.set_share(1.0 - CHECKS[index..].iter().map(|(_, share, _)| share).sum::<f64>());
        check(&mut case)?;
        if progress.is_cancelled() {
            return Err(Halt::Cancelled);
        }
        case.audit.unchecked.remove(0);
        tell(&case.audit);
    }
    let mut audit = case.audit;
    if audit.findings.is_empty() && audit.win_rate.value == 0.0 {
        let hp = factor(audit.breaking_point.value);
        let text = format!(
            "No one wave or tower is to blame, but {} needs {hp} the enemy hp to win half its games.",
            audit.player
        );
        audit.notes.insert(0, text);
    }
    Ok(audit)
}

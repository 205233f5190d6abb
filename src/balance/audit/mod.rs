//! Plays variants of a level, and says what is wrong with it.
//!
//! Every judgement compares the hp that a player can still beat, or looks at games played near that hp, so it works
//! as well on a level that is always won or always lost.

mod economy;
mod towers;
mod variants;
mod waves;

use super::batch::{Batch, Sample};
use super::beatable::{Beatable, Gauge, with_hp};
use super::insight::Insight;
use super::report::words::{factor, games, interval, percent};
use super::stats::Estimate;
use super::summary::Summary;
use super::{GameRunner, Halt};
use crate::bots::{Contestant, Progress};
use crate::level::{Level, Persona, Plan};
use serde::Serialize;
use std::sync::Arc;

/// The seeds that each variant is measured on, unless the caller chooses.
pub const USUAL_SEEDS: u64 = 40;
/// Fewer cannot tell a finding from noise.
pub const LEAST_SEEDS: u64 = 8;
/// Games are watched at this share of the beatable hp, where most are won but every choice still matters.
const FAIR_SHARE: f64 = 0.9;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Dominant,
    Useless,
    BadUpgrade,
    Wall,
    DeadWave,
    Snowball,
    Starved,
    Stall,
    IdleWins,
    SingleTower,
    Unwinnable,
}

impl Kind {
    pub fn title(self) -> &'static str {
        match self {
            Self::Dominant => "Dominant tower",
            Self::Useless => "Useless tower",
            Self::BadUpgrade => "Upgrade not worth buying",
            Self::Wall => "Wall",
            Self::DeadWave => "Wave that threatens nobody",
            Self::Snowball => "Gold snowballs",
            Self::Starved => "Gold starves",
            Self::Stall => "Games stall",
            Self::IdleWins => "Won by doing nothing",
            Self::SingleTower => "Won by a single tower",
            Self::Unwinnable => "Lost at any hp",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    pub kind: Kind,
    /// A tower's id, `tower.upgrade`, a wave's number, or `level`.
    pub subject: String,
    pub text: String,
}

/// The hp beaten, as a share of what the whole roster beats.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TowerTrial {
    pub id: String,
    pub banned: Estimate,
    pub alone: Estimate,
    pub pick_rate: Estimate,
    pub gold_share: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Audit {
    pub player: String,
    pub findings: Vec<Finding>,
    /// True, and worth knowing, but not faults.
    pub notes: Vec<String>,
    pub win_rate: Estimate,
    /// As a factor on the level's hp.
    pub beatable_hp: Estimate,
    /// As a share of that.
    pub without_upgrades: Option<Estimate>,
    pub towers: Vec<TowerTrial>,
    /// The level as it is.
    #[serde(skip)]
    pub batch: (Summary, Insight),
}

/// What the checks share, and where they leave their findings.
struct Case<'a> {
    level: &'a Level,
    gauge: Gauge<'a>,
    sample: Sample,
    progress: &'a Progress,
    beatable: Beatable,
    actual: (Summary, Insight),
    /// The level at the hp where games are watched, and those games.
    fair_level: Level,
    fair: (Summary, Insight),
    findings: Vec<Finding>,
    notes: Vec<String>,
}

impl Case<'_> {
    fn report(&mut self, kind: Kind, subject: impl ToString, text: String) {
        self.findings.push(Finding { kind, subject: subject.to_string(), text });
    }

    fn runner(&self, level: &Level) -> Result<GameRunner, Halt> {
        GameRunner::new(level, self.gauge.contestant(), self.progress)
    }

    fn summary(&self, level: &Level) -> Result<Summary, Halt> {
        self.progress.expect(self.sample.runs);
        Summary::play(level, self.gauge.contestant(), self.sample, self.progress)
    }
}

/// `sample.runs` is the number of seeds for each variant.
pub fn audit(level: &Level, persona: &Persona, sample: Sample, progress: &Progress) -> Result<Audit, Halt> {
    let seeds = sample.runs.max(LEAST_SEEDS);
    let gauge = Gauge::new(level, &Contestant::Bot(persona.clone()), sample.seed, seeds, progress)?;
    let (beatable, sample) = (gauge.measure(level)?, Sample::new(sample.seed, 2 * seeds));
    let watch = |level: &Level| -> Result<_, Halt> {
        let runner = GameRunner::new(level, gauge.contestant(), progress)?;
        progress.expect(sample.runs);
        let summary = Summary::of(&runner, &Batch::play(&runner, sample, progress)?);
        Insight::of(&runner, sample, &summary, progress).map(|insight| (summary, insight))
    };
    let has_edge = !beatable.is_unbounded() && !beatable.is_hopeless();
    let fair_level = with_hp(level, if has_edge { FAIR_SHARE * beatable.factor().value } else { 1.0 });
    let (actual, fair) = (watch(level)?, watch(&fair_level)?);
    let (findings, notes) = (Vec::new(), Vec::new());
    let mut case = Case { level, gauge, sample, progress, beatable, actual, fair_level, fair, findings, notes };

    outcomes(&mut case)?;
    let (towers, without_upgrades) = if has_edge { towers::check(&mut case)? } else { Default::default() };
    waves::check(&mut case)?;
    economy::check(&mut case);
    if case.findings.is_empty() && case.actual.0.wins == 0 {
        let hp = percent(case.beatable.factor().value);
        case.notes.insert(
            0,
            format!(
                "No one wave or tower is to blame, but {} needs the hp cut to {hp} to win half its games.",
                persona.name
            ),
        );
    }
    case.findings.sort_by_key(|finding| finding.kind as u8);
    Ok(Audit {
        player: persona.name.clone(),
        findings: case.findings,
        notes: case.notes,
        win_rate: case.actual.0.win_estimate(),
        beatable_hp: case.beatable.factor(),
        without_upgrades,
        towers,
        batch: case.actual,
    })
}

fn outcomes(case: &mut Case) -> Result<(), Halt> {
    case.progress.expect(case.sample.runs);
    let idle = Summary::play(case.level, &Contestant::Plan(Arc::new(Plan::default())), case.sample, case.progress)?;
    if idle.wins > 0 {
        let rate = interval(idle.win_estimate(), percent);
        let text = format!("A player who builds nothing wins {rate}: the waves cannot take all the lives.");
        case.report(Kind::IdleWins, "level", text);
    }
    let Summary { stalled, runs, player, .. } = case.actual.0.clone();
    if stalled > 0 {
        let text = format!(
            "{stalled} of {} never end: enemies stay on the map without dying or leaking, or too many gather.",
            games(runs)
        );
        case.report(Kind::Stall, "level", text);
    }
    let hp = factor(case.beatable.factor().value);
    if case.beatable.is_hopeless() {
        let text = format!("{player} does not win even at {hp} the hp. Look for enemies that no tower can hit.");
        case.report(Kind::Unwinnable, "level", text);
    } else if case.beatable.is_unbounded() {
        case.notes.push(format!("{player} still wins at {hp} the hp, so the towers cannot be told apart."));
    }
    Ok(())
}

//! A closer look at a batch's first games: by game time, by tower, by enemy, by tile, and how near each wave came.

mod headroom;
mod heat;
mod ledger;
mod usage;

pub use headroom::{CEILING as HEADROOM_CEILING, Headroom};
pub use heat::HeatKind;
pub use ledger::Support;
pub use usage::{Deeds, SupportUsage, Usage};

use super::batch::{Sample, Standings, outlived};
use super::distribution::Distribution;
use super::stats::{Estimate, Mean};
use super::summary::{StandingSpread, Summary};
use super::{GameRunner, Halt, runner};
use crate::bots::Progress;
use crate::level::TICK_RATE;
use crate::sim::{Event, Standing};
use headroom::HeadroomTally;
use heat::HeatTally;
use ledger::Ledger;
use serde::Serialize;
use std::collections::BTreeMap;
use std::sync::Arc;
use usage::UsageTally;

/// A closer look costs several games for each, so it takes no more than these.
pub const CLOSE_RUNS: u64 = 200;
const HEADROOM_RUNS: u64 = 60;
const TRACED_RUNS: u64 = 25;
const MOMENTS: u64 = 80;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Insight {
    pub runs: u64,
    pub by_time: Vec<Moment>,
    /// Each as far as any game came.
    pub headroom: Vec<Headroom>,
    pub lives_lost_by_wave: Vec<Estimate>,
    /// By id, for the kinds that leaked at all.
    pub lives_lost_by_enemy: Vec<(String, Estimate)>,
    /// Each offered tower, followed by its offered upgrades.
    pub towers: Vec<Usage>,
    /// Heroes, abilities, allies and skills.
    pub supports: Vec<SupportUsage>,
    #[serde(skip)]
    pub heat: [Vec<f32>; HeatKind::ALL.len()],
    #[serde(skip)]
    pub traces: Vec<Trace>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Moment {
    pub seconds: f64,
    pub alive: Estimate,
    #[serde(flatten)]
    pub standing: StandingSpread,
    /// Of the games that are alive.
    pub living: Option<StandingSpread>,
}

/// One game's own curves.
#[derive(Clone, Debug, PartialEq)]
pub struct Trace {
    pub seed: u64,
    pub by_wave: Vec<Standing>,
    pub by_time: Vec<Standing>,
}

struct Tally {
    /// Of all games, and of the living.
    moments: Vec<[Standings; 2]>,
    headroom: HeadroomTally,
    lost_by_wave: Vec<Mean>,
    lost_by_enemy: Vec<Mean>,
    usage: UsageTally,
    heat: HeatTally,
    traces: BTreeMap<u64, Trace>,
}

impl Insight {
    /// Plays the first games of the summarized batch again, and watches them.
    pub fn of(runner: &GameRunner, sample: Sample, summary: &Summary, progress: &Progress) -> Result<Self, Halt> {
        let (runs, waves) = (summary.runs.min(sample.runs).min(CLOSE_RUNS), summary.reached_waves().len());
        let step = ((summary.seconds.max * f64::from(TICK_RATE)).round() as u64).div_ceil(MOMENTS).max(1);
        let add = |tally: &mut Tally, run| tally.add(runner, run, sample.seed_of(run), step, progress);
        progress.expect(runs);
        let tally = runner::fold(0..runs, progress, || Tally::empty(runner, waves), add, Tally::merge)?;
        let moment = |([all, living], index): (&[Standings; 2], u64)| Moment {
            seconds: (index * step) as f64 / f64::from(TICK_RATE),
            alive: Estimate::share(living.lives.total(), runs),
            standing: all.spread(runner),
            living: (living.lives.total() > 0).then(|| living.spread(runner)),
        };
        let enemies = runner.rules().level().preset.enemies.iter().zip(&tally.lost_by_enemy);
        let leaked = enemies.filter(|(_, lost)| lost.value() > 0.0);
        Ok(Self {
            runs,
            by_time: tally.moments.iter().zip(0..).map(moment).collect(),
            headroom: tally.headroom.finish(),
            lives_lost_by_wave: tally.lost_by_wave.iter().map(Mean::amount).collect(),
            lives_lost_by_enemy: leaked.map(|(enemy, lost)| (enemy.id.clone(), lost.amount())).collect(),
            towers: tally.usage.towers(runner.rules(), runs),
            supports: tally.usage.supports(runner.rules(), runs),
            heat: tally.heat.finish(runs),
            traces: tally.traces.into_values().collect(),
        })
    }
}

/// Only what the towers and their support did, which is the cheap part of a closer look.
pub fn usage(
    runner: &GameRunner,
    sample: Sample,
    progress: &Progress,
) -> Result<(Vec<Usage>, Vec<SupportUsage>), Halt> {
    let add = |tally: &mut UsageTally, run| {
        let mut ledger = Ledger::default();
        let game = runner.watch(&runner.play(sample.seed_of(run), progress)?, progress, |game| {
            game.drain_events().for_each(|(tick, event)| ledger.note(tick, &event));
            u64::MAX
        })?;
        tally.add(ledger, &game);
        Ok(())
    };
    progress.expect(sample.runs);
    let tally = runner::fold(0..sample.runs, progress, UsageTally::default, add, UsageTally::merge)?;
    Ok((tally.towers(runner.rules(), sample.runs), tally.supports(runner.rules(), sample.runs)))
}

/// Only each wave's headroom.
pub fn headroom(runner: &GameRunner, sample: Sample, progress: &Progress) -> Result<Vec<Headroom>, Halt> {
    let add = |tally: &mut HeadroomTally, run| {
        let game = runner.play(sample.seed_of(run), progress)?.game;
        tally.add(&game, runner.waves(), Arc::new(game.recording()), progress)
    };
    progress.expect(sample.runs);
    Ok(runner::fold(0..sample.runs, progress, HeadroomTally::default, add, |all, more| all.merge(&more))?.finish())
}

impl Tally {
    fn empty(runner: &GameRunner, waves: usize) -> Self {
        let level = runner.rules().level();
        Self {
            moments: vec![std::array::from_fn(|_| Standings::new(Distribution::room_among(1))); MOMENTS as usize + 1],
            headroom: HeadroomTally::default(),
            lost_by_wave: vec![Mean::default(); waves],
            lost_by_enemy: vec![Mean::default(); level.preset.enemies.len()],
            usage: UsageTally::default(),
            heat: HeatTally::new(level),
            traces: BTreeMap::new(),
        }
    }

    fn add(&mut self, runner: &GameRunner, run: u64, seed: u64, step: u64, progress: &Progress) -> Result<(), Halt> {
        let (level, played, mut ledger) = (runner.rules().level(), runner.play(seed, progress)?, Ledger::default());
        let (mut by_time, mut leaked) = (Vec::new(), vec![0.0; self.lost_by_enemy.len()]);
        let game = runner.watch(&played, progress, |game| {
            for (tick, event) in game.drain_events() {
                ledger.note(tick, &event);
                self.heat.note(&level.tiles, &event);
                if let Event::Leaked { kind, lives, .. } = event {
                    leaked[kind] += lives as f64;
                }
            }
            if game.tick() >= by_time.len() as u64 * step {
                by_time.push(game.standing());
            }
            self.heat.look(game).min(by_time.len() as u64 * step)
        })?;
        let end = game.standing();
        for (index, [all, living]) in self.moments.iter_mut().enumerate() {
            let standing = by_time.get(index).unwrap_or(&end);
            all.add(standing);
            if played.won() || standing.tick < end.tick {
                living.add(standing);
            }
        }
        for (index, lost) in self.lost_by_wave.iter_mut().enumerate() {
            lost.add(game.waves().get(index).map_or(0.0, |wave| wave.lives_lost as f64));
        }
        self.lost_by_enemy.iter_mut().zip(leaked).for_each(|(lost, lives)| lost.add(lives));
        self.usage.add(ledger, &game);
        if run < HEADROOM_RUNS {
            self.headroom.add(&game, runner.waves(), Arc::new(game.recording()), progress)?;
        }
        if run < TRACED_RUNS {
            let by_wave = outlived(&game).chain([end]).take(runner.waves()).collect();
            by_time.push(end);
            self.traces.insert(run, Trace { seed, by_wave, by_time });
        }
        Ok(())
    }

    fn merge(&mut self, other: Self) {
        self.moments.iter_mut().flatten().zip(other.moments.iter().flatten()).for_each(|(own, more)| own.merge(more));
        self.headroom.merge(&other.headroom);
        let means = self.lost_by_wave.iter_mut().chain(&mut self.lost_by_enemy);
        means.zip(other.lost_by_wave.iter().chain(&other.lost_by_enemy)).for_each(|(own, more)| own.merge(more));
        self.usage.merge(other.usage);
        self.heat.merge(&other.heat);
        self.traces.extend(other.traces);
    }
}

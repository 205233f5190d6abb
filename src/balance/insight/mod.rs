//! A closer look at a batch's first games: by game time, by tower, by enemy, by tile, and how near each wave came.

mod headroom;
mod usage;

pub use headroom::{CEILING as HEADROOM_CEILING, Headroom};
pub use usage::Usage;

use super::batch::{Sample, Standings};
use super::distribution::Distribution;
use super::stats::{Estimate, Mean, Sum};
use super::summary::{StandingSpread, Summary};
use super::{GameRunner, Halt, runner};
use crate::bots::Progress;
use crate::level::{Point, TICK_RATE};
use crate::sim::{Command, Event, Standing};
use headroom::HeadroomTally;
use serde::Serialize;
use std::collections::BTreeMap;
use std::sync::Arc;
use usage::{GameUsage, UsageTally};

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
    #[serde(skip)]
    pub heat: [Vec<f32>; 3],
    #[serde(skip)]
    pub traces: Vec<Trace>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Moment {
    pub seconds: f64,
    pub alive: Estimate,
    #[serde(flatten)]
    pub standing: StandingSpread,
}

/// One game's own curves.
#[derive(Clone, Debug, PartialEq)]
pub struct Trace {
    pub seed: u64,
    pub by_wave: Vec<Standing>,
    pub by_time: Vec<Standing>,
}

/// What a heatmap counts on each tile, as a mean for one game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeatKind {
    Building,
    Damage,
    Deaths,
}

impl HeatKind {
    pub const ALL: [Self; 3] = [Self::Building, Self::Damage, Self::Deaths];

    pub fn title(self) -> &'static str {
        ["Where towers are built", "Where damage is dealt", "Where enemies die"][self as usize]
    }

    pub fn unit(self) -> &'static str {
        ["towers a game", "hp a game", "deaths a game"][self as usize]
    }
}

struct Tally {
    moments: Vec<(Standings, u64)>,
    headroom: HeadroomTally,
    lost_by_wave: Vec<Mean>,
    lost_by_enemy: Vec<Mean>,
    usage: UsageTally,
    heat: [Vec<Sum>; 3],
    traces: BTreeMap<u64, Trace>,
}

impl Insight {
    /// Plays the first games of the summarized batch again, and watches them.
    pub fn of(runner: &GameRunner, sample: Sample, summary: &Summary, progress: &Progress) -> Result<Self, Halt> {
        let (runs, waves) = (summary.runs.min(CLOSE_RUNS), summary.reached_waves().len());
        let step = ((summary.seconds.max * f64::from(TICK_RATE)).round() as u64).div_ceil(MOMENTS).max(1);
        let add = |tally: &mut Tally, run| tally.add(runner, run, sample.seed_of(run), step, progress);
        progress.expect(runs);
        let tally = runner::fold(0..runs, progress, || Tally::empty(runner, waves), add, Tally::merge)?;
        let moment = |((standings, alive), index): (&(Standings, u64), u64)| Moment {
            seconds: (index * step) as f64 / f64::from(TICK_RATE),
            alive: Estimate::share(*alive, runs),
            standing: standings.spread(runner),
        };
        let enemies = runner.rules().level().preset.enemies.iter().zip(&tally.lost_by_enemy);
        let leaked = enemies.filter(|(_, lost)| lost.value() > 0.0);
        Ok(Self {
            runs,
            by_time: tally.moments.iter().zip(0..).map(moment).collect(),
            headroom: tally.headroom.finish(),
            lives_lost_by_wave: tally.lost_by_wave.iter().map(Mean::amount).collect(),
            lives_lost_by_enemy: leaked.map(|(enemy, lost)| (enemy.id.clone(), lost.amount())).collect(),
            towers: tally.usage.finish(runner.rules(), runs),
            heat: tally.heat.map(|tiles| tiles.iter().map(|sum| (sum.get() / runs as f64) as f32).collect()),
            traces: tally.traces.into_values().collect(),
        })
    }
}

/// Only what the towers did, which is the cheap part of a closer look.
pub fn usage(runner: &GameRunner, sample: Sample, progress: &Progress) -> Result<Vec<Usage>, Halt> {
    let add = |tally: &mut UsageTally, run| {
        let mut game_usage = GameUsage::default();
        let game = runner.watch(&runner.play(sample.seed_of(run), progress)?, progress, |game| {
            game.drain_events().for_each(|(tick, event)| game_usage.note(tick, &event));
            u64::MAX
        })?;
        tally.add(game_usage, &game);
        Ok(())
    };
    progress.expect(sample.runs);
    let tally = runner::fold(0..sample.runs, progress, UsageTally::default, add, UsageTally::merge)?;
    Ok(tally.finish(runner.rules(), sample.runs))
}

impl Tally {
    fn empty(runner: &GameRunner, waves: usize) -> Self {
        let level = runner.rules().level();
        Self {
            moments: vec![(Standings::new(Distribution::room_among(1)), 0); MOMENTS as usize + 1],
            headroom: HeadroomTally::default(),
            lost_by_wave: vec![Mean::default(); waves],
            lost_by_enemy: vec![Mean::default(); level.preset.enemies.len()],
            usage: UsageTally::default(),
            heat: std::array::from_fn(|_| vec![Sum::default(); level.tiles.tiles().len()]),
            traces: BTreeMap::new(),
        }
    }

    fn add(&mut self, runner: &GameRunner, run: u64, seed: u64, step: u64, progress: &Progress) -> Result<(), Halt> {
        let tiles = &runner.rules().level().tiles;
        let (played, mut game_usage) = (runner.play(seed, progress)?, GameUsage::default());
        let (mut by_time, mut leaked) = (Vec::new(), vec![0.0; self.lost_by_enemy.len()]);
        let mut warm = |kind: HeatKind, at: Point, amount: f64| {
            if let Some(index) = tiles.index(at.nearest_cell()) {
                self.heat[kind as usize][index].add(amount);
            }
        };
        let game = runner.watch(&played, progress, |game| {
            for (tick, event) in game.drain_events() {
                game_usage.note(tick, &event);
                match event {
                    Event::Acted { command: Command::Build { at, .. }, .. } => {
                        warm(HeatKind::Building, at.centre(), 1.0)
                    }
                    Event::Struck { at, dealt, .. } | Event::Burned { at, dealt, .. } => {
                        warm(HeatKind::Damage, at, dealt)
                    }
                    Event::Died { at, .. } => warm(HeatKind::Deaths, at, 1.0),
                    Event::Leaked { kind, lives, .. } => leaked[kind] += lives as f64,
                    _ => {}
                }
            }
            if game.tick() >= by_time.len() as u64 * step {
                by_time.push(game.standing());
            }
            by_time.len() as u64 * step
        })?;
        let end = game.standing();
        for (index, (standings, alive)) in self.moments.iter_mut().enumerate() {
            let standing = by_time.get(index).unwrap_or(&end);
            standings.add(standing);
            *alive += u64::from(played.won() || standing.tick < end.tick);
        }
        for (index, lost) in self.lost_by_wave.iter_mut().enumerate() {
            lost.add(game.waves().get(index).map_or(0.0, |wave| wave.lives_lost as f64));
        }
        self.lost_by_enemy.iter_mut().zip(leaked).for_each(|(lost, lives)| lost.add(lives));
        self.usage.add(game_usage, &game);
        if run < HEADROOM_RUNS {
            self.headroom.add(&game, runner.waves(), Arc::new(game.recording()), progress)?;
        }
        if run < TRACED_RUNS {
            let by_wave = game.waves().iter().take(runner.waves()).map(|wave| wave.cleared.unwrap_or(end)).collect();
            by_time.push(end);
            self.traces.insert(run, Trace { seed, by_wave, by_time });
        }
        Ok(())
    }

    fn merge(&mut self, other: Self) {
        for (own, more) in self.moments.iter_mut().zip(&other.moments) {
            own.0.merge(&more.0);
            own.1 += more.1;
        }
        self.headroom.merge(&other.headroom);
        let means = self.lost_by_wave.iter_mut().chain(&mut self.lost_by_enemy);
        means.zip(other.lost_by_wave.iter().chain(&other.lost_by_enemy)).for_each(|(own, more)| own.merge(more));
        self.usage.merge(other.usage);
        self.heat.iter_mut().flatten().zip(other.heat.iter().flatten()).for_each(|(own, more)| own.merge(*more));
        self.traces.extend(other.traces);
    }
}

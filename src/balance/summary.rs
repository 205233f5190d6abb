//! What a batch found, as `simulate --json` prints it.

use super::batch::{Batch, Run, Sample, Standings};
pub use super::distribution::Spread;
use super::stats::{Estimate, Mean};
use super::{GameRunner, Halt};
use crate::bots::{Contestant, Progress};
use crate::level::{Level, TICK_RATE};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Summary {
    pub player: String,
    pub runs: u64,
    pub wins: u64,
    pub losses: u64,
    pub stalled: u64,
    pub win_rate: f64,
    pub win_rate_ci: [f64; 2],
    pub lives: Spread,
    pub gold: Spread,
    pub kills: Spread,
    pub leaks: Spread,
    pub shots: Spread,
    /// Both count the killed.
    pub towers_lost: Spread,
    pub allies_lost: Spread,
    pub seconds: Spread,
    /// The interval of the mean of `lives`.
    pub lives_ci: [f64; 2],
    /// Each number of lives that a game ended with, and how many did.
    pub final_lives: Vec<(u64, u64)>,
    pub seeds: NotableSeeds,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub skipped_steps: Vec<Skip>,
    /// The most steps of a plan that were still waiting when a game ended.
    #[serde(skip_serializing_if = "is_zero")]
    pub steps_left: usize,
    pub waves: Vec<WaveSummary>,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct NotableSeeds {
    pub best: u64,
    pub median: u64,
    pub worst: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Skip {
    /// From 1.
    pub step: usize,
    pub reason: String,
    pub runs: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct WaveSummary {
    pub wave: usize,
    pub row: usize,
    pub reached: u64,
    pub cleared: u64,
    /// To this wave's enemies, as a mean over all runs.
    pub lives_lost: f64,
    /// Of all games. One that ended earlier counts with its last values.
    #[serde(flatten)]
    pub after: StandingSpread,
    /// The games that outlived it: they cleared it and every wave before it.
    pub alive: u64,
    /// Of those games alone, at that moment.
    pub living: Option<StandingSpread>,
    /// The lives at that moment, with 0 for every other game. Unlike `after`, they never rise.
    #[serde(skip)]
    pub lives_left: Spread,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct StandingSpread {
    pub lives: Spread,
    pub gold: Spread,
    pub earned: Spread,
    pub spent: Spread,
    /// The interval of the mean of `lives`.
    pub lives_ci: [f64; 2],
}

impl StandingSpread {
    pub fn mean_lives(&self) -> Estimate {
        Estimate { value: self.lives.mean, low: self.lives_ci[0], high: self.lives_ci[1] }
    }
}

impl Standings {
    pub(super) fn spread(&self, runner: &GameRunner) -> StandingSpread {
        let (lives, half) = (self.lives.spread(), Mean::of_counts(self.lives.counts()).estimate().half_width());
        StandingSpread {
            lives,
            gold: self.gold.spread(),
            earned: self.earned.spread(),
            spent: self.spent.spread(),
            lives_ci: [
                (lives.mean - half).max(0.0),
                (lives.mean + half).min(runner.rules().level().economy.lives as f64),
            ],
        }
    }
}

impl Summary {
    pub fn play(level: &Level, contestant: &Contestant, sample: Sample, progress: &Progress) -> Result<Self, Halt> {
        let runner = GameRunner::new(level, contestant, progress)?;
        Ok(Self::of(&runner, &Batch::play(&runner, sample, progress)?))
    }

    pub fn of(runner: &GameRunner, batch: &Batch) -> Self {
        let [kills, leaks, shots, towers_lost, allies_lost, ticks] = &batch.totals;
        let (win_rate, end) = (batch.win_rate(), batch.end.spread(runner));
        let skip = |(step, (reason, _, runs)): (&usize, &(crate::sim::Refusal, u64, u64))| Skip {
            step: step + 1,
            reason: reason.to_string(),
            runs: *runs,
        };
        Self {
            player: runner.name().to_owned(),
            runs: batch.runs,
            wins: batch.wins,
            losses: batch.runs - batch.wins - batch.stalled,
            stalled: batch.stalled,
            win_rate: win_rate.value,
            win_rate_ci: [win_rate.low, win_rate.high],
            lives: end.lives,
            gold: end.gold,
            kills: kills.spread(),
            leaks: leaks.spread(),
            towers_lost: towers_lost.spread(),
            allies_lost: allies_lost.spread(),
            shots: shots.spread(),
            seconds: ticks.spread_in(TICK_RATE.into()),
            lives_ci: end.lives_ci,
            final_lives: batch.end.lives.counts().collect(),
            seeds: notable_seeds(batch),
            skipped_steps: batch.skipped.iter().map(skip).collect(),
            steps_left: batch.most_steps_left,
            waves: waves(runner, batch),
        }
    }

    pub fn win_estimate(&self) -> Estimate {
        Estimate { value: self.win_rate, low: self.win_rate_ci[0], high: self.win_rate_ci[1] }
    }

    pub fn mean_lives(&self) -> Estimate {
        Estimate { value: self.lives.mean, low: self.lives_ci[0], high: self.lives_ci[1] }
    }

    /// How many waves a curve covers: all of a short level's, and of a long one's those that any game started.
    pub fn drawn_waves(&self) -> usize {
        if self.waves.len() <= 40 { self.waves.len() } else { self.reached_waves().len() }
    }

    /// The waves that any game started.
    pub fn reached_waves(&self) -> &[WaveSummary] {
        &self.waves[..self.waves.partition_point(|wave| wave.reached > 0)]
    }
}

fn notable_seeds(batch: &Batch) -> NotableSeeds {
    let mut ranked = batch.kept.clone();
    ranked.sort_unstable();
    let seed = |run: Option<Run>| batch.seed.wrapping_add(run.map_or(0, |run| run.number));
    NotableSeeds {
        best: seed(batch.worst_and_best.map(|runs| runs.1)),
        median: seed(ranked.get(ranked.len() / 2).copied()),
        worst: seed(batch.worst_and_best.map(|runs| runs.0)),
    }
}

fn waves(runner: &GameRunner, batch: &Batch) -> Vec<WaveSummary> {
    let mut ended = Standings::new(batch.wave_room);
    let mut all_ended = None;
    let summarize = |(index, scheduled): (usize, &crate::level::schedule::ScheduledWave)| {
        let (wave, row) = (index + 1, scheduled.row + 1);
        let Some(tally) = batch.waves.get(index) else {
            let after = *all_ended.get_or_insert_with(|| ended.spread(runner));
            let (living, lives_left) = Default::default();
            return WaveSummary {
                wave,
                row,
                reached: 0,
                cleared: 0,
                lives_lost: 0.0,
                after,
                alive: 0,
                living,
                lives_left,
            };
        };
        let mut all = tally.after.clone();
        all.merge(&ended);
        ended.merge(&tally.ended);
        let (reached, lives_lost) = (tally.after.lives.total(), tally.lives_lost as f64 / batch.runs as f64);
        let (alive, mut lives_left) = (tally.living.lives.total(), tally.living.lives.clone());
        lives_left.add_times(0, batch.runs - alive);
        WaveSummary {
            wave,
            row,
            reached,
            cleared: tally.cleared,
            lives_lost,
            after: all.spread(runner),
            alive,
            living: (alive > 0).then(|| tally.living.spread(runner)),
            lives_left: lives_left.spread(),
        }
    };
    runner.rules().waves()[..runner.waves()].iter().enumerate().map(summarize).collect()
}

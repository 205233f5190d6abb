//! A batch: one contestant's games of one level, tallied in memory that does not grow with their number.

use super::distribution::Distribution;
use super::stats::{Estimate, PairedWins};
use super::{GameRunner, Halt, Played, runner};
use crate::bots::Progress;
use crate::sim::{Fate, Game, Outcome, Refusal, Standing};
use std::collections::BTreeMap;

/// The first runs are also kept one by one, to pair them with another batch's and to pick a median game.
pub const KEPT_RUNS: u64 = 2000;
pub const MOST_RUNS: u64 = 1_000_000_000;

/// Which games to play. Run i plays `seed` + i.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub seed: u64,
    pub runs: u64,
    /// Stop before `runs` once the win rate is known to within this, either way.
    pub precision: Option<f64>,
}

impl Sample {
    pub fn new(seed: u64, runs: u64) -> Self {
        Self { seed, runs, precision: None }
    }

    pub fn seed_of(&self, run: u64) -> u64 {
        self.seed.wrapping_add(run)
    }

    /// The runs that can be announced beforehand. A batch with a precision announces its own as it goes.
    pub fn known_runs(&self) -> u64 {
        if self.precision.is_some() { 0 } else { self.runs }
    }

    /// How many runs to have played at the next look, given those done and how far off their estimate may be.
    pub fn next_stop(&self, done: u64, reach: f64) -> Option<u64> {
        let wanted = match self.precision {
            None => self.runs,
            Some(_) if done == 0 => 100,
            Some(precision) if reach <= precision => done,
            Some(precision) => {
                let needed = done as f64 * (reach / precision).powi(2);
                (needed as u64).clamp(done + 50, done * 2).next_multiple_of(50)
            }
        };
        Some(wanted.min(self.runs)).filter(|&stop| stop > done)
    }
}

/// How one game ended. A better game is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Run {
    pub won: bool,
    pub waves_cleared: usize,
    pub lives: u64,
    /// Gold for a win, and ticks survived for a loss.
    margin: u64,
    pub number: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Standings {
    pub lives: Distribution,
    pub gold: Distribution,
    pub earned: Distribution,
    pub spent: Distribution,
}

impl Standings {
    pub fn new(room: usize) -> Self {
        let [lives, gold, earned, spent] = std::array::from_fn(|_| Distribution::new(room));
        Self { lives, gold, earned, spent }
    }

    pub fn add(&mut self, standing: &Standing) {
        self.lives.add(standing.lives);
        self.gold.add(standing.gold);
        self.earned.add(standing.earned);
        self.spent.add(standing.spent);
    }

    pub fn merge(&mut self, other: &Self) {
        self.lives.merge(&other.lives);
        self.gold.merge(&other.gold);
        self.earned.merge(&other.earned);
        self.spent.merge(&other.spent);
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct WaveTally {
    pub cleared: u64,
    pub lives_lost: u128,
    /// Of the games that started it: once cleared, or else at their end.
    pub after: Standings,
    /// The ends of the games for which this was the last wave started. They count in every later wave.
    pub ended: Standings,
    /// Of the games that outlived it.
    pub living: Standings,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Batch {
    pub(super) seed: u64,
    pub(super) runs: u64,
    pub(super) wins: u64,
    pub(super) stalled: u64,
    pub(super) end: Standings,
    /// Kills, leaks, shots, towers lost, allies lost and ticks.
    pub(super) totals: [Distribution; 6],
    /// As far as any game came.
    pub(super) waves: Vec<WaveTally>,
    pub(super) wave_room: usize,
    /// By step: why it was skipped in the first run that skipped it, that run, and how many did.
    pub(super) skipped: BTreeMap<usize, (Refusal, u64, u64)>,
    pub(super) most_steps_left: usize,
    pub(super) worst_and_best: Option<(Run, Run)>,
    pub(super) kept: Vec<Run>,
}

impl Batch {
    pub fn empty(runner: &GameRunner, seed: u64) -> Self {
        let room = Distribution::room_among(1);
        Self {
            seed,
            runs: 0,
            wins: 0,
            stalled: 0,
            end: Standings::new(room),
            totals: std::array::from_fn(|_| Distribution::new(room)),
            waves: Vec::new(),
            wave_room: Distribution::room_among(4 * runner.waves()),
            skipped: BTreeMap::new(),
            most_steps_left: 0,
            worst_and_best: None,
            kept: Vec::new(),
        }
    }

    /// The caller announces `sample.known_runs()`, so that one progress bar can span many batches.
    pub fn play(runner: &GameRunner, sample: Sample, progress: &Progress) -> Result<Self, Halt> {
        let mut batch = Self::empty(runner, sample.seed);
        while let Some(stop) = sample.next_stop(batch.runs, batch.win_rate().reach()) {
            progress.expect(if sample.precision.is_some() { stop - batch.runs } else { 0 });
            batch.extend_to(runner, stop, progress)?;
        }
        Ok(batch)
    }

    /// Plays on until there are this many runs. The result is as if they had been played in one go.
    pub fn extend_to(&mut self, runner: &GameRunner, runs: u64, progress: &Progress) -> Result<(), Halt> {
        let seed = self.seed;
        let add = |batch: &mut Self, run| {
            runner.play(seed.wrapping_add(run), progress).map(|played| batch.add(runner, run, &played))
        };
        self.merge(runner::fold(self.runs..runs, progress, || Self::empty(runner, seed), add, Self::merge)?);
        Ok(())
    }

    pub(super) fn add(&mut self, runner: &GameRunner, number: u64, played: &Played) {
        let (game, won) = (&played.game, played.won());
        let (end, tally) = (game.standing(), game.tally());
        self.runs += 1;
        self.wins += u64::from(won);
        self.stalled += u64::from(played.outcome == Outcome::Stalled);
        self.end.add(&end);
        for (total, value) in self.totals.iter_mut().zip([
            tally.kills,
            tally.leaks,
            tally.shots,
            tally.towers_lost,
            tally.allies_lost,
            end.tick,
        ]) {
            total.add(value);
        }
        let started = game.waves().len().min(runner.waves());
        self.reach(started);
        for (wave, record) in self.waves.iter_mut().zip(game.waves()) {
            wave.cleared += u64::from(record.cleared.is_some());
            wave.lives_lost += u128::from(record.lives_lost);
            wave.after.add(record.cleared.as_ref().unwrap_or(&end));
        }
        self.waves.iter_mut().zip(outlived(game)).for_each(|(wave, standing)| wave.living.add(&standing));
        if (1..runner.waves()).contains(&started) {
            self.waves[started - 1].ended.add(&end);
        }
        for lapse in &played.skipped {
            if let Fate::Skipped(reason) = lapse.fate {
                self.note_skip(lapse.step, (reason, number, 1));
            }
        }
        self.most_steps_left = self.most_steps_left.max(played.steps_left);
        let margin = if won { end.gold } else { end.tick };
        let waves_cleared = if won { runner.waves() } else { game.waves_cleared() };
        let run = Run { won, waves_cleared, lives: end.lives, margin, number };
        self.note_extremes((run, run));
        if number < KEPT_RUNS {
            self.kept.push(run);
        }
    }

    fn reach(&mut self, waves: usize) {
        if self.waves.len() < waves {
            let [after, ended, living] = std::array::from_fn(|_| Standings::new(self.wave_room));
            self.waves.resize(waves, WaveTally { cleared: 0, lives_lost: 0, after, ended, living });
        }
    }

    fn note_skip(&mut self, step: usize, (reason, first_run, runs): (Refusal, u64, u64)) {
        let entry = self.skipped.entry(step).or_insert((reason, first_run, 0));
        if first_run < entry.1 {
            (entry.0, entry.1) = (reason, first_run);
        }
        entry.2 += runs;
    }

    fn note_extremes(&mut self, (worst, best): (Run, Run)) {
        let known = self.worst_and_best.unwrap_or((worst, best));
        self.worst_and_best = Some((known.0.min(worst), known.1.max(best)));
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.runs += other.runs;
        self.wins += other.wins;
        self.stalled += other.stalled;
        self.end.merge(&other.end);
        self.totals.iter_mut().zip(&other.totals).for_each(|(total, more)| total.merge(more));
        self.reach(other.waves.len());
        for (wave, more) in self.waves.iter_mut().zip(&other.waves) {
            wave.cleared += more.cleared;
            wave.lives_lost += more.lives_lost;
            wave.after.merge(&more.after);
            wave.ended.merge(&more.ended);
            wave.living.merge(&more.living);
        }
        other.skipped.into_iter().for_each(|(step, skip)| self.note_skip(step, skip));
        self.most_steps_left = self.most_steps_left.max(other.most_steps_left);
        other.worst_and_best.into_iter().for_each(|extremes| self.note_extremes(extremes));
        self.kept.extend(other.kept);
        self.kept.sort_by_key(|run| run.number);
    }

    #[cfg(feature = "gui")]
    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub fn runs(&self) -> u64 {
        self.runs
    }

    pub fn win_rate(&self) -> Estimate {
        Estimate::share(self.wins, self.runs)
    }

    /// The first runs, in order.
    pub fn kept(&self) -> &[Run] {
        &self.kept
    }
}

/// How the player stood on outliving each wave: once it and all before it were cleared. Waves that overlap may be
/// cleared out of order, and a game that is lost to an earlier one has not outlived a later one.
pub fn outlived(game: &Game) -> impl Iterator<Item = Standing> {
    game.waves().iter().scan(Standing::default(), |latest, wave| {
        *latest = std::cmp::max_by_key(*latest, wave.cleared?, |standing| (standing.tick, standing.earned));
        Some(*latest)
    })
}

/// The wins of two batches from one seed, over the runs that both have kept.
pub fn pair(before: &[Run], after: &[Run]) -> PairedWins {
    let mut paired = PairedWins::default();
    before.iter().zip(after).for_each(|(before, after)| paired.add(before.won, after.won));
    paired
}

//! Two versions of a level on the same seeds, so that the same players meet both.

use super::batch::{Batch, Sample};
use super::changes::{self, Change};
use super::stats::{Estimate, Mean, PairedWins};
use super::summary::Summary;
use super::{GameRunner, Halt, Played, runner};
use crate::bots::{Contestant, Progress};
use crate::level::Level;
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Comparison {
    /// Whether any result moved by more than noise.
    pub changed: bool,
    pub changes: Vec<Change>,
    pub results: Vec<PlayerComparison>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PlayerComparison {
    pub player: String,
    pub win_rate: Shift,
    pub lives: Shift,
    pub gold: Shift,
    pub waves_cleared: Shift,
    /// Games that were lost before and won after, and the reverse.
    pub gained: u64,
    pub lost: u64,
    /// For the waves that both have and any game reached.
    pub lives_by_wave: Vec<Shift>,
    pub before: Summary,
    pub after: Summary,
}

/// A mean before and after.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Shift {
    pub before: f64,
    pub after: f64,
    pub change: Estimate,
    /// More than noise.
    pub significant: bool,
}

impl PlayerComparison {
    pub fn shifts(&self) -> [(&'static str, &Shift); 4] {
        [
            ("Win rate", &self.win_rate),
            ("Final lives", &self.lives),
            ("Final gold", &self.gold),
            ("Waves cleared", &self.waves_cleared),
        ]
    }

    pub fn changed(&self) -> bool {
        self.shifts().iter().map(|(_, shift)| *shift).chain(&self.lives_by_wave).any(|shift| shift.significant)
    }
}

/// `pairs` is how many pairs of levels are being compared, this one among them. Each pair and each contestant is one
/// more chance for noise to pass for a change, so the more there are, the more it takes to be called real.
pub fn compare(
    levels: [&Level; 2],
    pairs: usize,
    contestants: &[Contestant],
    sample: Sample,
    progress: &Progress,
) -> Result<Comparison, Halt> {
    let play = |contestant: &Contestant| {
        let runners =
            [GameRunner::new(levels[0], contestant, progress)?, GameRunner::new(levels[1], contestant, progress)?];
        let empty = || Tally::empty(&runners, sample.seed);
        let add = |tally: &mut Tally, run| {
            let [before, after] = runners.each_ref().map(|runner| runner.play(sample.seed_of(run), progress));
            tally.add(&runners, run, [before?, after?]);
            progress.advance(1);
            Ok(())
        };
        let mut tally = empty();
        while let Some(stop) = sample.next_stop(tally.wins.pairs, tally.wins.change().reach()) {
            progress.expect(2 * (stop - tally.wins.pairs));
            tally.merge(runner::fold(tally.wins.pairs..stop, progress, empty, add, Tally::merge)?);
        }
        Ok(tally.finish(&runners, pairs * contestants.len()))
    };
    let results: Vec<_> = contestants.iter().map(play).collect::<Result<_, Halt>>()?;
    let changed = results.iter().any(PlayerComparison::changed);
    Ok(Comparison { changed, changes: changes::between(levels[0], levels[1]), results })
}

/// Lives, gold and waves cleared at the end come first, and then lives after each wave.
const END_FIGURES: usize = 3;

struct Tally {
    batches: [Batch; 2],
    wins: PairedWins,
    /// Each figure before, and its change.
    figures: Vec<[Mean; 2]>,
}

impl Tally {
    fn empty(runners: &[GameRunner; 2], seed: u64) -> Self {
        let figures = vec![Default::default(); END_FIGURES + runners[0].waves().min(runners[1].waves())];
        Self {
            batches: runners.each_ref().map(|runner| Batch::empty(runner, seed)),
            wins: PairedWins::default(),
            figures,
        }
    }

    fn add(&mut self, runners: &[GameRunner; 2], run: u64, games: [Played; 2]) {
        for ((batch, runner), played) in self.batches.iter_mut().zip(runners).zip(&games) {
            batch.add(runner, run, played);
        }
        self.wins.add(games[0].won(), games[1].won());
        for (index, [mean, change]) in self.figures.iter_mut().enumerate() {
            let [before, after] = games.each_ref().map(|Played { game, .. }| match index.checked_sub(END_FIGURES) {
                None => [game.lives(), game.gold(), game.waves_cleared() as u64][index] as f64,
                Some(wave) => game.waves().get(wave).and_then(|w| w.cleared).map_or(game.lives(), |at| at.lives) as f64,
            });
            mean.add(before);
            change.add(after - before);
        }
    }

    fn merge(&mut self, other: Self) {
        self.batches.iter_mut().zip(other.batches).for_each(|(batch, more)| batch.merge(more));
        self.wins.merge(&other.wins);
        self.figures.iter_mut().flatten().zip(other.figures.iter().flatten()).for_each(|(own, more)| own.merge(more));
    }

    /// `tallies` counts all that are judged together.
    fn finish(self, runners: &[GameRunner; 2], tallies: usize) -> PlayerComparison {
        let [before, after] = [0, 1].map(|side| Summary::of(&runners[side], &self.batches[side]));
        let reached = before.reached_waves().len().max(after.reached_waves().len());
        let figures = &self.figures[..self.figures.len().min(END_FIGURES + reached)];
        // Among so many figures, one would often stray by chance. Together they get a fifth of the win rate's risk.
        let shift = |[mean, change]: &[Mean; 2]| Shift {
            before: mean.value(),
            after: mean.value() + change.value(),
            change: change.estimate(),
            significant: change.is_real_among(5 * figures.len() * tallies),
        };
        PlayerComparison {
            player: before.player.clone(),
            win_rate: Shift {
                before: before.win_rate,
                after: after.win_rate,
                change: self.wins.change(),
                significant: self.wins.is_real_among(tallies),
            },
            lives: shift(&figures[0]),
            gold: shift(&figures[1]),
            waves_cleared: shift(&figures[2]),
            gained: self.wins.gained,
            lost: self.wins.lost,
            lives_by_wave: figures[END_FIGURES..].iter().map(shift).collect(),
            before,
            after,
        }
    }
}

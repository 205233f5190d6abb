//! The search: along lines from the level as it is, nearest first, and at random only where lines lead nowhere.

use super::dial::Dial;
use super::score::{Score, Scorer};
use crate::balance::Halt;
use crate::level::{Targets, schedule};
use crate::sim::{Dice, Stream};
use std::collections::HashMap;

const ROUNDS: usize = 3;
const REFINEMENTS: usize = 14;
/// Past this many dials, only the most promising are also tried alone.
const LONE_DIALS: usize = 6;
/// A guess aims this far inside a band. Aimed at the edge, it would creep up in ever smaller steps.
const DEPTH: f64 = 0.02;
/// The loss that a rounder number may cost: a miss of about a point, which the bands' margins cover.
const ROUNDING_LOSS: f64 = 1.5e-4;
const RANDOM_TRIES: usize = 60;

#[derive(Clone, Debug)]
pub(super) struct Found {
    pub values: Vec<f64>,
    pub score: Score,
}

pub(super) struct Search<'a> {
    scorer: Scorer<'a>,
    dials: &'a [Dial],
    targets: Targets,
    scores: HashMap<Vec<u64>, Score>,
}

fn key(values: &[f64]) -> Vec<u64> {
    values.iter().map(|value| value.to_bits()).collect()
}

impl<'a> Search<'a> {
    pub fn new(scorer: Scorer<'a>) -> Self {
        Self { dials: scorer.dials, targets: scorer.level.targets.clone(), scorer, scores: HashMap::new() }
    }

    /// `known` is the score of these values, where more games than the search's own have already shown it.
    pub fn run(mut self, values: Vec<f64>, known: Option<Score>) -> Result<Found, Halt> {
        self.scores.extend(known.map(|score| (key(&values), score)));
        let mut best = self.at(values)?;
        for _ in 0..2 {
            if !best.score.is_met() {
                let followed = self.follow_lives(best.values.clone())?;
                best = self.better(best, followed);
            }
        }
        for _ in 0..ROUNDS {
            let before = best.score;
            if !before.is_met() {
                best = self.round(best)?;
            }
            if best.score.loss >= 0.8 * before.loss || self.dials.len() == 1 {
                break;
            }
        }
        if !best.score.is_met() && self.dials.len() > 1 {
            best = self.wander(best)?;
        }
        self.simplify(best)
    }

    fn at(&mut self, values: Vec<f64>) -> Result<Found, Halt> {
        let key = key(&values);
        let score = match self.scores.get(&key) {
            Some(&score) => score,
            None => self.scorer.score(&values, &self.targets)?,
        };
        self.scores.insert(key, score);
        Ok(Found { values, score })
    }

    fn aim_at(&mut self, targets: Targets) {
        self.targets = targets;
        self.scores.clear();
    }

    /// The nearer to the targets, and of two that are as near, the smaller change.
    fn better(&self, one: Found, other: Found) -> Found {
        let rank = |found: &Found| {
            let changes = self.dials.iter().zip(&found.values).map(|(dial, &value)| dial.change(value));
            (found.score.loss, changes.sum::<f64>())
        };
        if rank(&other) < rank(&one) { other } else { one }
    }

    fn turned_fully(&self, values: &[f64], dials: &[usize], up: bool) -> Vec<f64> {
        let mut values = values.to_vec();
        dials.iter().for_each(|&d| values[d] = if up { self.dials[d].high } else { self.dials[d].low });
        values
    }

    /// Each dial alone, and then all together in the directions that helped.
    fn round(&mut self, from: Found) -> Result<Found, Halt> {
        let (mut ends, mut together) = (Vec::new(), from.values.clone());
        for (dial, joint) in together.iter_mut().enumerate() {
            let mut help = 0.0;
            for up in [false, true] {
                let end = self.at(self.turned_fully(&from.values, &[dial], up))?;
                let pull = (from.score.lean - end.score.lean) * from.score.lean.signum();
                // An end that cannot be played, or that pulls no way, may still have something good before it.
                if end.values != from.values && (pull >= 0.0 || pull.is_nan() || end.score.loss < from.score.loss) {
                    if pull > help {
                        (help, *joint) = (pull, end.values[dial]);
                    }
                    ends.push((if pull.is_nan() { 0.0 } else { pull }, end.values));
                }
            }
        }
        ends.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut best = from.clone();
        for (pull, end) in [(1.0, together)].into_iter().chain(ends.into_iter().take(LONE_DIALS)) {
            if pull > 0.0 || !best.score.is_met() {
                let found = self.line(&from.values, &end)?;
                best = self.better(best, found);
            }
        }
        Ok(best)
    }

    /// The best point on the way from one set of values to another.
    fn line(&mut self, from: &[f64], to: &[f64]) -> Result<Found, Halt> {
        let mut points = vec![(0.0, self.at(from.to_vec())?), (1.0, self.at(to.to_vec())?)];
        let side = |point: &(f64, Found)| (!point.1.score.is_met()).then_some(point.1.score.lean > 0.0);
        let mut miss_before_guess = f64::INFINITY;
        for _ in 0..REFINEMENTS {
            let gaps = || points.windows(2).enumerate();
            let turn = gaps().find(|(_, gap)| side(&gap[0]) != side(&gap[1]));
            let promise = |gap: &[(f64, Found)]| gap[0].1.score.loss.min(gap[1].1.score.loss) / (gap[1].0 - gap[0].0);
            let likeliest = || gaps().min_by(|a, b| promise(a.1).total_cmp(&promise(b.1)));
            let Some((index, gap)) = turn.or_else(|| likeliest().filter(|_| points.len() < 6)) else { break };
            let (near, width) = (gap[0].0, gap[1].0 - gap[0].0);
            // More digits are not worth a change that is only a little smaller, or smaller only by luck.
            let is_small_enough = width <= near / 3.0 || gap[0].1.score.is_near();
            if side(&gap[0]).is_none() || (side(&gap[1]).is_none() && is_small_enough) {
                break;
            }
            // Between too easy and too hard, guess nearer to the end that misses by less. After a poor guess, halve.
            let [here, there] = [0, 1].map(|end| gap[end].1.score.lean);
            let miss = here.abs().min(there.abs());
            let guesses = here * there < 0.0 && miss < 0.6 * miss_before_guess;
            miss_before_guess = if guesses { miss } else { f64::INFINITY };
            let [short, long] = [here, there].map(|lean| lean.abs() + DEPTH);
            let share = if guesses { (short / (short + long)).clamp(0.04, 0.96) } else { 0.5 };
            let value = |(dial, (&from, &to)): (&Dial, (&f64, &f64)), share: f64| {
                let leeway = 0.4 * share.min(1.0 - share);
                let [one, other] = [share - leeway, share + leeway].map(|share| dial.between(from, to, share));
                if from == to { from } else { dial.roundest(one, other) }
            };
            // Between the values that were really tried: rounding has moved them off their places on the line.
            let tried = |share: f64| {
                let ends = gap[0].1.values.iter().zip(&gap[1].1.values);
                let values: Vec<_> = self.dials.iter().zip(ends).map(|dial| value(dial, share)).collect();
                gap.iter().all(|point| point.1.values != values).then_some((share, values))
            };
            // Close to an end, a whole number may round to the end itself.
            let Some((share, values)) = tried(share).or_else(|| tried(0.5)) else { break };
            points.insert(index + 1, (near + width * share, self.at(values)?));
        }
        let points = points.into_iter().map(|point| point.1);
        Ok(points.reduce(|one, other| self.better(one, other)).expect("a line has two ends"))
    }

    /// Lives after a wave depend on that wave and those before it, so the waves' hp factors are fitted in order.
    fn follow_lives(&mut self, mut values: Vec<f64>) -> Result<Found, Halt> {
        let (all, waves) = (self.targets.clone(), schedule::waves(self.scorer.level));
        let row_of = |wave: u32| waves[wave as usize - 1].row;
        let mut rows: Vec<_> = all.lives.iter().map(|target| row_of(target.wave)).collect();
        rows.sort_unstable();
        rows.dedup();
        let mut first_free_row = 0;
        for row in rows {
            let is_free =
                |dial: &usize| self.dials[*dial].wave_row.is_some_and(|r| (first_free_row..=row).contains(&r));
            let free: Vec<_> = (0..self.dials.len()).filter(is_free).collect();
            first_free_row = row + 1;
            if free.is_empty() {
                continue;
            }
            let lives: Vec<_> = all.lives.iter().filter(|target| row_of(target.wave) == row).cloned().collect();
            let win_wave = lives.iter().map(|target| target.wave).max().unwrap_or(0);
            self.aim_at(Targets { win_wave, lives, ..Targets::default() });
            let score = self.at(values.clone())?.score;
            if !score.is_met() {
                values = self.line(&values, &self.turned_fully(&values, &free, score.lean > 0.0))?.values;
            }
        }
        if self.targets != all {
            self.aim_at(all);
        }
        self.at(values)
    }

    /// Targets that pull different ways can need two dials turned against each other, which no line above does.
    fn wander(&mut self, mut best: Found) -> Result<Found, Halt> {
        let (mut dice, mut reach) = (Dice::new(self.scorer.sample.seed, Stream::Search), 0.4);
        for _ in 0..RANDOM_TRIES {
            let step = |(dial, &value): (&Dial, &f64)| {
                let share = reach * dice.signed();
                let end = if share > 0.0 { dial.high } else { dial.low };
                dial.roundest(dial.between(value, end, 0.8 * share.abs()), dial.between(value, end, 1.2 * share.abs()))
            };
            let tried = self.at(self.dials.iter().zip(&best.values).map(step).collect())?;
            reach = if tried.score.loss < best.score.loss { (reach * 1.5).min(0.8) } else { reach * 0.94 };
            best = self.better(best, tried);
            if best.score.is_met() {
                break;
            }
        }
        Ok(best)
    }

    /// Takes back each change, and each digit, that the result can do without.
    fn simplify(&mut self, mut best: Found) -> Result<Found, Halt> {
        for (index, dial) in self.dials.iter().enumerate() {
            let mut values = best.values.clone();
            values[index] = dial.start();
            let tried = self.at(values)?;
            best = self.better(best, tried);
            for rounder in dial.rounder_neighbours(best.values[index]) {
                let mut values = best.values.clone();
                values[index] = rounder;
                let tried = self.at(values)?;
                if tried.score.loss <= best.score.loss.max(ROUNDING_LOSS) {
                    best = tried;
                    break;
                }
            }
        }
        Ok(best)
    }
}

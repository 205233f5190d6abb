//! Estimates with their 95% intervals.

use serde::Serialize;
use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, StudentsT};

/// The standard normal's 97.5th percentile.
pub const Z: f64 = 1.959_963_984_540_054;
/// A difference is more than noise when chance alone would give it less often than this.
pub const SIGNIFICANCE: f64 = 0.05;
/// Fewer differences than this too often agree by chance, and so seem to have no spread.
const LEAST_PAIRS: u64 = 6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    pub fn exactly(value: f64) -> Self {
        Self { value, low: value, high: value }
    }

    /// A share of trials, with Wilson's interval, which holds at 0% and 100% too.
    pub fn share(hits: u64, trials: u64) -> Self {
        if trials == 0 {
            return Self { value: 0.0, low: 0.0, high: 1.0 };
        }
        let (n, value) = (trials as f64, hits as f64 / trials as f64);
        let centre = (value + Z * Z / (2.0 * n)) / (1.0 + Z * Z / n);
        let half = Z * (value * (1.0 - value) / n + Z * Z / (4.0 * n * n)).sqrt() / (1.0 + Z * Z / n);
        let low = if hits == 0 { 0.0 } else { centre - half };
        Self { value, low, high: if hits == trials { 1.0 } else { centre + half } }
    }

    pub fn half_width(self) -> f64 {
        (self.high - self.low) / 2.0
    }

    /// How far off the value may be. Near 0% or 100% an interval is lopsided, and this is more than half its width.
    pub fn reach(self) -> f64 {
        (self.high - self.value).max(self.value - self.low)
    }

    /// Through a function that rises.
    pub fn map(self, rising: impl Fn(f64) -> f64) -> Self {
        Self { value: rising(self.value), low: rising(self.low), high: rising(self.high) }
    }

    pub fn excludes(self, value: f64) -> bool {
        value < self.low || value > self.high
    }
}

/// A sum in millionths, which unlike a float's is the same in any order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sum(i128);

impl Sum {
    pub fn add(&mut self, value: f64) {
        self.merge(Self((value * 1e6).round() as i128));
    }

    pub fn merge(&mut self, other: Self) {
        self.0 = self.0.saturating_add(other.0);
    }

    pub fn get(self) -> f64 {
        self.0 as f64 / 1e6
    }
}

/// A running mean, with Student's interval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mean {
    count: u64,
    sum: Sum,
    squares: Sum,
}

impl Mean {
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let mut mean = Self::default();
        values.into_iter().for_each(|value| mean.add(value));
        mean
    }

    /// Of whole numbers, each with how often it came.
    pub fn of_counts(counts: impl IntoIterator<Item = (u64, u64)>) -> Self {
        let mut mean = Self::default();
        counts.into_iter().for_each(|(value, count)| mean.add_times(value as f64, count));
        mean
    }

    pub fn add(&mut self, value: f64) {
        self.add_times(value, 1);
    }

    fn add_times(&mut self, value: f64, count: u64) {
        self.count += count;
        self.sum.add(value * count as f64);
        self.squares.add(value * value * count as f64);
    }

    pub fn merge(&mut self, other: &Self) {
        self.count += other.count;
        self.sum.merge(other.sum);
        self.squares.merge(other.squares);
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn value(&self) -> f64 {
        self.sum.get() / self.count.max(1) as f64
    }

    pub fn estimate(&self) -> Estimate {
        self.estimate_among(1)
    }

    /// Of something that is never below 0.
    pub fn amount(&self) -> Estimate {
        self.estimate().map(|value| value.max(0.0))
    }

    /// Of paired differences: whether they are more than noise, allowing for this many such tests.
    pub fn is_real_among(&self, tests: usize) -> bool {
        self.count >= LEAST_PAIRS && self.estimate_among(tests).excludes(0.0)
    }

    /// Widened so that, of this many intervals, all hold together 95 times in a hundred. One value has no interval.
    fn estimate_among(&self, intervals: usize) -> Estimate {
        let (n, value) = (self.count as f64, self.value());
        // The quantile converges slowly on huge samples, and has stopped moving long before.
        let Ok(student) = StudentsT::new(0.0, 1.0, (n - 1.0).min(5000.0)) else { return Estimate::exactly(value) };
        let variance = ((self.squares.get() - n * value * value) / (n - 1.0)).max(0.0);
        let half = student.inverse_cdf(1.0 - SIGNIFICANCE / 2.0 / intervals as f64) * (variance / n).sqrt();
        Estimate { value, low: value - half, high: value + half }
    }
}

/// Wins before and after a change, on the same seeds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PairedWins {
    pub pairs: u64,
    pub gained: u64,
    pub lost: u64,
}

impl PairedWins {
    pub fn add(&mut self, before: bool, after: bool) {
        self.pairs += 1;
        self.gained += u64::from(after && !before);
        self.lost += u64::from(before && !after);
    }

    pub fn merge(&mut self, other: &Self) {
        self.pairs += other.pairs;
        self.gained += other.gained;
        self.lost += other.lost;
    }

    /// The change in win rate, with Agresti and Min's interval.
    pub fn change(&self) -> Estimate {
        let (n, up, down) = (self.pairs as f64 + 2.0, self.gained as f64 + 0.5, self.lost as f64 + 0.5);
        let (centre, half) = ((up - down) / n, Z * (up + down - (up - down) * (up - down) / n).sqrt() / n);
        let value = (up - down) / self.pairs.max(1) as f64;
        Estimate { value, low: (centre - half).clamp(-1.0, value), high: (centre + half).clamp(value, 1.0) }
    }

    /// McNemar's exact test: how often chance alone would split the games that changed so unevenly.
    pub fn p_value(&self) -> f64 {
        let tail = Binomial::new(0.5, self.gained + self.lost).map(|coin| coin.cdf(self.gained.min(self.lost)));
        (2.0 * tail.unwrap_or(1.0)).min(1.0)
    }

    /// Whether the change is more than noise, allowing for this many such tests.
    pub fn is_real_among(&self, tests: usize) -> bool {
        self.p_value() < SIGNIFICANCE / tests as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::{Dice, Stream};

    fn near(found: f64, expected: f64) {
        assert!((found - expected).abs() < 6e-4, "{found} is not {expected}");
    }

    #[test]
    fn wilson_intervals_match_worked_values() {
        let Estimate { low, high, .. } = Estimate::share(612, 1000);
        near(low, 0.5814);
        near(high, 0.6417);
        near(Estimate::share(0, 10).high, 0.2775);
        assert_eq!((Estimate::share(0, 10).low, Estimate::share(10, 10).high), (0.0, 1.0));
    }

    #[test]
    fn students_interval_matches_the_table() {
        let estimate = Mean::of([1.0, 2.0, 3.0, 4.0, 5.0]).estimate();
        near(estimate.value, 3.0);
        near(estimate.half_width(), 2.7764 * 0.5_f64.sqrt());
        assert_eq!(Mean::of_counts([(2, 3), (7, 1)]), Mean::of([2.0, 2.0, 7.0, 2.0]));
    }

    #[test]
    fn a_few_differences_that_agree_are_not_yet_real() {
        assert_eq!([2, 5, 6].map(|pairs| Mean::of(vec![1.0; pairs]).is_real_among(1)), [false, false, true]);
    }

    #[test]
    fn mcnemars_test_matches_the_binomial() {
        near(PairedWins { pairs: 50, gained: 9, lost: 1 }.p_value(), 22.0 / 1024.0);
        assert_eq!(PairedWins { pairs: 50, gained: 0, lost: 0 }.p_value(), 1.0);
    }

    #[test]
    fn intervals_hold_the_truth_95_times_in_a_hundred() {
        let mut dice = Dice::new(7, Stream::Search);
        let mut misses = [0; 4];
        for _ in 0..2000 {
            let hits = (0..120).filter(|_| dice.chance(0.3)).count() as u64;
            let uniform = Mean::of((0..12).map(|_| dice.fraction()));
            let (mut shifted, mut level) = (PairedWins::default(), PairedWins::default());
            for _ in 0..150 {
                shifted.add(dice.chance(0.4), dice.chance(0.6));
                level.add(dice.chance(0.5), dice.chance(0.5));
            }
            let missed = [
                Estimate::share(hits, 120).excludes(0.3),
                uniform.estimate().excludes(0.5),
                shifted.change().excludes(0.2),
                level.is_real_among(1),
            ];
            misses.iter_mut().zip(missed).for_each(|(count, missed)| *count += u32::from(missed));
        }
        assert!(misses.iter().all(|count| (55..=135).contains(count)), "{misses:?}");
    }
}

//! Whole numbers from any number of games, in bounded memory.

use serde::Serialize;

/// Counts by value. Past `room` different values, all keep fewer leading bits: the most at which they fit. That
/// depends only on which values came, never on their order.
#[derive(Clone, Debug, PartialEq)]
pub struct Distribution {
    /// Sorted by value.
    counts: Vec<(u64, u64)>,
    room: usize,
    bits: u32,
    total: u64,
    sum: u128,
    min: u64,
    max: u64,
}

/// The mean and the ends are exact. So are the percentiles, until the values outgrow their room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Spread {
    pub mean: f64,
    pub min: f64,
    pub p10: f64,
    pub p50: f64,
    pub p90: f64,
    pub max: f64,
}

impl Distribution {
    /// One value for each length of number always fits.
    const LEAST_ROOM: usize = 65;

    pub fn new(room: usize) -> Self {
        let room = room.max(Self::LEAST_ROOM);
        Self { counts: Vec::new(), room, bits: u64::BITS, total: 0, sum: 0, min: u64::MAX, max: 0 }
    }

    /// The room that each of this many distributions may have.
    pub fn room_among(distributions: usize) -> usize {
        (200_000 / distributions.max(1)).min(2048)
    }

    #[inline]
    fn dropped_bits(&self, value: u64) -> u32 {
        (u64::BITS - value.leading_zeros()).saturating_sub(self.bits)
    }

    #[inline]
    pub fn add(&mut self, value: u64) {
        self.add_times(value, 1);
    }

    #[inline]
    pub fn add_times(&mut self, value: u64, count: u64) {
        if count == 0 {
            return;
        }
        self.total += count;
        self.sum += u128::from(value) * u128::from(count);
        (self.min, self.max) = (self.min.min(value), self.max.max(value));
        let key = value & u64::MAX << self.dropped_bits(value);
        match self.counts.binary_search_by_key(&key, |entry| entry.0) {
            Ok(index) => self.counts[index].1 += count,
            Err(index) => {
                self.counts.insert(index, (key, count));
                self.make_room();
            }
        }
    }

    pub fn merge(&mut self, other: &Self) {
        if other.total == 0 {
            return;
        }
        self.total += other.total;
        self.sum += other.sum;
        (self.min, self.max) = (self.min.min(other.min), self.max.max(other.max));
        self.counts.extend(&other.counts);
        self.counts.sort_by_key(|entry| entry.0);
        self.coarsen(self.bits.min(other.bits));
        self.make_room();
    }

    fn make_room(&mut self) {
        while self.counts.len() > self.room {
            self.coarsen(self.bits - 1);
        }
    }

    fn coarsen(&mut self, bits: u32) {
        self.bits = bits;
        for index in 0..self.counts.len() {
            self.counts[index].0 &= u64::MAX << self.dropped_bits(self.counts[index].0);
        }
        self.counts.dedup_by(|next, kept| {
            let same = next.0 == kept.0;
            kept.1 += if same { next.1 } else { 0 };
            same
        });
    }

    pub fn total(&self) -> u64 {
        self.total
    }

    /// Each value with its count, rising. A coarsened value is the middle of its range.
    pub fn counts(&self) -> impl Iterator<Item = (u64, u64)> {
        let middle = |key: u64| (key + (1 << self.dropped_bits(key)) / 2).clamp(self.min, self.max);
        self.counts.iter().map(move |&(key, count)| (middle(key), count))
    }

    /// The least value that at least this many in a hundred do not exceed.
    fn percentile(&self, percent: u64) -> u64 {
        let (rank, mut seen) = ((self.total * percent).div_ceil(100), 0);
        let reaches_rank = |entry: &(u64, u64)| {
            seen += entry.1;
            seen >= rank
        };
        self.counts().find(reaches_rank).map_or(0, |entry| entry.0)
    }

    pub fn spread(&self) -> Spread {
        self.spread_in(1.0)
    }

    /// In a larger unit, such as seconds for counted ticks.
    pub fn spread_in(&self, unit: f64) -> Spread {
        if self.total == 0 {
            return Spread::default();
        }
        let [min, p10, p50, p90, max] =
            [self.min, self.percentile(10), self.percentile(50), self.percentile(90), self.max]
                .map(|value| value as f64 / unit);
        Spread { mean: self.sum as f64 / self.total as f64 / unit, min, p10, p50, p90, max }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::{Dice, Stream};

    fn of(values: impl IntoIterator<Item = u64>, room: usize) -> Distribution {
        let mut distribution = Distribution::new(room);
        values.into_iter().for_each(|value| distribution.add(value));
        distribution
    }

    #[test]
    fn one_to_a_hundred_has_its_own_percentiles() {
        let expected = Spread { mean: 50.5, min: 1.0, p10: 10.0, p50: 50.0, p90: 90.0, max: 100.0 };
        assert_eq!(of(1..=100, 2048).spread(), expected);
    }

    #[test]
    fn coarsening_ignores_order_and_stays_close_on_an_exponential() {
        let mut dice = Dice::new(1, Stream::Search);
        let values: Vec<_> = (0..50_000).map(|_| (-1e6 * (1.0 - dice.fraction()).ln()) as u64).collect();
        let whole = of(values.iter().copied(), 2048);
        let mut parts = of(values[100..].iter().rev().copied(), 2048);
        parts.merge(&of(values[..100].iter().copied(), 2048));
        assert_eq!(parts, whole);
        assert!(whole.counts.len() <= 2048);
        let Spread { p10, p50, p90, .. } = whole.spread();
        for (found, share) in [(p10, 0.1), (p50, 0.5), (p90, 0.9)] {
            assert!((found / (-1e6 * f64::ln(1.0 - share)) - 1.0).abs() < 0.04, "{found} at {share}");
        }
    }
}

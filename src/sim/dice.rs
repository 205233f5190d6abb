//! The engine's random numbers: SplitMix64, pinned for good so that a seed always means the same game.

/// Separate streams, so that an edit to one kind of choice leaves the others' draws alone.
#[derive(Clone, Copy, Debug)]
pub enum Stream {
    Routes = 1,
    Combat = 2,
    Player = 3,
    Search = 4,
    /// Pools, and spreads of hp and speed.
    Enemies = 5,
}

#[derive(Clone, Debug)]
pub struct Dice(u64);

impl Dice {
    pub fn new(seed: u64, stream: Stream) -> Self {
        Self(Self(Self(seed).bits() ^ stream as u64).bits())
    }

    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.0;
        bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ bits >> 31
    }

    /// Uniform from 0 up to 1.
    #[inline]
    pub fn fraction(&mut self) -> f64 {
        (self.bits() >> 11) as i64 as f64 / (1u64 << 53) as f64
    }

    /// Uniform from -1 up to 1.
    #[inline]
    pub fn signed(&mut self) -> f64 {
        2.0 * self.fraction() - 1.0
    }

    #[inline]
    pub fn chance(&mut self, probability: f64) -> bool {
        self.fraction() < probability
    }

    /// As `chance`, with no draw for what is certain, so that an unused field leaves other draws alone.
    #[inline]
    pub fn happens(&mut self, probability: f64) -> bool {
        probability > 0.0 && (probability >= 1.0 || self.chance(probability))
    }

    /// A factor of 1 ± `spread`, with no draw for a spread of 0.
    #[inline]
    pub fn spread(&mut self, spread: f64) -> f64 {
        if spread > 0.0 { 1.0 + spread * self.signed() } else { 1.0 }
    }

    /// One of some choices, each given with the running total of their weights.
    pub fn by_weight<T: Copy>(&mut self, choices: &[(T, f64)]) -> T {
        let draw = self.fraction() * choices[choices.len() - 1].1;
        choices[choices.partition_point(|(_, total)| *total <= draw).min(choices.len() - 1)].0
    }

    /// Uniform from 0 up to `count`.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.bits()) * count as u128) >> 64) as usize
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    #[cfg(test)]
    pub(super) fn state(&self) -> u64 {
        self.0
    }
}

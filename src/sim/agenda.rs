//! Who must be looked at in which tick.

use super::{NEVER, Tick};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Appointments, taken by tick and within a tick by `order`.
#[derive(Clone, Debug, Default)]
pub struct Agenda(BinaryHeap<Reverse<u128>>);

impl Agenda {
    #[inline]
    pub fn push(&mut self, tick: Tick, order: u64, slot: u32) {
        self.0.push(Reverse(u128::from(tick) << 96 | u128::from(order) << 32 | u128::from(slot)));
    }

    #[inline]
    pub fn next_tick(&self) -> Tick {
        self.0.peek().map_or(NEVER, |entry| (entry.0 >> 96) as Tick)
    }

    /// The order and slot of the next appointment that is due.
    #[inline]
    pub fn pop_due(&mut self, tick: Tick) -> Option<(u64, u32)> {
        if self.next_tick() > tick {
            return None;
        }
        self.0.pop().map(|Reverse(entry)| ((entry >> 32) as u64, entry as u32))
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}

const SLOTS: usize = 256;

/// The furthest ahead that the wheel can look.
pub const WHEEL_REACH: Tick = SLOTS as Tick - 1;

/// A set of towers for each coming tick. As bits, they come out in the order built with no sorting.
#[derive(Clone, Debug)]
pub struct Wheel {
    /// One ring of ticks for each 64 towers.
    rings: Vec<[u64; SLOTS]>,
    /// The ticks that may hold a tower.
    marked: [u64; SLOTS / 64],
}

impl Wheel {
    pub fn new() -> Self {
        Self { rings: Vec::new(), marked: [0; SLOTS / 64] }
    }

    pub fn make_room(&mut self, towers: usize) {
        self.rings.resize(towers.div_ceil(64), [0; SLOTS]);
    }

    #[inline]
    pub fn ring_count(&self) -> usize {
        self.rings.len()
    }

    #[inline]
    pub fn insert(&mut self, tower: usize, tick: Tick) {
        let slot = tick as usize % SLOTS;
        self.rings[tower / 64][slot] |= 1 << (tower % 64);
        self.marked[slot / 64] |= 1 << (slot % 64);
    }

    #[inline]
    pub fn remove(&mut self, tower: usize, tick: Tick) {
        self.rings[tower / 64][tick as usize % SLOTS] &= !(1 << (tower % 64));
    }

    /// Whether the tick may hold a tower. Its rings must then be taken.
    #[inline]
    pub fn open(&mut self, tick: Tick) -> bool {
        let slot = tick as usize % SLOTS;
        let was_marked = self.marked[slot / 64] >> (slot % 64) & 1 == 1;
        self.marked[slot / 64] &= !(1 << (slot % 64));
        was_marked
    }

    #[inline]
    pub fn take(&mut self, ring: usize, tick: Tick) -> u64 {
        std::mem::take(&mut self.rings[ring][tick as usize % SLOTS])
    }

    /// The first marked tick from `now` on.
    #[inline]
    pub fn next_tick(&self, now: Tick) -> Tick {
        let (word, bit) = (now as usize % SLOTS / 64, now % 64);
        let words = self.marked.len();
        let soon = (u128::from(self.marked[(word + 1) % words]) << 64 | u128::from(self.marked[word])) >> bit;
        if soon != 0 {
            return now + soon.trailing_zeros();
        }
        let later = (2..=words).map(|ahead| (ahead as Tick, self.marked[(word + ahead) % words]));
        later
            .into_iter()
            .find(|(_, marks)| *marks != 0)
            .map_or(NEVER, |(ahead, marks)| now - bit + ahead * 64 + marks.trailing_zeros())
    }
}

/// The indices of a word's set bits, from `offset`, in rising order.
#[inline]
pub fn set_bits(mut word: u64, offset: usize) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (word != 0).then(|| offset + word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(index)
    })
}

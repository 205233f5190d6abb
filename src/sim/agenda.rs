//! Who must be looked at in which tick.

use super::{NEVER, Tick};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Appointments, taken by tick and within a tick by `order`.
#[derive(Clone, Debug)]
pub struct Agenda {
    heap: BinaryHeap<Reverse<u128>>,
    /// That of the first appointment, at hand because every tick asks.
    pub next_tick: Tick,
}

impl Agenda {
    pub fn new() -> Self {
        Self { heap: BinaryHeap::new(), next_tick: NEVER }
    }

    #[inline]
    pub fn push(&mut self, tick: Tick, order: u64, slot: u32) {
        self.heap.push(Reverse(u128::from(tick) << 96 | u128::from(order) << 32 | u128::from(slot)));
        self.next_tick = self.next_tick.min(tick);
    }

    /// The order and slot of the next appointment that is due.
    #[inline]
    pub fn pop_due(&mut self, tick: Tick) -> Option<(u64, u32)> {
        if self.next_tick > tick {
            return None;
        }
        let Reverse(entry) = self.heap.pop()?;
        self.next_tick = self.heap.peek().map_or(NEVER, |next| (next.0 >> 96) as Tick);
        Some(((entry >> 32) as u64, entry as u32))
    }

    pub fn clear(&mut self) {
        self.heap.clear();
        self.next_tick = NEVER;
    }
}

const SLOTS: usize = 512;
const WORDS: usize = SLOTS / 64;

/// The furthest ahead that a wheel can look.
pub const WHEEL_REACH: Tick = SLOTS as Tick - 1;

/// A set of towers, or of shots, for each coming tick. As bits, they come out in order with no sorting.
#[derive(Clone, Debug)]
pub struct Wheel {
    /// A ring of ticks for the first 64 members, and one for each further 64.
    first: Box<[u64; SLOTS]>,
    more: Vec<[u64; SLOTS]>,
    /// The ticks that may hold a member.
    marked: [u64; WORDS],
}

impl Wheel {
    pub fn new() -> Self {
        Self { first: Box::new([0; SLOTS]), more: Vec::new(), marked: [0; WORDS] }
    }

    #[inline(always)]
    pub fn insert(&mut self, member: usize, tick: Tick) {
        let slot = tick as usize % SLOTS;
        if member < 64 {
            self.first[slot] |= 1 << member;
        } else {
            self.later_ring(member)[slot] |= 1 << (member % 64);
        }
        self.marked[slot / 64] |= 1 << (slot % 64);
    }

    #[inline(never)]
    fn later_ring(&mut self, member: usize) -> &mut [u64; SLOTS] {
        if self.more.len() < member / 64 {
            self.more.resize(member / 64, [0; SLOTS]);
        }
        &mut self.more[member / 64 - 1]
    }

    #[inline]
    pub fn remove(&mut self, member: usize, tick: Tick) {
        let slot = tick as usize % SLOTS;
        let ring = if member < 64 { &mut *self.first } else { self.later_ring(member) };
        ring[slot] &= !(1 << (member % 64));
        let is_empty = (self.first[slot] == 0) & self.more.is_empty();
        self.marked[slot / 64] &= !(u64::from(is_empty) << (slot % 64));
    }

    /// Whether the tick may hold a member. Its rings must then be taken.
    #[inline(always)]
    pub fn open(&mut self, tick: Tick) -> bool {
        let slot = tick as usize % SLOTS;
        let was_marked = self.marked[slot / 64] >> (slot % 64) & 1 == 1;
        self.marked[slot / 64] &= !(1 << (slot % 64));
        was_marked
    }

    #[inline(always)]
    pub fn ring_count(&self) -> usize {
        1 + self.more.len()
    }

    /// Empties one ring's part of a tick: the members from 64 times its number on.
    #[inline(always)]
    pub fn take(&mut self, ring: usize, tick: Tick) -> u64 {
        let ring = if ring == 0 { &mut *self.first } else { &mut self.more[ring - 1] };
        std::mem::take(&mut ring[tick as usize % SLOTS])
    }

    /// The first tick from `now` on that is marked on this wheel or the other.
    #[inline(always)]
    pub fn next_tick(&self, other: &Self, now: Tick) -> Tick {
        let marks = |start: Tick| self.marked[start as usize / 64 % WORDS] | other.marked[start as usize / 64 % WORDS];
        let soon = (u128::from(marks(now + 64)) << 64 | u128::from(marks(now))) >> (now % 64);
        if soon as u64 != 0 {
            return now + (soon as u64).trailing_zeros();
        }
        let mut starts = (1..=WORDS as Tick).map(|ahead| now / 64 * 64 + ahead * 64);
        starts.find(|&start| marks(start) != 0).map_or(NEVER, |start| start + marks(start).trailing_zeros())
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

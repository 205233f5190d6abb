//! Enemies kept roughly in order along the path that they share, so that a search looks at few of them.

use super::Tick;
use super::path::{Length, Path, TILE};
use std::sync::Arc;

/// Where an enemy is, as a straight line through time. Searches read nothing else of most enemies.
#[derive(Clone, Copy, Debug)]
pub struct Motion {
    /// The distance that it would have had left before tick 0. It may wrap, and the wrap cancels out.
    origin: Length,
    pub step: Length,
    /// Its number in order of appearance.
    pub serial: u64,
    pub kind: u32,
    /// A segment at or near its place, to search from.
    pub segment: u32,
}

impl Motion {
    /// Serials that no appointment can name.
    const UNBORN: u64 = u64::MAX - 1;
    const GONE: u64 = u64::MAX;

    pub fn standing(left: Length, kind: u32, segment: u32) -> Self {
        Self { origin: left, step: 0, serial: Self::UNBORN, kind, segment }
    }

    /// The distance left once `moves` ticks have moved their enemies. Negative for an enemy that is gone.
    #[inline]
    pub fn left(&self, moves: Tick) -> Length {
        self.origin.wrapping_sub(self.step.wrapping_mul(moves.into()))
    }

    #[inline]
    pub fn set(&mut self, moves: Tick, left: Length, step: Length) {
        (self.origin, self.step) = (left.wrapping_add(step.wrapping_mul(moves.into())), step);
    }

    pub fn vanish(&mut self) {
        (self.origin, self.step, self.serial) = (-TILE, 0, Self::GONE);
    }

    /// Also where its slot has since gone to a child that is yet to appear.
    #[inline]
    pub fn is_gone(&self) -> bool {
        self.serial >= Self::UNBORN
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// The distance that the enemy had left when it was last sorted. It now has at most the lane's drift less.
    pub key: Length,
    pub slot: u32,
}

#[derive(Clone, Debug)]
pub struct Lane {
    pub path: Arc<Path>,
    pub route: usize,
    pub in_maze: bool,
    /// The version of the lanes in which this path was laid.
    pub laid: u32,
    /// By rising key. The gone stay until the next sort, and so keep their slots until then.
    pub order: Vec<Entry>,
    /// Its living enemies, and children that are yet to appear on it.
    pub users: u32,
    pub fastest: Length,
    sorted_at: Tick,
    stale_at: Tick,
}

impl Lane {
    pub fn new(path: Arc<Path>, route: usize, in_maze: bool, laid: u32) -> Self {
        Self { path, route, in_maze, laid, order: Vec::new(), users: 0, fastest: 0, sorted_at: 0, stale_at: 0 }
    }

    /// The furthest that any enemy can have moved since the last sort. Ask only after `refresh`.
    #[inline]
    pub fn drift(&self, moves: Tick) -> Length {
        self.fastest * Length::from(moves.saturating_sub(self.sorted_at))
    }

    /// Whether anyone may have at least this much left.
    #[inline(always)]
    pub fn reaches_back_to(&self, left: Length) -> bool {
        self.order.last().is_some_and(|last| last.key >= left)
    }

    /// The entries of all who may have at least this much left.
    #[inline]
    pub fn from(&self, left: Length) -> &[Entry] {
        &self.order[self.order.partition_point(|entry| entry.key < left)..]
    }

    pub fn insert(&mut self, slot: u32, left: Length, full_step: Length, moves: Tick) {
        if self.order.is_empty() {
            (self.fastest, self.sorted_at) = (0, moves);
        }
        if full_step > self.fastest {
            (self.fastest, self.stale_at) = (full_step, 0);
        }
        match self.order.last() {
            Some(last) if last.key > left => {
                self.order.insert(self.order.partition_point(|entry| entry.key <= left), Entry { key: left, slot });
            }
            _ => self.order.push(Entry { key: left, slot }),
        }
    }

    /// Sorts again once the drift makes searches look at too many.
    #[inline]
    pub fn refresh(&mut self, motions: &[Motion], free_slots: &mut Vec<u32>, moves: Tick) {
        if moves >= self.stale_at {
            self.sort(motions, free_slots, moves);
        }
    }

    #[inline(never)]
    pub fn sort(&mut self, motions: &[Motion], free_slots: &mut Vec<u32>, moves: Tick) {
        // Few enemies overtake between sorts, which suits insertion. The budget keeps a mass overtaking from being quadratic.
        let mut budget = 16 * self.order.len();
        let mut kept = 0;
        for index in 0..self.order.len() {
            let slot = self.order[index].slot;
            let motion = &motions[slot as usize];
            if motion.is_gone() {
                free_slots.push(slot);
                continue;
            }
            let (key, mut place) = (motion.left(moves), kept);
            while place > 0 && self.order[place - 1].key > key && budget > 0 {
                self.order[place] = self.order[place - 1];
                (place, budget) = (place - 1, budget - 1);
            }
            self.order[place] = Entry { key, slot };
            kept += 1;
        }
        self.order.truncate(kept);
        if budget == 0 {
            self.order.sort_by_key(|entry| entry.key);
        }
        let spread = self.order.last().map_or(0, |last| last.key - self.order[0].key);
        let allowed_drift = (4.0 * spread as f64 / (kept + 1) as f64).clamp(0.7 * TILE as f64, 8.0 * TILE as f64);
        let patience = (allowed_drift / self.fastest.max(1) as f64).min(3600.0) as Tick;
        (self.sorted_at, self.stale_at) = (moves, moves + 1 + patience);
    }
}

//! Enemies kept roughly in order along the path that they share, so that a search looks at few of them.

use crate::sim::path::{Length, Path, TILE};
use crate::sim::{Tick, floor_ticks};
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

pub const UNUSED: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub struct Lane {
    pub path: Arc<Path>,
    pub route: usize,
    pub in_maze: bool,
    /// The version of the lanes in which this path came into use, or `UNUSED`, so that towers can ignore it.
    pub(super) laid: u32,
    /// By rising key. The gone stay until the next sort, and so keep their slots until then.
    pub(super) order: Vec<Entry>,
    /// Its living enemies, and children that are yet to appear on it.
    pub(super) users: u32,
    pub(super) fastest: Length,
    sorted_at: Tick,
    stale_at: Tick,
    /// Since the last sort.
    searches: u32,
}

impl Lane {
    pub fn new(path: Arc<Path>, route: usize, in_maze: bool) -> Self {
        Self {
            path,
            route,
            in_maze,
            laid: UNUSED,
            searches: 0,
            order: Vec::new(),
            users: 0,
            fastest: 0,
            sorted_at: 0,
            stale_at: 0,
        }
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
    #[inline(always)]
    pub fn from(&self, left: Length) -> &[Entry] {
        match self.order.first() {
            Some(front) if front.key < left => &self.order[self.order.partition_point(|entry| entry.key < left)..],
            _ => &self.order,
        }
    }

    pub fn insert(&mut self, slot: u32, left: Length, pace: Length, moves: Tick, lanes_version: &mut u32) {
        if self.laid == UNUSED {
            *lanes_version += 1;
            self.laid = *lanes_version;
        }
        if self.order.is_empty() {
            (self.fastest, self.sorted_at) = (0, moves);
        }
        self.allow_for(pace);
        match self.order.last() {
            Some(last) if last.key > left => {
                self.order.insert(self.order.partition_point(|entry| entry.key <= left), Entry { key: left, slot });
            }
            _ => self.order.push(Entry { key: left, slot }),
        }
    }

    #[inline]
    pub fn allow_for(&mut self, pace: Length) {
        if pace > self.fastest {
            (self.fastest, self.stale_at) = (pace, 0);
        }
    }

    /// Moves an enemy that had `before` left back to a place with more.
    pub fn set_back(&mut self, slot: u32, before: Length, left: Length) {
        let first = self.order.partition_point(|entry| entry.key < before);
        if let Some(offset) = self.order[first..].iter().position(|entry| entry.slot == slot) {
            let behind = &mut self.order[first + offset..];
            behind[0].key = behind[0].key.max(left);
            let passed = behind[1..].partition_point(|entry| entry.key <= left);
            behind[..=passed].rotate_left(1);
        }
    }

    /// Sorts again once the drift makes searches look at too many.
    #[inline(always)]
    pub fn refresh(&mut self, motions: &[Motion], free_slots: &mut Vec<u32>, moves: Tick) {
        self.searches = self.searches.wrapping_add(1);
        if moves >= self.stale_at {
            self.sort(motions, free_slots, moves);
        }
    }

    #[inline(never)]
    pub fn sort(&mut self, motions: &[Motion], free_slots: &mut Vec<u32>, moves: Tick) {
        // Few enemies overtake between sorts, which suits insertion. The budget keeps a mass overtaking from being quadratic.
        let order = &mut self.order[..];
        let (mut budget, mut kept, mut last_key) = (16 * order.len(), 0, Length::MIN);
        for index in 0..order.len() {
            let slot = order[index].slot;
            let motion = &motions[slot as usize];
            if motion.is_gone() {
                free_slots.push(slot);
                continue;
            }
            let (key, mut place) = (motion.left(moves), kept);
            if key >= last_key || budget == 0 {
                last_key = key;
            } else {
                let sorted = &mut order[..=kept];
                while place > 0 && sorted[place - 1].key > key {
                    sorted[place] = sorted[place - 1];
                    place -= 1;
                }
                budget = budget.saturating_sub(kept - place);
            }
            order[place] = Entry { key, slot };
            kept += 1;
        }
        self.order.truncate(kept);
        if budget == 0 {
            self.order.sort_by_key(|entry| entry.key);
        }
        self.stale_at = moves + 1 + self.patience(moves.saturating_sub(self.sorted_at));
        (self.sorted_at, self.searches) = (moves, 0);
    }

    /// The ticks after which searches, at their rate in the last `elapsed`, will have wasted as much as a sort costs.
    fn patience(&self, elapsed: Tick) -> Tick {
        let count = self.order.len() as f64;
        let spread = self.order.last().map_or(0, |last| last.key - self.order[0].key) + TILE;
        let waste = f64::from(self.searches.max(1)) * self.fastest as f64 * count;
        floor_ticks((2.0 * (count + 8.0) * spread as f64 * f64::from(elapsed + 1) / waste).sqrt()).min(600)
    }
}

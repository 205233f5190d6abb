//! The waves that have started, and the enemies that they have yet to send.

use super::Standing;
use crate::sim::{NEVER, Tick};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct WaveRecord {
    pub started_at: u64,
    /// Once cleared and paid.
    pub cleared: Option<Standing>,
    /// To this wave's enemies.
    pub lives_lost: u64,
    /// Listed enemies that have yet to appear.
    to_appear: u64,
    /// Those, and its enemies on the map.
    to_go: u64,
}

/// A group's next enemy. They are ordered as they appear.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spawn {
    pub tick: Tick,
    pub wave: u32,
    pub group: u32,
    /// Its number in the group, from 0.
    pub number: u32,
    /// That of the one before it, which a group that draws once keeps.
    pub kind: u32,
}

#[derive(Clone, Debug)]
pub struct Waves {
    records: Vec<WaveRecord>,
    cleared: usize,
    starts_at: Tick,
    spawns: BinaryHeap<Reverse<Spawn>>,
    /// The earlier of `starts_at` and the first spawn's tick, at hand because every tick asks.
    next_tick: Tick,
    /// Those that are empty and have yet to pay.
    emptied: Vec<u32>,
}

impl Waves {
    pub fn new() -> Self {
        let (records, spawns, emptied) = Default::default();
        Self { records, cleared: 0, starts_at: NEVER, spawns, next_tick: NEVER, emptied }
    }

    pub fn records(&self) -> &[WaveRecord] {
        &self.records
    }

    pub fn cleared(&self) -> usize {
        self.cleared
    }

    /// The tick in which the next wave starts, if its countdown is set.
    pub fn starts_at(&self) -> Option<Tick> {
        (self.starts_at != NEVER).then_some(self.starts_at)
    }

    /// The next in which a wave starts or a listed enemy appears.
    #[inline(always)]
    pub fn next_tick(&self) -> Tick {
        self.next_tick
    }

    #[inline]
    fn look_ahead(&mut self) {
        self.next_tick = self.spawns.peek().map_or(NEVER, |spawn| spawn.0.tick).min(self.starts_at);
    }

    pub fn set_countdown(&mut self, ends: Option<Tick>) {
        self.starts_at = ends.unwrap_or(NEVER);
        self.look_ahead();
    }

    /// Counts the first waves as cleared, in a game that has started none.
    pub fn skip(&mut self, count: usize, standing: Standing) {
        self.records = vec![WaveRecord { cleared: Some(standing), ..WaveRecord::default() }; count];
        self.cleared = count;
    }

    pub fn start(&mut self, tick: Tick, listed: u64) {
        if listed == 0 {
            self.emptied.push(self.records.len() as u32);
        }
        let started_at = tick.into();
        self.records.push(WaveRecord { started_at, to_appear: listed, to_go: listed, ..WaveRecord::default() });
        self.set_countdown(None);
    }

    #[inline]
    pub fn expect(&mut self, spawn: Spawn) {
        self.spawns.push(Reverse(spawn));
        self.next_tick = self.next_tick.min(spawn.tick);
    }

    /// The next enemy that is due, and whether it is the last that its wave lists.
    #[inline]
    pub fn take_due(&mut self, tick: Tick) -> Option<(Spawn, bool)> {
        self.spawns.peek().filter(|spawn| spawn.0.tick <= tick)?;
        let Reverse(spawn) = self.spawns.pop()?;
        self.look_ahead();
        let record = &mut self.records[spawn.wave as usize];
        record.to_appear -= 1;
        Some((spawn, record.to_appear == 0))
    }

    pub fn add_unlisted(&mut self, wave: usize) {
        self.records[wave].to_go += 1;
    }

    #[inline]
    pub fn remove_enemy(&mut self, wave: usize) {
        self.records[wave].to_go -= 1;
        if self.records[wave].to_go == 0 {
            self.emptied.push(wave as u32);
        }
    }

    pub fn charge(&mut self, wave: usize, lives: u64) {
        self.records[wave].lives_lost += lives;
    }

    #[inline(always)]
    pub fn has_emptied(&self) -> bool {
        !self.emptied.is_empty()
    }

    /// The earliest wave that has yet to pay.
    pub fn take_emptied(&mut self) -> Option<usize> {
        let earliest = (0..self.emptied.len()).min_by_key(|&index| self.emptied[index])?;
        Some(self.emptied.swap_remove(earliest) as usize)
    }

    pub fn clear(&mut self, wave: usize, standing: Standing) {
        self.records[wave].cleared = Some(standing);
        self.cleared += 1;
    }
}

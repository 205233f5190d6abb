//! Whose turn comes in which tick, and in what order within it.

use super::{Attack, Defender, Enemy, Handle, Shot};
use crate::sim::{NEVER, Tick};

/// The parts of a tick in which things take turns, in order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Enemies,
    Defenders,
    Shots,
    Attacks,
    /// Towers and allies are used up, earn upgrades and send out troops.
    Upkeep,
}

const STEPS: usize = 5;

/// Someone's place in a step.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    step: Step,
    slot: u32,
}

impl Turn {
    #[inline(always)]
    pub fn enemy(enemy: Handle<Enemy>) -> Self {
        Self { step: Step::Enemies, slot: enemy.slot() }
    }

    #[inline(always)]
    pub fn defender(defender: Handle<Defender>) -> Self {
        Self { step: Step::Defenders, slot: defender.slot() }
    }

    #[inline(always)]
    pub fn shot(shot: Handle<Shot>) -> Self {
        Self { step: Step::Shots, slot: shot.slot() }
    }

    #[inline(always)]
    pub fn attack(attack: Handle<Attack>) -> Self {
        Self { step: Step::Attacks, slot: attack.slot() }
    }

    #[inline(always)]
    pub fn upkeep(defender: Handle<Defender>) -> Self {
        Self { step: Step::Upkeep, slot: defender.slot() }
    }
}

/// What a sleeper could not foresee, and so asks to be woken by.
#[derive(Clone, Copy, Debug)]
pub enum Cue {
    /// An enemy appeared, was pushed back or gained pace.
    Enemies,
    /// A tower or ally appeared or went, or an ally went faster than any before it.
    Defenders,
    /// A tower with hp appeared or went.
    Walls,
    /// An unhurt enemy was hurt.
    EnemyHurt,
    DefenderHurt,
}

const CUES: usize = 5;

/// The ticks on the wheel. A later turn is booked for its last tick, and then again.
const TICKS: usize = 512;
const WORDS: usize = TICKS / 64;
pub const REACH: Tick = TICKS as Tick - 1;
/// An order holds its step above this bit.
const STEP_SHIFT: u32 = 60;

#[derive(Clone, Copy, Debug)]
struct Member {
    order: u64,
    /// 0 once dismissed, so that nothing wakes it.
    wakes_at: Tick,
    /// A bit for each cue whose list it is on.
    cues: u8,
}

#[derive(Clone, Debug, Default)]
struct Roster {
    members: Vec<Member>,
    /// For each 64 members, and each coming tick: a bit for those that are due.
    rings: Vec<[u64; TICKS]>,
    /// A bit for each member that waits for an enemy to come into its reach.
    watching: Vec<u64>,
}

#[derive(Clone, Debug)]
pub struct Agenda {
    now: Tick,
    /// The order of the turn that is being taken. All up to it have had theirs in this tick.
    cursor: u64,
    rosters: [Roster; STEPS],
    /// By tick and step: a bit for the rings that hold someone, counted round 8.
    filled: Box<[[u8; 8]; TICKS]>,
    /// A bit for each tick that holds someone.
    marked: [u64; WORDS],
    /// The orders and slots of those still to take their turn in this step, the next last.
    due: Vec<(u64, u32)>,
    waiting: [Vec<Turn>; CUES],
}

impl Agenda {
    pub fn new() -> Self {
        Self {
            now: 0,
            cursor: 0,
            rosters: Default::default(),
            filled: Box::new([[0; 8]; TICKS]),
            marked: [0; WORDS],
            due: Vec::new(),
            waiting: Default::default(),
        }
    }

    /// Every earlier tick has been played or held nobody.
    #[inline(always)]
    pub fn begin(&mut self, tick: Tick) {
        (self.now, self.cursor) = (tick, 0);
    }

    /// From here on, the step and all before it count as played.
    #[inline(always)]
    pub fn close(&mut self, step: Step) {
        self.cursor = ((step as u64 + 2) << STEP_SHIFT) - 1;
    }

    /// Within a step, the least `order` goes first.
    #[inline(always)]
    pub fn enlist(&mut self, turn: Turn, order: u64) {
        let roster = &mut self.rosters[turn.step as usize];
        if turn.slot as usize >= roster.members.len() {
            roster.grow(turn.slot as usize + 1);
        }
        let member = &mut roster.members[turn.slot as usize];
        (member.order, member.wakes_at) = ((turn.step as u64 + 1) << STEP_SHIFT | order, NEVER);
    }

    #[inline(always)]
    pub fn dismiss(&mut self, turn: Turn) {
        self.cancel(turn);
        self.member(turn).wakes_at = 0;
    }

    #[inline(always)]
    fn member(&mut self, turn: Turn) -> &mut Member {
        &mut self.rosters[turn.step as usize].members[turn.slot as usize]
    }

    /// This tick if the turn is still to come in it, and otherwise the next.
    #[inline(always)]
    pub fn soonest(&self, turn: Turn) -> Tick {
        self.now + Tick::from(self.rosters[turn.step as usize].members[turn.slot as usize].order <= self.cursor)
    }

    #[inline(always)]
    fn booked(&self, turn: Turn) -> Tick {
        self.rosters[turn.step as usize].members[turn.slot as usize].wakes_at
    }

    /// Books a turn for no later than this tick, or if that is past for as soon as can be.
    #[inline(always)]
    pub fn wake(&mut self, turn: Turn, tick: Tick) {
        if tick < self.booked(turn) {
            let tick = tick.max(self.soonest(turn)).min(self.now + REACH);
            if tick < self.booked(turn) {
                self.cancel(turn);
                self.book(turn, tick);
            }
        }
    }

    /// As `wake`, for a turn that is not booked and a tick that is still to come.
    #[inline(always)]
    pub fn book(&mut self, turn: Turn, tick: Tick) {
        let tick = tick.min(self.now + REACH);
        let (place, ring) = (tick as usize % TICKS, turn.slot as usize / 64);
        self.member(turn).wakes_at = tick;
        self.rosters[turn.step as usize].rings[ring][place] |= 1 << (turn.slot % 64);
        self.filled[place][turn.step as usize] |= 1 << (ring % 8);
        self.marked[place / 64] |= 1 << (place % 64);
    }

    #[inline(always)]
    pub fn cancel(&mut self, turn: Turn) {
        let tick = std::mem::replace(&mut self.member(turn).wakes_at, NEVER);
        if tick != NEVER {
            let (place, ring) = (tick as usize % TICKS, turn.slot as usize / 64);
            let rings = &mut self.rosters[turn.step as usize].rings;
            rings[ring][place] &= !(1 << (turn.slot % 64));
            let is_empty = (rings[ring][place] == 0) & (rings.len() <= 8);
            let mut filled = u64::from_le_bytes(self.filled[place]);
            filled &= !(u64::from(is_empty) << (8 * turn.step as usize + ring % 8));
            self.filled[place] = filled.to_le_bytes();
            self.marked[place / 64] &= !(u64::from(filled == 0) << (place % 64));
        }
    }

    /// For the yardstick, in which nobody sleeps.
    pub fn wake_all(&mut self) {
        for step in [Step::Enemies, Step::Defenders, Step::Shots, Step::Attacks, Step::Upkeep] {
            for slot in 0..self.rosters[step as usize].members.len() as u32 {
                self.wake(Turn { step, slot }, self.now);
            }
        }
    }

    #[inline(always)]
    pub fn is_due(&self, step: Step) -> bool {
        self.filled[self.now as usize % TICKS][step as usize] != 0
    }

    /// Whose turn it is. Those who are woken meanwhile join in their place.
    #[inline(always)]
    pub fn next<T>(&mut self, step: Step) -> Option<Handle<T>> {
        let (place, roster) = (self.now as usize % TICKS, &mut self.rosters[step as usize]);
        let filled = std::mem::take(&mut self.filled[place][step as usize]);
        if filled != 0 {
            let first = roster.rings[0][place];
            // Most often only one is due, and needs no list.
            if (filled == 1) & first.is_power_of_two() & self.due.is_empty() & (roster.rings.len() <= 8) {
                roster.rings[0][place] = 0;
                let member = &mut roster.members[first.trailing_zeros() as usize];
                (self.cursor, member.wakes_at) = (member.order, NEVER);
                return Some(Handle::new(first.trailing_zeros()));
            }
            roster.list_due(place, filled, &mut self.due);
        }
        while let Some((order, slot)) = self.due.pop() {
            let member = &mut roster.members[slot as usize];
            // An earlier turn may have dismissed it, or moved its appointment.
            if (member.order == order) & (member.wakes_at == self.now) & (order > self.cursor) {
                (self.cursor, member.wakes_at) = (order, NEVER);
                return Some(Handle::new(slot));
            }
        }
        None
    }

    /// Ends this tick, and gives the next that holds someone.
    #[inline(always)]
    pub fn finish_tick(&mut self) -> Tick {
        let place = self.now as usize % TICKS;
        self.marked[place / 64] &= !(1 << (place % 64));
        let (from, marks) = (self.now + 1, |start: Tick| self.marked[start as usize / 64 % WORDS]);
        let soon = (u128::from(marks(from + 64)) << 64 | u128::from(marks(from))) >> (from % 64);
        if soon as u64 != 0 {
            return from + (soon as u64).trailing_zeros();
        }
        let mut starts = (1..=WORDS as Tick).map(|ahead| from / 64 * 64 + ahead * 64);
        starts.find(|&start| marks(start) != 0).map_or(NEVER, |start| start + marks(start).trailing_zeros())
    }

    /// Has the next such cue wake a turn. However many cues come, that costs no more than never sleeping.
    #[inline]
    pub fn wait_for(&mut self, cue: Cue, turn: Turn) {
        let member = self.member(turn);
        if member.cues >> cue as u8 & 1 == 0 {
            member.cues |= 1 << cue as u8;
            self.waiting[cue as usize].push(turn);
        }
    }

    #[inline(always)]
    pub fn cue(&mut self, cue: Cue) {
        if !self.waiting[cue as usize].is_empty() {
            self.wake_waiting(cue);
        }
    }

    #[inline(never)]
    fn wake_waiting(&mut self, cue: Cue) {
        while let Some(turn) = self.waiting[cue as usize].pop() {
            self.member(turn).cues &= !(1 << cue as u8);
            self.wake(turn, self.now);
        }
    }

    #[inline(always)]
    pub fn set_watching(&mut self, turn: Turn, is_watching: bool) {
        let word = &mut self.rosters[turn.step as usize].watching[turn.slot as usize / 64];
        *word = *word & !(1 << (turn.slot % 64)) | u64::from(is_watching) << (turn.slot % 64);
    }

    /// Wakes each of a step's watchers by the tick that `arrival` gives for it.
    #[inline(always)]
    pub fn wake_watchers<T>(&mut self, step: Step, mut arrival: impl FnMut(Handle<T>) -> Tick) {
        for ring in 0..self.rosters[step as usize].watching.len() {
            for slot in set_bits(self.rosters[step as usize].watching[ring], ring) {
                self.wake(Turn { step, slot }, arrival(Handle::new(slot)));
            }
        }
    }
}

impl Roster {
    #[cold]
    fn grow(&mut self, members: usize) {
        let rings = members.div_ceil(64);
        self.members.resize(members.next_multiple_of(16), Member { order: 0, wakes_at: 0, cues: 0 });
        self.rings.resize_with(rings, || [0; TICKS]);
        self.watching.resize(rings, 0);
    }

    #[inline(never)]
    fn list_due(&mut self, place: usize, filled: u8, due: &mut Vec<(u64, u32)>) {
        let mut is_sorted = true;
        // Slots mostly rise with age, so taking them from the top mostly leaves the list in order.
        for (ring, ticks) in self.rings.iter_mut().enumerate().rev().filter(|(ring, _)| filled >> (ring % 8) & 1 == 1) {
            let mut word = std::mem::take(&mut ticks[place]);
            while word != 0 {
                let slot = ring * 64 + word.ilog2() as usize;
                word ^= 1 << word.ilog2();
                let order = self.members[slot].order;
                is_sorted &= due.last().is_none_or(|last| last.0 > order);
                due.push((order, slot as u32));
            }
        }
        if !is_sorted {
            due.sort_unstable_by_key(|&(order, _)| std::cmp::Reverse(order));
        }
    }
}

#[inline(always)]
fn set_bits(mut word: u64, ring: usize) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let slot = (word != 0).then(|| ring as u32 * 64 + word.trailing_zeros())?;
        word &= word - 1;
        Some(slot)
    })
}

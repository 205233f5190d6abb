//! Whose turn comes in which tick, and in what order within it.

use super::{Attack, Defender, Enemy, Handle, Shot};
use crate::sim::{NEVER, Tick};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The parts of a tick in which things take turns, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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

/// The ticks on the wheel. A later turn waits in a heap.
const TICKS: usize = 256;
const WORDS: usize = TICKS / 64;
const REACH: Tick = TICKS as Tick - 1;
/// An order holds its step above this bit.
const STEP_SHIFT: u32 = 60;

#[derive(Clone, Copy, Debug)]
struct Member {
    order: u64,
    /// 0 once dismissed, so that nothing wakes it.
    wakes_at: Tick,
    /// The tick of an entry that it has in the heap. Most are never reached, so one is kept rather than another added.
    far: Tick,
    /// A bit for each cue whose list it is on.
    cues: u8,
}

#[derive(Clone, Debug, Default)]
struct Roster {
    members: Vec<Member>,
    /// For each 64 members after the first, and each coming tick: a bit for those that are due.
    rings: Vec<[u64; TICKS]>,
    /// For each 64 members: a bit for those that wait for an enemy to come into its reach.
    watching: Vec<Watchers>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Watchers {
    all: u64,
    /// Those that have begun to watch since the last call for `Recent` ones.
    recent: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Watching {
    All,
    Recent,
}

/// Who is due in one tick, by step.
#[derive(Clone, Copy, Debug, Default)]
struct Due {
    /// A bit for each of the first 63 members. The top bit says that a later one may be due.
    first: [u64; STEPS],
    /// A bit for each ring that may hold one, counted round 8.
    rings: [u8; 8],
}

/// The members that have a bit of their own in `Due`.
const FIRST: u32 = 63;
const LATER: u64 = 1 << FIRST;

#[derive(Clone, Debug)]
pub struct Agenda {
    now: Tick,
    /// The order of the turn that is being taken. All up to it have had theirs in this tick.
    cursor: u64,
    rosters: [Roster; STEPS],
    wheel: Box<[Due; TICKS]>,
    /// A bit for each tick that holds someone.
    marked: [u64; WORDS],
    /// The orders and slots of those still to take their turn in this step, the next last.
    due: Vec<(u64, u32)>,
    far: BinaryHeap<Reverse<(Tick, Turn)>>,
    /// The heap's first tick.
    next_far: Tick,
    waiting: [Vec<Turn>; CUES],
}

impl Agenda {
    pub fn new() -> Self {
        Self {
            now: 0,
            cursor: 0,
            rosters: Default::default(),
            wheel: vec![Due::default(); TICKS].try_into().expect("the length is right"),
            marked: [0; WORDS],
            due: Vec::new(),
            far: BinaryHeap::new(),
            next_far: NEVER,
            waiting: Default::default(),
        }
    }

    /// Every earlier tick has been played or held nobody.
    #[inline(always)]
    pub fn begin(&mut self, tick: Tick) {
        (self.now, self.cursor) = (tick, 0);
        if tick >= self.next_far {
            self.bring_near();
        }
    }

    /// Moves the heap's turns that are due onto the wheel, and drops those at its top that no longer hold.
    #[inline(never)]
    fn bring_near(&mut self) {
        while let Some(&Reverse((tick, turn))) = self.far.peek() {
            let (now, member) = (self.now, self.member(turn));
            let holds = member.wakes_at == tick;
            if holds && tick > now {
                break;
            }
            if member.far == tick {
                member.far = NEVER;
            }
            self.far.pop();
            if holds {
                self.book(turn, tick);
            }
        }
        self.next_far = self.far.peek().map_or(NEVER, |first| first.0.0);
    }

    #[inline(never)]
    fn book_far(&mut self, turn: Turn, tick: Tick) {
        let member = self.member(turn);
        member.wakes_at = member.far.min(tick);
        if tick < member.far {
            member.far = tick;
            self.far.push(Reverse((tick, turn)));
            self.next_far = self.next_far.min(tick);
        }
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
        (member.order, member.wakes_at, member.far) = ((turn.step as u64 + 1) << STEP_SHIFT | order, NEVER, NEVER);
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

    /// The same for someone who is not enlisted.
    pub fn soonest_for(&self, step: Step, order: u64) -> Tick {
        self.now + Tick::from((step as u64 + 1) << STEP_SHIFT | order <= self.cursor)
    }

    /// Books a turn for no later than this tick, or if that is past for as soon as can be.
    #[inline(always)]
    pub fn wake(&mut self, turn: Turn, tick: Tick) {
        if tick < self.member(turn).wakes_at {
            self.bring_forward(turn, tick);
        }
    }

    #[inline]
    fn bring_forward(&mut self, turn: Turn, tick: Tick) {
        let tick = tick.max(self.soonest(turn));
        if tick < self.member(turn).wakes_at {
            self.cancel(turn);
            self.book(turn, tick);
        }
    }

    /// For one whose turn it is, that has nothing to do or to watch for until a later tick.
    #[inline(always)]
    pub fn rebook(&mut self, turn: Turn, tick: Tick) {
        self.set_watching(turn, false);
        // Its own firing may have woken it, by pushing an enemy back.
        if self.member(turn).wakes_at == NEVER { self.book(turn, tick) } else { self.wake(turn, tick) }
    }

    /// As `wake`, for a turn that is not booked and a tick that is still to come.
    #[inline(always)]
    pub fn book(&mut self, turn: Turn, tick: Tick) {
        if tick - self.now > REACH {
            return self.book_far(turn, tick);
        }
        let (place, step) = (tick as usize % TICKS, turn.step as usize);
        self.member(turn).wakes_at = tick;
        self.wheel[place].first[step] |= 1 << turn.slot.min(FIRST);
        self.marked[place / 64] |= 1 << (place % 64);
        if let Some(later) = turn.slot.checked_sub(FIRST) {
            self.rosters[step].rings[later as usize / 64][place] |= 1 << (later % 64);
            self.wheel[place].rings[step] |= 1 << (later / 64 % 8);
        }
    }

    #[inline(always)]
    pub fn cancel(&mut self, turn: Turn) {
        let tick = std::mem::replace(&mut self.member(turn).wakes_at, NEVER);
        if tick != NEVER {
            let (place, step) = (tick as usize % TICKS, turn.step as usize);
            if let Some(later) = turn.slot.checked_sub(FIRST) {
                self.rosters[step].rings[later as usize / 64][place] &= !(1 << (later % 64));
            } else {
                let first = &mut self.wheel[place].first;
                first[step] &= !(1 << turn.slot);
                let is_empty = first.iter().fold(0, |all, word| all | word) == 0;
                self.marked[place / 64] &= !(u64::from(is_empty) << (place % 64));
            }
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
        self.wheel[self.now as usize % TICKS].first[step as usize] != 0
    }

    /// Whose turn it is. Those who are woken meanwhile join in their place.
    #[inline(always)]
    pub fn next<T>(&mut self, step: Step) -> Option<Handle<T>> {
        let (place, members) = (self.now as usize % TICKS, &mut self.rosters[step as usize].members);
        let word = &mut self.wheel[place].first[step as usize];
        if (*word >= LATER) | !self.due.is_empty() {
            return self.next_of_many(step).map(Handle::new);
        }
        // Mostly one or two are due, and it is quicker to look for the first of them each time than to sort them.
        let mut slots = set_bits(*word, 0).map(|slot| slot as usize);
        let first = slots.next()?;
        let slot = slots.fold(first, |best, slot| {
            std::hint::select_unpredictable(members[slot].order < members[best].order, slot, best)
        });
        *word ^= 1 << slot;
        (self.cursor, members[slot].wakes_at) = (members[slot].order, NEVER);
        Some(Handle::new(slot as u32))
    }

    #[inline(never)]
    fn next_of_many(&mut self, step: Step) -> Option<u32> {
        let (place, roster) = (self.now as usize % TICKS, &mut self.rosters[step as usize]);
        let Due { first, rings } = &mut self.wheel[place];
        if first[step as usize] != 0 {
            let (first, rings) = (std::mem::take(&mut first[step as usize]), std::mem::take(&mut rings[step as usize]));
            roster.list_due(place, first & !LATER, rings, &mut self.due);
        }
        while let Some((order, slot)) = self.due.pop() {
            let member = &mut roster.members[slot as usize];
            // An earlier turn may have dismissed it, or moved its appointment.
            if (member.order == order) & (member.wakes_at == self.now) {
                (self.cursor, member.wakes_at) = (order, NEVER);
                return Some(slot);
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
            return self.next_far.min(from + (soon as u64).trailing_zeros());
        }
        let mut starts = (1..=WORDS as Tick).map(|ahead| from / 64 * 64 + ahead * 64);
        let near = starts.find(|&start| marks(start) != 0).map(|start| start + marks(start).trailing_zeros());
        self.next_far.min(near.unwrap_or(NEVER))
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
        let (watchers, bit) =
            (&mut self.rosters[turn.step as usize].watching[turn.slot as usize / 64], 1 << (turn.slot % 64));
        if is_watching {
            (watchers.all, watchers.recent) = (watchers.all | bit, watchers.recent | bit);
        } else {
            watchers.all &= !bit;
        }
    }

    /// Wakes some of a step's watchers, each by the tick that `arrival` gives for it.
    #[inline(always)]
    pub fn wake_watchers<T>(&mut self, step: Step, which: Watching, mut arrival: impl FnMut(Handle<T>) -> Tick) {
        for ring in 0..self.rosters[step as usize].watching.len() {
            let Watchers { all, recent } = &mut self.rosters[step as usize].watching[ring];
            let word = if which == Watching::All { *all } else { *all & std::mem::take(recent) };
            for slot in set_bits(word, ring) {
                self.wake(Turn { step, slot }, arrival(Handle::new(slot)));
            }
        }
    }
}

impl Roster {
    #[cold]
    fn grow(&mut self, members: usize) {
        let members = members.next_multiple_of(16).min(members.max(FIRST as usize));
        self.members.resize(members, Member { order: 0, wakes_at: 0, far: NEVER, cues: 0 });
        self.rings.resize_with(members.saturating_sub(FIRST as usize).div_ceil(64), || [0; TICKS]);
        self.watching.resize(members.div_ceil(64), Watchers::default());
    }

    #[inline(always)]
    fn list_due(&mut self, place: usize, first: u64, rings: u8, due: &mut Vec<(u64, u32)>) {
        let mut is_sorted = true;
        // Slots mostly rise with age, so taking them from the top mostly leaves the list in order.
        let mut list = |mut word: u64, offset: usize| {
            while word != 0 {
                let slot = offset + word.ilog2() as usize;
                word ^= 1 << word.ilog2();
                let order = self.members[slot].order;
                is_sorted &= due.last().is_none_or(|last| last.0 > order);
                due.push((order, slot as u32));
            }
        };
        let mut residues = rings;
        while residues != 0 {
            for ring in (residues.ilog2() as usize..self.rings.len()).step_by(8) {
                list(std::mem::take(&mut self.rings[ring][place]), FIRST as usize + 64 * ring);
            }
            residues ^= 1 << residues.ilog2();
        }
        list(first, 0);
        if !is_sorted {
            due.sort_unstable_by_key(|&(order, _)| Reverse(order));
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

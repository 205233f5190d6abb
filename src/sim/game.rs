//! The state of one game, and the loop that advances it.

use super::agenda::{Agenda, Wheel};
use super::early_hits::EarlyHit;
use super::enemies::Enemy;
use super::lanes::{Lane, Motion};
use super::reroute::Maze;
use super::shots::Shot;
use super::towers::Tower;
use super::waves::WaveRecord;
use super::weapon::Armory;
use super::{Command, Dice, Event, HZ, NEVER, Rules, Stream, Tick, TowerId, whole};
use crate::level::{TICK_RATE, limits};
use std::sync::Arc;

/// A game stalls after this long with enemies on the map and none appearing, dying or leaking.
const STALL_TICKS: Tick = 3600 * TICK_RATE;
const LAST_TICK: Tick = 1000 * 3600 * TICK_RATE;
/// The ticks that `run` plays before it hands back, so that its caller can be cancelled.
const TICKS_PER_SLICE: u32 = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Won,
    Lost,
    Stalled,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    pub kills: u64,
    pub leaks: u64,
    pub shots: u64,
    /// Gold from every source but the start.
    pub earned: u64,
    pub spent: u64,
    /// Lives lost, each weighted by the share of its hp that the enemy still had: how badly the leaks were missed.
    pub leaked_health: f64,
}

/// When a player next wants to act: as soon as any of these holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wake {
    pub tick: u64,
    pub gold: u64,
    /// A wave started or was cleared, or a countdown began.
    pub on_wave: bool,
    pub on_leak: bool,
    pub on_kill: bool,
}

impl Wake {
    pub const NEVER: Self = Self { tick: u64::MAX, gold: u64::MAX, on_wave: false, on_leak: false, on_kill: false };

    pub fn at(tick: u64) -> Self {
        Self { tick, ..Self::NEVER }
    }

    pub fn with_gold(gold: u64) -> Self {
        Self { gold, ..Self::NEVER }
    }
}

pub(super) const WAVE_NEWS: u8 = 1;
pub(super) const LEAK_NEWS: u8 = 2;
pub(super) const KILL_NEWS: u8 = 4;

/// A game between two ticks, where actions are taken. A clone is a whole game that goes on alone.
#[derive(Clone, Debug)]
pub struct Game {
    pub(super) rules: Arc<Rules>,
    pub(super) seed: u64,
    /// The tick in play, or between ticks the next one.
    pub(super) tick: Tick,
    pub(super) outcome: Option<Outcome>,
    pub(super) gold: u64,
    pub(super) lives: u64,
    pub(super) tally: Tally,
    pub(super) income_paid: u64,
    pub(super) bounty_owed: f64,
    pub(super) hp_factor: f64,
    pub(super) route_dice: Dice,
    pub(super) combat_dice: Dice,
    pub(super) abilities_ready_at: Vec<Tick>,

    /// One for each wave that has started.
    pub(super) waves: Vec<WaveRecord>,
    pub(super) waves_cleared: usize,
    pub(super) next_wave_at: Tick,
    /// The next enemy of each group: ordered by wave and group, with its index in the group as the slot.
    pub(super) spawns: Agenda,
    pub(super) emptied_waves: Vec<u32>,

    /// Both by slot.
    pub(super) motions: Vec<Motion>,
    pub(super) enemies: Vec<Enemy>,
    pub(super) free_slots: Vec<u32>,
    pub(super) living: usize,
    pub(super) appeared: u64,
    /// The slots of children that appear at the end of this tick.
    pub(super) unborn: Vec<u32>,
    pub(super) enemy_turns: Agenda,
    /// When an enemy last appeared, died or leaked.
    pub(super) last_change: Tick,
    pub(super) overcrowded: bool,

    /// The level's own lanes, then passing ones for enemies that have left those.
    pub(super) lanes: Vec<Lane>,
    pub(super) lanes_version: u32,
    pub(super) maze: Option<Maze>,

    /// In the order built.
    pub(super) towers: Vec<Tower>,
    /// By tile: 1 + the index of its tower, or 0.
    pub(super) occupants: Vec<u32>,
    pub(super) towers_built: TowerId,
    pub(super) boosters: Vec<usize>,
    pub(super) armory: Armory,
    pub(super) wheel: Wheel,
    /// A bit for each tower that is loaded and waits for a target.
    pub(super) idle_towers: Vec<u64>,

    pub(super) shots: Vec<Shot>,
    pub(super) free_shots: Vec<u32>,
    pub(super) landings: Wheel,
    /// The serial up to which the shots that are due in this tick have landed.
    pub(super) landed_up_to: u64,

    /// Empty whenever a player can act.
    pub(super) early_hits: Vec<EarlyHit>,

    /// Scratch lists, kept for their memory.
    pub(super) nearby: Vec<(u32, f64)>,
    pub(super) targets: Vec<(u32, f64)>,
    pub(super) due_shots: Vec<(u64, u32)>,
    pub(super) strike_stamp: u64,

    pub(super) news: u8,
    /// Each action taken, with its tick and the kind of the tower that it was about.
    pub(super) history: Vec<(Tick, Command, usize)>,
    pub(super) events: Option<Vec<(u64, Event)>>,
    /// Visits every tick, enemy, shot and tower, and searches by brute force: the yardstick for the shortcuts.
    pub(super) exhaustive: bool,
}

impl Game {
    pub fn new(rules: &Arc<Rules>, seed: u64) -> Self {
        let level = rules.level();
        let mut game = Self {
            rules: rules.clone(),
            seed,
            tick: 0,
            outcome: None,
            gold: level.economy.gold,
            lives: level.economy.lives,
            tally: Tally::default(),
            income_paid: 0,
            bounty_owed: 0.0,
            hp_factor: 1.0,
            route_dice: Dice::new(seed, Stream::Routes),
            combat_dice: Dice::new(seed, Stream::Combat),
            abilities_ready_at: vec![0; level.preset.abilities.len()],
            waves: Vec::new(),
            waves_cleared: 0,
            next_wave_at: NEVER,
            spawns: Agenda::new(),
            emptied_waves: Vec::new(),
            motions: Vec::with_capacity(32),
            enemies: Vec::with_capacity(32),
            free_slots: Vec::with_capacity(32),
            living: 0,
            appeared: 0,
            unborn: Vec::new(),
            enemy_turns: Agenda::new(),
            last_change: 0,
            overcrowded: false,
            lanes: rules.lanes.iter().map(|(path, route, in_maze)| Lane::new(path.clone(), *route, *in_maze)).collect(),
            lanes_version: 1,
            maze: rules.maze.clone().map(|(grid, fields)| Maze::new(grid, fields)),
            towers: Vec::with_capacity(16),
            occupants: vec![0; level.tiles.tiles().len()],
            towers_built: 0,
            boosters: Vec::new(),
            armory: Armory::default(),
            wheel: Wheel::new(),
            idle_towers: Vec::new(),
            shots: Vec::new(),
            free_shots: Vec::new(),
            landings: Wheel::new(),
            landed_up_to: 0,

            early_hits: Vec::new(),
            nearby: Vec::new(),
            targets: Vec::new(),
            due_shots: Vec::new(),
            strike_stamp: 0,
            news: 0,
            history: Vec::with_capacity(32),
            events: None,
            exhaustive: false,
        };
        game.begin_countdown(0);
        game
    }

    /// Turns every shortcut off. The game is the same, only slower.
    #[cfg(test)]
    pub fn exhaustive(mut self) -> Self {
        self.exhaustive = true;
        self
    }

    /// Keeps events from now on, until `drain_events` takes them.
    pub fn record_events(&mut self, record: bool) {
        self.events = record.then(|| self.events.take().unwrap_or_default());
    }

    /// The events since the last call, each with its tick.
    pub fn drain_events(&mut self) -> impl Iterator<Item = (u64, Event)> {
        self.events.iter_mut().flat_map(|events| events.drain(..))
    }

    #[inline(always)]
    pub(super) fn emit(&mut self, event: impl FnOnce(&Self) -> Event) {
        if self.events.is_some() {
            self.keep(event);
        }
    }

    #[cold]
    #[inline(never)]
    fn keep(&mut self, event: impl FnOnce(&Self) -> Event) {
        let event = event(self);
        self.events.get_or_insert_default().push((self.tick.into(), event));
    }

    /// For trials that ask "what if": scales the hp of the enemies that are yet to appear.
    pub fn set_hp_factor(&mut self, factor: f64) {
        self.hp_factor = factor;
    }

    /// For trials that ask "what if".
    pub fn set_lives(&mut self, lives: u64) {
        self.lives = lives.max(1);
    }

    /// For trials that ask "what if".
    pub fn set_gold(&mut self, gold: u64) {
        self.gold = gold.min(limits::GOLD);
    }

    /// Plays at least one tick. True once `wake` holds or the game is over; false after a slice of work with neither.
    pub fn run(&mut self, wake: Wake) -> bool {
        let is_due = self.play_slice(wake);
        self.landed_up_to = 0;
        self.recall_all_early_hits();
        is_due
    }

    fn play_slice(&mut self, wake: Wake) -> bool {
        let until = wake.tick.clamp(u64::from(self.tick) + 1, NEVER.into()) as Tick;
        let wanted_news = (u8::from(wake.on_wave) * WAVE_NEWS)
            | (u8::from(wake.on_leak) * LEAK_NEWS)
            | (u8::from(wake.on_kill) * KILL_NEWS);
        if self.outcome.is_some() {
            return true;
        }
        self.news = 0;
        let has_income = self.rules.level().economy.income > 0.0;
        // The first tick is always played in full, since an action may have left it work.
        let mut is_plain = false;
        for _ in 0..TICKS_PER_SLICE {
            self.play_tick(is_plain, has_income);
            self.tick += 1;
            if self.outcome.is_some() | (self.gold >= wake.gold) | (self.news & wanted_news != 0) {
                return true;
            }
            let combat = self.wheel.next_tick(&self.landings, self.tick);
            let mut other = self.next_tick_beyond_combat().min(until);
            if has_income {
                other = other.min(self.tick_that_may_pay(wake.gold));
                self.pay_income(combat.min(other));
            }
            (self.tick, is_plain) = (combat.min(other), combat < other);
            if self.tick == until {
                return true;
            }
        }
        false
    }

    #[inline(always)]
    fn next_tick_beyond_combat(&self) -> Tick {
        let stall = if self.living > 0 { self.last_change + STALL_TICKS } else { NEVER };
        let next = self.next_wave_at.min(self.spawns.next_tick).min(self.enemy_turns.next_tick).min(stall);
        if self.exhaustive { self.tick } else { next.min(LAST_TICK) }
    }

    /// In a plain tick, only shots and towers are due.
    #[inline(always)]
    fn play_tick(&mut self, is_plain: bool, has_income: bool) {
        let tick = self.tick;
        if !is_plain {
            self.move_enemies();
            if self.outcome.is_some() {
                return;
            }
        }
        if self.landings.open(tick) {
            self.fly_shots();
        }
        self.landed_up_to = u64::MAX;
        if self.wheel.open(tick) {
            self.fire_towers();
        }
        if !is_plain | has_income | !self.unborn.is_empty() | !self.emptied_waves.is_empty() {
            self.settle();
        }
    }

    /// Steps 2 and 3 of a tick.
    #[inline(never)]
    fn move_enemies(&mut self) {
        self.landed_up_to = 0;
        if self.next_wave_at == self.tick {
            self.start_wave();
        }
        self.spawn_due();
        if self.exhaustive {
            self.wake_everything();
        }
        self.take_enemy_turns();
    }

    /// Step 6 of a tick.
    #[inline(never)]
    fn settle(&mut self) {
        self.admit_children();
        self.pay_income(self.tick + 1);
        if !self.emptied_waves.is_empty() {
            self.pay_cleared_waves();
        }
        let stuck = self.living > 0 && self.tick - self.last_change >= STALL_TICKS;
        if stuck || self.living > limits::LIVING_ENEMIES || self.overcrowded || self.tick >= LAST_TICK {
            self.outcome.get_or_insert(Outcome::Stalled);
        }
    }

    #[cold]
    fn wake_everything(&mut self) {
        for slot in self.living_slots().collect::<Vec<_>>() {
            self.enemy_turns.push(self.tick, self.motions[slot].serial, slot as u32);
        }
        for tower in 0..self.towers.len() {
            self.wake_tower(tower, self.tick);
        }
    }

    pub(super) fn earn(&mut self, gold: u64) {
        self.gold = self.gold.saturating_add(gold).min(limits::GOLD);
        self.tally.earned = self.tally.earned.saturating_add(gold);
    }

    /// Pays what the level's income has come to after this many ticks.
    #[inline]
    fn pay_income(&mut self, ticks: Tick) {
        let income = self.rules.level().economy.income;
        if income > 0.0 {
            let total = whole(income * f64::from(ticks) / HZ);
            let due = total - std::mem::replace(&mut self.income_paid, total);
            self.earn(due);
        }
    }

    /// No earlier tick brings the gold up to `wanted` by income alone.
    fn tick_that_may_pay(&self, wanted: u64) -> Tick {
        let total = self.income_paid as f64 + (wanted - self.gold) as f64;
        self.tick.max(((total - 1e-6) * HZ / self.rules.level().economy.income - 2.0) as Tick)
    }
}

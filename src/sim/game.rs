//! The state of one game, and the order of a tick.

use super::mechanics::{DeathSkill, Mazes};
use super::shortcuts::{EarlyHits, Herald};
use super::stores::{
    Accounts, Agenda, Armory, Attack, Defenders, Enemies, Handle, Heroes, Log, News, Ranking, Shot, Shots, Slab, Step,
    Waves,
};
use super::{Dice, Event, NEVER, Rules, Stream, Tick, Wake};
use crate::level::{TICK_RATE, limits};
use std::collections::VecDeque;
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

/// A game between two ticks, where actions are taken. A clone is a whole game that goes on alone.
#[derive(Clone, Debug)]
pub struct Game {
    pub(super) rules: Arc<Rules>,
    pub(super) seed: u64,
    /// The tick in play, or between ticks the next one.
    pub(super) tick: Tick,
    /// The ticks whose enemies have moved: `tick`, and from the middle of step 3 one more.
    pub(super) moves: Tick,
    pub(super) outcome: Option<Outcome>,
    /// Whether it takes no shortcut: every turn comes in every tick, and every search tests everyone.
    pub(super) is_exhaustive: bool,
    pub(super) hp_factor: f64,
    /// A wave's index, and a further factor on its hp.
    pub(super) wave_hp_factor: (usize, f64),

    pub(super) accounts: Accounts,
    pub(super) waves: Waves,
    pub(super) enemies: Enemies,
    pub(super) defenders: Defenders,
    pub(super) heroes: Heroes,
    pub(super) attacks: Slab<Attack>,
    pub(super) shots: Shots,
    pub(super) armory: Armory,
    pub(super) mazes: Option<Mazes>,
    pub(super) death_skills: VecDeque<DeathSkill>,
    pub(super) ready_at: ReadyTicks,
    pub(super) dice: Draws,
    pub(super) stall: Stall,

    pub(super) agenda: Agenda,
    /// Whether this tick may have left step 6 work, or given a player cause to wake.
    pub(super) is_eventful: bool,
    pub(super) early_hits: EarlyHits,
    pub(super) herald: Herald,
    pub(super) scratch: Scratch,
    pub(super) log: Log,
}

/// The first tick in which each ability can be used, and each kind of tower built.
#[derive(Clone, Debug)]
pub(super) struct ReadyTicks {
    pub abilities: Vec<Tick>,
    pub towers: Vec<Tick>,
}

#[derive(Clone, Debug)]
pub(super) struct Draws {
    pub routes: Dice,
    pub combat: Dice,
    pub enemies: Dice,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Stall {
    /// When an enemy last appeared, died or leaked.
    pub last_change: Tick,
    /// Whether this tick has passed a limit on the number of things in play.
    pub is_overcrowded: bool,
    /// A tick, and the children that overflow has killed in it.
    pub overflow_kills: (Tick, u32),
}

/// Lists that are kept between uses only for their memory.
#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    pub targets: Ranking,
    pub nearby: Ranking,
    pub touched: Ranking,
    pub volley: Vec<Handle<Shot>>,
}

impl Game {
    pub fn new(rules: &Arc<Rules>, seed: u64) -> Self {
        Self::begin(rules, seed, !rules.allows_shortcuts)
    }

    /// The same game with no shortcut, and so the yardstick for them.
    #[cfg(test)]
    pub fn exhaustive(rules: &Arc<Rules>, seed: u64) -> Self {
        Self::begin(rules, seed, true)
    }

    fn begin(rules: &Arc<Rules>, seed: u64, is_exhaustive: bool) -> Self {
        let (level, dice) = (rules.level(), |stream| Dice::new(seed, stream));
        let mut game = Self {
            rules: rules.clone(),
            seed,
            tick: 0,
            moves: 0,
            outcome: None,
            is_exhaustive,
            hp_factor: 1.0,
            wave_hp_factor: (0, 1.0),
            accounts: Accounts::new(&level.economy),
            waves: Waves::new(),
            enemies: Enemies::new(rules.lanes.clone(), is_exhaustive),
            defenders: Defenders::new(&level.tiles, rules.uses.defender_searches && !is_exhaustive),
            heroes: Heroes::new(rules.heroes.iter().copied()),
            attacks: Slab::default(),
            shots: Shots::default(),
            armory: Armory::default(),
            mazes: rules.maze.clone().map(Mazes::new),
            death_skills: VecDeque::new(),
            ready_at: ReadyTicks {
                abilities: vec![0; level.preset.abilities.len()],
                towers: vec![0; level.preset.towers.len()],
            },
            dice: Draws { routes: dice(Stream::Routes), combat: dice(Stream::Combat), enemies: dice(Stream::Enemies) },
            stall: Stall::default(),
            agenda: Agenda::new(),
            is_eventful: false,
            early_hits: EarlyHits::default(),
            herald: Herald::default(),
            scratch: Scratch::default(),
            log: Log::default(),
        };
        game.raise_built_towers();
        (0..game.heroes.len()).for_each(|hero| game.send_hero(hero));
        game.begin_countdown(0);
        game
    }

    /// Keeps events from now on, until `drain_events` takes them. The first tell of the towers and allies that stand.
    pub fn record_events(&mut self, record: bool) {
        let begins = record && self.log.events.is_none();
        self.log.events = record.then(|| self.log.events.take().unwrap_or_default());
        if begins {
            let standing = [self.defenders.towers(), self.defenders.allies()].concat();
            standing.into_iter().for_each(|defender| self.emit_appearance(defender));
        }
    }

    /// The events since the last call, each with its tick.
    pub fn drain_events(&mut self) -> impl Iterator<Item = (u64, Event)> {
        self.log.events.iter_mut().flat_map(|events| events.drain(..))
    }

    #[inline(always)]
    pub(super) fn emit(&mut self, event: impl FnOnce(&Self) -> Event) {
        if self.log.events.is_some() {
            self.keep(event);
        }
    }

    #[cold]
    #[inline(never)]
    fn keep(&mut self, event: impl FnOnce(&Self) -> Event) {
        let event = event(self);
        self.log.events.get_or_insert_default().push((self.tick.into(), event));
    }

    #[inline(always)]
    pub(super) fn announce(&mut self, news: News) {
        self.log.news |= news as u8;
        self.is_eventful = true;
    }

    /// For trials that ask "what if": scales the hp of the enemies that are yet to appear.
    pub fn set_hp_factor(&mut self, factor: f64) {
        self.hp_factor = factor;
    }

    /// As [`Self::set_hp_factor`], for one wave and its offspring, whatever other waves overlap it.
    pub fn set_wave_hp_factor(&mut self, wave: usize, factor: f64) {
        self.wave_hp_factor = (wave, factor);
    }

    /// For trials that ask "what if".
    pub fn set_lives(&mut self, lives: u64) {
        self.accounts.reset(self.gold(), lives.max(1));
    }

    /// For trials that ask "what if".
    pub fn set_gold(&mut self, gold: u64) {
        self.accounts.reset(gold, self.lives());
    }

    /// Plays at least one tick, and on until `wake` holds, the game is over, or a slice of work is done.
    #[inline(never)]
    pub(super) fn run(&mut self, wake: Wake) {
        let (until, wanted_news) = (wake.tick.clamp(u64::from(self.tick) + 1, NEVER.into()) as Tick, wake.news());
        self.log.news = 0;
        // Ticks before this one hold only turns. The first is played in full, since an action may have left it work.
        let mut deadline = self.tick;
        for _ in 0..TICKS_PER_SLICE {
            if self.tick >= deadline {
                if self.tick == until {
                    break;
                }
                self.open_tick();
            }
            self.take_turns();
            if self.is_eventful {
                let next = self.tick + 1;
                if self.outcome.is_none() {
                    self.settle();
                }
                if self.outcome.is_some() | (self.accounts.gold() >= wake.gold) | (self.log.news & wanted_news != 0) {
                    self.agenda.finish_tick();
                    // A lost game stops in mid-tick, before that tick's income.
                    self.accounts.pay_income(self.tick);
                    self.go_to(next);
                    return self.recall_all_early_hits();
                }
                deadline = if self.is_exhaustive { next } else { self.next_deadline(wake.gold).clamp(next, until) };
            }
            let next = self.agenda.finish_tick().min(deadline);
            self.go_to(next);
        }
        self.accounts.pay_income(self.tick);
        self.recall_all_early_hits();
    }

    #[inline(always)]
    fn go_to(&mut self, tick: Tick) {
        (self.tick, self.moves) = (tick, tick);
        self.agenda.begin(tick);
    }

    /// The next tick that holds work which is nobody's turn, or in which income may bring the gold up to `wanted`.
    #[inline(always)]
    fn next_deadline(&self, wanted: u64) -> Tick {
        let stall = if self.enemies.count() > 0 { self.stall.last_change + STALL_TICKS } else { NEVER };
        let paid = if self.accounts.has_income() { self.accounts.tick_that_may_pay(wanted) } else { NEVER };
        self.waves.next_tick().min(self.heroes.next_return()).min(stall).min(paid).min(LAST_TICK)
    }

    /// Step 2.
    #[inline(never)]
    fn open_tick(&mut self) {
        self.is_eventful = true;
        self.run_waves();
        if self.is_exhaustive {
            self.agenda.wake_all();
        }
    }

    /// Steps 3 to 5.
    #[inline(always)]
    fn take_turns(&mut self) {
        if self.agenda.is_due(Step::Enemies) {
            self.move_enemies();
            if self.outcome.is_some() {
                return;
            }
        }
        self.moves = self.tick + 1;
        if self.agenda.is_due(Step::Defenders) {
            self.move_defenders();
        }
        if self.agenda.is_due(Step::Shots) {
            self.fly_shots();
        }
        if self.agenda.is_due(Step::Attacks) {
            self.attack();
        }
        self.is_eventful |= self.agenda.is_due(Step::Upkeep);
    }

    /// Step 6.
    #[inline(never)]
    fn settle(&mut self) {
        self.agenda.close(Step::Attacks);
        if !self.death_skills.is_empty() {
            self.use_death_skills();
        }
        if !self.enemies.unborn().is_empty() {
            self.admit_children();
        }
        if self.agenda.is_due(Step::Upkeep) || self.heroes.next_return() <= self.tick {
            self.renew_defenders();
        }
        self.accounts.pay_income(self.tick + 1);
        // A tick that was cut short may have emptied a wave only by leaving its children out.
        if self.waves.has_emptied() && !self.stall.is_overcrowded {
            self.pay_cleared_waves();
        }
        let is_stuck = self.enemies.count() > 0 && self.tick - self.stall.last_change >= STALL_TICKS;
        let is_crowded =
            self.enemies.count() > limits::LIVING_ENEMIES || self.defenders.allies().len() > limits::LIVING_ALLIES;
        if is_stuck || is_crowded || self.stall.is_overcrowded || self.tick >= LAST_TICK {
            self.outcome.get_or_insert(Outcome::Stalled);
        }
        self.is_eventful = false;
    }
}

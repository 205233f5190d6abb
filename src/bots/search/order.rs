//! A build order in the form that the search changes, and the player that follows one.

use crate::bots::reflexes::Reflexes;
use crate::level::{Cell, Point, Targeting};
use crate::sim::{Command, Controls, Follower, Game, Next, Player, Rules, Script, Wake};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Item {
    Build {
        at: Cell,
        tower: usize,
    },
    Upgrade {
        at: Cell,
        upgrade: usize,
    },
    Target {
        at: Cell,
        mode: Targeting,
    },
    Sell {
        at: Cell,
    },
    /// These two take the troops or the hero out of the reflexes' hands.
    Rally {
        at: Cell,
        to: Point,
    },
    Move {
        hero: usize,
        to: Point,
    },
    /// Holds the rest back until this many waves are cleared.
    Hold {
        cleared: usize,
    },
}

impl Item {
    pub fn cell(self) -> Option<Cell> {
        match self {
            Self::Build { at, .. }
            | Self::Upgrade { at, .. }
            | Self::Target { at, .. }
            | Self::Rally { at, .. }
            | Self::Sell { at } => Some(at),
            Self::Move { .. } | Self::Hold { .. } => None,
        }
    }

    pub fn moved_to(mut self, cell: Cell) -> Self {
        if let Self::Build { at, .. }
        | Self::Upgrade { at, .. }
        | Self::Target { at, .. }
        | Self::Rally { at, .. }
        | Self::Sell { at } = &mut self
        {
            *at = cell;
        }
        self
    }

    /// `None` for what the reflexes and habits see to.
    pub fn of(command: Command) -> Option<Self> {
        match command {
            Command::Build { tower, at } => Some(Self::Build { at, tower }),
            Command::Upgrade { at, upgrade } => Some(Self::Upgrade { at, upgrade }),
            Command::Target { at, mode } => Some(Self::Target { at, mode }),
            Command::Sell { at } => Some(Self::Sell { at }),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Order {
    pub items: Vec<Item>,
    pub habits: Habits,
}

/// What runs alongside the list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Habits {
    /// For abilities, as in [`Reflexes`]. At 0 none is used.
    pub alarm_seconds: f64,
    /// A bit for each wave, counted round 64, that is called as soon as its countdown begins.
    pub called: u64,
}

impl Script for Order {
    fn step(&self, index: usize, game: &Game) -> Option<Next> {
        Some(match *self.items.get(index)? {
            Item::Build { at, tower } => Next::Take(Command::Build { tower, at }),
            Item::Upgrade { at, upgrade } => Next::Take(Command::Upgrade { at, upgrade }),
            Item::Target { at, mode } => Next::Take(Command::Target { at, mode }),
            Item::Sell { at } => Next::Take(Command::Sell { at }),
            Item::Rally { at, to } => Next::Take(Command::Rally { at, to }),
            Item::Move { hero, to } => Next::Take(Command::Move { hero, to }),
            Item::Hold { cleared } if game.waves_cleared() < cleared => Next::Wait(Wake::ON_WAVE),
            Item::Hold { .. } => Next::Pass,
        })
    }
}

#[derive(Clone, Debug)]
pub struct OrderPlayer {
    pub order: Arc<Order>,
    pub follower: Follower,
    reflexes: Reflexes,
}

impl OrderPlayer {
    pub fn new(rules: &Rules, order: Arc<Order>) -> Self {
        let reflexes = Reflexes::new(rules, order.habits.alarm_seconds, 30, None);
        Self { order, follower: Follower::default(), reflexes }
    }

    /// Goes on with another order that begins the same.
    pub fn resumed(&self, order: Arc<Order>) -> Self {
        Self { order, ..self.clone() }
    }

    /// The items taken or skipped so far.
    pub fn items_done(&self) -> usize {
        self.follower.steps_done()
    }

    pub fn is_done(&self) -> bool {
        self.items_done() == self.order.items.len()
    }

    /// Uses abilities and calls waves. The result is to be joined to what the list waits for.
    pub fn keep_habits(&mut self, game: &mut Controls, wake: Wake) -> Wake {
        let called = self.order.habits.called;
        if called >> (game.waves().len() % 64) & 1 == 1 && game.act(Command::CallWave).is_ok() {
            return Wake::at(0);
        }
        let gold = game.gold();
        let next_look = self.reflexes.act(game);
        let tick = if game.gold() > gold { 0 } else { wake.tick.min(next_look) };
        Wake { tick, on_wave: wake.on_wave || called != 0, ..wake }
    }

    /// Takes every item that can be taken now.
    pub fn take_items(&mut self, game: &mut Controls) -> Wake {
        let done = self.items_done();
        let wake = self.follower.follow(&*self.order, game);
        for index in done..self.items_done() {
            let was_skipped = || self.follower.lapses().any(|lapse| lapse.step == index);
            if let Some(Next::Take(order @ (Command::Rally { .. } | Command::Move { .. }))) =
                self.order.step(index, game)
                && !was_skipped()
            {
                self.reflexes.defer_to(order);
            }
        }
        wake
    }
}

impl Player for OrderPlayer {
    fn act(&mut self, game: &mut Controls) -> Wake {
        let wake = self.take_items(game);
        self.keep_habits(game, wake)
    }
}

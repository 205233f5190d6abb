//! A game that your own program plays, one tick at a time.
//!
//! Rows of the roster are named by their ids, which views and events call `kind`. Waves are numbered from 1.

mod actions;
mod events;
mod views;

pub use actions::{Action, Refusal, Targeting};
pub(crate) use events::named;
pub use events::{Actor, Departure, Event, Home, Source};
pub use views::{Ally, Enemy, Shot, Tower};

use super::{Error, Level, Outcome, error};
use crate::{balance, format::files, level, sim};

/// A tile's column and row, from (0, 0) at the top left.
pub type Cell = (i32, i32);
/// A position in tiles. (0, 0) is the centre of the top-left tile, and y grows downward.
pub type Point = (f64, f64);

/// A game between two ticks. The same level, seed and actions always give the same game, on any machine.
///
/// A clone goes on alone, so it serves as a saved game or as a trial of a move.
#[derive(Clone, Debug)]
pub struct LiveGame(sim::Game);

impl LiveGame {
    /// How many calls of [`step`](Self::step) make a second of game time.
    pub const TICKS_PER_SECOND: u32 = level::TICK_RATE;

    /// A game before its first tick. Later changes to the level do not reach it.
    ///
    /// # Errors
    /// If the level has errors.
    pub fn new(level: &Level, seed: u64) -> Result<Self, Error> {
        let mut game = sim::Game::new(&balance::compile(&level.0).map_err(error)?, seed);
        game.record_events(true);
        Ok(Self(game))
    }

    /// Plays one tick, unless the game is over. Gives all that has happened since the last step, actions included.
    pub fn step(&mut self) -> Vec<Event> {
        self.0.play_to(&mut sim::Idle, self.0.tick() + 1);
        named(&mut self.0).into_iter().map(|(_, event)| event).collect()
    }

    /// Takes an action at once.
    ///
    /// # Errors
    /// If the rules refuse it, and then nothing has changed.
    pub fn act(&mut self, action: &Action) -> Result<(), Refusal> {
        action.command(&self.0).and_then(|command| self.0.act(command)).map_err(Refusal::of)
    }

    /// Tells whether [`act`](Self::act) would take an action, as a build cursor needs to. The game stays the same, and is
    /// borrowed mutably only to keep a maze's path search for the build that follows.
    ///
    /// # Errors
    /// If the rules would refuse it.
    pub fn check(&mut self, action: &Action) -> Result<(), Refusal> {
        action.command(&self.0).and_then(|command| self.0.check(command)).map_err(Refusal::of)
    }

    /// The ticks played so far.
    pub fn tick(&self) -> u64 {
        self.0.tick()
    }

    /// `None` while the game goes on. It is won after the level's last wave, whichever its targets count as a win.
    pub fn outcome(&self) -> Option<Outcome> {
        self.0.outcome().map(Outcome::of)
    }

    /// The gold held.
    pub fn gold(&self) -> u64 {
        self.0.gold()
    }

    /// The lives left.
    pub fn lives(&self) -> u64 {
        self.0.lives()
    }

    /// The last wave that has started, or 0 before the first.
    pub fn wave(&self) -> usize {
        self.0.waves().len()
    }

    /// How many waves the level has, with repeats.
    pub fn wave_count(&self) -> usize {
        self.0.rules().waves().len()
    }

    /// The ticks until the next wave starts, while a countdown runs.
    pub fn countdown(&self) -> Option<u64> {
        self.0.countdown()
    }

    /// The enemies on the map, in no particular order.
    pub fn enemies(&self) -> impl Iterator<Item = Enemy<'_>> {
        self.0.enemies().map(|view| Enemy::of(self.level(), &view))
    }

    /// The towers, in the order built.
    pub fn towers(&self) -> impl Iterator<Item = Tower<'_>> {
        self.0.towers().map(|view| Tower::of(self.level(), &view))
    }

    /// The living soldiers, heroes and mines, oldest first.
    pub fn allies(&self) -> impl Iterator<Item = Ally<'_>> {
        self.0.allies().map(|view| Ally::of(self.level(), &view))
    }

    /// The shots in flight, of both sides, in no particular order.
    pub fn shots(&self) -> impl Iterator<Item = Shot> {
        self.0.shots().map(|view| Shot::of(self.level(), &view))
    }

    /// The actions so far, as the text of a plan file that replays this game.
    pub fn recording(&self) -> String {
        files::write_plan(&self.0.recording())
    }

    fn level(&self) -> &level::Level {
        self.0.rules().level()
    }
}

fn ids(upgrades: &[level::Upgrade], owned: level::UpgradeSet) -> impl Iterator<Item = &str> {
    owned.iter().map(|index| upgrades[index].id.as_str())
}

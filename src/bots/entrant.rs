//! Whoever plays a batch, made ready for one level.

use super::Progress;
use crate::level::{Persona, Plan};
use crate::sim::{Game, Idle, PlanPlayer, Player, Rules};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub enum Contestant {
    Bot(Persona),
    Plan(Arc<Plan>),
}

impl Contestant {
    pub fn name(&self) -> &str {
        match self {
            Self::Bot(persona) => &persona.name,
            Self::Plan(_) => "plan",
        }
    }
}

/// A contestant with all that it works out once for a level. Any number of threads can play its games.
pub struct Entrant {
    rules: Arc<Rules>,
    contestant: Contestant,
}

impl Entrant {
    /// Takes about a millisecond, or seconds for a persona that studies. `None` if cancelled.
    pub fn new(rules: &Arc<Rules>, contestant: &Contestant, progress: &Progress) -> Option<Self> {
        (!progress.is_cancelled()).then(|| Self { rules: rules.clone(), contestant: contestant.clone() })
    }

    /// A new game, and its player. Both follow from the seed alone.
    pub fn start(&self, seed: u64) -> (Game, Box<dyn Player + Send>) {
        let player: Box<dyn Player + Send> = match &self.contestant {
            Contestant::Bot(_) => Box::new(Idle),
            Contestant::Plan(plan) => Box::new(PlanPlayer::new(plan.clone())),
        };
        (Game::new(&self.rules, seed), player)
    }

    /// The finished game, or `None` if cancelled.
    pub fn play(&self, seed: u64, progress: &Progress) -> Option<Game> {
        let (mut game, mut player) = self.start(seed);
        game.play(player.as_mut(), progress.cancel_flag()).map(|_| game)
    }
}

//! The actions that a game is meant to have.

use crate::level::{Step, TICK_RATE};
use crate::sim::{Controls, Follower, Game, Next, Player, Script, Wake};
use std::ops::Range;

/// How long a recorded action may wait on a changed level. Without a limit, one that can no longer be paid for would
/// hold up all the rest.
const PATIENCE: u64 = 20 * TICK_RATE as u64;

#[derive(Clone, Debug)]
pub enum Actions {
    /// What was done in this session, each step at the tick that it had.
    Recorded(Vec<Step>),
    /// A plan, followed just as a batch follows it.
    Planned(Vec<Step>),
}

impl Actions {
    pub fn steps(&self) -> &[Step] {
        let (Self::Recorded(steps) | Self::Planned(steps)) = self;
        steps
    }
}

impl Script for Actions {
    fn step(&self, index: usize, game: &Game) -> Option<Next> {
        self.steps().step(index, game)
    }

    fn patience(&self, index: usize) -> Option<Range<u64>> {
        let tick = self.steps()[index].tick;
        matches!(self, Self::Recorded(_)).then(|| tick..tick.saturating_add(PATIENCE))
    }
}

pub struct Replay<'a>(pub &'a Actions, pub &'a mut Follower);

impl Player for Replay<'_> {
    fn act(&mut self, game: &mut Controls) -> Wake {
        self.1.follow(self.0, game)
    }
}

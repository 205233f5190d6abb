//! Who takes the actions: nobody, a plan, or a bot.

use super::{Command, Game, Refusal, Wake};
use crate::level::{Plan, Step};
use std::sync::Arc;

pub trait Player {
    /// Takes this tick's actions, and says when to be asked again. Being asked early changes nothing in the game.
    fn act(&mut self, game: &mut Game) -> Wake;
}

/// Builds nothing.
#[derive(Clone, Copy, Debug)]
pub struct Idle;

impl Player for Idle {
    fn act(&mut self, _: &mut Game) -> Wake {
        Wake::NEVER
    }
}

impl Game {
    /// Plays up to, but not into, a tick. The player has not yet acted in that one.
    pub fn play_to(&mut self, player: &mut dyn Player, tick: u64) {
        while self.outcome.is_none() && self.tick() < tick {
            let wake = player.act(self);
            while !self.run(Wake { tick: wake.tick.min(tick), ..wake }) {}
        }
    }

    /// Takes a command as a plan's step does. The outer error is what to wait for; the inner one, why it is skipped.
    pub fn attempt(&mut self, command: Command) -> Result<Result<(), Refusal>, Wake> {
        match (self.act(command), command) {
            (Err(Refusal::GoldShort { cost }), _) => Err(Wake::with_gold(cost)),
            (Err(Refusal::CoolingDown { ready_at }), _) => Err(Wake::at(ready_at)),
            (Err(Refusal::NoCountdown), _) => Err(Wake { on_wave: true, ..Wake::NEVER }),
            (Err(Refusal::WalkerInTheWay | Refusal::ShutsWalkerIn), Command::Build { at, .. }) => {
                Err(Wake { on_kill: true, on_leak: true, ..Wake::at(self.tick_that_may_clear(at).into()) })
            }
            (Err(Refusal::GameOver), _) => Err(Wake::NEVER),
            (result, _) => Ok(result),
        }
    }
}

/// A step that no waiting could have let through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SkippedStep {
    /// Its index in the plan.
    pub step: usize,
    pub tick: u64,
    pub reason: Refusal,
}

/// Follows a plan strictly in order.
#[derive(Clone, Debug)]
pub struct PlanPlayer {
    plan: Arc<Plan>,
    next: usize,
    skipped: Vec<SkippedStep>,
}

impl PlanPlayer {
    pub fn new(plan: Arc<Plan>) -> Self {
        Self { plan, next: 0, skipped: Vec::new() }
    }

    /// The steps taken or skipped so far.
    pub fn steps_done(&self) -> usize {
        self.next
    }

    pub fn skipped(&self) -> &[SkippedStep] {
        &self.skipped
    }
}

impl Player for PlanPlayer {
    fn act(&mut self, game: &mut Game) -> Wake {
        while let Some(Step { tick, action }) = self.plan.steps.get(self.next) {
            if *tick > game.tick() {
                return Wake::at(*tick);
            }
            match game.resolve(action).map_or_else(|reason| Ok(Err(reason)), |command| game.attempt(command)) {
                Err(wake) => return wake,
                Ok(Err(reason)) => self.skipped.push(SkippedStep { step: self.next, tick: game.tick(), reason }),
                Ok(Ok(())) => {}
            }
            self.next += 1;
        }
        Wake::NEVER
    }
}

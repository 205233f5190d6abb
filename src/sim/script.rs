//! Following a list of actions strictly in order: a plan, a recording, or a build order of the solver's.

use super::{Command, Controls, Game, Player, Refusal, Wake};
use crate::level::{Plan, Step};
use std::ops::Range;
use std::sync::Arc;

pub trait Script {
    /// What the step of this index comes to now. `None` past the last.
    fn step(&self, index: usize, game: &Game) -> Option<Next>;

    /// From the tick that a step is meant for to the one at which it is given up. With `None` it waits for good.
    fn patience(&self, _index: usize) -> Option<Range<u64>> {
        None
    }
}

pub enum Next {
    Take(Command),
    /// It names what is not there.
    Skip(Refusal),
    /// Its time has not come.
    Wait(Wake),
    /// It only held the rest back.
    Pass,
}

impl Script for [Step] {
    fn step(&self, index: usize, game: &Game) -> Option<Next> {
        let Step { tick, action } = self.get(index)?;
        Some(if *tick > game.tick() {
            Next::Wait(Wake::at(*tick))
        } else {
            game.resolve(action).map_or_else(Next::Skip, Next::Take)
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Skipped(Refusal),
    Waiting(Refusal),
    /// Taken this many ticks after its time.
    Late(u64),
}

/// A step that did not go as written. Only a script with limited patience has any but skipped ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lapse {
    /// Its index in the script.
    pub step: usize,
    pub tick: u64,
    pub fate: Fate,
}

/// How far one game has come through a script.
#[derive(Clone, Debug, Default)]
pub struct Follower {
    next: usize,
    taken: usize,
    lapses: Vec<Lapse>,
    waiting: Option<Lapse>,
}

impl Follower {
    /// One whose script begins with just the actions that its game has had.
    pub fn after(taken: usize) -> Self {
        Self { next: taken, taken, ..Self::default() }
    }

    /// The steps taken or skipped so far.
    pub fn steps_done(&self) -> usize {
        self.next
    }

    pub fn taken(&self) -> usize {
        self.taken
    }

    pub fn lapses(&self) -> impl Iterator<Item = Lapse> {
        self.lapses.iter().copied().chain(self.waiting)
    }

    /// Takes the steps that are due, and says when there may be more.
    pub fn follow(&mut self, script: &(impl Script + ?Sized), game: &mut Controls) -> Wake {
        while let Some(next) = script.step(self.next, game).filter(|_| game.outcome().is_none()) {
            let (step, tick, patience) = (self.next, game.tick(), script.patience(self.next));
            let fate = match next {
                Next::Wait(wake) => return wake,
                Next::Pass => None,
                Next::Skip(refusal) => Some(Fate::Skipped(refusal)),
                Next::Take(command) => match game.act(command) {
                    Ok(()) => {
                        self.taken += 1;
                        patience.filter(|ticks| tick > ticks.start).map(|ticks| Fate::Late(tick - ticks.start))
                    }
                    Err(refusal) => match (game.cure(command, refusal), patience) {
                        (Some(wake), None) => return wake,
                        (Some(wake), Some(ticks)) if tick < ticks.end => {
                            self.waiting = Some(Lapse { step, tick, fate: Fate::Waiting(refusal) });
                            return wake.or(Wake::at(ticks.end));
                        }
                        _ => Some(Fate::Skipped(refusal)),
                    },
                },
            };
            self.lapses.extend(fate.map(|fate| Lapse { step, tick, fate }));
            (self.next, self.waiting) = (step + 1, None);
        }
        Wake::NEVER
    }
}

#[derive(Clone, Debug)]
pub struct PlanPlayer {
    plan: Arc<Plan>,
    pub follower: Follower,
}

impl PlanPlayer {
    pub fn new(plan: Arc<Plan>) -> Self {
        Self { plan, follower: Follower::default() }
    }
}

impl Player for PlanPlayer {
    fn act(&mut self, game: &mut Controls) -> Wake {
        self.follower.follow(&self.plan.steps[..], game)
    }
}

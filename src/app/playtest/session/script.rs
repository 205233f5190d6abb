//! The actions that a game is meant to have, and how each fared.

use crate::level::{Step, TICK_RATE};
use crate::sim::{Game, Refusal, Wake};

/// How long a recorded action may wait on a changed level. Without a limit, one that can no longer be paid for would
/// hold up all the rest.
const PATIENCE: u64 = 20 * TICK_RATE as u64;

#[derive(Clone, Debug)]
pub enum Script {
    /// What was done in this session, each step at the tick that it had.
    Recorded(Vec<Step>),
    /// A plan, followed just as a batch follows it.
    Planned(Vec<Step>),
}

impl Script {
    pub fn steps(&self) -> &[Step] {
        let (Self::Recorded(steps) | Self::Planned(steps)) = self;
        steps
    }

    fn deadline(&self, step: &Step) -> Option<u64> {
        matches!(self, Self::Recorded(_)).then(|| step.tick + PATIENCE)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Dropped(Refusal),
    Waiting(Refusal),
    /// Taken this many ticks after its time.
    Late(u64),
}

/// A step that did not go as written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lapse {
    /// Its index in the script.
    pub step: usize,
    pub fate: Fate,
}

/// How far one game has come through a script.
#[derive(Clone, Debug, Default)]
pub struct Follower {
    next: usize,
    taken: usize,
    lapses: Vec<Lapse>,
    waiting: Option<Refusal>,
}

impl Follower {
    /// One whose script begins with just the actions that its game has had.
    pub fn after(taken: usize) -> Self {
        Self { next: taken, taken, ..Self::default() }
    }

    pub fn taken(&self) -> usize {
        self.taken
    }

    /// The steps that are neither taken nor dropped yet.
    pub fn remaining(&self, script: &Script) -> usize {
        script.steps().len() - self.next
    }

    pub fn lapses(&self) -> impl Iterator<Item = Lapse> {
        let waiting = self.waiting.map(|reason| Lapse { step: self.next, fate: Fate::Waiting(reason) });
        self.lapses.iter().copied().chain(waiting)
    }

    /// Takes the steps that are due, and says when there may be more.
    pub fn follow(&mut self, script: &Script, game: &mut Game) -> Wake {
        while let Some(step) = script.steps().get(self.next).filter(|_| game.outcome().is_none()) {
            if step.tick > game.tick() {
                return Wake::at(step.tick);
            }
            let deadline = script.deadline(step);
            let fate = match game.resolve(&step.action).map(|command| (command, game.attempt(command))) {
                Ok((_, Ok(Ok(())))) => {
                    self.taken += 1;
                    (deadline.is_some() && game.tick() > step.tick).then(|| Fate::Late(game.tick() - step.tick))
                }
                Ok((_, Ok(Err(reason)))) | Err(reason) => Some(Fate::Dropped(reason)),
                Ok((command, Err(wake))) => {
                    let Some(deadline) = deadline else { return wake };
                    self.waiting = game.check(command).err();
                    if game.tick() < deadline {
                        return Wake { tick: wake.tick.min(deadline), ..wake };
                    }
                    self.waiting.map(Fate::Dropped)
                }
            };
            self.lapses.extend(fate.map(|fate| Lapse { step: self.next, fate }));
            (self.next, self.waiting) = (self.next + 1, None);
        }
        Wake::NEVER
    }
}

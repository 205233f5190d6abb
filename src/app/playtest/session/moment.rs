//! One point of a session. A clone goes on alone, which is all that scrubbing needs.

use super::ledger::Ledger;
use super::script::{Follower, Script};
use crate::level::TICK_RATE;
use crate::sim::{Event, Game, Wake};

/// Past this many enemies a game second is too much work to do between two looks at the clock.
const CROWD: usize = 200;

#[derive(Clone)]
pub struct Moment {
    pub game: Game,
    pub follower: Follower,
    pub ledger: Ledger,
    wake: Wake,
}

impl Moment {
    pub fn new(mut game: Game) -> Self {
        game.record_events(true);
        Self { game, follower: Follower::default(), ledger: Ledger::default(), wake: Wake::NEVER }
    }

    pub fn is_before(&self, tick: u64) -> bool {
        self.game.tick() < tick && self.game.outcome().is_none()
    }

    /// Takes the script's actions for this tick, and hands on all that has happened since the last call.
    pub fn settle(&mut self, script: &Script, witness: &mut dyn FnMut(Event)) {
        self.wake = self.follower.follow(script, &mut self.game);
        for (_, event) in self.game.drain_events() {
            self.ledger.enter(&event);
            witness(event);
        }
    }

    /// Plays a short stretch toward a tick.
    pub fn stride(&mut self, script: &Script, toward: u64, witness: &mut dyn FnMut(Event)) {
        let length = if self.game.enemy_count() > CROWD { 2 } else { u64::from(TICK_RATE) };
        let limit = toward.min((self.game.tick() / length + 1) * length);
        self.game.run(Wake { tick: self.wake.tick.min(limit), ..self.wake });
        self.settle(script, witness);
    }
}

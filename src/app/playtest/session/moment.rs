//! One point of a session. A clone goes on alone, which is all that scrubbing needs.

use super::ledger::Ledger;
use super::script::{Actions, Replay};
use crate::level::TICK_RATE;
use crate::sim::{Event, Follower, Game};

/// Past this many enemies a game second is too much work to do between two looks at the clock.
const CROWD: usize = 200;

#[derive(Clone)]
pub struct Moment {
    pub game: Game,
    pub follower: Follower,
    pub ledger: Ledger,
}

impl Moment {
    pub fn new(mut game: Game) -> Self {
        game.record_events(true);
        Self { game, follower: Follower::default(), ledger: Ledger::default() }
    }

    pub fn is_before(&self, tick: u64) -> bool {
        self.game.tick() < tick && self.game.outcome().is_none()
    }

    /// Takes the script's actions for this tick, and hands on all that has happened since the last call.
    pub fn settle(&mut self, script: &Actions, witness: &mut dyn FnMut(Event)) {
        self.game.prompt(&mut Replay(script, &mut self.follower));
        for (_, event) in self.game.drain_events() {
            self.ledger.enter(&event);
            witness(event);
        }
    }

    /// Plays a short stretch toward a tick.
    pub fn stride(&mut self, script: &Actions, toward: u64, witness: &mut dyn FnMut(Event)) {
        let length = if self.game.enemy_count() > CROWD { 2 } else { u64::from(TICK_RATE) };
        let limit = toward.min((self.game.tick() / length + 1) * length);
        self.game.play_to(&mut Replay(script, &mut self.follower), limit);
        self.settle(script, witness);
    }
}

//! A recorded game that can be scrubbed, played on from any moment, and replayed on a changed level.
//!
//! Nothing here draws. Long work is done in strides, for as long as the caller's `has_time` allows.

mod ledger;
mod moment;
mod script;
#[cfg(test)]
mod tests;
mod timeline;

pub use ledger::{Credit, Ledger};
pub use timeline::Timeline;

use crate::level::{Action, Cell, Plan, Point, Recording, Step};
use crate::sim::{Command, Event, Fate, Follower, Game, Refusal, Rules};
use moment::Moment;
use script::Actions;
use std::sync::Arc;

/// How a game begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Opening {
    pub seed: u64,
    /// The index of the first wave that is played.
    pub wave: usize,
    /// In place of the level's own.
    pub gold: Option<u64>,
}

impl Opening {
    /// As the level itself begins.
    pub fn plain(seed: u64) -> Self {
        Self { seed, wave: 0, gold: None }
    }

    pub fn is_plain(self) -> bool {
        self == Self::plain(self.seed)
    }

    fn game(self, rules: &Arc<Rules>) -> Game {
        let mut game = Game::new(rules, self.seed);
        if let Some(gold) = self.gold {
            game.set_gold(gold);
        }
        game.skip_to_wave(self.wave);
        game
    }
}

pub struct Session {
    opening: Opening,
    script: Actions,
    /// Whose plan it follows.
    author: Option<String>,
    now: Moment,
    timeline: Timeline,
    /// The tick that was asked for. `now` is still on its way there, or has arrived, or ended before it.
    destination: u64,
    /// Plays ahead as far as `horizon`, so that the timeline shows what is still to come.
    scout: Option<Moment>,
    horizon: u64,
    /// Not all of it is one try of the player's, straight through.
    is_rewound: bool,
}

impl Session {
    pub fn new(rules: &Arc<Rules>, opening: Opening) -> Self {
        Self::following(rules, opening, Actions::Recorded(Vec::new()), 0)
    }

    /// The whole game of a plan, at its start.
    pub fn watching(rules: &Arc<Rules>, plan: Plan) -> Self {
        Self::following(rules, Opening::plain(plan.seed), Actions::Planned(plan.steps), u64::MAX)
    }

    /// Names the bot or the file that its actions came from.
    #[must_use]
    pub fn by(self, author: &str) -> Self {
        Self { author: Some(author.to_owned()), ..self }
    }

    pub fn author(&self) -> Option<&str> {
        self.author.as_deref().filter(|_| self.is_watching())
    }

    /// Someone else's recording, to be played on from the tick at which it stops.
    pub fn taking_over(rules: &Arc<Rules>, recording: Plan, tick: u64) -> Self {
        let mut session = Self::following(rules, Opening::plain(recording.seed), Actions::Recorded(recording.steps), 0);
        session.seek(tick);
        Self { is_rewound: true, ..session }
    }

    /// The player's own game, to be played on from where it was left.
    #[cfg_attr(not(any(test, target_arch = "wasm32")), expect(dead_code, reason = "only a published page resumes"))]
    pub fn resuming(rules: &Arc<Rules>, recording: &Recording) -> Self {
        Self { is_rewound: recording.rewound, ..Self::taking_over(rules, recording.plan(), recording.end.tick) }
    }

    /// The same actions on another level, up to the same moment.
    #[must_use]
    pub fn replayed_on(&self, rules: &Arc<Rules>) -> Self {
        let horizon = self.horizon.max(self.timeline.end.tick);
        let mut session = Self::following(rules, self.opening, self.script.clone(), horizon);
        session.seek(self.destination);
        Self { author: self.author.clone(), is_rewound: self.is_rewound || horizon > 0, ..session }
    }

    fn following(rules: &Arc<Rules>, opening: Opening, script: Actions, horizon: u64) -> Self {
        let mut now = Moment::new(opening.game(rules));
        let mut timeline = Timeline::new(&now);
        now.settle(&script, &mut drop);
        timeline.extend(&now);
        let scout = (horizon > 0).then(|| now.clone());
        Self { opening, script, author: None, scout, now, timeline, destination: 0, horizon, is_rewound: false }
    }

    pub fn game(&self) -> &Game {
        &self.now.game
    }

    pub fn ledger(&self) -> &Ledger {
        &self.now.ledger
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub fn opening(&self) -> Opening {
        self.opening
    }

    pub fn steps(&self) -> &[Step] {
        self.script.steps()
    }

    /// The actions that the game on show has had.
    pub fn actions_taken(&self) -> usize {
        self.now.follower.taken()
    }

    /// The actions still to come, which one of the player's own would replace.
    pub fn actions_ahead(&self) -> usize {
        self.steps().len() - self.now.follower.steps_done()
    }

    /// Whether it follows a plan, in which the player has had no hand.
    pub fn is_watching(&self) -> bool {
        matches!(self.script, Actions::Planned(_))
    }

    /// Whether it holds actions that could not be had again from a file or a bot.
    pub fn has_own_actions(&self) -> bool {
        !self.is_watching() && !self.steps().is_empty()
    }

    /// The steps up to now that did not go as written.
    pub fn lapses(&self) -> impl Iterator<Item = (&Step, Fate)> {
        self.now.follower.lapses().map(|lapse| (&self.steps()[lapse.step], lapse.fate))
    }

    pub fn check(&mut self, command: Command) -> Result<(), Refusal> {
        self.now.game.check(command)
    }

    pub fn ways_if_built(&mut self, tower: usize, cell: Cell) -> Vec<Vec<Point>> {
        self.now.game.ways_if_built(tower, cell)
    }

    /// The player's own action. Whatever came after this moment is forgotten.
    pub fn act(&mut self, command: Command, witness: &mut dyn FnMut(Event)) -> Result<(), Refusal> {
        self.now.game.act(command)?;
        self.is_rewound |= self.is_watching() || self.game().tick() < self.timeline.end.tick;
        let steps = self.game().recording().steps;
        self.now.follower = Follower::after(steps.len());
        self.rewrite(steps, self.game().tick());
        self.now.settle(&self.script, witness);
        self.timeline.extend(&self.now);
        Ok(())
    }

    /// Goes back to just before the last action, and forgets it.
    pub fn take_back(&mut self) {
        let mut steps = self.game().recording().steps;
        if let Some(last) = steps.pop() {
            self.is_rewound = true;
            self.rewrite(steps, last.tick);
            self.restore(last.tick);
        }
    }

    fn rewrite(&mut self, steps: Vec<Step>, tick: u64) {
        (self.script, self.scout, self.horizon, self.destination) = (Actions::Recorded(steps), None, 0, tick);
        self.timeline.cut(tick);
    }

    fn restore(&mut self, tick: u64) {
        self.now = self.timeline.snapshot(tick).clone();
        self.now.settle(&self.script, &mut drop);
        self.timeline.extend(&self.now);
    }

    /// Sets out for a tick. `catch_up` gets there.
    pub fn seek(&mut self, tick: u64) {
        let now = self.game().tick();
        if tick < now || self.timeline.snapshot(tick).game.tick() > now {
            self.restore(tick);
        }
        self.destination = tick;
    }

    pub fn is_seeking(&self) -> bool {
        self.now.is_before(self.destination)
    }

    pub fn has_work(&self) -> bool {
        self.is_seeking() || self.scout.is_some()
    }

    /// Works toward the tick that was sought, and then on what lies past it.
    pub fn catch_up(&mut self, has_time: &dyn Fn() -> bool) {
        self.walk(self.destination, has_time, &mut drop);
        while let Some(scout) = self.scout.as_mut().filter(|_| !self.now.is_before(self.destination)) {
            if !scout.is_before(self.horizon) {
                self.scout = None;
                return;
            }
            scout.stride(&self.script, self.horizon, &mut drop);
            self.timeline.extend(scout);
            if !has_time() {
                return;
            }
        }
    }

    /// Plays on by this many ticks, or by fewer if time runs out.
    pub fn advance(&mut self, ticks: u64, has_time: &dyn Fn() -> bool, witness: &mut dyn FnMut(Event)) {
        if self.now.is_before(u64::MAX) && !self.is_seeking() {
            self.walk(self.game().tick().saturating_add(ticks), has_time, witness);
            self.destination = self.game().tick();
        }
    }

    fn walk(&mut self, tick: u64, has_time: &dyn Fn() -> bool, witness: &mut dyn FnMut(Event)) {
        while self.now.is_before(tick) {
            self.now.stride(&self.script, tick, witness);
            self.timeline.extend(&self.now);
            if !has_time() {
                return;
            }
        }
    }

    /// Every action on the timeline, at the tick that it really had.
    pub fn recording(&self) -> Plan {
        self.farthest().recording()
    }

    /// The game as it is handed back, but for who played it. `None` unless it is the player's own, from the level's start.
    pub fn record(&self) -> Option<Recording> {
        (self.opening.is_plain() && !self.is_watching() && !self.is_seeking()).then(|| {
            let (game, level) = (self.farthest(), self.game().rules().level());
            let Plan { seed, steps } = game.recording();
            let (name, fingerprint, rewound) = (level.name.clone(), level.fingerprint(), self.is_rewound);
            Recording { level: name, fingerprint, rewound, seed, end: game.end(), steps, ..Recording::default() }
        })
    }

    /// The game at the end of the timeline.
    fn farthest(&self) -> Game {
        let end = self.timeline.end.tick;
        let mut last = self.timeline.snapshot(end).clone();
        last.settle(&self.script, &mut drop);
        while last.is_before(end) {
            last.stride(&self.script, end, &mut drop);
        }
        last.game
    }

    /// The recording, with every purchase made as soon as it can be. Abilities, early calls, repairs and orders mean nothing without
    /// their ticks, so they keep them, or are left out of a game whose clock did not start with the level's.
    pub fn build_order(&self) -> Plan {
        let Plan { seed, steps } = self.recording();
        let loosen = |step: Step| match step.action {
            Action::Use { .. }
            | Action::CallWave
            | Action::Repair { .. }
            | Action::Rally { .. }
            | Action::Move { .. } => (self.opening.wave == 0).then_some(step),
            _ => Some(Step { tick: 0, ..step }),
        };
        Plan { seed, steps: steps.into_iter().filter_map(loosen).collect() }
    }
}

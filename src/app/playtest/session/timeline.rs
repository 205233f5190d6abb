//! All of a game that has been played so far, whichever moment is on show.

use super::moment::Moment;
use crate::level::TICK_RATE;
use crate::sim::{Follower, Outcome, Standing, WaveRecord};

const SECOND: u64 = TICK_RATE as u64;

/// Values at even gaps. When it is full the gap doubles, so a game of any length takes the same memory.
struct Thinned<T> {
    entries: Vec<(u64, T)>,
    gap: u64,
    most: usize,
}

impl<T> Thinned<T> {
    fn offer(&mut self, tick: u64, make: impl FnOnce() -> T) {
        if self.entries.last().is_some_and(|(last, _)| tick < last + self.gap) {
            return;
        }
        self.entries.push((tick, make()));
        if self.entries.len() > self.most {
            self.entries = std::mem::take(&mut self.entries).into_iter().step_by(2).collect();
            self.gap *= 2;
        }
    }

    /// The first entry always stays.
    fn cut(&mut self, tick: u64) {
        self.entries.truncate(self.entries.partition_point(|(at, _)| *at < tick).max(1));
    }
}

pub struct Timeline {
    /// The first is the opening, before any action.
    snapshots: Thinned<Moment>,
    standings: Thinned<Standing>,
    /// The rest are as of the farthest tick played.
    pub end: Standing,
    pub outcome: Option<Outcome>,
    pub waves: Vec<WaveRecord>,
    waves_cleared: usize,
}

impl Timeline {
    pub fn new(opening: &Moment) -> Self {
        let game = &opening.game;
        Self {
            snapshots: Thinned { entries: vec![(0, opening.clone())], gap: 2 * SECOND, most: 96 },
            standings: Thinned { entries: vec![(0, game.standing())], gap: SECOND, most: 1500 },
            end: game.standing(),
            outcome: None,
            waves: game.waves().to_vec(),
            waves_cleared: game.waves_cleared(),
        }
    }

    /// Does nothing for a moment that it has already passed.
    pub fn extend(&mut self, moment: &Moment) {
        let game = &moment.game;
        if game.tick() < self.end.tick {
            return;
        }
        self.snapshots.offer(game.tick(), || moment.clone());
        self.standings.offer(game.tick(), || game.standing());
        (self.end, self.outcome) = (game.standing(), game.outcome());
        if (self.waves.len(), self.waves_cleared) != (game.waves().len(), game.waves_cleared()) {
            (self.waves, self.waves_cleared) = (game.waves().to_vec(), game.waves_cleared());
        }
    }

    /// Forgets all from a tick on. The script from now on holds just the actions that were really taken.
    pub fn cut(&mut self, tick: u64) {
        self.snapshots.cut(tick);
        self.standings.cut(tick);
        for (_, moment) in &mut self.snapshots.entries {
            moment.follower = Follower::after(moment.follower.taken());
        }
        (self.end, self.outcome, self.waves, self.waves_cleared) = Default::default();
    }

    /// The latest snapshot that is not past this tick.
    pub fn snapshot(&self, tick: u64) -> &Moment {
        let entries = &self.snapshots.entries;
        &entries[entries.partition_point(|(at, _)| *at <= tick) - 1].1
    }

    /// From the start to the end, about one a second.
    pub fn standings(&self) -> impl Iterator<Item = Standing> {
        let earlier = self.standings.entries.iter().filter(|(tick, _)| *tick < self.end.tick);
        earlier.map(|&(_, standing)| standing).chain([self.end])
    }
}

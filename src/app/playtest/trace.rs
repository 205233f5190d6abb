//! The designer's own game, for plots to draw over the bots' bands.

use super::session::Session;
use crate::sim::{Outcome, Standing};

#[derive(Clone, Debug, PartialEq)]
pub struct Trace {
    /// Of the level that it was played on.
    pub revision: u64,
    /// Each wave's number from 1, and the standing once it was cleared and paid, or at the end of a game lost in it.
    pub by_wave: Vec<(usize, Standing)>,
    /// About one a second. Empty for a game that skipped waves, whose clock means nothing beside a whole game's.
    pub by_time: Vec<Standing>,
}

impl Trace {
    /// `None` until the designer's own game has come to a wave.
    pub fn of(session: &Session, revision: u64) -> Option<Self> {
        let (timeline, skipped) = (session.timeline(), session.opening().wave);
        let lost = timeline.outcome.filter(|&outcome| outcome != Outcome::Won).map(|_| timeline.end);
        let waves = timeline.waves.iter().zip(1..).skip(skipped);
        (!session.is_watching() && timeline.waves.len() > skipped).then(|| Self {
            revision,
            by_wave: waves.filter_map(|(wave, number)| Some((number, wave.cleared.or(lost)?))).collect(),
            by_time: timeline.standings().filter(|_| skipped == 0).collect(),
        })
    }
}

//! Batches that report early and often, for figures that follow an edit.

use super::batch::{Batch, Run, Sample};
use super::summary::Summary;
use super::{GameRunner, Halt};
use crate::bots::{Contestant, Progress};
use crate::level::{Level, Persona, USUAL_BOT};

/// Every player reports after these runs before any goes on.
const FIRST_LOOKS: [u64; 2] = [24, 100];
const LATER_STEP: u64 = 150;
/// A win rate known this well, either way, needs no more games.
const TIGHT: f64 = 0.01;

/// What one player's games have shown so far.
#[derive(Clone, Debug, PartialEq)]
pub struct Figures {
    pub summary: Summary,
    pub runs: Vec<Run>,
}

/// Personas that study come after the rest are done, so that they hold nobody up.
pub fn follow(
    level: &Level,
    personas: &[Persona],
    sample: Sample,
    progress: &Progress,
    report: &dyn Fn(Figures),
) -> Result<(), Halt> {
    let (mut quick, studious): (Vec<_>, Vec<_>) = personas.iter().partition(|persona| persona.study == 0);
    quick.sort_by_key(|persona| persona.name != USUAL_BOT);
    let advance = |(runner, batch): &mut (GameRunner, Batch), runs: u64| -> Result<bool, Halt> {
        let runs = runs.min(sample.runs);
        let goes_on = runs > batch.runs() && batch.win_rate().half_width() > sample.precision.unwrap_or(TIGHT);
        if goes_on {
            batch.extend_to(runner, runs, progress)?;
            report(Figures { summary: Summary::of(runner, batch), runs: batch.kept().to_vec() });
        }
        Ok(goes_on)
    };
    for group in [&quick[..]].into_iter().chain(studious.chunks(1)) {
        let mut batches = Vec::new();
        for &persona in group {
            let runner = GameRunner::new(level, &Contestant::Bot(persona.clone()), progress)?;
            let batch = Batch::empty(&runner, sample.seed);
            let mut pair = (runner, batch);
            advance(&mut pair, FIRST_LOOKS[0])?;
            batches.push(pair);
        }
        batches.iter_mut().try_for_each(|pair| advance(pair, FIRST_LOOKS[1]).map(drop))?;
        for pair in &mut batches {
            while advance(pair, pair.1.runs() + LATER_STEP.max(pair.1.runs() / 4))? {}
        }
    }
    Ok(())
}

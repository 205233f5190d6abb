//! Batches that report early and often, and go on from where they were left, for figures that follow an edit.

use super::batch::{Batch, Sample};
use super::insight::{CLOSE_RUNS, Insight};
use super::report::curves::Observed;
use super::summary::Summary;
use super::{GameRunner, Halt};
use crate::bots::{Contestant, Progress};
use crate::level::{Level, Persona, USUAL_BOT};
use std::sync::Arc;

/// A player reports after each of these runs: at once, and then with a figure fit to stand while another practises.
const FIRST_LOOKS: [u64; 2] = [8, 40];
/// Every player has had this many runs before any goes on.
const FAIR_LOOK: u64 = 100;
const LATER_STEP: u64 = 150;
/// A glance ends at this many runs, or once the win rate is known this well either way.
const GLANCE: (u64, f64) = (2000, 0.01);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// Enough for a win rate.
    Glance,
    /// The whole sample, and a closer look.
    Whole,
}

/// What one player's games have shown so far.
#[derive(Clone)]
pub struct Figures {
    pub observed: Observed,
    pub batch: Batch,
    persona: Persona,
    /// Played with the opinions that the bot had before an edit, to show until it has practised anew.
    is_guess: bool,
    /// Plays more of them, or one of them again.
    pub runner: Arc<GameRunner>,
}

impl Figures {
    pub fn summary(&self) -> &Summary {
        &self.observed.summary
    }

    /// Whether these are this persona's games, from this seed.
    pub fn are_of(&self, persona: &Persona, seed: u64) -> bool {
        self.batch.seed() == seed && self.persona == *persona
    }

    pub fn are_whole(&self, sample: Sample) -> bool {
        self.observed.insight.is_some() && !wants_more(&self.batch, sample)
    }
}

fn wants_more(batch: &Batch, sample: Sample) -> bool {
    batch.runs() < sample.runs && sample.precision.is_none_or(|precision| batch.win_rate().reach() > precision)
}

struct Follower<'a> {
    sample: Sample,
    progress: &'a Progress,
    report: &'a dyn Fn(Figures),
}

impl Follower<'_> {
    fn begin(&self, level: &Level, persona: &Persona) -> Result<Figures, Halt> {
        self.first_look(GameRunner::new(level, &Contestant::Bot(persona.clone()), self.progress)?, persona, false)
    }

    fn guess(&self, level: &Level, persona: &Persona) -> Result<(), Halt> {
        GameRunner::provisional(level, persona)
            .map_or(Ok(()), |runner| self.first_look(runner, persona, true).map(drop))
    }

    fn first_look(&self, runner: GameRunner, persona: &Persona, is_guess: bool) -> Result<Figures, Halt> {
        let [first, second] = FIRST_LOOKS.map(|runs| runs.min(self.sample.runs));
        let mut batch = Batch::empty(&runner, self.sample.seed);
        batch.extend_to(&runner, first, self.progress)?;
        let observed = Observed { summary: Summary::of(&runner, &batch), insight: None };
        let mut figures = Figures { observed, batch, persona: persona.clone(), is_guess, runner: Arc::new(runner) };
        (self.report)(figures.clone());
        self.play(&mut figures, Sample { runs: second, precision: None, ..self.sample })?;
        Ok(figures)
    }

    fn play(&self, figures: &mut Figures, sample: Sample) -> Result<(), Halt> {
        while wants_more(&figures.batch, sample) {
            let done = figures.batch.runs();
            let stop = (done + LATER_STEP.max(done / 4)).min(sample.runs);
            figures.batch.extend_to(&figures.runner, stop, self.progress)?;
            figures.observed.summary = Summary::of(&figures.runner, &figures.batch);
            (self.report)(figures.clone());
        }
        Ok(())
    }

    fn look_closer(&self, figures: &mut Figures) -> Result<(), Halt> {
        let Figures { observed, runner, .. } = figures;
        let wanted = observed.summary.runs.min(CLOSE_RUNS);
        if observed.insight.as_ref().is_none_or(|insight| insight.runs < wanted) {
            observed.insight = Some(Insight::of(runner, self.sample, &observed.summary, self.progress)?);
            (self.report)(figures.clone());
        }
        Ok(())
    }
}

/// Goes on from the `known` figures of this level. Personas that practise come later and those that study last, so
/// that they hold nobody up.
pub fn follow(
    level: &Level,
    (personas, sample, depth): (&[Persona], Sample, Depth),
    known: &[Arc<Figures>],
    progress: &Progress,
    report: &dyn Fn(Figures),
) -> Result<(), Halt> {
    let follower = Follower { sample, progress, report };
    let glance = Sample { runs: sample.runs.min(GLANCE.0), precision: sample.precision.or(Some(GLANCE.1)), ..sample };
    let (mut quick, slow): (Vec<_>, Vec<_>) = personas.iter().partition(|persona| persona.study == 0);
    quick.sort_by_key(|persona| persona.name != USUAL_BOT);
    let known = |persona| known.iter().find(|it| it.are_of(persona, sample.seed) && !it.is_guess);
    quick.iter().filter(|&&persona| known(persona).is_none()).try_for_each(|persona| follower.guess(level, persona))?;
    quick.sort_by_key(|persona| persona.practice > 0);
    let mut glanced = Vec::new();
    for group in [&quick[..]].into_iter().chain(slow.chunks(1)) {
        let resume = |&persona| match known(persona) {
            Some(figures) => Ok(Figures::clone(figures)),
            None => follower.begin(level, persona),
        };
        let mut all: Vec<_> = group.iter().map(resume).collect::<Result<_, _>>()?;
        let play = |all: &mut [Figures], runs: u64| {
            all.iter_mut().try_for_each(|it| follower.play(it, Sample { runs: runs.min(glance.runs), ..glance }))
        };
        play(&mut all, FAIR_LOOK)?;
        // The closer look fills whole pages, so it comes as soon as it has its games.
        if depth == Depth::Whole {
            play(&mut all, CLOSE_RUNS)?;
            all.iter_mut().try_for_each(|figures| follower.look_closer(figures))?;
        }
        play(&mut all, glance.runs)?;
        glanced.extend(all.into_iter().filter(|_| depth == Depth::Whole));
    }
    glanced
        .iter_mut()
        .try_for_each(|figures| follower.play(figures, sample).and_then(|()| follower.look_closer(figures)))
}

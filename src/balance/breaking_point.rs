//! The breaking point: the factor on all enemy hp at which a player starts to lose. Unlike a win rate, it tells levels
//! apart at 0% and at 100% too.

use super::stats::{Estimate, Mean};
use super::{GameRunner, Halt, runner};
use crate::bots::{Contestant, Progress};
use crate::level::{Level, Persona, limits::Bounds};
use std::sync::Arc;

/// The factors tried are the rungs of a ladder, about 4% apart.
const RUNGS_A_DOUBLING: i32 = 16;
const TOP_RUNG: i32 = 6 * RUNGS_A_DOUBLING;
/// One seed tries only every fourth rung, since players differ by more than that. The seeds take turns at which, so
/// their mean is as fine as the ladder.
const SKIP: i32 = 4;
/// What one seed's search usually takes.
const GAMES_A_SEED: u64 = 3;
/// A strength below this may be held against a level, so it must not rest on one practice.
const DOUBTED: f64 = 0.9;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct BreakingPoint {
    /// For each seed, the highest rung that its player won.
    rungs: Vec<i32>,
    /// By wave, the lives lost in each seed's easiest defeat.
    tolls: Vec<u128>,
}

fn factor_at(rung: f64) -> f64 {
    (rung / f64::from(RUNGS_A_DOUBLING)).exp2()
}

impl BreakingPoint {
    /// As a factor on the level's own hp: the geometric mean over the seeds.
    pub fn factor(&self) -> Estimate {
        Mean::of(self.rungs.iter().map(|&rung| f64::from(rung + SKIP / 2))).estimate().map(factor_at)
    }

    /// As a factor on another's, seed by seed.
    pub fn relative_to(&self, other: &Self) -> Estimate {
        let differences = self.rungs.iter().zip(&other.rungs).map(|(own, other)| f64::from(own - other));
        Mean::of(differences).estimate().map(factor_at)
    }

    /// Whether most players win at the top of the ladder, so that the factor is only a floor.
    pub fn is_unbounded(&self) -> bool {
        self.rungs.iter().filter(|&&rung| rung >= TOP_RUNG).count() * 2 > self.rungs.len()
    }

    /// Whether most players lose at the foot of the ladder.
    pub fn is_hopeless(&self) -> bool {
        self.rungs.iter().filter(|&&rung| rung < -TOP_RUNG).count() * 2 > self.rungs.len()
    }

    pub fn is_measured(&self) -> bool {
        !self.is_unbounded() && !self.is_hopeless()
    }

    /// The index of the wave that takes the most lives just past the breaking point.
    pub fn costliest_wave(&self) -> Option<usize> {
        (0..self.tolls.len()).filter(|&wave| self.tolls[wave] > 0).max_by_key(|&wave| self.tolls[wave])
    }

    /// With the seeds of another measure of the same level.
    pub fn join(&mut self, other: Self) {
        self.rungs.extend(other.rungs);
        self.tolls.resize(self.tolls.len().max(other.tolls.len()), 0);
        self.tolls.iter_mut().zip(other.tolls).for_each(|(toll, more)| *toll += more);
    }
}

pub fn with_hp(level: &Level, factor: f64) -> Level {
    let mut level = level.clone();
    level.scale.hp = Bounds::FACTOR.clamp(level.scale.hp * factor);
    level
}

/// Measures variants of one level on the same seeds and from the same first guess, so that they can be paired.
#[derive(Clone)]
pub struct Gauge<'a> {
    contestant: Contestant,
    /// The contestant, prepared for the level itself.
    prepared: Arc<GameRunner>,
    seed: u64,
    seeds: u64,
    first_rung: i32,
    progress: &'a Progress,
}

impl<'a> Gauge<'a> {
    /// A bot plays without its study, since a build order serves only at the hp that it was made for.
    pub fn new(level: &Level, who: &Contestant, seed: u64, seeds: u64, progress: &'a Progress) -> Result<Self, Halt> {
        let contestant = match who {
            Contestant::Bot(persona) => Contestant::Bot(Persona { study: 0, ..persona.clone() }),
            plan => plan.clone(),
        };
        let prepared = Arc::new(GameRunner::new(level, &contestant, progress)?);
        let pilot = Self { contestant, prepared, seed, seeds: SKIP as u64, first_rung: 0, progress };
        let mean = pilot.measure(level)?.rungs.iter().sum::<i32>() / SKIP + SKIP / 2;
        Ok(Self { seeds, first_rung: mean.clamp(-TOP_RUNG, TOP_RUNG), ..pilot })
    }

    /// For a second opinion: other players, who have prepared for a slightly different hp.
    pub fn on_other_seeds(&self) -> Self {
        let first_rung = (self.first_rung - 1).max(-TOP_RUNG);
        Self { seed: self.seed.wrapping_add(self.seeds), first_rung, ..self.clone() }
    }

    pub fn contestant(&self) -> &Contestant {
        &self.contestant
    }

    /// The player prepares once, for the hp of the first guess.
    pub fn measure(&self, level: &Level) -> Result<BreakingPoint, Halt> {
        self.measure_by(level, |guessed| GameRunner::new(guessed, &self.contestant, self.progress))
    }

    /// What is left of the `whole` level's breaking point in a variant that lacks something, where it was `measured`.
    /// Practising the variant, a bot may miss a way to play that it had found and that still works. So a low strength
    /// is measured again with what it learnt on the whole level, and the better counts.
    pub fn strength(&self, variant: &Level, measured: &BreakingPoint, whole: &BreakingPoint) -> Result<Estimate, Halt> {
        let anew = measured.relative_to(whole);
        if anew.value >= DOUBTED {
            return Ok(anew);
        }
        let unchanged = |guessed: &Level| self.prepared.nudged(guessed, &self.contestant, self.progress);
        let as_before = self.measure_by(variant, unchanged)?.relative_to(whole);
        Ok(if as_before.value > anew.value { as_before } else { anew })
    }

    fn measure_by(
        &self,
        level: &Level,
        prepare: impl Fn(&Level) -> Result<GameRunner, Halt>,
    ) -> Result<BreakingPoint, Halt> {
        let guessed = with_hp(level, factor_at(self.first_rung.into()));
        let guess = if level.scale.hp > 0.0 { guessed.scale.hp / level.scale.hp } else { 1.0 };
        let runner = prepare(&guessed)?;
        let add = |found: &mut Vec<(u64, BreakingPoint)>, run: u64| {
            let (offset, mut tolls) = ((run % SKIP as u64) as i32, Vec::new());
            let wins = |step: i32| {
                let hp = factor_at((step * SKIP + offset).into()) / guess;
                let played = runner.play_with_hp(self.seed.wrapping_add(run), hp, self.progress)?;
                if !played.won() {
                    tolls = played.game.waves().iter().take(runner.waves()).map(|it| it.lives_lost.into()).collect();
                }
                Ok(played.won())
            };
            let first = (self.first_rung - offset + SKIP / 2).div_euclid(SKIP);
            let step = search(first, TOP_RUNG / SKIP, 1, wins)?;
            found.push((run, BreakingPoint { rungs: vec![step * SKIP + offset], tolls }));
            self.progress.advance(GAMES_A_SEED - 1);
            Ok(())
        };
        self.progress.expect(self.seeds * GAMES_A_SEED);
        let mut found = runner::fold(0..self.seeds, self.progress, Vec::new, add, |all, more| all.extend(more))?;
        found.sort_unstable_by_key(|(run, _)| *run);
        let mut all = BreakingPoint::default();
        found.into_iter().for_each(|(_, one)| all.join(one));
        Ok(all)
    }
}

/// One below `-top` if nothing passes.
pub(super) fn highest_rung(first: i32, top: i32, passes: impl FnMut(i32) -> Result<bool, Halt>) -> Result<i32, Halt> {
    search(first, top, 4, passes)
}

/// Strides out from a first guess until the answer turns, then halves the gap.
fn search(
    first: i32,
    top: i32,
    mut stride: i32,
    mut passes: impl FnMut(i32) -> Result<bool, Halt>,
) -> Result<i32, Halt> {
    let (mut passed, mut failed, mut rung) = (-top - 1, top + 1, first);
    while failed - passed > 1 {
        *(if passes(rung)? { &mut passed } else { &mut failed }) = rung;
        rung = match (passed >= -top, failed <= top) {
            (true, false) => (rung + stride).min(top),
            (false, true) => (rung - stride).max(-top),
            _ => (passed + failed).div_euclid(2),
        };
        stride *= 2;
    }
    Ok(passed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_finds_any_edge_from_any_guess() {
        for first in [-20, -3, 0, 20] {
            for edge in -25..=25 {
                assert_eq!(highest_rung(first, 20, |rung| Ok(rung <= edge)), Ok(edge.clamp(-21, 20)));
            }
        }
    }
}

//! The enemy hp that a player can still beat. Unlike a win rate, it tells levels apart at 0% and at 100% too.

use super::stats::{Estimate, Mean};
use super::{GameRunner, Halt, runner};
use crate::bots::{Contestant, Progress};
use crate::level::{Level, Persona, limits::Bounds};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

/// The factors tried are the rungs of a ladder, about 4% apart.
const RUNGS_A_DOUBLING: i32 = 16;
const TOP_RUNG: i32 = 6 * RUNGS_A_DOUBLING;
/// What one seed's search usually takes.
const GAMES_A_SEED: u64 = 6;

/// For each seed, the highest rung that its player won.
#[derive(Clone, Debug, PartialEq)]
pub struct Beatable(Vec<i32>);

fn factor_at(rung: f64) -> f64 {
    (rung / f64::from(RUNGS_A_DOUBLING)).exp2()
}

impl Beatable {
    /// As a factor on the level's own hp: the geometric mean over the seeds.
    pub fn factor(&self) -> Estimate {
        Mean::of(self.0.iter().map(|&rung| f64::from(rung) + 0.5)).estimate().map(factor_at)
    }

    /// As a factor on another's, seed by seed.
    pub fn relative_to(&self, other: &Self) -> Estimate {
        Mean::of(self.0.iter().zip(&other.0).map(|(own, other)| f64::from(own - other))).estimate().map(factor_at)
    }

    /// Whether most players win at the top of the ladder, so that the factor is only a floor.
    pub fn is_unbounded(&self) -> bool {
        self.0.iter().filter(|&&rung| rung == TOP_RUNG).count() * 2 > self.0.len()
    }

    /// Whether most players lose at the foot of the ladder.
    pub fn is_hopeless(&self) -> bool {
        self.0.iter().filter(|&&rung| rung < -TOP_RUNG).count() * 2 > self.0.len()
    }
}

pub fn with_hp(level: &Level, factor: f64) -> Level {
    let mut level = level.clone();
    level.scale.hp = Bounds::FACTOR.clamp(level.scale.hp * factor);
    level
}

/// Measures variants of one level on the same seeds and from the same first guess, so that they can be paired.
pub struct Gauge<'a> {
    contestant: Contestant,
    seed: u64,
    seeds: u64,
    first_rung: i32,
    progress: &'a Progress,
}

impl<'a> Gauge<'a> {
    /// A bot plays without its study, which would have to be repeated at every hp tried.
    pub fn new(level: &Level, who: &Contestant, seed: u64, seeds: u64, progress: &'a Progress) -> Result<Self, Halt> {
        let contestant = match who {
            Contestant::Bot(persona) => Contestant::Bot(Persona { study: 0, ..persona.clone() }),
            plan => plan.clone(),
        };
        let pilot = Self { contestant, seed, seeds: 4, first_rung: 0, progress };
        let first_rung = (pilot.measure(level)?.0.iter().sum::<i32>() / 4).max(-TOP_RUNG);
        Ok(Self { seeds, first_rung, ..pilot })
    }

    pub fn contestant(&self) -> &Contestant {
        &self.contestant
    }

    pub fn measure(&self, level: &Level) -> Result<Beatable, Halt> {
        let runners = Mutex::new(HashMap::<i32, Arc<GameRunner>>::new());
        let known = || runners.lock().unwrap_or_else(PoisonError::into_inner);
        let runner_at = |rung: i32| -> Result<Arc<GameRunner>, Halt> {
            if let Some(runner) = known().get(&rung) {
                return Ok(runner.clone());
            }
            let runner = GameRunner::new(&with_hp(level, factor_at(rung.into())), &self.contestant, self.progress)?;
            Ok(known().entry(rung).or_insert(Arc::new(runner)).clone())
        };
        let add = |found: &mut Vec<(u64, i32)>, run: u64| {
            let wins = |rung| Ok(runner_at(rung)?.play(self.seed.wrapping_add(run), self.progress)?.won());
            found.push((run, highest_rung(self.first_rung, TOP_RUNG, wins)?));
            self.progress.advance(GAMES_A_SEED - 1);
            Ok(())
        };
        self.progress.expect(self.seeds * GAMES_A_SEED);
        let mut found = runner::fold(0..self.seeds, self.progress, Vec::new, add, |all, more| all.extend(more))?;
        found.sort_unstable();
        Ok(Beatable(found.into_iter().map(|(_, rung)| rung).collect()))
    }
}

/// Strides out from a first guess until the answer turns, then halves the gap. One below `-top` if nothing passes.
pub(super) fn highest_rung(
    first: i32,
    top: i32,
    mut passes: impl FnMut(i32) -> Result<bool, Halt>,
) -> Result<i32, Halt> {
    let (mut passed, mut failed) = (-top - 1, top + 1);
    let (mut rung, mut stride) = (first, 4);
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

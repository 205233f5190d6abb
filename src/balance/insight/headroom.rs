//! How much more hp each wave could have had against the defence as it stood.
//!
//! A finished game is replayed up to each wave, and from there played again with more or less hp in that wave alone.
//! The player repeats what it did during the wave, as far as its gold allows.

use crate::balance::batch::outlived;
use crate::balance::breaking_point::highest_rung;
use crate::balance::distribution::Distribution;
use crate::balance::{Halt, summary::Spread};
use crate::bots::Progress;
use crate::level::Plan;
use crate::sim::{Game, Idle, PlanPlayer, Standing, Wake};
use serde::Serialize;
use std::sync::Arc;

const RUNGS_A_DOUBLING: i32 = 8;
const TOP_RUNG: i32 = 4 * RUNGS_A_DOUBLING;
/// The highest factor tried. The lowest is its inverse.
pub const CEILING: f64 = (1 << (TOP_RUNG / RUNGS_A_DOUBLING)) as f64;
const UNITS: f64 = 1000.0;

/// Factors on one wave's hp, over the games that started it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Headroom {
    pub wave: usize,
    pub games: u64,
    /// The most at which it costs no life. Below 1, it leaks as it is.
    pub without_leak: Spread,
    /// The most at which the player outlives it, with all that overlaps it, over the games that outlived the wave
    /// before. It is below 1 in just those that are `defeated`.
    pub without_defeat: Spread,
    /// How many games outlived the wave before, and how many of those did not outlive this one.
    pub alive_before: u64,
    pub defeated: u64,
}

#[derive(Default)]
pub(super) struct HeadroomTally(Vec<[Distribution; 2]>);

impl HeadroomTally {
    pub fn add(&mut self, finished: &Game, waves: usize, plan: Arc<Plan>, progress: &Progress) -> Result<(), Halt> {
        let (mut game, mut player) = (Game::new(finished.rules(), plan.seed), PlanPlayer::new(plan));
        let outlived: Vec<_> = outlived(finished).collect();
        let units = |rung: i32| (factor_at(rung.max(-TOP_RUNG)) * UNITS).round() as u64;
        for (wave, record) in finished.waves().iter().enumerate().take(waves) {
            game.play_to(&mut player, record.started_at);
            self.reach(wave + 1);
            let trial = Trial { game: &game, player: &player, wave, progress };
            let tight = highest_rung(0, TOP_RUNG, |rung| trial.costs_no_life(rung, record.cleared))?;
            self.0[wave][0].add(units(tight));
            let fatal = match outlived.get(wave) {
                Some(&then) => {
                    let holds = |rung| Ok(rung <= 0 || trial.is_outlived(rung, Some(then))?);
                    highest_rung((tight + 4).clamp(1, TOP_RUNG), TOP_RUNG, holds)?
                }
                None if wave == outlived.len() => {
                    highest_rung(-1, TOP_RUNG, |rung| Ok(rung < 0 && trial.is_outlived(rung, None)?))?
                }
                // The game is lost to an earlier wave, whatever this one brings.
                None => continue,
            };
            self.0[wave][1].add(units(fatal));
        }
        Ok(())
    }

    fn reach(&mut self, waves: usize) {
        self.0.resize_with(waves.max(self.0.len()), || std::array::from_fn(|_| Distribution::new(0)));
    }

    pub fn merge(&mut self, other: &Self) {
        self.reach(other.0.len());
        self.0.iter_mut().flatten().zip(other.0.iter().flatten()).for_each(|(own, more)| own.merge(more));
    }

    pub fn finish(&self) -> Vec<Headroom> {
        let headroom = |([tight, fatal], wave): (&[Distribution; 2], usize)| Headroom {
            wave,
            games: tight.total(),
            without_leak: tight.spread_in(UNITS),
            without_defeat: fatal.spread_in(UNITS),
            alive_before: fatal.total(),
            defeated: fatal.counts().filter(|&(factor, _)| (factor as f64) < UNITS).map(|(_, games)| games).sum(),
        };
        self.0.iter().zip(1..).map(headroom).collect()
    }
}

fn factor_at(rung: i32) -> f64 {
    (f64::from(rung) / f64::from(RUNGS_A_DOUBLING)).exp2()
}

/// A game in the tick before a wave starts.
struct Trial<'a> {
    game: &'a Game,
    player: &'a PlanPlayer,
    wave: usize,
    progress: &'a Progress,
}

impl Trial<'_> {
    fn costs_no_life(&self, rung: i32, cleared: Option<Standing>) -> Result<bool, Halt> {
        let mut game = self.game.clone();
        // Only this wave's leaks count, so no other may end the game.
        game.set_lives(u64::MAX);
        self.play(game, rung, cleared, |game| match game.waves().get(self.wave)? {
            record if record.lives_lost > 0 => Some(false),
            record => record.cleared.map(|_| true),
        })
    }

    fn is_outlived(&self, rung: i32, outlived: Option<Standing>) -> Result<bool, Halt> {
        self.play(self.game.clone(), rung, outlived, |game| game.has_cleared(self.wave + 1).then_some(true))
    }

    /// What the player did after `done` was meant for the next wave. A game that ends with no verdict has failed.
    fn play(
        &self,
        mut game: Game,
        rung: i32,
        done: Option<Standing>,
        judge: impl Fn(&Game) -> Option<bool>,
    ) -> Result<bool, Halt> {
        game.set_wave_hp_factor(self.wave, factor_at(rung));
        let mut verdict = None;
        let mut referee = |game: &Game, until: u64| {
            verdict = verdict.or_else(|| judge(game)).or(game.outcome().map(|_| false));
            let goes_on = verdict.is_none() && game.tick() < until && !self.progress.is_cancelled();
            goes_on.then_some(Wake { tick: until, on_leak: true, ..Wake::ON_WAVE })
        };
        game.play(&mut self.player.clone(), |game, _| referee(game, done.map_or(u64::MAX, |then| then.tick)));
        game.play(&mut Idle, |game, _| referee(game, u64::MAX));
        verdict.ok_or(Halt::Cancelled)
    }
}

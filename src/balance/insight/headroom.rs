//! How much more hp each wave could have had against the defence as it stood.
//!
//! A finished game is replayed up to each wave, and from there that wave alone is played again with more or less hp.
//! The player repeats what it did during the wave, as far as its gold allows.

use crate::balance::beatable::highest_rung;
use crate::balance::distribution::Distribution;
use crate::balance::{Halt, summary::Spread};
use crate::bots::Progress;
use crate::level::Plan;
use crate::sim::{Game, Idle, PlanPlayer, Wake};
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
    /// The most at which the player outlives it.
    pub without_defeat: Spread,
}

#[derive(Default)]
pub(super) struct HeadroomTally(Vec<[Distribution; 2]>);

impl HeadroomTally {
    pub fn add(&mut self, finished: &Game, waves: usize, plan: Arc<Plan>, progress: &Progress) -> Result<(), Halt> {
        let (mut game, mut player) = (Game::new(finished.rules(), plan.seed), PlanPlayer::new(plan));
        for (wave, record) in finished.waves().iter().enumerate().take(waves) {
            game.play_to(&mut player, record.started_at);
            let acts_until = record.cleared.map_or(u64::MAX, |standing| standing.tick);
            let trial = Trial { game: &game, player: &player, wave, acts_until, progress };
            let tight = highest_rung(0, TOP_RUNG, |rung| trial.holds(rung, 0))?;
            let spare = |rung| Ok(rung <= tight || trial.holds(rung, game.lives() - 1)?);
            let fatal = highest_rung((tight + 4).min(TOP_RUNG), TOP_RUNG, spare)?;
            self.reach(wave + 1);
            for (distribution, rung) in self.0[wave].iter_mut().zip([tight, fatal]) {
                distribution.add((factor_at(rung.max(-TOP_RUNG)) * UNITS).round() as u64);
            }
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
    /// What the player did after this tick was meant for the next wave.
    acts_until: u64,
    progress: &'a Progress,
}

impl Trial<'_> {
    /// Whether the wave is cleared at the cost of no more than these lives.
    fn holds(&self, rung: i32, lives: u64) -> Result<bool, Halt> {
        let (mut game, mut player) = (self.game.clone(), self.player.clone());
        // Only this wave's leaks count, so no other may end the game.
        game.set_lives(u64::MAX);
        game.set_hp_factor(factor_at(rung));
        let mut verdict = None;
        let mut referee = |game: &mut Game, until: u64| {
            match game.waves().get(self.wave) {
                Some(record) if record.lives_lost > lives => verdict = Some(false),
                Some(record) if record.cleared.is_some() => verdict = Some(true),
                _ if game.outcome().is_some() => verdict = Some(false),
                Some(_) if game.countdown().is_some() => game.set_hp_factor(1.0),
                _ => {}
            }
            let goes_on = verdict.is_none() && game.tick() < until && !self.progress.is_cancelled();
            goes_on.then_some(Wake { tick: until, on_leak: true, ..Wake::ON_WAVE })
        };
        game.play(&mut player, |game, _| referee(game, self.acts_until));
        game.play(&mut Idle, |game, _| referee(game, u64::MAX));
        verdict.ok_or(Halt::Cancelled)
    }
}

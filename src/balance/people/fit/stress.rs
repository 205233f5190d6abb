//! How good a game's defences were: each wave is played again with too much hp, to see how much of it they remove.
//!
//! A win says only that a defence was good enough. This tells apart two that both won, or both lost.

use crate::balance::breaking_point::highest_rung;
use crate::balance::{Halt, stats::Mean};
use crate::bots::Progress;
use crate::level::{Plan, TICK_RATE, limits};
use crate::sim::{Game, Idle, PlanPlayer, Wake};
use rayon::prelude::*;
use std::sync::Arc;

const MOST_WAVES: usize = 12;
const GAMES_TO_CALIBRATE: usize = 8;
/// The share of a wave's hp that the recorded defences are to remove, which leaves room for better and for worse.
const REMOVED: f64 = 0.75;
const RUNGS_A_DOUBLING: i32 = 4;
const TOP_RUNG: i32 = 10 * RUNGS_A_DOUBLING;
/// A fight that nobody can win is cut off this long after twice the wave's own time.
const GRACE: u64 = 60 * TICK_RATE as u64;

/// Some waves in order, each with the factor on its hp.
pub struct Stress(Vec<(usize, f64)>);

/// A game in the tick before a wave starts.
struct Eve {
    game: Game,
    player: PlanPlayer,
    wave: usize,
    /// When the wave was cleared, or the game ended.
    over_at: u64,
}

impl Stress {
    /// Of the first `waves`, as far as these games came.
    pub fn calibrated(games: &[&Game], waves: usize, progress: &Progress) -> Result<Self, Halt> {
        let mut games = games.to_vec();
        games.sort_by_key(|game| std::cmp::Reverse(game.waves().len()));
        let reached = games[0].waves().len().min(waves);
        let waves: Vec<_> = (0..reached).step_by(reached.div_ceil(MOST_WAVES).max(1)).collect();
        let sample = games.iter().step_by(games.len().div_ceil(GAMES_TO_CALIBRATE));
        let eves: Vec<Vec<_>> = sample.map(|game| eves(game, waves.iter().copied()).collect()).collect();
        let calibrate = |(place, &wave): (usize, &usize)| {
            let holds = |rung| {
                let removed =
                    eves.iter().filter_map(|eves| eves.get(place)).map(|eve| eve.removed(factor_at(rung), progress));
                Ok(Mean::of(removed.collect::<Result<Vec<_>, _>>()?).value() >= REMOVED)
            };
            Ok((wave, factor_at(highest_rung(RUNGS_A_DOUBLING, TOP_RUNG, holds)?)))
        };
        waves.par_iter().enumerate().map(calibrate).collect::<Result<_, _>>().map(Self)
    }

    /// The share of hp removed from each of its waves that a game started.
    pub fn removed(&self, game: &Game, progress: &Progress) -> Result<Vec<f64>, Halt> {
        eves(game, self.0.iter().map(|it| it.0)).zip(&self.0).map(|(eve, it)| eve.removed(it.1, progress)).collect()
    }

    pub fn waves(&self) -> usize {
        self.0.len()
    }
}

fn factor_at(rung: i32) -> f64 {
    libm::exp2(f64::from(rung) / f64::from(RUNGS_A_DOUBLING))
}

fn eves(finished: &Game, waves: impl Iterator<Item = usize>) -> impl Iterator<Item = Eve> {
    let plan: Arc<Plan> = Arc::new(finished.recording());
    let (mut game, mut player) = (Game::new(finished.rules(), plan.seed), PlanPlayer::new(plan));
    waves.map_while(move |wave| {
        let record = finished.waves().get(wave)?;
        game.play_to(&mut player, record.started_at);
        let over_at = record.cleared.map_or(finished.tick(), |standing| standing.tick);
        Some(Eve { game: game.clone(), player: player.clone(), wave, over_at })
    })
}

impl Eve {
    fn removed(&self, factor: f64, progress: &Progress) -> Result<f64, Halt> {
        let (mut game, mut player) = (self.game.clone(), self.player.clone());
        // Fewer kills pay less, and the player is still to build what it built.
        game.set_gold(limits::GOLD);
        game.set_lives(u64::MAX);
        game.set_hp_factor(factor);
        let referee = |game: &Game, until: u64| {
            let is_over = game.waves().get(self.wave).is_some_and(|record| record.cleared.is_some());
            (!is_over && game.tick() < until && !progress.is_cancelled())
                .then_some(Wake { tick: until, ..Wake::ON_WAVE })
        };
        game.play(&mut player, |game, _| referee(game, self.over_at));
        game.play(&mut Idle, |game, _| referee(game, 2 * self.over_at - self.game.tick() + GRACE));
        let (before, after) = (self.game.tally(), game.tally());
        let leaks = (after.leaks - before.leaks) as f64;
        let health_of_a_leak = (after.leaked_health - before.leaked_health) / (u64::MAX - game.lives()).max(1) as f64;
        let (mut left, mut all) = (leaks * health_of_a_leak, leaks + (after.kills - before.kills) as f64);
        for enemy in game.enemies().filter(|enemy| enemy.wave == self.wave) {
            (left, all) = (left + enemy.condition.hp / enemy.condition.full_hp, all + 1.0);
        }
        if progress.is_cancelled() { Err(Halt::Cancelled) } else { Ok(1.0 - left / all.max(1.0)) }
    }
}

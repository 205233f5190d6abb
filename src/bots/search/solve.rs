//! The solver: looks for a plan that wins, and proves it by replaying it.

use super::chain::{Arena, Chain, Style, Win};
use super::order::OrderPlayer;
use crate::bots::Progress;
use crate::bots::survey::Survey;
use crate::level::limits::Bounds;
use crate::level::{Persona, Plan};
use crate::sim::{Game, PlanPlayer, Rules};
use rayon::prelude::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// The games in the first tournament. Many short ones find more than a few long ones, so they grow slowly.
const FIRST_TOURNAMENT: u64 = 16_000;
/// Each has this part more games than the last.
const GROWTH: u64 = 24;
/// A tournament has one entrant for this many of its games, since an entrant's first game is a bot's, and slow.
const GAMES_AN_ENTRANT: u64 = 150;
const MOST_ENTRANTS: u64 = 256;

const STYLES: [Style; 4] = [
    Style::USUAL,
    Style { climbs: false, stops_at_defeat: true, heat: 0.01 },
    Style { climbs: false, stops_at_defeat: false, heat: 0.006 },
    Style { climbs: true, stops_at_defeat: true, heat: 0.01 },
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Goal {
    /// Stops at the first win.
    #[default]
    Win,
    /// The highest `scale.hp` that can still be won.
    HighestHp,
    /// The win that spends the least gold.
    Cheapest,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    /// Wins the level with its `scale.hp` set to `scale_hp`, in the game of the plan's seed.
    pub plan: Plan,
    /// The level's own, unless the goal was the highest.
    pub scale_hp: f64,
    pub lives: u64,
    pub spent: u64,
    /// How many of the next [`Self::OTHER_SEEDS`] seeds' games the plan wins too.
    pub other_seeds_won: u64,
}

impl Solution {
    pub const OTHER_SEEDS: u64 = 50;
}

/// Searches on all cores until the goal is met, `time` is up, or it is cancelled, and gives the best found by then.
/// `None` means that no plan was found, not that there is none. `progress` counts thousandths of the time.
pub fn solve(rules: &Arc<Rules>, goal: Goal, seed: u64, time: Duration, progress: &Progress) -> Option<Solution> {
    let (started, solved) = (Instant::now(), AtomicBool::new(false));
    progress.expect(1000);
    let reported = std::sync::atomic::AtomicU64::new(0);
    let should_stop = || {
        let share = (1000.0 * started.elapsed().as_secs_f64() / time.as_secs_f64().max(1e-3)).min(1000.0) as u64;
        if share > reported.load(Relaxed) {
            progress.advance(share.saturating_sub(reported.fetch_max(share, Relaxed)));
        }
        share == 1000 || progress.is_cancelled() || solved.load(Relaxed)
    };
    let own_scale = rules.level().scale.hp;
    let arena = Arena {
        survey: Arc::new(Survey::new(rules)),
        persona: Persona { mazing: 1.0, ..Persona::default() },
        experience: None,
        seed,
        ceiling: if goal == Goal::HighestHp { Bounds::FACTOR.max / own_scale.max(0.001) } else { 1.0 },
        thrifty: goal == Goal::Cheapest,
        should_stop: &should_stop,
    };
    let (mut finalists, mut games) = (Vec::<Chain>::new(), FIRST_TOURNAMENT);
    // A tournament ends with two chains, and so keeps two cores busy.
    let at_once = rayon::current_num_threads().div_ceil(2);
    for first in (0..).step_by(at_once).take_while(|_| !should_stop()) {
        let hold = |number: usize| {
            let style = STYLES[number % STYLES.len()];
            let style = Style { climbs: style.climbs || goal == Goal::HighestHp, ..style };
            tournament(&arena, number as u64, style, games, &solved)
        };
        finalists.par_extend((first..first + at_once).into_par_iter().flat_map_iter(hold));
        rank(&arena, &mut finalists);
        finalists.truncate(2 * at_once);
        advance(&arena, &mut finalists, games, &solved);
        games += games / GROWTH;
    }
    let mut wins: Vec<_> = finalists.iter().flat_map(Chain::best_wins).collect();
    wins.sort_by(|a, b| b.hp_factor.total_cmp(&a.hp_factor).then(a.price.cmp(&b.price)));
    wins.into_iter()
        .filter(|win| goal == Goal::HighestHp || win.hp_factor == 1.0)
        .find_map(|win| prove(&arena.survey, win, seed))
}

fn rank(arena: &Arena, chains: &mut [Chain]) {
    chains.sort_by(|a, b| b.standing(arena).total_cmp(&a.standing(arena)));
}

fn advance(arena: &Arena, chains: &mut [Chain], games: u64, finished: &AtomicBool) {
    chains.par_iter_mut().for_each(|chain| {
        chain.run(arena, games);
        finished.fetch_or(chain.is_finished(arena), Relaxed);
    });
}

/// Many chains begin, and the better half goes on each round. About `games` are played. The best come first.
/// The result depends on neither the clock nor the threads, unless `should_stop` does.
pub(super) fn tournament(arena: &Arena, number: u64, style: Style, games: u64, finished: &AtomicBool) -> Vec<Chain> {
    let entrants = (games / GAMES_AN_ENTRANT).clamp(2, MOST_ENTRANTS);
    let start = |index| {
        let mut chain = Chain::new(arena, number << 32 | index, style);
        chain.lower_the_bar(arena);
        finished.fetch_or(chain.is_finished(arena), Relaxed);
        chain
    };
    let mut chains: Vec<_> = (0..entrants).into_par_iter().map(start).collect();
    rank(arena, &mut chains);
    let widths = [16, 8, 4, 2];
    for width in widths {
        if chains[0].is_finished(arena) {
            break;
        }
        chains.truncate(width);
        let games = games / (widths.len() * chains.len()) as u64;
        advance(arena, &mut chains, games, finished);
        rank(arena, &mut chains);
    }
    chains
}

/// Plays a win again on the level itself, with its true lives.
fn prove(survey: &Survey, win: &Win, seed: u64) -> Option<Solution> {
    let mut level = survey.level().clone();
    let exact = level.scale.hp * win.hp_factor;
    // Three decimals read better, but a win at the very edge may not survive the rounding.
    let rounded = if win.hp_factor == 1.0 { exact } else { (exact * 1000.0).floor() / 1000.0 };
    [rounded, exact].into_iter().find_map(|scale_hp| {
        level.scale.hp = scale_hp;
        let rules = Rules::new(&level).ok()?;
        let mut game = Game::new(&rules, seed);
        let won = survey.play_out(&mut game, &mut OrderPlayer::new(&survey.rules, win.order.clone()), |_| false);
        let plan = won.then(|| Arc::new(game.recording()))?;
        let wins = |&later: &u64| {
            let mut other = Game::new(&rules, seed.wrapping_add(later));
            survey.play_out(&mut other, &mut PlanPlayer::new(plan.clone()), |_| false)
        };
        let other_seeds_won = (1..=Solution::OTHER_SEEDS).into_par_iter().filter(wins).count() as u64;
        let (lives, spent) = (game.lives(), game.tally().spent);
        Some(Solution { plan: Arc::unwrap_or_clone(plan), scale_hp, lives, spent, other_seeds_won })
    })
}

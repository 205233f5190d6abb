//! A persona's search for build orders before a batch, and the player who follows one.

use super::chain::{Arena, Chain, Style};
use super::order::{Order, OrderPlayer};
use super::solve::tournament;
use crate::bots::Progress;
use crate::bots::attention::Attention;
use crate::bots::bot::Bot;
use crate::bots::experience::Experience;
use crate::bots::personality::Personality;
use crate::bots::practice::PRACTICE_SEED;
use crate::bots::survey::Survey;
use crate::sim::{Controls, Dice, Game, Player, Stream, Wake};
use rayon::prelude::*;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// A game that takes more work than this counts as several.
const WORK_A_GAME: u64 = 1500;
/// An order that beats this much more hp needs no more study.
const COMFORTABLE: f64 = 1.25;
/// Too few games to search with. A level that gets no more is played by the first order.
const LEAST_GAMES: u64 = 100;
/// Each order is played again in up to this many games, and in one for so many of the search's, to weed out the lucky.
const REHEARSALS: u64 = 12;
const GAMES_A_REHEARSAL: u64 = 50;
/// Orders that score within this of the best are kept, so that its games differ.
const NEARLY_BEST: f64 = 0.1;
const MOST_ORDERS: usize = 8;

/// The build orders that served best in the search.
pub struct Repertoire(Vec<Arc<Order>>);

impl Repertoire {
    /// Depends on the level and the persona alone. `None` if cancelled.
    pub fn study(survey: &Arc<Survey>, experience: &Experience, progress: &Progress) -> Option<Self> {
        let should_stop = || progress.is_cancelled();
        let (survey, persona) = (survey.clone(), experience.persona.clone());
        let arena = Arena {
            survey,
            persona,
            experience: Some(experience),
            seed: PRACTICE_SEED,
            ceiling: COMFORTABLE,
            thrifty: false,
            should_stop: &should_stop,
        };
        let (chains, games) = search(&arena);
        let mut orders = Vec::new();
        for chain in chains.iter().take(MOST_ORDERS) {
            let wins = chain.best_wins().map(|win| &win.order);
            for order in wins.chain([chain.nearest_order()]) {
                if !orders.contains(order) {
                    orders.push(order.clone());
                }
            }
        }
        let rehearsals = REHEARSALS.min(games / GAMES_A_REHEARSAL);
        let rehearse = |order: Arc<Order>| (rehearse(&arena.survey, experience, &order, rehearsals, progress), order);
        let mut rehearsed: Vec<_> = orders.into_par_iter().map(rehearse).collect();
        rehearsed.sort_by(|a, b| b.0.total_cmp(&a.0));
        let good_enough = rehearsed[0].0 - NEARLY_BEST;
        let kept = rehearsed.into_iter().take(MOST_ORDERS).filter(|(score, _)| *score >= good_enough);
        (!progress.is_cancelled()).then(|| Self(kept.map(|(_, order)| order).collect()))
    }

    pub fn player(&self, survey: &Arc<Survey>, personality: Personality, mut dice: Dice) -> Student {
        Student::new(survey, self.0[dice.below(self.0.len())].clone(), personality, dice)
    }
}

/// The chains that a persona's study ends with, the best first, and about how many games it played.
fn search(arena: &Arena) -> (Vec<Chain>, u64) {
    let pilot = Chain::new(arena, u64::MAX, Style::USUAL);
    let games = u64::from(arena.persona.study) * WORK_A_GAME / pilot.last_work.max(WORK_A_GAME);
    (
        if games < LEAST_GAMES {
            vec![pilot]
        } else {
            tournament(arena, 0, Style::USUAL, games, &AtomicBool::new(false))
        },
        games,
    )
}

/// How an order does in other games, in the hands of the persona's own players: a point each for the win, the waves and the lives.
fn rehearse(survey: &Arc<Survey>, experience: &Experience, order: &Arc<Order>, games: u64, progress: &Progress) -> f64 {
    let (rules, level) = (&survey.rules, survey.level());
    let score = |seed| {
        let (mut game, mut dice) = (Game::new(rules, seed), Dice::new(seed, Stream::Player));
        let mut student = Student::new(survey, order.clone(), experience.player(&mut dice), dice);
        let won = survey.play_out(&mut game, &mut student, |_| progress.is_cancelled());
        let (cleared, lives) = (
            game.waves_cleared() as f64 / survey.waves_to_win as f64,
            game.lives() as f64 / level.economy.lives as f64,
        );
        f64::from(won) + cleared + lives
    };
    (1..=games).map(|number| score(PRACTICE_SEED + number)).sum::<f64>() / games.max(1) as f64
}

/// Follows an order with a player's delays, and then plays on as a bot.
pub struct Student {
    player: OrderPlayer,
    survey: Arc<Survey>,
    personality: Personality,
    dice: Dice,
    /// The gold that the next item waits for, and when the player will have noticed that it is there.
    wanted_gold: u64,
    notices_at: Option<u64>,
    attention: Attention,
    bot: Option<Bot>,
}

impl Student {
    fn new(survey: &Arc<Survey>, order: Arc<Order>, personality: Personality, dice: Dice) -> Self {
        Self {
            player: OrderPlayer::new(&survey.rules, order),
            survey: survey.clone(),
            attention: Attention::new(&personality.traits),
            personality,
            dice,
            wanted_gold: u64::MAX,
            notices_at: None,
            bot: None,
        }
    }
}

impl Player for Student {
    fn act(&mut self, game: &mut Controls) -> Wake {
        let free_at = self.attention.free_at(game);
        let wake = if free_at > game.tick() { Wake::at(free_at) } else { self.take_turn(game) };
        match self.attention.free_at(game) {
            free_at if free_at > game.tick() => Wake::at(free_at),
            _ => wake,
        }
    }
}

impl Student {
    fn take_turn(&mut self, game: &mut Controls) -> Wake {
        if let Some(bot) = &mut self.bot {
            let wake = bot.act(game);
            return self.player.keep_habits(game, wake);
        }
        if self.notices_at.is_none() && game.gold() >= self.wanted_gold {
            self.notices_at = Some(game.tick() + self.personality.delay(&mut self.dice));
        }
        if let Some(tick) = self.notices_at.filter(|&tick| tick > game.tick()) {
            return self.player.keep_habits(game, Wake::at(tick));
        }
        let wake = self.player.take_items(game);
        (self.wanted_gold, self.notices_at) = (wake.gold, None);
        if self.player.is_done() {
            let mut personality = self.personality.clone();
            // The order's habits go on, and its maze is finished.
            personality.traits.never.extend([crate::level::Habit::CallEarly]);
            personality.traits.mazing = 0.0;
            self.bot = Some(Bot::new(&self.survey, personality, self.dice.clone()).without_reflexes());
            return self.take_turn(game);
        }
        self.player.keep_habits(game, wake)
    }
}

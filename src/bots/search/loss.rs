//! How badly an order did in a game. The search makes this smaller.

use super::order::{Item, Order};
use crate::sim::Game;

/// Trials are played with lives to spare, so that a near miss can be told from a rout.
pub const SPARE_LIVES: u64 = 1 << 50;
/// A game is a rout once it has lost this many times the level's lives, and this many more.
const ROUT: u64 = 20;
const ROUT_MARGIN: u64 = 100;
/// What a leak costs however little hp the enemy has left, beside 1 more for one that is whole.
const LEAK_COST: f64 = 0.4;
/// What an item that buys nothing costs. Otherwise they would pile up, and take their share of the changes that are tried.
const CLUTTER: f64 = 0.003;
/// What a wave that was not reached costs. It is far more than the leaks of a near miss, so a rout cannot pass for one.
const UNPLAYED_WAVE: f64 = 10.0;
/// Where games stop at defeat, all leaks together cost no more than two waves, so that getting further counts most.
const WAVE_AFTER_DEFEAT: f64 = 1.5;
const MOST_LEAKS: f64 = 2.0 * WAVE_AFTER_DEFEAT;
/// What the best win's price costs, and what all the lives do. Lives count a little, since those in hand can be traded for gold.
const FULL_PRICE: f64 = 3.0;
const ALL_LIVES: f64 = 0.2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Loss {
    /// In the level's lives: 1 is about the edge of defeat.
    Leaks,
    /// For games that stop with the wave that takes the last life.
    WavesLeft,
    /// The gold that a win spends, beside the least that any has.
    Gold { least: u64 },
}

impl Loss {
    /// Of a game in play. It can only grow.
    pub fn so_far(self, game: &Game) -> f64 {
        let (lost, lives) = (lives_lost(game) as f64, game.rules().level().economy.lives as f64);
        let leaks = (LEAK_COST * lost + game.tally().leaked_health) / lives;
        match self {
            Self::Leaks => leaks,
            Self::WavesLeft => MOST_LEAKS * leaks / (1.0 + leaks),
            Self::Gold { .. } if is_defeat(game) => f64::INFINITY,
            Self::Gold { least } => {
                FULL_PRICE * game.tally().spent as f64 / (least + 1) as f64 + ALL_LIVES * lost / lives
            }
        }
    }

    pub fn in_the_end(self, game: &Game, order: &Order, waves_to_win: usize) -> f64 {
        let buys_nothing = |item: &&Item| {
            matches!(item, Item::Target { .. } | Item::Hold { .. } | Item::Rally { .. } | Item::Move { .. })
        };
        let clutter = CLUTTER * order.items.iter().filter(buys_nothing).count() as f64;
        let unplayed = waves_to_win.saturating_sub(game.waves_cleared()) as f64;
        self.so_far(game) + unplayed * if self == Self::WavesLeft { WAVE_AFTER_DEFEAT } else { UNPLAYED_WAVE } + clutter
    }
}

pub fn lives_lost(game: &Game) -> u64 {
    SPARE_LIVES - game.lives()
}

/// Whether it would be lost by now, with the level's own lives.
pub fn is_defeat(game: &Game) -> bool {
    lives_lost(game) >= game.rules().level().economy.lives
}

/// Past this, an order is judged by how far it got, and the rest of its game is not worth playing.
pub fn is_routed(game: &Game) -> bool {
    lives_lost(game) > ROUT * game.rules().level().economy.lives + ROUT_MARGIN
}

//! How fast a player can keep acting, and how late it notices that an ability is ready.

use crate::level::{Persona, TICK_RATE};
use crate::sim::{Dice, Game};

/// The ticks' worth of actions that can be taken in one burst, and the longest that one is paid for.
const BURST: i64 = 10 * TICK_RATE as i64;
/// The opening is built with the clock stopped, for as long as a person would care to.
const OPENING: i64 = 180 * TICK_RATE as i64;
/// An ability that comes ready is noticed after this many times the reaction, since the eye is on the map.
const ABILITY_LAG: f64 = 3.0;

#[derive(Clone, Debug)]
pub struct Attention {
    ticks_an_action: i64,
    /// The game's actions that have been paid for, once it has looked.
    counted: Option<usize>,
    busy_until: i64,
}

impl Attention {
    pub fn new(traits: &Persona) -> Self {
        let ticks_an_action = (60.0 * f64::from(TICK_RATE) / traits.attention) as i64;
        Self { ticks_an_action, counted: None, busy_until: -OPENING }
    }

    /// The first tick in which it can act again. It must be asked in each tick in which the player has acted.
    pub fn free_at(&mut self, game: &Game) -> u64 {
        let (now, taken) = (game.tick() as i64, game.commands().len());
        let new = (taken - self.counted.replace(taken).unwrap_or(taken)) as i64;
        if new > 0 {
            let rested = if game.waves().is_empty() || now == 0 { -OPENING } else { now - BURST };
            let owed = self.busy_until.max(rested) + new * self.ticks_an_action;
            self.busy_until = owed.min(now + BURST.max(self.ticks_an_action));
        }
        self.busy_until.max(0) as u64
    }
}

/// What keeps an ability from being used the moment that it is ready.
#[derive(Clone, Debug)]
pub struct Oversight {
    usual_ticks: f64,
    forgetting: f64,
    dice: Dice,
}

impl Oversight {
    pub fn new(traits: &Persona, dice: Dice) -> Self {
        Self { usual_ticks: ABILITY_LAG * traits.reaction * f64::from(TICK_RATE), forgetting: traits.forgetting, dice }
    }

    /// The ticks for which an ability with a cooldown of so many seconds goes unnoticed, this once.
    pub fn lag(&mut self, cooldown: f64) -> u64 {
        let forgotten = if self.dice.chance(self.forgetting) { cooldown * f64::from(TICK_RATE) } else { 0.0 };
        ((self.usual_ticks + forgotten) * (0.5 + self.dice.fraction())) as u64
    }
}

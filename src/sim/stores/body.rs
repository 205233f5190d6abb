//! What towers, allies and enemies have in common.

use super::{Attack, Defender, Effects, Enemy, Handle};
use crate::level::EPSILON;
use crate::sim::Tick;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BodyId {
    Enemy(Handle<Enemy>),
    Defender(Handle<Defender>),
}

impl BodyId {
    /// Its slot among those of its side.
    #[inline]
    pub fn slot(self) -> u32 {
        match self {
            Self::Enemy(enemy) => enemy.slot(),
            Self::Defender(defender) => defender.slot(),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Body {
    pub health: Health,
    /// Before effects.
    pub armor: f64,
    pub effects: Effects,
    /// Its own attack if it has one, and its skills.
    pub attacks: Vec<Handle<Attack>>,
}

/// Hp, as a straight line through time while it burns. `moves` counts the ticks whose burning is done.
#[derive(Clone, Copy, Debug, Default)]
pub struct Health {
    hp: f64,
    /// 0 for a body that cannot be hurt.
    full: f64,
    burn_per_tick: f64,
    since: Tick,
}

impl Health {
    pub fn new(full: f64) -> Self {
        Self { hp: full, full, ..Self::default() }
    }

    #[inline(always)]
    pub fn full(&self) -> f64 {
        self.full
    }

    #[inline(always)]
    pub fn hp(&self, moves: Tick) -> f64 {
        self.hp - self.burn_per_tick * f64::from(moves.wrapping_sub(self.since))
    }

    /// What it has left of its full hp, from 0 to 1. All of it, if it cannot be hurt.
    pub fn share(&self, moves: Tick) -> f64 {
        if self.can_be_hurt() { self.hp(moves).max(0.0) / self.full } else { 1.0 }
    }

    #[inline(always)]
    pub fn can_be_hurt(&self) -> bool {
        self.full > 0.0
    }

    #[inline]
    pub fn is_hurt(&self, moves: Tick) -> bool {
        self.hp(moves) < self.full - EPSILON
    }

    #[inline(always)]
    pub fn is_burning(&self) -> bool {
        self.burn_per_tick > 0.0
    }

    /// No earlier tick's burn kills it.
    pub fn burns_out_at(&self) -> Tick {
        self.since + crate::sim::floor_ticks((self.hp - EPSILON) / self.burn_per_tick - 1e-6)
    }

    /// Takes off what has burned so far, which must be done before any other change, and gives how much that was.
    #[inline]
    pub fn settle(&mut self, moves: Tick) -> f64 {
        let before = self.hp;
        (self.hp, self.since) = (self.hp(moves), moves);
        before - self.hp.max(0.0)
    }

    pub fn set_burn(&mut self, per_tick: f64) {
        self.burn_per_tick = per_tick;
    }

    /// Gives the hp that is left, which is negative where the blow had some to spare.
    #[inline(always)]
    pub fn lose(&mut self, amount: f64) -> f64 {
        self.hp -= self.rounded(amount);
        self.hp
    }

    /// Takes back a loss exactly.
    pub fn undo(&mut self, amount: f64) {
        self.hp += self.rounded(amount);
    }

    /// To what the full hp can hold, so that the order of strikes cannot matter.
    #[inline(always)]
    fn rounded(&self, amount: f64) -> f64 {
        (amount + self.full) - self.full
    }

    /// Gives how much of it there was room for.
    pub fn regain(&mut self, amount: f64) -> f64 {
        let before = self.hp;
        self.hp = (self.hp + amount).min(self.full);
        self.hp - before
    }

    /// A rise in full hp is a rise in hp.
    pub fn set_full(&mut self, full: f64) {
        let rise = (full - self.full).max(0.0);
        self.full = full;
        self.regain(rise);
    }
}

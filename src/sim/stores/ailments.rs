//! The slows, burns and shreds on one enemy: each keeps its own timer, and the strongest of a kind counts.

use super::Origin;
use crate::sim::Tick;

/// One of something for each of the three effects that stats give.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ailments<T> {
    pub slow: T,
    pub burn: T,
    pub shred: T,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Timer {
    pub strength: f64,
    /// The first tick that it does not cover.
    pub ends: Tick,
    pub origin: Origin,
}

#[derive(Clone, Debug, Default)]
pub struct Timers {
    /// Of strength 0 when none runs.
    strongest: Timer,
    /// Weaker ones that outlast it, from the weakest and longest to the strongest and shortest.
    waiting: Vec<Timer>,
}

impl Timers {
    #[inline]
    pub fn strongest(&self) -> &Timer {
        &self.strongest
    }

    #[inline]
    pub fn is_running(&self) -> bool {
        self.strongest.strength > 0.0
    }

    /// Tells whether it is stronger than any before.
    #[inline]
    pub fn add(&mut self, mut timer: Timer) -> bool {
        let is_stronger = timer.strength > self.strongest.strength;
        if timer.strength >= self.strongest.strength {
            if timer.strength == self.strongest.strength && timer.ends <= self.strongest.ends {
                return false;
            }
            std::mem::swap(&mut timer, &mut self.strongest);
            while self.waiting.pop_if(|weaker| weaker.ends <= self.strongest.ends).is_some() {}
        }
        if timer.ends > self.strongest.ends {
            self.queue(timer);
        }
        is_stronger
    }

    fn queue(&mut self, timer: Timer) {
        let covers = |a: &Timer, b: &Timer| a.strength >= b.strength && a.ends >= b.ends;
        if !self.waiting.iter().any(|other| covers(other, &timer)) {
            self.waiting.retain(|other| !covers(&timer, other));
            self.waiting.insert(self.waiting.partition_point(|other| other.strength < timer.strength), timer);
        }
    }

    #[inline]
    pub fn has_ended(&self, tick: Tick) -> bool {
        self.is_running() && self.strongest.ends <= tick
    }

    #[inline]
    pub fn expire(&mut self, tick: Tick) {
        while self.has_ended(tick) {
            self.strongest = self.waiting.pop().unwrap_or_default();
        }
    }

    /// Those that cover the tick or a later one, strongest first.
    pub fn running(&self, tick: Tick) -> impl Iterator<Item = &Timer> {
        std::iter::once(&self.strongest).chain(self.waiting.iter().rev()).filter(move |timer| timer.ends > tick)
    }
}

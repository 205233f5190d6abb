//! One attack of one body: its own, or a skill.

use super::{BodyId, Lookout, Origin};
use crate::level::{EPSILON, Point, Targeting};
use crate::sim::{HZ, Tick};

/// A time in small parts of a tick, so that reloads keep their remainder.
type Fine = u64;

const FINE_BITS: u32 = 34;
const FINE_TICK: Fine = 1 << FINE_BITS;
const FINE_TOLERANCE: Fine = (FINE_TICK as f64 * EPSILON) as Fine;
/// In ticks. It outlasts the longest game.
const LONGEST_RELOAD: f64 = 3e8;

#[derive(Clone, Debug)]
pub struct Attack {
    /// `None` for a death skill.
    pub owner: Option<BodyId>,
    pub origin: Origin,
    pub from: Point,
    pub targeting: Targeting,
    pub power: Power,
    pub firing: Firing,
    pub lookout: Lookout,
    loaded_at: Fine,
    firings: u64,
    streak: Streak,
}

/// Whether a firing may take the shortcut of one homing shot at one enemy, and how that enemy is then found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Firing {
    General,
    AtForemost,
    AtBest,
}

/// What upgrades, effects, boosts and waves have made of its weapon.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Power {
    pub damage: f64,
    pub range: f64,
    /// 0 while it cannot fire.
    reload: Fine,
    uses: u64,
}

impl Power {
    /// With no limit on `uses` at 0.
    pub fn new(damage: f64, range: f64, uses: f64) -> Self {
        Self { damage, range, reload: 0, uses: if uses > 0.0 { uses as u64 } else { u64::MAX } }
    }

    pub fn with_fire_rate(self, rate: f64) -> Self {
        let reload = if rate > 0.0 { ((HZ / rate).min(LONGEST_RELOAD) * FINE_TICK as f64) as Fine } else { 0 };
        Self { reload, ..self }
    }

    pub fn with_reload_scaled(self, factor: f64) -> Self {
        Self { reload: if factor == 1.0 { self.reload } else { (self.reload as f64 * factor) as Fine }, ..self }
    }

    pub fn with_cooldown(self, ticks: Tick) -> Self {
        Self { reload: Fine::from(ticks.max(1)) << FINE_BITS, ..self }
    }
}

/// The first target of the last firing, and how many firings in a row have had it. Locks and ramps go by this.
#[derive(Clone, Copy, Debug, Default)]
struct Streak {
    slot: u32,
    length: u32,
    serial: u64,
}

impl Attack {
    pub fn new(owner: Option<BodyId>, origin: Origin, from: Point, targeting: Targeting, ready_at: Tick) -> Self {
        let (power, lookout, streak) = Default::default();
        let loaded_at = Fine::from(ready_at) << FINE_BITS;
        Self { owner, origin, from, targeting, power, firing: Firing::General, lookout, loaded_at, firings: 0, streak }
    }

    #[inline(always)]
    pub fn can_fire(&self) -> bool {
        (self.power.reload > 0) & !self.is_spent()
    }

    #[inline(always)]
    pub fn is_spent(&self) -> bool {
        self.firings >= self.power.uses
    }

    pub fn firings(&self) -> u64 {
        self.firings
    }

    /// The first tick in which it is loaded.
    #[inline(always)]
    pub fn loaded_at(&self) -> Tick {
        ((self.loaded_at + FINE_TICK - 1 - FINE_TOLERANCE) >> FINE_BITS) as Tick
    }

    /// Counts a firing, and begins a reload as long as that of `power`.
    #[inline(always)]
    pub fn reload(&mut self, tick: Tick, power: Power) {
        let now = Fine::from(tick) << FINE_BITS;
        // Only an attack that fires in the first tick that it can keeps its remainder.
        let began = if self.loaded_at + FINE_TICK > now + FINE_TOLERANCE { self.loaded_at } else { now };
        self.loaded_at = began + power.reload;
        self.firings += 1;
    }

    /// Begins anew, but for the reload under way.
    pub fn forget(&mut self) {
        (self.firings, self.streak) = (0, Streak::default());
    }

    /// The slot and serial of its last first target.
    pub fn last_target(&self) -> Option<(u32, u64)> {
        (self.streak.length > 0).then_some((self.streak.slot, self.streak.serial))
    }

    /// Notes a firing's first target, and gives how many in a row had it before.
    #[inline(always)]
    pub fn note_target(&mut self, slot: u32, serial: u64) -> u32 {
        let before = if self.streak.serial == serial { self.streak.length } else { 0 };
        self.streak = Streak { slot, length: before.saturating_add(1), serial };
        before
    }

    #[cfg(test)]
    pub fn fingerprint(&self) -> [u64; 4] {
        [self.loaded_at, self.firings, self.streak.serial, self.streak.length.into()]
    }
}

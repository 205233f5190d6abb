//! The named effects on one body, and what they add up to.

use super::Origin;
use crate::level::{Effect, EffectStat, limits};
use crate::sim::{NEVER, Tick};

/// Most bodies have none, and pay a pointer for that.
#[derive(Clone, Debug, Default)]
pub struct Effects(Option<Box<Running>>);

#[derive(Clone, Debug)]
struct Running {
    /// By effect, and within one the soonest to end first.
    timers: Vec<Application>,
    next_end: Tick,
    add: [f64; EffectStat::COUNT],
    multiply: [f64; EffectStat::COUNT],
    stuns: bool,
    /// Who last left one that burns, for the statistics.
    burned_by: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Application {
    effect: u32,
    /// The first tick that it does not cover. An aura's never comes.
    ends: Tick,
}

/// Effects, by their index in the preset.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct EffectSet([u64; limits::EFFECTS.div_ceil(64)]);

impl EffectSet {
    pub fn iter(self) -> impl Iterator<Item = usize> {
        let words = self.0.into_iter().enumerate().filter(|(_, word)| *word != 0);
        words.flat_map(|(index, word)| (0..64).filter(move |bit| word >> bit & 1 == 1).map(move |bit| 64 * index + bit))
    }
}

impl Effects {
    /// Those that cover the tick.
    pub fn running(&self, tick: Tick) -> EffectSet {
        let mut set = EffectSet::default();
        self.applications()
            .filter(|(_, ends)| *ends > tick)
            .for_each(|(effect, _)| set.0[effect / 64] |= 1 << (effect % 64));
        set
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    #[inline(always)]
    pub fn stuns(&self) -> bool {
        self.0.as_ref().is_some_and(|running| running.stuns)
    }

    #[inline(always)]
    pub fn next_end(&self) -> Tick {
        self.0.as_ref().map_or(NEVER, |running| running.next_end)
    }

    /// A value of the body's own, as its effects leave it.
    #[inline(always)]
    pub fn value(&self, stat: EffectStat, own: f64) -> f64 {
        let Some(running) = &self.0 else { return own };
        if own == 0.0 && matches!(stat, EffectStat::Speed | EffectStat::FireRate) {
            return 0.0;
        }
        let value = (own + running.add[stat as usize]) * running.multiply[stat as usize];
        value.clamp(0.0, stat.bounds().max)
    }

    pub fn burned_by(&self) -> Option<Origin> {
        self.0.as_ref().map(|running| running.burned_by)
    }

    /// Each application's effect, and the first tick that it does not cover.
    pub fn applications(&self) -> impl Iterator<Item = (usize, Tick)> {
        self.0.iter().flat_map(|running| &running.timers).map(|timer| (timer.effect as usize, timer.ends))
    }

    /// Tells whether the sum may have changed.
    pub fn apply(&mut self, effect: usize, ends: Tick, origin: Origin, table: &[Effect]) -> bool {
        let new = Application { effect: effect as u32, ends };
        let running = self.0.get_or_insert_with(|| Running::of(Vec::new(), origin));
        if table[effect].add.contains_key(&EffectStat::Burn) {
            running.burned_by = origin;
        }
        let timers = &mut running.timers;
        let first = timers.partition_point(|timer| timer.effect < new.effect);
        let timed = timers[first..].partition_point(|timer| timer.effect == new.effect && timer.ends != NEVER);
        let is_full = timed >= table[effect].stacks.max(1) as usize;
        if is_full {
            // The one that ends first could never count again.
            timers[first].ends = timers[first].ends.max(ends);
            timers[first..first + timed].sort_unstable();
            running.next_end = timers.iter().map(|timer| timer.ends).min().unwrap_or(NEVER);
        } else {
            timers.insert(timers.partition_point(|timer| *timer < new), new);
            self.add_up(table);
        }
        !is_full
    }

    /// Puts these, which are in order, in the place of all auras. Tells whether that changed any.
    pub fn set_auras(&mut self, auras: &[usize], table: &[Effect]) -> bool {
        if self.applications().filter(|(_, ends)| *ends == NEVER).map(|(effect, _)| effect).eq(auras.iter().copied()) {
            return false;
        }
        let timers = &mut self.0.get_or_insert_with(|| Running::of(Vec::new(), Origin::default())).timers;
        timers.retain(|timer| timer.ends != NEVER);
        timers.extend(auras.iter().map(|&effect| Application { effect: effect as u32, ends: NEVER }));
        timers.sort_unstable();
        self.add_up(table);
        true
    }

    /// Drops those that do not cover the tick.
    pub fn expire(&mut self, tick: Tick, table: &[Effect]) {
        if let Some(running) = &mut self.0 {
            running.timers.retain(|timer| timer.ends > tick);
            self.add_up(table);
        }
    }

    /// What a child gets of them, given the factors on their times that it takes.
    pub fn inherited(&self, takes: &[f64], table: &[Effect]) -> Self {
        let Some(running) = &self.0 else { return Self(None) };
        let passes =
            |timer: &&Application| table[timer.effect as usize].inherited && takes[timer.effect as usize] > 0.0;
        let mut effects =
            Self(Some(Running::of(running.timers.iter().filter(passes).copied().collect(), running.burned_by)));
        effects.add_up(table);
        effects
    }

    fn add_up(&mut self, table: &[Effect]) {
        self.0.take_if(|running| running.timers.is_empty());
        let Some(running) = self.0.as_deref_mut() else { return };
        (running.add, running.multiply, running.stuns) = ([0.0; EffectStat::COUNT], [1.0; EffectStat::COUNT], false);
        running.next_end = NEVER;
        for applications in running.timers.chunk_by(|a, b| a.effect == b.effect) {
            let effect = &table[applications[0].effect as usize];
            let count = applications.len().min(effect.stacks as usize);
            for (&stat, amount) in &effect.add {
                running.add[stat as usize] += count as f64 * amount;
            }
            for (&stat, factor) in &effect.multiply {
                // Far past every limit, yet finite, so that a later factor of 0 gives 0.
                let product = &mut running.multiply[stat as usize];
                (0..count).for_each(|_| *product = (*product * factor).min(1e200));
            }
            running.stuns |= effect.stun;
            running.next_end = running.next_end.min(applications[0].ends);
        }
    }
}

impl Running {
    /// It has yet to be added up.
    fn of(timers: Vec<Application>, burned_by: Origin) -> Box<Self> {
        let (add, multiply) = ([0.0; EffectStat::COUNT], [1.0; EffectStat::COUNT]);
        Box::new(Self { timers, next_end: NEVER, add, multiply, stuns: false, burned_by })
    }
}

//! Wave rows expanded into the waves of a game.

use super::limits::{self, Bounds};
use super::{EPSILON, Enemy, Group, Increase, Level, Scale, TICK_RATE};

/// One wave of a game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScheduledWave {
    /// Its index in the level's wave rows.
    pub row: usize,
    /// The level's scale, its growth so far and the row's scale, together.
    pub scale: Scale,
}

/// Every wave in order, with repeats and growth applied.
pub fn waves(level: &Level) -> Vec<ScheduledWave> {
    let rows = level.waves.iter().enumerate().flat_map(|row| std::iter::repeat_n(row, row.1.repeat as usize));
    let grown = std::iter::successors(Some(level.scale), |scale| Some(scale.times(&level.growth)));
    let waves = rows.zip(grown).zip(0..).map(|(((row, wave), grown), before)| ScheduledWave {
        row,
        scale: grown.times(&wave.scale).times(&level.increase.after(before)),
    });
    waves.take(limits::WAVES as usize).collect()
}

/// The tick in which something due after this long happens.
#[inline]
pub fn ticks_until(seconds: f64) -> u64 {
    let ticks = seconds * f64::from(TICK_RATE) - EPSILON;
    let whole = ticks as u64;
    whole + u64::from((whole as f64) < ticks)
}

impl Increase {
    fn after(&self, waves: u32) -> Scale {
        let Self { hp, speed, count, bounty, armor, damage } = *self;
        let [hp, speed, count, bounty, armor, damage] =
            [hp, speed, count, bounty, armor, damage].map(|step| 1.0 + step * f64::from(waves));
        Scale { hp, speed, count, bounty, armor, damage }
    }
}

/// The scale of the wave at this index. With none, factors that change nothing.
pub fn scale_of(level: &Level, wave: Option<usize>) -> Scale {
    wave.and_then(|wave| waves(level).get(wave).map(|wave| wave.scale)).unwrap_or_default()
}

impl Scale {
    fn times(&self, other: &Self) -> Self {
        // Far past every limit, yet finite, so that a later factor of 0 gives 0.
        let product = |a: f64, b: f64| (a * b).min(1e200);
        Self {
            hp: product(self.hp, other.hp),
            speed: product(self.speed, other.speed),
            count: product(self.count, other.count),
            bounty: product(self.bounty, other.bounty),
            armor: product(self.armor, other.armor),
            damage: product(self.damage, other.damage),
        }
    }

    pub fn count_of(&self, group: &Group) -> u32 {
        let factor = if group.fixed_count { 1.0 } else { self.count };
        (group.count as f64 * factor + 0.5 + EPSILON).min(limits::GROUP_COUNT as f64) as u32
    }

    pub fn hp_of(&self, enemy: &Enemy) -> f64 {
        Bounds::HP.clamp(enemy.hp * self.hp)
    }

    pub fn speed_of(&self, enemy: &Enemy) -> f64 {
        Bounds::SPEED.clamp(enemy.speed * self.speed)
    }

    pub fn armor_of(&self, enemy: &Enemy) -> f64 {
        Bounds::AMOUNT.clamp(enemy.armor * self.armor)
    }

    pub fn bounty_of(&self, enemy: &Enemy) -> f64 {
        Bounds::AMOUNT.clamp(enemy.bounty * self.bounty)
    }
}

impl Group {
    /// The ticks from the wave's start to the group's enemy of this index.
    pub fn due_tick(&self, index: u32) -> u64 {
        ticks_until(self.delay + f64::from(index) * self.interval)
    }
}

//! How many ticks a homing shot needs to catch a target that goes straight, without stepping it.
//!
//! In units of the shot's step, let the gap be `g`, of which `a` lies along the target's way, and the target's pace `v`.
//! Then `(g + a v - 1) / (1 - v²)` falls by very nearly 1 each tick, and the shot lands within `n` more ticks exactly when
//! it is at most `n` plus a small offset. The offset varies smoothly with the pace, the bearing and `n`, so a coarse
//! table can bracket it. Where both ends of the bracket name the same tick, that is the tick.

use crate::sim::Tick;
use std::sync::OnceLock;

pub const LONGEST_FLIGHT: Tick = 128;

/// Paces are tabled in 128ths, up to this many.
const PACES: usize = 72;
const BEARINGS: usize = 32;
/// Flights are tabled by the logarithm of their ticks.
const LENGTHS: usize = 7;
/// Covers how the offset bends between the samples that a bracket is taken from.
const SLACK: f32 = 0.004;

/// The least and the greatest offset, by length and bearing.
type Brackets = [[(f32, f32); BEARINGS]; LENGTHS];

/// All in the shot's steps.
pub struct Chase {
    pub gap: f64,
    /// The part of the gap that lies along the target's way.
    pub away: f64,
    pub pace: f64,
}

impl Chase {
    /// The fewest ticks after the next one in which the shot can land, and whether it then does.
    /// `None` for a very short or long flight, or a fast target. A shot lands from `tolerance` further than its step.
    #[inline(always)]
    pub fn ticks(&self, tolerance: f64) -> Option<(Tick, bool)> {
        static TABLE: [OnceLock<Box<Brackets>>; PACES] = [const { OnceLock::new() }; PACES];
        let (measure, row) = (self.measure(), (self.pace * 128.0) as u32 as usize);
        if row >= PACES || !(2.0..LONGEST_FLIGHT.into()).contains(&measure) || tolerance > 1e-3 {
            return None;
        }
        let brackets = TABLE[row].get_or_init(|| brackets(row));
        let (least, greatest) = brackets[(measure as u32 | 1).ilog2() as usize % LENGTHS][self.bearing()];
        let ticks = (measure - f64::from(greatest) - 4.0 * tolerance) as Tick + 1;
        Some((ticks, measure - f64::from(least) <= f64::from(ticks)))
    }

    #[inline(always)]
    fn measure(&self) -> f64 {
        (self.gap + self.away * self.pace - 1.0) * (1.0 / (1.0 - self.pace * self.pace))
    }

    #[inline(always)]
    fn bearing(&self) -> usize {
        (((self.away / self.gap + 1.0) * (BEARINGS / 2) as f64) as u32 as usize).min(BEARINGS - 1)
    }
}

/// Unlike `min` and `max`, these make no allowance for NaN, and so are one instruction each.
fn lesser(one: f32, other: f32) -> f32 {
    if one < other { one } else { other }
}

fn greater(one: f32, other: f32) -> f32 {
    if one > other { one } else { other }
}

/// Flies shots backward from the very edge of landing, from a fan of directions, at both ends of a row's paces.
#[cold]
fn brackets(row: usize) -> Box<Brackets> {
    let mut brackets = Box::new([[(f32::INFINITY, f32::NEG_INFINITY); BEARINGS]; LENGTHS]);
    // Tangents of half the angle. Going back in time multiplies them, so even ratios stay evenly spread.
    let fan = std::iter::successors(Some(2e-3), |tangent| Some(tangent * 1.14)).take(80);
    let directions = [0.0]
        .into_iter()
        .chain(fan)
        .chain([1e9])
        .map(|t: f64| ((1.0 - t * t) / (1.0 + t * t), 2.0 * t / (1.0 + t * t)));
    let mut shots: Vec<_> = directions.map(|direction| [direction; 2]).collect();
    for ticks in 0..LONGEST_FLIGHT + 3 {
        let lengths = ticks.saturating_sub(3).max(1).ilog2() as usize..=((ticks + 2).ilog2() as usize).min(LENGTHS - 1);
        // The last sample's offsets and bearings: the least and the greatest of each.
        let mut previous = None;
        for pair in &mut shots {
            let [slow, fast] = [0, 1].map(|edge| {
                let ((along, aside), pace) = (pair[edge], (row + edge) as f64 / 128.0);
                let chase = Chase { gap: (along * along + aside * aside).sqrt(), away: along, pace };
                let stretch = 1.0 + 1.0 / ((along - pace) * (along - pace) + aside * aside).sqrt();
                pair[edge] = ((along - pace) * stretch, aside * stretch);
                ((chase.measure() - f64::from(ticks)) as f32, chase.bearing())
            });
            let sample = (lesser(slow.0, fast.0), greater(slow.0, fast.0), slow.1.min(fast.1), slow.1.max(fast.1));
            let last = previous.replace(sample).unwrap_or(sample);
            let (least, greatest) = (lesser(sample.0, last.0) - SLACK, greater(sample.1, last.1) + SLACK);
            for by_bearing in &mut brackets[lengths.clone()] {
                for bracket in &mut by_bearing[sample.2.min(last.2)..sample.3.max(last.3) + 1] {
                    *bracket = (lesser(bracket.0, least), greater(bracket.1, greatest));
                }
            }
        }
    }
    brackets
}

#[cfg(test)]
mod tests {
    use super::Chase;
    use crate::sim::{Dice, Stream};

    #[test]
    fn the_table_never_contradicts_stepping_and_is_seldom_in_doubt() {
        let (mut dice, mut answered, mut certain) = (Dice::new(1, Stream::Search), 0, 0);
        for _ in 0..400_000 {
            let (gap, pace) = (1.0 + 150.0 * dice.fraction() * dice.fraction().powi(2), 0.6 * dice.fraction());
            let (sine, cosine) = (std::f64::consts::PI * dice.fraction()).sin_cos();
            let (mut along, mut aside, mut stepped) = (gap * cosine, gap * sine, 0);
            let Some((ticks, is_certain)) = Chase { gap, away: along, pace }.ticks(0.0) else { continue };
            while along.hypot(aside) > 1.0 {
                let kept = 1.0 - 1.0 / along.hypot(aside);
                (along, aside, stepped) = (along * kept + pace, aside * kept, stepped + 1);
            }
            assert!(stepped == ticks || (stepped > ticks && !is_certain), "gap {gap}, cosine {cosine}, pace {pace}");
            (answered, certain) = (answered + 1, certain + u32::from(is_certain));
        }
        assert!(certain > answered * 3 / 4, "{certain} of {answered}");
    }
}

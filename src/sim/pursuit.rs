//! The flight of a homing shot: stepped tick by tick, or bounded in closed form.

use super::lanes::Motion;
use super::path::{Path, to_tiles};
use super::{Tick, floor_ticks};
use crate::level::{EPSILON, Point};

/// A shot, once it has stepped toward where its target was after `moves` ticks.
#[derive(Clone, Copy, Debug)]
pub struct Flight {
    pub at: Point,
    pub moves: Tick,
}

/// The number of moves after which a shot lands if `certain`, and otherwise before which it does not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Forecast {
    pub moves: Tick,
    pub certain: bool,
}

impl Flight {
    /// The rule itself. Steps until `until` moves or the landing, and tells whether the shot landed.
    #[inline(never)]
    pub fn fly(&mut self, step: f64, target: &Motion, path: &Path, until: Tick) -> bool {
        let landing = (step + EPSILON) * (step + EPSILON);
        let (Self { mut at, mut moves }, mut index) = (*self, target.segment as usize);
        let (mut left, mut landed) = (target.left(moves + 1).max(0), false);
        while moves < until && !landed {
            index = path.segment_near(index, left);
            let segment = &path.segments[index];
            while left >= segment.end_left && moves < until {
                let toward = segment.position(left);
                let (dx, dy) = (toward.x - at.x, toward.y - at.y);
                let squared = dx * dx + dy * dy;
                (moves, left) = (moves + 1, left - target.step);
                if squared <= landing {
                    landed = true;
                    break;
                }
                // The root and the division run side by side, where dividing by the root would wait for it.
                let (gap, share) = (squared.sqrt(), step / squared);
                at = Point::new(at.x + dx * share * gap, at.y + dy * share * gap);
            }
            left = left.max(0);
        }
        *self = Self { at, moves };
        landed
    }

    /// When the shot lands, so long as its target keeps its speed and path.
    ///
    /// With gap `g`, shot step `s`, and a target that goes straight at `v` a tick, `a` of it away from the shot, the
    /// measure `g (s + a)` falls each tick by `s² - v²`, less a small known remainder; `a` only grows, toward `v`; and
    /// the shot lands once `g <= s`. That bounds the landing on both sides, and the bounds often name the same tick.
    #[inline(always)]
    pub fn forecast(&self, step: f64, target: &mut Motion, path: &Path) -> Forecast {
        let first = self.moves + 1;
        let left = target.left(first).max(0);
        let index = path.segment_near(target.segment as usize, left);
        let segment = &path.segments[index];
        target.segment = index as u32;
        let toward = segment.position(left);
        let (dx, dy) = (toward.x - self.at.x, toward.y - self.at.y);
        let (squared, speed, margin) = (dx * dx + dy * dy, to_tiles(target.step), 4.0 * EPSILON);
        let gap = squared.sqrt();
        if (gap > step + margin) & (speed < 0.8 * step) {
            let away = -(dx * segment.back.x + dy * segment.back.y) * speed;
            let (measure, fall) = (step * gap + away, step * step - speed * speed);
            let ticks = floor_ticks((measure - (step + margin) * (step + speed)) * (1.0 / fall)) + 1;
            let receding = away * (1.0 / squared) * gap;
            let sideways = speed * speed - if receding > 0.0 { receding * receding } else { 0.0 };
            let remainder = sideways * harmonic_sum(ticks) * (step * step / ((step * step + fall) * (step - speed)));
            let at_most = measure - f64::from(ticks) * fall + step * remainder;
            let goes_straight = target.left(first + ticks.min(NEAR)) >= segment.end_left;
            if goes_straight & (ticks < NEAR) & (at_most <= (step - margin) * (step + receding)) {
                return Forecast { moves: first + ticks, certain: true };
            }
        }
        let head_on = floor_ticks((gap - step - margin) / (step + speed + margin));
        if head_on >= NEAR {
            return Forecast { moves: first + head_on, certain: false };
        }
        let mut trial = *self;
        let landed = trial.fly(step, target, path, first + NEAR);
        Forecast { moves: trial.moves, certain: landed }
    }
}

/// A flight longer than this is not followed to its end beforehand, since its target is likely to change first.
const NEAR: Tick = 128;

/// 1 + 1/2 + … + 1/`terms`, for fewer terms than `NEAR`.
#[inline(always)]
fn harmonic_sum(terms: Tick) -> f64 {
    const SUMS: [f64; NEAR as usize] = {
        let (mut sums, mut terms) = ([0.0; NEAR as usize], 1);
        while terms < sums.len() {
            sums[terms] = sums[terms - 1] + 1.0 / terms as f64;
            terms += 1;
        }
        sums
    };
    SUMS[(terms % NEAR) as usize]
}

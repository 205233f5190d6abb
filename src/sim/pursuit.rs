//! The flight of a homing shot: stepped tick by tick, or bounded in closed form.

use super::Tick;
use super::lanes::Motion;
use super::path::{Path, to_tiles};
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
    pub fn fly(&mut self, step: f64, target: &Motion, path: &Path, until: Tick) -> bool {
        let landing = (step + EPSILON) * (step + EPSILON);
        let mut index = target.segment as usize;
        while self.moves < until {
            self.moves += 1;
            let left = target.left(self.moves).max(0);
            index = path.segment_near(index, left);
            let toward = path.segments[index].position(left);
            let (dx, dy) = (toward.x - self.at.x, toward.y - self.at.y);
            let squared = dx * dx + dy * dy;
            if squared <= landing {
                return true;
            }
            // The root and the division run side by side, where dividing by the root would wait for it.
            let (gap, share) = (squared.sqrt(), step / squared);
            self.at = Point::new(self.at.x + dx * share * gap, self.at.y + dy * share * gap);
        }
        false
    }

    /// When the shot lands, so long as its target keeps its speed and path.
    ///
    /// With gap `g`, shot step `s`, and a target that goes straight at `v` a tick, `a` of it away from the shot, the
    /// quantity `g (s + a)` falls each tick by `s² - v²`, less a small known remainder; `a` only grows, toward `v`; and
    /// the shot lands once `g <= s`. That bounds the landing on both sides, and the bounds often name the same tick.
    #[inline]
    pub fn forecast(&self, step: f64, target: &Motion, path: &Path) -> Forecast {
        let first = self.moves + 1;
        let left = target.left(first).max(0);
        let segment = &path.segments[path.segment_near(target.segment as usize, left)];
        let toward = segment.position(left);
        let (dx, dy) = (toward.x - self.at.x, toward.y - self.at.y);
        let (gap, speed) = ((dx * dx + dy * dy).sqrt(), to_tiles(target.step));
        let margin = 4.0 * EPSILON;
        if gap <= step + margin {
            return Forecast { moves: first, certain: gap <= step };
        }
        let ticks_up = |ticks: f64| ticks.min(1e6) as Tick + 1;
        let head_on = || first + ticks_up((gap - step - margin) / (step + speed + margin));
        if speed > 0.8 * step {
            return Forecast { moves: head_on(), certain: false };
        }
        let away = -(dx * segment.back.x + dy * segment.back.y) * speed;
        let (measure, fall) = (step * gap + away, step * step - speed * speed);
        let ticks = ticks_up((measure - (step + margin) * (step + speed)) / fall);
        if target.left(first + ticks) < segment.end_left {
            return Forecast { moves: head_on(), certain: false };
        }
        let receding = away / gap;
        let sideways = speed * speed - receding.max(0.0) * receding.max(0.0);
        // Above the harmonic sum of `ticks` terms.
        let harmonic = 1.0 + 0.7 * f64::from(ticks.ilog2() + 1);
        let remainder = sideways * harmonic * step * step / ((step * step + fall) * (step - speed));
        let at_most = measure - f64::from(ticks) * fall + step * remainder;
        Forecast { moves: first + ticks, certain: at_most <= (step - margin) * (step + receding) }
    }
}

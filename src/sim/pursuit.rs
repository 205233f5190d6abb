//! The flight of a homing shot: stepped tick by tick, or bounded in closed form.

use super::chase::{Chase, LONGEST_FLIGHT};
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
    #[inline(always)]
    pub fn forecast(&self, step: f64, target: &mut Motion, path: &Path) -> Forecast {
        let mut left = target.left(self.moves + 1).max(0);
        let (mut trial, mut index) = (*self, path.segment_near(target.segment as usize, left));
        let (per_step, speed) = (1.0 / step, to_tiles(target.step));
        let last = self.moves + LONGEST_FLIGHT;

        target.segment = index as u32;
        loop {
            let first = trial.moves + 1;
            let segment = &path.segments[index];
            let toward = segment.position(left);
            let (dx, dy) = (toward.x - trial.at.x, toward.y - trial.at.y);
            let (gap, away) = ((dx * dx + dy * dy).sqrt(), -(dx * segment.back.x + dy * segment.back.y));
            let chase = Chase { gap: gap * per_step, away: away * per_step, pace: speed * per_step };
            let until = match chase.ticks(EPSILON * per_step) {
                Some((ticks, _))
                    if target.left(first + ticks) < segment.end_left && index + 1 < path.segments.len() =>
                {
                    first + ((left - segment.end_left) / target.step) as Tick
                }
                Some((ticks, true)) if target.left(first + ticks) >= segment.end_left => {
                    return Forecast { moves: first + ticks, certain: true };
                }
                Some(_) => last,
                None => match floor_ticks((gap - step - 4.0 * EPSILON) / (step + speed + 4.0 * EPSILON)) {
                    // Its target is likely to change before then, so the flight is not followed to its end.
                    head_on @ LONGEST_FLIGHT.. => return Forecast { moves: first + head_on, certain: false },
                    _ => last,
                },
            };
            let landed = trial.fly(step, target, path, until.min(last));
            if landed || trial.moves == last {
                return Forecast { moves: trial.moves, certain: landed };
            }
            left = target.left(trial.moves + 1).max(0);
            index = path.segment_near(index, left);
        }
    }
}

//! When a homing shot lands, worked out without stepping it.

use super::chase::{Chase, LONGEST_FLIGHT};
use crate::level::EPSILON;
use crate::sim::mechanics::FLIGHT_TICKS;
use crate::sim::path::{Path, to_tiles};
use crate::sim::stores::{Enemy, Forecast, Handle, Motion, Pursuit, Shot, Turn};
use crate::sim::{Game, Tick, floor_ticks};

impl Game {
    /// Lets a shot that is not booked sleep until it can land.
    #[inline(always)]
    pub(in crate::sim) fn plan_shot(&mut self, id: Handle<Shot>, target: Handle<Enemy>) {
        let Shot { origin, pursuit, fired, .. } = self.shots[id];
        let step = self.armory[origin.weapon].shot_step;
        let mut due = Forecast { moves: pursuit.moves + 1, certain: false };
        if !self.is_exhaustive & step.is_finite() {
            let (motion, path) = self.enemies.track(target, pursuit.moves + 1);
            due = pursuit.forecast(step, motion, path);
        }
        if due.moves > fired + FLIGHT_TICKS {
            due = Forecast { moves: fired + FLIGHT_TICKS, certain: false };
        }
        self.shots.set_due(id, due);
        self.agenda.book(Turn::shot(id), due.moves - 1);
    }

    /// Flies a sleeping shot through the moves that it has had its turn for.
    #[inline]
    pub(in crate::sim) fn catch_up_shot(&mut self, id: Handle<Shot>, target: Handle<Enemy>) {
        let (pursuit, _) = self.flown(id, target, self.agenda.soonest(Turn::shot(id)));
        self.shots.advance(id, pursuit);
    }

    /// Before an enemy changes its place, speed or path.
    #[inline]
    pub(in crate::sim) fn catch_up_shots(&mut self, target: Handle<Enemy>) {
        self.recall_early_hits(target);
        let mut next = self.shots.first_at(target);
        while let Some(id) = next {
            self.catch_up_shot(id, target);
            next = self.shots.after(id);
        }
    }

    /// After it has.
    #[inline]
    pub(in crate::sim) fn replan_shots(&mut self, target: Handle<Enemy>) {
        let mut next = self.shots.first_at(target);
        while let Some(id) = next {
            self.agenda.cancel(Turn::shot(id));
            self.plan_shot(id, target);
            next = self.shots.after(id);
        }
    }
}

impl Pursuit {
    /// When the shot lands, so long as its target keeps its speed and path. The target's segment is that of its next move.
    #[inline(always)]
    pub(super) fn forecast(&self, step: f64, target: &Motion, path: &Path) -> Forecast {
        let mut left = target.left(self.moves + 1).max(0);
        let (mut trial, mut index) = (*self, target.segment as usize);
        let (per_step, speed) = (1.0 / step, to_tiles(target.step));
        let last = self.moves + LONGEST_FLIGHT;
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

//! A straight shot looks for enemies only where its line comes near a lane, and sleeps while none can be touched.

use super::HORIZON;
use crate::level::{EPSILON, Stat};
use crate::sim::mechanics::{FLIGHT_TICKS, Sweep};
use crate::sim::stores::{Candidate, Course, Cue, Handle, Shot, Turn};
use crate::sim::{Game, Tick, floor_ticks};

/// The fewest moves, and at least one, that can close a gap.
#[inline(always)]
fn moves_to_close(gap: f64, per_step: f64) -> Tick {
    floor_ticks(gap * per_step - 1e-4) + 1
}

impl Game {
    /// The furthest from its line that a shot can touch anyone, with a margin.
    #[inline(always)]
    fn widest_touch(&self, id: Handle<Shot>) -> f64 {
        self.rules.uses.radius + self.armory[self.shots[id].origin.weapon].stats[Stat::ShotRadius] + 4.0 * EPSILON
    }

    #[inline(always)]
    fn update_crossings(&mut self, id: Handle<Shot>, touch: f64) {
        let line = self.shots.line_mut(id);
        if line.lanes_version != self.enemies.lanes_version() {
            self.enemies.find_crossings(line.start, line.heading, line.length, touch, &mut line.crossings);
            line.lanes_version = self.enemies.lanes_version();
        }
    }

    /// Lets a new shot sleep until it nears a lane.
    pub(in crate::sim) fn plan_line(&mut self, id: Handle<Shot>) {
        let touch = self.widest_touch(id);
        self.update_crossings(id, touch);
        let (line, per_step) = (self.shots.line(id), 1.0 / self.armory[self.shots[id].origin.weapon].shot_step);
        let nearest = line
            .crossings
            .iter()
            .fold(line.length - 2.0 * EPSILON, |nearest, crossing| nearest.min(crossing.first - touch));
        self.agenda.book(Turn::shot(id), self.tick + moves_to_close(nearest, per_step).min(FLIGHT_TICKS));
    }

    /// As `touch_all`.
    #[inline(always)]
    pub(in crate::sim) fn touch_near(&mut self, id: Handle<Shot>, sweep: &Sweep) -> Tick {
        let (touch, enemy_step) = (self.widest_touch(id), self.top_enemy_step());
        self.update_crossings(id, touch);
        let (line, weapon) = (self.shots.line(id), &self.armory[self.shots[id].origin.weapon]);
        let (step, length) = (weapon.shot_step, sweep.to - sweep.from);
        let (per_step, per_closing) = (1.0 / step, 1.0 / (step + enemy_step));
        let expires_in = self.shots[id].fired + FLIGHT_TICKS - self.moves;
        let (mut rest, mut is_among_enemies) =
            (moves_to_close(line.length - sweep.to - 2.0 * EPSILON, per_step).min(expires_in), false);
        for crossing in line.crossings.iter().filter(|crossing| crossing.last + touch >= sweep.from) {
            if crossing.first - touch > sweep.to {
                rest = rest.min(moves_to_close(crossing.first - touch - sweep.to, per_step));
                continue;
            }
            // Once past the crossing, it need not look here again.
            let passed = moves_to_close(crossing.last + touch - sweep.to, per_step) + 2;
            let (mut quiet, near) = (moves_to_close(HORIZON, per_closing), (sweep.start, touch + length + HORIZON));
            let arrival = self.enemies.visit_crossing(
                crossing,
                near,
                (self.moves, quiet.min(passed + 1)),
                |enemy, row, motion, at| {
                    let ahead = sweep.start.ahead_and_aside(sweep.heading, at).0;
                    let is_outrun = ahead < -touch && step > enemy_step;
                    if is_outrun || !weapon.affects(motion.kind) || line.spares(motion.serial, row) {
                        return;
                    }
                    quiet = quiet.min(moves_to_close(ahead - length - touch, per_closing));
                    if sweep.touches(at, self.rules.kinds[motion.kind as usize].radius) {
                        let rank = sweep.start.distance(at);
                        self.scratch.touched.push(Candidate {
                            slot: enemy.slot(),
                            class: 0,
                            rank,
                            serial: motion.serial,
                        });
                    }
                },
            );
            if quiet.min(arrival) <= passed {
                rest = rest.min(quiet.min(arrival));
            }
            is_among_enemies = true;
        }
        if is_among_enemies {
            self.agenda.wait_for(Cue::Enemies, Turn::shot(id));
        }
        rest
    }

    /// After a lane came into use or changed.
    pub(in crate::sim) fn wake_straight_shots(&mut self) {
        if self.rules.uses.straight_shots {
            for (id, _) in self.shots.iter().filter(|(_, shot)| matches!(shot.course(), Course::Straight)) {
                self.agenda.wake(Turn::shot(id), self.tick);
            }
        }
    }
}

//! Straight shots, which strike whatever their line touches.

use super::strikes::Payload;
use crate::level::{EPSILON, Point, Stat};
use crate::sim::stores::{Candidate, Enemy, Handle, Line, Shot, Turn};
use crate::sim::{Game, Tick};

/// One move of a straight shot.
#[derive(Clone, Copy)]
pub struct Sweep {
    /// From and to how far along its line.
    pub from: f64,
    pub to: f64,
    pub start: Point,
    pub heading: Point,
    pub shot_radius: f64,
}

impl Sweep {
    /// The whole line of the move counts, so that no speed lets a shot jump an enemy.
    #[inline(always)]
    pub fn touches(&self, at: Point, radius: f64) -> bool {
        let (ahead, aside) = self.start.ahead_and_aside(self.heading, at);
        let beyond = (-ahead).max(ahead - (self.to - self.from)).max(0.0);
        let reach = radius + self.shot_radius + EPSILON;
        beyond * beyond + aside * aside <= reach * reach
    }
}

impl Line {
    /// How far a shot of this step has come after some moves.
    #[inline(always)]
    pub fn flown(&self, step: f64, moves: Tick) -> f64 {
        if moves == 0 { 0.0 } else { (step * f64::from(moves)).min(self.length) }
    }
}

impl Game {
    /// Adds shot `number` of a fan, and gives where its line ends.
    pub(super) fn lay_line(&mut self, mut shot: Shot, target: Handle<Enemy>, number: usize) -> (Handle<Shot>, Point) {
        let (origin, from) = (shot.origin, shot.pursuit.at);
        let Point { x, y } = self.armory[origin.weapon].facing.unwrap_or_else(|| {
            let point = self.aim_point(origin, from, target);
            let gap = from.distance(point);
            if gap > EPSILON {
                Point::new((point.x - from.x) / gap, (point.y - from.y) / gap)
            } else {
                Point::new(1.0, 0.0)
            }
        });
        let weapon = &self.armory[origin.weapon];
        let (stats, Point { x: cosine, y: sine }) = (&weapon.stats, weapon.fan[number]);
        let heading = Point::new(x * cosine - y * sine, x * sine + y * cosine);
        let length = if stats[Stat::ShotRange] > 0.0 { stats[Stat::ShotRange] } else { shot.range };
        shot.pursuit.at =
            from.along(Point::new(-y, x), (number as f64 - stats[Stat::ExtraShots] / 2.0) * stats[Stat::Gap]);
        let end = shot.pursuit.at.along(heading, length);
        (self.shots.add_straight(shot, heading, length, 1 + stats[Stat::Pierce] as u32), end)
    }

    pub(super) fn sweep(&mut self, id: Handle<Shot>) {
        let (Shot { origin, damage, fired, .. }, line) = (self.shots[id], self.shots.line(id));
        // One that goes its whole way at once does so in the tick in which it is fired.
        let (weapon, moves) = (&self.armory[origin.weapon], (self.moves - fired).max(1));
        let (from, to) = (line.flown(weapon.shot_step, moves - 1), line.flown(weapon.shot_step, moves));
        let (start, heading) = (line.start.along(line.heading, from), line.heading);
        let sweep = Sweep { from, to, start, heading, shot_radius: weapon.stats[Stat::ShotRadius] };
        let is_last = line.length - to <= EPSILON || self.has_expired(id);

        self.scratch.touched.clear();
        let rest = if self.is_exhaustive { self.touch_all(id, &sweep) } else { self.touch_near(id, &sweep) };
        let payload = Payload { origin, damage, line: Some(id) };
        if self.scratch.touched.len() > 1 {
            self.scratch.touched.keep_best(usize::MAX);
        }
        for index in 0..self.scratch.touched.len() {
            let enemy = self.scratch.touched[index];
            if !self.enemies.motion(enemy.handle()).is_gone() && !self.is_spared(payload, &enemy) {
                self.land(payload, enemy.handle());
                self.shots.line_mut(id).landings_left -= 1;
                if self.shots.line(id).landings_left == 0 {
                    return self.end_shot(id);
                }
            }
        }
        match (is_last, self.shots.line(id).has_struck()) {
            (false, _) => self.agenda.wake(Turn::shot(id), self.tick + rest),
            (true, false) => self.miss(id),
            (true, true) => self.end_shot(id),
        }
    }

    /// Lists those that a move touches, each ranked by its distance from the move's start. Gives the ticks to the next.
    fn touch_all(&mut self, id: Handle<Shot>, sweep: &Sweep) -> Tick {
        let weapon = &self.armory[self.shots[id].origin.weapon];
        for enemy in self.enemies.living() {
            let (motion, at) = (self.enemies.motion(enemy), self.enemies.position(enemy, self.moves));
            if weapon.affects(motion.kind) && sweep.touches(at, self.rules.kinds[motion.kind as usize].radius) {
                let rank = sweep.start.distance(at);
                self.scratch.touched.push(Candidate { slot: enemy.slot(), class: 0, rank, serial: motion.serial });
            }
        }
        1
    }
}

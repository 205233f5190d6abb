//! The shots in flight, of both sides.

use super::{Crossing, Defender, Enemy, Handle, Motion, Origin, Slab};
use crate::level::{EPSILON, Point};
use crate::sim::Tick;
use crate::sim::path::Path;

const NO_SHOT: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub struct Shot {
    pub origin: Origin,
    /// This shot's own roll.
    pub damage: f64,
    /// The range that it was fired with.
    pub range: f64,
    /// The moves that had been made when it was fired.
    pub fired: Tick,
    pub pursuit: Pursuit,
    pub due: Forecast,
    course: Course,
    /// Its number in order of firing, from 1, or 0 once it is gone.
    serial: u64,
    /// Its neighbours among the shots at the same enemy.
    previous: u32,
    next: u32,
}

#[derive(Clone, Copy, Debug)]
pub enum Course {
    AtEnemy(Handle<Enemy>),
    /// With the defender's serial.
    AtDefender(Handle<Defender>, u64),
    /// Its target is gone, and it looks for another when it is to move.
    Seeking,
    /// Toward where its target went.
    AtPoint(Point),
    /// Lands in the tick after which `due` moves have been made.
    Lobbed(Point),
    /// Along its [`Line`].
    Straight,
}

/// Where a shot is once it has stepped toward where its target was after `moves` ticks.
#[derive(Clone, Copy, Debug)]
pub struct Pursuit {
    pub at: Point,
    pub moves: Tick,
}

/// The number of moves after which a shot lands if `certain`, and otherwise before which it does not.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Forecast {
    pub moves: Tick,
    pub certain: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Line {
    pub start: Point,
    pub heading: Point,
    pub length: f64,
    pub landings_left: u32,
    /// The serials of all that it has struck, rising.
    struck: Vec<u64>,
    /// Where it passes near a lane, as of that version of the lanes.
    pub crossings: Vec<Crossing>,
    pub lanes_version: u32,
}

impl Line {
    pub fn note_struck(&mut self, serial: u64) {
        self.struck.insert(self.struck.partition_point(|&other| other < serial), serial);
    }

    pub fn has_struck(&self) -> bool {
        !self.struck.is_empty()
    }

    /// It strikes no enemy twice, nor a descendant of one that it struck.
    #[inline]
    pub fn spares(&self, serial: u64, enemy: &Enemy) -> bool {
        let was_struck = |serial| self.struck.binary_search(&serial).is_ok();
        self.has_struck() && (was_struck(serial) || enemy.ancestors().any(was_struck))
    }
}

impl Shot {
    #[inline(always)]
    pub fn new(origin: Origin, damage: f64, range: f64, from: Point, moves: Tick) -> Self {
        let (pursuit, due) = (Pursuit { at: from, moves }, Forecast::default());
        let (course, previous, next) = (Course::Seeking, NO_SHOT, NO_SHOT);
        Self { origin, damage, range, fired: moves, pursuit, due, course, serial: 0, previous, next }
    }

    #[inline(always)]
    pub fn course(&self) -> Course {
        self.course
    }

    #[inline(always)]
    pub fn serial(&self) -> u64 {
        self.serial
    }
}

#[derive(Clone, Debug, Default)]
pub struct Shots {
    shots: Slab<Shot>,
    /// By slot, and kept when a shot goes, for the memory of their lists.
    lines: Vec<Line>,
    /// By enemy slot: the head of the list of shots at it.
    first_at: Vec<u32>,
    fired: u64,
}

impl std::ops::Index<Handle<Shot>> for Shots {
    type Output = Shot;

    #[inline(always)]
    fn index(&self, shot: Handle<Shot>) -> &Shot {
        &self.shots[shot]
    }
}

impl Shots {
    pub fn len(&self) -> usize {
        self.shots.len()
    }

    /// In no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (Handle<Shot>, &Shot)> {
        self.shots.slots().filter(|(_, shot)| shot.serial != 0)
    }

    #[inline(always)]
    pub fn add(&mut self, shot: Shot, course: Course) -> Handle<Shot> {
        let serial = self.take_serial();
        self.add_as(serial, shot, course)
    }

    #[inline(always)]
    pub fn take_serial(&mut self) -> u64 {
        self.fired += 1;
        self.fired
    }

    #[inline(always)]
    pub fn add_as(&mut self, serial: u64, shot: Shot, course: Course) -> Handle<Shot> {
        let id = self.shots.insert(Shot { serial, course, ..shot });
        self.link(id, course);
        id
    }

    pub fn add_straight(&mut self, shot: Shot, heading: Point, length: f64, landings: u32) -> Handle<Shot> {
        let (start, id) = (shot.pursuit.at, self.add(shot, Course::Straight));
        if self.lines.len() <= id.index() {
            self.lines.resize_with(id.index() + 1, Line::default);
        }
        let line = &mut self.lines[id.index()];
        (line.start, line.heading, line.length, line.landings_left) = (start, heading, length, landings);
        line.struck.clear();
        line.lanes_version = 0;
        id
    }

    #[inline(always)]
    pub fn line(&self, shot: Handle<Shot>) -> &Line {
        &self.lines[shot.index()]
    }

    #[inline(always)]
    pub fn line_mut(&mut self, shot: Handle<Shot>) -> &mut Line {
        &mut self.lines[shot.index()]
    }

    pub fn redirect(&mut self, shot: Handle<Shot>, course: Course) {
        self.unlink(shot);
        self.shots[shot].course = course;
        self.link(shot, course);
    }

    #[inline(always)]
    pub fn advance(&mut self, shot: Handle<Shot>, pursuit: Pursuit) {
        self.shots[shot].pursuit = pursuit;
    }

    #[inline(always)]
    pub fn set_due(&mut self, shot: Handle<Shot>, due: Forecast) {
        self.shots[shot].due = due;
    }

    #[inline(always)]
    pub fn remove(&mut self, shot: Handle<Shot>) {
        self.unlink(shot);
        self.shots[shot].serial = 0;
        self.shots.remove(shot);
    }

    /// One of the shots at an enemy. `after` gives the rest.
    #[inline(always)]
    pub fn first_at(&self, enemy: Handle<Enemy>) -> Option<Handle<Shot>> {
        self.first_at.get(enemy.index()).filter(|&&slot| slot != NO_SHOT).map(|&slot| Handle::new(slot))
    }

    #[inline(always)]
    pub fn after(&self, shot: Handle<Shot>) -> Option<Handle<Shot>> {
        Some(self.shots[shot].next).filter(|&slot| slot != NO_SHOT).map(Handle::new)
    }

    #[inline(always)]
    fn link(&mut self, shot: Handle<Shot>, course: Course) {
        let Course::AtEnemy(enemy) = course else { return };
        if self.first_at.len() <= enemy.index() {
            self.first_at.resize(enemy.index() + 32, NO_SHOT);
        }
        let next = std::mem::replace(&mut self.first_at[enemy.index()], shot.slot());
        (self.shots[shot].previous, self.shots[shot].next) = (NO_SHOT, next);
        if next != NO_SHOT {
            self.shots[Handle::new(next)].previous = shot.slot();
        }
    }

    #[inline(always)]
    fn unlink(&mut self, shot: Handle<Shot>) {
        let Shot { course: Course::AtEnemy(enemy), previous, next, .. } = self.shots[shot] else { return };
        match previous {
            NO_SHOT => self.first_at[enemy.index()] = next,
            _ => self.shots[Handle::new(previous)].next = next,
        }
        if next != NO_SHOT {
            self.shots[Handle::new(next)].previous = previous;
        }
    }
}

impl Pursuit {
    /// Steps after an enemy until `until` moves or the landing, and tells whether the shot landed.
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
}

//! Finding the enemies in an area while looking at few of the others.

use super::lanes::UNUSED;
use super::{Enemies, Enemy, Motion};
use crate::level::{EPSILON, Point};
use crate::sim::path::{Length, Path, TOLERANCE, to_length};
use crate::sim::stores::{Candidate, Handle, Ranking};
use crate::sim::{Area, NEVER, Tick, floor_ticks};

/// In a lane with no more enemies than this, testing each is quicker than searching its path.
const FEW: usize = 10;

/// A sleeper looks this many ticks ahead for enemies that may come.
const FORESIGHT: Tick = 1000;

/// A stretch of a lane, by the distance left at its ends.
#[derive(Clone, Copy, Debug)]
struct Span {
    low: Length,
    high: Length,
    lane: u32,
}

/// An area that is searched again and again, with the stretches of lane that lie in it.
#[derive(Clone, Debug)]
pub struct Lookout {
    area: Area,
    /// By rising `low`.
    spans: Vec<Span>,
    lanes_version: u32,
}

impl Default for Lookout {
    fn default() -> Self {
        Self { area: Area::range(Point::default(), 0.0), spans: Vec::new(), lanes_version: 0 }
    }
}

impl Lookout {
    #[inline(always)]
    pub fn area(&self) -> &Area {
        &self.area
    }

    #[inline]
    pub fn set_area(&mut self, area: Area) {
        if area != self.area {
            (self.area, self.lanes_version) = (area, 0);
        }
    }
}

/// The part of one segment of a lane that lies near a straight shot's line.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    span: Span,
    segment: u32,
    /// From and to how far along the line it lies.
    pub first: f64,
    pub last: f64,
}

impl Enemies {
    /// Each living enemy in an area, by testing them all.
    fn test_all(&self, area: &Area, moves: Tick, mut visit: impl FnMut(Handle<Enemy>, Point)) {
        for enemy in self.living() {
            let at = self.lane_of(enemy).path.position(self.motion(enemy).left(moves).max(0));
            if area.contains(at) {
                visit(enemy, at);
            }
        }
    }

    /// Fills `found` with the enemies in a circle, each ranked by the square of its distance.
    pub fn find_in_circle(&mut self, area: Area, moves: Tick, found: &mut Ranking) {
        let (centre, reach) = area.bounds();
        let candidate = |slot, motion: &Motion, rank| Candidate { slot, class: 0, rank, serial: motion.serial };
        found.clear();
        if self.by_brute_force {
            return self.test_all(&area, moves, |id, at| {
                found.push(candidate(id.slot(), self.motion(id), at.distance_squared(centre)))
            });
        }
        for lane in &mut self.lanes {
            if lane.order.len() <= FEW {
                for entry in &lane.order {
                    let motion = &mut self.motions[entry.slot as usize];
                    if !motion.is_gone() {
                        let left = motion.left(moves);
                        let segment = lane.path.segment_near(motion.segment as usize, left);
                        motion.segment = segment as u32;
                        let distance = lane.path.segments[segment].position(left).distance_squared(centre);
                        found.push_if(candidate(entry.slot, motion, distance), distance <= reach);
                    }
                }
                continue;
            }
            lane.refresh(&self.motions, &mut self.free, moves);
            // A healer searches in mid-step, when one that has begun a siege is already a move further on.
            let drift = lane.drift(moves + 1);
            // The stretch is cut a little wide, and each enemy on it is then tested as above.
            lane.path.clip(&Area::Circle { centre, radius_squared: reach + EPSILON }, |index, low, high| {
                let segment = &lane.path.segments[index];
                let high = high.min(segment.start_left - Length::from(index > 0));
                for entry in lane.from(low).iter().take_while(|entry| entry.key - drift <= high) {
                    let motion = &self.motions[entry.slot as usize];
                    let left = motion.left(moves);
                    let distance = segment.position(left).distance_squared(centre);
                    let is_inside = (low <= left) & (left <= high) & (distance <= reach);
                    found.push_if(candidate(entry.slot, motion, distance), is_inside);
                }
            });
        }
    }

    #[inline(always)]
    fn update(&self, lookout: &mut Lookout) {
        if lookout.lanes_version != self.lanes_version {
            self.update_spans(lookout);
        }
    }

    #[inline(never)]
    fn update_spans(&self, lookout: &mut Lookout) {
        let Lookout { area, spans, lanes_version: version } = lookout;
        spans.retain(|span| self.lanes[span.lane as usize].laid <= *version);
        for (lane, number) in self.lanes.iter().zip(0..).filter(|(lane, _)| lane.laid > *version && lane.laid != UNUSED)
        {
            lane.path.clip(area, |_, low, high| match spans.last_mut() {
                Some(last) if last.lane == number && last.low <= high + 1 => last.low = low,
                _ => spans.push(Span { low, high, lane: number }),
            });
        }
        spans.sort_unstable_by_key(|span| span.low);
        *version = self.lanes_version;
    }

    /// Calls `visit` with each enemy in a lookout's area, its motion, its path and the distance that it has left.
    #[inline(always)]
    pub fn visit(
        &mut self,
        lookout: &mut Lookout,
        moves: Tick,
        mut visit: impl FnMut(Handle<Enemy>, &Enemy, &Motion, &Path, Length),
    ) {
        if self.by_brute_force {
            return self.test_all(&lookout.area, moves, |id, _| {
                visit(id, &self[id], self.motion(id), &self.lane_of(id).path, self.motion(id).left(moves));
            });
        }
        self.update(lookout);
        for span in &lookout.spans {
            let lane = &mut self.lanes[span.lane as usize];
            if !lane.reaches_back_to(span.low) {
                continue;
            }
            lane.refresh(&self.motions, &mut self.free, moves);
            let last_key = span.high + lane.drift(moves);
            for entry in lane.from(span.low).iter().take_while(|entry| entry.key <= last_key) {
                let motion = &self.motions[entry.slot as usize];
                let left = motion.left(moves);
                if (span.low <= left) & (left <= span.high) {
                    visit(Handle::new(entry.slot), &self.enemies[entry.slot as usize], motion, &lane.path, left);
                }
            }
        }
    }

    /// Of the kinds with a factor above 0, the enemy in the area that has the least far to walk. It need only look at
    /// the front of the front stretch.
    #[inline(always)]
    pub fn foremost(&mut self, lookout: &mut Lookout, factors: &[f64], moves: Tick) -> Option<Handle<Enemy>> {
        self.update(lookout);
        let (mut best, mut best_left, mut best_serial) = (None, Length::MAX / 2, u64::MAX);
        for span in &lookout.spans {
            if span.low > best_left + TOLERANCE {
                break;
            }
            let lane = &mut self.lanes[span.lane as usize];
            if !lane.reaches_back_to(span.low) {
                continue;
            }
            lane.refresh(&self.motions, &mut self.free, moves);
            let drift = lane.drift(moves);
            let mut high = span.high.min(best_left + TOLERANCE);
            for entry in lane.from(span.low) {
                if entry.key - drift > high {
                    break;
                }
                let motion = &self.motions[entry.slot as usize];
                let left = motion.left(moves);
                if (span.low <= left) & (left <= high)
                    && factors[motion.kind as usize] > 0.0
                    && (left < best_left - TOLERANCE || motion.serial < best_serial)
                {
                    (best, best_left, best_serial) = (Some(Handle::new(entry.slot)), left, motion.serial);
                    high = span.high.min(left + TOLERANCE);
                }
            }
        }
        best
    }

    /// The first tick whose move can bring into the area an enemy that is now on the map and of a `wanted` kind.
    #[inline(always)]
    pub fn next_arrival(&self, lookout: &mut Lookout, moves: Tick, wanted: impl Fn(u32) -> bool) -> Tick {
        self.update(lookout);
        let (mut soonest, mut anyone) = (FORESIGHT, false);
        for span in &lookout.spans {
            let lane = &self.lanes[span.lane as usize];
            if !lane.reaches_back_to(span.high) {
                continue;
            }
            let behind = span.high + lane.drift(moves);
            for entry in lane.from(span.high) {
                anyone = true;
                if entry.key - behind > lane.fastest * Length::from(soonest) {
                    break;
                }
                let motion = &self.motions[entry.slot as usize];
                let distance = motion.left(moves) - span.high;
                if distance > 0 && wanted(motion.kind) {
                    soonest =
                        soonest.min(self.enemies[entry.slot as usize].moves_to_cover(distance, motion.step, moves));
                }
            }
        }
        if anyone { moves + soonest - 1 } else { NEVER }
    }

    /// The same for one enemy, or 0 if it may be there already.
    #[inline(always)]
    pub fn arrival_of(&self, id: Handle<Enemy>, lookout: &Lookout, moves: Tick) -> Tick {
        let (enemy, motion) = (&self[id], self.motion(id));
        if lookout.lanes_version < self.lanes[enemy.lane as usize].laid {
            return 0;
        }
        let left = motion.left(moves);
        match lookout.spans.iter().rev().find(|span| span.lane == enemy.lane && span.low <= left) {
            Some(span) if left > span.high => moves + enemy.moves_to_cover(left - span.high, motion.step, moves) - 1,
            Some(_) => 0,
            None => NEVER,
        }
    }

    /// The same for any enemy that sets out on a lane with the next move, and takes at least `ticks_per_length`.
    #[inline(always)]
    pub fn arrival_from_spawn(&self, lane: usize, ticks_per_length: f64, lookout: &Lookout, moves: Tick) -> Tick {
        if lookout.lanes_version < self.lanes[lane].laid {
            return 0;
        }
        let first = lookout.spans.iter().rev().find(|span| span.lane as usize == lane);
        first.map_or(NEVER, |span| {
            moves + floor_ticks((self.lanes[lane].path.length() - span.high) as f64 * ticks_per_length - 1e-6)
        })
    }

    /// Lists where the lanes come within `reach` of a line.
    pub fn find_crossings(&self, start: Point, heading: Point, length: f64, reach: f64, crossings: &mut Vec<Crossing>) {
        crossings.clear();
        let area = Area::ahead(start.along(heading, -reach), heading, length + 2.0 * reach, reach);
        for (lane, number) in self.lanes.iter().zip(0..).filter(|(lane, _)| lane.laid != UNUSED) {
            lane.path.clip(&area, |index, low, high| {
                let segment = &lane.path.segments[index];
                let high = high.min(segment.start_left - Length::from(index > 0));
                let [one, other] = [low, high].map(|left| start.ahead_and_aside(heading, segment.position(left)).0);
                let (first, last) = if one < other { (one, other) } else { (other, one) };
                crossings.push(Crossing { span: Span { low, high, lane: number }, segment: index as u32, first, last });
            });
        }
    }

    /// Calls `visit` with the enemies on a crossing that may be within `reach` of a point, and gives the fewest moves,
    /// up to `most`, that can bring another onto the crossing.
    #[inline(always)]
    pub fn visit_crossing(
        &mut self,
        crossing: &Crossing,
        (near, reach): (Point, f64),
        (moves, mut most): (Tick, Tick),
        mut visit: impl FnMut(Handle<Enemy>, &Enemy, &Motion, Point),
    ) -> Tick {
        let (span, lane) = (crossing.span, &mut self.lanes[crossing.span.lane as usize]);
        if !lane.reaches_back_to(span.low) {
            return most;
        }
        lane.refresh(&self.motions, &mut self.free, moves);
        let (segment, reach) = (&lane.path.segments[crossing.segment as usize], to_length(reach));
        let beside = segment.left_beside(near);
        let (low, high, drift) = (span.low.max(beside - reach), span.high.min(beside + reach), lane.drift(moves));
        for entry in lane.from(low) {
            let last_left = if high == span.high { high + lane.fastest * Length::from(most) } else { high };
            if entry.key - drift > last_left {
                break;
            }
            let (motion, enemy) = (&self.motions[entry.slot as usize], &self.enemies[entry.slot as usize]);
            let left = motion.left(moves);
            if left > span.high {
                most = most.min(enemy.moves_to_cover(left - span.high, motion.step, moves));
            } else if (low <= left) & (left <= high) {
                visit(Handle::new(entry.slot), enemy, motion, segment.position(left));
            }
        }
        most
    }
}

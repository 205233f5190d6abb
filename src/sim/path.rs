//! A polyline on which a place is the whole-number distance left to the goal.

use super::Area;
use crate::level::{EPSILON, Point};

/// A length in units so small that decimal speeds are exact steps. Whole numbers make skipped ticks exact too.
pub type Length = i64;

pub const TILE: Length = 60_000_000_000;
pub const TOLERANCE: Length = (TILE as f64 * EPSILON) as Length;

#[inline]
pub fn to_length(tiles: f64) -> Length {
    (tiles * TILE as f64 + 0.5) as Length
}

#[inline]
pub fn to_tiles(length: Length) -> f64 {
    length as f64 * (1.0 / TILE as f64)
}

#[derive(Clone, Debug, PartialEq)]
pub struct Segment {
    /// The distances left at its two ends. It owns the places from `end_left` up to, but without, `start_left`.
    pub start_left: Length,
    pub end_left: Length,
    pub end: Point,
    /// The unit vector from its end toward its start.
    pub back: Point,
    /// The index of the route's point that an enemy here is bound for.
    pub bound_for: u32,
    detour: u32,
}

/// The end of a straight part of a way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Corner {
    pub at: Point,
    /// The index of the route's point that the way to it is bound for.
    pub bound_for: u32,
    /// The tiles by which the walk from here is longer than the distance that counts as left. A walker in a sealed maze
    /// measures through the walls, yet goes round as soon as it can.
    pub detour: u32,
}

impl Segment {
    #[inline]
    pub fn position(&self, left: Length) -> Point {
        let along = to_tiles(left - self.end_left);
        Point::new(self.end.x + self.back.x * along, self.end.y + self.back.y * along)
    }

    /// How far a point lies along the segment from its end, and the square of how far to its side.
    #[inline]
    fn project(&self, point: Point) -> (f64, f64) {
        let (dx, dy) = (point.x - self.end.x, point.y - self.end.y);
        let side = dx * self.back.y - dy * self.back.x;
        (dx * self.back.x + dy * self.back.y, side * side)
    }

    /// The distance left at the place on its line that is nearest to a point.
    #[inline]
    pub fn left_beside(&self, point: Point) -> Length {
        self.end_left + (self.project(point).0 * TILE as f64) as Length
    }

    /// The least and the most distance left of its places within an area.
    #[inline(always)]
    fn clip(&self, area: &Area) -> Option<(Length, Length)> {
        let (low, high) = match *area {
            Area::Circle { centre, radius_squared } => self.within_circle(centre, radius_squared)?,
            Area::Box { origin, heading, length, half_width } => {
                let (ahead, aside) = origin.ahead_and_aside(heading, self.end);
                let (onward, sideward) = Point::default().ahead_and_aside(heading, self.back);
                // Most segments lie wholly to one side, which takes no division to see.
                let half = to_tiles(self.start_left - self.end_left) / 2.0;
                let excess =
                    |middle: f64, rate: f64, room: f64| (middle + rate * half).abs() - rate.abs() * half - room;
                if (excess(ahead - length / 2.0, onward, length / 2.0) > 1e-6)
                    | (excess(aside, sideward, half_width) > 1e-6)
                {
                    return None;
                }
                let (first, second) = (
                    within_slab(ahead - length / 2.0, onward, length / 2.0)?,
                    within_slab(aside, sideward, half_width)?,
                );
                (first.0.max(second.0), first.1.min(second.1))
            }
        };
        let low = self.end_left + ((low * TILE as f64) as Length).max(0);
        let high = self.start_left.min(self.end_left + (high * TILE as f64) as Length);
        (low <= high).then_some((low, high))
    }

    /// From and to how far from its end its line is within a circle.
    #[inline(always)]
    fn within_circle(&self, centre: Point, radius_squared: f64) -> Option<(f64, f64)> {
        let (along, side_squared) = self.project(centre);
        // Most segments miss the circle, so one test that turns nearly all of those away is easy to predict.
        let half_length = to_tiles(self.start_left - self.end_left) / 2.0;
        let beyond = (along - half_length).abs() - half_length - 1e-6;
        if side_squared + if beyond > 0.0 { beyond * beyond } else { 0.0 } > radius_squared {
            return None;
        }
        let half = (radius_squared - side_squared).sqrt();
        Some((along - half, along + half))
    }
}

/// From and to which `t` the value `start + rate × t` is within `half` of 0.
#[inline]
fn within_slab(start: f64, rate: f64, half: f64) -> Option<(f64, f64)> {
    /// Longer than any segment, and short enough for whole-number lengths.
    const FAR: f64 = 1e6;
    if rate.abs() < 1e-12 {
        return (start.abs() <= half).then_some((-FAR, FAR));
    }
    let (middle, reach) = (-start / rate, half / rate.abs());
    Some(((middle - reach).clamp(-FAR, FAR), (middle + reach).clamp(-FAR, FAR)))
}

/// The box around a run of segments, which lets a search pass over most of a long path.
#[derive(Clone, Debug, PartialEq)]
struct Bounds {
    low: Point,
    high: Point,
}

const SEGMENTS_PER_BOX: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    /// From the spawn to the goal. Never empty.
    pub segments: Vec<Segment>,
    boxes: Vec<Bounds>,
    has_detours: bool,
}

impl Path {
    /// At least one corner follows `start`.
    pub fn new(start: Point, corners: &[Corner]) -> Self {
        let mut segments = Vec::with_capacity(corners.len());
        let (mut from, mut walked) = (start, 0);
        for (index, &Corner { at: end, bound_for, detour }) in corners.iter().enumerate() {
            let tiles = from.distance(end);
            let length = to_length(tiles);
            if length > 0 || (segments.is_empty() && index + 1 == corners.len()) {
                let along = |from: f64, end: f64| if length > 0 { (from - end) / tiles } else { 0.0 };
                let back = Point::new(along(from.x, end.x), along(from.y, end.y));
                segments.push(Segment {
                    start_left: -walked,
                    end_left: -walked - length,
                    end,
                    back,
                    bound_for,
                    detour,
                });
            }
            (from, walked) = (end, walked + length);
        }
        for segment in &mut segments {
            segment.start_left += walked;
            segment.end_left += walked;
        }
        let boxes = segments.chunks(SEGMENTS_PER_BOX).map(Bounds::around).collect();
        Self { has_detours: segments.iter().any(|segment| segment.detour > 0), segments, boxes }
    }

    /// Straight from `start` through a route's points, from the one of index `first`.
    pub fn through(start: Point, points: &[Point], first: usize) -> Self {
        let corners = points.iter().zip(0..).skip(first).map(|(&at, bound_for)| Corner { at, bound_for, detour: 0 });
        Self::new(start, &corners.collect::<Vec<_>>())
    }

    #[inline]
    pub fn length(&self) -> Length {
        self.segments[0].start_left
    }

    pub fn segment_index(&self, left: Length) -> usize {
        self.segments.partition_point(|segment| segment.end_left > left).min(self.segments.len() - 1)
    }

    /// As `segment_index`, searching from a nearby one.
    #[inline]
    pub fn segment_near(&self, mut index: usize, left: Length) -> usize {
        while self.segments[index].end_left > left && index + 1 < self.segments.len() {
            index += 1;
        }
        while self.segments[index].start_left <= left && index > 0 {
            index -= 1;
        }
        index
    }

    pub fn position(&self, left: Length) -> Point {
        self.segments[self.segment_index(left)].position(left)
    }

    /// The segment that an enemy goes on along: on a corner, the next one.
    pub fn segment_ahead(&self, left: Length) -> &Segment {
        &self.segments[self.segment_index(left - TOLERANCE - 1)]
    }

    /// The distance that counts as left, for targeting and claims.
    #[inline]
    pub fn counted_left(&self, left: Length) -> Length {
        if self.has_detours { left - Length::from(self.segment_ahead(left).detour) * TILE } else { left }
    }

    /// Calls `visit` with each segment's stretch within an area, from the spawn on.
    #[inline(always)]
    pub fn clip(&self, area: &Area, mut visit: impl FnMut(usize, Length, Length)) {
        let (centre, radius_squared) = area.bounds();
        for (number, (bounds, run)) in self.boxes.iter().zip(self.segments.chunks(SEGMENTS_PER_BOX)).enumerate() {
            if bounds.distance_squared(centre) <= radius_squared + EPSILON {
                for (offset, segment) in run.iter().enumerate() {
                    if let Some((low, high)) = segment.clip(area) {
                        visit(number * SEGMENTS_PER_BOX + offset, low, high);
                    }
                }
            }
        }
    }

    pub fn crosses(&self, point: Point) -> bool {
        let mut crosses = false;
        self.clip(&Area::range(point, 0.0), |_, _, _| crosses = true);
        crosses
    }

    pub fn corners(&self) -> Vec<Point> {
        let ends = self.segments.iter().map(|segment| segment.end);
        std::iter::once(self.position(self.length())).chain(ends).collect()
    }
}

impl Bounds {
    fn around(run: &[Segment]) -> Self {
        let start = run[0].position(run[0].start_left);
        run.iter().fold(Self { low: start, high: start }, |Self { low, high }, Segment { end, .. }| Self {
            low: Point::new(low.x.min(end.x), low.y.min(end.y)),
            high: Point::new(high.x.max(end.x), high.y.max(end.y)),
        })
    }

    #[inline]
    fn distance_squared(&self, point: Point) -> f64 {
        let nearest = |value: f64, low: f64, high: f64| {
            if value < low {
                low
            } else if value > high {
                high
            } else {
                value
            }
        };
        let x = nearest(point.x, self.low.x, self.high.x);
        point.distance_squared(Point::new(x, nearest(point.y, self.low.y, self.high.y)))
    }
}

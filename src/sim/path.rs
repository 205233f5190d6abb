//! A polyline on which a place is the whole-number distance left to the goal.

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

    /// The least and the most distance left of its places within a circle.
    #[inline]
    pub fn clip(&self, centre: Point, radius_squared: f64) -> Option<(Length, Length)> {
        let (along, side_squared) = self.project(centre);
        // Most segments miss the circle, so one test that turns nearly all of those away is easy to predict.
        let half_length = to_tiles(self.start_left - self.end_left) / 2.0;
        let beyond = (along - half_length).abs() - half_length - 1e-6;
        if side_squared + if beyond > 0.0 { beyond * beyond } else { 0.0 } > radius_squared {
            return None;
        }
        let half = (radius_squared - side_squared).sqrt();
        let low = self.end_left + (((along - half) * TILE as f64) as Length).max(0);
        let high = self.start_left.min(self.end_left + ((along + half) * TILE as f64) as Length);
        (low <= high).then_some((low, high))
    }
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
}

impl Path {
    /// `corners` follow `start`, each with the route's point that the way to it is bound for. There is at least one.
    pub fn new(start: Point, corners: &[(Point, u32)]) -> Self {
        let mut segments = Vec::with_capacity(corners.len());
        let (mut from, mut walked) = (start, 0);
        for (index, &(end, bound_for)) in corners.iter().enumerate() {
            let tiles = from.distance(end);
            let length = to_length(tiles);
            if length > 0 || (segments.is_empty() && index + 1 == corners.len()) {
                let along = |from: f64, end: f64| if length > 0 { (from - end) / tiles } else { 0.0 };
                let back = Point::new(along(from.x, end.x), along(from.y, end.y));
                segments.push(Segment { start_left: -walked, end_left: -walked - length, end, back, bound_for });
            }
            (from, walked) = (end, walked + length);
        }
        for segment in &mut segments {
            segment.start_left += walked;
            segment.end_left += walked;
        }
        let boxes = segments.chunks(SEGMENTS_PER_BOX).map(Bounds::around).collect();
        Self { segments, boxes }
    }

    /// Straight from `start` through a route's points, from the one of index `first`.
    pub fn through(start: Point, points: &[Point], first: usize) -> Self {
        Self::new(start, &points.iter().copied().zip(0..).skip(first).collect::<Vec<_>>())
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

    /// Calls `visit` with each segment's stretch within a circle, from the spawn on.
    #[inline]
    pub fn clip(&self, centre: Point, radius_squared: f64, mut visit: impl FnMut(usize, Length, Length)) {
        for (number, (bounds, run)) in self.boxes.iter().zip(self.segments.chunks(SEGMENTS_PER_BOX)).enumerate() {
            if bounds.distance_squared(centre) <= radius_squared + EPSILON {
                for (offset, segment) in run.iter().enumerate() {
                    if let Some((low, high)) = segment.clip(centre, radius_squared) {
                        visit(number * SEGMENTS_PER_BOX + offset, low, high);
                    }
                }
            }
        }
    }

    pub fn crosses(&self, point: Point) -> bool {
        let mut crosses = false;
        self.clip(point, EPSILON, |_, _, _| crosses = true);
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

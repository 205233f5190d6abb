//! The part of the map that something reaches.

use crate::level::{EPSILON, Point};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Area {
    Circle {
        centre: Point,
        radius_squared: f64,
    },
    /// From `origin` along the unit vector `heading`.
    Box {
        origin: Point,
        heading: Point,
        length: f64,
        half_width: f64,
    },
}

impl Area {
    /// An attack's range or splash, with the allowance on the square, where recorded games have it.
    #[inline]
    pub fn range(centre: Point, radius: f64) -> Self {
        Self::Circle { centre, radius_squared: radius * radius + EPSILON }
    }

    /// What an attack reaches: a box if it faces one way and has breadth.
    #[inline]
    pub fn of_attack(from: Point, range: f64, facing: Option<Point>, breadth: f64) -> Self {
        match facing {
            Some(heading) if breadth > 0.0 => Self::ahead(from, heading, range, breadth / 2.0),
            _ => Self::range(from, range),
        }
    }

    #[inline]
    pub fn circle(centre: Point, radius: f64) -> Self {
        Self::Circle { centre, radius_squared: (radius + EPSILON) * (radius + EPSILON) }
    }

    pub fn ahead(from: Point, heading: Point, length: f64, half_width: f64) -> Self {
        let origin = from.along(heading, -EPSILON);
        Self::Box { origin, heading, length: length + 2.0 * EPSILON, half_width: half_width + EPSILON }
    }

    #[inline]
    pub fn contains(&self, point: Point) -> bool {
        match *self {
            Self::Circle { centre, radius_squared } => centre.distance_squared(point) <= radius_squared,
            Self::Box { .. } => self.gap(point) <= 0.0,
        }
    }

    /// A point must move at least this far to enter the area. From inside, the negative of how far to leave it.
    #[inline]
    pub fn gap(&self, point: Point) -> f64 {
        match *self {
            Self::Circle { centre, radius_squared } => centre.distance(point) - radius_squared.sqrt(),
            Self::Box { origin, heading, length, half_width } => {
                let (ahead, aside) = origin.ahead_and_aside(heading, point);
                (-ahead).max(ahead - length).max(aside.abs() - half_width)
            }
        }
    }

    /// The centre and the squared radius of a circle that holds it.
    #[inline]
    pub fn bounds(&self) -> (Point, f64) {
        match *self {
            Self::Circle { centre, radius_squared } => (centre, radius_squared),
            Self::Box { origin, heading, length, half_width } => {
                (origin.along(heading, length / 2.0), length * length / 4.0 + half_width * half_width + EPSILON)
            }
        }
    }
}

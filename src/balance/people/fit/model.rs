//! How each measure follows the traits near some persona, as planes fitted through the candidates that have played.

use super::measures::{Profile, Yardstick};
use super::traits::{Point, Space};

/// Holds back a slope that few candidates speak for.
const RIDGE: f64 = 0.02;
const SWEEPS: usize = 60;
/// The share of the candidates' scatter about a plane that is taken for the plane's own error.
const PLANE_ERROR: f64 = 0.1;
/// Student's degrees of freedom. People do things that no persona does, and those must not bend the other traits.
const TOLERANCE: f64 = 4.0;
/// Differences smaller than this mean nothing in any measure, however alike all the games are.
const LEAST_ERROR: f64 = 0.003;

pub struct Candidate {
    pub point: Point,
    pub profile: Profile,
    pub weight: f64,
}

#[derive(Clone)]
struct Plane {
    origin: f64,
    slopes: Vec<f64>,
    /// The mean square of the candidates' distances from it.
    scatter: f64,
}

/// A plane for each measure that any candidate has.
#[derive(Clone)]
pub struct Model(Vec<Option<Plane>>);

/// How unlikely a gap of this size is, as minus a logarithm.
fn misfit(gap: f64, variance: f64) -> f64 {
    (TOLERANCE + 1.0) / 2.0 * libm::log1p(gap * gap / (variance + LEAST_ERROR * LEAST_ERROR) / TOLERANCE)
}

/// How unlike two groups of games are.
pub fn distance(yardstick: &Yardstick, one: &Profile, other: &Profile) -> f64 {
    let term = |(index, measure): (usize, &super::measures::Measure)| {
        Some(measure.weight() * misfit(one.mean(index)? - other.mean(index)?, one.doubt(index) + other.doubt(index)))
    };
    yardstick.measures.iter().enumerate().filter_map(term).sum()
}

impl Plane {
    /// Weighted least squares, one slope at a time. Each row is a position, a value and a weight.
    fn through(rows: &[(Vec<f64>, f64, f64)]) -> Option<Self> {
        let (axes, total) = (rows.first()?.0.len(), rows.iter().map(|row| row.2).sum::<f64>());
        let centre: Vec<_> =
            (0..axes).map(|axis| rows.iter().map(|row| row.0[axis] * row.2).sum::<f64>() / total).collect();
        let level = rows.iter().map(|row| row.1 * row.2).sum::<f64>() / total;
        let (mut slopes, mut errors): (_, Vec<_>) = (vec![0.0; axes], rows.iter().map(|row| row.1 - level).collect());
        for axis in (0..axes).cycle().take(SWEEPS * axes) {
            let offsets = || rows.iter().map(|row| (row.0[axis] - centre[axis], row.2));
            let pull = offsets().zip(&errors).map(|((offset, weight), error)| weight * offset * error).sum::<f64>();
            let spread = offsets().map(|(offset, weight)| weight * offset * offset).sum::<f64>();
            let step = (pull - RIDGE * slopes[axis]) / (spread + RIDGE);
            slopes[axis] += step;
            errors.iter_mut().zip(offsets()).for_each(|(error, (offset, _))| *error -= step * offset);
        }
        let scatter = errors.iter().zip(rows).map(|(error, row)| row.2 * error * error).sum::<f64>() / total;
        let flat = Self { origin: 0.0, slopes, scatter };
        Some(Self { origin: level - flat.at(&centre), ..flat })
    }

    fn at(&self, position: &[f64]) -> f64 {
        self.origin + self.slopes.iter().zip(position).map(|(slope, along)| slope * along).sum::<f64>()
    }
}

impl Model {
    pub fn of(yardstick: &Yardstick, candidates: &[Candidate]) -> Self {
        let plane = |measure| {
            let row = |it: &Candidate| Some((Space::position(&it.point), it.profile.mean(measure)?, it.weight));
            Plane::through(&candidates.iter().filter_map(row).collect::<Vec<_>>())
        };
        Self((0..yardstick.measures.len()).map(plane).collect())
    }

    /// The same slopes, through what the personas at some points were seen to do.
    pub fn through(&self, seen: &[(&Point, &Profile)]) -> Self {
        let shifted = |(measure, plane): (usize, &Option<Plane>)| {
            let plane = plane.clone()?;
            let error = |(point, profile): &(&Point, &Profile)| {
                Some(profile.mean(measure)? - plane.at(&Space::position(point)))
            };
            let errors: Vec<_> = seen.iter().filter_map(error).collect();
            Some(Plane { origin: plane.origin + errors.iter().sum::<f64>() / errors.len().max(1) as f64, ..plane })
        };
        Self(self.0.iter().enumerate().map(shifted).collect())
    }

    /// How unlike the wanted games the model expects this point's to be.
    pub fn distance(&self, yardstick: &Yardstick, wanted: &Profile) -> impl Fn(&Point) -> f64 {
        let aim = |(index, plane): (usize, &Option<Plane>)| {
            let plane = plane.clone()?;
            let variance = wanted.doubt(index) + PLANE_ERROR * plane.scatter;
            Some((plane, wanted.mean(index)?, variance, yardstick.measures[index].weight()))
        };
        let aims: Vec<_> = self.0.iter().enumerate().filter_map(aim).collect();
        move |point| {
            let position = Space::position(point);
            aims.iter()
                .map(|(plane, aim, variance, weight)| weight * misfit(plane.at(&position) - aim, *variance))
                .sum()
        }
    }
}

/// Moves one or two coordinates at a time for as long as that lowers the cost. Two traits can stand in for each other,
/// and then neither can move alone.
pub fn descend(mut point: Point, cost: impl Fn(&Point) -> f64) -> Point {
    let (axes, mut least) = (point.len(), cost(&point));
    loop {
        let before = least;
        for (one, other) in (0..axes).flat_map(|one| (0..axes).map(move |other| (one, other))) {
            for (place, nudge) in (0..Space::places(one)).flat_map(|place| [-1, 1].map(|nudge| (place, nudge))) {
                let mut tried = point.clone();
                tried[other] = tried[other].saturating_add_signed(nudge).min(Space::places(other) - 1);
                tried[one] = place;
                let cost = cost(&tried);
                if cost < least {
                    (point, least) = (tried, cost);
                }
            }
        }
        if least.total_cmp(&before).is_eq() {
            return point;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::{Dice, Stream};

    #[test]
    fn a_plane_is_found_again_from_points_on_it() {
        let mut dice = Dice::new(1, Stream::Search);
        let row = |_| {
            let (a, b) = (dice.fraction(), dice.fraction());
            (vec![a, (a + b) / 2.0, 0.5], 3.0 + 2.0 * a - 4.0 * (a + b) / 2.0, 1.0)
        };
        let plane = Plane::through(&(0..2000).map(row).collect::<Vec<_>>()).unwrap();
        for (position, value) in [([0.0, 0.0, 0.5], 3.0), ([1.0, 0.0, 0.5], 5.0), ([0.0, 1.0, 1.0], -1.0)] {
            assert!((plane.at(&position) - value).abs() < 0.01);
        }
    }
}

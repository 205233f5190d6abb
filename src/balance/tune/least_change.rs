//! The least and smoothest change that would meet the targets, if each followed the parameters in a straight line.

use super::dial::Dial;
use super::slopes::Knob;
use super::trial::{Figure, beyond};

/// What a change of 1 in a dial's position costs, beside a miss of one unit. It is enough to keep the tuner from
/// gutting a wave for the last hair of a margin.
const COST_OF_CHANGE: f64 = 0.05;
/// A difference between the changes to two neighbouring waves costs this many times as much.
const COST_OF_BUMPS: f64 = 4.0;
/// More dials than this share out the cost, so that a long level may change as freely as a short one.
const USUAL_DIALS: f64 = 12.0;
/// How hard a figure pulls, at most, when it is short of the aim, and more when it is outside its range. A bound on
/// these lets most targets be met where one cannot be, and keeps one target's margin from costing another its range.
const PULL_TO_AIM: f64 = 0.3;
const PULL_TO_RANGE: f64 = 1.0;
const ITERATIONS: u32 = 3000;
/// A rounder number may move a figure by this many units, and the dial by the second.
const ROUNDING_SHIFT: f64 = 0.15;
const MOST_ROUNDING: f64 = 0.05;

pub(super) struct Problem<'a> {
    pub dials: &'a [Dial],
    pub knobs: &'a [Knob],
    pub values: &'a [f64],
    pub figures: &'a [Figure],
    /// By figure, and then by dial.
    pub slopes: &'a [Vec<f64>],
}

impl Problem<'_> {
    /// Round values. The dials that matter least are rounded first, and the others make up for it.
    pub fn solve(&self) -> Vec<f64> {
        let start = self.positions(self.values);
        let mut limits: Vec<_> = start.iter().map(|&position| [position; 2]).collect();
        for (dial, trust) in self.knobs.iter().flat_map(|knob| knob.dials.iter().map(|&dial| (dial, knob.trust))) {
            let allowed = self.dials[dial].positions();
            limits[dial] = [-trust, trust].map(|step| (start[dial] + step).clamp(*allowed.start(), *allowed.end()));
        }
        let steepness = |dial: usize| self.slopes.iter().map(|row| row[dial].abs()).fold(0.0, f64::max);
        let mut order: Vec<_> = (0..self.dials.len()).collect();
        order.sort_by(|&a, &b| steepness(a).total_cmp(&steepness(b)));
        let mut values = self.values.to_vec();
        for batch in order.chunks((3 * order.len()).div_ceil(4).min(order.len().saturating_sub(1)).max(1)) {
            let best = self.minimize(&start, &limits);
            for &index in batch {
                let (dial, leeway) = (&self.dials[index], (ROUNDING_SHIFT / steepness(index)).min(MOST_ROUNDING));
                values[index] = dial.roundest_near(best[index], leeway, self.values[index]);
                limits[index] = [dial.position(values[index]); 2];
            }
        }
        values
    }

    pub fn positions(&self, values: &[f64]) -> Vec<f64> {
        self.dials.iter().zip(values).map(|(dial, &value)| dial.position(value)).collect()
    }

    /// Accelerated gradient descent within the limits. The cost is convex, so it has one lowest point.
    fn minimize(&self, start: &[f64], limits: &[[f64; 2]]) -> Vec<f64> {
        let crowd = (self.dials.len() as f64 / USUAL_DIALS).max(1.0);
        let (of_change, of_bumps) = (COST_OF_CHANGE / crowd, COST_OF_CHANGE * COST_OF_BUMPS);
        let curves = self.knobs.iter().filter(|knob| self.dials[knob.dials[0]].wave.is_some());
        let neighbours: Vec<_> = curves.flat_map(|knob| knob.dials.windows(2)).collect();
        let curvature =
            self.slopes.iter().flatten().map(|slope| 2.0 * slope * slope).sum::<f64>() + of_change + 4.0 * of_bumps;
        let (mut at, mut ahead) = (start.to_vec(), start.to_vec());
        for iteration in 0..ITERATIONS {
            let mut gradient: Vec<_> = ahead.iter().map(|position| of_change * position).collect();
            for pair in &neighbours {
                let pull = of_bumps * (ahead[pair[0]] - ahead[pair[1]]);
                gradient[pair[0]] += pull;
                gradient[pair[1]] -= pull;
            }
            for (figure, row) in self.figures.iter().zip(self.slopes) {
                let shift: f64 = row.iter().zip(&ahead).zip(start).map(|((slope, to), from)| slope * (to - from)).sum();
                let pull = |range, most: f64| beyond(figure.value + shift, range).clamp(-most, most);
                let miss = pull(figure.aim, PULL_TO_AIM) + pull(figure.range, PULL_TO_RANGE);
                gradient.iter_mut().zip(row).for_each(|(gradient, slope)| *gradient += miss * slope);
            }
            let momentum = f64::from(iteration) / f64::from(iteration + 3);
            for (dial, [low, high]) in limits.iter().enumerate() {
                let next = (ahead[dial] - gradient[dial] / curvature).clamp(*low, *high);
                (ahead[dial], at[dial]) = (next + momentum * (next - at[dial]), next);
            }
        }
        at
    }
}

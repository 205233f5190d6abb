//! A batch at each value of one parameter, or at each pair of values of two.

use super::batch::Sample;
use super::summary::Summary;
use super::{Halt, runner};
use crate::bots::{Contestant, Progress};
use crate::level::{Level, params};

pub const MOST_POINTS: usize = 10_000;

/// A parameter, and how far it may go either way.
#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    pub path: String,
    pub from: f64,
    pub to: f64,
}

impl Span {
    /// The parameter as it is, if the level has it and both ends are within its limits.
    pub fn check(&self, level: &Level) -> Result<params::Param, String> {
        let param = params::get(level, &self.path)?;
        for end in [self.from, self.to] {
            let end = if param.bounds.whole { end.round() } else { end };
            param.bounds.check(end).map_err(|cause| format!("{} {cause}", self.path))?;
        }
        Ok(param)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    pub path: String,
    pub values: Vec<f64>,
}

impl Axis {
    /// This many evenly spaced values, both ends included. A whole number is rounded, and played once.
    pub fn new(level: &Level, span: &Span, steps: usize) -> Result<Self, String> {
        let bounds = span.check(level)?.bounds;
        let value = |step: usize| {
            let exact = span.from + (span.to - span.from) * step as f64 / (steps.max(2) - 1) as f64;
            // Twelve digits drop the binary noise of the division, so that 0.3 is not 0.30000000000000004.
            bounds.clamp(format!("{exact:.11e}").parse().unwrap_or(exact))
        };
        let mut values: Vec<_> = (0..steps).map(value).collect();
        values.dedup();
        Ok(Self { path: span.path.clone(), values })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sweep {
    pub axes: Vec<Axis>,
    /// The last axis runs fastest.
    pub points: Vec<SweepPoint>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SweepPoint {
    /// One for each axis.
    pub values: Vec<f64>,
    pub results: Vec<Summary>,
}

pub fn sweep(
    level: &Level,
    axes: Vec<Axis>,
    contestants: &[Contestant],
    sample: Sample,
    progress: &Progress,
) -> Result<Sweep, Halt> {
    let grid: Vec<Vec<f64>> = match &axes[..] {
        [one, other] if one.path == other.path => return Err(format!("{} is varied twice", one.path).into()),
        _ if axes.iter().map(|axis| axis.values.len()).product::<usize>() > MOST_POINTS => {
            return Err(format!("the sweep is past the limit of {MOST_POINTS} points").into());
        }
        [one] => one.values.iter().map(|&value| vec![value]).collect(),
        [one, other] => one.values.iter().flat_map(|&a| other.values.iter().map(move |&b| vec![a, b])).collect(),
        _ => return Err(Halt::Refused("a sweep varies one parameter or two".into())),
    };
    let level_at = |values: &[f64]| -> Result<Level, Halt> {
        let mut level = level.clone();
        axes.iter().zip(values).try_for_each(|(axis, &value)| params::set(&mut level, &axis.path, value))?;
        Ok(level)
    };
    // An end that cannot be played should fail now, not after the rest have been.
    for values in grid.first().into_iter().chain(grid.last()) {
        runner::compile(&level_at(values)?)?;
    }
    progress.expect(sample.known_runs() * (grid.len() * contestants.len()) as u64);
    let point = |values: Vec<f64>| {
        let level = level_at(&values)?;
        let results = contestants.iter().map(|contestant| Summary::play(&level, contestant, sample, progress));
        Ok(SweepPoint { results: results.collect::<Result<_, Halt>>()?, values })
    };
    let points = grid.into_iter().map(point).collect::<Result<_, Halt>>()?;
    Ok(Sweep { axes, points })
}

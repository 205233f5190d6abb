//! One parameter that the tuner may turn.

use crate::balance::sweep::Span;
use crate::level::{Level, Place, params};

#[derive(Clone, Debug)]
pub(super) struct Dial {
    pub path: String,
    pub original: f64,
    pub low: f64,
    pub high: f64,
    whole: bool,
    /// The wave row whose hp it scales, if that is what it does.
    pub wave_row: Option<usize>,
}

impl Dial {
    pub fn new(level: &Level, span: &Span) -> Result<Self, String> {
        let param = span.check(level)?;
        let [low, high] = [span.from.min(span.to), span.from.max(span.to)].map(|end| param.bounds.clamp(end));
        let wave_row = match param.place {
            Place::Wave(row) if span.path.ends_with(".scale.hp") => Some(row),
            _ => None,
        };
        Ok(Self { path: span.path.clone(), original: param.value, low, high, whole: param.bounds.whole, wave_row })
    }

    pub fn start(&self) -> f64 {
        self.original.clamp(self.low, self.high)
    }

    /// The value this share of the way from one to another: by ratio where that can be, since balance goes by ratios.
    pub fn between(&self, from: f64, to: f64, share: f64) -> f64 {
        if self.low > 0.0 { from * (to / from).powf(share) } else { from + (to - from) * share }
    }

    /// How large a change a value is, where 1 is about the whole of the original.
    pub fn change(&self, value: f64) -> f64 {
        if value > 0.0 && self.original > 0.0 {
            (value / self.original).ln().abs()
        } else {
            (value - self.original).abs() / (self.high - self.low).max(self.original.abs()).max(f64::MIN_POSITIVE)
        }
    }

    /// The roundest numbers just below and just above a value that has more digits than a designer would type.
    pub fn rounder_neighbours(&self, value: f64) -> Vec<f64> {
        let two_decimals = format!("{value:.2}").parse() == Ok(value);
        let is_round = two_decimals || value == self.original || self.roundest(value * 0.99, value * 1.01) == value;
        let neighbours = [0.99, 1.01].map(|factor| self.roundest(value, value * factor));
        neighbours.into_iter().filter(|&other| !is_round && other != value).collect()
    }

    /// The roundest allowed number between two others.
    pub fn roundest(&self, one: f64, other: f64) -> f64 {
        let [low, high] = [one.min(other), one.max(other)].map(|end| end.clamp(self.low, self.high));
        let middle = (low + high) / 2.0;
        if (low..=high).contains(&self.original) {
            return self.original;
        }
        let finest = if self.whole { 0 } else { -9 };
        let steps = (finest..=12).rev().flat_map(|exponent| [(5.0, exponent), (1.0, exponent)]);
        // Written out and read back, a multiple is the very number that a designer would type.
        let multiple = |(step, exponent): (f64, i32)| {
            format!("{}e{exponent}", (middle / step / 10_f64.powi(exponent)).round() * step).parse::<f64>().ok()
        };
        let found = steps.filter_map(multiple).find(|value| (low..=high).contains(value));
        found.unwrap_or(if self.whole { middle.round() } else { middle })
    }
}

pub(super) fn turned(level: &Level, dials: &[Dial], values: &[f64]) -> Result<Level, String> {
    let mut level = level.clone();
    let mut moved = dials.iter().zip(values).filter(|(dial, value)| dial.original != **value);
    moved.try_for_each(|(dial, &value)| params::set(&mut level, &dial.path, value))?;
    Ok(level)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_roundest_number_has_the_fewest_digits() {
        let dial = Dial { path: String::new(), original: 0.0, low: 0.01, high: 1e4, whole: false, wave_row: None };
        let found = [(1.13, 1.27), (1.13, 1.17), (0.291, 0.309), (1.111, 1.113), (430.0, 470.0)];
        assert_eq!(found.map(|(low, high)| dial.roundest(low, high)), [1.2, 1.15, 0.3, 1.112, 450.0]);
        assert_eq!([6.404, 1.47].map(|value| dial.rounder_neighbours(value)), [vec![6.4, 6.45], vec![]]);
        assert_eq!(Dial { whole: true, ..dial }.roundest(7.2, 7.4), 7.0);
    }
}

//! One parameter that the tuner may turn.

use crate::balance::sweep::Span;
use crate::level::{Level, Place, params};
use std::collections::HashSet;
use std::ops::RangeInclusive;

#[derive(Clone, Debug, Default)]
pub(super) struct Dial {
    pub path: String,
    pub original: f64,
    pub low: f64,
    pub high: f64,
    whole: bool,
    /// The same for the same number in different rows.
    pub family: String,
    /// The wave row that it belongs to.
    pub wave: Option<usize>,
    /// Whether it is gold that a wave pays.
    pub pays: bool,
}

impl Dial {
    /// One for each parameter that the spans name.
    pub fn all(level: &Level, spans: &[Span]) -> Result<Vec<Self>, String> {
        let (mut dials, mut paths) = (Vec::new(), HashSet::new());
        for span in spans {
            for path in params::expand(level, &span.path)? {
                if !paths.insert(path.clone()) {
                    return Err(format!("{path} is varied twice"));
                }
                dials.push(Self::new(level, &Span { path, ..span.clone() }, &span.path)?);
            }
        }
        Ok(dials)
    }

    fn new(level: &Level, span: &Span, pattern: &str) -> Result<Self, String> {
        let param = span.check(level)?;
        let [low, high] = [span.from.min(span.to), span.from.max(span.to)].map(|end| param.bounds.clamp(end));
        let (wave, family) = match param.place {
            Place::Wave(wave) | Place::Group { wave, .. } => {
                (Some(wave), span.path.split('.').filter(|part| part.parse::<usize>().is_err()).collect())
            }
            _ => (None, pattern.to_owned()),
        };
        let (path, pays) = (span.path.clone(), ["bonus", "bounty"].iter().any(|field| span.path.ends_with(field)));
        Ok(Self { path, original: param.value, low, high, whole: param.bounds.whole, family, wave, pays })
    }

    pub fn start(&self) -> f64 {
        self.original.clamp(self.low, self.high)
    }

    /// The change that counts as 1, for a dial that may reach 0. Others go by ratio, as balance does.
    fn linear_unit(&self) -> Option<f64> {
        let unit = self.original.abs().max((self.high - self.low) / 4.0).max(f64::MIN_POSITIVE);
        (self.low <= 0.0 || self.original <= 0.0).then_some(unit)
    }

    /// How far a value is from the original, where 0.1 is about a tenth more.
    pub fn position(&self, value: f64) -> f64 {
        self.linear_unit().map_or((value / self.original).ln(), |unit| (value - self.original) / unit)
    }

    pub fn positions(&self) -> RangeInclusive<f64> {
        self.position(self.low)..=self.position(self.high)
    }

    fn exact_value_at(&self, position: f64) -> f64 {
        let value = self.linear_unit().map_or(self.original * position.exp(), |unit| self.original + position * unit);
        value.clamp(self.low, self.high)
    }

    /// The nearest that is allowed.
    pub fn value_at(&self, position: f64) -> f64 {
        if self.whole { self.exact_value_at(position).round() } else { self.exact_value_at(position) }
    }

    /// Within `leeway` of a position: the original, the limit that it has come to, the present value, or the roundest.
    pub fn roundest_near(&self, position: f64, leeway: f64, present: f64) -> f64 {
        let is_at = |limit: &f64| (self.position(*limit) - position).abs() < 1e-9;
        let is_near = |value: &f64| (self.position(*value) - position).abs() <= leeway;
        let known = Some(self.start()).filter(is_near).or([self.low, self.high].into_iter().find(is_at));
        let rounded = || self.roundest(self.exact_value_at(position - leeway), self.exact_value_at(position + leeway));
        known.or(Some(present).filter(is_near)).unwrap_or_else(rounded)
    }

    fn roundest(&self, low: f64, high: f64) -> f64 {
        let middle = (low + high) / 2.0;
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
        let dial = Dial::default();
        let found = [(1.13, 1.27), (1.13, 1.17), (0.291, 0.309), (1.111, 1.113), (430.0, 470.0)];
        assert_eq!(found.map(|(low, high)| dial.roundest(low, high)), [1.2, 1.15, 0.3, 1.112, 450.0]);
        assert_eq!(Dial { whole: true, ..dial }.roundest(7.2, 7.4), 7.0);
    }
}

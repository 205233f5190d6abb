//! A column's numbers in the studio's own units, such as pixels or frames.

use std::fmt;

/// How a cell's number becomes a field's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Conversion {
    Times(f64),
    Over(f64),
    /// The number over the cell, as from a wait to a rate.
    Inverse(f64),
}

impl Conversion {
    pub fn apply(self, cell: f64) -> f64 {
        match self {
            Self::Times(factor) => cell * factor,
            Self::Over(divisor) => cell / divisor,
            Self::Inverse(dividend) => dividend / cell,
        }
    }
}

/// What a column is read as: `range`, `range/32`, `count*4` or `60/fire_rate`. The field's name stands for the cell.
#[derive(Clone, Debug, PartialEq)]
pub struct Mapping {
    pub field: String,
    pub conversion: Option<Conversion>,
}

impl Mapping {
    /// Text that is no such sum is all the name of a field.
    pub fn parse(text: &str) -> Self {
        Self::of_sum(text).unwrap_or_else(|| Self { field: text.trim().to_owned(), conversion: None })
    }

    fn of_sum(text: &str) -> Option<Self> {
        let divides = [false].into_iter().chain(text.matches(['*', '/']).map(|sign| sign == "/"));
        let (mut field, mut above, mut below) = (None, 1.0, 1.0);
        for (term, divides) in text.split(['*', '/']).map(str::trim).zip(divides) {
            match term.parse::<f64>().ok().filter(|number| number.is_normal()) {
                Some(number) if divides => below *= number,
                Some(number) => above *= number,
                None if field.is_none() => field = Some((term, divides)),
                None => return None,
            }
        }
        let (field, is_divisor) = field.filter(|_| text.contains(['*', '/']))?;
        let conversion = match () {
            () if is_divisor => Conversion::Inverse(above / below),
            () if below == 1.0 => Conversion::Times(above),
            () => Conversion::Over(below / above),
        };
        Some(Self { field: field.to_owned(), conversion: Some(conversion) })
    }
}

impl fmt::Display for Mapping {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.field, self.conversion) {
            (field, None) => f.write_str(field),
            (field, Some(Conversion::Times(factor))) => write!(f, "{field}*{factor}"),
            (field, Some(Conversion::Over(divisor))) => write!(f, "{field}/{divisor}"),
            (field, Some(Conversion::Inverse(dividend))) => write!(f, "{dividend}/{field}"),
        }
    }
}

/// Units that would change what a column's numbers mean.
pub(super) const FOREIGN_UNITS: [&str; 13] = [
    "ms",
    "msec",
    "millis",
    "milliseconds",
    "px",
    "pixel",
    "pixels",
    "frame",
    "frames",
    "tick",
    "ticks",
    "minutes",
    "rpm",
];

/// What a field's numbers seldom pass unless they are in other units, which those would be, and a likely conversion.
pub(super) fn likely_units(field: &str, map_side: usize) -> Option<(f64, &'static str, Conversion)> {
    Some(match field.strip_prefix("add.").or(field.strip_prefix("set.")).unwrap_or(field) {
        "range" | "splash" | "chain_range" | "heal_range" | "radius" | "sight" | "stats.range" => {
            (map_side.clamp(10, 20) as f64, "pixels, not tiles", Conversion::Over(32.0))
        }
        "speed" => (12.0, "pixels, not tiles a second", Conversion::Over(32.0)),
        "shot_speed" => (80.0, "pixels, not tiles a second", Conversion::Over(32.0)),
        "fire_rate" | "stats.fire_rate" => (15.0, "a wait in frames, not shots a second", Conversion::Inverse(60.0)),
        "interval" | "slow_time" | "burn_time" | "shred_time" => {
            (15.0, "frames or milliseconds, not seconds", Conversion::Over(60.0))
        }
        "delay" | "countdown" | "cooldown" => (240.0, "frames or milliseconds, not seconds", Conversion::Over(1000.0)),
        _ => return None,
    })
}

/// A flag to copy, as in `--column 'Range=range/32'`.
pub(super) fn example(heading: &str, field: &str, conversion: Conversion) -> String {
    let mapping = Mapping { field: field.to_owned(), conversion: Some(conversion) };
    format!("--column '{}={mapping}'", crate::format::fault::excerpt(heading).replace('\'', "'\\''"))
}

//! Numbers as people read them.

/// About four digits that matter, with thousands grouped: `0.125`, `12.5`, `1,250`, `3.4M`.
pub fn brief(value: f64) -> String {
    let size = value.abs();
    match size {
        _ if value.is_nan() => "–".into(),
        f64::INFINITY => "∞".into(),
        1e15.. => format!("{value:.1e}"),
        1e12.. => decimals(value / 1e12, 2) + "T",
        1e9.. => decimals(value / 1e9, 2) + "B",
        1e6.. => decimals(value / 1e6, 2) + "M",
        1000.0.. => format!("{}{}", if value < 0.0 { "-" } else { "" }, grouped(size.round() as u64)),
        10.0.. => decimals(value, 1),
        1.0.. => decimals(value, 2),
        _ => decimals(value, 3),
    }
}

/// Three digits at most, for where [`brief`] does not fit: `123k`, `1.2M`, `-3e15`.
pub fn short(value: f64) -> String {
    let mut scaled =
        ["", "k", "M", "B", "T"].into_iter().zip(0..).map(|(unit, power)| (value / 1000f64.powi(power), unit));
    let written = |(value, unit): (f64, &str)| decimals(value, usize::from(value.abs() < 99.95)) + unit;
    scaled.find(|(value, _)| value.abs() < 999.5).map_or_else(|| format!("{value:.0e}"), written)
}

/// At most this many decimals, with no trailing zeros.
pub fn decimals(value: f64, most: usize) -> String {
    let text = format!("{value:.most$}");
    let text = if most > 0 { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    if text == "-0" { "0" } else { text }.to_owned()
}

pub fn grouped(value: u64) -> String {
    if value < 1000 { value.to_string() } else { format!("{},{:03}", grouped(value / 1000), value % 1000) }
}

/// `1 wave`, `1,200 waves`, `2 enemies`.
pub fn counted(count: usize, noun: &str) -> String {
    match noun.strip_suffix('y') {
        _ if count == 1 => format!("1 {noun}"),
        Some(stem) => format!("{} {stem}ies", grouped(count as u64)),
        None => format!("{} {noun}s", grouped(count as u64)),
    }
}

/// A unit that is a plural noun goes into the singular after 1.
pub fn unit_for(value: f64, unit: &str) -> &str {
    match unit.strip_suffix('s').filter(|stem| value == 1.0 && stem.len() > 1 && !stem.contains('/')) {
        Some("live") => "life",
        stem => stem.unwrap_or(unit),
    }
}

/// The least of 1, 2, 5, 10, 20 and so on, fractions included, that is at least `least`.
pub fn round_step(least: f64) -> f64 {
    let power = 10f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].map(|step| step * power).into_iter().find(|step| *step >= least).unwrap_or(power * 10.0)
}

/// How much a point of dragging changes a number of this size.
pub fn drag_step(value: f64, max: f64, whole: bool) -> f64 {
    let step = if max <= 1.0 { 0.01 } else { 10f64.powf((value.abs().max(1.0) / 3.0).log10().floor() - 1.0) };
    if whole { step.max(0.1) } else { step }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_noun_after_one_is_made_singular() {
        let units = ["lives", "tiles", "tiles/s", "s", "hp"];
        assert_eq!(units.map(|unit| unit_for(1.0, unit)), ["life", "tile", "tiles/s", "s", "hp"]);
        assert_eq!(units.map(|unit| unit_for(2.0, unit)), units);
    }

    #[test]
    fn short_rounds_up_into_the_next_unit() {
        assert_eq!([123_456.0, 999_999.0, -12.34e6, 3e15].map(short), ["123k", "1M", "-12.3M", "3e15"]);
    }

    #[test]
    fn brief_keeps_the_digits_that_matter() {
        let cases = [(0.1254, "0.125"), (-0.0001, "0"), (100.0, "100"), (12.54, "12.5"), (-1250.4, "-1,250")];
        for (value, text) in cases.into_iter().chain([(3.4e6, "3.4M"), (1e12, "1T"), (f64::INFINITY, "∞")]) {
            assert_eq!(brief(value), text);
        }
    }
}

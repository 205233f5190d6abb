//! Figures as people read them.

use crate::balance::stats::Estimate;
use crate::balance::summary::Spread;

/// With commas between the thousands.
pub fn count(value: u64) -> String {
    let digits = value.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// About three digits, and all those before the point.
pub fn number(value: f64) -> String {
    if value.abs() >= 99.95 {
        return format!("{}{}", if value < 0.0 { "-" } else { "" }, count(value.abs().round() as u64));
    }
    let decimals = 1 + usize::from(value.abs() < 10.0) + usize::from(value.abs() < 0.1);
    let text = format!("{value:.decimals$}");
    let text = text.trim_end_matches('0').trim_end_matches('.');
    if text == "-0" { "0".into() } else { text.into() }
}

/// A parameter's value as it could be typed: whole, or to five digits.
pub fn setting(value: f64) -> String {
    let rounded = format!("{value:.4e}").parse().ok().filter(|_| value.abs() < 1e4);
    rounded.unwrap_or(value.round()).to_string()
}

/// Only all or none reads as 100% or 0%.
pub fn percent(share: f64) -> String {
    match share * 100.0 {
        percent if percent > 0.0 && percent < 0.95 => format!("{:.1}%", percent.max(0.1)),
        percent if percent > 99.05 && percent < 100.0 => format!("{:.1}%", percent.min(99.9)),
        percent => format!("{percent:.0}%"),
    }
}

pub fn signed(value: f64) -> String {
    let text = number(value);
    if value > 0.0 && text != "0" { format!("+{text}") } else { text }
}

/// A change in a share, in percentage points.
pub fn points(change: f64) -> String {
    signed((change * 1000.0).round() / 10.0)
}

pub fn factor(value: f64) -> String {
    if value < 0.1 { format!("{value:.3}×") } else { format!("{value:.2}×") }
}

/// The interval is left out where it would only repeat the value.
pub fn interval(estimate: Estimate, write: impl Fn(f64) -> String) -> String {
    let [value, low, high] = [estimate.value, estimate.low, estimate.high].map(write);
    if low == value && high == value { value } else { format!("{value} ({low} to {high})") }
}

/// A figure, and the interval or margin after it, which pictures draw dimmer.
pub fn split_margin(figure: &str) -> (&str, &str) {
    figure.split_at(figure.find(" (").or_else(|| figure.find(" ±")).unwrap_or(figure.len()))
}

/// At most this many characters, the last of them an ellipsis if any were cut.
pub fn shortened(text: &str, most: usize) -> String {
    if text.chars().count() <= most {
        return text.to_owned();
    }
    text.chars().take(most.saturating_sub(1)).collect::<String>().trim_end().to_owned() + "…"
}

/// The median, and the band from the 10th to the 90th percentile.
pub fn band(spread: Spread) -> String {
    if spread.p10 == spread.p90 {
        return number(spread.p50);
    }
    format!("{} ({} to {})", number(spread.p50), number(spread.p10), number(spread.p90))
}

pub fn games(runs: u64) -> String {
    format!("{} game{}", count(runs), if runs == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_about_three_digits() {
        let written = [0.0, -0.0001, 0.0126, 1.5, 20.0, 12.34, 100.0, -12_345.6].map(number);
        assert_eq!(written, ["0", "0", "0.013", "1.5", "20", "12.3", "100", "-12,346"]);
        assert_eq!([11.0 / 12.0, 0.1 + 0.2, 1_234_567.0].map(setting), ["0.91667", "0.3", "1234567"]);
        assert_eq!([0.0, 0.0001, 0.612, 0.9999, 1.0].map(percent), ["0%", "0.1%", "61%", "99.9%", "100%"]);
    }

    #[test]
    fn an_interval_that_says_nothing_is_left_out() {
        let written =
            [0.002, 0.02].map(|off| interval(Estimate { value: 0.5, low: 0.5 - off, high: 0.5 + off }, percent));
        assert_eq!(written, ["50%", "50% (48% to 52%)"]);
        assert_eq!(split_margin(&written[1]), ("50%", " (48% to 52%)"));
    }
}

//! The values of flags that several commands take.

use crate::balance::sweep::Span;

pub fn number(text: &str) -> Result<f64, String> {
    text.trim().parse().ok().filter(|value: &f64| value.is_finite()).ok_or_else(|| format!("`{text}` is not a number"))
}

pub fn count<const MOST: u64>(text: &str) -> Result<u64, String> {
    let count = text.trim().parse().ok().filter(|count| (1..=MOST).contains(count));
    count.ok_or_else(|| format!("it must be a whole number from 1 to {MOST}, in digits alone"))
}

pub fn precision(text: &str) -> Result<f64, String> {
    let within = |value: &f64| (0.0001..=0.5).contains(value);
    Some(number(text)?).filter(within).ok_or_else(|| "it must lie between 0.0001 and 0.5".into())
}

pub fn assignment(text: &str) -> Result<(String, f64), String> {
    let parts = text.split_once('=').filter(|(path, value)| !path.is_empty() && !value.is_empty());
    let (path, value) = parts.ok_or("write it as PATH=VALUE, such as scale.hp=1.2")?;
    Ok((path.trim().to_owned(), number(value)?))
}

pub fn span(text: &str) -> Result<Span, String> {
    // `1...2` would run from 1 to .2, and `1..2:5` has steps, which only a sweep takes.
    let parts = text.split_once('=').filter(|(_, range)| !range.contains("...") && !range.contains(':'));
    let parts = parts.and_then(|(path, range)| Some((path, range.split_once("..")?)));
    let (path, (from, to)) = parts.ok_or("write it as PATH=FROM..TO, such as scale.hp=0.5..2")?;
    Ok(Span { path: path.trim().to_owned(), from: number(from)?, to: number(to)? })
}

//! What is wrong with a level, and where.

use super::Place;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// No file may hold this: it is refused on loading, and the editor never lets it in.
    Invalid,
    /// The level opens, edits and saves, but cannot be played.
    Unplayable,
    Warning,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub severity: Severity,
    pub place: Place,
    /// The place as a parameter path, such as `waves.3.groups.1.count`.
    pub path: String,
    pub message: String,
}

impl Problem {
    pub fn is_error(&self) -> bool {
        self.severity != Severity::Warning
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.path, self.message)
    }
}

impl std::error::Error for Problem {}

/// The end of a message about an unknown name: the nearest known one, or nothing if none is near.
pub fn did_you_mean<S: AsRef<str>>(typed: &str, known: impl IntoIterator<Item = S>) -> String {
    // Edit distance is quadratic, and nobody mistypes a name this long.
    const LONGEST: usize = 80;
    if typed.len() > LONGEST {
        return String::new();
    }
    let typed = typed.to_lowercase();
    let allowed = typed.chars().count().div_ceil(3).max(1);
    let known = known.into_iter().filter(|name| name.as_ref().len() <= LONGEST);
    let scored = known.map(|name| (strsim::osa_distance(&typed, &name.as_ref().to_lowercase()), name));
    match scored.min_by_key(|(distance, _)| *distance) {
        Some((distance, name)) if distance <= allowed => format!("; did you mean `{}`?", name.as_ref()),
        _ => String::new(),
    }
}

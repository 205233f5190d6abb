//! Checks of a level, from what no file may hold to what is merely odd.

mod invalid;
mod standing;
mod unplayable;
mod warnings;

pub use invalid::check_id;
pub use warnings::fit::{FieldKey, Fit, fits};

use super::{Level, Place, Problem, Severity};
use std::fmt::Display;

/// A broken file can have a problem in each of a million rows, and nobody reads past the first screens.
const MOST_PROBLEMS: usize = 200;

/// What no file may hold: a number or size past its limit, a bad or repeated id, a cycle.
pub fn invalid(level: &Level) -> Vec<Problem> {
    Findings::collect(level, Severity::Invalid, invalid::find)
}

/// All that keeps the level from being played.
pub fn errors(level: &Level) -> Vec<Problem> {
    let problems = invalid(level);
    // The other checks rely on the limits to stay quick.
    if problems.is_empty() { Findings::collect(level, Severity::Unplayable, unplayable::find) } else { problems }
}

/// Those of the errors that are about where built towers and heroes stand.
pub fn standing(level: &Level) -> Vec<Problem> {
    Findings::collect(level, Severity::Unplayable, standing::find)
}

/// Errors, then warnings.
pub fn all(level: &Level) -> Vec<Problem> {
    let mut problems = errors(level);
    if problems.iter().all(|problem| problem.severity != Severity::Invalid) {
        problems.extend(Findings::collect(level, Severity::Warning, warnings::find));
    }
    problems
}

struct Findings {
    severity: Severity,
    problems: Vec<Problem>,
}

impl Findings {
    fn collect(level: &Level, severity: Severity, find: fn(&Level, &mut Self)) -> Vec<Problem> {
        let mut findings = Self { severity, problems: Vec::new() };
        find(level, &mut findings);
        findings.problems
    }

    fn is_full(&self) -> bool {
        self.problems.len() >= MOST_PROBLEMS
    }

    fn add(&mut self, place: Place, path: impl Display, message: impl Into<String>) {
        if !self.is_full() {
            self.problems.push(Problem {
                severity: self.severity,
                place,
                path: path.to_string(),
                message: message.into(),
            });
        }
    }
}

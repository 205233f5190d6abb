//! How commands print and fail. `println!` panics on a closed pipe, so commands print through here.

use crate::level::{Level, Problem, check};
use serde::Serialize;
use std::io::{self, Write};
use std::{fmt::Display, process::ExitCode};

pub type Outcome = Result<(), Failure>;

/// Anything that can be displayed converts to `Error`, so `?` works on a `String` or a `FileError`.
#[derive(Debug)]
pub enum Failure {
    /// Exit 1, with this message.
    Error(String),
    /// Exit 1. The results have already said why.
    Reported,
    /// Exit 2, with this message.
    Usage(String),
}

impl<E: Display> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Error(error.to_string())
    }
}

impl Failure {
    pub fn report(self) -> ExitCode {
        if let Self::Error(message) | Self::Usage(message) = &self {
            note(format_args!("error: {message}"));
        }
        ExitCode::from(if matches!(self, Self::Usage(_)) { 2 } else { 1 })
    }
}

/// Results, and a line break, to standard output. A reader that has stopped listening is no error.
pub fn print(text: impl Display) -> Outcome {
    match writeln!(io::stdout().lock(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(format!("cannot print: {error}").into()),
        _ => Ok(()),
    }
}

pub fn print_json(value: &impl Serialize) -> Outcome {
    print(serde_json::to_string_pretty(value)?)
}

/// A message, and a line break, to standard error.
pub fn note(text: impl Display) {
    // There is nowhere left to report a failure.
    _ = writeln!(io::stderr().lock(), "{text}");
}

/// Tells what a flag or an import has made odd about a level, such as a slow with no duration.
pub fn warn_of_new_problems(before: &Level, after: &Level) {
    let known: Vec<_> = check::all(before).iter().map(ToString::to_string).collect();
    let is_news = |problem: &Problem| problem.is_error() || !known.contains(&problem.to_string());
    for problem in check::all(after).into_iter().filter(is_news).take(10) {
        let effect = if problem.is_error() { "the level cannot be played yet: " } else { "" };
        note(format_args!("warning: {effect}{problem}"));
    }
}

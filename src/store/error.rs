//! Why a file could not be read or written.

use crate::format::Fault;
use std::path::{Path, PathBuf};
use std::{fmt, io};

/// One thing wrong with a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub file: PathBuf,
    pub line: Option<usize>,
    pub message: String,
}

impl Finding {
    /// `file:line`, which editors and terminals turn into a link.
    pub fn location(&self) -> String {
        match self.line {
            Some(line) => format!("{}:{line}", self.file.display()),
            None => self.file.display().to_string(),
        }
    }
}

/// Prints as `file:line: cause`, one finding a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileError {
    /// Never empty.
    pub findings: Vec<Finding>,
}

impl FileError {
    pub fn new(file: &Path, fault: impl Into<Fault>) -> Self {
        let Fault { line, message } = fault.into();
        Self { findings: vec![Finding { file: file.to_owned(), line, message }] }
    }

    pub(super) fn io(file: &Path, verb: &str, error: &io::Error) -> Self {
        let cause = match error.kind() {
            io::ErrorKind::NotFound => "there is no such file".into(),
            io::ErrorKind::IsADirectory => "it is a folder; give the name of a file".into(),
            io::ErrorKind::NotADirectory => "a part of its path is a file, not a folder".into(),
            io::ErrorKind::Other => error.to_string(),
            kind => kind.to_string(),
        };
        Self::new(file, format!("cannot be {verb}: {cause}"))
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = self.findings.iter().map(|finding| format!("{}: {}", finding.location(), finding.message));
        f.write_str(&lines.collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for FileError {}

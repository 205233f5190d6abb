//! What is wrong with a file's content, and on which line.

use std::{borrow::Cow, fmt};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// Counted from 1.
    pub line: Option<usize>,
    pub message: String,
}

impl Fault {
    pub fn on_line(line: usize, message: impl Into<String>) -> Self {
        Self { line: Some(line), message: message.into() }
    }

    pub(super) fn at_offset(text: &str, offset: usize, message: impl Into<String>) -> Self {
        Self::on_line(line_of(text, offset), message)
    }
}

impl From<String> for Fault {
    fn from(message: String) -> Self {
        Self { line: None, message }
    }
}

impl From<&str> for Fault {
    fn from(message: &str) -> Self {
        message.to_owned().into()
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

pub(super) fn line_of(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// The start of a user's text, short and plain enough to quote in a message.
pub(super) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    let start = text.chars().take(LONGEST).map(|symbol| if symbol.is_control() { ' ' } else { symbol });
    start.chain(text.chars().nth(LONGEST).map(|_| '…')).collect()
}

/// UTF-8, or whatever a byte-order mark names.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Fault> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    match text.find(|symbol| symbol == '\0' || (malformed && symbol == char::REPLACEMENT_CHARACTER)) {
        Some(offset) => Err(Fault::at_offset(&text, offset, "this is not UTF-8 text; save the file as UTF-8")),
        None => Ok(text),
    }
}

pub(super) fn parse_json<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, Fault> {
    serde_json::from_str(text).map_err(|error| {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let cause = match cause.rsplit_once(", expected ") {
            Some((found, "usize" | "u32" | "u64" | "i32")) => format!("{}, expected a whole number", excerpt(found)),
            Some((found, "f64")) => format!("{}, expected a number", excerpt(found)),
            _ => excerpt(cause),
        };
        Fault::on_line(error.line(), format!("the JSON cannot be read at column {}: {cause}", error.column()))
    })
}

/// JSON of no known shape. A value takes many times its text in memory, so they are counted first.
pub(super) fn json_value(text: &str) -> Result<serde_json::Value, Fault> {
    const MOST_VALUES: usize = 1_000_000;
    if text.bytes().filter(|byte| matches!(byte, b',' | b'[' | b'{')).count() > MOST_VALUES {
        return Err(format!("the file has more JSON values than the limit of {MOST_VALUES}").into());
    }
    parse_json(text)
}

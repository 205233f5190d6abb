//! The parser's errors, put in a designer's words.

use super::tokens::{self, Kind, Token};
use crate::format::{Fault, fault::excerpt};
use crate::level::did_you_mean;
use ron::error::{Error, Position, SpannedError};

pub fn explain(text: &str, error: &SpannedError) -> Fault {
    let line = error.span.end.line;
    let message = match &error.code {
        Error::NoSuchStructField { expected, found, .. } => unknown("field", found, expected),
        Error::NoSuchEnumVariant { expected, found, .. } => unknown("choice", found, expected),
        Error::MissingStructField { field: "version", .. } => return super::super::files::NO_VERSION.into(),
        Error::MissingStructField { field, .. } => format!("the field `{field}` is missing"),
        Error::DuplicateStructField { field, .. } => format!("the field `{field}` is repeated"),
        Error::Message(message) => message.clone(),
        code => return syntax(text, offset_of(text, error.span.end), code),
    };
    Fault::on_line(line, message)
}

fn unknown(what: &str, found: &str, known: &[&str]) -> String {
    let hint = did_you_mean(found, known);
    let hint = if hint.is_empty() { format!("; the {what}s here are {}", known.join(", ")) } else { hint };
    format!("unknown {what} `{}`{hint}", excerpt(found))
}

fn offset_of(text: &str, position: Position) -> usize {
    let line_start: usize = text.split_inclusive('\n').take(position.line.saturating_sub(1)).map(str::len).sum();
    line_start + text[line_start..].chars().take(position.col.saturating_sub(1)).map(char::len_utf8).sum::<usize>()
}

/// The tokens around the place where the parser stopped.
#[derive(Default)]
struct Surroundings<'a> {
    field: &'a str,
    before: Option<Token<'a>>,
    at: Option<Token<'a>>,
    unclosed: Vec<Token<'a>>,
}

fn surroundings(text: &str, offset: usize) -> Surroundings<'_> {
    let (mut around, mut fields) = (Surroundings::default(), Vec::new());
    for token in tokens::from(text, 0) {
        if token.end() > offset {
            around.at = Some(token);
            break;
        }
        match token.kind {
            Kind::Colon => around.field = around.before.map_or("", |key| key.text.trim_matches('"')),
            Kind::Open => {
                around.unclosed.push(token);
                fields.push(around.field);
            }
            Kind::Close => {
                around.unclosed.pop();
                around.field = fields.pop().unwrap_or_default();
            }
            _ => {}
        }
        around.before = Some(token);
    }
    around
}

fn syntax(text: &str, offset: usize, code: &Error) -> Fault {
    let Surroundings { field, before, at, unclosed } = surroundings(text, offset);
    let field = excerpt(field);
    let fault = |token: Token, message: String| Fault::at_offset(text, token.start, message);
    // The parser stops inside a number that is not whole, and just after one that is too large.
    let touched = at.filter(|token| token.start < offset).or(before.filter(|_| *code == Error::IntegerOutOfBounds));
    if let Some((token, number)) = touched.and_then(|token| Some((token, token.number()?))) {
        let cause = match number {
            ..0.0 if *code == Error::IntegerOutOfBounds => "may not be negative",
            _ if number.fract() != 0.0 => "must be a whole number",
            _ => "is past its limit",
        };
        return fault(token, format!("`{field}` {cause}: {}", excerpt(token.text)));
    }
    let Some(at) = at else {
        return match unclosed.last() {
            Some(&open) => fault(open, format!("the file ends before this `{}` is closed", open.text)),
            None => Fault::at_offset(text, offset, code.to_string()),
        };
    };
    let found = excerpt(at.text);
    let wanted = match code {
        Error::ExpectedInteger | Error::InvalidIntegerDigit { .. } => "a whole number",
        Error::ExpectedFloat => "a number",
        Error::ExpectedBoolean => "`true` or `false`",
        Error::ExpectedString if at.number().is_some() && unclosed.last().is_some_and(|open| open.text == "{") => {
            return fault(
                at,
                format!("expected a name in quotes after `{field}`, not `{found}`; decimals take a point"),
            );
        }
        Error::ExpectedString => "text in straight double quotes",
        Error::ExpectedArray => "a list in `[…]`",
        Error::ExpectedMap => "a map such as `{\"name\": 1}`",
        Error::ExpectedStructLike | Error::ExpectedNamedStructLike(_) => "values in `(…)`",
        Error::ExpectedIdentifier if at.kind == Kind::Text => {
            return fault(at, format!("{found} is a name here, so write it without quotes"));
        }
        Error::ExpectedIdentifier | Error::SuggestRawIdentifier(_) | Error::ExpectedMapColon
            if before.is_some_and(|token| token.number().is_some()) || at.number().is_some() =>
        {
            return fault(at, format!("expected a field after `{field}`, not `{found}`; decimals take a point"));
        }
        Error::ExpectedComma | Error::ExpectedStructLikeEnd | Error::ExpectedArrayEnd | Error::ExpectedMapEnd => {
            return match (at.kind, unclosed.last()) {
                (Kind::Close, Some(open)) => {
                    fault(at, format!("`{found}` does not close the `{}` before it", open.text))
                }
                _ => fault(before.unwrap_or(at), format!("a comma or closing bracket is missing before `{found}`")),
            };
        }
        Error::TrailingCharacters => return fault(at, format!("`{found}` stands after the last closing bracket")),
        _ => return fault(at, format!("{}, at `{found}`", excerpt(&code.to_string()))),
    };
    fault(at, format!("`{field}` takes {wanted}, not `{found}`"))
}

//! Finds fields and rows in RON text without reading their values.

use super::tokens::{self, Kind, Token};
use crate::format::fault::line_of;

/// A field of a struct, an entry of a map, or an element of a list.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pub key: Option<Token<'a>>,
    /// The value's first token.
    pub value: Token<'a>,
    /// Where the value's last token ends.
    pub end: usize,
}

impl Entry<'_> {
    pub fn start(&self) -> usize {
        self.key.unwrap_or(self.value).start
    }

    pub fn is(&self, name: &str) -> bool {
        self.key.is_some_and(|key| key.content() == name)
    }
}

/// The outermost value's first token, past any `#![enable(…)]`.
pub(super) fn root(text: &str) -> Option<Token<'_>> {
    let mut tokens = tokens::from(text, 0);
    loop {
        let token = tokens.next()?;
        if !token.text.starts_with('#') {
            return Some(token);
        }
        tokens.find(|token| token.text == "]")?;
    }
}

/// The outermost value, which runs to the last token.
pub(super) fn document(text: &str) -> Option<Entry<'_>> {
    let value = root(text)?;
    Some(Entry { key: None, value, end: tokens::from(text, value.start).last()?.end() })
}

/// The opening bracket of the value that starts with this token, if it has one.
pub(super) fn bracket<'a>(text: &'a str, value: Token<'a>) -> Option<Token<'a>> {
    let first = if value.kind == Kind::Word { tokens::from(text, value.end()).next()? } else { value };
    (first.kind == Kind::Open).then_some(first)
}

/// What stands directly inside the brackets of the value that starts with this token.
pub(super) fn entries<'a>(text: &'a str, value: Token<'a>) -> impl Iterator<Item = Entry<'a>> {
    let bracket = bracket(text, value);
    let (mut tokens, mut open) = (tokens::from(text, bracket.unwrap_or(value).end()).peekable(), bracket.is_some());
    std::iter::from_fn(move || {
        let first = tokens.next().filter(|token| open && token.kind != Kind::Close)?;
        let (key, value) = match tokens.next_if(|token| token.kind == Kind::Colon) {
            Some(_) => (Some(first), tokens.next()?),
            None => (None, first),
        };
        let (mut depth, mut end) = (usize::from(value.kind == Kind::Open), value.end());
        for token in tokens.by_ref() {
            match (token.kind, depth) {
                (Kind::Comma, 0) => break,
                (Kind::Close, 0) => {
                    open = false;
                    break;
                }
                (Kind::Open, _) => depth += 1,
                (Kind::Close, _) => depth -= 1,
                _ => {}
            }
            end = token.end();
        }
        Some(Entry { key, value, end })
    })
}

/// The text of the value at a path, as [`line`] takes it.
pub fn value<'a, 'p>(text: &'a str, path: impl IntoIterator<Item = &'p str>) -> Option<&'a str> {
    let entry = path.into_iter().try_fold(document(text)?, |entry, part| child(text, entry.value, part))?;
    Some(&text[entry.value.start..entry.end])
}

/// The names of the outermost fields.
pub fn field_names(text: &str) -> impl Iterator<Item = &str> {
    root(text).into_iter().flat_map(|root| entries(text, root)).filter_map(|entry| Some(entry.key?.text))
}

/// The line of a path such as `["towers", "archer", "cost"]`, or of as much of it as the text spells out.
/// A row goes by its `id` if it has one, and otherwise by its number from 1.
pub fn line<'a>(text: &str, path: impl IntoIterator<Item = &'a str>) -> Option<usize> {
    let (mut value, mut found) = (root(text)?, None);
    for part in path {
        let Some(entry) = child(text, value, part) else { break };
        value = entry.value;
        found = Some(entry.start());
    }
    found.map(|offset| line_of(text, offset))
}

fn child<'a>(text: &'a str, value: Token<'a>, part: &str) -> Option<Entry<'a>> {
    if entries(text, value).next()?.key.is_some() {
        return entries(text, value).find(|entry| entry.is(part));
    }
    let rows = entries(text, value).zip(1_usize..);
    let mut named = rows.filter(|(row, number)| match entries(text, row.value).find(|field| field.is("id")) {
        Some(id) => id.value.content() == part,
        None => part.parse() == Ok(*number),
    });
    // Where an id is repeated, the second use is the fault.
    let first = named.next()?;
    Some(named.next().unwrap_or(first).0)
}

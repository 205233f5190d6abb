//! RON text cut into tokens, for what the `ron` crate does not tell: comments, positions and repeated keys.
//! It accepts any text, and leaves it to that crate to judge the grammar.

use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Open,
    Close,
    Comma,
    Colon,
    Text,
    /// A name, a number, or a stray symbol.
    Word,
    Comment,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub start: usize,
    pub text: &'a str,
}

impl<'a> Token<'a> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// A word as it stands, or a string without its quotes and escapes.
    pub fn content(&self) -> Cow<'a, str> {
        match self.text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(plain) if !plain.contains('\\') => plain.into(),
            _ if self.kind == Kind::Text => ron::from_str::<String>(self.text).map_or(self.text.into(), Cow::Owned),
            _ => self.text.into(),
        }
    }

    pub fn number(&self) -> Option<f64> {
        let digits: Cow<str> =
            if self.text.contains('_') { self.text.replace('_', "").into() } else { self.text.into() };
        digits.parse().ok()
    }
}

/// The tokens from an offset on, comments left out.
pub fn from(text: &str, offset: usize) -> impl Iterator<Item = Token<'_>> + Clone {
    with_comments(text, offset).filter(|token| token.kind != Kind::Comment)
}

pub fn with_comments(text: &str, mut offset: usize) -> impl Iterator<Item = Token<'_>> + Clone {
    std::iter::from_fn(move || {
        let rest = text[offset..].trim_start();
        let (kind, length) = match rest.as_bytes() {
            [] => return None,
            [b'(' | b'[' | b'{', ..] => (Kind::Open, 1),
            [b')' | b']' | b'}', ..] => (Kind::Close, 1),
            [b',', ..] => (Kind::Comma, 1),
            [b':', ..] => (Kind::Colon, 1),
            [b'/', b'/', ..] => (Kind::Comment, rest.find('\n').unwrap_or(rest.len())),
            [b'/', b'*', ..] => (Kind::Comment, block_comment_length(rest.as_bytes())),
            [b'"', ..] => (Kind::Text, string_length(rest.as_bytes())),
            _ => raw_string_length(rest).map_or_else(|| (Kind::Word, word_length(rest)), |length| (Kind::Text, length)),
        };
        let start = text.len() - rest.len();
        offset = start + length;
        Some(Token { kind, start, text: &rest[..length] })
    })
}

fn word_length(text: &str) -> usize {
    let ends_word = |symbol: char| symbol.is_whitespace() || "()[]{},:/\"".contains(symbol);
    text.find(ends_word).unwrap_or(text.len()).max(1)
}

fn string_length(bytes: &[u8]) -> usize {
    let mut index = 1;
    while let Some(&byte) = bytes.get(index) {
        if byte == b'"' {
            return index + 1;
        }
        index += if byte == b'\\' { 2 } else { 1 };
    }
    bytes.len()
}

fn raw_string_length(text: &str) -> Option<usize> {
    let fenced = text.strip_prefix('r')?;
    let body = fenced.trim_start_matches('#').strip_prefix('"')?;
    let closing = format!("\"{}", &fenced[..fenced.len() - body.len() - 1]);
    Some(body.find(&closing).map_or(text.len(), |end| text.len() - body.len() + end + closing.len()))
}

fn block_comment_length(bytes: &[u8]) -> usize {
    let (mut index, mut depth) = (2, 1);
    while depth > 0 && index < bytes.len() {
        match bytes[index..] {
            [b'/', b'*', ..] => (index, depth) = (index + 2, depth + 1),
            [b'*', b'/', ..] => (index, depth) = (index + 2, depth - 1),
            _ => index += 1,
        }
    }
    index
}

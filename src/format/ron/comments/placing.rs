//! Which row or field each comment belongs to.

use crate::format::ron::outline::{self, Entry};
use crate::format::ron::tokens::{self, Kind, Token};
use std::collections::BTreeMap;
use std::ops::Range;

/// No file nests its fields deeper, and a text that does must not exhaust the stack.
const DEEPEST_FIELD: usize = 8;

/// Where a comment stands, as seen from its row or field.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Above,
    Before,
    After,
    /// At the end of the entry's first line.
    FirstLine,
    /// At the end of the last of its several lines.
    LastLine,
}

impl Place {
    pub fn needs_a_line(self) -> bool {
        !matches!(self, Self::Before | Self::After)
    }
}

#[derive(Clone)]
pub struct Comment {
    pub text: String,
    pub place: Place,
    /// Whether one comes before it, and after it.
    pub blank_lines: [bool; 2],
}

/// What stands inside a pair of brackets.
pub struct Contents<'a> {
    pub entries: Vec<(Entry<'a>, Vec<Comment>)>,
    /// On lines of their own, below the last entry.
    pub last: Vec<Comment>,
}

/// One comment, or several in a row on one line.
struct Found<'a> {
    span: Range<usize>,
    /// The tokens on either side, each if it is on the same line.
    previous: Option<Token<'a>>,
    next: Option<Token<'a>>,
}

/// A text that hands out each of its comments once.
pub struct OldText<'a> {
    pub text: &'a str,
    unclaimed: BTreeMap<usize, Found<'a>>,
}

impl<'a> OldText<'a> {
    pub fn new(text: &'a str) -> Self {
        let (mut found, mut previous) = (Vec::<Found>::new(), None::<Token>);
        for token in tokens::with_comments(text, 0) {
            let neighbour = previous.replace(token).filter(|it| !text[it.end()..token.start].contains('\n'));
            let run = found.last_mut().filter(|_| neighbour.is_some_and(|it| it.kind == Kind::Comment));
            match (token.kind, run) {
                (Kind::Comment, Some(run)) => run.span.end = token.end(),
                (Kind::Comment, None) => {
                    found.push(Found { span: token.start..token.end(), previous: neighbour, next: None });
                }
                (_, Some(run)) => run.next = Some(token),
                (_, None) => {}
            }
        }
        // A `/*` that is never closed would swallow what came after it.
        found.pop_if(|last| tokens::from(&format!("{}\n,", &text[last.span.clone()]), 0).next().is_none());
        Self { text, unclaimed: found.into_iter().map(|found| (found.span.start, found)).collect() }
    }

    /// `None` for a text with no comment to carry.
    pub fn document(&self) -> Option<Entry<'a>> {
        self.unclaimed.first_key_value().and_then(|_| outline::document(self.text))
    }

    pub fn has_comments_in(&self, entry: Entry) -> bool {
        self.unclaimed.range(entry.start()..entry.end).next().is_some()
    }

    pub fn around(&mut self, document: Entry<'a>) -> Contents<'a> {
        self.among([document], 0..self.text.len(), false)
    }

    pub fn inside(&mut self, entry: Entry<'a>) -> Contents<'a> {
        let is_list = outline::bracket(self.text, entry.value).is_some_and(|bracket| bracket.text == "[");
        self.among(outline::entries(self.text, entry.value), entry.start()..entry.end, is_list)
    }

    fn among(&mut self, entries: impl IntoIterator<Item = Entry<'a>>, span: Range<usize>, rows: bool) -> Contents<'a> {
        let (mut contents, mut from) = (Contents { entries: Vec::new(), last: Vec::new() }, span.start);
        for entry in entries {
            let mut comments = self.in_gap(from..entry.start(), contents.entries.last_mut());
            comments.extend(self.at_head(entry, rows));
            contents.entries.push((entry, comments));
            from = entry.end;
        }
        contents.last = self.in_gap(from..span.end.max(from), contents.entries.last_mut());
        contents
    }

    fn claim(&mut self, span: Range<usize>) -> Vec<Found<'a>> {
        self.unclaimed.extract_if(span, |_, _| true).map(|(_, found)| found).collect()
    }

    fn comment(&self, found: &Found, place: Place) -> Comment {
        let (before, after) = (&self.text[..found.span.start], &self.text[found.span.end..]);
        let spaces = [&before[before.trim_end().len()..], &after[..after.len() - after.trim_start().len()]];
        let blank_lines = spaces.map(|space| space.matches('\n').nth(1).is_some());
        Comment { text: self.text[found.span.clone()].trim_end().to_owned(), place, blank_lines }
    }

    /// Gives the entry before a gap its comments, and returns the rest, which belong to what follows.
    fn in_gap(&mut self, gap: Range<usize>, mut earlier: Option<&mut (Entry<'a>, Vec<Comment>)>) -> Vec<Comment> {
        let mut rest = Vec::new();
        for found in self.claim(gap) {
            let leads = found.next.is_some_and(|next| !matches!(next.kind, Kind::Comma | Kind::Close));
            match earlier.as_mut().filter(|_| found.previous.is_some() && !leads) {
                Some((entry, comments)) => {
                    let place = match found.next {
                        Some(_) => Place::After,
                        None if self.text[entry.start()..entry.end].contains('\n') => Place::LastLine,
                        None => Place::FirstLine,
                    };
                    comments.push(self.comment(&found, place));
                }
                None => rest.push(self.comment(&found, if leads { Place::Before } else { Place::Above })),
            }
        }
        rest
    }

    /// The comments between an entry's key and its value, and one that follows its opening bracket. A row's first line
    /// may end in the bracket of an inner list, and a comment there is still about the row.
    fn at_head(&mut self, entry: Entry<'a>, is_row: bool) -> Vec<Comment> {
        let body = outline::bracket(self.text, entry.value).unwrap_or(entry.value).start.min(entry.end);
        let mut found = self.claim(entry.start()..body);
        let ends_first_line = |&(&start, comment): &(&usize, &Found)| {
            let line = &self.text[body..start];
            let follows_bracket = comment.previous.is_some_and(|token| token.kind == Kind::Open);
            follows_bracket && comment.next.is_none() && !line.contains('\n') && (is_row || !line.contains(':'))
        };
        let mut on_line = self.unclaimed.range(body..entry.end).filter(|(_, comment)| comment.next.is_none());
        let start = on_line.next().filter(ends_first_line).map(|(&start, _)| start);
        found.extend(start.and_then(|start| self.unclaimed.remove(&start)));
        let place = |found: &Found| if found.next.is_some() { Place::After } else { Place::FirstLine };
        found.iter().map(|found| self.comment(found, place(found))).collect()
    }

    /// A field that has its default is not written, but its row is still there. So its comments stay, and name it.
    pub fn of_missing_field(&mut self, entry: Entry<'a>, mut comments: Vec<Comment>, outer: &[&str]) -> Vec<Comment> {
        let Some(key) = entry.key.filter(|_| outer.len() < DEEPEST_FIELD) else { return Vec::new() };
        let name = key.content().replace(['/', '*', '\n'], " ");
        let path = [outer, &[&name]].concat();
        let contents = self.has_comments_in(entry).then(|| self.inside(entry));
        let Contents { entries, last } = contents.unwrap_or(Contents { entries: Vec::new(), last: Vec::new() });
        comments.extend(last);
        comments.iter_mut().for_each(|comment| comment.place = Place::Above);
        if let Some(first) = comments.first_mut() {
            first.text.insert_str(0, &format!("/* {} */ ", path.join(".")));
        }
        for (inner, own) in entries {
            comments.extend(self.of_missing_field(inner, own, &path));
        }
        comments
    }
}

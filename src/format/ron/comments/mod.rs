//! Carries the comments of a file over to the text that replaces it.
//!
//! It works on the two texts alone, so it knows no table or field, and a new one needs nothing here.

mod matching;
mod placing;
#[cfg(test)]
mod tests;

use super::layout::INDENT;
use super::outline::{self, Entry};
use super::tokens::{self, Kind};
use placing::{Comment, Contents, OldText, Place};
use std::collections::HashMap;

/// `new`, as [`write()`](super::write) gave it, with each comment of `old` by the row or field that it belonged to.
/// Those of rows that are gone are left out. `old` may be any text.
pub fn carry(old: &str, new: &str) -> String {
    let old = old.replace("\r\n", "\n");
    let mut old = OldText::new(&old);
    let Some((before, after)) = old.document().zip(outline::document(new)) else { return new.to_owned() };
    let Contents { mut entries, last } = old.around(before);
    let comments = entries.pop().map(|(_, comments)| comments).unwrap_or_default();
    let mut page = Page { old, new, text: String::new(), line_end: Vec::new(), depth: 0, added_depth: 0 };
    page.entry(Some(before), after, &comments, Some(""));
    last.iter().for_each(|comment| page.own_line(comment));
    page.new_line();
    page.text.trim().to_owned() + "\n"
}

/// How many comments of `old` are not in `new`.
pub fn lost(old: &str, new: &str) -> usize {
    fn comments(text: &str) -> impl Iterator<Item = String> {
        let comments = tokens::with_comments(text, 0).filter(|token| token.kind == Kind::Comment);
        comments.map(|token| token.text.trim_end().replace("\r\n", "\n"))
    }
    let mut counts = HashMap::<_, usize>::new();
    comments(old).for_each(|comment| *counts.entry(comment).or_default() += 1);
    for comment in comments(new) {
        counts.entry(comment).and_modify(|count| *count = count.saturating_sub(1));
    }
    counts.values().sum()
}

/// The new text, being written out again with comments.
struct Page<'a> {
    old: OldText<'a>,
    new: &'a str,
    text: String,
    /// Comments that wait for the end of the present line.
    line_end: Vec<String>,
    depth: usize,
    /// How much of the depth comes from brackets that `new` has on one line.
    added_depth: usize,
}

impl<'a> Page<'a> {
    /// With an `ending`, such as a comma, the entry stands on lines of its own.
    fn entry(&mut self, old: Option<Entry<'a>>, new: Entry<'a>, comments: &[Comment], ending: Option<&str>) {
        let at = |place| comments.iter().filter(move |comment| comment.place == place);
        at(Place::Above).for_each(|comment| self.own_line(comment));
        if ending.is_some() {
            self.new_line();
        }
        at(Place::Before).for_each(|comment| self.text.extend([&comment.text, " "]));
        self.line_end.extend(at(Place::FirstLine).map(|comment| comment.text.clone()));
        match old.filter(|&old| self.old.has_comments_in(old)) {
            Some(old) => self.contents(old, new),
            None => self.copy(new.start(), new.end),
        }
        at(Place::After).for_each(|comment| self.text.extend([" ", &comment.text]));
        self.text.extend(ending);
        self.line_end.extend(at(Place::LastLine).map(|comment| comment.text.clone()));
    }

    fn contents(&mut self, old: Entry<'a>, new: Entry<'a>) {
        let Some(bracket) = outline::bracket(self.new, new.value) else { return self.copy(new.start(), new.end) };
        let entries: Vec<_> = outline::entries(self.new, new.value).collect();
        let (partners, last) = self.share_out(old, &entries, bracket.text);
        let had_lines = self.new[bracket.end()..].starts_with('\n');
        let mut comments = partners.iter().flat_map(|(_, comments)| comments);
        let has_lines = had_lines || !last.is_empty() || comments.any(|comment| comment.place.needs_a_line());
        let (deeper, added) = (usize::from(has_lines), usize::from(has_lines && !had_lines));

        self.copy(new.start(), bracket.end());
        (self.depth, self.added_depth) = (self.depth + deeper, self.added_depth + added);
        for (index, (&entry, (partner, comments))) in entries.iter().zip(&partners).enumerate() {
            self.text.push_str(if index > 0 && !has_lines { ", " } else { "" });
            self.entry(*partner, entry, comments, has_lines.then_some(","));
        }
        last.iter().for_each(|comment| self.own_line(comment));
        (self.depth, self.added_depth) = (self.depth - deeper, self.added_depth - added);
        if has_lines {
            self.new_line();
        }
        self.copy(new.end - 1, new.end);
    }

    /// For each new entry, the old one that it was and its comments. Then the comments that follow them all.
    fn share_out(&mut self, old: Entry<'a>, new: &[Entry<'a>], bracket: &str) -> (Vec<Partner<'a>>, Vec<Comment>) {
        let Contents { entries, last } = self.old.inside(old);
        let before: Vec<_> = entries.iter().map(|(entry, _)| *entry).collect();
        let places = matching::places((self.old.text, &before), (self.new, new), bracket);
        let (mut partners, mut strays) = (vec![(None, Vec::new()); new.len()], Vec::new());
        for ((entry, comments), place) in entries.into_iter().zip(places) {
            match place {
                Some(index) => partners[index] = (Some(entry), strays.drain(..).chain(comments).collect()),
                None => strays.extend(self.old.of_missing_field(entry, comments, &[])),
            }
        }
        strays.extend(last);
        (partners, strays)
    }

    fn copy(&mut self, from: usize, to: usize) {
        for (index, line) in self.new[from..to].split('\n').enumerate() {
            if index > 0 {
                self.end_line();
                self.text.push_str(&INDENT.repeat(self.added_depth));
            }
            self.text.push_str(line);
        }
    }

    fn own_line(&mut self, comment: &Comment) {
        if comment.blank_lines[0] && !self.text.ends_with('\n') {
            self.end_line();
        }
        self.new_line();
        self.text.push_str(&comment.text);
        if comment.blank_lines[1] {
            self.end_line();
        }
    }

    fn new_line(&mut self) {
        self.end_line();
        self.text.push_str(&INDENT.repeat(self.depth));
    }

    fn end_line(&mut self) {
        // A `//` would swallow a second comment on its line.
        let separator = format!("\n{}", INDENT.repeat(self.depth));
        for (index, comment) in self.line_end.drain(..).enumerate() {
            self.text.extend([if index == 0 { " " } else { &separator }, &comment]);
        }
        self.text.push('\n');
    }
}

type Partner<'a> = (Option<Entry<'a>>, Vec<Comment>);

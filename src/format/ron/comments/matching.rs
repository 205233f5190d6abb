//! Finds the fields and rows of an old text again in a new one, after edits, renames and reordering.

use crate::format::ron::outline::{self, Entry};
use crate::format::ron::tokens::{self, Kind};
use std::borrow::Cow;
use std::collections::{HashMap, VecDeque};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

/// In a long list with many changed rows, each is compared only with those near it, so that this many pairs suffice.
const MOST_COMPARISONS: usize = 200_000;
/// The share of its values that a row must keep to be known anywhere in its list.
const KEPT_WHEN_MOVED: f64 = 0.5;
/// The share that a row with a new id must keep to be known in its old place. With less, it is another row.
const KEPT_WHEN_RENAMED: f64 = 0.33;

/// A text, and the entries inside one pair of its brackets.
type Side<'a> = (&'a str, &'a [Entry<'a>]);

/// For each old entry, its index among the new ones. `bracket` is the one that opens those.
pub fn places(old: Side, new: Side, bracket: &str) -> Vec<Option<usize>> {
    let mut pairs = Pairs { places: vec![None; old.1.len()], is_taken: vec![false; new.1.len()] };
    if bracket == "[" {
        let [old, new] = [old, new].map(|(text, rows)| rows.iter().map(|&row| Row::of(text, row)).collect::<Vec<_>>());
        pair_rows(&mut pairs, &old, &new);
        return pairs.places;
    }
    let name = |(index, entry): (usize, &Entry)| entry.key.map_or(index.to_string(), |key| key.content().into_owned());
    let [old_names, new_names] = [old, new].map(|side| side.1.iter().enumerate().map(name).collect::<Vec<_>>());
    pairs.join_equal(&old_names, &new_names, Some);
    if bracket == "{" {
        // A map's keys are the designer's own words, and can be renamed.
        let [old, new] = [old, new].map(|(text, all)| all.iter().map(|&it| Row::of(text, it)).collect::<Vec<_>>());
        pairs.join_equal(&old, &new, |row| Some(&row.values));
    }
    pairs.places
}

/// From the surest sign to the least sure.
fn pair_rows(pairs: &mut Pairs, old: &[Row], new: &[Row]) {
    pairs.join_equal(old, new, |row| row.id.as_ref());
    if is_edited_in_place(old, new) {
        return (0..old.len()).for_each(|index| pairs.join(index, index));
    }
    // Rows may be alike, so those at the ends that did not move go first.
    let is_same = |&(from, to): &(usize, usize)| old[from].values == new[to].values;
    // A copy of a row comes after the row.
    let is_copy = |&(from, to): &(usize, usize)| {
        to > from && is_same(&(from, to - 1)) && !(from > 0 && is_same(&(from - 1, to - 1)))
    };
    let first = (0..old.len()).zip(0..new.len()).take_while(is_same);
    let last = (0..old.len()).rev().zip((0..new.len()).rev()).take_while(|pair| is_same(pair) && !is_copy(pair));
    first.chain(last).for_each(|(from, to)| pairs.join(from, to));
    pairs.join_equal(old, new, |row| Some(&row.values));
    pair_similar(pairs, old, new);
    // What is left was rewritten where it stood, if a new row follows the same neighbour.
    for (from, row) in old.iter().enumerate() {
        let place = from.checked_sub(1).map_or(Some(0), |above| pairs.places[above].map(|place| place + 1));
        let is_it = |&to: &usize| to < new.len() && (row.id.is_none() || row.kept_in(&new[to]) >= KEPT_WHEN_RENAMED);
        place.filter(is_it).into_iter().for_each(|to| pairs.join(from, to));
    }
}

/// Whether one new value in each row explains the new list, and reordering does not. A row that then equals another's
/// old self, as rows of a map often do, has not moved.
fn is_edited_in_place(old: &[Row], new: &[Row]) -> bool {
    fn sorted<'a>(rows: &'a [Row]) -> Vec<&'a [u64]> {
        let mut all: Vec<_> = rows.iter().map(|row| &row.values[..]).collect();
        all.sort_unstable();
        all
    }
    let is_small_edit = |(old, new): (&Row, &Row)| {
        let changed = old.values.len().max(new.values.len()) - old.shared_with(new);
        old.id == new.id && old.text_length == new.text_length && changed <= 1
    };
    old.len() == new.len() && old.iter().zip(new).all(is_small_edit) && sorted(old) != sorted(new)
}

fn pair_similar(pairs: &mut Pairs, old: &[Row], new: &[Row]) {
    let sources: Vec<_> = (0..old.len()).filter(|&from| pairs.places[from].is_none()).collect();
    let targets: Vec<_> = (0..new.len()).filter(|&to| !pairs.is_taken[to]).collect();
    let (reach, mut candidates) = (1 + MOST_COMPARISONS / sources.len().max(1) / 2, Vec::new());
    for (rank, &from) in sources.iter().enumerate() {
        for &to in targets.iter().take(rank + reach).skip(rank.saturating_sub(reach)) {
            let (before, after) = (&old[from], &new[to]);
            if before.kept_in(after) >= KEPT_WHEN_MOVED {
                let likeness = before.shared_with(after) as f64 / (before.values.len() + after.values.len()) as f64;
                let has_stayed = sources.len() == targets.len() && targets[rank] == to;
                candidates.push((likeness, has_stayed, from, to));
            }
        }
    }
    // The sort is stable, so equally good pairs keep their order.
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
    candidates.into_iter().for_each(|(_, _, from, to)| pairs.join(from, to));
}

struct Pairs {
    places: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Pairs {
    /// Does nothing if either has a partner.
    fn join(&mut self, from: usize, to: usize) {
        if self.places[from].is_none() && !self.is_taken[to] {
            (self.places[from], self.is_taken[to]) = (Some(to), true);
        }
    }

    fn join_equal<'a, T, K: Hash + Eq>(&mut self, old: &'a [T], new: &'a [T], key: impl Fn(&'a T) -> Option<K>) {
        let mut waiting = HashMap::<_, VecDeque<_>>::new();
        for (to, item) in new.iter().enumerate().filter(|(to, _)| !self.is_taken[*to]) {
            key(item).into_iter().for_each(|key| waiting.entry(key).or_default().push_back(to));
        }
        for (from, item) in old.iter().enumerate() {
            let key = key(item).filter(|_| self.places[from].is_none());
            if let Some(to) = key.and_then(|key| waiting.get_mut(&key)?.pop_front()) {
                self.join(from, to);
            }
        }
    }
}

/// What a row holds, however it is spaced and its fields are ordered.
struct Row<'a> {
    id: Option<Cow<'a, str>>,
    /// A hash of each number, string and word together with the field that holds it. Sorted.
    values: Vec<u64>,
    /// For a row that is one string.
    text_length: Option<usize>,
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

impl<'a> Row<'a> {
    fn of(text: &'a str, row: Entry<'a>) -> Self {
        let mut tokens = tokens::from(&text[..row.end], row.value.start).peekable();
        // For each open bracket: the hash of its path, and whether its items are told apart by their order.
        let (mut values, mut scopes, mut field) = (Vec::new(), Vec::new(), 0);
        while let Some(token) = tokens.next() {
            match (token.kind, tokens.peek().map(|next| next.kind)) {
                (Kind::Open, _) => scopes.push((field, token.text == "(")),
                (Kind::Close, _) => field = scopes.pop().map_or(0, |(path, _)| path),
                (Kind::Comma, _) if scopes.last().is_some_and(|scope| scope.1) => field = hash(field),
                (Kind::Comma | Kind::Colon | Kind::Comment, _) | (Kind::Word, Some(Kind::Open)) => {}
                (_, Some(Kind::Colon)) => field = hash((scopes.last().map(|scope| scope.0), token.content())),
                _ => values.push(match token.number() {
                    Some(number) => hash((field, number.to_bits())),
                    None => hash((field, token.content())),
                }),
            }
        }
        values.sort_unstable();
        let id = outline::entries(text, row.value).find(|field| field.is("id")).map(|id| id.value.content());
        Self { id, values, text_length: (row.value.kind == Kind::Text).then(|| row.value.content().len()) }
    }

    fn shared_with(&self, other: &Self) -> usize {
        let mut others = other.values.iter().peekable();
        let is_shared = |value: &&u64| {
            while others.next_if(|other| other < value).is_some() {}
            others.next_if_eq(value).is_some()
        };
        self.values.iter().filter(is_shared).count()
    }

    /// As a share of the shorter row, since a typed one may spell out defaults.
    fn kept_in(&self, other: &Self) -> f64 {
        self.shared_with(other) as f64 / self.values.len().min(other.values.len()).max(1) as f64
    }
}

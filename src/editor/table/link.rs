//! Cells that name other rows.

use super::{Column, Value, cells::parse_number};
use crate::editor::naming;
use crate::format::tables::{join, split};
use crate::level::fields::RowKind;
use crate::level::{Level, Place, limits::Bounds};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub kind: RowKind,
    pub form: Form,
}

/// How many rows a cell names, and what number goes with each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    One,
    List,
    Chances,
    Weights,
    Counts,
}

/// An id and its number, which is 1 where the form has none.
pub type Entry = (String, f64);

impl Form {
    /// The unit and the limits of the number that goes with each id.
    pub fn amount(self) -> Option<(&'static str, Bounds)> {
        match self {
            Self::One | Self::List => None,
            Self::Chances => Some(("chance", Bounds::FRACTION)),
            Self::Weights => Some(("weight", Bounds::FACTOR)),
            Self::Counts => Some(("×", Bounds::COUNT)),
        }
    }

    /// From text such as `daze=0.25, chill`.
    pub fn read(self, text: &str) -> Result<Vec<Entry>, String> {
        let entry = |item: String| {
            let Some(((id, number), (_, bounds))) = item.rsplit_once('=').zip(self.amount()) else {
                return Ok((item, 1.0));
            };
            let (id, number) = (if number.starts_with(' ') { id.trim_end() } else { id }, parse_number(number.trim())?);
            bounds.check(number).map_err(|cause| format!("`{id}` {cause}"))?;
            Ok((id.to_owned(), number))
        };
        match self {
            Self::One => Ok(Vec::from_iter((!text.is_empty()).then(|| (text.to_owned(), 1.0)))),
            _ => split(text)?.into_iter().map(entry).collect(),
        }
    }

    pub fn write(self, entries: &[Entry]) -> Value {
        Value::Text(match self {
            Self::One => entries.last().map(|(id, _)| id.clone()).unwrap_or_default(),
            Self::List => join(entries.iter().map(|(id, _)| id)),
            _ => join(entries.iter().map(|(id, number)| format!("{id}={number}"))),
        })
    }

    /// As a cell shows it while nobody types in it, with each row's name for its id.
    pub fn display(self, text: &str, name_of: impl Fn(&str) -> String) -> String {
        let entries = self.read(text).unwrap_or_default();
        let whole = if self == Self::Weights { entries.iter().map(|(_, weight)| weight).sum() } else { 1.0 };
        let shown = entries.iter().map(|(id, number)| (name_of(id), number)).map(|(name, number)| match self {
            Self::One | Self::List => name,
            Self::Counts => format!("{number} {name}"),
            _ => format!("{name} {}%", (number * 1000.0 / f64::max(whole, 1e-9)).round() / 10.0),
        });
        shown.collect::<Vec<_>>().join(", ")
    }
}

impl Link {
    /// With the id of each row that is given by its name, since that is what the cells show. `None` if none is.
    pub(super) fn by_ids(self, level: &Level, row: Place, text: &str) -> Option<String> {
        let mut entries = self.form.read(text).ok()?;
        let (ids, mut is_changed) = (level.ids(self.kind, row), false);
        for (word, _) in entries.iter_mut().filter(|(word, _)| !ids.contains(&word.as_str())) {
            let is_named = |id: &&&str| naming::label(level, self.kind, row, id).to_lowercase() == word.to_lowercase();
            if let [id] = Vec::from_iter(ids.iter().filter(is_named))[..] {
                (*word, is_changed) = (id.to_string(), true);
            }
        }
        is_changed.then(|| self.form.write(&entries).text())
    }
}

impl Column {
    /// Empty for a column that holds no links.
    pub fn entries(&self, level: &Level, row: Place) -> Vec<Entry> {
        self.link.and_then(|link| link.form.read(&self.get(level, row).text()).ok()).unwrap_or_default()
    }

    pub fn set_entries(&self, level: &mut Level, row: Place, entries: &[Entry]) -> Result<(), String> {
        self.link.map_or(Ok(()), |link| self.set(level, row, link.form.write(entries)))
    }

    /// Adds an id to a list, or puts it in the place of a single link.
    pub fn link_to(&self, level: &mut Level, row: Place, id: &str) -> Result<(), String> {
        let mut entries = self.entries(level, row);
        entries.push((id.to_owned(), 1.0));
        self.set_entries(level, row, &entries)
    }
}

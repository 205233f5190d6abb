//! Going through every field of a level.

use super::{Field, Kind, Record, Slot, Value};
use crate::level::Place;
use std::fmt;

/// The way to a field, which is written out as a parameter path only on request.
#[derive(Clone, Copy)]
pub struct Trail<'a> {
    parent: Option<&'a Trail<'a>>,
    field: &'static Field,
    row: Option<(&'a dyn Record, usize)>,
}

impl fmt::Display for Trail<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The roster's tables are named without it: `towers.archer`, but `preset.armor_floor`.
        let is_table = matches!(self.field.kind, Kind::Rows(_));
        if let Some(parent) = self.parent.filter(|parent| !(is_table && parent.field.name == "preset")) {
            write!(f, "{parent}.")?;
        }
        f.write_str(self.field.name)?;
        self.row.map_or(Ok(()), |(row, index)| write!(f, ".{}", row.key(index)))
    }
}

pub struct Visit<'a, 'r> {
    pub place: Place,
    pub path: Trail<'a>,
    pub record: &'r dyn Record,
    pub field: &'static Field,
    pub value: &'a Value<'r>,
}

/// Each field in the order of declaration, before those that it holds.
pub fn walk<'r>(record: &'r dyn Record, place: Place, visitor: &mut dyn FnMut(&Visit<'_, 'r>)) {
    walk_under(None, record, place, visitor);
}

fn walk_under<'r>(
    parent: Option<&Trail>,
    record: &'r dyn Record,
    place: Place,
    visitor: &mut dyn FnMut(&Visit<'_, 'r>),
) {
    for field in record.record_type().fields {
        let (path, value) = (Trail { parent, field, row: None }, record.get(field.name));
        visitor(&Visit { place, path, record, field, value: &value });
        match value {
            Value::Part(part) => walk_under(Some(&path), part, place.within(field.name, 0), visitor),
            Value::Rows(rows) => {
                for (index, row) in rows.into_iter().enumerate() {
                    let path = Trail { row: Some((row, index)), ..path };
                    walk_under(Some(&path), row, place.within(field.name, index), visitor);
                }
            }
            _ => {}
        }
    }
}

/// As [`walk`], to change them.
pub fn walk_mut(record: &mut dyn Record, place: Place, visitor: &mut dyn FnMut(Place, &'static Field, Slot)) {
    for field in record.record_type().fields {
        visitor(place, field, record.get_mut(field.name));
        match record.get_mut(field.name) {
            Slot::Part(part) => walk_mut(part, place.within(field.name, 0), visitor),
            Slot::Rows(rows) => {
                for (index, row) in rows.rows_mut().into_iter().enumerate() {
                    walk_mut(row, place.within(field.name, index), visitor);
                }
            }
            _ => {}
        }
    }
}

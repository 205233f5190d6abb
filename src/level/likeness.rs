//! Whether two versions of a level give the same games.

use super::Level;
use super::fields::{Record, Value};

impl Level {
    /// Names, notes, looks and custom fields may differ, and so may every target but the winning wave. Unlike
    /// comparing fingerprints, it is quick enough to ask on every frame.
    pub fn plays_like(&self, other: &Self) -> bool {
        let rest = || {
            (&self.tiles, &self.banned, self.targets.win_wave) == (&other.tiles, &other.banned, other.targets.win_wave)
        };
        std::ptr::eq(self, other) || (agree(self, other) && rest())
    }
}

fn agree(one: &dyn Record, other: &dyn Record) -> bool {
    let mut fields = one.record_type().fields.iter().filter(|field| field.changes_play());
    fields.all(|field| match (one.get(field.name), other.get(field.name)) {
        (Value::Number(a), Value::Number(b)) => a == b,
        (Value::Flag(a), Value::Flag(b)) => a == b,
        (Value::Text(a), Value::Text(b)) => a == b,
        (Value::Texts(a), Value::Texts(b)) => a == b,
        (Value::Map(a), Value::Map(b)) => a.entries() == b.entries(),
        (Value::Points(a), Value::Points(b)) => a == b,
        (Value::Part(a), Value::Part(b)) => agree(a, b),
        (Value::Rows(a), Value::Rows(b)) => a.len() == b.len() && a.into_iter().zip(b).all(|(a, b)| agree(a, b)),
        (value, _) => matches!(value, Value::Other),
    })
}

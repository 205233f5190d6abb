//! The address of one value within a record: what a table's cell holds, or a parameter path names.

use super::{Field, Kind, Quantity, Record, RecordType, Slot, Topic, Value};
use crate::level::Stat;

#[derive(Clone)]
pub struct Leaf {
    /// The fields that lead to it, each with the index of a row where it is a list.
    pub way: Vec<(&'static Field, usize)>,
    pub field: &'static Field,
    /// Of an entry in a map.
    pub key: Option<String>,
}

impl Leaf {
    /// Each field of a kind of record, with those of its parts in their place.
    pub fn all(record_type: &RecordType) -> Vec<Self> {
        let leaves = record_type.fields.iter().flat_map(|field| match field.kind {
            Kind::Part(part) => {
                let within = |leaf: Self| Self { way: [vec![(field, 0)], leaf.way].concat(), ..leaf };
                Self::all(part).into_iter().map(within).collect()
            }
            _ => vec![Self { way: Vec::new(), field, key: None }],
        });
        leaves.collect()
    }

    /// The entry of this map that has a key.
    pub fn entry(&self, key: &str) -> Self {
        Self { key: Some(key.to_owned()), ..self.clone() }
    }

    /// Such as `cost`, `look.color` or `takes.fire`.
    pub fn name(&self) -> String {
        let names = self.way.iter().map(|(field, _)| field.name).chain([self.field.name]).chain(self.key.as_deref());
        names.collect::<Vec<_>>().join(".")
    }

    pub fn stat(&self) -> Option<Stat> {
        if let Kind::Map(map) = self.field.kind { map.stat(self.key.as_ref()?) } else { None }
    }

    /// The format version that brought it.
    pub fn since(&self) -> u32 {
        let outer = self.way.iter().map(|(field, _)| field.since);
        outer.chain(self.stat().map(Stat::since)).fold(self.field.since, u32::max)
    }

    /// A row's own stats go by what each does.
    pub fn topic(&self) -> Topic {
        match (self.way.first().map_or(self.field, |(outer, _)| outer).topic, self.stat()) {
            (Topic::General, Some(stat)) => stat.topic(),
            (topic, _) => topic,
        }
    }

    /// `None` unless it is a number.
    pub fn quantity(&self) -> Option<Quantity> {
        match self.field.kind {
            Kind::Number(quantity) => Some(quantity),
            Kind::Map(map) => map.quantity(self.key.as_ref()?).ok(),
            _ => None,
        }
    }

    fn owner<'a>(&self, record: &'a dyn Record) -> Option<&'a dyn Record> {
        self.way.iter().try_fold(record, |record, &(field, index)| match record.get(field.name) {
            Value::Part(part) => Some(part),
            Value::Rows(rows) => rows.get(index).copied(),
            _ => None,
        })
    }

    fn owner_mut<'a>(&self, record: &'a mut dyn Record) -> Option<&'a mut dyn Record> {
        self.way.iter().try_fold(record, |record, &(field, index)| match record.get_mut(field.name) {
            Slot::Part(part) => Some(part),
            Slot::Rows(rows) => rows.rows_mut().into_iter().nth(index),
            _ => None,
        })
    }

    /// An entry that its map leaves out is `Other`.
    pub fn get<'a>(&self, record: &'a dyn Record) -> Value<'a> {
        match (self.owner(record).map(|owner| owner.get(self.field.name)), &self.key) {
            (Some(Value::Map(map)), Some(key)) => map.number(key).map_or(Value::Other, Value::Number),
            (Some(Value::Custom(map)), Some(key)) => map.get(key).map_or(Value::Other, |text| Value::Text(text)),
            (value, _) => value.unwrap_or(Value::Other),
        }
    }

    /// Of the whole field, whatever the key.
    pub fn slot<'a>(&self, record: &'a mut dyn Record) -> Slot<'a> {
        self.owner_mut(record).map_or(Slot::Other, |owner| owner.get_mut(self.field.name))
    }

    pub fn number(&self, record: &dyn Record) -> Option<f64> {
        if let Value::Number(number) = self.get(record) { Some(number) } else { None }
    }

    /// Takes a value within its bounds.
    pub fn set_number(&self, record: &mut dyn Record, value: f64) {
        match (self.slot(record), &self.key) {
            (Slot::Number(number), _) => number.set(value),
            (Slot::Map(map), Some(key)) => map.put(key, Some(value)),
            _ => {}
        }
    }

    /// Gives it its default, or takes it out of its map.
    pub fn reset(&self, record: &mut dyn Record) {
        let Some(owner) = self.owner_mut(record) else { return };
        match (owner.get_mut(self.field.name), &self.key) {
            (Slot::Map(map), Some(key)) => map.put(key, None),
            (Slot::Custom(map), Some(key)) => _ = map.remove(key),
            _ => owner.reset(self.field.name),
        }
    }
}

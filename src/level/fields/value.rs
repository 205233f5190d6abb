//! A field's content, seen without knowing its Rust type.

use super::{Declared, Record};
use crate::level::{Cell, EffectStat, Point, Stat, Targets, TileMap};
use std::collections::BTreeMap;

pub type Custom = BTreeMap<String, String>;

/// A choice is seen as its name.
pub enum Value<'a> {
    Number(f64),
    Flag(bool),
    Text(&'a str),
    Texts(Vec<&'a str>),
    Map(&'a dyn Numbers),
    Custom(&'a Custom),
    Points(Vec<Point>),
    Part(&'a dyn Record),
    Rows(Vec<&'a dyn Record>),
    Other,
}

impl<'a> Value<'a> {
    /// Its text, the entries of its list, or the keys of its map.
    pub fn words(&self) -> Vec<&'a str> {
        match self {
            Self::Text("") => Vec::new(),
            Self::Text(text) => vec![text],
            Self::Texts(texts) => texts.clone(),
            Self::Map(map) => map.entries().into_iter().map(|(key, _)| key).collect(),
            Self::Custom(map) => map.keys().map(String::as_str).collect(),
            _ => Vec::new(),
        }
    }

    /// How many entries a list or map has.
    pub fn count(&self) -> usize {
        match self {
            Self::Texts(texts) => texts.len(),
            Self::Map(map) => map.count(),
            Self::Custom(map) => map.len(),
            Self::Points(points) => points.len(),
            Self::Rows(rows) => rows.len(),
            _ => 0,
        }
    }
}

/// A field's content, to change.
pub enum Slot<'a> {
    Number(&'a mut dyn Number),
    Flag(&'a mut bool),
    Text(&'a mut String),
    Texts(&'a mut Vec<String>),
    Choice(&'a mut dyn Chosen),
    Map(&'a mut dyn Numbers),
    Custom(&'a mut Custom),
    Part(&'a mut dyn Record),
    Rows(&'a mut dyn RowList),
    Other,
}

/// A type that a field may have.
pub trait Holds {
    fn value(&self) -> Value<'_> {
        Value::Other
    }

    fn slot(&mut self) -> Slot<'_> {
        Slot::Other
    }
}

pub trait Number {
    /// Takes a value within the field's bounds.
    fn set(&mut self, value: f64);
}

pub trait Chosen {
    /// Takes positions among the field's variants. A single choice takes the first.
    fn choose(&mut self, positions: &[usize]);
}

pub trait Numbers {
    fn count(&self) -> usize;
    fn entries(&self) -> Vec<(&str, f64)>;
    fn number(&self, key: &str) -> Option<f64>;
    /// `None` takes the key out.
    fn put(&mut self, key: &str, value: Option<f64>);
}

pub trait RowList: std::any::Any {
    fn rows_mut(&mut self) -> Vec<&mut dyn Record>;
    fn keep(&mut self, wanted: &dyn Fn(&dyn Record) -> bool);
}

macro_rules! holds {
    ($($type:ty: |$this:ident| $value:expr $(, $slot:ident)?;)*) => {$(
        impl Holds for $type {
            fn value(&self) -> Value<'_> {
                let $this = self;
                $value
            }

            $(fn slot(&mut self) -> Slot<'_> {
                Slot::$slot(self)
            })?
        }
    )*};
}

holds! {
    f64: |number| Value::Number(*number), Number;
    u32: |number| Value::Number((*number).into()), Number;
    u64: |number| Value::Number(*number as f64), Number;
    bool: |flag| Value::Flag(*flag), Flag;
    String: |text| Value::Text(text), Text;
    Vec<String>: |texts| Value::Texts(texts.iter().map(String::as_str).collect()), Texts;
    Custom: |map| Value::Custom(map), Custom;
    Point: |point| Value::Points(vec![*point]);
    Cell: |cell| Value::Points(vec![cell.centre()]);
    Vec<Point>: |points| Value::Points(points.clone());
}

impl Holds for TileMap {}
impl Holds for Targets {}
impl Holds for Option<String> {}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Number for $type {
            fn set(&mut self, value: f64) {
                *self = value as _;
            }
        }
    )*};
}

numbers!(f64, u32, u64);

/// The key of a map of numbers.
pub trait Key: Ord + Sized {
    fn text(&self) -> &str;
    fn parse(text: &str) -> Option<Self>;
}

impl Key for String {
    fn text(&self) -> &str {
        self
    }

    fn parse(text: &str) -> Option<Self> {
        Some(text.to_owned())
    }
}

impl Key for Stat {
    fn text(&self) -> &str {
        self.name()
    }

    fn parse(text: &str) -> Option<Self> {
        Self::named(text)
    }
}

impl Key for EffectStat {
    fn text(&self) -> &str {
        self.name()
    }

    fn parse(text: &str) -> Option<Self> {
        Self::named(text)
    }
}

impl<K: Key> Numbers for BTreeMap<K, f64> {
    fn count(&self) -> usize {
        self.len()
    }

    fn entries(&self) -> Vec<(&str, f64)> {
        self.iter().map(|(key, &value)| (key.text(), value)).collect()
    }

    fn number(&self, key: &str) -> Option<f64> {
        self.get(&K::parse(key)?).copied()
    }

    fn put(&mut self, key: &str, value: Option<f64>) {
        match (K::parse(key), value) {
            (Some(key), Some(value)) => _ = self.insert(key, value),
            (Some(key), None) => _ = self.remove(&key),
            (None, _) => {}
        }
    }
}

impl<K: Key> Holds for BTreeMap<K, f64> {
    fn value(&self) -> Value<'_> {
        Value::Map(self)
    }

    fn slot(&mut self) -> Slot<'_> {
        Slot::Map(self)
    }
}

impl<R: Declared> RowList for Vec<R> {
    fn rows_mut(&mut self) -> Vec<&mut dyn Record> {
        self.iter_mut().map(|row| row as _).collect()
    }

    fn keep(&mut self, wanted: &dyn Fn(&dyn Record) -> bool) {
        self.retain(|row| wanted(row));
    }
}

impl<R: Declared> Holds for Vec<R> {
    fn value(&self) -> Value<'_> {
        Value::Rows(self.iter().map(|row| row as _).collect())
    }

    fn slot(&mut self) -> Slot<'_> {
        Slot::Rows(self)
    }
}

//! Other editors' JSON, read so that a few bytes of text cannot stand for a great many in memory.

use super::imported_map::Properties;
use crate::format::{Fault, fault::parse_json};
use crate::level::limits;
use serde::de::{self, Deserialize, DeserializeOwned, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use std::{fmt, marker::PhantomData};

/// Real files at the size limit stay below this.
const MOST_OBJECTS: usize = 1_000_000;

pub fn read<T: DeserializeOwned>(text: &str) -> Result<T, Fault> {
    if object_count(text) > MOST_OBJECTS {
        return Err(format!("the file has more JSON objects than the limit of {MOST_OBJECTS}").into());
    }
    parse_json(text)
}

/// A list within a list counts too, since serde reads a struct from one.
fn object_count(text: &str) -> usize {
    let mut previous = b' ';
    let opens_object =
        |&byte: &u8| matches!((std::mem::replace(&mut previous, byte), byte), (_, b'{') | (b'[' | b',', b'['));
    text.bytes().filter(|byte| !byte.is_ascii_whitespace()).filter(opens_object).count()
}

/// For `deserialize_with`: a list that is refused as soon as it passes its limit.
pub fn at_most<'de, const MOST: usize, D: Deserializer<'de>, T: Deserialize<'de>>(from: D) -> Result<Vec<T>, D::Error> {
    struct List<T>(usize, PhantomData<T>);
    impl<'de, T: Deserialize<'de>> Visitor<'de> for List<T> {
        type Value = Vec<T>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("a list")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Vec<T>, A::Error> {
            let mut items = Vec::new();
            while let Some(item) = list.next_element()? {
                if items.len() == self.0 {
                    return Err(de::Error::custom(format!("this list is longer than the limit of {}", self.0)));
                }
                items.push(item);
            }
            Ok(items)
        }
    }
    from.deserialize_seq(List(MOST, PhantomData))
}

/// What matters here of a property's or field's value, which may be any JSON at all.
#[derive(Default)]
pub struct Value {
    /// A string, number or truth value.
    pub text: Option<String>,
    /// Of an LDtk point.
    cell: [Option<f64>; 2],
    /// Of a list of LDtk points.
    pub cells: Vec<[f64; 2]>,
    /// The entities that a reference, or a list of them, names.
    pub references: Vec<String>,
    pub is_list: bool,
    /// Of a Tiled class, and of the classes within it.
    pub members: Vec<(String, String)>,
}

impl Value {
    fn of(text: impl ToString) -> Self {
        Self { text: Some(text.to_string()), ..Self::default() }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for Value {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Self, E> {
        Ok(Self::of(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Self, E> {
        Ok(Self::of(value))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Self, E> {
        Ok(Self::of(value))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Self, E> {
        Ok(Self::of(value))
    }

    fn visit_str<E>(self, value: &str) -> Result<Self, E> {
        Ok(Self::of(value))
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        self.is_list = true;
        for _ in 0..limits::ROUTE_POINTS {
            let Some(item) = list.next_element::<Self>()? else { return Ok(self) };
            self.cells.extend(item.cell[0].zip(item.cell[1]).map(<[f64; 2]>::from));
            self.references.extend(item.references.into_iter().take(1));
        }
        IgnoredAny.visit_seq(list).map(|_| self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((key, Self { text, members, .. })) = map.next_entry::<String, Self>()? {
            match key.as_str() {
                "entityIid" => self.references = text.into_iter().collect(),
                "cx" => self.cell[0] = text.and_then(|text| text.parse().ok()),
                "cy" => self.cell[1] = text.and_then(|text| text.parse().ok()),
                "layerIid" | "levelIid" | "worldIid" => {}
                _ => {
                    let room = Properties::MOST - self.members.len();
                    self.members.extend(text.map(|text| (key, text)).into_iter().chain(members).take(room));
                }
            }
        }
        Ok(self)
    }
}

/// A value that bears only on how a map looks. Whatever it holds, the map is not refused for it.
#[derive(Default, serde::Deserialize)]
#[serde(from = "Value")]
pub struct Loose(pub String);

impl From<Value> for Loose {
    fn from(value: Value) -> Self {
        Self(value.text.unwrap_or_default())
    }
}

impl Loose {
    pub fn or(&self, default: f64) -> f64 {
        self.0.trim().parse().ok().filter(|number: &f64| number.is_finite()).unwrap_or(default)
    }

    pub fn is_not_off(&self) -> bool {
        crate::format::truth(&self.0) != Some(false)
    }
}

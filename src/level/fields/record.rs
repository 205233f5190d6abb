//! The macros that declare structs and choices, and the traits through which the rest of the code sees them.

use super::{Field, Kind, Leaf, Quantity, Slot, Value, Variant};
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess};
use std::{any::Any, fmt, marker::PhantomData};

/// A kind of struct in a level.
pub struct RecordType {
    pub name: &'static str,
    pub fields: &'static [Field],
    /// One with every field at its default.
    pub blank: fn() -> &'static dyn Record,
}

impl RecordType {
    pub fn field(&self, name: &str) -> Option<&'static Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    /// Its plain numbers, each with its unit and limits.
    pub fn numbers(&self) -> impl Iterator<Item = (Leaf, Quantity)> + use<> {
        let leaves = self.fields.iter().map(|field| Leaf { way: Vec::new(), field, key: None });
        leaves.filter_map(|leaf| leaf.quantity().map(|quantity| (leaf, quantity)))
    }

    /// This type and all that its fields hold, each once.
    pub fn with_nested(&'static self) -> Vec<&'static Self> {
        let (mut found, mut done) = (vec![self], 0);
        while let Some(next) = found.get(done).copied() {
            for field in next.fields {
                if let Kind::Part(inner) | Kind::Rows(inner) = field.kind
                    && found.iter().all(|known| known.name != inner.name)
                {
                    found.push(inner);
                }
            }
            done += 1;
        }
        found
    }
}

/// A struct whose fields can be reached by name. A name that it lacks gives `Other`.
pub trait Record: Any + Sync {
    fn record_type(&self) -> &'static RecordType;
    fn get(&self, field: &str) -> Value<'_>;
    fn get_mut(&mut self, field: &str) -> Slot<'_>;
    fn is_default(&self, field: &str) -> bool;
    fn reset(&mut self, field: &str);

    /// Empty if it has no such text.
    fn text(&self, field: &str) -> &str {
        if let Value::Text(text) = self.get(field) { text } else { "" }
    }

    /// How a path names it in its list: by its id, or else by its number from 1.
    fn key(&self, index: usize) -> String {
        if let Value::Text(id) = self.get("id") { id.to_owned() } else { (index + 1).to_string() }
    }
}

pub trait Declared: Record + Clone + Default + PartialEq {
    const TYPE: &'static RecordType;
}

pub trait Choice {
    const VARIANTS: &'static [Variant];
}

/// Declares structs. A field is its doc comment, which is its help, then `name: Type = default => spec`.
/// The default may be left out where it is the type's own, and the spec starts with one of `spec::builders`.
///
/// With `@in_memory`, the struct's file form is left to `format`.
macro_rules! records {
    (@in_memory $(#[$meta:meta])* pub struct $name:ident {
        $($(#[doc = $doc:literal])* $field:ident: $type:ty $(= $default:expr)? => $spec:expr,)*
    }) => {
        #[derive(Clone, Debug, PartialEq)]
        $(#[$meta])*
        pub struct $name {
            $($(#[doc = $doc])* pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: records!(@default $($default)?),)* }
            }
        }

        impl $name {
            fn blank() -> &'static Self {
                static BLANK: std::sync::LazyLock<$name> = std::sync::LazyLock::new($name::default);
                &BLANK
            }
        }

        impl Declared for $name {
            const TYPE: &'static RecordType = &RecordType {
                name: stringify!($name),
                fields: &[$($spec.named(stringify!($field), concat!($($doc),*)),)*],
                blank: || Self::blank(),
            };
        }

        impl Record for $name {
            fn record_type(&self) -> &'static RecordType {
                Self::TYPE
            }

            fn get(&self, field: &str) -> Value<'_> {
                match field {
                    $(stringify!($field) => Holds::value(&self.$field),)*
                    _ => Value::Other,
                }
            }

            fn get_mut(&mut self, field: &str) -> Slot<'_> {
                match field {
                    $(stringify!($field) => Holds::slot(&mut self.$field),)*
                    _ => Slot::Other,
                }
            }

            fn is_default(&self, field: &str) -> bool {
                match field {
                    $(stringify!($field) => self.$field == Self::blank().$field,)*
                    _ => true,
                }
            }

            fn reset(&mut self, field: &str) {
                match field {
                    $(stringify!($field) => self.$field.clone_from(&Self::blank().$field),)*
                    _ => {}
                }
            }
        }

        impl Holds for $name {
            fn value(&self) -> Value<'_> {
                Value::Part(self)
            }

            fn slot(&mut self) -> Slot<'_> {
                Slot::Part(self)
            }
        }
    };
    (@default) => { Default::default() };
    (@default $default:expr) => { $default };
    ($($(#[$meta:meta])* pub struct $name:ident {
        $($(#[doc = $doc:literal])* $field:ident: $type:ty $(= $default:expr)? => $spec:expr,)*
    })*) => {$(
        records! {
            @in_memory
            $(#[$meta])*
            #[derive(serde::Serialize, schemars::JsonSchema)]
            #[serde(default, deny_unknown_fields)]
            pub struct $name {
                $($(#[doc = $doc])* $field: $type $(= $default)? => $spec,)*
            }
        }

        impl ReadsFields for $name {
            const NAMES: &'static [&'static str] = &[$(stringify!($field)),*];

            fn read<'de, A: serde::de::MapAccess<'de>>(&mut self, field: &str, map: &mut A) -> Result<(), A::Error> {
                match field {
                    $(stringify!($field) => self.$field = map.next_value()?,)*
                    _ => {}
                }
                Ok(())
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                read(deserializer)
            }
        }
    )*};
}

/// Declares enums of plain words. The first is the default, and `Word since 2` came with that format version.
macro_rules! choices {
    (@since) => { 1 };
    (@since $since:literal) => { $since };
    ($($(#[$meta:meta])* pub enum $name:ident { $($variant:ident $(since $since:literal)?),* $(,)? })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        pub enum $name { $($variant),* }

        impl $name {
            pub const ALL: [Self; [$(Self::$variant),*].len()] = [$(Self::$variant),*];
        }

        impl Default for $name {
            fn default() -> Self {
                Self::ALL[0]
            }
        }

        impl Choice for $name {
            const VARIANTS: &'static [Variant] =
                &[$(Variant { name: stringify!($variant), since: choices!(@since $($since)?) }),*];
        }

        impl Holds for $name {
            fn value(&self) -> Value<'_> {
                Value::Text(Self::VARIANTS[*self as usize].name)
            }

            fn slot(&mut self) -> Slot<'_> {
                Slot::Choice(self)
            }
        }

        impl Chosen for $name {
            fn choose(&mut self, positions: &[usize]) {
                *self = positions.first().map_or(*self, |&position| Self::ALL[position]);
            }
        }

        impl Holds for Vec<$name> {
            fn value(&self) -> Value<'_> {
                Value::Texts(self.iter().map(|&chosen| $name::VARIANTS[chosen as usize].name).collect())
            }

            fn slot(&mut self) -> Slot<'_> {
                Slot::Choice(self)
            }
        }

        impl Chosen for Vec<$name> {
            fn choose(&mut self, positions: &[usize]) {
                *self = positions.iter().map(|&position| $name::ALL[position]).collect();
            }
        }
    )*};
}

pub(in crate::level) use {choices, records};

pub trait ReadsFields: Declared {
    const NAMES: &'static [&'static str];

    fn read<'de, A: MapAccess<'de>>(&mut self, field: &str, map: &mut A) -> Result<(), A::Error>;
}

/// Serde's own derive cannot take a field's default from an expression, nor require some fields of a struct that has one.
pub(in crate::level) fn read<'de, R: ReadsFields, D: Deserializer<'de>>(deserializer: D) -> Result<R, D::Error> {
    deserializer.deserialize_struct(R::TYPE.name, R::NAMES, Reader(PhantomData))
}

struct Reader<R>(PhantomData<R>);

impl<'de, R: ReadsFields> de::Visitor<'de> for Reader<R> {
    type Value = R;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "struct {}", R::TYPE.name)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<R, A::Error> {
        let (mut record, mut given) = (R::default(), Vec::new());
        while let Some(name) = map.next_key_seed(FieldName(R::NAMES))? {
            if given.contains(&name) {
                return Err(de::Error::duplicate_field(name));
            }
            given.push(name);
            record.read(name, &mut map)?;
        }
        let is_needed =
            |field: &Field| field.is_required || field.stand_in.is_some_and(|other| !given.contains(&other));
        match R::TYPE.fields.iter().find(|field| is_needed(field) && !given.contains(&field.name)) {
            Some(field) => Err(de::Error::missing_field(field.name)),
            None => Ok(record),
        }
    }
}

/// Reads one of these names.
struct FieldName(&'static [&'static str]);

impl<'de> DeserializeSeed<'de> for FieldName {
    type Value = &'static str;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_identifier(self)
    }
}

impl de::Visitor<'_> for FieldName {
    type Value = &'static str;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("field identifier")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Self::Value, E> {
        self.0.iter().copied().find(|known| *known == name).ok_or_else(|| E::unknown_field(name, self.0))
    }
}

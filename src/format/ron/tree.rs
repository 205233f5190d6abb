//! Any serde value as a tree that keeps the names of its structs, so that defaults can be found and lines laid out.

use serde::ser::{self, Serialize};
use std::fmt::{Error, Write};

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    /// A number, string, truth value or plain variant, as it is written.
    Atom(String),
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
    /// `variant` is empty for a plain tuple.
    Tuple {
        variant: &'static str,
        items: Vec<Node>,
    },
    /// Only a variant's name is written.
    Struct {
        name: &'static str,
        is_variant: bool,
        fields: Vec<(&'static str, Node)>,
    },
}

pub fn of<T: Serialize + ?Sized>(value: &T) -> Node {
    value.serialize(Builder).expect("the builder takes every kind of value")
}

fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for symbol in text.chars() {
        match symbol {
            '"' | '\\' | '\n' | '\r' | '\t' => quoted.extend(symbol.escape_default()),
            _ if symbol.is_control() => _ = write!(quoted, "{}", symbol.escape_unicode()),
            _ => quoted.push(symbol),
        }
    }
    quoted + "\""
}

struct Builder;

type Built = Result<Node, Error>;

macro_rules! atoms {
    ($($method:ident $type:ty),*) => {$(
        fn $method(self, value: $type) -> Built {
            Ok(Node::Atom(value.to_string()))
        }
    )*};
}

impl ser::Serializer for Builder {
    type Ok = Node;
    type Error = Error;
    type SerializeSeq = Node;
    type SerializeTuple = Node;
    type SerializeTupleStruct = Node;
    type SerializeTupleVariant = Node;
    type SerializeMap = Node;
    type SerializeStruct = Node;
    type SerializeStructVariant = Node;

    atoms!(serialize_bool bool, serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64);
    atoms!(serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64, serialize_f32 f32);
    atoms!(serialize_i128 i128, serialize_u128 u128);

    fn serialize_f64(self, value: f64) -> Built {
        // Adding 0 turns -0 into 0, which it equals.
        Ok(Node::Atom((value + 0.0).to_string()))
    }

    fn serialize_char(self, value: char) -> Built {
        Ok(Node::Atom(format!("{value:?}")))
    }

    fn serialize_str(self, value: &str) -> Built {
        Ok(Node::Atom(quoted(value)))
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Built {
        Ok(Node::Atom(variant.into()))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Built {
        Ok(Node::Tuple { variant: "", items: vec![of(value)] })
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(self, _: &str, _: u32, name: &'static str, value: &T) -> Built {
        Ok(Node::Tuple { variant: name, items: vec![of(value)] })
    }

    fn serialize_seq(self, _: Option<usize>) -> Built {
        Ok(Node::List(Vec::new()))
    }

    fn serialize_tuple(self, length: usize) -> Built {
        self.serialize_tuple_variant("", 0, "", length)
    }

    fn serialize_tuple_variant(self, _: &str, _: u32, variant: &'static str, length: usize) -> Built {
        Ok(Node::Tuple { variant, items: Vec::with_capacity(length) })
    }

    fn serialize_map(self, _: Option<usize>) -> Built {
        Ok(Node::Map(Vec::new()))
    }

    fn serialize_struct(self, name: &'static str, length: usize) -> Built {
        Ok(Node::Struct { name, is_variant: false, fields: Vec::with_capacity(length) })
    }

    fn serialize_struct_variant(self, _: &str, _: u32, name: &'static str, length: usize) -> Built {
        Ok(Node::Struct { name, is_variant: true, fields: Vec::with_capacity(length) })
    }

    fn serialize_tuple_struct(self, _: &str, length: usize) -> Built {
        self.serialize_tuple(length)
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Built {
        Ok(Node::Atom(format!("b\"{}\"", bytes.escape_ascii())))
    }

    fn serialize_none(self) -> Built {
        Ok(Node::Atom("None".into()))
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Built {
        self.serialize_newtype_variant("", 0, "Some", value)
    }

    fn serialize_unit(self) -> Built {
        self.serialize_tuple(0)
    }

    fn serialize_unit_struct(self, _: &str) -> Built {
        self.serialize_unit()
    }
}

impl Node {
    fn push(&mut self, key: &'static str, value: Node) -> Result<(), Error> {
        match self {
            Self::List(items) | Self::Tuple { items, .. } => items.push(value),
            Self::Struct { fields, .. } => fields.push((key, value)),
            Self::Map(entries) => entries.last_mut().ok_or(Error)?.1 = value,
            Self::Atom(_) => return Err(Error),
        }
        Ok(())
    }
}

macro_rules! compounds {
    ($($kind:ident $method:ident($($key:ident)?);)*) => {$(
        impl ser::$kind for Node {
            type Ok = Node;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> Result<(), Error> {
                self.push([$($key,)? ""][0], of(value))
            }

            fn end(self) -> Built {
                Ok(self)
            }
        }
    )*};
}

compounds! {
    SerializeSeq serialize_element();
    SerializeTuple serialize_element();
    SerializeTupleStruct serialize_field();
    SerializeTupleVariant serialize_field();
    SerializeStruct serialize_field(key);
    SerializeStructVariant serialize_field(key);
}

impl ser::SerializeMap for Node {
    type Ok = Node;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        let Self::Map(entries) = self else { return Err(Error) };
        entries.push((of(key), Self::List(Vec::new())));
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        self.push("", of(value))
    }

    fn end(self) -> Built {
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use crate::format::ron;
    use serde::{Deserialize, Serialize};

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Pair(u8, Option<String>);

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Sample {
        absent: Option<f64>,
        nested: Option<Option<f64>>,
        pairs: Vec<Pair>,
        unit: (),
    }

    #[test]
    fn options_units_and_tuple_structs_are_written_and_read_back() {
        let sample = Sample { absent: None, nested: Some(None), pairs: vec![Pair(1, Some("a".into()))], unit: () };
        let text = ron::write(&sample);
        assert!(text.contains("absent: None,") && text.contains(r#"(1, Some("a")),"#), "{text}");
        assert_eq!(ron::read(&text), Ok(sample));
    }
}

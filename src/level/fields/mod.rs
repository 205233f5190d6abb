//! Every field of a level is declared once, in a [`records!`] block beside its type.
//!
//! Reading, limits, links, parameter paths, table columns, the schema, comparisons and the version that a file is saved
//! with are all worked out from these declarations.

mod leaf;
mod maps;
mod record;
mod spec;
mod value;
mod walk;

pub use leaf::Leaf;
pub use maps::{Map, Role};
pub use record::{Declared, Record, RecordType};
pub use spec::{Field, Kind, Quantity, RowKind, Text, Topic, Variant};
pub use value::{Slot, Value};
pub use walk::{Visit, walk, walk_mut};

/// What the modules that declare fields need.
pub(super) mod declare {
    pub use super::maps::Role;
    pub use super::record::{Choice, Declared, ReadsFields, Record, RecordType};
    pub(in crate::level) use super::record::{choices, read, records};
    pub use super::spec::builders::*;
    pub use super::spec::{Field, RowKind, Text, Topic, Variant};
    pub use super::value::{Chosen, Custom, Holds, Slot, Value};
    pub use crate::level::limits::{self, Bounds};
}

//! RON for any serde type: [`read`] takes it as people type it, and [`write()`] lays it out for version control.
//!
//! A new kind of file is a struct with a `version` field and `deny_unknown_fields`. To have a struct's defaults left
//! out, add it to the list in `defaults.rs`.

pub mod comments;
mod defaults;
mod errors;
mod layout;
pub mod outline;
mod screen;
mod tokens;
mod tree;

use super::Fault;
use serde::{Serialize, de::DeserializeOwned};

/// Refuses a newer version before all else, then repeated keys, endless numbers and lists past their limits.
pub fn read<T: DeserializeOwned>(text: &str) -> Result<T, Fault> {
    screen::version(text)?;
    let text = screen::tidy(text)?;
    ron::from_str(&text).map_err(|error| errors::explain(&text, &error))
}

/// One row a line, with defaults left out. Equal values give equal bytes.
pub fn write<T: Serialize>(value: &T) -> String {
    write_fields(value, |_| true)
}

/// The same, with only some of a struct's own fields.
pub fn write_fields<T: Serialize>(value: &T, is_written: impl Fn(&str) -> bool) -> String {
    let mut node = tree::of(value);
    if let tree::Node::Struct { fields, .. } = &mut node {
        fields.retain(|field| is_written(field.0));
    }
    defaults::leave_out(&mut node, true);
    layout::document(&node)
}

//! Editing the map and its routes.

mod coverage;
pub mod pieces;
pub mod region;
pub mod roads;
pub mod shapes;
mod tools;

pub use coverage::{Reach, coverage};
pub use tools::{Button, Pointer, Snap, Tool, Toolbox};

//! Editing the map and its routes.

mod coverage;
pub mod region;
pub mod roads;
pub mod shapes;
mod tools;

pub use coverage::coverage;
pub use tools::{Button, Pointer, Snap, Tool, Toolbox};

//! Bytes to authored data and back. Nothing here touches the disk.

pub mod campaign;
mod fault;
pub mod files;
pub mod ron;

pub use fault::{Fault, decode};

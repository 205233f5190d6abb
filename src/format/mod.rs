//! Bytes to authored data and back. Nothing here touches the disk.

mod fault;
pub mod files;
pub mod ron;

pub use fault::{Fault, decode};

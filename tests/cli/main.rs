//! The binary, end to end.

mod exchange;
mod files;
mod library;
mod sandbox;

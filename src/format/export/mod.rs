//! Levels written for games and for Tiled.

pub mod json;
mod schema;
pub mod tmx;

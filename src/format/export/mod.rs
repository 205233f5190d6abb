//! Levels written for games and for Tiled.

pub mod json;
pub mod tmx;

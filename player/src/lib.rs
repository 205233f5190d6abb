//! The playtest in a browser. It compiles Towerlab's own modules, so a game in a page is the same game.
//!
//! `src/format/page/page.js` is its caller, and has the menus and the stored recordings.

#![cfg(target_arch = "wasm32")]
// The shared modules hold much that only the editor calls.
#![allow(dead_code, unused_imports)]

#[path = "../../src/app"]
mod app {
    pub mod canvas;
    pub mod playtest;
}
#[path = "../../src/format"]
mod format {
    pub mod campaign;
    mod fault;
    pub mod files;
    pub mod recordings;
    pub mod ron;

    pub use fault::{Fault, decode};
}
mod host;
#[path = "../../src/level/mod.rs"]
mod level;
#[path = "../../src/sim/mod.rs"]
mod sim;
#[path = "../../src/ui/mod.rs"]
mod ui;

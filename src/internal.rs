//! What the binary needs. It is no part of the API, and may change in any release.

use crate::cli::{self, Window};
use std::process::ExitCode;

pub fn main() -> ExitCode {
    cli::run(open_window)
}

#[cfg(feature = "gui")]
fn open_window(window: Window) -> Result<(), String> {
    match window {
        Window::Editor(level) => crate::app::run(level),
        Window::Game { title, levels, first, seed, plan } => {
            crate::app::run_arcade(crate::app::Programme { title, levels, first, seed, plan })
        }
    }
}

#[cfg(not(feature = "gui"))]
fn open_window(_: Window) -> Result<(), String> {
    Err("this build has no window; `towerlab simulate LEVEL` plays a level without one".into())
}

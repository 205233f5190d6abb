//! Importing and exporting.

use super::workspace::Workspace;
use egui::Context;
use std::path::PathBuf;

#[derive(Default)]
pub struct Exchange {}

impl Exchange {
    /// Called on every frame, to show whichever dialog is open.
    pub fn show(&mut self, _ctx: &Context, _workspace: &mut Workspace) {}

    /// The Import command.
    pub fn import(&mut self, _workspace: &mut Workspace) {}

    /// The Export command.
    pub fn export(&mut self, _workspace: &mut Workspace) {}

    /// A file that is not RON was dropped on the window.
    pub fn dropped(&mut self, _path: PathBuf, _workspace: &mut Workspace) {}
}

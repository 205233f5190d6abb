//! The Playtest view.

use super::{canvas::MapCanvas, workspace::Workspace};
use crate::level::Plan;
use egui::Ui;

#[derive(Default)]
pub struct Playtest {
    canvas: MapCanvas,
}

impl Playtest {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let level = workspace.level();
        let surface = self.canvas.show(ui, "Game", &level.tiles, &workspace.art());
        surface.projection.gates(&surface.painter, &level.routes);
    }

    /// The Play command. The view is already showing.
    pub fn play(&mut self, _workspace: &mut Workspace) {}

    /// Plays a plan on the open level. The view is already showing.
    pub fn watch(&mut self, _plan: Plan, _workspace: &mut Workspace) {}
}

//! The Map view.

use super::canvas::{MapCanvas, RouteWays};
use super::workspace::Workspace;
use egui::Ui;

#[derive(Default)]
pub struct MapView {
    canvas: MapCanvas,
    ways: RouteWays,
}

impl MapView {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let level = workspace.level();
        let surface = self.canvas.show(ui, "Map canvas", &level.tiles, &workspace.art());
        self.ways.paint(&surface.painter, surface.projection, &level);
    }
}

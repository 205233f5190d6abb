//! The Balance view, and the live strip under the editing views.

use super::workspace::Workspace;
use crate::ui::{self, icons};
use egui::Ui;

#[derive(Default)]
pub struct Balance {}

impl Balance {
    pub fn show(&mut self, ui: &mut Ui, _workspace: &mut Workspace) {
        ui::empty_state(ui, icons::CHART_LINE, "No games have been played yet.", None);
    }

    /// Called before each editing view, to add a `Panel::bottom`. `settings.live_balance` is its switch.
    pub fn live_strip(&mut self, _ui: &mut Ui, _workspace: &mut Workspace) {}

    /// The Simulate command. The view is already showing.
    pub fn simulate(&mut self, _workspace: &mut Workspace) {}
}

//! What to do next, for a level that has no route yet.

use super::MapView;
use crate::app::{canvas::Surface, command::Command, workspace::Workspace};
use crate::editor::map::{Tool, roads};
use crate::ui::{self, theme};
use egui::{Align2, Area, Frame, Id, Margin, Ui, vec2};

impl MapView {
    pub(super) fn first_steps(&self, ui: &Ui, workspace: &mut Workspace, surface: &Surface) {
        let level = workspace.level();
        if !level.routes.is_empty() || self.tools.is_dragging() {
            return;
        }
        let (advice, offers_route) = match self.tools.tool() {
            Tool::Route if self.tools.draft.is_empty() => ("Click where the enemies appear.", false),
            Tool::Route => ("Click each bend and then the goal, and press Enter.", false),
            _ if roads::has_road(&level.tiles) => ("When the road is done, give the enemies a route along it.", true),
            _ => ("Drag across the map to paint a road for the enemies.", false),
        };
        let place = surface.response.rect.center_bottom() - vec2(0.0, theme::SPACE_XS);
        // Plain advice lets clicks through to the tiles under it.
        let area = Area::new(Id::unique(("first steps", advice))).interactable(offers_route);
        area.pivot(Align2::CENTER_BOTTOM).fixed_pos(place).show(ui, |ui| {
            Frame::popup(ui.style()).inner_margin(Margin::symmetric(12, 4)).show(ui, |ui| {
                ui.horizontal(|ui| {
                    ui.label(advice);
                    if offers_route {
                        let command = Command::TraceRoad;
                        command.control(ui, workspace, |ui| ui::primary_button(ui, command.icon(), "Lay the route"));
                    }
                });
            });
        });
    }
}

//! The dialog that resizes the map.

use crate::app::{form, workspace::Workspace};
use crate::editor::map::region;
use crate::level::{TileMap, limits, limits::Bounds};
use crate::ui::{self, icons};
use egui::{Context, Ui};

const ANCHORS: [[&str; 3]; 3] =
    [["Top left", "Top", "Top right"], ["Left", "Middle", "Right"], ["Bottom left", "Bottom", "Bottom right"]];

pub struct Resizing {
    size: [usize; 2],
    anchor: (i32, i32),
}

impl Resizing {
    pub fn new(tiles: &TileMap) -> Self {
        Self { size: [tiles.width(), tiles.height()], anchor: (0, 0) }
    }

    /// Returns whether the dialog is done.
    pub fn show(&mut self, ctx: &Context, workspace: &mut Workspace) -> bool {
        let ((agreed, cancelled), dismissed) = ui::dialog(ctx, "Resize the map", 300.0, |ui| {
            let spec = form::spec("tiles", Bounds::whole(1.0, limits::MAP_SIDE as f64));
            for (side, name) in self.size.iter_mut().zip(["Width", "Height"]) {
                let typed = ui::property(ui, name, "", |ui| {
                    ui::number_field(ui, &format!("New {}", name.to_lowercase()), *side as f64, spec)
                });
                *side = typed.map_or(*side, |typed| typed as usize);
            }
            ui::property(ui, "Anchor", "The part of the map that stays where it is.", |ui| {
                ui.vertical(|ui| self.anchors(ui))
            });
            ui::hint(ui, "Routes, towers and the backdrop move with the map.");
            ui::dialog_buttons(ui, |ui| (ui::default_button(ui, "Resize").clicked(), ui.button("Cancel").clicked()))
        });
        let resize = |level: &mut _| region::resize(level, self.size[0], self.size[1], self.anchor);
        (agreed && workspace.try_edit("Resize map", resize).is_some()) || cancelled || dismissed
    }

    fn anchors(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing = egui::Vec2::splat(2.0);
        for (names, row) in ANCHORS.into_iter().zip(0..) {
            ui.horizontal(|ui| {
                for (name, column) in names.into_iter().zip(0..) {
                    let is_chosen = self.anchor == (column, row);
                    if ui::icon_toggle(ui, if is_chosen { icons::MAP } else { icons::SQUARE_DASHED }, name, is_chosen)
                        .clicked()
                    {
                        self.anchor = (column, row);
                    }
                }
            });
        }
    }
}

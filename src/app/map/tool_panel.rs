//! The tools, the tile kinds, and the options of the tool in hand.

use super::{MapView, TILES, TOOLS};
use crate::app::canvas::{Ground, Projection};
use crate::app::{command::Command, workspace::Workspace};
use crate::editor::map::{Snap, Tool};
use crate::editor::table::title_of;
use crate::level::{RouteMode, Tile, TileMap};
use crate::ui::{self, icons, theme, tokens};
use egui::{Align2, Rect, Role, Sense, Ui, Vec2, WidgetInfo, vec2};

pub const LARGEST_BRUSH: usize = 9;
pub const MODES: [(RouteMode, &str); 2] = [(RouteMode::Waypoints, "Fixed"), (RouteMode::Pathfind, "Maze")];
const USES: [&str; 4] = ["Build", "Walk", "Build or walk", "Neither"];

impl MapView {
    pub(super) fn tool_panel(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        ui::section(ui, "Tools");
        for row in TOOLS.chunks(3) {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = theme::SPACE_XS;
                ui.spacing_mut().interact_size = vec2(42.0, 28.0);
                for &(tool, command) in row {
                    let is_held = self.tools.tool() == tool;
                    command.control(ui, workspace, |ui| {
                        ui::icon_toggle(ui, command.icon(), &command.tooltip(ui), is_held)
                    });
                }
            });
        }
        if self.tools.tool() == Tool::Place {
            return self.piece_list(ui, workspace);
        }
        ui::section(ui, "Tiles");
        for (tile, command) in Tile::ALL.into_iter().zip(TILES) {
            if self.tile_row(ui, workspace, tile, command) {
                workspace.run(command);
            }
        }
        match self.tools.tool() {
            Tool::Route => {
                ui::section(ui, "New route");
                ui::segmented(ui, &mut self.tools.mode, &MODES);
                ui::hint(ui, mode_help(self.tools.mode));
                self.snapping(ui);
            }
            Tool::Select => {
                self.snapping(ui);
                ui::section(ui, if self.tools.selection.is_some() { "Selection" } else { "Whole map" });
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = theme::SPACE_XS;
                    Command::FlipLeftRight.icon_button(ui, workspace);
                    Command::FlipTopBottom.icon_button(ui, workspace);
                    if self.tools.selection.is_some() {
                        Command::Duplicate.icon_button(ui, workspace);
                        Command::Delete.icon_button(ui, workspace);
                    }
                });
            }
            Tool::Pick => {}
            tool => self.painting_options(ui, !matches!(tool, Tool::Rectangle | Tool::Fill)),
        }
    }

    fn tile_row(&self, ui: &mut Ui, workspace: &mut Workspace, tile: Tile, command: Command) -> bool {
        let (tokens, is_chosen) = (tokens(ui), self.tools.tile == tile);
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 38.0), Sense::click());
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_chosen, title_of(tile.name())));
        if is_chosen || response.hovered() || response.has_focus() {
            ui.painter().rect_filled(rect, theme::RADIUS, if is_chosen { tokens.selection } else { tokens.control });
        }
        let sample = Rect::from_min_size(rect.min + Vec2::splat(5.0), Vec2::splat(28.0));
        let projection = Projection { corner: sample.min, tile_size: sample.width() };
        Ground::default().paint(ui.painter(), projection, &TileMap::filled(1, 1, tile), &workspace.art());
        let write = |at, align, text: &str, size, color| ui.painter().text(at, align, text, theme::font(size), color);
        let text = sample.right_top() + vec2(theme::SPACE_S, -1.0);
        let name = match tile {
            Tile::Grass if workspace.level().pads => "Pad".to_owned(),
            Tile::Rock if workspace.level().pads => "Ground".to_owned(),
            _ => title_of(tile.name()),
        };
        write(text, Align2::LEFT_TOP, &name, theme::TEXT_SIZE, tokens.text);
        write(text + vec2(0.0, 16.0), Align2::LEFT_TOP, USES[tile as usize], theme::SMALL_SIZE, tokens.text_weak);
        write(
            rect.right_center() - vec2(7.0, 0.0),
            Align2::RIGHT_CENTER,
            &command.keys(ui),
            theme::SMALL_SIZE,
            tokens.text_faint,
        );
        response.clicked()
    }

    fn painting_options(&mut self, ui: &mut Ui, has_size: bool) {
        if has_size {
            ui::section(ui, "Size");
            ui.spacing_mut().slider_width = 96.0;
            ui.add(egui::Slider::new(&mut self.tools.size, 1..=LARGEST_BRUSH)).accessible_name("Brush size");
        }
        ui::section(ui, "Mirror");
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = theme::SPACE_XS;
            let mirror = &mut self.tools.mirror;
            mirror.left_right ^=
                ui::icon_toggle(ui, icons::FLIP_LEFT_RIGHT, "Mirror left and right", mirror.left_right).clicked();
            mirror.top_bottom ^=
                ui::icon_toggle(ui, icons::FLIP_TOP_BOTTOM, "Mirror top and bottom", mirror.top_bottom).clicked();
        });
    }

    fn snapping(&mut self, ui: &mut Ui) {
        const OPTIONS: [(Snap, &str); 3] =
            [(Snap::Centres, "Tile centres"), (Snap::Corners, "Tile corners"), (Snap::Off, "Nothing")];
        ui::section(ui, "Points snap to");
        if let Some(picked) =
            ui::choice(ui, "Snapping", OPTIONS[self.tools.snap as usize].1, OPTIONS.map(|(_, name)| name))
        {
            self.tools.snap = OPTIONS[picked].0;
        }
    }
}

pub fn mode_help(mode: RouteMode) -> &'static str {
    match mode {
        RouteMode::Waypoints => "Enemies go straight from point to point.",
        RouteMode::Pathfind => "Walkers find their way around towers: from the spawn, by each checkpoint, to the goal.",
    }
}

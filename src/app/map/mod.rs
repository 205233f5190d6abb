//! The Map view.

mod first_steps;
mod input;
mod inspector;
mod marks;
mod overlay;
mod pieces;
mod resizing;
mod tool_panel;

use super::{canvas::MapCanvas, route_ways::RouteWays};
use super::{command::Command, form, workspace::Workspace};
use crate::editor::map::region::{self, Flip};
use crate::editor::map::{Tool, Toolbox, roads, shapes::Area};
use crate::level::{Cell, Level, Place, Tile, TileMap, fields::Value};
use crate::ui::{self, icons};
use egui::{Align, Layout, Panel, Ui};

const TOOLS: [(Tool, Command); 9] = [
    (Tool::Select, Command::SelectTool),
    (Tool::Route, Command::DrawRoute),
    (Tool::Place, Command::PlacePiece),
    (Tool::Brush, Command::Brush),
    (Tool::Line, Command::Line),
    (Tool::Rectangle, Command::Rectangle),
    (Tool::Fill, Command::Fill),
    (Tool::Erase, Command::Erase),
    (Tool::Pick, Command::Pick),
];

/// In the order of [`Tile::ALL`].
const TILES: [Command; 4] = [Command::Grass, Command::Road, Command::Field, Command::Rock];

#[derive(Default)]
pub struct MapView {
    canvas: MapCanvas,
    ways: RouteWays,
    tools: Toolbox,
    overlay: overlay::Overlay,
    /// The enemy whose walking time is shown.
    walker: usize,
    resizing: Option<resizing::Resizing>,
    deletion: form::Deletion,
    looks: super::looks::LookEditor,
    /// The tiles as last drawn, to tell what an undo changed.
    drawn: Option<TileMap>,
    /// Tiles to point out, and until when.
    spotlight: Option<(Area, f64)>,
}

/// Shows why a tool's edit was refused.
fn report(workspace: &mut Workspace, outcome: Result<(), String>) {
    if let Err(cause) = outcome {
        workspace.refuse(&cause);
    }
}

impl MapView {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        self.tools.reconcile(&workspace.level());
        self.ways.never_block(ui);
        ui::side_panel(ui, Panel::left("tools"), 164.0, |ui| self.tool_panel(ui, workspace));
        form::inspector(ui, |ui| self.inspector(ui, workspace));
        self.looks.show_dialog(ui, workspace);
        form::toolbar(ui, |ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.view_buttons(ui, workspace);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| self.overlay.controls(ui, workspace));
            });
        });
        // The ground is laid before the input is read, so a change shows in the next frame.
        let (level, revision) = (workspace.level(), workspace.revision());
        self.canvas.camera.make_room_for(ui, &level);
        let surface = self.canvas.show(ui, "Map canvas", &level.tiles, &workspace.art());
        self.canvas.reveal_tiles(&surface, &level.tiles, &workspace.art());
        self.take_input(ui, workspace, &surface);
        if workspace.revision() != revision {
            ui.request_repaint();
        }
        self.overlay.paint(&surface, &level, revision, self.ways.of(&level));
        self.paint_marks(ui, workspace, &surface, &level);
        self.first_steps(ui, workspace, &surface);
        self.drawn = Some(level.tiles.clone());
        self.resizing.take_if(|resizing| resizing.show(ui, workspace));
        self.deletion.show(ui, workspace);
    }

    fn view_buttons(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        if ui::icon_button(ui, icons::MAXIMIZE, "Fit the map (Ctrl+0)").clicked() {
            self.canvas.camera.fit();
        }
        if ui::icon_button(ui, icons::ZOOM_IN, "Zoom in (+)").clicked() {
            self.canvas.camera.zoom_in();
        }
        if ui::icon_button(ui, icons::ZOOM_OUT, "Zoom out (−)").clicked() {
            self.canvas.camera.zoom_out();
        }
        Command::Grid.icon_button(ui, workspace);
    }

    pub fn select(&mut self, workspace: &mut Workspace, place: Place) {
        let level = workspace.level();
        let area = match place {
            Place::Route(route) if route < level.routes.len() => {
                (self.tools.route, self.tools.point) = (Some(route), None);
                self.canvas.camera.reveal(level.routes[route].points.first().copied().unwrap_or_default());
                None
            }
            Place::Built(_) | Place::Hero(_) => {
                (self.tools.standing, self.tools.route, self.tools.selection) = (Some(place), None, None);
                if let Some(Value::Points(points)) = place.record(&level).map(|row| row.get("at")) {
                    self.canvas.camera.reveal(points[0]);
                }
                None
            }
            _ => self.drawn.as_ref().and_then(|drawn| changed_area(drawn, &level.tiles)),
        };
        if let Some(area) = area {
            self.canvas.camera.reveal(Cell::new((area.min.x + area.max.x) / 2, (area.min.y + area.max.y) / 2).centre());
            self.spotlight = Some((area, workspace.ctx().input(|input| input.time) + 0.9));
        }
    }

    /// Puts the route being drawn into the level, before that is saved, played or left.
    pub fn finish(&mut self, workspace: &mut Workspace) {
        let outcome = self.tools.finish_route(&mut workspace.document);
        report(workspace, outcome);
    }

    /// Undo drops the last point of a route being drawn. Returns whether there was one.
    pub fn drop_draft_point(&mut self) -> bool {
        self.tools.draft.pop().is_some()
    }

    fn choose(&mut self, workspace: &mut Workspace, tool: Tool) {
        let outcome = self.tools.choose(tool, &mut workspace.document);
        report(workspace, outcome);
    }

    /// Runs one of the commands that belong to this view.
    pub fn run(&mut self, workspace: &mut Workspace, command: Command) {
        let level = workspace.level();
        self.tools.reconcile(&level);
        if let Some(&(tool, _)) = TOOLS.iter().find(|(_, it)| *it == command) {
            return self.choose(workspace, tool);
        }
        if let Some(index) = TILES.iter().position(|it| *it == command) {
            self.tools.tile = Tile::ALL[index];
            if !matches!(self.tools.tool(), Tool::Line | Tool::Rectangle | Tool::Fill) {
                self.choose(workspace, Tool::Brush);
            }
        }
        match command {
            Command::LargerBrush => self.tools.size = (self.tools.size + 1).min(tool_panel::LARGEST_BRUSH),
            Command::SmallerBrush => self.tools.size = (self.tools.size - 1).max(1),
            Command::FlipLeftRight => self.flip(workspace, Flip::LeftRight),
            Command::FlipTopBottom => self.flip(workspace, Flip::TopBottom),
            Command::ResizeMap => self.resizing = Some(resizing::Resizing::new(&level.tiles)),
            Command::TraceRoad => self.add_route(workspace, "Lay route along road", roads::trace),
            Command::Duplicate => match (self.tools.selection, self.tools.route) {
                (Some(area), _) => self.tools.floating = Some(region::copy(&level.tiles, area)),
                (_, Some(route)) => self.add_route(workspace, "Duplicate route", |it| {
                    Ok(roads::add_route(it, level.routes[route].clone()))
                }),
                _ => workspace.note("Select tiles or a route to duplicate"),
            },
            Command::Delete => self.delete(workspace),
            _ => {}
        }
    }

    fn add_route(
        &mut self,
        workspace: &mut Workspace,
        label: &str,
        add: impl FnOnce(&mut Level) -> Result<usize, String>,
    ) {
        self.finish(workspace);
        if let Some(route) = workspace.try_edit(label, add) {
            self.choose(workspace, Tool::Select);
            (self.tools.route, self.tools.point, self.tools.selection) = (Some(route), None, None);
        }
    }

    /// Flips the tiles being pasted, or else the selection, or else the whole map.
    fn flip(&mut self, workspace: &mut Workspace, flip: Flip) {
        match &mut self.tools.floating {
            Some(block) => flip.tiles(block, Area::of_map(block)),
            None => {
                _ = workspace.edit("Flip", |it| flip.level(it, self.tools.selection.unwrap_or(Area::of_map(&it.tiles))))
            }
        }
    }

    fn delete(&mut self, workspace: &mut Workspace) {
        self.tools.reconcile(&workspace.level());
        if let Some(place) = self.tools.standing.take() {
            workspace.edit("Take away", |level| crate::editor::map::pieces::remove(level, place));
        }
        match (self.tools.selection, self.tools.route, self.tools.point.take()) {
            (Some(area), ..) => _ = workspace.edit("Clear tiles", |level| region::clear(level, area)),
            (_, Some(route), Some(point)) => {
                workspace.edit("Delete point", |level| _ = level.routes[route].points.remove(point));
                self.tools.point = Some(point.saturating_sub(1));
            }
            (_, Some(route), None) => self.deletion.start(workspace, vec![Place::Route(route)]),
            _ => {}
        }
    }
}

/// The smallest area that holds every tile that differs.
fn changed_area(before: &TileMap, after: &TileMap) -> Option<Area> {
    let cells =
        after.iter().filter(|&(cell, tile)| before.get(cell) != Some(tile)).map(|(cell, _)| Area::between(cell, cell));
    cells.reduce(|a, b| Area { min: Area::between(a.min, b.min).min, max: Area::between(a.max, b.max).max })
}

//! The map's size, its routes, and the selected route's fields and points.

use super::MapView;
use super::tool_panel::{MODES, mode_help};
use crate::app::canvas::route_color;
use crate::app::{command::Command, custom, form, problems, workspace::Workspace};
use crate::editor::{ids, map::Tool, map::roads};
use crate::level::limits::{Bounds, COORDINATE};
use crate::level::{Level, Place, Point, Route, RouteMode, Tile, routes};
use crate::ui::{self, icons, numbers::brief, theme};
use egui::{RichText, ScrollArea, Ui, vec2};

impl MapView {
    pub(super) fn inspector(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let level = workspace.level();
        let size = format!("{} × {} tiles", level.tiles.width(), level.tiles.height());
        egui::Sides::new().show(ui, |ui| ui.label(theme::bold(size)), |ui| Command::ResizeMap.button(ui, workspace));
        ui::section(ui, "Routes");
        if level.routes.is_empty() {
            ui::hint(
                ui,
                "Enemies need a route from a spawn to a goal. Paint a road and lay one along it, or draw one by hand.",
            );
        }
        for (index, route) in level.routes.iter().enumerate() {
            let way = self.ways.of(&level)[index].as_deref();
            let detail = way.map_or("blocked".into(), |way| format!("{} tiles", brief(routes::length(way))));
            let icon = RichText::new(icons::ROUTE).color(route_color(index).lerp_to_gamma(ui::tokens(ui).text, 0.25));
            if ui::list_row(ui, icon, &route.id, &detail, self.tools.route == Some(index)).clicked() {
                self.choose(workspace, Tool::Select);
                (self.tools.route, self.tools.point, self.tools.selection) = (Some(index), None, None);
            }
        }
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = theme::SPACE_XS;
            for (command, label) in [(Command::DrawRoute, "Draw"), (Command::TraceRoad, "Lay along road")] {
                command.control(ui, workspace, |ui| {
                    ui::button(ui, command.icon(), label).on_hover_text(command.tooltip(ui))
                });
            }
        });
        self.standing_list(ui, workspace, &level);
        if let Some(index) = self.tools.route.filter(|&index| index < level.routes.len()) {
            ui.push_id(index, |ui| self.route(ui, workspace, &level, index));
        } else {
            ui::section(ui, "Look");
            self.looks.map_fields(ui, workspace);
        }
    }

    fn route(&mut self, ui: &mut Ui, workspace: &mut Workspace, level: &Level, index: usize) {
        let route = &level.routes[index];
        ui.add_space(theme::SPACE_M);
        ui::section(ui, "Selected route");
        let help = "The name that groups use. Changing it changes every use.";
        if let Some(id) = form::field(ui, workspace, "Id", help, |ui| ui::text_field(ui, "Route id", &route.id, "")) {
            workspace.try_edit("Rename route", |level| ids::rename(level, Place::Route(index), id.trim()));
        }
        let mut mode = route.mode;
        if form::field(ui, workspace, "Kind", mode_help(mode), |ui| ui::segmented(ui, &mut mode, &MODES)) {
            workspace.edit("Change route kind", |level| {
                let route = &mut level.routes[index];
                route.mode = mode;
                let on_centres = route.points.iter_mut().filter(|_| mode == RouteMode::Pathfind);
                on_centres.for_each(|point| *point = point.nearest_cell().centre());
            });
        }
        form::numbers(ui, workspace, "route", route, |level| &mut level.routes[index]);
        self.times(ui, level, index);
        if route.mode == RouteMode::Pathfind {
            ui::hint(ui, "Walkers follow the arrows, and flyers the dots.");
        }
        ui.horizontal_wrapped(|ui| self.route_buttons(ui, workspace, level, index));
        custom::fields(ui, workspace, Place::Route(index));
        ui.scope(|ui| {
            for problem in workspace.problems().iter().filter(|problem| problem.place == Place::Route(index)) {
                ui::banner(ui, problems::tone(problem), &problems::sentence(problem));
            }
        });
        ui::section(
            ui,
            if route.mode == RouteMode::Pathfind { "Spawn, checkpoints and goal (x, y)" } else { "Points (x, y)" },
        );
        self.points(ui, workspace, route, index);
    }

    fn times(&mut self, ui: &mut Ui, level: &Level, index: usize) {
        let (enemies, route) = (&level.preset.enemies, &level.routes[index]);
        let Some(enemy) = enemies.get(self.walker).or(enemies.first()) else { return };
        let way = if enemy.flying { Some(&route.points) } else { self.ways.of(level)[index].as_ref() };
        let length = way.map(|way| routes::length(way));
        ui::property(ui, "Time for", "Whose time from spawn to goal is shown.", |ui| {
            self.walker =
                ui::choice(ui, "Time for", enemy.label(), enemies.iter().map(|it| it.label())).unwrap_or(self.walker);
        });
        let time = length.map(|it| format!("{} s for {} tiles", brief(it / level.scale.speed_of(enemy)), brief(it)));
        let label = if enemy.flying { "Flying" } else { "Walking" };
        ui::property(ui, label, "With no towers, at the level's speed scale.", |ui| {
            ui.label(time.unwrap_or("Blocked".into()))
        });
    }

    fn route_buttons(&mut self, ui: &mut Ui, workspace: &mut Workspace, level: &Level, index: usize) {
        ui.spacing_mut().item_spacing.x = theme::SPACE_XS;
        if ui::button(ui, icons::HAMMER, "Pave").on_hover_text("Lay road under this route").clicked() {
            workspace.edit("Pave route", |level| roads::pave(level, index));
        }
        if level.routes[index].mode == RouteMode::Waypoints {
            if ui::icon_button(ui, icons::FOOTPRINTS, "Follow the road between the points").clicked() {
                workspace.try_edit("Follow road", |level| roads::follow(level, index));
            }
        } else if level.tiles.tiles().contains(&Tile::Grass)
            && ui::icon_button(ui, icons::GRID_3X3, "Turn all grass into field").clicked()
        {
            workspace.edit("Open the field", roads::open_field);
        }
        if ui::icon_button(ui, icons::ARROW_LEFT_RIGHT, "Reverse the route").clicked() {
            workspace.edit("Reverse route", |level| level.routes[index].points.reverse());
        }
        if ui::icon_button(ui, icons::COPY, "Duplicate the route").clicked() {
            self.tools.selection = None;
            workspace.run(Command::Duplicate);
        }
        if ui::icon_button(ui, icons::TRASH, "Delete the route").clicked() {
            (self.tools.selection, self.tools.point) = (None, None);
            workspace.run(Command::Delete);
        }
    }

    fn points(&mut self, ui: &mut Ui, workspace: &mut Workspace, route: &Route, index: usize) {
        let bounds = Bounds { min: -COORDINATE, max: COORDINATE, whole: route.mode == RouteMode::Pathfind };
        let mut points = route.points.clone();
        let mut removed = None;
        let area = ScrollArea::vertical().max_height(400.0).min_scrolled_height(400.0);
        area.show_rows(ui, theme::ROW_HEIGHT, points.len(), |ui, rows| {
            for row in rows {
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = theme::SPACE_XS;
                    let number = egui::Button::selectable(self.tools.point == Some(row), (row + 1).to_string());
                    if ui.add(number.min_size(vec2(36.0, 0.0))).clicked() {
                        self.tools.point = Some(row);
                        self.canvas.camera.reveal(points[row]);
                    }
                    let Point { x, y } = &mut points[row];
                    for (value, axis) in [(x, "x"), (y, "y")] {
                        ui.allocate_ui(vec2(82.0, theme::ROW_HEIGHT), |ui| {
                            let name = format!("{axis} of point {}", row + 1);
                            *value = ui::number_field(ui, &name, *value, form::spec("", bounds)).unwrap_or(*value);
                        });
                    }
                    removed = removed.or(ui::icon_button(ui, icons::X, &format!("Delete point {}", row + 1))
                        .clicked()
                        .then_some(row));
                });
            }
        });
        let mut label = "Move point";
        if let Some(row) = removed {
            (label, _) = ("Delete point", points.remove(row));
        }
        if ui::button(ui, icons::PLUS, "Add a point").on_hover_text("After the last, as the new goal").clicked() {
            label = "Add point";
            points.push(points.last().map_or_else(Point::default, |last| Point::new(last.x + 1.0, last.y)));
        }
        if points != route.points {
            workspace.edit(label, |level| level.routes[index].points = points);
        }
    }
}

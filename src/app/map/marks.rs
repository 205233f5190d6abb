//! What the Map view draws over the ground: routes with their points, and what a click would do.

use super::MapView;
use crate::app::canvas::{Ground, Projection, Surface, route_color};
use crate::app::workspace::Workspace;
use crate::editor::map::{Tool, shapes::Area};
use crate::level::{Cell, Level, Point, RouteMode};
use crate::ui::{theme, tokens};
use egui::{Align2, Color32, Rect, Shape, Stroke, Ui, Vec2};

/// With more points of a route in sight than this, numbers would only cover each other.
const MOST_NUMBERED_POINTS: usize = 150;

impl MapView {
    pub(super) fn paint_marks(&mut self, ui: &Ui, workspace: &mut Workspace, surface: &Surface, level: &Level) {
        if workspace.settings.grid {
            surface.grid(&level.tiles);
        }
        self.paint_routes(surface, level);
        self.paint_pieces(workspace, surface, level);
        self.paint_mirror(surface, level);
        if let Some(area) = self.tools.selection {
            let rect = surface.projection.cell_rect(area.min).union(surface.projection.cell_rect(area.max));
            surface.painter.rect_filled(rect, 2, tokens(ui).accent.gamma_multiply(0.25));
            surface.outline(area.min, area.max, Color32::WHITE);
        }
        let now = ui.input(|input| input.time);
        self.spotlight.take_if(|(_, until)| *until < now);
        if let Some((area, until)) = self.spotlight {
            surface.outline(area.min, area.max, theme::hex(0xffe066));
            ui.request_repaint_after_secs((until - now) as f32);
        }
        self.paint_draft(surface, level);
        if let Some(at) = surface.pointer().filter(|_| !self.tools.is_dragging()) {
            self.paint_preview(workspace, surface, level, at);
        }
    }

    fn paint_routes(&mut self, surface: &Surface, level: &Level) {
        let (painter, projection, selected) = (&surface.painter, surface.projection, self.tools.route);
        let ways = self.ways.of(level);
        let has_flyers = level.preset.enemies.iter().any(|enemy| enemy.flying);
        let selected = selected.filter(|&route| route < level.routes.len());
        let in_order = || (0..level.routes.len()).filter(|&index| Some(index) != selected).chain(selected);
        // An overlay has numbers of its own on the way.
        for index in in_order().filter(|_| !self.overlay.is_on()) {
            let (route, is_selected) = (&level.routes[index], Some(index) == selected);
            let color = route_color(index).gamma_multiply(if is_selected || selected.is_none() { 1.0 } else { 0.6 });
            if route.mode == RouteMode::Pathfind && (has_flyers || is_selected || ways[index].is_none()) {
                projection.dotted(
                    painter,
                    &route.points,
                    if ways[index].is_some() { Color32::WHITE } else { theme::hex(0xff3b30) },
                );
            }
            let way = ways[index].as_deref().unwrap_or_default();
            line(surface, way, Stroke::new(if is_selected { 2.5 } else { 1.5 }, color.gamma_multiply(0.75)));
            projection.trail(painter, way, color);
        }
        projection.gates(painter, &level.routes);
        for index in in_order().filter(|&index| !self.overlay.is_on() || Some(index) == selected) {
            let chosen = self.tools.point.filter(|_| Some(index) == selected);
            points(surface, &level.routes[index].points, route_color(index), Some(index) == selected, chosen);
        }
    }

    fn paint_mirror(&self, surface: &Surface, level: &Level) {
        let (map, mirror) = (surface.projection.map_rect(&level.tiles), self.tools.mirror);
        let seen = map.intersect(surface.painter.clip_rect());
        let axes = [
            (mirror.left_right, [egui::pos2(map.center().x, seen.top()), egui::pos2(map.center().x, seen.bottom())]),
            (mirror.top_bottom, [egui::pos2(seen.left(), map.center().y), egui::pos2(seen.right(), map.center().y)]),
        ];
        for (_, ends) in axes.into_iter().filter(|(is_on, _)| *is_on && seen.is_positive()) {
            surface.painter.extend(Shape::dashed_line(&ends, Stroke::new(1.5, Color32::WHITE), 8.0, 6.0));
        }
    }

    fn paint_draft(&self, surface: &Surface, level: &Level) {
        if self.tools.tool() != Tool::Route {
            return;
        }
        let (color, draft) = (route_color(level.routes.len()), &self.tools.draft);
        line(surface, draft, Stroke::new(2.5, color));
        surface.projection.trail(&surface.painter, draft, color);
        if let Some(next) = surface.pointer().map(|at| self.tools.snapped(at, self.tools.mode)) {
            surface.projection.dotted(&surface.painter, &[draft.last().copied().unwrap_or(next), next], color);
            surface.painter.circle(
                surface.projection.to_screen(next),
                6.0,
                color.gamma_multiply(0.6),
                Stroke::new(1.5, Color32::WHITE),
            );
        }
        points(surface, draft, color, true, None);
    }

    fn paint_preview(&self, workspace: &mut Workspace, surface: &Surface, level: &Level, at: Point) {
        let (tools, art) = (&self.tools, workspace.art());
        if let Some((area, block)) = tools.landing(at).zip(tools.floating.as_ref()) {
            let mut ghost = surface.painter.clone();
            ghost.multiply_opacity(0.85);
            let corner = surface.projection.cell_rect(area.min).min;
            Ground::default().paint(&ghost, Projection { corner, ..surface.projection }, block, &art);
            return surface.outline(area.min, area.max, Color32::WHITE);
        }
        let (size, tile) = match tools.tool() {
            Tool::Route => return,
            Tool::Place => return self.paint_piece_in_hand(workspace, surface, level, at),
            Tool::Select | Tool::Pick => (1, None),
            Tool::Rectangle | Tool::Fill => (1, Some(tools.tile)),
            Tool::Brush | Tool::Line => (tools.size, Some(tools.tile)),
            Tool::Erase => (tools.size, Some(level.bare_tile())),
        };
        let Some(area) = Area::brush(at.nearest_cell(), size).within(&level.tiles) else { return };
        let Some(tile) = tile else { return surface.outline(area.min, area.max, Color32::from_white_alpha(110)) };
        let images = |cell: Cell| tools.mirror.images(cell, &level.tiles);
        let mut areas: Vec<_> =
            images(area.min).into_iter().zip(images(area.max)).map(|(a, b)| Area::between(a, b)).collect();
        areas.sort_by_key(|area| area.min);
        areas.dedup();
        for area in areas {
            surface.tint(area.cells().map(|cell| (cell, art.tile(tile).color.gamma_multiply(0.7))));
            surface.outline(area.min, area.max, Color32::WHITE);
        }
    }
}

fn line(surface: &Surface, way: &[Point], stroke: Stroke) {
    for leg in way.windows(2) {
        let ends = [leg[0], leg[1]].map(|point| surface.projection.to_screen(point));
        if surface.painter.clip_rect().intersects(Rect::from_two_pos(ends[0], ends[1])) {
            surface.painter.line_segment(ends, stroke);
        }
    }
}

/// Numbered handles. Those at the ends sit on the rim of the gate and of the goal, on the side away from the edge.
fn points(surface: &Surface, points: &[Point], color: Color32, is_selected: bool, chosen: Option<usize>) {
    let (painter, tile_size) = (&surface.painter, surface.projection.tile_size);
    let places = points.iter().map(|&point| surface.projection.to_screen(point)).enumerate();
    let in_sight: Vec<_> = places.filter(|(_, at)| painter.clip_rect().expand(12.0).contains(*at)).collect();
    let is_numbered = in_sight.len() <= MOST_NUMBERED_POINTS && (is_selected || tile_size >= 20.0);
    if !is_numbered && !is_selected {
        return;
    }
    let middle = painter.clip_rect().center();
    for (index, at) in in_sight {
        let (fill, ink) = if chosen == Some(index) { (Color32::WHITE, color) } else { (color, Color32::WHITE) };
        if !is_numbered {
            painter.rect_filled(Rect::from_center_size(at, Vec2::splat(5.0)), 0, fill);
            continue;
        }
        let is_end = index == 0 || index + 1 == points.len();
        let inward = egui::vec2((middle.x - at.x).signum(), (middle.y - at.y).signum());
        let at = if is_end { at + inward * (tile_size * 0.34).min(24.0) } else { at };
        let radius = (tile_size * 0.14).clamp(7.0, 9.0).round() + if is_selected { 2.0 } else { 0.0 };
        painter.circle(at, radius, fill, Stroke::new(if is_selected { 1.5 } else { 0.0 }, ink));
        painter.text(at, Align2::CENTER_CENTER, (index + 1).to_string(), theme::bold_font(radius + 2.0), ink);
    }
}

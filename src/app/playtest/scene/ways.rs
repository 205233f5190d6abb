//! The ways that enemies take now, their checkpoints, the gates that the next wave will use, and goals under siege.

use super::{DANGER, beat};
use crate::app::canvas::{Surface, route_color};
use crate::level::{Point, RouteMode};
use crate::sim::{EnemyView, Game};
use crate::ui::theme;
use egui::{Align2, Color32, Stroke};

/// A maze has no road, and its way is hard to follow by arrows alone.
const TRODDEN: Color32 = Color32::from_black_alpha(30);

pub fn paint(surface: &Surface, game: &Game, enemies: &[EnemyView]) {
    let (Surface { painter, projection, .. }, rules) = (surface, game.rules());
    let level = rules.level();
    let coming = rules.waves().get(game.waves().len()).map_or(&[][..], |wave| rules.groups(wave.row));
    let is_flyer = |kind: usize| level.preset.enemies[kind].flying;
    for (index, route) in level.routes.iter().enumerate() {
        let mut takers = coming.iter().filter(|group| group.route.map_or(route.weight > 0.0, |named| named == index));
        let is_next = takers.clone().next().is_some() && game.countdown().is_some();
        let strength = if is_next { 0.9 } else { 0.4 };
        let way = game.ground_way(index);
        if route.mode == RouteMode::Pathfind {
            let corners = way.iter().map(|&corner| projection.to_screen(corner)).collect();
            painter.line(corners, Stroke::new(projection.tile_size * 0.42, TRODDEN));
        }
        projection.trail(painter, &way, route_color(index).gamma_multiply(strength));
        if route.mode == RouteMode::Pathfind {
            if takers.any(|group| group.kinds().any(|(kind, _)| is_flyer(kind)))
                || enemies.iter().any(|enemy| is_flyer(enemy.kind))
            {
                projection.dotted(painter, &route.points, route_color(index).gamma_multiply(0.6));
            }
            checkpoints(surface, &route.points[1..route.points.len() - 1], route_color(index));
        }
        let is_besieged = enemies.iter().any(|enemy| enemy.is_besieging && enemy.route == index);
        if let Some(&goal) = route.points.last().filter(|_| is_besieged) {
            let radius = projection.tile_size * (0.95 + 0.08 * (beat(game) * 8.0).sin());
            painter.circle(projection.to_screen(goal), radius, DANGER.gamma_multiply(0.35), Stroke::new(2.5, DANGER));
        }
        if is_next {
            let radius = projection.tile_size * (0.56 + 0.06 * (beat(game) * 5.0).sin());
            let gate = projection.to_screen(route.points[0]);
            painter.circle(gate, radius, DANGER.gamma_multiply(0.3), Stroke::new(2.0, DANGER));
        }
    }
    projection.gates(painter, &level.routes);
}

fn checkpoints(surface: &Surface, points: &[Point], color: Color32) {
    let radius = (surface.projection.tile_size * 0.3).min(20.0);
    for (&point, number) in points.iter().zip(1..) {
        let centre = surface.projection.to_screen(point);
        surface.painter.circle(centre, radius, color, Stroke::new(1.5, Color32::WHITE));
        if radius >= 6.0 {
            let font = theme::bold_font((radius * 1.25).round());
            surface.painter.text(centre, Align2::CENTER_CENTER, number, font, Color32::WHITE);
        }
    }
}

//! Paints the ways that enemies take, with their gates and goals.

use super::Projection;
use super::ground::shade;
use crate::level::{Point, Route};
use crate::ui::{icons, theme, theme::hex};
use egui::{Align2, Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2};

pub fn route_color(index: usize) -> Color32 {
    [hex(0xe2492f), hex(0x2d6fe0), hex(0x9b3fd6), hex(0x0b8f96), hex(0xd9368b), hex(0xc97a06)][index % 6]
}

impl Projection {
    /// Arrowheads along a way, with no line.
    pub fn trail(self, painter: &Painter, way: &[Point], color: Color32) {
        let size = (self.tile_size * 0.11).clamp(2.0, 6.0);
        let stroke = Stroke::new((size * 0.5).max(1.2), color);
        self.pace(painter, way, self.tile_size.max(14.0), |at, forward| {
            let back = at - forward * size * 0.5;
            let side = forward.rot90() * size;
            painter.line(vec![back + side, at + forward * size * 0.5, back - side], stroke);
        });
    }

    /// A dotted line, for a way through the air or one that is only proposed.
    pub fn dotted(self, painter: &Painter, way: &[Point], color: Color32) {
        self.pace(painter, way, 8.0, |at, _| _ = painter.circle_filled(at, 1.6, color));
    }

    /// Visits the places in sight that lie `gap` points apart along a way, with the direction there.
    pub fn pace(self, painter: &Painter, way: &[Point], gap: f32, mut visit: impl FnMut(Pos2, Vec2)) {
        // More marks than this are a blur, and a tangle of long legs could hold millions.
        const MOST_MARKS: f32 = 1500.0;
        let sight = painter.clip_rect().expand(gap);
        let legs = way.windows(2).map(|leg| (self.to_screen(leg[0]), self.to_screen(leg[1])));
        let in_sight = |&(from, to): &(Pos2, Pos2)| sight.intersects(Rect::from_two_pos(from, to));
        let gap = gap.max(legs.clone().filter(in_sight).map(|(from, to)| from.distance(to)).sum::<f32>() / MOST_MARKS);
        let mut next = gap / 2.0;
        for (from, to) in legs {
            let (length, forward) = (from.distance(to), (to - from).normalized());
            let marks = ((length - next) / gap).ceil().max(0.0);
            if in_sight(&(from, to)) {
                let places = (0..marks as u32).map(|mark| from + forward * (next + mark as f32 * gap));
                places.filter(|&at| sight.contains(at)).for_each(|at| visit(at, forward));
            }
            next += marks * gap - length;
        }
    }

    /// A portal at each spawn and a keep at each goal.
    pub fn gates(self, painter: &Painter, routes: &[Route]) {
        let radius = (self.tile_size * 0.42).clamp(3.0, 30.0);
        for route in routes {
            let goal = route.points.last().filter(|_| route.points.len() > 1);
            let ends = [(route.points.first(), hex(0x7a2f8f), icons::SKULL), (goal, hex(0x2456c4), icons::CASTLE)];
            for (point, color, icon) in ends {
                let Some(centre) = point.map(|&point| self.to_screen(point)) else { continue };
                painter.circle_filled(
                    centre + Vec2::DOWN * radius * 0.14,
                    radius * 1.05,
                    Color32::from_black_alpha(60),
                );
                painter.add(Shape::circle_filled(centre, radius, shade(color, 0.75)));
                painter.add(Shape::circle_filled(centre, radius * 0.86, color));
                if radius >= 8.0 {
                    let font = theme::font((radius * 1.1).round());
                    painter.text(centre, Align2::CENTER_CENTER, icon, font, Color32::WHITE);
                }
            }
        }
    }
}

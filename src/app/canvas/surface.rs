//! A map on screen, with the marks that several views put on it.

use super::Projection;
use crate::level::{Cell, Point, TileMap};
use crate::sim::Area;
use egui::{Color32, Mesh, Painter, Rect, Response, Stroke, StrokeKind};

pub struct Surface {
    pub response: Response,
    /// Clipped to the canvas.
    pub painter: Painter,
    pub projection: Projection,
    /// The pointer is moving the camera, so its buttons mean nothing else.
    pub panning: bool,
}

impl Surface {
    /// Where the pointer is, while it is over the canvas or dragging from it. This may be off the map.
    pub fn pointer(&self) -> Option<Point> {
        let position = self.response.interact_pointer_pos().or(self.response.hover_pos())?;
        (!self.panning).then(|| self.projection.to_map(position))
    }

    /// The tile under the pointer.
    pub fn hovered_cell(&self, tiles: &TileMap) -> Option<Cell> {
        self.pointer().map(Point::nearest_cell).filter(|&cell| tiles.index(cell).is_some())
    }

    pub fn grid(&self, tiles: &TileMap) {
        if self.projection.tile_size < 6.0 {
            return;
        }
        let (first, last) = self.projection.visible(self.painter.clip_rect(), tiles);
        let (map, stroke) = (self.projection.map_rect(tiles), Stroke::new(1.0, Color32::from_black_alpha(45)));
        for x in first.x..=last.x {
            self.painter.vline(self.projection.cell_rect(Cell::new(x, 0)).left(), map.y_range(), stroke);
        }
        for y in first.y..=last.y {
            self.painter.hline(map.x_range(), self.projection.cell_rect(Cell::new(0, y)).top(), stroke);
        }
    }

    /// Lays a colour, usually a translucent one, over each of these tiles.
    pub fn tint(&self, cells: impl IntoIterator<Item = (Cell, Color32)>) {
        let mut mesh = Mesh::default();
        for (cell, color) in cells {
            let rect = self.projection.cell_rect(cell);
            if self.painter.clip_rect().intersects(rect) {
                mesh.add_colored_rect(rect, color);
            }
        }
        self.painter.add(mesh);
    }

    /// Frames the block of tiles between two corners.
    pub fn outline(&self, from: Cell, to: Cell, color: Color32) {
        let rect = self.projection.cell_rect(from).union(self.projection.cell_rect(to));
        self.painter.rect_stroke(rect, 2, Stroke::new(1.0, Color32::from_black_alpha(110)), StrokeKind::Outside);
        self.painter.rect_stroke(rect, 2, Stroke::new(1.5, color), StrokeKind::Inside);
    }

    /// A tower's reach or an ability's area. `radius` is in tiles.
    pub fn range(&self, centre: Point, radius: f64, color: Color32) {
        let (centre, radius) = (self.projection.to_screen(centre), radius as f32 * self.projection.tile_size);
        self.painter.circle(centre, radius, color.gamma_multiply(0.14), Stroke::new(1.5, color.gamma_multiply(0.85)));
    }

    /// A circle or a box of range.
    pub fn area(&self, area: Area, color: Color32) {
        match area {
            Area::Circle { centre, radius_squared } => self.range(centre, radius_squared.sqrt(), color),
            Area::Box { origin, heading, length, half_width } => {
                let aside = Point::new(-heading.y, heading.x);
                let corners =
                    [origin.along(aside, half_width), origin.along(heading, length).along(aside, -half_width)];
                let rect = Rect::from_points(&corners.map(|corner| self.projection.to_screen(corner)));
                let edge = Stroke::new(1.5, color.gamma_multiply(0.85));
                self.painter.rect(rect, 3, color.gamma_multiply(0.14), edge, StrokeKind::Middle);
            }
        }
    }
}

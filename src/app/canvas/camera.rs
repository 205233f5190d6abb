//! Which part of the map is on screen.

use crate::level::{Cell, Level, Point, TileMap};
use crate::ui;
use egui::{CursorIcon, Key, Modifiers, PointerButton, Pos2, Rect, Response, Ui, Vec2, vec2};

const SMALLEST_TILE: f32 = 0.5;
const LARGEST_TILE: f32 = 160.0;
const ZOOM_STEP: f32 = 1.25;
/// In tiles. Making room for more would leave the map itself too small.
const MOST_OVERHANG: f32 = 3.0;

/// Turns tiles into points on screen, and back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projection {
    /// Where the map's top-left corner is.
    pub corner: Pos2,
    pub tile_size: f32,
}

impl Projection {
    /// The whole map, centred in `rect`.
    pub fn fitted(rect: Rect, tiles: &TileMap) -> Self {
        let tile_size = (rect.size() / size_of(tiles)).min_elem().clamp(0.01, LARGEST_TILE / 2.0);
        // Whole points keep the tiles' edges sharp.
        let tile_size = if tile_size > 12.0 { tile_size.floor() } else { tile_size };
        Self { corner: (rect.center() - size_of(tiles) * tile_size / 2.0).round(), tile_size }
    }

    pub fn to_screen(self, point: Point) -> Pos2 {
        self.corner + vec2(point.x as f32 + 0.5, point.y as f32 + 0.5) * self.tile_size
    }

    pub fn to_map(self, position: Pos2) -> Point {
        let offset = (position - self.corner) / self.tile_size;
        Point::new(f64::from(offset.x) - 0.5, f64::from(offset.y) - 0.5)
    }

    pub fn cell_rect(self, cell: Cell) -> Rect {
        Rect::from_center_size(self.to_screen(cell.centre()), Vec2::splat(self.tile_size))
    }

    pub fn map_rect(self, tiles: &TileMap) -> Rect {
        Rect::from_min_size(self.corner, size_of(tiles) * self.tile_size)
    }

    /// The first and the last tile of the map that show in `rect`.
    pub fn visible(self, rect: Rect, tiles: &TileMap) -> (Cell, Cell) {
        let (first, last) = (self.to_map(rect.min).nearest_cell(), self.to_map(rect.max).nearest_cell());
        let last = Cell::new(last.x.min(tiles.width() as i32 - 1), last.y.min(tiles.height() as i32 - 1));
        (Cell::new(first.x.max(0), first.y.max(0)), last)
    }
}

fn size_of(tiles: &TileMap) -> Vec2 {
    vec2(tiles.width() as f32, tiles.height() as f32)
}

/// Shows the whole map until the user pans or zooms.
#[derive(Default)]
pub struct Camera {
    /// The point in the middle of the view, and a tile's size.
    manual: Option<(Point, f32)>,
    /// The same, as last drawn.
    shown: (Point, f32),
    /// How many tiles past the map's edges, across and down, belong to the whole of it.
    overhang: Vec2,
    /// Two fingers have been on the screen, and not all have left it since.
    is_pinching: bool,
    /// The whole map is shown with next to no margin.
    pub is_snug: bool,
}

impl Camera {
    pub fn fit(&mut self) {
        self.manual = None;
    }

    /// Widens the view of the whole map to spawns and goals that lie just off it. It holds still during a drag.
    pub fn make_room_for(&mut self, ui: &Ui, level: &Level) {
        if ui.input(|input| input.pointer.any_down()) {
            return;
        }
        let last = size_of(&level.tiles) - Vec2::splat(1.0);
        let ends = level.routes.iter().flat_map(|route| route.points.first().into_iter().chain(route.points.last()));
        let beyond = ends.map(|end| vec2(end.x as f32, end.y as f32)).map(|end| (-end).max(end - last));
        self.overhang = beyond.fold(Vec2::ZERO, Vec2::max).min(Vec2::splat(MOST_OVERHANG));
    }

    pub fn zoom_in(&mut self) {
        self.zoom(ZOOM_STEP, Vec2::ZERO);
    }

    pub fn zoom_out(&mut self) {
        self.zoom(1.0 / ZOOM_STEP, Vec2::ZERO);
    }

    /// Brings a point to the middle, unless the whole map is showing.
    pub fn reveal(&mut self, point: Point) {
        self.manual = self.manual.map(|(_, tile_size)| (point, tile_size));
    }

    /// Moves the map by so many points, unless the whole of it is showing.
    pub fn slide(&mut self, by: Vec2) {
        self.manual = self.manual.map(|(centre, tile_size)| (shifted(centre, -by / tile_size.max(0.01)), tile_size));
    }

    /// Keeps still what lies `anchor` away from the middle.
    fn zoom(&mut self, factor: f32, anchor: Vec2) {
        let (centre, before) = self.manual.unwrap_or(self.shown);
        let after = (before * factor).clamp(SMALLEST_TILE, LARGEST_TILE);
        let before = before.max(0.01);
        self.manual = Some((shifted(centre, anchor / before - anchor / after), after));
    }

    /// Follows the wheel, the zoom keys, two fingers, and dragging with Space or the middle button. Returns whether it is
    /// panning.
    pub(super) fn steer(&mut self, ui: &Ui, response: &Response, tiles: &TileMap) -> bool {
        let has_keys = !ui.text_edit_focused() && !ui::has_dialog(ui);
        if has_keys {
            let pressed = |modifiers, key| ui.input_mut(|input| input.consume_key(modifiers, key));
            if pressed(Modifiers::NONE, Key::Plus) || pressed(Modifiers::NONE, Key::Equals) {
                self.zoom_in();
            } else if pressed(Modifiers::NONE, Key::Minus) {
                self.zoom_out();
            } else if pressed(Modifiers::COMMAND, Key::Num0) {
                self.fit();
            }
        }
        let (pinch, is_touched) = ui.input(|input| (input.multi_touch(), input.any_touches()));
        let was_pinching = self.is_pinching;
        self.is_pinching = pinch.is_some() || (was_pinching && is_touched);
        if let Some(pinch) = pinch.filter(|pinch| response.rect.contains(pinch.start_pos)) {
            self.zoom(pinch.zoom_delta, pinch.center_pos - response.rect.center());
            self.slide(pinch.translation_delta);
            // Fingers have no key that fits the map.
            let whole = self.whole(response.rect, tiles).tile_size;
            self.manual.take_if(|(_, tile_size)| *tile_size <= whole);
        } else if let Some(pointer) = response.hover_pos() {
            let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y / 300.0).exp());
            if factor != 1.0 {
                self.zoom(factor, pointer - response.rect.center());
            }
        }
        let grabbing = has_keys && ui.input(|input| input.key_down(Key::Space));
        let dragging = response.dragged_by(PointerButton::Middle) || (grabbing && response.dragged());
        if dragging {
            self.manual.get_or_insert(self.shown);
            self.slide(response.drag_delta());
        }
        if dragging || (grabbing && response.hovered()) {
            ui.set_cursor_icon(if dragging { CursorIcon::Grabbing } else { CursorIcon::Grab });
        }
        if let Some((centre, _)) = &mut self.manual {
            centre.x = centre.x.clamp(-4.0, tiles.width() as f64 + 4.0);
            centre.y = centre.y.clamp(-4.0, tiles.height() as f64 + 4.0);
        }
        dragging || grabbing || was_pinching || self.is_pinching
    }

    fn whole(&self, rect: Rect, tiles: &TileMap) -> Projection {
        let room = rect.shrink(if self.is_snug { 3.0 } else { 20.0 });
        let share = size_of(tiles) / (size_of(tiles) + 2.0 * self.overhang);
        Projection::fitted(room.scale_from_center2(share), tiles)
    }

    pub(super) fn projection(&mut self, rect: Rect, tiles: &TileMap) -> Projection {
        let projection = match self.manual {
            None => self.whole(rect, tiles),
            Some((centre, tile_size)) => {
                let offset = vec2(centre.x as f32 + 0.5, centre.y as f32 + 0.5) * tile_size;
                Projection { corner: rect.center() - offset, tile_size }
            }
        };
        self.shown = (projection.to_map(rect.center()), projection.tile_size);
        projection
    }
}

fn shifted(point: Point, tiles: Vec2) -> Point {
    Point::new(point.x + f64::from(tiles.x), point.y + f64::from(tiles.y))
}

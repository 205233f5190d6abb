//! The map as every view draws it: a camera, the ground, routes, and the figures of towers and enemies.

mod art;
mod atlas;
mod camera;
mod casting;
mod ground;
mod pictures;
mod routes;
mod surface;

pub use art::{Art, Figure, PALETTE, SHAPES};
pub use atlas::drawn_once;
pub use camera::{Camera, Projection};
pub use casting::{Kit, Outfit};
pub use ground::{Ground, WHOLE_IMAGE, shade};
pub use pictures::picture;
pub use routes::route_color;
pub use surface::Surface;

use crate::level::TileMap;
use egui::{Role, Sense, Ui, WidgetInfo};

/// A map that can be panned and zoomed. Keep one for each view that shows a map.
#[derive(Default)]
pub struct MapCanvas {
    pub camera: Camera,
    ground: Ground,
}

impl MapCanvas {
    /// Fills the space that is left with the ground, and returns it to be drawn on. `name` is for screen readers.
    pub fn show(&mut self, ui: &mut Ui, name: &str, tiles: &TileMap, art: &Art) -> Surface {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, name));
        let panning = self.camera.steer(ui, &response, tiles);
        let projection = self.camera.projection(rect, tiles);
        let painter = ui.painter_at(rect);
        self.ground.paint_map(&painter, projection, tiles, art);
        Surface { response, painter, projection, panning }
    }

    /// Lets the tiles show through a backdrop, for one who is editing them.
    pub fn reveal_tiles(&mut self, surface: &Surface, tiles: &TileMap, art: &Art) {
        if art.backdrop.is_some() {
            self.ground.paint_flat(&surface.painter, surface.projection, tiles, art, 0.45);
        }
    }
}

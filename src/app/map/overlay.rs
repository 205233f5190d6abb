//! Shades each buildable tile by how much route a tower would cover from it.

use crate::app::{canvas::Surface, workspace::Workspace};
use crate::editor::map::{coverage, shapes::Area};
use crate::level::{Level, Point, Stat, UpgradeSet};
use crate::ui::{self, numbers, theme, theme::hex};
use egui::{Align2, Color32, ColorImage, Pos2, Rect, Sense, TextureHandle, TextureOptions, Ui};

const SMALLEST_LABELLED_TILE: f32 = 26.0;

struct Shading {
    /// The revision and the tower that it is of.
    of: (u64, usize),
    ways: Vec<Option<Vec<Point>>>,
    lengths: Vec<f32>,
    peak: f32,
    texture: TextureHandle,
}

#[derive(Default)]
pub struct Coverage {
    tower: Option<usize>,
    shading: Option<Shading>,
}

/// From dark to bright, so that it reads with any colour vision.
fn heat(share: f32) -> Color32 {
    let stops = [hex(0x1b1040), hex(0x7b2a8c), hex(0xe8653f), hex(0xfde869)];
    let position = share.clamp(0.0, 0.999) * 3.0;
    stops[position as usize].lerp_to_gamma(stops[position as usize + 1], position.fract())
}

impl Coverage {
    pub fn controls(&mut self, ui: &mut Ui, workspace: &Workspace) {
        let level = workspace.level();
        self.tower.take_if(|tower| *tower >= level.preset.towers.len());
        ui.weak("Coverage")
            .on_hover_text("Shades each tile by the length of route that a tower there would have in range.");
        ui.add_space(theme::SPACE_XS);
        let shown = self.tower.map_or("Off", |tower| level.preset.towers[tower].label());
        let options = ["Off"].into_iter().chain(level.preset.towers.iter().map(|tower| tower.label()));
        if let Some(picked) = ui::choice(ui, "Coverage of", shown, options) {
            self.tower = picked.checked_sub(1);
        }
        if let Some(shading) = self.shading.as_ref().filter(|_| self.tower.is_some()) {
            ui.add_space(theme::SPACE_S);
            ui.weak("0");
            let (bar, _) = ui.allocate_exact_size(egui::vec2(72.0, 8.0), Sense::hover());
            for step in 0..24u8 {
                let part = Rect::from_min_size(bar.min + egui::vec2(f32::from(step) * 3.0, 0.0), egui::vec2(3.0, 8.0));
                ui.painter().rect_filled(part, 0, heat(f32::from(step) / 23.0));
            }
            ui.weak(format!("{} tiles of route", numbers::decimals(shading.peak.into(), 1)));
        }
    }

    pub fn paint(
        &mut self,
        surface: &Surface,
        workspace: &Workspace,
        ways: &[Option<Vec<Point>>],
        level: &Level,
        revision: u64,
    ) {
        let Some((index, tower)) = self.tower.and_then(|index| Some((index, level.preset.towers.get(index)?))) else {
            return;
        };
        let (loadout, tiles, projection) = (tower.loadout(UpgradeSet::NONE), &level.tiles, surface.projection);
        let range = loadout.stats[Stat::Range];
        self.shading.take_if(|shading| shading.of != (revision, index) || shading.ways != ways);
        let shading = self.shading.get_or_insert_with(|| {
            let routes = level.routes.iter().zip(ways);
            let walked =
                routes.map(
                    |(route, way)| if loadout.hits_ground { way.as_deref().unwrap_or_default() } else { &route.points },
                );
            let mut lengths = coverage(tiles, &walked.collect::<Vec<_>>(), range);
            lengths
                .iter_mut()
                .zip(tiles.tiles())
                .filter(|(_, tile)| !tile.is_buildable())
                .for_each(|(length, _)| *length = -1.0);
            let peak = lengths.iter().copied().fold(0.0, f32::max);
            let ramp: Vec<_> = (0..=63u8).map(|step| heat(f32::from(step) / 63.0).gamma_multiply(0.8)).collect();
            let texel = |&length: &f32| {
                if length < 0.0 { Color32::TRANSPARENT } else { ramp[(length / peak.max(0.01) * 63.0) as usize] }
            };
            let image = ColorImage::new([tiles.width(), tiles.height()], lengths.iter().map(texel).collect());
            workspace.ctx().request_repaint();
            Shading {
                of: (revision, index),
                ways: ways.to_vec(),
                lengths,
                peak,
                texture: workspace.ctx().load_texture("coverage", image, TextureOptions::NEAREST),
            }
        });
        let whole = Rect::from_min_max(Pos2::ZERO, egui::pos2(1.0, 1.0));
        surface.painter.image(shading.texture.id(), projection.map_rect(tiles), whole, Color32::WHITE);
        if projection.tile_size >= SMALLEST_LABELLED_TILE {
            let (min, max) = projection.visible(surface.painter.clip_rect(), tiles);
            for cell in (Area { min, max }).cells() {
                if let Some(length) =
                    tiles.index(cell).map(|index| shading.lengths[index]).filter(|length| *length >= 0.5)
                {
                    let ink = if length > shading.peak * 0.7 { Color32::BLACK } else { Color32::WHITE };
                    surface.painter.text(
                        projection.to_screen(cell.centre()),
                        Align2::CENTER_CENTER,
                        format!("{length:.0}"),
                        theme::font(11.0),
                        ink,
                    );
                }
            }
        }
        if let Some(cell) =
            surface.hovered_cell(tiles).filter(|&cell| tiles.get(cell).is_some_and(|tile| tile.is_buildable()))
        {
            surface.range(cell.centre(), range, Color32::WHITE);
        }
    }
}

//! Shades the map's tiles: by how much route a tower would cover from each, or by what happens there in bots' games.

use super::pieces::reach;
use crate::app::canvas::{Surface, WHOLE_IMAGE};
use crate::app::{job::Job, job::Worker, problems, workspace::Workspace};
use crate::balance::batch::{Batch, Sample};
use crate::balance::insight::{HeatKind, Insight};
use crate::balance::{GameRunner, Halt, summary::Summary};
use crate::bots::{Contestant, Progress};
use crate::editor::map::{Reach, coverage, pieces::has_ground, shapes::Area};
use crate::level::{Level, Point, TileMap, USUAL_BOT, UpgradeSet};
use crate::sim;
use crate::ui::{self, numbers, theme, theme::hex};
use egui::{Align2, Color32, ColorImage, Context, Label, Rect, RichText, Sense, TextureHandle, TextureOptions, Ui};
use std::sync::Arc;

const SMALLEST_LABELLED_TILE: f32 = 26.0;
const GAMES: u64 = 40;

#[derive(Clone, Copy, PartialEq)]
enum Layer {
    Games(HeatKind),
    /// Of the tower at this index.
    Coverage(usize),
}

type Ways = [Option<Vec<Point>>];
type Heat = Result<[Vec<f32>; HeatKind::ALL.len()], Halt>;

/// A value for each tile, or a negative one where the layer does not apply.
struct Shading {
    values: Vec<f32>,
    peak: f32,
    texture: TextureHandle,
}

/// Games under way, which end when this is dropped.
struct Watching {
    job: Job<Heat>,
    revision: u64,
}

#[derive(Default)]
pub struct Overlay {
    layer: Option<Layer>,
    shading: Option<Shading>,
    /// The revision and the ways that the coverage on show is of.
    covered: (u64, Vec<Option<Vec<Point>>>),
    worker: Worker,
    watching: Option<Watching>,
    /// With its revision.
    heat: Option<(u64, Heat)>,
}

/// From dark to bright, so that it reads with any colour vision.
fn ramp(share: f32) -> Color32 {
    let stops = [hex(0x1b1040), hex(0x7b2a8c), hex(0xe8653f), hex(0xfde869)];
    let position = share.clamp(0.0, 0.999) * 3.0;
    stops[position as usize].lerp_to_gamma(stops[position as usize + 1], position.fract())
}

impl Shading {
    fn new(ctx: &Context, tiles: &TileMap, values: Vec<f32>) -> Self {
        let peak = values.iter().copied().fold(0.0, f32::max);
        // The map shows through where there is little to say.
        let veil = |share: f32| ramp(share).gamma_multiply(0.62 + 0.26 * share.sqrt());
        let colors: Vec<_> = (0..=63u8).map(|step| f32::from(step) / 63.0).map(veil).collect();
        let texel = |&value: &f32| {
            if value < 0.0 { Color32::TRANSPARENT } else { colors[((value / peak * 63.0) as usize).min(63)] }
        };
        let image = ColorImage::new([tiles.width(), tiles.height()], values.iter().map(texel).collect());
        // The legend was drawn earlier in this frame.
        ctx.request_repaint();
        Self { values, peak, texture: ctx.load_texture("map overlay", image, TextureOptions::NEAREST) }
    }
}

impl Overlay {
    pub fn is_on(&self) -> bool {
        self.shading.is_some()
    }

    pub fn controls(&mut self, ui: &mut Ui, workspace: &Workspace) {
        let level = workspace.level();
        let towers = &level.preset.towers;
        let kinds = HeatKind::ALL.into_iter().filter(|kind| kind.can_be_in(&level));
        let layers = (0..towers.len()).map(Layer::Coverage).chain(kinds.map(Layer::Games));
        let layers: Vec<_> = [None].into_iter().chain(layers.map(Some)).collect();
        let name = |layer: &Option<Layer>| match *layer {
            None => "None".to_owned(),
            Some(Layer::Coverage(tower)) => format!("{} coverage", towers[tower].label()),
            Some(Layer::Games(HeatKind::Building)) => "Bots' towers".to_owned(),
            Some(Layer::Games(kind)) => kind.words()[0].to_owned(),
        };
        let present = self.layer.filter(|_| layers.contains(&self.layer));
        ui.weak("Overlay");
        ui.add_space(theme::SPACE_XS);
        let chosen =
            ui::choice(ui, "Overlay layer", &name(&present), layers.iter().map(name)).map_or(present, |it| layers[it]);
        if chosen != self.layer {
            *self = Self { layer: chosen, heat: self.heat.take(), worker: self.worker.clone(), ..Self::default() };
        }
        ui.add_space(theme::SPACE_S);
        let Some(layer) = self.layer else { return };
        if let Some(watching) = &self.watching {
            // Each is played once to be summed up, and once more to see where things happen.
            let (done, _) = watching.job.progress().counts();
            ui.spinner();
            ui.weak(format!("Playing {GAMES} games, {}%", (done * 100 / (2 * GAMES)).min(99)));
            return;
        }
        let peak = self.shading.as_ref().map(|shading| numbers::brief((f64::from(shading.peak) * 10.0).round() / 10.0));
        let caption = match (layer, peak, &self.heat) {
            (Layer::Coverage(_), Some(peak), _) => format!("{peak} tiles of route"),
            (Layer::Games(kind), Some(peak), _) => format!("{peak} {}, by the {USUAL_BOT} bot", kind.words()[2]),
            (Layer::Games(_), None, Some((_, Err(halt)))) => {
                format!("No games. {}", problems::obstacle(workspace).unwrap_or_else(|| halt.to_string()))
            }
            _ => String::new(),
        };
        if self.is_on() {
            ui.weak("0");
            let (bar, _) = ui.allocate_exact_size(egui::vec2(72.0, 8.0), Sense::hover());
            for step in 0..24u8 {
                let part = Rect::from_min_size(bar.min + egui::vec2(f32::from(step) * 3.0, 0.0), egui::vec2(3.0, 8.0));
                ui.painter().rect_filled(part, 0, ramp(f32::from(step) / 23.0));
            }
        }
        ui.add(Label::new(RichText::new(caption).weak()).truncate());
    }

    fn cover(&mut self, ctx: &Context, level: &Level, tower: usize, ways: &Ways) {
        let Some(tower) = level.preset.towers.get(tower) else { return };
        let walked = ways.iter().map(|way| way.as_deref().unwrap_or_default());
        let flown = level.routes.iter().map(|route| &route.points[..]);
        let ways: Vec<_> = if tower.loadout(UpgradeSet::NONE).hits.ground { walked.collect() } else { flown.collect() };
        let reach = match reach(tower, UpgradeSet::NONE, Point::default()) {
            sim::Area::Circle { centre, radius_squared } => Reach::Circle { centre, radius: radius_squared.sqrt() },
            sim::Area::Box { origin, heading, length, half_width } => {
                let aside = Point::new(-heading.y, heading.x);
                let (a, b) = (origin.along(aside, half_width), origin.along(heading, length).along(aside, -half_width));
                Reach::Box { min: Point::new(a.x.min(b.x), a.y.min(b.y)), max: Point::new(a.x.max(b.x), a.y.max(b.y)) }
            }
        };
        let lengths = coverage(&level.tiles, &ways, reach).into_iter().zip(level.tiles.iter());
        let lengths = lengths.map(|(length, (cell, _))| if has_ground(level, tower, cell) { length } else { -1.0 });
        self.shading = Some(Shading::new(ctx, &level.tiles, lengths.collect()));
    }

    /// The shading of an earlier revision stays until the games of this one are over.
    fn watch(&mut self, ctx: &Context, level: &Arc<Level>, revision: u64, kind: HeatKind) {
        self.watching.take_if(|watching| watching.revision != revision);
        if let Some(heat) = self.watching.as_mut().and_then(|watching| watching.job.latest()) {
            (self.heat, self.watching, self.shading) = (Some((revision, heat)), None, None);
            ctx.request_repaint();
        }
        match self.heat.as_ref().filter(|(of, _)| *of == revision) {
            Some((_, Ok(heat))) if self.shading.is_none() => {
                let values = heat[kind as usize].iter().map(|&value| if value > 0.0 { value } else { -1.0 });
                self.shading = Some(Shading::new(ctx, &level.tiles, values.collect()));
            }
            None if self.watching.is_none() && !ctx.input(|input| input.pointer.any_down()) => {
                let level = Arc::clone(level);
                let job = self.worker.spawn(ctx, move |reporter| play(&level, reporter.progress()));
                self.watching = Some(Watching { job, revision });
                ctx.request_repaint();
            }
            _ => {}
        }
    }

    pub fn paint(&mut self, surface: &Surface, level: &Arc<Level>, revision: u64, ways: &Ways) {
        let (ctx, tiles, projection) = (surface.painter.ctx(), &level.tiles, surface.projection);
        match self.layer {
            Some(Layer::Coverage(tower)) if self.covered.0 != revision || self.covered.1 != ways => {
                self.covered = (revision, ways.to_vec());
                self.cover(ctx, level, tower, ways);
            }
            Some(Layer::Games(kind)) => self.watch(ctx, level, revision, kind),
            _ => {}
        }
        self.shading.take_if(|shading| shading.values.len() != tiles.tiles().len());
        let Some(shading) = &self.shading else { return };
        let opacity = if self.watching.is_some() { 0.5 } else { 1.0 };
        surface.painter.image(
            shading.texture.id(),
            projection.map_rect(tiles),
            WHOLE_IMAGE,
            Color32::WHITE.gamma_multiply(opacity),
        );
        if projection.tile_size >= SMALLEST_LABELLED_TILE {
            let ((min, max), decimals) =
                (projection.visible(surface.painter.clip_rect(), tiles), usize::from(shading.peak < 4.0));
            for cell in (Area { min, max }).cells() {
                let value = tiles.index(cell).map_or(0.0, |index| shading.values[index]);
                let text = if value < 1000.0 {
                    numbers::decimals(value.max(0.0).into(), decimals)
                } else {
                    format!("{:.0}k", value / 1e3)
                };
                if text != "0" {
                    let ink = if value > shading.peak * 0.62 { Color32::BLACK } else { Color32::WHITE };
                    surface.painter.text(
                        projection.to_screen(cell.centre()),
                        Align2::CENTER_CENTER,
                        text,
                        theme::font((projection.tile_size * 0.24).clamp(11.0, 15.0).round()),
                        ink,
                    );
                }
            }
        }
        if let (Some(Layer::Coverage(tower)), Some(cell)) = (self.layer, surface.hovered_cell(tiles))
            && let Some(tower) = level.preset.towers.get(tower).filter(|tower| has_ground(level, tower, cell))
        {
            surface.area(reach(tower, UpgradeSet::NONE, cell.centre()), Color32::WHITE);
            surface.outline(cell, tower.tiles_from(cell).last().unwrap_or(cell), Color32::WHITE);
        }
    }
}

fn play(level: &Level, progress: &Progress) -> Heat {
    let (bot, sample) = (Contestant::Bot(crate::store::personas::find(USUAL_BOT)?), Sample::new(1, GAMES));
    let runner = GameRunner::new(level, &bot, progress)?;
    let summary = Summary::of(&runner, &Batch::play(&runner, sample, progress)?);
    Ok(Insight::of(&runner, sample, &summary, progress)?.heat)
}

//! The dialog that shows a map as it would be imported, and lets each guess be overridden.

use super::{Preview, in_dialog};
use crate::app::canvas::{Art, MapCanvas};
use crate::app::route_ways::RouteWays;
use crate::app::{view::View, workspace::Workspace};
use crate::editor::Document;
use crate::format::maps::{self, Choices, ImportedMap, Item, LayerUse, Meaning, ReadOptions, Reading};
use crate::level::Level;
use crate::store::settings::{ImportChoices, Settings};
use crate::store::{backdrop, builtin, transfer};
use crate::ui::numbers::counted;
use crate::ui::words::file_name;
use crate::ui::words::sentence;
use crate::ui::{self, Explained, NumberSpec, Tone, theme, tokens};
use egui::{Align, Context, CursorIcon, Layout, ScrollArea, Ui, vec2};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const SIDE_WIDTH: f32 = 310.0;
/// Art can have thousands of kinds of tile, and the rare ones decide nothing.
const MOST_LEGEND_ROWS: usize = 24;

#[derive(Clone, Default, PartialEq)]
struct Ask {
    choices: Choices,
    options: ReadOptions,
}

#[derive(Clone, Copy, PartialEq)]
enum End {
    Spawn,
    Goal,
}

pub struct MapImport {
    path: PathBuf,
    map: Arc<ImportedMap>,
    /// What `map` was read with. With other options the file is read again.
    opened_with: ReadOptions,
    ask: Ask,
    /// With a level that holds its tiles and routes, for drawing.
    preview: Preview<Ask, Result<(Reading, Level), String>>,
    placing: End,
    into_open_level: bool,
    paints_backdrop: bool,
    preset: usize,
    canvas: MapCanvas,
    ways: RouteWays,
    art: Art,
}

impl MapImport {
    pub fn new(path: &Path, map: ImportedMap, opened_with: ReadOptions, settings: &Settings) -> Self {
        let last = settings.imports_of(path).find_map(|last| match last {
            ImportChoices::Map(options, choices) => Some(Ask { choices: choices.clone(), options: options.clone() }),
            ImportChoices::Table(..) => None,
        });
        let has_its_level = |ask: &Ask| ask.options.level.as_ref().is_none_or(|level| map.levels.contains(level));
        Self {
            path: path.to_owned(),
            ask: last.filter(has_its_level).unwrap_or(Ask { options: opened_with.clone(), ..Ask::default() }),
            map: Arc::new(map),
            opened_with,
            preview: Preview::new(),
            placing: End::Spawn,
            into_open_level: false,
            paints_backdrop: true,
            preset: 0,
            canvas: MapCanvas::default(),
            ways: RouteWays::default(),
            art: Art::new(&Level::default(), &|_| None),
        }
    }

    /// Returns whether it stays open.
    pub fn show(&mut self, ctx: &Context, workspace: &mut Workspace) -> bool {
        let title = format!("Import {}", file_name(&self.path));
        let (is_done, dismissed) = ui::dialog(ctx, &title, 1020.0, |ui| {
            let height = (ui.content_rect().height() - 190.0).clamp(160.0, 560.0);
            let column = |ui: &mut Ui, width: f32, add: &mut dyn FnMut(&mut Ui)| {
                ui.allocate_ui_with_layout(vec2(width, height), Layout::top_down(Align::Min), |ui| {
                    ui.set_min_size(vec2(width, height));
                    add(ui);
                });
            };
            ui.horizontal_top(|ui| {
                column(ui, (ui.available_width() - SIDE_WIDTH - theme::SPACE_L).max(80.0), &mut |ui| self.map(ui));
                ui.add_space(theme::SPACE_S);
                column(ui, ui.available_width(), &mut |ui| {
                    _ = ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.side(ui))
                });
            });
            ui::dialog_buttons(ui, |ui| self.buttons(ui, workspace))
        });
        let (path, map, opened_with) = (self.path.clone(), Arc::clone(&self.map), self.opened_with.clone());
        self.preview.follow(ctx, &self.ask, move |ask| {
            let other = (ask.options != opened_with).then(|| transfer::read_map(&path, &ask.options)).transpose();
            let reading =
                maps::interpret(other.map_err(|error| error.to_string())?.as_ref().unwrap_or(&map), &ask.choices)?;
            let level = Level { tiles: reading.tiles.clone(), routes: reading.routes.clone(), ..Level::default() };
            Ok((reading, level))
        });
        !(is_done || dismissed)
    }

    fn map(&mut self, ui: &mut Ui) {
        let (reading, level) = match self.preview.latest() {
            Some(Ok(shown)) => shown,
            Some(Err(cause)) => return ui::banner(ui, Tone::Danger, &in_dialog(cause)),
            None => return ui::hint(ui, "Making the preview…"),
        };
        let (tiles, choices) = (&level.tiles, &mut self.ask.choices);
        if let Some(cause) = &reading.no_route {
            let advice = "Click the map to place a spawn and a goal, or say which tiles are road.";
            ui::banner(ui, Tone::Warning, &format!("{} {advice}", sentence(cause)));
        } else {
            let buildable = tiles.tiles().iter().filter(|tile| tile.is_buildable()).count();
            let routes = counted(level.routes.len(), "route");
            let text =
                format!("{} × {} tiles, {buildable} of them buildable, and {routes}.", tiles.width(), tiles.height());
            ui::banner(ui, if buildable == 0 { Tone::Warning } else { Tone::Good }, &text);
        }
        let surface = self.canvas.show(ui, "Map preview", tiles, &self.art);
        self.ways.paint(&surface.painter, surface.projection, level);
        for (cells, color) in [(&choices.spawns, tokens(ui).danger), (&choices.goals, tokens(ui).gold)] {
            cells.iter().for_each(|&cell| surface.outline(cell, cell, color));
        }
        let Some(cell) = surface.hovered_cell(tiles) else { return };
        surface.outline(cell, cell, egui::Color32::WHITE);
        ui.set_cursor_icon(CursorIcon::Crosshair);
        if surface.response.clicked() {
            let cells = if self.placing == End::Spawn { &mut choices.spawns } else { &mut choices.goals };
            match cells.iter().position(|&placed| placed == cell) {
                Some(index) => _ = cells.remove(index),
                None => cells.push(cell),
            }
            if reading.no_route.is_some() && !choices.spawns.is_empty() && choices.goals.is_empty() {
                self.placing = End::Goal;
            }
        }
    }

    fn side(&mut self, ui: &mut Ui) {
        let levels = &self.map.levels;
        if levels.len() > 1 {
            let shown = self.ask.options.level.as_ref().unwrap_or(&levels[0]);
            if let Some(index) = ui::property(ui, "Level", "", |ui| ui::choice(ui, "Level to read", shown, levels)) {
                (self.ask.options.level, self.ask.choices) = (Some(levels[index].clone()), Choices::default());
            }
        }
        if let Some(own) = self.map.tile_pixels {
            let Ask { options, choices } = &mut self.ask;
            let spec = NumberSpec { unit: "px", min: 1.0, max: 1e4, whole: false };
            let field =
                |ui: &mut Ui| ui::number_field(ui, "Pixels to a tile", options.tile_size.unwrap_or(own.x), spec);
            if let Some(pixels) = ui::property(ui, "Tile size", "How many of the map's pixels a tower takes.", field) {
                options.tile_size = Some(pixels).filter(|&pixels| pixels != own.x);
                // They were placed on the other grid.
                (choices.spawns, choices.goals) = Default::default();
            }
        }
        if !self.map.artwork.is_empty() {
            let help = "If the map's images are there, a PNG of it is written beside the level.";
            ui.checkbox(&mut self.paints_backdrop, "Paint a backdrop from its tiles").on_hover_text(help);
        }
        let choices = &mut self.ask.choices;
        ui::section(ui, "Routes");
        ui::property(
            ui,
            "A click places a",
            "Placed ends replace the map's own routes. Click one again to remove it.",
            |ui| ui::segmented(ui, &mut self.placing, &[(End::Spawn, "Spawn"), (End::Goal, "Goal")]),
        );
        ui.horizontal(|ui| {
            ui.checkbox(&mut choices.reverse, "Reverse the direction");
            let unchanged = (*choices == Choices::default()).then_some("Nothing is overridden.");
            if ui.unless(unchanged, |ui| ui.button("Reset all")).clicked() {
                *choices = Choices::default();
            }
        });
        let Some(Ok((reading, _))) = self.preview.latest() else { return };
        ui::section(ui, "What was guessed");
        reading.guesses.iter().take(30).for_each(|guess| ui::hint(ui, &in_dialog(guess)));
        if reading.layers.len() > 1 {
            ui::section(ui, "Layers");
            for (index, layer) in reading.layers.iter().enumerate() {
                let chosen = choices.layers.get(&layer.name).map(|_| layer.meaning.unwrap_or(Meaning::Ignore));
                match ui.push_id(index, |ui| meaning_row(ui, &layer.name, layer, chosen)).inner {
                    Some(Some(meaning)) => _ = choices.layers.insert(layer.name.clone(), LayerUse::As(meaning)),
                    Some(None) => _ = choices.layers.remove(&layer.name),
                    None => {}
                }
            }
        }
        ui::section(ui, "Tiles");
        for tile in reading.legend.iter().take(MOST_LEGEND_ROWS) {
            match meaning_row(ui, &format!("Tile {}", tile.name), tile, choices.legend.get(&tile.name).copied()) {
                Some(Some(meaning)) => _ = choices.legend.insert(tile.name.clone(), meaning),
                Some(None) => _ = choices.legend.remove(&tile.name),
                None => {}
            }
        }
    }

    /// Returns whether the dialog is done with.
    fn buttons(&mut self, ui: &mut Ui, workspace: &mut Workspace) -> bool {
        let reading = match self.preview.current(&self.ask) {
            Some(Ok((reading, _))) => Ok(reading),
            Some(Err(_)) => Err("The map cannot be read this way."),
            None => Err("The preview is being made."),
        };
        let accepted = ui.unless(reading.err(), |ui| ui::primary_button(ui, "", "Import")).clicked();
        let cancelled = ui.button("Cancel").clicked();
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            if workspace.has_level() {
                ui::segmented(
                    ui,
                    &mut self.into_open_level,
                    &[(false, "As a new level"), (true, "Into the open level")],
                );
                ui.add_space(theme::SPACE_S);
            }
            if self.into_open_level {
                ui.weak("Its towers, enemies and waves stay.");
            } else {
                ui.weak("Preset");
                let ids = builtin::PRESETS.iter().map(|preset| preset.id);
                self.preset = ui::choice(ui, "Preset", builtin::PRESETS[self.preset].id, ids).unwrap_or(self.preset);
            }
        });
        if let (true, Ok(reading)) = (accepted, reading) {
            self.accept(reading, workspace);
        }
        accepted || cancelled
    }

    fn accept(&self, reading: &Reading, workspace: &mut Workspace) {
        let Ask { options, choices } = self.ask.clone();
        let map = self.paints_backdrop.then(|| transfer::read_map(&self.path, &options).ok()).flatten();
        let paint = |level: &mut Level, file: &Path| backdrop::adopt(map.as_ref()?, &self.path, level, file, file);
        workspace.settings.remember_import(&self.path, ImportChoices::Map(options, choices));
        if !self.into_open_level {
            let preset = builtin::preset(builtin::PRESETS[self.preset].id).unwrap_or_default();
            let (mut level, file) = (reading.new_level(preset), self.path.with_extension("ron"));
            if let Some(remark) = paint(&mut level, &file) {
                workspace.tell(if level.backdrop.is_empty() { Tone::Warning } else { Tone::Good }, remark);
            }
            return workspace.open_document(Document::unsaved(level, &file));
        }
        let anchor = workspace.document.anchor().to_owned();
        let import = |level: &mut Level| Ok((reading.apply_to(level), paint(level, &anchor)));
        if let Some((notes, painted)) = workspace.try_edit("Import map", import) {
            let done = format!("Imported the map of {}.", file_name(&self.path));
            let text: Vec<_> =
                [done].into_iter().chain(painted).chain(notes.iter().map(|note| sentence(note))).collect();
            workspace.tell(if notes.is_empty() { Tone::Good } else { Tone::Warning }, text.join(" "));
            workspace.show(View::Map);
        }
    }
}

/// Returns what was picked, if anything was. `None` within it goes back to the guess.
fn meaning_row(ui: &mut Ui, label: &str, item: &Item, chosen: Option<Meaning>) -> Option<Option<Meaning>> {
    let name = |meaning: Meaning| sentence(meaning.name()).trim_end_matches('.').to_owned();
    let shown = match (chosen, item.meaning) {
        (Some(meaning), _) => name(meaning),
        (None, Some(meaning)) => format!("Auto: {}", meaning.name()),
        (None, None) => "Auto".into(),
    };
    let picked = ui::property(ui, label, label, |ui| {
        let options = ["Auto".to_owned()].into_iter().chain(Meaning::ALL.map(name));
        let picked = ui::choice(ui, &format!("{label} is"), &shown, options);
        ui.weak(ui::numbers::brief(item.count as f64));
        picked
    });
    picked.map(|index| index.checked_sub(1).map(|index| Meaning::ALL[index]))
}

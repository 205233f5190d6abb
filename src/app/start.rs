//! The first screen: examples, recent files, and work to recover.

use super::canvas::{Art, Ground, Projection};
use super::route_ways::RouteWays;
use super::{command::Command, workspace::Workspace};
use super::{filing::Filing, workspace::Leaving};
use crate::editor::Document;
use crate::level::Level;
use crate::store::{builtin, links, recovery::Orphan};
use crate::ui::words::file_name;
use crate::ui::{self, icons, numbers::counted, theme, tokens};
use egui::{
    Align, Label, Layout, Rangef, Rect, RichText, Role, ScrollArea, Sense, Stroke, StrokeKind, Ui, UiBuilder,
    WidgetInfo, vec2,
};
use std::path::Path;

/// The page grows with the window between these.
const PAGE_WIDTH: Rangef = Rangef { min: 1120.0, max: 1560.0 };
const MOST_COLUMNS: usize = 3;
const SIDEBAR_WIDTH: f32 = 250.0;
const CARD_WIDTH: f32 = 230.0;
const CAPTION_HEIGHT: f32 = 54.0;

#[derive(Default)]
pub struct Start {
    examples: Vec<Example>,
}

struct Example {
    level: Level,
    art: Art,
    ground: Ground,
    ways: RouteWays,
}

impl Start {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, filing: &mut Filing) {
        if self.examples.is_empty() {
            let levels = builtin::EXAMPLES.iter().filter_map(|file| builtin::example(file.id).ok());
            let example = |level| Example {
                art: Art::new(&level, &|_| None),
                level,
                ground: Ground::default(),
                ways: RouteWays::default(),
            };
            self.examples = levels.map(example).collect();
        }
        workspace.hint("Drop a level, a Tiled or LDtk map, or a spreadsheet on the window to open it");
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let whole = ui.available_rect_before_wrap();
            let margin = ((whole.width() - PAGE_WIDTH.clamp(whole.width() * 0.82)) / 2.0).max(theme::SPACE_XL);
            let page = whole.shrink2(vec2(margin, (whole.height() * 0.14 - 56.0).max(theme::SPACE_XL)));
            let (left, right) = page.split_left_right_at_x(page.left() + SIDEBAR_WIDTH);
            ui.scope_builder(UiBuilder::new().max_rect(left), |ui| sidebar(ui, workspace));
            let right = right.with_min_x((right.left() + 48.0).min(right.right()));
            ui.scope_builder(UiBuilder::new().max_rect(right), |ui| {
                recoveries(ui, workspace, filing);
                self.gallery(ui, workspace);
            });
        });
    }

    fn gallery(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        ui.heading(RichText::new("Start from an example").strong());
        ui::hint(ui, "Each opens as a copy, with its balance measured as you edit.");
        ui.add_space(theme::SPACE_S);
        let gap = theme::SPACE_L;
        let columns = (((ui.available_width() + gap) / (CARD_WIDTH + gap)) as usize).clamp(1, MOST_COLUMNS);
        let width = ((ui.available_width() + gap) / columns as f32 - gap).floor().max(80.0);
        ui.spacing_mut().item_spacing = vec2(gap, gap);
        for row in self.examples.chunks_mut(columns) {
            ui.horizontal(|ui| {
                for example in row {
                    if example.card(ui, width) {
                        workspace.open_document(Document::untitled(example.level.clone()));
                    }
                }
            });
        }
    }
}

impl Example {
    fn card(&mut self, ui: &mut Ui, width: f32) -> bool {
        let (level, tokens) = (&self.level, tokens(ui));
        let (rect, response) = ui.allocate_exact_size(vec2(width, width * 0.66 + CAPTION_HEIGHT), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &level.name));
        ui.painter().rect_filled(rect, theme::CARD_RADIUS, tokens.panel);
        if response.hovered() || response.has_focus() {
            ui.painter().rect_stroke(rect, theme::CARD_RADIUS, Stroke::new(1.5, tokens.accent), StrokeKind::Inside);
        }
        let (picture, caption) = rect.shrink(10.0).split_top_bottom_at_y(rect.bottom() - CAPTION_HEIGHT);
        let (painter, projection) = (ui.painter_at(picture), Projection::fitted(picture, &level.tiles));
        self.ground.paint_map(&painter, projection, &level.tiles, &self.art);
        self.ways.paint(&painter, projection, level);

        let caption = Rect::from_min_max(caption.min + vec2(2.0, theme::SPACE_S), caption.max);
        let mut text = ui.new_child(UiBuilder::new().max_rect(caption).layout(Layout::top_down(Align::Min)));
        text.spacing_mut().item_spacing.y = 3.0;
        let waves = if level.is_endless() { "endless".into() } else { counted(level.wave_count() as usize, "wave") };
        let routes = counted(level.routes.len(), "route");
        let facts = format!("{} × {}  ·  {routes}  ·  {waves}", level.tiles.width(), level.tiles.height());
        let name =
            text.painter().layout_no_wrap(level.name.clone(), theme::bold_font(theme::TEXT_SIZE), tokens.text_strong);
        text.add_space(name.size().y + 3.0);
        ui.painter_at(caption).galley(caption.min, name, tokens.text_strong);
        text.add(Label::new(RichText::new(facts).size(12.0).weak()).truncate());
        let response = response.on_hover_cursor(egui::CursorIcon::PointingHand);
        if level.notes.is_empty() { response } else { response.on_hover_text(&level.notes) }.clicked()
    }
}

fn sidebar(ui: &mut Ui, workspace: &mut Workspace) {
    ui.horizontal(|ui| {
        let (badge, _) = ui.allocate_exact_size(vec2(36.0, 36.0), Sense::hover());
        ui.painter().rect_filled(badge, theme::CARD_RADIUS, tokens(ui).accent);
        ui.painter().text(
            badge.center(),
            egui::Align2::CENTER_CENTER,
            icons::CASTLE,
            theme::font(22.0),
            tokens(ui).on_accent,
        );
        ui.label(RichText::new("Towerlab").font(theme::bold_font(26.0)).strong());
    });
    ui.add_space(theme::SPACE_XS);
    ui.weak("Design a tower defense level, play it, and see how it balances.");
    ui.add_space(theme::SPACE_L);
    for command in [Command::New, Command::Open, Command::Import, Command::ShowCampaign] {
        let icon = RichText::new(command.icon()).color(tokens(ui).accent_text);
        command.control(ui, workspace, |ui| ui::list_row(ui, icon, command.label(), &command.keys(ui), false));
    }
    ui.add_space(theme::SPACE_S);
    ui::section(ui, "Recent");
    if workspace.settings.recent.is_empty() {
        ui::hint(ui, "Levels that you open or save are listed here.");
    }
    for path in workspace.settings.recent.clone() {
        let folder: String = file_name(links::folder_of(&path)).chars().take(14).collect();
        let row = ui::list_row(ui, RichText::new(icons::FILE).weak(), &file_name(&path), &folder, false);
        if row.on_hover_text(path.display().to_string()).clicked() {
            workspace.open(path);
        }
    }
}

fn recoveries(ui: &mut Ui, workspace: &Workspace, filing: &mut Filing) {
    let mut answered = None;
    for (index, orphan) in filing.orphans.iter().enumerate() {
        ui::card(ui, |ui| {
            let describe = |ui: &mut Ui| {
                ui.label(RichText::new(icons::HISTORY).size(20.0).color(tokens(ui).warning));
                ui.add(Label::new(description(orphan)).truncate()).on_hover_text(&orphan.draft.origin.path);
            };
            egui::Sides::new().shrink_left().show(ui, describe, |ui| {
                let (recover, discard) =
                    (ui::primary_button(ui, "", "Recover").clicked(), ui.button("Discard").clicked());
                answered = answered.or((recover || discard).then_some((index, recover)));
            });
        });
        ui.add_space(theme::SPACE_S);
    }
    match answered.map(|(index, recover)| (filing.orphans.remove(index), recover)) {
        Some((orphan, true)) => filing.leave(Leaving::Recover(orphan), workspace),
        Some((orphan, false)) => orphan.discard(),
        None => {}
    }
}

fn description(orphan: &Orphan) -> String {
    let (origin, level) = (&orphan.draft.origin, &orphan.draft.level);
    let name = match origin.level_base {
        Some(_) => file_name(Path::new(&origin.path)),
        None if level.name.is_empty() => "an untitled level".into(),
        None => level.name.clone(),
    };
    let age = match orphan.written.elapsed().unwrap_or_default().as_secs() as usize / 60 {
        0 => "moments".into(),
        minutes @ ..120 => counted(minutes, "minute"),
        minutes @ ..2880 => counted(minutes / 60, "hour"),
        minutes => counted(minutes / 1440, "day"),
    };
    format!("Unsaved work on {name} was kept from {age} ago.")
}

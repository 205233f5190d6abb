//! A report's blocks, drawn in the window.

use crate::app::plot;
use crate::app::{view::View, workspace::Workspace};
use crate::balance::report::{Block, Chart, Grid, Table, words};
use crate::editor::ids;
use crate::level::Place;
use crate::ui::theme::{self, SMALL_SIZE, SPACE_L, SPACE_S, TEXT_SIZE};
use crate::ui::{self, Tone, icons, tokens};
use egui::{
    Align, Align2, Color32, Label, Layout, Rect, RichText, Role, ScrollArea, Sense, Ui, WidgetInfo, pos2, vec2,
};

const LEAST_PLOT_WIDTH: f32 = 380.0;
const TABLE_ROW: f32 = 24.0;
/// Columns spread to fill their card, but only so far that the eye can follow a row.
const MOST_SPREAD: f32 = 72.0;

pub fn show(ui: &mut Ui, blocks: &[Block], workspace: &mut Workspace) {
    for (index, block) in blocks.iter().enumerate() {
        ui.push_id(index, |ui| match block {
            Block::Heading(text) => {
                ui.add_space(SPACE_S);
                ui.label(theme::bold(text));
            }
            Block::Text(text) => _ = ui.add(Label::new(text).wrap()),
            Block::Verdict { is_good, text } => ui::banner(ui, if *is_good { Tone::Good } else { Tone::Warning }, text),
            Block::Alarm { title, text, place } => ui::card(ui, |ui| {
                ui.horizontal(|ui| {
                    ui.label(theme::bold(format!("{}  {title}", Tone::Warning.icon())).color(tokens(ui).warning));
                    // The row may have been deleted since.
                    let remains = |place: &Place| {
                        View::of(*place) == View::Waves || ids::id_of(&workspace.level(), *place).is_some()
                    };
                    let Some(place) = place.filter(remains) else { return };
                    let label = match place {
                        Place::Wave(_) => "Edit the wave",
                        Place::Ability(_) => "Edit the ability",
                        Place::Ally(_) => "Edit the hero",
                        _ => "Edit the tower",
                    };
                    let button = |ui: &mut Ui| ui::button(ui, icons::PENCIL, label).clicked();
                    if ui.with_layout(Layout::right_to_left(Align::Center), button).inner {
                        workspace.go_to(place);
                    }
                });
                ui.add(Label::new(text).wrap());
            }),
            Block::Table(rows) => table(ui, rows),
            Block::Charts(all) => charts(ui, all),
            Block::Grid(rates) => ui::card(ui, |ui| grid(ui, rates)),
            // The window has a page of its own for these, with a map that can be zoomed.
            Block::Heat(_) => {}
        });
    }
}

pub fn charts(ui: &mut Ui, charts: &[Chart]) {
    tiled(ui, charts, |ui, chart| _ = plot::show(ui, chart, &[], plot::usual_height(ui), &[]));
}

/// In full rows, as far as they fit: pairs, and in a wide window a last row of three.
pub fn tiled<T>(ui: &mut Ui, items: &[T], mut add: impl FnMut(&mut Ui, &T)) {
    let room = (ui.available_width() / LEAST_PLOT_WIDTH) as usize;
    let ends_in_three = room > 3 && items.len() > 1 && items.len() % 2 == 1;
    let (first, last) = items.split_at(items.len() - if ends_in_three { 3 } else { 0 });
    for (index, row) in first.chunks(room.clamp(1, 2)).chain(last.chunks(3)).enumerate() {
        ui.push_id(index, |ui| {
            ui.columns(row.len(), |places| places.iter_mut().zip(row).for_each(|(ui, item)| add(ui, item)))
        });
    }
}

/// Lays out only the rows in sight, so that a long table costs no more than a short one.
pub fn table(ui: &mut Ui, table: &Table) {
    let tokens = tokens(ui);
    let lines = || std::iter::once(&table.columns).chain(&table.rows);
    let width = |column: usize| {
        let longest = lines().map(|line| &line[column]).max_by_key(|cell| cell.len()).cloned().unwrap_or_default();
        let widths = [longest, table.columns[column].clone()]
            .map(|text| ui.painter().layout_no_wrap(text, theme::font(TEXT_SIZE), tokens.text).size().x);
        widths[0].max(widths[1]) + SPACE_L + SPACE_S
    };
    let widths: Vec<_> = (0..table.columns.len()).map(width).collect();
    let rows = |ui: &mut Ui, room: f32| {
        let spread = ((room - widths.iter().sum::<f32>()) / widths.len() as f32).clamp(0.0, MOST_SPREAD).floor();
        let widths: Vec<_> = widths.iter().map(|width| width + spread).collect();
        let size = vec2(widths.iter().sum::<f32>().max(room.floor()), TABLE_ROW * (table.rows.len() + 1) as f32);
        let (whole, _) = ui.allocate_exact_size(size, Sense::hover());
        for (index, line) in lines().enumerate() {
            let row = Rect::from_min_size(whole.min + vec2(0.0, index as f32 * TABLE_ROW), vec2(size.x, TABLE_ROW));
            if !ui.is_rect_visible(row) {
                continue;
            }
            let response = ui.interact(row, ui.make_persistent_id(index), Sense::hover());
            response.widget_info(|| WidgetInfo::labeled(Role::Label, true, line.join(", ")));
            if index > 0 {
                ui.painter().hline(row.x_range(), row.top(), (1.0, tokens.line));
                ui.painter().rect_filled(
                    row,
                    3,
                    if response.hovered() { tokens.control } else { Color32::TRANSPARENT },
                );
            }
            let mut left = row.left();
            for (column, (cell, width)) in line.iter().zip(&widths).enumerate() {
                let (x, anchor) = match column < table.name_columns {
                    true => (left + SPACE_S / 2.0, Align2::LEFT_CENTER),
                    false => (left + width - SPACE_S / 2.0, Align2::RIGHT_CENTER),
                };
                let ink = if index == 0 { tokens.text_weak } else { tokens.text };
                let (value, margin) =
                    if column < table.name_columns { (&cell[..], "") } else { words::split_margin(cell) };
                let write = |x, text, ink| {
                    ui.painter().text(pos2(x, row.center().y), anchor, text, theme::font(TEXT_SIZE), ink)
                };
                write(write(x, margin, tokens.text_weak).left(), value, ink);
                left += width;
            }
        }
    };
    ui::card(ui, |ui| {
        let room = ui.available_width();
        ScrollArea::horizontal().id_salt(&table.columns).show(ui, |ui| rows(ui, room))
    });
}

fn grid(ui: &mut Ui, grid: &Grid) {
    ui.horizontal(|ui| {
        ui.label(theme::bold(&grid.title));
        ui.label(RichText::new(format!("{} across, {} up", grid.x_label, grid.y_label)).weak());
    });
    let (whole, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), 1.6 * plot::usual_height(ui)), Sense::hover());
    let area = Rect::from_min_max(whole.min + vec2(56.0, 0.0), whole.max - vec2(0.0, 20.0));
    let size = area.size() / vec2(grid.xs.len() as f32, grid.ys.len() as f32);
    let label = |at, anchor, text: String, ink| _ = ui.painter().text(at, anchor, text, theme::font(SMALL_SIZE), ink);
    for (index, rate) in grid.cells.iter().enumerate() {
        let (x, y, [r, g, b]) = (index / grid.ys.len(), index % grid.ys.len(), Grid::rgb(rate.value));
        let cell = Rect::from_min_size(area.left_bottom() + size * vec2(x as f32, -1.0 - y as f32), size);
        ui.painter().rect_filled(cell.shrink(0.5), 2, Color32::from_rgb(r, g, b));
        if size.x > 36.0 && size.y > 14.0 {
            label(cell.center(), Align2::CENTER_CENTER, words::percent(rate.value), Color32::BLACK);
        }
        if y == 0 && x % grid.xs.len().div_ceil(12) == 0 {
            label(
                cell.center_bottom() + vec2(0.0, 4.0),
                Align2::CENTER_TOP,
                words::setting(grid.xs[x]),
                tokens(ui).text_weak,
            );
        }
        if x == 0 && y % grid.ys.len().div_ceil(16) == 0 {
            label(
                cell.left_center() - vec2(6.0, 0.0),
                Align2::RIGHT_CENTER,
                words::setting(grid.ys[y]),
                tokens(ui).text_weak,
            );
        }
        if response.hover_pos().is_some_and(|pointer| cell.contains(pointer)) {
            response.clone().on_hover_text_at_pointer(grid.describe(x, y));
        }
    }
}

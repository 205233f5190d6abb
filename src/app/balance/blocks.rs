//! A report's blocks, drawn in the window.

use super::plot;
use crate::balance::report::{Block, Grid, Table, words};
use crate::ui::theme::{self, SMALL_SIZE, SPACE_L, SPACE_S, TEXT_SIZE};
use crate::ui::{self, Tone, tokens};
use egui::{Align2, Color32, Label, Rect, RichText, Role, ScrollArea, Sense, Ui, WidgetInfo, pos2, vec2};

pub const PLOT_HEIGHT: f32 = 220.0;
const LEAST_PLOT_WIDTH: f32 = 380.0;
const TABLE_ROW: f32 = 22.0;

pub fn show(ui: &mut Ui, blocks: &[Block]) {
    for (index, block) in blocks.iter().enumerate() {
        ui.push_id(index, |ui| match block {
            Block::Heading(text) => {
                ui.add_space(SPACE_S);
                ui.label(theme::bold(text));
            }
            Block::Text(text) => _ = ui.add(Label::new(text).wrap()),
            Block::Alarm(title, text) => ui::card(ui, |ui| {
                ui.label(theme::bold(format!("{}  {title}", Tone::Warning.icon())).color(tokens(ui).warning));
                ui.add(Label::new(text).wrap());
            }),
            Block::Table(rows) => table(ui, rows),
            Block::Charts(charts) => tiled(ui, charts, |ui, chart| _ = plot::show(ui, chart, &[], PLOT_HEIGHT, &[])),
            Block::Grid(rates) => ui::card(ui, |ui| grid(ui, rates)),
            // The window has a page of its own for these, with a map that can be zoomed.
            Block::Heat(_) => {}
        });
    }
}

/// Two to a row where they fit.
pub fn tiled<T>(ui: &mut Ui, items: &[T], mut add: impl FnMut(&mut Ui, &T)) {
    let columns = if ui.available_width() >= 2.0 * LEAST_PLOT_WIDTH { 2 } else { 1 };
    for (index, row) in items.chunks(columns).enumerate() {
        ui.push_id(index, |ui| {
            ui.columns(columns, |places| places.iter_mut().zip(row).for_each(|(ui, item)| add(ui, item)))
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
    let rows = |ui: &mut Ui| {
        let size = vec2(widths.iter().sum(), TABLE_ROW * (table.rows.len() + 1) as f32);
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
                ui.painter().text(pos2(x, row.center().y), anchor, cell, theme::font(TEXT_SIZE), ink);
                left += width;
            }
        }
    };
    ui::card(ui, |ui| ScrollArea::horizontal().id_salt(&table.columns).show(ui, rows));
}

fn grid(ui: &mut Ui, grid: &Grid) {
    ui.horizontal(|ui| {
        ui.label(theme::bold(&grid.title));
        ui.label(RichText::new(format!("{} across, {} up", grid.x_label, grid.y_label)).weak());
    });
    let (whole, response) = ui.allocate_exact_size(vec2(ui.available_width(), 340.0), Sense::hover());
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
                words::number(grid.xs[x]),
                tokens(ui).text_weak,
            );
        }
        if x == 0 && y % grid.ys.len().div_ceil(16) == 0 {
            label(
                cell.left_center() - vec2(6.0, 0.0),
                Align2::RIGHT_CENTER,
                words::number(grid.ys[y]),
                tokens(ui).text_weak,
            );
        }
        if response.hover_pos().is_some_and(|pointer| cell.contains(pointer)) {
            response.clone().on_hover_text_at_pointer(grid.describe(x, y));
        }
    }
}

//! Where a sheet's cells are, and how they are drawn. Only the cells in sight are visited.

use super::{Sheet, Spot};
use crate::app::{looks::Owner, problems, workspace::Workspace};
use crate::editor::table::{Column, Kind, Link, Subject, Table, Value, rows};
use crate::editor::{ids, naming, sentence};
use crate::level::Place;
use crate::ui::theme::{self, ROW_HEIGHT, SMALL_SIZE, SPACE_S, TEXT_SIZE};
use crate::ui::{icons, numbers, paint_truncated, tokens};
use egui::{Align2, Color32, Painter, Pos2, Rect, Role, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, pos2, vec2};
use std::ops::Range;

const HEADER_HEIGHT: f32 = 36.0;
/// Text is cut off this near to the edge of its cell.
const CELL_EDGE: f32 = 2.0;
/// Each row says what it does in the space beside the table, if there is this much.
const LEAST_SENTENCE_WIDTH: f32 = 220.0;
/// The margin that rows are selected by, which also marks problems.
pub const GUTTER: f32 = 30.0;

pub struct Geometry {
    /// The part of the screen that the sheet shows in.
    pub view: Rect,
    /// Where its top-left corner would be if the header and first column did not stay in sight.
    origin: Pos2,
    /// The left edge of each column, and then the right edge of the last.
    edges: Vec<f32>,
    rows: usize,
}

fn holds_text(column: &Column) -> bool {
    matches!(column.kind, Kind::Text | Kind::Choice(_)) || (column.kind == Kind::Derived && column.unit.is_empty())
}

impl Geometry {
    pub fn new(ui: &Ui, table: &Table, viewport: Rect) -> Self {
        let width = |position| {
            let column = table.column(position);
            let title = ui.painter().layout_no_wrap(column.title.clone(), theme::bold_font(12.0), Color32::PLACEHOLDER);
            let least = match &column.kind {
                Kind::Derived if position == 0 && table.subject == Subject::Waves => 60.0,
                Kind::Text if column.link.is_some() => 150.0,
                Kind::Text | Kind::Derived if holds_text(column) => 104.0,
                Kind::Choice(_) => 116.0,
                // Sums run to six digits, as in 200,830.
                Kind::Derived => 68.0,
                _ => 58.0,
            };
            (title.size().x + 2.0 * SPACE_S).max(column.unit.len() as f32 * 6.0 + 14.0).clamp(least, 200.0).round()
        };
        let rights = (0..table.shown.len()).scan(GUTTER, |edge, position| {
            *edge += width(position);
            Some(*edge)
        });
        let origin = ui.max_rect().min;
        let edges = [GUTTER].into_iter().chain(rights).collect();
        Self { view: viewport.translate(origin.to_vec2()), origin, edges, rows: table.rows.len() }
    }

    pub fn size(&self) -> Vec2 {
        vec2(self.edges[self.edges.len() - 1], HEADER_HEIGHT + self.rows as f32 * ROW_HEIGHT) + Vec2::splat(SPACE_S)
    }

    /// The first column stays in sight.
    pub fn cell(&self, spot: Spot) -> Rect {
        let left = if spot.column == 0 { self.view.left() } else { self.origin.x };
        let top = self.origin.y + HEADER_HEIGHT + spot.row as f32 * ROW_HEIGHT;
        Rect::from_x_y_ranges(
            left + self.edges[spot.column]..=left + self.edges[spot.column + 1],
            top..=top + ROW_HEIGHT,
        )
    }

    /// What must be in view for a cell not to be under the header or the first column.
    pub fn room_for(&self, spot: Spot) -> Rect {
        let cell = self.cell(spot);
        let left = if spot.column == 0 { cell.left() } else { cell.left() - self.edges[1] };
        Rect::from_min_max(pos2(left, cell.top() - HEADER_HEIGHT), cell.max)
    }

    /// The nearest cell.
    pub fn spot_at(&self, position: Pos2) -> Spot {
        let row =
            (((position.y - self.origin.y - HEADER_HEIGHT) / ROW_HEIGHT) as usize).min(self.rows.saturating_sub(1));
        let scrolled = self.edges[1..self.edges.len() - 1].partition_point(|edge| *edge <= position.x - self.origin.x);
        Spot { row, column: if position.x < self.view.left() + self.edges[1] { 0 } else { scrolled } }
    }

    pub fn is_in_header(&self, position: Pos2) -> bool {
        position.y < self.view.top() + HEADER_HEIGHT
    }

    pub fn is_on_table(&self, position: Pos2) -> bool {
        Rect::from_min_size(self.origin, self.size() - Vec2::splat(SPACE_S)).contains(position)
    }

    fn visible(&self) -> (Range<usize>, Range<usize>) {
        let first = self.spot_at(self.view.min + vec2(self.edges[1], HEADER_HEIGHT));
        let last = self.spot_at(self.view.max);
        (first.row..(last.row + 1).min(self.rows), first.column.max(1)..last.column + 1)
    }
}

impl Sheet {
    pub(super) fn paint(&mut self, ui: &Ui, workspace: &mut Workspace, geometry: &Geometry, is_active: bool) {
        let (tokens, view, (rows, columns)) = (tokens(ui), geometry.view, geometry.visible());
        let (header, body) = view.split_top_bottom_at_y(view.top() + HEADER_HEIGHT);
        let scrolling = view.with_min_x(view.left() + geometry.edges[1]);
        let (painter, problems) = (ui.painter_at(body), workspace.problems());
        for row in rows.clone() {
            let place = self.table.rows[row];
            let band = Rect::from_x_y_ranges(view.x_range(), geometry.cell(Spot { row, column: 0 }).y_range());
            if row == self.cursor.row {
                painter.rect_filled(band, 0, tokens.panel);
            }
            let next = self.table.rows.get(row + 1).and_then(|&next| rows::wave_of(next));
            if next.is_none() || next != rows::wave_of(place) {
                painter.hline(band.x_range(), band.bottom() - 0.5, Stroke::new(1.0, tokens.line));
            }
            let spare = band.with_min_x(geometry.origin.x + geometry.size().x + SPACE_S);
            if spare.width() > LEAST_SENTENCE_WIDTH
                && !matches!(self.table.subject, Subject::Kills(_))
                && let Some(sentence) = sentence::of(&self.level, place)
            {
                let (corner, width) = (spare.left_center() - vec2(0.0, 7.5), spare.width() - SPACE_S);
                paint_truncated(&painter, corner, width, &sentence, theme::font(12.0), tokens.text_weak);
            }
            let mark = band.left_center() + vec2(GUTTER / 2.0 + 4.0, 0.0);
            let is_here = |at: Place| at == place || at.owner() == Some(place);
            if let Some(problem) = problems.iter().find(|problem| is_here(problem.place)) {
                let tone = problems::tone(problem);
                painter.text(mark, Align2::CENTER_CENTER, tone.icon(), theme::font(14.0), tokens.tone(tone));
                let over =
                    ui.interact(Rect::from_center_size(mark, Vec2::splat(20.0)), self.id.with(row), Sense::hover());
                over.on_hover_text(problems::sentence(problem));
            } else if let Some(figure) = self.figure_of(place).figure(workspace) {
                figure.paint(&painter, mark, 6.5);
            }
        }
        for column in columns.chain([0]) {
            let clip = if column == 0 { view } else { scrolling };
            let span = geometry.cell(Spot { row: 0, column }).x_range();
            let title = Rect::from_x_y_ranges(span, header.y_range());
            self.paint_title(ui, &ui.painter_at(clip.intersect(title)), column, title);
            let painter = ui.painter_at(clip.intersect(body));
            for spot in rows.clone().map(|row| Spot { row, column }) {
                self.paint_cell(ui, &painter, spot, geometry.cell(spot), is_active);
            }
        }
        ui.painter().hline(view.x_range(), header.bottom() - 0.5, Stroke::new(1.0, tokens.hovered));
        if geometry.origin.x < view.left() - 0.5 {
            ui.painter().vline(scrolling.left(), view.y_range(), Stroke::new(1.0, tokens.hovered));
        }
    }

    fn figure_of(&self, place: Place) -> Owner {
        let Place::Group { wave, group } = place else { return Owner::Row(place) };
        let likeliest = self.level.waves[wave].groups[group].shares().max_by(|a, b| a.1.total_cmp(&b.1));
        let enemy = likeliest.and_then(|(id, _)| self.level.preset.enemy_index(id));
        Owner::Row(enemy.map_or(place, Place::Enemy))
    }

    fn paint_title(&self, ui: &Ui, painter: &Painter, position: usize, rect: Rect) {
        let (column, tokens) = (self.table.column(position), tokens(ui));
        let (x, align) = match column.kind {
            _ if holds_text(column) => (rect.left() + SPACE_S, Align2::LEFT_TOP),
            Kind::Flag => (rect.center().x, Align2::CENTER_TOP),
            _ => (rect.right() - SPACE_S, Align2::RIGHT_TOP),
        };
        let color = if column.kind == Kind::Derived && position > 0 { tokens.accent_text } else { tokens.text_weak };
        painter.text(pos2(x, rect.top() + 3.0), align, &column.title, theme::bold_font(12.0), color);
        painter.text(pos2(x, rect.top() + 18.0), align, column.unit, theme::font(SMALL_SIZE), tokens.text_faint);
        ui.interact(painter.clip_rect(), self.id.with(("title", position)), Sense::hover()).on_hover_text(&column.help);
    }

    fn paint_cell(&mut self, ui: &Ui, painter: &Painter, spot: Spot, rect: Rect, is_active: bool) {
        let (table, tokens) = (std::rc::Rc::clone(&self.table), tokens(ui));
        let (column, place) = (table.column(spot.column), table.rows[spot.row]);
        let value = column.get(&self.level, place);
        let is_selected =
            self.block().is_some_and(|it| it.rows.contains(&spot.row) && it.columns.contains(&spot.column));
        if is_selected && is_active && self.anchor != self.cursor {
            painter.rect_filled(rect, 0, tokens.selection);
        }
        let color = match column.kind {
            _ if spot.column == 0 => tokens.text_strong,
            _ if column.usual.as_ref() == Some(&value) => tokens.text_faint,
            _ => tokens.text,
        };
        let inner = rect.shrink2(vec2(SPACE_S, 0.0));
        let write = |at, align, text: &str, color| {
            painter.with_clip_rect(rect.shrink(CELL_EDGE)).text(at, align, text, theme::font(TEXT_SIZE), color);
        };
        match &value {
            Value::Blank => {}
            Value::Number(number) if number.is_infinite() => {
                write(inner.right_center(), Align2::RIGHT_CENTER, "never", tokens.danger)
            }
            // A column of zeros would hide the one row that has a value.
            Value::Number(0.0) if column.usual.as_ref() == Some(&value) => {
                write(inner.right_center(), Align2::RIGHT_CENTER, "·", color)
            }
            Value::Number(number) => {
                if column.kind == Kind::Derived {
                    let numbers = table.rows.iter().filter_map(|&row| column.get(&self.level, row).number());
                    let peak = self
                        .peaks
                        .entry(spot.column)
                        .or_insert_with(|| numbers.filter(|it| it.is_finite()).fold(1e-9, f64::max));
                    let bar = inner.with_min_y(rect.bottom() - 4.0).with_max_y(rect.bottom() - 2.0);
                    let bar = bar.with_min_x(bar.right() - bar.width() * (number / *peak).clamp(0.0, 1.0) as f32);
                    painter.rect_filled(bar, 1, tokens.accent.gamma_multiply(0.7));
                }
                let exact = Some(value.text()).filter(|text| column.kind != Kind::Derived && text.len() <= 6);
                let width =
                    |text: &String| painter.layout_no_wrap(text.clone(), theme::font(TEXT_SIZE), color).size().x;
                let fits = |text: &String| width(text) <= inner.right() - rect.left() - CELL_EDGE;
                let text = exact.into_iter().chain([numbers::brief(*number)]).find(fits);
                write(
                    inner.right_center(),
                    Align2::RIGHT_CENTER,
                    &text.unwrap_or_else(|| numbers::short(*number)),
                    color,
                );
            }
            Value::Flag(flag) => {
                painter.rect_filled(Rect::from_center_size(rect.center(), Vec2::splat(15.0)), 4, tokens.control);
                write(
                    rect.center(),
                    Align2::CENTER_CENTER,
                    if *flag { icons::CHECK } else { "" },
                    tokens.text_weak.lerp_to_gamma(color, 0.5),
                );
            }
            Value::Text(text) if text.is_empty() => {
                write(inner.left_center(), Align2::LEFT_CENTER, column.placeholder, tokens.text_faint)
            }
            Value::Text(text) => {
                let names =
                    |link: Link| link.form.display(text, |id| naming::label(&self.level, link.kind, place, id).into());
                let (has_arrow, text) = (column.has_list(), &column.link.map_or(text.clone(), names));
                let (corner, room) =
                    (inner.left_center() - vec2(0.0, 8.0), inner.width() + if has_arrow { -12.0 } else { 6.0 });
                paint_truncated(painter, corner, room, text, theme::font(TEXT_SIZE), color);
            }
        }
        if spot == self.cursor && is_active {
            painter.rect_stroke(rect, 3, Stroke::new(1.5, tokens.accent_text), StrokeKind::Inside);
        }
        if column.has_list() && spot.row == self.cursor.row && value != Value::Blank {
            painter.text(
                rect.right_center() - vec2(5.0, 0.0),
                Align2::RIGHT_CENTER,
                icons::CHEVRON_DOWN,
                theme::font(TEXT_SIZE),
                tokens.text_weak,
            );
        }
        let named =
            ui.interact(rect.intersect(painter.clip_rect()), self.id.with((spot.row, spot.column)), Sense::hover());
        named.widget_info(|| {
            let row = ids::id_of(&self.level, place).map_or_else(|| format!("row {}", spot.row + 1), str::to_owned);
            let info = WidgetInfo::labeled(Role::Cell, true, format!("{} of {row}", column.key.trim()));
            WidgetInfo { current_text_value: Some(value.text()), ..info }
        });
    }
}

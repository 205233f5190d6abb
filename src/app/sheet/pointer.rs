//! A sheet and the pointer.

use super::grid::{GUTTER, Geometry};
use super::{Sheet, Spot, links};
use crate::app::workspace::Workspace;
use crate::editor::{sentence, table::Kind};
use crate::level::Level;
use crate::ui::numbers;
use egui::{CursorIcon, Modifiers, Pos2, Response, Ui};
use std::sync::Arc;

pub enum Drag {
    Cells,
    Rows,
    /// Changes the selected numbers from what they were in `base`.
    Scrub {
        from: Pos2,
        base: Arc<Level>,
    },
}

impl Sheet {
    /// Returns whether the sheet was pressed on.
    pub(super) fn take_pointer(
        &mut self,
        ui: &Ui,
        workspace: &mut Workspace,
        body: &Response,
        geometry: &Geometry,
    ) -> bool {
        let (pointer, Modifiers { shift, command, .. }) = ui.input(|input| (input.pointer.clone(), input.modifiers));
        if workspace.document.is_gesture_cancelled() {
            self.drag = None;
        }
        let at = pointer.interact_pos().filter(|_| body.hovered() || self.drag.is_some());
        let Some(at) = at.filter(|_| !self.table.rows.is_empty()) else { return false };
        let (spot, is_on_cell) = (geometry.spot_at(at), geometry.is_on_table(at) && !geometry.is_in_header(at));
        let is_selected =
            self.block().is_some_and(|it| it.rows.contains(&spot.row) && it.columns.contains(&spot.column));
        let kind = self.table.column(spot.column).kind.clone();
        let would_scrub = is_on_cell && spot == self.cursor && matches!(kind, Kind::Number(_)) && !shift;
        let (column, row) = (self.table.column(spot.column), self.table.rows[spot.row]);
        let (has_list, target) =
            (column.has_list(), links::first_target(&self.level, column, row).filter(|_| is_on_cell));
        if geometry.is_on_table(at) {
            let scrubbing = if would_scrub { " Drag sideways to change it." } else { "" };
            let following = if target.is_some() { " Ctrl-click goes there." } else { "" };
            let about_row = sentence::of(&self.level, row).filter(|_| is_on_cell && spot.column == 0);
            workspace.hint(about_row.unwrap_or_else(|| format!("{}{scrubbing}{following}", column.help)));
        }
        if let Some(target) = target.filter(|_| command) {
            ui.set_cursor_icon(CursorIcon::PointingHand);
            if body.clicked() {
                workspace.go_to(target);
            }
        }
        if would_scrub || matches!(self.drag, Some(Drag::Scrub { .. })) {
            ui.set_cursor_icon(CursorIcon::ResizeHorizontal);
        }

        let was_pressed = pointer.any_pressed() && body.hovered();
        let last = Spot { row: self.table.rows.len() - 1, column: self.table.shown.len() - 1 };
        if was_pressed && geometry.is_on_table(at) && (pointer.primary_pressed() || !is_selected) {
            self.finish_typing(workspace);
            self.drag = if geometry.is_in_header(at) {
                let column = if shift { self.anchor.column } else { spot.column };
                (self.anchor, self.cursor) = (Spot { column, ..last }, Spot { row: 0, ..spot });
                None
            } else if at.x < geometry.view.left() + GUTTER {
                (self.anchor, self.cursor) =
                    (Spot { row: if shift { self.anchor.row } else { spot.row }, ..last }, spot);
                Some(Drag::Rows)
            } else if would_scrub {
                Some(Drag::Scrub { from: at, base: workspace.level() })
            } else {
                self.move_cursor(spot, shift);
                Some(Drag::Cells)
            };
        } else if pointer.primary_down() && pointer.is_decidedly_dragging() {
            self.drag_to(workspace, at, spot);
        }
        if body.clicked() && is_on_cell && !shift && !matches!(self.drag, Some(Drag::Rows)) {
            self.move_cursor(spot, false);
            let cell = geometry.cell(spot);
            let opens = match kind {
                Kind::Flag => (at.x - cell.center().x).abs() < 12.0,
                _ if has_list => body.double_clicked() || at.x > cell.right() - 24.0,
                _ => body.double_clicked(),
            };
            if opens {
                self.open_cell(workspace);
            }
        }
        self.drag.take_if(|_| !pointer.primary_down());
        was_pressed
    }

    fn drag_to(&mut self, workspace: &mut Workspace, at: Pos2, spot: Spot) {
        match &self.drag {
            Some(Drag::Cells) => self.move_cursor(spot, true),
            Some(Drag::Rows) => self.move_cursor(Spot { column: 0, ..spot }, true),
            // A drag that leaves the row before it has changed anything is a selection after all.
            Some(Drag::Scrub { from, base })
                if Arc::ptr_eq(base, &self.level) && (at.y - from.y).abs() > (at.x - from.x).abs() =>
            {
                self.drag = Some(Drag::Cells);
                self.anchor = self.cursor;
                self.move_cursor(spot, true);
            }
            Some(Drag::Scrub { from, base }) => {
                let (points, base) = (f64::from((at.x - from.x) / 2.0).round(), Arc::clone(base));
                let label = format!("Change {}", self.table.column(self.cursor.column).title.to_lowercase());
                self.edit(workspace, &label, |table, level, block| {
                    table.cells(block).try_for_each(|(row, column)| {
                        match (&column.kind, column.get(&base, row).number()) {
                            (Kind::Number(bounds), Some(start)) => column.set_near(
                                level,
                                row,
                                start + points * numbers::drag_step(start, bounds.max, bounds.whole),
                            ),
                            _ => Ok(()),
                        }
                    })
                });
            }
            None => {}
        }
    }
}

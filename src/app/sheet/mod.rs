//! A table on screen that behaves like a spreadsheet.

mod actions;
mod grid;
mod inspector;
mod keys;
mod links;
mod pointer;

pub use actions::Action;

use super::{form::Deletion, workspace::Workspace};
use crate::editor::derived::Measured;
use crate::editor::table::{Block, Kind, Subject, Table};
use crate::level::{Level, Place};
use crate::ui;
use egui::{Event, EventFilter, FocusDirection, Id, Popup, Role, ScrollArea, Sense, Ui, WidgetInfo};
use grid::Geometry;
use std::collections::{BTreeSet, HashMap, VecDeque};
use std::{rc::Rc, sync::Arc};

/// The keys that the sheet uses, and that would otherwise move the keyboard's focus.
const OWN_KEYS: EventFilter = EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Spot {
    row: usize,
    /// Among the columns on show.
    column: usize,
}

struct Typing {
    text: String,
    /// Begun by typing over the cell, so that the side arrows leave it.
    is_quick: bool,
}

pub struct Sheet {
    id: Id,
    table: Rc<Table>,
    /// What the table was made from.
    level: Arc<Level>,
    measured: Arc<Measured>,
    /// The keys of optional columns that stay on show.
    revealed: BTreeSet<String>,
    is_stale: bool,
    /// The largest finite number in each derived column that has been drawn.
    peaks: HashMap<usize, f64>,
    cursor: Spot,
    /// The selection's other corner.
    anchor: Spot,
    follows_cursor: bool,
    typing: Option<Typing>,
    is_choosing: bool,
    /// Keys that came in the same frame as the start or end of typing, and wait their turn.
    backlog: VecDeque<Event>,
    /// The way in which the keyboard is about to leave the sheet.
    exit: Option<FocusDirection>,
    drag: Option<pointer::Drag>,
    deletion: Deletion,
    /// What has been typed to find a field in a menu.
    search: String,
    /// The rows that name the inspected one, with the revision and the place that they are for.
    users: Option<((u64, Place), Vec<Place>)>,
}

impl Sheet {
    pub fn new(subject: Subject) -> Self {
        let (level, start) = (Arc::<Level>::default(), Spot { row: 0, column: usize::from(subject == Subject::Waves) });
        Self {
            id: Id::unique(("sheet", std::mem::discriminant(&subject))),
            table: Rc::new(Table::new(subject, &level, |_| false)),
            level,
            measured: Arc::default(),
            search: String::new(),
            users: None,
            revealed: BTreeSet::new(),
            is_stale: true,
            peaks: HashMap::new(),
            cursor: start,
            anchor: start,
            follows_cursor: false,
            typing: None,
            is_choosing: false,
            backlog: VecDeque::new(),
            exit: None,
            drag: None,
            deletion: Deletion::default(),
        }
    }

    /// The table of the level as it is now.
    fn sync(&mut self, workspace: &Workspace) -> Rc<Table> {
        if self.is_stale || !Arc::ptr_eq(&self.level, workspace.document.level()) {
            self.rebuild(workspace, self.table.subject);
        }
        Rc::clone(&self.table)
    }

    fn rebuild(&mut self, workspace: &Workspace, subject: Subject) {
        (self.level, self.is_stale) = (workspace.level(), false);
        let table = Table::measured(subject, &self.level, &self.measured, |key| self.revealed.contains(key));
        for spot in [&mut self.cursor, &mut self.anchor] {
            let key = &self.table.column(spot.column).key;
            let same = (0..table.shown.len()).find(|&position| table.column(position).key == *key);
            spot.column = same.unwrap_or(spot.column.min(table.shown.len() - 1));
            spot.row = spot.row.min(table.rows.len().saturating_sub(1));
        }
        self.table = Rc::new(table);
        self.peaks.clear();
    }

    pub fn set_subject(&mut self, workspace: &mut Workspace, subject: Subject) {
        if subject != self.table.subject {
            self.finish_typing(workspace);
            self.rebuild(workspace, subject);
        }
    }

    pub fn set_measured(&mut self, measured: &Arc<Measured>) {
        if !Arc::ptr_eq(&self.measured, measured) {
            (self.measured, self.is_stale) = (Arc::clone(measured), true);
        }
    }

    fn reveal(&mut self, key: &str) {
        self.is_stale |= self.revealed.insert(key.to_owned());
    }

    /// The row that the cursor is on.
    pub fn current(&mut self, workspace: &Workspace) -> Option<Place> {
        self.sync(workspace).rows.get(self.cursor.row).copied()
    }

    fn block(&self) -> Option<Block> {
        let (a, b) = (self.anchor, self.cursor);
        let block = Block {
            rows: a.row.min(b.row)..=a.row.max(b.row),
            columns: a.column.min(b.column)..=a.column.max(b.column),
        };
        (!self.table.rows.is_empty()).then_some(block)
    }

    fn move_cursor(&mut self, to: Spot, extends: bool) {
        let row = to.row.min(self.table.rows.len().saturating_sub(1));
        self.cursor = Spot { row, column: to.column.min(self.table.shown.len() - 1) };
        self.anchor = if extends { self.anchor } else { self.cursor };
        self.follows_cursor = true;
    }

    /// Puts the cursor on a row. If a cell of it has just changed, as by an undo, the cursor goes to that cell.
    pub fn select(&mut self, workspace: &mut Workspace, place: Place) {
        self.finish_typing(workspace);
        let before = Arc::clone(&self.level);
        let table = self.sync(workspace);
        let Some(row) = table.row_of(place) else { return };
        let has_changed = |&position: &usize| {
            let column = table.column(position);
            column.kind != Kind::Derived
                && column.get(&before, table.rows[row]) != column.get(&self.level, table.rows[row])
        };
        let column = (0..table.shown.len()).find(has_changed).unwrap_or(self.cursor.column);
        self.move_cursor(Spot { row, column }, false);
    }

    /// Edits the selected cells. Their columns then stay on show, even if no row uses them any more.
    fn edit<T>(
        &mut self,
        workspace: &mut Workspace,
        label: &str,
        change: impl FnOnce(&Table, &mut Level, &Block) -> Result<T, String>,
    ) -> Option<T> {
        let (table, block) = (self.sync(workspace), self.block()?);
        block.columns.clone().for_each(|position| self.reveal(&table.column(position).key));
        let outcome = workspace.try_edit(label, |level| change(&table, level, &block));
        self.sync(workspace);
        outcome
    }

    fn enter(&mut self, workspace: &mut Workspace, text: &str) -> bool {
        let (table, position) = (self.sync(workspace), self.cursor.column);
        let label = format!("Change {}", table.column(position).title.to_lowercase());
        self.edit(workspace, &label, |table, level, block| table.enter(level, block, position, text)).is_some()
    }

    /// Returns whether what was typed, if anything, was accepted.
    fn finish_typing(&mut self, workspace: &mut Workspace) -> bool {
        let Some(typing) = self.stop_typing(workspace) else { return true };
        let row = self.current(workspace);
        // Opening a cell and leaving it is no edit, though its text may read as one, as `-5` does.
        let shown = row.map(|row| self.table.column(self.cursor.column).get(&self.level, row).text());
        (!typing.is_quick && shown == Some(typing.text.clone())) || self.enter(workspace, &typing.text)
    }

    fn stop_typing(&mut self, workspace: &Workspace) -> Option<Typing> {
        // While this state exists, the window takes the sheet for a text field and leaves Undo to it.
        workspace.ctx().data_mut(|data| data.remove::<egui::text_edit::TextEditState>(self.id));
        self.typing.take()
    }

    /// Fills the space that is left. The active sheet takes the keyboard whenever nothing else has it.
    /// Returns whether the user came to it, by a press or by Tab.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, is_active: bool) -> bool {
        self.sync(workspace);
        let is_free = !ui::has_dialog(ui) && !Popup::is_any_open(ui);
        if !ui.memory(|memory| memory.has_focus(self.id)) {
            self.finish_typing(workspace);
            self.backlog.clear();
        } else if is_free && is_active {
            self.take_keys(ui, workspace);
        }
        let exit = self.exit.take().inspect(|&direction| ui.memory_mut(|memory| memory.move_focus(direction)));
        let mut was_tabbed_to = false;
        let area = ScrollArea::both().id_salt(self.id).auto_shrink(false).animated(false).min_scrolled_height(0.0);
        let shown = area.show_viewport(ui, |ui, viewport| {
            let geometry = Geometry::new(ui, &self.table, viewport);
            let body = ui.interact(geometry.view, self.id.with("body"), Sense::CLICK | Sense::DRAG);
            let name = format!("{} table", self.table.subject.noun());
            body.widget_info(|| WidgetInfo::labeled(Role::Grid, true, &name));
            let was_pressed = self.take_pointer(ui, workspace, &body, &geometry);
            body.context_menu(|ui| self.menu(ui, workspace));

            self.sync(workspace);
            let geometry = Geometry::new(ui, &self.table, viewport);
            ui.set_min_size(geometry.size());
            self.paint(ui, workspace, &geometry, is_active || was_pressed);
            if self.typing.is_some() {
                self.text_box(ui, &geometry);
            } else {
                let keyboard = ui.interact(geometry.cell(self.cursor), self.id, Sense::focusable_noninteractive());
                was_tabbed_to = keyboard.gained_focus();
                keyboard.widget_info(|| WidgetInfo::labeled(Role::Cell, true, format!("Cursor of the {name}")));
            }
            self.choices(ui, workspace, &geometry);
            if std::mem::take(&mut self.follows_cursor) {
                ui.scroll_to_rect_animation(geometry.room_for(self.cursor), None, egui::style::ScrollAnimation::none());
            }
            was_pressed
        });
        let was_entered = shown.inner || was_tabbed_to;
        let is_unclaimed = is_active && is_free && exit.is_none() && !ui.input(|input| input.pointer.any_down());
        ui.memory_mut(|memory| {
            if !memory.has_focus(self.id) && (shown.inner || (is_unclaimed && memory.focused().is_none())) {
                memory.request_focus(self.id);
            } else if !is_active && !was_entered {
                memory.surrender_focus(self.id);
            }
            memory.set_focus_lock_filter(self.id, OWN_KEYS);
        });
        was_entered
    }

    /// Call on every frame of the view, whether or not the sheet is in sight.
    pub fn show_dialog(&mut self, ui: &Ui, workspace: &mut Workspace) {
        self.deletion.show(ui, workspace);
    }
}

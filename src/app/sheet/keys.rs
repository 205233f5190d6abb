//! A sheet and the keyboard.

use super::{Action, OWN_KEYS, Sheet, Spot, Typing, grid::Geometry, links};
use crate::app::workspace::Workspace;
use crate::editor::naming;
use crate::editor::table::{Block, Form, Kind, Table, Value};
use crate::ui::{self, theme, tokens};
use egui::text::{CCursor, CCursorRange};
use egui::{Event, FocusDirection, Key, Margin, Modifiers, Popup, PopupCloseBehavior, ScrollArea, TextEdit, Ui};

const PAGE: usize = 12;

impl Sheet {
    pub(super) fn take_keys(&mut self, ui: &Ui, workspace: &mut Workspace) {
        let is_ours = |event: &mut Event| {
            matches!(
                event,
                Event::Key { .. } | Event::Text(_) | Event::Copy | Event::Cut | Event::Paste(_) | Event::Ime(_)
            )
        };
        ui.input_mut(|input| self.backlog.extend(input.events.extract_if(.., is_ours)));
        ui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
        let mut has_fed_the_text_box = false;
        while let Some(event) = self.backlog.pop_front() {
            let Some(typing) = &self.typing else {
                self.command(ui, workspace, event);
                continue;
            };
            let leaves = |key| match key {
                Key::Enter | Key::Tab | Key::Escape | Key::ArrowUp | Key::ArrowDown => true,
                Key::ArrowLeft | Key::ArrowRight => typing.is_quick,
                _ => false,
            };
            match event {
                Event::Key { key, pressed: true, .. } if leaves(key) && has_fed_the_text_box => {
                    self.backlog.push_front(event);
                    ui.request_repaint();
                    break;
                }
                Event::Key { key: Key::Escape, pressed: true, .. } => _ = self.stop_typing(workspace),
                Event::Key { key, pressed: true, modifiers, .. } if leaves(key) => {
                    // After a change to a whole block the block stays selected, ready for the next.
                    if self.finish_typing(workspace) && (self.anchor == self.cursor || key != Key::Enter) {
                        self.key(workspace, key, modifiers);
                    }
                }
                event => {
                    has_fed_the_text_box = true;
                    ui.input_mut(|input| input.events.push(event));
                }
            }
        }
    }

    fn command(&mut self, ui: &Ui, workspace: &mut Workspace, event: Event) {
        match event {
            Event::Key { key, pressed: true, modifiers, .. } => self.key(workspace, key, modifiers),
            Event::Text(text) if text == " " => self.open_cell(workspace),
            Event::Text(text) => self.start_typing(workspace, Some(text)),
            Event::Copy | Event::Cut => {
                self.act(workspace, Action::Copy);
                if event == Event::Cut {
                    self.edit(workspace, "Cut", Table::clear);
                }
            }
            Event::Paste(text) => {
                if let Some(Block { rows, columns }) =
                    self.edit(workspace, "Paste", |it, level, block| it.paste(level, block, &text))
                {
                    self.move_cursor(Spot { row: *rows.end(), column: *columns.end() }, false);
                    self.move_cursor(Spot { row: *rows.start(), column: *columns.start() }, true);
                }
            }
            _ => return,
        }
        ui.request_repaint();
    }

    fn key(&mut self, workspace: &mut Workspace, key: Key, modifiers: Modifiers) {
        let (Spot { row, column }, last) = (self.cursor, self.table.shown.len() - 1);
        let (stride, back) = (if modifiers.command { usize::MAX / 2 } else { 1 }, modifiers.shift);
        let end =
            if back { Spot::default() } else { Spot { row: self.table.rows.len().saturating_sub(1), column: last } };
        let (row, column) = match key {
            Key::ArrowUp if modifiers.alt => return self.act(workspace, Action::MoveUp),
            Key::ArrowDown if modifiers.alt => return self.act(workspace, Action::MoveDown),
            Key::Delete if modifiers.command => return self.act(workspace, Action::Delete),
            Key::Delete | Key::Backspace => return self.act(workspace, Action::Clear),
            Key::F2 => return self.open_cell(workspace),
            Key::A if modifiers.command => {
                (self.anchor, self.cursor) =
                    (Spot { row: self.table.rows.len().saturating_sub(1), column: last }, Spot::default());
                return;
            }
            Key::ArrowUp => (row.saturating_sub(stride), column),
            Key::ArrowDown => (row + stride, column),
            Key::ArrowLeft => (row, column.saturating_sub(stride)),
            Key::ArrowRight => (row, column + stride),
            Key::PageUp => (row.saturating_sub(PAGE), column),
            Key::PageDown => (row + PAGE, column),
            Key::Home => (if modifiers.command { 0 } else { row }, 0),
            Key::End => (if modifiers.command { usize::MAX } else { row }, last),
            Key::Enter => (if back { row.saturating_sub(1) } else { row + 1 }, column),
            Key::Tab if modifiers.ctrl || modifiers.command || self.cursor == end => {
                return self.exit = Some(if back { FocusDirection::Previous } else { FocusDirection::Next });
            }
            Key::Tab if back && column == 0 => (row - 1, last),
            Key::Tab if back => (row, column - 1),
            Key::Tab if column == last => (row + 1, 0),
            Key::Tab => (row, column + 1),
            Key::Escape if self.is_choosing => return self.is_choosing = false,
            Key::Escape => (row, column),
            _ => return,
        };
        self.move_cursor(Spot { row, column }, modifiers.shift && !matches!(key, Key::Tab | Key::Enter));
    }

    /// Toggles a flag, lists a choice's options, or starts editing the cell's text.
    pub(super) fn open_cell(&mut self, workspace: &mut Workspace) {
        let Some(row) = self.current(workspace) else { return };
        let column = self.table.column(self.cursor.column);
        match (&column.kind, column.get(&self.level, row)) {
            (_, Value::Blank) => {}
            (_, Value::Flag(flag)) => _ = self.enter(workspace, &(!flag).to_string()),
            _ if column.has_list() => self.is_choosing = true,
            _ => self.start_typing(workspace, None),
        }
    }

    fn start_typing(&mut self, workspace: &mut Workspace, first: Option<String>) {
        let Some(row) = self.current(workspace) else { return };
        let column = self.table.column(self.cursor.column);
        if column.kind == Kind::Derived {
            return workspace.note(format!("{} follows from other cells, and cannot be typed in", column.title));
        }
        let (is_quick, text) = (first.is_some(), first.unwrap_or_else(|| column.get(&self.level, row).text()));
        let end = CCursor::new(text.chars().count());
        let mut state = egui::text_edit::TextEditState::default();
        state.cursor.set_char_range(Some(CCursorRange::two(if is_quick { end } else { CCursor::new(0) }, end)));
        state.store(workspace.ctx(), self.id);
        (self.typing, self.follows_cursor) = (Some(Typing { text, is_quick }), true);
    }

    pub(super) fn text_box(&mut self, ui: &mut Ui, geometry: &Geometry) {
        let Some(typing) = &mut self.typing else { return };
        let cell = geometry.cell(self.cursor);
        let rect = cell.with_max_x(cell.right().max(cell.left() + 90.0));
        let field = TextEdit::singleline(&mut typing.text).id(self.id).event_filter(OWN_KEYS).return_key(None);
        let field = field.margin(Margin::symmetric(theme::SPACE_S as i8, 4)).background_color(tokens(ui).canvas);
        ui.place(rect, field.desired_width(rect.width())).accessible_name("Cell");
    }

    pub(super) fn choices(&mut self, ui: &Ui, workspace: &mut Workspace, geometry: &Geometry) {
        let (table, cell) = (std::rc::Rc::clone(&self.table), geometry.cell(self.cursor));
        let column = table.column(self.cursor.column);
        let Some(&row) = table.rows.get(self.cursor.row).filter(|_| column.has_list()) else {
            self.is_choosing = false;
            return;
        };
        let is_list = column.link.is_some_and(|link| link.form != Form::One);
        let width = if is_list { 250.0 } else { cell.width() };
        let closing = if is_list { PopupCloseBehavior::CloseOnClickOutside } else { PopupCloseBehavior::CloseOnClick };
        let popup =
            Popup::new(self.id.with("choices"), ui.ctx().clone(), cell, ui.layer_id()).style(egui::menu::menu_style);
        let popup =
            popup.layout(egui::Layout::top_down_justified(egui::Align::Min)).width(width).close_behavior(closing);
        let list = popup.open_bool(&mut self.is_choosing).show(|ui| {
            ui.set_min_width(width - 12.0);
            if let Some(link) = column.link.filter(|_| is_list) {
                links::entries(ui, workspace, column, link, row);
                ui::hint(ui, "Add");
            }
            match (column.link, &column.kind) {
                // A pick for several cells at once is entered as if it were typed.
                (Some(link), _) if is_list || self.anchor == self.cursor => {
                    links::candidates(ui, workspace, column, link, row)
                }
                (link, Kind::Choice(options)) => {
                    let level = workspace.level();
                    return pick(ui, options, |id| match link {
                        _ if id.is_empty() => column.placeholder.into(),
                        Some(link) => naming::label(&level, link.kind, row, id).into(),
                        None => id.into(),
                    });
                }
                _ => {}
            }
            None
        });
        match list.map(|list| list.inner) {
            Some(Some(option)) => _ = self.enter(workspace, option),
            // Its column must not vanish when the last link is removed.
            Some(None) => self.reveal(&column.key),
            None => {}
        }
    }
}

fn pick<'a>(ui: &mut Ui, options: &'a [String], label: impl Fn(&str) -> String) -> Option<&'a String> {
    let buttons = |ui: &mut Ui| {
        let is_clicked = |option: &&String| ui.button(label(option)).clicked();
        options.iter().filter(is_clicked).collect::<Vec<_>>().pop()
    };
    ScrollArea::vertical().max_height(300.0).show(ui, buttons).inner
}

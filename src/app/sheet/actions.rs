//! What a sheet's toolbar and menu do.

use super::{Sheet, Spot};
use crate::app::workspace::Workspace;
use crate::editor::table::{Column, Series, Subject, Table, rows};
use crate::editor::{ids, recipes, sentence};
use crate::level::{Level, Place};
use crate::ui::{self, Explained, icons, numbers::counted, theme};
use egui::{Button, Popup, PopupCloseBehavior, RichText, ScrollArea, Ui};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Add,
    /// The row at this place in the book of recipes.
    AddRecipe(Place),
    /// To the wave of the cursor's row.
    AddGroup,
    Duplicate,
    MoveUp,
    MoveDown,
    Delete,
    Copy,
    Clear,
    Fill(Series),
}

const ON_ROWS: [(Action, &str, &str, &str); 4] = [
    (Action::Duplicate, icons::COPY, "Duplicate rows", "Ctrl+D"),
    (Action::MoveUp, icons::ARROW_UP, "Move rows up", "Alt+↑"),
    (Action::MoveDown, icons::ARROW_DOWN, "Move rows down", "Alt+↓"),
    (Action::Delete, icons::TRASH, "Delete rows", "Ctrl+Del"),
];

const SERIES: [(Series, &str); 5] = [
    (Series::Repeat, "Repeat the first cell"),
    (Series::Linear, "Linear, from first to last"),
    (Series::Geometric, "Geometric, from first to last"),
    (Series::LinearOnward, "Linear, on from the first two"),
    (Series::GeometricOnward, "Geometric, on from the first two"),
];

impl Sheet {
    pub fn act(&mut self, workspace: &mut Workspace, action: Action) {
        self.finish_typing(workspace);
        let table = self.sync(workspace);
        let (subject, places) = (table.subject, self.block().map_or(&[][..], |block| &table.rows[block.rows]));
        let mut rearrange = |label: &str, change: &dyn Fn(&mut Level) -> Result<Vec<Place>, String>| {
            let Some(selected) = workspace.try_edit(label, change) else { return };
            let table = self.sync(workspace);
            let row_of = |place: Option<&Place>| table.row_of(*place?);
            if let Some((first, last)) = row_of(selected.first()).zip(row_of(selected.last())) {
                let is_new = matches!(action, Action::Add | Action::AddRecipe(_) | Action::AddGroup);
                let start = usize::from(subject == Subject::Waves);
                let (anchor, cursor) = if is_new { (start, start) } else { (self.anchor.column, self.cursor.column) };
                self.move_cursor(Spot { row: last, column: anchor }, false);
                self.move_cursor(Spot { row: first, column: cursor }, true);
            }
        };
        match (action, places.last()) {
            (Action::Copy, _) => {
                if let Some(block) = self.block() {
                    workspace.ctx().copy_text(table.copy(&self.level, &block));
                    workspace.note(format!("Copied {}", counted(table.cells(&block).count(), "cell")));
                }
            }
            _ if matches!(subject, Subject::Kills(_)) => {}
            (Action::Add, _) => {
                rearrange(&format!("Add {}", subject.noun()), &|it| Ok(vec![rows::append(it, subject, false)?]))
            }
            (Action::AddRecipe(recipe), _) => {
                rearrange(&format!("Add {}", subject.noun()), &|level| Ok(vec![recipes::add(level, recipe)?]))
            }
            (_, None) => {}
            (Action::AddGroup, Some(&last)) => {
                rearrange("Add group", &|level| {
                    Ok(rows::wave_of(last).map(|wave| rows::add_group(level, wave)).into_iter().collect())
                });
            }
            (Action::Duplicate, _) => rearrange("Duplicate rows", &|level| Ok(rows::duplicate(level, places))),
            (Action::MoveUp | Action::MoveDown, _) => {
                rearrange("Move rows", &|level| Ok(rows::shift(level, places, action == Action::MoveDown)));
            }
            (Action::Delete, _) => {
                self.deletion.start(workspace, places.to_vec());
                self.move_cursor(Spot { row: self.cursor.row.min(self.anchor.row), ..self.cursor }, false);
            }
            (Action::Clear, _) => _ = self.edit(workspace, "Reset cells", Table::clear),
            (Action::Fill(series), _) => {
                _ = self.edit(workspace, "Fill down", |it, level, block| it.fill(level, block, series))
            }
        }
    }

    /// Deletes rows, after asking if they are in use.
    pub fn delete(&mut self, workspace: &mut Workspace, rows: Vec<Place>) {
        self.deletion.start(workspace, rows);
    }

    /// The buttons above the sheet. Returns whether one was used.
    pub fn buttons(&mut self, ui: &mut Ui, workspace: &mut Workspace) -> bool {
        let table = self.sync(workspace);
        let no_rows = table.rows.is_empty().then_some("The table has no rows yet.");
        let mut action =
            ui::button(ui, icons::PLUS, &format!("Add {}", table.subject.noun())).clicked().then_some(Action::Add);
        if matches!(
            table.subject,
            Subject::Towers
                | Subject::Allies
                | Subject::Skills
                | Subject::Effects
                | Subject::Abilities
                | Subject::Enemies
        ) {
            let button = ui::button(ui, icons::WAND_SPARKLES, "Recipes");
            action =
                action.or(Popup::menu(&button).show(|ui| recipe_menu(ui, table.subject)).and_then(|menu| menu.inner));
        }
        if table.subject == Subject::Waves
            && ui.unless(no_rows, |ui| ui::button(ui, icons::PLUS, "Add group")).clicked()
        {
            action = Some(Action::AddGroup);
        }
        for (candidate, icon, label, _) in ON_ROWS {
            action =
                action.or(ui.unless(no_rows, |ui| ui::icon_button(ui, icon, label)).clicked().then_some(candidate));
        }
        let one_row = (self.anchor.row == self.cursor.row).then_some("Select cells in two or more rows to fill down.");
        let fill = ui.unless(one_row, |ui| ui::icon_button(ui, icons::TRENDING_UP, "Fill down"));
        action = action.or(Popup::menu(&fill).show(series_menu).and_then(|menu| menu.inner));
        let columns = ui::icon_button(ui, icons::COLUMNS_3, "More columns");
        if columns.clicked() {
            self.search.clear();
        }
        Popup::menu(&columns)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .show(|ui| self.column_menu(ui, &table));
        action.inspect(|&action| self.act(workspace, action)).is_some()
    }

    fn column_menu(&mut self, ui: &mut Ui, table: &Table) {
        ui::hint(ui, "Columns that no row uses");
        let is_unused = |column: &&Column| table.rows.iter().all(|&row| !column.is_used(&self.level, row));
        let unused: Vec<_> = table.columns.iter().filter(|column| column.usual.is_some()).filter(is_unused).collect();
        column_list(ui, &mut self.search, &unused, |ui, column| {
            let mut is_shown = self.revealed.contains(&column.key);
            if ui.checkbox(&mut is_shown, &column.title).on_hover_text(&column.help).changed() {
                self.revealed.retain(|key| *key != column.key);
                self.revealed.extend(is_shown.then(|| column.key.clone()));
                self.is_stale = true;
            }
        });
    }

    pub(super) fn menu(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let entry = |ui: &mut Ui, (action, icon, label, keys): (Action, &str, &str, &str)| {
            let button = Button::new((RichText::new(icon).weak(), label)).gap(8.0).shortcut_text(keys);
            ui.add(button).accessible_name(label).clicked().then_some(action)
        };
        let mut action = entry(ui, (Action::Copy, icons::COPY, "Copy cells", "Ctrl+C"));
        if !matches!(self.table.subject, Subject::Kills(_)) {
            action = action.or(entry(ui, (Action::Clear, icons::ROTATE_CCW, "Reset cells", "Del")));
            ui.separator();
            action = ON_ROWS.into_iter().fold(action, |action, row| action.or(entry(ui, row)));
            if self.anchor.row != self.cursor.row {
                ui.separator();
                action = action.or(series_menu(ui));
            }
        }
        action.into_iter().for_each(|action| self.act(workspace, action));
    }
}

fn series_menu(ui: &mut Ui) -> Option<Action> {
    SERIES
        .into_iter()
        .fold(None, |action, (series, label)| action.or(ui.button(label).clicked().then_some(Action::Fill(series))))
}

/// Columns under their headings, with a box that finds one by its title or help.
pub(super) fn column_list(
    ui: &mut Ui,
    search: &mut String,
    columns: &[&Column],
    mut entry: impl FnMut(&mut Ui, &Column),
) {
    ui.set_width(220.0);
    let field = ui
        .add(egui::TextEdit::singleline(search).hint_text("Find").margin(egui::Margin::symmetric(8, 4)))
        .accessible_name("Find a field");
    if ui.memory(|memory| memory.focused().is_none()) && !ui.input(|input| input.pointer.any_down()) {
        field.request_focus();
    }
    let wanted = search.trim().to_lowercase();
    let holding = |text: fn(&Column) -> &str| -> Vec<_> {
        columns.iter().copied().filter(|column| text(column).to_lowercase().contains(&wanted)).collect()
    };
    let found =
        Some(holding(|it| &it.title)).filter(|found| !found.is_empty()).unwrap_or_else(|| holding(|it| &it.help));
    // Its height stays as it is, or the menu would jump about while one types.
    let height = (columns.len() as f32 * 32.0).min(340.0);
    ScrollArea::vertical().auto_shrink(false).max_height(height).min_scrolled_height(height).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        if found.is_empty() {
            ui::hint(ui, "No field has that word.");
        }
        for section in found.chunk_by(|a, b| a.section == b.section) {
            if !section[0].section.is_empty() {
                ui.add_space(theme::SPACE_XS);
                ui.label(theme::bold(section[0].section).size(12.0));
            }
            section.iter().for_each(|column| entry(ui, column));
        }
    });
}

/// Each recipe's name, beside what it and the rows that it brings do.
fn recipe_menu(ui: &mut Ui, subject: Subject) -> Option<Action> {
    const NAME_WIDTH: f32 = 116.0;
    const TEXT_WIDTH: f32 = 440.0;
    let (book, tokens, mut action) = (recipes::book(), ui::tokens(ui), None);
    ui.set_width(NAME_WIDTH + TEXT_WIDTH + theme::SPACE_L);
    let height = ui.content_rect().height() - 120.0;
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for recipe in subject.rows(book) {
            let said = |place| sentence::of(book, place).unwrap_or_default();
            let name = |place| ids::label_of(book, place).unwrap_or_default();
            let brought = book.with_all_linked(&[recipe]).into_iter().rev().nth(1);
            let about = said(recipe) + &brought.map(|it| format!(" {}: {}", name(it), said(it))).unwrap_or_default();
            let text = ui.painter().layout(about, theme::font(12.0), tokens.text_weak, TEXT_WIDTH);
            let size = egui::vec2(ui.available_width(), text.size().y + 12.0);
            let button = ui.add(Button::new("").min_size(size)).accessible_name(name(recipe));
            let (corner, font) = (button.rect.min + egui::vec2(theme::SPACE_S, 6.0), theme::bold_font(12.0));
            ui.painter().text(corner, egui::Align2::LEFT_TOP, name(recipe), font, tokens.text_strong);
            ui.painter().galley(corner + egui::vec2(NAME_WIDTH, 0.0), text, tokens.text_weak);
            action = action.or(button.clicked().then_some(Action::AddRecipe(recipe)));
        }
    });
    action
}

//! The dialog that shows what a spreadsheet would change, before it does.

use super::{Preview, columns, in_dialog};
use crate::app::{view::View, workspace::Workspace};
use crate::balance::changes;
use crate::editor::Document;
use crate::format::tables::{self, Book, Choices, Imported, SheetColumn, Table};
use crate::level::{Level, check};
use crate::store::settings::{ImportChoices, Settings};
use crate::ui::words::{capitalized, file_name};
use crate::ui::{self, Explained, Tone, theme};
use egui::{Align, Context, Layout, ScrollArea, Ui};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MOST_LISTED: usize = 40;

#[derive(Clone, PartialEq)]
struct Ask {
    table: Table,
    choices: Choices,
    /// Of the level, which a reload can change while the dialog is open.
    revision: u64,
}

struct Outcome {
    columns: Vec<SheetColumn>,
    imported: Result<Imported, String>,
    /// A line for each of the first numbers that the import overwrites.
    overwritten: Vec<String>,
}

pub struct TableImport {
    pub path: PathBuf,
    book: Arc<Book>,
    may_hold_map: bool,
    /// The user would rather have the workbook's map.
    pub wants_map: bool,
    ask: Ask,
    /// What the table was last imported with.
    remembered: Choices,
    preview: Preview<Ask, Outcome>,
}

impl TableImport {
    pub fn new(path: &Path, book: Book, table: Table, may_hold_map: bool, settings: &Settings) -> Self {
        let mut dialog = Self {
            path: path.to_owned(),
            book: Arc::new(book),
            may_hold_map,
            wants_map: false,
            ask: Ask { table, choices: Choices::default(), revision: 0 },
            remembered: Choices::default(),
            preview: Preview::new(),
        };
        dialog.turn_to(table, settings);
        dialog
    }

    fn turn_to(&mut self, table: Table, settings: &Settings) {
        let last = settings.imports_of(&self.path).find_map(|last| match last {
            ImportChoices::Table(imported, choices) if *imported == table => Some(choices.clone()),
            _ => None,
        });
        self.remembered = last.unwrap_or_default();
        self.remembered.sheet.take_if(|name| !self.book.sheet_names().contains(&name.as_str()));
        (self.ask.table, self.ask.choices) = (table, self.remembered.clone());
    }

    /// Returns whether it stays open.
    pub fn show(&mut self, ctx: &Context, workspace: &mut Workspace) -> bool {
        self.ask.revision = workspace.revision();
        let (is_done, dismissed) = ui::dialog(ctx, &format!("Import {}", file_name(&self.path)), 940.0, |ui| {
            let height = (ui.content_rect().height() - 200.0).clamp(120.0, 460.0);
            let pane = |name| {
                ScrollArea::vertical().id_salt(name).auto_shrink(false).min_scrolled_height(height).max_height(height)
            };
            ui.scope(|ui| {
                let spacing = std::mem::replace(&mut ui.spacing_mut().item_spacing.x, theme::SPACE_L);
                ui.columns_const(|[left, right]| {
                    [&mut *left, &mut *right].into_iter().for_each(|ui| ui.spacing_mut().item_spacing.x = spacing);
                    pane("choices").show(left, |ui| self.options(ui, &workspace.settings));
                    pane("outcome").show(right, |ui| self.outcome(ui, workspace));
                });
            });
            ui::dialog_buttons(ui, |ui| self.buttons(ui, workspace))
        });
        let (book, level) = (Arc::clone(&self.book), workspace.level());
        self.preview.follow(ctx, &self.ask, move |ask| Outcome::of(&book, &level, ask));
        !(is_done || dismissed)
    }

    fn options(&mut self, ui: &mut Ui, settings: &Settings) {
        let names =
            Table::ALL.map(Table::name).into_iter().chain(self.may_hold_map.then_some("a map")).map(capitalized);
        let shown = capitalized(self.ask.table.name());
        match ui::property(ui, "Read as", "", |ui| ui::choice(ui, "What to import", &shown, names)) {
            Some(index) if index < Table::ALL.len() => self.turn_to(Table::ALL[index], settings),
            picked => self.wants_map = picked.is_some(),
        }
        let Ask { table, choices, .. } = &mut self.ask;
        let sheets = self.book.sheet_names();
        if sheets.len() > 1 {
            let shown = choices.sheet.as_deref().unwrap_or("Best fit");
            if let Some(index) = ui::property(ui, "Sheet", "", |ui| ui::choice(ui, "Sheet to read", shown, &sheets)) {
                choices.sheet = Some(sheets[index].into());
            }
        }
        let found = self.preview.latest().map_or(&[][..], |outcome| &outcome.columns);
        columns::filters(ui, found, choices);
        ui::property(ui, "Rows not listed", "The level's rows that the spreadsheet does not have.", |ui| {
            ui::segmented(ui, &mut choices.replace, &[(false, "Keep"), (true, "Remove")])
        });
        ui::property(ui, "Unknown columns", "Custom fields are kept and exported, and never change a game.", |ui| {
            ui::segmented(ui, &mut choices.keep_unknown, &[(false, "Skip"), (true, "Keep as custom fields")])
        });
        if !found.is_empty() {
            ui::section(ui, "Columns");
            columns::mappings(ui, *table, found, choices);
        }
    }

    fn outcome(&self, ui: &mut Ui, workspace: &Workspace) {
        let Some(Outcome { imported, overwritten, .. }) = self.preview.latest() else {
            return ui::hint(ui, "Making the preview…");
        };
        match imported {
            Ok(imported) => {
                ui::banner(ui, Tone::Good, &imported.summary().join("\n"));
                if !imported.notes.is_empty() {
                    let notes: Vec<_> = imported.notes.iter().map(|note| in_dialog(note)).collect();
                    ui::banner(ui, Tone::Warning, &notes.join("\n"));
                }
            }
            Err(cause) => ui::banner(ui, Tone::Danger, &in_dialog(cause)),
        }
        if let Some(preset) = workspace.document.preset_path().filter(|_| self.ask.table != Table::Waves) {
            let name = file_name(&preset);
            ui::hint(ui, &format!("These rows are in the shared preset {name}, which saving will change."));
        }
        if !overwritten.is_empty() {
            let is_all = overwritten.len() < MOST_LISTED;
            ui::section(ui, if is_all { "Numbers that change" } else { "The first numbers that change" });
            ui::hint(ui, &overwritten.join("\n"));
        }
    }

    /// Returns whether the dialog is done with.
    fn buttons(&mut self, ui: &mut Ui, workspace: &mut Workspace) -> bool {
        let imported = match self.preview.current(&self.ask).map(|outcome| &outcome.imported) {
            Some(Ok(imported)) => Ok(imported),
            Some(Err(_)) => Err("The spreadsheet cannot be read this way."),
            None => Err("The preview is being made."),
        };
        let accepted = ui.unless(imported.err(), |ui| ui::primary_button(ui, "", "Import")).clicked();
        if let (true, Ok(imported)) = (accepted, imported) {
            self.accept(imported, workspace);
        }
        let cancelled = ui.button("Cancel").clicked();
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let choices = &mut self.ask.choices;
            if *choices != Choices::default() && ui.button("Reset all").clicked() {
                *choices = Choices::default();
            }
            if *choices != Choices::default() && *choices == self.remembered {
                ui.weak("These are the choices of the last import.");
            }
        });
        cancelled || accepted
    }

    fn accept(&self, imported: &Imported, workspace: &mut Workspace) {
        let table = self.ask.table;
        workspace.settings.remember_import(&self.path, ImportChoices::Table(table, self.ask.choices.clone()));
        if !workspace.has_level() {
            workspace.open_document(Document::unsaved(imported.level.clone(), &self.path.with_extension("ron")));
        } else if workspace.edit(&format!("Import {}", table.name()), |level| level.clone_from(&imported.level)) {
            workspace.show(match table {
                Table::Enemies => View::Enemies,
                Table::Waves => View::Waves,
                _ => View::Towers,
            });
        } else {
            return;
        }
        workspace.tell(Tone::Good, imported.summary().join(" "));
    }
}

impl Outcome {
    fn of(book: &Book, level: &Level, Ask { table, choices, .. }: &Ask) -> Self {
        let columns = tables::sheet_columns(book, *table, &level.preset, choices);
        // A choice may be about a column that the file has lost since, or that another sheet had.
        let (mut choices, is_there) = (choices.clone(), |name: &String| columns.iter().any(|it| it.heading == *name));
        choices.columns.retain(|heading, _| is_there(heading));
        let mut imported = tables::import(book, *table, level, &choices).map_err(|fault| fault.message);
        if let Ok(imported) = &mut imported {
            let before = check::errors(level);
            let new = check::errors(&imported.level).into_iter().filter(|problem| !before.contains(problem));
            imported.notes.extend(new.take(5).map(|problem| format!("The level will have an error at {problem}")));
        }
        let changes = imported.iter().flat_map(|imported| changes::between(level, &imported.level));
        let numbers =
            changes.filter(|change| [&change.before, &change.after].iter().all(|it| it.parse::<f64>().is_ok()));
        let lines = numbers.map(|change| format!("{}: {} → {}", change.path, change.before, change.after));
        Self { overwritten: lines.take(MOST_LISTED).collect(), columns, imported }
    }
}

//! The dialog that shows what a spreadsheet would change, before it does.

use super::Preview;
use crate::app::{view::View, workspace::Workspace};
use crate::balance::changes;
use crate::editor::Document;
use crate::format::tables::{self, Book, Choices, Imported, Table};
use crate::level::check;
use crate::ui::words::file_name;
use crate::ui::words::sentence;
use crate::ui::{self, Explained, Tone, theme};
use egui::{Context, ScrollArea, Ui};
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
    /// Each heading, and the field that it is read as.
    headings: Vec<(String, Option<String>)>,
    imported: Result<Imported, String>,
    /// A line for each of the first numbers that the import overwrites.
    overwritten: Vec<String>,
}

pub struct TableImport {
    path: PathBuf,
    book: Arc<Book>,
    ask: Ask,
    preview: Preview<Ask, Outcome>,
}

impl TableImport {
    pub fn new(path: &Path, book: Book, table: Table) -> Self {
        let ask = Ask { table, choices: Choices::default(), revision: 0 };
        Self { path: path.to_owned(), book: Arc::new(book), ask, preview: Preview::new() }
    }

    /// Returns whether it stays open.
    pub fn show(&mut self, ctx: &Context, workspace: &mut Workspace) -> bool {
        self.ask.revision = workspace.revision();
        let (is_done, dismissed) = ui::dialog(ctx, &format!("Import {}", file_name(&self.path)), 560.0, |ui| {
            self.options(ui);
            let height = (ui.content_rect().height() - 300.0).clamp(100.0, 340.0);
            ScrollArea::vertical()
                .auto_shrink(false)
                .min_scrolled_height(height)
                .max_height(height)
                .show(ui, |ui| self.outcome(ui));
            if let Some(preset) = workspace.document.preset_path().filter(|_| self.ask.table != Table::Waves) {
                ui::hint(
                    ui,
                    &format!("These rows are in the shared preset {}, which saving will change.", file_name(&preset)),
                );
            }
            ui::dialog_buttons(ui, |ui| self.buttons(ui, workspace))
        });
        let (book, level) = (Arc::clone(&self.book), workspace.level());
        self.preview.follow(ctx, &self.ask, move |Ask { table, choices, .. }| {
            let mut imported = tables::import(&book, *table, &level, choices).map_err(|fault| fault.message);
            if let Ok(imported) = &mut imported {
                let before = check::errors(&level);
                let new = check::errors(&imported.level).into_iter().filter(|problem| !before.contains(problem));
                imported.notes.extend(new.take(5).map(|problem| format!("The level will need mending at {problem}")));
            }
            let changes = imported.iter().flat_map(|imported| changes::between(&level, &imported.level));
            let numbers =
                changes.filter(|change| [&change.before, &change.after].iter().all(|it| it.parse::<f64>().is_ok()));
            let lines = numbers.map(|change| format!("{}: {} → {}", change.path, change.before, change.after));
            let overwritten = lines.take(MOST_LISTED).collect();
            Outcome { headings: tables::headings(&book, *table, choices), imported, overwritten }
        });
        !(is_done || dismissed)
    }

    fn options(&mut self, ui: &mut Ui) {
        let Ask { table, choices, .. } = &mut self.ask;
        let title = |table: Table| ui::words::capitalized(table.name());
        let picked =
            ui::property(ui, "It holds", "", |ui| ui::choice(ui, "It holds", &title(*table), Table::ALL.map(title)));
        if let Some(index) = picked {
            *table = Table::ALL[index];
            choices.columns.clear();
        }
        let sheets = self.book.sheet_names();
        if sheets.len() > 1 {
            let shown = choices.sheet.as_deref().unwrap_or("Best fit");
            if let Some(index) = ui::property(ui, "Sheet", "", |ui| ui::choice(ui, "Sheet to read", shown, &sheets)) {
                choices.sheet = Some(sheets[index].into());
            }
        }
        ui::property(ui, "Rows not listed", "The level's rows that the spreadsheet does not have.", |ui| {
            ui::segmented(ui, &mut choices.replace, &[(false, "Keep"), (true, "Remove")])
        });
        ui.add_space(theme::SPACE_S);
    }

    fn outcome(&mut self, ui: &mut Ui) {
        let Some(Outcome { headings, imported, overwritten }) = self.preview.latest() else {
            return ui::hint(ui, "Making the preview…");
        };
        match imported {
            Ok(imported) => {
                ui::banner(ui, Tone::Good, &imported.summary().join("\n"));
                if !imported.notes.is_empty() {
                    let notes: Vec<_> = imported.notes.iter().map(|note| sentence(note)).collect();
                    ui::banner(ui, Tone::Warning, &notes.join("\n"));
                }
            }
            Err(cause) => ui::banner(ui, Tone::Danger, &sentence(cause)),
        }
        if headings.is_empty() {
            return;
        }
        ui::section(ui, "Columns");
        let options: Vec<_> = [tables::IGNORE].into_iter().chain(self.ask.table.fields()).collect();
        ui.columns(2, |columns| {
            for (index, (heading, field)) in headings.iter().enumerate().take(200) {
                let shown = field.as_deref().unwrap_or("unknown");
                let row = |ui: &mut Ui| {
                    ui::property(ui, heading, heading, |ui| ui::choice(ui, &format!("{heading} is"), shown, &options))
                };
                if let Some(picked) = columns[index % 2].push_id(index, row).inner {
                    self.ask.choices.columns.insert(heading.clone(), options[picked].into());
                }
            }
        });
        if !overwritten.is_empty() {
            ui::section(
                ui,
                if overwritten.len() < MOST_LISTED { "Numbers that change" } else { "The first numbers that change" },
            );
            ui::hint(ui, &overwritten.join("\n"));
        }
    }

    /// Returns whether the dialog is done with.
    fn buttons(&self, ui: &mut Ui, workspace: &mut Workspace) -> bool {
        let imported = match self.preview.current(&self.ask).map(|outcome| &outcome.imported) {
            Some(Ok(imported)) => Ok(imported),
            Some(Err(_)) => Err("The spreadsheet cannot be read this way."),
            None => Err("The preview is being made."),
        };
        let accepted = ui.unless(imported.err(), |ui| ui::primary_button(ui, "", "Import")).clicked();
        if let (true, Ok(imported)) = (accepted, imported) {
            self.accept(imported, workspace);
        }
        ui.button("Cancel").clicked() || accepted
    }

    fn accept(&self, imported: &Imported, workspace: &mut Workspace) {
        let table = self.ask.table;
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

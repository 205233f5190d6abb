//! The dialog that picks a format, then a place, and writes the level as it is in memory.

use super::notice;
use crate::app::file_dialog::FileDialog;
use crate::app::{command::Command, job::Job, workspace::Workspace};
use crate::format::tables::Table;
use crate::store::transfer::{self, ExportFormat};
use crate::store::{FileError, links};
use crate::ui::words::file_name;
use crate::ui::{self, Tone, icons, theme};
use egui::{Context, RichText};
use std::path::PathBuf;

const FORMATS: [(ExportFormat, &str, &str, &str); 4] = [
    (ExportFormat::Json, icons::PLAY, "JSON for a game", "The level, its paths and its spawn schedule"),
    (ExportFormat::Tmx, icons::MAP, "TMX for Tiled", "The map and routes, with a tileset"),
    (ExportFormat::Csv, icons::TABLE, "CSV for a spreadsheet", "A folder with every table, and the economy"),
    (ExportFormat::Tsv, icons::TABLE, "TSV for a spreadsheet", "The same tables, split by tabs"),
];

#[derive(Default)]
pub enum Export {
    #[default]
    WhichFormat,
    Where(ExportFormat, Option<FileDialog>),
    /// The folder already has tables, which may hold edits that were never imported.
    Replace(ExportFormat, PathBuf),
    Writing(Job<Result<Vec<PathBuf>, FileError>>),
    Failed(String),
}

impl Export {
    /// Returns whether it stays open.
    pub fn show(&mut self, ctx: &Context, workspace: &mut Workspace) -> bool {
        match self {
            Self::WhichFormat => self.ask_format(ctx, workspace),
            Self::Where(format, dialog) => {
                let Some(out) = FileDialog::ask(dialog, ctx) else { return dialog.is_some() };
                let has_tables =
                    Table::ALL.iter().any(|table| out.join(table.name()).with_extension(format.name()).exists());
                *self = if has_tables { Self::Replace(*format, out) } else { Self::writing(*format, out, workspace) };
                ctx.request_repaint();
                true
            }
            Self::Replace(format, out) => {
                let text = format!("{} already has tables. Any edits in them will be lost.", file_name(out));
                let replaces =
                    ui::prompt(ctx, "Replace the tables?", &text, &[(true, "Replace"), (false, "Cancel")], false);
                if replaces == Some(true) {
                    *self = Self::writing(*format, out.clone(), workspace);
                }
                replaces != Some(false)
            }
            Self::Writing(job) => match job.latest() {
                Some(Ok(files)) => {
                    let names: Vec<_> = files.iter().map(|file| file_name(file)).collect();
                    workspace.tell(
                        Tone::Good,
                        format!("Exported {} to {}", names.join(", "), links::folder_of(&files[0]).display()),
                    );
                    false
                }
                Some(Err(error)) => {
                    *self = Self::Failed(error.to_string());
                    ctx.request_repaint();
                    true
                }
                None => {
                    workspace.hint("Exporting…");
                    true
                }
            },
            Self::Failed(cause) => notice(ctx, "Not exported", Tone::Danger, cause, "OK"),
        }
    }

    fn ask_format(&mut self, ctx: &Context, workspace: &mut Workspace) -> bool {
        let (is_done, dismissed) = ui::dialog(ctx, "Export", 520.0, |ui| {
            let row = |ui: &mut egui::Ui, icon, label, detail| {
                let row = ui::list_row(ui, RichText::new(icon).color(ui::tokens(ui).accent_text), label, detail, false);
                ui.add_space(theme::SPACE_XS);
                row.clicked()
            };
            for (format, icon, label, detail) in FORMATS {
                if row(ui, icon, label, detail) {
                    *self = Self::Where(format, Some(file_dialog(format, workspace)));
                }
            }
            let wants_report =
                row(ui, Command::Report.icon(), "HTML balance report", "The map, with the bots' curves and tables");
            if wants_report {
                workspace.run(Command::Report);
            }
            ui::dialog_buttons(ui, |ui| ui.button("Cancel").clicked()) || wants_report
        });
        !(is_done || dismissed)
    }

    fn writing(format: ExportFormat, out: PathBuf, workspace: &Workspace) -> Self {
        let (level, anchor) = (workspace.level(), workspace.document.anchor().to_owned());
        Self::Writing(Job::spawn(workspace.ctx(), move |_| transfer::export(&level, &anchor, format, &out)))
    }
}

fn file_dialog(format: ExportFormat, workspace: &Workspace) -> FileDialog {
    let suggested = workspace.suggested_path(format.name());
    match format {
        ExportFormat::Json => FileDialog::save("Export as JSON", &["json"], &suggested),
        ExportFormat::Tmx => FileDialog::save("Export for Tiled", &["tmx"], &suggested),
        ExportFormat::Csv | ExportFormat::Tsv => {
            FileDialog::folder("Export the tables to a folder", &suggested.with_extension(""))
        }
    }
}

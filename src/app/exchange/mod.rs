//! Importing, exporting and publishing.

mod columns;
mod export;
mod map;
mod publish;
mod table;

pub use publish::edition_of_level;

use super::{file_dialog::FileDialog, job::Job, workspace::Workspace};
use crate::format::maps::{ImportedMap, ReadOptions};
use crate::format::tables::{self, Book, Table};
use crate::store::{FileError, page::Edition, settings::ImportChoices, transfer, transfer::Content};
use crate::ui::words::{file_name, sentence};
use crate::ui::{self, Tone};
use egui::Context;
use std::path::{Path, PathBuf};

const EXTENSIONS: &[&str] = &["tmx", "tmj", "json", "ldtk", "ldtkl", "txt", "csv", "tsv", "xlsx", "ods"];

#[derive(Default)]
pub struct Exchange {
    choosing: Option<FileDialog>,
    dialog: Option<Dialog>,
}

enum Dialog {
    Reading(PathBuf, Job<Result<Opened, FileError>>),
    Refused(String),
    Map(Box<map::MapImport>),
    Table(Box<table::TableImport>),
    Export(Box<export::Export>),
    Publish(Box<publish::Publish>),
}

enum Opened {
    /// With how it was read.
    Map(Box<ImportedMap>, ReadOptions),
    Table {
        book: Book,
        table: Table,
        may_hold_map: bool,
    },
}

/// As it was last imported, if that still works.
fn open(path: &Path, last: Option<ImportChoices>) -> Result<Opened, FileError> {
    let as_map =
        |options: ReadOptions| transfer::read_map(path, &options).map(|map| Opened::Map(Box::new(map), options));
    let as_table = |book: Book, table| Opened::Table { may_hold_map: book.may_hold_map(None), book, table };
    let has_tables = |book: &Book| book.may_hold_map(None) && tables::recognise(book).is_some();
    let as_before = match last {
        // A workbook opens on its tables, whose dialog leads on to its map.
        Some(ImportChoices::Map(options, _)) if !transfer::read_book(path).is_ok_and(|book| has_tables(&book)) => {
            as_map(options).ok()
        }
        Some(ImportChoices::Table(table, _)) => transfer::read_book(path).ok().map(|book| as_table(book, table)),
        _ => None,
    };
    as_before.map(Ok).unwrap_or_else(|| match transfer::read_unknown(path, &ReadOptions::default()) {
        Ok(Content::Map(map)) => Ok(Opened::Map(map, ReadOptions::default())),
        Ok(Content::Table(book, table)) => Ok(as_table(book, table)),
        // A map of one-pixel tiles is too large until it has a tile size, which the dialog lets the user change.
        Err(error) => as_map(ReadOptions { tile_size: Some(32.0), level: None }).or(Err(error)),
    })
}

/// A message ends with any advice on flags, in place of which this points to the dialog's own control.
fn in_dialog(message: &str) -> String {
    const CONTROLS: [(&str, &str); 4] =
        [("--where", "Only rows by"), ("--column", "Columns"), ("--sheet", "Sheet"), ("--tile-size", "Tile size")];
    let flags = CONTROLS.iter().filter_map(|&(flag, control)| Some((message.find(&format!(" {flag}"))?, control)));
    let Some((flag, control)) = flags.min() else { return sentence(message) };
    let ends = ["; ", ". ", "? "].map(|end| message[..=flag].rfind(end).map(|at| at + usize::from(end != "; ")));
    let cause = &message[..ends.into_iter().flatten().max().unwrap_or(message.len())];
    format!("{} See “{control}”.", sentence(cause))
}

impl Exchange {
    /// Called on every frame, to show whichever dialog is open.
    pub fn show(&mut self, ctx: &Context, workspace: &mut Workspace) {
        if let Some(path) = FileDialog::ask(&mut self.choosing, ctx) {
            self.dropped(path, workspace);
        }
        if let Some(Dialog::Reading(path, job)) = &mut self.dialog
            && let Some(content) = job.latest()
        {
            self.dialog =
                Some(match content {
                    Ok(Opened::Map(map, options)) => {
                        Dialog::Map(Box::new(map::MapImport::new(path, *map, options, &workspace.settings)))
                    }
                    Ok(Opened::Table { book, table, may_hold_map }) => Dialog::Table(Box::new(
                        table::TableImport::new(path, book, table, may_hold_map, &workspace.settings),
                    )),
                    Err(error) => Dialog::Refused(error.to_string()),
                });
        }
        if let Some(Dialog::Table(dialog)) = &self.dialog
            && dialog.wants_map
        {
            let (path, options) = (dialog.path.clone(), ReadOptions::default());
            let job = Job::spawn(ctx, move |_| {
                transfer::read_map(&path, &options).map(|map| Opened::Map(Box::new(map), options))
            });
            self.dialog = Some(Dialog::Reading(dialog.path.clone(), job));
        }
        let stays_open = match &mut self.dialog {
            Some(Dialog::Reading(path, _)) => {
                notice(ctx, "Import", Tone::Neutral, &format!("Reading {}…", file_name(path)), "Cancel")
            }
            Some(Dialog::Refused(cause)) => notice(ctx, "Not imported", Tone::Danger, cause, "OK"),
            Some(Dialog::Map(dialog)) => dialog.show(ctx, workspace),
            Some(Dialog::Table(dialog)) => dialog.show(ctx, workspace),
            Some(Dialog::Export(dialog)) => dialog.show(ctx, workspace),
            Some(Dialog::Publish(dialog)) => dialog.show(ctx, workspace),
            None => return,
        };
        if !stays_open {
            self.dialog = None;
            ctx.request_repaint();
        }
    }

    /// The Import command.
    pub fn import(&mut self, workspace: &mut Workspace) {
        let choosing = FileDialog::open("Import a map or a spreadsheet", EXTENSIONS, workspace.folder());
        *self = Self { choosing: Some(choosing), dialog: None };
    }

    /// The Export command.
    pub fn export(&mut self) {
        *self = Self { choosing: None, dialog: Some(Dialog::Export(Box::default())) };
    }

    /// The Publish command, with what it is about and the page to suggest, or why there can be none.
    pub fn publish(&mut self, edition: Result<(Edition, PathBuf), String>) {
        *self = Self { choosing: None, dialog: Some(Dialog::Publish(Box::new(publish::Publish::new(edition)))) };
    }

    /// A file was dropped on the window, or chosen to be imported.
    pub fn dropped(&mut self, path: PathBuf, workspace: &mut Workspace) {
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron")) {
            return workspace.open(path);
        }
        let (own, last) = (path.clone(), workspace.settings.imports_of(&path).next().cloned());
        let job = Job::spawn(workspace.ctx(), move |_| open(&own, last));
        *self = Self { choosing: None, dialog: Some(Dialog::Reading(path, job)) };
    }
}

/// Returns whether it stays open.
fn notice(ctx: &Context, title: &str, tone: Tone, text: &str, button: &str) -> bool {
    let (clicked, dismissed) = ui::dialog(ctx, title, 480.0, |ui| {
        ui::banner(ui, tone, text);
        ui::dialog_buttons(ui, |ui| ui::default_button(ui, button).clicked())
    });
    !(clicked || dismissed)
}

/// A result that is worked out off the window's thread, and again whenever what it was asked for changes.
struct Preview<Ask, T> {
    shown: Option<(Ask, T)>,
    job: Option<Job<(Ask, T)>>,
}

impl<Ask: Clone + PartialEq + Send + 'static, T: Send + 'static> Preview<Ask, T> {
    fn new() -> Self {
        Self { shown: None, job: None }
    }

    /// One job at a time, so that quick changes do not pile up threads.
    fn follow(&mut self, ctx: &Context, ask: &Ask, work: impl FnOnce(&Ask) -> T + Send + 'static) {
        if let Some(done) = self.job.as_mut().and_then(Job::latest) {
            (self.shown, self.job) = (Some(done), None);
            ctx.request_repaint();
        }
        if self.job.is_none() && self.current(ask).is_none() {
            let ask = ask.clone();
            self.job = Some(Job::spawn(ctx, move |_| (ask.clone(), work(&ask))));
        }
    }

    /// It stays on screen while the next is made.
    fn latest(&self) -> Option<&T> {
        self.shown.as_ref().map(|(_, result)| result)
    }

    fn current(&self, ask: &Ask) -> Option<&T> {
        self.shown.as_ref().filter(|(asked, _)| asked == ask).map(|(_, result)| result)
    }
}

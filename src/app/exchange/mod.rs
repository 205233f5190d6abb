//! Importing and exporting.

mod export;
mod map;
mod table;

use super::{file_dialog::FileDialog, job::Job, workspace::Workspace};
use crate::store::{FileError, transfer, transfer::Content};
use crate::ui::words::file_name;
use crate::ui::{self, Tone};
use egui::Context;
use std::path::PathBuf;

const EXTENSIONS: &[&str] = &["tmx", "tmj", "json", "ldtk", "ldtkl", "txt", "csv", "tsv", "xlsx", "ods"];

#[derive(Default)]
pub struct Exchange {
    choosing: Option<FileDialog>,
    dialog: Option<Dialog>,
}

enum Dialog {
    Reading(PathBuf, Job<Result<Content, FileError>>),
    Refused(String),
    Map(Box<map::MapImport>),
    Table(Box<table::TableImport>),
    Export(Box<export::Export>),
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
            self.dialog = Some(match content {
                Ok(Content::Map(drawing)) => Dialog::Map(Box::new(map::MapImport::new(path, drawing))),
                Ok(Content::Table(book, table)) => Dialog::Table(Box::new(table::TableImport::new(path, book, table))),
                Err(error) => Dialog::Refused(error.to_string()),
            });
        }
        let stays_open = match &mut self.dialog {
            Some(Dialog::Reading(path, _)) => {
                notice(ctx, "Import", Tone::Neutral, &format!("Reading {}…", file_name(path)), "Cancel")
            }
            Some(Dialog::Refused(cause)) => notice(ctx, "Not imported", Tone::Danger, cause, "OK"),
            Some(Dialog::Map(dialog)) => dialog.show(ctx, workspace),
            Some(Dialog::Table(dialog)) => dialog.show(ctx, workspace),
            Some(Dialog::Export(dialog)) => dialog.show(ctx, workspace),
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

    /// A file was dropped on the window, or chosen to be imported.
    pub fn dropped(&mut self, path: PathBuf, workspace: &mut Workspace) {
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron")) {
            return workspace.open(path);
        }
        let own = path.clone();
        let job = Job::spawn(workspace.ctx(), move |_| transfer::read_unknown(&own, &Default::default()));
        *self = Self { choosing: None, dialog: Some(Dialog::Reading(path, job)) };
    }
}

/// Returns whether it stays open.
fn notice(ctx: &Context, title: &str, tone: Tone, text: &str, button: &str) -> bool {
    let (clicked, dismissed) = ui::dialog(ctx, title, 480.0, |ui| {
        ui::banner(ui, tone, text);
        ui::dialog_buttons(ui, |ui| ui.button(button).clicked())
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

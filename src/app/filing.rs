//! Opening, saving and closing, with every question that keeps work from being lost.

use super::file_dialog::{Answer, FileDialog};
use super::workspace::{Leaving, Workspace};
use crate::editor::{DiskState, Document};
use crate::store::recovery::{Autosaver, Origin, Orphan};
use crate::store::{Source, same_file, settings::Settings, watch::Watcher};
use crate::ui::{self, Tone, words::file_name};
use egui::{Context, ViewportCommand};
use std::path::{Path, PathBuf};

enum Question {
    WhichToOpen(FileDialog),
    WhereToSave(FileDialog),
    SaveFirst,
    /// Saving as `path` would harm other people's work in the ways listed.
    SaveAnyway {
        path: PathBuf,
        harms: String,
    },
    Reload(PathBuf),
    UndoOutsideChange,
    /// The level that has just opened has work left over from a crash.
    Recover(Orphan),
    Failure {
        title: &'static str,
        text: String,
    },
}

pub struct Filing {
    /// Work that crashed windows left behind, for the Start screen to offer.
    pub orphans: Vec<Orphan>,
    question: Option<Question>,
    /// Goes ahead once no question is left.
    leaving: Option<Leaving>,
    has_quit: bool,
    /// The files may have changed, and have not been looked at yet.
    disk_is_stale: bool,
    watcher: Watcher,
    autosaver: Option<Autosaver>,
    /// The revision that the recovery file and the window's title follow. 0 after a save.
    followed: u64,
    home: Option<PathBuf>,
    stored_settings: Settings,
    /// The window is still being moved or resized until this time.
    settles_at: f64,
}

impl Filing {
    pub fn new(ctx: &Context, home: Option<PathBuf>, settings: &Settings) -> Self {
        let waker = || {
            let ctx = ctx.clone();
            move || ctx.request_repaint()
        };
        Self {
            orphans: home.as_deref().map(Orphan::find).unwrap_or_default(),
            question: None,
            leaving: None,
            has_quit: false,
            disk_is_stale: false,
            watcher: Watcher::new(waker()),
            autosaver: home.as_deref().map(|home| Autosaver::new(home, waker())),
            followed: 0,
            home,
            stored_settings: settings.clone(),
            settles_at: 0.0,
        }
    }

    pub fn choose_level(&mut self, workspace: &Workspace) {
        self.question = Some(Question::WhichToOpen(FileDialog::open("Open a level", &["ron"], workspace.folder())));
    }

    pub fn leave(&mut self, leaving: Leaving, workspace: &Workspace) {
        self.stay();
        self.leaving = Some(leaving);
        self.question = workspace.document.is_edited().then_some(Question::SaveFirst);
    }

    /// Asks nothing.
    pub fn quit(&mut self, ctx: &Context, workspace: &mut Workspace) {
        self.autosaver.take().inspect(|autosaver| autosaver.keep(None));
        self.has_quit = true;
        self.store_settings(ctx, &mut workspace.settings);
        ctx.send_viewport_cmd(ViewportCommand::Close);
    }

    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    pub fn ask_before_undo(&mut self) {
        self.question = Some(Question::UndoOutsideChange);
    }

    fn stay(&mut self) {
        if let Some(Leaving::Recover(orphan)) = self.leaving.take() {
            self.orphans.insert(0, orphan);
        }
    }

    pub fn save(&mut self, workspace: &mut Workspace) {
        match workspace.path() {
            Some(path) => self.save_to(path.to_owned(), workspace),
            None => self.save_as(workspace),
        }
    }

    pub fn save_as(&mut self, workspace: &Workspace) {
        let dialog = FileDialog::save("Save the level", &["ron"], &workspace.suggested_path("ron"));
        self.question = Some(Question::WhereToSave(dialog));
    }

    fn save_to(&mut self, path: PathBuf, workspace: &mut Workspace) {
        let harm = |source: &Source| {
            format!("{} has changed on disk since it was read. Saving replaces those changes.", file_name(&source.path))
        };
        let replaced = workspace.document.replaced_by_saving(&path).into_iter();
        let harms: Vec<_> = replaced.filter(|source| source.changed_on_disk()).map(harm).collect();
        if harms.is_empty() {
            self.write(&path, workspace);
        } else {
            self.question = Some(Question::SaveAnyway { path, harms: harms.join("\n\n") });
        }
    }

    fn write(&mut self, path: &Path, workspace: &mut Workspace) {
        let preset = workspace.document.preset_path().filter(|_| workspace.document.is_preset_edited());
        self.followed = 0;
        match workspace.document.save(path) {
            Ok(remarks) => {
                workspace.settings.remember(path);
                let preset = preset.map(|preset| format!(" and the shared preset {}", file_name(&preset)));
                let remarks: String = remarks.iter().map(|remark| format!(" {remark}")).collect();
                let tone = if preset.is_none() && remarks.is_empty() { Tone::Neutral } else { Tone::Good };
                workspace.tell(tone, format!("Saved {}{}.{remarks}", file_name(path), preset.unwrap_or_default()));
            }
            Err(error) => {
                let text = format!(
                    "{error}\n\nThat file is as it was, and your edits are still here. Try again, or save elsewhere."
                );
                self.fail("Not saved", text);
            }
        }
    }

    fn fail(&mut self, title: &'static str, text: String) {
        self.stay();
        self.question = Some(Question::Failure { title, text });
    }

    /// Call at the end of every frame. Returns the document to switch to, once nothing stands in the way.
    pub fn update(&mut self, ctx: &Context, workspace: &mut Workspace) -> Option<Document> {
        if let Some(question) = self.question.take() {
            self.ask(ctx, question, workspace);
        }
        let arrived = if self.question.is_none() { self.go(ctx, workspace) } else { None };
        if arrived.is_none() && !self.has_quit {
            self.watch_disk(ctx, workspace);
            self.follow(ctx, workspace);
        }
        self.store_settings(ctx, &mut workspace.settings);
        arrived
    }

    fn ask(&mut self, ctx: &Context, mut question: Question, workspace: &mut Workspace) {
        let answer = match &mut question {
            Question::WhichToOpen(dialog) | Question::WhereToSave(dialog) => match dialog.show(ctx) {
                Answer::Waiting => None,
                Answer::Cancelled => Some(Reply::No),
                Answer::Chosen(path) => Some(Reply::Path(path)),
            },
            Question::SaveFirst => {
                let text = format!("{} has changes that are not saved.", workspace.title());
                prompt(
                    ctx,
                    "Save your changes?",
                    &text,
                    &[(Reply::Yes, "Save"), (Reply::No, "Cancel"), (Reply::Discard, "Don't save")],
                )
            }
            Question::SaveAnyway { harms, .. } => {
                prompt(ctx, "Save anyway?", harms, &[(Reply::Yes, "Save anyway"), (Reply::No, "Cancel")])
            }
            Question::Reload(path) => {
                let name = file_name(path);
                let text = format!(
                    "{name} has changed on disk, and you have unsaved edits to it. If you reload it, Undo brings your edits back."
                );
                prompt(ctx, "Changed on disk", &text, &[(Reply::No, "Keep my edits"), (Reply::Yes, "Reload")])
            }
            Question::UndoOutsideChange => {
                let text = "This step took in a change that was saved outside this window. \
                            If you undo it and then save, that change is lost.";
                prompt(ctx, "Undo a change from disk?", text, &[(Reply::No, "Keep it"), (Reply::Yes, "Undo it")])
            }
            Question::Recover(_) => {
                let text = "Towerlab ended before changes to this level were saved, and kept a copy of them. \
                            It stays on the Start screen until you recover or discard it.";
                prompt(ctx, "Recover unsaved work?", text, &[(Reply::Yes, "Recover"), (Reply::No, "Not now")])
            }
            Question::Failure { title, text } => prompt(ctx, title, text, &[(Reply::No, "OK")]),
        };
        let Some(answer) = answer else {
            self.question = Some(question);
            return;
        };
        match (question, answer) {
            (Question::WhichToOpen(_), Reply::Path(path)) => workspace.open(path),
            (Question::WhereToSave(_), Reply::Path(path)) => self.save_to(path, workspace),
            (Question::SaveFirst, Reply::Yes) => self.save(workspace),
            (Question::SaveFirst, Reply::Discard) => {}
            (Question::SaveAnyway { path, .. }, Reply::Yes) => self.write(&path, workspace),
            (Question::Reload(path), Reply::Yes) => self.reload(&path, workspace),
            (Question::UndoOutsideChange, Reply::Yes) => workspace.undo_anyway(),
            (Question::Recover(orphan), Reply::Yes) => self.leave(Leaving::Recover(orphan), workspace),
            (Question::Recover(orphan), _) => self.orphans.insert(0, orphan),
            _ => self.stay(),
        }
        ctx.request_repaint();
    }

    fn go(&mut self, ctx: &Context, workspace: &mut Workspace) -> Option<Document> {
        let is_recovery = matches!(self.leaving, Some(Leaving::Recover(_)));
        let document = match self.leaving.take()? {
            Leaving::Open(path) => {
                Document::open(&path).map_err(|error| self.fail("Not opened", error.to_string())).ok()?
            }
            Leaving::To(document) => *document,
            Leaving::Recover(orphan) => {
                let document = Document::recover(&orphan.draft);
                if let Some(autosaver) = &self.autosaver {
                    autosaver.keep(document.draft());
                    autosaver.adopt(orphan);
                }
                workspace.tell(Tone::Good, "Your work is back. It is not saved yet.");
                document
            }
            Leaving::Quit => {
                self.quit(ctx, workspace);
                return None;
            }
        };
        document.path().into_iter().for_each(|path| workspace.settings.remember(path));
        if !is_recovery {
            self.offer_recovery(&document, workspace);
        }
        Some(document)
    }

    /// A level that is opened from the command line never shows the Start screen and what it offers.
    fn offer_recovery(&mut self, document: &Document, workspace: &mut Workspace) {
        let is_of = |path: &Path, origin: &Origin| origin.level_base.is_some() && same_file(path, origin.path.as_ref());
        match document.path().and_then(|path| self.orphans.iter().position(|it| is_of(path, &it.draft.origin))) {
            Some(index) => self.question = Some(Question::Recover(self.orphans.remove(index))),
            None if !self.orphans.is_empty() && !workspace.has_level() => {
                workspace.tell(Tone::Accent, "Unsaved work on another level can be recovered on the Start screen.");
            }
            None => {}
        }
    }

    fn watch_disk(&mut self, ctx: &Context, workspace: &mut Workspace) {
        self.disk_is_stale |= self.watcher.poll(workspace.document.watched_paths());
        let is_busy = self.question.is_some() || ctx.input(|input| input.pointer.any_down());
        if !is_busy && std::mem::take(&mut self.disk_is_stale) {
            // A file that has gone or come back changes what is unsaved.
            self.followed = 0;
            match workspace.document.disk_state() {
                DiskState::Same => {}
                DiskState::Missing(path) => {
                    let text = format!("{} is gone from the disk. Save to write it again.", file_name(&path));
                    workspace.tell(Tone::Warning, text);
                }
                DiskState::Changed(path) => self.reload(&path, workspace),
                DiskState::Conflict(path) => self.question = Some(Question::Reload(path)),
            }
            ctx.request_repaint();
        }
    }

    fn reload(&mut self, path: &Path, workspace: &mut Workspace) {
        self.followed = 0;
        match workspace.document.reload() {
            Ok(()) => workspace.tell(Tone::Accent, format!("Reloaded {}, which changed on disk.", file_name(path))),
            Err(error) => {
                let cause = error.lines().next().unwrap_or_default();
                workspace
                    .tell(Tone::Warning, format!("{} changed on disk, but was not reloaded: {cause}", file_name(path)));
            }
        }
    }

    fn follow(&mut self, ctx: &Context, workspace: &mut Workspace) {
        if let Some(error) = self.autosaver.as_ref().and_then(Autosaver::failure) {
            workspace.tell(Tone::Warning, format!("Your edits have no recovery copy, so save soon: {error}"));
        }
        if std::mem::replace(&mut self.followed, workspace.revision()) == self.followed {
            return;
        }
        let draft = workspace.document.draft();
        workspace.set_edited(draft.is_some());
        if workspace.has_level() {
            let mark = if draft.is_some() { " •" } else { "" };
            ctx.send_viewport_cmd(ViewportCommand::Title(format!("{}{mark} – Towerlab", workspace.title())));
        }
        self.autosaver.as_ref().inspect(|autosaver| autosaver.keep(draft));
    }

    fn store_settings(&mut self, ctx: &Context, settings: &mut Settings) {
        let (window, now) = ctx.input(|input| (input.viewport().clone(), input.time));
        let before = (settings.window_size, settings.window_position);
        settings.maximized = window.maximized.unwrap_or(settings.maximized);
        if let Some(inner) = window.inner_rect.filter(|_| !settings.maximized) {
            settings.window_size = (inner.size() * ctx.zoom_factor()).round().into();
            settings.window_position = window.outer_rect.map(|outer| (outer.min * ctx.zoom_factor()).round().into());
        }
        if before != (settings.window_size, settings.window_position) {
            self.settles_at = now + 1.0;
        }
        let Some(home) = self.home.as_ref().filter(|_| *settings != self.stored_settings) else { return };
        if now < self.settles_at && !self.has_quit {
            ctx.request_repaint_after_secs((self.settles_at - now) as f32);
            return;
        }
        // Settings that cannot be written cost the user nothing worth an interruption.
        _ = settings.save(home);
        self.stored_settings = settings.clone();
    }
}

#[derive(Clone)]
enum Reply {
    Yes,
    No,
    Discard,
    Path(PathBuf),
}

fn prompt(ctx: &Context, title: &str, text: &str, replies: &[(Reply, &str)]) -> Option<Reply> {
    ui::prompt(ctx, title, text, replies, Reply::No)
}

//! Takes in dropped files and pasted text, and keeps them in the level's folder of recordings.

use crate::app::{file_dialog::FileDialog, job::Job, workspace::Workspace};
use crate::balance::people::Handed;
use crate::balance::report::words;
use crate::format::recordings;
use crate::store::{self, FileError, Source, links, own_games, playtests};
use crate::ui::{self, Explained, Tone, icons, words::file_name};
use egui::{Event, Ui};
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Inbox {
    filing: Vec<Job<Filed>>,
    /// What has no folder to go to. It is filed once the level has a new one.
    loose: Vec<Source>,
    loose_since: Option<PathBuf>,
    adding: Option<FileDialog>,
    choosing: Option<FileDialog>,
}

#[derive(Default)]
struct Filed {
    games: u64,
    loose: Vec<Source>,
    complaints: Vec<String>,
}

/// `None` while the level is untitled.
pub fn folder(workspace: &Workspace) -> Option<PathBuf> {
    let level = workspace.level();
    let has_one = workspace.path().is_some() || !level.playtests.is_empty();
    has_one.then(|| playtests::folder(&level, workspace.document.anchor()))
}

impl Filed {
    fn add(&mut self, source: Result<Source, FileError>, folder: Option<&Path>) {
        let source = match source {
            Ok(source) => source,
            Err(error) => return self.complaints.push(error.to_string()),
        };
        let entries = recordings::read(&source.bytes);
        let games = entries.iter().flatten().count() as u64;
        if let Some(Err(cause)) = entries.first().filter(|_| games == 0) {
            return self.complaints.push(format!("{}: {cause}.", file_name(&source.path)));
        }
        self.games += games;
        match folder.map(|folder| playtests::keep(&source, folder)) {
            Some(Ok(())) => return,
            Some(Err(error)) => self.complaints.push(format!("Not kept. {error}.")),
            None => {}
        }
        self.loose.push(source);
    }
}

impl Inbox {
    pub fn take_files(&mut self, paths: Vec<PathBuf>, workspace: &Workspace) {
        self.file(paths, Vec::new(), workspace);
    }

    fn file(&mut self, paths: Vec<PathBuf>, sources: Vec<Source>, workspace: &Workspace) {
        let folder = folder(workspace);
        self.filing.push(Job::spawn(workspace.ctx(), move |_| {
            let (mut filed, files) = (Filed::default(), playtests::files(&paths));
            for source in files.iter().map(|path| store::read(path)).chain(sources.into_iter().map(Ok)) {
                filed.add(source, folder.as_deref());
            }
            filed
        }));
    }

    /// True when something new has come in.
    pub fn poll(&mut self, workspace: &mut Workspace) -> bool {
        if !self.loose.is_empty() && folder(workspace) != self.loose_since {
            let loose = std::mem::take(&mut self.loose);
            self.file(Vec::new(), loose, workspace);
        }
        let done: Vec<_> = self.filing.iter_mut().filter_map(Job::latest).collect();
        self.filing.retain(Job::is_running);
        let has_news = !done.is_empty();
        for Filed { games, loose, complaints } in done {
            self.loose.extend(loose);
            self.loose_since = folder(workspace);
            let read = format!("Read {}.", words::games(games));
            match &complaints[..] {
                [] => workspace.note(read),
                [only] => workspace.tell(Tone::Warning, format!("{read} {only}")),
                [first, rest @ ..] => {
                    workspace.tell(Tone::Warning, format!("{read} {first} {} more files had problems.", rest.len()))
                }
            }
        }
        has_news
    }

    /// What reads all the level's recordings, the designer's own among them, off the window's thread.
    pub fn loader(&self, workspace: &Workspace) -> impl FnOnce() -> Vec<Handed> + Send + use<> {
        let own = workspace.home.as_deref().map(|home| own_games::folder(home, &workspace.level()));
        let (folders, loose) = ([(folder(workspace), false), (own, true)], self.loose.clone());
        move || {
            let handed = |path: &Path, entries, is_own| Handed { file: file_name(path), entries, is_own };
            let mut all: Vec<_> = loose.iter().map(|it| handed(&it.path, recordings::read(&it.bytes), false)).collect();
            for (folder, is_own) in folders {
                let files = playtests::files(folder.filter(|folder| folder.exists()).as_slice());
                all.extend(files.iter().map(|path| handed(path, playtests::load(path), is_own)));
            }
            all
        }
    }

    /// Takes what is pasted while no field has the keyboard.
    pub fn listen(&mut self, ui: &Ui, workspace: &Workspace) {
        let pasted = |event: &Event| match event {
            Event::Paste(text) => Some(Source { path: "pasted.txt".into(), bytes: text.as_bytes().into() }),
            _ => None,
        };
        let pasted: Vec<_> = ui.input(|input| input.events.iter().filter_map(pasted).collect());
        if !pasted.is_empty() && !workspace.was_typing() && !ui::has_dialog(ui) {
            self.file(Vec::new(), pasted, workspace);
        }
    }

    pub fn ask_for_file(&mut self, workspace: &Workspace) {
        let extensions = &[recordings::EXTENSION, "txt", "eml", "ron"];
        self.adding = Some(FileDialog::open("Add recordings", extensions, workspace.folder()));
    }

    /// True when the folder should be read again.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) -> bool {
        ui::section(ui, "Recordings");
        let folder = folder(workspace);
        let place = match &folder {
            Some(folder) => format!("They are kept in the folder {}.", file_name(folder)),
            None => "They are kept beside the level once it is saved.".into(),
        };
        ui::hint(ui, &format!("Drop files on this page, or paste a tester's text. {place}"));
        let is_refreshed = ui.horizontal(|ui| {
            if ui::button(ui, icons::FILE_PLUS, "Add").on_hover_text("Add a file of recordings").clicked() {
                self.ask_for_file(workspace);
            }
            if ui::button(ui, icons::FOLDER_OPEN, "Folder").on_hover_text("Choose where they are kept").clicked() {
                let suggested = folder.clone().unwrap_or_else(|| workspace.suggested_path("playtests"));
                self.choosing = Some(FileDialog::folder("The folder of recordings", &suggested));
            }
            let obstacle = folder.is_none().then_some("The level has no folder of recordings yet.");
            ui.unless(obstacle, |ui| ui::icon_button(ui, icons::REFRESH_CW, "Read the folder again")).clicked()
        });
        if let Some(path) = FileDialog::ask(&mut self.adding, ui) {
            self.take_files(vec![path], workspace);
        }
        if let Some(path) = FileDialog::ask(&mut self.choosing, ui) {
            let link = links::between(workspace.document.anchor(), &path);
            let link = if link.is_empty() { ".".into() } else { link };
            workspace.edit("Change the folder of recordings", |level| level.playtests = link);
        }
        is_refreshed.inner
    }
}

//! Chooses a file by browsing or by a typed path. It needs nothing from the desktop, whose own dialog may be missing.

use super::job::Job;
use crate::store::{FileError, Saved};
use crate::ui::{self, Explained, Tone, icons, theme};
use egui::text::{CCursor, CCursorRange};
use egui::{Context, Id, Key, Margin, RichText, ScrollArea, TextEdit, Ui};
use std::path::{self, MAIN_SEPARATOR, Path, PathBuf};

pub enum Answer {
    Waiting,
    Cancelled,
    /// An absolute path. For saving, the user has agreed to replace what is there.
    Chosen(PathBuf),
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Open,
    Save,
    Folder,
}

pub struct FileDialog {
    title: String,
    purpose: Purpose,
    extensions: &'static [&'static str],
    typed: String,
    /// The folder being listed, with its entries: whether each is a file, and its name.
    listing: (PathBuf, Vec<(bool, String)>),
    /// Why the last attempt did not go through.
    complaint: Option<String>,
    /// The file that one more press of the button replaces.
    replacing: Option<PathBuf>,
    wants_focus: bool,
    desktop: Option<Job<Option<PathBuf>>>,
}

impl FileDialog {
    /// Asks for a file that exists. Files with other extensions are not listed, but can be typed.
    pub fn open(title: &str, extensions: &'static [&'static str], folder: &Path) -> Self {
        Self::new(title, Purpose::Open, extensions, as_folder(folder))
    }

    /// Asks where to write. A name with no extension gets the first one.
    pub fn save(title: &str, extensions: &'static [&'static str], suggested: &Path) -> Self {
        Self::new(title, Purpose::Save, extensions, suggested.display().to_string())
    }

    /// Asks for a folder, which need not exist yet.
    pub fn folder(title: &str, suggested: &Path) -> Self {
        Self::new(title, Purpose::Folder, &[], suggested.display().to_string())
    }

    fn new(title: &str, purpose: Purpose, extensions: &'static [&'static str], typed: String) -> Self {
        let (title, listing) = (title.to_owned(), Default::default());
        Self {
            title,
            purpose,
            extensions,
            typed,
            listing,
            complaint: None,
            replacing: None,
            wants_focus: true,
            desktop: None,
        }
    }

    /// Shows the dialog in `slot`, if there is one, and empties the slot once it is answered.
    pub fn ask(slot: &mut Option<Self>, ctx: &Context) -> Option<PathBuf> {
        let chosen = match slot.as_mut()?.show(ctx) {
            Answer::Waiting => return None,
            Answer::Cancelled => None,
            Answer::Chosen(path) => Some(path),
        };
        *slot = None;
        chosen
    }

    /// Call on every frame until it is answered.
    pub fn show(&mut self, ctx: &Context) -> Answer {
        if let Some(picked) = self.desktop.as_mut().and_then(Job::latest) {
            self.desktop = None;
            if let Some(path) = self.take_from_desktop(picked) {
                return Answer::Chosen(path);
            }
        }
        match ui::dialog(ctx, &self.title.clone(), 560.0, |ui| self.contents(ui)) {
            (Answer::Waiting, true) => Answer::Cancelled,
            (answer, _) => answer,
        }
    }

    /// The desktop has asked about replacing this very name. One that gains an extension is another, and is asked here.
    fn take_from_desktop(&mut self, picked: Option<PathBuf>) -> Option<PathBuf> {
        let Some(path) = picked else {
            self.complaint = Some("The desktop's dialog gave no file. Type or pick one here.".into());
            return None;
        };
        (self.typed, self.replacing) = (path.display().to_string(), Some(path.clone()));
        self.accept(path)
    }

    fn contents(&mut self, ui: &mut Ui) -> Answer {
        let mut submitted = self.path_field(ui);
        ui.add_space(theme::SPACE_XS);
        submitted |= self.entries(ui);
        if let Some(complaint) = &self.complaint {
            ui::banner(ui, Tone::Warning, complaint);
        }
        let verb = if self.replacing.is_some() { "Replace" } else { ["Open", "Save", "Choose"][self.purpose as usize] };
        let cancelled = ui::dialog_buttons(ui, |ui| {
            submitted |= ui::primary_button(ui, "", verb).clicked();
            let cancelled = ui.button("Cancel").clicked();
            let busy = self.desktop.as_ref().map(|_| "The desktop's dialog is open.");
            if ui.unless(busy, |ui| ui::button(ui, icons::EXTERNAL_LINK, "Desktop dialog")).clicked() {
                self.ask_desktop(ui);
            }
            cancelled
        });
        match submitted.then(|| self.accept(self.path())).flatten() {
            Some(path) => Answer::Chosen(path),
            None if cancelled => Answer::Cancelled,
            None => Answer::Waiting,
        }
    }

    fn path_field(&mut self, ui: &mut Ui) -> bool {
        let id = Id::unique(("typed path", &self.title));
        if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
            // The name is selected, so that typing replaces it and keeps the folder.
            let name_start = self.typed.rfind(path::is_separator).map_or(0, |at| self.typed[..=at].chars().count());
            let name = CCursorRange::two(CCursor::new(name_start), CCursor::new(self.typed.chars().count()));
            let mut state = TextEdit::load_state(ui, id).unwrap_or_default();
            state.cursor.set_char_range(Some(name));
            state.store(ui, id);
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let field = TextEdit::singleline(&mut self.typed).id(id).desired_width(f32::INFINITY);
        let response = ui.add(field.margin(Margin::symmetric(8, 6))).accessible_name("Path");
        if response.changed() {
            (self.complaint, self.replacing) = (None, None);
        }
        response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
    }

    /// Lists the folder of the typed path. Returns whether a file was double-clicked.
    fn entries(&mut self, ui: &mut Ui) -> bool {
        let path = self.path();
        let ends_in_folder = self.typed.ends_with(path::is_separator);
        let folder = if ends_in_folder { &path } else { path.parent().unwrap_or(&path) };
        let name = path.file_name().filter(|_| !ends_in_folder).unwrap_or_default().to_string_lossy();
        if self.listing.0 != folder {
            self.listing = (folder.to_owned(), list(folder, self.extensions));
        }
        let (mut picked, entries) = (None, &self.listing.1);
        let area = ScrollArea::vertical().id_salt(folder).auto_shrink(false);
        area.max_height(252.0).min_scrolled_height(252.0).show_rows(
            ui,
            theme::ROW_HEIGHT,
            entries.len(),
            |ui, rows| {
                for (is_file, entry) in &entries[rows] {
                    let icon = RichText::new(if *is_file { icons::FILE } else { icons::FOLDER }).weak();
                    let row = ui::list_row(ui, icon, entry, "", *entry == name);
                    if row.clicked() {
                        picked = Some((*is_file, entry.clone(), row.double_clicked() && *entry == name));
                    }
                }
            },
        );
        let Some((is_file, entry, twice)) = picked else { return false };
        let target = if entry == ".." { folder.parent().unwrap_or(folder).to_owned() } else { folder.join(entry) };
        let kept_name = if self.purpose == Purpose::Save { &name } else { "" };
        self.typed = if is_file { target.display().to_string() } else { as_folder(&target) + kept_name };
        (self.complaint, self.replacing, self.wants_focus) = (None, None, true);
        twice
    }

    fn path(&self) -> PathBuf {
        // File managers copy paths with quotes around them.
        let typed = self.typed.trim().trim_matches('"');
        // A whole path typed after the suggested folder starts afresh.
        let fresh = typed.rfind("//").max(typed.rfind("/~/")).filter(|&at| at > 0);
        let typed = Path::new(&typed[fresh.map_or(0, |at| at + 1)..]);
        let at_home = typed.strip_prefix("~").ok().zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
        at_home.or_else(|| path::absolute(typed).ok()).unwrap_or_default()
    }

    fn accept(&mut self, mut path: PathBuf) -> Option<PathBuf> {
        self.wants_focus = true;
        if self.purpose != Purpose::Folder && path.is_dir() {
            self.typed = as_folder(&path);
            return None;
        }
        // What follows the dot in `level 1.5` or `meadow.v2` is part of the name.
        let has_extension =
            path.extension().is_some_and(|it| it.as_encoded_bytes().iter().all(u8::is_ascii_alphabetic));
        if let (Purpose::Save, false, Some(extension)) = (self.purpose, has_extension, self.extensions.first()) {
            path.add_extension(extension);
        }
        let shown = path.display();
        self.complaint = Some(match self.purpose {
            _ if path.file_name().is_none() => "Type a name.".into(),
            Purpose::Open if !path.is_file() => format!("There is no file {shown}."),
            Purpose::Folder if path.is_file() => format!("{shown} is a file, not a folder."),
            Purpose::Save if path.exists() && self.replacing.as_ref() != Some(&path) => {
                self.replacing = Some(path.clone());
                format!("{shown} exists already. Replace it?")
            }
            _ => return Some(path),
        });
        None
    }

    fn ask_desktop(&mut self, ctx: &Context) {
        let name = self.path().file_name().unwrap_or_default().to_string_lossy().into_owned();
        let (title, folder, purpose, extensions) =
            (self.title.clone(), self.listing.0.clone(), self.purpose, self.extensions);
        self.desktop = Some(Job::spawn(ctx, move |_| {
            let dialog = rfd::FileDialog::new().set_title(title).set_directory(folder);
            match purpose {
                Purpose::Open => dialog.add_filter(extensions.join(", "), extensions).pick_file(),
                Purpose::Save => dialog.add_filter(extensions.join(", "), extensions).set_file_name(name).save_file(),
                Purpose::Folder => dialog.pick_folder(),
            }
        }));
    }
}

/// What to tell the user of a save. `done` is the sentence for one that worked.
pub fn outcome(saved: Result<Saved, FileError>, done: String) -> (Tone, String) {
    match saved {
        Ok(Saved { remark: Some(remark), .. }) => (Tone::Good, format!("{done} {remark}")),
        Ok(_) => (Tone::Good, done),
        Err(FileError { findings }) => {
            (Tone::Danger, format!("Not saved. {}: {}.", ui::words::file_name(&findings[0].file), findings[0].message))
        }
    }
}

fn as_folder(folder: &Path) -> String {
    format!("{}{MAIN_SEPARATOR}", folder.display().to_string().trim_end_matches(path::is_separator))
}

/// The way up, then folders, then files with one of the extensions.
fn list(folder: &Path, extensions: &[&str]) -> Vec<(bool, String)> {
    let wanted =
        |path: &Path| extensions.iter().any(|&e| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(e)));
    let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let entries = paths.filter_map(|path| {
        let name = path.file_name()?.to_str().filter(|name| !name.starts_with('.'))?.to_owned();
        let is_file = !path.is_dir();
        (!is_file || wanted(&path)).then_some((is_file, name))
    });
    let mut entries: Vec<_> = entries.collect();
    entries.sort_by_cached_key(|(is_file, name)| (*is_file, name.to_lowercase()));
    folder.parent().map(|_| (false, "..".to_owned())).into_iter().chain(entries).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_from_the_desktop_gets_its_extension_and_replaces_no_other_file_unasked() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        std::fs::write(path("old.ron"), "").unwrap();
        let mut dialog = FileDialog::save("Save", &["ron"], &path("untitled.ron"));
        for (picked, chosen) in [("new", "new.ron"), ("level 1.5", "level 1.5.ron"), ("old.ron", "old.ron")] {
            assert_eq!(dialog.take_from_desktop(Some(path(picked))), Some(path(chosen)));
        }
        assert_eq!(dialog.take_from_desktop(Some(path("old"))), None);
        assert!(dialog.complaint.as_ref().unwrap().ends_with("old.ron exists already. Replace it?"));
        assert_eq!(dialog.accept(dialog.path()), Some(path("old.ron")));
    }
}

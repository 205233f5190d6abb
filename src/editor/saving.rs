//! A document and its files: what is unsaved, saving, reloading, shared presets and recovery.

use super::Document;
use crate::format::files::{self, FileKind};
use crate::format::{decode, ron::outline};
use crate::level::{Level, Preset};
use crate::store::recovery::{Draft, Origin};
use crate::store::{self, FileError, OpenLevel, Output, Saved, Source, links};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const RELOAD: &str = "Reload from disk";

pub(super) struct Files {
    /// Absolute. An untitled level has one too, for its links to be relative to.
    path: PathBuf,
    /// `None` while untitled.
    source: Option<Source>,
    /// What could be had again without saving: the file's contents, or an untouched example.
    saved: Option<Level>,
    /// Every shared preset that the level has linked to, since undo can bring a link back.
    presets: Vec<SharedPreset>,
}

struct SharedPreset {
    link: String,
    source: Source,
    saved: Preset,
}

/// How the files on disk compare with what the document last read or wrote.
#[derive(Debug, PartialEq)]
pub enum DiskState {
    Same,
    /// Reloading loses nothing.
    Changed(PathBuf),
    /// This file has changed, and it has unsaved edits too.
    Conflict(PathBuf),
    /// The document holds the only copy of this file.
    Missing(PathBuf),
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

fn fingerprint(source: &Source) -> u64 {
    let mut hasher = DefaultHasher::new();
    source.bytes.hash(&mut hasher);
    hasher.finish()
}

impl Files {
    fn adopt(&mut self, open: OpenLevel) {
        if let Some((link, source)) = open.level.preset_link.clone().zip(open.preset_source) {
            self.remember(SharedPreset { link, source, saved: open.level.preset.clone() });
        }
        (self.source, self.saved) = (Some(open.source), Some(open.level));
    }

    fn remember(&mut self, preset: SharedPreset) {
        self.presets.retain(|known| known.link != preset.link);
        self.presets.push(preset);
    }

    fn read_preset(&self, link: &str) -> Result<SharedPreset, FileError> {
        let path = links::target(&self.path, link);
        // Read first: if the file changes in between, it then counts as changed on disk.
        let source = store::read(&path)?;
        let mut saved = store::load_preset(&path)?;
        links::relocate_preset(&mut saved, &path, &self.path);
        Ok(SharedPreset { link: link.to_owned(), source, saved })
    }
}

impl Document {
    /// A level with no file yet, whose links are relative to the working folder. Closing it unedited loses nothing.
    pub fn untitled(level: Level) -> Self {
        let files = Files { path: absolute(Path::new("untitled.ron")), source: None, saved: None, presets: Vec::new() };
        Self::new(level.clone(), Files { saved: Some(level), ..files })
    }

    /// An untitled level that counts as unsaved work. Its links are relative to `path`, which saving will suggest.
    pub fn unsaved(mut level: Level, path: &Path) -> Self {
        let mut files = Files { path: absolute(path), source: None, saved: None, presets: Vec::new() };
        match level.preset_link.as_ref().map(|link| files.read_preset(link)) {
            Some(Ok(preset)) if preset.saved == level.preset => files.remember(preset),
            _ => level.preset_link = None,
        }
        Self::new(level, files)
    }

    pub fn open(path: &Path) -> Result<Self, FileError> {
        let mut files = Files { path: absolute(path), source: None, saved: None, presets: Vec::new() };
        let open = store::open_level(&files.path)?;
        let level = open.level.clone();
        files.adopt(open);
        Ok(Self::new(level, files))
    }

    /// `None` while untitled.
    pub fn path(&self) -> Option<&Path> {
        self.files.source.as_ref().map(|_| self.anchor())
    }

    /// The file that the level's links are relative to, which an untitled level has not written yet.
    pub fn anchor(&self) -> &Path {
        &self.files.path
    }

    fn shared(&self) -> Option<&SharedPreset> {
        self.files.presets.iter().find(|preset| Some(&preset.link) == self.level().preset_link.as_ref())
    }

    pub fn preset_path(&self) -> Option<PathBuf> {
        self.level().preset_link.as_ref().map(|link| links::target(self.anchor(), link))
    }

    fn is_level_edited(&self) -> bool {
        let (level, Some(saved)) = (&**self.level(), &self.files.saved) else { return true };
        if level.preset_link.is_none() || level.preset == saved.preset {
            return level != saved;
        }
        Level { preset: saved.preset.clone(), ..level.clone() } != *saved
    }

    /// Whether saving would write the shared preset.
    pub fn is_preset_edited(&self) -> bool {
        self.shared().is_some_and(|shared| shared.saved != self.level().preset)
    }

    /// Whether closing would lose anything.
    pub fn is_edited(&self) -> bool {
        self.is_level_edited() || self.is_preset_edited() || self.missing_file().is_some()
    }

    fn missing_file(&self) -> Option<PathBuf> {
        self.watched_paths().into_iter().find(|path| !path.exists())
    }

    /// The files that saving as `path` would replace, as they were read.
    pub fn replaced_by_saving(&self, path: &Path) -> Vec<&Source> {
        let own = self.files.source.as_ref().filter(|own| store::same_file(&own.path, path) && self.is_level_edited());
        own.into_iter().chain(self.shared().filter(|_| self.is_preset_edited()).map(|shared| &shared.source)).collect()
    }

    /// Writes the files that have edits or are gone, and no others. Returns what the user must be told.
    pub fn save(&mut self, path: &Path) -> Result<Vec<String>, FileError> {
        let path = absolute(path);
        if self.preset_path().is_some_and(|preset| store::same_file(&preset, &path)) {
            return Err(FileError::new(&path, "this is the level's shared preset; save the level under another name"));
        }
        let mut remarks = Vec::new();
        if self.path().is_none_or(|own| !store::same_file(own, &path)) {
            remarks.extend(self.save_level(path)?);
        } else if self.is_level_edited() || !path.exists() {
            remarks.extend(self.save_level(self.anchor().to_owned())?);
        }
        if let Some(link) = self.level().preset_link.clone() {
            let preset = links::target(self.anchor(), &link);
            if self.is_preset_edited() || !preset.exists() {
                let output = output(&preset, FileKind::Preset, self.shared().map(|shared| &shared.source))?;
                remarks.extend(self.save_preset(link, &output)?);
            }
        }
        Ok(remarks)
    }

    fn save_level(&mut self, to: PathBuf) -> Result<Option<String>, FileError> {
        let (from, mut moved) = (self.files.path.clone(), Level::clone(self.level()));
        links::relocate(&mut moved, &from, &to);
        let output = output(&to, FileKind::Level, self.files.source.as_ref())?;
        let Saved { source, remark } = output.write(files::write_level(&moved))?;
        if !links::share_a_folder(&from, &to) {
            self.rewrite(|level| links::relocate(level, &from, &to));
            for preset in &mut self.files.presets {
                links::move_link(&mut preset.link, &from, &to);
                links::relocate_preset(&mut preset.saved, &from, &to);
            }
        }
        (self.files.path, self.files.source, self.files.saved) = (to, Some(source), Some(moved));
        Ok(remark)
    }

    fn save_preset(&mut self, link: String, output: &Output) -> Result<Option<String>, FileError> {
        let text = store::linked_preset_text(self.level(), self.anchor(), output.path());
        let Saved { source, remark } = output.write(text)?;
        self.files.remember(SharedPreset { link, source, saved: self.level().preset.clone() });
        Ok(remark)
    }

    pub fn watched_paths(&self) -> Vec<PathBuf> {
        self.files.source.iter().chain(self.shared().map(|shared| &shared.source)).map(|it| it.path.clone()).collect()
    }

    /// The level's file and the preset's, each if it has changed.
    fn changed_sources(&self) -> [Option<&Source>; 2] {
        let sources = [self.files.source.as_ref(), self.shared().map(|shared| &shared.source)];
        sources.map(|source| source.filter(|source| source.changed_on_disk()))
    }

    pub fn disk_state(&self) -> DiskState {
        match self.changed_sources() {
            [Some(level), _] if self.is_level_edited() => DiskState::Conflict(level.path.clone()),
            [_, Some(preset)] if self.is_preset_edited() => DiskState::Conflict(preset.path.clone()),
            [Some(changed), _] | [_, Some(changed)] => DiskState::Changed(changed.path.clone()),
            [None, None] => self.missing_file().map_or(DiskState::Same, DiskState::Missing),
        }
    }

    /// Takes in the files that have changed on disk. Edits to the other file stay.
    pub fn reload(&mut self) -> Result<(), String> {
        let [level_changed, preset_changed] = self.changed_sources().map(|source| source.is_some());
        if level_changed {
            let open = store::open_level(self.anchor()).map_err(|error| error.to_string())?;
            let mut level = open.level.clone();
            if !preset_changed && self.is_preset_edited() && self.level().preset_link == level.preset_link {
                level.preset = self.level().preset.clone();
            }
            self.files.adopt(open);
            return self.take_outside_change(RELOAD, level);
        }
        let link = self.level().preset_link.clone().filter(|_| preset_changed);
        link.map_or(Ok(()), |link| self.take_preset(RELOAD, link))
    }

    fn become_level(&mut self, label: &str, new: Level) -> Result<(), String> {
        self.apply(label, |level| *level = new)
    }

    /// Switches to the shared preset in this file.
    pub fn link_preset(&mut self, path: &Path) -> Result<(), String> {
        self.take_preset("Switch preset", links::between(self.anchor(), path))
    }

    /// Reads a shared preset and links to it. If its file has changed, and no step here ever touched it, the change
    /// goes into the whole history, so that no undo takes it back.
    fn take_preset(&mut self, label: &str, link: String) -> Result<(), String> {
        let fresh = self.files.read_preset(&link).map_err(|error| error.to_string())?;
        let level = Level { preset_link: Some(link), preset: fresh.saved.clone(), ..Level::clone(self.level()) };
        let stale = self.files.presets.iter().find(|known| known.link == fresh.link && known.saved != fresh.saved);
        let stale = stale.map(|known| known.saved.clone());
        self.files.remember(fresh);
        if let Some(stale) = stale {
            let is_linked = |version: &Level| version.preset_link == level.preset_link;
            if self.any_version(|version| is_linked(version) && version.preset != stale) {
                return self.take_outside_change(label, level);
            }
            self.rewrite(|version| {
                if is_linked(version) {
                    version.preset = level.preset.clone();
                }
            });
        }
        self.become_level(label, level)
    }

    /// Writes the roster and its comments to a file of its own, and links to it. Returns what the user must be told.
    pub fn extract_preset(&mut self, path: &Path) -> Result<Option<String>, String> {
        if store::same_file(path, self.anchor()) {
            return Err("the preset needs a file of its own, not the level's".into());
        }
        let home = self.shared().map(|shared| &shared.source).or(self.files.source.as_ref());
        let text = home.and_then(|source| decode(&source.bytes).ok()).unwrap_or_default();
        let roster = if self.shared().is_some() { Some(&*text) } else { outline::value(&text, ["preset", "1"]) };
        let output =
            Output::new(path, Some(FileKind::Preset)).map(|it| it.with_comments_of(roster.unwrap_or_default()));
        let link = links::between(self.anchor(), path);
        let remark = output.and_then(|it| self.save_preset(link.clone(), &it)).map_err(|error| error.to_string())?;
        self.apply("Extract preset", |level| level.preset_link = Some(link))?;
        Ok(remark)
    }

    /// What a recovery file should hold now, if anything.
    pub fn draft(&self) -> Option<Draft> {
        let origin = || Origin {
            path: self.anchor().to_string_lossy().into_owned(),
            level_base: self.files.source.as_ref().map(fingerprint),
            preset_link: self.level().preset_link.clone(),
            preset_base: self.shared().filter(|_| self.is_preset_edited()).map(|shared| fingerprint(&shared.source)),
        };
        self.is_edited().then(|| Draft { origin: origin(), level: Arc::clone(self.level()) })
    }

    /// Puts unsaved work back on top of its files. Undo then shows what those hold.
    pub fn recover(draft: &Draft) -> Self {
        let Draft { origin, level } = draft;
        let (path, mut level) = (Path::new(&origin.path), Level::clone(level));
        let opened = origin.level_base.and_then(|_| Self::open(path).ok());
        let mut document = opened.unwrap_or_else(|| Self::unsaved(level.clone(), path));
        // A file that has changed since the crash must be asked about before it is overwritten.
        let doubt = |source: &mut Source, base: u64| {
            if fingerprint(source) != base {
                source.bytes = Arc::default();
            }
        };
        if let Some((source, base)) = document.files.source.as_mut().zip(origin.level_base) {
            doubt(source, base);
        }
        if let Some(Ok(mut shared)) = origin.preset_link.as_ref().map(|link| document.files.read_preset(link)) {
            match origin.preset_base {
                Some(base) => doubt(&mut shared.source, base),
                None => level.preset = shared.saved.clone(),
            }
            level.preset_link = Some(shared.link.clone());
            document.files.remember(shared);
        }
        let recovered = document.become_level("Recover unsaved work", level);
        recovered.map_or_else(|_| Self::unsaved(Level::clone(&draft.level), path), |()| document)
    }
}

/// A file that is saved in place keeps the comments that it has now, since the user has been asked about any change to
/// it. One that is saved elsewhere, or is gone, takes those that were read.
fn output(path: &Path, kind: FileKind, read: Option<&Source>) -> Result<Output, FileError> {
    let output = Output::new(path, Some(kind))?;
    Ok(match read.filter(|read| !(path.exists() && store::same_file(&read.path, path))) {
        Some(read) => output.derived_from(read),
        None => output,
    })
}

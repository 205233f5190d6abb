//! A document and its files: what is unsaved, saving, reloading, shared presets and recovery.

use super::Document;
use crate::level::{Level, Preset};
use crate::store::recovery::{Draft, Origin};
use crate::store::{self, FileError, OpenLevel, Source, links};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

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

    pub fn is_edited(&self) -> bool {
        self.is_level_edited() || self.is_preset_edited()
    }

    /// The files that saving as `path` would replace, as they were read.
    pub fn replaced_by_saving(&self, path: &Path) -> Vec<&Source> {
        let own = self.files.source.as_ref().filter(|own| store::same_file(&own.path, path) && self.is_level_edited());
        own.into_iter().chain(self.shared().filter(|_| self.is_preset_edited()).map(|shared| &shared.source)).collect()
    }

    /// Writes the files that have edits, and no others. Returns the copies that were kept of files with comments.
    pub fn save(&mut self, path: &Path) -> Result<Vec<PathBuf>, FileError> {
        let path = absolute(path);
        if self.preset_path().is_some_and(|preset| store::same_file(&preset, &path)) {
            return Err(FileError::new(&path, "this is the level's shared preset; save the level under another name"));
        }
        let moves = self.path().is_none_or(|own| !store::same_file(own, &path));
        let replaced =
            self.replaced_by_saving(&path).into_iter().map(|source| &source.path).chain(moves.then_some(&path));
        let copies = replaced.filter_map(|file| keep_comments(file).transpose()).collect::<Result<_, _>>()?;
        let level = Arc::clone(self.level());
        if moves {
            self.save_elsewhere(path)?;
        } else if self.is_level_edited() || !path.exists() {
            self.files.source = Some(store::save_level(&level, self.anchor())?);
            self.files.saved = Some(Level::clone(&level));
        }
        // The level must open again, so a preset that has gone from the disk is written too.
        if self.is_preset_edited() || self.preset_path().is_some_and(|preset| !preset.exists()) {
            let level = Arc::clone(self.level());
            let written = store::save_linked_preset(&level, self.anchor())?;
            if let Some((link, source)) = level.preset_link.clone().zip(written) {
                self.files.remember(SharedPreset { link, source, saved: level.preset.clone() });
            }
        }
        Ok(copies)
    }

    fn save_elsewhere(&mut self, to: PathBuf) -> Result<(), FileError> {
        let (from, mut moved) = (self.files.path.clone(), Level::clone(self.level()));
        links::relocate(&mut moved, &from, &to);
        self.files.source = Some(store::save_level(&moved, &to)?);
        if from.parent() != to.parent() {
            self.rewrite(|level| links::relocate(level, &from, &to));
            for preset in &mut self.files.presets {
                links::move_link(&mut preset.link, &from, &to);
                links::relocate_preset(&mut preset.saved, &from, &to);
            }
        }
        (self.files.path, self.files.saved) = (to, Some(moved));
        Ok(())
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
            [None, None] => DiskState::Same,
        }
    }

    /// Takes in the files that have changed on disk, as one undo step. Edits to the other file stay.
    pub fn reload(&mut self) -> Result<(), String> {
        let [level_changed, preset_changed] = self.changed_sources().map(|source| source.is_some());
        let mut level = Level::clone(self.level());
        if level_changed {
            let open = store::open_level(self.anchor()).map_err(|error| error.to_string())?;
            let edited = std::mem::replace(&mut level, open.level.clone());
            if !preset_changed && self.is_preset_edited() && edited.preset_link == level.preset_link {
                level.preset = edited.preset;
            }
            self.files.adopt(open);
        } else if let Some(link) = level.preset_link.as_ref().filter(|_| preset_changed) {
            let preset = self.files.read_preset(link).map_err(|error| error.to_string())?;
            level.preset = preset.saved.clone();
            self.files.remember(preset);
        }
        self.become_level("Reload from disk", level)
    }

    fn become_level(&mut self, label: &str, new: Level) -> Result<(), String> {
        self.apply(label, |level| *level = new)
    }

    /// Switches to the shared preset in this file.
    pub fn link_preset(&mut self, path: &Path) -> Result<(), String> {
        let preset = self.files.read_preset(&links::between(self.anchor(), path)).map_err(|error| error.to_string())?;
        let (link, roster) = (Some(preset.link.clone()), preset.saved.clone());
        self.files.remember(preset);
        self.become_level("Switch preset", Level { preset_link: link, preset: roster, ..Level::clone(self.level()) })
    }

    /// Writes the roster to a file of its own, and links to it.
    pub fn extract_preset(&mut self, path: &Path) -> Result<(), String> {
        if store::same_file(path, self.anchor()) {
            return Err("the preset needs a file of its own, not the level's".into());
        }
        keep_comments(path).map_err(|error| error.to_string())?;
        let link = links::between(self.anchor(), path);
        let level = Level { preset_link: Some(link.clone()), ..Level::clone(self.level()) };
        if let Some(source) = store::save_linked_preset(&level, self.anchor()).map_err(|error| error.to_string())? {
            self.files.remember(SharedPreset { link, source, saved: level.preset.clone() });
        }
        self.become_level("Extract preset", level)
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

/// Copies a file that has comments to the first free name of `NAME.bak`, `NAME.2.bak` and so on.
pub(super) fn keep_comments(path: &Path) -> Result<Option<PathBuf>, FileError> {
    let source = path.is_file().then(|| store::read(path).ok()).flatten();
    let Some(source) = source.filter(Source::has_comments) else { return Ok(None) };
    let (mut copy, mut number) = (source.path.with_added_extension("bak"), 1);
    while copy.exists() {
        number += 1;
        copy = source.path.with_added_extension(format!("{number}.bak"));
    }
    store::write(&copy, &source.bytes).map(|()| Some(copy))
}

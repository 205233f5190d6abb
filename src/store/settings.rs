//! What the window remembers between runs.

use super::FileError;
use crate::format::{maps, tables};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const FILE: &str = "settings.json";
const MOST_RECENT: usize = 8;
const MOST_IMPORTS: usize = 64;

/// How a file's map, or one of its tables, was imported.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ImportChoices {
    Map(maps::ReadOptions, maps::Choices),
    Table(tables::Table, tables::Choices),
}

impl ImportChoices {
    fn table(&self) -> Option<tables::Table> {
        if let Self::Table(table, _) = self { Some(*table) } else { None }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Appearance {
    #[default]
    Dark,
    Light,
    System,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// Newest first.
    pub recent: Vec<PathBuf>,
    /// Newest first.
    pub imports: Vec<(PathBuf, ImportChoices)>,
    pub appearance: Appearance,
    pub scale: f32,
    pub window_size: [f32; 2],
    pub window_position: Option<[f32; 2]>,
    pub maximized: bool,
    pub grid: bool,
    pub live_balance: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            recent: Vec::new(),
            imports: Vec::new(),
            appearance: Appearance::default(),
            scale: 1.0,
            window_size: [1280.0, 720.0],
            window_position: None,
            maximized: false,
            grid: false,
            live_balance: true,
        }
    }
}

impl Settings {
    /// The folder in which this user's settings and recovery files are kept.
    pub fn home() -> Option<PathBuf> {
        directories::ProjectDirs::from("", "", "towerlab").map(|folders| folders.data_local_dir().to_owned())
    }

    /// Settings that cannot be read are not worth a message, so they give the defaults.
    pub fn load(home: &Path) -> Self {
        let read = super::read(&home.join(FILE)).ok().and_then(|source| serde_json::from_slice(&source.bytes).ok());
        let mut settings: Self = read.unwrap_or_default();
        settings.set_scale(settings.scale);
        settings.window_size = settings.window_size.map(|side| side.clamp(480.0, 8192.0));
        settings
    }

    pub fn save(&self, home: &Path) -> Result<(), FileError> {
        let path = home.join(FILE);
        let json = serde_json::to_vec_pretty(self).map_err(|error| FileError::new(&path, error.to_string()))?;
        super::disk::replace(&path, &json)
    }

    pub fn set_scale(&mut self, scale: f32) {
        self.scale = (scale * 10.0).round().clamp(6.0, 25.0) / 10.0;
    }

    /// Newest first.
    pub fn imports_of<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a ImportChoices> {
        self.imports.iter().filter(|(known, _)| super::same_file(known, path)).map(|(_, choices)| choices)
    }

    pub fn remember_import(&mut self, path: &Path, choices: ImportChoices) {
        if path.to_str().is_some() {
            self.imports.retain(|(known, last)| last.table() != choices.table() || !super::same_file(known, path));
            self.imports.insert(0, (path.to_owned(), choices));
            self.imports.truncate(MOST_IMPORTS);
        }
    }

    pub fn remember(&mut self, path: &Path) {
        // JSON cannot hold a path that is not text, and one such path would keep every setting from being saved.
        if path.to_str().is_some() {
            self.recent.retain(|known| !super::same_file(known, path));
            self.recent.insert(0, path.to_owned());
            self.recent.truncate(MOST_RECENT);
        }
    }
}

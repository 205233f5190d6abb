//! The recordings of the games that are played on this desktop.

use super::{FileError, disk};
use crate::format::recordings::{self, EXTENSION};
use crate::level::{Level, Recording};
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

const FOLDER: &str = "recordings";

/// Where the games of this version of a level are kept, one file each. `home` is the folder of the user's settings.
pub fn folder(home: &Path, level: &Level) -> PathBuf {
    home.join(FOLDER).join(level.fingerprint())
}

/// The file of one game, which is written anew as the game goes on.
pub struct OwnGame {
    path: PathBuf,
    player: String,
    attempt: u32,
}

impl OwnGame {
    /// The next try at this version of the level.
    pub fn next(home: &Path, level: &Level) -> Result<Self, FileError> {
        let folder = folder(home, level);
        let files = folder.read_dir().into_iter().flatten().flatten();
        let numbers = files.filter_map(|file| file.path().file_stem()?.to_str()?.parse::<u32>().ok());
        let attempt = numbers.max().unwrap_or(0).saturating_add(1);
        Ok(Self { path: folder.join(format!("{attempt}.{EXTENSION}")), player: player(home)?, attempt })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write(&self, recording: Recording) -> Result<(), FileError> {
        let signed = Recording { player: self.player.clone(), attempt: self.attempt, ..recording };
        disk::replace(&self.path, recordings::write_file(&[signed]).as_bytes())
    }
}

/// The user's id, which is drawn when first needed.
fn player(home: &Path) -> Result<String, FileError> {
    let path = home.join("player-id");
    std::fs::read_to_string(&path).or_else(|_| {
        let id = format!("{:016x}", RandomState::new().hash_one(()));
        disk::replace(&path, id.as_bytes()).map(|()| id)
    })
}

//! The recordings of the games that are played on this desktop.

use crate::level::Level;
use std::path::{Path, PathBuf};

/// Where the games of this version of a level are kept, one file each. `home` is the folder of the user's settings.
pub fn folder(home: &Path, level: &Level) -> PathBuf {
    home.join("recordings").join(level.fingerprint())
}

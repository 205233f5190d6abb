//! The files in which people's games come back, and the folder where a level keeps them.

use super::{FileError, Source, links, read, write};
use crate::format::recordings::{self, Entry};
use crate::level::Level;
use std::hash::Hasher;
use std::path::{Path, PathBuf};

/// The folder that the level in this file names, or else the one named after it. It need not exist.
pub fn folder(level: &Level, level_path: &Path) -> PathBuf {
    match &*level.playtests {
        "" => level_path.with_extension("playtests"),
        link => links::target(level_path, link),
    }
}

/// These files, and those in these folders at any depth, by name. Hidden files in a folder are left out.
pub fn files(paths: &[PathBuf]) -> Vec<PathBuf> {
    let within = |path: &PathBuf| match path.read_dir() {
        Ok(entries) => {
            // A link to a folder could lead in a circle, and a pipe would never end.
            let is_wanted = |entry: &std::fs::DirEntry| {
                !entry.file_name().as_encoded_bytes().starts_with(b".")
                    && (entry.path().is_file() || entry.file_type().is_ok_and(|kind| kind.is_dir()))
            };
            let mut paths: Vec<_> = entries.flatten().filter(is_wanted).map(|entry| entry.path()).collect();
            paths.sort();
            files(&paths)
        }
        Err(_) => vec![path.clone()],
    };
    paths.iter().flat_map(within).collect()
}

/// Each game in a file, or why it cannot be read. Never empty.
pub fn load(path: &Path) -> Vec<Result<Entry, String>> {
    match read(path) {
        Ok(source) => recordings::read(&source.bytes),
        Err(error) => error.findings.into_iter().map(|finding| Err(finding.message)).collect(),
    }
}

/// Copies a file into a folder under a name that follows from its bytes, so that it replaces no other.
pub fn keep(source: &Source, folder: &Path) -> Result<(), FileError> {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(&source.bytes);
    let stem: String = source.path.file_stem().unwrap_or_default().to_string_lossy().chars().take(50).collect();
    let name = folder.join(format!("{}-{:08x}", stem.trim_start_matches('.'), hasher.finish() as u32));
    let path = name.with_added_extension(source.path.extension().unwrap_or_default());
    if read(&path).is_ok_and(|kept| kept.bytes == source.bytes) { Ok(()) } else { write(&path, &source.bytes) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_files_of_one_name_are_both_kept_and_the_same_file_once() {
        let folder = tempfile::tempdir().unwrap();
        for text in ["(version: 1, seed: 1)", "(version: 1, seed: 2)", "(version: 1, seed: 1)"] {
            let source = Source { path: "mail/game.ron".into(), bytes: text.as_bytes().into() };
            keep(&source, &folder.path().join("deep/er")).unwrap();
        }
        std::fs::write(folder.path().join(".DS_Store"), "").unwrap();
        let kept = files(&[folder.path().to_owned()]);
        assert_eq!(kept.iter().map(|path| load(path)[0].is_ok()).collect::<Vec<_>>(), [true, true]);
    }
}

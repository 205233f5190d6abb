//! Reads with a size limit, and writes that leave the old file or the new one, never a part.

use super::{FileError, links};
use crate::format::{self, Fault, files::FileKind};
use crate::level::limits::FILE_BYTES;
use atomic_write_file::AtomicWriteFile;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::{fs, sync::Arc};

/// A file as it was when it was read or written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    pub path: PathBuf,
    pub bytes: Arc<[u8]>,
}

impl Source {
    /// Runs a reader on the file's text, and puts the file's name on its error.
    pub fn parse<T>(&self, reader: impl FnOnce(&str) -> Result<T, Fault>) -> Result<T, FileError> {
        format::decode(&self.bytes).and_then(|text| reader(&text)).map_err(|fault| FileError::new(&self.path, fault))
    }

    /// `None` for what is no Towerlab file, or has no field that tells.
    pub fn kind(&self) -> Option<FileKind> {
        FileKind::of(&format::decode(&self.bytes).ok()?)
    }

    /// Saving would drop them.
    pub fn has_comments(&self) -> bool {
        format::decode(&self.bytes).is_ok_and(|text| format::ron::has_comments(&text))
    }

    /// Whether the file now holds other bytes. One that is gone or unreadable has nothing to lose, and gives `false`.
    pub fn changed_on_disk(&self) -> bool {
        read(&self.path).is_ok_and(|now| now.bytes != self.bytes)
    }

    /// Writes a text that must be read again, so one past the size limit is refused.
    pub fn save(path: &Path, text: String) -> Result<Self, FileError> {
        if text.len() as u64 > FILE_BYTES {
            return Err(too_large(path));
        }
        write(path, text.as_bytes())?;
        Ok(Self { path: path.to_owned(), bytes: text.into_bytes().into() })
    }
}

fn too_large(path: &Path) -> FileError {
    FileError::new(path, format!("the file is past the limit of {} MB", FILE_BYTES >> 20))
}

pub fn read(path: &Path) -> Result<Source, FileError> {
    let mut bytes = Vec::new();
    let read = fs::File::open(path).and_then(|file| file.take(FILE_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|error| FileError::io(path, "read", &error))? as u64 > FILE_BYTES {
        return Err(too_large(path));
    }
    Ok(Source { path: path.to_owned(), bytes: bytes.into() })
}

/// Which of Towerlab's files this is, if it is one. A pipe or device is left unread.
pub fn kind_of(path: &Path) -> Option<FileKind> {
    path.is_file().then(|| read(path).ok()?.kind())?
}

/// Replaces a file in one step, and makes its folder if need be.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), FileError> {
    replace(path, bytes.as_ref()).map_err(|error| FileError::io(path, "written", &error))
}

/// Says before long work whether [`write()`] would fail at its end, and changes nothing.
pub fn check_writable(path: &Path) -> Result<(), FileError> {
    let probe = |target: PathBuf| {
        let first_new = target.ancestors().find(|part| links::folder_of(part).exists()).unwrap_or(&target);
        AtomicWriteFile::open(first_new)?.discard()
    };
    let probed = file_to_replace(path).and_then(|target| target.map_or(Ok(()), probe));
    probed.map_err(|error| FileError::io(path, "written", &error))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let Some(path) = file_to_replace(path)? else { return fs::write(path, bytes) };
    fs::create_dir_all(links::folder_of(&path))?;
    let mut file = AtomicWriteFile::open(&path)?;
    file.write_all(bytes)?;
    file.commit()
}

/// Resolved, so that a symbolic link stays one. `None` for a device or pipe, such as /dev/stdout, which must not be
/// replaced by a file.
fn file_to_replace(path: &Path) -> io::Result<Option<PathBuf>> {
    match fs::metadata(path) {
        _ if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) => {
            Err(io::ErrorKind::IsADirectory.into())
        }
        Ok(existing) if !existing.is_file() => Ok(None),
        Ok(existing) if existing.permissions().readonly() => Err(io::Error::other("it is read-only")),
        Err(error) if error.kind() == io::ErrorKind::NotADirectory => Err(error),
        _ => Ok(Some(links::resolve(path))),
    }
}

/// Whether two paths lead to one file. Commands ask before they write, so as not to overwrite their input.
pub fn same_file(a: &Path, b: &Path) -> bool {
    links::resolve(a) == links::resolve(b)
}

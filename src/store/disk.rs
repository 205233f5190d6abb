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

    /// Whether the file now holds other bytes. One that is gone or unreadable has nothing to lose, and gives `false`.
    pub fn changed_on_disk(&self) -> bool {
        read(&self.path).is_ok_and(|now| now.bytes != self.bytes)
    }
}

pub(super) fn too_large(path: &Path) -> FileError {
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

/// What is there now. A stream is not replaced, and what cannot be read has nothing to tell.
pub(super) fn replaced_by_writing(path: &Path) -> Option<Source> {
    (!is_stream(path)).then(|| read(path).ok())?
}

/// Replaces a file in one step, and makes its folder if need be. A designer's files go through [`super::Output`].
pub(super) fn replace(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    let write = || {
        let Some(path) = file_to_replace(path)? else { return add_to_stream(path, bytes) };
        fs::create_dir_all(links::folder_of(&path))?;
        let mut file = AtomicWriteFile::open(&path)?;
        file.write_all(bytes)?;
        file.commit()
    };
    write().map_err(|error| FileError::io(path, "written", &error))
}

/// Says whether [`replace`] would fail, and changes nothing.
pub(super) fn check_writable(path: &Path) -> Result<(), FileError> {
    let probe = |target: PathBuf| {
        let first_new = target.ancestors().find(|part| links::folder_of(part).exists()).unwrap_or(&target);
        AtomicWriteFile::open(first_new)?.discard()
    };
    let probed = file_to_replace(path).and_then(|target| target.map_or(Ok(()), probe));
    probed.map_err(|error| FileError::io(path, "written", &error))
}

/// Resolved, so that a symbolic link stays one. `None` for a stream.
fn file_to_replace(path: &Path) -> io::Result<Option<PathBuf>> {
    match fs::metadata(path) {
        _ if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) => {
            Err(io::ErrorKind::IsADirectory.into())
        }
        _ if is_stream(path) => Ok(None),
        Ok(existing) if existing.permissions().readonly() => Err(io::Error::other("it is read-only")),
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => Ok(Some(links::resolve(path))),
    }
}

/// A device, a pipe, or a name such as /dev/stdout for whatever the shell has opened. It is added to, never replaced.
pub fn is_stream(path: &Path) -> bool {
    descriptor(path).is_some() || fs::metadata(path).is_ok_and(|existing| !existing.is_file() && !existing.is_dir())
}

/// The number of this process's open file that a path leads to.
fn descriptor(path: &Path) -> Option<u32> {
    let descriptors = Path::new("/dev/fd").canonicalize().ok()?;
    let step =
        links::chain(path).find(|step| links::folder_of(step).canonicalize().is_ok_and(|it| it == descriptors))?;
    step.file_name()?.to_str()?.parse().ok()
}

fn add_to_stream(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Opened anew, these two would have a position of their own, and what is printed later would overwrite the bytes.
    let mut stream: Box<dyn Write> = match descriptor(path) {
        Some(1) => Box::new(io::stdout()),
        Some(2) => Box::new(io::stderr()),
        _ => Box::new(fs::File::options().append(true).open(path)?),
    };
    stream.write_all(bytes)?;
    stream.flush()
}

/// Whether two paths lead to one file. Commands ask before they write, so as not to overwrite their input.
pub fn same_file(a: &Path, b: &Path) -> bool {
    links::resolve(a) == links::resolve(b)
}

//! The one way in which a designer's files are written, so that no save loses a comment, another file, or a change
//! that someone else has made.

use super::{FileError, Source, disk};
use crate::format::{self, files::FileKind, ron::comments};
use crate::level::limits::FILE_BYTES;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A file that is going to be written. Make it before long work, so that a refusal comes at once and a change to the
/// file in the meantime is noticed.
#[derive(Clone, Debug)]
pub struct Output {
    path: PathBuf,
    kind: Option<FileKind>,
    /// All that may be replaced.
    expected: Option<Arc<[u8]>>,
    /// The text whose comments are kept, if not that of the file which is replaced.
    commented: Option<String>,
}

#[derive(Debug)]
pub struct Saved {
    pub source: Source,
    /// What the user must be told: that comments were dropped, and where the old file is.
    pub remark: Option<String>,
}

impl Output {
    /// `kind` says which of Towerlab's own files it will be, if any. Refuses a path that cannot be written, or that
    /// holds a Towerlab file of another kind, as a slip in completing a name can make it.
    pub fn new(path: &Path, kind: Option<FileKind>) -> Result<Self, FileError> {
        disk::check_writable(path)?;
        let present = disk::replaced_by_writing(path);
        if let Some(held) = present.as_ref().and_then(Source::kind).filter(|&held| Some(held) != kind) {
            let cause = format!("this is a {}, which would be lost; write to another file", held.name());
            return Err(FileError::new(path, cause));
        }
        if present.as_ref().is_some_and(|it| format::recordings::begins_with_one(&it.bytes)) {
            return Err(FileError::new(path, "this holds recorded games, which would be lost; write to another file"));
        }
        Ok(Self { path: path.to_owned(), kind, expected: present.map(|it| it.bytes), commented: None })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// For a changed copy of a file that was read earlier, which may be this very file.
    #[must_use]
    pub fn derived_from(mut self, original: &Source) -> Self {
        if disk::same_file(&self.path, &original.path) {
            self.expected = Some(Arc::clone(&original.bytes));
        }
        self.with_comments_of(&format::decode(&original.bytes).unwrap_or_default())
    }

    #[must_use]
    pub fn with_comments_of(self, text: &str) -> Self {
        Self { commented: Some(text.to_owned()), ..self }
    }

    /// If the file has changed in the meantime it is left alone, and the error says where these bytes went instead.
    pub fn write(&self, bytes: impl AsRef<[u8]>) -> Result<Saved, FileError> {
        let present = disk::replaced_by_writing(&self.path);
        let (mut bytes, mut lost) = (Arc::<[u8]>::from(bytes.as_ref()), 0);
        if self.kind.is_some() {
            let old = present.as_ref().and_then(|it| format::decode(&it.bytes).ok()).unwrap_or_default();
            let text = comments::carry(self.commented.as_deref().unwrap_or(&old), &String::from_utf8_lossy(&bytes));
            // It must open again.
            if text.len() as u64 > FILE_BYTES {
                return Err(disk::too_large(&self.path));
            }
            (lost, bytes) = (comments::lost(&old, &text), text.into_bytes().into());
        }
        let mut remark = None;
        match present.filter(|present| present.bytes != bytes) {
            Some(present) if self.expected.as_ref() != Some(&present.bytes) => return Err(self.write_beside(&bytes)?),
            Some(present) if lost > 0 => remark = Some(back_up(&present, lost)?),
            _ => {}
        }
        disk::replace(&self.path, &bytes)?;
        Ok(Saved { source: Source { path: self.path.clone(), bytes }, remark })
    }

    /// In the same folder, so that its links work.
    fn write_beside(&self, bytes: &[u8]) -> Result<FileError, FileError> {
        let file = super::links::followed(&self.path);
        let ending = file.extension().unwrap_or_default();
        let beside = free_name(|number| file.with_extension(format!("{number}new")).with_added_extension(ending));
        disk::replace(&beside, bytes)?;
        let cause = format!("it changed on disk meanwhile, and was left alone; the result is in {}", beside.display());
        Ok(FileError::new(&self.path, cause))
    }
}

/// Writes what is no Towerlab file, such as a report.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), FileError> {
    Output::new(path, None)?.write(bytes).map(drop)
}

pub(super) fn save(path: &Path, kind: FileKind, text: String) -> Result<Saved, FileError> {
    Output::new(path, Some(kind))?.write(text)
}

fn back_up(old: &Source, lost: usize) -> Result<String, FileError> {
    let copy = free_name(|number| old.path.with_added_extension(format!("{number}bak")));
    disk::replace(&copy, &old.bytes)?;
    let comments = if lost == 1 { "1 comment has".into() } else { format!("{lost} comments have") };
    let name = copy.file_name().unwrap_or_default().display();
    Ok(format!("{comments} no row left to stand by. The old file is kept as {name}."))
}

/// `name` is given nothing, then `2.`, `3.` and so on.
pub(super) fn free_name(name: impl Fn(&str) -> PathBuf) -> PathBuf {
    let (mut path, mut number) = (name(""), 1);
    while path.symlink_metadata().is_ok() {
        number += 1;
        path = name(&format!("{number}."));
    }
    path
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    #[test]
    fn a_change_since_the_work_began_is_left_alone_and_the_result_goes_beside_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        let report = Output::new(&path("a.csv"), None).unwrap();
        fs::write(path("a.csv"), "theirs").unwrap();
        // The file is read, changed by someone else, and only then named as the output.
        let original = disk::read(&path("a.csv")).unwrap();
        fs::write(path("a.csv"), "theirs again").unwrap();
        let derived = Output::new(&path("a.csv"), None).unwrap().derived_from(&original);
        for (output, beside) in [(report, "a.new.csv"), (derived, "a.2.new.csv")] {
            assert!(output.write("mine").unwrap_err().to_string().ends_with(beside));
            assert_eq!(["a.csv", beside].map(|name| fs::read_to_string(path(name)).unwrap()), ["theirs again", "mine"]);
        }
    }
}

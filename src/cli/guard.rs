//! What a command checks of the files that it will write before it does any work, and says once it has written them.

use super::output::{Failure, Outcome, note};
use crate::format::files::FileKind;
use crate::level::Level;
use crate::store::{self, OpenLevel, Output, Saved};
use std::path::Path;

/// A file to write, and which of Towerlab's own it will be, if any.
pub type Destination<'a> = (&'a Path, Option<FileKind>);

/// A command's files, as they were before its work.
pub struct Outputs(Vec<Output>);

/// Refuses an output that is an input or another output, and whatever [`Output::new`] refuses.
pub fn protect<'a>(
    inputs: impl IntoIterator<Item = &'a Path>,
    destinations: impl IntoIterator<Item = Destination<'a>>,
) -> Result<Outputs, Failure> {
    let (inputs, mut outputs): (Vec<_>, Vec<Output>) = (inputs.into_iter().collect(), Vec::new());
    for (path, kind) in destinations {
        let is_it = |other: &Path| store::same_file(other, path);
        let refuse = |cause: &str| Err(format!("{} {cause}; write to another file", path.display()).into());
        if inputs.iter().copied().any(is_it) {
            return refuse("is an input of this command");
        } else if outputs.iter().map(Output::path).any(is_it) && !store::is_stream(path) {
            return refuse("is named for two results");
        }
        outputs.push(Output::new(path, kind)?);
    }
    Ok(Outputs(outputs))
}

impl Outputs {
    pub fn of(&self, path: &Path) -> &Output {
        self.0.iter().find(|output| output.path() == path).expect("a command protects every file that it writes")
    }

    pub fn write(&self, path: &Path, bytes: impl AsRef<[u8]>) -> Outcome {
        tell(self.of(path).write(bytes)?);
        Ok(())
    }
}

pub fn tell(saved: Saved) {
    saved.remark.into_iter().for_each(note);
}

/// As [`store::save_derived`]. Returns whether the saved level still links to a shared preset.
pub fn save_derived(original: &OpenLevel, level: Level, out: &Output) -> Result<bool, Failure> {
    let (saved, is_linked) = store::save_derived(original, level, out)?;
    tell(saved);
    Ok(is_linked)
}

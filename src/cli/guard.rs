//! What a command checks of the files that it will write, before it does any work.

use super::output::Outcome;
use crate::format::files::FileKind;
use crate::store;
use std::path::Path;

/// A file to write, and which of Towerlab's own it will be, if any.
pub type Output<'a> = (&'a Path, Option<FileKind>);

/// Refuses an output that is an input or another output, that cannot be written, or that would replace a Towerlab
/// file with something of another kind, as a slip in completing a name can.
pub fn protect<'a>(
    inputs: impl IntoIterator<Item = &'a Path>,
    outputs: impl IntoIterator<Item = Output<'a>>,
) -> Outcome {
    let (inputs, mut earlier): (Vec<_>, Vec<&Path>) = (inputs.into_iter().collect(), Vec::new());
    for (path, kind) in outputs {
        let is_among = |others: &[&Path]| others.iter().any(|other| store::same_file(other, path));
        let refuse = |cause: &str| Err(format!("{} {cause}; write to another file", path.display()).into());
        store::check_writable(path)?;
        if is_among(&inputs) {
            return refuse("is an input of this command");
        } else if is_among(&earlier) && (path.is_file() || !path.exists()) {
            return refuse("is named for two results");
        } else if let Some(held) = store::kind_of(path).filter(|&held| Some(held) != kind) {
            return refuse(&format!("is a {}, which would be lost", held.name()));
        }
        earlier.push(path);
    }
    Ok(())
}

//! Paths that one file holds to another, kept working when the file moves.

use crate::level::fields::{self, Slot, Text};
use crate::level::{Level, Place, Preset, Tile};
use std::path::{Component, Path, PathBuf};

pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The path, and then each place that a symbolic link at its end leads on to.
pub(super) fn chain(path: &Path) -> impl Iterator<Item = PathBuf> {
    // As many as Linux follows, so that a circle of links ends.
    const MOST_LINKS: usize = 40;
    let next = |path: &PathBuf| Some(path.parent()?.join(path.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MOST_LINKS + 1)
}

/// Where a file really is, or will be, if this path is a symbolic link. The links inside it start from there.
pub fn followed(file: &Path) -> PathBuf {
    chain(file).last().unwrap_or_default()
}

/// The file that a link in `file` names. One that lies only beside a symbolic link to `file` is found too.
pub fn target(file: &Path, link: &str) -> PathBuf {
    let [real, named] = [&followed(file), file].map(|file| file.parent().unwrap_or(file).join(link));
    if real != named && !real.exists() && named.exists() { named } else { real }
}

/// How `file` would name `target`: relative to its own folder, and written with `/`.
pub fn between(file: &Path, target: &Path) -> String {
    let target = resolve(folder_of(target)).join(target.file_name().unwrap_or_default());
    let link = pathdiff::diff_paths(&target, folder_of(&resolve(file))).unwrap_or(target);
    link.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Whether links would be written alike in both files.
pub fn share_a_folder(a: &Path, b: &Path) -> bool {
    folder_of(&followed(a)) == folder_of(&followed(b))
}

/// Rewrites a link in the file `from`, so that it names the same target from the file `to`.
pub fn move_link(link: &mut String, from: &Path, to: &Path) {
    if !link.is_empty() && Path::new(link).is_relative() && !share_a_folder(from, to) {
        *link = between(to, &target(from, link));
    }
}

/// Rewrites the preset link and sprite paths of the level in the file `from`, for saving it as `to`.
pub fn relocate(level: &mut Level, from: &Path, to: &Path) {
    if let Some(link) = &mut level.preset_link {
        move_link(link, from, to);
    }
    move_link(&mut level.backdrop, from, to);
    move_link(&mut level.playtests, from, to);
    for tile in Tile::ALL {
        move_link(&mut level.tile_looks.of_mut(tile).sprite, from, to);
    }
    relocate_preset(&mut level.preset, from, to);
}

pub fn relocate_preset(preset: &mut Preset, from: &Path, to: &Path) {
    fields::walk_mut(preset, Place::Preset, &mut |_, field, slot| {
        if let (Some(Text::Sprite), Slot::Text(sprite)) = (field.words(), slot) {
            move_link(sprite, from, to);
        }
    });
}

/// The absolute path with no symbolic link or `..` in it. Its last parts need not exist yet.
pub fn resolve(path: &Path) -> PathBuf {
    let path = std::path::absolute(followed(path)).unwrap_or_else(|_| path.to_owned());
    let existing = path.ancestors().find_map(|base| Some((base.canonicalize().ok()?, path.strip_prefix(base).ok()?)));
    let Some((mut resolved, rest)) = existing else { return path };
    for part in rest.components() {
        match part {
            Component::ParentDir => _ = resolved.pop(),
            _ => resolved.push(part),
        }
    }
    resolved
}

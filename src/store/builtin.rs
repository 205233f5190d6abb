//! The examples and presets inside the binary.

use crate::format::files;
use crate::level::{Level, Preset, did_you_mean};

/// A file from `levels/` or `presets/`, named by its stem.
#[derive(Clone, Copy, Debug)]
pub struct Builtin {
    pub id: &'static str,
    pub text: &'static str,
}

macro_rules! embed {
    ($folder:literal: $($id:literal),* $(,)?) => {
        &[$(Builtin { id: $id, text: include_str!(concat!("../../", $folder, "/", $id, ".ron")) }),*]
    };
}

/// In the order shown to users. The first of each list is the default.
pub const EXAMPLES: &[Builtin] = embed!("levels": "meadow", "heron-crossing", "lantern-fair", "two-gates", "forest-fork", "night-garden", "waystones", "orchard-rows", "ashgate", "slime-spiral");
pub const PRESETS: &[Builtin] =
    embed!("presets": "classic", "bastion", "orchard", "ooze", "marches", "nightshade", "fairground", "citadel");
pub const CAMPAIGN: Builtin = Builtin { id: "grand-tour", text: include_str!("../../levels/campaigns/grand-tour.ron") };

/// An example with its preset embedded, so that it can be saved anywhere.
pub fn example(id: &str) -> Result<Level, String> {
    let mut level = files::read_level(find(EXAMPLES, "example", id)?).map_err(|fault| format!("{id}: {fault}"))?;
    if let Some(link) = level.preset_link.take() {
        level.preset = preset(link.rsplit('/').next().unwrap_or(&link))?;
    }
    Ok(level)
}

pub fn preset(id: &str) -> Result<Preset, String> {
    files::read_preset(find(PRESETS, "preset", id)?).map_err(|fault| format!("{id}: {fault}"))
}

/// The roster that new and imported levels start with.
pub fn default_preset() -> Preset {
    preset(PRESETS[0].id).expect("a test reads every built-in file")
}

/// The rows that the editor starts new ones from.
pub fn recipes() -> Preset {
    files::read_preset(include_str!("../../presets/recipes.ron")).expect("a test reads every built-in file")
}

fn find(list: &[Builtin], kind: &str, id: &str) -> Result<&'static str, String> {
    let id = id.strip_suffix(".ron").unwrap_or(id);
    list.iter().find(|file| file.id == id).map(|file| file.text).ok_or_else(|| {
        let ids: Vec<_> = list.iter().map(|file| file.id).collect();
        format!("there is no built-in {kind} `{id}` among {}{}", ids.join(", "), did_you_mean(id, &ids))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::level::check;

    #[test]
    fn every_example_is_playable() {
        for file in EXAMPLES {
            assert_eq!(check::errors(&example(file.id).unwrap()), [], "{}", file.id);
        }
    }

    #[test]
    fn every_preset_is_valid() {
        for file in PRESETS {
            assert_eq!(check::invalid(&Level { preset: preset(file.id).unwrap(), ..Level::default() }), []);
        }
    }
}

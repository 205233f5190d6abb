//! Bots' traits: the built-in ladder, and designers' own files.

use super::{FileError, Saved, links, output, read};
use crate::format::files::{self, FileKind};
use crate::level::{Habit, Level, Persona, did_you_mean};
use std::path::Path;

/// From the weakest up.
const LADDER: [&str; 4] = [
    include_str!("../../presets/bots/idle.ron"),
    include_str!("../../presets/bots/novice.ron"),
    include_str!("../../presets/bots/average.ron"),
    include_str!("../../presets/bots/expert.ron"),
];

pub fn builtin() -> Vec<Persona> {
    LADDER.iter().map(|text| files::read_persona(text).expect("a test reads every built-in persona")).collect()
}

/// The built-in bots that build, from the weakest up.
pub fn ladder() -> Vec<Persona> {
    builtin().into_iter().filter(|persona| persona.may(Habit::Build)).collect()
}

/// A persona with no name takes its file's.
pub fn load(path: &Path) -> Result<Persona, FileError> {
    let mut persona = read(path)?.parse(files::read_persona)?;
    if persona.name.is_empty() {
        persona.name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    }
    Ok(persona)
}

pub fn save(persona: &Persona, path: &Path) -> Result<Saved, FileError> {
    output::save(path, FileKind::Persona, files::write_persona(persona))
}

/// The name that a persona takes from its file. Targets would take a built-in bot's name to mean that bot.
pub fn name_for(path: &Path) -> Result<String, String> {
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    if named(&name).is_ok() { Err(format!("{name} is a built-in bot; choose another name")) } else { Ok(name) }
}

pub fn named(name: &str) -> Result<Persona, String> {
    let ladder = builtin();
    let names: Vec<_> = ladder.iter().map(|persona| persona.name.as_str()).collect();
    let unknown = || format!("`{name}` is none of the bots {}{}", names.join(", "), did_you_mean(name, &names));
    ladder.iter().find(|persona| persona.name == name).cloned().ok_or_else(unknown)
}

/// A built-in bot by its name, or else a persona file.
pub fn find(name: &str) -> Result<Persona, String> {
    let path = Path::new(name);
    match named(name) {
        Err(_) if path.extension().is_some() || path.is_file() => load(path).map_err(|error| error.to_string()),
        found => found,
    }
}

/// The bots that a level's targets name: one of `known`, a built-in one, or the file `NAME.ron` beside the level.
pub fn of_targets(level: &Level, level_path: Option<&Path>, known: &[Persona]) -> Result<Vec<Persona>, String> {
    let ladder = builtin();
    let resolve = |name: &str| {
        if let Some(persona) = known.iter().chain(&ladder).find(|persona| persona.name == name) {
            return Ok(persona.clone());
        }
        let file = format!("{}.ron", name.strip_suffix(".ron").unwrap_or(name));
        let Some(path) = level_path.map(|level| links::target(level, &file)).filter(|path| path.is_file()) else {
            let hint = did_you_mean(name, ladder.iter().map(|persona| &persona.name));
            return Err(format!("targets: there is no bot `{name}`, and no file {file} beside the level{hint}"));
        };
        load(&path).map(|persona| Persona { name: name.to_owned(), ..persona }).map_err(|error| error.to_string())
    };
    level.targets.bots().into_iter().map(resolve).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ladder_is_built_in() {
        let names: Vec<_> = builtin().into_iter().map(|persona| persona.name).collect();
        assert_eq!(names, ["idle", "novice", "average", "expert"]);
        assert!(find("averge").unwrap_err().contains("did you mean `average`"));
    }

    #[test]
    fn a_saved_persona_loads_back_and_a_bad_trait_is_named() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("hasty.ron");
        let hasty = Persona { name: "hasty".into(), patience: 0.0, favourites: vec!["a".into()], ..Persona::default() };
        save(&hasty, &path).unwrap();
        assert_eq!(load(&path).unwrap(), hasty);
        std::fs::write(&path, "(version: 1, noise: 3)").unwrap();
        assert!(load(&path).unwrap_err().to_string().contains("noise is 3, past the limit of 1"));
    }
}

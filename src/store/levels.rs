//! Loading and saving levels, presets and plans.

use super::disk::too_large;
use super::output::{Output, Saved, save};
use super::{FileError, Finding, Source, links, read};
use crate::format::files::{self, FileKind};
use crate::format::{Fault, ron::outline};
use crate::level::{Level, Plan, Preset, Problem, check, limits::FILE_BYTES};
use std::path::Path;

/// Each problem's line costs a pass over the text, so a long list has lines only at its start.
const MOST_LOCATED_BYTES: usize = 16 << 20;

/// A level, and the files that it came from as they were then.
#[derive(Clone, Debug)]
pub struct OpenLevel {
    pub level: Level,
    pub source: Source,
    /// The shared preset's file, if the level links to one.
    pub preset_source: Option<Source>,
}

impl OpenLevel {
    /// Reads a level and its shared preset. An unfinished level opens; one with what no file may hold does not.
    pub fn from_source(source: Source) -> Result<Self, FileError> {
        let mut level = source.parse(files::read_level)?;
        let preset_source = level.preset_link.as_ref().map(|link| read_linked(&source, link)).transpose()?;
        if let Some(preset_source) = &preset_source {
            level.preset = preset_source.parse(files::read_preset)?;
        }
        let mut open = Self { level, source, preset_source };
        open.refuse(&check::invalid(&open.level))?;
        if let Some(preset_source) = &open.preset_source {
            links::relocate_preset(&mut open.level.preset, &preset_source.path, &open.source.path);
        }
        Ok(open)
    }

    /// Its own file, and then its shared preset's.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        std::iter::once(&self.source).chain(&self.preset_source)
    }

    /// Gives each problem its file and line.
    pub fn locate(&self, problems: &[Problem]) -> Vec<Finding> {
        locate(problems, |problem| match &self.preset_source {
            Some(preset) if files::is_in_preset(problem) => (preset, FileKind::Preset),
            _ => (&self.source, FileKind::Level),
        })
    }

    /// An error that lists these problems by file and line, if there are any.
    pub fn refuse(&self, problems: &[Problem]) -> Result<(), FileError> {
        if problems.is_empty() { Ok(()) } else { Err(FileError { findings: self.locate(problems) }) }
    }
}

fn locate<'a>(problems: &[Problem], home: impl Fn(&Problem) -> (&'a Source, FileKind)) -> Vec<Finding> {
    let finding = |(index, problem): (usize, &Problem)| {
        let (source, kind) = home(problem);
        let line = (index * source.bytes.len() < MOST_LOCATED_BYTES)
            .then(|| source.parse(|text| Ok(files::line_of_problem(text, kind, problem))).ok()?)
            .flatten();
        Finding { file: source.path.clone(), line, message: problem.to_string() }
    };
    problems.iter().enumerate().map(finding).collect()
}

fn read_linked(level: &Source, link: &str) -> Result<Source, FileError> {
    let path = links::target(&level.path, link);
    if path.is_file() {
        return read(&path);
    }
    let message = format!("the preset `{link}` is missing: there is no file {}", path.display());
    level.parse(|text| Err(Fault { line: outline::line(text, ["preset"]), message }))
}

pub fn open_level(path: &Path) -> Result<OpenLevel, FileError> {
    OpenLevel::from_source(read(path)?)
}

pub fn load_level(path: &Path) -> Result<Level, FileError> {
    open_level(path).map(|open| open.level)
}

/// As [`load_level`], from the texts of the two files. Messages call them `level` and `preset`.
pub fn level_from_text(level: &str, preset: Option<&str>) -> Result<Level, FileError> {
    let source = |name: &str, text: &str| {
        let fits = text.len() as u64 <= FILE_BYTES;
        fits.then(|| Source { path: name.into(), bytes: text.as_bytes().into() })
            .ok_or_else(|| too_large(name.as_ref()))
    };
    let (source, preset_source) = (source("level", level)?, preset.map(|text| source("preset", text)).transpose()?);
    let mut level = source.parse(files::read_level)?;
    let refuse = |message: String| Err(FileError::new(&source.path, message));
    match (level.preset_link.take(), &preset_source) {
        (Some(_), Some(preset)) => level.preset = preset.parse(files::read_preset)?,
        (Some(link), None) => return refuse(format!("it links to the preset `{link}`; give that file's text too")),
        (None, Some(_)) => return refuse("it holds its own preset, and takes no other".into()),
        (None, None) => {}
    }
    let open = OpenLevel { level, source, preset_source };
    open.refuse(&check::invalid(&open.level)).map(|()| open.level)
}

/// Sprite paths stay relative to the preset's own file; see [`links::relocate_preset`].
pub fn load_preset(path: &Path) -> Result<Preset, FileError> {
    let source = read(path)?;
    let holder = Level { preset: source.parse(files::read_preset)?, ..Level::default() };
    let findings = locate(&check::invalid(&holder), |_| (&source, FileKind::Preset));
    if findings.is_empty() { Ok(holder.preset) } else { Err(FileError { findings }) }
}

pub fn load_plan(path: &Path) -> Result<Plan, FileError> {
    read(path)?.parse(files::read_plan)
}

/// Writes the level's own file, never a shared preset. For another folder, [`links::relocate`] the level first.
pub fn save_level(level: &Level, path: &Path) -> Result<Saved, FileError> {
    save(path, FileKind::Level, files::write_level(level))
}

/// The level's roster, as it would stand in a file of its own.
pub fn linked_preset_text(level: &Level, level_path: &Path, preset_path: &Path) -> String {
    let mut preset = level.preset.clone();
    links::relocate_preset(&mut preset, level_path, preset_path);
    files::write_preset(&preset)
}

/// Writes the level's roster to the shared file that it was read from, if there is one.
pub fn save_linked_preset(open: &OpenLevel) -> Result<Option<Saved>, FileError> {
    let save = |preset: &Source| {
        let text = linked_preset_text(&open.level, &open.source.path, &preset.path);
        Output::new(&preset.path, Some(FileKind::Preset))?.derived_from(preset).write(text)
    };
    open.preset_source.as_ref().map(save).transpose()
}

#[cfg(all(test, feature = "gui"))]
pub fn save_preset(preset: &Preset, path: &Path) -> Result<Saved, FileError> {
    save(path, FileKind::Preset, files::write_preset(preset))
}

pub fn save_plan(plan: &Plan, path: &Path) -> Result<Saved, FileError> {
    save(path, FileKind::Plan, files::write_plan(plan))
}

/// What `--out` does with a changed copy of `original`: it has the comments, the link to a shared preset works from the
/// new folder, and the preset is embedded if it changed. Also returns whether the saved level still links to it.
pub fn save_derived(original: &OpenLevel, mut level: Level, out: &Output) -> Result<(Saved, bool), FileError> {
    if original.preset_source.as_ref().is_some_and(|preset| super::same_file(&preset.path, out.path())) {
        return Err(FileError::new(out.path(), "this is the level's shared preset; write the level to another file"));
    }
    if let Some(problem) = check::invalid(&level).first() {
        return Err(FileError::new(out.path(), format!("not written: {problem}")));
    }
    if level.preset != original.level.preset {
        level.preset_link = None;
    }
    links::relocate(&mut level, &original.source.path, out.path());
    let saved = out.clone().derived_from(&original.source).write(files::write_level(&level))?;
    Ok((saved, level.preset_link.is_some()))
}

//! A level that a command is about.

use super::output::Failure;
use crate::balance::report::{Block, html::Section};
use crate::balance::verify::Panel;
use crate::level::{Level, Persona, Place, Problem, Severity, USUAL_BOT};
use crate::store::{FileError, OpenLevel, personas};
use std::path::Path;

pub struct Subject {
    pub open: OpenLevel,
    /// With the flags applied, and known to be playable.
    pub level: Level,
}

impl Subject {
    /// The level's name, or its file's.
    pub fn title(&self) -> String {
        if self.level.name.is_empty() { self.open.source.path.display().to_string() } else { self.level.name.clone() }
    }

    /// Its own file, and then its shared preset's.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.open.sources().map(|source| source.path.as_path())
    }

    pub fn section(&self, blocks: Vec<Block>) -> Section<'_> {
        Section { title: self.title(), level: &self.level, blocks }
    }

    /// Who plays for its targets, once those are known to make sense.
    pub fn panel(&self, known: &[Persona]) -> Result<Panel, Failure> {
        let path = &self.open.source.path;
        let problem = |(path, message)| Problem { severity: Severity::Warning, place: Place::Level, path, message };
        self.open.refuse(&self.level.stray_targets().into_iter().map(problem).collect::<Vec<_>>())?;
        let bots = personas::of_targets(&self.level, Some(path), known).map_err(|cause| FileError::new(path, cause))?;
        Ok(Panel { bots, judge: personas::find(USUAL_BOT)? })
    }
}

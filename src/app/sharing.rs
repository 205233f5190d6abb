//! The other levels that share the open level's preset: what an edit to it does to them, and renaming ids in them too.

use super::{command::Command, job::Job, job::Worker, workspace::Workspace};
use crate::editor::Document;
use crate::editor::renaming::{Renaming, roster_ids};
use crate::format::files::FileKind;
use crate::level::{Level, check, limits};
use crate::store::{self, FileError, OpenLevel, Output, links};
use crate::ui::{self, Tone, numbers::counted, words::file_name};
use egui::{Context, Ui};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MOST_NAMED: usize = 5;
const UPDATE: &str = "Save, and rename there too";

/// The open level's version of the preset that it shares, saved or not.
pub struct SharedEdits {
    level: Arc<Level>,
    level_path: PathBuf,
    preset_path: PathBuf,
}

impl SharedEdits {
    pub fn of(document: &Document) -> Option<Self> {
        let (level, level_path) = (Arc::clone(document.level()), document.anchor().to_owned());
        Some(Self { level, level_path, preset_path: document.preset_path()? })
    }

    /// Another level as saving would leave it, if it shares the preset.
    pub fn applied_to(&self, other: &OpenLevel) -> Option<Level> {
        other.preset_source.as_ref().filter(|preset| store::same_file(&preset.path, &self.preset_path))?;
        let mut preset = self.level.preset.clone();
        links::relocate_preset(&mut preset, &self.level_path, &other.source.path);
        Some(Level { preset, ..other.level.clone() })
    }

    /// Looks at a campaign's levels, and at those in the open level's folder.
    fn affected(&self, campaign: Vec<PathBuf>, renamings: &[Renaming]) -> Affected {
        let faults =
            |level: &Level| check::invalid(level).len() + check::errors(level).len() + level.stray_targets().len();
        let beside =
            std::fs::read_dir(links::folder_of(&links::followed(&self.level_path))).into_iter().flatten().flatten();
        let beside = beside.map(|file| file.path()).filter(|path| path.extension().is_some_and(|it| it == "ron"));
        let paths = campaign.into_iter().chain(beside.take(limits::CAMPAIGN_LEVELS));
        let paths: BTreeSet<_> = paths.filter_map(|path| path.canonicalize().ok()).collect();
        let mut affected = Affected::default();
        for path in paths.into_iter().filter(|path| !store::same_file(path, &self.level_path)) {
            let Ok(other) = store::open_level(&path) else { continue };
            let Some(after) = self.applied_to(&other) else { continue };
            if renamed(&after, renamings) != after {
                affected.renamable.push(path);
            } else if faults(&after) > faults(&other.level) {
                affected.bereft.push(path);
            }
        }
        affected
    }
}

fn renamed(level: &Level, renamings: &[Renaming]) -> Level {
    let mut level = level.clone();
    renamings.iter().for_each(|renaming| renaming.follow(&mut level));
    level
}

/// The files of the levels that name an id which the preset no longer has.
#[derive(Default)]
struct Affected {
    renamable: Vec<PathBuf>,
    /// Those whose id was deleted.
    bereft: Vec<PathBuf>,
}

fn listed(paths: &[PathBuf]) -> String {
    let names: Vec<_> = paths.iter().take(MOST_NAMED).map(|path| file_name(path)).collect();
    names.join(", ") + if paths.len() > MOST_NAMED { " and more" } else { "" }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Offer {
    /// There is nothing to offer, or the preset is saved and the user has declined.
    #[default]
    None,
    Asking,
    /// Declined until the preset is saved, which is when the others really break.
    Postponed,
    /// They are changed as soon as the preset is saved, and not before, so that the files always agree.
    Accepted,
}

#[derive(Default)]
pub struct Sharers {
    /// The level as it was last seen, with the preset's file.
    seen: Option<(Arc<Level>, PathBuf)>,
    /// Those that the other levels have not followed yet, in order. An undo is one more.
    renamings: Vec<Renaming>,
    worker: Worker,
    searching: Option<Job<Affected>>,
    affected: Affected,
    offer: Offer,
}

impl Sharers {
    /// How many levels name an id that is gone.
    pub fn broken(&self) -> usize {
        self.affected.renamable.len() + self.affected.bereft.len()
    }

    fn still_used(&self) -> String {
        format!("The old id is still used by {}.", listed(&self.affected.renamable))
    }

    fn loss(&self) -> Option<String> {
        let bereft = &self.affected.bereft;
        (!bereft.is_empty())
            .then(|| format!("A deleted row is still used by {}. Undo, or change it there.", listed(bereft)))
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        self.loss().inspect(|text| ui::banner(ui, Tone::Danger, text));
        if !self.affected.renamable.is_empty() {
            ui::banner(ui, Tone::Danger, &self.still_used());
            if ui::primary_button(ui, "", UPDATE).clicked() {
                self.accept(workspace);
            }
        }
    }

    fn accept(&mut self, workspace: &mut Workspace) {
        self.offer = Offer::Accepted;
        workspace.run(Command::Save);
    }

    /// Call on every frame.
    pub fn watch(&mut self, ctx: &Context, workspace: &mut Workspace) {
        let Some(edits) = SharedEdits::of(&workspace.document) else {
            self.seen.take().inspect(|_| *self = Self::default());
            return;
        };
        match self.seen.replace((Arc::clone(&edits.level), edits.preset_path.clone())) {
            Some((_, preset)) if preset != edits.preset_path => *self = Self::default(),
            Some((before, _)) if !Arc::ptr_eq(&before, &edits.level) => self.search(&before, edits, workspace),
            _ => {}
        }
        if let Some(affected) = self.searching.as_mut().and_then(Job::latest) {
            (self.affected, self.searching) = (affected, None);
            self.offer = if self.affected.renamable.is_empty() { Offer::None } else { Offer::Asking };
            self.loss().into_iter().for_each(|text| workspace.tell(Tone::Warning, text));
            ctx.request_repaint();
        }
        let is_saved = || !workspace.document.is_preset_edited();
        match self.offer {
            Offer::Asking => self.ask(ctx, workspace),
            Offer::Postponed if is_saved() => self.offer = Offer::Asking,
            Offer::Accepted if is_saved() => self.update(workspace),
            _ => {}
        }
    }

    fn search(&mut self, before: &Arc<Level>, edits: SharedEdits, workspace: &Workspace) {
        let sorted = |level: &Level| {
            let mut ids: Vec<_> = roster_ids(&level.preset).into_iter().map(|(_, id)| id.to_owned()).collect();
            ids.sort_unstable();
            ids
        };
        let (old, new) = (sorted(before), sorted(&edits.level));
        // A new row harms nobody, but may be a deleted one that has come back.
        if old == new || (new.len() > old.len() && self.affected.bereft.is_empty()) {
            return;
        }
        self.renamings.extend(Renaming::between(before, &edits.level));
        let (campaign, renamings) = (workspace.campaign_levels.clone(), self.renamings.clone());
        self.offer = Offer::None;
        self.searching = Some(self.worker.spawn(workspace.ctx(), move |_| edits.affected(campaign, &renamings)));
    }

    fn ask(&mut self, ctx: &Context, workspace: &mut Workspace) {
        let title = format!("Rename it in {} too?", counted(self.affected.renamable.len(), "other level"));
        let text = format!("The preset is shared. {}", self.still_used());
        match ui::prompt(ctx, &title, &text, &[(true, UPDATE), (false, "Not now")], false) {
            Some(true) => self.accept(workspace),
            Some(false) if workspace.document.is_preset_edited() => self.offer = Offer::Postponed,
            Some(false) => self.offer = Offer::None,
            None => {}
        }
    }

    fn update(&mut self, workspace: &mut Workspace) {
        let rewrite = |path: &Path| -> Result<(), FileError> {
            let open = store::open_level(path)?;
            let output = Output::new(path, Some(FileKind::Level))?;
            store::save_derived(&open, renamed(&open.level, &self.renamings), &output).map(drop)
        };
        let (done, mut failure) = (listed(&self.affected.renamable), None);
        self.affected.renamable.retain(|path| rewrite(path).map_err(|error| failure = Some(error)).is_err());
        self.offer = Offer::None;
        match failure {
            Some(error) => workspace.tell(Tone::Danger, format!("Not renamed everywhere. {error}")),
            None => {
                self.renamings.clear();
                workspace.tell(Tone::Good, format!("Saved, and renamed in {done} too."));
            }
        }
    }
}

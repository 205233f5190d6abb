//! Whose roster the tables edit: the level's own, or a file that levels share.

use super::{file_dialog::FileDialog, job::Job, job::Worker, workspace::Workspace};
use crate::editor::Document;
use crate::level::{Level, Preset, check, limits};
use crate::store::{self, OpenLevel, builtin, links};
use crate::ui::words::file_name;
use crate::ui::{self, Tone, icons, numbers::counted};
use egui::{Context, Popup, Ui};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Default)]
pub struct PresetLink {
    linking: Option<FileDialog>,
    extracting: Option<FileDialog>,
    /// The shared preset's ids, with the revision that they are of.
    ids: (u64, BTreeSet<String>),
    /// With an id that has just gone, if one has.
    searching: Option<(Job<Vec<String>>, Option<String>)>,
    worker: Worker,
    /// The files of the levels that name an id which the preset no longer has.
    broken: Vec<String>,
}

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

    /// The levels in the open level's folder that saving would leave with a new fault.
    fn broken_neighbours(&self) -> Vec<String> {
        let faults =
            |level: &Level| check::invalid(level).len() + check::errors(level).len() + level.stray_targets().len();
        let files =
            std::fs::read_dir(links::folder_of(&links::followed(&self.level_path))).into_iter().flatten().flatten();
        let files = files.map(|file| file.path()).filter(|path| path.extension().is_some_and(|it| it == "ron"));
        let others = files.filter(|path| !store::same_file(path, &self.level_path)).take(limits::CAMPAIGN_LEVELS);
        let breaks =
            |other: &OpenLevel| self.applied_to(other).is_some_and(|after| faults(&after) > faults(&other.level));
        let broken = others.filter_map(|path| store::open_level(&path).ok()).filter(breaks);
        broken.map(|other| file_name(&other.source.path)).collect::<BTreeSet<_>>().into_iter().collect()
    }
}

/// Each as a level would name it.
fn ids(preset: &Preset) -> BTreeSet<String> {
    let towers = preset.towers.iter().flat_map(|tower| {
        tower.upgrades.iter().map(|upgrade| format!("{}.{}", tower.id, upgrade.id)).chain([tower.id.clone()])
    });
    let others = preset.enemies.iter().map(|it| &it.id).chain(preset.abilities.iter().map(|it| &it.id));
    towers.chain(others.cloned()).collect()
}

fn explanation(workspace: &Workspace) -> String {
    match &workspace.document.level().preset_link {
        Some(link) => format!(
            "Towers, enemies and abilities are in {link}. Saving changes them for every level that uses that file."
        ),
        None => "Towers, enemies and abilities are saved in this level's own file. No other level is affected.".into(),
    }
}

impl PresetLink {
    /// A chip for a table's toolbar, which opens the actions.
    pub fn chip(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let (icon, text, tone) = match workspace.document.preset_path() {
            Some(path) if !self.broken.is_empty() => (
                icons::LINK,
                format!("{} breaks {}", file_name(&path), counted(self.broken.len(), "level")),
                Tone::Danger,
            ),
            Some(path) => (icons::LINK, format!("Shared preset {}", file_name(&path)), Tone::Warning),
            None => (icons::FILE, "This level's own roster".into(), Tone::Neutral),
        };
        let chip = ui::chip(ui, &format!("{icon} {text} {}", icons::CHEVRON_DOWN), tone).accessible_name(text);
        Popup::menu(&chip).width(280.0).show(|ui| {
            ui::hint(ui, &explanation(workspace));
            self.breakage().inspect(|text| ui::banner(ui, Tone::Danger, text));
            ui.separator();
            self.actions(ui, workspace);
        });
    }

    pub fn summary(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let tone = if workspace.level().preset_link.is_some() { Tone::Warning } else { Tone::Neutral };
        ui::banner(ui, tone, &explanation(workspace));
        self.breakage().inspect(|text| ui::banner(ui, Tone::Danger, text));
        ui.horizontal_wrapped(|ui| self.actions(ui, workspace));
    }

    fn actions(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        if ui::button(ui, icons::LINK, "Use a shared preset…").clicked() {
            self.linking = Some(FileDialog::open("Use a shared preset", &["ron"], workspace.folder()));
        }
        if ui::button(ui, icons::UPLOAD, "Extract to a file…").clicked() {
            let suggested = workspace.suggested_path("preset.ron");
            self.extracting = Some(FileDialog::save("Extract the roster to a file", &["ron"], &suggested));
        }
        if workspace.level().preset_link.is_some() && ui::button(ui, icons::UNLINK, "Embed a copy").clicked() {
            workspace.edit("Embed preset", |level| level.preset_link = None);
        }
        ui.menu_button(format!("{}  Use a built-in roster", icons::LAYERS), |ui| {
            for file in builtin::PRESETS {
                if ui.button(file.id).clicked() && may_switch(workspace) {
                    workspace.try_edit("Switch preset", |level| {
                        (level.preset, level.preset_link) = (builtin::preset(file.id)?, None);
                        Ok(())
                    });
                }
            }
        })
        .response
        .accessible_name("Use a built-in roster");
    }

    fn breakage(&self) -> Option<String> {
        let more = if self.broken.len() > 5 { " and more" } else { "" };
        let names = self.broken[..self.broken.len().min(5)].join(", ");
        (!names.is_empty()).then(|| format!("The old id is still used by {names}{more}. Undo, or change it there too."))
    }

    /// A rename or a deletion follows through the open level alone, so the others that share the preset are looked at.
    fn watch_ids(&mut self, workspace: &mut Workspace) {
        let Some(edits) = SharedEdits::of(&workspace.document) else {
            return (self.ids, self.searching, self.broken) = Default::default();
        };
        if self.ids.0 != workspace.revision() {
            let (_, before) = std::mem::replace(&mut self.ids, (workspace.revision(), ids(&edits.level.preset)));
            if before != self.ids.1 && !before.is_empty() {
                let gone =
                    before.difference(&self.ids.1).next().cloned().filter(|_| workspace.document.is_preset_edited());
                self.searching = Some((self.worker.spawn(workspace.ctx(), move |_| edits.broken_neighbours()), gone));
            }
        }
        let Some(broken) = self.searching.as_mut().and_then(|(job, _)| job.latest()) else { return };
        self.broken = broken;
        match (self.searching.take().and_then(|(_, gone)| gone), self.breakage()) {
            (Some(_), Some(text)) => workspace.tell(Tone::Warning, text),
            (Some(id), None) => {
                workspace.note(format!("“{id}” is gone from the shared preset. Levels in other folders may name it."))
            }
            (None, _) => workspace.ctx().request_repaint(),
        }
    }

    /// Call on every frame.
    pub fn show_dialogs(&mut self, ctx: &Context, workspace: &mut Workspace) {
        self.watch_ids(workspace);
        let linked = FileDialog::ask(&mut self.linking, ctx).filter(|_| may_switch(workspace));
        let linked = linked.map(|path| workspace.document.link_preset(&path).map(|()| None));
        let extracted = FileDialog::ask(&mut self.extracting, ctx).map(|path| workspace.document.extract_preset(&path));
        match linked.or(extracted) {
            Some(Ok(remark)) => workspace.tell(Tone::Good, remark.unwrap_or_else(|| explanation(workspace))),
            Some(Err(cause)) => workspace.tell(Tone::Danger, cause.lines().next().unwrap_or_default()),
            None => {}
        }
    }
}

/// Edits to a shared preset would have no file to go to once the level no longer links to it.
fn may_switch(workspace: &mut Workspace) -> bool {
    let is_edited = workspace.document.is_preset_edited();
    if is_edited {
        workspace.tell(
            Tone::Warning,
            "The shared preset has unsaved edits. Save or undo them, or embed a copy, before switching.",
        );
    }
    !is_edited
}

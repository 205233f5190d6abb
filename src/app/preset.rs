//! Whose roster the tables edit: the level's own, or a file that levels share.

use super::{file_dialog::FileDialog, sharing::Sharers, workspace::Workspace};
use crate::editor::switching::switch;
use crate::store::builtin;
use crate::ui::words::file_name;
use crate::ui::{self, Tone, icons, numbers::counted};
use egui::{Context, Popup, Ui};
use std::sync::LazyLock;

static BUILTIN_NOTES: LazyLock<Vec<String>> = LazyLock::new(|| {
    builtin::PRESETS.iter().map(|file| builtin::preset(file.id).map(|it| it.notes).unwrap_or_default()).collect()
});

#[derive(Default)]
pub struct PresetLink {
    linking: Option<FileDialog>,
    extracting: Option<FileDialog>,
    sharers: Sharers,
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
            Some(path) if self.sharers.broken() > 0 => (
                icons::LINK,
                format!("{} breaks {}", file_name(&path), counted(self.sharers.broken(), "level")),
                Tone::Danger,
            ),
            Some(path) => (icons::LINK, format!("Shared preset {}", file_name(&path)), Tone::Warning),
            None => (icons::FILE, "This level's own roster".into(), Tone::Neutral),
        };
        let chip = ui::chip(ui, &format!("{icon} {text} {}", icons::CHEVRON_DOWN), tone).accessible_name(text);
        Popup::menu(&chip).width(280.0).show(|ui| {
            ui::hint(ui, &explanation(workspace));
            self.sharers.show(ui, workspace);
            ui.separator();
            self.actions(ui, workspace);
        });
    }

    pub fn summary(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let tone = if workspace.level().preset_link.is_some() { Tone::Warning } else { Tone::Neutral };
        ui::banner(ui, tone, &explanation(workspace));
        self.sharers.show(ui, workspace);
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
            for (file, notes) in builtin::PRESETS.iter().zip(&*BUILTIN_NOTES) {
                let about = |ui: &mut Ui| {
                    ui.label(notes);
                    ui::hint(ui, "It replaces your towers and enemies, and each wave gets the nearest new enemy. Undo brings yours back.");
                };
                if ui.button(file.id).on_hover_ui(about).clicked() && may_switch(workspace) {
                    workspace.try_edit("Switch preset", |level| builtin::preset(file.id).map(|new| switch(level, new)));
                }
            }
        })
        .response
        .accessible_name("Use a built-in roster");
    }

    /// Call on every frame.
    pub fn show_dialogs(&mut self, ctx: &Context, workspace: &mut Workspace) {
        self.sharers.watch(ctx, workspace);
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

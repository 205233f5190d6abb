//! Fits a persona to people's games, and has it play among the bots.

use super::super::{blocks, lineup::Lineup, task::Task};
use crate::app::{file_dialog, file_dialog::FileDialog, workspace::Workspace};
use crate::balance::people::{Playtests, fit::Fit, report};
use crate::level::Persona;
use crate::store::personas;
use crate::ui::{self, Tone, icons};
use egui::Ui;
use std::sync::Arc;

const USUAL_NAME: &str = "testers";

pub struct Fitting {
    task: Task<Fit>,
    saving: Option<FileDialog>,
    /// The bots that the level's targets named when they were last looked at, and the level's revision then.
    named: Vec<String>,
    revision: u64,
}

impl Default for Fitting {
    fn default() -> Self {
        Self { task: Task::open_ended(), saving: None, named: Vec::new(), revision: 0 }
    }
}

impl Fitting {
    pub fn is_running(&self) -> bool {
        self.task.is_running()
    }

    pub fn fit(&self, workspace: &Workspace) -> Option<&Fit> {
        self.task.finished().filter(|_| !self.task.is_stale(workspace)).map(|done| &done.value)
    }

    /// A persona file that the targets name joins the bots, so that a level opens with the players it is tuned for.
    pub fn poll(&mut self, workspace: &Workspace, lineup: &mut Lineup) {
        self.task.poll();
        let level = workspace.level();
        let is_edited = std::mem::replace(&mut self.revision, workspace.revision()) != self.revision;
        if is_edited && level.targets.bots() != self.named {
            self.named = level.targets.bots().into_iter().map(String::from).collect();
            let bots = lineup.panel(workspace).map(|panel| panel.bots).unwrap_or_default();
            for bot in bots {
                if lineup.names().all(|name| name != bot.name) {
                    lineup.enlist(bot);
                }
            }
        }
    }

    fn start(&mut self, playtests: Arc<Playtests>, workspace: &Workspace) {
        let fit = move |progress: &_| Fit::of(&playtests.groups[0], USUAL_NAME, &personas::ladder(), progress);
        self.task.start(workspace, move |_, progress, _| fit(progress));
    }

    /// True if a fit was started.
    pub fn button(&mut self, ui: &mut Ui, playtests: Option<Arc<Playtests>>, workspace: &Workspace) -> bool {
        let playtests = playtests.filter(|playtests| !playtests.groups.is_empty());
        let obstacle = playtests.is_none().then_some("There are no recordings of this level yet.");
        let is_clicked = self.task.button(ui, "Fit a persona", obstacle);
        playtests.filter(|_| is_clicked).map(|playtests| self.start(playtests, workspace)).is_some()
    }

    pub fn show(&mut self, ui: &mut Ui, playtests: &Arc<Playtests>, workspace: &mut Workspace, lineup: &mut Lineup) {
        self.task.banner(ui, workspace);
        let Some(fit) = self.task.finished().map(|done| &done.value).filter(|_| !self.task.is_running()) else {
            let sentence = "Find the bot that plays most like these games, to try changes and other levels for them.";
            if self.task.invite(ui, sentence, Some("Find it")) {
                self.start(Arc::clone(playtests), workspace);
            }
            return;
        };
        ui.horizontal(|ui| {
            if ui::primary_button(ui, icons::SAVE, "Save and use").clicked() {
                let suggested = workspace.folder().join(USUAL_NAME).with_extension("ron");
                self.saving = Some(FileDialog::save("Save the persona", &["ron"], &suggested));
            }
            ui::hint(
                ui,
                "It joins the bots in the live strip and the curves. Saved beside the level, it serves in targets.",
            );
        });
        blocks::show(ui, &report::fit(fit), workspace);
        if let Some(path) = FileDialog::ask(&mut self.saving, ui) {
            let name = match personas::name_for(&path) {
                Ok(name) => name,
                Err(cause) => return workspace.tell(Tone::Warning, format!("Not saved: {cause}.")),
            };
            let persona = Persona { name, ..fit.persona.clone() };
            let saved = personas::save(&persona, &path);
            let done = format!("Saved {}, which now plays among the bots.", ui::words::file_name(&path));
            if saved.is_ok() {
                lineup.enlist(persona);
            }
            let (tone, text) = file_dialog::outcome(saved, done);
            workspace.tell(tone, text);
        }
    }
}

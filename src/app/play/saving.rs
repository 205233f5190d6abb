//! Asks where to save a plan, and saves it.

use crate::app::file_dialog::{self, FileDialog};
use crate::level::Plan;
use crate::store;
use crate::ui::{Tone, numbers, words::file_name};
use egui::Context;
use std::path::Path;

#[derive(Default)]
pub struct PlanSaver {
    dialog: Option<FileDialog>,
    plan: Plan,
}

impl PlanSaver {
    pub fn ask(&mut self, title: &str, plan: Plan, suggested: &Path) {
        *self = Self { dialog: Some(FileDialog::save(title, &["ron"], suggested)), plan };
    }

    /// Call on every frame. Returns what to tell the user, once the dialog is answered.
    pub fn show(&mut self, ctx: &Context) -> Option<(Tone, String)> {
        let path = FileDialog::ask(&mut self.dialog, ctx)?;
        let steps = numbers::counted(self.plan.steps.len(), "step");
        let done = format!("Saved {}, with {steps}.", file_name(&path));
        Some(file_dialog::outcome(store::save_plan(&self.plan, &path), done))
    }
}

//! Asks where to save a plan, and saves it.

use crate::app::{bars::file_name, file_dialog::FileDialog};
use crate::format::files::FileKind;
use crate::level::Plan;
use crate::store;
use crate::ui::{Tone, numbers};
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
        let held = store::read(&path).and_then(|source| source.parse(|text| Ok(FileKind::of(text))));
        if let Some(kind) = held.ok().flatten().filter(|&kind| kind != FileKind::Plan) {
            return Some((Tone::Warning, format!("Not saved: {} is a {}, not a plan.", file_name(&path), kind.name())));
        }
        let steps = numbers::counted(self.plan.steps.len(), "step");
        Some(match store::save_plan(&self.plan, &path) {
            Ok(_) => (Tone::Good, format!("Saved {}, with {steps}.", file_name(&path))),
            Err(error) => (Tone::Danger, error.to_string()),
        })
    }
}

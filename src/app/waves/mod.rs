//! The Waves view: their table, the selected wave in time, and all of them in charts.

mod charts;
mod drafting;
mod timeline;

use super::sheet::{Action, Sheet};
use super::{command::Command, form, workspace::Workspace};
use crate::editor::table::{Subject, rows};
use crate::level::Place;
use crate::ui::{self, icons};
use egui::{Align, Layout, Panel, Ui};

pub struct WavesView {
    sheet: Sheet,
    timeline: timeline::Timeline,
    charts: charts::Charts,
    drafting: Option<drafting::Drafting>,
}

impl Default for WavesView {
    fn default() -> Self {
        Self {
            sheet: Sheet::new(Subject::Waves),
            timeline: Default::default(),
            charts: Default::default(),
            drafting: None,
        }
    }
}

impl WavesView {
    pub fn select(&mut self, workspace: &mut Workspace, place: Place) {
        self.sheet.select(workspace, place);
    }

    pub fn act(&mut self, workspace: &mut Workspace, action: Action) {
        self.sheet.act(workspace, action);
    }

    pub fn draft(&mut self, workspace: &Workspace) {
        self.drafting = Some(drafting::Drafting::new(&workspace.level()));
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let current = self.sheet.current(workspace);
        if let Some((place, wave)) = current.zip(current.and_then(rows::wave_of)) {
            form::inspector(ui, |ui| {
                let group = if let Place::Group { group, .. } = place {
                    format!(", group {}", group + 1)
                } else {
                    String::new()
                };
                Sheet::heading(ui, workspace, place, &format!("Wave row {}{group}", wave + 1));
                self.sheet.fields(ui, workspace, place);
            });
            form::lower_pane(ui, 0.38, |ui| {
                let panel = Panel::left("timeline").exact_size((ui.available_width() * 0.42).round()).resizable(false);
                let in_timeline =
                    panel.frame(egui::Frame::NONE).show(ui, |ui| self.timeline.show(ui, workspace, wave, place));
                if let Some(picked) = self.charts.show(ui, workspace, wave).or(in_timeline.inner) {
                    self.sheet.select(workspace, picked);
                }
            });
        }
        form::toolbar(ui, |ui| {
            self.sheet.buttons(ui, workspace);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| Command::DraftWaves.button(ui, workspace));
        });
        if current.is_some() {
            self.sheet.show(ui, workspace, true);
        } else if ui::empty_state(ui, icons::WAVES, "This level has no waves yet.", Some("Draft some")) {
            self.draft(workspace);
        }
        self.sheet.show_dialog(ui, workspace);
        self.drafting.take_if(|drafting| drafting.show(ui, workspace));
    }
}

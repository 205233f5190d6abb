//! The Enemies view: their table, and what it takes to kill each.

use super::looks::{LookEditor, Owner};
use super::range::{Gauge, Range, Wanted};
use super::sheet::{Action, Sheet};
use super::{form, preset::PresetLink, workspace::Workspace};
use crate::editor::table::Subject;
use crate::level::{Place, schedule};
use crate::ui::{self, icons, theme};
use egui::{Align, Layout, Ui};

pub struct EnemiesView {
    enemies: Sheet,
    kills: Sheet,
    kills_are_active: bool,
    /// The wave whose scale the kills are figured for, from 1. 0 for none.
    wave: usize,
    looks: LookEditor,
    gauge: Gauge,
    range: Range,
}

impl Default for EnemiesView {
    fn default() -> Self {
        let (enemies, kills) = (Sheet::new(Subject::Enemies), Sheet::new(Subject::Kills(None)));
        let (looks, gauge, range) = Default::default();
        Self { enemies, kills, kills_are_active: false, wave: 0, looks, gauge, range }
    }
}

impl EnemiesView {
    pub fn select(&mut self, workspace: &mut Workspace, place: Place) {
        self.kills_are_active = false;
        self.enemies.select(workspace, place);
    }

    pub fn act(&mut self, workspace: &mut Workspace, action: Action) {
        self.kills_are_active = false;
        self.enemies.act(workspace, action);
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, link: &mut PresetLink) {
        if let Some(Place::Enemy(enemy)) = self.enemies.current(workspace) {
            form::inspector(ui, |ui| self.inspector(ui, workspace, enemy));
            self.range.follow(&workspace.level(), Place::Enemy(enemy));
            form::lower_pane(ui, 0.48, |ui| self.kill_table(ui, workspace));
        }
        form::toolbar(ui, |ui| {
            self.kills_are_active &= !self.enemies.buttons(ui, workspace);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| link.chip(ui, workspace));
        });
        if self.enemies.current(workspace).is_some() {
            self.kills_are_active &= !self.enemies.show(ui, workspace, !self.kills_are_active);
        } else if ui::empty_state(ui, icons::SKULL, "This roster has no enemies yet.", Some("Add an enemy")) {
            self.act(workspace, Action::Add);
        }
        self.enemies.show_dialog(ui, workspace);
        self.looks.show_dialog(ui, workspace);
    }

    fn kill_table(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let waves = workspace.level().wave_count() as usize;
        self.wave = self.wave.min(waves);
        self.range.beside(ui, workspace, schedule::scale_of(&workspace.level(), self.wave.checked_sub(1)));
        form::toolbar(ui, |ui| {
            ui.label(theme::bold("To kill one"));
            ui.add_space(theme::SPACE_M);
            ui.weak("Hp as in");
            let name = |wave: f64, _| if wave == 0.0 { "the table".into() } else { format!("wave {wave}") };
            let slider = egui::Slider::new(&mut self.wave, 0..=waves).custom_formatter(name);
            ui.add(slider).accessible_name("Wave for the kill table");
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.range.toggle(ui));
        });
        self.kills.set_measured(self.gauge.read(workspace, Wanted::Kills(self.wave.checked_sub(1))));
        self.kills.set_subject(workspace, Subject::Kills(self.wave.checked_sub(1)));
        self.kills_are_active |= self.kills.show(ui, workspace, self.kills_are_active);
    }

    fn inspector(&mut self, ui: &mut Ui, workspace: &mut Workspace, enemy: usize) {
        let place = Place::Enemy(enemy);
        Sheet::heading(ui, workspace, place, workspace.level().preset.enemies[enemy].label());
        self.enemies.fields(ui, workspace, place);
        self.enemies.users(ui, workspace, place);
        ui::section(ui, "Look");
        self.looks.field(ui, workspace, "Enemy", Owner::Row(place));
    }
}

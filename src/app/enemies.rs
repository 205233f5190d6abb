//! The Enemies view: their table, and what it takes to kill each.

use super::looks::{LookEditor, Owner};
use super::sheet::{Action, Sheet};
use super::{form, preset::PresetLink, workspace::Workspace};
use crate::editor::table::Subject;
use crate::level::{Child, Place, limits::Bounds};
use crate::ui::{self, Explained, icons, theme};
use egui::{Align, Layout, Ui};

pub struct EnemiesView {
    enemies: Sheet,
    kills: Sheet,
    kills_are_active: bool,
    /// The wave whose scale the kills are figured for, from 1. 0 for none.
    wave: usize,
    looks: LookEditor,
}

impl Default for EnemiesView {
    fn default() -> Self {
        let (enemies, kills) = (Sheet::new(Subject::Enemies), Sheet::new(Subject::Kills(None)));
        Self { enemies, kills, kills_are_active: false, wave: 0, looks: LookEditor::default() }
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
        form::toolbar(ui, |ui| {
            ui.label(theme::bold("To kill one"));
            ui.add_space(theme::SPACE_M);
            ui.weak("Hp as in");
            let name = |wave: f64, _| if wave == 0.0 { "the table".into() } else { format!("wave {wave}") };
            let slider = egui::Slider::new(&mut self.wave, 0..=waves).custom_formatter(name);
            ui.add(slider).accessible_name("Wave for the kill table");
        });
        self.kills.set_subject(workspace, Subject::Kills(self.wave.checked_sub(1)));
        self.kills_are_active |= self.kills.show(ui, workspace, self.kills_are_active);
    }

    fn inspector(&mut self, ui: &mut Ui, workspace: &mut Workspace, enemy: usize) {
        let place = Place::Enemy(enemy);
        Sheet::heading(ui, workspace, place, workspace.level().preset.enemies[enemy].label());
        self.enemies.fields(ui, workspace, place);
        ui::section(ui, "Splits into");
        ui.push_id(enemy, |ui| children(ui, workspace, enemy));
        ui::section(ui, "Look");
        self.looks.field(ui, workspace, "Enemy", Owner::Row(place));
    }
}

fn children(ui: &mut Ui, workspace: &mut Workspace, parent: usize) {
    let level = workspace.level();
    let enemies = &level.preset.enemies;
    let others: Vec<_> = enemies.iter().map(|enemy| &enemy.id).filter(|id| **id != enemies[parent].id).collect();
    let mut children = enemies[parent].children.clone();
    if children.is_empty() {
        ui::hint(ui, "Children appear where it dies.");
    }
    let mut number = 0;
    children.retain_mut(|child| {
        number += 1;
        let row = ui.horizontal(|ui| {
            let picked = ui::choice(ui, &format!("Child {number}"), &child.enemy, &others);
            child.enemy = picked.map_or(&child.enemy, |index| others[index]).clone();
            ui.allocate_ui(egui::vec2(64.0, theme::ROW_HEIGHT), |ui| {
                let count = ui::number_field(
                    ui,
                    &format!("Count of child {number}"),
                    child.count as f64,
                    form::spec("×", Bounds::COUNT),
                );
                child.count = count.map_or(child.count, |count| count as u64);
            });
            !ui::icon_button(ui, icons::X, &format!("Remove child {number}")).clicked()
        });
        row.inner
    });
    let alone = others.is_empty().then_some("There is no other enemy to split into.");
    let add = ui.unless(alone, |ui| ui::button(ui, icons::PLUS, "Add a child"));
    egui::Popup::menu(&add).show(|ui| {
        egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
            children.extend(
                others.iter().filter(|id| ui.button(**id).clicked()).map(|&id| Child { enemy: id.clone(), count: 2 }),
            );
        });
    });
    if children != enemies[parent].children {
        workspace.edit("Change children", |level| level.preset.enemies[parent].children = children);
    }
}

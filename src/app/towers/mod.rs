//! The Towers view: towers with their upgrades, and abilities.

mod tree;

use super::looks::{LookEditor, Owner};
use super::sheet::{Action, Sheet};
use super::{form, preset::PresetLink, workspace::Workspace};
use crate::editor::{table::Subject, upgrades};
use crate::level::Place;
use crate::ui::{self, icons, theme};
use egui::{Align, Key, Layout, Ui};

/// Whose row the inspector shows, and the keyboard edits.
#[derive(Clone, Copy, PartialEq)]
enum Focus {
    Towers,
    Upgrades,
    Abilities,
}

pub struct TowersView {
    /// In the order of [`Focus`].
    sheets: [Sheet; 3],
    focus: Focus,
    shows_tree: bool,
    tree: tree::Tree,
    looks: LookEditor,
}

impl Default for TowersView {
    fn default() -> Self {
        let sheets = [Subject::Towers, Subject::Upgrades(0), Subject::Abilities].map(Sheet::new);
        Self {
            sheets,
            focus: Focus::Towers,
            shows_tree: true,
            tree: tree::Tree::default(),
            looks: LookEditor::default(),
        }
    }
}

impl TowersView {
    fn sheet(&mut self, focus: Focus) -> &mut Sheet {
        &mut self.sheets[focus as usize]
    }

    pub fn select(&mut self, workspace: &mut Workspace, place: Place) {
        self.focus = match place {
            Place::Upgrade { tower, .. } => {
                self.sheet(Focus::Towers).select(workspace, Place::Tower(tower));
                self.sheet(Focus::Upgrades).set_subject(workspace, Subject::Upgrades(tower));
                Focus::Upgrades
            }
            Place::Ability(_) => Focus::Abilities,
            _ => Focus::Towers,
        };
        self.sheet(self.focus).select(workspace, place);
        self.tree.follows_selection = true;
    }

    pub fn act(&mut self, workspace: &mut Workspace, action: Action) {
        self.sheet(self.focus).act(workspace, action);
    }

    /// The tower whose upgrades are on show.
    fn tower(&mut self, workspace: &mut Workspace) -> Option<usize> {
        let Some(Place::Tower(tower)) = self.sheet(Focus::Towers).current(workspace) else { return None };
        self.sheet(Focus::Upgrades).set_subject(workspace, Subject::Upgrades(tower));
        (self.focus != Focus::Abilities).then_some(tower)
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, link: &mut PresetLink) {
        let tower = self.tower(workspace);
        if self.focus == Focus::Upgrades
            && (tower.is_none() || self.sheet(Focus::Upgrades).current(workspace).is_none())
        {
            self.focus = Focus::Towers;
        }
        if let Some(place) = self.sheet(self.focus).current(workspace) {
            form::inspector(ui, |ui| self.inspector(ui, workspace, place));
        }
        if let Some(tower) = tower {
            form::lower_pane(ui, 0.54, |ui| self.upgrades(ui, workspace, tower));
        }
        let mut upper = if self.focus == Focus::Abilities { Focus::Abilities } else { Focus::Towers };
        form::toolbar(ui, |ui| {
            let has_switched =
                ui::segmented(ui, &mut upper, &[(Focus::Towers, "Tower list"), (Focus::Abilities, "Abilities")]);
            ui.add_space(theme::SPACE_S);
            if self.sheet(upper).buttons(ui, workspace) || has_switched {
                self.focus = upper;
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| link.chip(ui, workspace));
        });
        let (is_active, sheet) = (self.focus == upper, self.sheet(upper));
        let (icon, sentence, action) = match upper {
            Focus::Abilities => (icons::ZAP, "This roster has no abilities yet.", "Add an ability"),
            _ => (icons::CASTLE, "This roster has no towers yet.", "Add a tower"),
        };
        if sheet.current(workspace).is_none() {
            if ui::empty_state(ui, icon, sentence, Some(action)) {
                sheet.act(workspace, Action::Add);
            }
        } else if sheet.show(ui, workspace, is_active) {
            self.focus = upper;
        }
        self.sheets.iter_mut().for_each(|sheet| sheet.show_dialog(ui, workspace));
        self.looks.show_dialog(ui, workspace);
    }

    fn upgrades(&mut self, ui: &mut Ui, workspace: &mut Workspace, tower: usize) {
        form::toolbar(ui, |ui| {
            ui::segmented(ui, &mut self.shows_tree, &[(true, "Upgrade tree"), (false, "Upgrade table")]);
            ui.add_space(theme::SPACE_S);
            if self.shows_tree {
                ui.add(egui::Label::new(egui::RichText::new(tree::HELP).size(12.0).weak()).truncate());
            } else if self.sheet(Focus::Upgrades).buttons(ui, workspace) {
                self.focus = Focus::Upgrades;
            }
        });
        let (is_active, selected) = (self.focus == Focus::Upgrades, self.sheet(Focus::Upgrades).current(workspace));
        if !self.shows_tree {
            if self.sheet(Focus::Upgrades).show(ui, workspace, is_active) {
                self.focus = Focus::Upgrades;
            }
            return;
        }
        let selected = selected.filter(|_| is_active).unwrap_or(Place::Tower(tower));
        let is_free = !ui.text_edit_focused() && !ui::has_dialog(ui);
        let deletes = is_active && is_free && ui.input(|input| input.key_pressed(Key::Delete));
        match self.tree.show(ui, workspace, tower, selected).or(deletes.then_some(tree::Wish::Delete(selected))) {
            Some(tree::Wish::Select(place)) => self.select(workspace, place),
            Some(tree::Wish::Delete(place)) => {
                self.select(workspace, place);
                self.sheet(Focus::Upgrades).delete(workspace, vec![place]);
            }
            None => {}
        }
    }

    fn inspector(&mut self, ui: &mut Ui, workspace: &mut Workspace, place: Place) {
        let level = workspace.level();
        let (title, ban) = match place {
            Place::Tower(tower) => (level.preset.towers[tower].label(), level.preset.towers[tower].id.clone()),
            Place::Ability(index) => (level.preset.abilities[index].label(), level.preset.abilities[index].id.clone()),
            Place::Upgrade { tower, upgrade } => {
                let (tower, upgrade) = (&level.preset.towers[tower], &level.preset.towers[tower].upgrades[upgrade]);
                (upgrade.label(), format!("{}.{}", tower.id, upgrade.id))
            }
            _ => return,
        };
        Sheet::heading(ui, workspace, place, title);
        self.sheet(self.focus).fields(ui, workspace, place);
        if let Place::Upgrade { tower, upgrade } = place {
            exclusions(ui, workspace, tower, upgrade);
        }
        if self.focus != Focus::Abilities {
            ui::section(ui, "Look");
            self.looks.field(ui, workspace, "Tower", Owner::Row(place));
            self.looks.field(ui, workspace, "Shot", Owner::ShotOf(place));
        }
        ui::section(ui, "In this level");
        let mut is_offered = !level.is_banned(&ban);
        if ui.checkbox(&mut is_offered, "On offer").on_hover_text("A ban holds for this level alone.").changed() {
            workspace.edit("Change bans", |level| crate::editor::ids::set_banned(level, &ban, !is_offered));
        }
    }
}

fn exclusions(ui: &mut Ui, workspace: &mut Workspace, tower_index: usize, upgrade: usize) {
    let level = workspace.level();
    let tower = &level.preset.towers[tower_index];
    let lineage = tower.lineage(upgrade);
    let is_unrelated = |other: usize| !lineage.contains(other) && !tower.lineage(other).contains(upgrade);
    let candidates =
        (0..tower.upgrades.len()).filter(|&it| is_unrelated(it) || upgrades::are_exclusive(tower, upgrade, it));
    let unknown: Vec<_> =
        tower.upgrades[upgrade].excludes.iter().filter(|id| tower.upgrade_index(id).is_none()).collect();
    let candidates: Vec<_> = candidates.collect();
    if !candidates.is_empty() || !unknown.is_empty() {
        ui::section(ui, "Cannot be bought with");
    }
    for other in candidates {
        let (mut exclusive, label) = (upgrades::are_exclusive(tower, upgrade, other), tower.upgrades[other].label());
        if ui.checkbox(&mut exclusive, label).accessible_name(format!("Excludes {label}")).changed() {
            let change = |level: &mut crate::level::Level| {
                upgrades::set_exclusive(&mut level.preset.towers[tower_index], upgrade, other, exclusive)
            };
            workspace.try_edit("Change exclusion", change);
        }
    }
    for id in unknown {
        if ui.checkbox(&mut true, format!("{id} (unknown)")).changed() {
            workspace.edit("Change exclusion", |it| {
                it.preset.towers[tower_index].upgrades[upgrade].excludes.retain(|it| it != id)
            });
        }
    }
}

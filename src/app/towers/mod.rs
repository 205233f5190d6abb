//! The Towers view: the player's side of the roster, with the skills and effects that both sides use.

mod tree;

use super::looks::{LookEditor, Owner};
use super::range::{Gauge, Range, Wanted};
use super::sheet::{Action, Sheet};
use super::{form, preset::PresetLink, workspace::Workspace};
use crate::editor::derived::Measured;
use crate::editor::{ids, table::Subject, upgrades};
use crate::level::{Place, Scale};
use crate::ui::{self, icons, theme};
use egui::{Align, Key, Layout, Ui};

/// One of the tables that share the upper pane.
struct Page {
    subject: Subject,
    title: &'static str,
    icon: &'static str,
    /// What it says while it has no rows, and its button then.
    empty: [&'static str; 2],
}

const PAGES: [Page; 5] = [
    Page {
        subject: Subject::Towers,
        title: "Tower list",
        icon: icons::CASTLE,
        empty: ["This roster has no towers yet.", "Add a tower"],
    },
    Page {
        subject: Subject::Abilities,
        title: "Abilities",
        icon: icons::ZAP,
        empty: ["This roster has no abilities yet.", "Add an ability"],
    },
    Page {
        subject: Subject::Allies,
        title: "Allies",
        icon: icons::FLAG,
        empty: ["Allies are soldiers, heroes and mines. This roster has none yet.", "Add an ally"],
    },
    Page {
        subject: Subject::Skills,
        title: "Skills",
        icon: icons::BOMB,
        empty: ["A skill is a second attack, a heal or a harvest. This roster has none yet.", "Add a skill"],
    },
    Page {
        subject: Subject::Effects,
        title: "Effects",
        icon: icons::SNOWFLAKE,
        empty: [
            "An effect is a stun, a poison or a blessing that wears off. This roster has none yet.",
            "Add an effect",
        ],
    },
];

pub struct TowersView {
    /// In the order of [`PAGES`].
    sheets: [Sheet; PAGES.len()],
    page: usize,
    /// Those of the selected tower or ally.
    upgrades: Sheet,
    /// Whether the inspector shows an upgrade, and the keyboard edits it.
    is_in_upgrades: bool,
    shows_tree: bool,
    tree: tree::Tree,
    looks: LookEditor,
    gauge: Gauge,
    range: Range,
}

impl Default for TowersView {
    fn default() -> Self {
        let (sheets, upgrades) = (PAGES.map(|page| Sheet::new(page.subject)), Sheet::new(Subject::Upgrades(0)));
        let (tree, looks, gauge, range) = Default::default();
        Self { sheets, page: 0, upgrades, is_in_upgrades: false, shows_tree: true, tree, looks, gauge, range }
    }
}

impl TowersView {
    fn active(&mut self) -> &mut Sheet {
        if self.is_in_upgrades { &mut self.upgrades } else { &mut self.sheets[self.page] }
    }

    pub fn select(&mut self, workspace: &mut Workspace, place: Place) {
        let row = place.owner().unwrap_or(place);
        let subject = match row {
            Place::Ability(_) => Subject::Abilities,
            Place::Ally(_) => Subject::Allies,
            Place::Skill(_) => Subject::Skills,
            Place::Effect(_) => Subject::Effects,
            _ => Subject::Towers,
        };
        self.page = PAGES.iter().position(|page| page.subject == subject).unwrap_or_default();
        self.sheets[self.page].select(workspace, row);
        self.is_in_upgrades = self.owner(workspace).is_some() && row != place;
        if self.is_in_upgrades {
            self.upgrades.select(workspace, place);
        }
        self.tree.follows_selection = true;
    }

    pub fn act(&mut self, workspace: &mut Workspace, action: Action) {
        self.active().act(workspace, action);
    }

    /// The tower or ally whose upgrades are on show.
    fn owner(&mut self, workspace: &mut Workspace) -> Option<Place> {
        let owner = self.sheets[self.page].current(workspace)?;
        let subject = match owner {
            Place::Tower(tower) => Subject::Upgrades(tower),
            Place::Ally(ally) => Subject::AllyUpgrades(ally),
            _ => return None,
        };
        self.upgrades.set_subject(workspace, subject);
        Some(owner)
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, link: &mut PresetLink) {
        let measured = std::sync::Arc::clone(self.gauge.read(workspace, Wanted::Dps));
        self.sheets.iter_mut().chain([&mut self.upgrades]).for_each(|sheet| sheet.set_measured(&measured));
        let owner = self.owner(workspace);
        self.is_in_upgrades &= owner.is_some() && self.upgrades.current(workspace).is_some();
        let current = self.active().current(workspace);
        if let Some(place) = current {
            self.range.follow(&workspace.level(), place);
            form::inspector(ui, |ui| self.inspector(ui, workspace, place));
        }
        if let Some(owner) = owner {
            form::lower_pane(ui, 0.54, |ui| self.upgrades(ui, workspace, owner, &measured));
        } else if matches!(current, Some(Place::Skill(_) | Place::Effect(_))) {
            form::lower_pane(ui, 0.54, |ui| self.range.show(ui, workspace, Scale::default()));
        }
        form::toolbar(ui, |ui| {
            let titles: Vec<_> = PAGES.iter().map(|page| page.title).enumerate().collect();
            self.is_in_upgrades &= !ui::segmented(ui, &mut self.page, &titles);
            ui.add_space(theme::SPACE_S);
            self.is_in_upgrades &= !self.sheets[self.page].buttons(ui, workspace);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| link.chip(ui, workspace));
        });
        let (Page { icon, empty: [sentence, action], .. }, sheet) = (&PAGES[self.page], &mut self.sheets[self.page]);
        if sheet.current(workspace).is_some() {
            self.is_in_upgrades &= !sheet.show(ui, workspace, !self.is_in_upgrades);
        } else if ui::empty_state(ui, icon, sentence, Some(action)) {
            sheet.act(workspace, Action::Add);
        }
        self.sheets.iter_mut().chain([&mut self.upgrades]).for_each(|sheet| sheet.show_dialog(ui, workspace));
        self.looks.show_dialog(ui, workspace);
    }

    fn upgrades(&mut self, ui: &mut Ui, workspace: &mut Workspace, owner: Place, measured: &Measured) {
        self.range.beside(ui, workspace, Scale::default());
        let is_tower = matches!(owner, Place::Tower(_));
        form::toolbar(ui, |ui| {
            if is_tower {
                ui::segmented(ui, &mut self.shows_tree, &[(true, "Upgrade tree"), (false, "Upgrade table")]);
            } else {
                ui.label(theme::bold("Earned with kills"));
            }
            ui.add_space(theme::SPACE_S);
            let shows_tree = self.shows_tree && is_tower;
            self.is_in_upgrades |= !shows_tree && self.upgrades.buttons(ui, workspace);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.range.toggle(ui);
                let help = egui::RichText::new(if shows_tree { tree::HELP } else { "" }).size(12.0).weak();
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(egui::Label::new(help).truncate()));
            });
        });
        let (is_active, selected) = (self.is_in_upgrades, self.upgrades.current(workspace));
        if !is_tower && selected.is_none() {
            ui::empty_state(ui, icons::TROPHY, "This ally stays as it is, however many it kills.", None);
            return;
        }
        let (Place::Tower(tower), true) = (owner, self.shows_tree) else {
            return self.is_in_upgrades |= self.upgrades.show(ui, workspace, is_active);
        };
        let selected = selected.filter(|_| is_active).unwrap_or(owner);
        let is_free = !ui.text_edit_focused() && !ui::has_dialog(ui);
        let deletes = is_active && is_free && ui.input(|input| input.key_pressed(Key::Delete));
        let wish = self.tree.show(ui, workspace, tower, selected, measured);
        match wish.or(deletes.then_some(tree::Wish::Delete(selected))) {
            Some(tree::Wish::Select(place)) => self.select(workspace, place),
            Some(tree::Wish::Delete(place)) => {
                self.select(workspace, place);
                self.upgrades.delete(workspace, vec![place]);
            }
            None => {}
        }
    }

    fn inspector(&mut self, ui: &mut Ui, workspace: &mut Workspace, place: Place) {
        let level = workspace.level();
        Sheet::heading(ui, workspace, place, ids::label_of(&level, place).unwrap_or_default());
        self.active().fields(ui, workspace, place);
        match place {
            Place::Upgrade { tower, upgrade } => exclusions(ui, workspace, tower, upgrade),
            Place::Ally(_) | Place::Skill(_) | Place::Effect(_) => self.active().users(ui, workspace, place),
            _ => {}
        }
        if let body @ (Place::Tower(_) | Place::Ally(_)) = place.owner().unwrap_or(place) {
            ui::section(ui, "Look");
            self.looks.field(
                ui,
                workspace,
                if matches!(body, Place::Ally(_)) { "Ally" } else { "Tower" },
                Owner::Row(place),
            );
            self.looks.field(ui, workspace, "Shot", Owner::ShotOf(place));
        }
        if let Some(ban) = ids::ban_of(&level, place).filter(|_| !matches!(place, Place::Ally(_))) {
            ui::section(ui, "In this level");
            let mut is_offered = !level.is_banned(&ban);
            if ui.checkbox(&mut is_offered, "On offer").on_hover_text("A ban holds for this level alone.").changed() {
                workspace.edit("Change bans", |level| ids::set_banned(level, &ban, !is_offered));
            }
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

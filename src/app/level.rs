//! The Level view: what belongs to no table.

use super::looks::{LookEditor, Owner};
use super::{custom, form, preset::PresetLink, workspace::Workspace};
use crate::editor::{ids, table::title_of};
use crate::level::{FORMAT_VERSION, Level, Pacing, Place, Tile, fields::Declared};
use crate::ui::{self, icons, theme};
use egui::{Frame, RichText, ScrollArea, Ui};

const COLUMN_WIDTH: f32 = 330.0;

#[derive(Clone, Copy)]
enum Card {
    About,
    Economy,
    Waves,
    Roster,
    Offer,
    Tiles,
}

#[derive(Default)]
pub struct LevelView {
    looks: LookEditor,
    /// The newest version of the format whose fields are on show. It never goes down, so that none vanishes in use.
    version: u32,
    seen_revision: u64,
}

impl LevelView {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, link: &mut PresetLink) {
        use Card::*;
        if std::mem::replace(&mut self.seen_revision, workspace.revision()) != workspace.revision() {
            let level = workspace.level();
            self.version = self.version.max(level.own_version()).max(level.preset.version());
        }
        let columns: &[&[Card]] = match (ui.available_width() / COLUMN_WIDTH) as usize {
            ..2 => &[&[About, Economy, Waves, Roster, Offer, Tiles]],
            2 => &[&[About, Economy, Roster], &[Waves, Offer, Tiles]],
            _ => &[&[About, Economy], &[Waves, Tiles], &[Roster, Offer]],
        };
        let margin = ((ui.available_width() - 1320.0) / 2.0).clamp(theme::SPACE_L, 127.0);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            Frame::new().inner_margin(egui::vec2(margin, theme::SPACE_S)).show(ui, |ui| {
                ui.spacing_mut().item_spacing.x = theme::SPACE_M;
                ui.columns(columns.len(), |uis| {
                    for (ui, cards) in uis.iter_mut().zip(columns) {
                        ui.spacing_mut().item_spacing.x = theme::SPACE_S;
                        for (index, &card) in cards.iter().enumerate() {
                            ui.add_space(if index == 0 { 0.0 } else { theme::SPACE_S });
                            ui.push_id(card as u8, |ui| ui::card(ui, |ui| self.card(ui, workspace, link, card)));
                        }
                    }
                });
            });
        });
        self.looks.show_dialog(ui, workspace);
    }

    fn card(&mut self, ui: &mut Ui, workspace: &mut Workspace, link: &mut PresetLink, card: Card) {
        let level = workspace.level();
        match card {
            Card::About => {
                ui::section(ui, "Level");
                about(ui, workspace, "Level", (&level.name, &level.notes), |it| (&mut it.name, &mut it.notes));
                custom::fields(ui, workspace, Place::Level);
            }
            Card::Economy => {
                ui::section(ui, "Economy");
                form::numbers_up_to(ui, workspace, self.version, "economy", &level.economy, |level| &mut level.economy);
                let (mut selling, help) = (level.economy.selling, "Whether the player may sell towers.");
                if form::field(ui, workspace, "Selling", help, |ui| ui.checkbox(&mut selling, "Allowed").changed()) {
                    workspace.edit("Change selling", |level| level.economy.selling = selling);
                }
                if self.version > 1 {
                    let (mut sealing, help) =
                        (level.sealing, Level::TYPE.field("sealing").map_or("", |field| field.help));
                    if form::field(ui, workspace, "Sealing", help, |ui| {
                        ui.checkbox(&mut sealing, "Walls may close a maze").changed()
                    }) {
                        workspace.edit("Change sealing", |level| level.sealing = sealing);
                    }
                }
            }
            Card::Waves => {
                waves(ui, workspace, &level, self.version);
                let help = "Growth in a straight line, factors on armor and damage, repairs, and walling a maze off.";
                if self.version < FORMAT_VERSION
                    && ui::button(ui, icons::PLUS, "More rules").on_hover_text(help).clicked()
                {
                    self.version = FORMAT_VERSION;
                }
            }
            Card::Roster => {
                let preset = &level.preset;
                ui::section(ui, "Roster");
                link.summary(ui, workspace);
                ui.add_space(theme::SPACE_XS);
                about(ui, workspace, "Roster", (&preset.name, &preset.notes), |it| {
                    (&mut it.preset.name, &mut it.preset.notes)
                });
                form::numbers(ui, workspace, "roster", preset, |level| &mut level.preset);
            }
            Card::Offer => offer(ui, workspace, &level),
            Card::Tiles => {
                ui::section(ui, "Tile looks");
                for tile in Tile::ALL {
                    self.looks.field(ui, workspace, &title_of(tile.name()), Owner::Tile(tile));
                }
                self.looks.map_fields(ui, workspace);
            }
        }
    }
}

fn about(
    ui: &mut Ui,
    workspace: &mut Workspace,
    owner: &str,
    (name, notes): (&str, &str),
    find: fn(&mut Level) -> (&mut String, &mut String),
) {
    let label = format!("{owner} name");
    if let Some(name) = form::field(ui, workspace, "Name", "The name that people see.", |ui| {
        ui::text_field(ui, &label, name, "Untitled")
    }) {
        workspace.edit("Rename", |level| *find(level).0 = name);
    }
    let label = format!("{owner} notes");
    if let Some(notes) =
        form::field(ui, workspace, "Notes", "Free text, which saving keeps.", |ui| ui::notes_field(ui, &label, notes))
    {
        workspace.edit("Change notes", |level| *find(level).1 = notes);
    }
}

fn waves(ui: &mut Ui, workspace: &mut Workspace, level: &Level, version: u32) {
    ui::section(ui, "Waves");
    let (mut pacing, options) = (
        level.pacing,
        [(Pacing::AfterClear, "After clear"), (Pacing::AfterSpawn, "After spawn"), (Pacing::Timed, "Timed")],
    );
    let help =
        "The next countdown starts when a wave is cleared, when its last enemy appears, or as soon as it starts.";
    if form::field(ui, workspace, "Pacing", help, |ui| ui::segmented(ui, &mut pacing, &options)) {
        workspace.edit("Change pacing", |level| level.pacing = pacing);
    }
    ui::section(ui, "Scale");
    ui::hint(ui, "Factors on every wave.");
    form::numbers_up_to(ui, workspace, version, "scale", &level.scale, |level| &mut level.scale);
    ui::section(ui, "Growth");
    ui::hint(ui, "Factors that compound from each wave to the next.");
    form::numbers_up_to(ui, workspace, version, "growth", &level.growth, |level| &mut level.growth);
    if version > 1 {
        ui::section(ui, "Increase");
        ui::hint(ui, "What each wave adds, in a straight line.");
        form::numbers(ui, workspace, "increase", &level.increase, |level| &mut level.increase);
    }
}

fn offer(ui: &mut Ui, workspace: &mut Workspace, level: &Level) {
    ui::section(ui, "On offer");
    ui::hint(ui, "Click to ban something in this level alone.");
    let mut toggle = |ui: &mut Ui, id: &str, label: RichText| {
        let is_banned = level.is_banned(id);
        let label = if is_banned { label.strikethrough().color(ui::tokens(ui).danger) } else { label };
        let button = ui.add(egui::Button::new(label).frame_when_inactive(!is_banned));
        if button.accessible_name(format!("{} {id}", if is_banned { "Offer" } else { "Ban" })).clicked() {
            workspace.edit("Change bans", |level| ids::set_banned(level, id, !is_banned));
        }
    };
    ui.spacing_mut().item_spacing.x = theme::SPACE_XS;
    for tower in &level.preset.towers {
        ui.horizontal_wrapped(|ui| {
            toggle(ui, &tower.id, theme::bold(tower.label()));
            for upgrade in tower.upgrades.iter().filter(|_| !level.is_banned(&tower.id)) {
                toggle(ui, &format!("{}.{}", tower.id, upgrade.id), RichText::new(upgrade.label()).size(12.0));
            }
        });
    }
    for ally in level.preset.allies.iter().filter(|ally| !ally.upgrades.is_empty()) {
        ui.horizontal_wrapped(|ui| {
            ui.weak(ally.label());
            for upgrade in &ally.upgrades {
                toggle(ui, &format!("{}.{}", ally.id, upgrade.id), RichText::new(upgrade.label()).size(12.0));
            }
        });
    }
    let known: std::collections::HashSet<_> = level.preset.bannable_ids().into_iter().collect();
    ui.horizontal_wrapped(|ui| {
        level.preset.abilities.iter().for_each(|ability| toggle(ui, &ability.id, theme::bold(ability.label())));
        level.banned.iter().filter(|ban| !known.contains(*ban)).take(50).for_each(|ban| toggle(ui, ban, ban.into()));
    });
}

//! Choosing a colour, a shape, a sprite or a backdrop.

use super::canvas::{Figure, PALETTE, SHAPES, shade};
use super::{file_dialog::FileDialog, form, workspace::Workspace};
use crate::level::{Level, Look, Place, Shape, Tile, UpgradeSet};
use crate::store::links;
use crate::ui::words::file_name;
use crate::ui::{self, icons, theme, tokens};
use egui::{Button, Color32, Context, Popup, PopupCloseBehavior, Response, Role, Sense, Ui, Vec2, WidgetInfo};

/// Whose look it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Owner {
    /// A tower, an ally, an upgrade of either, or an enemy.
    Row(Place),
    ShotOf(Place),
    Tile(Tile),
}

impl Owner {
    fn look(self, level: &Level) -> Option<&Look> {
        let preset = &level.preset;
        let upgrade = |tower: usize, upgrade: usize| preset.towers.get(tower)?.upgrades.get(upgrade);
        match self {
            Self::Row(Place::Tower(tower)) => Some(&preset.towers.get(tower)?.look),
            Self::ShotOf(Place::Tower(tower)) => Some(&preset.towers.get(tower)?.shot_look),
            Self::Row(Place::Upgrade { tower, upgrade: index }) => Some(&upgrade(tower, index)?.look),
            Self::ShotOf(Place::Upgrade { tower, upgrade: index }) => Some(&upgrade(tower, index)?.shot_look),
            Self::Row(Place::Ally(ally)) => Some(&preset.allies.get(ally)?.look),
            Self::ShotOf(Place::Ally(ally)) => Some(&preset.allies.get(ally)?.shot_look),
            Self::Row(Place::AllyUpgrade { ally, upgrade }) => {
                Some(&preset.allies.get(ally)?.upgrades.get(upgrade)?.look)
            }
            Self::ShotOf(Place::AllyUpgrade { ally, upgrade }) => {
                Some(&preset.allies.get(ally)?.upgrades.get(upgrade)?.shot_look)
            }
            Self::Row(Place::Enemy(enemy)) => Some(&preset.enemies.get(enemy)?.look),
            Self::Tile(tile) => Some(level.tile_looks.of(tile)),
            _ => None,
        }
    }

    fn change(self, workspace: &mut Workspace, change: impl FnOnce(&mut Look)) {
        let Some(mut look) = self.look(&workspace.level()).cloned() else { return };
        change(&mut look);
        workspace.edit("Change look", |level| {
            let (towers, allies) = (&mut level.preset.towers, &mut level.preset.allies);
            match self {
                Self::Row(Place::Tower(tower)) => towers[tower].look = look,
                Self::ShotOf(Place::Tower(tower)) => towers[tower].shot_look = look,
                Self::Row(Place::Upgrade { tower, upgrade }) => towers[tower].upgrades[upgrade].look = look,
                Self::ShotOf(Place::Upgrade { tower, upgrade }) => towers[tower].upgrades[upgrade].shot_look = look,
                Self::Row(Place::Ally(ally)) => allies[ally].look = look,
                Self::ShotOf(Place::Ally(ally)) => allies[ally].shot_look = look,
                Self::Row(Place::AllyUpgrade { ally, upgrade }) => allies[ally].upgrades[upgrade].look = look,
                Self::ShotOf(Place::AllyUpgrade { ally, upgrade }) => allies[ally].upgrades[upgrade].shot_look = look,
                Self::Row(Place::Enemy(enemy)) => level.preset.enemies[enemy].look = look,
                Self::Tile(tile) => *level.tile_looks.of_mut(tile) = look,
                _ => {}
            }
        });
    }

    /// How it is drawn now.
    pub fn figure(self, workspace: &mut Workspace) -> Option<Figure> {
        let (level, art) = (workspace.level(), workspace.art());
        self.look(&level)?;
        let (preset, is_shot) = (&level.preset, matches!(self, Self::ShotOf(_)));
        let tower = |kind, owned| if is_shot { art.shot(kind, owned) } else { art.tower(kind, owned) };
        let ally = |kind, owned| if is_shot { art.ally_shot(kind, owned) } else { art.ally(kind, owned) };
        Some(match self {
            Self::Tile(tile) => art.tile(tile).clone(),
            Self::Row(place) | Self::ShotOf(place) => match place {
                Place::Enemy(enemy) => art.enemy(enemy).clone(),
                Place::Tower(kind) => tower(kind, UpgradeSet::NONE),
                Place::Upgrade { tower: kind, upgrade } => tower(kind, preset.towers[kind].lineage(upgrade)),
                Place::Ally(kind) => ally(kind, UpgradeSet::NONE),
                Place::AllyUpgrade { ally: kind, upgrade } => {
                    ally(kind, preset.allies[kind].as_tower().lineage(upgrade))
                }
                _ => return None,
            },
        })
    }
}

#[derive(Default)]
pub struct LookEditor {
    dialog: Option<FileDialog>,
    /// Whom the dialog's sprite is for. `None` for the backdrop.
    owner: Option<Owner>,
}

impl LookEditor {
    /// A row that shows the look, and opens its choices.
    pub fn field(&mut self, ui: &mut Ui, workspace: &mut Workspace, label: &str, owner: Owner) {
        let Some((look, figure)) = owner.look(&workspace.level()).cloned().zip(owner.figure(workspace)) else { return };
        let summary = match &look {
            _ if look == Look::default() => "Automatic".into(),
            Look { sprite, .. } if !sprite.is_empty() => file_name(sprite.as_ref()),
            Look { shape: Shape::Auto, color, .. } => color.clone(),
            Look { shape, .. } => format!("{shape:?}"),
        };
        let help = "A colour and a shape, or a PNG sprite. Looks never change a game.";
        let button = form::field(ui, workspace, label, help, |ui| {
            let size = egui::vec2(ui.available_width().min(136.0), theme::ROW_HEIGHT);
            let button = ui.add_sized(size, Button::new(("", summary, egui::Atom::grow())).gap(20.0).truncate());
            figure.paint(ui.painter(), button.rect.left_center() + egui::vec2(15.0, 0.0), 6.5);
            button.accessible_name(format!("{label} look"))
        });
        Popup::from_toggle_button_response(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(
            |ui| {
                ui.set_width(264.0);
                ui.spacing_mut().item_spacing = Vec2::splat(theme::SPACE_XS);
                colors(ui, workspace, owner, &figure);
                if !matches!(owner, Owner::Tile(_)) {
                    ui.horizontal(|ui| {
                        for shape in SHAPES {
                            let option = Figure { shape, sprite: None, ..figure.clone() };
                            if swatch(ui, &format!("{shape:?}"), &option, 34.0, look.shape == shape).clicked() {
                                owner.change(workspace, |look| look.shape = shape);
                            }
                        }
                    });
                }
                ui.horizontal(|ui| {
                    if ui::button(ui, icons::IMAGE, "Sprite…").clicked() {
                        self.dialog = Some(FileDialog::open("Choose a sprite", &["png"], workspace.folder()));
                        self.owner = Some(owner);
                        ui.close();
                    }
                    if !look.sprite.is_empty() && ui::icon_button(ui, icons::X, "Remove the sprite").clicked() {
                        owner.change(workspace, |look| look.sprite.clear());
                    }
                    if ui.button("Automatic").clicked() {
                        owner.change(workspace, |look| *look = Look::default());
                    }
                });
            },
        );
    }

    /// The rows for how the map as a whole is drawn.
    pub fn map_fields(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let level = workspace.level();
        let (mut pads, help) =
            (level.pads, "For a level of fixed plots: grass is drawn as pads, and rock as open ground.");
        if form::field(ui, workspace, "Plots", help, |ui| ui.checkbox(&mut pads, "Draw as pads")).changed() {
            workspace.edit("Change look", |level| level.pads = pads);
        }
        let help = "A PNG that is stretched over the map, in place of the drawn tiles. It never changes a game.";
        let (is_chosen, is_removed) = form::field(ui, workspace, "Backdrop", help, |ui| {
            ui.spacing_mut().item_spacing.x = theme::SPACE_XS;
            let choose = match level.backdrop.is_empty() {
                true => ui::button(ui, icons::IMAGE, "Choose…"),
                false => ui::button(ui, icons::IMAGE, "Change…").on_hover_text(&level.backdrop),
            };
            let remove = (!level.backdrop.is_empty()).then(|| ui::icon_button(ui, icons::X, "Remove the backdrop"));
            (choose.accessible_name("Choose a backdrop").clicked(), remove.is_some_and(|button| button.clicked()))
        });
        if is_chosen {
            (self.dialog, self.owner) =
                (Some(FileDialog::open("Choose a backdrop", &["png"], workspace.folder())), None);
        } else if is_removed {
            workspace.edit("Remove backdrop", |level| (level.backdrop, level.backdrop_corners) = Default::default());
        }
        let help = "The picture has moved or flipped with the map. This lays it just over the map again.";
        let refit = |ui: &mut Ui| ui::button(ui, icons::ROTATE_CCW, "Refit").on_hover_text(help);
        if !level.backdrop_corners.is_empty() && ui::property(ui, "", "", refit).clicked() {
            workspace.edit("Stretch backdrop", |level| level.backdrop_corners.clear());
        }
    }

    /// Call on every frame of the view.
    pub fn show_dialog(&mut self, ctx: &Context, workspace: &mut Workspace) {
        let Some(path) = FileDialog::ask(&mut self.dialog, ctx) else { return };
        let link = links::between(workspace.document.anchor(), &path);
        match self.owner {
            Some(owner) => owner.change(workspace, |look| look.sprite = link),
            None => _ = workspace.edit("Change backdrop", |it| (it.backdrop, it.backdrop_corners) = (link, Vec::new())),
        }
    }
}

fn colors(ui: &mut Ui, workspace: &mut Workspace, owner: Owner, figure: &Figure) {
    let text = |color: Color32| format!("#{:02x}{:02x}{:02x}", color.r(), color.g(), color.b());
    let mut chosen = None;
    for amount in [0.45, 0.0, -0.3, -0.55] {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            for color in PALETTE.map(|color| shade(color, amount)) {
                let option = Figure { color, shape: Shape::Square, sprite: None };
                if swatch(ui, &text(color), &option, 22.0, color == figure.color).clicked() {
                    chosen = Some(text(color));
                }
            }
        });
    }
    let typed = ui::property(ui, "Colour", "Any colour, as #rrggbb.", |ui| {
        ui::text_field(ui, "Colour code", &text(figure.color), "")
    });
    let typed = typed.map(|code| format!("#{}", code.trim().trim_start_matches('#').to_lowercase()));
    if let Some(code) = chosen.or(typed) {
        owner.change(workspace, |look| look.color = code);
    }
}

fn swatch(ui: &mut Ui, name: &str, figure: &Figure, width: f32, selected: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(egui::vec2(width, theme::ROW_HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, selected, name));
    if selected || response.hovered() {
        ui.painter().rect_filled(rect, theme::RADIUS, if selected { tokens(ui).selection } else { tokens(ui).control });
    }
    figure.paint(ui.painter(), rect.center(), 9.0);
    response
}

//! Choosing a colour, a shape or a sprite.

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
    /// A tower, an upgrade or an enemy.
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
            Self::Row(Place::Enemy(enemy)) => Some(&preset.enemies.get(enemy)?.look),
            Self::Tile(tile) => Some(level.tile_looks.of(tile)),
            _ => None,
        }
    }

    fn change(self, workspace: &mut Workspace, change: impl FnOnce(&mut Look)) {
        let Some(mut look) = self.look(&workspace.level()).cloned() else { return };
        change(&mut look);
        workspace.edit("Change look", |level| {
            let towers = &mut level.preset.towers;
            match self {
                Self::Row(Place::Tower(tower)) => towers[tower].look = look,
                Self::ShotOf(Place::Tower(tower)) => towers[tower].shot_look = look,
                Self::Row(Place::Upgrade { tower, upgrade }) => towers[tower].upgrades[upgrade].look = look,
                Self::ShotOf(Place::Upgrade { tower, upgrade }) => towers[tower].upgrades[upgrade].shot_look = look,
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
        let (tower, bought) = match self {
            Self::Tile(tile) => return Some(art.tile(tile).clone()),
            Self::Row(place) | Self::ShotOf(place) => match place {
                Place::Enemy(enemy) => return Some(art.enemy(enemy).clone()),
                Place::Upgrade { tower, upgrade } => (tower, level.preset.towers[tower].lineage(upgrade)),
                Place::Tower(tower) => (tower, UpgradeSet::NONE),
                _ => return None,
            },
        };
        Some(if matches!(self, Self::ShotOf(_)) { art.shot(tower, bought) } else { art.tower(tower, bought) })
    }
}

#[derive(Default)]
pub struct LookEditor {
    dialog: Option<FileDialog>,
    /// Whom the dialog's sprite is for.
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

    /// Call on every frame of the view.
    pub fn show_dialog(&mut self, ctx: &Context, workspace: &mut Workspace) {
        if let Some((path, owner)) = FileDialog::ask(&mut self.dialog, ctx).zip(self.owner) {
            let link = links::between(workspace.document.anchor(), &path);
            owner.change(workspace, |look| look.sprite = link);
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

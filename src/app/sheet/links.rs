//! Picking the rows that a cell names, and going to them.

use crate::app::{form, workspace::Workspace};
use crate::editor::table::{Column, Form, Link, Subject};
use crate::editor::{ids, naming, recipes, sentence};
use crate::level::{Level, Place, fields::RowKind};
use crate::ui::{self, icons, theme, tokens};
use egui::{Align, Button, Label, Layout, Popup, RichText, ScrollArea, Sense, Ui, vec2};

const AMOUNT_WIDTH: f32 = 92.0;

fn change(workspace: &mut Workspace, column: &Column, edit: impl FnOnce(&mut Level) -> Result<(), String>) {
    workspace.try_edit(&format!("Change {}", column.title.to_lowercase()), edit);
}

/// A row's name, which leads to it.
pub fn anchor(ui: &mut Ui, workspace: &mut Workspace, place: Place, label: &str) {
    let text = RichText::new(label).color(tokens(ui).accent_text);
    let link = ui.add(Label::new(text).truncate().selectable(false).sense(Sense::click()));
    let link = link.on_hover_cursor(egui::CursorIcon::PointingHand);
    link.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Link, true, format!("Go to {label}")));
    if link.on_hover_ui(|ui| explain(ui, &workspace.level(), place)).clicked() {
        workspace.go_to(place);
    }
}

fn explain(ui: &mut Ui, level: &Level, place: Place) {
    ui.set_max_width(320.0);
    ui.label(sentence::of(level, place).unwrap_or_else(|| "Go to it.".into()));
}

/// The cell's first link that leads somewhere.
pub fn first_target(level: &Level, column: &Column, row: Place) -> Option<Place> {
    column.entries(level, row).iter().find_map(|(id, _)| level.place_of(column.link?.kind, row, id))
}

/// The control of a link in the inspector.
pub fn field(ui: &mut Ui, workspace: &mut Workspace, column: &Column, link: Link, row: Place) {
    let level = workspace.level();
    let name = format!("{} field", column.key);
    let button = form::field(ui, workspace, &column.title, &column.help, |ui| {
        if link.form != Form::One {
            return (ui::button(ui, icons::PLUS, "Add").accessible_name(name), None);
        }
        ui.spacing_mut().item_spacing.x = 2.0;
        let (id, target) = (column.get(&level, row).text(), first_target(&level, column, row));
        let width = ui.available_width().min(136.0) - if target.is_some() { 28.0 } else { 0.0 };
        let label = naming::label(&level, link.kind, row, &id);
        let shown = Button::new(if id.is_empty() { column.placeholder } else { label }).truncate();
        let list =
            ui.add_sized(vec2(width, theme::ROW_HEIGHT), shown.right_text(RichText::new(icons::CHEVRON_DOWN).weak()));
        let followed =
            target.filter(|_| ui::icon_button(ui, icons::EXTERNAL_LINK, &format!("Go to {label}")).clicked());
        (list.accessible_name(name), followed)
    });
    button.1.into_iter().for_each(|place| workspace.go_to(place));
    Popup::menu(&button.0).show(|ui| candidates(ui, workspace, column, link, row));
    if link.form != Form::One {
        entries(ui, workspace, column, link, row);
    }
}

/// A line for each link of a list: where it leads, its number, and a way to remove it.
pub fn entries(ui: &mut Ui, workspace: &mut Workspace, column: &Column, link: Link, row: Place) {
    let level = workspace.level();
    let before = column.entries(&level, row);
    let (mut after, mut position) = (before.clone(), 0);
    after.retain_mut(|(id, number)| {
        position += 1;
        let line = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = theme::SPACE_XS;
            let is_removed = ui::icon_button(ui, icons::X, &format!("Remove {id}")).clicked();
            if let Some((unit, bounds)) = link.form.amount() {
                ui.allocate_ui(vec2(AMOUNT_WIDTH, theme::ROW_HEIGHT), |ui| {
                    let name = format!("{} of {id}", column.title);
                    *number = ui::number_field(ui, &name, *number, form::spec(unit, bounds)).unwrap_or(*number);
                });
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add_space(theme::SPACE_M);
                match level.place_of(link.kind, row, id) {
                    Some(place) => anchor(ui, workspace, place, naming::label(&level, link.kind, row, id)),
                    None => _ = ui.add(Label::new(RichText::new(&*id).color(tokens(ui).danger)).truncate()),
                }
            });
            !is_removed
        };
        let size = vec2(ui.available_width(), theme::ROW_HEIGHT);
        ui.push_id(position, |ui| ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), line).inner)
            .inner
    });
    if after != before {
        change(workspace, column, |level| column.set_entries(level, row, &after));
    }
}

/// The rows that could be linked to, and recipes for new ones.
pub fn candidates(ui: &mut Ui, workspace: &mut Workspace, column: &Column, link: Link, row: Place) {
    let level = workspace.level();
    let linked = column.entries(&level, row);
    let own = ids::id_of(&level, row).filter(|_| row.kind() == Some(link.kind));
    let is_free = |id: &&str| Some(*id) != own && (link.form == Form::One || linked.iter().all(|it| it.0 != *id));
    let mut free: Vec<_> = level.ids(link.kind, row).into_iter().filter(is_free).collect();
    if link.form == Form::One && column.parse("") == Ok(link.form.write(&[])) {
        free.insert(0, "");
    }
    ui.set_min_width(150.0);
    ScrollArea::vertical().max_height(340.0).show(ui, |ui| {
        for &id in &free {
            let mut button =
                ui.button(if id.is_empty() { column.placeholder } else { naming::label(&level, link.kind, row, id) });
            if button.hovered()
                && let Some(place) = level.place_of(link.kind, row, id)
            {
                button = button.on_hover_ui(|ui| explain(ui, &level, place));
            }
            if button.clicked() {
                change(workspace, column, |level| column.link_to(level, row, id));
            }
        }
        let subject = match link.kind {
            RowKind::Ally => Subject::Allies,
            RowKind::Effect => Subject::Effects,
            RowKind::Skill => Subject::Skills,
            kind if free.is_empty() => return ui::hint(ui, &format!("There is no other {}.", kind.noun())),
            _ => return,
        };
        ui::hint(ui, &format!("A new {}", subject.noun()));
        for recipe in subject.rows(recipes::book()) {
            let label = ids::label_of(recipes::book(), recipe).unwrap_or_default();
            let button = ui::button(ui, icons::PLUS, label).on_hover_ui(|ui| explain(ui, recipes::book(), recipe));
            if button.clicked() {
                change(workspace, column, |level| {
                    let added = recipes::add(level, recipe)?;
                    let id = ids::id_of(level, added).unwrap_or_default().to_owned();
                    column.link_to(level, row, &id)
                });
            }
        }
    });
}

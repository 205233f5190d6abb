//! Custom fields: what a designer's own game needs to know, and Towerlab only keeps.

use super::{form, workspace::Workspace};
use crate::level::fields::{Slot, Value};
use crate::level::{Level, Place};
use crate::ui::{self, Explained, icons, theme};
use egui::{Key, Margin, Popup, PopupCloseBehavior, TextEdit, Ui};

const HELP: &str = "Anything else that your game needs to know, such as a sound. It is kept and exported, and never \
    changes a game here.";

#[derive(Clone, Default)]
struct Draft {
    owner: usize,
    name: String,
    value: String,
}

/// `None` takes the field out.
fn set(level: &mut Level, place: Place, name: &str, value: Option<String>) {
    if let Some(Slot::Custom(map)) = place.record_mut(level).map(|row| row.get_mut("custom")) {
        map.remove(name);
        map.extend(value.map(|value| (name.to_owned(), value)));
    }
}

/// For what has no table: each field that it has, and the button that adds one.
pub fn fields(ui: &mut Ui, workspace: &mut Workspace, place: Place) {
    let level = workspace.level();
    let Some(Value::Custom(map)) = place.record(&level).map(|row| row.get("custom")) else { return };
    for (name, value) in map {
        let edited = form::field(ui, workspace, name, HELP, |ui| {
            let removal = ui::icon_button(ui, icons::X, &format!("Remove {name}")).clicked().then_some(None);
            removal.or(ui::text_field(ui, &format!("custom.{name} field"), value, "").map(Some))
        });
        if let Some(value) = edited {
            workspace.edit("Change custom field", |level| set(level, place, name, value));
        }
    }
    add_button(ui, workspace, &[(place, "")]);
}

/// The field goes to one of `owners`, which are named where there is a choice.
pub fn add_button(ui: &mut Ui, workspace: &mut Workspace, owners: &[(Place, &str)]) {
    let button = ui::button(ui, icons::PLUS, "Custom field").on_hover_text(HELP);
    let (id, is_opening) = (button.id.with("draft"), button.clicked());
    let popup = Popup::from_toggle_button_response(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    popup.width(240.0).show(|ui| {
        let mut draft: Draft = ui.data(|data| data.get_temp(id)).filter(|_| !is_opening).unwrap_or_default();
        if form_for(ui, &mut draft, owners) {
            let (place, _) = owners[draft.owner.min(owners.len() - 1)];
            let add = |level: &mut Level| set(level, place, draft.name.trim(), Some(draft.value.trim().into()));
            if workspace.edit("Add custom field", add) {
                ui.close();
            }
        }
        ui.data_mut(|data| data.insert_temp(id, draft));
    });
}

/// Returns whether it was agreed to.
fn form_for(ui: &mut Ui, draft: &mut Draft, owners: &[(Place, &str)]) -> bool {
    ui.spacing_mut().item_spacing.y = theme::SPACE_S;
    ui::hint(ui, HELP);
    if owners.len() > 1 {
        ui::segmented(ui, &mut draft.owner, &Vec::from_iter(owners.iter().map(|owner| owner.1).enumerate()));
    }
    let entered = ui.input(|input| input.key_pressed(Key::Enter));
    let mut line = |text: &mut String, hint: &str, name: &str| {
        let field = TextEdit::singleline(text).hint_text(hint).margin(Margin::symmetric(8, 4));
        ui.add(field.desired_width(f32::INFINITY)).accessible_name(name)
    };
    let name = line(&mut draft.name, "Name, such as sound", "Custom field name");
    let value = line(&mut draft.value, "Value, such as bow.wav", "Custom field value");
    let [is_unnamed, is_empty] = [&draft.name, &draft.value].map(|text| text.trim().is_empty());
    if ui.memory(|memory| memory.focused().is_none()) {
        if is_unnamed { name } else { value }.request_focus();
    }
    let obstacle = (is_unnamed || is_empty).then_some("Give it a name and a value.");
    ui.unless(obstacle, |ui| ui::primary_button(ui, "", "Add the field")).clicked() || (entered && obstacle.is_none())
}

//! Rows of the inspectors that edit the level directly.

use super::workspace::Workspace;
use crate::editor::{ids, table::rows, table::title_of};
use crate::level::fields::{Declared, Quantity};
use crate::level::{FORMAT_VERSION, Level, Place, limits::Bounds};
use crate::ui::{self, NumberSpec, theme, words};
use egui::{Align, Context, Frame, Layout, Margin, Panel, Ui};

pub const INSPECTOR_WIDTH: f32 = 272.0;

pub fn spec(unit: &str, bounds: Bounds) -> NumberSpec<'_> {
    NumberSpec { unit, min: bounds.min, max: bounds.max, whole: bounds.whole }
}

pub fn inspector(ui: &mut Ui, add: impl FnOnce(&mut Ui)) {
    ui::side_panel(ui, Panel::right("inspector"), INSPECTOR_WIDTH, add);
}

/// A row of controls across the top of a pane.
pub fn toolbar(ui: &mut Ui, add: impl FnOnce(&mut Ui)) {
    Frame::new().inner_margin(Margin::symmetric(theme::SPACE_M as i8, 6)).show(ui, |ui| {
        let size = egui::vec2(ui.available_width(), theme::ROW_HEIGHT + 2.0);
        ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = theme::SPACE_XS;
            add(ui);
        });
    });
}

/// A labelled control, whose help shows on hover and in the status bar.
pub fn field<R>(ui: &mut Ui, workspace: &mut Workspace, label: &str, help: &str, add: impl FnOnce(&mut Ui) -> R) -> R {
    let row = ui.scope(|ui| ui::property(ui, label, help, add));
    if row.response.contains_pointer() && !help.is_empty() {
        workspace.hint(help);
    }
    row.inner
}

/// A field for each number that a row declares. `owner` tells them apart from others of the same name.
pub fn numbers<R: Declared>(
    ui: &mut Ui,
    workspace: &mut Workspace,
    owner: &str,
    row: &R,
    find: impl Fn(&mut Level) -> &mut R,
) {
    numbers_up_to(ui, workspace, FORMAT_VERSION, owner, row, find);
}

/// As [`numbers`], without those that came after a version of the format.
pub fn numbers_up_to<R: Declared>(
    ui: &mut Ui,
    workspace: &mut Workspace,
    version: u32,
    owner: &str,
    row: &R,
    find: impl Fn(&mut Level) -> &mut R,
) {
    for (leaf, Quantity { unit, bounds }) in R::TYPE.numbers().filter(|(leaf, _)| leaf.since() <= version) {
        let (number, value) = (leaf.field, leaf.number(row).unwrap_or_default());
        let (title, name) = (title_of(number.name), format!("{owner} {}", number.name.replace('_', " ")));
        // A number that starts out as large as it can be is a cap.
        let is_cap = leaf.number((R::TYPE.blank)()) == Some(bounds.max) && bounds.max > 1.0;
        let add = if is_cap { ui::limit_field } else { ui::number_field };
        let input = |ui: &mut Ui| add(ui, &name, value, spec(unit, bounds));
        if let Some(value) = field(ui, workspace, &title, number.help, input) {
            workspace.edit(&format!("Change {name}"), |level| leaf.set_number(find(level), value));
        }
    }
}

/// Deletes rows, and first says where they are used.
#[derive(Default)]
pub struct Deletion {
    /// The rows, their uses, and the revision that both are of.
    pending: Option<(Vec<Place>, Vec<String>, u64)>,
}

impl Deletion {
    pub fn start(&mut self, workspace: &mut Workspace, places: Vec<Place>) {
        let level = workspace.level();
        let uses: Vec<_> = places.iter().flat_map(|&place| ids::uses(&level, place)).collect();
        if uses.is_empty() {
            delete(workspace, &places);
        } else {
            self.pending = Some((places, uses, workspace.revision()));
        }
    }

    pub fn show(&mut self, ctx: &Context, workspace: &mut Workspace) {
        self.pending.take_if(|(_, _, revision)| *revision != workspace.revision());
        let Some((places, uses, _)) = &self.pending else { return };
        let lines: Vec<_> = uses.iter().take(200).map(|phrase| words::sentence(phrase)).collect();
        let replies = [(true, "Delete anyway"), (false, "Cancel")];
        let Some(agreed) = ui::prompt(ctx, "Delete what is in use?", &lines.join("\n"), &replies, false) else {
            return;
        };
        if agreed {
            delete(workspace, places);
        }
        self.pending = None;
    }
}

fn delete(workspace: &mut Workspace, places: &[Place]) {
    let label = match places {
        [only] => ids::id_of(&workspace.level(), *only).map(|id| format!("Delete {id}")),
        _ => None,
    };
    workspace.edit(label.as_deref().unwrap_or("Delete rows"), |level| rows::delete(level, places));
}

/// The lower part of a view, whose top edge can be dragged. `share` is how much of the height it starts with.
pub fn lower_pane(ui: &mut Ui, share: f32, add: impl FnOnce(&mut Ui)) {
    let (height, id) = (ui.available_height().max(1.0), ui.make_persistent_id("lower pane"));
    let mut share = ui.data(|data| data.get_temp(id)).unwrap_or(share);
    let frame = Frame::new().fill(ui::tokens(ui).canvas);
    let pane = Panel::bottom(id)
        .exact_size((height * share).round())
        .resizable(false)
        .frame(frame)
        .show(ui, add)
        .response
        .rect;
    // The pane keeps a share and not a size, so that it follows the window.
    let edge =
        ui.interact(pane.with_max_y(pane.top() + 3.0).with_min_y(pane.top() - 3.0), id.with("edge"), egui::Sense::DRAG);
    share -= edge.on_hover_and_drag_cursor(egui::CursorIcon::ResizeVertical).drag_delta().y / height;
    ui.data_mut(|data| data.insert_temp(id, share.clamp(0.15, 0.8)));
}

//! Finding commands: the palette, and the list of shortcuts.

use super::{command::Command, workspace::Workspace};
use crate::ui::{self, Explained, theme};
use egui::{Context, Key, Margin, Modifiers, RichText, ScrollArea, TextEdit, Ui};

#[derive(Default)]
pub struct Palette {
    query: String,
    selected: usize,
}

impl Palette {
    /// Shows the palette in `slot`, if there is one, and empties the slot once it is done.
    pub fn show(slot: &mut Option<Self>, ctx: &Context, workspace: &mut Workspace) {
        let Some(palette) = slot else { return };
        let (chosen, dismissed) = ui::dialog(ctx, "Commands", 460.0, |ui| palette.contents(ui, workspace));
        chosen.into_iter().for_each(|command| workspace.run(command));
        slot.take_if(|_| dismissed || chosen.is_some());
    }

    /// The commands that hold every typed word. Those that begin with the query come first.
    fn matches(&self) -> Vec<Command> {
        let query = self.query.to_lowercase();
        let holds =
            |command: &Command| query.split_whitespace().all(|word| command.label().to_lowercase().contains(word));
        let mut found: Vec<_> =
            Command::ALL.iter().copied().filter(|&it| it != Command::Palette).filter(holds).collect();
        found.sort_by_key(|command| !command.label().to_lowercase().starts_with(query.trim()));
        found
    }

    fn contents(&mut self, ui: &mut Ui, workspace: &Workspace) -> Option<Command> {
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|it| it.consume_key(Modifiers::NONE, key)));
        let field = TextEdit::singleline(&mut self.query).hint_text("Type a command").desired_width(f32::INFINITY);
        let field = ui.add(field.margin(Margin::symmetric(8, 6))).accessible_name("Command");
        field.request_focus();
        let found = self.matches();
        let moved = (self.selected + usize::from(down)).saturating_sub(usize::from(up));
        self.selected = if field.changed() { 0 } else { moved.min(found.len().saturating_sub(1)) };
        let mut chosen = found.get(self.selected).copied().filter(|_| enter);
        ui.add_space(theme::SPACE_XS);
        ScrollArea::vertical().max_height(300.0).min_scrolled_height(300.0).auto_shrink(false).show(ui, |ui| {
            if found.is_empty() {
                ui.weak("No command has that name.");
            }
            for (index, &command) in found.iter().enumerate() {
                let (icon, keys, selected) =
                    (RichText::new(command.icon()).weak(), command.keys(ui), index == self.selected);
                let row = ui
                    .unless(command.obstacle(workspace), |ui| ui::list_row(ui, icon, command.label(), &keys, selected));
                if selected && (up || down || field.changed()) {
                    row.scroll_to_me(None);
                }
                chosen = chosen.or(row.clicked().then_some(command));
            }
        });
        chosen
    }
}

/// Keys and gestures that are not commands, by where they apply.
const GESTURES: &[(&str, &[(&str, &str)])] = &[
    (
        "On the map",
        &[
            ("Zoom", "Wheel, +, −"),
            ("Fit", "Ctrl+0"),
            ("Pan", "Space-drag, middle-drag"),
            ("Erase", "Right-drag"),
            ("Pick a tile kind", "Alt-click"),
            ("Finish or cancel a route", "Enter, Esc"),
            ("Drop the last point", "Backspace"),
            ("Copy, cut, paste", "Ctrl+C, X, V"),
            ("Cancel a drag", "Esc"),
        ],
    ),
    (
        "In a table",
        &[
            ("Edit a cell", "Type, F2, double-click"),
            ("Move", "Arrows, Tab, Enter"),
            ("Select a block", "Drag, Shift+arrows"),
            ("Scale or shift the block", "*1.1, /2, +5, -=5"),
            ("Scrub a number", "Drag the selected cell"),
            ("Reset to the default", "Delete"),
            ("Copy, cut, paste", "Ctrl+C, X, V"),
            ("Move rows", "Alt+↑, Alt+↓"),
        ],
    ),
    (
        "In a playtest",
        &[
            ("Choose a tower", "1 to 9"),
            ("Use an ability", "Q, W, E, R"),
            ("Call the wave", "N"),
            ("Upgrade, aim, sell", "U, T, S"),
            ("Pause", "Space"),
            ("Slower, faster", "[, ]"),
            ("Step one tick", "."),
            ("Back, forward in time", "←, →"),
        ],
    ),
];

/// Returns whether the list stays open.
pub fn shortcut_list(ctx: &Context) -> bool {
    let row = |ui: &mut Ui, what: &str, keys: &str| {
        egui::Sides::new().height(19.0).shrink_left().truncate().show(ui, |ui| ui.label(what), |ui| ui.weak(keys));
    };
    let (closed, dismissed) = ui::dialog(ctx, "Keyboard shortcuts", 1180.0, |ui| {
        let keyed: Vec<_> = Command::ALL.iter().filter(|command| !command.keys(ctx).is_empty()).collect();
        let height = ctx.content_rect().height() - 180.0;
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.spacing_mut().item_spacing = egui::vec2(theme::SPACE_XL, 2.0);
            ui.columns(4, |columns| {
                for (ui, commands) in columns.iter_mut().zip(keyed.chunks(keyed.len().div_ceil(2))) {
                    commands.iter().for_each(|command| row(ui, command.label(), &command.keys(ctx)));
                }
                for ((title, gestures), column) in GESTURES.iter().zip([2, 2, 3]) {
                    ui::section(&mut columns[column], title);
                    gestures.iter().for_each(|(what, keys)| row(&mut columns[column], what, keys));
                }
            });
        });
        ui::dialog_buttons(ui, |ui| ui.button("Close").clicked())
    });
    !closed && !dismissed
}

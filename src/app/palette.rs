//! Finding commands: the palette, and the list of shortcuts.

use super::{command::Command, playtest, workspace::Workspace};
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
            ("Leave the table", "Ctrl+Tab"),
            ("Select a block", "Drag, Shift+arrows"),
            ("Scale or shift the block", "*1.1, /2, +5, -=5"),
            ("Scrub a number", "Drag the selected cell"),
            ("Reset to the default", "Delete"),
            ("Copy, cut, paste", "Ctrl+C, X, V"),
            ("Move rows", "Alt+↑, Alt+↓"),
        ],
    ),
];

/// A heading, and what each of its keys does.
type Section = (&'static str, Vec<(&'static str, String)>);

fn sections(ctx: &Context) -> Vec<Section> {
    let commands = |title, belongs: fn(Command) -> bool| {
        let keyed = Command::ALL.iter().filter(|&&it| belongs(it)).map(|it| (it.label(), it.keys(ctx)));
        (title, keyed.filter(|(_, keys)| !keys.is_empty()).collect())
    };
    let mut sections = vec![
        commands("Anywhere", |it| it.view().is_none()),
        commands("Views", |it| it.view().is_some() && !it.is_local()),
        commands("Map tools", Command::is_local),
    ];
    let owned = |rows: &[(&'static str, &str)]| rows.iter().map(|&(what, keys)| (what, keys.to_owned())).collect();
    sections.extend(GESTURES.iter().map(|(title, rows)| (*title, owned(rows))));
    sections.push(("In a playtest", playtest::KEY_HELP.iter().map(|&(what, keys, _)| (what, keys.into())).collect()));
    sections
}

/// Returns whether the list stays open.
pub fn shortcut_list(ctx: &Context) -> bool {
    let (closed, dismissed) = ui::dialog(ctx, "Keyboard shortcuts", 1180.0, |ui| {
        // The column of each section.
        let (count, places) =
            if ui.available_width() > 1100.0 { (4, [0, 1, 2, 3, 3, 1]) } else { (2, [0, 0, 1, 1, 1, 0]) };
        let height = ctx.content_rect().height() - 180.0;
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.set_width(ui.available_width() - theme::SPACE_M);
            ui.spacing_mut().item_spacing = egui::vec2(theme::SPACE_XL, 2.0);
            ui.columns(count, |columns| {
                for ((title, rows), column) in sections(ctx).into_iter().zip(places) {
                    let ui = &mut columns[column];
                    ui::section(ui, title);
                    for (what, keys) in rows {
                        let sides = egui::Sides::new().height(19.0).spacing(theme::SPACE_S).shrink_left().truncate();
                        sides.show(ui, |ui| ui.label(what), |ui| ui.weak(keys));
                    }
                }
            });
        });
        ui::dialog_buttons(ui, |ui| ui.button("Close").clicked())
    });
    !closed && !dismissed
}

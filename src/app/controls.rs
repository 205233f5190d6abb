//! Commands in the window as it is now: whether each can run, and the keys, buttons and menu entries that run it.

use super::command::{Command, Scope};
use super::{view::View, workspace::Workspace};
use crate::editor::Direction;
use crate::store::settings::Appearance;
use crate::ui::{self, Explained, icons};
use egui::{Button, Context, Response, RichText, Ui};

impl Command {
    /// Why it cannot run now.
    pub fn obstacle(self, workspace: &Workspace) -> Option<&'static str> {
        let has_rows = matches!(workspace.view(), View::Towers | View::Enemies | View::Waves);
        let has_step = |direction| workspace.next_step(direction).is_some();
        match self {
            Self::ShowStart | Self::ShowCampaign => None,
            Self::Undo if has_step(Direction::Undo) => None,
            Self::Redo if has_step(Direction::Redo) => None,
            _ if self.scope() != Scope::Always && !workspace.has_level() => Some("Open a level first."),
            Self::Publish if !workspace.has_level() && workspace.view() != View::Campaign => {
                Some("Open a level first.")
            }
            Self::AddRow if !has_rows => Some("This view has no table."),
            Self::Duplicate | Self::Delete if !has_rows && workspace.view() != View::Map => {
                Some("This view has nothing to select.")
            }
            Self::Undo => Some("There is nothing to undo."),
            Self::Redo => Some("There is nothing to redo."),
            _ => None,
        }
    }

    fn is_on(self, workspace: &Workspace) -> bool {
        let settings = &workspace.settings;
        match self {
            Self::LiveBalance => settings.live_balance,
            Self::Grid => settings.grid,
            Self::DarkTheme => settings.appearance == Appearance::Dark,
            Self::LightTheme => settings.appearance == Appearance::Light,
            Self::SystemTheme => settings.appearance == Appearance::System,
            _ => false,
        }
    }

    /// Takes the command whose keys were pressed out of the input.
    pub fn pressed(ctx: &Context, workspace: &Workspace) -> Option<Self> {
        if ui::has_dialog(ctx) {
            return None;
        }
        // A text field has an undo of its own.
        let typing = ctx.text_edit_focused();
        let listens = |command: &&Self| match command.scope() {
            Scope::In(view) => view == workspace.view() && !typing && !ctx.input(|input| input.pointer.any_down()),
            _ => !(typing && matches!(command, Self::Undo | Self::Redo)),
        };
        let keys = Self::ALL.iter().filter(listens).flat_map(|&it| it.shortcuts().iter().map(move |keys| (it, keys)));
        let mut keys: Vec<_> = keys.collect();
        // Ctrl+S also matches while Shift is held, so Ctrl+Shift+S must be asked first.
        keys.sort_by_key(|(_, keys)| !keys.modifiers.shift);
        ctx.input_mut(|input| keys.into_iter().find(|(_, keys)| input.consume_shortcut(keys)))
            .map(|(command, _)| command)
    }

    pub fn menu_entry(self, ui: &mut Ui, workspace: &mut Workspace) {
        let direction =
            [(Self::Undo, Direction::Undo), (Self::Redo, Direction::Redo)].into_iter().find(|it| it.0 == self);
        let step = direction.and_then(|(_, direction)| workspace.next_step(direction));
        let label = step.map_or_else(|| self.label().to_owned(), |step| format!("{} “{step}”", self.label()));
        let icon = RichText::new(if self.is_on(workspace) { icons::CHECK } else { self.icon() });
        let icon = if self.is_on(workspace) { icon.color(ui::tokens(ui).accent_text) } else { icon.weak() };
        let entry = Button::new((icon, label)).gap(8.0).shortcut_text(self.keys(ui));
        self.control(ui, workspace, |ui| ui.add(entry).accessible_name(self.label()));
    }

    /// Adds any control as a way to run the command. It is disabled, and says why, while the command cannot run.
    pub fn control(self, ui: &mut Ui, workspace: &mut Workspace, add: impl FnOnce(&mut Ui) -> Response) {
        if ui.unless(self.obstacle(workspace), add).clicked() {
            workspace.run(self);
        }
    }

    pub fn button(self, ui: &mut Ui, workspace: &mut Workspace) {
        self.control(ui, workspace, |ui| ui::button(ui, self.icon(), self.label()).on_hover_text(self.tooltip(ui)));
    }

    pub fn icon_button(self, ui: &mut Ui, workspace: &mut Workspace) {
        let on = self.is_on(workspace);
        self.control(ui, workspace, |ui| ui::icon_toggle(ui, self.icon(), &self.tooltip(ui), on));
    }
}

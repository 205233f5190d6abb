//! What surrounds every view: the menu bar with the tabs, the status bar, and messages.

use super::command::{Command, MENUS};
use super::problems::ProblemList;
use super::{view::View, workspace::Workspace};
use crate::ui::{self, Tone, icons, theme, tokens, words::file_name};
use egui::{
    Align, Align2, Area, Button, Frame, Id, Label, LayerId, Layout, Margin, MenuBar, Order, Panel, Rect, RichText,
    StrokeKind, Ui,
};

const TABS: [Command; 8] = [
    Command::ShowMap,
    Command::ShowTowers,
    Command::ShowEnemies,
    Command::ShowWaves,
    Command::ShowLevel,
    Command::ShowPlaytest,
    Command::ShowBalance,
    Command::ShowCampaign,
];

/// Kept in every view, or a second click on Play would land on Undo.
const PLAY_WIDTH: f32 = 78.0;
const LEAST_TITLE_WIDTH: f32 = 48.0;

fn bar(ui: &mut Ui, panel: Panel, height: f32, add: impl FnOnce(&mut Ui)) {
    let frame = Frame::new().fill(tokens(ui).bar).inner_margin(Margin::symmetric(theme::SPACE_S as i8, 0));
    panel.exact_size(height).show_separator_line(false).frame(frame).show(ui, |ui| ui.horizontal_centered(add));
}

pub fn top(ui: &mut Ui, workspace: &mut Workspace) {
    bar(ui, Panel::top("menus"), 40.0, |ui| {
        let is_roomy = ui.available_width() > 1100.0;
        ui.spacing_mut().item_spacing.x = 2.0;
        let at_start = workspace.view() == View::Start;
        Command::ShowStart.control(ui, workspace, |ui| ui::icon_toggle(ui, icons::HOUSE, "Start screen", at_start));
        ui.allocate_ui(egui::vec2(172.0, theme::ROW_HEIGHT), |ui| MenuBar::new().ui(ui, |ui| menus(ui, workspace)));
        if !workspace.has_level() {
            return;
        }
        ui.add_space(theme::SPACE_L);
        for tab in TABS {
            let (icon, selected) = (if is_roomy { tab.icon() } else { "" }, tab.view() == Some(workspace.view()));
            tab.control(ui, workspace, |ui| ui::tab(ui, icon, tab.label(), selected).on_hover_text(tab.tooltip(ui)));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let size = egui::vec2(PLAY_WIDTH, theme::ROW_HEIGHT);
            ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
                ui.set_min_size(size);
                play_or_edit(ui, workspace);
            });
            // A campaign has a history of its own, with its own buttons.
            if workspace.view() != View::Campaign {
                Command::Redo.icon_button(ui, workspace);
                Command::Undo.icon_button(ui, workspace);
            }
            ui.add_space(theme::SPACE_S);
            if ui.available_width() < LEAST_TITLE_WIDTH {
                return;
            }
            let mark = if workspace.is_edited() { " •" } else { "" };
            let place = workspace.path().map_or("Not saved to a file yet".into(), |path| path.display().to_string());
            ui.add(Label::new(workspace.title() + mark).truncate()).on_hover_text(place);
        });
    });
}

fn play_or_edit(ui: &mut Ui, workspace: &mut Workspace) {
    if workspace.view().is_for_editing() {
        let play = |ui: &mut Ui| ui::primary_button(ui, icons::PLAY, "Play").on_hover_text(Command::Play.tooltip(ui));
        Command::Play.control(ui, workspace, play);
    } else if ui::button(ui, icons::PENCIL, "Edit")
        .accessible_name("Back to editing")
        .on_hover_text("Back to editing")
        .clicked()
    {
        workspace.show(workspace.last_editing_view());
    }
}

fn menus(ui: &mut Ui, workspace: &mut Workspace) {
    ui.spacing_mut().button_padding.x = 7.0;
    for (title, groups) in MENUS {
        ui.menu_button(*title, |ui| {
            ui.set_min_width(230.0);
            ui.spacing_mut().button_padding.x = theme::SPACE_S;
            ui.spacing_mut().item_spacing.y = 1.0;
            for (index, group) in groups.iter().enumerate() {
                if index > 0 {
                    ui.separator();
                }
                for command in *group {
                    command.menu_entry(ui, workspace);
                    if *command == Command::Open && !workspace.settings.recent.is_empty() {
                        recent_menu(ui, workspace);
                    }
                }
            }
        });
    }
}

fn recent_menu(ui: &mut Ui, workspace: &mut Workspace) {
    let button = Button::new((RichText::new(icons::HISTORY).weak(), "Open recent")).gap(theme::SPACE_S);
    egui::menu::SubMenuButton::from_button(button.right_text(icons::CHEVRON_RIGHT)).ui(ui, |ui| {
        for path in workspace.settings.recent.clone() {
            if ui.button(file_name(&path)).on_hover_text(path.display().to_string()).clicked() {
                workspace.open(path);
            }
        }
    });
}

pub fn status(ui: &mut Ui, workspace: &mut Workspace, problems: &mut ProblemList) {
    bar(ui, Panel::bottom("status"), 26.0, |ui| {
        ui.style_mut().override_font_id = Some(theme::font(12.0));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if workspace.has_level() {
                ui.weak(match (workspace.is_edited(), workspace.path()) {
                    (true, _) => "Unsaved changes",
                    (false, Some(_)) => "Saved",
                    (false, None) => "No file yet",
                });
                problems.summary(ui, workspace);
            }
            let note = workspace.message.as_ref().filter(|message| message.tone == Tone::Neutral);
            let text = note.map_or_else(|| RichText::new(workspace.shown_hint()).weak(), |it| RichText::new(&it.text));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(text).truncate()));
        });
    });
}

/// Says what letting go of a file that is being dragged over the window would do.
pub fn drop_target(ui: &Ui) {
    let Some(path) = ui.input(|input| input.raw.hovered_files.first().map(|file| file.path.clone())) else { return };
    let (tokens, window) = (tokens(ui), ui.content_rect());
    let painter = ui.layer_painter(LayerId::new(Order::Tooltip, Id::unique("drop target")));
    painter.rect_filled(window, 0, tokens.canvas.gamma_multiply(0.85));
    painter.rect_stroke(window.shrink(theme::SPACE_L), theme::CARD_RADIUS, (2.0, tokens.accent), StrokeKind::Inside);
    let text = format!("Drop to open {}", path.as_deref().map_or("the file".into(), file_name));
    painter.text(window.center(), Align2::CENTER_CENTER, text, theme::bold_font(20.0), tokens.text_strong);
}

/// Shows the message that is too important for the status bar, and ends any message whose time is up.
/// It lies on `view`, clear of the live figures that it is often about.
pub fn toast(ui: &Ui, workspace: &mut Workspace, view: Rect) {
    let now = ui.input(|input| input.time);
    if workspace.message.take_if(|message| message.until <= now).is_some() {
        ui.request_repaint();
    }
    let Some(message) = &workspace.message else { return };
    ui.request_repaint_after_secs((message.until - now) as f32);
    if message.tone == Tone::Neutral {
        return;
    }
    let area = Area::new(Id::unique(("toast", &message.text))).order(Order::Tooltip).interactable(false);
    area.pivot(Align2::CENTER_BOTTOM).fixed_pos(view.center_bottom() - egui::vec2(0.0, 48.0)).show(ui, |ui| {
        Frame::popup(ui.style()).fill(tokens(ui).control).inner_margin(Margin::symmetric(12, 9)).show(ui, |ui| {
            ui.set_max_width(620.0);
            ui.horizontal_top(|ui| {
                ui.colored_label(tokens(ui).tone(message.tone), message.tone.icon());
                ui.add(Label::new(RichText::new(&message.text).strong()).wrap());
            });
        });
    });
}

//! The live list of errors and warnings. A click on one leads to its place.

use super::{view::View, workspace::Workspace};
use crate::editor::naming;
use crate::level::{Level, Problem};
use crate::ui::{self, Tone, icons, numbers::counted, theme, tokens, words};
use egui::{Align, Frame, Layout, Margin, Panel, RichText, ScrollArea, Ui};

const MOST_ROWS: usize = 5;

#[derive(Default)]
pub struct ProblemList {
    is_open: bool,
}

pub fn tone(problem: &Problem) -> Tone {
    if problem.is_error() { Tone::Danger } else { Tone::Warning }
}

/// A problem's message as a sentence of its own.
pub fn sentence(problem: &Problem) -> String {
    words::sentence(&problem.message)
}

/// As [`sentence`], for where its place is not in sight.
pub fn explain(level: &Level, problem: &Problem) -> String {
    words::sentence(&naming::describe(level, problem))
}

/// Why the level cannot be played, as of its last check.
pub fn obstacle(workspace: &Workspace) -> Option<String> {
    workspace.problems().iter().find(|problem| problem.is_error()).map(|problem| explain(&workspace.level(), problem))
}

impl ProblemList {
    pub fn toggle(&mut self, workspace: &mut Workspace) {
        self.is_open = !self.is_open || !workspace.view().is_for_editing();
        if !workspace.view().is_for_editing() {
            workspace.show(View::Map);
        }
    }

    /// The count in the status bar.
    pub fn summary(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let problems = workspace.problems();
        let errors = problems.iter().filter(|problem| problem.is_error()).count();
        let (tone, text) = match (errors, problems.len() - errors) {
            (0, 0) => (Tone::Good, "No problems".into()),
            (0, warnings) => (Tone::Warning, counted(warnings, "warning")),
            (errors, 0) => (Tone::Danger, counted(errors, "error")),
            (errors, warnings) => (Tone::Danger, counted(errors, "error") + ", " + &counted(warnings, "warning")),
        };
        let chip = ui::chip(ui, &format!("{} {text}", tone.icon()), tone).accessible_name(&text);
        if chip.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text("Show or hide the list (F8)").clicked() {
            self.toggle(workspace);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        if !self.is_open {
            return;
        }
        let problems = workspace.problems();
        let height = 40.0 + problems.len().clamp(1, MOST_ROWS) as f32 * theme::ROW_HEIGHT;
        let frame = Frame::new().fill(tokens(ui).panel).inner_margin(Margin::symmetric(12, 6));
        Panel::bottom("problems").exact_size(height).frame(frame).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.horizontal(|ui| {
                ui.label(theme::bold("Problems"));
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    self.is_open = !ui::icon_button(ui, icons::X, "Hide the problems").clicked();
                });
            });
            if problems.is_empty() {
                ui.weak("Nothing is wrong with this level.");
            }
            let area = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
            area.show_rows(ui, theme::ROW_HEIGHT, problems.len(), |ui, rows| {
                for problem in &problems[rows] {
                    let icon = RichText::new(tone(problem).icon()).color(tokens(ui).tone(tone(problem)));
                    let place = naming::name_of(&workspace.level(), problem.place).unwrap_or_default();
                    if ui::list_row(ui, icon, &sentence(problem), &place, false).clicked() {
                        workspace.go_to(problem.place);
                    }
                }
            });
        });
    }
}

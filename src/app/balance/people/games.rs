//! The games one by one, each with its remark, and those that do not count.

use super::super::scrolling;
use crate::app::workspace::Workspace;
use crate::balance::people::{Party, PlayedGame, Playtests, report};
use crate::balance::report::words;
use crate::level::{Ending, Plan};
use crate::ui::{self, Tone, icons, theme};
use egui::{Align, Label, Layout, RichText, ScrollArea, Ui, vec2};

/// As much of a remark as stands beside a game that is being watched.
const REMARK_IN_VIEW: usize = 60;

pub fn watch(party: Party, game: &PlayedGame, workspace: &mut Workspace) {
    let author = if party == Party::Designer { "your earlier game".into() } else { report::author(party, game) };
    let remark = match &*game.remark {
        "" => String::new(),
        remark => format!(", who said “{}”", words::shortened(remark, REMARK_IN_VIEW)),
    };
    workspace.watch(Plan::clone(&game.replay.plan), author + &remark);
    if game.result == Ending::Abandoned {
        workspace.note(format!("{}. From there the game plays on by itself.", report::result(game)));
    }
}

pub fn list(ui: &mut Ui, playtests: &Playtests, workspace: &mut Workspace) {
    let games = playtests.groups.iter().flat_map(|group| group.games.iter().map(|game| (group.party, game)));
    let count = playtests.groups.iter().map(|group| group.games.len()).sum();
    ui::card(ui, |ui| {
        ScrollArea::vertical().auto_shrink([false, true]).show_rows(ui, theme::ROW_HEIGHT, count, |ui, rows| {
            for (party, game) in games.skip(rows.start).take(rows.len()) {
                if ui.horizontal(|ui| row(ui, party, game)).inner {
                    watch(party, game, workspace);
                }
            }
        });
    });
}

/// True if its button was clicked.
fn row(ui: &mut Ui, party: Party, game: &PlayedGame) -> bool {
    let cell = |ui: &mut Ui, width: f32, text: RichText| {
        ui.allocate_ui_with_layout(vec2(width, theme::ROW_HEIGHT), Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_width(width);
            ui.add(Label::new(text).truncate());
        });
    };
    let is_clicked = ui::button(ui, icons::EYE, "Watch").on_hover_text(&game.file).clicked();
    cell(ui, 130.0, theme::bold(report::author(party, game)));
    cell(ui, 44.0, RichText::new(game.attempt.map(|attempt| format!("try {attempt}")).unwrap_or_default()).weak());
    let ink = if game.result == Ending::Won { ui::tokens(ui).tone(Tone::Good) } else { ui::tokens(ui).text };
    cell(ui, 140.0, RichText::new(report::result(game)).color(ink));
    if game.rewound {
        ui::chip(ui, "rewound", Tone::Neutral);
    }
    ui.add(Label::new(&game.remark).truncate());
    is_clicked
}

pub fn skipped(ui: &mut Ui, playtests: &Playtests) {
    if playtests.skipped.is_empty() {
        return;
    }
    scrolling(ui, |ui| {
        ui::hint(ui, "These are skipped, and count in no figure.");
        for line in report::skipped(&playtests.skipped) {
            ui::banner(ui, Tone::Warning, &line);
        }
    });
}

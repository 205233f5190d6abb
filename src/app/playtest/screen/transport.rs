//! The bar below the map: pause, step and speed, the timeline, and the designer's ways to begin and save a game.

use super::{GameScreen, Seat, Wish, clock::SPEEDS, scrubber::scrubber};
use crate::app::playtest::words;
use crate::ui::{self, Explained, icons, numbers, theme, tokens};
use egui::{Align, Frame, Label, Layout, Margin, Panel, Popup, RichText, Ui};

/// In a narrower bar the timeline gets a row of its own.
const ONE_ROW_WIDTH: f32 = 820.0;

impl GameScreen {
    /// Whether hints and refusals are written out below the map. The editor has its status bar for that.
    pub(super) fn has_hint_line(&self) -> bool {
        self.seat == Seat::Designer || !(self.is_compact || self.has_timeline())
    }

    pub(super) fn transport(&mut self, ui: &mut Ui) {
        if self.is_compact {
            if self.has_timeline() {
                bar(ui, "timeline", |ui| self.timeline(ui));
            }
            return;
        }
        let has_two_rows = self.has_timeline() && ui.available_width() < ONE_ROW_WIDTH;
        bar(ui, "transport", |ui| {
            self.pace_controls(ui);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.game_controls(ui);
                ui.add_space(theme::SPACE_S);
                let time = ui.weak(words::clock_time(self.game().tick()));
                if self.seat == Seat::Designer {
                    time.on_hover_text(format!("Tick {}", self.game().tick()));
                }
                ui.add_space(theme::SPACE_S);
                if !self.has_timeline() {
                    let hint = Label::new(RichText::new(&self.hint).size(12.0).weak()).truncate();
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(hint));
                } else if !has_two_rows {
                    self.timeline(ui);
                }
            });
        });
        if has_two_rows {
            bar(ui, "timeline", |ui| self.timeline(ui));
        }
    }

    fn timeline(&mut self, ui: &mut Ui) {
        if let Some(tick) = scrubber(ui, &self.session) {
            self.scrub_to(tick);
        }
    }

    /// The few controls that the compact layout keeps, large enough for a finger.
    pub(super) fn compact_controls(&mut self, ui: &mut Ui) {
        ui.spacing_mut().interact_size = egui::Vec2::splat(36.0);
        ui.spacing_mut().item_spacing.x = 0.0;
        if self.seat.is_tester() {
            self.menu_button(ui)
        } else {
            self.restart_button(ui)
        }
        self.pause_button(ui);
        let speed = ui::icon_toggle(ui, SPEEDS[self.clock.gear].1, "Change the speed", self.clock.is_fast());
        if speed.clicked() {
            self.clock.cycle();
        }
    }

    fn pause_button(&mut self, ui: &mut Ui) {
        let (icon, name) =
            if self.clock.paused { (icons::PLAY, "Resume (Space)") } else { (icons::PAUSE, "Pause (Space)") };
        self.clock.paused ^= ui::icon_toggle(ui, icon, name, self.clock.paused).clicked();
    }

    fn pace_controls(&mut self, ui: &mut Ui) {
        self.pause_button(ui);
        if self.seat == Seat::Designer && ui::icon_button(ui, icons::STEP_FORWARD, "Step one tick (.)").clicked() {
            self.step();
        }
        ui.add_space(theme::SPACE_XS);
        ui.spacing_mut().button_padding.x = 6.0;
        let gears: Vec<_> = SPEEDS.iter().map(|(_, label)| *label).enumerate().collect();
        ui.allocate_ui(egui::vec2(220.0, theme::ROW_HEIGHT), |ui| ui::segmented(ui, &mut self.clock.gear, &gears));
        ui.add_space(theme::SPACE_S);
    }

    /// From the right end.
    fn game_controls(&mut self, ui: &mut Ui) {
        if self.seat == Seat::Designer {
            let odd_start = (!self.session.opening().is_plain())
                .then_some("A plan starts from the level's own first wave and gold, and this game did not.");
            let no_earlier = (!self.has_earlier_game).then_some("No game of yours has been replaced.");
            let (exact, loose) = ("Save as a replay…", "Save as a build order…");
            self.menu(
                ui,
                icons::SAVE,
                "Save this game",
                &[(Wish::SaveReplay, exact, odd_start), (Wish::SaveBuildOrder, loose, None)],
            );
            self.menu(
                ui,
                icons::EYE,
                "Watch a game",
                &[
                    (Wish::WatchBot, "Watch a bot…", None),
                    (Wish::OpenPlan, "Watch a plan file…", None),
                    (Wish::EarlierGame, "Back to my earlier game", no_earlier),
                ],
            );
            if ui::icon_button(ui, icons::FLAG, "Start at a wave…").clicked() {
                self.wish = Some(Wish::StartAtWave);
            }
        }
        if self.seat.is_tester() {
            self.menu_button(ui);
            if ui::icon_button(ui, icons::UPLOAD, "Send my games").clicked() {
                self.wish = Some(Wish::SendGames);
            }
        }
        if self.seat.may_rewind() {
            let nothing = (self.session.actions_taken() == 0).then_some("There is no action to take back.");
            if ui.unless(nothing, |ui| ui::icon_button(ui, icons::UNDO, "Take back the last action")).clicked() {
                self.take_back();
            }
        }
        self.restart_button(ui);
    }

    fn menu_button(&mut self, ui: &mut Ui) {
        if ui::icon_button(ui, icons::HOUSE, "Menu").clicked() {
            self.wish = Some(Wish::Menu);
        }
    }

    fn restart_button(&mut self, ui: &mut Ui) {
        if ui::icon_button(ui, icons::ROTATE_CCW, "Restart").clicked() {
            self.asks_to_restart = self.session.has_own_actions();
            self.wish = (!self.asks_to_restart).then_some(Wish::Restart);
        }
    }

    pub(super) fn confirm_restart(&mut self, ui: &Ui) {
        if !self.asks_to_restart {
            return;
        }
        let actions = numbers::counted(self.session.steps().len(), "action");
        let text = format!("A new game takes the place of this one, with its {actions}.");
        let replies = [(true, "Start over"), (false, "Cancel")];
        if let Some(agreed) = ui::prompt(ui, "Restart the game?", &text, &replies, false) {
            (self.asks_to_restart, self.wish) = (false, agreed.then_some(Wish::Restart));
        }
    }

    /// Each entry has its label, and the reason if it is disabled.
    fn menu(&mut self, ui: &mut Ui, icon: &str, name: &str, entries: &[(Wish, &str, Option<&str>)]) {
        Popup::menu(&ui::icon_button(ui, icon, name)).show(|ui| {
            for &(wish, label, objection) in entries {
                if ui.unless(objection, |ui| ui.button(label)).clicked() {
                    self.wish = Some(wish);
                }
            }
        });
    }
}

fn bar(ui: &mut Ui, id: &'static str, add: impl FnOnce(&mut Ui)) {
    let frame = Frame::new().fill(tokens(ui).canvas).inner_margin(Margin { left: 12, right: 12, top: 0, bottom: 6 });
    Panel::bottom(id).exact_size(42.0).show_separator_line(false).frame(frame).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.horizontal_centered(add);
    });
}

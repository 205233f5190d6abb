//! The bar above the map: gold, lives, score and wave, and what comes next.

use super::GameScreen;
use crate::app::playtest::words;
use crate::sim::Command;
use crate::ui::{self, Explained, icons, theme, tokens};
use egui::{Align, Align2, Color32, Frame, Layout, Margin, Panel, Role, Sense, Ui, WidgetInfo, vec2};

impl GameScreen {
    pub(super) fn hud(&mut self, ui: &mut Ui) {
        let (height, margin) = match self.is_compact {
            true => (42.0, Margin::symmetric(6, 3)),
            false => (48.0, Margin { left: 16, right: 16, top: 8, bottom: 0 }),
        };
        let frame = Frame::new().fill(tokens(ui).canvas).inner_margin(margin);
        Panel::top("hud").exact_size(height).show_separator_line(false).frame(frame).show(ui, |ui| {
            ui.horizontal_centered(|ui| {
                if self.is_compact {
                    ui.scope(|ui| self.compact_controls(ui));
                }
                self.counters(ui);
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.next_wave(ui));
            });
        });
    }

    fn counters(&self, ui: &mut Ui) {
        let (game, tokens) = (self.game(), tokens(ui));
        let level = game.rules().level();
        let wave = match (game.waves().len(), level.is_endless(), level.judged_waves()) {
            (started, false, _) => format!("{started} / {}", level.wave_count()),
            (started, true, goal) if goal < level.wave_count() && (game.waves_cleared() as u64) < goal => {
                format!("{started} / {goal}+")
            }
            (started, true, _) => format!("{started} / ∞"),
        };
        counter(ui, icons::COINS, tokens.gold, "Gold", &words::amount(game.gold()));
        let can_be_besieged = level.preset.enemies.iter().any(|enemy| enemy.siege > 0.0);
        let (icon, name) = match can_be_besieged && game.enemies().any(|enemy| enemy.is_besieging) {
            true => (icons::SWORDS, "Lives, besieged"),
            false => (icons::HEART, "Lives"),
        };
        counter(ui, icon, tokens.lives, name, &words::amount(game.lives()));
        if !self.is_compact {
            counter(ui, icons::SKULL, tokens.text_weak, "Score", &words::amount(game.tally().kills));
        }
        counter(ui, icons::FLAG, tokens.accent_text, "Wave", &wave);
    }

    /// Fills the bar from its right end.
    fn next_wave(&mut self, ui: &mut Ui) {
        let next = self.game().waves().len();
        if self.game().outcome().is_some() {
            if self.ending_is_hidden && ui::button(ui, icons::TROPHY, "Show the result").clicked() {
                self.ending_is_hidden = false;
            }
            return;
        }
        if next == self.game().rules().waves().len() {
            ui.weak("Last wave");
            return;
        }
        let text = match (self.game().countdown(), self.game().early_bonus()) {
            (None, _) => format!("Wave {} is next", next + 1),
            (Some(ticks), _) if self.is_compact => format!("Call wave {}  ·  {}", next + 1, words::seconds_left(ticks)),
            (Some(ticks), 0) => format!("Call wave {}  ·  {}", next + 1, words::seconds_left(ticks)),
            (Some(ticks), bonus) => {
                format!("Call wave {}  ·  {}  ·  +{} gold", next + 1, words::seconds_left(ticks), words::amount(bonus))
            }
        };
        let objection = self.objection(Command::CallWave);
        let call = |ui: &mut Ui| {
            ui.spacing_mut().interact_size.y = 32.0;
            ui::primary_button(ui, "", &text).accessible_name("Call the wave").on_hover_text("Start it now (N)")
        };
        if self.game().countdown().is_none() {
            ui.weak(&text).on_hover_text(objection.unwrap_or_default());
        } else if ui.unless(objection.as_deref(), call).clicked() {
            self.call_wave();
        }
        self.wave_chips(ui, next);
    }
}

fn counter(ui: &mut Ui, icon: &str, color: Color32, name: &str, value: &str) {
    let tokens = tokens(ui);
    let figure = ui.painter().layout_no_wrap(value.to_owned(), theme::bold_font(17.0), tokens.text_strong);
    let title = ui.painter().layout_no_wrap(name.to_owned(), theme::font(10.5), tokens.text_weak);
    // A least width keeps the neighbours still while the digits change.
    let (rect, response) =
        ui.allocate_exact_size(vec2(32.0 + figure.size().x.max(title.size().x).max(48.0), 36.0), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{name} {value}")));
    ui.painter().text(rect.left_center(), Align2::LEFT_CENTER, icon, theme::font(21.0), color);
    ui.painter().galley(rect.min + vec2(28.0, 1.0), title, tokens.text_weak);
    ui.painter().galley(rect.min + vec2(28.0, 14.0), figure, tokens.text_strong);
}

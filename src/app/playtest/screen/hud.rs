//! The bar above the map: gold, lives, score and wave, and what comes next.

use super::GameScreen;
use crate::app::playtest::{scene::enemy_portrait, words};
use crate::level::RouteMode;
use crate::sim::{Command, Rules};
use crate::ui::{self, Explained, icons, theme, tokens};
use egui::{Align, Align2, Color32, Frame, Label, Layout, Margin, Panel, RichText, Role, Sense, Ui, WidgetInfo, vec2};

const CHIP_WIDTH: f32 = 104.0;

/// One kind of enemy in a coming wave.
struct Arrival {
    kind: usize,
    count: u64,
    /// `None` for any route.
    route: Option<usize>,
}

fn arrivals(rules: &Rules, wave: usize) -> Vec<Arrival> {
    let wave = &rules.waves()[wave];
    let mut merged = std::collections::BTreeMap::new();
    for (group, drawn) in rules.level().waves[wave.row].groups.iter().zip(rules.groups(wave.row)) {
        for (kind, share) in drawn.kinds() {
            *merged.entry((kind, drawn.route)).or_default() +=
                (f64::from(wave.scale.count_of(group)) * share).round() as u64;
        }
    }
    merged.into_iter().filter(|it| it.1 > 0).map(|((kind, route), count)| Arrival { kind, count, route }).collect()
}

impl GameScreen {
    pub(super) fn hud(&mut self, ui: &mut Ui) {
        let frame =
            Frame::new().fill(tokens(ui).canvas).inner_margin(Margin { left: 16, right: 16, top: 8, bottom: 0 });
        Panel::top("hud").exact_size(48.0).show_separator_line(false).frame(frame).show(ui, |ui| {
            ui.horizontal_centered(|ui| {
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
        counter(ui, icons::HEART, tokens.lives, "Lives", &words::amount(game.lives()));
        counter(ui, icons::SKULL, tokens.text_weak, "Score", &words::amount(game.tally().kills));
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
        let arrivals = arrivals(self.game().rules(), next);
        let room = ((ui.available_width() - 28.0) / CHIP_WIDTH).max(0.0) as usize;
        if let Some(rest) = arrivals.get(room..).filter(|rest| !rest.is_empty() && ui.available_width() > 28.0) {
            ui.add(Label::new(RichText::new(format!("+{}", rest.len())).weak())).on_hover_ui(|ui| {
                rest.iter().take(20).for_each(|arrival| _ = ui.label(self.announcement(arrival, next)));
            });
        }
        ui.spacing_mut().item_spacing.x = theme::SPACE_XS;
        arrivals.iter().take(room).rev().for_each(|arrival| self.arrival_chip(ui, arrival, next));
    }

    fn origin(&self, arrival: &Arrival) -> Option<&str> {
        let routes = &self.game().rules().level().routes;
        let any = if routes[0].mode == RouteMode::Pathfind { "any gate" } else { "any route" };
        (routes.len() > 1).then(|| arrival.route.map_or(any, |route| &routes[route].id))
    }

    fn announcement(&self, arrival: &Arrival, wave: usize) -> String {
        let rules = self.game().rules();
        let row = &rules.level().preset.enemies[arrival.kind];
        let origin = self.origin(arrival).map(|origin| format!(" from {origin}")).unwrap_or_default();
        let traits = words::enemy(row, &rules.waves()[wave].scale, rules.level());
        format!("{} × {}{origin}: {traits}", words::amount(arrival.count), row.label())
    }

    fn arrival_chip(&self, ui: &mut Ui, arrival: &Arrival, wave: usize) {
        let (row, tokens) = (&self.game().rules().level().preset.enemies[arrival.kind], tokens(ui));
        let (rect, response) = ui.allocate_exact_size(vec2(CHIP_WIDTH - theme::SPACE_XS, 36.0), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(Role::Label, true, self.announcement(arrival, wave)));
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, theme::RADIUS, tokens.panel);
        enemy_portrait(&painter, rect.left_center() + vec2(18.0, 0.0), 9.5, row, self.art.enemy(arrival.kind));
        let (count, below) =
            (format!("× {}", words::amount(arrival.count)), self.origin(arrival).unwrap_or(row.label()));
        painter.text(rect.min + vec2(35.0, 3.0), Align2::LEFT_TOP, count, theme::bold_font(13.0), tokens.text);
        let (corner, room) = (rect.min + vec2(35.0, 19.0), rect.width() - 37.0);
        ui::paint_truncated(&painter, corner, room, below, theme::font(10.5), tokens.text_weak);
        response.on_hover_ui(|ui| _ = ui.label(self.announcement(arrival, wave)));
    }
}

fn counter(ui: &mut Ui, icon: &str, color: Color32, name: &str, value: &str) {
    let tokens = tokens(ui);
    let figure = ui.painter().layout_no_wrap(value.to_owned(), theme::bold_font(17.0), tokens.text_strong);
    // A least width keeps the neighbours still while the digits change.
    let (rect, response) = ui.allocate_exact_size(vec2(32.0 + figure.size().x.max(48.0), 36.0), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{name} {value}")));
    ui.painter().text(rect.left_center(), Align2::LEFT_CENTER, icon, theme::font(21.0), color);
    ui.painter().text(rect.min + vec2(28.0, 1.0), Align2::LEFT_TOP, name, theme::font(10.5), tokens.text_weak);
    ui.painter().galley(rect.min + vec2(28.0, 14.0), figure, tokens.text_strong);
}

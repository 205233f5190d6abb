//! The chips that announce the next wave's enemies.

use super::GameScreen;
use crate::app::canvas::route_color;
use crate::app::playtest::{scene::enemy_portrait, words};
use crate::sim::Rules;
use crate::ui::{self, theme, tokens};
use egui::{Align2, Label, RichText, Role, Sense, Ui, WidgetInfo, vec2};
use std::collections::{BTreeMap, BTreeSet};

/// Where a chip's text begins.
const TEXT_LEFT: f32 = 34.0;
const WIDEST_TEXT: f32 = 96.0;
/// For the count of the chips that do not fit.
const REST_WIDTH: f32 = 24.0;
const MOST_ROUTE_DOTS: usize = 5;
const DOT_GAP: f32 = 7.0;

/// One kind of enemy in a coming wave.
#[derive(Default)]
struct Arrival {
    kind: usize,
    /// The mean, if some are drawn from a pool.
    count: f64,
    is_drawn: bool,
    /// Those that it may take. Empty on a level with only one.
    routes: BTreeSet<usize>,
}

impl Arrival {
    fn amount(&self) -> String {
        format!("{}{}", if self.is_drawn { "~" } else { "" }, words::amount(self.count.round().max(1.0) as u64))
    }
}

fn arrivals(rules: &Rules, wave: usize) -> Vec<Arrival> {
    let (level, wave, mut merged) = (rules.level(), &rules.waves()[wave], BTreeMap::<_, Arrival>::new());
    for (group, drawn) in level.waves[wave.row].groups.iter().zip(rules.groups(wave.row)) {
        let may_take = |&route: &usize| drawn.route.map_or(level.routes[route].weight > 0.0, |named| named == route);
        let count = f64::from(wave.scale.count_of(group));
        for (kind, share) in drawn.kinds().filter(|(_, share)| count * share > 0.0) {
            let arrival = merged.entry(kind).or_insert_with(|| Arrival { kind, ..Arrival::default() });
            arrival.count += count * share;
            arrival.is_drawn |= share < 1.0;
            arrival.routes.extend((0..level.routes.len()).filter(may_take).filter(|_| level.routes.len() > 1));
        }
    }
    merged.into_values().collect()
}

impl GameScreen {
    /// Fills what is left of the bar, from its right end.
    pub(super) fn wave_chips(&self, ui: &mut Ui, wave: usize) {
        ui.spacing_mut().item_spacing.x = theme::SPACE_XS;
        let arrivals = arrivals(self.game().rules(), wave);
        let (mut room, mut widths) = (ui.available_width(), Vec::new());
        for (index, arrival) in arrivals.iter().enumerate() {
            let width = self.chip_width(ui, arrival);
            room -= width + theme::SPACE_XS;
            if room < if index + 1 < arrivals.len() { REST_WIDTH } else { 0.0 } {
                break;
            }
            widths.push(width);
        }
        let rest = &arrivals[widths.len()..];
        if !rest.is_empty() && ui.available_width() > REST_WIDTH {
            ui.add(Label::new(RichText::new(format!("+{}", rest.len())).weak())).on_hover_ui(|ui| {
                rest.iter().take(20).for_each(|arrival| _ = ui.label(self.announcement(arrival, wave)));
            });
        }
        arrivals.iter().zip(widths).rev().for_each(|(arrival, width)| self.chip(ui, arrival, wave, width));
    }

    fn chip_width(&self, ui: &Ui, arrival: &Arrival) -> f32 {
        let width = |text: String, font| ui.painter().layout_no_wrap(text, font, tokens(ui).text).size().x;
        let name = self.game().rules().level().preset.enemies[arrival.kind].label();
        let dots = DOT_GAP * arrival.routes.len().min(MOST_ROUTE_DOTS) as f32;
        let count = width(format!("{} × ", arrival.amount()), theme::bold_font(13.0)) + dots;
        (TEXT_LEFT + width(name.into(), theme::font(11.0)).min(WIDEST_TEXT).max(count) + 8.0).ceil()
    }

    fn announcement(&self, arrival: &Arrival, wave: usize) -> String {
        let (rules, level) = (self.game().rules(), self.game().rules().level());
        let row = &level.preset.enemies[arrival.kind];
        let routes: Vec<_> = arrival.routes.iter().map(|&route| &*level.routes[route].id).collect();
        let origin = match routes.len() {
            0 => String::new(),
            all if all == level.routes.len() => " by every route".into(),
            _ => format!(" by {}", routes.join(", ")),
        };
        let traits = words::enemy(row, &rules.waves()[wave].scale, level);
        format!("{} × {}{origin}: {traits}", arrival.amount(), row.label())
    }

    fn chip(&self, ui: &mut Ui, arrival: &Arrival, wave: usize, width: f32) {
        let (row, tokens) = (&self.game().rules().level().preset.enemies[arrival.kind], tokens(ui));
        let (rect, response) = ui.allocate_exact_size(vec2(width, 36.0), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(Role::Label, true, self.announcement(arrival, wave)));
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, theme::RADIUS, tokens.panel);
        enemy_portrait(&painter, rect.left_center() + vec2(18.0, 0.0), 9.5, row, self.art.enemy(arrival.kind));
        let (corner, count) = (rect.min + vec2(TEXT_LEFT, 3.0), format!("{} ×", arrival.amount()));
        let count = painter.text(corner, Align2::LEFT_TOP, count, theme::bold_font(13.0), tokens.text);
        for (place, &route) in arrival.routes.iter().take(MOST_ROUTE_DOTS).enumerate() {
            let centre = count.right_center() + vec2(DOT_GAP * (place + 1) as f32, 0.0);
            painter.circle_filled(centre, 2.8, route_color(route));
        }
        let (corner, room) = (rect.min + vec2(TEXT_LEFT, 19.0), width - TEXT_LEFT - 4.0);
        ui::paint_truncated(&painter, corner, room, row.label(), theme::font(11.0), tokens.text_weak);
        response.on_hover_ui(|ui| _ = ui.label(self.announcement(arrival, wave)));
    }
}

//! The towers and abilities on offer.

use super::keys::{ABILITY_KEYS, TOWER_KEYS};
use super::{GameScreen, Hand};
use crate::app::playtest::{scene::tower_portrait, words};
use crate::level::{Point, TICK_RATE, UpgradeSet};
use crate::sim::Command;
use crate::ui::{self, icons, theme, tokens};
use egui::{
    Align2, Color32, Key, Rect, Response, Role, ScrollArea, Sense, Stroke, StrokeKind, Ui, UiBuilder, WidgetInfo, vec2,
};
use std::sync::Arc;

const COLUMNS: usize = 3;
const GAP: f32 = 6.0;
const TOWER_CARD_HEIGHT: f32 = 64.0;
const ABILITY_CARD_HEIGHT: f32 = 46.0;

impl GameScreen {
    pub(super) fn offered_towers(&self) -> Vec<usize> {
        let rules = self.game().rules();
        (0..rules.level().preset.towers.len()).filter(|&tower| rules.offers_tower(tower)).collect()
    }

    pub(super) fn offered_abilities(&self) -> Vec<usize> {
        let rules = self.game().rules();
        (0..rules.level().preset.abilities.len()).filter(|&ability| rules.offers_ability(ability)).collect()
    }

    pub(super) fn pick_tower(&mut self, tower: usize) {
        self.take_in_hand(Hand::Tower(tower));
    }

    /// One that needs no aim is used at once.
    pub(super) fn pick_ability(&mut self, ability: usize) {
        let row = &self.game().rules().level().preset.abilities[ability];
        let command = Command::Use { ability, at: Point::default() };
        if row.whole_map || row.damage + row.slow == 0.0 {
            self.act(command);
        } else if self.hand != Hand::Ability(ability)
            && let Some(reason) = self.objection(command)
        {
            self.refusal = Some((reason, (self.now)()));
        } else {
            self.take_in_hand(Hand::Ability(ability));
        }
    }

    fn take_in_hand(&mut self, hand: Hand) {
        (self.hand, self.selected) = (if self.hand == hand { Hand::Empty } else { hand }, None);
    }

    pub(super) fn shop(&mut self, ui: &mut Ui) {
        let (towers, abilities) = (self.offered_towers(), self.offered_abilities());
        if towers.is_empty() {
            ui::hint(ui, "This level offers no towers.");
        }
        shelf(ui, "towers", &towers, TOWER_CARD_HEIGHT, |ui, rect, place| {
            self.tower_card(ui, rect, towers[place], TOWER_KEYS.get(place));
        });
        shelf(ui, "abilities", &abilities, ABILITY_CARD_HEIGHT, |ui, rect, place| {
            self.ability_card(ui, rect, abilities[place], ABILITY_KEYS.get(place));
        });
    }

    fn tower_card(&mut self, ui: &Ui, rect: Rect, tower: usize, key: Option<&Key>) {
        let (rules, tokens) = (Arc::clone(self.game().rules()), tokens(ui));
        let row = &rules.level().preset.towers[tower];
        let response = card(ui, rect, &format!("Build {}", row.label()), key, self.hand == Hand::Tower(tower));
        let affordable = row.cost <= self.game().gold();
        let tint = Color32::WHITE.gamma_multiply(if affordable { 1.0 } else { 0.45 });
        let (figure, stats) = (self.art.tower(tower, UpgradeSet::NONE), row.loadout(UpgradeSet::NONE).stats);
        tower_portrait(ui.painter(), rect.left_top() + vec2(24.0, 25.0), 36.0, &figure, &stats, tint);
        let (ink, price) = if affordable { (tokens.text, tokens.gold) } else { (tokens.text_weak, tokens.text_faint) };
        let cost = words::amount(row.cost);
        let font = theme::bold_font(if cost.len() > 4 { 9.0 } else { theme::TEXT_SIZE });
        ui.painter().text(rect.right_top() + vec2(-7.0, 33.0), Align2::RIGHT_CENTER, cost, font, price);
        name(ui, rect, row.label(), ink);
        if response.hovered() {
            self.browsed_tower = Some(tower);
        }
        if response.clicked() {
            self.pick_tower(tower);
        }
    }

    fn ability_card(&mut self, ui: &Ui, rect: Rect, ability: usize, key: Option<&Key>) {
        let (rules, tokens) = (Arc::clone(self.game().rules()), tokens(ui));
        let row = &rules.level().preset.abilities[ability];
        let response = card(ui, rect, &format!("Use {}", row.label()), key, self.hand == Hand::Ability(ability));
        let objection = self.objection(Command::Use { ability, at: Point::default() });
        let kinds = [(row.damage, icons::BOMB, tokens.danger), (row.slow, icons::SNOWFLAKE, tokens.series(0))];
        let (_, icon, color) = kinds.into_iter().find(|it| it.0 > 0.0).unwrap_or((0.0, icons::COINS, tokens.gold));
        let (painter, line) = (ui.painter(), rect.left_top() + vec2(7.0, 15.0));
        let note = match self.game().cooldown(ability) {
            0 => (row.cost > 0).then(|| (words::amount(row.cost), tokens.gold)),
            ticks => {
                let share = 1.0 - (ticks as f64 / (row.cooldown * f64::from(TICK_RATE))).min(1.0) as f32;
                let ready = painter.with_clip_rect(rect.with_max_x(rect.left() + rect.width() * share));
                ready.rect_filled(rect, theme::RADIUS, color.gamma_multiply(0.2));
                Some((words::seconds_left(ticks), tokens.text))
            }
        };
        if let Some((text, ink)) = note {
            painter.text(line + vec2(22.0, 0.0), Align2::LEFT_CENTER, text, theme::bold_font(12.0), ink);
        }
        let (color, ink) =
            if objection.is_none() { (color, tokens.text) } else { (tokens.text_faint, tokens.text_weak) };
        painter.text(line, Align2::LEFT_CENTER, icon, theme::font(17.0), color);
        name(ui, rect, row.label(), ink);
        let help = words::ability(row) + &objection.map(|objection| format!("\n{objection}.")).unwrap_or_default();
        if response.on_hover_text(help).clicked() {
            self.pick_ability(ability);
        }
    }
}

/// Lays cards out in rows. A long roster scrolls, so that the inspector below stays in sight.
fn shelf(ui: &mut Ui, id: &str, items: &[usize], height: f32, mut show: impl FnMut(&Ui, Rect, usize)) {
    if items.is_empty() {
        return;
    }
    ScrollArea::vertical().id_salt(id).max_height(3.4 * (height + GAP)).min_scrolled_height(0.0).show(ui, |ui| {
        let step = vec2((ui.available_width() + GAP) / COLUMNS as f32, height + GAP);
        let (_, shelf) =
            ui.allocate_space(step * vec2(COLUMNS as f32, items.len().div_ceil(COLUMNS) as f32) - vec2(GAP, 0.0));
        for place in 0..items.len() {
            let corner = shelf.min + step * vec2((place % COLUMNS) as f32, (place / COLUMNS) as f32);
            let rect = Rect::from_min_size(corner.round(), (step - vec2(GAP, GAP)).floor());
            if ui.is_rect_visible(rect) {
                show(&ui.new_child(UiBuilder::new().id_salt((id, place)).max_rect(rect)), rect, place);
            }
        }
    });
}

fn card(ui: &Ui, rect: Rect, label: &str, key: Option<&Key>, held: bool) -> Response {
    let (response, tokens) = (ui.interact(rect, ui.make_persistent_id("card"), Sense::click()), tokens(ui));
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, held, label));
    let at_rest = if response.hovered() || response.has_focus() { tokens.hovered } else { tokens.control };
    let (fill, edge) = if held { (tokens.selection, tokens.accent_text) } else { (at_rest, Color32::TRANSPARENT) };
    ui.painter().rect(rect, theme::RADIUS, fill, Stroke::new(1.5, edge), StrokeKind::Inside);
    if let Some(key) = key {
        let font = theme::font(theme::SMALL_SIZE);
        ui.painter().text(rect.right_top() + vec2(-7.0, 5.0), Align2::RIGHT_TOP, key.name(), font, tokens.text_weak);
    }
    response
}

fn name(ui: &Ui, card: Rect, name: &str, ink: Color32) {
    let corner = card.left_bottom() + vec2(7.0, -19.0);
    ui::paint_truncated(ui.painter(), corner, card.width() - 10.0, name, theme::font(12.0), ink);
}

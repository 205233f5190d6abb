//! The towers, heroes and abilities on offer.

use super::keys::{ABILITY_KEYS, TOWER_KEYS};
use super::{GameScreen, Hand};
use crate::app::playtest::{
    scene::{FRIEND, ally_portrait, tower_portrait},
    words,
};
use crate::level::{Point, Stat, TICK_RATE, UpgradeSet};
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
        let strikes_a_place = !row.whole_map && (row.damage + row.slow > 0.0 || !row.inflicts.is_empty());
        if !strikes_a_place && row.troops == 0 {
            self.act(command);
        } else if self.hand != Hand::Ability(ability)
            && let Some(reason) = self.objection(command)
        {
            self.refuse(reason);
        } else {
            self.take_in_hand(Hand::Ability(ability));
        }
    }

    pub(super) fn take_in_hand(&mut self, hand: Hand) {
        (self.hand, self.selected) = (if self.hand == hand { Hand::Empty } else { hand }, None);
    }

    pub(super) fn shop(&mut self, ui: &mut Ui) {
        let (towers, abilities) = (self.offered_towers(), self.offered_abilities());
        if towers.is_empty() {
            ui::hint(ui, "This level offers no towers.");
        }
        shelf(ui, "towers", towers.len(), TOWER_CARD_HEIGHT, |ui, rect, place| {
            self.tower_card(ui, rect, towers[place], TOWER_KEYS.get(place));
        });
        let heroes = self.game().heroes().count();
        shelf(ui, "abilities", heroes + abilities.len(), ABILITY_CARD_HEIGHT, |ui, rect, place| {
            match place.checked_sub(heroes) {
                None => self.hero_card(ui, rect, place),
                Some(place) => self.ability_card(ui, rect, abilities[place], ABILITY_KEYS.get(place)),
            }
        });
    }

    fn tower_card(&mut self, ui: &Ui, rect: Rect, tower: usize, key: Option<&Key>) {
        let (rules, tokens) = (Arc::clone(self.game().rules()), tokens(ui));
        let row = &rules.level().preset.towers[tower];
        // A narrow card has its price where the key would be.
        let (key, portrait, price_line) =
            if self.is_compact { (None, vec2(22.0, 30.0), 11.0) } else { (key, vec2(24.0, 25.0), 33.0) };
        let response = card(ui, rect, &format!("Build {}", row.label()), key, self.hand == Hand::Tower(tower));
        let recharge = self.game().recharge(tower);
        let affordable = row.cost <= self.game().gold() && recharge == 0;
        let tint = Color32::WHITE.gamma_multiply(if affordable { 1.0 } else { 0.45 });
        sweep(ui, rect, recharge, row.recharge, tokens.accent_text);
        tower_portrait(
            ui.painter(),
            rect.left_top() + portrait,
            if self.is_compact { 32.0 } else { 38.0 },
            &self.art,
            tower,
            UpgradeSet::NONE,
            tint,
        );
        let (ink, price) = if affordable { (tokens.text, tokens.gold) } else { (tokens.text_weak, tokens.text_faint) };
        let (cost, price) =
            if recharge > 0 { (words::seconds_left(recharge), tokens.text) } else { (words::amount(row.cost), price) };
        let font = theme::bold_font(if cost.len() > 4 { 9.0 } else { theme::TEXT_SIZE });
        ui.painter().text(rect.right_top() + vec2(-7.0, price_line), Align2::RIGHT_CENTER, cost, font, price);
        name(ui, rect, row.label(), ink);
        if response.hovered() {
            self.browsed_tower = Some(tower);
        }
        if response.clicked() {
            self.pick_tower(tower);
        }
    }

    fn hero_card(&mut self, ui: &Ui, rect: Rect, hero: usize) {
        let (Some(view), tokens) = (self.game().heroes().nth(hero), tokens(ui)) else { return };
        let row = &self.game().rules().level().preset.allies[view.kind];
        let response = card(ui, rect, &format!("Select {}", row.label()), Some(&Key::H), self.hand == Hand::Hero(hero));
        let (mut painter, beside) = (ui.painter().clone(), rect.left_top() + vec2(31.0, 16.0));
        if let Some(body) = self.hero_body(hero).filter(|body| body.condition.full_hp > 0.0) {
            let bar = Rect::from_min_size(beside - vec2(0.0, 2.5), vec2(rect.width() - 52.0, 5.0));
            let share = (body.condition.hp / body.condition.full_hp) as f32;
            painter.rect_filled(bar, 2, tokens.canvas);
            painter.rect_filled(bar.with_max_x(bar.left() + bar.width() * share), 2, FRIEND);
        } else if !view.is_alive {
            let respawn = row.loadout(view.upgrades).stats[Stat::Respawn];
            sweep(ui, rect, view.returns_in.unwrap_or(0), respawn, FRIEND);
            let note = view.returns_in.map_or(icons::SKULL.into(), words::seconds_left);
            painter.text(beside, Align2::LEFT_CENTER, note, theme::bold_font(12.0), tokens.text);
            painter.multiply_opacity(0.45);
        }
        ally_portrait(&painter, rect.left_top() + vec2(16.0, 16.0), 22.0, &self.art, view.kind, view.upgrades, true);
        name(ui, rect, row.label(), if view.is_alive { tokens.text } else { tokens.text_weak });
        if response.clicked() {
            self.take_in_hand(Hand::Hero(hero));
        }
    }

    fn ability_card(&mut self, ui: &Ui, rect: Rect, ability: usize, key: Option<&Key>) {
        let (rules, tokens) = (Arc::clone(self.game().rules()), tokens(ui));
        let row = &rules.level().preset.abilities[ability];
        let response = card(ui, rect, &format!("Use {}", row.label()), key, self.hand == Hand::Ability(ability));
        let objection = self.objection(Command::Use { ability, at: Point::default() });
        let kinds = [
            (row.damage, icons::BOMB, tokens.danger),
            (row.slow, icons::SNOWFLAKE, tokens.series(0)),
            (row.troops.into(), icons::SWORDS, tokens.series(0)),
            (row.inflicts.len() as f64, icons::WAND_SPARKLES, tokens.accent_text),
        ];
        let (_, icon, color) = kinds.into_iter().find(|it| it.0 > 0.0).unwrap_or((0.0, icons::COINS, tokens.gold));
        let (painter, line) = (ui.painter(), rect.left_top() + vec2(7.0, 15.0));
        let note = match self.game().cooldown(ability) {
            0 => (row.cost > 0).then(|| (words::amount(row.cost), tokens.gold)),
            ticks => {
                sweep(ui, rect, ticks, row.cooldown, color);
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
        let help = words::ability(row, &rules.level().preset)
            + &objection.map(|objection| format!("\n{objection}.")).unwrap_or_default();
        if response.on_hover_text(help).clicked() {
            self.pick_ability(ability);
        }
    }
}

/// Lays cards out in rows. A long roster scrolls, so that the inspector below stays in sight.
fn shelf(ui: &mut Ui, id: &str, cards: usize, height: f32, mut show: impl FnMut(&Ui, Rect, usize)) {
    if cards == 0 {
        return;
    }
    ScrollArea::vertical().id_salt(id).max_height(3.4 * (height + GAP)).min_scrolled_height(0.0).show(ui, |ui| {
        let step = vec2((ui.available_width() + GAP) / COLUMNS as f32, height + GAP);
        let (_, shelf) =
            ui.allocate_space(step * vec2(COLUMNS as f32, cards.div_ceil(COLUMNS) as f32) - vec2(GAP, 0.0));
        for place in 0..cards {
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

/// Fills a card from the left as a wait of so many seconds runs out.
fn sweep(ui: &Ui, card: Rect, ticks_left: u64, seconds: f64, color: Color32) {
    if ticks_left > 0 {
        let share = 1.0 - (ticks_left as f64 / (seconds * f64::from(TICK_RATE))).min(1.0) as f32;
        let ready = ui.painter().with_clip_rect(card.with_max_x(card.left() + card.width() * share));
        ready.rect_filled(card, theme::RADIUS, color.gamma_multiply(0.2));
    }
}

fn name(ui: &Ui, card: Rect, name: &str, ink: Color32) {
    let corner = card.left_bottom() + vec2(7.0, -19.0);
    ui::paint_truncated(ui.painter(), corner, card.width() - 10.0, name, theme::font(12.0), ink);
}

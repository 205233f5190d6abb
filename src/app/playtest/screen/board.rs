//! The map: what the pointer shows on it, and what a click does there.

use super::building::reaches;
use super::{GameScreen, Hand, Seat};
use crate::app::canvas::Surface;
use crate::app::playtest::scene::{DANGER, FIRE, FRIEND, GOLD};
use crate::app::playtest::words;
use crate::level::{Cell, Point, Stat};
use crate::sim::{AllyView, Command, Home, TowerView};
use crate::ui::{icons, theme};
use egui::{Align2, Color32, CursorIcon, Event, PointerButton, Pos2, Rect, Role, Sense, Ui, WidgetInfo, vec2};
use std::sync::Arc;

/// How near the pointer must be to an enemy, an ally or a flag to mean it, in tiles.
const NEAR: f64 = 0.45;

/// What a click would select.
#[derive(Clone, Copy)]
enum Pick {
    Hero(usize),
    Tower(Cell),
    /// The flag of the tower on this tile.
    Flag(Cell),
}

impl GameScreen {
    /// Returns where it is.
    pub(super) fn board(&mut self, ui: &mut Ui) -> Rect {
        let rules = Arc::clone(self.game().rules());
        let tiles = &rules.level().tiles;
        self.canvas.camera.make_room_for(ui, rules.level());
        self.canvas.camera.is_snug = self.is_compact;
        let surface = self.canvas.show(ui, "Game", tiles, &self.art);
        self.take_pointer(ui, &surface);
        if let Hand::Tower(tower) = self.hand {
            self.mark_sites(&surface, tower);
        }
        self.scene.paint(&surface, self.session.game(), &self.art);
        self.mark_selection(&surface);
        if let Some(at) = surface.pointer().filter(|_| self.game().outcome().is_none()) {
            match (self.hand, self.pick_at(at)) {
                (_, Some(pick)) => self.preview_pick(ui, &surface, pick),
                (Hand::Ability(ability), _) => self.preview_ability(&surface, ability, at),
                (Hand::Tower(tower), _) if tiles.holds(at) => self.preview_build(&surface, tower, at),
                (Hand::Hero(_) | Hand::Flag, _) => self.preview_order(&surface, at),
                (Hand::Empty, _) => self.describe_body(&surface, at),
                (Hand::Tower(_), _) => {}
            }
        }
        self.pause_notice(&surface);
        if let Some(author) = self.session.author() {
            author_tag(ui, &surface, &format!("Watching {author}, seed {}", self.session.opening().seed));
        }
        surface.response.rect
    }

    fn ally_near(&self, at: Point, is_meant: impl Fn(&AllyView) -> bool) -> Option<AllyView<'_>> {
        let near = self.game().allies().filter(|ally| ally.at.distance(at) < NEAR && is_meant(ally));
        near.min_by(|a, b| a.at.distance(at).total_cmp(&b.at.distance(at)))
    }

    fn pick_at(&self, at: Point) -> Option<Pick> {
        let tower = self.game().tower_at(at.nearest_cell()).map(|tower| Pick::Tower(tower.cell));
        let is_free = |ally: &AllyView| matches!(ally.home, Home::Hero(hero) if self.hand != Hand::Hero(hero));
        let hero = || match self.ally_near(at, is_free)?.home {
            Home::Hero(hero) => Some(Pick::Hero(hero)),
            _ => None,
        };
        let has_flag_here = |tower: &TowerView| tower.rally.is_some_and(|rally| rally.distance(at) < NEAR);
        let flag = || self.game().towers().find(has_flag_here).map(|tower| Pick::Flag(tower.cell));
        match self.hand {
            Hand::Empty => hero().or(tower).or_else(flag),
            Hand::Hero(_) => hero().or(tower),
            Hand::Tower(_) => tower,
            Hand::Ability(_) | Hand::Flag => None,
        }
    }

    fn take_pointer(&mut self, ui: &Ui, surface: &Surface) {
        let response = &surface.response;
        let dragging = response.dragged_by(PointerButton::Primary);
        let clicked = response.clicked() || response.drag_stopped_by(PointerButton::Primary);
        let last = self.dragged_over.take();
        ui.input(|input| {
            if input.pointer.any_pressed() {
                self.is_touched = input.events.iter().any(|event| matches!(event, Event::Touch { .. }));
            }
        });
        // A finger cannot hover, so it aims a tower by dragging, and builds when it lifts.
        let places = response.clicked() || self.is_touched;
        let Some(pointer) = surface.pointer() else { return };
        let origin = ui.input(|input| input.pointer.press_origin());
        let pressed_on = origin.map_or(pointer, |origin| surface.projection.to_map(origin));
        // A hundredth of a tile is finer than anyone aims, and keeps a saved plan readable.
        let at = Point::new((pointer.x * 100.0).round() / 100.0, (pointer.y * 100.0).round() / 100.0);
        match self.hand {
            _ if response.secondary_clicked() => self.let_go(),
            Hand::Tower(tower) if dragging && !self.is_touched => self.build_row(tower, last, pressed_on, pointer),
            // A hero or a flag can be dragged to its place.
            Hand::Empty if response.drag_started_by(PointerButton::Primary) => {
                self.pick_at(pressed_on).into_iter().for_each(|pick| self.select(pick));
            }
            Hand::Empty if dragging && self.is_touched => self.canvas.camera.slide(response.drag_delta()),
            _ if !clicked => {}
            _ if let Some(pick) = self.pick_at(pointer).filter(|_| response.clicked()) => self.select(pick),
            Hand::Ability(ability) => {
                if self.act(Command::Use { ability, at }) {
                    self.hand = Hand::Empty;
                }
            }
            Hand::Hero(_) | Hand::Flag => self.give_order(at),
            Hand::Tower(tower) if places && self.game().rules().level().tiles.holds(pointer) => {
                self.act(Command::Build { tower, at: self.corner_for(tower, pointer) });
            }
            Hand::Tower(_) | Hand::Empty if response.clicked() => self.selected = None,
            Hand::Tower(_) | Hand::Empty => {}
        }
    }

    fn select(&mut self, pick: Pick) {
        (self.hand, self.selected) = match pick {
            Pick::Hero(hero) => (Hand::Hero(hero), None),
            Pick::Tower(cell) => (Hand::Empty, Some(cell)),
            Pick::Flag(cell) => (Hand::Flag, Some(cell)),
        };
    }

    fn mark_reach(&self, surface: &Surface, tower: &TowerView, color: Color32) {
        let preset = &self.game().rules().level().preset;
        let mut areas = reaches(preset, &preset.towers[tower.kind].loadout(tower.upgrades), tower.footprint.centre());
        // Effects change the range of its own attack, which comes first.
        if tower.stats[Stat::FireRate] > 0.0 && tower.stats[Stat::Range] > 0.0 {
            areas[0] = tower.area;
        }
        areas.into_iter().for_each(|area| surface.area(area, color));
    }

    fn mark_selection(&self, surface: &Surface) {
        if let Hand::Hero(hero) = self.hand {
            self.mark_hero(surface, hero);
        }
        let Some(tower) = self.selected_tower() else { return };
        let (preset, centre) = (&self.game().rules().level().preset, tower.footprint.centre());
        let reach_with = |upgrades| reaches(preset, &preset.towers[tower.kind].loadout(upgrades), centre);
        let now = reach_with(tower.upgrades);
        let browsed = self.browsed_upgrades.into_iter().flat_map(reach_with);
        browsed.filter(|area| !now.contains(area)).for_each(|area| surface.area(area, GOLD));
        self.mark_reach(surface, &tower, Color32::WHITE);
        if let Some(rally) = tower.rally {
            surface.range(rally, 0.6, FRIEND);
        }
        surface.outline(tower.cell, tower.footprint.cells().last().unwrap_or(tower.cell), Color32::WHITE);
    }

    fn preview_pick(&mut self, ui: &Ui, surface: &Surface, pick: Pick) {
        ui.set_cursor_icon(CursorIcon::PointingHand);
        let preset = &self.game().rules().level().preset;
        self.hint = match pick {
            Pick::Hero(hero) => {
                let Some(body) = self.hero_body(hero) else { return };
                self.name_ally(surface, &body);
                format!("Click to select {}, or drag to send", preset.allies[body.kind].label())
            }
            Pick::Flag(_) => {
                surface.pointer().into_iter().for_each(|at| self.describe_body(surface, at));
                "Click or drag the flag to move the troops".into()
            }
            Pick::Tower(cell) => {
                let Some(tower) = self.game().tower_at(cell) else { return };
                if self.selected_tower().is_none_or(|selected| selected.id != tower.id) {
                    self.mark_reach(surface, &tower, Color32::WHITE.gamma_multiply(0.5));
                }
                format!("Click to select this {}{}", preset.towers[tower.kind].label(), self.tile_note(cell))
            }
        };
    }

    fn preview_ability(&mut self, surface: &Surface, ability: usize, at: Point) {
        let objection = self.objection(Command::Use { ability, at });
        let row = &self.game().rules().level().preset.abilities[ability];
        let caught = self.game().enemies().filter(|enemy| enemy.at.distance(at) <= row.radius).count();
        let (radius, color, offer) = match row.radius {
            0.0 => (0.5, FRIEND, row.label().to_owned()),
            radius => (radius, FIRE, format!("{}  ·  {caught} in reach", row.label())),
        };
        surface.range(at, radius, if objection.is_some() { DANGER } else { color });
        caption_over(surface, at, radius, &objection.unwrap_or(offer), Color32::WHITE);
        self.hint = format!("Click to use {} here", row.label());
    }

    fn name_ally(&self, surface: &Surface, ally: &AllyView) {
        let preset = &self.game().rules().level().preset;
        let text = words::body(preset.allies[ally.kind].label(), &ally.condition, preset);
        caption_over(surface, ally.at, 0.65, &text, Color32::WHITE);
    }

    /// Names the enemy or ally under the pointer.
    fn describe_body(&mut self, surface: &Surface, at: Point) {
        let (game, level) = (self.game(), self.game().rules().level());
        let near = game.enemies().filter(|enemy| enemy.at.distance(at) < NEAR);
        let Some(enemy) = near.min_by_key(|enemy| enemy.id) else {
            return self.ally_near(at, |_| true).iter().for_each(|ally| self.name_ally(surface, ally));
        };
        let row = &level.preset.enemies[enemy.kind];
        let doing = [(enemy.is_held, "  ·  held"), (enemy.is_besieging, "  ·  besieging")].into_iter().find(|it| it.0);
        let text = words::body(row.label(), &enemy.condition, &level.preset) + doing.map_or("", |it| it.1);
        caption_over(surface, enemy.at, 0.55, &text, Color32::WHITE);
        self.hint = format!("{}: {}", row.label(), words::enemy(row, &game.rules().waves()[enemy.wave].scale, level));
    }

    fn pause_notice(&self, surface: &Surface) {
        let text = match self.session.actions_ahead() {
            _ if self.session.is_seeking() => "Replaying…",
            _ if self.game().outcome().is_some() => return,
            _ if let Some((reason, _)) = self.refusal.as_ref().filter(|_| !self.has_hint_line()) => reason,
            1.. if self.clock.paused => "Paused. Space plays the recording on, and any action of yours takes over.",
            _ if !self.clock.paused => return,
            _ if self.game().tick() == 0 && self.seat != Seat::Designer => "Build your defence, then call the wave.",
            _ if self.game().tick() == 0 => "Build your defence, then press Space to start.",
            _ => "Paused. You can still build.",
        };
        caption(surface, surface.response.rect.center_bottom(), text, Color32::WHITE);
    }
}

fn author_tag(ui: &Ui, surface: &Surface, text: &str) {
    let plate =
        caption(surface, surface.response.rect.center_top(), &format!("{}  {text}", icons::EYE), Color32::WHITE);
    let tag = ui.interact(plate, surface.response.id.with("author"), Sense::hover());
    tag.widget_info(|| WidgetInfo::labeled(Role::Label, true, text));
}

/// A caption so many tiles above a point of the map.
pub(super) fn caption_over(surface: &Surface, at: Point, height: f64, text: &str, color: Color32) {
    caption(surface, surface.projection.to_screen(Point::new(at.x, at.y - height)), text, color);
}

/// A line of text on a dark plate just above a place, kept within the canvas. Returns the plate.
fn caption(surface: &Surface, below: Pos2, text: &str, color: Color32) -> Rect {
    let color = color.lerp_to_gamma(Color32::WHITE, 0.45);
    let galley = surface.painter.layout_no_wrap(text.to_owned(), theme::font(12.0), color);
    let plate = Align2::CENTER_BOTTOM.anchor_size(below - vec2(0.0, 5.0), galley.size() + vec2(18.0, 9.0));
    let room = surface.response.rect.shrink(2.0);
    let plate = Rect::from_min_size(plate.min.min(room.max - plate.size()).max(room.min).round(), plate.size());
    surface.painter.rect_filled(plate, 12, Color32::from_black_alpha(205));
    surface.painter.galley(plate.min + vec2(9.0, 4.0), galley, color);
    plate
}

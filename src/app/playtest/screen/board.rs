//! The map: what the pointer shows on it, and what a click does there.

use super::{GameScreen, Hand};
use crate::app::canvas::Surface;
use crate::app::playtest::scene::{DANGER, FIRE, GOLD, tower_portrait};
use crate::app::playtest::words;
use crate::level::{Cell, Point, Stat, UpgradeSet};
use crate::sim::Command;
use crate::ui::{numbers::brief, theme};
use egui::{Align2, Color32, CursorIcon, PointerButton, Pos2, Rect, Stroke, Ui, vec2};
use std::sync::Arc;

impl GameScreen {
    /// Returns where it is.
    pub(super) fn board(&mut self, ui: &mut Ui) -> Rect {
        let rules = Arc::clone(self.game().rules());
        let tiles = &rules.level().tiles;
        self.canvas.camera.make_room_for(ui, rules.level());
        let surface = self.canvas.show(ui, "Game", tiles, &self.art);
        let (pointer, cell) = (surface.pointer(), surface.hovered_cell(tiles));
        self.take_pointer(ui, &surface, cell);
        if matches!(self.hand, Hand::Tower(_)) {
            surface.grid(tiles);
        }
        self.scene.paint(&surface, self.session.game(), &self.art);
        self.mark_selection(&surface);
        let is_on_tower = cell.is_some_and(|cell| self.game().tower_at(cell).is_some());
        match (self.hand, pointer, cell) {
            _ if self.game().outcome().is_some() => {}
            (Hand::Ability(ability), Some(at), _) => self.preview_ability(&surface, ability, at),
            (_, _, Some(cell)) if is_on_tower => self.preview_selection(ui, &surface, cell),
            (Hand::Tower(tower), _, Some(cell)) => self.preview_build(&surface, tower, cell),
            (Hand::Empty, Some(at), _) => self.describe_enemy(&surface, at),
            _ => {}
        }
        self.pause_notice(&surface);
        surface.response.rect
    }

    fn take_pointer(&mut self, ui: &Ui, surface: &Surface, cell: Option<Cell>) {
        let response = &surface.response;
        let dragging = response.dragged_by(PointerButton::Primary);
        let clicked = response.clicked() || response.drag_stopped_by(PointerButton::Primary);
        let last = self.dragged_over.take();
        let Some(pointer) = surface.pointer() else { return };
        match self.hand {
            _ if response.secondary_clicked() => self.let_go(),
            Hand::Ability(ability) if clicked => {
                // A hundredth of a tile is finer than anyone aims, and keeps a saved plan readable.
                let at = Point::new((pointer.x * 100.0).round() / 100.0, (pointer.y * 100.0).round() / 100.0);
                if self.act(Command::Use { ability, at }) {
                    self.hand = Hand::Empty;
                }
            }
            Hand::Tower(tower) if dragging => {
                let origin = ui.input(|input| input.pointer.press_origin());
                let pressed_on = origin.map(|origin| surface.projection.to_map(origin).nearest_cell());
                let to = pointer.nearest_cell();
                if last != Some(to) {
                    for at in cells_between(last.or(pressed_on).unwrap_or(to), to) {
                        self.act(Command::Build { tower, at });
                    }
                }
                self.dragged_over = Some(to);
            }
            _ if !response.clicked() => {}
            _ if cell.is_some_and(|cell| self.game().tower_at(cell).is_some()) => {
                (self.hand, self.selected) = (Hand::Empty, cell);
            }
            Hand::Tower(tower) => _ = cell.is_some_and(|at| self.act(Command::Build { tower, at })),
            Hand::Empty | Hand::Ability(_) => self.selected = None,
        }
    }

    fn mark_selection(&self, surface: &Surface) {
        let Some(tower) = self.selected.and_then(|cell| self.game().tower_at(cell)) else { return };
        let range = tower.stats[Stat::Range];
        if let Some(browsed) = self.browsed_range.filter(|&browsed| browsed != range) {
            surface.range(tower.cell.centre(), browsed, GOLD);
        }
        surface.range(tower.cell.centre(), range, Color32::WHITE);
        surface.outline(tower.cell, tower.cell, Color32::WHITE);
    }

    fn preview_selection(&mut self, ui: &Ui, surface: &Surface, cell: Cell) {
        let Some(tower) = self.game().tower_at(cell) else { return };
        if self.selected != Some(cell) {
            surface.range(cell.centre(), tower.stats[Stat::Range], Color32::WHITE.gamma_multiply(0.5));
        }
        ui.set_cursor_icon(CursorIcon::PointingHand);
        let name = self.game().rules().level().preset.towers[tower.kind].label();
        self.hint = format!("Click to select this {name}  ·  tile {}, {}", cell.x, cell.y);
    }

    fn preview_build(&mut self, surface: &Surface, tower: usize, cell: Cell) {
        let objection = self.objection(Command::Build { tower, at: cell });
        let color = if objection.is_some() { DANGER } else { Color32::WHITE };
        for way in self.session.ways_if_built(tower, cell) {
            let corners: Vec<_> = way.iter().map(|&point| surface.projection.to_screen(point)).collect();
            surface.painter.line(corners.clone(), Stroke::new(4.5, Color32::from_black_alpha(90)));
            surface.painter.line(corners, Stroke::new(2.5, GOLD));
        }
        let row = &self.game().rules().level().preset.towers[tower];
        let (stats, rect) = (row.loadout(UpgradeSet::NONE).stats, surface.projection.cell_rect(cell));
        surface.range(cell.centre(), stats[Stat::Range], color);
        let (figure, tint) = (self.art.tower(tower, UpgradeSet::NONE), color.gamma_multiply(0.8));
        tower_portrait(&surface.painter, rect.center(), rect.width(), &figure, &stats, tint);
        surface.outline(cell, cell, color);
        if let Some(objection) = &objection {
            caption(surface, rect.center_top(), objection, DANGER);
        }
        let offer =
            || format!("Click to build {} for {} gold, or drag for a row", row.label(), words::amount(row.cost));
        self.hint = format!("{}  ·  tile {}, {}", objection.unwrap_or_else(offer), cell.x, cell.y);
    }

    fn preview_ability(&mut self, surface: &Surface, ability: usize, at: Point) {
        let objection = self.objection(Command::Use { ability, at });
        let row = &self.game().rules().level().preset.abilities[ability];
        let caught = self.game().enemies().filter(|enemy| enemy.at.distance(at) <= row.radius).count();
        surface.range(at, row.radius, if objection.is_some() { DANGER } else { FIRE });
        let text = objection.unwrap_or_else(|| format!("{}  ·  {caught} in reach", row.label()));
        caption(surface, surface.projection.to_screen(Point::new(at.x, at.y - row.radius)), &text, Color32::WHITE);
        self.hint = format!("Click to use {} here", row.label());
    }

    fn describe_enemy(&mut self, surface: &Surface, at: Point) {
        let (game, level) = (self.game(), self.game().rules().level());
        let near = game.enemies().filter(|enemy| enemy.at.distance_squared(at) < 0.2);
        let Some(enemy) = near.min_by_key(|enemy| enemy.id) else { return };
        let row = &level.preset.enemies[enemy.kind];
        let text = format!(
            "{}  {} / {}",
            row.label(),
            brief(enemy.condition.hp.ceil()),
            brief(enemy.condition.full_hp.ceil())
        );
        caption(
            surface,
            surface.projection.to_screen(Point::new(enemy.at.x, enemy.at.y - 0.55)),
            &text,
            Color32::WHITE,
        );
        self.hint = format!("{}: {}", row.label(), words::enemy(row, &game.rules().waves()[enemy.wave].scale, level));
    }

    fn pause_notice(&self, surface: &Surface) {
        let text = match self.session.actions_ahead() {
            _ if self.session.is_seeking() => "Replaying…",
            _ if self.game().outcome().is_some() => return,
            1.. if self.clock.paused => "Paused. Space plays the recording on, and any action of yours takes over.",
            _ if !self.clock.paused => return,
            _ if self.game().tick() == 0 => "Build your defence, then press Space to start.",
            _ => "Paused. You can still build.",
        };
        caption(surface, surface.response.rect.center_bottom(), text, Color32::WHITE);
    }
}

/// Both ends included, with no gaps.
fn cells_between(from: Cell, to: Cell) -> impl Iterator<Item = Cell> {
    let steps = from.x.abs_diff(to.x).max(from.y.abs_diff(to.y));
    (0..=steps).map(move |step| {
        let mix = |a: i32, b: i32| f64::from(a) + f64::from(b - a) * f64::from(step) / f64::from(steps.max(1));
        Point::new(mix(from.x, to.x), mix(from.y, to.y)).nearest_cell()
    })
}

/// A line of text on a dark plate just above a place, kept within the canvas.
fn caption(surface: &Surface, below: Pos2, text: &str, color: Color32) {
    let color = color.lerp_to_gamma(Color32::WHITE, 0.45);
    let galley = surface.painter.layout_no_wrap(text.to_owned(), theme::font(12.0), color);
    let plate = Align2::CENTER_BOTTOM.anchor_size(below - vec2(0.0, 5.0), galley.size() + vec2(18.0, 9.0));
    let room = surface.response.rect.shrink(2.0);
    let plate = Rect::from_min_size(plate.min.min(room.max - plate.size()).max(room.min).round(), plate.size());
    surface.painter.rect_filled(plate, 12, Color32::from_black_alpha(205));
    surface.painter.galley(plate.min + vec2(9.0, 4.0), galley, color);
}

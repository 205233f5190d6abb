//! Sending a hero, and moving a tower's rally flag.

use super::board::caption_over;
use super::{GameScreen, Hand};
use crate::app::canvas::Surface;
use crate::app::playtest::scene::{DANGER, FRIEND, GOLD, flag_portrait};
use crate::app::playtest::words;
use crate::level::{Point, Stat};
use crate::sim::{AllyView, Command, Home, Refusal};
use egui::Color32;

impl GameScreen {
    pub(super) fn hero_body(&self, hero: usize) -> Option<AllyView<'_>> {
        self.game().allies().find(|ally| ally.home == Home::Hero(hero))
    }

    /// Each in turn, and then none.
    pub(super) fn pick_next_hero(&mut self) {
        let next = if let Hand::Hero(hero) = self.hand { hero + 1 } else { 0 };
        match self.game().heroes().count() {
            0 => self.refuse(words::refusal(Refusal::UnknownHero, 0)),
            count if next < count => self.take_in_hand(Hand::Hero(next)),
            _ => self.let_go(),
        }
    }

    pub(super) fn pick_flag(&mut self) {
        match self.selected_tower().map(|tower| tower.rally) {
            Some(Some(_)) => self.hand = if self.hand == Hand::Flag { Hand::Empty } else { Hand::Flag },
            Some(None) => self.refuse(words::refusal(Refusal::NoTroops, 0)),
            None => {}
        }
    }

    /// The order that a click here would give.
    fn order(&self, to: Point) -> Option<Command> {
        match self.hand {
            Hand::Hero(hero) => Some(Command::Move { hero, to }),
            Hand::Flag => Some(Command::Rally { at: self.selected_tower()?.cell, to }),
            _ => None,
        }
    }

    /// A flag is then put down. A hero stays selected, since it is sent again and again.
    pub(super) fn give_order(&mut self, to: Point) {
        if self.order(to).is_some_and(|order| self.act(order)) && self.hand == Hand::Flag {
            self.hand = Hand::Empty;
        }
    }

    pub(super) fn preview_order(&mut self, surface: &Surface, to: Point) {
        let Some(order) = self.order(to) else { return };
        let (objection, preset) = (self.objection(order), &self.game().rules().level().preset);
        let (kind, owned, color) = match (self.hand, self.selected_tower()) {
            (Hand::Hero(hero), _) => {
                let Some(hero) = self.game().heroes().nth(hero) else { return };
                (Some(hero.kind), hero.upgrades, GOLD)
            }
            (_, Some(tower)) => {
                let troops = preset.ally_index(&preset.towers[tower.kind].loadout(tower.upgrades).ally);
                (troops, Default::default(), self.art.tower(tower.kind, tower.upgrades).color)
            }
            (_, None) => return,
        };
        let Some(row) = kind.map(|kind| &preset.allies[kind]) else { return };
        let stats = row.loadout(owned).stats;
        let guarded = stats[Stat::Sight].max(stats[Stat::Range]);
        surface.range(to, guarded, if objection.is_some() { DANGER } else { FRIEND });
        flag_portrait(&surface.painter, surface.projection.to_screen(to), surface.projection.tile_size, color);
        if let Some(objection) = &objection {
            caption_over(surface, to, 0.75, objection, DANGER);
        }
        self.hint = objection.unwrap_or_else(|| format!("Click to send {} here", row.label()));
    }

    pub(super) fn mark_hero(&self, surface: &Surface, hero: usize) {
        let Some(body) = self.hero_body(hero) else { return };
        surface.range(Point::new(body.at.x, body.at.y - 0.1), 0.55, GOLD);
        if body.is_marching {
            surface.projection.dotted(&surface.painter, &[body.post, body.at], Color32::WHITE);
        }
    }
}

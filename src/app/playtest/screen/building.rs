//! Placing a tower: where it may stand, what it would cover and reach, and why it is refused.

use super::GameScreen;
use super::board::caption_over;
use crate::app::canvas::Surface;
use crate::app::playtest::scene::{DANGER, GOLD, tower_portrait};
use crate::app::playtest::words;
use crate::level::{Cell, Loadout, Point, Preset, SkillTarget, Stat, Tower, UpgradeSet};
use crate::sim::{Area, Command, Refusal};
use egui::{Color32, Stroke};
use std::sync::Arc;

/// On smaller tiles, there are too many in sight to shade one by one.
const SMALLEST_SHADED_TILE: f32 = 12.0;

/// All that a tower reaches from a centre: with its own attack or aura first, then with its skills and its troops.
pub fn reaches(preset: &Preset, loadout: &Loadout, centre: Point) -> Vec<Area> {
    let area = |of: &Loadout| {
        let range = of.stats[Stat::Range];
        (range > 0.0).then(|| Area::of_attack(centre, range, of.facing, of.stats[Stat::Breadth]))
    };
    let skills = preset.skills.iter().filter(|it| it.on != SkillTarget::Itself && loadout.skills.contains(&it.id));
    let rally = (loadout.stats[Stat::Troops] > 0.0).then(|| Area::range(centre, loadout.stats[Stat::RallyRange]));
    area(loadout).into_iter().chain(skills.filter_map(|skill| area(&skill.loadout()))).chain(rally).collect()
}

/// Both ends included, with no gaps.
fn cells_between(from: Cell, to: Cell) -> impl Iterator<Item = Cell> {
    let steps = from.x.abs_diff(to.x).max(from.y.abs_diff(to.y));
    (0..=steps).map(move |step| {
        let mix = |a: i32, b: i32| f64::from(a) + f64::from(b - a) * f64::from(step) / f64::from(steps.max(1));
        Point::new(mix(from.x, to.x), mix(from.y, to.y)).nearest_cell()
    })
}

fn ground_needed(row: &Tower) -> String {
    let ground = row.ground.iter().map(|tile| tile.name()).collect::<Vec<_>>().join(" or ");
    match row.size {
        1 => format!("It stands only on {ground}"),
        size => format!("It needs {size} × {size} tiles of {ground}"),
    }
}

impl GameScreen {
    /// The north-west tile of a tower that is centred as near the pointer as it can be.
    pub(super) fn corner_for(&self, tower: usize, pointer: Point) -> Cell {
        let half = f64::from(self.game().rules().level().preset.towers[tower].size - 1) / 2.0;
        Point::new(pointer.x - half, pointer.y - half).nearest_cell()
    }

    /// Builds from where a drag was last, or else from where it began, up to the pointer.
    pub(super) fn build_row(&mut self, tower: usize, last: Option<Cell>, origin: Point, pointer: Point) {
        let to = self.corner_for(tower, pointer);
        if last != Some(to) {
            for at in cells_between(last.unwrap_or(self.corner_for(tower, origin)), to) {
                // A large tower overlaps the one before it at most steps, which is no mistake of the player's.
                if self.session.check(Command::Build { tower, at }) != Err(Refusal::Taken) {
                    self.act(Command::Build { tower, at });
                }
            }
        }
        self.dragged_over = Some(to);
    }

    /// Shades the ground that the tower cannot stand on, which a backdrop would not tell.
    pub(super) fn mark_sites(&self, surface: &Surface, tower: usize) {
        let level = self.game().rules().level();
        let (tiles, ground) = (&level.tiles, &level.preset.towers[tower].ground);
        if surface.projection.tile_size >= SMALLEST_SHADED_TILE {
            let (first, last) = surface.projection.visible(surface.painter.clip_rect(), tiles);
            let cells = (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| Cell::new(x, y)));
            let barred = cells.filter(|&cell| tiles.get(cell).is_some_and(|tile| !ground.contains(&tile)));
            surface.tint(barred.map(|cell| (cell, Color32::from_black_alpha(45))));
        }
        surface.grid(tiles);
    }

    pub(super) fn preview_build(&mut self, surface: &Surface, tower: usize, pointer: Point) {
        let (rules, at) = (Arc::clone(self.game().rules()), self.corner_for(tower, pointer));
        let (level, footprint) = (rules.level(), rules.footprint(tower, at));
        let (row, centre) = (&level.preset.towers[tower], footprint.centre());
        let objection = self.session.check(Command::Build { tower, at }).err().map(|refusal| match refusal {
            Refusal::NotBuildable => ground_needed(row),
            Refusal::Recharging { .. } => {
                format!("The next is ready in {}", words::seconds_left(self.game().recharge(tower)))
            }
            _ => words::refusal(refusal, self.game().gold()),
        });
        let color = if objection.is_some() { DANGER } else { Color32::WHITE };
        for way in self.session.ways_if_built(tower, at) {
            let corners: Vec<_> = way.iter().map(|&point| surface.projection.to_screen(point)).collect();
            surface.painter.line(corners.clone(), Stroke::new(4.5, Color32::from_black_alpha(90)));
            surface.painter.line(corners, Stroke::new(2.5, GOLD));
        }
        let areas = reaches(&level.preset, &row.loadout(UpgradeSet::NONE), centre);
        areas.into_iter().for_each(|area| surface.area(area, color));
        let (middle, side) = (surface.projection.to_screen(centre), surface.projection.tile_size * row.size as f32);
        tower_portrait(
            &surface.painter,
            middle,
            side,
            &self.art,
            tower,
            UpgradeSet::NONE,
            Color32::from_white_alpha(180),
        );
        let is_free =
            |cell| level.tiles.get(cell).is_some_and(|it| row.ground.contains(&it)) && !self.game().is_taken(cell);
        surface.tint(footprint.cells().filter(|&cell| !is_free(cell)).map(|cell| (cell, DANGER.gamma_multiply(0.6))));
        surface.outline(at, footprint.cells().last().unwrap_or(at), color);
        if let Some(objection) = &objection {
            caption_over(surface, centre, f64::from(row.size) / 2.0, objection, DANGER);
        }
        let offer =
            || format!("Click to build {} for {} gold, or drag for a row", row.label(), words::amount(row.cost));
        self.hint = objection.unwrap_or_else(offer) + &self.tile_note(at);
    }
}

//! The towers of a game: going up, at work, and battered.

use super::brush::Brush;
use super::marks::{self, Marks, Side, Status};
use super::stencils::Stencil;
use super::turrets::Turret;
use super::{GOLD, Stage, scatter};
use crate::app::canvas::Kit;
use crate::level::{Stat, TICK_RATE};
use crate::sim::TowerView;
use egui::{Color32, Pos2, vec2};

const STRUCK: Color32 = Color32::from_rgb(255, 170, 160);

pub(super) fn paint(brush: &mut Brush, stage: &Stage, statuses: &mut Vec<Status>) {
    let placed = stage.game.towers().map(|tower| {
        (stage.projection.to_screen(tower.footprint.centre()), stage.tile * tower.footprint.size as f32, tower)
    });
    let in_sight: Vec<_> = placed.filter(|(centre, side, _)| brush.sees(*centre, *side)).collect();
    for &(centre, side, ref tower) in &in_sight {
        let (stats, pose) = (tower.stats, stage.poses.tower(tower.id));
        let turret = Turret { pose, time: stage.time, ..Turret::at_rest(stage.art, tower.kind, tower.upgrades) };
        if turret.outfit.kit == Kit::Banner || stats[Stat::BoostDamage] + stats[Stat::BoostRate] > 0.0 {
            let (phase, range) = ((stage.time * 0.45).fract(), stats[Stat::Range] as f32 * stage.tile);
            brush.stamp(Stencil::Ring, centre, range * phase, turret.figure.color.gamma_multiply(0.4 * (1.0 - phase)));
        }
        let tint = Color32::WHITE.lerp_to_gamma(STRUCK, pose.flinch);
        turret.paint(brush, centre, side, if tower.building > 0 { tint.gamma_multiply(0.55) } else { tint });
    }
    brush.flush();
    for &(centre, side, ref tower) in &in_sight {
        wear(brush, tower, centre, side, stage.time);
        marks::pips(
            brush,
            centre + vec2(0.0, 0.37 * side),
            stage.tile * (side / stage.tile).sqrt(),
            tower.upgrades.len(),
        );
        if tower.building > 0 {
            let whole = (tower.stats[Stat::BuildTime] * f64::from(TICK_RATE)).max(tower.building as f64);
            let done = 1.0 - (tower.building as f64 / whole) as f32;
            marks::gauge(brush, centre + vec2(0.0, 0.42 * side), 0.66 * side, stage.tile, done, GOLD);
        }
        let mut marks = Marks::of_body(&tower.condition, &stage.marks);
        marks.strengthened |= tower.damage_boost + tower.rate_boost > 0.0;
        statuses.push(Status::new(Side::Player, tower.id.into(), centre, 0.34 * side, tower.condition, marks));
    }
    brush.flush();
}

/// Cracks, and then smoke.
fn wear(brush: &mut Brush, tower: &TowerView, centre: Pos2, side: f32, time: f32) {
    let (hp, full) = (tower.condition.hp, tower.condition.full_hp);
    if hp < full * 0.6 {
        brush.stamp(Stencil::Cracks, centre, 0.38 * side, Color32::from_black_alpha(190));
    }
    for puff in (0..3).filter(|_| hp < full * 0.3) {
        let luck = scatter(u64::from(tower.id) * 3 + puff);
        let rise = (time * 0.7 + puff as f32 / 3.0 + luck / 4.0).fract();
        let (at, smoke) = (vec2(0.3 * luck - 0.15 + 0.15 * rise, -0.6 * rise), Color32::from_black_alpha(150));
        brush.stamp(Stencil::Glow, centre + at * side, (0.15 + 0.2 * rise) * side, smoke.gamma_multiply(1.0 - rise));
    }
}

//! Shots in flight, of both sides.

use super::brush::{Brush, EAST};
use super::stencils::Stencil;
use super::{DANGER, SHADOW, Stage, direction};
use crate::app::canvas::{Kit, shade};
use crate::level::Shape;
use crate::sim::{Actor, ShotView};
use egui::{Color32, Vec2, vec2};

/// How high a lobbed shot is above the ground, and how fast it is rising for each tile that it goes on. Both in tiles.
fn lift(shot: &ShotView, flown: f32) -> (f32, f32) {
    let length = (shot.at.distance(shot.toward) as f32 / (1.0 - flown).max(1e-3)).max(0.1);
    let peak = (0.4 * length).clamp(0.7, 2.2);
    (4.0 * peak * flown * (1.0 - flown), 4.0 * peak * (1.0 - 2.0 * flown) / length)
}

pub(super) fn paint(brush: &mut Brush, stage: &Stage) {
    let Stage { game, art, projection, tile, .. } = *stage;
    for shot in game.shots() {
        let (mut at, mut forward) = (projection.to_screen(shot.at), direction(shot.at, shot.toward).unwrap_or(EAST));
        if !brush.sees(at, 3.0 * tile) {
            continue;
        }
        let (figure, kit) = art.shot_of(shot.source.by);
        let mut size = tile;
        if let Some(flown) = shot.arc.map(|flown| flown as f32) {
            let (height, climb) = lift(&shot, flown);
            let landing = Color32::from_black_alpha((90.0 * flown) as u8);
            brush.stamp(Stencil::Hoop, projection.to_screen(shot.toward), 0.2 * tile, landing);
            brush.turned(Stencil::Disc, at, vec2(0.12, 0.08) * tile, EAST, SHADOW);
            (at.y, forward) = (at.y - height * tile, (forward - vec2(0.0, climb) + EAST * 1e-3).normalized());
            size *= 1.15 + 0.22 * height;
        }
        let is_hostile = matches!(shot.source.by, Actor::Enemy { .. });
        let is_shell = shot.arc.is_some() || matches!(kit, Kit::Cannon | Kit::Mortar | Kit::Bomb);
        let is_round = is_shell || kit == Kit::Orb || shot.source.skill.is_some();
        let radii = match figure.sprite {
            Some(_) => Vec2::splat(0.16),
            None if is_round => Vec2::splat(0.115),
            None => vec2(0.14, 0.085),
        };
        let trail = if is_hostile { DANGER } else { shade(figure.color, 0.55).gamma_multiply(0.8) };
        brush.turned(Stencil::Streak, at - forward * 0.28 * size, vec2(0.3, radii.y * 0.8) * size, forward, trail);
        match kit {
            _ if figure.sprite.is_some() || figure.shape != Shape::Auto => {}
            Kit::Bow | Kit::Ballista | Kit::Spikes if !is_round => {
                let radii = if kit == Kit::Spikes { vec2(0.12, 0.1) } else { vec2(0.2, 0.14) };
                brush.turned(Stencil::Arrow, at, radii * size, forward, figure.color);
                continue;
            }
            _ if is_round && !is_shell => brush.stamp(Stencil::Glow, at, 0.32 * size, trail),
            _ => {}
        }
        brush.figure(&figure, at, radii * size, forward, Color32::WHITE);
    }
    brush.flush();
}

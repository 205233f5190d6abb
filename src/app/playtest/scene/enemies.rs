//! Enemies.

use super::brush::{Brush, EAST};
use super::marks::{Marks, Side, Status};
use super::stencils::Stencil;
use super::{HEALTH, ICE, IRON, SHADOW, Stage, scatter};
use crate::app::canvas::Figure;
use crate::level::{Enemy, Preset, Stat};
use crate::sim::EnemyView;
use egui::{Color32, Painter, Pos2, Vec2, vec2};

/// Each kind's radius in tiles. It grows slowly with its hp, beside the others in the roster.
fn radii(preset: &Preset) -> Vec<f32> {
    let mut all: Vec<_> = preset.enemies.iter().map(|enemy| enemy.hp).collect();
    all.sort_by(f64::total_cmp);
    let median = all.get(all.len().saturating_sub(1) / 2).copied().unwrap_or(1.0);
    preset.enemies.iter().map(|enemy| (0.29 * (enemy.hp / median).powf(0.2) as f32).clamp(0.2, 0.5)).collect()
}

/// One enemy as it appears in this frame.
struct Body<'a> {
    row: &'a Enemy,
    figure: &'a Figure,
    centre: Pos2,
    radius: f32,
    forward: Vec2,
    /// Swings from -1 to 1 as it moves.
    gait: f32,
    is_slowed: bool,
}

impl Body<'_> {
    fn paint(&self, brush: &mut Brush, detailed: bool) {
        let Self { row, figure, centre, radius, forward, gait, .. } = *self;
        let tint = Color32::WHITE.gamma_multiply(if row.hidden { 0.6 } else { 1.0 });
        let radii = vec2(1.0 + 0.06 * gait, 1.0 - 0.06 * gait) * radius;
        if figure.sprite.is_some() {
            return brush.figure(figure, centre, radii, forward, if self.is_slowed { ICE * tint } else { tint });
        }
        if row.flying {
            let span = vec2(1.3, 1.35 + 0.35 * gait) * radius;
            brush.turned(Stencil::Wings, centre, span, forward, figure.color * Color32::from_gray(205) * tint);
        }
        if detailed && row.stats.get(&Stat::Range).is_some_and(|&range| range > 0.0) {
            let hip = centre + (forward * 0.6 - forward.rot90() * 0.85) * radius;
            brush.turned(Stencil::Barrel, hip, vec2(0.75, 0.6) * radius, forward, IRON * tint);
        }
        let color = if self.is_slowed { figure.color.lerp_to_gamma(ICE, 0.5) } else { figure.color };
        brush.turned(Stencil::body(figure.shape), centre, radii, forward, color * tint);
        if detailed {
            brush.turned(Stencil::Eyes, centre, Vec2::splat(radius), forward, tint);
        }
        if row.heal > 0.0 {
            brush.stamp(Stencil::Cross, centre - forward * radius * 0.38, radius * 0.3, Color32::WHITE);
        }
    }
}

/// Paints the walkers, or the flyers.
pub(super) fn paint(brush: &mut Brush, stage: &Stage, enemies: &[EnemyView], flying: bool, statuses: &mut Vec<Status>) {
    let (preset, tile) = (&stage.game.rules().level().preset, stage.tile);
    let (radii, mut bodies) = (radii(preset), Vec::new());
    for enemy in enemies.iter().filter(|enemy| preset.enemies[enemy.kind].flying == flying) {
        let (row, phase) = (&preset.enemies[enemy.kind], scatter(enemy.id));
        let heading = vec2(enemy.heading.x as f32, enemy.heading.y as f32);
        let mut forward = if heading.length_sq() > 0.5 { heading } else { EAST };
        // A little off the centre line, so that a crowd on one path shows as a crowd.
        let mut offset =
            vec2(phase - 0.5, scatter(!enemy.id) - 0.5) * 0.24 - vec2(0.0, if flying { 0.16 } else { 0.0 });
        if row.siege > 0.0 {
            // Besiegers all stand on the goal, and are drawn around it.
            let around = Vec2::angled(forward.angle() + ((enemy.id % 1000) as f32 * 0.618).fract() * 3.4 - 1.7);
            let nearness = (1.0 - enemy.left as f32 / 1.5).max(0.0);
            offset -= around * 0.72 * nearness;
            forward = (forward + around * 2.0 * nearness.powi(4)).normalized();
        }
        if let Some((toward, recoil)) = stage.poses.enemy(enemy.id).and_then(|pose| pose.blow()) {
            offset += toward * 0.14 * recoil;
        }
        let centre = stage.projection.to_screen(enemy.at) + offset * tile;
        if !brush.sees(centre, tile) {
            continue;
        }
        let (radius, marks) = ((radii[enemy.kind] * tile).max(2.0), Marks::of_enemy(enemy, &stage.marks));
        let gait = if stage.is_detailed { (enemy.left as f32 * 8.0 + phase * 6.0).sin() } else { 0.0 };
        let (figure, is_slowed) = (stage.art.enemy(enemy.kind), marks.slowed);
        bodies.push(Body { row, figure, centre, radius, forward, gait, is_slowed });
        statuses.push(Status::new(Side::Enemy, enemy.id, centre, radius, enemy.condition, marks));
        if stage.is_detailed {
            let drop = if flying { vec2(0.08, 0.34) } else { vec2(0.02, 0.08) };
            brush.stamp(Stencil::Glow, centre + drop * tile, radius * 1.6, SHADOW);
        }
        if stage.is_detailed && row.heal > 0.0 {
            let phase = (stage.time + phase).fract();
            let color = HEALTH.gamma_multiply(0.55 * (1.0 - phase));
            brush.stamp(Stencil::Ring, centre, row.heal_range as f32 * tile * phase, color);
        }
    }
    bodies.iter().for_each(|body| body.paint(brush, stage.is_detailed));
    brush.flush();
}

pub fn enemy_portrait(painter: &Painter, centre: Pos2, radius: f32, row: &Enemy, figure: &Figure) {
    let forward = if figure.sprite.is_some() { EAST } else { Vec2::UP };
    Body { row, figure, centre, radius, forward, gait: -0.5, is_slowed: false }.paint(&mut Brush::new(painter), true);
}

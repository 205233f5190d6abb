//! Enemies, with their health and what ails them.

use super::brush::{Brush, EAST};
use super::stencils::Stencil;
use super::{DANGER, FIRE, GOLD, ICE, SHADOW, beat, scatter};
use crate::app::canvas::{Art, Figure, Projection};
use crate::level::{Enemy, Preset};
use crate::sim::{EnemyView, Game};
use crate::ui::theme::hex;
use egui::{Color32, Painter, Pos2, Rect, Vec2, vec2};

const HEALTH: Color32 = hex(0x6fe06a);
const SHRED: Color32 = hex(0xd98cff);
/// On smaller tiles, eyes and shadows are lost on the viewer, and full health bars hide the crowd.
const SMALLEST_DETAILED_TILE: f32 = 16.0;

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
        let color = if self.is_slowed { figure.color.lerp_to_gamma(ICE, 0.5) } else { figure.color };
        brush.turned(Stencil::Body(figure.shape), centre, radii, forward, color * tint);
        if detailed {
            brush.turned(Stencil::Eyes, centre, Vec2::splat(radius), forward, tint);
        }
    }
}

pub fn paint(brush: &mut Brush, projection: Projection, game: &Game, enemies: &[EnemyView], art: &Art) {
    let (preset, tile, time) = (&game.rules().level().preset, projection.tile_size, beat(game));
    let (radii, detailed) = (radii(preset), tile >= SMALLEST_DETAILED_TILE);
    let body = |enemy: &EnemyView| {
        let (row, phase) = (&preset.enemies[enemy.kind], scatter(enemy.id));
        // A little off the centre line, so that a crowd on one path shows as a crowd.
        let stray = vec2(phase - 0.5, scatter(!enemy.id) - 0.5) * 0.24;
        let lift = if row.flying { vec2(0.0, -0.16) } else { Vec2::ZERO };
        let heading = vec2(enemy.heading.x as f32, enemy.heading.y as f32);
        Body {
            row,
            figure: art.enemy(enemy.kind),
            centre: projection.to_screen(enemy.at) + (stray + lift) * tile,
            radius: (radii[enemy.kind] * tile).max(2.0),
            forward: if heading.length_sq() > 0.5 { heading } else { EAST },
            gait: if detailed { (enemy.left as f32 * 8.0 + phase * 6.0).sin() } else { 0.0 },
            is_slowed: enemy.ailments.slow,
        }
    };
    let bodies = enemies.iter().map(|enemy| (enemy, body(enemy)));
    let bodies: Vec<_> = bodies.filter(|(_, body)| brush.sees(body.centre, tile)).collect();
    for (enemy, body) in bodies.iter().filter(|_| detailed) {
        let drop = if body.row.flying { vec2(0.08, 0.34) } else { vec2(0.02, 0.08) };
        brush.stamp(Stencil::Glow, body.centre + drop * tile, body.radius * 1.6, SHADOW);
        if body.row.heal > 0.0 {
            let phase = (time + scatter(enemy.id)).fract();
            let color = HEALTH.gamma_multiply(0.55 * (1.0 - phase));
            brush.stamp(Stencil::Ring, body.centre, body.row.heal_range as f32 * tile * phase, color);
        }
    }
    for flying in [false, true] {
        bodies.iter().filter(|(_, body)| body.row.flying == flying).for_each(|(_, body)| body.paint(brush, detailed));
        brush.flush();
    }
    for (enemy, body) in &bodies {
        marks(brush, enemy, body, time);
        if detailed || enemy.condition.hp < enemy.condition.full_hp {
            health_bar(brush, (enemy.condition.hp / enemy.condition.full_hp) as f32, body, tile);
        }
    }
}

fn marks(brush: &mut Brush, enemy: &EnemyView, body: &Body, time: f32) {
    let Body { centre, radius, .. } = *body;
    if enemy.ailments.burn {
        for flame in 0..3 {
            let rise = (time * 2.2 + scatter(enemy.id * 3 + flame)).fract();
            let at = centre + vec2((flame as f32 - 1.0) * 0.55, 0.2 - 1.3 * rise) * radius;
            brush.stamp(Stencil::Glow, at, radius * (0.9 - 0.6 * rise), GOLD.lerp_to_gamma(FIRE, rise.sqrt()));
        }
    }
    if enemy.ailments.shred {
        brush.stamp(Stencil::Ring, centre, radius * 1.25, SHRED);
    }
    if body.row.heal > 0.0 && body.figure.sprite.is_none() {
        brush.stamp(Stencil::Cross, centre - body.forward * radius * 0.38, radius * 0.3, Color32::WHITE);
    }
}

fn health_bar(brush: &mut Brush, share: f32, body: &Body, tile: f32) {
    let size = vec2(body.radius * 1.9, (tile * 0.065).clamp(1.0, 5.0));
    let bar = Rect::from_center_size(body.centre - vec2(0.0, body.radius * 1.2 + size.y), size);
    let color = match share {
        0.5.. => GOLD.lerp_to_gamma(HEALTH, share * 2.0 - 1.0),
        _ => DANGER.lerp_to_gamma(GOLD, share * 2.0),
    };
    brush.bar(bar.expand(size.y * 0.35), Color32::from_black_alpha(170));
    brush.bar(bar.with_max_x(bar.left() + size.x * share), color);
}

pub fn enemy_portrait(painter: &Painter, centre: Pos2, radius: f32, row: &Enemy, figure: &Figure) {
    let forward = if figure.sprite.is_some() { EAST } else { Vec2::UP };
    Body { row, figure, centre, radius, forward, gait: -0.5, is_slowed: false }.paint(&mut Brush::new(painter), true);
}

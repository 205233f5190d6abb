//! Towers, with turrets that turn, and their shots.

use super::brush::{Brush, EAST};
use super::stencils::Stencil;
use super::{GOLD, SHADOW, beat, direction};
use crate::app::canvas::{Art, Figure, Projection, shade};
use crate::level::{Preset, Shape, Stat, Stats, Targeting};
use crate::sim::{Actor, EnemyView, Event, Game, Source, TowerId, TowerView};
use crate::ui::theme::hex;
use egui::{Color32, Painter, Pos2, Vec2, vec2};
use std::collections::HashMap;
use std::f32::consts::{FRAC_PI_2, PI, TAU};

const STONE: Color32 = hex(0xaab2c0);
const IRON: Color32 = hex(0x737c8c);
const RECOIL_SECONDS: f32 = 0.16;
/// Radians a second.
const TURN_RATE: f32 = 9.0;
/// With more pairs of a tower and an enemy than this, a turret turns only as it fires.
const MOST_TRACKED_PAIRS: usize = 30_000;

#[derive(Clone, Copy)]
struct Turret {
    angle: f32,
    /// 1 as it fires, and 0 at rest.
    recoil: f32,
}

impl Turret {
    const AT_REST: Self = Self { angle: -FRAC_PI_2, recoil: 0.0 };
}

#[derive(Default)]
pub struct Turrets {
    turrets: HashMap<TowerId, Turret>,
    /// How far each may turn in this frame.
    swing: f32,
}

impl Turrets {
    pub fn witness(&mut self, event: Event) {
        if let Event::Fired { source: Source { by: Actor::Tower { id, .. }, .. }, from, toward, first: true, .. } =
            event
            && let Some(forward) = direction(from, toward)
        {
            self.turrets.insert(id, Turret { angle: forward.angle(), recoil: 1.0 });
        }
    }

    pub fn age(&mut self, seconds: f32) {
        self.swing = seconds * TURN_RATE;
        self.turrets.values_mut().for_each(|it| it.recoil = (it.recoil - seconds / RECOIL_SECONDS).max(0.0));
    }

    /// Turns each turret toward the enemy that it would shoot next.
    pub fn aim(&mut self, game: &Game, enemies: &[EnemyView]) {
        if game.tower_count() * enemies.len() > MOST_TRACKED_PAIRS {
            return;
        }
        for tower in game.towers() {
            let target = next_target(&tower, &game.rules().level().preset, enemies);
            let Some(wanted) = target.and_then(|enemy| direction(tower.cell.centre(), enemy.at)) else { continue };
            let turret = self.turrets.entry(tower.id).or_insert(Turret { angle: wanted.angle(), recoil: 0.0 });
            let gap = (wanted.angle() - turret.angle + PI).rem_euclid(TAU) - PI;
            turret.angle += gap.clamp(-self.swing, self.swing) * (1.0 - turret.recoil);
        }
    }

    pub fn paint(&self, brush: &mut Brush, projection: Projection, game: &Game, art: &Art) {
        let tile = projection.tile_size;
        let placed = |tower: TowerView| projection.to_screen(tower.cell.centre());
        let in_sight: Vec<_> = game.towers().filter(|&tower| brush.sees(placed(tower), tile)).collect();
        for &tower in &in_sight {
            plinth(brush, placed(tower), tile, Color32::WHITE);
            if tower.damage_boost + tower.rate_boost > 0.0 {
                brush.stamp(Stencil::Ring, placed(tower) - vec2(0.0, 0.04) * tile, 0.4 * tile, GOLD);
            }
        }
        for &tower in &in_sight {
            let (figure, turret) = (art.tower(tower.kind, tower.upgrades), self.turrets.get(&tower.id));
            if tower.stats[Stat::BoostDamage] + tower.stats[Stat::BoostRate] > 0.0 {
                let (phase, range) = ((beat(game) * 0.45).fract(), tower.stats[Stat::Range] as f32 * tile);
                let color = figure.color.gamma_multiply(0.4 * (1.0 - phase));
                brush.stamp(Stencil::Ring, placed(tower), range * phase, color);
            }
            let grown = tile * (1.0 + 0.05 * tower.upgrades.len().min(4) as f32);
            let head = Head { figure: &figure, stats: tower.stats, turret: turret.copied() };
            head.paint(brush, placed(tower) - vec2(0.0, 0.06) * tile, grown, Color32::WHITE);
        }
        brush.flush();
        for &tower in &in_sight {
            let pips = tower.upgrades.len().min(6);
            for pip in 0..pips {
                let offset = vec2((pip as f32 - (pips - 1) as f32 / 2.0) * 0.14, 0.37) * tile;
                brush.stamp(Stencil::Body(Shape::Diamond), placed(tower) + offset, 0.075 * tile, GOLD);
            }
        }
    }
}

fn next_target<'a>(tower: &TowerView, preset: &Preset, enemies: &'a [EnemyView]) -> Option<&'a EnemyView> {
    let (centre, reach) = (tower.cell.centre(), tower.stats[Stat::Range].powi(2));
    let mut in_range = enemies.iter().filter(|enemy| enemy.at.distance_squared(centre) <= reach).peekable();
    in_range.peek().filter(|_| tower.stats[Stat::FireRate] > 0.0)?;
    let loadout = preset.towers[tower.kind].loadout(tower.upgrades);
    let rank = |enemy: &EnemyView| match tower.targeting {
        Targeting::First => enemy.left,
        Targeting::Last => -enemy.left,
        Targeting::Nearest => enemy.at.distance_squared(centre),
        Targeting::Strongest => -enemy.condition.full_hp,
        Targeting::Weakest => enemy.condition.hp,
        Targeting::Healthiest => -enemy.condition.hp,
        Targeting::Oldest | Targeting::Fastest | Targeting::Random => 0.0,
    };
    let affected = in_range.filter(|enemy| loadout.factor_against(&preset.enemies[enemy.kind]) > 0.0);
    affected.min_by(|a, b| rank(a).total_cmp(&rank(b)).then(a.id.cmp(&b.id)))
}

fn plinth(brush: &mut Brush, centre: Pos2, tile: f32, tint: Color32) {
    brush.stamp(Stencil::Plinth, centre + vec2(0.03, 0.06) * tile, 0.45 * tile, SHADOW * tint);
    brush.stamp(Stencil::Plinth, centre, 0.44 * tile, STONE * tint);
}

/// The part of a tower that turns.
struct Head<'a> {
    figure: &'a Figure,
    stats: &'a Stats,
    /// `None` until it has had a target.
    turret: Option<Turret>,
}

impl Head<'_> {
    fn paint(&self, brush: &mut Brush, centre: Pos2, tile: f32, tint: Color32) {
        let Self { figure, stats, .. } = *self;
        let Turret { angle, recoil } = self.turret.unwrap_or(Turret::AT_REST);
        let forward = Vec2::angled(angle);
        let centre = centre - forward * recoil * 0.04 * tile;
        if figure.sprite.is_some() {
            let forward = if self.turret.is_some() { forward } else { EAST };
            return brush.figure(figure, centre, Vec2::splat(0.36 * tile), forward, tint);
        }
        brush.stamp(Stencil::Glow, centre + vec2(0.02, 0.07) * tile, 0.4 * tile, SHADOW * tint);
        if stats[Stat::FireRate] > 0.0 {
            let length = (0.15 + 0.018 * stats[Stat::Range] as f32).min(0.26);
            let width = if stats[Stat::Splash] > 0.0 { 0.29 } else { 0.19 };
            let sides: &[f32] = if stats[Stat::ExtraTargets] > 0.0 { &[-0.085, 0.085] } else { &[0.0] };
            for side in sides {
                let at = centre + (forward * (0.07 + length - 0.07 * recoil) + forward.rot90() * *side) * tile;
                brush.turned(Stencil::Barrel, at, vec2(length, width) * tile, forward, IRON * tint);
            }
            if recoil > 0.4 {
                let muzzle = centre + forward * (0.12 + 2.0 * length) * tile;
                brush.stamp(Stencil::Glow, muzzle, 0.22 * recoil * tile, shade(figure.color, 0.7));
            }
        }
        brush.figure(figure, centre, Vec2::splat(0.26 * tile), forward, tint);
        brush.stamp(Stencil::Disc, centre, 0.075 * tile, shade(figure.color, 0.65) * tint);
    }
}

/// A tower at rest, as large as a tile of this size would show it.
pub fn tower_portrait(painter: &Painter, centre: Pos2, tile: f32, figure: &Figure, stats: &Stats, tint: Color32) {
    let mut brush = Brush::new(painter);
    plinth(&mut brush, centre, tile, tint);
    Head { figure, stats, turret: None }.paint(&mut brush, centre - vec2(0.0, 0.06) * tile, tile, tint);
}

pub fn paint_shots(brush: &mut Brush, projection: Projection, game: &Game, art: &Art) {
    let tile = projection.tile_size;
    for shot in game.shots() {
        let Actor::Tower { kind, upgrades, .. } = shot.source.by else { continue };
        let (figure, forward) = (art.shot(kind, upgrades), direction(shot.at, shot.toward).unwrap_or(EAST));
        let at = projection.to_screen(shot.at) + forward * 0.15 * tile;
        let is_shell = game.rules().level().preset.towers[kind].stats.get(&Stat::Splash).is_some_and(|&it| it > 0.0);
        let radii = match figure.sprite {
            Some(_) => Vec2::splat(0.16),
            None if is_shell => Vec2::splat(0.115),
            None => vec2(0.14, 0.075),
        };
        let trail = shade(figure.color, 0.55).gamma_multiply(0.8);
        brush.turned(Stencil::Streak, at - forward * 0.28 * tile, vec2(0.3, radii.y * 0.8) * tile, forward, trail);
        brush.figure(&figure, at, radii * tile, forward, Color32::WHITE);
    }
    brush.flush();
}

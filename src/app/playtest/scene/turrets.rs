//! The picture of one tower, put together from its look and its kit.

use super::brush::{Brush, EAST};
use super::poses::Pose;
use super::stencils::Stencil;
use super::{FIRE, GOLD, IRON, SHADOW, STEEL, STONE, WOOD};
use crate::app::canvas::{Art, Figure, Kit, Outfit, shade};
use crate::level::UpgradeSet;
use egui::{Color32, Painter, Pos2, Vec2, vec2};
use std::f32::consts::TAU;

pub struct Turret {
    pub figure: Figure,
    pub outfit: Outfit,
    pub upgrades: usize,
    pub pose: Pose,
    /// The game's time, for what moves by itself.
    pub time: f32,
}

/// Stamps in the units of one figure: offsets and radii are shares of `side`.
pub struct Easel<'a, 'b> {
    pub brush: &'a mut Brush<'b>,
    pub centre: Pos2,
    pub side: f32,
    pub tint: Color32,
}

impl Easel<'_, '_> {
    pub fn put(&mut self, stencil: Stencil, offset: Vec2, radius: f32, color: Color32) {
        self.turn(stencil, offset, Vec2::splat(radius), EAST, color);
    }

    pub fn turn(&mut self, stencil: Stencil, offset: Vec2, radii: Vec2, forward: Vec2, color: Color32) {
        self.brush.turned(stencil, self.centre + offset * self.side, radii * self.side, forward, color * self.tint);
    }

    pub fn figure(&mut self, figure: &Figure, offset: Vec2, radius: f32, forward: Vec2) {
        self.brush.figure(
            figure,
            self.centre + offset * self.side,
            Vec2::splat(radius * self.side),
            forward,
            self.tint,
        );
    }

    /// Three caltrops, the trap of a tower or an ally.
    pub fn trap(&mut self, color: Color32) {
        self.put(Stencil::Glow, vec2(0.0, 0.04), 0.5, SHADOW);
        for (offset, angle) in [(vec2(0.0, -0.15), 0.2), (vec2(-0.17, 0.12), 0.9), (vec2(0.17, 0.12), 0.5)] {
            self.turn(Stencil::Caltrop, offset, Vec2::splat(0.17), Vec2::angled(angle), STEEL);
            self.put(Stencil::Circle, offset, 0.085, color);
        }
    }
}

impl Turret {
    pub fn at_rest(art: &Art, kind: usize, upgrades: UpgradeSet) -> Self {
        let (figure, outfit) = (art.tower(kind, upgrades), art.tower_outfit(kind, upgrades));
        Self { figure, outfit, upgrades: upgrades.len(), pose: Pose::default(), time: 0.0 }
    }

    /// `side` is that of its footprint, on screen.
    pub fn paint(&self, brush: &mut Brush, centre: Pos2, side: f32, tint: Color32) {
        let (Self { figure, outfit, pose, .. }, mut easel) = (self, Easel { brush, centre, side, tint });
        let aim = outfit.facing.or(pose.angle.map(Vec2::angled));
        self.base(&mut easel);
        if figure.sprite.is_some() {
            let forward = aim.filter(|_| !matches!(outfit.kit, Kit::Barracks | Kit::Wall | Kit::Farm)).unwrap_or(EAST);
            return easel.figure(figure, vec2(0.0, -0.06) - forward * pose.recoil * 0.04, 0.36, forward);
        }
        if outfit.kit.turns() {
            let forward = aim.unwrap_or(Vec2::UP);
            easel.centre += (vec2(0.0, -0.05) - forward * pose.recoil * 0.04) * side;
            easel.side *= 1.0 + 0.05 * self.upgrades.min(4) as f32;
            self.weapon(&mut easel, forward);
        } else {
            self.building(&mut easel);
        }
    }

    fn base(&self, easel: &mut Easel) {
        let stencil = match self.outfit.kit {
            Kit::Wall | Kit::Farm | Kit::Bomb | Kit::Trap | Kit::Barracks => return,
            Kit::Orb | Kit::Mortar | Kit::Spikes | Kit::Banner => Stencil::Drum,
            _ => Stencil::Plinth,
        };
        easel.put(stencil, vec2(0.025, 0.05), 0.44, SHADOW);
        easel.put(stencil, Vec2::ZERO, 0.43, STONE.lerp_to_gamma(self.figure.color, 0.3));
    }

    fn weapon(&self, easel: &mut Easel, forward: Vec2) {
        let (Self { figure, outfit, .. }, recoil) = (self, self.pose.recoil);
        let (light, length) = (shade(figure.color, 0.65), (0.15 + 0.018 * outfit.range).min(0.26));
        let sides: &[f32] = if outfit.is_twin { &[-0.085, 0.085] } else { &[0.0] };
        let ahead = |along: f32, aside: f32| forward * along + forward.rot90() * aside;
        easel.put(Stencil::Glow, vec2(0.02, 0.07), 0.4, SHADOW);
        match outfit.kit {
            Kit::Mortar => {
                easel.figure(figure, Vec2::ZERO, 0.3, forward);
                easel.put(Stencil::Circle, ahead(0.02, 0.0), 0.19, shade(IRON, -0.2));
                easel.put(Stencil::Tube, ahead(0.09 - 0.07 * recoil, 0.0) - vec2(0.0, 0.04), 0.19, shade(IRON, 0.3));
            }
            Kit::Bow | Kit::Ballista => {
                let is_heavy = outfit.kit == Kit::Ballista;
                let (span, wood) = if is_heavy { (vec2(0.24, 0.43), IRON) } else { (vec2(0.36, 0.34), WOOD) };
                if is_heavy {
                    easel.turn(Stencil::Square, Vec2::ZERO, vec2(0.44, 0.12), forward, WOOD);
                }
                easel.figure(figure, ahead(-0.05, 0.0), 0.24, forward);
                easel.turn(Stencil::Bow, ahead(0.12, 0.0), span, forward, wood);
                for &aside in sides.iter().filter(|_| recoil < 0.3) {
                    easel.turn(Stencil::Arrow, ahead(0.2, aside), vec2(0.24, 0.14), forward, STEEL);
                }
                return;
            }
            _ => {
                let width = if outfit.kit == Kit::Cannon { 0.33 } else { 0.18 };
                for &aside in sides {
                    let at = ahead(0.07 + length - 0.07 * recoil, aside);
                    easel.turn(Stencil::Barrel, at, vec2(length, width), forward, IRON);
                }
                easel.figure(figure, Vec2::ZERO, 0.26, forward);
                easel.put(Stencil::Disc, Vec2::ZERO, 0.075, light);
            }
        }
        if recoil > 0.4 {
            let muzzle = if outfit.kit == Kit::Mortar { 0.1 } else { 0.12 + 2.0 * length };
            easel.put(Stencil::Glow, ahead(muzzle, 0.0), 0.24 * recoil, light);
        }
    }

    fn building(&self, easel: &mut Easel) {
        let (Self { figure, time, .. }, recoil) = (self, self.pose.recoil);
        let (color, light, raised) = (figure.color, shade(figure.color, 0.65), vec2(0.0, -0.05));
        let emblem = |easel: &mut Easel, offset, radius| easel.figure(figure, offset, radius, Vec2::UP);
        match self.outfit.kit {
            Kit::Barracks => {
                easel.put(Stencil::Keep, vec2(0.03, 0.07), 0.43, SHADOW);
                easel.put(Stencil::Pennant, vec2(0.11, -0.42), 0.18, color);
                easel.put(Stencil::Keep, vec2(0.0, 0.02), 0.43, shade(color, 0.55));
                emblem(easel, vec2(0.0, -0.03), 0.13);
            }
            Kit::Wall => {
                easel.put(Stencil::Bricks, vec2(0.02, 0.05), 0.46, SHADOW);
                easel.put(Stencil::Bricks, Vec2::ZERO, 0.46, STONE.lerp_to_gamma(color, 0.12));
                emblem(easel, Vec2::ZERO, 0.13);
            }
            Kit::Farm => {
                easel.put(Stencil::Furrows, Vec2::ZERO, 0.42, shade(WOOD, -0.2));
                easel.turn(Stencil::Spikes, Vec2::ZERO, Vec2::splat(0.27), Vec2::angled(time * 0.3), GOLD);
                emblem(easel, Vec2::ZERO, 0.18);
            }
            Kit::Banner => {
                emblem(easel, vec2(0.0, 0.0), 0.22);
                easel.turn(
                    Stencil::Pennant,
                    vec2(0.15, -0.29),
                    vec2(0.25 + 0.015 * (time * 5.0).sin(), 0.25),
                    EAST,
                    color,
                );
            }
            Kit::Medic => {
                emblem(easel, raised, 0.3);
                easel.put(Stencil::Cross, raised, 0.14, Color32::WHITE);
            }
            Kit::Spikes => {
                easel.turn(Stencil::Spikes, raised, Vec2::splat(0.33 - 0.08 * recoil), Vec2::angled(recoil), STEEL);
                emblem(easel, raised, 0.22);
            }
            Kit::Bomb => {
                easel.put(Stencil::Glow, vec2(0.02, 0.12), 0.45, SHADOW);
                easel.turn(Stencil::Barrel, vec2(0.15, -0.2), vec2(0.13, 0.2), Vec2::angled(-0.95), WOOD);
                easel.put(Stencil::Circle, vec2(0.0, 0.04), 0.32, shade(IRON, -0.35));
                emblem(easel, vec2(0.0, 0.04), 0.18);
                easel.put(Stencil::Spikes, vec2(0.27, -0.35), 0.08 + 0.02 * (time * 20.0).sin(), FIRE);
            }
            Kit::Trap => easel.trap(color),
            _ => {
                let afloat = vec2(0.0, -0.12 + 0.025 * (time * 2.5).sin());
                easel.put(Stencil::Glow, Vec2::ZERO, 0.3, SHADOW);
                easel.put(Stencil::Glow, afloat, 0.46 + 0.2 * recoil, light.gamma_multiply(0.8));
                emblem(easel, afloat, 0.23 + 0.012 * self.upgrades.min(4) as f32);
                easel.put(Stencil::Glow, afloat - vec2(0.03, 0.04), 0.15, Color32::WHITE);
                for mote in 0..3_u8 {
                    let orbit = Vec2::angled(time * 1.5 + 0.5 + f32::from(mote) * TAU / 3.0) * 0.34;
                    easel.put(Stencil::Circle, raised + orbit, 0.06, light);
                }
            }
        }
    }
}

/// A tower at rest. `side` is that of its footprint, on screen.
pub fn tower_portrait(
    painter: &Painter,
    centre: Pos2,
    side: f32,
    art: &Art,
    kind: usize,
    upgrades: UpgradeSet,
    tint: Color32,
) {
    Turret::at_rest(art, kind, upgrades).paint(&mut Brush::new(painter), centre, side, tint);
}

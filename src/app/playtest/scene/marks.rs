//! What is drawn over any body: its health, and signs of the effects that it is under.

use super::brush::Brush;
use super::stencils::Stencil;
use super::{DANGER, FIRE, FRIEND, GOLD, HEALTH, ICE, Stage, scatter};
use crate::level::{Effect, EffectStat};
use crate::sim::{Condition, EnemyView};
use crate::ui::theme::hex;
use egui::{Color32, Pos2, Rect, Vec2, vec2};
use std::f32::consts::TAU;

const WEAKNESS: Color32 = hex(0xd98cff);

/// Effects are shown by what they do, so that a designer's own need no looks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Marks {
    pub slowed: bool,
    burning: bool,
    weakened: bool,
    pub strengthened: bool,
}

impl Marks {
    pub fn of(effect: &Effect) -> Self {
        let mut marks = Self::default();
        let factors = effect.multiply.iter().map(|(stat, factor)| (stat, factor - 1.0));
        for (stat, change) in effect.add.iter().map(|(stat, &added)| (stat, added)).chain(factors) {
            let is_good = (change > 0.0) != matches!(stat, EffectStat::Taken | EffectStat::Burn);
            *match stat {
                _ if is_good => &mut marks.strengthened,
                EffectStat::Speed | EffectStat::FireRate => &mut marks.slowed,
                EffectStat::Burn => &mut marks.burning,
                _ => &mut marks.weakened,
            } |= change != 0.0;
        }
        marks
    }

    /// `known` has those of each effect in the roster.
    pub fn of_body(condition: &Condition, known: &[Self]) -> Self {
        if known.is_empty() {
            return Self::default();
        }
        condition.effects.iter().map(|effect| known[effect]).fold(Self::default(), |all, one| Self {
            slowed: all.slowed || one.slowed,
            burning: all.burning || one.burning,
            weakened: all.weakened || one.weakened,
            strengthened: all.strengthened || one.strengthened,
        })
    }

    pub fn of_enemy(enemy: &EnemyView, known: &[Self]) -> Self {
        let mut marks = Self::of_body(&enemy.condition, known);
        marks.slowed |= enemy.ailments.slow;
        marks.burning |= enemy.ailments.burn;
        marks.weakened |= enemy.ailments.shred;
        marks
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Enemy,
    Player,
}

/// These are painted after every body, so that none hides another's health.
pub struct Status {
    side: Side,
    seed: u64,
    centre: Pos2,
    radius: f32,
    /// The share of its hp that is left, if it can be hurt.
    health: Option<f32>,
    is_stunned: bool,
    marks: Marks,
}

impl Status {
    pub fn new(side: Side, seed: u64, centre: Pos2, radius: f32, condition: Condition, marks: Marks) -> Self {
        let health = (condition.full_hp > 0.0).then(|| (condition.hp / condition.full_hp) as f32);
        Self { side, seed, centre, radius, health, is_stunned: condition.is_stunned, marks }
    }

    pub(super) fn paint(&self, brush: &mut Brush, stage: &Stage) {
        let (&Self { centre, radius, marks, .. }, time) = (self, stage.time);
        if marks.burning {
            for flame in 0..3 {
                let rise = (time * 2.2 + scatter(self.seed * 3 + flame)).fract();
                let at = centre + vec2((flame as f32 - 1.0) * 0.55, 0.2 - 1.3 * rise) * radius;
                brush.stamp(Stencil::Glow, at, radius * (0.9 - 0.6 * rise), GOLD.lerp_to_gamma(FIRE, rise.sqrt()));
            }
        }
        if marks.weakened {
            brush.stamp(Stencil::Ring, centre, radius * 1.25, WEAKNESS);
        }
        if marks.slowed && self.side == Side::Player {
            brush.stamp(Stencil::Ring, centre, radius * 1.1, ICE);
        }
        if marks.strengthened {
            let at = centre + vec2(0.9, -0.55 - 0.08 * (time * 4.0).sin()) * radius;
            brush.stamp(Stencil::Chevron, at, 0.1 * stage.tile, GOLD);
        }
        if let Some(share) = self.health.filter(|&share| stage.is_detailed || share < 1.0) {
            let color = match share {
                0.3.. if self.side == Side::Player => FRIEND,
                _ if self.side == Side::Player => DANGER,
                0.5.. => GOLD.lerp_to_gamma(HEALTH, share * 2.0 - 1.0),
                _ => DANGER.lerp_to_gamma(GOLD, share * 2.0),
            };
            gauge(brush, centre - vec2(0.0, radius * 1.2), radius * 1.8, stage.tile, share, color);
        }
        for star in (0..3_u8).filter(|_| self.is_stunned) {
            let orbit = Vec2::angled(time * 5.0 + f32::from(star) * TAU / 3.0) * vec2(0.9, 0.3) - vec2(0.0, 0.75);
            brush.stamp(Stencil::Star, centre + orbit * radius, 0.09 * stage.tile, GOLD);
        }
    }
}

/// A bar that is filled to a share, just above a place.
pub fn gauge(brush: &mut Brush, below: Pos2, width: f32, tile: f32, share: f32, color: Color32) {
    let size = vec2(width, (tile * 0.065).clamp(1.0, 5.0));
    let bar = Rect::from_center_size(below - vec2(0.0, size.y), size);
    brush.bar(bar.expand(size.y * 0.35), Color32::from_black_alpha(170));
    brush.bar(bar.with_max_x(bar.left() + size.x * share), color);
}

/// One gold pip for each upgrade, in a row.
pub fn pips(brush: &mut Brush, centre: Pos2, tile: f32, upgrades: usize) {
    let pips = upgrades.min(6);
    for pip in 0..pips {
        let offset = vec2((pip as f32 - (pips - 1) as f32 / 2.0) * 0.14 * tile, 0.0);
        brush.stamp(Stencil::Diamond, centre + offset, 0.075 * tile, GOLD);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_effect_is_marked_by_what_it_does() {
        let marks = |add: &[(EffectStat, f64)], multiply: &[(EffectStat, f64)]| {
            let (add, multiply) = (add.iter().copied().collect(), multiply.iter().copied().collect());
            Marks::of(&Effect { add, multiply, ..Effect::default() })
        };
        let none = Marks::default();
        assert_eq!(marks(&[], &[(EffectStat::Speed, 0.5), (EffectStat::Range, 1.0)]), Marks { slowed: true, ..none });
        assert_eq!(
            marks(&[(EffectStat::Burn, 2.0)], &[(EffectStat::Taken, 1.2)]),
            Marks { burning: true, weakened: true, ..none }
        );
        assert_eq!(
            marks(&[(EffectStat::Armor, 2.0)], &[(EffectStat::Taken, 0.5)]),
            Marks { strengthened: true, ..none }
        );
    }
}

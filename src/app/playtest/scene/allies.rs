//! Soldiers, heroes and mines, and the flags that they gather at.

use super::brush::{Brush, EAST};
use super::marks::{self, Marks, Side, Status};
use super::poses::Pose;
use super::stencils::{PENNANT_FOOT, Stencil};
use super::turrets::Easel;
use super::{FRIEND, GOLD, SHADOW, STEEL, Stage, WOOD, scatter};
use crate::app::canvas::{Art, Figure, Kit, shade};
use crate::level::UpgradeSet;
use crate::sim::Home;
use crate::ui::theme::hex;
use egui::{Color32, Painter, Pos2, Vec2, vec2};

const SKIN: Color32 = hex(0xffd9b3);
const STRUCK: Color32 = hex(0xff9a90);
/// How tall each is drawn, in tiles.
const SOLDIER_HEIGHT: f32 = 0.6;
const HERO_HEIGHT: f32 = 0.8;

/// Allies stand upright, so that they are never taken for enemies, who are seen from above.
struct Soldier {
    figure: Figure,
    kit: Kit,
    is_hero: bool,
    pose: Pose,
    /// Swings from -1 to 1 as it walks.
    gait: f32,
}

impl Soldier {
    fn paint(&self, easel: &mut Easel) {
        let Self { ref figure, kit, is_hero, pose, gait } = *self;
        let aim = pose.angle.map_or(EAST, Vec2::angled);
        if figure.sprite.is_some() {
            return easel.figure(figure, aim * 0.12 * pose.recoil, 0.42, aim);
        } else if kit == Kit::Trap {
            return easel.trap(figure.color);
        }
        easel.turn(Stencil::Glow, vec2(0.0, 0.42), vec2(0.55, 0.26), EAST, SHADOW);
        easel.turn(Stencil::Hoop, vec2(0.0, 0.38), vec2(0.42, 0.2), EAST, if is_hero { GOLD } else { FRIEND });
        easel.centre += (aim * 0.14 * pose.recoil - vec2(0.0, 0.05 * gait.abs())) * easel.side;
        let hand = if aim.x < -0.1 { -1.0 } else { 1.0 };
        easel.figure(figure, vec2(0.0, 0.17), 0.28, Vec2::UP);
        let head = vec2(0.02 * hand, -0.2);
        easel.put(Stencil::Circle, head, 0.24, SKIN);
        easel.put(
            if is_hero { Stencil::Crown } else { Stencil::Helmet },
            head,
            0.23,
            if is_hero { GOLD } else { STEEL },
        );
        let grip = vec2(0.3 * hand, 0.17);
        match kit {
            Kit::Bow => easel.turn(Stencil::Bow, vec2(0.0, 0.12) + aim * 0.26, vec2(0.24, 0.3), aim, WOOD),
            Kit::Sword => {
                let held = vec2(0.3 * hand, -1.0).normalized();
                let blade = (held * (1.0 - pose.recoil) + aim * pose.recoil + EAST * 0.01).normalized();
                easel.turn(Stencil::Sword, grip + blade * 0.2, Vec2::splat(0.26), blade, Color32::WHITE);
                easel.put(Stencil::Shield, vec2(-0.24 * hand, 0.2), 0.17, shade(figure.color, 0.55));
            }
            _ => {
                easel.turn(Stencil::Square, grip - vec2(0.0, 0.1), vec2(0.045, 0.38), EAST, WOOD);
                easel.put(Stencil::Glow, grip - vec2(0.0, 0.45), 0.25 + 0.2 * pose.recoil, shade(figure.color, 0.6));
                easel.put(Stencil::Circle, grip - vec2(0.0, 0.45), 0.11, shade(figure.color, 0.4));
            }
        }
    }
}

pub(super) fn paint(brush: &mut Brush, stage: &Stage, statuses: &mut Vec<Status>) {
    let placed = stage.game.allies().map(|ally| {
        let pose = stage.poses.ally(ally.id);
        (stage.projection.to_screen(ally.at) + pose.stray.unwrap_or_default() * stage.tile, pose, ally)
    });
    let mut in_sight: Vec<_> = placed.filter(|(centre, ..)| brush.sees(*centre, stage.tile)).collect();
    in_sight.sort_by(|a, b| a.0.y.total_cmp(&b.0.y));
    for (at, pose, ally) in in_sight {
        let (is_hero, kit) = (matches!(ally.home, Home::Hero(_)), stage.art.ally_outfit(ally.kind).kit);
        let side = (stage.tile * if is_hero { HERO_HEIGHT } else { SOLDIER_HEIGHT }).max(6.0);
        let is_walking = ally.foe.map_or(ally.at != ally.post, |(_, foe)| ally.at.distance(foe) > 0.55);
        let is_walking = is_walking && !ally.condition.is_stunned;
        let gait = if is_walking { (stage.time * 11.0 + 6.0 * scatter(ally.id.into())).sin() } else { 0.0 };
        let (centre, tint) = (at - vec2(0.0, 0.15 * side), Color32::WHITE.lerp_to_gamma(STRUCK, pose.flinch));
        let soldier = Soldier { figure: stage.art.ally(ally.kind, ally.upgrades), kit, is_hero, pose, gait };
        soldier.paint(&mut Easel { brush, centre, side, tint });
        marks::pips(brush, centre + vec2(0.0, 0.58 * side), side, ally.upgrades.len());
        let marks = Marks::of_body(&ally.condition, &stage.marks);
        statuses.push(Status::new(Side::Player, ally.id.into(), centre, 0.42 * side, ally.condition, marks));
    }
    brush.flush();
}

/// Each tower's rally point, and the post of each hero who is on the way there or is awaited there.
pub(super) fn paint_flags(brush: &mut Brush, stage: &Stage) {
    let Stage { game, art, projection, tile, .. } = *stage;
    for (tower, rally) in game.towers().filter_map(|tower| Some((tower, tower.rally?))) {
        flag(brush, projection.to_screen(rally), tile, art.tower(tower.kind, tower.upgrades).color);
    }
    for hero in game.allies().filter(|ally| ally.is_marching && matches!(ally.home, Home::Hero(_))) {
        flag(brush, projection.to_screen(hero.post), tile, GOLD);
    }
    for hero in game.heroes().filter(|hero| hero.returns_in.is_some()) {
        let (side, tint) = (HERO_HEIGHT * tile, Color32::from_rgb(170, 190, 220).gamma_multiply(0.4));
        let centre = projection.to_screen(hero.post) - vec2(0.0, 0.15 * side);
        at_rest(art, hero.kind, hero.upgrades, true).paint(&mut Easel { brush, centre, side, tint });
    }
}

fn flag(brush: &mut Brush, foot: Pos2, tile: f32, color: Color32) {
    let radii = vec2(0.22, 0.4) * tile;
    brush.turned(Stencil::Hoop, foot, vec2(0.13, 0.07) * tile, EAST, color);
    brush.turned(Stencil::Pennant, foot - PENNANT_FOOT * radii, radii, EAST, color);
}

fn at_rest(art: &Art, kind: usize, upgrades: UpgradeSet, is_hero: bool) -> Soldier {
    let (figure, kit) = (art.ally(kind, upgrades), art.ally_outfit(kind).kit);
    Soldier { figure, kit, is_hero, pose: Pose::default(), gait: 0.0 }
}

/// An ally at rest, about `height` tall on screen.
pub fn ally_portrait(
    painter: &Painter,
    centre: Pos2,
    height: f32,
    art: &Art,
    kind: usize,
    upgrades: UpgradeSet,
    is_hero: bool,
) {
    let easel = &mut Easel { brush: &mut Brush::new(painter), centre, side: height, tint: Color32::WHITE };
    at_rest(art, kind, upgrades, is_hero).paint(easel);
}

/// A flag that stands on a place, as large as a tile of this size would show it.
pub fn flag_portrait(painter: &Painter, foot: Pos2, tile: f32, color: Color32) {
    flag(&mut Brush::new(painter), foot, tile, color);
}

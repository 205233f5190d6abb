//! What events leave on the screen for a moment: beams, blows, blasts, ruins, floating gold and headlines.

use super::brush::Brush;
use super::stencils::Stencil;
use super::turrets::Turret;
use super::{HEALTH, STONE, direction, scatter};
use crate::app::canvas::{Art, Projection, Surface, shade};
use crate::level::{Point, UpgradeSet};
use crate::sim::Game;
use crate::ui::theme;
use egui::{Color32, Painter, Pos2, Rect, Vec2, vec2};
use std::f32::consts::TAU;

/// In a horde, more of either would hide the game and slow the frame.
const MOST_EFFECTS: usize = 500;
const MOST_WITH_TEXT: usize = 40;

pub(super) enum Kind {
    Beam {
        to: Point,
    },
    Bolt {
        to: Point,
    },
    /// `radius` is in tiles.
    Blast {
        radius: f32,
    },
    /// The reach of a skill.
    Pulse {
        radius: f32,
    },
    /// A blow at close quarters.
    Slash {
        from: Point,
    },
    Spark,
    Heal,
    /// A tower goes down in dust. `size` is in tiles.
    Collapse {
        kind: usize,
        upgrades: UpgradeSet,
        size: f32,
    },
    Ruin {
        size: f32,
    },
    Burst,
    Float(String),
    /// Over the whole map.
    Wash,
    Headline(String),
}

impl Kind {
    fn seconds(&self) -> f32 {
        match self {
            Self::Spark => 0.14,
            Self::Beam { .. } | Self::Bolt { .. } | Self::Slash { .. } => 0.22,
            Self::Heal | Self::Pulse { .. } | Self::Collapse { .. } => 0.8,
            Self::Ruin { .. } => 6.0,
            Self::Blast { radius } => (0.25 + 0.12 * radius).min(0.6),
            Self::Burst | Self::Wash => 0.5,
            Self::Float(_) => 0.95,
            Self::Headline(_) => 2.0,
        }
    }
}

struct Effect {
    kind: Kind,
    at: Point,
    color: Color32,
    seed: u64,
    /// From 0 to 1.
    progress: f32,
    /// It answers the player, who may be acting while paused.
    on_wall_clock: bool,
}

#[derive(Default)]
pub struct Effects {
    live: Vec<Effect>,
    made: u64,
}

impl Effects {
    pub(super) fn add(&mut self, kind: Kind, at: Point, color: Color32) {
        if self.live.len() < MOST_EFFECTS {
            self.push(kind, at, color, false);
        }
    }

    pub(super) fn push(&mut self, kind: Kind, at: Point, color: Color32, on_wall_clock: bool) {
        // One wash or headline at a time: at high speed they would pile up.
        if matches!(kind, Kind::Wash | Kind::Headline(_)) {
            self.live.retain(|effect| std::mem::discriminant(&effect.kind) != std::mem::discriminant(&kind));
        }
        if self.live.len() >= 2 * MOST_EFFECTS {
            return;
        }
        self.made += 1;
        self.live.push(Effect { kind, at, color, seed: self.made << 8, progress: 0.0, on_wall_clock });
    }

    /// The share of the room for effects that is taken.
    pub(super) fn load(&self) -> f32 {
        self.live.len() as f32 / MOST_EFFECTS as f32
    }

    /// An upgrade or a repair names one tile of its tower, and its answer belongs in the middle of them all.
    pub fn centre_on_towers(&mut self, game: &Game) {
        for effect in self.live.iter_mut().filter(|it| it.on_wall_clock && matches!(it.kind, Kind::Burst | Kind::Heal))
        {
            effect.at = game.tower_at(effect.at.nearest_cell()).map_or(effect.at, |tower| tower.footprint.centre());
        }
    }

    pub fn age(&mut self, wall_seconds: f32, game_seconds: f32) {
        self.live.retain_mut(|effect| {
            effect.progress += if effect.on_wall_clock { wall_seconds } else { game_seconds } / effect.kind.seconds();
            effect.progress < 1.0
        });
    }

    pub fn is_astir(&self, game_is_over: bool) -> bool {
        self.live.iter().any(|effect| effect.on_wall_clock || game_is_over)
    }

    /// They lie on the ground, under all that stands.
    pub fn paint_ruins(&self, brush: &mut Brush, projection: Projection) {
        for effect in &self.live {
            let Kind::Ruin { size } = effect.kind else { continue };
            let (at, side) = (projection.to_screen(effect.at), size * projection.tile_size);
            let opacity = (4.0 * (1.0 - effect.progress)).min(1.0);
            brush.stamp(Stencil::Glow, at, 0.7 * side, Color32::from_black_alpha(120).gamma_multiply(opacity));
            for piece in 0..9 {
                let [x, y, luck] = [0, 9, 18].map(|stream| scatter(effect.seed + piece + stream) - 0.5);
                let color = shade(if piece % 3 == 0 { effect.color } else { STONE }, -0.25).gamma_multiply(opacity);
                let (centre, radii) = (at + vec2(x, y) * 0.62 * side, vec2(0.1 + 0.06 * luck, 0.075) * side);
                brush.turned(Stencil::Square, centre, radii, Vec2::angled(luck * 6.0), color);
            }
        }
    }

    pub fn paint(&self, brush: &mut Brush, surface: &Surface, game: &Game, art: &Art) {
        let (painter, projection) = (&surface.painter, surface.projection);
        let map = projection.map_rect(&game.rules().level().tiles).intersect(painter.clip_rect());
        self.live.iter().for_each(|effect| effect.paint(brush, projection, map, art));
        brush.flush();
        let mut floats = 0;
        for effect in &self.live {
            let opacity = (3.0 * (1.0 - effect.progress)).min(1.0);
            match &effect.kind {
                Kind::Float(text) if floats < MOST_WITH_TEXT => {
                    floats += 1;
                    let rise = vec2(0.0, 0.35 + 0.75 * eased(effect.progress)) * projection.tile_size.max(16.0);
                    let size = (projection.tile_size * 0.34).clamp(10.0, 20.0).round();
                    lettering(painter, projection.to_screen(effect.at) - rise, text, size, effect.color, opacity);
                }
                Kind::Headline(text) if game.outcome().is_none() => {
                    let at = map.center_top() + vec2(0.0, 18.0 + 14.0 * eased((effect.progress * 8.0).min(1.0)));
                    lettering(painter, at, text, 26.0, effect.color, opacity);
                }
                _ => {}
            }
        }
    }
}

fn eased(progress: f32) -> f32 {
    1.0 - (1.0 - progress).powi(3)
}

/// Bold text with a dark edge, which can be read on any ground.
fn lettering(painter: &Painter, centre: Pos2, text: &str, size: f32, color: Color32, opacity: f32) {
    let galley = painter.layout_no_wrap(text.to_owned(), theme::bold_font(size), Color32::PLACEHOLDER);
    let (corner, edge) = (centre - galley.size() / 2.0, Color32::from_black_alpha((170.0 * opacity * opacity) as u8));
    for offset in [vec2(-1.0, 0.0), vec2(1.0, 0.0), vec2(0.0, -1.0), vec2(0.0, 2.0)] {
        painter.galley(corner + offset, galley.clone(), edge);
    }
    painter.galley(corner, galley, color.gamma_multiply(opacity));
}

impl Effect {
    fn paint(&self, brush: &mut Brush, projection: Projection, map: Rect, art: &Art) {
        let (at, tile, left) = (projection.to_screen(self.at), projection.tile_size, 1.0 - self.progress);
        let (color, core) = (self.color.gamma_multiply(left), shade(self.color, 0.8).gamma_multiply(left));
        let mut ray = |from, to| {
            brush.line(from, to, (0.13 * tile * left).max(1.0), color);
            brush.line(from, to, (0.05 * tile * left).max(0.7), core);
        };
        match self.kind {
            Kind::Beam { to } => ray(at, projection.to_screen(to)),
            Kind::Bolt { to } => {
                const KINKS: u64 = 5;
                let end = projection.to_screen(to);
                let kink = |index: u64| {
                    let swerve = if index.is_multiple_of(KINKS) { 0.0 } else { scatter(self.seed + index) - 0.5 };
                    at.lerp(end, index as f32 / KINKS as f32) + (end - at).normalized().rot90() * swerve * 0.45 * tile
                };
                (0..KINKS).for_each(|index| ray(kink(index), kink(index + 1)));
            }
            Kind::Blast { radius } => {
                let reach = radius * tile * (0.45 + 0.55 * eased(self.progress));
                brush.stamp(Stencil::Glow, at, reach, shade(self.color, 0.5).gamma_multiply(0.75 * left * left));
                brush.stamp(Stencil::Ring, at, reach, color.gamma_multiply(0.85));
            }
            Kind::Pulse { radius } => {
                brush.stamp(Stencil::Ring, at, radius * tile * eased(self.progress), color.gamma_multiply(0.45));
            }
            Kind::Slash { from } => {
                let forward = direction(from, self.at).unwrap_or(Vec2::RIGHT);
                let swung = Vec2::angled(forward.angle() + 1.4 * (eased(self.progress) - 0.5));
                brush.turned(Stencil::Slash, at - forward * 0.2 * tile, vec2(0.18, 0.22) * tile, swung, color);
            }
            Kind::Heal => {
                for piece in 0..3 {
                    let lift = 0.15 * scatter(self.seed + piece) + 0.5 * self.progress;
                    let at = at + vec2((piece as f32 - 1.0) * 0.2, -lift) * tile;
                    brush.stamp(
                        Stencil::Cross,
                        at,
                        0.075 * tile,
                        shade(HEALTH, 0.3).gamma_multiply((2.0 * left).min(1.0)),
                    );
                }
            }
            Kind::Collapse { kind, upgrades, size } => {
                let (side, fallen) = (size * tile, self.progress * self.progress);
                let shaken = at + vec2(0.03 * (self.progress * 50.0).sin(), 0.2 * fallen) * side;
                let tint = Color32::from_gray(90 + (165.0 * left) as u8).gamma_multiply(1.0 - fallen);
                Turret::at_rest(art, kind, upgrades).paint(brush, shaken, side * (1.0 - 0.45 * fallen), tint);
                for puff in 0..8 {
                    let luck = scatter(self.seed + puff);
                    let drift = Vec2::angled((puff as f32 + luck) * TAU / 8.0) * (0.25 + 0.3 * eased(self.progress));
                    let dust = shade(STONE, 0.3).gamma_multiply(0.8 * left);
                    brush.stamp(Stencil::Glow, at + drift * side, (0.2 + 0.15 * luck) * side, dust);
                }
            }
            Kind::Spark => {
                brush.stamp(Stencil::Glow, at, 0.24 * tile, shade(self.color, 0.5).gamma_multiply(0.7 * left))
            }
            Kind::Burst => {
                brush.stamp(Stencil::Ring, at, (0.2 + 0.3 * eased(self.progress)) * tile, core.gamma_multiply(left));
                for piece in 0..7 {
                    let luck = scatter(self.seed + piece);
                    let flight = Vec2::angled((piece as f32 + luck) * TAU / 7.0) * (0.35 + 0.35 * luck);
                    let at = at + flight * eased(self.progress) * tile;
                    brush.stamp(Stencil::Circle, at, 0.1 * left * tile, self.color);
                }
            }
            Kind::Wash => brush.bar(map, color.gamma_multiply(0.16 * left)),
            Kind::Ruin { .. } | Kind::Float(_) | Kind::Headline(_) => {}
        }
    }
}

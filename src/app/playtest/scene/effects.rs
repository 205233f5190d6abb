//! What events leave on the screen for a moment: beams, blasts, bursts, floating gold and headlines.

use super::brush::Brush;
use super::stencils::Stencil;
use super::{DANGER, FIRE, GOLD, ICE, direction, scatter};
use crate::app::canvas::{Art, Projection, Surface, shade};
use crate::level::{Ability, Point, Shape};
use crate::sim::{Actor, Command, Event, Game, Rules, Source};
use crate::ui::{icons, numbers, theme};
use egui::{Color32, Painter, Pos2, Rect, Vec2, vec2};
use std::f32::consts::TAU;

/// In a horde, more of either would hide the game and slow the frame.
const MOST_EFFECTS: usize = 500;
const MOST_WITH_TEXT: usize = 40;

enum Kind {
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
    Spark,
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
            Self::Beam { .. } | Self::Bolt { .. } => 0.22,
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

fn ability_color(ability: &Ability) -> Color32 {
    [(ability.damage, FIRE), (ability.slow, ICE)].into_iter().find(|it| it.0 > 0.0).map_or(GOLD, |it| it.1)
}

impl Effects {
    fn add(&mut self, kind: Kind, at: Point, color: Color32) {
        if self.live.len() < MOST_EFFECTS {
            self.push(kind, at, color, false);
        }
    }

    fn push(&mut self, kind: Kind, at: Point, color: Color32, on_wall_clock: bool) {
        // One wash or headline at a time: at high speed they would pile up.
        if matches!(kind, Kind::Wash | Kind::Headline(_)) {
            self.live.retain(|effect| std::mem::discriminant(&effect.kind) != std::mem::discriminant(&kind));
        }
        self.made += 1;
        self.live.push(Effect { kind, at, color, seed: self.made << 8, progress: 0.0, on_wall_clock });
    }

    pub fn witness(&mut self, event: Event, rules: &Rules, art: &Art) {
        let color_of = |source: Source| match source.by {
            Actor::Tower { kind, upgrades, .. } => art.tower(kind, upgrades).color,
            Actor::Ability(index) => ability_color(&rules.level().preset.abilities[index]),
            Actor::Enemy { kind, .. } => art.enemy(kind).color,
            Actor::Ally { .. } => Color32::WHITE,
        };
        let has_room = self.live.len() < MOST_EFFECTS;
        match event {
            Event::Acted { command, gold } => self.answer(command, gold, rules),
            Event::WaveStarted { wave } => self.headline(format!("Wave {}", wave + 1), Color32::WHITE),
            Event::WaveCleared { wave, paid } if paid > 0 => {
                self.headline(format!("Wave {} cleared   +{}", wave + 1, numbers::brief(paid as f64)), GOLD);
            }
            Event::Leaked { at, lives, .. } if lives > 0 => {
                self.push(Kind::Wash, at, DANGER, true);
                self.add(Kind::Float(format!("−{} {}", numbers::brief(lives as f64), icons::HEART)), at, DANGER);
            }
            _ if !has_room => {}
            Event::Fired { source, from, toward, instant: true, .. } => {
                let muzzle = direction(from, toward).unwrap_or_default() * 0.45;
                let from = Point::new(from.x + f64::from(muzzle.x), from.y + f64::from(muzzle.y));
                self.add(Kind::Beam { to: toward }, from, beam_color(source, art));
            }
            Event::Chained { source, from, to } => self.add(Kind::Bolt { to }, from, beam_color(source, art)),
            Event::Splashed { source, at, radius } => {
                self.add(Kind::Blast { radius: radius as f32 }, at, color_of(source));
            }
            Event::Struck { source, at, .. } if self.live.len() < MOST_EFFECTS / 2 => {
                self.add(Kind::Spark, at, color_of(source));
            }
            Event::Died { kind, at, bounty, .. } => {
                self.add(Kind::Burst, at, art.enemy(kind).color);
                if bounty > 0 {
                    self.add(Kind::Float(format!("+{}", numbers::brief(bounty as f64))), at, GOLD);
                }
            }
            _ => {}
        }
    }

    fn headline(&mut self, text: String, color: Color32) {
        self.push(Kind::Headline(text), Point::default(), color, true);
    }

    fn answer(&mut self, command: Command, gold: i64, rules: &Rules) {
        let level = rules.level();
        let (at, flourish) = match command {
            Command::Build { at, .. } | Command::Sell { at } => {
                (at.centre(), Some((Kind::Blast { radius: 0.75 }, Color32::WHITE)))
            }
            Command::Upgrade { at, .. } | Command::Repair { at } => (at.centre(), Some((Kind::Burst, GOLD))),
            Command::Rally { to, .. } | Command::Move { to, .. } => {
                (to, Some((Kind::Blast { radius: 0.5 }, Color32::WHITE)))
            }
            Command::Target { .. } => return,
            Command::CallWave => (level.routes[0].points[0], None),
            Command::Use { ability, at } => {
                let ability = &level.preset.abilities[ability];
                let (radius, everywhere) = (ability.radius as f32, ability.whole_map || ability.radius == 0.0);
                let middle = Point::new(level.tiles.width() as f64 / 2.0, level.tiles.height() as f64 / 2.0);
                let (at, kind) = if everywhere { (middle, Kind::Wash) } else { (at, Kind::Blast { radius }) };
                (at, Some((kind, ability_color(ability))))
            }
        };
        let paid = (gold > 0).then(|| (Kind::Float(format!("+{}", numbers::brief(gold as f64))), GOLD));
        for (kind, color) in flourish.into_iter().chain(paid) {
            if self.live.len() < 2 * MOST_EFFECTS {
                self.push(kind, at, color, true);
            }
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

    pub fn paint(&self, brush: &mut Brush, surface: &Surface, game: &Game) {
        let (painter, projection) = (&surface.painter, surface.projection);
        let map = projection.map_rect(&game.rules().level().tiles).intersect(painter.clip_rect());
        self.live.iter().for_each(|effect| effect.paint(brush, projection, map));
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

/// An instant shot has no figure to draw, so its look shows as the colour of its beam.
fn beam_color(source: Source, art: &Art) -> Color32 {
    match source.by {
        Actor::Tower { kind, upgrades, .. } => art.shot(kind, upgrades).color,
        _ => Color32::WHITE,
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
    fn paint(&self, brush: &mut Brush, projection: Projection, map: Rect) {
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
            Kind::Spark => {
                brush.stamp(Stencil::Glow, at, 0.24 * tile, shade(self.color, 0.5).gamma_multiply(0.7 * left))
            }
            Kind::Burst => {
                brush.stamp(Stencil::Ring, at, (0.2 + 0.3 * eased(self.progress)) * tile, core.gamma_multiply(left));
                for piece in 0..7 {
                    let luck = scatter(self.seed + piece);
                    let flight = Vec2::angled((piece as f32 + luck) * TAU / 7.0) * (0.35 + 0.35 * luck);
                    let at = at + flight * eased(self.progress) * tile;
                    brush.stamp(Stencil::Body(Shape::Circle), at, 0.1 * left * tile, self.color);
                }
            }
            Kind::Wash => brush.bar(map, color.gamma_multiply(0.16 * left)),
            Kind::Float(_) | Kind::Headline(_) => {}
        }
    }
}

//! How each body stands: where it points, and whether it has just struck or been struck.

use super::direction;
use crate::app::canvas::Art;
use crate::level::{Point, Preset, Stat, Targeting, Upgrade, UpgradeSet};
use crate::sim::{Actor, AllyId, EnemyView, Event, Game, Source, TowerId, TowerView};
use egui::{Vec2, vec2};
use std::collections::HashMap;
use std::f32::consts::{PI, TAU};

const RECOIL_SECONDS: f32 = 0.18;
/// Radians a second.
const TURN_RATE: f32 = 9.0;
/// With more pairs of a tower and an enemy than this, a turret turns only as it fires.
const MOST_TRACKED_PAIRS: usize = 30_000;
/// The turn between one place and the next in a crowd, which packs any number evenly.
const GOLDEN_ANGLE: f32 = 2.4;
/// In tiles, how near its foe an ally is drawn. The rules let the two stand on one spot.
const ARMS_LENGTH: f32 = 0.62;

#[derive(Clone, Copy, Default)]
pub struct Pose {
    /// `None` until it has had something to face.
    pub angle: Option<f32>,
    /// 1 as it attacks, and 0 at rest.
    pub recoil: f32,
    /// Likewise as it is struck.
    pub flinch: f32,
    /// In tiles, how far an ally is drawn from where it is. Those who share a post would hide one another.
    pub stray: Option<Vec2>,
    /// As of the last picture.
    upgrades: Option<UpgradeSet>,
}

impl Pose {
    /// The way and the strength of an attack that it is making.
    pub fn blow(self) -> Option<(Vec2, f32)> {
        self.angle.filter(|_| self.recoil > 0.0).map(|angle| (Vec2::angled(angle), self.recoil))
    }
}

#[derive(Default)]
pub struct Poses {
    towers: HashMap<TowerId, Pose>,
    allies: HashMap<AllyId, Pose>,
    /// Only those that are attacking.
    enemies: HashMap<u64, Pose>,
    /// The game's time that this frame stands for.
    seconds: f32,
}

impl Poses {
    pub fn tower(&self, id: TowerId) -> Pose {
        self.towers.get(&id).copied().unwrap_or_default()
    }

    pub fn ally(&self, id: AllyId) -> Pose {
        self.allies.get(&id).copied().unwrap_or_default()
    }

    pub fn enemy(&self, id: u64) -> Option<Pose> {
        self.enemies.get(&id).copied()
    }

    fn of(&mut self, actor: Actor) -> Option<&mut Pose> {
        match actor {
            Actor::Tower { id, .. } => Some(self.towers.entry(id).or_default()),
            Actor::Ally { id, .. } => Some(self.allies.entry(id).or_default()),
            Actor::Enemy { id, .. } => Some(self.enemies.entry(id).or_default()),
            Actor::Ability(_) => None,
        }
    }

    pub fn witness(&mut self, event: Event) {
        match event {
            Event::Fired { source: Source { by, .. }, from, toward, first: true, .. } => {
                if let Some(pose) = self.of(by) {
                    (pose.angle, pose.recoil) = (direction(from, toward).map(Vec2::angle).or(pose.angle), 1.0);
                }
            }
            Event::Wounded { source: Some(_), who, .. } => self.of(who).into_iter().for_each(|pose| pose.flinch = 1.0),
            Event::Departed { who: Actor::Tower { id, .. }, .. } => _ = self.towers.remove(&id),
            Event::Departed { who: Actor::Ally { id, .. }, .. } => _ = self.allies.remove(&id),
            _ => {}
        }
    }

    pub fn age(&mut self, seconds: f32) {
        self.seconds = seconds;
        for pose in self.towers.values_mut().chain(self.allies.values_mut()).chain(self.enemies.values_mut()) {
            [pose.recoil, pose.flinch] = [pose.recoil, pose.flinch].map(|it| (it - seconds / RECOIL_SECONDS).max(0.0));
        }
        self.enemies.retain(|_, pose| pose.recoil > 0.0);
    }

    /// The upgrades that have been earned since the last picture, and where.
    pub fn promotions<'a>(&mut self, game: &'a Game) -> Vec<(Point, &'a Upgrade)> {
        let (preset, mut earned) = (&game.rules().level().preset, Vec::new());
        let mut note = |pose: &mut Pose, at, rows: &'a [Upgrade], owned: UpgradeSet| {
            let new = UpgradeSet(owned.0 & !pose.upgrades.replace(owned).unwrap_or(owned).0);
            earned.extend(new.iter().map(|upgrade| (at, &rows[upgrade])).filter(|(_, row)| row.kills > 0));
        };
        for tower in game.towers() {
            let rows = &preset.towers[tower.kind].upgrades;
            note(self.towers.entry(tower.id).or_default(), tower.footprint.centre(), rows, tower.upgrades);
        }
        for ally in game.allies() {
            note(self.allies.entry(ally.id).or_default(), ally.at, &preset.allies[ally.kind].upgrades, ally.upgrades);
        }
        earned
    }

    /// Turns each turret toward the enemy that it would shoot next.
    pub fn aim_turrets(&mut self, game: &Game, enemies: &[EnemyView], art: &Art) {
        if game.tower_count() * enemies.len() > MOST_TRACKED_PAIRS {
            return;
        }
        let swing = self.seconds * TURN_RATE;
        for tower in game.towers().filter(|tower| !tower.condition.is_stunned && tower.building == 0) {
            if art.tower_outfit(tower.kind, tower.upgrades).facing.is_some() {
                continue;
            }
            let target = next_target(&tower, &game.rules().level().preset, enemies);
            let Some(wanted) = target.and_then(|enemy| direction(tower.footprint.centre(), enemy.at)) else { continue };
            let pose = self.towers.entry(tower.id).or_default();
            let angle = pose.angle.get_or_insert(wanted.angle());
            let gap = (wanted.angle() - *angle + PI).rem_euclid(TAU) - PI;
            *angle += gap.clamp(-swing, swing) * (1.0 - pose.recoil);
        }
    }

    /// Faces each ally toward its foe or its post, and eases it into its own place among those who share that post.
    pub fn arrange_allies(&mut self, game: &Game) {
        let mut squads = HashMap::<_, Vec<_>>::new();
        for ally in game.allies() {
            squads.entry((ally.post.x.to_bits(), ally.post.y.to_bits())).or_default().push(ally);
        }
        for squad in squads.values() {
            for (place, ally) in squad.iter().enumerate() {
                let mut wanted = match (place as f32, squad.len()) {
                    (_, 1) => Vec2::ZERO,
                    (place, count @ ..=5) => {
                        Vec2::angled(TAU * place / count as f32 + 0.3) * (0.18 + 0.04 * count as f32)
                    }
                    (place, _) => Vec2::angled(GOLDEN_ANGLE * place) * 0.2 * (place + 0.5).sqrt(),
                };
                let mut heading = direction(ally.at, ally.post);
                if let Some((_, foe)) = ally.foe {
                    let to_foe = vec2((foe.x - ally.at.x) as f32, (foe.y - ally.at.y) as f32);
                    let gap = to_foe - wanted;
                    let toward = if gap.length() > 0.01 { gap.normalized() } else { Vec2::LEFT };
                    heading = Some(toward);
                    if gap.length() < ARMS_LENGTH && ally.stats[Stat::Speed] > 0.0 {
                        wanted = to_foe - toward * ARMS_LENGTH;
                    }
                }
                let pose = self.allies.entry(ally.id).or_default();
                let stray = pose.stray.get_or_insert(wanted);
                *stray += (wanted - *stray) * (6.0 * self.seconds).min(1.0);
                pose.angle = heading.map(Vec2::angle).or(pose.angle);
            }
        }
    }
}

fn next_target<'a>(tower: &TowerView, preset: &Preset, enemies: &'a [EnemyView]) -> Option<&'a EnemyView> {
    if tower.stats[Stat::FireRate] == 0.0 {
        return None;
    }
    let mut in_range = enemies.iter().filter(|enemy| tower.area.contains(enemy.at)).peekable();
    in_range.peek()?;
    let loadout = preset.towers[tower.kind].loadout(tower.upgrades);
    // Which enemy these keep to or draw is the engine's secret, so they turn only as they fire.
    if loadout.lock || loadout.fresh_first || tower.targeting == Targeting::Random {
        return None;
    }
    let rank = |enemy: &EnemyView| match tower.targeting {
        Targeting::First => enemy.left,
        Targeting::Last => -enemy.left,
        Targeting::Nearest => enemy.at.distance_squared(tower.footprint.centre()),
        Targeting::Strongest => -enemy.condition.full_hp,
        Targeting::Weakest => enemy.condition.hp,
        Targeting::Healthiest => -enemy.condition.hp,
        Targeting::Fastest => -enemy.full_speed,
        Targeting::Oldest | Targeting::Random => 0.0,
    };
    let priority = |enemy: &EnemyView| preset.enemies[enemy.kind].priority;
    let affected = in_range.filter(|enemy| loadout.factor_against(&preset.enemies[enemy.kind]) > 0.0);
    affected.min_by(|a, b| priority(b).total_cmp(&priority(a)).then(rank(a).total_cmp(&rank(b))).then(a.id.cmp(&b.id)))
}

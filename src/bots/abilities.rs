//! When and where a bot uses abilities.

use crate::level::damage::past_armor;
use crate::level::{Ability, Point, Stat, TICK_RATE};
use crate::sim::{Command, Controls, EnemyView, Game};

/// A bot aims at one of this many enemies, the furthest along.
const MOST_AIMS: usize = 10;

#[derive(Clone, Debug)]
pub struct Reflex {
    /// An enemy with this many seconds left to its goal is cause for a good use. At a third of it, any use will do.
    pub alarm_seconds: f64,
    /// The ticks between two looks at the map.
    pub period: u64,
    next_look: u64,
}

impl Reflex {
    pub fn new(alarm_seconds: f64, period: u64) -> Self {
        Self { alarm_seconds, period, next_look: 0 }
    }

    /// Uses what is worth using, and gives the tick of its next look.
    pub fn act(&mut self, game: &mut Controls) -> u64 {
        if game.tick() < self.next_look {
            return self.next_look;
        }
        let mut wait = u64::MAX;
        for ability in 0..game.rules().level().preset.abilities.len() {
            if game.rules().offers_ability(ability) {
                if game.cooldown(ability) == 0
                    && let Some(at) = self.aim(game, &game.rules().level().preset.abilities[ability])
                {
                    // Short of gold, it looks again later.
                    _ = game.act(Command::Use { ability, at });
                }
                let quiet = if game.enemy_count() == 0 { game.countdown().unwrap_or(TICK_RATE.into()) } else { 0 };
                wait = wait.min(game.cooldown(ability).max(self.period).max(quiet));
            }
        }
        self.next_look = game.tick().saturating_add(wait);
        self.next_look
    }

    fn aim(&self, game: &Game, ability: &Ability) -> Option<Point> {
        let harms = ability.damage > 0.0 || ability.slow * ability.slow_time > 0.0;
        let pays = ability.gold > ability.cost;
        if !harms {
            return pays.then(Point::default);
        }
        let seconds = |(left, speed): (f64, f64)| left / speed.max(0.01);
        let seconds_left = |enemy: &EnemyView| seconds((enemy.left, enemy.speed));
        let soonest = game.approaches().map(seconds).fold(f64::INFINITY, f64::min);
        let is_free = ability.cost <= ability.gold;
        if soonest > self.alarm_seconds * if is_free { 1.0 } else { 0.4 } && !pays {
            return None;
        }
        let mut struck: Vec<_> =
            game.enemies().map(|enemy| (enemy, worth(game, ability, &enemy))).filter(|pair| pair.1 > 0.0).collect();
        struck.sort_by(|a, b| seconds_left(&a.0).total_cmp(&seconds_left(&b.0)).then(a.0.id.cmp(&b.0.id)));
        let is_urgent = |enemy: &EnemyView| seconds_left(enemy) < self.alarm_seconds / 3.0;
        let total = |at: Point| {
            let reached =
                struck.iter().filter(|(enemy, _)| ability.whole_map || enemy.at.distance(at) <= ability.radius);
            reached.map(|(enemy, worth)| worth * if is_urgent(enemy) { 4.0 } else { 1.0 }).sum::<f64>()
        };
        let aims = struck.iter().take(MOST_AIMS).map(|(enemy, _)| (enemy.at, total(enemy.at)));
        let best = aims.reduce(|best, next| if next.1 > best.1 { next } else { best });
        best.filter(|(_, total)| *total >= 2.0).map(|(at, _)| at).or(pays.then(Point::default))
    }
}

/// About 1 for an enemy on which the ability has its full effect.
fn worth(game: &Game, ability: &Ability, enemy: &EnemyView) -> f64 {
    let preset = &game.rules().level().preset;
    let row = &preset.enemies[enemy.kind];
    let factor = row.takes_damage(ability.effective_damage_type());
    let strike = past_armor(ability.damage, row.armor, preset.armor_floor) * factor;
    let harm = if strike >= enemy.condition.hp {
        (enemy.condition.hp / strike).max(0.5)
    } else {
        strike / ability.damage.max(1e-9)
    };
    let is_under_fire =
        || game.towers().any(|tower| tower.cell.centre().distance(enemy.at) <= tower.stats[Stat::Range]);
    let slows = factor * ability.slow * ability.slow_time * row.takes_effect("slow") > 0.0 && is_under_fire();
    (harm + if slows { 0.7 } else { 0.0 }) * (row.lives as f64).clamp(0.1, 9.0).sqrt()
}

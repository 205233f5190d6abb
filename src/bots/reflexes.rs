//! What a player does in the thick of a wave: abilities, one-use towers, repairs, and orders to heroes and troops.

use super::attention::Oversight;
use super::orders::Orders;
use crate::level::damage::past_armor;
use crate::level::{Ability, Cell, Loadout, Point, Stat, TICK_RATE, UpgradeSet};
use crate::sim::{Command, Controls, EnemyView, Game, Rules};

/// A bot aims at one of this many enemies, the furthest along.
const MOST_AIMS: usize = 10;
/// A tower is repaired once it has less than this share of its hp.
const REPAIR_BELOW: f64 = 0.45;
/// A tower that wants repair again within this many ticks is given up, since the gold buys next to no time.
const LOST_CAUSE: u64 = 8 * TICK_RATE as u64;
/// A tower that lasts no longer than this, in seconds, is put down on enemies as an ability would be.
const FUSE_SECONDS: f64 = 5.0;
/// An ability that costs gold waits until this share of the alarm's seconds is left.
const PAID_ALARM: f64 = 0.4;
/// A good use is worth this many enemies that feel it in full.
const GOOD_USE: f64 = 2.0;
/// An enemy that is about to leak counts this many times.
const URGENCY: f64 = 4.0;
/// An enemy is about to leak once the alarm's seconds are this many times those that it has left.
const LAST_MOMENT: f64 = 3.0;
/// The lives that an enemy counts as taking. A harmless one still pays, and a boss must not use up every ability.
const LEAST_LIVES: f64 = 0.1;
const MOST_LIVES: f64 = 9.0;
/// Beside a full strike: the least that a kill is worth, and what holding an enemy under fire is.
const KILL: f64 = 0.5;
const HINDRANCE: f64 = 0.7;

#[derive(Clone, Debug)]
pub struct Reflexes {
    /// An enemy with this many seconds left to its goal is cause for a good use of an ability. Near its end, any use
    /// will do. At 0 none is used.
    alarm_seconds: f64,
    /// The ticks between two looks at the map.
    period: u64,
    /// `None` for one who misses nothing.
    oversight: Option<Oversight>,
    next_look: u64,
    /// By ability.
    noticed_at: Vec<u64>,
    bombs: Vec<usize>,
    repairs: bool,
    /// The towers repaired a moment ago, each with the tick.
    last_repairs: Vec<(Cell, u64)>,
    orders: Option<Orders>,
}

/// Whether a tower is gone too soon to be built ahead of need.
pub fn is_bomb(loadout: &Loadout) -> bool {
    let lifetime = loadout.stats[Stat::Lifetime];
    lifetime > 0.0 && lifetime <= FUSE_SECONDS
}

fn seconds_left(enemy: &EnemyView) -> f64 {
    enemy.left / enemy.speed.max(0.01)
}

impl Reflexes {
    pub fn new(rules: &Rules, alarm_seconds: f64, period: u64, mut oversight: Option<Oversight>) -> Self {
        let (preset, is_bomb) = (&rules.level().preset, |tower: &usize| {
            let row = &rules.level().preset.towers[*tower];
            rules.offers_tower(*tower)
                && row.stats.contains_key(&Stat::Lifetime)
                && is_bomb(&row.loadout(UpgradeSet::NONE))
        });
        let first_noticed =
            |ability: &Ability| oversight.as_mut().map_or(0, |oversight| oversight.lag(ability.cooldown));
        Self {
            noticed_at: preset.abilities.iter().map(first_noticed).collect(),
            alarm_seconds,
            period,
            oversight,
            next_look: 0,
            last_repairs: Vec::new(),
            bombs: (0..preset.towers.len()).filter(|_| alarm_seconds > 0.0).filter(is_bomb).collect(),
            repairs: preset.towers.iter().any(|tower| tower.has_hp()),
            orders: (!preset.allies.is_empty()).then(Orders::default),
        }
    }

    pub fn next_look(&self) -> u64 {
        self.next_look
    }

    /// Leaves the troops or the hero of this order to whoever gave it.
    pub fn defer_to(&mut self, order: Command) {
        self.orders.iter_mut().for_each(|orders| orders.defer_to(order));
    }

    /// Does what is worth doing, and gives the tick of its next look.
    pub fn act(&mut self, game: &mut Controls) -> u64 {
        if game.tick() < self.next_look {
            return self.next_look;
        }
        let is_busy = self.repairs || self.orders.is_some() || !self.bombs.is_empty();
        let mut wait = if is_busy { self.period.max(TICK_RATE.into()) } else { u64::MAX };
        for ability in (0..self.noticed_at.len()).filter(|_| self.alarm_seconds > 0.0) {
            if game.rules().offers_ability(ability) {
                // Short of gold, it looks again later.
                if self.noticed_at[ability] <= game.tick()
                    && game.cooldown(ability) == 0
                    && let Some(at) = self.aim(game, &game.rules().level().preset.abilities[ability])
                    && game.act(Command::Use { ability, at }).is_ok()
                {
                    let seconds = game.rules().level().preset.abilities[ability].cooldown;
                    let lag = self.oversight.as_mut().map_or(0, |oversight| oversight.lag(seconds));
                    self.noticed_at[ability] = game.tick() + game.cooldown(ability) + lag;
                }
                let Ability { gold, cost, .. } = game.rules().level().preset.abilities[ability];
                let has_no_use = game.enemy_count() == 0 && gold <= cost;
                let quiet = if has_no_use { game.countdown().unwrap_or(TICK_RATE.into()) } else { 0 };
                let ready = game.cooldown(ability).max(self.noticed_at[ability].saturating_sub(game.tick()));
                wait = wait.min(ready.max(self.period).max(quiet));
            }
        }
        self.drop_bombs(game);
        if self.repairs {
            self.repair(game);
        }
        self.orders.iter_mut().for_each(|orders| orders.give(game));
        self.next_look = game.tick().saturating_add(wait);
        self.next_look
    }

    fn aim(&self, game: &Game, ability: &Ability) -> Option<Point> {
        let brings_allies = ability.troops > 0 && !ability.ally.is_empty();
        let hinders = ability.slow * ability.slow_time > 0.0 || !ability.inflicts.is_empty();
        let pays = ability.gold > ability.cost;
        if ability.damage == 0.0 && !hinders && !brings_allies {
            return pays.then(Point::default);
        }
        let is_free = ability.cost <= ability.gold;
        if brings_allies && is_free {
            return self.orders.as_ref()?.place_for_reinforcements(game);
        }
        let soonest = game.approaches().map(|(left, speed)| left / speed.max(0.01)).fold(f64::INFINITY, f64::min);
        if soonest > self.alarm_seconds * if is_free { 1.0 } else { PAID_ALARM } && !pays {
            return None;
        }
        let radius = if ability.whole_map { f64::INFINITY } else { ability.radius.max(f64::from(brings_allies)) };
        let best = self.best_aim(game, &ability.loadout(), radius, hinders || brings_allies);
        best.filter(|(_, worth)| *worth >= GOOD_USE).map(|(at, _)| at).or(pays.then(Point::default))
    }

    /// The enemy around which a blast does the most, and what it does there: about 1 for each that feels it in full.
    fn best_aim(&self, game: &Game, loadout: &Loadout, radius: f64, hinders: bool) -> Option<(Point, f64)> {
        let worth = |enemy: EnemyView| (enemy, worth(game, loadout, &enemy, hinders));
        let mut struck: Vec<_> = game.enemies().map(worth).filter(|pair| pair.1 > 0.0).collect();
        struck.sort_by(|a, b| seconds_left(&a.0).total_cmp(&seconds_left(&b.0)).then(a.0.id.cmp(&b.0.id)));
        let is_urgent = |enemy: &EnemyView| seconds_left(enemy) < self.alarm_seconds / LAST_MOMENT;
        let total = |at: Point| {
            let reached = struck.iter().filter(|(enemy, _)| enemy.at.distance(at) <= radius);
            reached.map(|(enemy, worth)| worth * if is_urgent(enemy) { URGENCY } else { 1.0 }).sum::<f64>()
        };
        let aims = struck.iter().take(MOST_AIMS).map(|(enemy, _)| (enemy.at, total(enemy.at)));
        aims.reduce(|best, next| if next.1 > best.1 { next } else { best })
    }

    fn drop_bombs(&self, game: &mut Controls) {
        for &tower in &self.bombs {
            let row = &game.rules().level().preset.towers[tower];
            let is_alarmed = || game.enemies().any(|enemy| enemy.left / enemy.full_speed < self.alarm_seconds);
            if game.recharge(tower) > 0 || game.gold() < row.cost || !is_alarmed() {
                continue;
            }
            let loadout = row.loadout(UpgradeSet::NONE);
            let aim = self.best_aim(game, &loadout, loadout.stats[Stat::Range].max(loadout.stats[Stat::Splash]), false);
            if let Some(cell) = aim.map(|(at, _)| at.nearest_cell()) {
                let sites = [cell].into_iter().chain(cell.neighbours());
                _ = { sites }.find(|&at: &Cell| game.act(Command::Build { tower, at }).is_ok());
            }
        }
    }

    fn repair(&mut self, game: &mut Controls) {
        self.last_repairs.retain(|&(_, tick)| game.tick() < tick + LOST_CAUSE);
        let hurt = game.towers().filter(|tower| tower.condition.hp < REPAIR_BELOW * tower.condition.full_hp);
        for at in hurt.map(|tower| tower.cell).collect::<Vec<_>>() {
            // Short of gold, it looks again later.
            if self.last_repairs.iter().all(|last| last.0 != at) && game.act(Command::Repair { at }).is_ok() {
                self.last_repairs.push((at, game.tick()));
            }
        }
    }
}

/// About 1 for an enemy on which a blast has its full effect.
fn worth(game: &Game, loadout: &Loadout, enemy: &EnemyView, hinders: bool) -> f64 {
    let (preset, damage, hp) = (&game.rules().level().preset, loadout.mean_damage(), enemy.condition.hp);
    let row = &preset.enemies[enemy.kind];
    let factor = loadout.factor_against(row);
    let strike = past_armor(damage, row.armor, preset.armor_floor) * factor;
    let harm = if strike >= hp { (hp / strike).max(KILL) } else { strike / damage.max(1e-9) };
    let feels_it = loadout.stats[Stat::Slow] == 0.0 || row.takes_effect("slow") > 0.0;
    let is_hindered = hinders && factor > 0.0 && feels_it && game.is_under_fire(enemy.at);
    (harm + if is_hindered { HINDRANCE } else { 0.0 }) * (row.lives as f64).clamp(LEAST_LIVES, MOST_LIVES).sqrt()
}

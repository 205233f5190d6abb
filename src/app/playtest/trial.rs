//! One tower or ally against one kind of enemy, on a straight road, played by the engine.

use crate::level::fields::{self, Slot};
use crate::level::limits::{self, Bounds};
use crate::level::{
    Ally, BuiltTower, Cell, Economy, Enemy, Group, Hero, Level, Loadout, Place, Point, Problem, Route, Scale, Stat,
    TICK_RATE, Tile, TileMap, UpgradeSet, Wave,
};
use crate::sim::{Actor, Departure, Event, Game, Idle, Outcome, Rules, Wake};
use std::sync::Arc;

pub const CROWD: u64 = 10;
/// In tiles, from one of a crowd to the next.
const SPACING: f64 = 0.5;
/// Across the road.
const BREADTH: usize = 5;
const SECOND: u64 = TICK_RATE as u64;
/// An enemy that has not died by then never does.
const PATIENCE: u64 = 600 * SECOND;
/// The time over which damage to a dummy is averaged.
const DPS_TICKS: u64 = 60 * SECOND;
/// Games stop early past this many events, so that a tower which fires a million shots is measured as quickly.
const MOST_EVENTS: u64 = 100_000;
/// Chance is averaged over this many games. If the first few are all alike, there is none.
const GAMES: u64 = 32;
const FEW_GAMES: u64 = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Approach {
    /// One enemy stands in range.
    Still,
    Alone,
    Crowd,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trial {
    /// A tower, an ally, or an upgrade of either with all that it needs.
    pub defender: Place,
    /// Further upgrades that it has.
    pub upgrades: UpgradeSet,
    /// `None` for a dummy that has no armor and outlasts the trial.
    pub enemy: Option<usize>,
    pub approach: Approach,
    pub scale: Scale,
}

/// The mean of some games.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reading {
    pub damage: f64,
    /// What of that was dealt at once, in a fight that ended with a kill.
    opening: f64,
    pub strikes: f64,
    /// From the first strike to the last death, or to the end.
    pub seconds: f64,
    pub kills: f64,
    pub leaks: f64,
    /// Towers and allies that were killed.
    pub losses: f64,
    /// The share of games in which every enemy died.
    pub cleared: f64,
}

impl Reading {
    /// `None` if it was over with the first strike. Two strikes a second apart deal one strike a second, not two.
    pub fn dps(&self) -> Option<f64> {
        (self.seconds > 0.0).then(|| (self.damage - self.opening) / self.seconds)
    }

    fn combined(self, other: Self, with: impl Fn(f64, f64) -> f64) -> Self {
        Self {
            damage: with(self.damage, other.damage),
            opening: with(self.opening, other.opening),
            strikes: with(self.strikes, other.strikes),
            seconds: with(self.seconds, other.seconds),
            kills: with(self.kills, other.kills),
            leaks: with(self.leaks, other.leaks),
            losses: with(self.losses, other.losses),
            cleared: with(self.cleared, other.cleared),
        }
    }
}

impl Trial {
    pub fn on_dummy(defender: Place) -> Self {
        Self { defender, upgrades: UpgradeSet::NONE, enemy: None, approach: Approach::Still, scale: Scale::default() }
    }

    /// The trial's rules, with each row at the index that it has in `level`.
    /// A problem is of a row that is tested, and `None` means that there is no such row.
    pub fn rules(&self, level: &Level) -> Option<Result<Arc<Rules>, Problem>> {
        Some(Rules::new(&self.stage(level)?).map_err(|mut problems| problems.swap_remove(0)))
    }

    pub fn game(&self, rules: &Arc<Rules>, seed: u64) -> Game {
        let mut game = Game::new(rules, seed);
        game.set_hp_factor(self.scale.hp);
        game.record_events(true);
        game
    }

    pub fn measure(&self, level: &Level) -> Option<Reading> {
        let (trial, roster) = self.with_only_its_rows(level)?;
        let rules = trial.rules(&roster)?.ok()?;
        let first = trial.play(&rules, 1);
        let (mut sum, mut games, mut is_steady) = (first, 1, true);
        // So many strikes have averaged chance out by themselves.
        while games < GAMES && sum.strikes < MOST_EVENTS as f64 / 4.0 {
            if is_steady && games == FEW_GAMES {
                return Some(first);
            }
            games += 1;
            let next = trial.play(&rules, games);
            (sum, is_steady) = (sum.combined(next, |a, b| a + b), is_steady && next == first);
        }
        Some(sum.combined(sum, |total, _| total / games as f64))
    }

    /// The one figure that is called DPS everywhere: to a dummy, over a minute. Chance leaves it three digits.
    pub fn dps(level: &Level, defender: Place, upgrades: UpgradeSet) -> Option<f64> {
        let reading = Self { upgrades, ..Self::on_dummy(defender) }.measure(level)?;
        format!("{:.2e}", reading.dps().unwrap_or(reading.damage)).parse().ok()
    }

    /// A large roster then costs no more than a small one, and a broken row spoils only its own trials.
    fn with_only_its_rows(&self, level: &Level) -> Option<(Self, Level)> {
        let owner = self.defender.owner().unwrap_or(self.defender);
        let mut needed =
            level.with_all_linked(&Vec::from_iter(self.enemy.map(Place::Enemy).into_iter().chain([owner])));
        needed.sort_by_key(|place| place.index());
        let mut small = Level::default();
        let (from, to) = (&level.preset, &mut small.preset);
        to.armor_floor = from.armor_floor;
        for place in needed {
            match place {
                Place::Tower(at) => to.towers.push(from.towers[at].clone()),
                Place::Ally(at) => to.allies.push(from.allies[at].clone()),
                Place::Enemy(at) => to.enemies.push(from.enemies[at].clone()),
                Place::Effect(at) => to.effects.push(from.effects[at].clone()),
                Place::Skill(at) => to.skills.push(from.skills[at].clone()),
                _ => {}
            }
        }
        let moved = |place: Place| small.place_of(place.kind()?, place, place.record(level)?.text("id"));
        let defender = match self.defender {
            Place::Upgrade { upgrade, .. } | Place::AllyUpgrade { upgrade, .. } => {
                moved(owner)?.within("upgrades", upgrade)
            }
            _ => moved(owner)?,
        };
        let enemy = match self.enemy {
            Some(enemy) => Some(moved(Place::Enemy(enemy))?.index()?),
            None => None,
        };
        Some((Self { defender, enemy, ..*self }, small))
    }

    fn stage(&self, level: &Level) -> Option<Level> {
        let mut stage = Level { preset: level.preset.clone(), ..Level::default() };
        self.defender.record(level)?;
        let (preset, at) = (&mut stage.preset, self.defender.owner().unwrap_or(self.defender).index()?);
        let needed = match self.defender {
            Place::Upgrade { upgrade, .. } => preset.towers[at].lineage(upgrade),
            Place::AllyUpgrade { upgrade, .. } => preset.allies[at].as_tower().lineage(upgrade),
            _ => UpgradeSet::NONE,
        };
        let owned = self.upgrades.iter().fold(needed, UpgradeSet::with);
        let (loadout, size) = match self.defender.owner().unwrap_or(self.defender) {
            Place::Tower(_) => (preset.towers[at].loadout(owned), preset.towers[at].size),
            Place::Ally(_) if owned == UpgradeSet::NONE => (preset.allies[at].loadout(owned), 1),
            Place::Ally(_) => (promote(&mut preset.allies[at], owned), 1),
            _ => return None,
        };
        let skills = preset.skills.iter().filter(|skill| loadout.skills.contains(&skill.id));
        let reaches = skills.map(|skill| skill.loadout().stats[Stat::Range]).chain([loadout.stats[Stat::RallyRange]]);
        let own = loadout.stats[Stat::Range];
        let reach = if own > 0.0 { own } else { reaches.fold(0.0, f64::max) };
        let is_ally = matches!(self.defender, Place::Ally(_) | Place::AllyUpgrade { .. });
        let site = Site::new(&loadout, reach, size, is_ally, level.bare_tile());
        if is_ally {
            stage.heroes.push(Hero { ally: preset.allies[at].id.clone(), at: site.centre });
        } else {
            let tower = &mut preset.towers[at];
            tower.ground = Tile::ALL.into();
            let upgrades = owned.iter().map(|upgrade| tower.upgrades[upgrade].id.clone()).collect();
            stage.built.push(BuiltTower { tower: tower.id.clone(), at: site.corner, upgrades });
        }
        let spawn = if self.approach == Approach::Still { site.stand } else { site.gate };
        stage.routes.push(Route { id: "road".into(), points: vec![spawn, site.goal], ..Route::default() });
        stage.tiles = site.tiles;
        self.send_enemies(&mut stage, &loadout)?;
        Some(stage)
    }

    fn send_enemies(&self, stage: &mut Level, loadout: &Loadout) -> Option<()> {
        let kind = self.enemy.unwrap_or_else(|| add_dummy(stage, loadout));
        for enemy in &mut stage.preset.enemies {
            // Whoever reaches the goal has got through, and leaves.
            (enemy.lives, enemy.siege) = (1, 0.0);
            if self.approach == Approach::Still {
                (enemy.speed, enemy.speed_spread) = (Bounds::SPEED.min, 0.0);
            }
        }
        let [speed, armor, damage] =
            [self.scale.speed, self.scale.armor, self.scale.damage].map(|it| Bounds::FACTOR.clamp(it));
        let speed = if self.approach == Approach::Still { 1.0 } else { speed };
        stage.scale = Scale { speed, armor, damage, ..Scale::default() };
        stage.economy = Economy { lives: limits::GOLD, ..Economy::default() };
        let enemy = stage.preset.enemies.get(kind)?;
        let (count, interval) =
            (if self.approach == Approach::Crowd { CROWD } else { 1 }, SPACING / stage.scale.speed_of(enemy));
        let group =
            Group { enemy: enemy.id.clone(), count, interval: Bounds::SECONDS.clamp(interval), ..Group::default() };
        stage.waves.push(Wave { countdown: 0.5, groups: vec![group], ..Wave::default() });
        Some(())
    }

    fn play(&self, rules: &Arc<Rules>, seed: u64) -> Reading {
        let mut game = self.game(rules, seed);
        let (mut reading, mut began, mut ended, mut events) = (Reading::default(), None, 0, 0);
        let span = if self.enemy.is_some() { PATIENCE } else { DPS_TICKS };
        game.play(&mut Idle, |game, _| {
            for (tick, event) in game.drain_events() {
                events += 1;
                match event {
                    Event::Struck { dealt, .. } => {
                        reading.opening += if *began.get_or_insert(tick) == tick { dealt } else { 0.0 };
                        (reading.damage, reading.strikes) = (reading.damage + dealt, reading.strikes + 1.0);
                    }
                    Event::Burned { dealt, .. } => reading.damage += dealt,
                    Event::Died { .. } => (reading.kills, ended) = (reading.kills + 1.0, tick),
                    Event::Leaked { .. } => (reading.leaks, ended) = (reading.leaks + 1.0, tick),
                    Event::Departed {
                        who: Actor::Tower { .. } | Actor::Ally { .. }, how: Departure::Killed, ..
                    } => reading.losses += 1.0,
                    _ => {}
                }
            }
            let last = began.unwrap_or(0) + span;
            (game.tick() < last && events < MOST_EVENTS).then(|| Wake::at(last.min(game.tick() + SECOND)))
        });
        // Burning is reported only at the next strike, which may lie past the end.
        if let (None, Some(dummy)) = (self.enemy, game.enemies().next()) {
            reading.damage = dummy.condition.full_hp - dummy.condition.hp;
        }
        let is_over = game.outcome() == Some(Outcome::Won);
        reading.cleared = f64::from(is_over && reading.leaks == 0.0);
        let end = if is_over { ended } else { game.tick() };
        reading.opening *= reading.cleared;
        reading.seconds = began.map_or(0.0, |began| end.saturating_sub(began) as f64 / SECOND as f64);
        reading
    }
}

/// A hero cannot start with upgrades, so its row becomes what they would make of it.
fn promote(ally: &mut Ally, owned: UpgradeSet) -> Loadout {
    let loadout = ally.loadout(owned);
    let gained: Vec<_> = owned.iter().flat_map(|upgrade| ally.upgrades[upgrade].hits.clone()).collect();
    ally.hits.extend(gained);
    ally.upgrades.clear();
    ally.stats = Stat::ALL.into_iter().map(|stat| (stat, loadout.stats[stat])).filter(|it| it.1 > 0.0).collect();
    (ally.detects, ally.flight, ally.damage_type) = (loadout.detects, loadout.flight, loadout.damage_type.clone());
    (ally.inflicts, ally.skills) = (loadout.inflicts.clone(), loadout.skills.iter().cloned().collect());
    loadout
}

/// Returns its index. A share of its hp would mean nothing, so no attack takes one.
fn add_dummy(stage: &mut Level, loadout: &Loadout) -> usize {
    fields::walk_mut(&mut stage.preset, Place::Preset, &mut |_, field, slot| {
        if let (Slot::Map(stats), "stats" | "set" | "add") = (slot, field.name) {
            stats.put(Stat::DamageShare.name(), None);
        }
    });
    let free = (0..).map(|number| format!("dummy_{number}")).find(|id| stage.preset.enemy_index(id).is_none());
    let (id, flying) = (free.unwrap_or_default(), !loadout.hits.ground);
    stage.preset.enemies.push(Enemy { id, hp: 1e10, flying, ..Enemy::default() });
    stage.preset.enemies.len() - 1
}

/// The map of a trial. The road passes the defender, or leads at it if it faces one way or could not reach the road.
struct Site {
    tiles: TileMap,
    corner: Cell,
    centre: Point,
    gate: Point,
    goal: Point,
    /// Where an enemy that is still stands.
    stand: Point,
}

impl Site {
    fn new(loadout: &Loadout, reach: f64, size: u32, is_ally: bool, ground: Tile) -> Self {
        let (side, upstream) = (f64::from(size), loadout.facing.unwrap_or(Point::new(-1.0, 0.0)));
        let beside = (side + 1.0) / 2.0;
        let is_on_road = is_ally || loadout.facing.is_some() || reach < beside + 0.1;
        let margin = (reach + 2.0).clamp(5.0, 10.0) as usize;
        let (length, breadth) = (2 * margin + size as usize, BREADTH - 1 + size as usize);
        let (along, across) = (margin as i32, if is_on_road { 2 } else { 1 });
        let (mut tiles, corner) = match upstream.y == 0.0 {
            true => (TileMap::filled(length, breadth, ground), Cell::new(along, across)),
            false => (TileMap::filled(breadth, length, ground), Cell::new(across, along)),
        };
        let centre = corner.centre().along(Point::new(1.0, 1.0), (side - 1.0) / 2.0);
        let abreast = if is_on_road { centre } else { centre.along(Point::new(0.0, 1.0), beside) };
        let cells: Vec<_> = tiles.iter().map(|(cell, _)| cell).collect();
        let is_road = |cell: &Cell| abreast.ahead_and_aside(upstream, cell.centre()).1.abs() <= 0.5;
        cells.into_iter().filter(is_road).for_each(|cell| tiles.set(cell, Tile::Road));
        let ahead = match is_on_road {
            true if loadout.stats[Stat::Sight] > 0.0 => loadout.stats[Stat::Sight].min(0.4),
            true => (reach / 2.0).min(2.0),
            false => 0.0,
        };
        let half = (length - 1) as f64 / 2.0;
        let [gate, goal, stand] = [half, -half, ahead].map(|way| abreast.along(upstream, way));
        Self { tiles, corner, centre, gate, goal, stand }
    }
}

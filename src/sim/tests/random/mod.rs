//! Seeded random levels that use every field, and plans for them.

mod version_2;

pub use version_2::{level_of_version_2, plan_of_version_2};

use crate::level::*;
use crate::sim::{Dice, Stream};

struct Maker {
    dice: Dice,
}

/// A playable level. Without `luck`, no game of it draws a random number that matters.
pub fn level(seed: u64, luck: bool) -> Level {
    let mut maker = Maker { dice: Dice::new(seed, Stream::Search) };
    std::iter::repeat_with(|| maker.level(luck)).find(|level| check::errors(level).is_empty()).unwrap()
}

/// A plan with every kind of step, some of which cannot be taken.
pub fn plan(level: &Level, seed: u64) -> Plan {
    let mut maker = Maker { dice: Dice::new(seed, Stream::Player) };
    let (mut built, mut tick): (Vec<(Cell, &Tower)>, _) = (Vec::new(), 0);
    let mut step = || {
        let (width, height) = (level.tiles.width(), level.tiles.height());
        let anywhere = maker.cell(width, height);
        let action = match (maker.dice.below(20), maker.dice.pick(&built).copied()) {
            (0..5, Some((at, tower))) if !tower.upgrades.is_empty() => {
                Action::Upgrade { at, upgrade: maker.one_of(&tower.upgrades).id }
            }
            (5, Some((at, _))) => Action::Sell { at },
            (6..8, Some((at, _))) => Action::Target { at, mode: maker.one_of(&Targeting::VERSION_1) },
            (8..10, _) => Action::Use { ability: maker.one_of(&level.preset.abilities).id, at: anywhere.centre() },
            (10, _) => Action::CallWave,
            _ => {
                let tower = maker.dice.pick(&level.preset.towers).unwrap();
                built.push((anywhere, tower));
                Action::Build { tower: tower.id.clone(), at: anywhere }
            }
        };
        tick += maker.sometimes(0.4, 0.0, 200.0, 1.0) as u64;
        Step { tick, action }
    };
    Plan { seed, steps: (0..50).map(|_| step()).collect() }
}

impl Maker {
    /// A round number, as a designer would type. Round numbers make the ties that test an engine hardest.
    fn number(&mut self, low: f64, high: f64, step: f64) -> f64 {
        let steps = self.dice.below(((high - low) / step) as usize + 1);
        ((low + steps as f64 * step) * 1000.0).round() / 1000.0
    }

    fn sometimes(&mut self, chance: f64, low: f64, high: f64, step: f64) -> f64 {
        if self.dice.chance(chance) { self.number(low, high, step) } else { 0.0 }
    }

    fn one_of<T: Clone>(&mut self, items: &[T]) -> T {
        self.dice.pick(items).unwrap().clone()
    }

    fn cell(&mut self, width: usize, height: usize) -> Cell {
        Cell::new(self.dice.below(width) as i32, self.dice.below(height) as i32)
    }

    fn scale(&mut self, least: f64, most: f64) -> Scale {
        let mut factor = || if self.dice.chance(0.4) { self.number(least, most, 0.05) } else { 1.0 };
        Scale { hp: factor(), speed: factor(), count: factor(), bounty: factor(), ..Scale::default() }
    }

    fn damage_type(&mut self) -> String {
        self.one_of(&["", "", "fire", "ice"]).into()
    }

    fn level(&mut self, luck: bool) -> Level {
        let (width, height) = (6 + self.dice.below(9), 4 + self.dice.below(7));
        let mut tiles = TileMap::filled(width, height, Tile::Field);
        for _ in 0..width * height / 4 {
            tiles.set(self.cell(width, height), self.one_of(&Tile::ALL));
        }
        let routes: Vec<_> = (0..1 + self.dice.below(3)).map(|index| self.route(index, &mut tiles)).collect();
        let preset = Preset {
            armor_floor: self.sometimes(0.5, 0.05, 0.3, 0.05),
            towers: (0..4).map(|index| self.tower(index, luck)).collect(),
            enemies: (0..5).map(|index| self.enemy(index)).collect(),
            abilities: (0..2).map(|index| self.ability(index)).collect(),
            ..Preset::default()
        };
        Level {
            banned: preset.bannable_ids().into_iter().filter(|_| self.dice.chance(0.05)).collect(),
            economy: Economy {
                gold: self.number(100.0, 900.0, 10.0) as u64,
                lives: self.one_of(&[10, 60, 1000]),
                selling: self.dice.chance(0.8),
                refund: self.number(0.0, 1.0, 0.05),
                income: self.sometimes(0.5, 0.1, 9.0, 0.1),
                interest: self.sometimes(0.4, 0.01, 0.2, 0.01),
                interest_cap: self.one_of(&[15, limits::GOLD]),
                early_bonus: self.sometimes(0.5, 0.5, 5.0, 0.5),
                ..Economy::default()
            },
            pacing: self.one_of(&[Pacing::AfterClear, Pacing::AfterSpawn]),
            scale: self.scale(0.6, 1.6),
            growth: self.scale(0.95, 1.25),
            waves: (0..2 + self.dice.below(3)).map(|_| self.wave(&routes, luck)).collect(),
            preset,
            tiles,
            routes,
            ..Level::default()
        }
    }

    fn route(&mut self, index: usize, tiles: &mut TileMap) -> Route {
        let mode = self.one_of(&[RouteMode::Waypoints, RouteMode::Pathfind]);
        let point = |_| {
            let cell = self.cell(tiles.width(), tiles.height());
            if mode == RouteMode::Pathfind {
                tiles.set(cell, self.one_of(&[Tile::Road, Tile::Field]));
                return cell.centre();
            }
            Point::new(f64::from(cell.x) + self.sometimes(0.3, -1.5, 1.5, 0.25), cell.y.into())
        };
        let points = (0..2 + (index + 1) % 3).map(point).collect();
        Route { id: format!("r{index}"), mode, points, weight: self.number(0.0, 3.0, 0.5), ..Route::default() }
    }

    fn wave(&mut self, routes: &[Route], luck: bool) -> Wave {
        let groups = 0..self.one_of(&[0, 1, 2, 2, 3, 3]);
        let group = |_| Group {
            enemy: format!("e{}", self.dice.below(5)),
            count: self.one_of(&[0, 1, 3, 6, 9, 16]),
            fixed_count: self.dice.chance(0.2),
            interval: self.sometimes(0.9, 0.05, 1.5, 0.05),
            delay: self.sometimes(0.5, 0.1, 4.0, 0.1),
            route: if luck && self.dice.chance(0.5) { String::new() } else { self.one_of(routes).id },
            ..Group::default()
        };
        Wave {
            groups: groups.map(group).collect(),
            countdown: self.sometimes(0.8, 0.5, 5.0, 0.25),
            bonus: self.sometimes(0.6, 10.0, 90.0, 5.0) as u64,
            repeat: self.one_of(&[1, 1, 1, 2, 3]),
            scale: self.scale(0.6, 1.6),
            ..Wave::default()
        }
    }

    fn stats(&mut self, chance: f64, luck: bool) -> StatMap {
        use Stat::*;
        let families: [&[(Stat, f64, f64, f64)]; 11] = [
            &[(Spread, 0.05, 0.5, 0.05), (CritChance, 0.05, 0.5, 0.05), (CritBonus, 0.5, 2.0, 0.5)],
            &[(ShotSpeed, 0.5, 14.0, 0.5)],
            &[(ShotSpeed, 4.0, 14.0, 0.5)],
            &[(ExtraTargets, 0.5, 3.0, 0.5)],
            &[(Splash, 0.5, 2.0, 0.1)],
            &[(Chain, 1.0, 4.0, 0.5), (ChainRange, 0.5, 2.5, 0.1), (ChainDecay, 0.0, 0.5, 0.05)],
            &[(Slow, 0.1, 0.7, 0.05), (SlowTime, 0.0, 2.5, 0.125)],
            &[(Burn, 1.0, 12.0, 0.5), (BurnTime, 0.1, 3.0, 0.1)],
            &[(Shred, 0.5, 5.0, 0.5), (ShredTime, 0.1, 3.0, 0.1)],
            &[(BoostDamage, 0.0, 0.5, 0.05), (BoostRate, 0.0, 0.5, 0.05)],
            &[(WaveIncome, 0.5, 25.0, 0.5)],
        ];
        let chosen: Vec<_> = families[usize::from(!luck)..].iter().filter(|_| self.dice.chance(chance)).collect();
        chosen
            .into_iter()
            .flat_map(|family| *family)
            .map(|&(stat, low, high, step)| (stat, self.number(low, high, step)))
            .collect()
    }

    fn tower(&mut self, index: usize, luck: bool) -> Tower {
        let mut stats = self.stats(0.3, luck);
        stats.insert(Stat::Damage, self.sometimes(0.95, 1.0, 18.0, 0.1));
        stats.insert(Stat::Range, self.number(1.0, 4.5, 0.25));
        stats.insert(Stat::FireRate, if self.dice.chance(0.03) { 75.0 } else { self.sometimes(0.95, 0.2, 4.0, 0.1) });
        let layers =
            [vec![Layer::Ground], vec![Layer::Air], vec![Layer::Ground, Layer::Air], vec![Layer::Air, Layer::Ground]];
        Tower {
            id: format!("t{index}"),
            cost: self.number(5.0, 70.0, 5.0) as u64,
            stats,
            targeting: self.one_of(&Targeting::VERSION_1),
            fixed_targeting: self.dice.chance(0.2),
            hits: self.one_of(&layers),
            detects: self.dice.chance(0.4),
            damage_type: self.damage_type(),
            max_branches: self.one_of(&[1, 2, 64]),
            upgrades: (0..self.dice.below(5)).map(|index| self.upgrade(index, luck)).collect(),
            ..Tower::default()
        }
    }

    fn upgrade(&mut self, index: usize, luck: bool) -> Upgrade {
        let mut earlier =
            |chance| (index > 0 && self.dice.chance(chance)).then(|| format!("u{}", self.dice.below(index)));
        let (after, excludes) = (earlier(0.4).unwrap_or_default(), earlier(0.2).into_iter().collect());
        let mut add = self.stats(0.1, luck);
        add.insert(self.one_of(&[Stat::Damage, Stat::Range, Stat::FireRate]), self.number(-1.0, 3.0, 0.5));
        let multiplied = self.one_of(&[Stat::Damage, Stat::Range, Stat::FireRate, Stat::Slow]);
        Upgrade {
            id: format!("u{index}"),
            cost: self.number(0.0, 50.0, 5.0) as u64,
            after,
            excludes,
            add,
            multiply: StatMap::from([(multiplied, self.number(0.8, 1.6, 0.1))]),
            hits: self.one_of(&[vec![], vec![], vec![Layer::Air], vec![Layer::Ground]]),
            detects: self.dice.chance(0.2),
            damage_type: self.damage_type(),
            ..Upgrade::default()
        }
    }

    fn enemy(&mut self, index: usize) -> Enemy {
        let mut factors = |keys: &[&str]| {
            let named: Vec<_> = keys.iter().filter(|_| self.dice.chance(0.2)).collect();
            named.into_iter().map(|key| (key.to_string(), self.number(0.0, 2.0, 0.5))).collect()
        };
        let (takes, takes_effects) = (factors(&["fire", "ice", "t0", "a0"]), factors(&["slow", "burn", "shred"]));
        let child = (index > 0 && self.dice.chance(0.4)).then(|| self.dice.below(index));
        let children = child.map(|child| Child { enemy: format!("e{child}"), count: self.one_of(&[1, 2, 3]) });
        Enemy {
            id: format!("e{index}"),
            hp: self.number(5.0, 140.0, 2.5),
            speed: self.number(0.6, 3.5, 0.1),
            bounty: self.number(0.0, 15.0, 1.0),
            lives: self.one_of(&[0, 1, 1, 1, 3]),
            armor: self.sometimes(0.4, 0.5, 6.0, 0.5),
            flying: self.dice.chance(0.3),
            hidden: self.dice.chance(0.15),
            takes,
            takes_effects,
            regen: self.sometimes(0.25, 0.5, 6.0, 0.5),
            heal: self.sometimes(0.25, 0.5, 6.0, 0.5),
            heal_range: self.number(0.0, 3.0, 0.5),
            children: children.into_iter().collect(),
            ..Enemy::default()
        }
    }

    fn ability(&mut self, index: usize) -> Ability {
        Ability {
            id: format!("a{index}"),
            cooldown: self.number(0.5, 8.0, 0.25),
            cost: self.sometimes(0.4, 5.0, 30.0, 5.0) as u64,
            radius: self.number(0.0, 4.0, 0.5),
            whole_map: self.dice.chance(0.3),
            damage: self.sometimes(0.7, 5.0, 60.0, 5.0),
            damage_type: self.damage_type(),
            slow: self.sometimes(0.6, 0.2, 1.0, 0.1),
            slow_time: self.number(0.0, 3.0, 0.25),
            gold: self.sometimes(0.4, 5.0, 40.0, 5.0) as u64,
            ..Ability::default()
        }
    }
}

/// A level in which every tower's shots fly, and every other tower's only wound.
pub fn level_of_many_shots(seed: u64) -> Level {
    let mut level = level(seed, seed.is_multiple_of(2));
    for (index, tower) in level.preset.towers.iter_mut().enumerate() {
        if index % 2 == 0 {
            tower
                .stats
                .retain(|stat, _| matches!(stat, Stat::Damage | Stat::Range | Stat::Spread | Stat::ExtraTargets));
        }
        tower.stats.extend([(Stat::ShotSpeed, 5.0 + index as f64), (Stat::FireRate, 6.0)]);
    }
    level
}

//! The editor without a window.

mod figures;
mod files;
mod history;
mod map;
mod tables;
mod version_2;

use crate::level::{Enemy, Group, Level, Point, Preset, Route, Stat, TileMap, Tower, Upgrade, Wave};

/// A straight road, two towers, two enemies and two waves.
pub fn small_level() -> Level {
    let stats = |damage| [(Stat::Damage, damage), (Stat::Range, 3.0), (Stat::FireRate, 1.0)].into();
    let tower = |id: &str, cost, damage| Tower { id: id.into(), cost, stats: stats(damage), ..Tower::default() };
    let enemy = |id: &str, hp| Enemy { id: id.into(), hp, speed: 2.0, bounty: 10.0, ..Enemy::default() };
    let group = |enemy: &str, count| Group { enemy: enemy.into(), count, ..Group::default() };
    let wave = |enemy, count| Wave { groups: vec![group(enemy, count)], ..Wave::default() };
    let barbs = Upgrade { id: "barbs".into(), cost: 50, add: [(Stat::Damage, 5.0)].into(), ..Upgrade::default() };
    let towers = vec![Tower { upgrades: vec![barbs], ..tower("archer", 100, 10.0) }, tower("cannon", 150, 30.0)];
    Level {
        name: "Small".into(),
        preset: Preset { towers, enemies: vec![enemy("grunt", 20.0), enemy("brute", 60.0)], ..Preset::default() },
        tiles: TileMap::from_rows(&["..........", "..........", "==========", "..........", ".........."]).unwrap(),
        routes: vec![Route {
            id: "main".into(),
            points: vec![Point::new(0.0, 2.0), Point::new(9.0, 2.0)],
            ..Route::default()
        }],
        waves: vec![wave("grunt", 3), wave("brute", 2)],
        ..Level::default()
    }
}

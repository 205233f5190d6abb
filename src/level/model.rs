//! A level: its map, routes, economy and waves.

use super::{Cell, Point, Preset, Targets, Tile, TileLooks, TileMap, limits};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A level with its roster at hand, whether that came from the level's own file or from a shared one.
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    pub name: String,
    pub notes: String,
    pub preset: Preset,
    /// The shared file that `preset` came from, relative to the level. `None` when the roster is the level's own.
    pub preset_link: Option<String>,
    /// Ids of towers, abilities and upgrades (`tower.upgrade`) that the level does not offer.
    pub banned: Vec<String>,
    pub economy: Economy,
    pub tiles: TileMap,
    pub tile_looks: TileLooks,
    pub routes: Vec<Route>,
    pub pacing: Pacing,
    pub scale: Scale,
    pub growth: Scale,
    pub waves: Vec<Wave>,
    pub targets: Targets,
    pub built: Vec<BuiltTower>,
    pub heroes: Vec<Hero>,
    pub sealing: bool,
    pub increase: Increase,
    pub custom: BTreeMap<String, String>,
}

impl Default for Level {
    fn default() -> Self {
        Self {
            name: String::new(),
            notes: String::new(),
            preset: Preset::default(),
            preset_link: None,
            banned: Vec::new(),
            economy: Economy::default(),
            tiles: TileMap::filled(20, 12, Tile::Grass),
            tile_looks: TileLooks::default(),
            routes: Vec::new(),
            pacing: Pacing::default(),
            scale: Scale::default(),
            growth: Scale::default(),
            waves: Vec::new(),
            targets: Targets::default(),
            built: Default::default(),
            heroes: Default::default(),
            sealing: Default::default(),
            increase: Default::default(),
            custom: Default::default(),
        }
    }
}

impl Level {
    pub fn is_banned(&self, id: &str) -> bool {
        self.banned.iter().any(|banned| banned == id)
    }

    pub fn is_upgrade_banned(&self, tower: &str, upgrade: &str) -> bool {
        self.banned.iter().any(|banned| banned.split_once('.') == Some((tower, upgrade)))
    }

    pub fn route_index(&self, id: &str) -> Option<usize> {
        self.routes.iter().position(|route| route.id == id)
    }

    /// The number of waves in a game, repeats included.
    pub fn wave_count(&self) -> u64 {
        self.waves.iter().map(|wave| u64::from(wave.repeat)).sum()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Economy {
    pub gold: u64,
    pub lives: u64,
    pub selling: bool,
    pub refund: f64,
    pub income: f64,
    pub interest: f64,
    pub interest_cap: u64,
    pub early_bonus: f64,
    pub repair: f64,
}

impl Default for Economy {
    fn default() -> Self {
        Self {
            gold: 200,
            lives: 20,
            selling: true,
            refund: 0.7,
            income: 0.0,
            interest: 0.0,
            interest_cap: limits::GOLD,
            early_bonus: 0.0,
            repair: 0.5,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum RouteMode {
    #[default]
    Waypoints,
    Pathfind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Route {
    pub id: String,
    #[serde(default)]
    pub mode: RouteMode,
    #[serde(default)]
    pub points: Vec<Point>,
    #[serde(default = "one::<f64>")]
    pub weight: f64,
    #[serde(default)]
    pub custom: BTreeMap<String, String>,
}

impl Default for Route {
    fn default() -> Self {
        Self { id: String::new(), mode: RouteMode::default(), points: Vec::new(), weight: 1.0, custom: BTreeMap::new() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Pacing {
    #[default]
    AfterClear,
    AfterSpawn,
    Timed,
}

/// Factors on a wave's enemies.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Scale {
    pub hp: f64,
    pub speed: f64,
    pub count: f64,
    pub bounty: f64,
    pub armor: f64,
    pub damage: f64,
}

impl Default for Scale {
    fn default() -> Self {
        Self { hp: 1.0, speed: 1.0, count: 1.0, bounty: 1.0, armor: 1.0, damage: 1.0 }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Wave {
    pub countdown: f64,
    pub bonus: u64,
    pub repeat: u32,
    pub scale: Scale,
    pub groups: Vec<Group>,
    pub custom: BTreeMap<String, String>,
}

impl Default for Wave {
    fn default() -> Self {
        Self {
            countdown: 5.0,
            bonus: 0,
            repeat: 1,
            scale: Scale::default(),
            groups: Vec::new(),
            custom: BTreeMap::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Group {
    #[serde(default)]
    pub enemy: String,
    #[serde(default = "one::<u64>")]
    pub count: u64,
    #[serde(default)]
    pub fixed_count: bool,
    #[serde(default = "one::<f64>")]
    pub interval: f64,
    #[serde(default)]
    pub delay: f64,
    /// Empty for any route, drawn by weight.
    #[serde(default)]
    pub route: String,
    #[serde(default)]
    pub pool: BTreeMap<String, f64>,
    #[serde(default)]
    pub draw_once: bool,
    #[serde(default)]
    pub custom: BTreeMap<String, String>,
}

impl Default for Group {
    fn default() -> Self {
        Self {
            enemy: String::new(),
            count: 1,
            fixed_count: false,
            interval: 1.0,
            delay: 0.0,
            route: String::new(),
            pool: Default::default(),
            draw_once: Default::default(),
            custom: Default::default(),
        }
    }
}

pub(super) fn one<T: From<u8>>() -> T {
    T::from(1)
}

/// What each factor gains from one wave to the next, as a share of its first value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Increase {
    pub hp: f64,
    pub speed: f64,
    pub count: f64,
    pub bounty: f64,
    pub armor: f64,
    pub damage: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BuiltTower {
    pub tower: String,
    pub at: Cell,
    #[serde(default)]
    pub upgrades: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Hero {
    pub ally: String,
    pub at: Point,
}

//! A level as JSON, with all worked out that a game would otherwise have to know our rules for.

use crate::format::files::{LevelFile, PresetFile};
use crate::level::schedule::{self, ScheduledWave};
use crate::level::{Effect, Enemy, Group, Level, Point, Preset, Stat, TICK_RATE, routes};
use schemars::{JsonSchema, generate::SchemaSettings};
use serde::Serialize;
use std::collections::HashMap;

/// A level within its limits can hold billions of enemies. Past this many, `spawns` is left out.
const MOST_SPAWNS: u64 = 500_000;
/// In all waves together, repeats included.
const MOST_GROUPS: u64 = 200_000;
const MOST_BYTES_OF_NAMES: u64 = 64 << 20;

/// A Towerlab level. Distances are in tiles and times in seconds. (0, 0) is the centre of the top-left tile.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "Towerlab level")]
struct Export<'a> {
    #[serde(flatten)]
    level: LevelFile<PresetFile>,
    /// The way that each route takes on the map with no towers.
    paths: Vec<Path<'a>>,
    /// Every wave of a game in order, with repeats, scale and growth applied.
    schedule: Vec<PlayedWave<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Path<'a> {
    route: &'a str,
    /// The corners that ground enemies pass. Empty if the route is blocked. Flyers follow the route's own points.
    points: Vec<Point>,
    length: f64,
}

#[derive(Serialize, JsonSchema)]
struct PlayedWave<'a> {
    /// Counted from 1.
    wave: usize,
    /// The row of `waves` that it comes from, counted from 1.
    row: usize,
    countdown: f64,
    bonus: u64,
    groups: Vec<PlayedGroup<'a>>,
    /// Each enemy in order of appearance. Left out where the level has more than 500,000 enemies.
    #[serde(skip_serializing_if = "Option::is_none")]
    spawns: Option<Vec<Spawn<'a>>>,
}

#[derive(Serialize, JsonSchema)]
struct PlayedGroup<'a> {
    enemy: &'a str,
    /// Empty for one drawn by weight.
    route: &'a str,
    count: u32,
    delay: f64,
    interval: f64,
    hp: f64,
    speed: f64,
    bounty: f64,
}

#[derive(Serialize, JsonSchema)]
struct Spawn<'a> {
    /// From the start of the wave.
    time: f64,
    enemy: &'a str,
    /// The index in the wave's `groups`, from 0.
    group: usize,
}

pub fn write(level: &Level) -> Result<String, String> {
    let waves = schedule::waves(level);
    let groups = || waves.iter().flat_map(|wave| level.waves[wave.row].groups.iter().map(move |group| (wave, group)));
    if groups().nth(MOST_GROUPS as usize).is_some() {
        return Err(format!("with repeats, the waves hold more groups than the export's limit of {MOST_GROUPS}"));
    }
    let count = |(wave, group): (&ScheduledWave, &Group)| u64::from(wave.scale.count_of(group));
    let lists_spawns = groups().map(count).sum::<u64>() <= MOST_SPAWNS;
    let names = |pair: (_, &Group)| {
        (pair.1.enemy.len() + pair.1.route.len()) as u64 * (1 + u64::from(lists_spawns) * count(pair))
    };
    if groups().map(names).sum::<u64>() > MOST_BYTES_OF_NAMES {
        return Err(format!("the ids in the schedule pass the export's limit of {} MB", MOST_BYTES_OF_NAMES >> 20));
    }
    let enemies = level.preset.enemies.iter().map(|enemy| (enemy.id.as_str(), enemy)).collect();
    let paths = level.routes.iter().map(|route| {
        let points = routes::ground_path(&level.tiles, route).unwrap_or_default();
        Path { route: &route.id, length: routes::length(&points), points }
    });
    let export = Export {
        level: LevelFile::with_preset(level, (&filled_in(&level.preset)).into()),
        paths: paths.collect(),
        schedule: waves
            .iter()
            .zip(1..)
            .map(|(wave, number)| played(level, wave, number, &enemies, lists_spawns))
            .collect(),
    };
    serde_json::to_string_pretty(&export).map(|text| text + "\n").map_err(|error| error.to_string())
}

fn played<'a>(
    level: &'a Level,
    wave: &ScheduledWave,
    number: usize,
    enemies: &HashMap<&str, &Enemy>,
    lists_spawns: bool,
) -> PlayedWave<'a> {
    let (row, scale) = (&level.waves[wave.row], &wave.scale);
    let groups = row.groups.iter().map(|group| {
        let scaled = |enemy: &&Enemy| (scale.hp_of(enemy), scale.speed_of(enemy), scale.bounty_of(enemy));
        let (hp, speed, bounty) = enemies.get(group.enemy.as_str()).map(scaled).unwrap_or_default();
        let Group { enemy, route, delay, interval, .. } = group;
        PlayedGroup {
            enemy,
            route,
            count: scale.count_of(group),
            delay: *delay,
            interval: *interval,
            hp,
            speed,
            bounty,
        }
    });
    let spawns = lists_spawns.then(|| {
        let of_group = |(index, group): (usize, &'a Group)| {
            let time = move |enemy| group.due_tick(enemy) as f64 / f64::from(TICK_RATE);
            (0..scale.count_of(group)).map(move |enemy| Spawn { time: time(enemy), enemy: &group.enemy, group: index })
        };
        let mut spawns: Vec<_> = row.groups.iter().enumerate().flat_map(of_group).collect();
        spawns.sort_by(|a, b| a.time.total_cmp(&b.time));
        spawns
    });
    PlayedWave {
        wave: number,
        row: wave.row + 1,
        countdown: row.countdown,
        bonus: row.bonus,
        groups: groups.collect(),
        spawns,
    }
}

/// The roster with the defaults that depend on other fields written out too.
fn filled_in(preset: &Preset) -> Preset {
    let or_id = |text: &mut String, id: &String| {
        if text.is_empty() {
            text.clone_from(id);
        }
    };
    let mut preset = preset.clone();
    for tower in &mut preset.towers {
        or_id(&mut tower.name, &tower.id);
        or_id(&mut tower.damage_type, &tower.id);
        Stat::ALL.into_iter().for_each(|stat| _ = tower.stats.entry(stat).or_insert(0.0));
        tower.upgrades.iter_mut().for_each(|upgrade| or_id(&mut upgrade.name, &upgrade.id));
    }
    for enemy in &mut preset.enemies {
        or_id(&mut enemy.name, &enemy.id);
        Effect::OF_STATS.into_iter().for_each(|effect| _ = enemy.takes_effects.entry(effect.into()).or_insert(1.0));
    }
    for ability in &mut preset.abilities {
        or_id(&mut ability.name, &ability.id);
        or_id(&mut ability.damage_type, &ability.id);
    }
    preset
}

/// The JSON Schema of what [`write()`] gives.
pub fn schema() -> String {
    let schema = SchemaSettings::draft2020_12().for_serialize().into_generator().into_root_schema_for::<Export>();
    format!("{:#}\n", schema.as_value())
}

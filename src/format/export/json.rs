//! A level as JSON, with all worked out that a game would otherwise have to know our rules for.

use crate::format::files::{LevelFile, PresetFile};
use crate::level::fields::{Declared, Kind, RecordType};
use crate::level::schedule::{self, ScheduledWave};
use crate::level::{
    Campaign, Effect, Enemy, Group, Level, Point, Preset, Scale, Stat, StatMap, StatUsers, TICK_RATE, Tower, routes,
};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use std::collections::HashMap;

pub use super::schema::schema;

pub(super) const RESOLVED: &str = "resolved";

/// A level within its limits can hold billions of enemies. Past this many, `spawns` is left out.
const MOST_SPAWNS: u64 = 500_000;
/// In all waves together, repeats included. Each kind in a pool counts as one more.
const MOST_GROUPS: u64 = 200_000;
const MOST_IN_A_CAMPAIGN: usize = 1_000_000;
const MOST_BYTES_OF_NAMES: u64 = 64 << 20;

/// A Towerlab level. Distances are in tiles and times in seconds. (0, 0) is the centre of the top-left tile.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "Towerlab level")]
pub(super) struct Export<'a> {
    #[serde(flatten)]
    #[schemars(with = "LevelFile<PresetFile>")]
    level: Value,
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
    /// Empty where a pool decides. Then `hp` and the like are the means of the pool.
    enemy: &'a str,
    /// Empty for one drawn by weight.
    route: &'a str,
    count: u32,
    delay: f64,
    interval: f64,
    hp: f64,
    speed: f64,
    bounty: f64,
    /// Only in version 2, as are the fields below.
    #[serde(skip_serializing_if = "Option::is_none")]
    armor: Option<f64>,
    /// The factor on the damage of its attacks and skills.
    #[serde(skip_serializing_if = "Option::is_none")]
    damage_factor: Option<f64>,
    /// The kinds that it draws from. Empty where it names its enemy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pool: Option<Vec<PooledEnemy<'a>>>,
    /// Whether one draw decides for the whole group.
    #[serde(skip_serializing_if = "Option::is_none")]
    draw_once: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
struct PooledEnemy<'a> {
    enemy: &'a str,
    /// Of being drawn, from 0 to 1.
    chance: f64,
    hp: f64,
    speed: f64,
    bounty: f64,
    armor: f64,
}

#[derive(Serialize, JsonSchema)]
struct Spawn<'a> {
    /// From the start of the wave.
    time: f64,
    /// Empty where the group's pool decides.
    enemy: &'a str,
    /// The index in the wave's `groups`, from 0.
    group: usize,
}

pub fn write(level: &Level) -> Result<String, String> {
    text(&export(level)?)
}

/// Each level as [`write`] gives it, in the order of play.
pub fn write_campaign(campaign: &Campaign, levels: &[Level]) -> Result<String, String> {
    #[derive(Serialize)]
    struct CampaignExport<'a> {
        version: u32,
        name: &'a str,
        notes: &'a str,
        levels: Vec<Export<'a>>,
    }
    let (mut exports, mut entries) = (Vec::new(), 0);
    for (level, link) in levels.iter().zip(&campaign.levels) {
        let export = export(level).map_err(|cause| format!("{link}: {cause}"))?;
        entries +=
            export.schedule.iter().map(|it| it.groups.len() + it.spawns.as_ref().map_or(0, Vec::len)).sum::<usize>();
        if entries > MOST_IN_A_CAMPAIGN {
            return Err(format!(
                "the levels hold more groups and spawns than the limit of {MOST_IN_A_CAMPAIGN}; export each alone"
            ));
        }
        exports.push(export);
    }
    let version = levels.iter().map(Level::version).max().unwrap_or(1);
    text(&CampaignExport { version, name: &campaign.name, notes: &campaign.notes, levels: exports })
}

fn text(export: &impl Serialize) -> Result<String, String> {
    serde_json::to_string_pretty(export).map(|text| text + "\n").map_err(|error| error.to_string())
}

fn export(level: &Level) -> Result<Export<'_>, String> {
    let waves = schedule::waves(level);
    let groups = || waves.iter().flat_map(|wave| level.waves[wave.row].groups.iter().map(move |group| (wave, group)));
    if groups().flat_map(|(_, group)| 0..=group.pool.len()).nth(MOST_GROUPS as usize).is_some() {
        return Err(format!("with repeats, the waves hold more groups than the export's limit of {MOST_GROUPS}"));
    }
    let count = |(wave, group): (&ScheduledWave, &Group)| u64::from(wave.scale.count_of(group));
    let lists_spawns = groups().map(count).sum::<u64>() <= MOST_SPAWNS;
    let names = |pair: (_, &Group)| {
        let pooled: usize = pair.1.pool.keys().map(String::len).sum();
        (pair.1.enemy.len() + pair.1.route.len()) as u64 * (1 + u64::from(lists_spawns) * count(pair)) + pooled as u64
    };
    if groups().map(names).sum::<u64>() > MOST_BYTES_OF_NAMES {
        return Err(format!("the ids in the schedule pass the export's limit of {} MB", MOST_BYTES_OF_NAMES >> 20));
    }
    let enemies = level.preset.enemies.iter().map(|enemy| (enemy.id.as_str(), enemy)).collect();
    let paths = level.routes.iter().map(|route| {
        let points = routes::ground_path(&level.tiles, route).unwrap_or_default();
        Path { route: &route.id, length: routes::length(&points), points }
    });
    let version = level.version();
    Ok(Export {
        level: own_fields(level, version)?,
        paths: paths.collect(),
        schedule: waves
            .iter()
            .zip(1..)
            .map(|(wave, number)| played(level, wave, number, &enemies, lists_spawns, version))
            .collect(),
    })
}

fn played<'a>(
    level: &'a Level,
    wave: &ScheduledWave,
    number: usize,
    enemies: &HashMap<&str, &Enemy>,
    lists_spawns: bool,
    version: u32,
) -> PlayedWave<'a> {
    let (row, scale) = (&level.waves[wave.row], &wave.scale);
    let groups = row.groups.iter().map(|group| played_group(group, scale, enemies, version));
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

fn played_group<'a>(group: &'a Group, scale: &Scale, enemies: &HashMap<&str, &Enemy>, version: u32) -> PlayedGroup<'a> {
    let scaled = |(enemy, chance)| {
        let row = enemies.get(enemy)?;
        let (hp, speed) = (scale.hp_of(row), scale.speed_of(row));
        Some(PooledEnemy { enemy, chance, hp, speed, bounty: scale.bounty_of(row), armor: scale.armor_of(row) })
    };
    let kinds: Vec<_> = group.shares().filter_map(scaled).collect();
    let mean = |of: fn(&PooledEnemy) -> f64| kinds.iter().fold(0.0, |sum, kind| sum + kind.chance * of(kind));
    let is_version_2 = version >= 2;
    PlayedGroup {
        enemy: &group.enemy,
        route: &group.route,
        count: scale.count_of(group),
        delay: group.delay,
        interval: group.interval,
        hp: mean(|kind| kind.hp),
        speed: mean(|kind| kind.speed),
        bounty: mean(|kind| kind.bounty),
        armor: is_version_2.then(|| mean(|kind| kind.armor)),
        damage_factor: is_version_2.then_some(scale.damage),
        draw_once: is_version_2.then_some(group.draw_once),
        pool: is_version_2.then(|| if group.enemy.is_empty() { kinds } else { Vec::new() }),
    }
}

/// The level as its file has it, with every default that its version knows.
fn own_fields(level: &Level, version: u32) -> Result<Value, String> {
    let mut preset = PresetFile::from(&filled_in(&level.preset, version));
    preset.version = version;
    let mut json = serde_json::to_value(LevelFile::new(level, version, preset)).map_err(|error| error.to_string())?;
    drop_later_fields(&mut json, Level::TYPE, version);
    // A whole bounty is written with no point, since games read it into an integer.
    for (row, enemy) in json["preset"]["enemies"].as_array_mut().into_iter().flatten().zip(&level.preset.enemies) {
        if enemy.bounty.fract() == 0.0 {
            row["bounty"] = (enemy.bounty as u64).into();
        }
    }
    let allies: Vec<_> = level.preset.allies.iter().map(|ally| ally.as_tower()).collect();
    for (list, owners, users) in
        [("towers", &level.preset.towers, StatUsers::TOWER), ("allies", &allies, StatUsers::ALLY)]
    {
        let rows = json["preset"].get_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
        for (row, owner) in rows.zip(owners) {
            for (index, upgrade) in row["upgrades"].as_array_mut().into_iter().flatten().enumerate() {
                upgrade[RESOLVED] = resolved(owner, index, users, version);
            }
        }
    }
    Ok(json)
}

/// The owner's stats with this upgrade, and those that it comes after.
fn resolved(owner: &Tower, upgrade: usize, users: StatUsers, version: u32) -> Value {
    let stats = owner.loadout(owner.lineage(upgrade)).stats;
    listed_stats(users, version).map(|stat| (stat.name(), stats[stat])).collect()
}

fn listed_stats(users: StatUsers, version: u32) -> impl Iterator<Item = Stat> {
    Stat::ALL.into_iter().filter(move |stat| stat.since() <= version && stat.is_used_by(users))
}

fn drop_later_fields(json: &mut Value, record_type: &RecordType, version: u32) {
    match json {
        Value::Array(rows) => rows.iter_mut().for_each(|row| drop_later_fields(row, record_type, version)),
        Value::Object(fields) => fields.retain(|name, value| {
            let Some(field) = record_type.field(name) else { return true };
            if let Kind::Part(inner) | Kind::Rows(inner) = field.kind {
                drop_later_fields(value, inner, version);
            }
            field.since <= version
        }),
        _ => {}
    }
}

/// The roster with the defaults that depend on other fields written out too.
fn filled_in(preset: &Preset, version: u32) -> Preset {
    let or_id = |texts: &mut [&mut String], id: &String| {
        texts.iter_mut().filter(|text| text.is_empty()).for_each(|text| text.clone_from(id));
    };
    let with_zeros = |stats: &mut StatMap, users| {
        listed_stats(users, version).for_each(|stat| _ = stats.entry(stat).or_insert(0.0));
    };
    let mut preset = preset.clone();
    for tower in &mut preset.towers {
        or_id(&mut [&mut tower.name, &mut tower.damage_type], &tower.id);
        with_zeros(&mut tower.stats, StatUsers::TOWER);
        tower.upgrades.iter_mut().for_each(|upgrade| or_id(&mut [&mut upgrade.name], &upgrade.id));
    }
    for ally in &mut preset.allies {
        or_id(&mut [&mut ally.name, &mut ally.damage_type], &ally.id);
        with_zeros(&mut ally.stats, StatUsers::ALLY);
        ally.upgrades.iter_mut().for_each(|upgrade| or_id(&mut [&mut upgrade.name], &upgrade.id));
    }
    let built_in = if version == 1 { &Effect::OF_STATS[..] } else { &Effect::BUILT_IN };
    for enemy in &mut preset.enemies {
        or_id(&mut [&mut enemy.name], &enemy.id);
        with_zeros(&mut enemy.stats, StatUsers::ENEMY);
        built_in.iter().for_each(|&name| _ = enemy.takes_effects.entry(name.into()).or_insert(1.0));
    }
    for skill in &mut preset.skills {
        or_id(&mut [&mut skill.name, &mut skill.damage_type], &skill.id);
        with_zeros(&mut skill.stats, StatUsers::SKILL);
    }
    preset.abilities.iter_mut().for_each(|row| or_id(&mut [&mut row.name, &mut row.damage_type], &row.id));
    preset.effects.iter_mut().for_each(|effect| or_id(&mut [&mut effect.name], &effect.id));
    preset
}

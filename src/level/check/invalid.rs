//! What no file may hold.

use super::Findings;
use crate::level::{Level, Look, Place, Preset, RouteMode, Tile, limits, params};
use pathfinding::prelude::topological_sort;
use std::collections::{HashMap, HashSet};

/// Ids and damage types become parts of parameter paths, which give `.` and `=` a meaning.
pub fn check_id(id: &str) -> Result<(), String> {
    check_id_length(id)?;
    match id.chars().find(|symbol| matches!(symbol, '.' | '=')) {
        Some(symbol) => Err(format!("`{id}` holds a `{symbol}`, which an id or damage type may not")),
        None if id.is_empty() => Err("an id or damage type may not be empty".into()),
        None => Ok(()),
    }
}

fn check_id_length(id: &str) -> Result<(), String> {
    match id.chars().nth(limits::ID_CHARACTERS) {
        Some(_) => Err(format!("an id or damage type is past the limit of {} characters", limits::ID_CHARACTERS)),
        None => Ok(()),
    }
}

pub(super) fn find(level: &Level, findings: &mut Findings) {
    // The other findings quote ids in their paths, and rely on the sizes to stay quick.
    id_lengths(level, findings);
    if findings.problems.is_empty() {
        sizes(level, findings);
    }
    if !findings.problems.is_empty() {
        return;
    }
    params::visit(level, &mut |place, path, value, bounds| {
        if let Err(cause) = bounds.check(value) {
            findings.add(place, path(), cause);
        }
    });
    if findings.problems.is_empty() && level.wave_count() > limits::WAVES {
        let message = format!("with repeats there are {}, past the limit of {}", level.wave_count(), limits::WAVES);
        findings.add(Place::Level, "waves", message);
    }
    level.targets.invalid().for_each(|(path, cause)| findings.add(Place::Level, path, cause));
    coordinates(level, findings);
    ids(level, findings);
    cycles(&level.preset, findings);
    for tile in Tile::ALL {
        color(level.tile_looks.of(tile), Place::Map, || format!("tile_looks.{}", tile.name()), findings);
    }
    row_texts(&level.preset, findings);
}

fn id_lengths(level: &Level, findings: &mut Findings) {
    let Preset { towers, enemies, abilities, .. } = &level.preset;
    let upgrades = towers.iter().flat_map(|tower| &tower.upgrades).map(|row| (Place::Preset, "towers", &row.id));
    let ids = upgrades
        .chain(towers.iter().map(|row| (Place::Preset, "towers", &row.id)))
        .chain(enemies.iter().map(|row| (Place::Preset, "enemies", &row.id)))
        .chain(abilities.iter().map(|row| (Place::Preset, "abilities", &row.id)))
        .chain(level.routes.iter().map(|row| (Place::Map, "routes", &row.id)));
    for (place, table, id) in ids {
        if let Err(cause) = check_id_length(id) {
            findings.add(place, table, cause);
        }
    }
}

fn sizes(level: &Level, findings: &mut Findings) {
    if let Err(cause) = limits::check_map_size(level.tiles.width(), level.tiles.height()) {
        findings.add(Place::Map, "tiles", cause);
    }
    let mut at_most = |place, path: &dyn Fn() -> String, what: &str, count: usize, limit: usize| {
        if count > limit {
            findings.add(place, path(), format!("there are {count} {what}, past the limit of {limit}"));
        }
    };
    let preset = &level.preset;
    at_most(Place::Map, &|| "routes".into(), "routes", level.routes.len(), limits::ROUTES);
    at_most(Place::Preset, &|| "towers".into(), "towers", preset.towers.len(), limits::TOWERS);
    at_most(Place::Preset, &|| "enemies".into(), "enemies", preset.enemies.len(), limits::ENEMIES);
    at_most(Place::Preset, &|| "abilities".into(), "abilities", preset.abilities.len(), limits::ABILITIES);
    at_most(Place::Level, &|| "waves".into(), "wave rows", level.waves.len(), limits::WAVES as usize);
    for (index, tower) in preset.towers.iter().enumerate() {
        let path = || format!("towers.{}.upgrades", tower.id);
        at_most(Place::Tower(index), &path, "upgrades", tower.upgrades.len(), limits::UPGRADES);
        let lists = tower.upgrades.iter().flat_map(|upgrade| [upgrade.hits.len(), upgrade.excludes.len()]);
        let longest = lists.fold(tower.hits.len(), usize::max);
        let path = || format!("towers.{}", tower.id);
        at_most(Place::Tower(index), &path, "entries in one `hits` or `excludes`", longest, limits::SHORT_LIST);
    }
    for (index, enemy) in preset.enemies.iter().enumerate() {
        let lengths = [enemy.children.len(), enemy.takes.len(), enemy.takes_effects.len()];
        for (list, length) in ["children", "takes", "takes_effects"].into_iter().zip(lengths) {
            at_most(Place::Enemy(index), &|| format!("enemies.{}.{list}", enemy.id), "entries", length, limits::LIST);
        }
    }
    at_most(Place::Level, &|| "banned".into(), "bans", level.banned.len(), limits::BANS);
    let lengths = [level.targets.win_rates.len(), level.targets.lives.len(), level.targets.needed.len()];
    for (list, length) in ["win_rates", "lives", "needed"].into_iter().zip(lengths) {
        at_most(Place::Level, &|| format!("targets.{list}"), "targets", length, limits::LIST);
    }
    for (index, route) in level.routes.iter().enumerate() {
        let path = || format!("routes.{}.points", route.id);
        at_most(Place::Route(index), &path, "points", route.points.len(), limits::ROUTE_POINTS);
    }
    let searched = level.routes.iter().filter(|route| route.mode == RouteMode::Pathfind).map(|r| r.points.len()).sum();
    at_most(Place::Map, &|| "routes".into(), "points on Pathfind routes", searched, limits::PATHFIND_POINTS);
}

fn coordinates(level: &Level, findings: &mut Findings) {
    let near = |value: f64| value.abs() <= limits::COORDINATE;
    for (index, route) in level.routes.iter().enumerate() {
        if let Some(number) = route.points.iter().position(|point| !(near(point.x) && near(point.y))) {
            let message = format!("a point must lie within {} tiles of the origin", limits::COORDINATE);
            findings.add(Place::Route(index), format!("routes.{}.points.{}", route.id, number + 1), message);
        }
    }
}

fn ids(level: &Level, findings: &mut Findings) {
    let mut namespace = |rows: &mut dyn Iterator<Item = (Place, &str, &String)>, sharers: &str| {
        let mut seen = HashSet::new();
        for (place, table, id) in rows {
            if let Err(cause) = check_id(id) {
                findings.add(place, table, cause);
            } else if !seen.insert(id) {
                findings.add(place, format!("{table}.{id}"), format!("the id `{id}` is repeated among {sharers}"));
            }
        }
    };
    let preset = &level.preset;
    let towers = preset.towers.iter().enumerate().map(|(index, row)| (Place::Tower(index), "towers", &row.id));
    let abilities = preset.abilities.iter().enumerate().map(|(i, row)| (Place::Ability(i), "abilities", &row.id));
    namespace(&mut towers.chain(abilities), "towers and abilities");
    namespace(&mut preset.enemies.iter().enumerate().map(|(i, row)| (Place::Enemy(i), "enemies", &row.id)), "enemies");
    namespace(&mut level.routes.iter().enumerate().map(|(i, row)| (Place::Route(i), "routes", &row.id)), "routes");
    for (tower, row) in preset.towers.iter().enumerate() {
        let table = format!("towers.{}.upgrades", row.id);
        let upgrades = row.upgrades.iter().enumerate();
        let mut rows = upgrades.map(|(upgrade, row)| (Place::Upgrade { tower, upgrade }, table.as_str(), &row.id));
        namespace(&mut rows, "this tower's upgrades");
    }
}

fn cycles(preset: &Preset, findings: &mut Findings) {
    for (index, tower) in preset.towers.iter().enumerate() {
        let all: Vec<_> = (0..tower.upgrades.len()).collect();
        if let Err(upgrade) = topological_sort(&all, |&upgrade| tower.upgrade_index(&tower.upgrades[upgrade].after)) {
            let id = &tower.upgrades[upgrade].id;
            let (path, message) =
                (format!("towers.{}.upgrades.{id}.after", tower.id), format!("`{id}` comes after itself, in a cycle"));
            findings.add(Place::Upgrade { tower: index, upgrade }, path, message);
        }
    }
    let by_id: HashMap<_, _> = preset.enemies.iter().enumerate().map(|(index, enemy)| (&enemy.id, index)).collect();
    let children = |&index: &usize| preset.enemies[index].children.iter().filter_map(|c| by_id.get(&c.enemy).copied());
    if let Err(index) = topological_sort(&(0..preset.enemies.len()).collect::<Vec<_>>(), children) {
        let id = &preset.enemies[index].id;
        let message = format!("`{id}` is among its own children or theirs, in a cycle");
        findings.add(Place::Enemy(index), format!("enemies.{id}.children"), message);
    }
}

fn row_texts(preset: &Preset, findings: &mut Findings) {
    for (index, tower) in preset.towers.iter().enumerate() {
        let own = (Place::Tower(index), None, &tower.damage_type, &tower.look, &tower.shot_look);
        let upgrades = tower.upgrades.iter().enumerate().map(|(upgrade, row)| {
            (Place::Upgrade { tower: index, upgrade }, Some(&row.id), &row.damage_type, &row.look, &row.shot_look)
        });
        for (place, upgrade, name, look, shot_look) in std::iter::once(own).chain(upgrades) {
            let path = |field| match upgrade {
                Some(upgrade) => format!("towers.{}.upgrades.{upgrade}.{field}", tower.id),
                None => format!("towers.{}.{field}", tower.id),
            };
            damage_type(name, place, || path("damage_type"), findings);
            color(look, place, || path("look"), findings);
            color(shot_look, place, || path("shot_look"), findings);
        }
    }
    for (index, ability) in preset.abilities.iter().enumerate() {
        let path = || format!("abilities.{}.damage_type", ability.id);
        damage_type(&ability.damage_type, Place::Ability(index), path, findings);
    }
    for (index, enemy) in preset.enemies.iter().enumerate() {
        color(&enemy.look, Place::Enemy(index), || format!("enemies.{}.look", enemy.id), findings);
        for cause in enemy.takes.keys().filter_map(|key| check_id(key).err()) {
            findings.add(Place::Enemy(index), format!("enemies.{}.takes", enemy.id), cause);
        }
    }
}

fn damage_type(name: &str, place: Place, path: impl Fn() -> String, findings: &mut Findings) {
    if let (false, Err(cause)) = (name.is_empty(), check_id(name)) {
        findings.add(place, path(), cause);
    }
}

fn color(look: &Look, place: Place, path: impl Fn() -> String, findings: &mut Findings) {
    if !look.color.is_empty() && look.rgb().is_none() {
        findings.add(place, format!("{}.color", path()), format!("`{}` is not a colour like `#3fa7d6`", look.color));
    }
}

//! What no file may hold.

use super::Findings;
use crate::level::fields::{self, Kind, RowKind, Text, Value, Visit};
use crate::level::{Effect, Families, Level, Look, Place, Preset, RouteMode, limits, params};
use pathfinding::prelude::topological_sort;
use std::collections::HashSet;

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
    sizes(level, findings);
    if !findings.problems.is_empty() {
        return;
    }
    let mut seen_ids = HashSet::new();
    fields::walk(level, Place::Level, &mut |visit| {
        params::numbers_in(visit, &mut |path, value, bounds| {
            if let (Err(cause), false) = (bounds.check(value), findings.is_full()) {
                findings.add(visit.place, path(), cause);
            }
        });
        texts(visit, findings);
        coordinates(visit, findings);
        ids(visit, &mut seen_ids, findings);
    });
    if findings.problems.is_empty() && level.wave_count() > limits::WAVES {
        let message = format!("with repeats there are {}, past the limit of {}", level.wave_count(), limits::WAVES);
        findings.add(Place::Level, "waves", message);
    }
    level.targets.invalid().for_each(|(path, cause)| findings.add(Place::Level, path, cause));
    cycles(&level.preset, findings);
}

fn too_many(what: &str, count: usize, limit: usize) -> Option<String> {
    (count > limit).then(|| format!("there are {count} {what}, past the limit of {limit}"))
}

fn sizes(level: &Level, findings: &mut Findings) {
    let mut has_long_id = false;
    fields::walk(level, Place::Level, &mut |visit| {
        if has_long_id {
            return;
        }
        let place = if visit.field.name == "routes" { Place::Map } else { visit.place };
        let what = match visit.field.kind {
            Kind::Rows(_) if visit.field.name == "waves" => "wave rows",
            Kind::Rows(_) if visit.field.name == "built" => "built towers",
            Kind::Rows(_) | Kind::Points => visit.field.name,
            _ => "entries",
        };
        if let Some(cause) = too_many(what, visit.value.count(), visit.field.most) {
            findings.add(place, visit.path, cause);
        }
        if let Value::Rows(rows) = visit.value
            && let Some(cause) = rows.iter().find_map(|row| check_id_length(row.text("id")).err())
        {
            findings.add(place, visit.path, cause);
            has_long_id = true;
        }
    });
    if let Err(cause) = limits::check_map_size(level.tiles.width(), level.tiles.height()) {
        findings.add(Place::Map, "tiles", cause);
    }
    for (list, length) in level.targets.lists() {
        if let Some(cause) = too_many("targets", length, limits::LIST) {
            findings.add(Place::Level, format!("targets.{list}"), cause);
        }
    }
    let searched = level.routes.iter().filter(|route| route.mode == RouteMode::Pathfind).map(|r| r.points.len()).sum();
    if let Some(cause) = too_many("points on Pathfind routes", searched, limits::PATHFIND_POINTS) {
        findings.add(Place::Map, "routes", cause);
    }
}

fn texts(visit: &Visit, findings: &mut Findings) {
    let check: fn(&str) -> Result<(), String> = match (visit.field.words(), visit.value) {
        (Some(Text::DamageType), _) => check_id,
        (Some(Text::Color), _) => |color| match (Look { color: color.into(), ..Look::default() }).rgb() {
            Some(_) => Ok(()),
            None => Err(format!("`{color}` is not a colour like `#3fa7d6`")),
        },
        (_, Value::Custom(_)) => |name| match name.chars().count() {
            1..=limits::ID_CHARACTERS => Ok(()),
            _ => Err(format!("a custom field's name has from 1 to the limit of {} characters", limits::ID_CHARACTERS)),
        },
        _ => return,
    };
    for cause in visit.value.words().into_iter().filter_map(|word| check(word).err()) {
        findings.add(visit.place, visit.path, cause);
    }
}

fn coordinates(visit: &Visit, findings: &mut Findings) {
    let near = |value: f64| value.abs() <= limits::COORDINATE;
    if let Value::Points(points) = visit.value
        && let Some(index) = points.iter().position(|point| !(near(point.x) && near(point.y)))
    {
        let number = if visit.field.name == "points" { format!(".{}", index + 1) } else { String::new() };
        let message = format!("a point must lie within {} tiles of the origin", limits::COORDINATE);
        findings.add(visit.place, format_args!("{}{number}", visit.path), message);
    }
}

/// An id, among the rows that must differ from it.
type TakenId<'a> = (RowKind, Option<Place>, &'a str);

fn ids<'a>(visit: &Visit<'_, 'a>, seen: &mut HashSet<TakenId<'a>>, findings: &mut Findings) {
    let Value::Rows(rows) = visit.value else { return };
    for (index, row) in rows.iter().enumerate() {
        let place = visit.place.within(visit.field.name, index);
        let (Some(kind), Value::Text(id)) = (place.kind(), row.get("id")) else { return };
        let (shared, sharers) = match kind {
            RowKind::Tower | RowKind::Ally | RowKind::Ability => (RowKind::Tower, "towers, allies and abilities"),
            RowKind::Upgrade if matches!(place, Place::Upgrade { .. }) => (kind, "this tower's upgrades"),
            RowKind::Upgrade => (kind, "this ally's upgrades"),
            _ => (kind, visit.field.name),
        };
        let path = format_args!("{}.{id}", visit.path);
        if let Err(cause) = check_id(id) {
            findings.add(place, visit.path, cause);
        } else if !seen.insert((shared, place.owner(), id)) {
            findings.add(place, path, format!("the id `{id}` is repeated among {sharers}"));
        } else if kind == RowKind::Effect && Effect::BUILT_IN.contains(&id) {
            findings.add(
                place,
                path,
                format!("an effect may not be called `{id}`, which `takes_effects` has for its own"),
            );
        }
    }
}

fn cycles(preset: &Preset, findings: &mut Findings) {
    let owners = (0..preset.towers.len()).map(|index| (Place::Tower(index), "towers"));
    let owners = owners.chain((0..preset.allies.len()).map(|index| (Place::Ally(index), "allies")));
    for ((place, table), (owner, upgrades)) in owners.zip(preset.upgrade_lists()) {
        let parent = |&index: &usize| upgrades.iter().position(|other| other.id == upgrades[index].after);
        if let Err(index) = topological_sort(&Vec::from_iter(0..upgrades.len()), parent) {
            let id = &upgrades[index].id;
            let message = format!("`{id}` comes after itself, in a cycle");
            findings.add(place.within("upgrades", index), format!("{table}.{owner}.upgrades.{id}.after"), message);
        }
    }
    if let Some(index) = Families::of(preset).cycle {
        let enemy = &preset.enemies[index];
        let has_spawners = preset.skills.iter().any(|skill| !skill.spawn.is_empty());
        let offspring = if has_spawners { "children and spawn" } else { "children" };
        let field = if enemy.children.is_empty() { "skills" } else { "children" };
        let message = format!("`{}` is among its own {offspring} or theirs, in a cycle", enemy.id);
        findings.add(Place::Enemy(index), format!("enemies.{}.{field}", enemy.id), message);
    }
}

//! What an unfinished level may hold, but a game cannot.

use super::{Findings, standing};
use crate::level::fields::{self, RowKind, Text, Value};
use crate::level::{Level, Place, Route, RouteMode, TileMap, routes};
use std::collections::{HashMap, HashSet};

pub(super) fn find(level: &Level, findings: &mut Findings) {
    if level.routes.is_empty() {
        findings.add(Place::Map, "routes", "the level has no route yet");
    }
    if level.wave_count() == 0 {
        findings.add(Place::Wave(0), "waves", "the level has no wave yet");
    }
    for (index, route) in level.routes.iter().enumerate() {
        if let Err(cause) = walk(&level.tiles, route) {
            findings.add(Place::Route(index), format!("routes.{}", route.id), cause);
        }
    }
    groups(level, findings);
    links(level, findings);
    standing::find(level, findings);
}

fn walk(tiles: &TileMap, route: &Route) -> Result<(), String> {
    if route.points.len() < 2 {
        return Err("a route needs at least two points, a spawn and a goal".into());
    }
    if route.mode == RouteMode::Waypoints {
        return Ok(());
    }
    let mut previous = None;
    for (point, number) in route.points.iter().zip(1..) {
        let cell = point.exact_cell().ok_or_else(|| format!("point {number}, {point}, is not the centre of a tile"))?;
        let tile = tiles.get(cell).ok_or_else(|| format!("point {number}, {point}, is off the map"))?;
        if !tile.is_walkable() {
            return Err(format!("point {number}, {point}, is on {}; walkers need road or field", tile.name()));
        }
        if let Some(from) = previous.replace(cell)
            && routes::preferred_walk(tiles, from, cell).is_none()
        {
            return Err(format!("the path is blocked: no road or field leads from {from} to {cell}"));
        }
    }
    Ok(())
}

fn groups(level: &Level, findings: &mut Findings) {
    let none_drawn = !level.routes.is_empty() && level.routes.iter().all(|route| route.weight == 0.0);
    for (w, wave) in level.waves.iter().enumerate() {
        for (g, group) in wave.groups.iter().enumerate() {
            let mut refuse = |field: &str, cause: &str| {
                let place = Place::Group { wave: w, group: g };
                findings.add(place, format_args!("waves.{}.groups.{}.{field}", w + 1, g + 1), cause);
            };
            match (group.enemy.is_empty(), group.pool.values().any(|&weight| weight > 0.0)) {
                (true, false) if group.pool.is_empty() => refuse("enemy", "the group needs an `enemy` or a `pool`"),
                (true, false) => refuse("pool", "nobody can be drawn: every weight in the `pool` is 0"),
                (false, true) => refuse("pool", "the group has both an `enemy` and a `pool`; keep one of them"),
                _ => {}
            }
            if group.route.is_empty() && none_drawn {
                refuse("route", "the group names no route, and every route has weight 0");
            }
        }
    }
}

/// The first id in each field that names no row.
fn links(level: &Level, findings: &mut Findings) {
    let mut known = HashMap::<_, HashSet<_>>::new();
    fields::walk(level, Place::Level, &mut |visit| {
        let Some(Text::Link(kind)) = visit.field.words() else { return };
        let is_left_empty = visit.field.is_required && matches!(visit.value, Value::Text(""));
        let words = if is_left_empty { vec![""] } else { visit.value.words() };
        if words.is_empty() || findings.is_full() {
            return;
        }
        let owner = (kind == RowKind::Upgrade).then(|| level.upgrade_owner(visit.place));
        // A built tower of an unknown kind has its own finding.
        if owner == Some(None) {
            return;
        }
        let ids = known.entry((kind, owner)).or_insert_with(|| level.ids(kind, visit.place).into_iter().collect());
        if let Some(word) = words.into_iter().find(|word| !ids.contains(word)) {
            findings.add(visit.place, visit.path, level.unknown_word(Text::Link(kind), visit.place, word));
        }
    });
}

//! What an unfinished level may hold, but a game cannot.

use super::Findings;
use crate::level::{Level, Place, Route, RouteMode, TileMap, did_you_mean, routes};
use std::collections::HashSet;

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
    references(level, findings);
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

fn references(level: &Level, findings: &mut Findings) {
    let enemies = &level.preset.enemies;
    let enemy_ids: HashSet<_> = enemies.iter().map(|enemy| enemy.id.as_str()).collect();
    let unknown_enemy =
        |id: &str| format!("there is no enemy `{id}`{}", did_you_mean(id, enemies.iter().map(|e| &e.id)));
    let none_drawn = !level.routes.is_empty() && level.routes.iter().all(|route| route.weight == 0.0);
    for (w, wave) in level.waves.iter().enumerate() {
        for (g, group) in wave.groups.iter().enumerate() {
            if findings.is_full() {
                return;
            }
            let place = Place::Group { wave: w, group: g };
            let path = |field| format!("waves.{}.groups.{}.{field}", w + 1, g + 1);
            if !enemy_ids.contains(group.enemy.as_str()) {
                findings.add(place, path("enemy"), unknown_enemy(&group.enemy));
            }
            if group.route.is_empty() && none_drawn {
                findings.add(place, path("route"), "the group names no route, and every route has weight 0");
            } else if !group.route.is_empty() && level.route_index(&group.route).is_none() {
                let hint = did_you_mean(&group.route, level.routes.iter().map(|route| &route.id));
                findings.add(place, path("route"), format!("there is no route `{}`{hint}", group.route));
            }
        }
    }
    for (index, enemy) in enemies.iter().enumerate() {
        if let Some(child) = enemy.children.iter().find(|child| !enemy_ids.contains(child.enemy.as_str())) {
            findings.add(Place::Enemy(index), format!("enemies.{}.children", enemy.id), unknown_enemy(&child.enemy));
        }
    }
    for (index, tower) in level.preset.towers.iter().enumerate() {
        for (number, upgrade) in tower.upgrades.iter().enumerate() {
            let after = Some(("after", &upgrade.after)).filter(|(_, id)| !id.is_empty());
            let mut named = after.into_iter().chain(upgrade.excludes.iter().map(|id| ("excludes", id)));
            if let Some((field, id)) = named.find(|(_, id)| tower.upgrade_index(id).is_none()) {
                let hint = did_you_mean(id, tower.upgrades.iter().map(|other| &other.id));
                let path = format!("towers.{}.upgrades.{}.{field}", tower.id, upgrade.id);
                let place = Place::Upgrade { tower: index, upgrade: number };
                findings.add(place, path, format!("this tower has no upgrade `{id}`{hint}"));
            }
        }
    }
}

//! Whether the towers and heroes that a level starts with can stand where it puts them.

use super::Findings;
use crate::level::{Cell, Level, Place, RouteMode, Tile, TileMap, routes};
use std::collections::HashMap;

pub(super) fn find(level: &Level, findings: &mut Findings) {
    built(level, findings);
    for (index, hero) in level.heroes.iter().enumerate() {
        let mut refuse =
            |field, cause| findings.add(Place::Hero(index), format!("heroes.{}.{field}", index + 1), cause);
        if !level.tiles.holds(hero.at) {
            refuse("at", format!("the hero `{}` stands off the map, at {}", hero.ally, hero.at));
        }
        if level.heroes[..index].iter().any(|earlier| earlier.ally == hero.ally) {
            refuse("ally", format!("`{}` is a hero already, and a Move could not tell the two apart", hero.ally));
        }
    }
}

fn built(level: &Level, findings: &mut Findings) {
    let mazes = || level.routes.iter().filter(|route| route.mode == RouteMode::Pathfind);
    let stops: HashMap<_, _> = mazes()
        .flat_map(|route| route.points.iter().filter_map(move |point| Some((point.exact_cell()?, &route.id))))
        .collect();
    let (mut taken, mut walled) = (HashMap::<Cell, usize>::new(), level.tiles.clone());
    for (index, built) in level.built.iter().enumerate() {
        let Some(tower) = level.preset.tower_index(&built.tower).map(|kind| &level.preset.towers[kind]) else {
            continue;
        };
        let obstacle = |cell: Cell| match (level.tiles.get(cell), taken.get(&cell), stops.get(&cell)) {
            (None, ..) => Some(format!("{cell} is off the map")),
            (Some(tile), ..) if !tower.ground.contains(&tile) => {
                Some(format!("{cell} is {}, which its `ground` does not list", tile.name()))
            }
            (_, Some(other), _) => Some(format!("built tower {} covers {cell} already", other + 1)),
            (Some(Tile::Field), _, Some(route)) => Some(format!("{cell} is a point of the route `{route}`")),
            _ => None,
        };
        if let Some(cause) = tower.tiles_from(built.at).find_map(obstacle) {
            let message = format!("`{}` cannot stand at {}: {cause}", tower.id, built.at);
            findings.add(Place::Built(index), format!("built.{}.at", index + 1), message);
            continue;
        }
        let can_be_crossed = level.sealing && tower.has_hp();
        for cell in tower.tiles_from(built.at) {
            taken.insert(cell, index);
            if !can_be_crossed && level.tiles.get(cell) == Some(Tile::Field) {
                walled.set(cell, Tile::Rock);
            }
        }
    }
    if walled != level.tiles {
        let is_open = |tiles: &TileMap, route| routes::ground_path(tiles, route).is_some();
        if let Some(route) = mazes().find(|route| !is_open(&walled, route) && is_open(&level.tiles, route)) {
            let advice = if level.sealing { "only towers with `hp` can be crossed" } else { "`sealing` is off" };
            findings.add(Place::Map, "built", format!("the built towers block the route `{}`, and {advice}", route.id));
        }
    }
}

//! Slips on the map, and in what stands on it.

use super::Findings;
use crate::level::{Level, Place, Point, RouteMode, Tile, Tower, UpgradeBlock, UpgradeSet, routes};
use std::collections::HashSet;

pub(super) fn find(level: &Level, findings: &mut Findings) {
    sites(level, findings);
    ways(level, findings);
    built(level, findings);
    if level.sealing && level.routes.iter().all(|route| route.mode != RouteMode::Pathfind) {
        findings.add(Place::Level, "sealing", "`sealing` is ignored with no Pathfind route");
    } else if level.sealing && !level.preset.towers.iter().any(Tower::has_hp) {
        findings.add(
            Place::Level,
            "sealing",
            "`sealing` is ignored while no tower has `hp`: only those can seal the way",
        );
    }
}

fn sites(level: &Level, findings: &mut Findings) {
    let (tiles, towers) = (&level.tiles, &level.preset.towers);
    let present: Vec<_> = Tile::ALL.into_iter().filter(|tile| tiles.tiles().contains(tile)).collect();
    let has_ground = |ground: &[Tile]| ground.iter().any(|tile| present.contains(tile));
    if !present.iter().any(|tile| tile.is_buildable()) && !towers.iter().any(|tower| has_ground(&tower.ground)) {
        return findings.add(Place::Map, "tiles", "there is no grass or field to build on");
    }
    // A roster is also checked on its own, with no map to judge by.
    let is_judged = |tower: &Tower| !level.routes.is_empty() && !level.is_banned(&tower.id);
    for (index, tower) in towers.iter().enumerate().filter(|(_, tower)| is_judged(tower)) {
        let mut warn = |field, cause: &str| {
            findings.add(
                Place::Tower(index),
                format!("towers.{}.{field}", tower.id),
                format!("it can never be built: {cause}"),
            );
        };
        if !has_ground(&tower.ground) {
            warn("ground", "the map has none of the tiles that its `ground` lists");
        } else if tower.size as usize > tiles.width().min(tiles.height()) {
            warn("size", "its `size` is larger than the map");
        }
    }
}

fn built(level: &Level, findings: &mut Findings) {
    for (index, built) in level.built.iter().enumerate() {
        let Some(tower) = level.preset.tower_index(&built.tower).map(|kind| &level.preset.towers[kind]) else {
            continue;
        };
        let owned = built.upgrade_set(tower);
        let slip = |at: usize| {
            let (upgrade, others) = (&tower.upgrades[at], UpgradeSet(owned.0 & !(1 << at)));
            match tower.tree_block(others, at)? {
                UpgradeBlock::NeedsParent => {
                    Some(format!("`{}` without `{}`, which comes before it", upgrade.id, upgrade.after))
                }
                UpgradeBlock::Excluded(other) => {
                    Some(format!("`{}` and `{}`, which exclude each other", upgrade.id, tower.upgrades[other].id))
                }
                _ => None,
            }
        };
        if let Some(slip) = owned.iter().find_map(slip) {
            findings.add(Place::Built(index), format!("built.{}.upgrades", index + 1), format!("it has {slip}"));
        }
    }
}

fn ways(level: &Level, findings: &mut Findings) {
    let named: HashSet<_> = level.waves.iter().flat_map(|wave| &wave.groups).map(|group| &group.route).collect();
    for (index, route) in level.routes.iter().enumerate() {
        let path = format!("routes.{}", route.id);
        if route.weight == 0.0 && !named.contains(&route.id) {
            findings.add(Place::Route(index), &path, "nobody takes this route: its weight is 0, and no group names it");
        }
        if route.mode == RouteMode::Waypoints
            && let Some(point) = off_road(level, &route.points)
            && let Some(tile) = level.tiles.get(point.nearest_cell())
        {
            findings.add(
                Place::Route(index),
                path,
                format!("the route runs over {} at {}", tile.name(), point.nearest_cell()),
            );
        }
    }
}

fn samples(way: &[Point]) -> impl Iterator<Item = Point> {
    const MOST_SAMPLES: f64 = 20_000.0;
    let gap = (routes::length(way) / MOST_SAMPLES).max(0.25);
    way.windows(2).flat_map(move |leg| {
        let count = (leg[0].distance(leg[1]) / gap).ceil().max(1.0);
        let at = move |along: f64| {
            Point::new(leg[0].x + (leg[1].x - leg[0].x) * along, leg[0].y + (leg[1].y - leg[0].y) * along)
        };
        (0..=count as u32).map(move |index| at(f64::from(index) / count))
    })
}

/// The first place at which a way is well inside a tile that is not for walking. Grazing a corner does not count.
fn off_road(level: &Level, way: &[Point]) -> Option<Point> {
    samples(way).find(|point| {
        let around =
            [(-0.1, -0.1), (0.1, -0.1), (-0.1, 0.1), (0.1, 0.1)].map(|(x, y)| Point::new(point.x + x, point.y + y));
        around.iter().all(|near| level.tiles.get(near.nearest_cell()).is_some_and(|tile| !tile.is_walkable()))
    })
}

/// The kinds of tile that enemies pass over whatever stands there.
pub(super) fn tiles_under_waypoints(level: &Level) -> HashSet<Tile> {
    let fixed = level.routes.iter().filter(|route| route.mode == RouteMode::Waypoints);
    fixed.flat_map(|route| samples(&route.points)).filter_map(|point| level.tiles.get(point.nearest_cell())).collect()
}

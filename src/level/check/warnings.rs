//! What can be played, but is probably not what the designer meant.

use super::Findings;
use crate::level::{
    Enemy, Families, Level, Loadout, Place, Point, RouteMode, Stat, Stats, Tower, UpgradeSet, did_you_mean,
    fields::Text, routes,
};
use std::collections::HashSet;

/// A stat that does nothing while its partner is 0.
const PAIRS: [(Stat, Stat); 8] = [
    (Stat::Slow, Stat::SlowTime),
    (Stat::Burn, Stat::BurnTime),
    (Stat::Shred, Stat::ShredTime),
    (Stat::Chain, Stat::ChainRange),
    (Stat::CritChance, Stat::CritBonus),
    (Stat::Damage, Stat::FireRate),
    (Stat::FireRate, Stat::Range),
    (Stat::BoostDamage, Stat::Range),
];

pub(super) fn find(level: &Level, findings: &mut Findings) {
    map(level, findings);
    level.stray_targets().into_iter().for_each(|(path, cause)| findings.add(Place::Level, path, cause));
    shop(level, findings);
    for (index, tower) in level.preset.towers.iter().enumerate() {
        upgrades(index, tower, findings);
    }
    abilities(level, findings);
    enemies(level, findings);
    out_of_reach(level, findings);
    for (index, wave) in level.waves.iter().enumerate() {
        if wave.repeat > 0 && wave.bonus == 0 && wave.groups.iter().all(|group| group.count == 0) {
            findings.add(
                Place::Wave(index),
                format!("waves.{}", index + 1),
                "the wave has no enemies and pays no bonus",
            );
        }
    }
}

fn map(level: &Level, findings: &mut Findings) {
    if !level.tiles.tiles().iter().any(|tile| tile.is_buildable()) {
        findings.add(Place::Map, "tiles", "there is no grass or field to build on");
    }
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

/// The first place at which a way is well inside a tile that is not for walking. Grazing a corner does not count.
fn off_road(level: &Level, way: &[Point]) -> Option<Point> {
    const MOST_SAMPLES: f64 = 20_000.0;
    let gap = (routes::length(way) / MOST_SAMPLES).max(0.25);
    let mut samples = way.windows(2).flat_map(|leg| {
        let count = (leg[0].distance(leg[1]) / gap).ceil().max(1.0);
        let at = move |along: f64| {
            Point::new(leg[0].x + (leg[1].x - leg[0].x) * along, leg[0].y + (leg[1].y - leg[0].y) * along)
        };
        (0..=count as u32).map(move |index| at(f64::from(index) / count))
    });
    samples.find(|point| {
        let around =
            [(-0.1, -0.1), (0.1, -0.1), (-0.1, 0.1), (0.1, 0.1)].map(|(x, y)| Point::new(point.x + x, point.y + y));
        around.iter().all(|near| level.tiles.get(near.nearest_cell()).is_some_and(|tile| !tile.is_walkable()))
    })
}

fn shop(level: &Level, findings: &mut Findings) {
    let bannable = level.preset.bannable_ids();
    let known: HashSet<_> = bannable.iter().collect();
    for ban in level.banned.iter().filter(|ban| !known.contains(ban)).take(20) {
        let hint = did_you_mean(ban, &bannable);
        findings.add(Place::Level, "banned", format!("`{ban}` is no tower, ability or upgrade{hint}"));
    }
    let offered = level.preset.towers.iter().filter(|tower| !level.is_banned(&tower.id));
    let (gold, first_countdown) = (level.economy.gold, level.waves.first().map_or(0.0, |wave| wave.countdown));
    match offered.min_by_key(|tower| tower.cost) {
        None => findings.add(Place::Level, "towers", "the level offers no tower"),
        Some(cheapest) if cheapest.cost as f64 > gold as f64 + level.economy.income * first_countdown => {
            let (id, cost) = (&cheapest.id, cheapest.cost);
            let message =
                format!("no tower is affordable at the start: the cheapest, `{id}`, costs {cost} of {gold} gold");
            findings.add(Place::Level, "economy.gold", message);
        }
        Some(_) => {}
    }
}

fn idle_stats(stats: &Stats) -> impl Iterator<Item = (Stat, Stat)> {
    PAIRS.into_iter().filter(|&(stat, partner)| stats[stat] > 0.0 && stats[partner] == 0.0)
}

fn idle_message((stat, partner): (Stat, Stat)) -> String {
    format!("`{}` does nothing while `{}` is 0", stat.name(), partner.name())
}

fn upgrades(index: usize, tower: &Tower, findings: &mut Findings) {
    let base = tower.loadout(UpgradeSet::NONE);
    for pair in idle_stats(&base.stats) {
        findings.add(Place::Tower(index), format!("towers.{}.stats.{}", tower.id, pair.0.name()), idle_message(pair));
    }
    let everything = (0..tower.upgrades.len()).fold(UpgradeSet::NONE, UpgradeSet::with);
    for (number, upgrade) in tower.upgrades.iter().enumerate() {
        let mut warn = |message: String| {
            let path = format!("towers.{}.upgrades.{}", tower.id, upgrade.id);
            findings.add(Place::Upgrade { tower: index, upgrade: number }, path, message);
        };
        let without = |set: UpgradeSet| UpgradeSet(set.0 & !(1 << number));
        let lineage = tower.lineage(number);
        let (before, after) = (tower.loadout(without(lineage)), tower.loadout(lineage));
        let is_same = |a: Loadout, b: &Loadout| Loadout { cost: b.cost, ..a } == *b;
        // A factor may matter only once an upgrade on another branch has given the stat.
        let matters_later = || !is_same(tower.loadout(without(everything)), &tower.loadout(everything));
        if is_same(before.clone(), &after) && !matters_later() {
            warn("the upgrade changes nothing".into());
        }
        let is_new = |pair: &(Stat, Stat)| !idle_stats(&before.stats).any(|old| old == *pair);
        idle_stats(&after.stats).filter(is_new).for_each(|pair| warn(idle_message(pair)));
        let clashes = |other: &usize| {
            let other = &tower.upgrades[*other];
            other.excludes.contains(&upgrade.id) || upgrade.excludes.contains(&other.id)
        };
        if let Some(other) = without(lineage).iter().find(clashes) {
            warn(format!("it can never be bought: it needs `{}`, which it also excludes", tower.upgrades[other].id));
        }
    }
}

fn abilities(level: &Level, findings: &mut Findings) {
    for (index, ability) in level.preset.abilities.iter().enumerate() {
        let mut warn =
            |message: &str| findings.add(Place::Ability(index), format!("abilities.{}", ability.id), message);
        let strikes = ability.damage > 0.0 || ability.slow > 0.0;
        if ability.slow > 0.0 && ability.slow_time == 0.0 {
            warn(&idle_message((Stat::Slow, Stat::SlowTime)));
        }
        if strikes && ability.radius == 0.0 && !ability.whole_map {
            warn("the ability strikes nobody: its `radius` is 0, and `whole_map` is off");
        } else if !strikes && ability.gold == 0 {
            warn("the ability does nothing: it has no damage, slow or gold");
        }
    }
}

fn enemies(level: &Level, findings: &mut Findings) {
    let (types, effects) = (level.preset.damage_types(), level.known_words(Text::AnyEffect, Place::Preset));
    for (index, enemy) in level.preset.enemies.iter().enumerate() {
        if findings.is_full() {
            return;
        }
        let mut warn = |field: String, message| {
            findings.add(Place::Enemy(index), format!("enemies.{}.{field}", enemy.id), message)
        };
        for key in enemy.takes.keys().filter(|key| !types.contains(*key)).take(20) {
            warn(
                format!("takes.{key}"),
                format!("no tower or ability deals `{key}` damage{}", did_you_mean(key, &types)),
            );
        }
        for key in enemy.takes_effects.keys().filter(|key| !effects.contains(key)).take(20) {
            let message = level.unknown_word(Text::AnyEffect, Place::Preset, key);
            warn(format!("takes_effects.{key}"), message);
        }
        if enemy.heal > 0.0 && enemy.heal_range == 0.0 {
            warn("heal".into(), "`heal` reaches nobody while `heal_range` is 0".into());
        }
    }
}

/// Enemies that come in a game, and that no tower on offer can hurt with any line of upgrades.
fn out_of_reach(level: &Level, findings: &mut Findings) {
    let preset = &level.preset;
    let banned: HashSet<_> = level.banned.iter().map(String::as_str).collect();
    let mut loadouts = Vec::new();
    for tower in preset.towers.iter().filter(|tower| !banned.contains(&*tower.id)) {
        let is_offered = |upgrade: usize| !banned.contains(&*format!("{}.{}", tower.id, tower.upgrades[upgrade].id));
        let lines: Vec<_> =
            (0..tower.upgrades.len()).map(|it| tower.lineage(it)).filter(|it| it.iter().all(is_offered)).collect();
        // Branches that can be combined, such as one that detects and one that hits air.
        let combined = lines.iter().fold(UpgradeSet::NONE, |set, line| {
            let joined = UpgradeSet(set.0 | line.0);
            let is_allowed = |it: usize| tower.upgrade_block(UpgradeSet(joined.0 & !(1 << it)), it).is_none();
            if UpgradeSet(line.0 & !set.0).iter().all(is_allowed) { joined } else { set }
        });
        loadouts.extend([UpgradeSet::NONE, combined].into_iter().chain(lines).map(|set| tower.loadout(set)));
    }
    if loadouts.is_empty() {
        return;
    }
    let hurts = |loadout: &Loadout, enemy: &Enemy| {
        let stats = &loadout.stats;
        let burns = stats[Stat::Burn] * stats[Stat::BurnTime] * enemy.takes_effect("burn") > 0.0;
        let shreds = stats[Stat::Shred] * stats[Stat::ShredTime] * enemy.takes_effect("shred") > 0.0;
        let best_shot = stats[Stat::Damage]
            * (1.0 + stats[Stat::Spread])
            * (1.0 + stats[Stat::CritChance].ceil() * stats[Stat::CritBonus]);
        let pierces = best_shot > enemy.armor || (best_shot > 0.0 && preset.armor_floor > 0.0);
        stats[Stat::FireRate] > 0.0 && loadout.factor_against(enemy) > 0.0 && (pierces || burns || shreds)
    };
    let comes = Families::of(preset).met_in(level);
    for (index, enemy) in preset.enemies.iter().enumerate() {
        if comes[index] && !loadouts.iter().any(|loadout| hurts(loadout, enemy)) {
            let message = format!("no tower on offer can hurt `{}`", enemy.id);
            findings.add(Place::Enemy(index), format!("enemies.{}", enemy.id), message);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::level::{Ability, Child, Enemy, Group, Layer, Level, Route, Stat, TileMap, Tower, Upgrade, Wave, check};

    fn sound_level() -> Level {
        let mut level = Level { tiles: TileMap::from_rows(&["===", "..."]).unwrap(), ..Level::default() };
        let stats = [(Stat::Damage, 5.0), (Stat::Range, 2.0), (Stat::FireRate, 1.0)].into();
        let upgrades = vec![Upgrade { id: "sky".into(), hits: vec![Layer::Air], ..Upgrade::default() }];
        level.preset.towers =
            vec![Tower { id: "bow".into(), cost: 50, stats, hits: vec![Layer::Ground], upgrades, ..Tower::default() }];
        level.preset.enemies =
            ["orc", "bat"].map(|id| Enemy { id: id.into(), flying: id == "bat", ..Enemy::default() }).into();
        level.preset.enemies[0].children.push(Child { enemy: "bat".into(), count: 1 });
        // Along the road's very edge.
        level.routes =
            vec![Route { id: "a".into(), points: vec![(-2.0, 0.5).into(), (2.0, 0.5).into()], ..Route::default() }];
        level.waves = vec![Wave { groups: vec![Group { enemy: "orc".into(), ..Group::default() }], ..Wave::default() }];
        level
    }

    #[track_caller]
    fn assert_warns(slip: fn(&mut Level), expected: &str) {
        let mut level = sound_level();
        slip(&mut level);
        let found: Vec<_> = check::all(&level).iter().map(ToString::to_string).collect();
        assert!(found.len() == 1 && found[0].contains(expected) && check::errors(&level).is_empty(), "{found:?}");
    }

    #[test]
    fn each_slip_gives_its_own_warning_and_no_other() {
        assert_eq!(check::all(&sound_level()), []);
        assert_warns(|it| it.routes[0].points[1].y = 1.0, "routes.a: the route runs over grass");
        assert_warns(|it| it.banned.push("bow.sky".into()), "no tower on offer can hurt `bat`");
        assert_warns(|it| it.preset.enemies[0].armor = 5.0, "no tower on offer can hurt `orc`");
        assert_warns(|it| _ = it.preset.enemies[0].takes.insert("bov".into(), 2.0), "did you mean `bow`?");
        assert_warns(|it| _ = it.preset.enemies[0].takes_effects.insert("stun".into(), 0.0), "takes_effects.stun");
        assert_warns(|it| _ = it.preset.towers[0].stats.insert(Stat::Slow, 0.5), "while `slow_time` is 0");
        assert_warns(
            |it| _ = it.preset.towers[0].upgrades[0].add.insert(Stat::Burn, 1.0),
            "upgrades.sky: `burn` does nothing",
        );
        assert_warns(|it| it.preset.towers[0].hits.push(Layer::Air), "the upgrade changes nothing");
        assert_warns(|it| it.economy.gold = 49, "no tower is affordable at the start");
        assert_warns(|it| it.banned.push("bwo".into()), "did you mean `bow`?");
        assert_warns(|it| it.preset.enemies[0].heal = 1.0, "`heal_range` is 0");
        assert_warns(
            |it| it.preset.abilities.push(Ability { id: "x".into(), damage: 1.0, ..Ability::default() }),
            "strikes nobody",
        );
        assert_warns(|it| it.waves.push(Wave::default()), "waves.2: the wave has no enemies");
    }
}

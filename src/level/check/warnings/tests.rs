use crate::level::{
    Ability, Ally, BuiltTower, Child, Effect, EffectStat, Enemy, Facing, Flight, Group, Hero, Layer, Level, Route,
    RouteMode, Skill, SkillTarget, Stat, Tile, TileMap, Tower, Upgrade, Wave, check,
};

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

/// A walled maze with a barracks, a biter that has a skill, and an effect.
fn fortress() -> Level {
    let mut level = sound_level();
    level.tiles = TileMap::from_rows(&["+++++", "+++++", "..#.."]).unwrap();
    level.routes[0] = Route {
        id: "a".into(),
        mode: RouteMode::Pathfind,
        points: vec![(0.0, 0.0).into(), (4.0, 0.0).into()],
        ..Route::default()
    };
    level.sealing = true;
    let preset = &mut level.preset;
    preset.towers[0].stats.extend([(Stat::Hp, 20.0), (Stat::Troops, 1.0)]);
    preset.towers[0].ally = "guard".into();
    preset.towers[0].inflicts.insert("daze".into(), 0.5);
    let stats = [(Stat::Hp, 9.0), (Stat::Sight, 1.0), (Stat::Damage, 1.0), (Stat::FireRate, 1.0)].into();
    preset.allies.push(Ally { id: "guard".into(), stats, hits: vec![Layer::Ground], ..Ally::default() });
    preset.enemies[0].stats = [(Stat::Damage, 2.0), (Stat::FireRate, 1.0)].into();
    preset.enemies[0].skills.push("mend".into());
    preset.effects.push(Effect { id: "daze".into(), time: 1.0, stun: true, ..Effect::default() });
    preset.skills.push(Skill {
        id: "mend".into(),
        on: SkillTarget::Itself,
        stats: [(Stat::Heal, 1.0)].into(),
        ..Skill::default()
    });
    level
}

fn built(x: i32, y: i32) -> BuiltTower {
    BuiltTower { tower: "bow".into(), at: (x, y).into(), upgrades: Vec::new() }
}

type Slip = (fn(&mut Level), &'static str);

#[track_caller]
fn assert_only_finding((slip, expected): Slip, is_error: bool) {
    let mut level = fortress();
    slip(&mut level);
    let found = if is_error { check::errors(&level) } else { check::all(&level) };
    let is_it = found.len() == 1 && found[0].to_string().contains(expected) && found[0].is_error() == is_error;
    assert!(is_it, "{expected}: {:#?}", Vec::from_iter(found.iter().map(ToString::to_string)));
}

#[test]
fn each_slip_with_allies_skills_and_effects_gives_its_own_warning_and_no_other() {
    assert_eq!(check::all(&fortress()), []);
    let slips: [Slip; _] = [
        (
            |it| _ = it.preset.towers[0].stats.insert(Stat::Pierce, 1.0),
            "stats.pierce: `pierce` is ignored unless `flight` is Straight",
        ),
        (
            |it| _ = it.preset.towers[0].upgrades[0].add.insert(Stat::Speed, 1.0),
            "add.speed: `speed` is ignored on a tower; give it to",
        ),
        (
            |it| _ = it.preset.towers[0].stats.insert(Stat::Push, 1.0),
            "only an enemy on a Waypoints route can be pushed",
        ),
        (|it| _ = it.preset.towers[0].stats.insert(Stat::Breadth, 1.0), "unless `faces` names a direction"),
        (|it| it.preset.towers[0].faces = Facing::East, "`faces` is ignored with no Straight"),
        (|it| it.preset.towers[0].ally.clear(), "`troops` is ignored while the tower names no `ally`"),
        (|it| it.preset.towers[0].hits.push(Layer::Allies), "which only enemies attack"),
        (|it| it.preset.towers[0].ground = vec![Tile::Road], "the map has none of the tiles"),
        (|it| it.preset.towers[0].size = 4, "larger than the map"),
        (
            |it| (it.preset.towers[0].upgrades[0].kills, it.preset.towers[0].upgrades[0].cost) = (1, 1),
            "an earned upgrade is free",
        ),
        (
            |it| it.preset.allies[0].upgrades = it.preset.towers[0].upgrades.clone(),
            "allies.guard.upgrades.sky: it is never earned",
        ),
        (|it| _ = it.preset.allies[0].stats.insert(Stat::Slow, 0.5), "`slow` is ignored while `slow_time` is 0"),
        (|it| _ = it.preset.allies[0].stats.remove(&Stat::Sight), "while `range` and `sight` are both 0"),
        (|it| _ = it.preset.enemies[0].stats.insert(Stat::Armor, 1.0), "give it beside `stats`"),
        (|it| it.preset.enemies[0].halts = true, "`halts` is ignored while `range` is 0"),
        (|it| it.preset.enemies[0].siege_times = 2, "while `siege` is 0"),
        (|it| (it.preset.enemies[0].siege, it.preset.enemies[0].lives) = (1.0, 0), "stand at the goal for ever"),
        (|it| it.preset.enemies[0].hits = vec![Layer::Allies], "`orc` walks through the walls"),
        (|it| _ = it.preset.enemies[0].takes_effects.insert("block".into(), 0.0), "since its `block` is 0"),
        (|it| it.preset.enemies[0].skills.clear(), "skills.mend: nobody has the skill"),
        (|it| it.preset.skills[0].gold = 5, "`gold` is ignored on a skill that only enemies have"),
        (|it| _ = it.preset.skills[0].stats.insert(Stat::Damage, 1.0), "with `on: Itself`, which only heals"),
        (|it| it.preset.skills[0].on = SkillTarget::Friends, "reaches nobody while its `range` is 0"),
        (
            |it| (it.preset.skills[0].on_death, it.preset.skills[0].first) = (true, 1.0),
            "`first` is ignored beside `on_death`",
        ),
        (|it| it.preset.effects[0].time = 0.0, "leaves nothing while its `time` is 0"),
        (|it| it.preset.effects[0].stun = false, "the effect does nothing"),
        (|it| it.preset.abilities.push(Ability { id: "x".into(), troops: 1, ..Ability::default() }), "names no `ally`"),
        (|it| it.waves[0].groups[0].draw_once = true, "without a `pool`"),
        (|it| it.routes[0].mode = RouteMode::Waypoints, "`sealing` is ignored with no Pathfind route"),
    ];
    slips.into_iter().for_each(|slip| assert_only_finding(slip, false));
}

#[test]
fn what_an_upgrade_puts_to_use_is_not_called_ignored() {
    let mut level = fortress();
    level.preset.towers[0].stats.insert(Stat::Pierce, 1.0);
    level.preset.towers[0].upgrades[0].flight = Flight::Straight;
    let set = [(Stat::Speed, 2.0)].into();
    level.preset.allies[0].upgrades.push(Upgrade { id: "boots".into(), kills: 1, set, ..Upgrade::default() });
    assert_eq!(check::all(&level), []);
}

#[test]
fn a_pair_fights_for_ever_when_armor_or_regeneration_outdoes_both_attacks() {
    let held: Slip = (
        |it| (it.preset.enemies[0].armor, it.preset.enemies[0].hits) = (1.0, vec![Layer::Towers]),
        "`orc` and `guard` could",
    );
    let barred: Slip = (
        |it| (it.preset.enemies[0].regen, _) = (5.0, it.preset.towers[0].stats.insert(Stat::Regen, 2.0)),
        "`orc` and `bow` could",
    );
    assert_only_finding(held, false);
    assert_only_finding(barred, false);
    let mut level = fortress();
    held.0(&mut level);
    level.preset.allies[0].stats.insert(Stat::Lifetime, 10.0);
    assert_eq!(check::all(&level), []);
}

#[test]
fn a_wall_on_the_road_is_pointed_out_until_an_enemy_attacks_it() {
    let mut level = sound_level();
    let (stats, ground) = ([(Stat::Hp, 50.0)].into(), Tile::ALL.into());
    level.preset.towers.push(Tower { id: "wall".into(), cost: 5, stats, ground, ..Tower::default() });
    let found = check::all(&level);
    assert!(found.len() == 1 && found[0].to_string().contains("every enemy walks through `wall`"), "{found:?}");
    level.preset.enemies[0].stats = [(Stat::Damage, 2.0), (Stat::FireRate, 1.0)].into();
    assert_eq!(check::all(&level), []);
}

#[test]
fn an_ally_a_skill_or_an_effect_can_be_what_hurts_an_enemy() {
    let answers: [fn(&mut Level); _] = [
        |it| _ = it.preset.allies[0].stats.insert(Stat::Damage, 60.0),
        |it| _ = it.preset.towers[0].stats.insert(Stat::DamageShare, 0.5),
        |it| _ = it.preset.effects[0].add.insert(EffectStat::Burn, 1.0),
        |it| {
            let stats = [(Stat::Damage, 60.0), (Stat::Range, 1.0)].into();
            it.preset.skills.push(Skill { id: "blast".into(), stats, ..Skill::default() });
            it.preset.allies[0].skills.push("blast".into());
        },
    ];
    assert_only_finding((|it| it.preset.enemies[0].armor = 50.0, "no tower or ally on offer can hurt `orc`"), false);
    for answer in answers {
        let mut level = fortress();
        (level.preset.enemies[0].armor, level.preset.enemies[0].hp) = (50.0, 100.0);
        answer(&mut level);
        assert_eq!(check::all(&level), []);
    }
}

#[test]
fn each_mistake_that_stops_a_game_is_named() {
    let mistakes: [Slip; _] = [
        (
            |it| it.preset.towers[0].ally = "gaurd".into(),
            "towers.bow.ally: there is no ally `gaurd`; did you mean `guard`?",
        ),
        (
            |it| it.preset.towers[0].upgrades[0].drops.push("x".into()),
            "towers.bow.upgrades.sky.drops: there is no skill `x`",
        ),
        (|it| _ = it.preset.skills[0].inflicts.insert("slow".into(), 1.0), "that comes from a stat"),
        (
            |it| it.preset.skills[0].spawn.push(Child { enemy: "orc".into(), count: 1 }),
            "`orc` is among its own children and spawn",
        ),
        (|it| it.preset.allies[0].id = "bow".into(), "repeated among towers, allies and abilities"),
        (|it| it.preset.effects[0].id = "block".into(), "may not be called `block`"),
        (
            |it| it.preset.effects = vec![Effect::default(); 257],
            "effects: there are 257 effects, past the limit of 256",
        ),
        (
            |it| _ = it.preset.effects[0].multiply.insert(EffectStat::Taken, -1.0),
            "effects.daze.multiply.taken: must be at least 0",
        ),
        (|it| _ = it.custom.insert(String::new(), "x".into()), "a custom field's name"),
        (|it| _ = it.waves[0].groups[0].pool.insert("bat".into(), 1.0), "both an `enemy` and a `pool`"),
        (|it| it.waves[0].groups[0].enemy.clear(), "needs an `enemy` or a `pool`"),
        (|it| it.waves[0].groups[0] = Group { pool: [("bat".into(), 0.0)].into(), ..Group::default() }, "every weight"),
        (|it| it.built = vec![built(5, 0)], "built.1.at: `bow` cannot stand at (5, 0): (5, 0) is off the map"),
        (|it| (it.built, it.preset.towers[0].size) = (vec![built(1, 1)], 2), "(2, 2) is rock"),
        (
            |it| it.built = vec![built(1, 1), built(1, 1)],
            "built.2.at: `bow` cannot stand at (1, 1): built tower 1 covers",
        ),
        (|it| it.built = vec![built(4, 0)], "is a point of the route `a`"),
        (|it| (it.built, it.sealing) = (vec![built(2, 0), built(2, 1)], false), "block the route `a`"),
        (
            |it| it.built = vec![BuiltTower { upgrades: vec!["ski".into()], ..built(1, 1) }],
            "no upgrade `ski`; did you mean `sky`?",
        ),
        (|it| it.heroes = vec![Hero { ally: "guard".into(), at: (4.6, 0.0).into() }], "stands off the map"),
        (|it| it.heroes = vec![Hero { ally: "guard".into(), ..Hero::default() }; 2], "is a hero already"),
    ];
    mistakes.into_iter().for_each(|mistake| assert_only_finding(mistake, true));
    assert_eq!(
        check::all(&Level { built: vec![built(2, 0), built(2, 1)], ..fortress() }),
        [],
        "walls with hp may seal the way"
    );
}

//! Each way of playing that version 2 brings, in a level that calls for it.

use super::generated::{self, Family, crossing};
use super::{built, games, persona, unpractised, wins};
use crate::bots::{Goal, Progress, solve};
use crate::level::{Action, Cell, Level, Persona, Stat, Tile, TileMap, Tower};
use crate::sim::tests::{ROAD, Sketch};
use crate::sim::{Game, Rules};
use std::time::Duration;

const GUARD: &str =
    r#"allies: [(id: "guard", stats: {"hp": 50, "speed": 3, "sight": 2, "damage": 10, "fire_rate": 1})]"#;

fn actions(games: &[Game]) -> impl Iterator<Item = Action> {
    games.iter().flat_map(|game| game.recording().steps).map(|step| step.action)
}

/// The tiles on which some games built a tower.
fn sites(games: &[Game], id: &str) -> Vec<Cell> {
    let site = |action| if let Action::Build { tower, at } = action { (tower == id).then_some(at) } else { None };
    actions(games).filter_map(site).collect()
}

fn average(level: &Level) -> Vec<Game> {
    games(level, unpractised("average"), 10)
}

#[test]
fn it_knows_the_worth_of_a_tower_that_only_its_troops_give_any() {
    let level = Sketch {
        towers: r#"(id: "sling", cost: 50, stats: {"damage": 1, "range": 2, "fire_rate": 1}),
            (id: "barracks", cost: 50, ally: "guard", stats: {"troops": 2, "rally_range": 3})"#,
        preset: GUARD,
        waves: r#"(countdown: 20, groups: [(enemy: "e", count: 4, interval: 3)])"#,
        level: "economy: (gold: 50, lives: 1)",
        ..ROAD
    };
    assert!(wins(&average(&level.level())) >= 9);
}

#[test]
fn it_rallies_troops_under_the_fire() {
    let level = Sketch {
        towers: r#"(id: "gun", cost: 50, stats: {"damage": 5, "range": 1.5, "fire_rate": 1}),
            (id: "barracks", cost: 50, ally: "guard", stats: {"troops": 1, "rally_range": 6})"#,
        preset: GUARD,
        waves: r#"(countdown: 20, groups: [(enemy: "e")])"#,
        level: r#"economy: (gold: 0), built: [(tower: "gun", at: (8, 1)), (tower: "barracks", at: (3, 1))]"#,
        ..ROAD
    };
    for game in average(&level.level()) {
        let rally = game.tower_at(Cell::new(3, 1)).unwrap().rally.unwrap();
        assert!(game.is_under_fire(rally), "{rally:?}");
    }
}

#[test]
fn it_sends_a_hero_to_cut_a_runaway_off() {
    let level = Sketch {
        preset: GUARD,
        map: r#"tiles: ["=============", ".............", ".............", ".............", "............."],
            routes: [(id: "r", points: [(0, 0), (12, 0)])]"#,
        level: r#"economy: (gold: 0, lives: 1), heroes: [(ally: "guard", at: (6, 4))]"#,
        ..ROAD
    };
    assert_eq!(wins(&average(&level.level())), 10);
    assert_eq!(wins(&games(&level.level(), persona("idle"), 1)), 0);
}

#[test]
fn it_sends_reinforcements() {
    let level = Sketch {
        preset: r#"allies: [(id: "guard", stats: {"hp": 50, "speed": 3, "sight": 2, "damage": 10, "fire_rate": 1})],
            abilities: [(id: "help", cooldown: 10, ally: "guard", troops: 2)]"#,
        waves: r#"(countdown: 30, groups: [(enemy: "e")])"#,
        level: "economy: (gold: 0, lives: 1)",
        ..ROAD
    };
    assert_eq!(wins(&average(&level.level())), 10);
}

#[test]
fn it_breaks_a_stand_off_with_an_archer_out_of_the_heros_sight() {
    let level = Sketch {
        enemies: r#"(id: "e", hp: 30, speed: 1, halts: true, stats: {"damage": 1, "fire_rate": 1, "range": 5})"#,
        preset: r#"allies: [(id: "knight", stats: {"hp": 900, "speed": 3, "sight": 1, "damage": 10, "fire_rate": 1})]"#,
        level: r#"economy: (gold: 0, lives: 1), heroes: [(ally: "knight", at: (11, 0))]"#,
        ..ROAD
    };
    assert!(average(&level.level()).iter().all(|game| game.tally().kills == 1 && game.seconds() < 60.0));
}

#[test]
fn it_lines_piercing_shots_up_with_the_road() {
    let level = Sketch {
        towers: r#"(id: "lance", cost: 50, flight: Straight,
            stats: {"damage": 5, "range": 4, "fire_rate": 1, "shot_speed": 20, "pierce": 9})"#,
        map: r#"tiles: ["..............", "..............", "..............", "===========...", "..............",
            "..............", ".............."], routes: [(id: "r", points: [(0, 3), (10, 3)])]"#,
        waves: r#"(countdown: 5, groups: [(enemy: "e", count: 20, interval: 0.5)])"#,
        level: "economy: (gold: 50)",
        ..ROAD
    };
    let sites = sites(&games(&level.level(), Persona { noise: 0.0, ..unpractised("average") }, 20), "lance");
    // One tile in a hundred is worth it, and it covers half as much road as those beside the road.
    assert!(sites.iter().filter(|site| site.y == 3).count() >= 8, "{sites:?}");
}

#[test]
fn it_covers_every_lane_with_walls_in_front_and_earners_behind() {
    let mut level = generated::level(Family::Lanes, 41);
    level.scale.hp = 0.7;
    let on_road = play_lanes(&level);
    // Lanes are as often painted as field, which any tower may stand on.
    level.tiles = TileMap::filled(level.tiles.width(), level.tiles.height(), Tile::Field);
    level.preset.towers.iter_mut().for_each(|tower| tower.ground = Tower::default().ground);
    let on_field = play_lanes(&level);
    assert!(on_road >= 50 && on_field + 10 >= on_road, "{on_road} and {on_field}");
}

#[test]
fn it_opens_with_a_farm_where_enemies_are_slow_enough_to_earn_a_gun_meanwhile() {
    let farms_first = |enemies| {
        let level = Sketch {
            towers: r#"(id: "farm", cost: 50, stats: {"wave_income": 40}),
                (id: "gun", cost: 100, stats: {"damage": 50, "range": 12, "fire_rate": 4})"#,
            enemies,
            waves: r#"(countdown: 10, repeat: 9, groups: [(enemy: "e")])"#,
            level: "economy: (gold: 75, lives: 1, income: 3)",
            ..ROAD
        };
        let is_farm = |action: Option<Action>| matches!(action, Some(Action::Build { tower, .. }) if tower == "farm");
        average(&level.level()).chunks(1).filter(|game| is_farm(actions(game).next())).count()
    };
    assert_eq!([r#"(id: "e", hp: 30, speed: 0.2)"#, r#"(id: "e", hp: 30, speed: 6)"#].map(farms_first), [10, 0]);
}

#[test]
fn it_defends_each_of_twelve_roads_in_one_wave() {
    let group = |road| format!(r#"(enemy: "e", route: "r{road}", count: {}),"#, 13 - road);
    let (map, groups) = (crossing(".", [8, 72], 12, "Waypoints"), (0..12).map(group).collect::<String>());
    let level = Sketch {
        towers: r#"(id: "gun", cost: 50, stats: {"damage": 30, "range": 2, "fire_rate": 3})"#,
        map: map.trim_end_matches(',').to_owned().leak(),
        waves: format!("(countdown: 5, groups: [{groups}])").leak(),
        level: "economy: (gold: 3000, lives: 1)",
        ..ROAD
    };
    assert_eq!(wins(&average(&level.level())), 10);
}

/// The waves that ten games reached, which are checked for where they built.
fn play_lanes(level: &Level) -> usize {
    let games = average(level);
    for game in &games {
        let guns = [sites(std::slice::from_ref(game), "pea"), sites(std::slice::from_ref(game), "lance")].concat();
        assert!((0..4).all(|lane| guns.iter().any(|gun| gun.y == lane)), "{guns:?}");
    }
    // Enemies come from column 0.
    let column = |id| {
        let sites = sites(&games, id);
        sites.iter().map(|site| f64::from(site.x)).sum::<f64>() / sites.len() as f64
    };
    assert!(column("wall") + 2.0 < column("pea"), "{} and {}", column("wall"), column("pea"));
    assert!(column("wall") + 2.0 < column("farm"), "{} and {}", column("wall"), column("farm"));
    games.iter().map(|game| game.waves().len()).sum()
}

#[test]
fn it_lays_mines_and_places_large_towers() {
    let mines = Sketch {
        towers: r#"(id: "mine", cost: 10, ground: [Road], stats: {"damage": 99, "range": 0.6, "fire_rate": 1, "uses": 1})"#,
        waves: r#"(countdown: 10, repeat: 3, groups: [(enemy: "e")])"#,
        level: "economy: (gold: 60, lives: 1)",
        ..ROAD
    };
    assert_eq!(wins(&average(&mines.level())), 10);
    let large = Sketch {
        towers: r#"(id: "keep", cost: 10, size: 2, stats: {"damage": 30, "range": 3, "fire_rate": 1})"#,
        map: r#"tiles: ["=========", ".#.#..#.#", ".#.#..#.#"], routes: [(id: "r", points: [(0, 0), (8, 0)])]"#,
        level: "economy: (gold: 10, lives: 1)",
        ..ROAD
    };
    assert_eq!(sites(&average(&large.level()), "keep"), [Cell::new(4, 1); 10]);
}

#[test]
fn it_lays_no_mine_that_an_enemy_would_reach_before_it_is_armed() {
    let games_with_mines = |arming: f64| {
        let sketch = Sketch {
            towers: r#"(id: "mine", cost: 10, ground: [Road], stats: {"damage": 99, "range": 0.6, "fire_rate": 1, "uses": 1})"#,
            level: "economy: (gold: 0, lives: 1, income: 5)",
            ..ROAD
        };
        let mut level = sketch.level();
        level.preset.towers[0].stats.insert(Stat::BuildTime, arming);
        built(&games(&level, unpractised("average"), 10), "mine")
    };
    assert_eq!([0.5, 60.0].map(games_with_mines), [10, 0]);
}

#[test]
fn it_repairs_a_tower_that_is_worn_down() {
    let level = Sketch {
        towers: r#"(id: "gun", cost: 40, stats: {"hp": 100, "damage": 6, "range": 4, "fire_rate": 1})"#,
        enemies: r#"(id: "e", hp: 30, speed: 1, bounty: 10, stats: {"damage": 4, "fire_rate": 1, "range": 4})"#,
        waves: r#"(countdown: 5, repeat: 12, groups: [(enemy: "e")])"#,
        level: r#"economy: (gold: 0, lives: 1), banned: ["gun"], built: [(tower: "gun", at: (6, 1))]"#,
        ..ROAD
    };
    assert_eq!(wins(&average(&level.level())), 10);
    assert_eq!(wins(&games(&level.level(), persona("idle"), 1)), 0);
}

#[test]
fn it_seals_the_way_when_walls_hold_and_not_when_they_crumble() {
    let sealed = |bite: u32| {
        let text = format!(
            r#"(version: 2, sealing: true, {} economy: (gold: 330, lives: 3), growth: (hp: 1.2),
            preset: Inline((
                towers: [(id: "wall", cost: 10, stats: {{"hp": 300}}),
                    (id: "gun", cost: 50, stats: {{"damage": 6, "range": 3, "fire_rate": 1}})],
                enemies: [(id: "e", hp: 60, speed: 2, stats: {{"damage": {bite}, "fire_rate": 4}})])),
            waves: [(countdown: 5, repeat: 3, bonus: 20, groups: [(enemy: "e", count: 4)])])"#,
            crossing("+", [12, 7], 1, "Pathfind")
        );
        let games = games(&crate::format::files::read_level(&text).unwrap(), persona("average"), 20);
        let has_a_wall_in_the_way = |game: &&Game| {
            let (way, walls) = (game.ground_way(0), sites(std::slice::from_ref(game), "wall"));
            let way = crate::sim::Path::through(way[0], &way, 1);
            game.tally().towers_lost > 0 || walls.iter().any(|wall| way.crosses(wall.centre()))
        };
        games.iter().filter(has_a_wall_in_the_way).count()
    };
    assert!(sealed(1) >= 16, "{}", sealed(1));
    assert!(sealed(1000) <= 4, "{}", sealed(1000));
}

#[test]
fn it_defends_walls_that_close_the_way_from_the_start() {
    let level = Sketch {
        towers: r#"(id: "wall", cost: 10, stats: {"hp": 300}),
            (id: "gun", cost: 50, stats: {"damage": 2, "range": 2.5, "fire_rate": 1})"#,
        enemies: r#"(id: "e", hp: 60, speed: 2, stats: {"damage": 1, "fire_rate": 1})"#,
        map: r#"tiles: ["++++#+++++++", "++++++++++++", "++++#+++++++"], sealing: true,
            routes: [(id: "r", mode: Pathfind, points: [(0, 1), (11, 1)])]"#,
        level: r#"economy: (gold: 50, lives: 1), built: [(tower: "wall", at: (4, 1))]"#,
        ..ROAD
    };
    assert!(wins(&games(&level.level(), persona("average"), 10)) >= 7);
}

#[test]
fn the_solver_tells_a_plan_that_needs_luck_from_one_that_does_not() {
    let others_won = |evasion| {
        let mut level = Sketch {
            towers: r#"(id: "gun", cost: 50, stats: {"damage": 99, "range": 3, "fire_rate": 0.01, "shot_speed": 9})"#,
            level: "economy: (gold: 50, lives: 1)",
            ..ROAD
        }
        .level();
        level.preset.enemies[0].evasion = evasion;
        let rules = Rules::new(&level).unwrap();
        let is_lucky = |&seed: &u64| super::factory(&level, unpractised("average")).play(seed).lives() > 0;
        let seed = (1..).find(is_lucky).unwrap();
        solve(&rules, Goal::Win, seed, Duration::from_secs(600), &Progress::default()).unwrap().other_seeds_won
    };
    assert_eq!(others_won(0.0), 50);
    assert!((15..=35).contains(&others_won(0.5)));
}

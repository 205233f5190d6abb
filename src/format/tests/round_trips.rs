//! What is written comes back unchanged, whatever the names and numbers.

use super::samples;
use crate::format::export::{json, tmx};
use crate::format::tables::{self, Book, Table};
use crate::format::{files, maps};
use crate::level::{Level, Point, Preset, Route, Tile, TileMap, check, params};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

fn text() -> impl Strategy<Value = String> {
    let known = select(
        &["=1+1", "<script>", "a\"b,c", "'=", "-", " x ", "007", "total", "none", "a;b|c", "a\r\nb", "塔 é"][..],
    );
    prop_oneof![known.prop_map(String::from), "[ -~\t\n\u{a0}é]{1,8}"]
}

/// Distinct, and valid as ids.
fn ids() -> impl Strategy<Value = Vec<String>> {
    prop::collection::btree_set(text().prop_map(|text| text.replace(['.', '='], "@")), 4).prop_map(Vec::from_iter)
}

/// A level that sets every field of its version, with other names, numbers and tiles.
fn level() -> impl Strategy<Value = Level> {
    let share = prop_oneof![0.0..1.0_f64, (0..2000).prop_map(|n| f64::from(n) / 1e3), 0.0..1e13_f64, Just(0.0)];
    let tiles = (1..9_usize, prop::collection::vec(select(&Tile::ALL[..]), 24));
    let points = prop::collection::vec((-9000..9000, -9000..9000), 1..6);
    (any::<bool>(), ids(), text(), prop::collection::vec(share, 400), tiles, points).prop_map(
        |(is_version_2, ids, name, numbers, (width, tiles), points)| {
            let mut level = if is_version_2 { samples::level_2() } else { samples::level() };
            for (param, number) in params::list(&level).into_iter().zip(numbers) {
                let most = if param.path.ends_with("repeat") { 3.0 } else { f64::MAX };
                let number = if param.path.ends_with("bounty") && !is_version_2 { number.round() } else { number };
                params::set(&mut level, &param.path, param.bounds.clamp(number.min(most))).unwrap();
            }
            level.tiles = TileMap::filled(width, 24 / width, Tile::Grass);
            tiles.into_iter().enumerate().for_each(|(index, tile)| level.tiles.set(level.tiles.cell(index), tile));
            level.routes[0].points =
                points.into_iter().map(|(x, y)| Point::new(f64::from(x) / 1e3, f64::from(y) / 1e3)).collect();
            let renames = [
                ("lamp", 0),
                ("wick", 1),
                ("soot", 2),
                ("lens", 3),
                ("moth", 0),
                ("grub", 1),
                ("light", 2),
                ("low", 3),
                ("bolt", 0),
                ("guard", 1),
                ("reserves", 2),
                ("heavy", 3),
                ("biter", 0),
                ("mite", 1),
                ("chill", 2),
                ("daze", 3),
                ("meteor", 0),
                ("brood", 1),
                ("sfx", 2),
                ("cue", 3),
            ];
            let new_name = |old: &str| match old {
                "Lamp" | "Moth" | "Every field" | "Captain" | "bolt.wav" | "drums" | "horn" => Some(&name),
                _ => renames.iter().find(|rename| rename.0 == old).map(|rename| &ids[rename.1]),
            };
            let saved = files::write_level(&level);
            let renamed = saved.split('"').enumerate().map(|(index, part)| match new_name(part) {
                _ if index % 2 == 0 => part.to_owned(),
                Some(new) => ron::to_string(new).unwrap(),
                None => format!("\"{part}\""),
            });
            files::read_level(&renamed.collect::<String>()).unwrap()
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_saved_level_loads_back_equal(level in level()) {
        prop_assert_eq!(check::invalid(&level), []);
        prop_assert_eq!(files::read_level(&files::write_level(&level)).unwrap(), level);
    }

    #[test]
    fn exported_tables_rebuild_the_level_and_change_nothing_in_it(level in level(), delimiter in select(&b",\t"[..])) {
        let mut rebuilt = level.clone();
        let Preset { towers, enemies, abilities, allies, effects, skills, .. } = &mut rebuilt.preset;
        (*towers, *enemies, *abilities, *allies, *effects, *skills, rebuilt.waves) = Default::default();
        // Upgrades need their owners.
        for table in [Table::Allies].into_iter().chain(Table::ALL) {
            let book = Book::read(tables::write(&level, table, delimiter).unwrap().as_bytes()).unwrap();
            let import = |into: &Level| tables::import(&book, table, into, &tables::Choices::default()).unwrap();
            let again = import(&level);
            prop_assert_eq!((&again.level, again.notes.len()), (&level, 0));
            rebuilt = import(&rebuilt).level;
        }
        prop_assert_eq!(rebuilt, level);
    }

    #[test]
    fn an_exported_map_imports_as_the_same_map(level in level()) {
        let map = maps::read(tmx::write(&level, "a&b.png").as_bytes(), &Default::default(), &mut |_| None).unwrap();
        let reading = maps::interpret(&map, &maps::Choices::default()).unwrap();
        let routes: Vec<_> = level.routes.into_iter().map(|route| Route { custom: Default::default(), ..route }).collect();
        prop_assert_eq!((reading.name, reading.tiles, reading.routes), (level.name, level.tiles, routes));
    }
}

fn exported(level: &Level) -> Value {
    serde_json::from_str(&json::write(level).unwrap()).unwrap()
}

#[test]
fn json_fills_in_defaults_and_works_out_paths_and_spawns() {
    let export = exported(&samples::level());
    let grub = &export["preset"]["enemies"][1];
    assert_eq!(
        (&grub["name"], &grub["lives"], &grub["takes_effects"]["burn"]),
        (&json!("grub"), &json!(1), &json!(1.0))
    );
    assert_eq!(export["paths"][1], json!({"route": "low", "points": [[0.0, 3.0], [7.0, 3.0]], "length": 7.0}));
    let last = &export["schedule"][2];
    assert_eq!((&last["wave"], &last["row"], &last["groups"][0]["count"]), (&json!(3), &json!(2), &json!(4)));
    assert!((last["groups"][0]["hp"].as_f64().unwrap() - 8.0 * 1.5 * 1.1 * 1.1).abs() < 1e-9);
    let spawns = last["spawns"].as_array().unwrap().iter();
    let spawns: Vec<_> =
        spawns.map(|spawn| (spawn["time"].as_f64().unwrap(), spawn["enemy"].as_str().unwrap())).collect();
    assert_eq!(spawns, [(0.0, "grub"), (0.5, "grub"), (0.75, "moth"), (1.0, "grub"), (1.5, "grub")]);
}

#[test]
fn json_lists_groups_alone_where_there_are_millions_of_enemies() {
    let mut level = samples::level();
    (level.waves[0].repeat, level.waves[0].groups[0].count) = (500, 100_000);
    let first = &exported(&level)["schedule"][0];
    assert_eq!((&first["groups"][0]["count"], first.get("spawns")), (&json!(100_000), None));
}

#[test]
fn an_upgrade_is_resolved_with_those_that_it_comes_after() {
    let preset = r#"(version: 1, towers: [(id: "bow", cost: 1, stats: {"damage": 10, "range": 3}, upgrades: [
        (id: "b", cost: 1, after: "a", multiply: {"damage": 2}), (id: "a", cost: 1, add: {"damage": 5}),
        (id: "c", cost: 1, set: {"damage": 7}, add: {"range": 1})])])"#;
    let export = exported(&Level { preset: files::read_preset(preset).unwrap(), ..Level::default() });
    let stats = |index: usize| {
        ["damage", "range"]
            .map(|stat| export["preset"]["towers"][0]["upgrades"][index]["resolved"][stat].as_f64().unwrap())
    };
    assert_eq!([0, 1, 2].map(stats), [[30.0, 3.0], [15.0, 3.0], [7.0, 4.0]]);
}

#[test]
fn the_schema_names_each_field_of_an_export() {
    let schema: Value = serde_json::from_str(&json::schema()).unwrap();
    let keys = |value: &Value| value.as_object().unwrap().keys().cloned().collect::<std::collections::BTreeSet<_>>();
    let export = exported(&samples::level_2());
    assert_eq!(keys(&schema["properties"]), keys(&export));
    assert_eq!(keys(&schema["$defs"]["Tower"]["properties"]), keys(&export["preset"]["towers"][0]));
}

#[test]
fn the_schema_requires_what_every_version_has_and_describes_each_field() {
    let schema: Value = serde_json::from_str(&json::schema()).unwrap();
    let names = |value: &Value| Vec::from_iter(value.as_object().unwrap().keys().cloned());
    let export = exported(&samples::level());
    assert_eq!(schema["required"], json!(names(&export)));
    assert_eq!(schema["$defs"]["Enemy"]["required"], json!(names(&export["preset"]["enemies"][0])));
    assert_eq!(schema["$defs"]["PlayedGroup"]["required"], json!(names(&export["schedule"][0]["groups"][0])));
    let tower = &schema["$defs"]["Tower"]["properties"];
    assert_eq!((&tower["size"]["maximum"], &tower["size"]["default"]), (&json!(8.0), &json!(1)));
    assert!(tower["stats"]["properties"]["fan"]["description"].as_str().unwrap().contains("360 makes a ring"));
}

#[test]
fn json_works_out_pools_and_straight_growth() {
    let export = exported(&samples::level_2());
    assert_eq!((&export["version"], &export["preset"]["enemies"][0]["bounty"]), (&json!(2), &json!(2.5)));
    assert_eq!(export["preset"]["allies"][0]["damage_type"], "guard");
    // The third wave: 4 × (1 + 0.5 × 2) enemies, with hp × (1 + 0.2 × 2).
    let group = &export["schedule"][2]["groups"][0];
    assert_eq!((&group["count"], &group["enemy"], &group["draw_once"]), (&json!(8), &json!(""), &json!(true)));
    assert_eq!((&group["pool"][0]["enemy"], &group["pool"][0]["chance"]), (&json!("biter"), &json!(0.25)));
    for (found, expected) in [
        (&group["pool"][0]["hp"], 56.0),
        (&group["hp"], 0.25 * 56.0 + 0.75 * 7.0),
        (&group["damage_factor"], 0.9 * 1.1 * 1.1 * 1.2),
    ] {
        assert!((found.as_f64().unwrap() - expected).abs() < 1e-9, "{found} for {expected}");
    }
}

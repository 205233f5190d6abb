use super::small_level;
use crate::editor::table::{Block, Series, Subject, Table, rows};
use crate::editor::{Document, ids, upgrades};
use crate::level::{Child, Level, Place, Stat, Wave, check, params};
use std::ops::RangeInclusive;

/// A table with these rows of these neighbouring columns selected.
fn select(level: &Level, subject: Subject, rows: RangeInclusive<usize>, keys: &[&str]) -> (Table, Block) {
    let table = Table::new(subject, level, |key| keys.contains(&key));
    let position = |key: &str| (0..table.shown.len()).find(|&position| table.column(position).key == key).unwrap();
    let block = Block { rows, columns: position(keys[0])..=position(keys[keys.len() - 1]) };
    (table, block)
}

fn costs_after(text: &str) -> Result<Vec<u64>, String> {
    let mut level = small_level();
    let (table, block) = select(&level, Subject::Towers, 0..=1, &["cost"]);
    table.enter(&mut level, &block, *block.columns.start(), text)?;
    Ok(level.preset.towers.iter().map(|tower| tower.cost).collect())
}

#[test]
fn a_block_is_set_scaled_or_shifted() {
    let cases = [("80", [80, 80]), ("*1.1", [110, 165]), ("/3", [33, 50]), ("+5", [105, 155]), ("-120", [0, 30])];
    for (text, costs) in cases.into_iter().chain([("+10%", [110, 165]), ("-=1", [99, 149]), ("*1,5", [150, 225])]) {
        assert_eq!(costs_after(text).unwrap(), costs, "{text}");
    }
    for (text, cause) in
        [("2.5", "whole"), ("1e13", "limit"), ("lots", "not a number"), ("inf", "not a number"), ("/0", "0")]
    {
        assert!(costs_after(text).unwrap_err().contains(cause), "{text}");
    }
}

#[test]
fn a_series_fills_down_the_waves_and_passes_over_their_later_groups() {
    for (series, expected) in [
        (Series::Repeat, [10, 10, 10, 10]),
        (Series::Linear, [10, 97, 183, 270]),
        (Series::Geometric, [10, 30, 90, 270]),
        (Series::LinearOnward, [10, 20, 30, 40]),
        (Series::GeometricOnward, [10, 20, 40, 80]),
    ] {
        let mut level = small_level();
        level.waves = [10, 20, 0, 270].map(|bonus| Wave { bonus, ..level.waves[0].clone() }).into();
        rows::add_group(&mut level, 1);
        let (table, block) = select(&level, Subject::Waves, 0..=4, &["bonus"]);
        table.fill(&mut level, &block, series).unwrap();
        assert_eq!(level.waves.iter().map(|wave| wave.bonus).collect::<Vec<_>>(), expected, "{series:?}");
    }
}

#[test]
fn a_copied_table_pastes_into_an_empty_one_unchanged() {
    let mut level = small_level();
    level.preset.enemies[0].name = "=1+1".into();
    level.preset.enemies[1].name = "a\"b\tc".into();
    level.preset.enemies[1].speed = 1.125;
    rows::add_group(&mut level, 0);
    for subject in [Subject::Enemies, Subject::Waves] {
        let table = Table::new(subject, &level, |key| key == "name");
        let text = table.copy(&level, &Block { rows: 0..=table.rows.len() - 1, columns: 0..=table.shown.len() - 1 });
        assert!(!text.contains("\t="), "{text}");
        let mut blank = level.clone();
        if subject == Subject::Waves {
            blank.waves.clear()
        } else {
            blank.preset.enemies.clear()
        }
        Table::new(subject, &blank, |key| key == "name")
            .paste(&mut blank, &Block { rows: 0..=0, columns: 0..=0 }, &text)
            .unwrap();
        assert_eq!(blank, level);
    }
}

#[test]
fn a_block_from_a_spreadsheet_is_pasted_as_it_reads_there() {
    let mut level = small_level();
    let (table, block) = select(&level, Subject::Towers, 1..=1, &["cost"]);
    table.paste(&mut level, &block, "Cost\tDamage\r\n1,200.00\t2,5\r\n75\t40%\r\n").unwrap();
    let towers = level.preset.towers.iter().map(|tower| (tower.cost, tower.stats[&Stat::Damage]));
    assert_eq!(towers.collect::<Vec<_>>(), [(100, 10.0), (1200, 2.5), (75, 0.4)]);
    let refusal = table.paste(&mut level, &block, "1\t2\n3\t1,200").unwrap_err();
    assert!(refusal.contains("line 2") && refusal.contains("ambiguous"), "{refusal}");
}

#[test]
fn every_number_of_a_row_has_a_column_with_help_and_unused_ones_are_hidden() {
    let mut level = small_level();
    rows::append(&mut level, Subject::Abilities, false).unwrap();
    let mut changed = level.clone();
    for subject in [Subject::Towers, Subject::Upgrades(0), Subject::Abilities, Subject::Enemies, Subject::Waves] {
        let table = Table::new(subject, &level, |_| false);
        assert!(table.columns.iter().all(|column| !column.help.is_empty()));
        assert!(table.shown.len() < 15 && table.shown.len() < table.columns.len(), "{subject:?}");
        for (&row, column) in table.rows.iter().flat_map(|row| table.columns.iter().map(move |column| (row, column))) {
            let number = column.get(&level, row).number().unwrap_or_default();
            column.set_near(&mut changed, row, number + 1.0).unwrap();
        }
    }
    let in_tables = |param: &params::Param| !matches!(param.place, Place::Level | Place::Preset | Place::Route(_));
    for param in params::list(&level).into_iter().filter(in_tables) {
        assert_eq!(params::get(&changed, &param.path).unwrap().value, param.value + 1.0, "{}", param.path);
    }
}

fn entangled_level() -> Level {
    let mut level = small_level();
    upgrades::add(&mut level, 0, Some(0));
    level.preset.enemies[1].children.push(Child { enemy: "grunt".into(), count: 2 });
    level.preset.enemies[1].takes.insert("archer".into(), 0.5);
    level.waves[1].groups[0].route = "main".into();
    level.banned = vec!["archer.barbs".into()];
    level.targets.needed = vec!["archer".into()];
    level
}

const ENTANGLED: [Place; 4] =
    [Place::Upgrade { tower: 0, upgrade: 0 }, Place::Enemy(0), Place::Tower(0), Place::Route(0)];

#[test]
fn renaming_renames_every_use() {
    let mut level = entangled_level();
    for (place, id) in ENTANGLED.into_iter().zip(["spikes", "orc", "bow", "road"]) {
        ids::rename(&mut level, place, id).unwrap();
    }
    let text = crate::format::files::write_level(&level);
    assert!(!["barbs", "grunt", "archer", "main"].iter().any(|old| text.contains(old)), "{text}");
    assert_eq!((check::all(&level), &level.banned[0]), (vec![], &"bow.spikes".to_owned()));
    assert_eq!(ids::rename(&mut level, Place::Tower(0), "cannon"), Err("the id `cannon` is taken".into()));
}

#[test]
fn deleting_says_where_a_row_is_used_and_leaves_no_reference() {
    assert!(ids::uses(&entangled_level(), Place::Enemy(0))[0].contains("in wave 1:"));
    for place in ENTANGLED {
        let mut level = entangled_level();
        let id = ids::id_of(&level, place).unwrap().to_owned();
        assert!(!ids::uses(&level, place).is_empty());
        rows::delete(&mut level, &[place]);
        assert!(!crate::format::files::write_level(&level).contains(&id), "{id}");
    }
}

#[test]
fn rows_of_a_whole_wave_stand_for_it_and_others_for_their_groups() {
    let cast = |level: &Level| {
        let waves = level.waves.iter().map(|wave| wave.groups.iter().map(|it| &it.enemy[..1]).collect::<String>());
        waves.collect::<Vec<_>>().join(" ")
    };
    let mut level = small_level();
    let added = rows::add_group(&mut level, 1);
    let moved = rows::shift(&mut level, &[added], false);
    assert_eq!(cast(&level), "g gb");
    let moved = rows::shift(&mut level, &moved, false);
    assert_eq!(cast(&level), "gg b");
    rows::duplicate(&mut level, &moved);
    let copy = rows::duplicate(&mut level, &[Place::Group { wave: 1, group: 0 }]);
    assert_eq!(cast(&level), "ggg b b");
    let copy = rows::shift(&mut level, &copy, false);
    rows::shift(&mut level, &copy, false);
    assert_eq!(cast(&level), "b ggg b");
    rows::delete(&mut level, &[Place::Group { wave: 0, group: 0 }, Place::Group { wave: 1, group: 0 }]);
    assert_eq!(cast(&level), "gg b");
}

#[test]
fn no_cycle_repeated_id_or_number_past_a_limit_gets_in() {
    let mut document = Document::untitled(entangled_level());
    let edits: [fn(&mut Level); 4] = [
        |level| level.preset.towers[0].upgrades[0].after = "upgrade".into(),
        |level| level.preset.enemies[0].children.push(Child { enemy: "brute".into(), count: 1 }),
        |level| level.preset.towers[1].id = "archer".into(),
        |level| level.waves[0].repeat = 10_000,
    ];
    for (edit, cause) in edits.into_iter().zip(["cycle", "cycle", "repeated", "limit"]) {
        assert!(document.apply("Edit", edit).unwrap_err().contains(cause));
    }
    assert_eq!((&**document.level(), document.is_edited()), (&entangled_level(), false));
}

#[test]
fn a_link_is_typed_by_its_name_or_its_id() {
    let mut level = crate::editor::starter::level();
    let (table, block) = select(&level, Subject::Waves, 0..=0, &["enemy"]);
    for (typed, id) in [("Runner", "fast"), ("warlord", "boss"), ("tank", "tank")] {
        table.enter(&mut level, &block, *block.columns.start(), typed).unwrap();
        assert_eq!(level.waves[0].groups[0].enemy, id);
    }
}

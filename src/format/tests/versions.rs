//! Each file is saved with the lowest version that holds it, and version 1 stays as it was released.

use super::assert_mentions;
use super::samples::{self, CAMPAIGN, LEVEL, LEVEL_2, PERSONA, PERSONA_2, PLAN, PLAN_2, PRESET, PRESET_2};
use crate::format::export::json;
use crate::format::tables::{self, Book, Table};
use crate::format::{campaign, files};
use crate::level::fields::{self, Declared, Kind, Value};
use crate::level::{Group, Level, Place, Stat, Upgrade, check, params};
use std::collections::HashSet;

fn saved_again(level: &str) -> String {
    files::write_level(&files::read_level(level).unwrap())
}

#[test]
fn version_2_files_open_whole_and_save_to_the_same_bytes() {
    assert_eq!(files::write_level(&files::read_level(LEVEL_2).unwrap()), LEVEL_2);
    assert_eq!(files::write_preset(&files::read_preset(PRESET_2).unwrap()), PRESET_2);
    assert_eq!(files::write_plan(&files::read_plan(PLAN_2).unwrap()), PLAN_2);
    assert_eq!(check::errors(&samples::level_2()), []);
    let without_pool = LEVEL_2.replace(r#"pool: {"biter": 1, "mite": 3}, "#, "");
    assert_mentions(files::read_level(&without_pool).unwrap_err(), "the field `enemy` is missing");
}

/// Whatever is tested with these two levels is tested for every field.
#[test]
fn the_sample_levels_use_every_field_stat_and_choice_of_a_later_version() {
    let (mut fields_in_use, mut words) = (HashSet::new(), HashSet::new());
    for level in [samples::level(), samples::level_2()] {
        fields::walk(&level, Place::Level, &mut |visit| {
            let name = visit.field.name;
            fields_in_use.extend((!visit.record.is_default(name)).then(|| (visit.record.record_type().name, name)));
            words.extend(visit.value.words().into_iter().map(str::to_owned));
        });
    }
    for record_type in Level::TYPE.with_nested() {
        for field in record_type.fields.iter().filter(|field| field.name != "preset_link") {
            assert!(fields_in_use.contains(&(record_type.name, field.name)), "{}.{}", record_type.name, field.name);
            if let Kind::Choice(variants) | Kind::Choices(variants) = field.kind {
                assert!(variants.iter().all(|it| it.since == 1 || words.contains(it.name)), "{}", field.name);
            }
        }
    }
    assert_eq!(Stat::ALL.into_iter().find(|stat| !words.contains(stat.name())), None);
}

#[test]
fn a_file_is_read_with_either_number_and_saved_with_the_lowest() {
    let raised = |text: &str| text.replace("version: 1", "version: 2");
    assert_eq!(files::write_level(&files::read_level(&raised(LEVEL)).unwrap()), saved_again(LEVEL));
    assert_eq!(files::write_preset(&files::read_preset(&raised(PRESET)).unwrap()), PRESET);
    assert_eq!(files::write_plan(&files::read_plan(&raised(PLAN)).unwrap()), PLAN);
    assert_eq!(campaign::write(&campaign::read(&raised(CAMPAIGN)).unwrap()), CAMPAIGN);
    assert_eq!(files::write_persona(&files::read_persona(&raised(PERSONA)).unwrap()), PERSONA);
    assert_eq!(files::write_persona(&files::read_persona(PERSONA_2).unwrap()), PERSONA_2);
    assert_eq!(
        files::write_preset(&files::read_preset(&PRESET_2.replace("version: 2", "version: 1")).unwrap()),
        PRESET_2
    );
    assert_mentions(files::read_level(&LEVEL.replace("version: 1", "version: 3")).unwrap_err(), "update Towerlab");
}

#[test]
fn one_new_thing_makes_a_file_version_2() {
    let in_preset = [
        ("Weakest", "Random"),
        ("hits: [Air]", "hits: [Allies]"),
        ("bounty: 4", "bounty: 4.5"),
        ("\"range\": -0.25", "\"pierce\": 0"),
        ("whole_map: true", "troops: 1"),
        ("hidden: true", "custom: {\"a\": \"\"}"),
    ];
    for (old, new) in in_preset {
        let preset = files::read_preset(&PRESET.replace(old, new)).unwrap();
        assert!(files::write_preset(&preset).starts_with("(\n    version: 2"), "{new}");
        let linked = Level { preset, ..files::read_level(LEVEL).unwrap() };
        assert_eq!(files::write_level(&linked), saved_again(LEVEL), "a level that only links to it is unchanged");
        assert!(files::write_level(&Level { preset_link: None, ..linked }).starts_with("(\n    version: 2"));
    }
    for (old, new) in [("AfterSpawn", "Timed"), ("(count: 0.5)", "(armor: 2)"), ("selling: false", "repair: 0")] {
        let level = files::read_level(&LEVEL.replace(old, new)).unwrap();
        assert!(files::write_level(&level).starts_with("(\n    version: 2"), "{new}");
    }
    assert_eq!(files::read_plan(&PLAN.replace("Oldest", "Fastest")).unwrap().version(), 2);
}

#[test]
fn what_version_1_required_is_still_written_for_it() {
    let mut level = samples::level();
    level.preset.towers[0].upgrades.push(Upgrade { id: "free".into(), ..Upgrade::default() });
    level.waves[0].groups = vec![Group::default()];
    let text = files::write_level(&level);
    assert!(text.contains(r#"(id: "free", cost: 0)"#) && text.contains(r#"[(enemy: "")]"#), "{text}");
}

#[test]
fn a_version_1_level_exports_as_it_did_in_the_release() {
    macro_rules! released {
        ($($name:literal),*) => { [$(include_str!(concat!("../../../tests/fixtures/v1/export/", $name))),*] };
    }
    let level = samples::level();
    let written = Table::of(&level)[..4].iter().map(|&table| tables::write(&level, table, b',').unwrap());
    assert_eq!(Vec::from_iter(written), released!("towers.csv", "upgrades.csv", "enemies.csv", "waves.csv"));
    let mut export: serde_json::Value = serde_json::from_str(&json::write(&level).unwrap()).unwrap();
    for upgrade in export["preset"]["towers"][0]["upgrades"].as_array_mut().unwrap() {
        upgrade.as_object_mut().unwrap().shift_remove("resolved");
    }
    assert_eq!([format!("{export:#}\n")], released!("level.json"));
}

#[test]
fn each_exported_table_is_recognised_and_a_sheet_of_enemies_stays_one() {
    let recognised = |text: &str| tables::recognise(&Book::read(text.as_bytes()).unwrap());
    for table in Table::ALL {
        assert_eq!(recognised(&tables::write(&samples::level_2(), table, b',').unwrap()), Some(table));
    }
    assert_eq!(recognised("id,hp,speed,armor,damage\nrat,1,1,0,1"), Some(Table::Enemies));
    assert_eq!(recognised("id,damage,range\nbow,1,1"), Some(Table::Towers));
}

#[test]
fn a_stat_that_its_row_cannot_use_comes_back_from_a_table() {
    let mut level = samples::level_2();
    level.preset.enemies[0].stats.insert(Stat::Hp, 7.0);
    let text = tables::write(&level, Table::Enemies, b',').unwrap();
    assert!(text.contains("unused.stats.hp"));
    let book = Book::read(text.as_bytes()).unwrap();
    assert_eq!(tables::import(&book, Table::Enemies, &samples::level_2(), &Default::default()).unwrap().level, level);
}

#[test]
fn every_number_has_a_path_and_a_limit() {
    let level = samples::level_2();
    let listed = params::list(&level);
    for path in ["allies.guard.stats.hp", "effects.chill.multiply.speed", "skills.meteor.cooldown", "increase.hp"] {
        assert!(listed.iter().any(|param| param.path == path), "{path}");
    }
    for param in listed {
        assert_eq!(params::get(&level, &param.path).as_ref(), Ok(&param));
        assert!(params::set(&mut level.clone(), &param.path, param.bounds.max * 2.0).is_err(), "{}", param.path);
    }
    let of_version_1 = params::list(&samples::level());
    assert!(of_version_1.iter().all(|param| !param.path.ends_with(".size") && !param.path.starts_with("increase")));
    assert_eq!(params::expand(&samples::level(), "enemies.*.evasion").unwrap().len(), 2);
    assert_mentions(params::get(&level, "towers.bolt.inflicts.dazed").unwrap_err(), "did you mean `daze`?");
    assert_mentions(params::get(&level, "allies.guard.hp").unwrap_err(), "write `allies.guard.stats.hp`");
}

/// The declaration and the Rust type of a field are written apart.
#[test]
fn each_field_holds_what_it_is_declared_to() {
    for record_type in Level::TYPE.with_nested().into_iter().chain([crate::level::Persona::TYPE]) {
        for field in record_type.fields {
            let agrees = match (field.kind, (record_type.blank)().get(field.name)) {
                (Kind::Part(inner), Value::Part(part)) => inner.name == part.record_type().name,
                (Kind::Choice(variants), Value::Text(name)) => variants.iter().any(|variant| variant.name == name),
                (Kind::Number(quantity), Value::Number(default)) => quantity.bounds.check(default).is_ok(),
                (Kind::Flag, Value::Flag(_)) | (Kind::Text(_), Value::Text(_)) | (Kind::Other, _) => true,
                (Kind::Choices(_) | Kind::Links(_), Value::Texts(_)) | (Kind::Rows(_), Value::Rows(_)) => true,
                (Kind::Map(_), Value::Map(_)) | (Kind::Custom, Value::Custom(_)) | (Kind::Points, Value::Points(_)) => {
                    true
                }
                _ => false,
            };
            assert!(agrees, "{}.{}", record_type.name, field.name);
        }
    }
}

#[test]
fn the_manual_names_every_field_stat_and_choice() {
    let manual = concat!(include_str!("../../../docs/format.md"), include_str!("../../../docs/roster.md"));
    let is_named = |name: &&str| manual.contains(&format!("`{name}`"));
    for field in Level::TYPE.with_nested().into_iter().flat_map(|it| it.fields).filter(|it| it.name != "preset_link") {
        let is_shown = manual.contains(&format!("{}: ", field.name));
        assert!(is_named(&field.name) || is_shown, "{}", field.name);
        if let Kind::Choice(variants) = field.kind {
            assert_eq!(variants.iter().map(|variant| variant.name).find(|name| !is_named(name)), None);
        }
    }
    assert_eq!(Stat::ALL.map(Stat::name).into_iter().find(|name| !is_named(name)), None);
}

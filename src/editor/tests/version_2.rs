//! Editing a level that has allies, effects, skills, pools and built towers.

use super::small_level;
use crate::editor::map::region::{self, Flip};
use crate::editor::map::shapes::Area;
use crate::editor::table::{Subject, Table};
use crate::editor::{derived, ids};
use crate::format::files::{read_level, read_preset};
use crate::level::{Cell, Level, Place, Point, Stat, check, fields};

fn level() -> Level {
    let preset = read_preset(include_str!("../../../tests/fixtures/v2/preset.ron")).unwrap();
    Level { preset, preset_link: None, ..read_level(include_str!("../../../tests/fixtures/v2/level.ron")).unwrap() }
}

fn rows_with_ids(level: &Level) -> Vec<Place> {
    let mut places = Vec::new();
    fields::walk(level, Place::Level, &mut |visit| places.extend((visit.field.name == "id").then_some(visit.place)));
    places
}

#[test]
fn renaming_any_row_leaves_no_trace_of_its_id_and_can_be_taken_back() {
    let original = level();
    for place in rows_with_ids(&original) {
        let (mut level, id) = (original.clone(), ids::id_of(&original, place).unwrap());
        ids::rename(&mut level, place, "other").unwrap();
        assert_eq!(check::all(&level).len(), check::all(&original).len(), "{id}");
        fields::walk(&level, Place::Level, &mut |visit| {
            assert!(!visit.field.changes_play() || !visit.value.words().contains(&id), "{}", visit.path);
        });
        ids::rename(&mut level, place, id).unwrap();
        assert_eq!(level, original);
    }
    assert!(ids::rename(&mut level(), Place::Ally(0), "bolt").is_err());
    assert!(ids::rename(&mut level(), Place::Effect(0), "slow").is_err());
}

#[test]
fn an_upgrade_is_renamed_only_for_its_own_tower() {
    let mut level = level();
    ids::rename(&mut level, Place::Upgrade { tower: 0, upgrade: 0 }, "walls").unwrap();
    ids::rename(&mut level, Place::Upgrade { tower: 0, upgrade: 0 }, "plate").unwrap();
    assert_eq!((&*level.built[0].upgrades[0], &*level.preset.towers[0].upgrades[1].after), ("walls", "plate"));
}

#[test]
fn deleting_any_row_leaves_no_broken_link() {
    for place in rows_with_ids(&level()) {
        let mut level = level();
        ids::forget(&mut level, place);
        assert_eq!(check::errors(&level), [], "{place:?}");
    }
    let mut level = level();
    assert!(ids::uses(&level, Place::Enemy(1)).contains(&"`brood` spawns `mite`: it will no longer".into()));
    ids::forget(&mut level, Place::Enemy(1));
    assert_eq!(Vec::from_iter(level.waves[1].groups[0].shares()), [("biter", 1.0)]);
    assert_eq!(ids::uses(&level, Place::Ally(1)).len(), 2);
    ids::forget(&mut level, Place::Ally(1));
    assert!(level.heroes.is_empty() && level.banned.is_empty());
}

#[test]
fn built_towers_and_heroes_go_with_their_tiles() {
    let mut level = level();
    region::resize(&mut level, 12, 7, (2, 1)).unwrap();
    assert_eq!((level.built[0].at, level.heroes[0].at), (Cell::new(8, 3), Point::new(7.0, 2.25)));
    let whole = Area::of_map(&level.tiles);
    Flip::LeftRight.level(&mut level, whole);
    assert_eq!((level.built[0].at, level.heroes[0].at), (Cell::new(2, 3), Point::new(4.0, 2.25)));
    assert_eq!(check::errors(&level), []);
    // The area holds the small tower, and only half of the large one.
    region::shift(&mut level, Area { min: Cell::new(0, 3), max: Cell::new(2, 4) }, (0, 1));
    assert_eq!((level.built[0].at, level.built[1].at), (Cell::new(2, 3), Cell::new(0, 4)));
}

fn shown(subject: Subject, level: &Level) -> Vec<String> {
    let table = Table::new(subject, level, |_| false);
    table.shown.iter().map(|&index| table.columns[index].key.clone()).collect()
}

#[test]
fn a_new_column_shows_only_where_a_row_uses_it() {
    let mut level = small_level();
    let before = shown(Subject::Towers, &level);
    level.preset.towers[1].stats.insert(Stat::Pierce, 2.0);
    level.preset.towers[0].custom.insert("sfx".into(), "bow.wav".into());
    let mut after = shown(Subject::Towers, &level);
    after.retain(|key| !before.contains(key));
    assert_eq!(after, ["pierce", "custom.sfx"]);
}

#[test]
fn sets_pools_and_lists_of_links_are_typed_into_their_cells() {
    let mut level = level();
    let mut enter = |subject, row: usize, key: &str, text: &str| {
        let table = Table::new(subject, &level, |_| false);
        let column = table.columns.iter().find(|column| column.key == key).unwrap();
        column.parse(text).and_then(|value| column.set(&mut level, table.rows[row], value))
    };
    enter(Subject::Upgrades(0), 0, "set.damage", "").unwrap();
    enter(Subject::Upgrades(0), 0, "set.range", "0").unwrap();
    enter(Subject::Waves, 0, "pool", "mite = 2, biter").unwrap();
    enter(Subject::Waves, 1, "enemy", "mite").unwrap();
    enter(Subject::Towers, 0, "skills", "mend, harvest").unwrap();
    assert!(enter(Subject::Towers, 0, "inflicts", "daze=2").unwrap_err().contains("past the limit of 1"));
    let bolt = &level.preset.towers[0];
    assert_eq!(bolt.upgrades[0].set, [(Stat::Range, 0.0), (Stat::Pierce, 0.0)].into());
    assert_eq!(bolt.skills, ["mend", "harvest"]);
    assert_eq!(level.waves[0].groups[0].pool, [("mite".into(), 2.0), ("biter".into(), 1.0)].into());
    assert_eq!(check::errors(&level), []);
}

#[test]
fn a_wave_total_counts_pools_children_and_spawn() {
    // A biter has 40 hp, two children and two broods of three, each of 5 hp. The second wave has 6 enemies of 1.2 × the hp.
    let totals = derived::wave_totals(&level());
    assert_eq!(totals[0].hp, 2.0 * 80.0);
    assert!((totals[1].hp - 6.0 * 1.2 * (0.25 * 80.0 + 0.75 * 5.0)).abs() < 1e-9);
}

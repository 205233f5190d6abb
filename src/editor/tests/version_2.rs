//! Editing a level that has allies, effects, skills, pools and built towers.

use super::small_level;
use crate::editor::map::region::{self, Flip};
use crate::editor::map::shapes::Area;
use crate::editor::map::{Reach, coverage};
use crate::editor::table::{Subject, Table};
use crate::editor::{derived, ids, recipes, sentence};
use crate::format::files::{read_level, read_preset};
use crate::level::{Cell, Level, Place, Point, Stat, check, fields};
use crate::level::{Flight, check::Fit, fields::RowKind};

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
        column.enter(&mut level, table.rows[row], text)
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

#[test]
fn every_recipe_can_be_added_twice_and_brings_what_it_needs_once() {
    let book = recipes::book();
    let mut level = small_level();
    for recipe in rows_with_ids(book).into_iter().filter(|place| place.owner().is_none()) {
        let mut alone = small_level();
        let added = recipes::add(&mut alone, recipe).unwrap();
        assert_eq!(sentence::of(&alone, added), sentence::of(book, recipe));
        recipes::add(&mut alone, recipe).unwrap();
        assert_eq!(check::errors(&alone), [], "{recipe:?}");
        if matches!(recipe, Place::Tower(_)) {
            assert!(alone.preset.allies.len() + alone.preset.skills.len() + alone.preset.effects.len() <= 1);
        }
        recipes::add(&mut level, recipe).unwrap();
    }
    let is_only_unused = |message: &str| {
        ["nothing leaves", "nobody has", "every enemy walks through"].iter().any(|it| message.starts_with(it))
    };
    assert_eq!(check::all(&level).into_iter().find(|problem| !is_only_unused(&problem.message)), None);
}

#[test]
fn a_recipe_does_not_take_over_a_row_that_only_shares_an_id() {
    let mut level = small_level();
    ids::rename(&mut level, Place::Enemy(0), "mite").unwrap();
    recipes::add(&mut level, Place::Enemy(recipes::book().preset.enemy_index("spawner").unwrap())).unwrap();
    assert_eq!((&*level.preset.skills[0].spawn[0].enemy, level.preset.enemies[0].hp), ("mite_2", 20.0));
}

#[test]
fn plain_rows_keep_a_level_at_version_1() {
    let mut level = small_level();
    for subject in [Subject::Towers, Subject::Upgrades(0), Subject::Abilities, Subject::Enemies, Subject::Waves] {
        crate::editor::table::rows::append(&mut level, subject, false).unwrap();
    }
    assert_eq!((level.own_version(), level.preset.version()), (1, 1));
}

#[test]
fn a_row_says_what_it_does() {
    let book = recipes::book();
    let said = |kind, id| sentence::of(book, book.place_of(kind, Place::Level, id).unwrap()).unwrap();
    assert_eq!(said(RowKind::Tower, "barracks"), "Keeps 3 × Soldier in the field.");
    assert_eq!(
        said(RowKind::Tower, "dart"),
        "Deals 12 damage 1.2 times a second to enemies within 3 tiles with a straight shot, piercing 2 more."
    );
    assert_eq!(said(RowKind::Effect, "chill"), "For 3 s it lowers speed by 20% and stacks 3 times.");
    assert_eq!(said(RowKind::Skill, "heal"), "Every 3 s it heals friends within 2 tiles by 20 hp.");
}

#[test]
fn a_field_is_offered_where_it_would_do_something() {
    let mut level = small_level();
    let fields = [Stat::Pierce, Stat::SlowTime, Stat::Troops, Stat::Hp, Stat::Sight].map(|stat| ("stats", Some(stat)));
    let [no, may, should] = [Fit::Ignored, Fit::Possible, Fit::Invited];
    assert_eq!(check::fits(&level, Place::Tower(0), &fields), [no, no, no, may, no]);
    let tower = &mut level.preset.towers[0];
    (tower.flight, tower.ally) = (Flight::Straight, "guard".into());
    tower.stats.insert(Stat::Slow, 0.5);
    assert_eq!(check::fits(&level, Place::Tower(0), &fields), [should, should, should, may, no]);
}

#[test]
fn coverage_follows_a_box_and_a_large_footprint() {
    let (tiles, way) = (small_level().tiles, [Point::new(0.0, 2.0), Point::new(9.0, 2.0)]);
    let at = |reach, x, y| coverage(&tiles, &[&way], reach)[tiles.index(Cell::new(x, y)).unwrap()].round();
    let lane = Reach::Box { min: Point::new(0.0, -0.5), max: Point::new(4.0, 0.5) };
    assert_eq!([at(lane, 1, 2), at(lane, 7, 2), at(lane, 1, 1)], [4.0, 2.0, 0.0]);
    let large = Reach::Circle { centre: Point::new(0.5, 0.5), radius: 2.5 };
    assert_eq!([at(large, 4, 0), at(large, 4, 3), at(large, 4, 4)], [4.0, 4.0, 0.0]);
}

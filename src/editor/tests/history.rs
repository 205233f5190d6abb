use super::small_level;
use crate::editor::generator::Recipe;
use crate::editor::map::{Button, Pointer, Tool, Toolbox, region, roads, shapes::Area};
use crate::editor::table::{Block, Series, Subject, Table, rows};
use crate::editor::{Direction, Document, upgrades};
use crate::level::{Level, Place, Point};
use crate::store;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const TEXTS: [&str; 16] = [
    "3",
    "0",
    "0.125",
    "*1.1",
    "+5",
    "-2",
    "1e12",
    "true",
    "grunt",
    "barbs",
    "a.b",
    "é \"x\"\\",
    "",
    "*1e300",
    "1\t2\n3\t4",
    "main",
];
const TOOLS: [Tool; 8] =
    [Tool::Place, Tool::Select, Tool::Brush, Tool::Line, Tool::Rectangle, Tool::Fill, Tool::Erase, Tool::Route];

/// Makes one edit of any kind, as the numbers choose. It may be refused.
fn edit(document: &mut Document, tools: &mut Toolbox, [kind, a, b, c, d, e]: [usize; 6]) -> Result<(), String> {
    let level = Level::clone(document.level());
    let subjects = [
        Subject::Towers,
        Subject::Upgrades(0),
        Subject::Abilities,
        Subject::Enemies,
        Subject::Waves,
        Subject::Allies,
        Subject::AllyUpgrades(0),
        Subject::Skills,
        Subject::Effects,
    ];
    let table = Table::new(subjects[a % subjects.len()], &level, |_| true);
    if table.rows.is_empty() || kind % 16 == 0 {
        return document.edit("Add", |level| rows::append(level, table.subject, b % 2 == 0)).map(drop);
    }
    let (top, left) = (b % table.rows.len(), c % table.shown.len());
    let block = Block { rows: top..=(top + d % 3).min(table.rows.len() - 1), columns: left..=left };
    let (places, text) = (&table.rows[block.rows.clone()], TEXTS[e % TEXTS.len()]);
    let point = |x: usize, y: usize| Point::new((x % 48) as f64 / 4.0 - 1.0, (y % 28) as f64 / 4.0 - 1.0);
    if matches!(kind % 16, 1..=3) {
        tools.choose(TOOLS[a % TOOLS.len()], document)?;
        for at in [point(b, c), point(c, e)] {
            tools.press(document, Pointer { at, reach: 0.5 }, Button::Primary)?;
            tools.move_to(document, point(d, e))?;
            tools.release();
        }
        return tools.finish_route(document);
    }
    document.edit("Edit", |level| {
        match kind % 16 {
            4 => _ = rows::duplicate(level, places),
            5 => _ = rows::shift(level, places, e % 2 == 0),
            6 => rows::delete(level, places),
            7 => table.fill(level, &block, [Series::Repeat, Series::Geometric, Series::LinearOnward][e % 3])?,
            8 => _ = table.paste(level, &block, text)?,
            9 => region::resize(level, 1 + b % 20, 1 + c % 20, ((d % 3) as i32, (e % 3) as i32))?,
            10 if e % 2 == 0 => _ = roads::trace(level)?,
            10 => region::Flip::LeftRight.level(level, Area::of_map(&level.tiles)),
            11 => match *places {
                [Place::Upgrade { tower, upgrade }, ..] => _ = upgrades::add(level, tower, Some(upgrade)),
                _ => Recipe { waves: 1 + e % 5, ..Recipe::for_level(level) }.draft(level)?,
            },
            _ => table.enter(level, &block, left, text)?,
        }
        Ok(())
    })
}

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_edits_undo_to_the_start_redo_to_the_end_and_save_a_file_that_reopens_equal(
        edits in prop::collection::vec(prop::array::uniform6(0..1000usize), 1..60),
    ) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("level.ron");
        let mut document = Document::untitled(small_level());
        document.save(&path).unwrap();
        if edits.len() % 2 == 0 {
            document.extract_preset(&folder.path().join("shared/preset.ron")).unwrap();
        }
        let (mut tools, mut seen) = (Toolbox::default(), vec![document.level().clone()]);
        for numbers in edits {
            document.begin_gesture();
            _ = edit(&mut document, &mut tools, numbers);
            document.end_gesture();
            seen.push(document.level().clone());
        }
        let end = document.level().clone();
        document.save(&path).unwrap();
        prop_assert_eq!(&store::load_level(&path).unwrap(), &*end);

        while document.step(Direction::Undo).is_some() {
            seen.retain(|level| level != document.level());
        }
        prop_assert_eq!(&**document.level(), &small_level());
        prop_assert!(seen.iter().all(|level| *level == end), "undo passed over a state");
        while document.step(Direction::Redo).is_some() {}
        prop_assert_eq!((document.level(), document.is_edited()), (&end, false));
    }
}

#[test]
fn the_history_is_a_thousand_steps_deep() {
    let mut document = Document::untitled(small_level());
    for gold in 1..=1200 {
        document.apply("Gold", |level| level.economy.gold = gold).unwrap();
    }
    while document.step(Direction::Undo).is_some() {}
    assert_eq!(document.level().economy.gold, 200);
    assert_eq!(std::iter::from_fn(|| document.step(Direction::Redo)).count(), 1000);
}

#[test]
fn a_cancelled_gesture_leaves_no_trace_and_spares_the_redo_steps() {
    let mut document = Document::untitled(small_level());
    document.apply("Lives", |level| level.economy.lives = 3).unwrap();
    document.step(Direction::Undo);
    document.begin_gesture();
    document.apply("Gold", |level| level.economy.gold = 1).unwrap();
    document.cancel_gesture();
    document.apply("Gold", |level| level.economy.gold = 2).unwrap();
    document.end_gesture();
    assert_eq!((&**document.level(), document.next_step(Direction::Undo)), (&small_level(), None));
    assert_eq!(document.next_step(Direction::Redo), Some("Lives"));
}

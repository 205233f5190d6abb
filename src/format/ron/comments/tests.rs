use super::{carry, lost};
use crate::format::files::{read_level, read_preset, write_level, write_preset};
use crate::format::ron::tokens;
use crate::level::{Level, Preset};
use proptest::prelude::*;

const LEVEL: &str = include_str!("../../../../tests/fixtures/v1/level.ron");

const PRESET: &str = r#"// The roster

(
    version: 1,
    towers: [ // by price
        // The first buy
        (id: "bow", name: "Bow", cost: 50, stats: {"damage": 4, "range": 3}), // was 60

        // Slow
        // and heavy
        (id: "gun", cost: 90 /* odd */, stats: {"damage": 20}, upgrades: [ // two ways
            (id: "big", cost: 40), // cheap
        ]),
        // (id: "old", cost: 1),
    ],
    enemies: [
        (
            id: "rat",
            // Two arrows
            hp: 8,
            speed: 2, // quick
            takes: {
                "bow": 2, // weak to it
            },
        ),
    ],
)
// The end
"#;

fn saved(old: &str, change: impl FnOnce(&mut Preset)) -> String {
    let mut preset = read_preset(old).unwrap();
    change(&mut preset);
    let text = carry(old, &write_preset(&preset));
    assert_eq!(read_preset(&text), Ok(preset), "{text}");
    text
}

/// The line that ends in this comment, or the one below a comment on a line of its own.
#[track_caller]
fn line_of<'a>(text: &'a str, comment: &str) -> &'a str {
    let mut lines = text.lines().skip_while(|line| !line.contains(comment));
    lines.find(|line| !line.trim_start().starts_with('/')).unwrap_or_else(|| panic!("no {comment} in {text}"))
}

#[test]
fn an_untouched_file_keeps_its_bytes_whichever_line_ends_it_had() {
    assert_eq!(saved(PRESET, |_| {}), PRESET);
    assert_eq!(saved(&PRESET.replace('\n', "\r\n"), |_| {}), PRESET);
}

#[test]
fn comments_follow_rows_that_are_edited_renamed_and_reordered_at_once() {
    let text = saved(PRESET, |preset| {
        preset.towers.swap(0, 1);
        (preset.towers[1].id, preset.towers[1].cost) = ("archer".into(), 55);
        preset.towers[1].upgrades = preset.towers[0].upgrades.clone();
        preset.enemies[0].takes = [("archer".into(), 2.0)].into();
        preset.enemies[0].hp = 9.0;
    });
    assert_eq!(lost(PRESET, &text), 0);
    for (comment, code) in [
        ("The first buy", "archer"),
        ("was 60", "archer"),
        ("Slow", "gun"),
        ("two ways", "gun"),
        ("Two arrows", "hp: 9"),
        ("weak to it", "archer"),
    ] {
        assert!(line_of(&text, comment).contains(code), "{comment} in {text}");
    }
}

#[test]
fn only_the_comments_of_a_deleted_row_go_and_no_new_row_inherits_them() {
    let text = saved(PRESET, |preset| preset.towers[0] = crate::level::Tower { id: "x".into(), ..Default::default() });
    assert_eq!(lost(PRESET, &text), 2);
    assert!(!text.contains("first buy") && !text.contains("was 60"), "{text}");
}

#[test]
fn a_comment_on_a_field_that_is_left_out_stays_and_names_it() {
    let old = PRESET.replace("speed: 2,", "lives: 1, // as usual\n speed: 2,");
    let text = saved(&old, |preset| preset.enemies[0].takes.clear());
    assert!(text.contains("/* lives */ // as usual") && text.contains("/* takes.bow */ // weak to it"), "{text}");
    assert_eq!(saved(&text, |_| {}), text);
}

/// Each row of a list gets its number as a comment. Returns the numbers in their order after a change.
fn order_after(list: &str, rows: &[&str], change: impl FnOnce(&mut Level)) -> String {
    let rows: String = rows.iter().zip(1..).map(|(row, number)| format!("{row}, //{number}\n")).collect();
    let tiles = if list == "tiles" { "" } else { r#"tiles: ["."],"# };
    let old = format!("(version: 1, preset: File(\"p\"), {tiles} {list}: [\n{rows}])");
    let mut level = read_level(&old).unwrap();
    change(&mut level);
    let text = carry(&old, &write_level(&level));
    let rows = text.lines().skip_while(|line| !line.contains(list)).skip(1).take_while(|line| *line != "    ],");
    rows.map(|line| line.split_once("//").map_or("-", |(_, number)| number)).collect()
}

#[test]
fn rows_with_no_id_are_known_by_what_they_hold() {
    let waves = [
        r#"(bonus: 10, groups: [(enemy: "rat", count: 5.0, delay: 0)])"#,
        r#"Wave(groups: [(count: 8, enemy: "bat")], bonus: 20)"#,
        r#"(bonus: 30, groups: [(enemy: "rat", count: 12)])"#,
    ];
    let after = |change: fn(&mut Level)| order_after("waves", &waves, change);
    assert_eq!(after(|level| level.waves.reverse()), "321");
    assert_eq!(after(|level| level.waves.iter_mut().for_each(|wave| wave.scale.hp = 2.0)), "123");
    assert_eq!(after(|level| level.waves.insert(1, Default::default())), "1-23");
    assert_eq!(after(|level| level.waves.push(level.waves[2].clone())), "123-");
    assert_eq!(after(|level| _ = level.waves.remove(1)), "13");
    let move_and_edit = |level: &mut Level| {
        level.waves.rotate_left(1);
        level.waves[0].bonus = 99;
    };
    assert_eq!(after(move_and_edit), "231");
}

#[test]
fn a_row_that_comes_to_equal_another_has_not_moved() {
    let waves = ["(bonus: 5)", "(bonus: 10)", "(bonus: 20)"];
    assert_eq!(order_after("waves", &waves, |level| level.waves.iter_mut().for_each(|wave| wave.bonus *= 2)), "123");
    // The second is now as like the first row as it is like its own.
    let waves = ["(bonus: 1, repeat: 2)", "(bonus: 2, repeat: 3)"];
    let raise = |wave: &mut crate::level::Wave| (wave.repeat, wave.countdown) = (wave.repeat + 1, 9.0);
    let rewrite = |level: &mut Level| {
        level.waves.iter_mut().for_each(raise);
        level.waves[0].bonus = 7;
    };
    assert_eq!(order_after("waves", &waves, rewrite), "12");
    let paint = |rows: &'static [&str]| {
        let rows: Vec<String> = rows.iter().map(|&row| row.into()).collect();
        move |level: &mut Level| level.tiles = crate::level::TileMap::from_rows(&rows).unwrap()
    };
    let map = [r#""..""#, r#""==""#, r#""..""#];
    assert_eq!(order_after("tiles", &map, paint(&["==", "..", ".#"])), "123");
    assert_eq!(order_after("tiles", &map, paint(&["...", "==.", "...", "..."])), "123-");
}

#[test]
fn a_text_that_is_cut_short_cannot_spoil_the_new_one() {
    let new = write_preset(&read_preset(PRESET).unwrap());
    let old = format!("{PRESET}/* open /* shut */");
    for end in 0..=old.len() {
        assert_eq!(read_preset(&carry(&old[..end], &new)), read_preset(&new), "{}", &old[..end]);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn comments_between_any_two_tokens_survive(spots in prop::collection::vec((any::<prop::sample::Index>(), 0..4usize), 1..30)) {
        let mut parts: Vec<_> = tokens::from(LEVEL, 0).map(|token| token.text.to_owned()).collect();
        for (number, (spot, style)) in spots.into_iter().enumerate() {
            let styles = [" // N\n", "\n\n// N \"(\n", " /* N */ ", "/* N\n/* ] */ */\n"];
            spot.get_mut(&mut parts).push_str(&styles[style].replace('N', &number.to_string()));
        }
        let (old, level) = (parts.concat(), read_level(LEVEL).unwrap());
        let text = carry(&old, &write_level(&level));
        prop_assert_eq!(lost(&old, &text), 0, "{}", text);
        prop_assert_eq!(read_level(&text), Ok(level));
    }
}

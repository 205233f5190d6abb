use super::assert_mentions;
use super::samples::{CAMPAIGN, LEVEL, PERSONA, PLAN, PRESET, level};
use crate::format::files::{self, FileKind};
use crate::format::{campaign, decode, ron::comments};
use crate::level::{Stat, check};

/// A field that the reader dropped, or the writer laid out anew, would change the bytes.
#[test]
fn version_1_files_open_whole_and_save_to_the_same_bytes() {
    // The first release spelled out this one default.
    assert_eq!(files::write_level(&files::read_level(LEVEL).unwrap()), LEVEL.replace(r#"bot: "average", "#, ""));
    assert_eq!(files::write_preset(&files::read_preset(PRESET).unwrap()), PRESET);
    assert_eq!(files::write_plan(&files::read_plan(PLAN).unwrap()), PLAN);
    assert_eq!(campaign::write(&campaign::read(CAMPAIGN).unwrap()), CAMPAIGN);
    assert_eq!(files::write_persona(&files::read_persona(PERSONA).unwrap()), PERSONA);
    let level = level();
    assert_eq!(check::errors(&level), []);
    assert_eq!((level.economy.interest_cap, level.preset.towers[0].stats[&Stat::Range]), (25, 3.25));
}

#[test]
fn a_damage_type_may_be_called_version() {
    let preset = files::read_preset(&PRESET.replace("\"light\"", "\"version\"")).unwrap();
    assert_eq!(preset.enemies[0].takes_damage("version"), 2.0);
}

#[test]
fn a_list_or_id_past_its_limit_is_refused_in_a_file_and_in_memory() {
    let keys: String = (0..1025).map(|key| format!("\"{key}\": 1,")).collect();
    for (right, wrong) in
        [("\"light\": 2", keys), ("Ground", "Air,".repeat(65)), ("(enemy: \"grub\", count: 2)", "(),".repeat(1025))]
    {
        assert_mentions(files::read_preset(&PRESET.replace(right, &wrong)).unwrap_err(), "limit");
    }
    let slips: [fn(&mut crate::level::Level); 3] = [
        |level| level.preset.towers[0].id = "é".repeat(1001),
        |level| level.preset.towers[0].upgrades[0].excludes = vec!["soot".into(); 65],
        |level| level.targets.needed = vec!["lamp".into(); 1025],
    ];
    for slip in slips {
        let mut level = level();
        slip(&mut level);
        assert_mentions(&check::invalid(&level)[0], "past the limit");
    }
}

#[test]
fn a_game_can_read_a_saved_level_with_the_ron_crate_alone() {
    #[derive(serde::Deserialize)]
    struct Theirs {
        tiles: Vec<String>,
        routes: Vec<crate::level::Route>,
    }
    let theirs: Theirs = ron::from_str(&files::write_level(&level())).unwrap();
    assert_eq!((theirs.tiles, theirs.routes), (level().tiles.rows(), level().routes));
}

#[test]
fn a_file_as_people_type_and_save_it_reads_like_a_clean_one() {
    let utf16: Vec<u8> = format!("\u{feff}{LEVEL}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let typed = [
        format!("\u{feff}{}", LEVEL.replace("\\n", "\n").replace('\n', "\r\n")),
        LEVEL
            .replace("gold: 300", "gold: 3e2")
            .replace("lives: 12", "lives: 12.0")
            .replace("version: 1,", "version: 1.0,"),
        format!("// version: 9\n#![enable(implicit_some)]\nLevel /* a /* nested */ note */ {LEVEL} // the end\n"),
        LEVEL.replace("\"..#.....\"", "r#\"..#.....\"#"),
        LEVEL.replace(": ", ":\u{a0}"),
    ];
    for bytes in typed.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(files::read_level(&decode(&bytes).unwrap()).unwrap(), files::read_level(LEVEL).unwrap());
    }
}

#[test]
fn a_mistake_is_named_with_its_line() {
    let many_routes = format!("routes: [{}", "(id: \"a\"),".repeat(65));
    let deep = format!("gold: {}", "[".repeat(100_000));
    for (right, wrong, message) in [
        ("gold: 300", "glod: 300", "line 9: unknown field `glod`; did you mean `gold`?"),
        ("gold: 300", "gold: 300, gold: 1", "line 9: the field `gold` is repeated"),
        ("gold: 300", "gold: 2.5", "line 9: `gold` must be a whole number"),
        ("gold: 300", "gold: -3", "line 9: `gold` may not be negative"),
        ("gold: 300", "gold: 1e30", "line 9: `gold` is past its limit"),
        ("gold: 300", "gold: 99999999999999999999999", "line 9: `gold` is past its limit"),
        ("gold: 300", "gold: \"300\"", "line 9: `gold` takes a whole number"),
        ("gold: 300", &deep, "line 9: brackets are nested deeper"),
        ("refund: 0.5", "refund: NaN", "line 9: `refund` must be a finite number"),
        ("refund: 0.5", "refund: 0,5", "decimals take a point"),
        ("selling: false", "selling: False", "line 9: `selling` takes `true` or `false`"),
        ("AfterSpawn,", "AfterSpawn", "line 21: a comma or closing bracket is missing before `scale`"),
        ("AfterSpawn", "afterspawn", "did you mean `AfterSpawn`?"),
        ("AfterSpawn", "\"AfterSpawn\"", "line 21: \"AfterSpawn\" is a name here"),
        ("\"high\"", "“high”", "line 18: `id` takes text in straight double quotes"),
        ("========", "=======", "line 12: tiles: row 2 has 7 tiles"),
        ("routes: [", &many_routes, "line 17: `routes` has more rows than the limit of 64"),
        ("version: 1,", "heroes: [(1, 2)], version: 3,", "line 2: the file has format version 3"),
        ("version: 1,", "", "`version` is missing"),
        ("    ),\n)", "    ),", "line 1: the file ends before this `(` is closed"),
    ] {
        assert!(LEVEL.contains(right));
        assert_mentions(files::read_level(&LEVEL.replacen(right, wrong, 1)).unwrap_err(), message);
    }
}

#[test]
fn a_repeated_map_key_is_refused_however_it_is_spelled() {
    let error =
        files::read_preset(&PRESET.replace("{\"light\": 2}", "{\"light\": 2, \"\\u{6c}ight\": 3}")).unwrap_err();
    assert_mentions(error, "is repeated in `takes`");
}

#[test]
fn a_file_of_another_kind_or_encoding_is_called_that() {
    assert_mentions(files::read_level(PRESET).unwrap_err(), "this is a preset, not a level");
    assert_mentions(files::read_persona(PLAN).unwrap_err(), "this is a plan, not a bot's persona");
    assert_mentions(files::read_persona("(noise: 0.5)").unwrap_err(), "`version` is missing");
    assert_mentions(files::read_plan(LEVEL).unwrap_err(), "this is a level, not a plan");
    assert_mentions(files::read_level("{\"version\": 1}").unwrap_err(), "not a Towerlab file");
    assert_mentions(files::read_level(" // nothing\n").unwrap_err(), "empty");
    assert_mentions(decode(b"(\nname: \"caf\xe9\")").unwrap_err(), "line 2: this is not UTF-8");
}

#[test]
fn a_problem_is_traced_to_its_line() {
    let text =
        files::write_level(&level()).replace("cost: 45", "cost: 9000000000000").replace("delay: 0.75", "delay: 4000");
    let problems = check::invalid(&files::read_level(&text).unwrap());
    let line =
        |problem| text.lines().nth(files::line_of_problem(&text, FileKind::Level, problem).unwrap() - 1).unwrap();
    assert_mentions(line(&problems[0]), "id: \"lens\"");
    assert_mentions(line(&problems[1]), "delay: 4000");
}

#[test]
fn slashes_in_a_string_are_no_comment() {
    assert_eq!(comments::lost(r##"(notes: "a \" // b", name: r#"/* " */"#)"##, "()"), 0);
    assert_eq!(comments::lost("(notes: \"\\\\\" /* why */)", "()"), 1);
}

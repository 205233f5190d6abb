//! Feeds each reader damaged copies of good files. None may panic, and what one accepts must save and load again.
//!
//! The tests try a few hundred inputs each. `TOWERLAB_FUZZ_SECONDS=600 cargo test --lib fuzz::tmx` goes on for that
//! long. An input that fails, or takes over five seconds in a long run, is written to the temporary folder.

use super::samples::{self, CAMPAIGN, LDTK, LEVEL, ODS_CONTENT, PLAN, PRESET, TILED_JSON, TMX, XLSX_SHEET};
use crate::format::export::{json, tmx};
use crate::format::tables::{self, Book, Table};
use crate::format::{campaign, decode, files, maps, recordings};
use crate::level::{Cell, Level, check};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use std::time::{Duration, Instant};

const SHORT_RUN: usize = 300;

const NUMBERS: &str = "0 1 -1 2 3 0.5 -0.0 5.0 1,5 1.200 40% 17 255 512 513 1024 65536 100000 2147483647 -2147483648 \
                       4294967295 4294967296 18446744073709551615 1e12 1e308 -1e308 1e999 1e-320 NaN inf";
const PIECES: &str = "( ) [ ] { } < > \" ' \\ , ; : . = # / /* */ // r#\" \n \r \t \0 é \u{feff} \u{1f3f0} &amp; &#0; null true \
                      spawn goal path tower next mode Pathfind total takes. pool. custom. unused.";

struct Mutator(TestRng);

impl Mutator {
    fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit.max(1)
    }

    fn word_of(&mut self, words: &'static str) -> Vec<u8> {
        words.split(' ').nth(self.below(words.split(' ').count())).unwrap().into()
    }

    /// The next run of bytes that pass a test, from a random place.
    fn run(&mut self, bytes: &[u8], test: fn(&u8) -> bool) -> std::ops::Range<usize> {
        let from = self.below(bytes.len());
        let start = from + bytes[from..].iter().take_while(|byte| !test(byte)).count();
        start..start + bytes[start..].iter().take_while(|byte| test(byte)).count()
    }

    /// Most changes keep the syntax, so that they reach the code behind the parser.
    fn mutate(&mut self, bytes: &mut Vec<u8>) {
        let at = self.below(bytes.len());
        let span = at..(at + self.below(40)).min(bytes.len());
        let is_in_line: fn(&u8) -> bool = |byte| *byte != b'\n';
        let (place, new) = match self.below(12) {
            0..4 => (self.run(bytes, u8::is_ascii_digit), self.word_of(NUMBERS)),
            4 | 5 => {
                (self.run(bytes, u8::is_ascii_alphabetic), bytes[self.run(bytes, u8::is_ascii_alphabetic)].to_vec())
            }
            6 => (at..(at + self.below(2)).min(bytes.len()), self.word_of(PIECES)),
            7 => (span, Vec::new()),
            8 => (at..at, bytes[span].repeat(1 + self.below(4).pow(4))),
            9 => (self.run(bytes, is_in_line), bytes[self.run(bytes, is_in_line)].to_vec()),
            10 => (at..(at + 1).min(bytes.len()), bytes.get(self.below(bytes.len())).into_iter().copied().collect()),
            _ => (at..(at + 1).min(bytes.len()), vec![self.below(256) as u8]),
        };
        bytes.splice(place, new);
    }
}

/// `read` says whether the reader accepted the input.
fn fuzz(name: &str, seeds: &[impl AsRef<[u8]>], read: fn(&[u8]) -> bool) {
    let long_run = std::env::var("TOWERLAB_FUZZ_SECONDS").ok().map(|text| Duration::from_secs(text.parse().unwrap()));
    let mut mutator = Mutator(TestRng::deterministic_rng(RngAlgorithm::XorShift));
    let (start, mut tried, mut accepted, mut findings) = (Instant::now(), 0, 0, Vec::new());
    assert!(seeds.iter().all(|seed| read(seed.as_ref())), "every seed is a good file");
    while long_run.map_or(tried < SHORT_RUN, |length| start.elapsed() < length) && findings.len() < 20 {
        let mut bytes = seeds[mutator.below(seeds.len())].as_ref().to_vec();
        (0..=mutator.below(3).pow(2)).for_each(|_| mutator.mutate(&mut bytes));
        let began = Instant::now();
        match std::panic::catch_unwind(|| read(&bytes)) {
            Ok(is_accepted) if long_run.is_none() || began.elapsed().as_secs() < 5 => {
                accepted += usize::from(is_accepted)
            }
            _ => {
                findings.push(std::env::temp_dir().join(format!("towerlab-fuzz-{name}-{tried}")));
                std::fs::write(findings.last().unwrap(), &bytes).unwrap();
            }
        }
        tried += 1;
    }
    println!("{name}: {tried} inputs in {:.0?}, {accepted} accepted", start.elapsed());
    assert!(findings.is_empty(), "{findings:#?}");
}

fn assert_saves(level: &Level) {
    assert_eq!(files::read_level(&files::write_level(level)).as_ref(), Ok(level));
}

fn read_ron(bytes: &[u8]) -> bool {
    let Ok(text) = decode(bytes) else { return false };
    crate::format::ron::comments::carry(&text, include_str!("../../../tests/fixtures/v1/level.ron"));
    let level = files::read_level(&text).map(|level| Level { preset_link: None, ..level });
    let level = level.or_else(|_| files::read_preset(&text).map(|preset| Level { preset, ..samples::level() }));
    if let Ok(level) = &level {
        assert_saves(level);
        for problem in check::all(level).iter().take(3) {
            files::line_of_problem(&text, files::FileKind::Level, problem);
        }
        if check::invalid(level).is_empty() && level.wave_count() < 20 && level.scale.count < 20.0 {
            _ = (json::write(level), tmx::write(level, ""), Table::ALL.map(|table| tables::write(level, table, b',')));
        }
    }
    let plan = files::read_plan(&text)
        .inspect(|plan| assert_eq!(files::read_plan(&files::write_plan(plan)).as_ref(), Ok(plan)));
    level.is_ok() || plan.is_ok() || campaign::read(&text).is_ok()
}

fn read_map(bytes: &[u8]) -> bool {
    let mut neighbours =
        |path: &str| Some(if path.ends_with(".tx") { samples::TEMPLATE.into() } else { bytes.to_vec() });
    let coarser = maps::ReadOptions { tile_size: Some(24.0), level: None };
    _ = maps::read(bytes, &coarser, &mut neighbours).map(|map| maps::interpret(&map, &Default::default()));
    let Ok(map) = maps::read(bytes, &Default::default(), &mut neighbours) else { return false };
    let ends = maps::Choices { spawns: vec![Cell::new(0, 1)], goals: vec![Cell::new(3, 2)], ..Default::default() };
    let goal = maps::Choices { spawns: Vec::new(), ..ends.clone() };
    for choices in [maps::Choices::default(), ends, goal] {
        if let Ok(reading) = maps::interpret(&map, &choices) {
            assert_ne!(reading.no_route.is_some(), !reading.routes.is_empty());
            let mut level = samples::level();
            reading.apply_to(&mut level);
            assert_eq!(check::invalid(&level), []);
            assert_saves(&Level { tiles: level.tiles, routes: level.routes, ..Level::default() });
        }
    }
    true
}

fn read_table(bytes: &[u8]) -> bool {
    read_table_into(bytes, &samples::level())
}

fn read_table_into(bytes: &[u8], level: &Level) -> bool {
    let Ok(book) = Book::read(bytes) else { return false };
    let table = tables::recognise(&book).unwrap_or(Table::Towers);
    tables::sheet_columns(&book, table, &level.preset, &tables::Choices::default());
    let import = |choices| tables::import(&book, table, level, &choices).inspect(|it| assert_saves(&it.level)).is_ok();
    let (columns, only) = ([("cost".into(), "600/cost".into())].into(), vec![("level".into(), "2".into())]);
    import(match bytes.len() % 3 {
        0 => tables::Choices { keep_unknown: true, replace: true, ..Default::default() },
        1 => tables::Choices { columns, ..Default::default() },
        _ => tables::Choices { only, ..Default::default() },
    });
    import(tables::Choices::default())
}

#[test]
fn ron() {
    fuzz("ron", &[LEVEL, PRESET, PLAN, CAMPAIGN, &files::write_level(&samples::level())], read_ron);
}

#[test]
fn ron_of_version_2() {
    let whole = files::write_level(&samples::level_2());
    fuzz("ron-2", &[samples::LEVEL_2, samples::PRESET_2, samples::PLAN_2, &whole], read_ron);
}

#[test]
fn recorded_games() {
    let read = |bytes: &[u8]| {
        let found = recordings::read(bytes);
        for entry in found.iter().flatten() {
            if let recordings::Entry::Recording(game) = entry {
                let text = recordings::write_text(std::slice::from_ref(game));
                assert_eq!(recordings::read(text.as_bytes()), [Ok(entry.clone())]);
            }
        }
        found[0].is_ok()
    };
    let games = super::recordings::games();
    fuzz("recordings", &[&recordings::write_file(&games), &recordings::write_text(&games), PLAN], read);
}

#[test]
fn tmx() {
    fuzz("tmx", &[TMX, samples::TEMPLATED_TMX, &tmx::write(&samples::level(), "tiles.png")], read_map);
}

#[test]
fn tiled_json() {
    fuzz("tiled-json", &[TILED_JSON], read_map);
}

#[test]
fn ldtk() {
    fuzz("ldtk", &[LDTK, samples::LINKED_LDTK], read_map);
}

#[test]
fn grid() {
    let seeds = [
        "Level 1\n0,1,0,0,0\n0,1,1,1,0\n0,0,0,1,1\n0,2,0,0,0\n",
        "#######\nS.....#\n#.##..#\n#.....E\n#######\n",
        ". = .\n. = =\n+ # .\n",
        "S,1,2,7\n5,7,-2147483645,E\n7,7,5,7\n",
        r#"{"levels": [{"name": "a", "rows": ["....", "S==E"]}, {"width": 3, "tiles": [0, 0, 0, 1, 1, 1]}]}"#,
        "[[0, 0, null], [1, 1, 1], [0, 0, 0]]",
    ];
    fuzz("grid", &seeds, read_map);
}

#[test]
fn csv() {
    let level = samples::level();
    let exports: Vec<_> = Table::of(&level).iter().map(|&table| tables::write(&level, table, b',').unwrap()).collect();
    let typed = "Towers;;\r\n;;\r\nID;Cost;Slow (%)\r\n\"tar\";1.200;12,5\r\n".to_owned();
    fuzz("csv", &[&exports[..], &[typed]].concat(), read_table);
}

#[test]
fn csv_of_version_2() {
    let exports = Table::ALL.map(|table| tables::write(&samples::level_2(), table, b',').unwrap());
    fuzz("csv-2", &exports, |bytes| read_table_into(bytes, &samples::level_2()));
}

#[test]
fn layouts() {
    let seeds = [
        "wave,moth,grub,interval\n1,2,,0:30\n2,3,4,1\n",
        "level,wave,enemy1,count1,enemy2,count2\n2,1,moth,2,grub,1\n2,2,moth,3,,\n",
        "enemy,1,2\nmoth,2,\ngrub,1,5\n",
        ",Bow,Tar\nPrice,30,40\nRange,3,2\nSound,a,b\n",
        "tower,level,cost,damage\nTurm,Stufe,Preis,Schaden\nbow,1,30,6\n,2,45,11\n",
    ];
    fuzz("layouts", &seeds, read_table);
}

#[test]
fn json_table() {
    let seeds = [
        r#"[{"bonus": 5, "groups": [{"enemy": "moth", "count": 2}, {"enemy": "grub", "delay": null}]}]"#,
        r#"{"towers": {"bow": {"cost": 9, "hits": ["air"], "levels": [{"stats": {"range": 2}}, {"cost": 4}]}}}"#,
    ];
    fuzz("json-table", &seeds, read_table);
}

#[test]
fn workbook() {
    let read = |bytes: &[u8]| match bytes {
        [b'P', b'K', ..] => read_table(bytes),
        _ if bytes.windows(7).any(|word| word == b"office:") => read_table(&samples::ods(bytes)),
        _ => read_map(&samples::xlsx(bytes)) | read_table(&samples::xlsx(bytes)),
    };
    let texts = [
        XLSX_SHEET,
        ODS_CONTENT,
        samples::FORMATTED_ODS,
        &samples::formatted_xlsx(),
        &samples::sheet_xml("0|0|0\nS|1|E"),
    ];
    let joined = samples::workbook(&[("Stats", "name|range\nBow|3"), ("Shop", "name|cost\nBow|30")]);
    fuzz("workbook", &[&texts.map(|text| text.as_bytes().to_vec())[..], &[joined]].concat(), read);
}

use super::assert_mentions;
use super::samples::{self, LDTK, TILED_JSON, TMX};
use crate::format::maps::{self, Choices, LayerUse, Meaning, ReadOptions, Reading};
use crate::level::{Cell, RouteMode, check};
use base64::prelude::{BASE64_STANDARD, Engine};
use std::io::Write;

fn read_with(text: &str, choices: &Choices) -> Result<Reading, String> {
    maps::interpret(
        &maps::read(text.as_bytes(), &ReadOptions::default(), &mut |_| None).map_err(|fault| fault.to_string())?,
        choices,
    )
}

#[track_caller]
fn read(text: &str) -> Reading {
    read_with(text, &Choices::default()).unwrap()
}

fn points(reading: &Reading) -> Vec<Vec<(f64, f64)>> {
    reading.routes.iter().map(|route| route.points.iter().map(|&point| point.into()).collect()).collect()
}

/// A map of 6 × 4 tiles of 10 pixels.
fn tmx(body: &str) -> String {
    format!(r#"<map orientation="orthogonal" width="6" height="4" tilewidth="10" tileheight="10">{body}</map>"#)
}

fn objects(objects: &str) -> String {
    tmx(&format!("<objectgroup name=\"Objects\">{objects}</objectgroup>"))
}

fn layer(name: &str, digits: &str) -> String {
    let numbers: Vec<_> = digits.chars().filter(char::is_ascii_digit).map(String::from).collect();
    format!(r#"<layer name="{name}"><data encoding="csv">{}</data></layer>"#, numbers.join(","))
}

const LINE: &str = r#"<object x="5" y="15"><polyline points="0,0 50,0"/></object>"#;
const BEND: [(f64, f64); 4] = [(0.0, 1.0), (3.0, 1.0), (3.0, 2.0), (5.0, 2.0)];

/// Between them they use groups, offsets, chunks, flipped tiles, a hidden layer, zlib, gzip, and three ways to draw a route.
#[test]
fn one_map_reads_alike_from_tmx_json_and_ldtk() {
    for text in [TMX, TILED_JSON, LDTK] {
        let reading = read(text);
        assert_eq!(reading.tiles.rows(), [".....#", "====..", "...===", "##...."]);
        assert_eq!(points(&reading), [BEND]);
        assert_eq!((&*reading.name, &*reading.routes[0].id), ("Bend", "main"));
        assert_eq!(check::errors(&reading.new_level(samples::level().preset)), []);
    }
}

#[test]
fn a_grid_reads_alike_however_it_is_typed() {
    let plain = "0,0,0,0,0,0\n1,1,1,1,0,0\n0,0,0,1,1,1\n0,0,0,0,0,0\n";
    for text in [
        plain.into(),
        plain.replace(',', " "),
        plain.replace(',', ""),
        plain.replace(',', "\t").replace('\n', "\r\n"),
        plain.replace(',', ";").replace('0', ""),
        plain.replace('0', "x").replace('1', "0"),
        plain.replace('0', "G").replace('1', "P"),
        plain.replace('0', "grass").replace('1', "road"),
        plain.replace(',', "").replace('0', ".").replace('1', "#"),
        plain.replace(',', "").replace('0', "#").replace('1', " "),
        format!("Level one\n6 4\n\n{}", plain.replace(',', " ")),
        format!("Level one,,,,,\n,,,,,\n{plain}"),
        format!("A,B,C,D,E,F\n{plain}"),
        format!("level = [\n  [{}],\n]", plain.trim().replace('\n', "],\n  [")),
        format!("[[{}]]", plain.trim().replace('\n', "],[")),
        plain.trim().replace('\n', ",\n"),
        plain.replacen("1,1", "-2147483647,1610612737", 2),
        format!(",A,B,C,D,E,F\n{}", plain.lines().zip(1..).map(|(row, y)| format!("{y},{row}\n")).collect::<String>()),
    ] {
        let reading = read(&text);
        assert_eq!(reading.tiles.rows(), ["......", "====..", "...===", "......"], "{text}");
        assert_eq!(points(&reading), [BEND], "{text}");
    }
}

#[test]
fn letters_mark_the_direction_and_numbers_of_their_own_end_the_road() {
    assert_eq!(points(&read("......\nE###..\n...##S\n......"))[0], BEND.into_iter().rev().collect::<Vec<_>>());
    assert_eq!(points(&read("000040\n211100\n000113\n400004")), [BEND]);
    assert_eq!(points(&read("000040\n311100\n000112\n400004"))[0][0], (5.0, 2.0));
}

#[test]
fn a_walled_room_is_a_maze() {
    let reading = read("########\nS......#\n#..#...#\n#......#\n#......#\n#......E\n########");
    assert_eq!(reading.tiles.rows()[..3], ["########", "=++++++#", "#++#+++#"]);
    assert_eq!((reading.routes[0].mode, points(&reading)), (RouteMode::Pathfind, vec![vec![(0.0, 1.0), (7.0, 5.0)]]));
}

#[test]
fn a_wide_road_of_many_tiles_runs_between_the_middles_of_its_ends() {
    let (grass, none) = ("1".repeat(60), "0".repeat(10));
    let art = layer("Layer 2", &format!("{none} {none} 2222222222 3535353535 4444444444 {none}"));
    let reading = read(&tmx(&(layer("Layer 1", &grass) + &art)).replace(r#""6" height="4""#, r#""10" height="6""#));
    assert_eq!(reading.tiles.rows()[1..5], ["..........", "==========", "==========", "=========="]);
    assert_eq!(points(&reading), [[(0.0, 3.0), (9.0, 3.0)]]);
}

#[test]
fn side_roads_become_routes_to_the_same_goal() {
    let reading = read(
        "..........\n======....\n.....=....\n.....=....\n.....=====\n.....=....\n.....=....\n======....\n..........",
    );
    let ends: Vec<_> = points(&reading).iter().map(|route| (route[0], route[route.len() - 1])).collect();
    assert_eq!(ends, [((0.0, 1.0), (9.0, 4.0)), ((0.0, 7.0), (9.0, 4.0))]);
}

#[test]
fn ordered_points_follow_numbers_links_or_the_file() {
    let point = |id: usize, name: &str, x: usize, next: usize| {
        let link = format!(r#"<properties><property name="next" value="{next}"/></properties>"#);
        format!(
            r#"<object id="{id}" name="{name}" x="{x}5" y="15">{}<point/></object>"#,
            if next > 0 { &link } else { "" }
        )
    };
    for parts in [
        [point(1, "2", 2, 0), point(2, "10", 5, 0), point(3, "1", 0, 0)],
        [point(1, "Waypoint2", 5, 0), point(2, "Waypoint0", 0, 0), point(3, "Waypoint1", 2, 0)],
        [point(1, "", 0, 0), point(2, "", 2, 0), point(3, "", 5, 0)],
        [point(1, "PlayerBase", 5, 0), point(2, "wp1", 2, 0), point(3, "start", 0, 0)],
        [point(1, "waypoint", 5, 0), point(2, "waypoint", 0, 3), point(3, "waypoint", 2, 1)],
    ] {
        assert_eq!(points(&read(&objects(&parts.concat()))), [[(0.0, 1.0), (2.0, 1.0), (5.0, 1.0)]], "{parts:?}");
    }
}

#[test]
fn numbers_that_repeat_make_several_routes() {
    for names in [["wpA1", "wpA2", "wpB1", "wpB2"], ["path1", "path1", "path2", "path2"], ["1", "2", "1", "2"]] {
        let places = [(5, 5), (55, 5), (5, 35), (55, 35)].into_iter().zip(names);
        let body: String = places.map(|((x, y), name)| format!(r#"<object name="{name}" x="{x}" y="{y}"/>"#)).collect();
        assert_eq!(points(&read(&objects(&body))), [[(0.0, 0.0), (5.0, 0.0)], [(0.0, 3.0), (5.0, 3.0)]], "{names:?}");
    }
}

#[test]
fn long_rectangles_named_as_a_path_are_the_road_itself() {
    let stretch = |x, y, width| format!(r#"<object type="path" x="{x}" y="{y}" width="{width}" height="10"/>"#);
    assert_eq!(points(&read(&objects(&(stretch(30, 20, 30) + &stretch(0, 10, 40))))), [BEND]);
}

#[test]
fn a_line_is_rotated_about_its_origin_and_turned_to_meet_its_goal() {
    let rotated = r#"<object x="15" y="5" rotation="90"><polyline points="0,0 30,0"/></object>"#;
    assert_eq!(points(&read(&objects(rotated))), [[(1.0, 0.0), (1.0, 3.0)]]);
    let goal = r#"<object type="PlayerBase" x="0" y="10" width="10" height="10"/>"#;
    assert_eq!(points(&read(&objects(&format!("{LINE}{goal}")))), [[(5.0, 1.0), (0.0, 1.0)]]);
}

#[test]
fn towers_go_only_where_the_author_marked() {
    let with_line = |body: String| tmx(&format!("{body}<objectgroup>{LINE}</objectgroup>"));
    let flagged = |name: &str, value: &str| {
        let tile = format!(r#"<tile id="1"><properties><property name="{name}" value="{value}"/></properties></tile>"#);
        with_line(format!(r#"<tileset firstgid="1">{tile}</tileset>{}"#, layer("art", "111111 111111 122111 111111")))
    };
    let slot = |x: usize| format!(r#"<object type="towerBase" gid="7" x="{x}" y="30" width="10" height="10"/>"#);
    for text in [
        flagged("buildable", "true"),
        flagged("can_build", "True"),
        flagged("canBuild", "1"),
        with_line(layer("Tower spots", "000000 000000 099000 000000")),
        objects(&format!("{LINE}{}{}", slot(10), slot(20))),
        objects(&format!(r#"{LINE}<object name="BuildZone" x="10" y="20" width="20" height="10"/>"#)),
    ] {
        assert_eq!(read(&text).tiles.rows(), ["######", "======", "#..###", "######"], "{text}");
    }
    assert_eq!(read(&flagged("buildable", "false")).tiles.rows(), ["......", "======", ".##...", "......"]);
}

#[test]
fn tilesets_templates_and_levels_are_read_from_their_own_files() {
    let mut neighbours = |path: &str| {
        let text = match path {
            "land.tsj" => r#"{"tileproperties": {"1": {"buildable": "1"}}}"#,
            "slot.tx" => r#"<template><object type="slot" width="10" height="10"/></template>"#,
            "bend/Far.ldtkl" => {
                r#"{"pxWid": 24, "pxHei": 8, "layerInstances": [{"__identifier": "Cells", "__cWid": 3, "__gridSize": 8, "layerDefUid": 4, "intGridCsv": [1, 1, 2]}]}"#
            }
            _ => return None,
        };
        Some(text.into())
    };
    let sets = r#"<tileset firstgid="1" source="land.tsj"/><tileset firstgid="9" source="lost.tsx"/>"#;
    let slot = r#"<object template="slot.tx" x="50" y="0"/>"#;
    let text =
        tmx(&format!("{sets}{}<objectgroup>{LINE}{slot}</objectgroup>", layer("art", "211111 111111 111111 111111")));
    let mut read = |text: &str, level: Option<&str>| {
        let options = ReadOptions { level: level.map(str::to_owned), tile_size: None };
        maps::interpret(&maps::read(text.as_bytes(), &options, &mut neighbours).unwrap(), &Choices::default())
    };
    let reading = read(&text, None).unwrap();
    assert_eq!(reading.tiles.rows()[0], ".####.");
    assert_mentions(&reading.guesses[0], "`lost.tsx` is missing");
    assert_eq!(read(LDTK, Some("far")).unwrap().tiles.rows(), ["==#"]);
}

fn read_as(bytes: &[u8], level: Option<&str>, tile_size: Option<f64>) -> Result<Reading, String> {
    let mut neighbours = |path: &str| {
        match path {
        "parts/pad.tx" => Some(samples::TEMPLATE.into()),
        "parts/art.tsj" => Some(
            r#"{"tilewidth": 5, "tileheight": 5, "tileoffset": {"x": 5, "y": 0}, "objectalignment": "topleft",
                "tiles": [{"id": 1, "properties": [{"name": "rules", "type": "class", "value": {"buildable": true}}]}]}"#
                .into(),
        ),
        "goal.tx" => Some("<template><object><point/></object></template>".into()),
        "fence.tx" => Some(r#"<template><object type="wall" width="20" height="10" rotation="90"/></template>"#.into()),
        _ => None,
    }
    };
    let options = ReadOptions { level: level.map(str::to_owned), tile_size };
    let map = maps::read(bytes, &options, &mut neighbours).map_err(|fault| fault.to_string())?;
    maps::interpret(&map, &Choices::default())
}

#[test]
fn a_template_gives_its_own_tileset_and_rotation_and_yields_to_the_object() {
    let read = |text: &str| read_as(text.as_bytes(), None, None).unwrap();
    assert_eq!(read(samples::TEMPLATED_TMX).tiles.rows(), ["##.###", "======", "######", "#####."]);
    let fences =
        r#"<object template="fence.tx" x="10" y="20"/><object template="fence.tx" x="30" y="30" rotation="0"/>"#;
    assert_eq!(read(&objects(&format!("{LINE}{fences}"))).tiles.rows()[2..], ["#.....", "#..##."]);
    let ends = r#"<object template="goal.tx" name="start" x="55" y="5"/><object template="goal.tx" x="5" y="5"/>"#;
    assert_eq!(points(&read(&objects(ends))), [[(5.0, 0.0), (0.0, 0.0)]]);
}

#[test]
fn an_infinite_map_grows_to_hold_its_slots_but_not_its_notes() {
    let road = r#"<layer name="road"><data encoding="csv"><chunk x="0" y="0" width="3" height="1">1,1,1</chunk></data></layer>"#;
    let things = r#"<object type="slot" x="-10" y="10" width="10" height="10"/><object name="to do" x="900" y="0"/>"#;
    let text = tmx(&format!("{road}<objectgroup>{things}</objectgroup>")).replace("<map", r#"<map infinite="1""#);
    assert_eq!(read(&text).tiles.rows(), ["#===", ".###"]);
}

#[test]
fn a_tile_size_replaces_the_maps_own_grid() {
    let freehand = objects(LINE).replace(
        r#"width="6" height="4" tilewidth="10" tileheight="10""#,
        r#"width="600" height="35" tilewidth="1" tileheight="1""#,
    );
    assert_mentions(read_as(freehand.as_bytes(), None, None).unwrap_err(), "--tile-size");
    let reading = read_as(freehand.as_bytes(), None, Some(10.0)).unwrap();
    assert_eq!((reading.tiles.width(), reading.tiles.height()), (60, 4));
    assert_eq!(points(&reading), [[(0.0, 1.0), (5.0, 1.0)]]);
    let fine = tmx(&layer("road", "000000 000000 111111 111111"));
    assert_eq!(read_as(fine.as_bytes(), None, Some(20.0)).unwrap().tiles.rows(), ["...", "==="]);
    assert_mentions(read_as(b"000\n111", None, Some(8.0)).unwrap_err(), "no pixels");
}

#[test]
fn ldtk_routes_follow_lists_of_points_and_of_references() {
    let read = |level| read_as(samples::LINKED_LDTK.as_bytes(), Some(level), None).unwrap();
    let (straight, bent) = (vec![(0.0, 0.0), (2.0, 0.0), (3.0, 0.0)], vec![(0.0, 0.0), (2.0, 0.0), (2.0, 2.0)]);
    assert_eq!(points(&read("Fork")), [straight.clone(), bent.clone()]);
    let listed = read("Lists");
    assert_eq!(points(&listed), [bent, straight]);
    assert_eq!((&*listed.routes[0].id, listed.tiles.width()), ("south", 4));
}

#[test]
fn a_grid_is_found_in_json_and_in_a_workbook() {
    let rows = ["000000", "111100", "000111", "000000"];
    let lists = rows.map(|row| row.bytes().map(|digit| digit - b'0').collect::<Vec<_>>());
    let cells =
        rows.map(|row| row.replace('0', " ").chars().map(String::from).collect::<Vec<_>>().join("|")).join("\n");
    for bytes in [
        serde_json::to_vec_pretty(&lists).unwrap(),
        serde_json::json!({"path": [[0, 1], [3, 1]], "map": {"cells": lists}}).to_string().into(),
        serde_json::json!({"tags": ["easy", "long"], "layout": rows}).to_string().into(),
        serde_json::json!({"width": 6, "data": lists.concat()}).to_string().into(),
        samples::workbook(&[("Foes", "id|hp\nimp|3"), ("Plan", &cells.replace(' ', "0"))]),
    ] {
        assert_eq!(points(&read_as(&bytes, None, None).unwrap()), [BEND], "{}", String::from_utf8_lossy(&bytes));
    }
    let two = serde_json::json!([{"grid": ["....", "...."]}, {"name": "Bend", "grid": rows}]).to_string();
    assert_eq!(read_as(two.as_bytes(), Some("2.grid"), None).unwrap().name, "Bend");
}

#[test]
fn a_road_of_many_kinds_is_found_among_scenery() {
    // 1 and 2 are straights, 3 to 6 corners, 0 grass, and 7 to 9 trees that touch the road.
    let scene = "070809007 111137080 097020900 800720078 051140700 729807090 020700807 861111111 700980070";
    let road = [(0.0, 1.0), (4.0, 1.0), (4.0, 4.0), (1.0, 4.0), (1.0, 7.0), (8.0, 7.0)];
    let marked = scene.replace(" 111137", " S11137").replace("1111 7", "111E 7");
    for text in [scene, &marked] {
        let reading = read(&text.replace(' ', "\n"));
        assert_eq!(points(&reading), [road], "{text}");
        assert_eq!(reading.tiles.rows().concat().matches('=').count(), 21);
    }
}

#[test]
fn each_lane_runs_between_its_own_ends() {
    let reading = read(&format!("GGGGGGGG\n{}", "SRRRRRRE\nGGGGGGGG\n".repeat(6)));
    let lanes: Vec<_> = (0..6).map(|lane| f64::from(2 * lane + 1)).map(|y| [(0.0, y), (7.0, y)]).collect();
    assert_eq!(points(&reading), lanes);
}

#[test]
fn tiles_around_a_marker_are_its_picture() {
    let layers = layer("Road", "000000 111100 000111 000000") + &layer("Exit", "000000 000022 000000 000022");
    let ends = r#"<object name="start" x="5" y="15"/><object name="exit" x="55" y="25"/>"#;
    assert_eq!(points(&read(&tmx(&format!("{layers}<objectgroup>{ends}</objectgroup>")))), [BEND]);
}

#[test]
fn every_guess_can_be_overridden() {
    let text =
        tmx(&[layer("a", "111111 222222 111111 333333"), layer("trees", "700000 000000 000000 000000")].concat());
    let with = |choices| read_with(&text, &choices).unwrap();
    assert_eq!(read(&text).tiles.rows(), ["#.....", "======", "......", "######"]);
    let legend = [("3".into(), Meaning::ROAD), ("2".into(), Meaning::ROCK)].into();
    assert_eq!(points(&with(Choices { legend, reverse: true, ..Choices::default() })), [[(5.0, 3.0), (0.0, 3.0)]]);
    for layers in [[("A".into(), LayerUse::Only)], [("trees".into(), LayerUse::As(Meaning::Ignore))]] {
        assert_eq!(with(Choices { layers: layers.into(), ..Choices::default() }).tiles.rows()[0], "......");
    }
    let ends = Choices { spawns: vec![Cell::new(5, 1)], goals: vec![Cell::new(0, 1)], ..Choices::default() };
    assert_eq!(points(&with(ends)), [[(5.0, 1.0), (0.0, 1.0)]]);
    let mistyped = Choices { layers: [("tres".into(), LayerUse::Only)].into(), ..Choices::default() };
    assert_mentions(read_with(&text, &mistyped).unwrap_err(), "did you mean `trees`?");
}

#[test]
fn a_map_with_no_sign_of_a_route_asks_for_its_ends() {
    let text = tmx(&layer("collisions", "111111 000000 001100 000000"));
    assert_mentions(read(&text).no_route.unwrap(), "no spawn or goal");
    let ends = |y| Choices { spawns: vec![Cell::new(0, 2)], goals: vec![Cell::new(5, y)], ..Choices::default() };
    assert_eq!(read_with(&text, &ends(2)).unwrap().tiles.rows(), ["######", "++++++", "++##++", "++++++"]);
    assert_mentions(read_with(&text, &ends(4)).unwrap_err(), "(5, 4) is off the map");
}

#[test]
fn a_changed_map_keeps_the_levels_tables() {
    let (mut level, before) = (samples::level(), samples::level());
    let notes = read(TMX).apply_to(&mut level);
    assert_eq!((&level.preset, &level.economy, level.tiles.width()), (&before.preset, &before.economy, 6));
    assert_mentions(&notes[0], "`low` is gone");
    assert_eq!(check::errors(&level), []);
    (level.routes[0].id, level.routes[0].weight) = ("renamed".into(), 3.0);
    level.routes[0].custom.insert("sign".into(), "North".into());
    read(TMX).apply_to(&mut level);
    assert_eq!(level.routes[0].custom["sign"], "North");
    assert_eq!((&*level.routes[0].id, level.routes[0].weight), ("renamed", 3.0));
}

fn packed(compression: &str, bytes: &[u8]) -> String {
    let data = BASE64_STANDARD.encode(bytes);
    tmx(&format!(r#"<layer name="road"><data encoding="base64" compression="{compression}">{data}</data></layer>"#))
}

#[test]
fn zstd_layers_are_read() {
    let numbers: Vec<u8> = (0..24_u32).flat_map(|index| u32::from(index / 6 == 2).to_le_bytes()).collect();
    let frame = ruzstd::encoding::compress_to_vec(&numbers[..], ruzstd::encoding::CompressionLevel::Fastest);
    assert_eq!(points(&read(&packed("zstd", &frame))), [[(0.0, 2.0), (5.0, 2.0)]]);
}

#[test]
fn what_cannot_be_imported_is_refused_with_its_cause() {
    let mut bomb = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    bomb.write_all(&vec![0; 1 << 20]).unwrap();
    for (text, cause) in [
        (TMX.replace("orthogonal", "isometric"), "the map is isometric"),
        (TMX.replace("width=\"6\" height=\"4\" tile", "width=\"60000\" height=\"4\" tile"), "past the limit of 512"),
        (TMX.replace("1,3,", "1,"), "line 13: layer `Ground`: it holds 23 tiles"),
        (TMX.replace("-8,16", "-8,inf"), "no finite position"),
        (TMX.replace("-8,16", "-8,1e9"), "within 1024 tiles"),
        (objects(&LINE.replace("50,0", "4e9,0")), "within 1024 tiles"),
        (objects(&"<object/>".repeat(20_001)), "more objects than the limit"),
        ("{\"layers\": [".to_owned() + &"{},".repeat(1_000_000), "more JSON objects than the limit"),
        (TMX[..400].into(), "the XML cannot be read"),
        (TILED_JSON.replace("\"x\":0,\"y\":-4", "\"x\":2000000000,\"y\":-4"), "past the limit of 512"),
        (packed("zlib", &bomb.finish().unwrap()), "more than the 24 tiles"),
        (packed("zlib", b"not zlib"), "damaged"),
        (tmx(&format!("{}{}", "<group>".repeat(50_000), "</group>".repeat(50_000))), "nested deeper"),
        (objects(&LINE.repeat(65)), "past the limit of 64"),
        ("0,1,0\n0,1\n0,1,0\n0,1,0".into(), "line 2: this row has 2 tiles"),
        ("01\n".repeat(513), "limit of 512"),
        ("{\"name\": 1}".into(), "holds no Tiled map"),
    ] {
        assert_mentions(read_with(&text, &Choices::default()).unwrap_err(), cause);
    }
}

#[test]
fn a_small_file_that_would_fill_the_memory_is_refused_by_a_limit() {
    let tiled = |rest: String| format!(r#"{{"tilewidth": 1, "tileheight": 1, "width": 2, "height": 2, {rest}}}"#);
    for text in [
        tiled(format!(r#""layers": [{}[]]"#, "[],".repeat(256))),
        tiled(format!(r#""layers": [{{"objects": [{}{{}}]}}]"#, "{},".repeat(20_000))),
        format!(r#"{{"defs": {{}}, "levels": [{}[]]}}"#, "[],".repeat(1_000_000)),
        format!("<map>{}</map>", r#"<a xmlns:a="b"/>"#.repeat(65)),
    ] {
        super::assert_mentions(
            crate::format::maps::read(text.as_bytes(), &ReadOptions::default(), &mut |_| None).unwrap_err(),
            "the limit of",
        );
    }
}

use super::{Driver, small_level};
use crate::level::{Point, RouteMode, Stat, check};
use egui::{Key, Modifiers};
use egui_kittest::kittest::NodeT;
use std::path::{Path, PathBuf};

const BEND: &str = "0,0,0,0,0,0\n1,1,1,1,0,0\n0,0,0,1,1,1\n0,2,0,0,0,2\n";

fn import(driver: &mut Driver, name: &str, text: &str, shows: &str) {
    std::fs::write(driver.path(name), text).unwrap();
    driver.press_with(Modifiers::COMMAND, Key::I);
    driver.choose_file(&driver.path(name));
    driver.wait_until(|driver| driver.sees(shows));
}

fn accept(driver: &mut Driver) {
    driver.wait_until(|driver| !driver.find("Import").accesskit_node().is_disabled());
    driver.click("Import");
}

#[test]
fn a_map_becomes_a_new_level_with_the_guesses_overridden() {
    let mut driver = Driver::launch();
    import(&mut driver, "bend.csv", BEND, "going by its long, thin shape");
    driver.click("Tile 2 is");
    driver.click("Rock");
    driver.click("Reverse the direction");
    accept(&mut driver);
    let level = driver.level();
    assert_eq!(level.tiles.rows(), ["......", "====..", "...===", ".#...#"]);
    assert_eq!((level.routes[0].points[0], check::errors(&level)), (Point::new(5.0, 2.0), vec![]));
    assert!(driver.app().workspace.document.is_edited());
}

#[test]
fn ends_are_placed_by_clicking_and_the_open_level_keeps_its_tables() {
    let mut driver = Driver::with_level(small_level());
    import(&mut driver, "flat.txt", &"0 0 0 0 0 0 0 0 0 0\n".repeat(5), "Click the map to place a spawn");
    driver.click_at(driver.on_canvas("Map preview", 0.0, 4.0));
    driver.wait_until(|driver| driver.sees("no road and no goal"));
    driver.click_at(driver.on_canvas("Map preview", 9.0, 0.0));
    driver.click("Into the open level");
    accept(&mut driver);
    let (level, before) = (driver.level(), small_level());
    assert_eq!(
        (level.routes[0].mode, &level.routes[0].points[..]),
        (RouteMode::Pathfind, &[Point::new(0.0, 4.0), Point::new(9.0, 0.0)][..])
    );
    assert_eq!((&level.preset, &level.waves), (&before.preset, &before.waves));
    driver.press_with(Modifiers::COMMAND, Key::Z);
    assert_eq!(*driver.level(), before);
}

#[test]
fn a_mistyped_column_is_named_and_mended_in_the_dialog() {
    let mut driver = Driver::with_level(small_level());
    import(&mut driver, "sheet.csv", "ID;Damage;Cots\narcher;12,5;90\n", "did you mean “cost”?");
    assert!(driver.find("Import").accesskit_node().is_disabled());
    driver.click("Cots is");
    driver.click("cost");
    driver.wait_until(|driver| driver.sees("Changed 1: archer."));
    accept(&mut driver);
    let archer = &driver.level().preset.towers[0];
    assert_eq!((archer.cost, archer.stats[&Stat::Damage]), (90, 12.5));
}

#[test]
fn rows_and_units_are_picked_and_remembered_for_the_next_import() {
    let mut driver = Driver::with_level(small_level());
    import(
        &mut driver,
        "sheet.csv",
        "id,mode,range\narcher,easy,128\narcher,hard,96\n",
        "is repeated. See “Only rows by”.",
    );
    for label in
        ["Column to filter by", "mode (easy, hard…)", "Value of mode", "hard", "Conversion of range", "divided by"]
    {
        driver.click(label);
    }
    accept(&mut driver);
    assert_eq!(driver.level().preset.towers[0].stats[&Stat::Range], 3.0);
    import(&mut driver, "sheet.csv", "id,mode,range\narcher,easy,128\narcher,hard,64\n", "choices of the last import");
    accept(&mut driver);
    assert_eq!(driver.level().preset.towers[0].stats[&Stat::Range], 2.0);
}

#[test]
fn a_map_of_one_pixel_tiles_opens_with_a_tile_size_and_keeps_its_choices() {
    let mut driver = Driver::launch();
    let text = r#"<map width="640" height="96" tilewidth="1" tileheight="1">
        <objectgroup><object x="16" y="48"><polyline points="0,0 608,0"/></object></objectgroup></map>"#;
    import(&mut driver, "free.tmx", text, "20 × 3 tiles");
    driver.click("Reverse the direction");
    accept(&mut driver);
    import(&mut driver, "free.tmx", &text.replace("608", "320"), "20 × 3 tiles");
    driver.click("Into the open level");
    accept(&mut driver);
    assert_eq!(driver.level().routes[0].points, [Point::new(10.0, 1.0), Point::new(0.0, 1.0)]);
}

#[derive(Debug)]
pub struct Dropped(pub PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

#[test]
fn a_dropped_file_is_previewed_or_refused_and_changes_nothing_by_itself() {
    let mut driver = Driver::with_level(small_level());
    for (name, text, shows) in [
        ("bend.txt", BEND, "6 × 4 tiles"),
        ("foes.csv", "id,hp,speed\nrat,5,1", "Added 1: rat."),
        ("slanted.tmx", "<map orientation=\"isometric\"/>", "only orthogonal maps"),
    ] {
        let path = driver.path(name);
        std::fs::write(&path, text).unwrap();
        driver.harness.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(path)));
        driver.wait_until(|driver| driver.sees(shows));
        driver.press(Key::Escape);
        assert!(!driver.sees(shows));
    }
    assert_eq!(*driver.level(), small_level());
}

#[test]
fn exports_hold_the_level_in_memory_and_replace_tables_only_when_told() {
    let mut driver = Driver::with_level(small_level());
    let export = |driver: &mut Driver, format, name| {
        driver.press_with(Modifiers::COMMAND, Key::E);
        driver.click(format);
        driver.choose_file(&driver.path(name));
    };
    export(&mut driver, "JSON for a game", "small.json");
    driver.wait_until(|driver| driver.sees("Exported small.json"));
    assert!(std::fs::read_to_string(driver.path("small.json")).unwrap().contains("\"brute\""));

    std::fs::write(driver.path("towers.csv"), "mine").unwrap();
    export(&mut driver, "CSV for a spreadsheet", "");
    assert_eq!(std::fs::read_to_string(driver.path("towers.csv")).unwrap(), "mine");
    driver.click("Replace");
    driver.wait_until(|driver| driver.sees("Exported towers.csv"));
    assert!(std::fs::read_to_string(driver.path("towers.csv")).unwrap().contains("cannon,,150"));
}

//! Making allies, effects, skills, pools and what stands on the map.

use super::{Driver, small_level};
use crate::editor::recipes;
use crate::level::{BuiltTower, Cell, Place, Point, Stat, Tile, check};
use egui::{Event, Key, Modifiers};

fn in_view(tab: Key) -> Driver {
    let mut user = Driver::with_level(small_level());
    user.press_with(Modifiers::COMMAND, tab);
    user
}

fn add_field(user: &mut Driver, title: &str) {
    user.click("Add a field");
    user.send(Event::Text(title.into()));
    user.click(title);
}

#[test]
fn a_barracks_comes_with_its_soldier_whose_link_is_followed_and_survives_a_rename() {
    let mut user = in_view(Key::Num2);
    user.click("Recipes");
    user.click("Barracks");
    user.wait_until(|user| user.find("DPS hp/s of barracks").value().unwrap() == "12");
    user.click("Go to Soldier");
    user.fill("id field", "knight");
    user.fill("damage field", "10");
    // It lies below the edge of the window.
    user.find("Go to Tower Barracks").click_accesskit();
    user.settle();
    assert!(user.sees("Keeps 3 × Soldier in the field."));
    user.wait_until(|user| user.find("DPS hp/s of barracks").value().unwrap() == "30");
    assert_eq!((&*user.level().preset.towers[2].ally, check::all(&user.level())), ("knight", vec![]));
}

#[test]
fn a_stun_is_picked_given_a_chance_and_undone() {
    let mut user = in_view(Key::Num2);
    add_field(&mut user, "Inflicts");
    user.click("inflicts field");
    user.click("Stun");
    user.fill("Inflicts of stun", "25%");
    assert!(user.sees("leaving Stun 25% of the time"));
    user.press_with(Modifiers::COMMAND, Key::Z);
    user.press_with(Modifiers::COMMAND, Key::Z);
    assert_eq!(*user.level(), small_level());
}

#[test]
fn the_range_is_measured_again_at_each_edit() {
    let mut user = in_view(Key::Num2);
    user.click("Still");
    user.wait_until(|user| user.sees("Time to kill on the range: 1 s"));
    user.app().workspace.edit("Weaken", |level| _ = level.preset.towers[0].stats.insert(Stat::Damage, 4.0));
    user.wait_until(|user| user.sees("Time to kill on the range: 4 s"));
    user.click("Alone");
    user.wait_until(|user| user.sees("Get through on the range: 1"));
}

#[test]
fn towers_and_heroes_are_placed_moved_and_taken_away() {
    let mut level = small_level();
    level.preset.towers[0].size = 2;
    recipes::add(&mut level, Place::Ally(0)).unwrap();
    let mut user = Driver::with_level(level);
    let at = |user: &Driver, x, y| user.on_canvas("Map canvas", x, y);
    user.press(Key::T);
    user.click_at(at(&user, 3.5, 1.5));
    assert!(user.sees("is road"));
    user.click_at(at(&user, 3.5, 0.5));
    user.click("barbs");
    user.drag(&[at(&user, 3.5, 0.5), at(&user, 5.5, 3.5), at(&user, 5.5, 2.5)]);
    let built = user.level().built.clone();
    assert_eq!((built.len(), built[0].at, &*built[0].upgrades[0]), (1, Cell::new(5, 3), "barbs"));
    user.click("Soldier");
    user.click_at(at(&user, 2.0, 2.0));
    user.click_at(at(&user, 7.0, 2.0));
    assert_eq!(Vec::from_iter(user.level().heroes.iter().map(|hero| hero.at)), [Point::new(7.0, 2.0)]);
    user.press(Key::Delete);
    assert_eq!((user.level().heroes.len(), user.level().built.len()), (0, 1));
}

#[test]
fn a_pool_is_picked_and_says_what_it_is_expected_to_bring() {
    let mut user = in_view(Key::Num4);
    add_field(&mut user, "Pool");
    for enemy in ["grunt", "brute"] {
        user.click("pool field");
        user.click(enemy);
    }
    user.fill("Pool of grunt", "2");
    user.click("Enemies");
    assert_eq!(check::errors(&user.level()), []);
    let said = crate::editor::sentence::of(&user.level(), Place::Group { wave: 0, group: 0 }).unwrap();
    assert!(said.contains("on average 1 × brute and 2 × grunt"), "{said}");
}

#[test]
fn the_rules_of_version_2_wait_until_they_are_asked_for() {
    let mut user = in_view(Key::Num5);
    assert!(!user.sees("Sealing") && !user.sees("Repair"));
    user.click("More rules");
    user.click("Walls may close a maze");
    user.fill("increase hp", "0.2");
    assert_eq!((user.level().sealing, user.level().increase.hp), (true, 0.2));
}

#[test]
fn a_custom_field_is_added_to_a_row_and_to_the_level_and_taken_out_again() {
    let mut user = Driver::with_level(small_level());
    for view in ["Enemies", "Level"] {
        user.click(view);
        user.find("Custom field").scroll_to_me();
        user.harness.run_steps(40);
        user.click("Custom field");
        user.enter("sound");
        user.enter("growl.wav");
    }
    let level = user.level();
    assert_eq!([&level.preset.enemies[0].custom["sound"], &level.custom["sound"]], ["growl.wav"; 2]);
    user.click("Remove sound");
    user.click("Enemies");
    user.fill("custom.sound field", "roar.wav");
    assert_eq!((user.level().custom.len(), &*user.level().preset.enemies[0].custom["sound"]), (0, "roar.wav"));
}

#[test]
fn a_built_towers_position_is_typed_and_refused_on_the_road() {
    let mut level = small_level();
    let [grass, road] = [Tile::Grass, Tile::Road].map(|wanted| {
        Vec::from_iter(level.tiles.iter().filter(|&(cell, tile)| tile == wanted && cell.x == 3).map(|it| it.0))
    });
    level.built.push(BuiltTower { tower: level.preset.towers[0].id.clone(), at: grass[0], upgrades: Vec::new() });
    let mut user = Driver::with_level(level);
    user.app().workspace.go_to(Place::Built(0));
    user.settle();
    for cell in [grass[1], road[0]] {
        user.fill("Position y", &cell.y.to_string());
        assert_eq!(user.level().built[0].at, grass[1]);
    }
    assert!(user.sees("Not changed"));
}

#[test]
fn one_link_is_picked_by_name_for_several_cells() {
    let mut user = in_view(Key::Num4);
    user.app().workspace.edit("Name", |level| level.preset.enemies[0].name = "Little grunt".into());
    user.settle();
    user.click("enemy of row 2");
    user.press_with(Modifiers::SHIFT, Key::ArrowUp);
    user.press(Key::F2);
    user.click("Little grunt");
    assert!(user.level().waves.iter().all(|wave| wave.groups[0].enemy == "grunt"));
}

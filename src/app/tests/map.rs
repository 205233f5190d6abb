//! The Map view.

use super::{Driver, small_level};
use crate::level::{Point, RouteMode, Tile, check};
use egui::{Event, Key, Modifiers, PointerButton, Pos2};

fn tiles(user: &Driver, places: &[(f64, f64)]) -> Vec<Pos2> {
    places.iter().map(|&(x, y)| user.on_canvas("Map canvas", x, y)).collect()
}

#[test]
fn a_new_level_becomes_playable_with_one_stroke_and_one_click() {
    let mut user = Driver::launch();
    user.click("New level");
    user.wait_until(|user| user.sees("1 error"));
    assert!(user.sees("paint a road for the enemies"));
    user.drag(&tiles(&user, &[(0.0, 2.0), (9.0, 2.0), (9.0, 8.0), (19.0, 8.0)]));
    user.click("Lay the route");
    assert_eq!(user.level().routes[0].points, [(0.0, 2.0), (9.0, 2.0), (9.0, 8.0), (19.0, 8.0)].map(Point::from));
    user.wait_until(|user| user.sees("No problems"));
    assert!(user.sees("for 25 tiles"));
}

#[test]
fn a_route_is_drawn_typed_reversed_paved_and_deleted() {
    let mut user = Driver::with_level(small_level());
    user.press(Key::P);
    for place in tiles(&user, &[(0.0, 0.0), (5.0, 0.0), (7.0, 4.0)]) {
        user.click_at(place);
    }
    user.press(Key::Backspace);
    user.press(Key::Enter);
    user.fill("x of point 2", "3.5");
    user.click("Reverse the route");
    assert_eq!(user.level().routes[1].points, [(3.5, 0.0), (0.0, 0.0)].map(Point::from));
    user.click("Pave");
    assert_eq!(user.level().tiles.rows()[0], "=====.....");
    user.click("Duplicate the route");
    assert_eq!(user.level().routes.len(), 3);
    user.press(Key::Delete);
    assert_eq!(user.level().routes.len(), 2);
}

#[test]
fn a_maze_is_made_on_grass_with_its_own_button() {
    let mut user = Driver::with_level(small_level());
    user.press(Key::P);
    user.click("Maze");
    for place in tiles(&user, &[(0.0, 0.0), (5.0, 4.0), (9.0, 0.0), (9.0, 0.0)]) {
        user.click_at(place);
    }
    assert!(user.sees("Blocked"));
    user.click("Turn all grass into field");
    assert_eq!((user.level().routes[1].mode, check::all(&user.level())), (RouteMode::Pathfind, vec![]));
    assert!(user.sees("for 17 tiles"));
}

#[test]
fn escape_or_undo_in_mid_stroke_takes_it_back() {
    for (modifiers, key) in [(Modifiers::NONE, Key::Escape), (Modifiers::COMMAND, Key::Z)] {
        let mut user = Driver::with_level(small_level());
        let places = tiles(&user, &[(0.0, 0.0), (4.0, 0.0), (8.0, 0.0)]);
        user.button(places[0], PointerButton::Primary, true);
        user.send(Event::PointerMoved(places[1]));
        assert_eq!(user.level().tiles.rows()[0], "=====.....");
        user.press_with(modifiers, key);
        user.button(places[2], PointerButton::Primary, false);
        assert_eq!(*user.level(), small_level());
    }
}

#[test]
fn tiles_are_cut_pasted_flipped_and_the_map_resized() {
    let mut user = Driver::with_level(small_level());
    user.press(Key::Num4);
    user.click_at(tiles(&user, &[(0.0, 0.0)])[0]);
    user.press(Key::V);
    user.drag(&tiles(&user, &[(0.0, 0.0), (2.0, 0.0)]));
    let copied = user.clipboard_after(Event::Cut);
    user.send(Event::Paste(copied));
    user.press(Key::X);
    user.click_at(tiles(&user, &[(5.0, 4.0)])[0]);
    user.click("Resize map…");
    user.fill("New width", "8");
    user.click("Right");
    user.click("Resize");
    assert_eq!(user.level().tiles.rows(), ["........", "........", "========", "........", "....#..."]);
}

#[test]
fn painting_lands_under_the_pointer_after_zooming_and_panning() {
    let mut user = Driver::with_level(small_level());
    let [from, to] = tiles(&user, &[(2.0, 1.0), (6.0, 3.0)])[..] else { unreachable!() };
    user.send(Event::PointerMoved(from));
    user.send(Event::Zoom(2.0));
    user.button(from, PointerButton::Middle, true);
    user.button(to, PointerButton::Middle, false);
    user.click_at(to);
    user.press_with(Modifiers::COMMAND, Key::Num0);
    user.click_at(to);
    assert_eq!([(2, 1), (6, 3)].map(|cell| user.level().tiles.get(cell.into())), [Some(Tile::Road); 2]);
}

#[test]
fn overlays_show_coverage_and_kills_and_follow_edits() {
    let mut user = Driver::with_level(small_level());
    user.click("Overlay layer");
    user.click("archer coverage");
    assert!(user.sees("5.7 tiles of route"));
    user.click("Overlay layer");
    user.click("Kills");
    user.wait_until(|user| user.sees("kills a game"));
    user.app().workspace.edit("Break", |level| level.routes.clear());
    user.wait_until(|user| user.sees("No games"));
}

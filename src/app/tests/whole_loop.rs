//! A new user's first level, from launch to curves.

use super::Driver;
use crate::level::Tile;
use crate::sim::Outcome;
use egui::{Key, Modifiers};

#[test]
fn a_new_level_is_painted_routed_edited_played_saved_reopened_and_plotted() {
    let mut user = Driver::launch();
    user.click("New level");
    let corners = [(0.0, 2.0), (9.0, 2.0), (9.0, 8.0), (19.0, 8.0)].map(|(x, y)| user.on_canvas("Map canvas", x, y));
    user.drag(&corners);
    user.press(Key::P);
    corners.into_iter().for_each(|corner| user.click_at(corner));
    user.press(Key::Enter);

    let tower = user.level().preset.towers[0].clone();
    user.click("Towers");
    user.click(&format!("damage of {}", tower.id));
    user.enter("500");
    user.click("Waves");
    user.click("count of row 1");
    user.enter("4");

    user.press(Key::F5);
    user.build(tower.label(), 8, 3);
    user.play_to_the_end();
    assert_eq!((user.game().outcome(), user.game().tally().kills), (Some(Outcome::Won), 4 + 10 + 16));

    let (made, path) = (user.level(), user.path("first.ron"));
    assert_eq!(made.tiles.iter().filter(|(_, tile)| *tile == Tile::Road).count(), 26);
    user.press_with(Modifiers::COMMAND, Key::S);
    user.choose_file(&path);

    let mut again = Driver::launch_in(user.folder.clone());
    again.press_with(Modifiers::COMMAND, Key::O);
    again.choose_file(&path);
    assert_eq!(again.level(), made);
    for label in ["Balance", "novice", "expert"] {
        again.click(label);
    }
    again.wait_until(|user| user.sees("1,000 games") && !user.sees("Cancel"));
    assert!(again.sees("Gold held plot") && again.sees("Lives plot"));
}

//! Menus, the palette, and what the window remembers.

use super::{Driver, small_level};
use crate::app::view::View;
use crate::store::{self, builtin};
use egui::{Key, Modifiers, Theme};

#[test]
fn one_click_leads_from_launch_to_an_example() {
    let example = builtin::example(builtin::EXAMPLES[0].id).unwrap();
    let mut user = Driver::launch();
    user.click(&example.name);
    assert_eq!((user.app().workspace.view(), &*user.level()), (View::Map, &example));
}

#[test]
fn the_palette_runs_a_command_by_part_of_its_name() {
    let mut user = Driver::with_level(small_level());
    user.press_with(Modifiers::COMMAND, Key::K);
    user.enter("enem");
    assert_eq!(user.app().workspace.view(), View::Enemies);
    user.press(Key::F1);
    assert!(user.sees("Ctrl+Shift+S"));
}

#[test]
fn theme_scale_and_recent_files_outlast_the_program() {
    let mut user = Driver::with_level(small_level());
    user.press_with(Modifiers::COMMAND, Key::S);
    user.choose_file(&user.path("mine"));
    assert_eq!(store::load_level(&user.path("mine.ron")).unwrap(), small_level());
    user.click("View");
    user.click("Light theme");
    user.press_with(Modifiers::COMMAND, Key::Plus);

    let mut again = Driver::launch_in(user.folder.clone());
    assert_eq!((again.harness.ctx.theme(), again.harness.ctx.zoom_factor()), (Theme::Light, 1.1));
    again.click("mine.ron");
    assert_eq!(*again.level(), small_level());
}

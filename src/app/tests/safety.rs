//! Work is never lost.

use super::{Driver, small_level};
use crate::level::Level;
use crate::store;
use egui::{Key, Modifiers, ViewportCommand, ViewportEvent, ViewportId};
use std::fs;

fn with_file(prefix: &str) -> Driver {
    let mut user = Driver::launch();
    fs::write(user.path("a.ron"), format!("{prefix}{}", crate::format::files::write_level(&small_level()))).unwrap();
    user.press_with(Modifiers::COMMAND, Key::O);
    user.choose_file(&user.path("a.ron"));
    user
}

fn set_gold(user: &mut Driver, gold: u64) {
    user.press_with(Modifiers::COMMAND, Key::Num5);
    user.fill("economy gold", &gold.to_string());
}

fn gold_on_disk(user: &Driver) -> u64 {
    store::load_level(&user.path("a.ron")).unwrap().economy.gold
}

fn change_on_disk(user: &Driver, gold: u64) {
    let mut level: Level = small_level();
    level.economy.gold = gold;
    store::save_level(&level, &user.path("a.ron")).unwrap();
}

fn has_recovery_file(user: &Driver) -> bool {
    let files = fs::read_dir(user.path("home/recovery")).into_iter().flatten().flatten();
    files.map(|file| file.path()).any(|path| path.extension().is_some_and(|it| it == "ron"))
}

#[test]
fn closing_and_opening_ask_first() {
    let mut user = with_file("");
    set_gold(&mut user, 300);
    user.harness.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
    user.harness.step();
    assert!(user.harness.output().viewport_output[&ViewportId::ROOT].commands.contains(&ViewportCommand::CancelClose));
    user.settle();
    user.click("Cancel");
    user.press_with(Modifiers::COMMAND, Key::N);
    assert_eq!((user.level().economy.gold, gold_on_disk(&user)), (300, 200));
    user.click("Save");
    assert_eq!((user.app().workspace.path().is_none(), gold_on_disk(&user)), (true, 300));
}

#[test]
fn a_save_that_fails_says_so_and_stops_the_leaving() {
    let mut user = Driver::with_level(small_level());
    fs::write(user.path("file"), "").unwrap();
    set_gold(&mut user, 300);
    user.press_with(Modifiers::COMMAND, Key::N);
    user.click("Save");
    user.choose_file(&user.path("file/a.ron"));
    assert!(user.sees("your edits are still here"));
    user.click("OK");
    assert_eq!(user.level().economy.gold, 300);
}

#[test]
fn a_file_changed_on_disk_reloads_or_asks_and_is_never_overwritten_unasked() {
    let mut user = with_file("");
    change_on_disk(&user, 1111);
    user.wait_until(|user| user.level().economy.gold == 1111);
    set_gold(&mut user, 300);
    change_on_disk(&user, 22222);
    user.wait_until(|user| user.sees("Keep my edits"));
    user.click("Keep my edits");
    user.press_with(Modifiers::COMMAND, Key::S);
    assert_eq!(gold_on_disk(&user), 22222);
    user.click("Save anyway");
    assert_eq!(gold_on_disk(&user), 300);
}

#[test]
fn comments_and_history_outlive_a_save_and_a_playtest() {
    let mut user = with_file("// keep me\n");
    set_gold(&mut user, 300);
    user.press_with(Modifiers::COMMAND, Key::S);
    assert!(fs::read_to_string(user.path("a.ron")).unwrap().starts_with("// keep me\n"));
    assert!(!user.path("a.ron.bak").exists());
    user.press(Key::F5);
    user.press_with(Modifiers::COMMAND, Key::Z);
    assert_eq!((user.level().economy.gold, gold_on_disk(&user)), (200, 300));
}

#[test]
fn untitled_work_is_offered_after_a_crash_and_not_after_a_deliberate_quit() {
    let mut user = Driver::with_level(small_level());
    set_gold(&mut user, 300);
    user.wait_until(|user| has_recovery_file(user));
    let folder = user.folder.clone();
    assert!(!Driver::launch_in(folder.clone()).sees("Recover"), "the work of a running window is offered");
    drop(user);

    let mut user = Driver::launch_in(folder);
    user.click("Recover");
    assert_eq!((user.level().economy.gold, user.sees("Unsaved changes")), (300, true));
    user.press_with(Modifiers::COMMAND, Key::Q);
    user.click("Don't save");
    assert!(!has_recovery_file(&user));
}

#[test]
fn the_tables_say_whose_roster_they_edit() {
    let mut user = with_file("");
    user.press_with(Modifiers::COMMAND, Key::Num2);
    user.click("This level's own roster");
    user.click("Extract to a file…");
    user.choose_file(&user.path("shared.ron"));
    user.fill("cost field", "7");
    user.press_with(Modifiers::COMMAND, Key::S);
    assert_eq!(store::load_preset(&user.path("shared.ron")).unwrap().towers[0].cost, 7);
    user.click("Shared preset shared.ron");
    user.click("Embed a copy");
    assert_eq!(user.level().preset_link, None);
}

#[test]
fn opening_a_level_offers_what_a_crash_left_of_it() {
    let mut user = with_file("");
    set_gold(&mut user, 300);
    let folder = user.folder.clone();
    drop(user);

    let mut user = Driver::launch_in(folder);
    user.click("a.ron");
    user.click("Recover");
    user.press_with(Modifiers::COMMAND, Key::S);
    assert_eq!(gold_on_disk(&user), 300);
    user.wait_until(|user| !has_recovery_file(user));
}

/// What eframe does when a window that is minimised or covered is told to close. Returns whether it stays.
fn close_while_hidden(user: &mut Driver) -> bool {
    let (ctx, mut input) = (user.harness.ctx.clone(), egui::RawInput::default());
    input.viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
    let output = ctx.run_logic(&input, |ctx| user.app().before_frame(ctx));
    output.viewport_commands[&ViewportId::ROOT].contains(&ViewportCommand::CancelClose)
}

#[test]
fn closing_a_hidden_window_asks_first_if_there_is_anything_to_lose() {
    assert!(!close_while_hidden(&mut with_file("")));
    let mut user = with_file("");
    user.press_with(Modifiers::COMMAND, Key::Num5);
    user.find("economy gold").focus();
    user.settle();
    user.press_with(Modifiers::COMMAND, Key::A);
    user.send(egui::Event::Text("300".into()));
    assert!(close_while_hidden(&mut user));
    user.settle();
    user.click("Cancel");
    assert!(close_while_hidden(&mut user));
    user.settle();
    user.click("Save");
    assert_eq!(gold_on_disk(&user), 300);
}

#[test]
fn a_level_that_is_deleted_on_disk_is_unsaved_work() {
    let mut user = with_file("// keep me\n");
    fs::remove_file(user.path("a.ron")).unwrap();
    user.wait_until(|user| user.sees("Unsaved changes") && has_recovery_file(user));
    user.press_with(Modifiers::COMMAND, Key::Q);
    user.click("Save");
    assert!(fs::read_to_string(user.path("a.ron")).unwrap().starts_with("// keep me\n"));
}

#[test]
fn undo_asks_before_it_takes_back_a_change_from_disk() {
    let mut user = with_file("");
    change_on_disk(&user, 1111);
    user.wait_until(|user| user.level().economy.gold == 1111);
    for (reply, gold) in [("Keep it", 1111), ("Undo it", 200)] {
        user.press_with(Modifiers::COMMAND, Key::Z);
        user.click(reply);
        assert_eq!(user.level().economy.gold, gold);
    }
}

#[test]
fn save_as_replaces_no_preset() {
    let mut user = with_file("");
    let preset = store::save_preset(&small_level().preset, &user.path("theirs.ron")).unwrap().source;
    user.press_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    user.choose_file(&preset.path);
    user.click("Replace");
    assert!(user.sees("this is a preset, which would be lost") && !preset.changed_on_disk());
}

//! The People page, with games that bots played in people's place.

use super::driver::Driver;
use super::exchange::Dropped;
use crate::balance::people::tests::recordings;
use crate::format::recordings::{write_file, write_text};
use crate::level::{Level, Recording, WinRateTarget};
use crate::store::{self, own_games, personas};
use egui::{Event, Key, Modifiers};
use std::sync::Arc;

fn level() -> Level {
    store::level_from_text(include_str!("../../../tests/fixtures/balance/sound.ron"), None).unwrap()
}

fn games(count: u64) -> Vec<Recording> {
    let as_ann = |game| Recording { bot: None, nickname: "Ann".into(), remark: "The bats are mean".into(), ..game };
    recordings(&level(), &personas::named("novice").unwrap(), count).into_iter().map(as_ann).collect()
}

fn open(level: &Level, user: &mut Driver) {
    let path = user.path("sound.ron");
    store::save_level(level, &path).unwrap();
    user.app().workspace.open(path);
    user.settle();
}

fn visit(user: &mut Driver) {
    user.click("Balance");
    user.click("People");
}

#[test]
fn dropped_and_pasted_games_are_kept_watched_and_skipped_once_the_level_changes() {
    let (mut user, games) = (Driver::launch(), games(4));
    open(&level(), &mut user);
    let (file, own) = (user.path("ann.jsonl"), own_games::folder(&user.path("home"), &level()).join("1.jsonl"));
    store::write(&file, write_file(&games[..2])).unwrap();
    store::write(&own, write_file(&games[3..])).unwrap();
    user.harness.input_mut().dropped_files.push(Arc::new(Dropped(file)));
    user.wait_until(|user| user.sees("Games (3)"));
    user.send(Event::Paste(format!("Here you go!\n> {}", write_text(&games[1..3]).replace('\n', "\n> "))));
    user.wait_until(|user| user.sees("Games (4)"));
    assert!(user.sees("Skipped (1)") && user.sees("1 game of your own") && user.sees("Lives plot"));
    assert_eq!(user.path("sound.playtests").read_dir().unwrap().count(), 2);
    user.send(Event::Paste("see you".into()));
    user.wait_until(|user| user.sees("no recording or plan"));

    user.click("Heatmaps");
    assert!(user.sees("From 3 games"));
    user.click("Games (4)");
    user.click("Watch");
    assert!(user.sees("The bats are mean") && !user.sees("Games (4)"));

    user.app().workspace.edit("Richer", |level| level.economy.gold += 1);
    visit(&mut user);
    user.wait_until(|user| user.sees("another version of this level"));
    assert!(!user.sees("Games ("));
}

#[test]
fn a_level_remembers_its_folder_and_an_untitled_one_keeps_its_games_until_it_has_one() {
    let mut user = Driver::with_level(level());
    visit(&mut user);
    user.send(Event::Paste(write_text(&games(2))));
    user.wait_until(|user| user.sees("Games (2)"));
    user.press_with(Modifiers::COMMAND, Key::S);
    user.choose_file(&user.path("a.ron"));
    user.wait_until(|user| user.path("a.playtests").exists() && user.sees("Games (2)"));

    store::write(&user.path("mail/bo.txt"), write_text(&games(3))).unwrap();
    user.click("Folder");
    user.choose_file(&user.path("mail"));
    user.wait_until(|user| user.sees("Games (3)"));
    assert_eq!(user.level().playtests, "mail");
}

#[test]
fn a_fitted_persona_is_saved_and_plays_again_for_a_level_whose_targets_name_it() {
    let (mut user, mut level) = (Driver::launch(), level());
    open(&level, &mut user);
    store::write(&user.path("sound.playtests/all.jsonl"), write_file(&games(5))).unwrap();
    visit(&mut user);
    user.wait_until(|user| user.sees("Games (5)"));
    user.click("Fit a persona");
    user.wait_until(|user| user.sees("too few games to tell"));
    user.click("Save and use");
    user.press(Key::Enter);
    assert!(user.sees("Traits of testers") && personas::load(&user.path("testers.ron")).is_ok());

    level.targets.win_rates.push(WinRateTarget { bot: "testers".into(), ..Default::default() });
    let mut user = Driver::launch_in(user.folder);
    open(&level, &mut user);
    user.app().workspace.settings.live_balance = true;
    user.wait_until(|user| user.sees("testers"));
}

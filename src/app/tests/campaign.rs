use super::{Driver, small_level};
use crate::editor::ids;
use crate::level::{Campaign, Level, Place, WinRateTarget};
use crate::store;
use egui::{Key, Modifiers};

/// The levels One and Two share a preset, and Three has its own.
fn with_three_levels() -> Driver {
    let driver = Driver::launch();
    store::save_preset(&small_level().preset, &driver.path("shared.ron")).unwrap();
    for name in ["One", "Two", "Three"] {
        let preset_link = (name != "Three").then(|| "shared.ron".into());
        let mut level = Level { name: name.into(), preset_link, ..small_level() };
        (level.economy.lives, level.scale.hp) = (1, 0.2);
        store::save_level(&level, &driver.path(&format!("{name}.ron"))).unwrap();
    }
    driver
}

fn open_tour(driver: &mut Driver, levels: &[&str]) {
    let (campaign, path) = (Campaign::default(), driver.path("tour.ron"));
    store::save_campaign(&Campaign { levels: levels.iter().map(|&it| it.into()).collect(), ..campaign }, &path)
        .unwrap();
    driver.app().workspace.open(path);
    driver.settle();
}

#[test]
fn a_campaign_is_made_ordered_and_played_in_the_window() {
    let mut driver = with_three_levels();
    let path = driver.path("tours/tour.ron");
    let on_disk = || store::open_campaign(&path).unwrap().campaign;
    driver.press_with(Modifiers::COMMAND, Key::Num8);
    driver.click("Start a campaign");
    driver.choose_file(&path);
    for name in ["One.ron", "Two.ron", "shared.ron"] {
        driver.click("Add a level…");
        driver.choose_file(&driver.path(name));
    }
    assert!(driver.sees("this is a preset, not a level"));
    driver.fill("Campaign name", "My tour");
    driver.click("Move Two earlier");
    assert_eq!(
        (on_disk().name.as_str(), on_disk().levels),
        ("My tour", vec!["../Two.ron".into(), "../One.ron".into()])
    );
    driver.click("Take Two out");
    assert_eq!(on_disk().levels, ["../One.ron"]);
    driver.press_with(Modifiers::COMMAND, Key::Z);
    assert_eq!(on_disk().levels.len(), 2);
    driver.click("Play from One");
    assert!(driver.sees("Level 2 of 2") && driver.sees("Gold 200"));
    driver.click("Back to the campaign");
    assert!(driver.sees("Take One out"));
}

#[test]
fn an_unsaved_edit_to_a_shared_preset_shows_on_just_the_levels_that_share_it() {
    use egui_kittest::kittest::Queryable;
    let mut driver = with_three_levels();
    open_tour(&mut driver, &["One.ron", "Two.ron", "Three.ron"]);
    driver.click("Edit One");
    driver
        .app()
        .workspace
        .edit("Toughen", |level| level.preset.enemies.iter_mut().for_each(|enemy| enemy.hp *= 1000.0));
    driver.click("Campaign");
    driver.wait_until(|driver| !driver.sees("Measuring"));
    assert_eq!(driver.harness.query_all_by_label_contains("average wins 100% → 0%").count(), 2);
    assert_eq!(driver.harness.query_all_by_label_contains("average wins").count(), 3);
}

#[test]
fn undo_in_the_campaign_follows_the_campaigns_own_history() {
    let mut driver = with_three_levels();
    open_tour(&mut driver, &["One.ron", "Two.ron"]);
    driver.click("Edit One");
    driver.click("Campaign");
    driver.click("Take Two out");
    driver.click("Undo (Ctrl+Z)");
    assert!(driver.sees("Take Two out"));
}

fn rename_in_one(driver: &mut Driver) {
    driver.click("Edit One");
    driver.click("Enemies");
    driver.app().workspace.try_edit("Rename", |level| ids::rename(level, Place::Enemy(0), "renamed"));
    driver.wait_until(|driver| driver.sees("Not now"));
}

#[test]
fn a_rename_in_a_shared_preset_is_carried_to_the_campaigns_other_levels_and_back() {
    let mut driver = with_three_levels();
    let (far, old) = (driver.path("far/Far.ron"), small_level().preset.enemies[0].id.clone());
    store::save_level(&Level { preset_link: Some("../shared.ron".into()), ..small_level() }, &far).unwrap();
    std::fs::write(&far, format!("// Mine.\n{}", std::fs::read_to_string(&far).unwrap())).unwrap();
    open_tour(&mut driver, &["One.ron", "Three.ron", "far/Far.ron"]);
    let files = ["One.ron", "Two.ron", "Three.ron", "far/Far.ron"].map(|name| driver.path(name));
    let first_enemies = || files.each_ref().map(|it| store::load_level(it).unwrap().waves[0].groups[0].enemy.clone());
    rename_in_one(&mut driver);
    assert!(driver.sees("still used by Two.ron, Far.ron."));
    driver.click("Save, and rename there too");
    assert_eq!(first_enemies(), ["renamed", "renamed", &old, "renamed"]);
    assert!(std::fs::read_to_string(&far).unwrap().starts_with("// Mine.") && driver.sees("Shared preset shared.ron"));
    driver.press_with(Modifiers::COMMAND, Key::Z);
    driver.wait_until(|driver| driver.sees("Not now"));
    driver.click("Save, and rename there too");
    assert_eq!(first_enemies(), [&*old; 4]);
}

#[test]
fn a_declined_rename_touches_no_file_and_is_offered_again_on_saving() {
    let mut driver = with_three_levels();
    open_tour(&mut driver, &["One.ron"]);
    let two = driver.path("Two.ron");
    let (read, before) = (|| std::fs::read_to_string(&two).unwrap(), std::fs::read_to_string(&two).unwrap());
    rename_in_one(&mut driver);
    driver.click("Not now");
    assert!(driver.sees("shared.ron breaks 1 level") && read() == before);
    driver.press_with(Modifiers::COMMAND, Key::S);
    driver.wait_until(|driver| driver.sees("Not now"));
    driver.click("Save, and rename there too");
    assert!(read().contains("renamed") && read().contains("shared.ron"));
}

#[test]
fn a_deletion_in_a_shared_preset_names_the_levels_that_it_breaks() {
    let mut driver = with_three_levels();
    open_tour(&mut driver, &["One.ron"]);
    driver.click("Edit One");
    driver.click("Enemies");
    driver.app().workspace.edit("Delete", |level| ids::forget(level, Place::Enemy(0)));
    driver.wait_until(|driver| driver.sees("shared.ron breaks 1 level"));
    assert!(driver.sees("still used by Two.ron.") && !driver.sees("Not now"));
    driver.press_with(Modifiers::COMMAND, Key::Z);
    driver.wait_until(|driver| driver.sees("Shared preset shared.ron"));
}

#[test]
fn a_level_that_misses_its_target_is_marked() {
    let mut driver = with_three_levels();
    let mut level = small_level();
    (level.scale.hp, level.economy.lives) = (100.0, 1);
    level.targets.win_rates.push(WinRateTarget { bot: "average".into(), min: 0.5, max: 1.0 });
    store::save_level(&level, &driver.path("hard.ron")).unwrap();
    open_tour(&mut driver, &["hard.ron"]);
    driver.wait_until(|driver| driver.sees("too few wins"));
}

#[test]
fn a_missing_level_is_named_and_keeps_the_campaign_from_being_played() {
    let mut driver = with_three_levels();
    open_tour(&mut driver, &["One.ron", "gone.ron"]);
    assert!(driver.sees("the level “gone.ron” is missing"));
    driver.click("Play the campaign");
    assert!(driver.sees("The campaign cannot be played"));
}

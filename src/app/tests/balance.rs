//! The Balance view and the live strip.

use super::{Driver, small_level};
use crate::app::view::View;
use crate::level::{Level, LivesTarget, Route, WinRateTarget};
use crate::store::{self, personas};
use egui::vec2;

/// Two towers hold it with ease, and any leak loses it.
fn level() -> Level {
    let mut level = small_level();
    (level.economy.lives, level.economy.gold) = (1, 600);
    level
}

/// The Balance view with only `average` playing, a few games at a time.
fn in_balance(level: Level) -> Driver {
    let mut driver = Driver::with_level(level);
    for label in ["Balance", "novice", "expert"] {
        driver.click(label);
    }
    driver.fill("Games each", "40");
    driver
}

fn wait_for(driver: &mut Driver, text: &str) {
    driver.wait_until(|driver| driver.sees(text) && !driver.sees("Cancel"));
}

fn toughen(driver: &mut Driver) {
    driver.app().workspace.edit("Toughen", |level| level.scale.hp = 100.0);
    driver.settle();
}

#[test]
fn a_batch_shows_its_curves_shares_them_and_plays_a_game() {
    let mut driver = in_balance(level());
    wait_for(&mut driver, "40 games");
    assert!(driver.sees("100%") && driver.sees("Gold held plot") && driver.sees("Lives plot"));
    for (page, shown) in
        [("Pressure", "Headroom before a leak plot"), ("Tower use", "archer, "), ("Heatmaps", "Heatmap")]
    {
        driver.click(page);
        assert!(driver.sees(shown), "{page}");
    }
    let page = driver.path("report.html");
    driver.click("HTML");
    driver.choose_file(&page);
    assert!(std::fs::read_to_string(page).unwrap().contains("average won 100% of 40 games"));
    driver.click("Curves");
    driver.click("Median");
    driver.wait_until(|driver| driver.app().workspace.view() == View::Playtest);
}

#[test]
fn the_curves_follow_an_edit_and_a_long_batch_keeps_its_games_when_cancelled() {
    let mut driver = in_balance(level());
    wait_for(&mut driver, "40 games");
    toughen(&mut driver);
    driver.wait_until(|driver| !driver.sees("100%") && driver.sees("won (0% to") && driver.sees("before"));
    driver.fill("Games each", "900000000");
    driver.click("Cancel");
    assert!(driver.sees("Play the rest") && driver.sees("won (0% to"));
}

#[test]
fn a_large_fall_in_few_games_is_not_called_no_change() {
    let mut driver = in_balance(level());
    driver.fill("Games each", "6");
    driver.app().workspace.settings.live_balance = true;
    driver.click("Map");
    driver.wait_until(|driver| driver.sees("100%") && driver.sees("6 games") && !driver.sees("games…"));
    toughen(&mut driver);
    driver.wait_until(|driver| driver.sees("unsure") && !driver.sees("games…"));
    assert!(!driver.sees("no change"));
}

#[test]
fn balance_opens_on_the_games_that_the_strip_has_played() {
    let mut driver = in_balance(level());
    driver.app().workspace.settings.live_balance = true;
    wait_for(&mut driver, "40 games");
    driver.click("Map");
    driver.app().workspace.edit("Enrich", |level| level.economy.gold += 1);
    driver.wait_until(|driver| driver.sees("no change") && driver.sees("40 games") && !driver.sees("games…"));
    driver.click("Balance");
    assert!(driver.sees("40 games") && driver.sees("100%") && driver.sees("Gold held plot"));
}

#[test]
fn a_missed_target_says_whether_wins_or_lives_are_off() {
    let mut level = level();
    level.targets.win_rates.push(WinRateTarget { bot: "average".into(), min: 0.5, max: 1.0 });
    level.targets.lives.push(LivesTarget { bot: "average".into(), wave: 1, min: 0.0, max: 0.5 });
    wait_for(&mut in_balance(level), "too many lives");
}

#[test]
fn a_tooltip_does_not_stay_over_a_dialog() {
    let mut driver = in_balance(level());
    driver.find("Load").hover();
    driver.wait_until(|driver| driver.sees("Load a persona file"));
    driver.press_with(egui::Modifiers::COMMAND, egui::Key::O);
    assert!(driver.sees("Path") && !driver.sees("Load a persona file"));
}

#[test]
fn the_strip_follows_edits_tells_noise_from_change_and_says_why_it_cannot_play() {
    let mut driver = in_balance(level());
    driver.app().workspace.settings.live_balance = true;
    driver.click("Map");
    driver.wait_until(|driver| driver.sees("100%") && driver.sees("40 games") && !driver.sees("games…"));
    driver.app().workspace.edit("Enrich", |level| level.economy.gold += 1);
    wait_for(&mut driver, "no change");
    toughen(&mut driver);
    let fall = format!("{} 100", crate::ui::icons::ARROW_DOWN);
    driver.wait_until(|driver| driver.sees(&fall) && !driver.sees("games…"));
    // Names are no part of a game, so nothing is played again and the comparison stands.
    driver.app().workspace.edit("Rename", |it| (it.name, it.preset.towers[0].name) = ("A".into(), "B".into()));
    driver.settle();
    assert!(driver.sees(&fall) && !driver.sees("games…"));
    driver
        .app()
        .workspace
        .edit("Unroute", |level| level.routes = vec![Route { id: "main".into(), ..Route::default() }]);
    wait_for(&mut driver, "Cannot be played yet");
    driver.click("Switch off live balance");
    assert!(!driver.sees("Cannot be played yet"));
}

#[test]
fn a_pinned_version_is_compared_with_the_level() {
    let mut driver = in_balance(level());
    driver.click("Compare");
    driver.click("Pin it");
    toughen(&mut driver);
    driver.click("Compare with pinned");
    wait_for(&mut driver, "more than noise");
    assert!(driver.sees("scale.hp, 1, 100") && driver.sees("Win rate, 100%, 0%"));
}

#[test]
fn a_tuning_applies_as_one_undo_step() {
    let mut driver = in_balance(level());
    toughen(&mut driver);
    driver.click("Targets");
    driver.click("Add a win rate");
    driver.fill("Win rate 1 max", "100");
    driver.fill("Parameter 1 from", "1");
    driver.click("Tune");
    wait_for(&mut driver, "confirmed on fresh seeds");
    driver.click("Apply the changes");
    assert!(driver.level().scale.hp < 20.0 && driver.sees("Applied") && !driver.sees("now 0%"));
    driver.press_with(egui::Modifiers::COMMAND, egui::Key::Z);
    assert_eq!((driver.level().scale.hp, driver.level().targets.win_rates[0].max), (100.0, 1.0));
    assert!(driver.sees("Apply the changes"));
}

#[test]
fn a_drag_draws_a_lives_curve() {
    let mut driver = in_balance(small_level());
    driver.click("Targets");
    let plot = driver.find("Lives curve plot").rect().shrink(20.0);
    driver.drag(&[plot.left_top(), plot.left_top() + vec2(12.0, 0.0), plot.right_center()]);
    let lives = &driver.level().targets.lives;
    assert_eq!(lives.iter().map(|band| band.wave).collect::<Vec<_>>(), [1, 2]);
    assert!(lives[0].min > 15.0 && (lives[1].min..=lives[1].max).contains(&10.0), "{lives:?}");
}

#[test]
fn a_drag_draws_a_headroom_curve_and_stars_are_typed() {
    let mut driver = in_balance(small_level());
    for label in ["Targets", "Add a stars target", "Draw headroom"] {
        driver.click(label);
    }
    driver.fill("Stars 1 lives", "15");
    let plot = driver.find("Headroom curve plot").rect().shrink(20.0);
    driver.drag(&[plot.left_top(), plot.left_top() + vec2(12.0, 0.0), plot.right_bottom()]);
    let targets = &driver.level().targets;
    assert_eq!((targets.stars[0].lives, targets.headroom.len(), targets.lives.len()), (15, 2, 0));
    assert!(targets.headroom[0].min > 2.0 && targets.headroom[1].max < 2.0, "{targets:?}");
}

#[test]
fn a_quick_stroke_skips_no_wave() {
    let mut level = small_level();
    level.waves[0].repeat = 7;
    let mut driver = in_balance(level);
    driver.click("Targets");
    let plot = driver.find("Lives curve plot").rect().shrink(20.0);
    driver.drag(&[plot.left_top(), plot.right_bottom()]);
    let lives = &driver.level().targets.lives;
    assert_eq!(lives.iter().map(|band| band.wave).collect::<Vec<_>>(), [1, 2, 3, 4, 5, 6, 7, 8]);
    assert!(lives.is_sorted_by(|a, b| a.max > b.max), "{lives:?}");
}

#[test]
fn an_exported_report_is_of_the_level_as_it_is() {
    let mut driver = in_balance(level());
    wait_for(&mut driver, "40 games");
    driver.click("Targets");
    driver.click("Add a win rate");
    driver.click("Curves");
    assert!(driver.sees("too many wins"));
    toughen(&mut driver);
    driver.press_with(egui::Modifiers::COMMAND, egui::Key::E);
    driver.click("HTML balance report");
    driver.wait_until(|driver| driver.sees("Save the report"));
    let page = driver.path("report.html");
    driver.choose_file(&page);
    assert!(std::fs::read_to_string(page).unwrap().contains("average won 0% of 40 games"));
}

#[test]
fn a_parameter_is_found_by_a_few_words_and_swept() {
    let mut driver = in_balance(level());
    driver.click("Sweep");
    driver.click("First path");
    driver.enter("archer cost");
    driver.fill("Games at each", "5");
    driver.click("Run the sweep");
    wait_for(&mut driver, "towers.archer.cost, Player");
}

#[test]
fn a_finding_leads_to_its_row() {
    let walkthrough = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/walkthrough/mill-road.ron");
    let mut driver = in_balance(store::load_level(walkthrough.as_ref()).unwrap());
    driver.click("Audit");
    driver.fill("Seeds", "8");
    driver.click("Run the audit");
    wait_for(&mut driver, "Wall: wave 6");
    driver.click("Edit the wave");
    assert!(driver.sees("Wave row 4"));
}

#[test]
fn a_refusal_is_shown_until_the_level_changes() {
    let mut driver = in_balance(Level { routes: Vec::new(), ..level() });
    wait_for(&mut driver, "no route yet");
    driver.app().workspace.edit("Route", |edited| edited.routes = level().routes);
    driver.wait_until(|driver| !driver.sees("no route yet"));
}

#[test]
fn the_players_outlast_the_level() {
    let mut driver = in_balance(level());
    driver.click("New persona");
    driver.click("Done");
    driver.press_with(egui::Modifiers::COMMAND, egui::Key::N);
    driver.click("Balance");
    assert!(driver.sees("Traits of persona"));
}

#[test]
fn a_persona_is_edited_saved_and_loaded() {
    let mut driver = in_balance(level());
    let path = driver.path("hasty.ron");
    driver.click("New persona");
    driver.fill("Persona name", "hasty");
    driver.fill("Patience", "0.1");
    driver.click("Upgrades");
    driver.click("Save persona");
    driver.choose_file(&path);
    let saved = personas::load(&path).unwrap();
    assert_eq!((saved.name.as_str(), saved.patience, saved.never.len()), ("hasty", 0.1, 1));
    driver.click("Done");
    driver.click("Load");
    driver.choose_file(&path);
    assert!(driver.sees("Traits of hasty 2"));
}

#[test]
fn the_solvers_plan_is_saved_and_watched() {
    let mut driver = in_balance(level());
    let path = driver.path("win.ron");
    driver.click("Solve");
    driver.click("Search for a plan");
    driver.wait_until(|driver| driver.sees("Won with 1 of 1 lives"));
    driver.click("Save the plan");
    driver.choose_file(&path);
    assert!(!store::load_plan(&path).unwrap().steps.is_empty());
    driver.click("Watch the plan");
    assert_eq!(driver.app().workspace.view(), View::Playtest);
}

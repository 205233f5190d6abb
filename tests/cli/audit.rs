//! `audit`, on a sound level with one fault planted at a time.

use crate::balance::sound_with;
use serde_json::Value;

/// Each finding as `kind subject`.
fn findings(flags: &str) -> Vec<String> {
    let audit = sound_with("").json(&format!("audit sound.ron --runs 20 {flags}"));
    let name =
        |finding: &Value| format!("{} {}", finding["kind"].as_str().unwrap(), finding["subject"].as_str().unwrap());
    audit["findings"].as_array().unwrap().iter().map(name).collect()
}

#[track_caller]
fn finds(flags: &str, expected: &[&str]) {
    let found = findings(flags);
    assert!(expected.iter().all(|wanted| found.iter().any(|it| it == wanted)), "{flags} gave {found:?}");
    // One fault may leave some tower with no job, but it makes no other tower dominant, and no other wave a wall.
    let is_accusation = |it: &&String| ["dominant", "wall"].iter().any(|kind| it.starts_with(kind));
    assert!(found.iter().filter(is_accusation).all(|it| expected.contains(&it.as_str())), "{flags} gave {found:?}");
}

#[test]
fn a_sound_level_gets_no_alarm() {
    // Tar and pot are strong only together, which the bot does not find out.
    assert_eq!(findings("--ban tar --ban pot"), [""; 0]);
}

#[test]
fn the_audit_finds_a_dominant_tower_that_cannot_hit_flyers() {
    // With tar, the pot is a match for it.
    finds("--set towers.gun.stats.damage=42 --ban tar", &["dominant gun"]);
}

#[test]
fn the_answer_to_armor_is_needed_and_not_dominant() {
    let heavy_gun = "--set towers.gun.stats.damage=48 --set towers.gun.stats.fire_rate=0.3";
    finds(&format!("{heavy_gun} --set enemies.orc.armor=9 --ban pot"), &[]);
}

#[test]
fn the_audit_finds_useless_towers_of_each_sort() {
    finds("--set towers.pot.stats.damage=1.5 --set towers.mill.stats.wave_income=2", &["useless pot", "useless mill"]);
}

#[test]
fn the_audit_finds_a_wall() {
    finds("--set waves.3.scale.hp=4", &["wall 5"]);
}

#[test]
fn the_audit_finds_a_wall_that_is_repeated_to_the_end() {
    finds("--set waves.4.repeat=5 --set waves.4.scale.hp=5", &["wall 6"]);
}

#[test]
fn a_level_that_is_hard_throughout_has_no_wall() {
    finds("--set scale.hp=3", &[]);
}

#[test]
fn the_audit_finds_a_dead_wave_and_a_bad_upgrade() {
    finds(
        "--set waves.3.scale.hp=0.05 --set towers.bow.upgrades.tips.add.damage=0.2",
        &["dead_wave 5", "bad_upgrade bow.tips"],
    );
}

#[test]
fn the_audit_finds_faults_of_the_whole_level() {
    assert!(findings("--set economy.lives=500").contains(&"idle_wins level".into()));
    let no_bats = "--set waves.2.groups.2.count=0 --set waves.4.groups.2.count=0";
    assert!(findings(&format!("--set scale.bounty=200 {no_bats}")).contains(&"snowball level".into()));
    assert!(findings("--set scale.bounty=0 --set waves.1.bonus=0 --ban mill").contains(&"starved level".into()));
}

#[test]
fn of_three_like_towers_one_with_much_more_damage_is_dominant() {
    let stats = ["cost=100", "stats.range=2.6", "stats.fire_rate=1.2", "stats.damage=10", "stats.splash=0"];
    let like = ["gun", "pot"].map(|tower| stats.map(|stat| format!("--set towers.{tower}.{stat}")).join(" ")).join(" ");
    let no_bats = "--set waves.2.groups.2.count=0 --set waves.4.groups.2.count=0 --ban flak --ban bow.tips --ban mill";
    finds(&format!("{like} {no_bats} --set towers.pot.stats.damage=16"), &["dominant pot"]);
}

#[test]
fn an_upgrade_that_nobody_buys_is_given_a_price_that_sells() {
    let sandbox = sound_with("");
    let audit = sandbox.json("audit sound.ron --runs 16 --set towers.bow.upgrades.tips.cost=500");
    let finding = audit["findings"].as_array().unwrap().iter().find(|it| it["subject"] == "bow.tips").unwrap();
    let price = finding["text"].as_str().unwrap().split("At ").nth(1).unwrap().split(' ').next().unwrap();
    let cheaper = findings(&format!("--set towers.bow.upgrades.tips.cost={price}"));
    assert!(finding["kind"] == "bad_upgrade" && !cheaper.contains(&"bad_upgrade bow.tips".into()), "{finding}");
}

#[test]
fn a_hero_or_ability_that_carries_the_level_is_dominant_and_an_unused_one_useless() {
    let sandbox = sound_with(r#"heroes: [(ally: "knight", at: (5, 3))],"#);
    let powers = r#"allies: [(id: "knight", name: "Sir Big", stats: {"damage": 3, "range": 4, "fire_rate": 2})],
        abilities: [(id: "storm", cooldown: 8, whole_map: true, damage: 1), (id: "dud", cooldown: 9, cost: 90000, radius: 1, damage: 1)],
        enemies: ["#;
    sandbox.write(
        "sound.ron",
        &sandbox.read("sound.ron").replace("enemies: [", powers).replace("version: 1", "version: 2"),
    );
    let audit = |flags: &str| sandbox.run(&format!("audit sound.ron --runs 12 {flags}"), 0);
    let (by_storm, told) = audit("--set abilities.storm.damage=150");
    assert!(by_storm.contains("Dominant ability: storm") && !by_storm.contains("Dominant hero"), "{by_storm}");
    // The mill is never built here, and the bot's luck in practising without it must not count for it.
    assert!(!by_storm.contains("mill is needed"), "{by_storm}");
    assert!(by_storm.contains("Useless ability: dud") && told.contains("Found in Sound. Dominant ability"), "{told}");
    let by_hero = audit("--set allies.knight.stats.damage=100").0;
    assert!(by_hero.contains("Dominant hero: Sir Big") && !by_hero.contains("Dominant ability"), "{by_hero}");
}

#[test]
fn a_tower_that_a_bot_is_better_off_without_is_a_trap() {
    let sandbox = sound_with("");
    sandbox.write("fan.ron", r#"(version: 2, noise: 0, variety: 0, practice: 0, favourites: ["gun"])"#);
    let report =
        sandbox.ok("audit sound.ron --bot fan.ron --runs 24 --ban pot --ban tar --set towers.gun.stats.damage=10");
    assert!(report.contains("Better banned: gun"), "{report}");
}

//! `simulate`, `compare`, `sweep`, `audit`, `tune` and `verify`.

use crate::sandbox::{Sandbox, in_project};
use serde_json::{Value, json};

/// Holds `sound.ron`, with these fields added.
fn sound_with(fields: &str) -> Sandbox {
    let (sandbox, text) = (Sandbox::new(), in_project("tests/fixtures/balance/sound.ron"));
    sandbox.write("sound.ron", &text.replace("    growth:", &format!("    {fields}\n    growth:")));
    sandbox
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

/// Each finding as `kind subject`.
fn findings(flags: &str) -> Vec<String> {
    let audit = sound_with("").json(&format!("audit sound.ron --runs 12 {flags}"));
    let name =
        |finding: &Value| format!("{} {}", finding["kind"].as_str().unwrap(), finding["subject"].as_str().unwrap());
    audit["findings"].as_array().unwrap().iter().map(name).collect()
}

#[track_caller]
fn finds(flags: &str, expected: &[&str]) {
    let found = findings(flags);
    assert!(expected.iter().all(|wanted| found.iter().any(|it| it == wanted)), "{flags} gave {found:?}");
    let is_accusation = |it: &&String| ["dominant", "useless", "wall"].iter().any(|kind| it.starts_with(kind));
    assert!(found.iter().filter(is_accusation).all(|it| expected.contains(&it.as_str())), "{flags} gave {found:?}");
}

#[test]
fn a_sound_level_gets_no_alarm() {
    assert_eq!(findings(""), [""; 0]);
}

#[test]
fn the_audit_finds_a_dominant_tower_that_cannot_hit_flyers() {
    finds("--set towers.gun.stats.damage=42", &["dominant gun"]);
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
    // With one wave gone, the tar is no longer worth its usual price.
    finds(
        "--set waves.3.scale.hp=0.05 --set towers.bow.upgrades.tips.add.damage=0.2 --set towers.tar.cost=60",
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
fn a_report_is_the_same_bytes_on_any_number_of_threads() {
    let sandbox = sound_with("");
    let on = |threads| {
        sandbox.ok(&format!("simulate sound.ron --bot novice --runs 40 --details --json --threads {threads}"))
    };
    assert_eq!(on(1), on(3));
}

#[test]
fn one_game_of_a_batch_can_be_repeated_and_saved_as_a_plan() {
    let sandbox = sound_with("");
    let batch = &sandbox.json("simulate sound.ron --runs 20 --seed 500 --save-plan median.ron")["results"][0];
    let again =
        &sandbox.json(&format!("simulate sound.ron --runs 1 --seed {}", batch["seeds"]["median"]))["results"][0];
    let replay = &sandbox.json("simulate sound.ron --runs 1 --plan median.ron")["results"][0];
    assert_eq!(
        (&replay["player"], &replay["waves"], &replay["shots"]),
        (&json!("plan"), &again["waves"], &again["shots"])
    );
}

#[test]
fn bad_flags_are_named() {
    let sandbox = sound_with("");
    sandbox.write("astray.ron", r#"(version: 1, steps: [(action: Build(tower: "bow", at: (0, 1)))])"#);
    sandbox.says("simulate sound.ron --plan astray.ron --runs 2", 0, "Step 1 was skipped in 2 games");
    sandbox.says("simulate sound.ron --bot averag", 2, "did you mean `average`");
    sandbox.says("simulate sound.ron --ban bwo", 1, "did you mean `bow`");
    sandbox.says("simulate sound.ron --set scale.hp=nan", 2, "not a number");
    sandbox.says("simulate sound.ron --csv sound.ron", 1, "is an input");
    sandbox.says("sweep sound.ron --vary economy.lives=0..5:3", 1, "must be at least 1");
    sandbox.says("tune sound.ron --vary scale.hp=1..2 --out t.ron", 1, "stores no targets");
}

#[test]
fn a_level_compared_with_itself_has_not_changed_and_a_harder_one_has() {
    let sandbox = sound_with("");
    let same = sandbox.json("compare sound.ron sound.ron --runs 30");
    assert_eq!((&same["changed"], &same["changes"]), (&json!(false), &json!([])));
    sandbox.write("hard.ron", &sandbox.read("sound.ron").replace("hp: 60", "hp: 300"));
    let harder = sandbox.json("compare sound.ron hard.ron --runs 30 --set scale.hp=0.7");
    assert_eq!(harder["changes"], json!([{"path": "enemies.orc.hp", "before": "60", "after": "300"}]));
    assert_eq!(harder["results"][0]["win_rate"]["significant"], true);
    assert!(number(&harder["results"][0]["win_rate"]["change"]["high"]) < 0.0);
}

#[test]
fn a_sweep_plays_each_pair_and_rounds_whole_numbers() {
    let sandbox = sound_with("");
    let sweep =
        sandbox.json("sweep sound.ron --vary scale.hp=0.1..9:2 --vary economy.gold=300..301:5 --runs 6 --csv s.csv");
    let points = sweep["points"].as_array().unwrap();
    assert_eq!(points[1]["values"], json!({"scale.hp": 0.1, "economy.gold": 301.0}));
    assert_eq!(
        points.iter().map(|point| number(&point["results"][0]["win_rate"])).collect::<Vec<_>>(),
        [1.0, 1.0, 0.0, 0.0]
    );
    assert_eq!(sandbox.read("s.csv").lines().count(), 5);
}

#[test]
fn growth_outranks_a_number_that_nobody_meets() {
    let ranking = sound_with("").json("sweep sound.ron --rank economy.refund growth.hp --runs 40");
    let parameters = &ranking["rankings"][0]["parameters"];
    assert_eq!((&parameters[0]["path"], &parameters[0]["significant"]), (&json!("growth.hp"), &json!(true)));
    assert_eq!(parameters[1]["significant"], false);
}

#[test]
fn a_tuned_win_rate_holds_on_other_seeds() {
    let sandbox = sound_with("");
    sandbox.ok("tune sound.ron --vary scale.hp=0.2..6 --win-rate 0.6 --out tuned.ron");
    let rate = number(&sandbox.json("simulate tuned.ron --seed 900000 --runs 600")["results"][0]["win_rate"]);
    assert!((rate - 0.6).abs() <= 0.08, "{rate}");
    sandbox.says("tune sound.ron --vary scale.hp=20..30 --win-rate 0.6 --runs 50 --out no.ron", 1, "nearest");
    assert!(!sandbox.path("no.ron").exists());
}

#[test]
fn waves_are_tuned_to_a_lives_curve_which_then_verifies() {
    let sandbox = sound_with("targets: (lives: [(wave: 3, min: 10, max: 12), (wave: 5, min: 5, max: 8)]),");
    sandbox.says("verify sound.ron --runs 100 --set scale.hp=0.5", 1, "MISSED, too high");
    sandbox.ok("tune sound.ron --vary waves.*.scale.hp=0.2..9 --set scale.hp=0.5 --runs 400 --out tuned.ron");
    sandbox.says("verify tuned.ron --runs 200 --seed 7000", 0, "Every target is met");
}

#[test]
fn only_a_tower_that_is_missed_is_needed() {
    let sandbox = sound_with(r#"targets: (needed: ["flak", "pot"]),"#);
    let (out, _) = sandbox.run("verify sound.ron --runs 80 --set towers.pot.stats.damage=1 --json", 1);
    let targets = &serde_json::from_str::<Value>(&out).unwrap()["levels"][0]["targets"];
    assert_eq!((&targets[0]["met"], &targets[1]["met"]), (&json!(true), &json!(false)));
}

#[test]
fn a_campaign_is_played_level_by_level() {
    let sandbox = sound_with("targets: (win_rates: [(bot: \"idle\", min: 0.5)]),");
    sandbox.write("tour.ron", r#"(version: 1, name: "Tour", levels: ["level.ron", "sound.ron"])"#);
    assert_eq!(sandbox.json("simulate tour.ron --runs 4")["levels"][1]["level"], "Sound");
    sandbox.says("verify tour.ron --runs 4", 1, "MISSED, too low");
}

#[test]
fn a_web_page_stands_alone_and_keeps_names_as_text() {
    let sandbox = sound_with("");
    sandbox.write(
        "sound.ron",
        &sandbox.read("sound.ron").replace("\"Sound\"", "\"<script>\"").replace("\"orc\"", "\"<img>\""),
    );
    sandbox.ok("simulate sound.ron --bot idle --bot novice --runs 8 --html page.html");
    let page = sandbox.read("page.html");
    assert!(page.contains("&lt;script&gt;") && page.contains("&lt;img&gt;") && page.contains("<polyline"));
    assert!(["<script", "<img", "http", "NaN"].iter().all(|text| !page.contains(text)));
}

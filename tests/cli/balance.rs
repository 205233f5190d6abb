//! `simulate`, `compare`, `sweep` and `verify`.

use crate::sandbox::{Sandbox, in_project};
use serde_json::{Value, json};

/// Holds `sound.ron`, with these fields added.
pub fn sound_with(fields: &str) -> Sandbox {
    let (sandbox, text) = (Sandbox::new(), in_project("tests/fixtures/balance/sound.ron"));
    sandbox.write("sound.ron", &text.replace("    growth:", &format!("    {fields}\n    growth:")));
    sandbox
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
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

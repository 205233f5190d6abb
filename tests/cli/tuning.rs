//! `tune`.

use crate::balance::{number, sound_with};
use serde_json::{Value, json};

#[test]
fn a_tuned_win_rate_holds_on_other_seeds() {
    let sandbox = sound_with("");
    sandbox.ok("tune sound.ron --vary scale.hp=0.2..6 --win-rate 0.6 --out tuned.ron");
    let rate = number(&sandbox.json("simulate tuned.ron --seed 900000 --runs 2000")["results"][0]["win_rate"]);
    assert!((rate - 0.6).abs() <= 0.04, "{rate}");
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

fn changes(tuning: &Value) -> impl Iterator<Item = (&str, f64)> {
    tuning["changes"].as_array().unwrap().iter().map(|it| (it["path"].as_str().unwrap(), number(&it["after"])))
}

#[test]
fn a_fit_changes_only_what_it_is_allowed_to_and_guts_no_wave() {
    let sandbox = sound_with("targets: (win_rates: [(min: 0.2, max: 0.45)]),");
    sandbox.ok("tune sound.ron --vary scale.hp=0.1..9 --win-rate 0.75 --runs 200 --nearest --out sound.ron");
    for (fit, fields) in [("hp", &["hp"][..]), ("bounties", &["bounty"]), ("gold", &["gold", "bonus"])] {
        let tuning = sandbox.json(&format!("tune sound.ron --fit {fit} --runs 200 --out tuned.ron"));
        assert!(changes(&tuning).count() > 0, "{tuning}");
        assert!(changes(&tuning).all(|(path, _)| fields.iter().any(|field| path.ends_with(field))), "{tuning}");
        assert!(fit != "hp" || changes(&tuning).all(|(_, hp)| (0.9..1.6).contains(&hp)), "{tuning}");
    }
}

#[test]
fn waves_are_fitted_to_a_headroom_curve_and_gold_to_stars() {
    let sandbox = sound_with("targets: (headroom: [(wave: 4, min: 2.4, max: 3.4), (wave: 5, min: 1.1, max: 1.6)]),");
    sandbox.write("sound.ron", &sandbox.read("sound.ron").replace("version: 1", "version: 2"));
    sandbox.ok("tune sound.ron --fit hp --runs 300 --out tuned.ron");
    sandbox.says("verify tuned.ron --runs 400 --seed 7000", 0, "Headroom of wave 4");

    let sandbox = sound_with("targets: (stars: [(lives: 11, min: 0.6, max: 0.85)]),");
    sandbox.write("sound.ron", &sandbox.read("sound.ron").replace("version: 1", "version: 2"));
    sandbox.ok("tune sound.ron --vary economy.gold=100..3000 --runs 300 --out tuned.ron");
    let ends = &sandbox.json("simulate tuned.ron --runs 400 --seed 7000")["results"][0]["final_lives"];
    let kept: f64 =
        ends.as_array().unwrap().iter().filter(|end| number(&end[0]) >= 11.0).map(|end| number(&end[1])).sum();
    assert!((0.6..=0.85).contains(&(kept / 400.0)) && sandbox.read("tuned.ron").contains("version: 2"), "{ends}");
}

#[test]
fn a_target_that_cannot_be_met_does_not_wreck_the_waves() {
    let sandbox = sound_with(r#"targets: (win_rates: [(min: 0.5, max: 0.8), (bot: "novice", min: 0.9)]),"#);
    let (out, _) = sandbox.run("tune sound.ron --fit hp --runs 100 --out no.ron --json", 1);
    let tuning: Value = serde_json::from_str(&out).unwrap();
    let factors: Vec<_> = changes(&tuning).map(|change| change.1).collect();
    assert!(factors.windows(2).all(|pair| (0.6..1.6).contains(&(pair[0] / pair[1]))), "{tuning}");
    assert!(tuning["conflict"].is_object(), "{tuning}");
}

#[test]
fn targets_that_conflict_are_named() {
    let sandbox = sound_with(r#"targets: (win_rates: [(min: 0.1, max: 0.3), (bot: "novice", min: 0.8)]),"#);
    let (out, _) = sandbox.run("tune sound.ron --vary scale.hp=0.1..9 --runs 200 --out no.ron --json", 1);
    let tuning: Value = serde_json::from_str(&out).unwrap();
    assert_eq!(tuning["conflict"], json!({"want_easier": [1], "want_harder": [0]}));
}

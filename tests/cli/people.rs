//! `playtests`, with games that a bot played in people's place.

use crate::sandbox::{Sandbox, in_project};

/// Holds `sound.ron`, and in `sound.playtests` that many games of the novice as plans.
pub fn with_games(games: u64) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("sound.ron", &in_project("tests/fixtures/balance/sound.ron"));
    for seed in 1..=games {
        sandbox.ok(&format!(
            "simulate sound.ron --bot novice --runs 1 --seed {seed} --save-plan sound.playtests/{seed}.ron"
        ));
    }
    sandbox
}

#[test]
fn plans_are_reported_first_as_the_games_that_they_were_and_bad_files_stop_nothing() {
    let sandbox = with_games(4);
    sandbox.write("sound.playtests/again.ron", &sandbox.read("sound.playtests/1.ron"));
    sandbox.write("sound.playtests/cut.ron", &sandbox.read("sound.playtests/2.ron")[..100]);
    let report = sandbox.json("playtests sound.ron sound.playtests plan.ron persona.ron gone.txt --runs 4");
    let [people, novice, average] = &report["results"].as_array().unwrap()[..] else { panic!("{report:#}") };
    assert_eq!([people, novice, average].map(|it| it["player"].as_str().unwrap()), ["people", "novice", "average"]);
    for key in ["runs", "win_rate_ci", "gold", "waves"] {
        assert_eq!(people[key], novice[key]);
    }
    let skipped = report["skipped"].as_array().unwrap();
    let expected = [
        ("again", "repeats"),
        ("cut", "line"),
        ("plan", "not for this level"),
        ("persona", "persona"),
        ("gone", "no such file"),
    ];
    assert_eq!(skipped.len(), expected.len());
    for (skip, (file, reason)) in skipped.iter().zip(expected) {
        assert!(
            skip["file"].as_str().unwrap().contains(file) && skip["reason"].as_str().unwrap().contains(reason),
            "{skip}"
        );
    }
    sandbox.ok("playtests sound.ron --runs 2 --html people.html");
    assert!(sandbox.read("people.html").contains("Where they lost or gave up"));
    sandbox.says("playtests sound.ron persona.ron", 1, "not a recording");
    sandbox.says("playtests level.ron", 1, "no folder level.playtests");
    sandbox.says("playtests sound.ron --csv sound.playtests/1.ron", 1, "is an input");
}

#[test]
fn a_recording_of_the_first_release_of_its_format_replays_and_its_words_stay_text() {
    let sandbox = Sandbox::new();
    sandbox.write("games.jsonl", &in_project("tests/fixtures/v2/recordings.jsonl"));
    sandbox.write("level.ron", &sandbox.read("level.ron").replacen("version: 1,", "version: 2, playtests: \".\",", 1));
    let text = sandbox.ok("playtests level.ron --runs 2 --html out/a.html --csv out/a.csv");
    assert!(text.contains("recorded by bots, not by people") && text.contains("<script>"), "{text}");
    sandbox.says("simulate level.ron --bot novice --runs 1 --events games.jsonl", 1, "holds recorded games");
    sandbox.write("cut.jsonl", &sandbox.read("games.jsonl")[50..]);
    let skipped = &sandbox.json("playtests level.ron cut.jsonl --runs 2")["skipped"];
    assert!(skipped[0]["reason"].as_str().unwrap().contains("beginning is missing"), "{skipped}");
    let page = sandbox.read("out/a.html");
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script"));
    assert!(sandbox.read("out/a.csv").lines().nth(1).unwrap().starts_with("recorded bots,2,"));
}

#[test]
fn a_fitted_persona_serves_in_targets_and_tuning() {
    let sandbox = with_games(5);
    let text = sandbox.ok("playtests sound.ron --runs 2 --fit friends.ron");
    assert!(text.contains("too few games to tell") && text.contains("tested on bots' games alone"), "{text}");
    let aimed = "targets: (win_rates: [(bot: \"friends\", min: 0.3, max: 0.8)]), waves:";
    sandbox.write("sound.ron", &sandbox.read("sound.ron").replace("waves:", aimed));
    sandbox.ok("tune sound.ron --vary scale.hp=0.1..3 --runs 100 --out tuned.ron");
    sandbox.says("verify tuned.ron --runs 100", 0, "friends");
}

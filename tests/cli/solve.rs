//! `towerlab solve`

use crate::sandbox::Sandbox;

/// A slot for one tower. The cheap one deals 40 to the enemy as it passes, and the dear one 400.
const DUEL: &str = r#"(version: 1, economy: (gold: 100, lives: 1, selling: false), tiles: ["====", ".###"],
    preset: Inline((enemies: [(id: "e", hp: 30, speed: 1)], towers: [
        (id: "cheap", cost: 10, stats: {"damage": 10, "range": 9, "fire_rate": 1}),
        (id: "dear", cost: 90, stats: {"damage": 100, "range": 9, "fire_rate": 1})])),
    routes: [(id: "r", points: [(0, 0), (3.5, 0)])], waves: [(groups: [(enemy: "e")])])"#;

fn duel() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("duel.ron", DUEL);
    sandbox
}

#[test]
fn its_plan_wins() {
    let sandbox = duel();
    sandbox.says("solve duel.ron --out won.ron", 0, "Won with 1 of 1 lives");
    assert_eq!(sandbox.json("simulate duel.ron --plan won.ron --runs 1")["results"][0]["wins"], 1);
}

#[test]
fn it_finds_the_cheapest_win_and_the_highest_hp() {
    let sandbox = duel();
    assert_eq!(sandbox.json("solve duel.ron --out won.ron --cheapest --seconds 1")["spent"], 10);
    let highest = sandbox.json("solve duel.ron --out won.ron --highest-hp --seconds 1")["scale_hp"].as_f64().unwrap();
    assert!((12.9..=400.0 / 30.0).contains(&highest), "{highest}");
    let replay = format!("simulate duel.ron --plan won.ron --runs 1 --set scale.hp={highest}");
    assert_eq!(sandbox.json(&replay)["results"][0]["wins"], 1);
}

#[test]
fn finding_nothing_is_not_called_impossible() {
    let sandbox = duel();
    sandbox.says("solve duel.ron --out none.ron --seconds 0.2 --set scale.hp=20", 1, "There may still be one");
    assert!(!sandbox.path("none.ron").exists());
    sandbox.says("solve duel.ron --out duel.ron", 1, "is an input");
}

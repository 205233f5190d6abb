//! Fights that nobody can win, and the limits in play.

use super::trace::{BUILD, BUILD_BY_ROAD, dummy, tower, yard};
use super::{ROAD, Sketch};
use crate::sim::Outcome;

const HOUR: u64 = 3600 * 60;

/// The tick in which the game stalls, if it does within two hours.
fn stalls_in(sketch: Sketch, steps: &[&str]) -> Option<u64> {
    let game = sketch.follow(steps, 2 * HOUR).0;
    (game.outcome() == Some(Outcome::Stalled)).then(|| game.tick() - 1)
}

#[test]
fn a_stand_off_stalls_an_hour_after_the_last_enemy_appeared() {
    let sketch = Sketch {
        enemies: r#"(id: "e", hp: 30, speed: 1, regen: 5, stats: {"damage": 5, "fire_rate": 1})"#,
        preset: r#"allies: [(id: "hero", stats: {"hp": 9, "armor": 5, "sight": 1, "damage": 5, "fire_rate": 1})]"#,
        waves: r#"(countdown: 1, groups: [(enemy: "e")])"#,
        level: r#"heroes: [(ally: "hero", at: (3, 0))]"#,
        ..ROAD
    };
    assert_eq!(stalls_in(sketch, &[]), Some(60 + HOUR));
}

#[test]
fn only_spawns_that_can_run_out_put_a_stall_off() {
    // The queen cannot be hurt, and needs over three hours for the road. Each mite dies in the tick after it appears.
    let sketch = Sketch {
        towers: tower("", r#""damage": 1, "range": 50, "fire_rate": 1"#),
        enemies: r#"(id: "e", hp: 1, speed: 0.001, takes: {"t": 0}, skills: ["brood"]), (id: "mite", hp: 1, speed: 1)"#,
        ..ROAD
    };
    for (uses, last_change) in [(0, 0), (2, 3601)] {
        let skill =
            format!(r#"id: "brood", on: Itself, cooldown: 60, spawn: [(enemy: "mite")], stats: {{"uses": {uses}}}"#);
        let sketch = Sketch { preset: format!("skills: [({skill})]").leak(), ..sketch };
        assert_eq!(stalls_in(sketch, &[BUILD_BY_ROAD]), Some(last_change + HOUR));
        if uses == 0 {
            assert_eq!(sketch.play(&[]).outcome(), Some(Outcome::Lost));
        }
    }
}

#[test]
fn too_many_allies_stall() {
    let preset = r#"allies: [(id: "a")], abilities: [(id: "call", cooldown: 1, ally: "a", troops: 50)]"#;
    // Forty calls bring just the 2,000 that are allowed.
    let sketch = Sketch { preset, ..yard("", &[("e", 5.0, 4.0)]) };
    assert_eq!(stalls_in(sketch, &[r#"Use(ability: "call", at: (1, 1))"#; 41]), Some(40 * 60));
}

#[test]
fn too_many_shots_in_flight_stall() {
    let stats = r#""range": 9, "fire_rate": 60, "flight_time": 99, "extra_shots": 49, "extra_targets": 19"#;
    // 1,000 shots a tick make just the 100,000 that are allowed in ticks 0 to 99.
    let sketch = Sketch { towers: tower("flight: Lobbed,", stats), ..yard("", &[("e", 5.0, 4.0); 20]) };
    assert_eq!(stalls_in(sketch, &[BUILD]), Some(100));
}

#[test]
fn too_many_kills_by_overflow_stall() {
    // 500 + 500² kills in one strike.
    let parent = |id, child| dummy(id, 1, &format!(r#"overflow: true, children: [(enemy: "{child}", count: 500)]"#));
    let yard = yard(&(parent("a", "b") + &parent("b", "c") + &dummy("c", 1, "")), &[("a", 5.0, 4.0)]);
    let towers = tower("", r#""damage": 9, "range": 9, "fire_rate": 1"#);
    assert_eq!(stalls_in(Sketch { towers, ..yard }, &[BUILD]), Some(0));
}

//! Shares of hp, pushes, evasion and overflow.

use super::trace::{BUILD, dummy, tower, when, yard};
use super::{ROAD, Sketch};
use crate::sim::Event;

#[test]
fn a_share_of_hp_is_added_unscaled_and_effects_count_from_the_next_strike() {
    let stats = r#""damage": 10, "damage_share": 0.1, "crit_chance": 1, "crit_bonus": 1, "range": 9, "fire_rate": 1"#;
    let sketch = Sketch {
        towers: tower(r#"inflicts: {"hex": 1},"#, stats),
        preset: r#"effects: [(id: "hex", time: 9, stacks: 2, add: {"armor": -3}, multiply: {"taken": 2})]"#,
        ..yard(&dummy("a", 200, r#"armor: 5, takes: {"t": 0.5}"#), &[("a", 5.0, 4.0)])
    };
    // 2 × 10 + 20 = 40 each time: (40 − 5) × 0.5, then (40 − 2) × 0.5 × 2, then (40 − 0) × 0.5 × 4.
    assert_eq!(sketch.trace(&[BUILD], 121).dealt(), [(0, 17.5), (60, 38.0), (120, 80.0)]);
}

#[test]
fn a_push_goes_back_along_waypoints_as_far_as_the_spawn() {
    let maze = r#"tiles: ["=====", "....."], routes: [(id: "r", mode: Pathfind, points: [(0, 0), (4, 0)])]"#;
    let heavy = r#"(id: "e", hp: 30, speed: 1, takes_effects: {"push": 0.25})"#;
    let besieger = r#"(id: "e", hp: 30, speed: 9, siege: 99)"#;
    // The shot finds the enemy at x = 3, or the besieger at its goal.
    for (push, sketch, x) in [
        (2, ROAD, 1.0),
        (5, ROAD, 0.0),
        (2, Sketch { enemies: heavy, ..ROAD }, 2.5),
        (2, Sketch { map: maze, ..ROAD }, 3.0),
        (2, Sketch { enemies: besieger, ..ROAD }, 12.0),
    ] {
        let towers = tower("", &format!(r#""range": 50, "fire_rate": 1, "push": {push}"#));
        assert_eq!(Sketch { towers, ..sketch }.trace(&[r#"179@Build(tower: "t", at: (0, 1))"#], 180).xs(), [x]);
    }
}

#[test]
fn splash_and_chain_go_out_from_before_the_push() {
    let waves = r#"(countdown: 0, groups: [(enemy: "e", count: 2)])"#;
    // They stand at x = 3 and x = 2, and the first is pushed to 0.
    for spread in [r#""splash": 1"#, r#""chain": 1, "chain_range": 1"#] {
        let towers = tower("", &format!(r#""damage": 10, "range": 50, "fire_rate": 1, "push": 3, {spread}"#));
        let trace = Sketch { towers, waves, ..ROAD }.trace(&[r#"179@Build(tower: "t", at: (0, 1))"#], 180);
        assert_eq!(trace.hps(), [20.0, 20.0], "{spread}");
    }
}

#[test]
fn an_evaded_shot_goes_on_and_an_ability_cannot_be_evaded() {
    let sketch = Sketch {
        towers: tower("", r#""damage": 10, "range": 9, "fire_rate": 1, "chain": 1, "chain_range": 1"#),
        preset: r#"abilities: [(id: "hit", cooldown: 9, whole_map: true, damage: 1)]"#,
        ..yard(&dummy("eel", 100, "evasion: 1"), &[("eel", 5.0, 4.0), ("e", 6.0, 4.0)])
    };
    assert_eq!(sketch.trace(&[BUILD, r#"1@Use(ability: "hit")"#], 2).hps(), [99.0, 89.0]);
}

#[test]
fn evasion_and_inflicts_keep_to_their_chances() {
    let sketch = Sketch {
        towers: tower(r#"inflicts: {"mark": 0.2},"#, r#""range": 9, "fire_rate": 60"#),
        preset: r#"effects: [(id: "mark", time: 1)]"#,
        ..yard(&dummy("eel", 1, "evasion: 0.25"), &[("eel", 5.0, 4.0)])
    };
    // Of 1,200 shots 900 strike and 180 mark, give or take four deviations.
    let trace = sketch.trace(&[BUILD], 1200);
    let (strikes, marks) = (trace.strikes().len(), when!(trace, Event::Inflicted { .. }).len());
    assert!(strikes.abs_diff(900) <= 60 && marks.abs_diff(180) <= 50, "{strikes} {marks}");
}

#[test]
fn overflow_goes_down_the_family_whatever_the_armor() {
    let family = |passes_on: bool| {
        let middle = format!(r#"armor: 99, bounty: 2, overflow: {passes_on}, children: [(enemy: "small")]"#);
        let top = r#"bounty: 1, overflow: true, children: [(enemy: "middle", count: 2), (enemy: "ghost")]"#;
        let rows = [("top", 10, top), ("middle", 10, &middle), ("small", 5, ""), ("ghost", 7, "hidden: true")];
        yard(&rows.map(|(id, hp, fields)| dummy(id, hp, fields)).concat(), &[("top", 5.0, 4.0)])
    };
    // 24 leaves 14 for each middle one, and they leave 4. The tower cannot see the ghost.
    let towers = tower("", r#""damage": 24, "range": 9, "fire_rate": 1"#);
    let trace = Sketch { towers, ..family(true) }.trace(&[BUILD], 1);
    assert_eq!((trace.hps(), trace.game.tally().kills, trace.game.gold()), (vec![1.0, 1.0, 7.0], 3, 205));
    assert_eq!(Sketch { towers, ..family(false) }.trace(&[BUILD], 1).hps(), [5.0, 5.0, 7.0]);
    let towers = tower("", r#""burn": 6000, "burn_time": 1, "range": 9, "fire_rate": 1"#);
    assert_eq!(Sketch { towers, ..family(true) }.trace(&[BUILD], 2).hps(), [10.0, 10.0, 7.0]);
}

//! Whom an attack picks, and what staying on one target brings.

use super::trace::{BUILD, BUILD_BY_ROAD, dummy, tower, yard};
use super::{ROAD, Sketch};

const GUN: &str = r#""damage": 1, "range": 50, "fire_rate": 1"#;

#[test]
fn healthiest_goes_by_present_hp_and_fastest_by_unslowed_speed() {
    // The hit leaves 50, 30 and 60 hp, and slows the fastest to a crawl.
    let sketch = Sketch {
        enemies: r#"(id: "a", hp: 90, speed: 1, takes: {"hit": 2}), (id: "b", hp: 50, speed: 3),
            (id: "c", hp: 80, speed: 2, takes_effects: {"slow": 0})"#,
        preset: r#"abilities: [(id: "hit", cooldown: 9, whole_map: true, damage: 20, slow: 0.9, slow_time: 9)]"#,
        waves: r#"(countdown: 0, groups: [(enemy: "a"), (enemy: "b"), (enemy: "c")])"#,
        ..ROAD
    };
    for (mode, target) in [("Strongest", 0), ("Fastest", 1), ("Healthiest", 2)] {
        let sketch = Sketch { towers: tower(&format!("targeting: {mode},"), GUN), ..sketch };
        assert_eq!(sketch.trace(&[r#"1@Use(ability: "hit")"#, BUILD_BY_ROAD], 2).targets()[3..], [target], "{mode}");
    }
}

#[test]
fn random_targeting_favours_nobody() {
    let towers = tower("targeting: Random,", r#""damage": 0.1, "range": 50, "fire_rate": 60"#);
    let trace = Sketch { towers, ..yard("", &[("e", 5.0, 4.0); 3]) }.trace(&[BUILD], 900);
    // 300 shots each, give or take four deviations of 14.
    assert!(trace.hps().iter().all(|hp| (hp - 70.0).abs() < 5.6), "{:?}", trace.hps());
}

#[test]
fn a_lock_outlasts_priority_and_a_new_mode_but_not_the_range() {
    let sketch = Sketch {
        enemies: r#"(id: "e", hp: 30, speed: 1), (id: "lure", hp: 30, speed: 0.1, priority: 1)"#,
        waves: r#"(countdown: 0, groups: [(enemy: "e"), (enemy: "lure", delay: 0.5)])"#,
        ..ROAD
    };
    // A range of 2 covers the road up to x = 1.73, which the first enemy passes between the second and third shots.
    for (fields, targets) in [("", [0, 1, 1]), ("lock: true,", [0, 0, 1])] {
        let sketch = Sketch { towers: tower(fields, r#""damage": 1, "range": 2, "fire_rate": 1"#), ..sketch };
        assert_eq!(sketch.trace(&[BUILD_BY_ROAD, "40@Target(at: (0, 1), mode: Last)"], 121).targets(), targets);
    }
}

#[test]
fn the_fresh_come_first_within_their_priority() {
    let towers = tower(r#"fresh_first: true, inflicts: {"mark": 1},"#, GUN);
    for (fields, targets) in
        [("", [0, 1, 2, 0]), (r#"takes_effects: {"mark": 0}"#, [0, 1, 1, 1]), ("priority: 1", [1, 1, 1, 1])]
    {
        let yard = yard(&dummy("odd", 100, fields), &[("e", 5.0, 4.0), ("odd", 6.0, 4.0), ("e", 7.0, 4.0)]);
        let sketch = Sketch { towers, preset: r#"effects: [(id: "mark", time: 10)]"#, ..yard };
        assert_eq!(sketch.trace(&[BUILD], 181).targets(), targets, "{fields}");
    }
}

#[test]
fn breadth_and_a_facing_make_the_range_a_box() {
    // On the far corner, past the end, on the centre, just behind it, and just off the side.
    let yard = yard("", &[("e", 7.0, 4.5), ("e", 7.1, 4.0), ("e", 4.0, 4.0), ("e", 3.9, 4.0), ("e", 5.0, 4.6)]);
    let cases: [(_, _, &[u64]); 4] =
        [("East", 1, &[0, 2]), ("North", 1, &[2, 3]), ("East", 0, &[2, 3, 4]), ("Target", 1, &[2, 3, 4])];
    for (faces, breadth, targets) in cases {
        let stats = format!(r#""damage": 1, "range": 3, "fire_rate": 1, "extra_targets": 9, "breadth": {breadth}"#);
        let sketch = Sketch { towers: tower(&format!("faces: {faces},"), &stats), ..yard };
        assert_eq!(sketch.trace(&[BUILD], 1).targets(), targets, "{faces} {breadth}");
    }
}

#[test]
fn a_ramp_climbs_to_its_cap_and_starts_again_on_a_new_target() {
    for (hp, cap, expected) in [
        (500, 0.0, [10.0, 15.0, 20.0, 25.0, 30.0]),
        (500, 1.25, [10.0, 15.0, 20.0, 22.5, 22.5]),
        (45, 0.0, [10.0, 15.0, 20.0, 10.0, 15.0]),
    ] {
        let towers = tower("", &format!(r#""damage": 10, "range": 9, "fire_rate": 1, "ramp": 0.5, "ramp_max": {cap}"#));
        let sketch = Sketch { towers, ..yard(&dummy("a", hp, ""), &[("a", 5.0, 4.0), ("e", 6.0, 4.0)]) };
        let dealt: Vec<_> = sketch.trace(&[BUILD], 241).dealt().into_iter().map(|(_, hp)| hp).collect();
        assert_eq!(dealt, expected);
    }
}

#[test]
fn a_reload_spread_varies_reloads_about_their_mean() {
    let towers = tower("", r#""range": 9, "fire_rate": 1, "reload_spread": 0.5"#);
    let strikes = Sketch { towers, ..yard("", &[("e", 5.0, 4.0)]) }.trace(&[BUILD], 12_000).strikes();
    let gaps = || strikes.windows(2).map(|pair| pair[1].0 - pair[0].0);
    // From 30 to 90 ticks, and 200 of them, give or take four deviations of 4.
    assert!((30..35).contains(&gaps().min().unwrap()) && (86..=90).contains(&gaps().max().unwrap()));
    assert!(strikes.len().abs_diff(200) <= 16, "{}", strikes.len());
}

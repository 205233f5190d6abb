//! The five flights. A `shot_speed` of 6 is a tenth of a tile a tick.

use super::trace::{BUILD, BUILD_BY_ROAD, dummy, place, tower, when, yard};
use super::{ROAD, Sketch};
use crate::sim::Event;

/// A tower that fires once, for 10.
fn one_shot(fields: &str, stats: &str) -> &'static str {
    tower(fields, &format!(r#""damage": 10, "range": 9, "fire_rate": 0.001, {stats}"#))
}

const EAST: &str = "flight: Straight, faces: East,";

#[test]
fn seeking_and_persistent_shots_outlive_their_target() {
    let sketch = Sketch {
        preset: r#"abilities: [(id: "zap", cooldown: 9, radius: 0.1, damage: 1)]"#,
        ..yard(&dummy("weak", 1, ""), &[("weak", 7.0, 4.0), ("e", 5.0, 6.0), ("e", 7.0, 4.25)])
    };
    // After 10 moves the shot is at (5, 4): 2 tiles from enemy 1, and 2 from the spot that enemy 2 touches.
    for (flight, next) in [("Homing", None), ("Seeking", Some(1)), ("Persistent", Some(2))] {
        let firing = |stats| Sketch { towers: one_shot(&format!("flight: {flight},"), stats), ..sketch };
        let slow = firing(r#""shot_speed": 6"#).trace(&[BUILD, r#"11@Use(ability: "zap", at: (7, 4))"#], 99);
        assert_eq!(slow.strikes()[1..], *next.map(|enemy| (30, enemy)).as_slice(), "{flight}");
        let instant = firing(r#""extra_shots": 1"#).trace(&[BUILD], 99);
        assert_eq!(instant.strikes()[1..], *next.map(|enemy| (0, enemy)).as_slice(), "{flight}");
    }
}

#[test]
fn a_straight_shot_lands_on_what_its_line_touches() {
    let yard = yard("", &[("e", 6.0, 4.0), ("e", 5.0, 4.3), ("e", 8.0, 4.31), ("e", 9.0, 4.0)]);
    let cases: [(_, &[(u64, u64)]); 5] = [
        // With a radius of 0.3 it grazes enemy 1 at x = 5, meets enemy 0 at 5.7 and enemy 3 at 8.7, and passes enemy 2.
        (r#""shot_speed": 6"#, &[(10, 1)]),
        (r#""shot_speed": 6, "pierce": 9"#, &[(10, 1), (17, 0), (47, 3)]),
        (r#""shot_speed": 6, "pierce": 9, "shot_range": 4"#, &[(10, 1), (17, 0)]),
        // With 0.5 it touches them at 4.6, 5.5, 7.61 and 8.5.
        (r#""shot_speed": 6, "pierce": 9, "shot_radius": 0.2"#, &[(6, 1), (15, 0), (37, 2), (45, 3)]),
        (r#""pierce": 1.9"#, &[(0, 1), (0, 0)]),
    ];
    for (stats, strikes) in cases {
        assert_eq!(Sketch { towers: one_shot(EAST, stats), ..yard }.trace(&[BUILD], 99).strikes(), strikes, "{stats}");
    }
}

#[test]
fn a_straight_shot_spends_no_pierce_on_those_it_struck_or_their_children() {
    let line = yard("", &[("e", 5.0, 4.0), ("e", 5.5, 4.0), ("e", 8.0, 4.0), ("e", 8.0, 5.0), ("e", 10.0, 4.0)]);
    let splashing = Sketch { towers: one_shot(EAST, r#""pierce": 1, "splash": 1"#), ..line };
    assert_eq!(splashing.trace(&[BUILD], 1).hps(), [90.0, 90.0, 90.0, 90.0, 100.0]);
    let family = yard(&dummy("egg", 1, r#"children: [(enemy: "e")]"#), &[("egg", 5.0, 4.0), ("e", 7.0, 4.0)]);
    let piercing = Sketch { towers: one_shot(EAST, r#""pierce": 1, "shot_speed": 6"#), ..family };
    assert_eq!(piercing.trace(&[BUILD], 99).strikes(), [(7, 0), (27, 1)]);
}

#[test]
fn extra_shots_make_fans_rings_and_rows() {
    let cases: [(_, &[(f64, f64)]); 4] = [
        (r#""extra_shots": 2, "fan": 60"#, &[(5.732, 3.0), (6.0, 4.0), (5.732, 5.0)]),
        (r#""extra_shots": 3, "fan": 360"#, &[(6.0, 4.0), (4.0, 6.0), (2.0, 4.0), (4.0, 2.0)]),
        (r#""extra_shots": 1, "gap": 1"#, &[(6.0, 3.5), (6.0, 4.5)]),
        (r#""fan": 60, "gap": 1"#, &[(6.0, 4.0)]),
    ];
    for (stats, expected) in cases {
        // The target is on the tower's centre, so the unturned line runs east.
        let towers = one_shot("flight: Straight,", &format!(r#""shot_range": 2, {stats}"#));
        let trace = Sketch { towers, ..yard("", &[("e", 4.0, 4.0)]) }.trace(&[BUILD], 1);
        let ends: Vec<_> = when!(trace, Event::Fired { toward, .. } => place(toward)).iter().map(|end| end.1).collect();
        assert_eq!((&ends[..], trace.game.tally().shots), (expected, expected.len() as u64), "{stats}");
    }
}

#[test]
fn a_straight_shot_flies_for_a_minute_at_most() {
    let sketch = Sketch { towers: one_shot(EAST, r#""shot_speed": 0.01"#), ..yard("", &[("e", 9.0, 4.0)]) };
    assert_eq!([3600, 3601].map(|until| sketch.trace(&[BUILD], until).game.shots().count()), [1, 0]);
}

#[test]
fn a_lobbed_shot_lands_on_its_point_whoever_is_there() {
    let lob = |stats| Sketch { towers: one_shot("flight: Lobbed,", stats), ..ROAD }.trace(&[BUILD_BY_ROAD], 99);
    // In a second's flight the enemy walks one tile.
    for (stats, strike) in [
        ("", Some((0, 10.0))),
        (r#""flight_time": 1"#, None),
        (r#""flight_time": 1, "lead": 1"#, Some((60, 10.0))),
        (r#""flight_time": 1, "lead": 0.5"#, None),
        (r#""flight_time": 1, "lead": 0.5, "shot_radius": 0.2"#, Some((60, 10.0))),
        (r#""flight_time": 1, "splash": 2, "splash_falloff": 0.5"#, Some((60, 7.5))),
        // It leads by half a second, to x = 0.517. That is 1.126 tiles away, or 33.8 ticks.
        (r#""shot_speed": 2, "lead": 1"#, Some((34, 10.0))),
    ] {
        assert_eq!(lob(stats).dealt(), strike.as_slice(), "{stats}");
    }
    let far_ahead = lob(r#""flight_time": 100, "lead": 1"#);
    assert_eq!(when!(far_ahead, Event::Fired { toward, .. } => place(toward)), [(0, (12.0, 0.0))]);
}

#[test]
fn scatter_is_even_over_its_disc() {
    let towers = tower("flight: Lobbed,", r#""range": 9, "fire_rate": 60, "scatter": 2"#);
    let sketch = Sketch { towers, ..yard(&dummy("wide", 1, "radius: 1"), &[("wide", 7.0, 4.0)]) };
    // The enemy covers a quarter of the disc: 300 of 1,200, give or take four deviations of 15.
    let hits = sketch.trace(&[BUILD], 1200).strikes().len();
    assert!(hits.abs_diff(300) <= 60, "{hits}");
}

#[test]
fn splash_falls_off_with_distance_and_its_cap_takes_the_oldest() {
    let yard = yard("", &[("e", 5.0, 4.0), ("e", 7.0, 4.0), ("e", 6.0, 4.0), ("e", 5.5, 4.0)]);
    let hps = |stats| Sketch { towers: one_shot("", stats), ..yard }.trace(&[BUILD], 1).hps();
    assert_eq!(hps(r#""splash": 2, "splash_falloff": 0.5"#), [90.0, 95.0, 92.5, 91.25]);
    assert_eq!(hps(r#""splash": 2, "splash_cap": 2"#), [90.0, 90.0, 90.0, 100.0]);
}

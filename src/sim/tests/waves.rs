//! Pools, spreads, timed waves and growth.

use super::trace::{BUILD, BUILD_BY_ROAD, dummy, tower, when, yard};
use super::{ROAD, Sketch};
use crate::sim::Event;

const TWO_KINDS: &str = r#"(id: "a", hp: 1, speed: 1), (id: "b", hp: 2, speed: 1)"#;

#[test]
fn a_pool_draws_each_enemy_by_weight_or_one_kind_for_all() {
    let waves = r#"(countdown: 0, groups: [(pool: {"a": 3, "b": 1}, count: 1200, interval: 0)])"#;
    let drawn = Sketch { enemies: TWO_KINDS, waves, ..ROAD }.trace(&[], 1);
    // 300, give or take four deviations of 15.
    assert!(drawn.game.enemies().filter(|enemy| enemy.kind == 1).count().abs_diff(300) <= 60);

    let waves =
        r#"(countdown: 0, repeat: 30, groups: [(pool: {"a": 1, "b": 1}, draw_once: true, count: 5, interval: 0)])"#;
    let hps = Sketch { enemies: TWO_KINDS, waves, level: "pacing: Timed", ..ROAD }.trace(&[], 30).hps();
    assert!(hps.len() == 150 && hps.contains(&1.0) && hps.contains(&2.0));
    assert!(hps.chunks(5).all(|group| group == [group[0]; 5]), "{hps:?}");
}

#[test]
fn spreads_vary_each_enemy_and_leave_the_other_draws_alone() {
    let sketch = Sketch {
        towers: tower("", r#""damage": 1, "spread": 0.5, "range": 50, "fire_rate": 6"#),
        waves: r#"(countdown: 0, groups: [(enemy: "e", count: 200, interval: 0)])"#,
        ..ROAD
    };
    let varied = Sketch { enemies: r#"(id: "e", hp: 30, speed: 1, hp_spread: 0.5, speed_spread: 0.25)"#, ..sketch };
    let trace = varied.trace(&[], 60);
    for (values, low, high) in [(trace.hps(), 15.0, 45.0), (trace.xs(), 0.75, 1.25)] {
        let shares = || values.iter().map(|value| (value - low) / (high - low));
        assert!((0.0..0.05).contains(&shares().fold(1.0, f64::min)));
        assert!((0.95..=1.0).contains(&shares().fold(0.0, f64::max)));
    }
    assert_eq!(varied.trace(&[BUILD_BY_ROAD], 60).dealt(), sketch.trace(&[BUILD_BY_ROAD], 60).dealt());
}

#[test]
fn a_timed_countdown_begins_in_the_tick_after_the_last_start() {
    let waves = r#"(countdown: 1, repeat: 3, groups: [(enemy: "e", count: 9)])"#;
    let starts =
        |steps| when!(Sketch { waves, level: "pacing: Timed", ..ROAD }.trace(steps, 200), Event::WaveStarted { .. });
    assert_eq!(starts(&[]), [60, 121, 182]);
    assert_eq!(starts(&["CallWave", "CallWave"]), [0, 1, 62]);
}

#[test]
fn increase_is_a_straight_line_on_top_of_growth() {
    let waves = r#"(countdown: 0, repeat: 3, groups: [(enemy: "e")])"#;
    let sketch = Sketch { waves, level: "pacing: Timed, growth: (hp: 2), increase: (hp: 0.5)", ..ROAD };
    assert_eq!(sketch.trace(&[], 3).hps(), [30.0, 30.0 * 2.0 * 1.5, 30.0 * 4.0 * 2.0]);
}

#[test]
fn a_wave_scales_armor_and_the_damage_of_attacks_and_skills() {
    let fields = r#"armor: 2, skills: ["spit"], stats: {"damage": 4, "range": 9, "fire_rate": 1}"#;
    let sketch = Sketch {
        towers: tower("", r#""hp": 50, "damage": 10, "range": 9, "fire_rate": 1"#),
        preset: r#"skills: [(id: "spit", stats: {"damage": 1, "range": 9})]"#,
        level: "scale: (armor: 2, damage: 3)",
        ..yard(&dummy("a", 100, fields), &[("a", 5.0, 4.0)])
    };
    let trace = sketch.trace(&[BUILD], 1);
    assert_eq!((trace.dealt(), trace.wounds()), (vec![(0, 6.0)], vec![(0, 12.0), (0, 3.0)]));
}

#[test]
fn fractions_of_a_bounty_add_up() {
    let towers = tower("", r#""damage": 1, "range": 9, "fire_rate": 60"#);
    let trace = Sketch { towers, ..yard(&dummy("a", 1, "bounty: 0.4"), &[("a", 5.0, 4.0); 5]) }.trace(&[BUILD], 9);
    assert_eq!(when!(trace, Event::Died { bounty, .. } => bounty), [(0, 0), (1, 0), (2, 1), (3, 0), (4, 1)]);
}

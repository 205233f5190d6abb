//! Named effects and auras.

use super::trace::{BUILD, dummy, tower, when, yard};
use super::{ROAD, Sketch};
use crate::sim::Event;

const CAST: &str = r#"1@Use(ability: "cast")"#;

/// A preset in which `cast` leaves effect `x` on every enemy, and `zap` strikes them all for 1.
fn casting(effect: &str) -> &'static str {
    let abilities = r#"(id: "cast", cooldown: 0.1, whole_map: true, inflicts: {"x": 1}),
        (id: "zap", cooldown: 9, whole_map: true, damage: 1)"#;
    format!(r#"effects: [(id: "x", {effect})], abilities: [{abilities}]"#).leak()
}

#[test]
fn applications_keep_their_own_timers_and_count_up_to_the_stacks() {
    let preset = casting(r#"time: 1, stacks: 2, add: {"speed": 1}, multiply: {"speed": 1.5}"#);
    let casts = [CAST, r#"16@Use(ability: "cast")"#, r#"31@Use(ability: "cast")"#];
    // Half a second at (1 + 1) × 1.5, a second at (1 + 2) × 1.5², and half a second at 1.
    assert_eq!(Sketch { preset, ..ROAD }.trace(&casts, 120).xs(), [1.5 + 6.75 + 0.5]);
}

#[test]
fn an_enemy_scales_the_time_of_an_effect() {
    for (time, takes, ticks) in [(1.0, 1.0, 60), (1.0, 0.5, 30), (1.0, 0.0, 0), (0.025, 1.0, 2), (0.008, 1.0, 0)] {
        let enemies = format!(r#"(id: "e", hp: 1, speed: 1, takes_effects: {{"x": {takes}}})"#).leak();
        let sketch = Sketch { enemies, preset: casting(&format!("time: {time}, stun: true")), ..ROAD };
        assert_eq!(sketch.trace(&[CAST], 999).game.tick(), 720 + ticks, "{time} {takes}");
    }
}

#[test]
fn an_effects_burn_adds_to_the_stats_and_nothing_scales_it() {
    let sketch = Sketch {
        towers: tower("", r#""range": 9, "fire_rate": 0.01, "burn": 10, "burn_time": 1"#),
        preset: casting(r#"time: 1, add: {"burn": 6}, multiply: {"taken": 3}"#),
        ..yard(&dummy("a", 100, r#"takes_effects: {"burn": 0.5}"#), &[("a", 5.0, 4.0)])
    };
    assert_eq!(sketch.trace(&[BUILD, CAST], 99).hps(), [100.0 - 5.0 - 6.0]);
}

#[test]
fn children_inherit_the_timers_unscaled_unless_immune() {
    let enemies = r#"(id: "e", hp: 1, speed: 60, children: [(enemy: "a"), (enemy: "b")]),
        (id: "a", hp: 1, speed: 1, takes_effects: {"x": 0.1}), (id: "b", hp: 1, speed: 1, takes_effects: {"x": 0})"#;
    // The parent is stunned at x = 1 for ticks 1 to 120, and killed in tick 60.
    for (inherited, xs) in [(true, [2.0, 3.0]), (false, [3.0, 3.0])] {
        let sketch =
            Sketch { enemies, preset: casting(&format!("time: 2, stun: true, inherited: {inherited}")), ..ROAD };
        assert_eq!(sketch.trace(&[CAST, r#"60@Use(ability: "zap")"#], 181).xs(), xs);
    }
}

#[test]
fn an_effect_on_a_tower_leaves_the_reload_under_way_alone() {
    let hexer = yard(&dummy("hexer", 100, r#"skills: ["hex"]"#), &[("hexer", 5.0, 4.0)]);
    // The hex comes in tick 30, and a second of it lasts to the end of tick 90.
    let cases: [(_, &[u64]); 3] = [
        ("stun: true", &[0, 91, 151]),
        (r#"multiply: {"range": 0.1}"#, &[0, 91, 151]),
        (r#"add: {"fire_rate": 1}"#, &[0, 60, 90, 120]),
    ];
    for (effect, ticks) in cases {
        let skill = r#"(id: "hex", first: 0.5, cooldown: 99, stats: {"range": 9}, inflicts: {"x": 1})"#;
        let preset = format!(r#"effects: [(id: "x", time: 1, {effect})], skills: [{skill}]"#).leak();
        let sketch = Sketch { towers: tower("", r#""range": 2, "fire_rate": 1"#), preset, ..hexer };
        assert_eq!(when!(sketch.trace(&[BUILD], 160), Event::Struck { .. }), ticks, "{effect}");
    }
}

#[test]
fn auras_stack_before_boosts_and_go_with_their_tower() {
    let sketch = Sketch {
        towers: r#"(id: "t", cost: 0, aura: ["x"], stats: {"damage": 10, "range": 9, "fire_rate": 1}),
            (id: "flag", cost: 0, aura: ["x"], stats: {"range": 1, "build_time": 99, "boost_damage": 0.5})"#,
        preset: r#"effects: [(id: "x", stacks: 2, add: {"damage": 5})]"#,
        ..yard("", &[("e", 9.0, 4.0)])
    };
    let flags = ["3, 4", "5, 4", "4, 3", "5, 5"].map(|at| format!(r#"Build(tower: "flag", at: ({at}))"#));
    let sales = ["1@Sell(at: (3, 4))", "61@Sell(at: (5, 4))", "121@Sell(at: (4, 3))"];
    let steps: Vec<_> = [BUILD].into_iter().chain(flags.iter().map(String::as_str)).chain(sales).collect();
    // Three flags reach it, then two, one and none. Its own aura never does.
    assert_eq!(sketch.trace(&steps, 181).dealt(), [(0, 30.0), (60, 30.0), (120, 22.5), (180, 10.0)]);
}

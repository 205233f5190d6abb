//! When skills are used, and on whom.

use super::trace::{BUILD, dummy, place, tower, when, yard};
use super::{ROAD, Sketch};
use crate::sim::Event;

#[test]
fn a_skill_waits_for_first_and_build_time_and_stops_after_its_uses() {
    let preset = r#"skills: [(id: "farm", on: Itself, first: 0.5, gold: 5, stats: {"uses": 3})]"#;
    for (stats, ticks) in [("", [40, 100, 160]), (r#""build_time": 2"#, [130, 190, 250])] {
        let sketch = Sketch { towers: tower(r#"skills: ["farm"],"#, stats), preset, ..ROAD };
        let trace = sketch.trace(&[r#"10@Build(tower: "t", at: (0, 1))"#], 400);
        assert_eq!((when!(trace, Event::SkillUsed { .. }), trace.game.gold()), (ticks.to_vec(), 215));
    }
}

#[test]
fn skills_follow_the_attack_in_table_order_and_upgrades_only_add_or_drop_them() {
    let fields = r#"skills: ["b", "a"],
        upgrades: [(id: "u", multiply: {"damage": 2}, skills: ["b", "c"], drops: ["a"])],"#;
    let sketch = Sketch {
        towers: tower(fields, r#""damage": 10, "range": 9, "fire_rate": 1"#),
        preset: r#"skills: [(id: "a", stats: {"damage": 1, "range": 9}), (id: "b", stats: {"damage": 2, "range": 9}),
            (id: "c", first: 0.25, stats: {"damage": 3, "range": 9})]"#,
        ..yard("", &[("e", 5.0, 4.0)])
    };
    let trace = sketch.trace(&[BUILD, r#"30@Upgrade(at: (4, 4), upgrade: "u")"#], 61);
    assert_eq!(trace.dealt(), [(0, 10.0), (0, 1.0), (0, 2.0), (45, 3.0), (60, 20.0), (60, 2.0)]);
    assert_eq!(trace.game.tally().shots, 6);
}

#[test]
fn a_skill_that_only_heals_waits_for_a_hurt_friend() {
    let yard =
        yard(&dummy("medic", 100, r#"skills: ["mend"]"#), &[("medic", 1.0, 1.0), ("e", 3.0, 1.0), ("e", 4.0, 1.0)]);
    // All fall to 60 hp in tick 30, and the one in range regains 5 + 10.
    for (more, ticks) in [("", vec![30]), (r#"inflicts: {"x": 1},"#, vec![0, 60])] {
        let skill = format!(r#"(id: "mend", on: Friends, {more} stats: {{"range": 2, "heal": 5, "heal_share": 0.1}})"#);
        let rest =
            r#"effects: [(id: "x", time: 1)], abilities: [(id: "hit", cooldown: 9, whole_map: true, damage: 40)]"#;
        let sketch = Sketch { preset: format!("skills: [{skill}], {rest}").leak(), ..yard };
        let trace = sketch.trace(&[r#"30@Use(ability: "hit")"#], 61);
        assert_eq!((when!(trace, Event::SkillUsed { .. }), trace.hps()), (ticks, vec![60.0, 75.0, 60.0]));
    }
}

#[test]
fn a_skill_waits_until_its_owner_is_weak_enough() {
    let sketch = Sketch {
        preset: r#"skills: [(id: "rest", on: Itself, below: 0.5, stats: {"uses": 1, "heal": 1})]"#,
        ..yard(&dummy("a", 100, r#"skills: ["rest"]"#), &[("a", 5.0, 4.0)])
    };
    // Half its hp is gone with the second shot of 25, or with the 75th tick of burning.
    for (stats, tick) in [(r#""damage": 25"#, 60), (r#""burn": 40, "burn_time": 9"#, 75)] {
        let sketch = Sketch { towers: tower("", &format!(r#""range": 9, "fire_rate": 1, {stats}"#)), ..sketch };
        assert_eq!(when!(sketch.trace(&[BUILD], 140), Event::SkillUsed { .. }), [tick]);
    }
}

#[test]
fn spawns_appear_where_their_parent_stood_and_belong_to_its_wave() {
    let sketch = Sketch {
        enemies: r#"(id: "e", hp: 30, speed: 6, skills: ["brood"]), (id: "mite", hp: 1, speed: 1)"#,
        preset: r#"skills: [(id: "brood", on: Itself, first: 0.5, spawn: [(enemy: "mite", count: 2)])]"#,
        ..ROAD
    };
    let trace = sketch.trace(&[], 999);
    let mites = when!(trace, Event::EnemyAppeared { kind: 1, at, .. } => place(at).0);
    assert_eq!(mites, [(30, 3.1), (30, 3.1), (90, 9.1), (90, 9.1)]);
    // The first two have 8.9 tiles to walk, from tick 31.
    assert_eq!((trace.game.tick(), trace.game.lives()), (31 + 534, 15));
}

#[test]
fn death_skills_set_each_other_off_but_a_sale_is_no_death() {
    let sketch = Sketch {
        towers: tower(r#"skills: ["revenge"],"#, r#""hp": 30, "damage": 1, "range": 9, "fire_rate": 1"#),
        preset: r#"skills: [(id: "revenge", on_death: true, first: 99, gold: 7, stats: {"damage": 50, "range": 9}),
            (id: "burst", on_death: true, stats: {"damage": 40, "range": 2})]"#,
        ..yard(&dummy("bomb", 1, r#"skills: ["burst"]"#), &[("bomb", 5.0, 4.0), ("e", 9.0, 4.0)])
    };
    let killed = sketch.trace(&[BUILD], 1);
    assert_eq!((killed.hps(), killed.game.gold(), killed.game.tally().towers_lost), (vec![50.0], 207, 1));
    let sold = sketch.trace(&[BUILD, "Sell(at: (4, 4))"], 1);
    assert_eq!((sold.hps(), sold.game.gold(), sold.game.tally().towers_lost), (vec![1.0, 100.0], 200, 0));
}

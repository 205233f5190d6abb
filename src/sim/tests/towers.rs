//! Where towers stand, how they wear out, and what upgrades they come by.

use super::trace::{BUILD, dummy, place, tower, when, yard};
use super::{ROAD, Sketch};
use crate::sim::{Departure, Event, Refusal};

const GUN: &str = r#""damage": 10, "range": 9, "fire_rate": 1"#;
const SELL: &str = "Sell(at: (4, 4))";

/// One enemy that shoots for 12, in tick 0 and every four seconds.
fn under_fire(towers: &'static str) -> Sketch {
    let archer = dummy("archer", 100, r#"stats: {"damage": 12, "range": 9, "fire_rate": 0.25}"#);
    Sketch { towers, ..yard(&archer, &[("archer", 9.0, 4.0)]) }
}

#[test]
fn every_tile_under_a_tower_must_suit_it_and_names_it() {
    let sketch = Sketch {
        towers: r#"(id: "big", cost: 0, size: 2), (id: "trap", cost: 0, ground: [Road, Rock])"#,
        map: r#"tiles: ["=====", "..+.#", "....."], routes: [(id: "r", points: [(0, 0), (4, 0)])]"#,
        ..ROAD
    };
    for (kind, at, expected) in [
        ("big", "2, 1", Ok((2.5, 1.5))),
        ("big", "1, 1", Err(Refusal::Taken)),
        ("big", "3, 1", Err(Refusal::NotBuildable)),
        ("big", "2, 2", Err(Refusal::NotBuildable)),
        ("trap", "0, 0", Ok((0.0, 0.0))),
        ("trap", "4, 1", Ok((4.0, 1.0))),
        ("trap", "3, 1", Err(Refusal::NotBuildable)),
    ] {
        let build = format!(r#"Build(tower: "{kind}", at: ({at}))"#);
        let trace = sketch.trace(&[r#"Build(tower: "big", at: (0, 1))"#, &build, "Sell(at: (1, 2))"], 1);
        let standing = trace.game.towers().map(|tower| Ok(place(tower.footprint.centre())));
        assert_eq!(standing.chain(trace.skipped.iter().copied().map(Err)).collect::<Vec<_>>(), [expected], "{build}");
    }
}

#[test]
fn a_plan_waits_for_the_recharge_and_a_tower_for_its_build_time() {
    let fields = r#"recharge: 1.5, upgrades: [(id: "u", set: {"build_time": 0})],"#;
    let towers = tower(fields, r#""range": 9, "fire_rate": 0.01, "build_time": 0.5"#);
    let steps = [BUILD, r#"Upgrade(at: (4, 4), upgrade: "u")"#, r#"Build(tower: "t", at: (0, 0))"#];
    let trace = Sketch { towers, ..yard("", &[("e", 5.0, 4.0)]) }.trace(&steps, 200);
    assert_eq!(when!(trace, Event::TowerAppeared { .. }), [0, 90]);
    assert_eq!(trace.strikes(), [(30, 0), (120, 0)]);
}

#[test]
fn a_tower_regenerates_on_the_second_once_left_in_peace() {
    let sketch = under_fire(tower("", r#""hp": 50, "armor": 2, "regen": 3, "regen_delay": 2"#));
    let hps = [61, 121, 181, 241].map(|until| sketch.trace(&[BUILD], until).tower_hps()[0]);
    assert_eq!(hps, [40.0, 43.0, 46.0, 49.0 - 10.0]);
}

#[test]
fn repairs_and_refunds_go_by_the_share_of_hp() {
    let towers =
        r#"(id: "t", cost: 100, stats: {"hp": 50, "armor": 2}, upgrades: [(id: "u", cost: 50, add: {"hp": 50})])"#;
    let (sketch, upgrade, repair) =
        (under_fire(towers), r#"1@Upgrade(at: (4, 4), upgrade: "u")"#, "Repair(at: (4, 4))");
    // The upgrade takes it from 40 of 50 hp to 90 of 100, and leaves 50 gold. Its refund is 150 × 0.7 × 0.9 = 94.5.
    assert_eq!(sketch.trace(&[BUILD, upgrade], 2).tower_hps(), [90.0]);
    assert_eq!(sketch.trace(&[BUILD, upgrade, SELL], 2).game.gold(), 50 + 94);
    // The repair costs 0.5 × 150 × 0.1 = 7.5.
    let trace = sketch.trace(&[BUILD, upgrade, repair, repair, SELL, repair], 2);
    assert_eq!((trace.game.gold(), trace.skipped), (50 - 8 + 105, vec![Refusal::Unhurt, Refusal::NoTower]));
}

#[test]
fn uses_and_lifetime_wear_a_tower_and_its_refund_out() {
    // In tick 90, one of three uses is left, or 60 of 150 ticks.
    for (limit, end, refund) in [(r#""uses": 3"#, 120, 23), (r#""lifetime": 2.5"#, 150, 28)] {
        let towers = format!(r#"(id: "t", cost: 100, stats: {{{GUN}, {limit}}})"#).leak();
        let sketch = Sketch { towers, ..yard("", &[("e", 5.0, 4.0)]) };
        let trace = sketch.trace(&[BUILD], 300);
        assert_eq!(when!(trace, Event::Departed { how, .. } => how), [(end, Departure::UsedUp)]);
        assert_eq!((trace.hps(), trace.game.tally().towers_lost), (vec![70.0], 0));
        assert_eq!(sketch.trace(&[BUILD, &format!("90@{SELL}")], 91).game.gold(), 100 + refund);
    }
}

#[test]
fn the_last_set_in_the_file_comes_before_add_and_multiply() {
    let upgrades = r#"upgrades: [(id: "a", add: {"damage": 1}, multiply: {"damage": 2}),
        (id: "b", set: {"damage": 20}), (id: "c", set: {"damage": 5})],"#;
    let [a, b, c] = ["a", "b", "c"].map(|id| format!(r#"Upgrade(at: (4, 4), upgrade: "{id}")"#));
    let sketch = Sketch { towers: tower(upgrades, GUN), ..yard("", &[("e", 5.0, 4.0)]) };
    assert_eq!(sketch.trace(&[BUILD, &a, &c, &b], 1).dealt(), [(0, 12.0)]);
}

#[test]
fn kills_earn_upgrades_in_one_pass_a_tick() {
    let fields = r#"max_branches: 1, upgrades: [(id: "bought"), (id: "second", kills: 1, after: "first"),
        (id: "first", kills: 2), (id: "banned", kills: 1), (id: "excluded", kills: 1, excludes: ["bought"])],"#;
    let yard = yard(&dummy("weak", 1, ""), &[("weak", 5.0, 4.0); 4]);
    let sketch = Sketch { towers: tower(fields, GUN), level: r#"banned: ["t.banned"]"#, ..yard };
    let [first, bought] = ["first", "bought"].map(|id| format!(r#"Upgrade(at: (4, 4), upgrade: "{id}")"#));
    let trace = sketch.trace(&[BUILD, &first, &bought], 130);
    assert_eq!((when!(trace, Event::Changed { .. }), trace.skipped), (vec![0, 60, 61], vec![Refusal::OnlyEarned]));
}

#[test]
fn the_levels_own_towers_are_ready_and_refund_nothing() {
    let sketch = Sketch {
        towers: r#"(id: "t", cost: 100, stats: {"damage": 10, "range": 9, "fire_rate": 1, "build_time": 9},
            upgrades: [(id: "u", cost: 50, add: {"damage": 5})])"#,
        level: r#"banned: ["t"], built: [(tower: "t", at: (4, 4), upgrades: ["u"])]"#,
        ..yard("", &[("e", 5.0, 4.0)])
    };
    let trace = sketch.trace(&["1@Sell(at: (4, 4))"], 99);
    assert_eq!((trace.dealt(), trace.game.gold()), (vec![(0, 15.0)], 200));
}

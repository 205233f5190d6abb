//! Soldiers, heroes and mines.

use super::trace::{place, tower, when};
use super::{ROAD, Sketch};
use crate::sim::{Event, Refusal};

const BUILD: &str = r#"Build(tower: "t", at: (3, 1))"#;

/// Guards that walk a tenth of a tile a tick. They appear in tick 0, and in tick 10 reach their post at (3, 0).
/// An enemy comes into their sight at x = 2 in tick 119, and five steps bring them into contact in tick 123.
fn barracks(troops: u32, guard: &str) -> Sketch {
    let fields = r#"ally: "guard", upgrades: [(id: "knights", ally: "knight", add: {"troops": 1}), (id: "flag")],"#;
    let guard = format!(r#"(id: "guard", stats: {{"hp": 20, "speed": 6, "sight": 1, {guard}}})"#);
    Sketch {
        towers: tower(fields, &format!(r#""troops": {troops}, "rally_range": 3"#)),
        preset: format!(r#"allies: [{guard}, (id: "knight", stats: {{"hp": 70, "speed": 6}})]"#).leak(),
        ..ROAD
    }
}

const BRUTE: &str = r#"(id: "e", hp: 30, speed: 1, stats: {"damage": 10, "fire_rate": 1})"#;

#[test]
fn a_guard_marches_out_holds_a_walker_and_fights_it() {
    let sketch = barracks(1, r#""damage": 10, "fire_rate": 1"#);
    let places = [1, 6, 11, 130].map(|until| sketch.trace(&[BUILD], until).ally_places()[0]);
    assert_eq!(places, [(3.0, 1.0), (3.0, 0.5), (3.0, 0.0), (2.5, 0.0)]);
    assert_eq!(sketch.trace(&[BUILD], 200).xs(), [2.0]);
    assert_eq!(sketch.trace(&[BUILD], 999).strikes(), [(123, 0), (183, 0), (243, 0)]);
    for fields in ["flying: true", "hidden: true", r#"takes_effects: {"block": 0}"#, r#"takes: {"guard": 0}"#] {
        let enemies = format!(r#"(id: "e", hp: 30, speed: 1, {fields})"#).leak();
        assert_eq!(Sketch { enemies, ..sketch }.trace(&[BUILD], 999).game.tick(), 720, "{fields}");
    }
}

#[test]
fn a_guard_without_a_range_strikes_only_in_contact_whatever_its_breadth() {
    let sketch = barracks(1, r#""damage": 10, "fire_rate": 1, "breadth": 4"#);
    let preset = sketch.preset.replacen("stats", "faces: South, stats", 1).leak();
    assert_eq!(Sketch { preset, ..sketch }.trace(&[BUILD], 999).strikes(), [(123, 0), (183, 0), (243, 0)]);
}

#[test]
fn a_fallen_guard_is_replaced_after_its_respawn_or_a_bought_upgrade() {
    let sketch = Sketch { enemies: BRUTE, ..barracks(1, r#""damage": 10, "fire_rate": 1, "respawn": 1, "regen": 9"#) };
    // It regains nothing while it fights, and falls in tick 183. The next marches in ticks 244 to 253, and finds the
    // enemy within reach at x = 3.18.
    let trace = sketch.trace(&[BUILD], 999);
    assert_eq!(trace.wounds(), [(123, 10.0), (183, 10.0)]);
    assert_eq!((trace.strikes(), trace.game.tally().allies_lost), (vec![(123, 0), (183, 0), (254, 0)], 1));
    assert_eq!(when!(trace, Event::AllyAppeared { .. }), [0, 243]);
    let hastened = sketch.trace(&[BUILD, r#"200@Upgrade(at: (3, 1), upgrade: "flag")"#], 250);
    assert_eq!(when!(hastened, Event::AllyAppeared { .. }), [0, 200]);
}

#[test]
fn only_the_holder_stays_when_an_unheld_enemy_comes() {
    let sketch = Sketch { waves: r#"(countdown: 0, groups: [(enemy: "e", count: 3)])"#, ..barracks(2, "") };
    let trace = sketch.trace(&[BUILD], 360);
    assert_eq!(when!(trace, Event::Claimed { enemy, .. } => enemy), [(119, 0), (119, 0), (179, 1)]);
    assert_eq!(trace.xs(), [2.0, 2.0, 4.0]);
}

#[test]
fn a_rally_or_a_sale_frees_the_foe_at_once() {
    // The enemy walks on from x = 2 for six ticks, and the guard from x = 2.5.
    let rallied = barracks(1, "").trace(&[BUILD, "150@Rally(at: (3, 1), to: (5, 0))"], 156);
    assert_eq!((rallied.xs(), rallied.ally_places()), (vec![2.1], vec![(3.1, 0.0)]));
    let sold = barracks(1, "").trace(&[BUILD, "150@Sell(at: (3, 1))"], 156);
    assert_eq!((sold.xs(), sold.ally_places(), sold.game.tally().allies_lost), (vec![2.1], vec![], 0));
}

#[test]
fn a_new_kind_keeps_its_place_and_march_and_new_troops_come_at_once() {
    let trace = barracks(1, "").trace(&[BUILD, r#"5@Upgrade(at: (3, 1), upgrade: "knights")"#], 6);
    let allies: Vec<_> =
        trace.game.allies().map(|ally| (place(ally.at), ally.condition.hp, ally.is_marching)).collect();
    assert_eq!(allies, [((3.0, 0.5), 70.0, true), ((3.0, 1.0), 70.0, true)]);
}

#[test]
fn a_hero_comes_back_at_its_new_post_with_what_it_earned() {
    let sketch = Sketch {
        enemies: r#"(id: "e", hp: 30, speed: 1), (id: "big", hp: 999, speed: 1)"#,
        preset: r#"allies: [(id: "hero", upgrades: [(id: "veteran", kills: 1, add: {"damage": 5})],
            stats: {"damage": 30, "range": 50, "fire_rate": 1, "speed": 1, "lifetime": 1, "respawn": 1})]"#,
        waves: r#"(countdown: 0, groups: [(enemy: "e"), (enemy: "big")])"#,
        level: r#"heroes: [(ally: "hero", at: (3, 0))]"#,
        ..ROAD
    };
    let trace = sketch.trace(&[r#"90@Move(hero: "hero", to: (9, 1))"#], 130);
    assert_eq!((trace.dealt(), trace.ally_places()), (vec![(0, 30.0), (60, 35.0), (121, 35.0)], vec![(9.0, 1.0)]));
    // It does not shoot on the march, which takes ticks 0 to 29.
    assert_eq!(sketch.trace(&[r#"Move(hero: "hero", to: (3, 0.5))"#], 40).strikes(), [(29, 0)]);
}

const MINES: &str = r#"abilities: [(id: "lay", cooldown: 1, ally: "mine", troops: 2)],
    allies: [(id: "mine", stats: {"damage": 10, "fire_rate": 1, "sight": 9, "uses": 1, "respawn": 1})]"#;

#[test]
fn a_mine_sees_only_what_touches_it_and_is_not_replaced() {
    let trace = Sketch { preset: MINES, ..ROAD }.trace(&[r#"Use(ability: "lay", at: (3, 0))"#], 300);
    // Both go off at x = 2.5, and are gone before the enemy's next move.
    assert_eq!((trace.strikes(), trace.xs(), trace.ally_places()), (vec![(149, 0); 2], vec![5.0], vec![]));
}

#[test]
fn orders_are_refused_with_their_reason() {
    let heroic =
        Sketch { towers: tower("", ""), preset: MINES, level: r#"heroes: [(ally: "mine", at: (3, 0))]"#, ..ROAD };
    for (sketch, step, refusal) in [
        (barracks(1, ""), "Rally(at: (3, 1), to: (6, 1))", None),
        (barracks(1, ""), "Rally(at: (3, 1), to: (6.01, 1))", Some(Refusal::BeyondRallyRange)),
        (barracks(1, ""), "Rally(at: (3, 1), to: (3, 1.51))", Some(Refusal::OffTheMap)),
        (barracks(1, ""), "Rally(at: (4, 1), to: (3, 0))", Some(Refusal::NoTower)),
        (barracks(0, ""), "Rally(at: (3, 1), to: (3, 0))", Some(Refusal::NoTroops)),
        (heroic, r#"Move(hero: "mine", to: (-0.5, 1.5))"#, None),
        (heroic, r#"Move(hero: "mine", to: (12.51, 0))"#, Some(Refusal::OffTheMap)),
        (heroic, r#"Move(hero: "nobody", to: (0, 0))"#, Some(Refusal::UnknownHero)),
        (heroic, r#"Use(ability: "lay", at: (0, -0.51))"#, Some(Refusal::OffTheMap)),
    ] {
        assert_eq!(sketch.trace(&[BUILD, step], 1).skipped, refusal.as_slice(), "{step}");
    }
}

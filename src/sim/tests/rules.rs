//! Combat, in games small enough to work out by hand.

use super::{ROAD, Sketch, hps};
use crate::sim::Outcome;

const BUILD: &str = r#"Build(tower: "t", at: (0, 1))"#;
const TOUGH: Sketch = Sketch { enemies: r#"(id: "e", hp: 1000, speed: 1)"#, ..ROAD };

/// Enemies appear a second apart, so at tick 180 four stand one tile apart. The tower is built then and fires once.
fn one_shot_at_a_line(towers: &'static str, enemies: &'static str) -> Vec<f64> {
    let sketch = Sketch { towers, enemies, waves: r#"(countdown: 0, groups: [(enemy: "e", count: 4)])"#, ..ROAD };
    hps(&sketch.follow(&[r#"180@Build(tower: "t", at: (0, 1))"#], 181).0)
}

#[test]
fn an_unopposed_enemy_leaks_after_its_walk() {
    let game = ROAD.play(&[]);
    assert_eq!((game.outcome(), game.tick(), game.lives(), game.tally().leaks), (Some(Outcome::Won), 720, 19, 1));
}

#[test]
fn a_step_goes_on_past_a_corner() {
    let map =
        r#"tiles: ["."], routes: [(id: "r", points: [(0, 0), (0.31, 0), (0.31, 0.69), (0.31, 0.69), (3.31, 4.69)])]"#;
    assert_eq!(Sketch { map, enemies: r#"(id: "e", hp: 1, speed: 9)"#, ..ROAD }.play(&[]).tick(), 40);
}

#[test]
fn reloads_keep_their_remainder_even_above_the_tick_rate() {
    let shots = |towers| Sketch { towers, ..TOUGH }.follow(&[BUILD], 600).0.tally().shots;
    assert_eq!(shots(r#"(id: "t", cost: 0, stats: {"range": 50, "fire_rate": 11})"#), 110);
    assert_eq!(shots(r#"(id: "t", cost: 0, stats: {"range": 50, "fire_rate": 150})"#), 1 + 599 * 5 / 2);
    assert_eq!(shots(r#"(id: "t", cost: 0, stats: {"range": 50})"#), 0);
}

#[test]
fn an_idle_tower_saves_no_shots() {
    let sketch = Sketch { towers: r#"(id: "t", cost: 0, stats: {"range": 1.4143, "fire_rate": 2})"#, ..TOUGH };
    // In range from x = 9 to x = 11, both included: shots at 0, 0.5, 1, 1.5 and 2 s.
    assert_eq!(sketch.play(&[r#"Build(tower: "t", at: (10, 1))"#]).tally().shots, 5);
}

#[test]
fn decimals_hold() {
    let towers = r#"(id: "t", cost: 0, stats: {"damage": 0.3, "range": 50, "fire_rate": 10})"#;
    let game = Sketch { towers, enemies: r#"(id: "e", hp: 2.1, speed: 1)"#, ..ROAD }.play(&[BUILD]);
    assert_eq!((game.tally().shots, game.tally().kills), (7, 1));
}

#[test]
fn each_targeting_mode_picks_its_enemy() {
    let sketch = Sketch {
        towers: r#"(id: "t", cost: 0, stats: {"damage": 1, "range": 50, "fire_rate": 1})"#,
        enemies: r#"(id: "a", hp: 50, speed: 3), (id: "b", hp: 50, speed: 9), (id: "c", hp: 50, speed: 1),
            (id: "d", hp: 50, speed: 5), (id: "e", hp: 90, speed: 7), (id: "f", hp: 10, speed: 2)"#,
        waves: r#"(countdown: 0, groups: [(enemy: "a"), (enemy: "b"), (enemy: "c"), (enemy: "d"), (enemy: "e"), (enemy: "f")])"#,
        ..ROAD
    };
    for (struck, mode) in ["Oldest", "First", "Last", "Nearest", "Strongest", "Weakest"].into_iter().enumerate() {
        let steps = [r#"59@Build(tower: "t", at: (5, 1))"#, &format!("Target(at: (5, 1), mode: {mode})")];
        let mut expected = [50.0, 50.0, 50.0, 50.0, 90.0, 10.0];
        expected[struck] -= 1.0;
        assert_eq!(hps(&sketch.follow(&steps, 60).0), expected, "{mode}");
    }
}

#[test]
fn splash_chains_and_extra_targets_strike_each_once() {
    let line = |towers| one_shot_at_a_line(towers, ROAD.enemies);
    let splash = r#"(id: "t", cost: 0, stats: {"damage": 8, "range": 9, "fire_rate": 1, "splash": 2})"#;
    assert_eq!(line(splash), [22.0, 22.0, 22.0, 30.0]);
    let chain = r#"(id: "t", cost: 0, stats: {"damage": 8, "range": 9, "fire_rate": 1, "chain": 2.9, "chain_range": 1, "chain_decay": 0.5})"#;
    assert_eq!(line(chain), [22.0, 26.0, 28.0, 30.0]);
    let both = r#"(id: "t", cost: 0, stats: {"damage": 8, "range": 9, "fire_rate": 1, "splash": 1, "chain": 1, "chain_range": 2})"#;
    assert_eq!(line(both), [22.0, 22.0, 22.0, 30.0]);
    let volley =
        r#"(id: "t", cost: 0, targeting: Last, stats: {"damage": 8, "range": 9, "fire_rate": 1, "extra_targets": 1})"#;
    assert_eq!(line(volley), [30.0, 30.0, 22.0, 22.0]);
}

#[test]
fn armor_has_a_floor_and_resistance_comes_after_it() {
    let towers = r#"(id: "t", cost: 0, damage_type: "acid", stats: {"damage": 10, "range": 50, "fire_rate": 1})"#;
    let hp = |enemies| hps(&Sketch { towers, enemies, preset: "armor_floor: 0.2", ..ROAD }.follow(&[BUILD], 1).0)[0];
    assert_eq!(hp(r#"(id: "e", hp: 30, speed: 1, armor: 4, takes: {"acid": 1.5, "t": 0})"#), 21.0);
    assert_eq!(hp(r#"(id: "e", hp: 30, speed: 1, armor: 99)"#), 28.0);
}

#[test]
fn towers_ignore_what_they_cannot_affect_until_upgraded() {
    let towers = r#"(id: "t", cost: 0, hits: [Ground], stats: {"damage": 99, "range": 50, "fire_rate": 9}, upgrades: [
        (id: "u", cost: 0, hits: [Air], detects: true, damage_type: "other")])"#;
    for enemies in [
        r#"(id: "e", hp: 1, speed: 1, flying: true)"#,
        r#"(id: "e", hp: 1, speed: 1, hidden: true)"#,
        r#"(id: "e", hp: 1, speed: 1, takes: {"t": 0})"#,
    ] {
        let sketch = Sketch { towers, enemies, ..ROAD };
        assert_eq!(sketch.play(&[BUILD]).tally().shots, 0);
        assert_eq!(sketch.play(&[BUILD, r#"300@Upgrade(at: (0, 1), upgrade: "u")"#]).tick(), 301);
    }
}

#[test]
fn a_homing_shot_takes_time_and_outlives_its_tower() {
    let towers = r#"(id: "t", cost: 0, stats: {"damage": 30, "range": 50, "fire_rate": 1, "shot_speed": 2})"#;
    let game =
        Sketch { towers, enemies: r#"(id: "e", hp: 30, speed: 0.001)"#, ..ROAD }.play(&[BUILD, "1@Sell(at: (0, 1))"]);
    // One tile and a hair at 2 a second, from the tick after firing.
    assert!((31..=32).contains(&game.tick()) && game.tally().kills == 1, "{}", game.tick());
    let outrun = Sketch { towers, enemies: r#"(id: "e", hp: 30, speed: 3)"#, ..ROAD }.play(&[BUILD]);
    assert_eq!((outrun.tally().kills, outrun.tally().leaks), (0, 1));
}

#[test]
fn only_the_strongest_slow_counts_and_each_keeps_its_timer() {
    let preset = r#"abilities: [(id: "deep", cooldown: 99, whole_map: true, slow: 0.75, slow_time: 2),
        (id: "mild", cooldown: 99, whole_map: true, slow: 0.25, slow_time: 6)]"#;
    let game = Sketch { preset, ..ROAD }.play(&[r#"60@Use(ability: "mild")"#, r#"Use(ability: "deep")"#]);
    // 2 s at a quarter speed lose 1.5 s, and 4 s at three quarters lose 1 s.
    assert_eq!(game.tick(), 720 + 150);
}

#[test]
fn a_burn_ignores_armor_and_a_shred_lowers_it_from_the_next_strike() {
    let enemies = r#"(id: "e", hp: 100, speed: 1, armor: 6, takes_effects: {"burn": 2, "shred": 0.5})"#;
    let hp = |towers, until| hps(&Sketch { towers, enemies, ..ROAD }.follow(&[BUILD], until).0)[0];
    assert_eq!(
        hp(r#"(id: "t", cost: 0, stats: {"range": 50, "fire_rate": 0.01, "burn": 5, "burn_time": 1.5})"#, 300),
        85.0
    );
    let shred =
        r#"(id: "t", cost: 0, stats: {"damage": 10, "range": 50, "fire_rate": 1, "shred": 8, "shred_time": 1})"#;
    assert_eq!(hp(shred, 61), 100.0 - 4.0 - 8.0);
}

#[test]
fn the_strongest_boost_reaches_other_towers_in_range() {
    let towers = r#"(id: "t", cost: 0, stats: {"damage": 10, "range": 50, "fire_rate": 1}),
        (id: "big", cost: 0, stats: {"range": 1, "boost_damage": 0.5}),
        (id: "small", cost: 0, stats: {"range": 2, "boost_damage": 0.2, "boost_rate": 1})"#;
    let boosters = [r#"Build(tower: "big", at: (1, 1))"#, r#"Build(tower: "small", at: (2, 1))"#, BUILD];
    assert_eq!(hps(&Sketch { towers, ..TOUGH }.follow(&boosters, 120).0), [1000.0 - 4.0 * 15.0]);
}

#[test]
fn dice_give_the_stated_mean() {
    let towers = r#"(id: "t", cost: 0, stats: {"damage": 0.1, "spread": 0.5, "crit_chance": 0.25, "crit_bonus": 2, "range": 50, "fire_rate": 600})"#;
    let lost = 1000.0 - hps(&Sketch { towers, ..TOUGH }.follow(&[BUILD], 600).0)[0];
    assert!((lost / (6000.0 * 0.15) - 1.0).abs() < 0.03, "{lost}");
}

#[test]
fn healers_mend_others_each_second_but_not_past_full() {
    let sketch = Sketch {
        enemies: r#"(id: "e", hp: 30, speed: 1, regen: 1, heal: 7, heal_range: 0.5), (id: "f", hp: 30, speed: 1), (id: "far", hp: 30, speed: 3)"#,
        preset: r#"abilities: [(id: "hurt", cooldown: 99, whole_map: true, damage: 10)]"#,
        waves: r#"(countdown: 0, groups: [(enemy: "e"), (enemy: "f"), (enemy: "far")])"#,
        ..ROAD
    };
    let after = |ticks| hps(&sketch.follow(&[r#"1@Use(ability: "hurt")"#], ticks).0);
    assert_eq!([after(60), after(61), after(121)], [[20.0; 3], [21.0, 27.0, 20.0], [22.0, 30.0, 20.0]]);
}

#[test]
fn children_appear_where_the_parent_died_and_keep_the_wave_open() {
    let sketch = Sketch {
        enemies: r#"(id: "e", hp: 1, speed: 1, children: [(enemy: "c", count: 2)]), (id: "c", hp: 5, speed: 2)"#,
        preset: r#"abilities: [(id: "zap", cooldown: 99, radius: 0.1, damage: 9)]"#,
        level: "scale: (hp: 3, speed: 2)",
        ..ROAD
    };
    let zap = [r#"120@Use(ability: "zap", at: (4, 0))"#];
    assert_eq!(hps(&sketch.follow(&zap, 121).0), [15.0, 15.0]);
    assert_eq!((sketch.play(&zap).tick(), sketch.play(&zap).lives()), (121 + 120, 18));
    assert_eq!(sketch.play(&[]).lives(), 19, "a leak leaves no children");
}

#[test]
fn the_last_life_ends_the_game_at_once() {
    let waves = r#"(countdown: 0, groups: [(enemy: "e", count: 9, interval: 0)])"#;
    let game = Sketch { waves, level: "economy: (lives: 4)", ..ROAD }.play(&[]);
    assert_eq!((game.outcome(), game.tally().leaks), (Some(Outcome::Lost), 4));
}

#[test]
fn a_standstill_or_a_flood_stalls() {
    let crawl = Sketch { enemies: r#"(id: "e", hp: 1, speed: 0.001)"#, ..ROAD }.play(&[]);
    assert_eq!((crawl.outcome(), crawl.tick()), (Some(Outcome::Stalled), 3600 * 60 + 1));
    let flood = Sketch { waves: r#"(groups: [(enemy: "e", count: 100000, interval: 0)])"#, ..ROAD }.play(&[]);
    assert_eq!(flood.outcome(), Some(Outcome::Stalled));
}

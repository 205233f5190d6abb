//! Enemies that attack, stop and besiege.

use super::trace::{dummy, when, yard};
use super::{ROAD, Sketch};
use crate::sim::{Event, Outcome, Refusal};

/// Three blows of a brute bring a wall down, which takes it two seconds.
const WALLS: &str = r#"(id: "wall", cost: 0, ground: [Road, Field], stats: {"hp": 25}), (id: "stone", cost: 0)"#;

fn brute(range: u32, fields: &str) -> Sketch {
    let stats = format!(r#""damage": 10, "fire_rate": 1, "range": {range}"#);
    let enemies = format!(r#"(id: "e", hp: 30, speed: 1, stats: {{{stats}}}, {fields})"#).leak();
    Sketch { towers: WALLS, enemies, ..ROAD }
}

#[test]
fn a_wall_bars_a_walker_at_its_edge_and_one_that_halts_stops_sooner() {
    // The wall comes within 2 tiles in tick 179, and its edge is reached in tick 269.
    for (range, fields, first_blow, delay) in [
        (0, "", Some(269), 120),
        (2, "halts: true", Some(179), 120),
        (2, "", Some(179), 30),
        (2, "flying: true", Some(179), 0),
        (0, "flying: true", None, 0),
        (0, "hits: [Allies]", None, 0),
        (0, r#"takes_effects: {"block": 0}"#, None, 0),
    ] {
        let trace = brute(range, fields).trace(&[r#"Build(tower: "wall", at: (5, 0))"#], 999);
        let wounds = first_blow.map_or(vec![], |tick| vec![(tick, 10.0), (tick + 60, 10.0), (tick + 120, 5.0)]);
        assert_eq!((trace.wounds(), trace.game.tick()), (wounds, 720 + delay), "{range} {fields}");
    }
}

#[test]
fn an_enemy_shoots_the_nearest_that_can_be_hurt() {
    // They stand 1, 2, 3 and 3 tiles away, and the last is next to the second.
    let level = r#"built: [(tower: "b", at: (5, 4)), (tower: "a", at: (6, 4)), (tower: "a", at: (4, 7)),
        (tower: "a", at: (7, 4))]"#;
    let towers = r#"(id: "a", cost: 0, stats: {"hp": 50}), (id: "b", cost: 0)"#;
    for (stats, tick, hps) in [
        ("", 0, [0.0, 40.0, 50.0, 50.0]),
        (r#""extra_targets": 1"#, 0, [0.0, 40.0, 40.0, 50.0]),
        (r#""splash": 1, "shot_speed": 6"#, 20, [0.0, 40.0, 50.0, 40.0]),
    ] {
        let archer = dummy("archer", 1, &format!(r#"stats: {{"damage": 10, "range": 9, "fire_rate": 1, {stats}}}"#));
        let trace = Sketch { towers, level, ..yard(&archer, &[("archer", 4.0, 4.0)]) }.trace(&[], 30);
        assert_eq!((trace.wounds()[0].0, trace.tower_hps()), (tick, hps.to_vec()), "{stats}");
    }
}

#[test]
fn a_sealed_maze_is_broken_through_only_if_there_is_no_way_round() {
    let maze = |rows: &str, level| {
        let route = r#"(id: "r", mode: Pathfind, points: [(0, 0), (4, 0)])"#;
        Sketch { map: format!("tiles: [{rows}], routes: [{route}]").leak(), level, ..brute(0, "") }
    };
    let (corridor, hall) = (r#""=+++=""#, r#""=+++=", "=+#+=", "=+++=""#);
    let [wall, stone] = ["wall", "stone"].map(|kind| format!(r#"Build(tower: "{kind}", at: (2, 0))"#));
    assert_eq!(maze(corridor, "").trace(&[&wall], 1).skipped, [Refusal::CutsRoute]);
    assert_eq!(maze(corridor, "sealing: true").trace(&[&stone], 1).skipped, [Refusal::CutsRoute]);
    // Four tiles and two seconds at the wall, or eight tiles round it.
    let through = maze(corridor, "sealing: true").trace(&[&wall], 999);
    assert_eq!((through.game.tick(), through.game.tally().towers_lost), (240 + 120, 1));
    let round = maze(hall, "sealing: true").trace(&[&wall], 999);
    assert_eq!((round.game.tick(), round.wounds()), (480, vec![]));
}

#[test]
fn a_besieger_costs_lives_again_and_again_but_leaks_once() {
    let sketch = Sketch {
        enemies: r#"(id: "e", hp: 30, speed: 1, lives: 2, bounty: 5, siege: 2, siege_times: 3)"#,
        preset: r#"effects: [(id: "daze", time: 99, stun: true)],
            abilities: [(id: "daze", cooldown: 9, whole_map: true, inflicts: {"daze": 1}),
                (id: "kill", cooldown: 9, whole_map: true, damage: 30)]"#,
        ..ROAD
    };
    // It arrives in tick 719.
    for (step, charges, gold) in
        [(r#"730@Use(ability: "daze")"#, vec![839, 959, 1079], 200), (r#"900@Use(ability: "kill")"#, vec![839], 205)]
    {
        let trace = sketch.trace(&[step], 2000);
        let (game, lives) = (&trace.game, 20 - 2 * charges.len() as u64);
        assert_eq!(
            (game.outcome(), game.lives(), game.tally().leaks, game.gold()),
            (Some(Outcome::Won), lives, 1, gold)
        );
        assert_eq!(when!(trace, Event::Leaked { .. }), charges);
    }
}

#[test]
fn a_leak_by_hp_rounds_its_share_up() {
    let sketch = Sketch {
        enemies: r#"(id: "e", hp: 30, speed: 1, lives: 10, leak_by_hp: true)"#,
        preset: r#"abilities: [(id: "hit", cooldown: 9, whole_map: true, damage: 20)]"#,
        ..ROAD
    };
    assert_eq!(sketch.trace(&[r#"1@Use(ability: "hit")"#], 999).game.lives(), 20 - 4);
}

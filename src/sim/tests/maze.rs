//! Walkers on `Pathfind` routes.

use super::{ROAD, Sketch};
use crate::level::{Cell, Point};
use crate::sim::{Command, Idle, Refusal};

/// Two ways round a rock: 4 steps along the top, or 8 along the bottom.
const RING: Sketch = Sketch {
    towers: r#"(id: "wall", cost: 1)"#,
    map: r#"tiles: ["+++++", "+###+", "+++++"], routes: [(id: "r", mode: Pathfind, points: [(0, 0), (4, 0)])]"#,
    ..ROAD
};

fn wall(x: i32, y: i32) -> Command {
    Command::Build { tower: 0, at: Cell::new(x, y) }
}

#[test]
fn walkers_prefer_east_west_south_north() {
    let map = r#"tiles: ["+++", "+++", "+++"], routes: [(id: "r", mode: Pathfind, points: [(0, 2), (2, 0), (0, 1)])]"#;
    let corners = [(0.0, 2.0), (2.0, 2.0), (2.0, 0.0), (0.0, 0.0), (0.0, 1.0)].map(Point::from);
    assert_eq!(Sketch { map, ..RING }.start().ground_way(0), corners);
}

#[test]
fn a_route_can_be_turned_but_not_cut() {
    let mut game = RING.start();
    assert_eq!(game.act(wall(4, 0)), Err(Refusal::RoutePoint));
    assert_eq!(game.ways_if_built(0, Cell::new(2, 0))[0].len(), 4);
    assert_eq!(game.act(wall(2, 0)), Ok(()));
    assert_eq!(game.act(wall(2, 2)), Err(Refusal::CutsRoute));
    game.play_to(&mut Idle, u64::MAX);
    assert_eq!((game.tick(), game.gold()), (8 * 60, 199));
}

#[test]
fn a_walker_finishes_its_step_and_then_turns_back() {
    // At x = 1.5 it goes on to x = 2, then walks 2 back and 8 round.
    assert_eq!(RING.play(&[r#"90@Build(tower: "wall", at: (3, 0))"#]).tick(), (2 + 2 + 8) * 60);
}

#[test]
fn a_sale_reopens_the_short_way() {
    let game = RING.play(&[r#"Build(tower: "wall", at: (2, 0))"#, "30@Sell(at: (2, 0))"]);
    assert_eq!(game.tick(), (1 + 1 + 4) * 60);
}

#[test]
fn a_build_waits_for_a_walker_in_the_way_or_about_to_be_shut_in() {
    let built_at = |steps| RING.play(steps).recording().steps.last().unwrap().tick;
    assert_eq!(built_at(&[r#"70@Build(tower: "wall", at: (2, 0))"#]), 180);
    // Turned back at x = 2, it is past x = 1 after 4 s.
    assert_eq!(built_at(&[r#"90@Build(tower: "wall", at: (3, 0))"#, r#"Build(tower: "wall", at: (1, 0))"#]), 240);
    let map =
        r#"tiles: ["+++++++", "+#####+", "+++++++"], routes: [(id: "r", mode: Pathfind, points: [(0, 0), (6, 0)])]"#;
    let mut game = Sketch { map, ..RING }.follow(&[r#"200@Build(tower: "wall", at: (5, 0))"#], 201).0;
    assert_eq!(game.check(wall(1, 0)), Err(Refusal::ShutsWalkerIn));
}

#[test]
fn flyers_ignore_walls_and_drop_their_walkers_on_the_nearest_open_tile() {
    let sketch = Sketch {
        enemies: r#"(id: "e", hp: 1, speed: 1, flying: true, children: [(enemy: "c")]), (id: "c", hp: 9, speed: 1)"#,
        preset: r#"abilities: [(id: "zap", cooldown: 9, whole_map: true, damage: 1)]"#,
        ..RING
    };
    let build = r#"Build(tower: "wall", at: (2, 0))"#;
    assert_eq!(sketch.play(&[build]).tick(), 240);
    let game = sketch.follow(&[build, r#"120@Use(ability: "zap")"#], 121).0;
    assert_eq!(
        game.enemies().map(|enemy| (enemy.at, enemy.left.round())).collect::<Vec<_>>(),
        [(Point::new(1.0, 0.0), 9.0)]
    );
}

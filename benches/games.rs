//! What one game costs, on the shipped levels and as a level grows. `cargo bench --no-default-features` runs them.

use divan::Bencher;
use std::fmt::Write;
use towerlab::live::LiveGame;
use towerlab::{Batch, Level, Outcome, Player};

const LEVELS: [&str; 10] = [
    "meadow",
    "heron-crossing",
    "lantern-fair",
    "two-gates",
    "forest-fork",
    "night-garden",
    "waystones",
    "orchard-rows",
    "ashgate",
    "slime-spiral",
];

fn main() {
    divan::main();
}

/// Checking and compiling a level, which a batch does once for all its games.
#[divan::bench(args = LEVELS)]
fn setup(bencher: Bencher, name: &str) {
    let level = Level::example(name).unwrap();
    bencher.bench_local(|| LiveGame::new(&level, 1).unwrap());
}

/// The engine alone, on one core: the level's winning plan, so many times that the setup is lost in them.
#[divan::bench(args = LEVELS, sample_count = 5)]
fn hundred_games_of_the_plan(bencher: Bencher, name: &str) {
    let plan = Player::plan(format!("{}/levels/plans/{name}.ron", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let level = Level::example(name).unwrap();
    let one_core = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    bencher.bench_local(|| one_core.install(|| level.simulate(&plan, Batch::of(100)).unwrap()));
}

/// The engine, the bot's thinking and the batch, on all cores. Only the first sample pays for the bot's practice.
#[divan::bench(args = LEVELS, sample_count = 5)]
fn thousand_average_games(bencher: Bencher, name: &str) {
    let (level, bot) = (Level::example(name).unwrap(), Player::bot("average").unwrap());
    bencher.bench_local(|| level.simulate(&bot, Batch::of(1000)).unwrap());
}

#[divan::bench(args = [100, 1000, 10_000], sample_count = 10)]
fn enemies(bencher: Bencher, count: usize) {
    play_field(bencher, 64, 20, count);
}

#[divan::bench(args = [10, 100, 1000], sample_count = 10)]
fn towers(bencher: Bencher, count: usize) {
    play_field(bencher, 512, count, 200);
}

/// Each side has about ten times the area of the one before.
#[divan::bench(args = [50, 160, 500], sample_count = 10)]
fn map_side(bencher: Bencher, side: usize) {
    play_field(bencher, side, 20, 200);
}

/// Each tower keeps ten soldiers, who hold walkers and fight them.
#[divan::bench(args = [20, 200, 2000], sample_count = 10)]
fn allies(bencher: Bencher, count: usize) {
    let roster = r#"towers: [(id: "t", cost: 0, ally: "soldier", stats: {"troops": 10, "rally_range": 3})],
        allies: [(id: "soldier", stats: {"hp": 50, "speed": 2, "sight": 1.5, "damage": 1, "fire_rate": 1, "respawn": 5})],
        enemies: [(id: "e", hp: 100, speed: 2, stats: {"damage": 2, "fire_rate": 1})]"#;
    play_roads(bencher, roster, count / 10, Outcome::Won);
}

/// Each tower keeps about ten shots in flight, which pierce all that they touch.
#[divan::bench(args = [20, 200, 2000], sample_count = 10)]
fn straight_shots(bencher: Bencher, count: usize) {
    let roster = r#"towers: [(id: "t", cost: 0, flight: Straight, stats: {"damage": 1, "range": 4, "fire_rate": 2,
            "shot_speed": 4, "extra_shots": 4, "fan": 60, "pierce": 9})],
        enemies: [(id: "e", hp: 100000, speed: 0.5)]"#;
    play_roads(bencher, roster, count / 10, Outcome::Won);
}

/// Each tower keeps about ten effects running on the walkers that pass it.
#[divan::bench(args = [20, 200, 2000], sample_count = 10)]
fn effects(bencher: Bencher, count: usize) {
    let roster = r#"towers: [(id: "t", cost: 0, inflicts: {"acid": 1}, stats: {"damage": 1, "range": 4, "fire_rate": 5})],
        effects: [(id: "acid", time: 2, stacks: 10, add: {"burn": 1}, multiply: {"speed": 0.98})],
        enemies: [(id: "e", hp: 100000, speed: 0.5)]"#;
    play_roads(bencher, roster, count / 10, Outcome::Won);
}

/// Soldiers and walkers trade blows that come to nothing, for the hour that it takes a game to stall.
#[divan::bench(args = [10, 100], sample_count = 10)]
fn stand_off(bencher: Bencher, pairs: usize) {
    let roster = r#"towers: [(id: "t", cost: 0, ally: "soldier", stats: {"troops": 10, "rally_range": 3})],
        allies: [(id: "soldier", stats: {"hp": 50, "armor": 5, "speed": 2, "sight": 1.5, "damage": 1, "fire_rate": 1})],
        enemies: [(id: "e", hp: 100, speed: 2, regen: 10, stats: {"damage": 2, "fire_rate": 1})]"#;
    play_roads(bencher, roster, pairs / 10, Outcome::Stalled);
}

/// Roads side by side, each with up to four towers `t` and ten enemies `e` for each, so that a larger game is more of the
/// same fight.
fn play_roads(bencher: Bencher, roster: &str, towers: usize, outcome: Outcome) {
    let (mut tiles, mut routes, mut groups, mut built) = (String::new(), String::new(), String::new(), String::new());
    let (road, grass) = ("=".repeat(40), ".".repeat(40));
    for row in 0..towers.div_ceil(4) {
        let (y, in_row) = (8 * row, (towers - 4 * row).min(4));
        tiles += &(format!(r#""{road}","#) + &format!(r#""{grass}","#).repeat(7));
        write!(routes, r#"(id: "r{row}", points: [(0, {y}), (39, {y})]),"#).unwrap();
        write!(groups, r#"(enemy: "e", route: "r{row}", count: {}, interval: {}),"#, 10 * in_row, 4.0 / in_row as f64)
            .unwrap();
        (0..in_row).for_each(|place| write!(built, r#"(tower: "t", at: ({}, {})),"#, 6 + 8 * place, y + 1).unwrap());
    }
    let level = format!(
        "(version: 2, economy: (lives: 1000000), tiles: [{tiles}], preset: Inline(({roster})), routes: [{routes}],
        built: [{built}], waves: [(groups: [{groups}])])"
    );
    let (level, idle) = (Level::from_text(&level, None).unwrap(), Player::bot("idle").unwrap());
    bencher.bench_local(|| assert_eq!(level.play(&idle, 1).unwrap().outcome, outcome));
}

/// Walkers cross an open square between two rows of towers, after one tower has turned them out of their way.
fn play_field(bencher: Bencher, side: usize, towers: usize, enemies: usize) {
    let (middle, last) = (side / 2, side - 1);
    let tiles = format!("\"{}\",", "+".repeat(side)).repeat(side);
    let level = format!(
        r#"(version: 1, economy: (lives: 1000000), tiles: [{tiles}],
        preset: Inline((
            towers: [(id: "gun", cost: 0, stats: {{"damage": 1, "range": 4, "fire_rate": 2, "shot_speed": 9, "splash": 0.5}})],
            enemies: [(id: "walker", hp: 100000, speed: 2)])),
        routes: [(id: "across", mode: Pathfind, points: [(0, {middle}), ({last}, {middle})])],
        waves: [(groups: [(enemy: "walker", count: {enemies}, interval: 0.2)])])"#
    );
    let beside = (0..towers).map(|index| (1 + index / 2, middle + index % 2 * 4 - 2));
    let mut plan = String::from("(version: 1, steps: [");
    for (x, y) in beside.chain([(last - 1, middle)]) {
        write!(plan, r#"(action: Build(tower: "gun", at: ({x}, {y}))),"#).unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    let [level, plan] = [("level.ron", level), ("plan.ron", plan + "])")].map(|(name, text)| {
        let path = folder.path().join(name);
        std::fs::write(&path, text).unwrap();
        path
    });
    let (level, plan) = (Level::load(level).unwrap(), Player::plan(plan).unwrap());
    bencher.bench_local(|| level.play(&plan, 1).unwrap());
}

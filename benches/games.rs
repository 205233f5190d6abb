//! What one game costs, on the shipped levels and as a level grows. `cargo bench --no-default-features` runs them.

use divan::Bencher;
use std::fmt::Write;
use towerlab::{Batch, Level, Player};

const LEVELS: [&str; 6] = ["meadow", "two-gates", "forest-fork", "waystones", "orchard-rows", "slime-spiral"];

fn main() {
    divan::main();
}

/// The engine alone: the level's winning plan.
#[divan::bench(args = LEVELS)]
fn plan(bencher: Bencher, name: &str) {
    let plan = Player::plan(format!("{}/levels/plans/{name}.ron", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let level = Level::example(name).unwrap();
    bencher.bench_local(|| level.play(&plan, 1).unwrap());
}

/// The engine, the bot's thinking and the batch, on all cores.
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

//! Whether a bot's win rate moves the way that an edit should move it.

use super::generated::{self, Family};
use super::{built, factory, games, persona, unpractised, wins, with_hp};
use crate::level::{Level, Persona, Stat, Tower};
use crate::sim::Game;
use crate::sim::tests::{ROAD, Sketch};
use crate::store::personas;
use rayon::prelude::*;

fn win_rate(level: &Level, persona: &Persona, games: u64) -> f64 {
    let factory = factory(level, persona.clone());
    (1..=games).into_par_iter().filter(|&seed| factory.play(seed).lives() > 0).count() as f64 / games as f64
}

/// The factor on hp at which it wins half of some games.
fn breaking_point(level: &Level, persona: &Persona, games: u64) -> f64 {
    let (mut won, mut lost) = (0.05_f64, 200.0);
    for _ in 0..10 {
        let middle = (won * lost).sqrt();
        *(if win_rate(&with_hp(level, middle), persona, games) >= 0.5 { &mut won } else { &mut lost }) = middle;
    }
    won
}

#[test]
fn average_beats_the_novice_on_every_family_of_level() {
    for family in Family::ALL {
        let level = generated::level(family, 7);
        let [novice, average] = ["novice", "average"].map(|name| breaking_point(&level, &persona(name), 9));
        assert!(novice < average, "{family:?}: {novice} and {average}");
    }
}

#[test]
fn the_expert_wins_a_maze_where_average_wins_half() {
    let level = generated::level(Family::Maze, 7);
    let level = with_hp(&level, breaking_point(&level, &persona("average"), 21));
    let rate = win_rate(&level, &Persona { study: 3000, ..persona("expert") }, 20);
    assert!(rate > 0.7, "{rate}");
}

#[test]
fn practice_makes_a_bot_stronger_and_leaves_a_trap_alone() {
    let gain = |(family, seed)| {
        let level = generated::level(family, seed);
        breaking_point(&level, &persona("average"), 21) / breaking_point(&level, &unpractised("average"), 21)
    };
    let gains = [(Family::Poor, 1), (Family::Poor, 2), (Family::Lanes, 40)].map(gain);
    assert!(gains.iter().product::<f64>() > 1.1, "{gains:?}");
    assert!(built(&games(&with_hp(&generated::level(Family::Trap, 20), 3.0), persona("average"), 20), "dud") <= 2);
}

#[test]
fn it_does_not_risk_lives_for_farms_on_a_level_that_it_wins_with_ease() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/balance/sound.ron");
    let level = crate::store::load_level(path.as_ref()).unwrap();
    for hp in [0.15, 0.2, 0.3] {
        let leaks: u64 = games(&with_hp(&level, hp), persona("average"), 20).iter().map(|it| it.tally().leaks).sum();
        assert!(leaks <= 4, "{leaks} at {hp}");
    }
}

#[test]
fn a_costly_tower_is_not_shunned_for_a_cheap_one_that_does_as_much_for_the_gold() {
    let towers = r#"(id: "small", cost: 25, stats: {"damage": 2, "range": 4, "fire_rate": 1}),
        (id: "large", cost: 200, stats: {"damage": 16, "range": 4, "fire_rate": 1})"#;
    let mut level = with_hp(&Sketch { towers, ..ROAD }.level(), 100.0);
    level.economy.gold = 450;
    let built = built(&games(&level, unpractised("average"), 20), "large");
    assert!(built >= 15, "{built}");
}

#[test]
fn it_builds_walls_against_walkers_and_none_against_flyers() {
    let walled_games = |flying| {
        let mut level = with_hp(&generated::level(Family::Maze, 7), 2.0);
        level.preset.towers.push(Tower { id: "wall".into(), cost: 5, ..Tower::default() });
        level.preset.enemies.iter_mut().for_each(|enemy| enemy.flying = flying);
        built(&games(&level, unpractised("average"), 10), "wall")
    };
    assert_eq!([false, true].map(walled_games), [10, 0]);
}

#[test]
fn it_farms_in_a_lane_game_with_no_ground_but_the_lanes() {
    let level = with_hp(&generated::level(Family::Lanes, 40), 0.3);
    assert_eq!(built(&games(&level, unpractised("average"), 10), "farm"), 10);
}

#[test]
fn practice_is_the_same_whatever_the_threads_the_hp_and_the_levels_played_before() {
    let level = generated::level(Family::Poor, 1);
    let hashes = |threads, before: &Level| {
        // Each pushes an earlier one out of what is remembered.
        (0..10).for_each(|seed| _ = factory(&generated::level(Family::Rich, seed), unpractised("novice")));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| factory(before, persona("average")));
        games(&level, persona("average"), 5).iter().map(Game::state_hash).collect::<Vec<_>>()
    };
    assert_eq!(hashes(1, &level), hashes(3, &with_hp(&level, 0.37)));
    assert!(wins(&games(&level, persona("average"), 5)) > 0);
}

/// Prints the figures that `docs/bots.md` gives.
#[test]
#[ignore = "plays half a million games"]
fn gifts_seldom_harm_and_bans_seldom_help() {
    const GAMES: u64 = 600;
    let (average, mut harms, mut gains) = (personas::find("average").unwrap(), Vec::new(), Vec::new());
    for level in Family::ALL.into_iter().flat_map(|family| [100, 101].map(|seed| generated::level(family, seed))) {
        let level = with_hp(&level, breaking_point(&level, &average, 100));
        let before = win_rate(&level, &average, GAMES);
        let change = |edit: &dyn Fn(&mut Level)| {
            let mut level = level.clone();
            edit(&mut level);
            win_rate(&level, &average, GAMES) - before
        };
        harms.push(-change(&|level| level.economy.gold += level.economy.gold / 5));
        for (kind, tower) in level.preset.towers.iter().enumerate() {
            harms.push(-change(&|level| level.preset.towers[kind].cost -= tower.cost / 5));
            for stat in [Stat::Damage, Stat::Range].into_iter().filter(|stat| tower.stats.contains_key(stat)) {
                harms
                    .push(-change(&|level| _ = level.preset.towers[kind].stats.insert(stat, tower.stats[&stat] * 1.2)));
            }
            gains.push(change(&|level| level.banned.push(tower.id.clone())));
        }
    }
    for (what, changes, bar) in [("gifts lose", harms, 0.1), ("bans gain", gains, 0.15)] {
        let over = changes.iter().filter(|&&change| change > bar).count();
        println!(
            "{over} of {} {what} over {bar}; worst {:.2}",
            changes.len(),
            changes.iter().copied().fold(0.0, f64::max)
        );
        assert!(10 * over < changes.len());
    }
}

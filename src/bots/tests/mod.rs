mod generated;
mod habits;
mod sense;
mod version_2;

use super::{Contestant, Goal, PlayerFactory, Progress, solve};
use crate::level::{Action, Habit, Level, Persona};
use crate::sim::tests::{ROAD, Sketch, assert_conserved, finish, random};
use crate::sim::{Game, Outcome, Rules, Wake};
use crate::store::personas;
use std::collections::HashSet;
use std::time::Duration;

/// Bots study and practise less here, to keep the tests quick.
fn persona(name: &str) -> Persona {
    let persona = personas::find(name).unwrap();
    Persona { study: persona.study.min(400), practice: persona.practice.min(300), ..persona }
}

fn unpractised(name: &str) -> Persona {
    Persona { practice: 0, ..persona(name) }
}

fn factory(level: &Level, persona: Persona) -> PlayerFactory {
    PlayerFactory::new(&Rules::new(level).unwrap(), &Contestant::Bot(persona), &Progress::default()).unwrap()
}

fn games(level: &Level, persona: Persona, count: u64) -> Vec<Game> {
    let factory = factory(level, persona);
    (1..=count).map(|seed| factory.play(seed)).collect()
}

fn wins(games: &[Game]) -> usize {
    games.iter().filter(|game| game.outcome() == Some(Outcome::Won)).count()
}

/// How many of the games built this tower.
fn built(games: &[Game], id: &str) -> usize {
    let builds = |game: &&Game| {
        game.recording().steps.iter().any(|step| matches!(&step.action, Action::Build { tower, .. } if tower == id))
    };
    games.iter().filter(builds).count()
}

fn puzzle(name: &str, hp: f64) -> Level {
    let path = format!("{}/tests/puzzles/{name}.ron", env!("CARGO_MANIFEST_DIR"));
    with_hp(&crate::store::load_level(path.as_ref()).unwrap(), hp)
}

fn with_hp(level: &Level, hp: f64) -> Level {
    let mut level = level.clone();
    level.scale.hp = hp;
    level
}

#[test]
fn each_rung_of_the_ladder_wins_where_the_one_below_does_not() {
    for name in ["lanes", "checkpoints", "support", "paper-tigers"] {
        let total =
            |bot| [0.45, 0.65, 0.8].map(|hp| wins(&games(&puzzle(name, hp), persona(bot), 12))).iter().sum::<usize>();
        let [idle, novice, average, expert] = ["idle", "novice", "average", "expert"].map(total);
        assert!(idle == 0 && novice < average && average < expert, "{name}: {novice}, {average}, {expert}");
    }
}

fn assert_conserves_and_replays(factory: &PlayerFactory, seed: u64, name: &str) {
    let (mut game, mut player) = factory.start(seed);
    let fresh = game.clone();
    game.record_events(true);
    game.play_to(player.as_mut(), u64::MAX);
    assert_conserved(&mut game, &format!("{name}, seed {seed}"));
    assert_eq!(finish(fresh, &game.recording()).state_hash(), game.state_hash(), "{name}, seed {seed}");
}

#[test]
fn every_bot_conserves_gold_and_enemies_on_random_levels_and_its_games_replay() {
    for seed in 0..40 {
        let level = random::level(seed, true);
        for name in ["idle", "novice", "average", "expert"] {
            let factory = factory(
                &level,
                Persona { study: persona(name).study.min(if seed < 8 { 120 } else { 1 }), ..unpractised(name) },
            );
            assert_conserves_and_replays(&factory, seed, name);
        }
    }
}

#[test]
fn bots_play_random_levels_of_version_2_and_their_games_replay() {
    for seed in 0..12 {
        for name in ["novice", "average"] {
            let persona = Persona { practice: if seed < 2 { 100 } else { 0 }, ..persona(name) };
            assert_conserves_and_replays(&factory(&random::level_of_version_2(seed), persona), seed, name);
        }
    }
}

#[test]
fn a_bot_plays_the_same_game_however_often_it_is_asked() {
    for seed in 0..12 {
        for name in ["novice", "average", "expert"] {
            let factory = factory(
                &random::level(seed, true),
                Persona { study: persona(name).study.min(120), ..unpractised(name) },
            );
            let (mut stepped, mut player) = factory.start(seed);
            while stepped.outcome().is_none() {
                stepped.play_to(player.as_mut(), stepped.tick() + 1);
            }
            assert_eq!(stepped.state_hash(), factory.play(seed).state_hash(), "{name}, seed {seed}");
        }
    }
}

#[test]
fn a_study_is_the_same_on_any_number_of_threads() {
    let level = puzzle("lanes", 0.9);
    let hash = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| games(&level, persona("expert"), 3).iter().map(Game::state_hash).collect::<Vec<_>>())
    };
    assert_eq!(hash(1), hash(3));
}

#[test]
fn runs_differ_in_their_layouts() {
    let layout =
        |game: &Game| game.towers().map(|tower| (tower.cell, tower.kind)).collect::<std::collections::BTreeSet<_>>();
    let layouts: HashSet<_> = games(&puzzle("lanes", 0.5), persona("average"), 30).iter().map(layout).collect();
    assert!(layouts.len() >= 28, "{}", layouts.len());
}

#[test]
fn it_sees_through_towers_that_only_look_good_on_paper() {
    let games = games(&puzzle("paper-tigers", 0.6), persona("average"), 20);
    assert_eq!(built(&games, "spark"), 20);
    assert!(built(&games, "bubble") + built(&games, "needle") <= 2);
}

#[test]
fn it_buys_the_answer_to_flyers_before_they_come() {
    let level = Sketch {
        towers: r#"(id: "club", cost: 20, hits: [Ground], stats: {"damage": 20, "range": 2, "fire_rate": 1}),
            (id: "net", cost: 90, hits: [Air], stats: {"damage": 20, "range": 3, "fire_rate": 2})"#,
        enemies: r#"(id: "e", hp: 30, speed: 1, bounty: 10), (id: "bat", hp: 30, speed: 2, flying: true, lives: 20)"#,
        waves: r#"(repeat: 2, groups: [(enemy: "e", count: 5)]), (countdown: 0, groups: [(enemy: "bat", count: 3)])"#,
        level: "economy: (gold: 60)",
        ..ROAD
    }
    .level();
    assert!(wins(&games(&level, persona("average"), 20)) >= 18);
    let is_ready = |persona| {
        let (mut game, mut player) = factory(&level, persona).start(1);
        game.play(player.as_mut(), |game, _| (game.waves().len() < 3).then_some(Wake::ON_WAVE));
        built(&[game], "net") == 1
    };
    assert!(is_ready(persona("average")) && !is_ready(Persona { foresight: 0, ..unpractised("average") }));
}

#[test]
fn it_farms_supports_and_mazes_where_they_pay() {
    assert!(built(&games(&puzzle("lanes", 0.5), persona("average"), 10), "mill") >= 9);
    let supported = games(&puzzle("support", 0.6), persona("average"), 10);
    assert!(built(&supported, "drum") >= 8 && built(&supported, "acid") >= 8);
    let walk = |mazing| {
        let games = games(&puzzle("checkpoints", 0.4), Persona { mazing, ..persona("average") }, 8);
        games.iter().map(|game| crate::level::routes::length(&game.ground_way(0))).sum::<f64>() / 8.0
    };
    let (plain, mazed) = (walk(0.0), walk(0.5));
    assert!(plain < 40.0 && mazed > 1.5 * plain, "{plain} and {mazed}");
}

#[test]
fn a_persona_keeps_to_its_favourites_and_its_nevers() {
    let level = puzzle("paper-tigers", 0.3);
    let never = vec![Habit::Upgrade, Habit::UseAbilities, Habit::Target, Habit::Sell, Habit::CallEarly];
    for name in ["average", "expert"] {
        for game in games(&level, Persona { never: never.clone(), ..persona(name) }, 4) {
            assert!(game.recording().steps.iter().all(|step| matches!(step.action, Action::Build { .. })));
        }
    }
    let longbows = |favourites| {
        let games = games(&puzzle("lanes", 0.3), Persona { favourites, ..persona("average") }, 20);
        games.iter().flat_map(Game::towers).filter(|tower| tower.kind == 1).count()
    };
    assert!(longbows(vec!["longbow".into()]) > longbows(vec!["sling".into()]) * 3 / 2);
}

#[test]
fn the_solver_proves_a_win_that_bots_miss() {
    let level = puzzle("support", 0.9);
    let rules = Rules::new(&level).unwrap();
    let solution = solve(&rules, Goal::Win, 1, Duration::from_secs(600), &Progress::default()).unwrap();
    let replayed = finish(Game::new(&rules, solution.plan.seed), &solution.plan);
    assert_eq!((replayed.outcome(), replayed.lives()), (Some(Outcome::Won), solution.lives));
    assert!(wins(&games(&level, persona("average"), 20)) < 10);
}

#[test]
fn a_cancelled_search_finds_nothing() {
    let progress = Progress::default();
    progress.cancel();
    assert_eq!(solve(&Rules::new(&puzzle("support", 5.0)).unwrap(), Goal::Win, 1, Duration::MAX, &progress), None);
}

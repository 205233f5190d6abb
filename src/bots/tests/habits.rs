//! What makes a bot's game look like a person's.

use super::generated::{self, Family};
use super::{games, persona, unpractised, wins, with_hp};
use crate::level::{Action, Persona, TICK_RATE};
use crate::sim::Game;
use crate::sim::tests::{ROAD, Sketch};

fn ticks(game: &Game, is_wanted: impl Fn(&Action) -> bool) -> Vec<u64> {
    game.recording().steps.iter().filter(|step| is_wanted(&step.action)).map(|step| step.tick).collect()
}

fn count(games: &[Game], is_wanted: fn(&Action) -> bool) -> usize {
    games.iter().map(|game| ticks(game, is_wanted).len()).sum()
}

#[test]
fn attention_limits_its_actions_a_minute() {
    let level = Sketch {
        towers: r#"(id: "gun", cost: 10, stats: {"damage": 30, "range": 4, "fire_rate": 1})"#,
        preset: r#"abilities: [(id: "tax", cooldown: 0.5, gold: 1)]"#,
        waves: r#"(countdown: 0, groups: [(enemy: "e", count: 100, interval: 3)])"#,
        ..ROAD
    };
    let a_minute = |attention| {
        let persona = Persona { attention, reaction: 0.0, forgetting: 0.0, variety: 0.0, ..unpractised("average") };
        let minutes = 60 * u64::from(TICK_RATE)..4 * 60 * u64::from(TICK_RATE);
        ticks(&games(&level.level(), persona, 1)[0], |_| true).iter().filter(|tick| minutes.contains(tick)).count() / 3
    };
    assert!((9..=10).contains(&a_minute(10.0)) && (39..=40).contains(&a_minute(40.0)));
    assert!(a_minute(1000.0) > 60);
}

#[test]
fn it_is_late_with_abilities_and_now_and_then_misses_a_cooldown() {
    let level = Sketch {
        preset: r#"abilities: [(id: "tax", cooldown: 20, gold: 1)]"#,
        waves: r#"(countdown: 600, groups: [(enemy: "e")])"#,
        ..ROAD
    };
    for game in games(&level.level(), unpractised("average"), 5) {
        let uses = ticks(&game, |action| matches!(action, Action::Use { .. }));
        let lags: Vec<_> =
            uses.windows(2).map(|pair| (pair[1] - pair[0]) as f64 / f64::from(TICK_RATE) - 20.0).collect();
        assert!(uses[0] > 30 && lags.iter().all(|&lag| lag > 0.5), "{uses:?}");
        assert!((1..lags.len() / 2).contains(&lags.iter().filter(|&&lag| lag > 10.0).count()), "{lags:?}");
    }
}

#[test]
fn average_upgrades_and_now_and_then_sells_or_calls_a_wave() {
    let rich = games(&with_hp(&generated::level(Family::Rich, 10), 20.0), persona("average"), 10);
    let towers = || rich.iter().flat_map(Game::towers);
    assert!(3 * towers().filter(|tower| tower.upgrades.len() > 0).count() > towers().count());

    let mut level = generated::level(Family::Poor, 2);
    (level.scale.hp, level.economy.early_bonus) = (1.0, 0.5);
    let calls = count(&games(&level, unpractised("average"), 10), |action| matches!(action, Action::CallWave));
    assert!((5..60).contains(&calls), "{calls} of 90 waves");

    let farmed = games(&crate::store::builtin::example("orchard-rows").unwrap(), persona("average"), 10);
    assert!(count(&farmed, |action| matches!(action, Action::Sell { .. })) > 0);
}

#[test]
fn it_does_not_lose_with_gold_that_it_could_have_spent() {
    for (family, name) in [(Family::Rich, "novice"), (Family::Rich, "average"), (Family::Maze, "average")] {
        let mut level = generated::level(family, 3);
        (level.economy.gold, level.economy.lives, level.scale.hp) = (9000, 30, 150.0);
        let games = games(&level, Persona { attention: 2.0, ..unpractised(name) }, 4);
        assert_eq!(wins(&games), 0);
        let gold: Vec<_> = games.iter().map(Game::gold).collect();
        assert!(gold.iter().all(|&gold| gold < 300), "{family:?}, {name}: {gold:?}");
    }
}

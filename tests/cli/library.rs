//! The public API gives what the commands give.

use crate::sandbox::Sandbox;
use towerlab::{Batch, Level, Player};

#[test]
fn a_batch_and_a_game_match_the_command_line() {
    let sandbox = Sandbox::new();
    let mut level = Level::load(sandbox.path("level.ron")).unwrap();
    level.set("economy.lives", 500.0).unwrap();
    let player = Player::plan(sandbox.path("plan.ron")).unwrap();
    let printed = |runs| {
        sandbox.json(&format!("simulate level.ron --plan plan.ron --set economy.lives=500 --seed 4 --runs {runs}"))
    };

    let (report, batch) = (level.simulate(&player, Batch::of(9).with_seed(4)).unwrap(), &printed(9)["results"][0]);
    assert_eq!((report.wins, report.waves.len()), (9, 3));
    assert_eq!(batch["waves"][1]["lives"]["mean"], report.waves[1].lives.mean);

    let (game, single) = (level.play(&player, 4).unwrap(), &printed(1)["results"][0]);
    assert_eq!(single["gold"]["mean"], game.gold as f64);
    assert_eq!(single["kills"]["mean"], game.kills as f64);
}

#[test]
fn an_unfinished_level_loads_and_says_why_it_cannot_be_played() {
    let sandbox = Sandbox::new();
    sandbox.write("level.ron", &sandbox.read("level.ron").replace("\"moth\"", "\"mtoh\""));
    let (mut level, idle) = (Level::load(sandbox.path("level.ron")).unwrap(), Player::bot("idle").unwrap());
    assert_eq!(level.check()[0].path, "waves.2.groups.2.enemy");
    assert!(level.play(&idle, 1).unwrap_err().to_string().contains("did you mean `moth`?"));
    assert!(level.set("economy.lives", 0.0).is_err() && level.simulate(&idle, Batch::of(0)).is_err());
}

#[test]
fn a_player_comes_from_a_name_or_a_file() {
    let sandbox = Sandbox::new();
    assert_eq!(Player::plan(sandbox.path("plan.ron")).unwrap().recorded_seed(), Some(u64::MAX));
    assert_eq!(Player::persona(sandbox.path("persona.ron")).unwrap().recorded_seed(), None);
    assert!(Player::persona(sandbox.path("level.ron")).unwrap_err().to_string().contains("this is a level"));
    assert!(Player::bot("averge").unwrap_err().to_string().contains("did you mean `average`?"));
}

/// A private field could take this away unnoticed.
const _: () = {
    const fn crosses_threads<T: Send + Sync + 'static>() {}
    crosses_threads::<(Level, Player, Batch, towerlab::Error, towerlab::live::LiveGame)>();
};

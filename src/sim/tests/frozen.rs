//! Games recorded by a release replay to the same end. Their files never change.

use super::finish;
use crate::format::files;
use crate::sim::{Game, Rules, Standing};
use std::fs::read_to_string;
use std::path::Path;

/// How each wave and the game ended.
fn account(game: &Game) -> String {
    let line = |Standing { tick, lives, gold, earned, spent }| {
        format!("tick {tick}, lives {lives}, gold {gold}, earned {earned}, spent {spent}")
    };
    let waves = game.waves().iter().zip(1..).map(|(wave, number)| {
        let end = wave.cleared.map_or("not cleared".into(), line);
        format!("wave {number} from tick {}, {} lives lost: {end}\n", wave.started_at, wave.lives_lost)
    });
    let (tally, outcome) = (game.tally(), game.outcome().unwrap());
    let counts = format!("kills {}, leaks {}, shots {}", tally.kills, tally.leaks, tally.shots);
    format!("{}{outcome:?}: {}, {counts}\n", waves.collect::<String>(), line(game.standing()))
}

/// Each game is `NAME.ron`, `NAME.plan.ron` and `NAME.txt`. Gives their number.
fn replay_all(folder: &Path) -> usize {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let accounts: Vec<_> = paths.filter(|path| path.extension().is_some_and(|ending| ending == "txt")).collect();
    for path in &accounts {
        let read = |ending| read_to_string(path.with_extension(ending)).unwrap();
        let (level, plan) = (files::read_level(&read("ron")).unwrap(), files::read_plan(&read("plan.ron")).unwrap());
        let game = finish(Game::new(&Rules::new(&level).unwrap(), plan.seed), &plan);
        assert_eq!(account(&game), read("txt"), "{}", path.display());
    }
    accounts.len()
}

#[test]
fn games_of_version_1_end_as_they_did() {
    assert_eq!(replay_all(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1/games")), 30);
}

//! Gold, lives, enemies, towers and allies are all accounted for by a game's events.

use super::{finish, random};
use crate::sim::{Actor, Departure, Event, Game, Outcome, Rules};
use std::collections::BTreeSet;

/// For a finished game that has kept its events from the start.
pub fn assert_conserved(game: &mut Game, case: &str) {
    let economy = game.rules().level().economy.clone();
    let (mut gold, mut lives, mut kills, mut leaks, mut lost) = (economy.gold as i64, economy.lives, 0, 0, [0, 0]);
    let (mut enemies, mut defenders) = (BTreeSet::new(), BTreeSet::new());
    let key = |who| match who {
        Actor::Tower { id, .. } => (0, id),
        Actor::Ally { id, .. } => (1, id),
        _ => panic!("{who:?} is no defender"),
    };
    for (_, event) in game.drain_events() {
        match event {
            Event::Acted { gold: change, .. } => gold += change,
            Event::WaveCleared { paid, .. } | Event::SkillUsed { gold: paid, .. } => gold += paid as i64,
            Event::EnemyAppeared { enemy, .. } => assert!(enemies.insert(enemy), "{case}"),
            Event::Died { enemy, bounty, .. } => {
                (gold, kills) = (gold + bounty as i64, kills + 1);
                assert!(enemy.is_none_or(|enemy| enemies.remove(&enemy)), "{case}");
            }
            Event::Leaked { enemy, lives: cost, first, stays, .. } => {
                (lives, leaks) = (lives - cost, leaks + u64::from(first));
                assert!(stays || enemies.remove(&enemy), "{case}");
            }
            Event::TowerAppeared { tower: who, .. } | Event::AllyAppeared { ally: who, .. } => {
                assert!(defenders.insert(key(who)), "{case}");
            }
            Event::Departed { who, how, .. } => {
                lost[key(who).0] += u64::from(how == Departure::Killed);
                assert!(defenders.remove(&key(who)), "{case}");
            }
            _ => {}
        }
    }
    let paid_ticks = game.tick() - u64::from(game.outcome() == Some(Outcome::Lost));
    let income = (economy.income * paid_ticks as f64 / 60.0 + 1e-7) as i64;
    assert_eq!((game.gold() as i64, game.lives()), (gold + income, lives), "{case}");
    let tally = game.tally();
    assert_eq!(
        [kills, leaks, lost[0], lost[1]],
        [tally.kills, tally.leaks, tally.towers_lost, tally.allies_lost],
        "{case}"
    );
    assert_eq!(enemies, game.enemies().map(|enemy| enemy.id).collect(), "{case}");
    let standing = game.towers().map(|tower| (0, tower.id)).chain(game.allies().map(|ally| (1, ally.id)));
    assert_eq!(defenders, standing.collect(), "{case}");
}

#[test]
fn nothing_is_made_or_lost_in_random_games() {
    for seed in 0..60 {
        let level = random::level_of_version_2(seed);
        let mut game = Game::new(&Rules::new(&level).unwrap(), seed);
        game.record_events(true);
        assert_conserved(&mut finish(game, &random::plan_of_version_2(&level, seed)), &format!("seed {seed}"));
    }
}

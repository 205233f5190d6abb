//! The engine's shortcuts change nothing.

use super::{finish, random};
use crate::level::{Level, Plan};
use crate::sim::{Dice, Game, PlanPlayer, Rules, Stream};
use std::sync::Arc;

fn game(level: &Level, seed: u64) -> (u64, Game, Plan) {
    (seed, Game::new(&Rules::new(level).unwrap(), seed), random::plan(level, seed))
}

fn games(count: u64) -> impl Iterator<Item = (u64, Game, Plan)> {
    (0..count).map(|seed| game(&random::level(seed, seed % 2 == 0), seed))
}

#[test]
fn fast_forward_matches_stepping_every_tick_with_every_tower_awake() {
    for (seed, mut quick, plan) in games(150).chain((0..100).map(|seed| game(&random::level_of_many_shots(seed), seed)))
    {
        let (mut slow, mut dice) = (quick.clone().exhaustive(), Dice::new(seed, Stream::Search));
        let mut players = [(); 2].map(|()| PlanPlayer::new(Arc::new(plan.clone())));
        let whole = finish(quick.clone(), &plan);
        while quick.outcome().is_none() {
            let until = quick.tick() + 1 + dice.below(200) as u64;
            quick.play_to(&mut players[0], until);
            for tick in slow.tick()..until {
                slow.play_to(&mut players[1], tick + 1);
            }
            assert_eq!(quick.state_hash(), slow.state_hash(), "seed {seed}, by tick {until}");
        }
        assert_eq!(whole.state_hash(), slow.state_hash(), "seed {seed}, played in one go");
    }
}

#[test]
fn a_recording_replays_to_the_same_state() {
    for (seed, game, plan) in games(100) {
        let first = finish(game.clone(), &plan);
        assert_eq!(finish(game, &first.recording()).state_hash(), first.state_hash(), "seed {seed}");
    }
}

#[test]
fn keeping_events_changes_nothing() {
    for (seed, game, plan) in games(40) {
        let mut watched = game.clone();
        watched.record_events(true);
        assert_eq!(finish(watched, &plan).state_hash(), finish(game, &plan).state_hash(), "seed {seed}");
    }
}

#[test]
fn the_dice_are_pinned() {
    assert_eq!(Dice::new(1, Stream::Combat).bits(), 16_613_338_946_343_043_936);
}

/// Saved plans replay only while this holds, on every platform and in every build.
#[test]
fn the_state_hash_is_pinned() {
    let hashes = games(20).map(|(_, game, plan)| finish(game, &plan).state_hash());
    assert_eq!(hashes.fold(0, u64::wrapping_add), 15_975_656_805_444_532_075);
}

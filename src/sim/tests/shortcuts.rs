//! The engine's shortcuts change nothing.

use super::{finish, random};
use crate::level::{Level, Plan, TICK_RATE};
use crate::sim::{Dice, Event, Game, PlanPlayer, Rules, Stream};
use std::sync::Arc;

/// A stand-off can last an hour, which is too long to step through for each of many levels.
const LAST_TICK: u64 = 150 * TICK_RATE as u64;

/// `SEEDS=FIRST..END` in the environment widens a run by hand.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    let given = std::env::var("SEEDS").ok();
    let ends = given.as_deref().and_then(|range| range.split_once(".."));
    ends.map_or(0..usual, |(first, end)| first.parse().unwrap()..end.parse().unwrap())
}

fn games(count: u64) -> impl Iterator<Item = (u64, Game, Plan)> {
    (0..count).map(|seed| {
        let level = if seed % 2 == 0 { random::level(seed, true) } else { random::level_of_version_2(seed) };
        (seed, Game::new(&Rules::new(&level).unwrap(), seed), random::plan_of_version_2(&level, seed))
    })
}

/// Plays in random strides, in one go, and exhaustively with the player asked in every tick.
fn assert_shortcuts_change_nothing(level: &Level, plan: Plan) {
    let (rules, seed, plan) = (Rules::new(level).unwrap(), plan.seed, Arc::new(plan));
    let [mut quick, mut whole, mut slow] =
        [Game::new(&rules, seed), Game::new(&rules, seed), Game::exhaustive(&rules, seed)];
    let (mut players, mut dice) = ([(); 3].map(|()| PlanPlayer::new(plan.clone())), Dice::new(seed, Stream::Search));
    assert!(!quick.is_exhaustive);
    [&mut quick, &mut slow].into_iter().for_each(|game| game.record_events(true));
    while quick.outcome().is_none() && quick.tick() < LAST_TICK {
        let until = quick.tick() + 1 + dice.below(200) as u64;
        quick.play_to(&mut players[0], until);
        for tick in slow.tick()..until {
            slow.play_to(&mut players[1], tick + 1);
        }
        let [ours, theirs] = [&mut quick, &mut slow].map(|game| game.drain_events().collect::<Vec<_>>());
        // The first event that differs tells where to look.
        let outline = |events: &[(u64, Event)], index: usize| {
            events.get(index).map(|(tick, event)| (*tick, std::mem::discriminant(event)))
        };
        let same = (0..=ours.len()).take_while(|&index| outline(&ours, index) == outline(&theirs, index)).count();
        let first = (ours.get(same), theirs.get(same));
        assert_eq!(quick.state_hash(), slow.state_hash(), "seed {seed}, by tick {until}: {first:?}");
    }
    whole.play_to(&mut players[2], slow.tick());
    assert_eq!(whole.state_hash(), slow.state_hash(), "seed {seed}, played in one go");
}

#[test]
fn shortcuts_change_no_game_of_version_1() {
    for seed in seeds(100) {
        let level = if seed % 3 == 2 { random::level_of_many_shots(seed) } else { random::level(seed, seed % 3 == 0) };
        assert_shortcuts_change_nothing(&level, random::plan(&level, seed));
    }
}

#[test]
fn shortcuts_change_no_game_of_version_2() {
    for seed in seeds(200) {
        let level = random::level_of_version_2(seed);
        assert_shortcuts_change_nothing(&level, random::plan_of_version_2(&level, seed));
    }
}

#[test]
fn a_recording_replays_to_the_same_state() {
    for (seed, game, plan) in games(60) {
        let first = finish(game.clone(), &plan);
        assert_eq!(finish(game, &first.recording()).state_hash(), first.state_hash(), "seed {seed}");
    }
}

#[test]
fn the_dice_are_pinned() {
    assert_eq!(Dice::new(1, Stream::Combat).bits(), 16_613_338_946_343_043_936);
}

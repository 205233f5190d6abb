//! Games that a bot plays for the designer to watch or to take over.

use crate::bots::{Contestant, PlayerFactory, Progress};
use crate::level::{Persona, Plan};
use crate::sim::{Game, Player, Rules, Wake};
use std::sync::Arc;

/// How many of a bot's games are tried for one that comes as far as was asked.
const TRIES: u64 = 30;

/// Plays until `is_far_enough`, the end, or a cancel.
fn play(game: &mut Game, player: &mut dyn Player, progress: &Progress, is_far_enough: impl Fn(&Game) -> bool) {
    game.play(player, |game, _| (!is_far_enough(game) && !progress.is_cancelled()).then_some(Wake::ON_WAVE));
}

fn factory(rules: &Arc<Rules>, bot: &Persona, progress: &Progress) -> Result<PlayerFactory, String> {
    PlayerFactory::new(rules, &Contestant::Bot(bot.clone()), progress).ok_or_else(|| "Cancelled.".into())
}

pub fn whole_game(rules: &Arc<Rules>, bot: &Persona, seed: u64, progress: &Progress) -> Result<Plan, String> {
    let (mut game, mut player) = factory(rules, bot, progress)?.start(seed);
    play(&mut game, player.as_mut(), progress, |_| false);
    Ok(game.recording())
}

/// The first game from `seed` on in which the bot lives to see the countdown of the wave of this index, up to then.
pub fn up_to_wave(
    rules: &Arc<Rules>,
    bot: &Persona,
    seed: u64,
    wave: usize,
    progress: &Progress,
) -> Result<Game, String> {
    let factory = factory(rules, bot, progress)?;
    let has_arrived = |game: &Game| game.waves().len() + usize::from(game.countdown().is_some()) > wave;
    let mut farthest = 0;
    for attempt in 0..TRIES {
        let (mut game, mut player) = factory.start(seed.wrapping_add(attempt));
        play(&mut game, player.as_mut(), progress, has_arrived);
        if game.outcome().is_none() {
            // Its purchases with the last wave's pay belong to the defence.
            game.prompt(player.as_mut());
            return Ok(game);
        }
        farthest = farthest.max(game.waves().len());
    }
    Err(format!(
        "In {TRIES} games, {} never came past wave {farthest}. Pick a stronger bot or an earlier wave.",
        bot.name
    ))
}

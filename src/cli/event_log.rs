//! `simulate --events`: one game as lines of JSON, to test a port of the rules against.

use crate::api::live::{self, Event};
use crate::balance::Played;
use crate::sim::{Game, Outcome, PlanPlayer, Wake};
use serde::Serialize;
use serde_json::json;

/// The log is held in memory until it is written, and a game may last a thousand hours.
const MOST_BYTES: usize = 256 << 20;

#[derive(Serialize)]
struct LogLine {
    tick: u64,
    #[serde(flatten)]
    event: Event,
}

/// Plays the game again from its recording, since a batch keeps no events.
pub fn of(played: &Played) -> Result<Vec<u8>, String> {
    let (plan, end) = (played.game.recording(), played.game.tick());
    let (mut game, mut log) = (Game::new(played.game.rules(), plan.seed), Vec::new());
    game.record_events(true);
    game.play(&mut PlanPlayer::new(plan.into()), |game, _| {
        live::named(game).into_iter().for_each(|(tick, event)| add_line(&mut log, &LogLine { tick, event }));
        // A second at a time, so that a crowded game's events do not pile up.
        let next = end.min(game.tick() + u64::from(crate::level::TICK_RATE));
        (game.tick() < end && log.len() <= MOST_BYTES).then(|| Wake::at(next))
    });
    if log.len() > MOST_BYTES {
        let limit = MOST_BYTES >> 20;
        return Err(format!("the game's events are past the limit of {limit} MB; --win-wave ends it sooner"));
    }
    let outcome = match played.outcome {
        Outcome::Won => "won",
        Outcome::Lost => "lost",
        Outcome::Stalled => "stalled",
    };
    let (tick, lives, gold) = (end.saturating_sub(1), game.lives(), game.gold());
    add_line(&mut log, &json!({"tick": tick, "event": "ended", "outcome": outcome, "lives": lives, "gold": gold}));
    Ok(log)
}

fn add_line(log: &mut Vec<u8>, line: &impl Serialize) {
    serde_json::to_writer(&mut *log, line).expect("every key is text, and memory takes any write");
    log.push(b'\n');
}

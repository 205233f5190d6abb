//! Which of the games that were handed in count: those of this very level, that replay as they say, each once.

use super::{Party, PlayedGame};
use crate::balance::report::words::shortened;
use crate::balance::{GameRunner, Halt, Played, Replay};
use crate::bots::Progress;
use crate::format::recordings::Entry;
use crate::level::{End, Ending, Recording, TICK_RATE};
use crate::sim::{Fate, Rules};
use rayon::prelude::*;
use serde::Serialize;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

/// What one file held.
pub struct Handed {
    pub file: String,
    pub entries: Vec<Result<Entry, String>>,
    /// The designer played them.
    pub is_own: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Skipped {
    pub file: String,
    /// Its place from 1, where the file holds several.
    pub game: Option<usize>,
    pub reason: String,
}

type Admitted = (Party, PlayedGame);

pub fn admit(
    rules: &Arc<Rules>,
    handed: Vec<Handed>,
    progress: &Progress,
) -> Result<(Vec<Admitted>, Vec<Skipped>), Halt> {
    let (mut entries, fingerprint) = (Vec::new(), rules.level().fingerprint());
    for Handed { file, entries: held, is_own } in handed {
        let is_one_of_several = held.len() > 1;
        let place = |number| (file.clone(), is_one_of_several.then_some(number), is_own);
        entries.extend((1..).map(place).zip(held));
    }
    progress.expect(entries.len() as u64);
    let judge = |((file, number, is_own), entry): ((String, _, bool), Result<Entry, String>)| {
        let verdict = match entry.and_then(|entry| of_this_level(entry, rules, &fingerprint)) {
            Ok(entry) => replayed(entry, &file, rules, progress)?.map(|game| match game.bot {
                Some(_) => (Party::Bots, game),
                None => (if is_own { Party::Designer } else { Party::People }, game),
            }),
            Err(reason) => Err(reason),
        };
        progress.advance(1);
        Ok(((file, number), verdict))
    };
    let (places, mut verdicts): (Vec<_>, Vec<_>) = entries.into_par_iter().map(judge).collect::<Result<_, Halt>>()?;
    drop_repeats(&mut verdicts);
    let (mut admitted, mut skipped) = (Vec::new(), Vec::new());
    for ((file, game), verdict) in places.into_iter().zip(verdicts) {
        match verdict {
            Ok(game) => admitted.push(game),
            Err(reason) => skipped.push(Skipped { file, game, reason }),
        }
    }
    Ok((admitted, skipped))
}

fn of_this_level(entry: Entry, rules: &Rules, fingerprint: &str) -> Result<Entry, String> {
    match &entry {
        Entry::Recording(Recording { fingerprint: version, level, .. }) if version != fingerprint => {
            Err(match *level == rules.level().name.trim() {
                true => "it was played on another version of this level".into(),
                false => format!("it was played on “{}”, another level or another version", shortened(level, 60)),
            })
        }
        _ => Ok(entry),
    }
}

fn replayed(
    entry: Entry,
    file: &str,
    rules: &Arc<Rules>,
    progress: &Progress,
) -> Result<Result<PlayedGame, String>, Halt> {
    let (plan, recording) = match entry {
        Entry::Recording(recording) => (recording.plan(), Some(recording)),
        Entry::Plan(plan) => (plan, None),
    };
    let until = recording.as_ref().map_or(u64::MAX, |recording| recording.end.tick);
    let runner = GameRunner::replaying(rules, "", vec![Replay { plan: Arc::new(plan), until }]);
    let played = runner.play(1, progress)?;
    if let Some(reason) = objection(&played, recording.as_ref()) {
        return Ok(Err(reason));
    }
    let End { tick, how, gold, lives } = played.game.end();
    let (attempt, tester) = recording.as_ref().map(|it| (it.attempt, it.player.clone())).unzip();
    let Recording { nickname, remark, rewound, bot, .. } = recording.unwrap_or_default();
    Ok(Ok(PlayedGame {
        file: file.to_owned(),
        nickname,
        remark,
        attempt,
        rewound,
        bot,
        result: if played.won() { Ending::Won } else { how },
        wave: played.game.waves().len().min(runner.waves()),
        lives,
        gold,
        seconds: tick as f64 / f64::from(TICK_RATE),
        tester,
        replay: Replay { plan: Arc::new(played.game.recording()), until },
    }))
}

/// Why a replay is not the game that was played, if it is not.
fn objection(played: &Played, recording: Option<&Recording>) -> Option<String> {
    let refused = played.skipped.iter().find_map(|lapse| match lapse.fate {
        Fate::Skipped(refusal) => Some(format!("step {} cannot be taken: {refusal}", lapse.step + 1)),
        _ => None,
    });
    let Some(recording) = recording else {
        return refused.map(|cause| format!("the plan is not for this level: {cause}"));
    };
    let (taken, end) = (played.game.recording().steps, played.game.end());
    // An endless game is replayed only as far as the wave that counts as a win.
    let is_whole = !played.won() || end.how == Ending::Won;
    let late = taken.iter().zip(&recording.steps).position(|(taken, written)| taken.tick != written.tick);
    let late = late.or((is_whole && played.steps_left > 0).then_some(taken.len()));
    let late = late.map(|step| format!("step {} cannot be taken when it says", step + 1));
    let differs = (is_whole && end != recording.end)
        .then(|| format!("it says {}, but replays as {}", told(recording.end), told(end)));
    refused.or(late).or(differs).map(|cause| format!("it was edited: {cause}"))
}

fn told(End { tick, how, gold, lives }: End) -> String {
    format!("{} at tick {tick} with {lives} lives and {gold} gold", super::report::result_word(how).to_lowercase())
}

/// A tester's second file holds the games of the first again, and one of them may have gone on or gained a remark.
fn drop_repeats(verdicts: &mut [Result<Admitted, String>]) {
    let mut kept = HashMap::<u64, usize>::new();
    for index in 0..verdicts.len() {
        let Ok((_, game)) = &verdicts[index] else { continue };
        let held = kept.entry(identity(game)).or_insert(index);
        let Some((_, other)) = verdicts[*held].as_ref().ok().filter(|_| *held != index) else { continue };
        let fullness = |game: &PlayedGame| (game.replay.until, game.remark.len(), game.nickname.len());
        let (repeat, original) = if fullness(game) > fullness(other) { (*held, game) } else { (index, other) };
        let reason = format!("it repeats a game in {}", original.file);
        *held = *held + index - repeat;
        verdicts[repeat] = Err(reason);
    }
}

fn identity(game: &PlayedGame) -> u64 {
    let mut hasher = DefaultHasher::new();
    (&game.tester, game.attempt, game.replay.plan.seed).hash(&mut hasher);
    if game.tester.is_none() {
        format!("{:?}", game.replay.plan.steps).hash(&mut hasher);
    }
    hasher.finish()
}

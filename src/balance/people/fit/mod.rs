//! The persona that plays most like some recorded games, and how well it does so on others.
//!
//! Candidates play the same level, and their games are measured just as the recordings are. Nothing here knows what a
//! trait does to a bot, so the fit follows any change to the bots.

mod measures;
mod model;
mod search;
mod stress;
#[cfg(test)]
mod tests;
mod traits;

use super::{Group, PlayedGame};
use crate::balance::report::Unit;
use crate::balance::stats::Estimate;
use crate::balance::{GameRunner, Halt, Played};
use crate::bots::Progress;
use crate::level::Persona;
use measures::{Profile, Yardstick};
use rayon::prelude::*;
use serde::Serialize;
use std::collections::HashMap;

/// With fewer games, all go into the fit, and none is kept to check it.
pub const LEAST_TO_CHECK: usize = 20;
/// One game in this many is kept from the fit.
const KEPT_BACK: usize = 4;
/// More would take longer, and tell little more.
const MOST_GAMES: usize = 240;
const CHECK_GAMES: u64 = 60;
/// However long its games, a persona plays this many before it is judged.
const LEAST_GAMES: u64 = 12;
/// The share of measures that a good fit matches. Chance alone spoils one in twenty.
const GOOD: f64 = 0.8;
/// Far from the seeds that the search played.
const CHECK_SEED: u64 = 1 << 41;

#[derive(Clone, Debug, Serialize)]
pub struct Fit {
    pub persona: Persona,
    /// Whose games it was fitted to, and to how many.
    pub players: &'static str,
    pub games: usize,
    /// The built-in bot that it has its other traits from.
    pub nearest_bot: String,
    /// Its favourites and what it never does, in words.
    #[serde(skip)]
    pub habits: Vec<String>,
    /// `None` if there are too few games.
    pub check: Option<Check>,
}

/// The persona beside the games that the fit did not see.
#[derive(Clone, Debug, Serialize)]
pub struct Check {
    pub games: usize,
    pub matched: usize,
    /// Whether it differs in hardly more measures than chance would have it.
    #[serde(rename = "good")]
    pub is_good: bool,
    pub measures: Vec<Comparison>,
    /// How many measures each built-in bot matches, for comparison.
    pub bots: Vec<(String, usize)>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    pub measure: String,
    #[serde(skip)]
    pub unit: Unit,
    pub unseen: Estimate,
    pub persona: Estimate,
    pub matches: bool,
}

impl Fit {
    /// `ladder` holds the built-in bots that build, which the search starts from.
    pub fn of(group: &Group, name: &str, ladder: &[Persona], progress: &Progress) -> Result<Self, Halt> {
        let replayed = |places: &[usize]| -> Result<Vec<Played>, Halt> {
            places.par_iter().map(|&place| group.runner.play(place as u64 + 1, progress)).collect()
        };
        let (seen, unseen) = split(&group.games);
        let (seen, unseen) = (replayed(&seen)?, replayed(&unseen)?);
        if seen.iter().all(|played| played.game.tally().spent == 0 && played.game.commands().next().is_none()) {
            return Err(Halt::Refused("nobody did anything in these games, so there is nothing to fit".into()));
        }
        let yardstick = Yardstick::new(&group.runner, &seen, progress)?;
        let (persona, nearest_bot) = search::best(&yardstick, &yardstick.profile(&seen)?, ladder)?;
        let persona = Persona { name: name.to_owned(), ..persona };
        let check = (!unseen.is_empty()).then(|| Check::of(&yardstick, &persona, &unseen, ladder)).transpose()?;
        let habits = traits::habits(&persona, group.runner.rules().level());
        Ok(Self { persona, players: group.party.name(), games: seen.len(), nearest_bot, habits, check })
    }
}

/// The places of the games to fit to, and of those to check with. A tester's games stay together if there are testers
/// enough, since their second try is no news after their first.
fn split(games: &[PlayedGame]) -> (Vec<usize>, Vec<usize>) {
    let places: Vec<_> = (0..games.len()).step_by(games.len().div_ceil(MOST_GAMES)).collect();
    if places.len() < LEAST_TO_CHECK {
        return (places, Vec::new());
    }
    let mut testers = HashMap::new();
    let by_tester: (Vec<_>, Vec<_>) = places.iter().partition(|&&place| {
        let next = testers.len();
        *testers.entry(games[place].tester.as_ref().ok_or(place)).or_insert(next) % KEPT_BACK != KEPT_BACK - 1
    });
    if (LEAST_TO_CHECK / KEPT_BACK..=places.len() / 3).contains(&by_tester.1.len()) {
        return by_tester;
    }
    let mut turns = (1..=KEPT_BACK).cycle();
    places.iter().partition(|_| turns.next() != Some(KEPT_BACK))
}

impl Check {
    fn of(yardstick: &Yardstick, persona: &Persona, unseen: &[Played], ladder: &[Persona]) -> Result<Self, Halt> {
        let theirs = yardstick.profile(unseen)?;
        let compare = |persona: &Persona| -> Result<Vec<Comparison>, Halt> {
            let games = CHECK_SEED..CHECK_SEED + yardstick.affordable(CHECK_GAMES).max(LEAST_GAMES);
            Ok(comparisons(yardstick, &theirs, &yardstick.profile_of(&runner_of(yardstick, persona)?, games)?))
        };
        let matched = |measures: &[Comparison]| measures.iter().filter(|measure| measure.matches).count();
        let rivals = ladder.iter().filter(|bot| bot.study == 0);
        let bots = rivals.map(|bot| Ok((bot.name.clone(), matched(&compare(bot)?)))).collect::<Result<_, Halt>>()?;
        let measures = compare(persona)?;
        let matched = matched(&measures);
        Ok(Self {
            games: unseen.len(),
            matched,
            is_good: matched as f64 >= GOOD * measures.len() as f64,
            measures,
            bots,
        })
    }
}

fn runner_of(yardstick: &Yardstick, persona: &Persona) -> Result<GameRunner, Halt> {
    GameRunner::new(yardstick.level(), &crate::bots::Contestant::Bot(persona.clone()), yardstick.progress)
}

fn comparisons(yardstick: &Yardstick, theirs: &Profile, own: &Profile) -> Vec<Comparison> {
    let compare = |(index, measure): (usize, &measures::Measure)| {
        let (theirs, own) = (theirs.estimate(index, *measure)?, own.estimate(index, *measure)?);
        // What the level leaves no choice in would flatter any persona.
        let says_nothing = theirs.half_width() + own.half_width() + (theirs.value - own.value).abs() < 1e-6;
        let matches = (theirs.value - own.value).abs() <= theirs.half_width().hypot(own.half_width());
        let (name, unit) = measure.caption(yardstick.level())?;
        let [unseen, persona] = [theirs, own].map(|figure| figure.map(|value| measure.shown(value)));
        (!says_nothing).then_some(Comparison { measure: name, unit, unseen, persona, matches })
    };
    yardstick.measures.iter().enumerate().filter_map(compare).collect()
}

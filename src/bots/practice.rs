//! A persona's first attempts at a level, which correct its opinion of each tower and habit.
//!
//! Pairs of games are played with opposite leanings, at an hp that the bot can only just beat, and opinions move toward
//! the leanings that did better. What matters most is that it ends in the same place whatever its luck, since every edit
//! draws that luck anew. So its steps shrink, weak evidence moves nothing, and the result is a mean over the later rounds.

use super::Progress;
use super::bot::Bot;
use super::personality::Personality;
use super::survey::Survey;
use crate::level::{Persona, Preset};
use crate::sim::{Dice, Game, Stream};
use rayon::prelude::*;
use std::sync::Arc;

/// Practice games have seeds of their own, far from those of any likely batch.
pub const PRACTICE_SEED: u64 = 1 << 62;
/// Fewer games than this show nothing but chance.
const LEAST_GAMES: u64 = 48;
/// A level whose games take more work than this gets fewer of them, so that practice takes no longer.
const WORK_A_GAME: u64 = 12_000;
/// The fewest and the most pairs of games in a round.
const PAIRS: [u64; 2] = [6, 16];
/// The logarithms by which the first round leans, to find what it would never have tried, and the last, to settle.
const FIRST_BOLDNESS: f64 = 0.38;
const LAST_BOLDNESS: f64 = 0.16;
/// The share of its leaning by which a pair moves an opinion, if its games differ by the round's standard deviation.
const LEARNING: f64 = 0.058;
/// The share of the evidence that fades in a round, so that an opinion which makes no difference does not wander.
const FADING: f64 = 0.025;
/// Evidence of up to this logarithm moves no opinion.
const CHANCE: f64 = 0.08;
/// After each round, hp moves toward where this share is won, by this much of the miss and the boldness. Defeats teach more than clean wins.
const SHARE_WON: f64 = 0.35;
const HP_STEP: f64 = 1.15;
/// The search for the hp at which it wins half its games spans this many doublings either way.
const DOUBLINGS: i32 = 12;
/// That search ends once it has the hp to within this many doublings.
const EDGE_WITHIN: f64 = 0.25;
/// The factor on boldness for habits. They act through thresholds, so a small change often changes nothing.
const HABIT_STRIDE: f64 = 1.6;
/// The same for its faith in walls, where a little more can turn a few good walls into a field of them.
const MAZING_STRIDE: f64 = 0.2;
/// The share of its noise that it practises with. Slips hide what a leaning did, and with none it learns tricks that it cannot repeat.
const NOISE_KEPT: f64 = 0.5;

/// What a player can be wrong about, beside each tower's worth.
#[derive(Clone, Copy, Debug)]
pub enum Leaning {
    Upgrading,
    Caution,
    Patience,
    Ambition,
    Mazing,
    Sealing,
}

const LEANINGS: usize = Leaning::Sealing as usize + 1;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Opinions {
    /// The logarithms of the factors on its own judgement: for each leaning, and then for each kind of tower.
    logarithms: Vec<f64>,
    /// About the factor on hp that it can just beat. 0 if it has not found out.
    pub edge: f64,
}

impl Opinions {
    fn factor(&self, index: usize) -> f64 {
        self.logarithms.get(index).map_or(1.0, |&opinion| libm::exp(opinion))
    }

    pub fn on(&self, leaning: Leaning) -> f64 {
        self.factor(leaning as usize)
    }

    pub fn on_tower(&self, kind: usize) -> f64 {
        self.factor(LEANINGS + kind)
    }

    /// With each tower's going to the one of its id in another roster.
    pub fn carried(&self, from: &Preset, to: &Preset) -> Self {
        let towers = to.towers.iter().map(|tower| Some(LEANINGS + from.tower_index(&tower.id)?));
        let indices = (0..LEANINGS).map(Some).chain(towers);
        let own = |index: Option<usize>| index.and_then(|index| self.logarithms.get(index).copied()).unwrap_or(0.0);
        Self { logarithms: indices.map(own).collect(), edge: self.edge }
    }
}

/// How one practice game went.
#[derive(Clone, Copy)]
struct Attempt {
    won: bool,
    /// Only its order among others counts.
    score: f64,
    work: u64,
}

struct Practice<'a> {
    survey: &'a Arc<Survey>,
    /// Without the differences between its players, which would hide those between opinions.
    persona: Persona,
    progress: &'a Progress,
}

/// Depends on the level and the persona alone. `None` if cancelled.
pub fn practise(survey: &Arc<Survey>, persona: &Persona, progress: &Progress) -> Option<Opinions> {
    // Favourites are a taste, which practice would only train away.
    let persona =
        Persona { variety: 0.0, noise: NOISE_KEPT * persona.noise, favourites: Vec::new(), ..persona.clone() };
    let practice = Practice { survey, persona, progress };
    let can_be_won = !survey.level().is_endless() || survey.level().targets.win_wave > 0;
    let is_instructive = practice.games(0) >= LEAST_GAMES && survey.can_be_lost && can_be_won;
    let edge = if is_instructive { practice.edge() } else { None };
    let opinions = edge.map(|(hp, work)| practice.learn(hp, practice.games(work)));
    (!progress.is_cancelled()).then(|| opinions.unwrap_or_default())
}

impl Practice<'_> {
    fn games(&self, work: u64) -> u64 {
        u64::from(self.persona.practice) * WORK_A_GAME / work.max(WORK_A_GAME)
    }

    /// About the factor on hp that it can just beat, and the work of a game there. `None` if hp decides nothing.
    fn edge(&self) -> Option<(f64, u64)> {
        let (mut won, mut lost, mut doublings, mut work) = (None, None, 0.0_f64, 0);
        for seed in PRACTICE_SEED.. {
            let attempt = self.attempt(&Opinions::default(), libm::exp2(doublings), seed);
            if work == 0 || attempt.won {
                work = attempt.work;
            }
            *(if attempt.won { &mut won } else { &mut lost }) = Some(doublings);
            let is_too_long = self.games(work) < LEAST_GAMES;
            doublings = match (won, lost) {
                _ if is_too_long || doublings.abs() > DOUBLINGS.into() || self.progress.is_cancelled() => return None,
                (Some(won), Some(lost)) if lost - won <= EDGE_WITHIN => return Some((libm::exp2(lost), work)),
                (Some(won), Some(lost)) => (won + lost) / 2.0,
                (Some(_), None) => doublings + 1.0 + (doublings / 2.0).floor(),
                (None, _) => doublings - 1.0 + (doublings / 2.0).ceil(),
            };
        }
        None
    }

    fn learn(&self, mut hp: f64, games: u64) -> Opinions {
        let count = LEANINGS + self.survey.level().preset.towers.len();
        let pairs = (games.isqrt() * 3 / 5).clamp(PAIRS[0], PAIRS[1]);
        let rounds = games / (2 * pairs);
        let (mut evidence, mut settled) = (vec![0.0_f64; count], vec![0.0; count]);
        let opinion = |evidence: f64| (evidence.abs() - CHANCE).max(0.0).copysign(evidence);
        let mut dice = Dice::new(PRACTICE_SEED, Stream::Search);
        for round in 0..rounds {
            let boldness = FIRST_BOLDNESS * libm::pow(LAST_BOLDNESS / FIRST_BOLDNESS, round as f64 / rounds as f64);
            let leanings = leanings(pairs as usize, count, boldness, &mut dice);
            let play = |game: usize| {
                let (pair, side) = (game / 2, if game.is_multiple_of(2) { 1.0 } else { -1.0 });
                let tried = evidence.iter().zip(&leanings[pair]).map(|(&own, lean)| opinion(own) + side * lean);
                let tried = Opinions { logarithms: tried.collect(), edge: 0.0 };
                self.attempt(&tried, hp, PRACTICE_SEED + ((round + 1) << 32) + pair as u64)
            };
            let attempts: Vec<_> = (0..2 * leanings.len()).into_par_iter().map(play).collect();
            let leads = leads(&attempts);
            for (index, evidence) in evidence.iter_mut().enumerate() {
                let pull: f64 = leanings.iter().zip(&leads).map(|(leaning, lead)| leaning[index] * lead).sum();
                *evidence = *evidence * (1.0 - FADING) + LEARNING * pull;
                if round >= rounds / 2 {
                    settled[index] += opinion(*evidence) / rounds.div_ceil(2) as f64;
                }
            }
            let won = attempts.iter().filter(|attempt| attempt.won).count() as f64 / attempts.len() as f64;
            hp *= 1.0 + HP_STEP * boldness * (won - SHARE_WON);
        }
        Opinions { logarithms: settled, edge: hp }
    }

    fn attempt(&self, opinions: &Opinions, hp: f64, seed: u64) -> Attempt {
        let (mut game, mut dice) = (Game::new(&self.survey.rules, seed), Dice::new(seed, Stream::Player));
        // With lives to spare, a near miss can be told from a rout.
        let lives = game.lives();
        let spare = 2 * lives + 4;
        game.set_lives(lives + spare);
        game.set_hp_factor(hp);
        let personality = Personality::draw(&self.persona, opinions, &self.survey.level().preset, &mut dice);
        let mut bot = Bot::new(self.survey, personality, dice);
        let lasted = self.survey.play_out(&mut game, &mut bot, |_| self.progress.is_cancelled());
        let score = match lasted {
            true => game.lives() as f64 - game.tally().leaked_health / (game.tally().leaks + 1) as f64,
            false => -1.0 / (1.0 + game.tally().kills as f64),
        };
        // With the rules of later versions, something happens in most ticks.
        let ticks = if self.survey.version > 1 { game.tick() / 2 } else { 0 };
        Attempt { won: lasted && game.lives() > spare, score, work: work(&game) + bot.effort + ticks }
    }
}

/// For each pair, how its first game leans on each opinion. The signs are columns of a Hadamard matrix, so that two
/// opinions lean the same way in half the pairs, and neither is credited with what the other did.
fn leanings(pairs: usize, opinions: usize, boldness: f64, dice: &mut Dice) -> Vec<Vec<f64>> {
    let mut unused = Vec::from_iter(0..opinions.max(pairs).next_power_of_two());
    let draw = |opinion| {
        let lean = stride(opinion) * if dice.chance(0.5) { boldness } else { -boldness };
        (unused.swap_remove(dice.below(unused.len())), lean)
    };
    let columns = Vec::from_iter((0..opinions).map(draw));
    let signed = |pair: usize, (column, lean): (usize, f64)| {
        if (pair & column).count_ones().is_multiple_of(2) { lean } else { -lean }
    };
    (0..pairs).map(|pair| columns.iter().map(|&column| signed(pair, column)).collect()).collect()
}

fn stride(opinion: usize) -> f64 {
    match opinion {
        _ if opinion == Leaning::Mazing as usize => MAZING_STRIDE,
        ..LEANINGS => HABIT_STRIDE,
        _ => 1.0,
    }
}

/// For each pair, by how many of the round's standard deviations its first game beat its second.
fn leads(attempts: &[Attempt]) -> Vec<f64> {
    // Ranks are squared, since the best games show what goes well together, where the worst only show that something was amiss.
    let rank = |own: &Attempt| {
        let beaten = attempts.iter().filter(|other| other.score < own.score).count();
        let not_better = attempts.iter().filter(|other| other.score <= own.score).count();
        (beaten + not_better).pow(2) as f64
    };
    let (ranks, games) = (Vec::from_iter(attempts.iter().map(rank)), attempts.len() as f64);
    let mean = ranks.iter().sum::<f64>() / games;
    let spread = (ranks.iter().map(|rank| (rank - mean) * (rank - mean)).sum::<f64>() / games).sqrt().max(1.0);
    ranks.chunks(2).map(|pair| (pair[0] - pair[1]) / spread).collect()
}

/// The shots, enemies and paths of a game, which stand for its time without a clock.
pub fn work(game: &Game) -> u64 {
    // In shots: what an enemy costs, what a tower does, and how many tiles a path search covers for one.
    const ENEMY: u64 = 3;
    const TOWER: u64 = 5;
    const TILES_SEARCHED: u64 = 40;
    let (tally, search) = (game.tally(), game.rules().level().tiles.tiles().len() as u64 / TILES_SEARCHED);
    tally.shots + ENEMY * (tally.kills + tally.leaks) + (TOWER + search) * game.tower_count() as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_opinions_lean_together_in_a_full_round() {
        let leanings = leanings(PAIRS[1] as usize, 13, 0.3, &mut Dice::new(1, Stream::Search));
        for (one, other) in (0..13).flat_map(|one| (0..one).map(move |other| (one, other))) {
            let alike = leanings.iter().filter(|pair| pair[one] * pair[other] > 0.0).count();
            assert_eq!(2 * alike, leanings.len(), "{one} and {other}");
        }
    }
}

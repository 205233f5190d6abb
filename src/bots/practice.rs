//! A persona's first attempts at a level, which correct its opinion of each tower and habit.
//!
//! Pairs of games are played with opposite leanings, at an hp that the bot can only just beat. Opinions move toward the
//! leanings that did better, but only as far as the evidence is stronger than chance. So where a bot's own estimate is
//! sound, practice leaves it alone and adds no luck to the level's figures.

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
const LEAST_ROUNDS: u64 = 4;
/// Fewer games than this show nothing but chance.
const LEAST_GAMES: u64 = 48;
/// A level whose games take more work than this gets fewer of them, by the square root.
const WORK_A_GAME: u64 = 1000;
/// The strides by which the first round leans, to find what it would never have tried, and the last, to settle.
const FIRST_BOLDNESS: f64 = 1.4;
const LAST_BOLDNESS: f64 = 0.7;
/// Evidence of up to this many standard errors moves no opinion.
const CHANCE: f64 = 0.5;
/// The strides that an opinion moves in a round whose every pair speaks for it.
const LEARNING: f64 = 1.4;
/// After each round, hp moves toward where this share is won, by this much of the miss. Defeats teach more than clean wins.
const SHARE_WON: f64 = 0.35;
const HP_STEP: f64 = 0.4;
/// The search for the hp at which it wins half its games spans this many doublings either way.
const DOUBLINGS: i32 = 12;

/// That search ends once it has the hp to within this many doublings.
const EDGE_WITHIN: f64 = 0.25;
/// How far an opinion is changed to see what that does. A game turns on less caution than taste.
const STRIDE: f64 = 0.35;
const CAUTION_STRIDE: f64 = 0.25;

/// What a player can be wrong about, beside each tower's worth.
#[derive(Clone, Copy, Debug)]
pub enum Leaning {
    Upgrading,
    Caution,
    Patience,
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
    let persona = Persona { variety: 0.0, favourites: Vec::new(), ..persona.clone() };
    let practice = Practice { survey, persona, progress };
    let can_be_won = !survey.level().is_endless() || survey.level().targets.win_wave > 0;
    let is_instructive = practice.games(0) >= LEAST_GAMES && survey.can_be_lost && can_be_won;
    let edge = if is_instructive { practice.edge() } else { None };
    let opinions = edge.map(|(hp, work)| practice.learn(hp, practice.games(work)));
    (!progress.is_cancelled()).then(|| opinions.unwrap_or_default())
}

impl Practice<'_> {
    fn games(&self, work: u64) -> u64 {
        (f64::from(self.persona.practice) * (WORK_A_GAME as f64 / work.max(WORK_A_GAME) as f64).sqrt()) as u64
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
        let (mut logarithms, mut evidence) = (vec![0.0; count], vec![0.0; count]);
        let rounds = (games.isqrt() / 3).max(LEAST_ROUNDS);
        let pairs = games / (2 * rounds);
        let mut dice = Dice::new(PRACTICE_SEED, Stream::Search);
        for round in 1..=rounds {
            let mut draw = |_| (0..count).map(|_| if dice.chance(0.5) { 1.0 } else { -1.0 }).collect();
            let leanings: Vec<Vec<f64>> = (0..pairs).map(&mut draw).collect();
            let boldness = FIRST_BOLDNESS + (LAST_BOLDNESS - FIRST_BOLDNESS) * (round - 1) as f64 / (rounds - 1) as f64;
            let play = |game: usize| {
                let (pair, side) = (game / 2, if game.is_multiple_of(2) { 1.0 } else { -1.0 });
                let tried = logarithms.iter().zip(&leanings[pair]).enumerate();
                let tried = tried.map(|(index, (own, lean))| own + side * lean * boldness * stride(index));
                let tried = Opinions { logarithms: tried.collect(), edge: 0.0 };
                self.attempt(&tried, hp, PRACTICE_SEED + (round << 32) + pair as u64)
            };
            let attempts: Vec<_> = (0..2 * leanings.len()).into_par_iter().map(play).collect();
            // Cubed, since the best games show what goes well together, where the worst only show that something was amiss.
            let rank = |own: &Attempt| attempts.iter().filter(|other| other.score < own.score).count().pow(3) as f64;
            let leads: Vec<_> = attempts.chunks(2).map(|pair| rank(&pair[0]) - rank(&pair[1])).collect();
            for (index, strength) in strengths(&leanings, leads).into_iter().enumerate() {
                evidence[index] += strength;
                let beyond_chance = (evidence[index].abs() - CHANCE * (round as f64).sqrt()).max(0.0);
                logarithms[index] =
                    beyond_chance.copysign(evidence[index]) * stride(index) * LEARNING / (pairs as f64).sqrt();
            }
            let won = attempts.iter().filter(|attempt| attempt.won).count() as f64 / attempts.len() as f64;
            hp *= 1.0 + HP_STEP * boldness * (won - SHARE_WON);
        }
        Opinions { logarithms, edge: hp }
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

fn stride(index: usize) -> f64 {
    if index == Leaning::Caution as usize { CAUTION_STRIDE } else { STRIDE }
}

/// For each opinion, how far leaning toward it goes with leading, in standard errors. The strongest are taken out of
/// the leads first, so that one which chance paired with them gets no credit.
fn strengths(leanings: &[Vec<f64>], mut leads: Vec<f64>) -> Vec<f64> {
    let (count, pairs) = (leanings.first().map_or(0, Vec::len), leads.len() as f64);
    let mut strengths = vec![None; count];
    let spread = (leads.iter().map(|lead| lead * lead).sum::<f64>() / pairs).sqrt().max(1e-9);
    loop {
        let slope =
            |index: usize| leanings.iter().zip(&leads).map(|(own, lead)| own[index] * lead).sum::<f64>() / pairs;
        let open = (0..count).filter(|&index| strengths[index].is_none()).map(|index| (index, slope(index)));
        let Some((index, slope)) = open.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs())) else {
            return strengths.into_iter().flatten().collect();
        };
        strengths[index] = Some(slope * pairs.sqrt() / spread);
        leads.iter_mut().zip(leanings).for_each(|(lead, own)| *lead -= slope * own[index]);
    }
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

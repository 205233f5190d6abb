//! The search for the traits, habits and preparation that give games like the wanted ones.

use super::measures::{Measure, Profile, Yardstick};
use super::model::{Candidate, Model, descend, distance};
use super::traits::{Point, Space};
use super::{LEAST_GAMES, runner_of};
use crate::balance::Halt;
use crate::level::{Habit, Persona};
use crate::sim::{Dice, Stream};
use rayon::prelude::*;

/// In each round, how far candidates stray along each scale, and the chance that they change a favourite.
const ROUNDS: [(f64, f64); 4] = [(0.3, 0.12), (0.25, 0.12), (0.2, 0.08), (0.15, 0.04)];
const CANDIDATES: u64 = 44;
const GAMES_A_CANDIDATE: u64 = 5;
/// What an earlier round still counts for, since its candidates lie further off.
const FADING: f64 = 0.5;
const GAMES_A_FINALIST: u64 = 60;
/// Seeds that no designer's batch is likely to have recorded.
const FIRST_SEED: u64 = 1 << 40;
/// The surprise of practising or studying where the nearest built-in bot does not, or the other way round.
const OTHER_PREPARATION: f64 = 2.0;
/// A habit that shows in at least this share of their games is always kept.
const SURE_HABIT: f64 = 0.15;
/// The standard errors by which they must outdo the best persona for a study to be tried.
const CLEAR_LEAD: f64 = 3.0;
/// The shares of a built-in bot's study that are tried.
const STUDIES: [u32; 2] = [4, 16];

struct Search<'a> {
    yardstick: &'a Yardstick<'a>,
    wanted: &'a Profile,
    ladder: &'a [Persona],
    space: Space,
    next_seed: u64,
}

/// A persona that has played enough games to be judged by them.
struct Finalist {
    persona: Persona,
    point: Point,
    profile: Profile,
}

/// The persona, and the name of the built-in bot that it is nearest to.
pub fn best(yardstick: &Yardstick, wanted: &Profile, ladder: &[Persona]) -> Result<(Persona, String), Halt> {
    let mut search = Search { yardstick, wanted, ladder, space: Space::new(yardstick), next_seed: FIRST_SEED };
    let (start, base) = search.start()?;
    let (point, model) = search.explore(start, &base)?;
    let mut practices: Vec<_> = ladder.iter().filter(|bot| bot.study == 0).map(|bot| bot.practice).collect();
    practices.dedup();
    let mut finalists = Vec::new();
    for practice in practices {
        finalists.push(search.refine(point.clone(), &model, &Persona { practice, ..base.clone() })?);
    }
    let (mut persona, mut cost, profile) = least(finalists, |it| it.1);
    if search.suggests_study(&profile) {
        for student in search.students(&persona) {
            let student = search.finalist(student)?;
            let own_cost =
                distance(yardstick, wanted, &student.profile) + search.nearest(&student.point, &student.persona).1;
            (persona, cost) = least([(persona, cost), (student.persona, own_cost)], |it| it.1);
        }
    }
    let nearest = search.nearest(&search.space.point_of(&persona), &persona).0;
    Ok((persona, nearest.name.clone()))
}

fn least<T>(items: impl IntoIterator<Item = T>, cost: impl Fn(&T) -> f64) -> T {
    items.into_iter().min_by(|a, b| cost(a).total_cmp(&cost(b))).expect("the ladder has bots that build")
}

impl<'a> Search<'a> {
    fn seeds(&mut self, games: u64) -> std::ops::Range<u64> {
        self.next_seed += games;
        self.next_seed - games..self.next_seed
    }

    fn finalist(&mut self, persona: Persona) -> Result<Finalist, Halt> {
        let seeds = self.seeds(self.yardstick.affordable(GAMES_A_FINALIST).max(LEAST_GAMES));
        let profile = self.yardstick.profile_of(&runner_of(self.yardstick, &persona)?, seeds)?;
        Ok(Finalist { point: self.space.point_of(&persona), persona, profile })
    }

    /// The built-in bot that a point is the least surprise beside, and that surprise. `base` has the preparation.
    fn nearest(&self, point: &Point, base: &Persona) -> (&'a Persona, f64) {
        let surprise = |bot: &Persona| {
            let unlike = [(bot.practice > 0) != (base.practice > 0), (bot.study > 0) != (base.study > 0)];
            Space::surprise(point, &self.space.point_of(bot))
                + OTHER_PREPARATION * unlike.into_iter().map(f64::from).sum::<f64>()
        };
        least(self.ladder.iter().map(|bot| (bot, surprise(bot))), |it| it.1)
    }

    /// The traits of the built-in bot that plays most like them, and a persona with their habits and no preparation.
    fn start(&mut self) -> Result<(Point, Persona), Halt> {
        let unprepared = |bot: &Persona| Persona { practice: 0, study: 0, never: Vec::new(), ..bot.clone() };
        let bots = self.ladder.iter().map(|bot| Ok((bot, self.finalist(unprepared(bot))?)));
        let bots = bots.collect::<Result<Vec<_>, Halt>>()?;
        let (bot, nearest) = least(bots, |it| distance(self.yardstick, self.wanted, &it.1.profile));
        // A habit is dropped if they show it less than half as often as a bot that has it. Where neither shows it, the
        // level gives no cause for it.
        let is_dropped = |&habit: &Habit| match [self.wanted, &nearest.profile].map(|it| it.habits[habit as usize]) {
            [0.0, 0.0] => !bot.may(habit),
            [theirs, own] => theirs < (own / 2.0).min(SURE_HABIT),
        };
        Ok((nearest.point, Persona { never: Habit::ALL.into_iter().filter(is_dropped).collect(), ..nearest.persona }))
    }

    /// Rounds of many candidates with a few games each, which show what each trait does on this level.
    fn explore(&mut self, mut centre: Point, base: &Persona) -> Result<(Point, Model), Halt> {
        let (mut dice, mut candidates) = (Dice::new(FIRST_SEED, Stream::Search), Vec::<Candidate>::new());
        let count = self.yardstick.affordable(CANDIDATES).max(centre.len() as u64);
        let games =
            self.yardstick.affordable(GAMES_A_CANDIDATE * CANDIDATES).div_ceil(count).clamp(2, GAMES_A_CANDIDATE);
        for (reach, fickleness) in ROUNDS {
            let tried: Vec<_> =
                (0..count).map(|_| (Space::around(&centre, reach, fickleness, &mut dice), self.seeds(games))).collect();
            let play = |(point, seeds)| {
                let runner = runner_of(self.yardstick, &self.space.persona_at(&point, base))?;
                Ok(Candidate { point, profile: self.yardstick.profile_of(&runner, seeds)?, weight: 1.0 })
            };
            candidates.iter_mut().for_each(|candidate| candidate.weight *= FADING);
            candidates.extend(tried.into_par_iter().map(play).collect::<Result<Vec<_>, Halt>>()?);
            centre = self.solve(centre, &Model::of(self.yardstick, &candidates), None);
        }
        Ok((centre, Model::of(self.yardstick, &candidates)))
    }

    /// The model's best point. Without a `base`, no preparation is assumed.
    fn solve(&self, from: Point, model: &Model, base: Option<&Persona>) -> Point {
        let distance = model.distance(self.yardstick, self.wanted);
        let beside = |bot: &Persona| {
            let anchor = self.space.point_of(bot);
            descend(from.clone(), |point| distance(point) + Space::surprise(point, &anchor))
        };
        least(self.ladder.iter().map(|bot| (beside(bot), bot)), |(point, bot)| {
            distance(point) + self.nearest(point, base.unwrap_or(bot)).1
        })
        .0
    }

    /// Corrects the model by whole batches with one preparation. Gives the persona, its cost, and games like its own.
    fn refine(&mut self, mut point: Point, model: &Model, base: &Persona) -> Result<(Persona, f64, Profile), Halt> {
        let (mut seen, mut cost) = (Vec::new(), 0.0);
        for _ in 0..2 {
            seen.push(self.finalist(self.space.persona_at(&point, base))?);
            let model = model.through(&seen.iter().map(|it| (&it.point, &it.profile)).collect::<Vec<_>>());
            point = self.solve(point, &model, Some(base));
            cost = model.distance(self.yardstick, self.wanted)(&point) + self.nearest(&point, base).1;
        }
        let profile = seen.swap_remove(1).profile;
        let cost = (cost + distance(self.yardstick, self.wanted, &profile) + self.nearest(&point, base).1) / 2.0;
        Ok((self.space.persona_at(&point, base), cost, profile))
    }

    /// Whether they defend better, or open more alike, than the best persona that has not learnt the level by heart.
    fn suggests_study(&self, own: &Profile) -> bool {
        let mut telling = self.yardstick.measures.iter().enumerate();
        telling.any(|(index, measure)| {
            let lead = self.wanted.mean(index).zip(own.mean(index)).map_or(0.0, |(theirs, own)| theirs - own);
            matches!(measure, Measure::Defence | Measure::SameOpening | Measure::Lives)
                && lead > CLEAR_LEAD * (self.wanted.doubt(index) + own.doubt(index)).sqrt()
        })
    }

    /// A study takes seconds, so only these few are tried.
    fn students(&self, fitted: &Persona) -> Vec<Persona> {
        let Some(scholar) = self.ladder.iter().max_by_key(|bot| bot.study).filter(|bot| bot.study > 0) else {
            return Vec::new();
        };
        let with = |share| Persona { study: scholar.study / share, practice: scholar.practice, ..fitted.clone() };
        STUDIES.map(with).into_iter().chain([scholar.clone()]).collect()
    }
}

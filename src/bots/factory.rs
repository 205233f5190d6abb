//! Whoever plays a batch, made ready for one level.

use super::Progress;
use super::bot::Bot;
use super::experience::Experience;
use super::search::Repertoire;
use super::survey::Survey;
use crate::level::{Habit, Persona, Plan};
use crate::sim::{Dice, Game, Idle, PlanPlayer, Player, Rules, Stream};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub enum Contestant {
    Bot(Persona),
    Plan(Arc<Plan>),
}

impl Contestant {
    pub fn name(&self) -> &str {
        match self {
            Self::Bot(persona) => &persona.name,
            Self::Plan(_) => "plan",
        }
    }
}

/// A contestant with all that it works out once for a level. Any number of threads can play its games.
pub struct PlayerFactory {
    rules: Arc<Rules>,
    method: Method,
}

enum Method {
    Idle,
    Plan(Arc<Plan>),
    Bot(Arc<Experience>),
    Student { experience: Arc<Experience>, survey: Arc<Survey>, repertoire: Repertoire },
}

impl PlayerFactory {
    /// Takes as long as the persona practises or studies, unless it has just practised this level. `None` if cancelled.
    pub fn new(rules: &Arc<Rules>, contestant: &Contestant, progress: &Progress) -> Option<Self> {
        let method = match contestant {
            Contestant::Plan(plan) => Method::Plan(plan.clone()),
            Contestant::Bot(persona) if !Habit::ALL.iter().any(|&habit| persona.may(habit)) => Method::Idle,
            Contestant::Bot(persona) if persona.study > 0 => {
                let (experience, survey) = (Experience::of(rules, persona, progress)?, Arc::new(Survey::new(rules)));
                let repertoire = Repertoire::study(&survey, &experience, progress)?;
                Method::Student { experience, survey, repertoire }
            }
            Contestant::Bot(persona) => Method::Bot(Experience::of(rules, persona, progress)?),
        };
        (!progress.is_cancelled()).then(|| Self { rules: rules.clone(), method })
    }

    /// A bot that is ready at once, because it keeps the opinions of its latest practice, on whatever level that was.
    /// Its games are a first guess at those after an edit. `None` if it has not practised lately.
    pub fn provisional(rules: &Arc<Rules>, persona: &Persona) -> Option<Self> {
        Experience::latest(persona).filter(|_| persona.practice > 0).map(|latest| Self::carrying(&latest, rules))
    }

    /// The same bot with the same opinions, on a variant of its level. `None` for one that holds no opinions.
    pub fn carried_to(&self, rules: &Arc<Rules>) -> Option<Self> {
        let Method::Bot(experience) = &self.method else { return None };
        Some(Self::carrying(experience, rules))
    }

    fn carrying(experience: &Experience, rules: &Arc<Rules>) -> Self {
        Self { rules: rules.clone(), method: Method::Bot(Arc::new(experience.carried_to(rules))) }
    }

    /// A new game, and its player. Both follow from the seed alone.
    pub fn start(&self, seed: u64) -> (Game, Box<dyn Player + Send>) {
        let mut dice = Dice::new(seed, Stream::Player);
        let player: Box<dyn Player + Send> = match &self.method {
            Method::Idle => Box::new(Idle),
            Method::Plan(plan) => Box::new(PlanPlayer::new(plan.clone())),
            Method::Bot(experience) => Box::new(Bot::new(&experience.survey, experience.player(&mut dice), dice)),
            Method::Student { experience, survey, repertoire } => {
                Box::new(repertoire.player(survey, experience.player(&mut dice), dice))
            }
        };
        (Game::new(&self.rules, seed), player)
    }

    #[cfg(test)]
    pub fn play(&self, seed: u64) -> Game {
        let (mut game, mut player) = self.start(seed);
        game.play_to(player.as_mut(), u64::MAX);
        game
    }
}

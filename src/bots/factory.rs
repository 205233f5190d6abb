//! Whoever plays a batch, made ready for one level.

use super::Progress;
use super::bot::Bot;
use super::personality::Personality;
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
    Bot { persona: Persona, survey: Arc<Survey>, repertoire: Option<Repertoire> },
}

impl PlayerFactory {
    /// Takes about a millisecond, or seconds for a persona that studies. `None` if cancelled.
    pub fn new(rules: &Arc<Rules>, contestant: &Contestant, progress: &Progress) -> Option<Self> {
        let method = match contestant {
            Contestant::Plan(plan) => Method::Plan(plan.clone()),
            Contestant::Bot(persona) if !Habit::ALL.iter().any(|&habit| persona.may(habit)) => Method::Idle,
            Contestant::Bot(persona) => {
                let survey = Arc::new(Survey::new(rules));
                let repertoire =
                    if persona.study > 0 { Some(Repertoire::study(&survey, persona, progress)?) } else { None };
                Method::Bot { persona: persona.clone(), survey, repertoire }
            }
        };
        (!progress.is_cancelled()).then(|| Self { rules: rules.clone(), method })
    }

    /// A new game, and its player. Both follow from the seed alone.
    pub fn start(&self, seed: u64) -> (Game, Box<dyn Player + Send>) {
        let player: Box<dyn Player + Send> = match &self.method {
            Method::Idle => Box::new(Idle),
            Method::Plan(plan) => Box::new(PlanPlayer::new(plan.clone())),
            Method::Bot { persona, survey, repertoire } => {
                let mut dice = Dice::new(seed, Stream::Player);
                let personality = Personality::draw(persona, &survey.level().preset, &mut dice);
                match repertoire {
                    Some(repertoire) => Box::new(repertoire.player(survey, personality, dice)),
                    None => Box::new(Bot::new(survey, personality, dice)),
                }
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

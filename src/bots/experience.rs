//! What a persona knows of a level before a batch, kept so that an edit which leaves it true does not pay for it again.

use super::Progress;
use super::personality::Personality;
use super::practice::{Opinions, practise};
use super::survey::Survey;
use crate::level::{Level, Persona, Scale};
use crate::sim::{Dice, Rules};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Enough for a line-up of bots on a level and on the one that it is compared with.
const KEPT: usize = 8;

/// The latest first. Each follows from its level and persona alone, so keeping one changes no game.
static RECENT: Mutex<Vec<Arc<Experience>>> = Mutex::new(Vec::new());

pub struct Experience {
    pub persona: Persona,
    /// Of the level's essence.
    pub survey: Arc<Survey>,
    pub opinions: Opinions,
}

/// A level without its factor on hp. Practice ignores that, so that the win rate falls smoothly as it rises.
fn essence(level: &Level) -> Level {
    Level { scale: Scale { hp: 1.0, ..level.scale }, ..level.clone() }
}

fn recent() -> MutexGuard<'static, Vec<Arc<Experience>>> {
    RECENT.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Experience {
    /// `None` if cancelled.
    pub fn of(rules: &Rules, persona: &Persona, progress: &Progress) -> Option<Arc<Self>> {
        let survey = survey_of(rules);
        let is_wanted = |known: &Arc<Self>| Arc::ptr_eq(&known.survey, &survey) && known.persona == *persona;
        let known = recent().iter().find(|known| is_wanted(known)).cloned();
        let experience = match known {
            Some(known) => known,
            None => {
                let opinions = practise(&survey, persona, progress)?;
                Arc::new(Self { persona: persona.clone(), survey: survey.clone(), opinions })
            }
        };
        let mut recent = recent();
        // Those who do not practise keep only a survey, and share one place so that many of them push nobody out.
        recent.retain(|known| !is_wanted(known) && (persona.practice > 0 || known.persona.practice > 0));
        recent.insert(0, experience.clone());
        recent.truncate(KEPT);
        Some(experience)
    }

    /// One of the persona's players.
    pub fn player(&self, dice: &mut Dice) -> Personality {
        Personality::draw(&self.persona, &self.opinions, &self.survey.level().preset, dice)
    }

    /// The persona's latest, on whatever level.
    pub fn latest(persona: &Persona) -> Option<Arc<Self>> {
        recent().iter().find(|known| known.persona == *persona).cloned()
    }

    /// The same opinions, brought to a variant of its level.
    pub fn carried_to(&self, rules: &Rules) -> Self {
        let opinions = self.opinions.carried(&self.survey.level().preset, &rules.level().preset);
        Self { persona: self.persona.clone(), survey: survey_of(rules), opinions }
    }
}

fn survey_of(rules: &Rules) -> Arc<Survey> {
    let (level, recent) = (essence(rules.level()), recent().clone());
    let known = recent.iter().find(|known| known.survey.level().plays_like(&level));
    known.map_or_else(|| Arc::new(Survey::new(&rules.for_trial(level))), |known| known.survey.clone())
}

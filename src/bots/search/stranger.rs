//! Players with odd tastes and habits, whose games give the search different places to begin.

use crate::bots::personality::Personality;
use crate::bots::practice::Opinions;
use crate::bots::survey::Survey;
use crate::level::Persona;
use crate::sim::Dice;

/// So many strangers all but shun one tower. Otherwise every order would open with the same one.
const SHUNNING: f64 = 0.5;
const SHUNNED_TASTE: f64 = 0.02;

/// Only what the persona never does, its favourites and its skill at mazes are kept. The other traits span those from a
/// careful player to a rash one.
pub fn stranger(persona: &Persona, survey: &Survey, dice: &mut Dice) -> Personality {
    let traits = Persona {
        noise: 0.25 * dice.fraction(),
        variety: 0.3 + 0.7 * dice.fraction(),
        foresight: 1 + dice.below(5) as u32,
        patience: 0.2 + 0.8 * dice.fraction(),
        upgrading: 0.7 + 1.3 * dice.fraction(),
        ..persona.clone()
    };
    let mut personality = Personality::draw(&traits, &Opinions::default(), &survey.level().preset, dice);
    personality.traits.mazing = persona.mazing;
    if dice.chance(SHUNNING)
        && let Some(&shunned) = dice.pick(&survey.offered)
    {
        personality.tastes[shunned] *= SHUNNED_TASTE;
    }
    personality.caution *= 0.7 + 0.7 * dice.fraction();
    personality.ambition *= 1.0 - 0.5 * dice.fraction();
    personality
}

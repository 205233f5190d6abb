//! One player, drawn from a persona.

use crate::level::{Persona, Preset, TICK_RATE};
use crate::sim::Dice;

#[derive(Clone, Debug)]
pub struct Personality {
    /// This player's own traits.
    pub traits: Persona,
    /// By tower kind: the factor on what it thinks that tower is worth.
    pub tastes: Vec<f64>,
    /// How many times over it wants to be able to kill a wave before it invests or hoards.
    pub caution: f64,
    /// The factor on how long it thinks about walls.
    pub maze_effort: f64,
}

impl Personality {
    pub fn draw(persona: &Persona, preset: &Preset, dice: &mut Dice) -> Self {
        let mut vary = |value: f64, breadth: f64| value * (1.0 + persona.variety * breadth * dice.signed()).max(0.05);
        let traits = Persona {
            noise: vary(persona.noise, 2.0).min(1.0),
            reaction: vary(persona.reaction, 1.5),
            patience: vary(persona.patience, 1.5).min(1.0),
            upgrading: vary(persona.upgrading, 1.0),
            mazing: vary(persona.mazing, 1.0).min(1.0),
            ..persona.clone()
        };
        let caution = vary(1.2, 0.8);
        let fondness = |id| if persona.favourites.contains(id) { 2.0 } else { 1.0 };
        let tastes = preset.towers.iter().map(|tower| vary(fondness(&tower.id), 0.8)).collect();
        Self { traits, tastes, caution, maze_effort: 1.0 }
    }

    /// The ticks that it takes to react, this once.
    pub fn delay(&self, dice: &mut Dice) -> u64 {
        (self.traits.reaction * f64::from(TICK_RATE) * (0.5 + dice.fraction())) as u64
    }

    /// The factor by which it misjudges one choice.
    pub fn slip(&self, dice: &mut Dice) -> f64 {
        let root = 1.0 + self.traits.noise * 0.9 * dice.signed();
        root * root
    }
}

//! One player, drawn from a persona.

use super::practice::{Leaning, Opinions};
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
    /// The factor on what it thinks that a maze gains.
    pub faith_in_walls: f64,
    /// Whether it would rather shut the way than lengthen it, where a level allows that.
    pub seals: bool,
}

impl Personality {
    pub fn draw(persona: &Persona, opinions: &Opinions, preset: &Preset, dice: &mut Dice) -> Self {
        let mut vary = |value: f64, breadth: f64| value * (1.0 + persona.variety * breadth * dice.signed()).max(0.05);
        let traits = Persona {
            noise: vary(persona.noise, 2.0).min(1.0),
            reaction: vary(persona.reaction, 1.5),
            patience: (vary(persona.patience, 1.5) * opinions.on(Leaning::Patience)).min(1.0),
            upgrading: vary(persona.upgrading, 1.0) * opinions.on(Leaning::Upgrading),
            attention: vary(persona.attention, 1.0),
            mazing: vary(persona.mazing, 1.0).min(1.0),
            ..persona.clone()
        };
        let caution = vary(1.2, 0.8) * opinions.on(Leaning::Caution);
        let seals = traits.mazing > 0.0 && vary(opinions.on(Leaning::Sealing), 0.8) > 1.0;
        let fondness = |id| if persona.favourites.contains(id) { 2.0 } else { 1.0 };
        let tastes = preset.towers.iter().enumerate();
        let tastes = tastes.map(|(kind, tower)| vary(fondness(&tower.id), 0.8) * opinions.on_tower(kind)).collect();
        Self { traits, tastes, caution, maze_effort: 1.0, faith_in_walls: opinions.on(Leaning::Mazing), seals }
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

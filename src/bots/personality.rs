//! One player, drawn from a persona.

use super::practice::{Leaning, Opinions};
use crate::level::{Persona, Preset, TICK_RATE};
use crate::sim::Dice;

/// How far players of one persona differ in a trait, as shares of `variety`. They differ most in skill.
const IN_NOISE: f64 = 2.0;
const IN_PACE: f64 = 1.5;
const IN_HABIT: f64 = 1.0;
const IN_TASTE: f64 = 0.8;
/// No trait is drawn as less than this share of the persona's.
const LEAST_SHARE: f64 = 0.05;
const USUAL_CAUTION: f64 = 1.2;
/// Below this share of the hp that it can beat, it builds as for that share, and so with up to this many times its caution.
const EASY: f64 = 0.7;
const MOST_CARE: f64 = 2.0;
/// Over 1, since a costly purchase also leaves sites free, and its upgrades multiply one another.
const USUAL_AMBITION: f64 = 1.6;
const FAVOURITE: f64 = 2.0;
/// Under 1, so that the worst slip of the noisiest player leaves a choice some worth.
const SLIP: f64 = 0.9;

#[derive(Clone, Debug)]
pub struct Personality {
    /// This player's own traits.
    pub traits: Persona,
    /// By tower kind: the factor on what it thinks that tower is worth.
    pub tastes: Vec<f64>,
    /// How many times over it wants to be able to kill a wave before it invests or hoards.
    pub caution: f64,
    /// The power to which it raises what a purchase gains. The higher, the more it prefers one large step to many small.
    pub ambition: f64,
    /// The factor on how long it thinks about walls.
    pub maze_effort: f64,
    /// The factor on what it thinks that a maze gains.
    pub faith_in_walls: f64,
    /// Whether it would rather shut the way than lengthen it, where a level allows that.
    pub seals: bool,
    edge: f64,
}

impl Personality {
    pub fn draw(persona: &Persona, opinions: &Opinions, preset: &Preset, dice: &mut Dice) -> Self {
        let mut vary =
            |value: f64, breadth: f64| value * (1.0 + persona.variety * breadth * dice.signed()).max(LEAST_SHARE);
        let traits = Persona {
            noise: vary(persona.noise, IN_NOISE).min(1.0),
            reaction: vary(persona.reaction, IN_PACE),
            patience: (vary(persona.patience, IN_PACE) * opinions.on(Leaning::Patience)).min(1.0),
            upgrading: vary(persona.upgrading, IN_HABIT) * opinions.on(Leaning::Upgrading),
            attention: vary(persona.attention, IN_HABIT),
            mazing: vary(persona.mazing, IN_HABIT).min(1.0),
            ..persona.clone()
        };
        let caution = vary(USUAL_CAUTION, IN_TASTE) * opinions.on(Leaning::Caution);
        let seals = traits.mazing > 0.0 && vary(opinions.on(Leaning::Sealing), IN_TASTE) > 1.0;
        // A favourite stands above all other towers, whatever practice made of them.
        let highest = (0..preset.towers.len()).map(|kind| opinions.on_tower(kind)).fold(1.0, f64::max);
        let taste =
            |kind, id| if persona.favourites.contains(id) { FAVOURITE * highest } else { opinions.on_tower(kind) };
        let tastes = preset.towers.iter().enumerate();
        let tastes = tastes.map(|(kind, tower)| vary(1.0, IN_TASTE) * taste(kind, &tower.id)).collect();
        let faith_in_walls = opinions.on(Leaning::Mazing);
        let ambition = USUAL_AMBITION * opinions.on(Leaning::Ambition);
        Self { traits, tastes, caution, ambition, maze_effort: 1.0, faith_in_walls, seals, edge: opinions.edge }
    }

    /// Where enemies are far weaker than it can beat, there is no call to risk lives for gold.
    pub fn take_no_needless_risk(&mut self, hp_factor: f64) {
        self.caution *= (EASY * self.edge / hp_factor.max(f64::MIN_POSITIVE)).clamp(1.0, MOST_CARE);
    }

    /// The ticks that it takes to react, this once.
    pub fn delay(&self, dice: &mut Dice) -> u64 {
        (self.traits.reaction * f64::from(TICK_RATE) * (0.5 + dice.fraction())) as u64
    }

    /// The factor by which it misjudges one choice.
    pub fn slip(&self, dice: &mut Dice) -> f64 {
        let root = 1.0 + self.traits.noise * SLIP * dice.signed();
        root * root
    }
}

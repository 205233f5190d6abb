//! What comes in waves.

use super::attack::*;
use super::fields::declare::*;
use super::{Look, StatMap, StatUsers, preset::or_id};
use std::collections::BTreeMap;

records! {
    /// What the player must stop.
    pub struct Enemy {
        id: String => ID,
        name: String => NAME,
        /// Full health, before the wave's scale.
        hp: f64 = 1.0 => number("hp", Bounds::HP).required(),
        /// Speed, before the wave's scale.
        speed: f64 = 1.0 => number("tiles/s", Bounds::SPEED).required(),
        /// Gold paid for the kill. A fraction carries over to the next.
        bounty: f64 => number("gold", Bounds::AMOUNT).basic(),
        /// Lives lost when it reaches the goal.
        lives: u64 = 1 => number("lives", Bounds::WHOLE_AMOUNT).basic(),
        /// Taken off the damage of every strike.
        armor: f64 => number("hp", Bounds::AMOUNT),
        /// It goes straight from point to point, and only attacks that hit air reach it.
        flying: bool => flag(),
        /// Only attacks that detect can be aimed at it.
        hidden: bool => flag(),
        /// The factor on damage of a type. At 0 such attacks ignore it.
        takes: BTreeMap<String, f64> => map(Text::DamageType, "×", Bounds::FACTOR, Some(1.0)).under(Topic::Resistances),
        /// The factor on the strength of a slow, burn, shred or push, or on an effect's time. At 0 it is immune, and
        /// with a `block` of 0 nothing holds it up.
        takes_effects: BTreeMap<String, f64> =>
            map(Text::AnyEffect, "×", Bounds::FACTOR, Some(1.0)).under(Topic::Resistances),
        /// What it regains at each full second.
        regen: f64 => number("hp/s", Bounds::AMOUNT),
        /// What it gives every other enemy in healing range at each full second.
        heal: f64 => number("hp/s", Bounds::AMOUNT),
        /// How far its healing reaches.
        heal_range: f64 => number("tiles", Bounds::FACTOR),
        /// What appears where it dies.
        children: Vec<Child> => rows::<Child>(limits::LIST),
        /// The stats of its attack. With no fire rate it has none.
        stats: StatMap => stats(StatUsers::ENEMY, Role::Own).since(2).under(Topic::Attack),
        /// What it attacks.
        hits: Vec<Layer> = Layer::DEFENDERS.into() => HITS.since(2).under(Topic::Attack),
        /// It stands still while there is something in range to attack.
        halts: bool => flag().since(2).under(Topic::Attack),
        inflicts: BTreeMap<String, f64> => INFLICTS,
        skills: Vec<String> => SKILLS,
        /// How wide a target it is for straight and lobbed shots.
        radius: f64 = 0.3 => number("tiles", Bounds::FACTOR).since(2).under(Topic::Resistances),
        /// Of the enemies in range, those with the highest are shot at first.
        priority: f64 => number("", Bounds::real(-1000.0, 1000.0)).since(2).under(Topic::Resistances),
        /// The chance that a shot's strike does nothing to it, from 0 to 1.
        evasion: f64 => number("", Bounds::FRACTION).since(2).under(Topic::Resistances),
        /// Damage beyond its last hp is taken off each of its children, as when a shot pops several layers.
        overflow: bool => flag().since(2).under(Topic::Resistances),
        /// Above 0 it stays at the goal, and costs its lives this often.
        siege: f64 => number("s", Bounds::SECONDS).since(2).under(Topic::Goal),
        /// How often a siege costs lives before it leaves. At 0 it stays until it is killed.
        siege_times: u32 => number("", Bounds::TALLY).since(2).under(Topic::Goal),
        /// The lives that it costs shrink with its hp.
        leak_by_hp: bool => flag().since(2).under(Topic::Goal),
        /// How far each one's hp may fall either side of the mean, from 0 to 1.
        hp_spread: f64 => number("", Bounds::FRACTION).since(2).under(Topic::Variety),
        /// How far each one's speed may fall either side of the mean, from 0 to 1.
        speed_spread: f64 => number("", Bounds::FRACTION).since(2).under(Topic::Variety),
        look: Look => LOOK,
        custom: Custom => CUSTOM,
    }

    /// Enemies of one kind that another brings.
    pub struct Child {
        /// Their kind.
        enemy: String => link(RowKind::Enemy).required(),
        /// How many appear.
        count: u64 = 1 => number("", Bounds::COUNT),
    }
}

impl Enemy {
    pub fn label(&self) -> &str {
        or_id(&self.name, &self.id)
    }

    pub fn takes_damage(&self, damage_type: &str) -> f64 {
        self.takes.get(damage_type).copied().unwrap_or(1.0)
    }

    /// `name` is an effect's id, or one of [`Effect::BUILT_IN`](super::Effect::BUILT_IN).
    pub fn takes_effect(&self, name: &str) -> f64 {
        self.takes_effects.get(name).copied().unwrap_or(1.0)
    }
}

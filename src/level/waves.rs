//! Waves as a designer writes them. [`schedule`](super::schedule) expands them into those of a game.

use super::fields::declare::*;
use std::collections::BTreeMap;

choices! {
    /// When a wave's countdown begins.
    pub enum Pacing { AfterClear, AfterSpawn, Timed since 2 }
}

const FACTOR: Field = number("×", Bounds::FACTOR);
const STEP: Field = number("", Bounds::FACTOR);

records! {
    /// Factors on a wave's enemies.
    #[derive(Copy)]
    pub struct Scale {
        /// The factor on enemy hp.
        hp: f64 = 1.0 => FACTOR,
        /// The factor on enemy speed.
        speed: f64 = 1.0 => FACTOR,
        /// The factor on the number of enemies in a group.
        count: f64 = 1.0 => FACTOR,
        /// The factor on bounties.
        bounty: f64 = 1.0 => FACTOR,
        /// The factor on enemy armor.
        armor: f64 = 1.0 => FACTOR.since(2),
        /// The factor on the damage of enemies' attacks and skills.
        damage: f64 = 1.0 => FACTOR.since(2),
    }

    /// Growth in a straight line.
    #[derive(Copy)]
    pub struct Increase {
        /// The share of the first wave's hp that each wave adds.
        hp: f64 => STEP,
        /// The share of the first wave's speed that each wave adds.
        speed: f64 => STEP,
        /// The share of a group's count that each wave adds.
        count: f64 => STEP,
        /// The share of the first wave's bounties that each wave adds.
        bounty: f64 => STEP,
        /// The share of the first wave's armor that each wave adds.
        armor: f64 => STEP,
        /// The share of the first wave's damage that each wave adds to enemies' attacks and skills.
        damage: f64 => STEP,
    }

    /// One wave, or several alike.
    pub struct Wave {
        /// The pause before the wave starts.
        countdown: f64 = 5.0 => number("s", Bounds::SECONDS).basic(),
        /// Gold paid when the wave is cleared.
        bonus: u64 => number("gold", Bounds::WHOLE_AMOUNT).basic(),
        /// How many waves this row stands for.
        repeat: u32 = 1 => number("×", Bounds::whole(0.0, limits::WAVES as f64)),
        /// Factors on this row's enemies.
        scale: Scale => part::<Scale>(),
        custom: Custom => CUSTOM,
        /// Who comes, and when.
        groups: Vec<Group> => rows::<Group>(usize::MAX),
    }

    /// Enemies that come one after another.
    pub struct Group {
        /// Who comes. Empty where a pool decides.
        enemy: String => link(RowKind::Enemy).required_without("pool"),
        /// How often a kind of enemy is drawn, in place of one named enemy.
        pool: BTreeMap<String, f64> => map(Text::Link(RowKind::Enemy), "", Bounds::FACTOR, Some(0.0)).since(2),
        /// One draw from the pool decides for the whole group.
        draw_once: bool => flag().since(2),
        /// How many enemies come, before scaling.
        count: u64 = 1 => number("", Bounds::COUNT).basic(),
        /// Scale and growth leave its count alone, as for a boss.
        fixed_count: bool => flag(),
        /// The time from one enemy to the next.
        interval: f64 = 1.0 => number("s", Bounds::SECONDS).basic(),
        /// The time from the wave's start to the first enemy.
        delay: f64 => number("s", Bounds::SECONDS).basic(),
        /// The route that the group takes. With none named, each enemy draws one by weight.
        route: String => link(RowKind::Route),
        custom: Custom => CUSTOM,
    }
}

impl Group {
    /// Each kind of enemy that may come, with its share of the group.
    pub fn shares(&self) -> impl Iterator<Item = (&str, f64)> {
        let named = Some((self.enemy.as_str(), 1.0)).filter(|_| !self.enemy.is_empty());
        let total: f64 = self.pool.values().sum();
        let drawn = self.pool.iter().filter(move |(_, weight)| named.is_none() && **weight > 0.0);
        named.into_iter().chain(drawn.map(move |(id, weight)| (id.as_str(), weight / total)))
    }
}

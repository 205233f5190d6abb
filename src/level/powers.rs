//! What is used now and then: the player's abilities, the skills of bodies, and the effects that they leave.

use super::attack::*;
use super::fields::declare::*;
use super::{Child, EffectStat, Stat, StatMap, StatUsers, Tower, preset::or_id};
use std::collections::BTreeMap;

choices! {
    /// Whom a skill is used on.
    pub enum SkillTarget { Foes, Friends, Itself }
}

records! {
    /// What the player casts on the map.
    pub struct Ability {
        id: String => ID,
        name: String => NAME,
        /// The wait between uses.
        cooldown: f64 = 30.0 => number("s", Bounds::COOLDOWN).required(),
        /// The price of each use.
        cost: u64 => number("gold", Bounds::WHOLE_AMOUNT).basic(),
        /// How far from the chosen point it strikes.
        radius: f64 => number("tiles", Bounds::FACTOR).basic(),
        /// It strikes every enemy, wherever it is.
        whole_map: bool => flag(),
        /// What it removes from each enemy, before armor.
        damage: f64 => number("hp", Bounds::AMOUNT).basic(),
        damage_type: String => DAMAGE_TYPE.under(Topic::General),
        /// The share of its speed that a struck enemy loses.
        slow: f64 => number("", Bounds::FRACTION),
        /// How long the slow lasts.
        slow_time: f64 => number("s", Bounds::SECONDS),
        /// Gold paid at each use.
        gold: u64 => number("gold", Bounds::WHOLE_AMOUNT),
        inflicts: BTreeMap<String, f64> => INFLICTS,
        /// The kind of ally that it brings to the chosen point.
        ally: String => link(RowKind::Ally).since(2).under(Topic::Troops),
        /// How many allies it brings.
        troops: u32 => number("", Bounds::whole(0.0, Bounds::FEW.max)).since(2).under(Topic::Troops),
        custom: Custom => CUSTOM,
    }

    /// A change to a body that wears off.
    pub struct Effect {
        id: String => ID,
        name: String => NAME,
        /// How long each application lasts. One from an aura has no timer.
        time: f64 => number("s", Bounds::SECONDS).basic(),
        /// How many applications count at once.
        stacks: u32 = 1 => number("", Bounds::whole(0.0, Bounds::FEW.max)),
        /// The body cannot move, attack or use a skill.
        stun: bool => flag().basic(),
        /// It passes from an enemy to its children.
        inherited: bool => flag(),
        /// Added to the value for each stack.
        add: BTreeMap<EffectStat, f64> => effect_stats(Role::Add).under(Topic::Changes),
        /// A factor on the value for each stack.
        multiply: BTreeMap<EffectStat, f64> => effect_stats(Role::Multiply).under(Topic::Changes),
        custom: Custom => CUSTOM,
    }

    /// A second attack, or help for friends, that a tower, ally or enemy uses by itself.
    pub struct Skill {
        id: String => ID,
        name: String => NAME,
        /// Whom it is used on: foes, all friends in range, or its owner.
        on: SkillTarget => choice::<SkillTarget>().basic(),
        /// The wait between uses.
        cooldown: f64 = 1.0 => number("s", Bounds::COOLDOWN).basic(),
        /// The wait before its first use.
        first: f64 => number("s", Bounds::SECONDS),
        /// It is used only while its owner has at most this share of its hp.
        below: f64 = 1.0 => number("", Bounds::FRACTION),
        /// It is used only when its owner is killed.
        on_death: bool => flag(),
        /// Gold paid at each use by a tower or ally.
        gold: u64 => number("gold", Bounds::WHOLE_AMOUNT),
        /// What appears at each use by an enemy.
        spawn: Vec<Child> => rows::<Child>(limits::LIST),
        /// The stats of its attack or healing. One that is left out is 0.
        stats: StatMap => stats(StatUsers::SKILL, Role::Own).basic(),
        targeting: Targeting => TARGETING,
        hits: Vec<Layer> = Layer::ALL.into() => HITS,
        detects: bool => DETECTS,
        damage_type: String => DAMAGE_TYPE,
        flight: Flight => FLIGHT,
        faces: Facing => FACES,
        lock: bool => LOCK,
        fresh_first: bool => FRESH_FIRST,
        inflicts: BTreeMap<String, f64> => INFLICTS,
        custom: Custom => CUSTOM,
    }
}

impl Ability {
    pub fn label(&self) -> &str {
        or_id(&self.name, &self.id)
    }

    pub fn effective_damage_type(&self) -> &str {
        or_id(&self.damage_type, &self.id)
    }
}

impl Effect {
    /// The keys of `takes_effects` that the rules have for their own, and that no effect may have as its id.
    pub const BUILT_IN: [&str; 5] = ["slow", "burn", "shred", "push", "block"];
    /// Those that the stats of the same names leave on an enemy for a time.
    pub const OF_STATS: [&str; 3] = ["slow", "burn", "shred"];

    pub fn label(&self) -> &str {
        or_id(&self.name, &self.id)
    }
}

impl Skill {
    pub fn label(&self) -> &str {
        or_id(&self.name, &self.id)
    }

    /// A tower whose own attack is this skill, and that fires as often.
    #[rustfmt::skip]
    pub fn as_tower(&self) -> Tower {
        let Self {
            id, mut stats, targeting, hits, detects, damage_type, flight, faces, lock, fresh_first, inflicts, ..
        } = self.clone();
        stats.insert(Stat::FireRate, 1.0 / self.cooldown);
        Tower {
            id, stats, targeting, hits, detects, damage_type, flight, faces, lock, fresh_first, inflicts,
            ..Tower::default()
        }
    }
}

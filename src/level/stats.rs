//! Tower stats, each declared once. Table columns, parameter paths and checks follow from this list.

use super::{did_you_mean, limits::Bounds};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

macro_rules! stats {
    ($($variant:ident $name:literal $unit:literal $bounds:ident $help:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, schemars::JsonSchema)]
        pub enum Stat { $(#[schemars(rename = $name)] $variant),* }

        impl Stat {
            pub const COUNT: usize = [$($name),*].len();
            pub const ALL: [Self; Self::COUNT] = [$(Self::$variant),*];

            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }

            pub fn unit(self) -> &'static str {
                [$($unit),*][self as usize]
            }

            pub fn bounds(self) -> Bounds {
                [$(Bounds::$bounds),*][self as usize]
            }

            pub fn help(self) -> &'static str {
                [$($help),*][self as usize]
            }
        }
    };
}

stats! {
    Damage "damage" "hp" AMOUNT "What one shot removes, before armor.";
    Spread "spread" "" FRACTION "How far a shot's damage may fall either side of its mean, from 0 to 1.";
    CritChance "crit_chance" "" FRACTION "The chance of a critical hit, from 0 to 1.";
    CritBonus "crit_bonus" "" FACTOR "The extra damage of a critical hit: 1 doubles it.";
    Range "range" "tiles" FACTOR "How far the tower shoots and boosts, centre to centre.";
    FireRate "fire_rate" "/s" FACTOR "Firings a second. At 0 the tower never fires.";
    ShotSpeed "shot_speed" "tiles/s" FACTOR "The speed of a homing shot. At 0 it lands at once.";
    ExtraTargets "extra_targets" "" FACTOR "How many more enemies each firing shoots at.";
    Splash "splash" "tiles" FACTOR "The radius around the target in which others are struck too.";
    Chain "chain" "" FACTOR "How many times a shot jumps on to another enemy.";
    ChainRange "chain_range" "tiles" FACTOR "The longest jump of a chain.";
    ChainDecay "chain_decay" "" FRACTION "The share of its damage that a chain loses at each jump.";
    Slow "slow" "" FRACTION "The share of its speed that a struck enemy loses.";
    SlowTime "slow_time" "s" SECONDS "How long the slow lasts.";
    Burn "burn" "hp/s" AMOUNT "What a struck enemy loses each second, whatever its armor.";
    BurnTime "burn_time" "s" SECONDS "How long the burn lasts.";
    Shred "shred" "armor" AMOUNT "The armor that a struck enemy loses.";
    ShredTime "shred_time" "s" SECONDS "How long the shred lasts.";
    BoostDamage "boost_damage" "" FACTOR "The share by which other towers in range gain damage.";
    BoostRate "boost_rate" "" FACTOR "The share by which other towers in range gain fire rate.";
    WaveIncome "wave_income" "gold" AMOUNT "Gold paid whenever a wave is cleared.";
}

impl Stat {
    pub fn from_name(name: &str) -> Result<Self, String> {
        let unknown = || format!("`{name}` is not a stat{}", did_you_mean(name, Self::ALL.map(Self::name)));
        Self::ALL.into_iter().find(|stat| stat.name() == name).ok_or_else(unknown)
    }

    /// What an upgrade may add: it can also take away.
    pub fn add_bounds(self) -> Bounds {
        Bounds::real(-self.bounds().max, self.bounds().max)
    }
}

impl Serialize for Stat {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Stat {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_name(&String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

/// The stats that a row names.
pub type StatMap = BTreeMap<Stat, f64>;

/// A value for every stat.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stats([f64; Stat::COUNT]);

impl Index<Stat> for Stats {
    type Output = f64;

    #[inline]
    fn index(&self, stat: Stat) -> &f64 {
        &self.0[stat as usize]
    }
}

impl IndexMut<Stat> for Stats {
    fn index_mut(&mut self, stat: Stat) -> &mut f64 {
        &mut self.0[stat as usize]
    }
}

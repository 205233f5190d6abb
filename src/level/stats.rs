//! Stats, each declared once. Table columns, parameter paths and checks follow from these lists.

use super::fields::{Quantity, Topic};
use super::{did_you_mean, limits::Bounds};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

/// The kinds of row that a stat does something for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StatUsers(u8);

impl StatUsers {
    pub const TOWER: Self = Self(1);
    pub const ALLY: Self = Self(2);
    pub const SKILL: Self = Self(4);
    pub const ENEMY: Self = Self(8);
    pub const DEFENDERS: Self = Self(Self::TOWER.0 | Self::ALLY.0);
    const SHOOTERS: Self = Self(Self::DEFENDERS.0 | Self::SKILL.0);
    const BODIES: Self = Self(Self::DEFENDERS.0 | Self::ENEMY.0);
    const ALL: Self = Self(Self::SHOOTERS.0 | Self::ENEMY.0);
}

/// An enum of the names that a map of numbers takes.
macro_rules! keys {
    ($(#[$meta:meta])* $type:ident $noun:literal { $($variant:ident $name:literal $unit:literal $bounds:ident $help:literal;)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, schemars::JsonSchema)]
        pub enum $type { $(#[schemars(rename = $name)] $variant),* }

        impl $type {
            pub const COUNT: usize = [$($name),*].len();
            pub const ALL: [Self; Self::COUNT] = [$(Self::$variant),*];

            pub fn name(self) -> &'static str {
                (&[$($name),*])[self as usize]
            }

            pub fn unit(self) -> &'static str {
                (&[$($unit),*])[self as usize]
            }

            /// The limits of its value, after upgrades or effects too.
            pub fn bounds(self) -> Bounds {
                (&[$(Bounds::$bounds),*])[self as usize]
            }

            pub fn quantity(self) -> Quantity {
                Quantity { unit: self.unit(), bounds: self.bounds() }
            }

            pub fn help(self) -> &'static str {
                (&[$($help),*])[self as usize]
            }

            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }

            pub fn from_name(name: &str) -> Result<Self, String> {
                let hint = || did_you_mean(name, Self::ALL.map(Self::name));
                Self::named(name).ok_or_else(|| format!("`{name}` is not {}{}", $noun, hint()))
            }
        }

        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.name())
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Self::from_name(&String::deserialize(deserializer)?).map_err(de::Error::custom)
            }
        }
    };
}

macro_rules! stats {
    ($(since $since:literal {
        $($variant:ident $name:literal $unit:literal $bounds:ident $topic:ident $users:ident $help:literal;)*
    })*) => {
        keys! {
            /// A number that describes an attack or a body.
            Stat "a stat" { $($($variant $name $unit $bounds $help;)*)* }
        }

        impl Stat {
            /// The format version that brought it.
            pub fn since(self) -> u32 {
                match self { $($(Self::$variant)|* => $since,)* }
            }

            pub fn topic(self) -> Topic {
                match self { $($(Self::$variant => Topic::$topic,)*)* }
            }

            /// Whether it does something for any of these.
            pub fn is_used_by(self, users: StatUsers) -> bool {
                users.0 & match self { $($(Self::$variant => StatUsers::$users.0,)*)* } != 0
            }
        }
    };
}

stats! {
    since 1 {
        Damage "damage" "hp" AMOUNT Attack ALL "What one shot removes, before armor.";
        Spread "spread" "" FRACTION Attack ALL "How far a shot's damage may fall either side of its mean, from 0 to 1.";
        CritChance "crit_chance" "" FRACTION Attack ALL "The chance of a critical hit, from 0 to 1.";
        CritBonus "crit_bonus" "" FACTOR Attack ALL "The extra damage of a critical hit: 1 doubles it.";
        Range "range" "tiles" FACTOR Attack ALL "How far it shoots, boosts and heals, centre to centre.";
        FireRate "fire_rate" "/s" FACTOR Attack BODIES "Firings a second. At 0 it never fires.";
        ShotSpeed "shot_speed" "tiles/s" FACTOR Flight ALL "The speed of a shot. At 0 it lands at once.";
        ExtraTargets "extra_targets" "" FACTOR Attack ALL "How many more enemies each firing shoots at.";
        Splash "splash" "tiles" FACTOR Area ALL "The radius around the target in which others are struck too.";
        Chain "chain" "" FACTOR Area SHOOTERS "How many times a shot jumps on to another enemy.";
        ChainRange "chain_range" "tiles" FACTOR Area SHOOTERS "The longest jump of a chain.";
        ChainDecay "chain_decay" "" FRACTION Area SHOOTERS "The share of its damage that a chain loses at each jump.";
        Slow "slow" "" FRACTION Effects SHOOTERS "The share of its speed that a struck enemy loses.";
        SlowTime "slow_time" "s" SECONDS Effects SHOOTERS "How long the slow lasts.";
        Burn "burn" "hp/s" AMOUNT Effects SHOOTERS "What a struck enemy loses each second, whatever its armor.";
        BurnTime "burn_time" "s" SECONDS Effects SHOOTERS "How long the burn lasts.";
        Shred "shred" "armor" AMOUNT Effects SHOOTERS "The armor that a struck enemy loses.";
        ShredTime "shred_time" "s" SECONDS Effects SHOOTERS "How long the shred lasts.";
        BoostDamage "boost_damage" "" FACTOR Support TOWER "The share by which other towers in range gain damage.";
        BoostRate "boost_rate" "" FACTOR Support TOWER "The share by which other towers in range gain fire rate.";
        WaveIncome "wave_income" "gold" AMOUNT Support TOWER "Gold paid whenever a wave is cleared.";
    }
    since 2 {
        Breadth "breadth" "tiles" FACTOR Aim SHOOTERS "With a fixed facing, the width of the box ahead that takes the place of a round range.";
        Ramp "ramp" "" FACTOR Attack SHOOTERS "The share of damage gained with each firing in a row at the same target.";
        RampMax "ramp_max" "" FACTOR Attack SHOOTERS "The most that ramping adds, as a share. At 0 there is no cap.";
        ReloadSpread "reload_spread" "" FRACTION Attack BODIES "How far a reload's time may fall either side of its mean, from 0 to 1.";
        ShotRange "shot_range" "tiles" FACTOR Flight SHOOTERS "How far a straight shot flies. At 0 it flies as far as the range.";
        ShotRadius "shot_radius" "tiles" FACTOR Flight SHOOTERS "How near a straight or lobbed shot must come to an enemy's edge to touch it.";
        Pierce "pierce" "" FACTOR Flight SHOOTERS "How many more enemies a straight shot lands on after its first.";
        FlightTime "flight_time" "s" SECONDS Flight SHOOTERS "How long a lobbed shot is in the air. At 0 that follows from its speed.";
        Lead "lead" "" FRACTION Flight SHOOTERS "How far a straight or lobbed shot is aimed ahead of its target: 1 allows for the whole flight.";
        Scatter "scatter" "tiles" FACTOR Flight SHOOTERS "How far from the aim point a straight or lobbed shot may stray.";
        ExtraShots "extra_shots" "" FEW Flight SHOOTERS "How many more shots each firing sends at each target.";
        Fan "fan" "°" ANGLE Flight SHOOTERS "The angle over which a firing's straight shots spread. 360 makes a ring.";
        Gap "gap" "tiles" FACTOR Flight SHOOTERS "The distance between straight shots that start side by side.";
        SplashFalloff "splash_falloff" "" FRACTION Area SHOOTERS "The share of its damage that a splash has lost at its edge.";
        SplashCap "splash_cap" "" FACTOR Area SHOOTERS "The most others that one splash strikes. At 0 there is no cap.";
        DamageShare "damage_share" "" FRACTION Attack SHOOTERS "The share of the target's full hp that is added to each strike.";
        Push "push" "tiles" FACTOR Effects SHOOTERS "How far a struck enemy goes back along a Waypoints route.";
        Heal "heal" "hp" AMOUNT Support SKILL "What each target of a skill on friends or on its owner regains.";
        HealShare "heal_share" "" FRACTION Support SKILL "The share of its full hp that each such target regains too.";
        Hp "hp" "hp" AMOUNT Health DEFENDERS "Full health. At 0 it cannot be hurt.";
        Armor "armor" "hp" AMOUNT Health DEFENDERS "Taken off the damage of every strike on it.";
        Regen "regen" "hp/s" AMOUNT Health DEFENDERS "What it regains at each full second.";
        RegenDelay "regen_delay" "s" SECONDS Health DEFENDERS "How long it must go unhurt before it regenerates.";
        BuildTime "build_time" "s" SECONDS Building TOWER "How long a new tower takes to start working.";
        Uses "uses" "" FACTOR Attack SHOOTERS "How many times it fires before it is used up. At 0 there is no limit.";
        Lifetime "lifetime" "s" SECONDS Health DEFENDERS "How long it lasts before it is used up. At 0 there is no limit.";
        Troops "troops" "" FEW Troops TOWER "How many of its ally the tower keeps in the field.";
        RallyRange "rally_range" "tiles" FACTOR Troops TOWER "How far from the tower its rally point may be.";
        Speed "speed" "tiles/s" PACE Troops ALLY "How fast the ally moves. At 0 it stays at its post, as a mine does.";
        Sight "sight" "tiles" FACTOR Troops ALLY "How far from its post the ally stops walkers. At 0 it stops none.";
        Respawn "respawn" "s" SECONDS Health ALLY "The wait until a fallen ally is replaced. At 0 none comes.";
    }
}

keys! {
    /// What an effect can change.
    EffectStat "one of speed, armor, damage, fire_rate, range, taken and burn, which an effect can change" {
        Speed "speed" "tiles/s" PACE "How fast the body moves.";
        Armor "armor" "hp" AMOUNT "What is taken off the damage of every strike on it.";
        Damage "damage" "hp" AMOUNT "The damage of its own attack.";
        FireRate "fire_rate" "/s" FACTOR "The firings a second of its own attack.";
        Range "range" "tiles" FACTOR "The range of its own attack.";
        Taken "taken" "×" FACTOR "The factor on what strikes remove from it, which is 1 with no effect.";
        Burn "burn" "hp/s" AMOUNT "What it loses each second, which is 0 with no effect.";
    }
}

impl Stat {
    /// Whether it counts things, so that a fraction left by upgrades is dropped.
    pub fn rounds_down(self) -> bool {
        use Stat::{Chain, ExtraShots, ExtraTargets, Pierce, SplashCap, Troops, Uses};
        matches!(self, ExtraTargets | Chain | Pierce | ExtraShots | SplashCap | Uses | Troops)
    }
}

/// The stats that a row names.
pub type StatMap = BTreeMap<Stat, f64>;

/// A value for every stat.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stats([f64; Stat::COUNT]);

impl Default for Stats {
    fn default() -> Self {
        Self([0.0; Stat::COUNT])
    }
}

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

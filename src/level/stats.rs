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
    Breadth "breadth" "tiles" FACTOR "With a fixed facing, the width of the box ahead that takes the place of a round range.";
    Ramp "ramp" "" FACTOR "The share of damage gained with each firing in a row at the same target.";
    RampMax "ramp_max" "" FACTOR "The most that ramping adds, as a share. At 0 there is no cap.";
    ReloadSpread "reload_spread" "" FRACTION "How far a reload's time may fall either side of its mean, from 0 to 1.";
    ShotRange "shot_range" "tiles" FACTOR "How far a straight shot flies. At 0 it flies as far as the range.";
    ShotRadius "shot_radius" "tiles" FACTOR "How near a straight or lobbed shot must come to an enemy's edge to touch it.";
    Pierce "pierce" "" FACTOR "How many more enemies a straight shot lands on after its first.";
    FlightTime "flight_time" "s" SECONDS "How long a lobbed shot is in the air. At 0 that follows from its speed.";
    Lead "lead" "" FRACTION "How far a straight or lobbed shot is aimed ahead of its target: 1 allows for the whole flight.";
    Scatter "scatter" "tiles" FACTOR "How far from the aim point a straight or lobbed shot may stray.";
    ExtraShots "extra_shots" "" FEW "How many more shots each firing sends at each target.";
    Fan "fan" "°" ANGLE "The angle over which a firing's straight shots spread. 360 makes a ring.";
    Gap "gap" "tiles" FACTOR "The distance between straight shots that start side by side.";
    SplashFalloff "splash_falloff" "" FRACTION "The share of its damage that a splash has lost at its edge.";
    SplashCap "splash_cap" "" FACTOR "The most others that one splash strikes. At 0 there is no cap.";
    DamageShare "damage_share" "" FRACTION "The share of the target's full hp that is added to each strike.";
    Push "push" "tiles" FACTOR "How far a struck enemy goes back along a Waypoints route.";
    Heal "heal" "hp" AMOUNT "What each target of a skill on friends or on its owner regains.";
    HealShare "heal_share" "" FRACTION "The share of its full hp that each such target regains too.";
    Hp "hp" "hp" AMOUNT "Full health. At 0 it cannot be hurt.";
    Armor "armor" "hp" AMOUNT "Taken off the damage of every strike on it.";
    Regen "regen" "hp/s" AMOUNT "What it regains at each full second.";
    RegenDelay "regen_delay" "s" SECONDS "How long it must go unhurt before it regenerates.";
    BuildTime "build_time" "s" SECONDS "How long a new tower takes to start working.";
    Uses "uses" "" FACTOR "How many times it fires before it is used up. At 0 there is no limit.";
    Lifetime "lifetime" "s" SECONDS "How long it lasts before it is used up. At 0 there is no limit.";
    Troops "troops" "" FEW "How many of its ally the tower keeps in the field.";
    RallyRange "rally_range" "tiles" FACTOR "How far from the tower its rally point may be.";
    Speed "speed" "tiles/s" PACE "How fast the ally moves. At 0 it stays at its post, as a mine does.";
    Sight "sight" "tiles" FACTOR "How far from its post the ally stops walkers. At 0 it stops none.";
    Respawn "respawn" "s" SECONDS "The wait until a fallen ally is replaced. At 0 none comes.";
}

impl Stat {
    pub fn from_name(name: &str) -> Result<Self, String> {
        let unknown = || format!("`{name}` is not a stat{}", did_you_mean(name, Self::ALL.map(Self::name)));
        Self::ALL.into_iter().find(|stat| stat.name() == name).ok_or_else(unknown)
    }

    /// Whether it counts things, so that a fraction left by upgrades is dropped.
    pub fn rounds_down(self) -> bool {
        use Stat::{Chain, ExtraShots, ExtraTargets, Pierce, SplashCap, Troops, Uses};
        matches!(self, ExtraTargets | Chain | Pierce | ExtraShots | SplashCap | Uses | Troops)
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

/// What an effect can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, schemars::JsonSchema)]
#[schemars(rename_all = "snake_case")]
pub enum EffectStat {
    Speed,
    Armor,
    Damage,
    FireRate,
    Range,
    Taken,
    Burn,
}

impl EffectStat {
    pub const COUNT: usize = 7;
    pub const ALL: [Self; Self::COUNT] =
        [Self::Speed, Self::Armor, Self::Damage, Self::FireRate, Self::Range, Self::Taken, Self::Burn];

    pub fn name(self) -> &'static str {
        ["speed", "armor", "damage", "fire_rate", "range", "taken", "burn"][self as usize]
    }

    /// The limits of the value that effects leave.
    pub fn bounds(self) -> Bounds {
        [Bounds::PACE, Bounds::AMOUNT, Bounds::AMOUNT, Bounds::FACTOR, Bounds::FACTOR, Bounds::FACTOR, Bounds::AMOUNT]
            [self as usize]
    }
}

impl Serialize for EffectStat {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for EffectStat {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        let unknown = || de::Error::custom(format!("an effect cannot change `{name}`"));
        Self::ALL.into_iter().find(|stat| stat.name() == name).ok_or_else(unknown)
    }
}

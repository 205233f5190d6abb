//! Fields that hold numbers by name, and what each name in one means.

use super::{Quantity, Text};
use crate::level::limits::Bounds;
use crate::level::{Effect, EffectStat, Stat, StatUsers};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Map {
    Stats { users: StatUsers, role: Role },
    EffectStats(Role),
    Named { keys: Text, quantity: Quantity, absent: Option<f64> },
}

/// What the numbers in a map of stats do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Own,
    Set,
    Add,
    Multiply,
}

impl Role {
    fn quantity(self, stat: Quantity) -> Quantity {
        match self {
            Self::Own | Self::Set => stat,
            Self::Add => Quantity { bounds: Bounds::real(-stat.bounds.max, stat.bounds.max), ..stat },
            Self::Multiply => Quantity { unit: "×", bounds: Bounds::FACTOR },
        }
    }
}

impl Map {
    pub fn role(self) -> Option<Role> {
        match self {
            Self::Stats { role, .. } | Self::EffectStats(role) => Some(role),
            Self::Named { .. } => None,
        }
    }

    /// Fails for a name that is no stat, in a map of stats.
    pub fn quantity(self, key: &str) -> Result<Quantity, String> {
        match self {
            Self::Stats { role, .. } => Stat::from_name(key).map(|stat| role.quantity(stat.quantity())),
            Self::EffectStats(role) => EffectStat::from_name(key).map(|stat| role.quantity(stat.quantity())),
            Self::Named { quantity, .. } => Ok(quantity),
        }
    }

    /// The value that does the same as leaving a key out. Every value of a `set` does something.
    pub fn absent(self) -> Option<f64> {
        match (self, self.role()) {
            (Self::Named { absent, .. }, _) => absent,
            (_, Some(Role::Set)) => None,
            (_, Some(Role::Multiply)) => Some(1.0),
            _ => Some(0.0),
        }
    }

    /// The keys that mean something in every level.
    pub fn usual_keys(self) -> Vec<&'static str> {
        match self {
            Self::Stats { users, .. } => {
                Stat::ALL.into_iter().filter(|stat| stat.is_used_by(users)).map(Stat::name).collect()
            }
            Self::EffectStats(_) => EffectStat::ALL.map(EffectStat::name).into(),
            Self::Named { keys: Text::AnyEffect, .. } => Effect::OF_STATS.into(),
            Self::Named { .. } => Vec::new(),
        }
    }

    pub fn stat(self, key: &str) -> Option<Stat> {
        matches!(self, Self::Stats { .. }).then(|| Stat::named(key)).flatten()
    }
}

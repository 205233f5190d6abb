//! The rows of a level, by index.

use super::Level;
use super::fields::{Record, RowKind};

/// The row that a problem or an edit is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Level,
    Preset,
    Map,

    Route(usize),
    Built(usize),
    Hero(usize),
    Tower(usize),
    Upgrade { tower: usize, upgrade: usize },
    Ally(usize),
    AllyUpgrade { ally: usize, upgrade: usize },
    Enemy(usize),
    Ability(usize),
    Effect(usize),
    Skill(usize),
    Wave(usize),
    Group { wave: usize, group: usize },
}

macro_rules! record_at {
    ($place:expr, $level:ident, $get:ident, $($borrow:tt)*) => {
        Some(match $place {
            Place::Level | Place::Map => $level,
            Place::Preset => $($borrow)* $level.preset,
            Place::Route(index) => $level.routes.$get(index)?,
            Place::Built(index) => $level.built.$get(index)?,
            Place::Hero(index) => $level.heroes.$get(index)?,
            Place::Tower(index) => $level.preset.towers.$get(index)?,
            Place::Upgrade { tower, upgrade } => $level.preset.towers.$get(tower)?.upgrades.$get(upgrade)?,
            Place::Ally(index) => $level.preset.allies.$get(index)?,
            Place::AllyUpgrade { ally, upgrade } => $level.preset.allies.$get(ally)?.upgrades.$get(upgrade)?,
            Place::Enemy(index) => $level.preset.enemies.$get(index)?,
            Place::Ability(index) => $level.preset.abilities.$get(index)?,
            Place::Effect(index) => $level.preset.effects.$get(index)?,
            Place::Skill(index) => $level.preset.skills.$get(index)?,
            Place::Wave(index) => $level.waves.$get(index)?,
            Place::Group { wave, group } => $level.waves.$get(wave)?.groups.$get(group)?,
        })
    };
}

impl Place {
    /// The place of what a field holds. `index` is that of a row, where the field is a list.
    pub fn within(self, field: &str, index: usize) -> Self {
        match (self, field) {
            (Self::Level, "preset") => Self::Preset,
            (Self::Level, "routes") => Self::Route(index),
            (Self::Level, "built") => Self::Built(index),
            (Self::Level, "heroes") => Self::Hero(index),
            (Self::Level, "waves") => Self::Wave(index),
            (Self::Preset, "towers") => Self::Tower(index),
            (Self::Preset, "allies") => Self::Ally(index),
            (Self::Preset, "enemies") => Self::Enemy(index),
            (Self::Preset, "abilities") => Self::Ability(index),
            (Self::Preset, "effects") => Self::Effect(index),
            (Self::Preset, "skills") => Self::Skill(index),
            (Self::Tower(tower), "upgrades") => Self::Upgrade { tower, upgrade: index },
            (Self::Ally(ally), "upgrades") => Self::AllyUpgrade { ally, upgrade: index },
            (Self::Wave(wave), "groups") => Self::Group { wave, group: index },
            _ => self,
        }
    }

    /// Another row of the same list.
    pub fn with_index(mut self, index: usize) -> Self {
        self.index_mut().into_iter().for_each(|own| *own = index);
        self
    }

    /// Where it is in its own list.
    pub fn index(mut self) -> Option<usize> {
        self.index_mut().copied()
    }

    fn index_mut(&mut self) -> Option<&mut usize> {
        use Place::*;
        match self {
            Level | Preset | Map => None,
            Route(at) | Built(at) | Hero(at) | Tower(at) | Ally(at) | Enemy(at) | Ability(at) => Some(at),
            Effect(at) | Skill(at) | Wave(at) | Group { group: at, .. } => Some(at),
            Upgrade { upgrade, .. } | AllyUpgrade { upgrade, .. } => Some(upgrade),
        }
    }

    pub fn record(self, level: &Level) -> Option<&dyn Record> {
        record_at!(self, level, get, &)
    }

    pub fn record_mut(self, level: &mut Level) -> Option<&mut dyn Record> {
        record_at!(self, level, get_mut, &mut)
    }

    /// `None` for a place with no id.
    pub fn kind(self) -> Option<RowKind> {
        Some(match self {
            Self::Route(_) => RowKind::Route,
            Self::Tower(_) => RowKind::Tower,
            Self::Upgrade { .. } | Self::AllyUpgrade { .. } => RowKind::Upgrade,
            Self::Ally(_) => RowKind::Ally,
            Self::Enemy(_) => RowKind::Enemy,
            Self::Ability(_) => RowKind::Ability,
            Self::Effect(_) => RowKind::Effect,
            Self::Skill(_) => RowKind::Skill,
            _ => return None,
        })
    }

    /// The tower or ally that an upgrade belongs to.
    pub fn owner(self) -> Option<Self> {
        match self {
            Self::Upgrade { tower, .. } => Some(Self::Tower(tower)),
            Self::AllyUpgrade { ally, .. } => Some(Self::Ally(ally)),
            _ => None,
        }
    }

    /// Whether it lies in the roster, which may have a file of its own.
    pub fn is_in_preset(self) -> bool {
        self == Self::Preset || self.kind().is_some_and(|kind| kind != RowKind::Route)
    }
}

//! The window's views.

use crate::level::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum View {
    Start,
    Map,
    Towers,
    Enemies,
    Waves,
    Level,
    Playtest,
    Balance,
    Campaign,
}

impl View {
    pub fn is_for_editing(self) -> bool {
        !matches!(self, Self::Start | Self::Playtest | Self::Balance | Self::Campaign)
    }

    pub fn of(place: Place) -> Self {
        match place {
            Place::Level | Place::Preset => Self::Level,
            Place::Map | Place::Route(_) | Place::Built(_) | Place::Hero(_) => Self::Map,
            Place::Tower(_) | Place::Upgrade { .. } | Place::Ability(_) => Self::Towers,
            Place::Ally(_) | Place::AllyUpgrade { .. } | Place::Effect(_) | Place::Skill(_) => Self::Towers,
            Place::Enemy(_) => Self::Enemies,
            Place::Wave(_) | Place::Group { .. } => Self::Waves,
        }
    }
}

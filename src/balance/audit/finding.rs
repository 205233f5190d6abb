//! Something that is wrong with a level.

use crate::level::Place;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Dominant,
    Trap,
    Useless,
    BadUpgrade,
    Wall,
    DeadWave,
    Snowball,
    Starved,
    Stall,
    IdleWins,
    SingleTower,
    Upset,
    Unwinnable,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    pub kind: Kind,
    /// The id of a tower, ability, hero or bot, `tower.upgrade`, a wave's number, or `level`.
    pub subject: String,
    pub text: String,
    /// What to do about it.
    pub advice: String,
    /// The subject as people read it. Empty for the whole level.
    #[serde(skip)]
    pub name: String,
    #[serde(skip)]
    pub place: Option<Place>,
}

impl Finding {
    /// The kind, in words.
    pub fn label(&self) -> &'static str {
        match (self.kind, self.place) {
            (Kind::Dominant, Some(Place::Ability(_))) => "Dominant ability",
            (Kind::Dominant, Some(Place::Ally(_))) => "Dominant hero",
            (Kind::Dominant, _) => "Dominant tower",
            (Kind::Trap, _) => "Better banned",
            (Kind::Useless, Some(Place::Ability(_))) => "Useless ability",
            (Kind::Useless, _) => "Useless tower",
            (Kind::BadUpgrade, _) => "Upgrade not worth buying",
            (Kind::Wall, _) => "Wall",
            (Kind::DeadWave, _) => "Wave that threatens nobody",
            (Kind::Snowball, _) => "Gold snowballs",
            (Kind::Starved, _) => "Too little gold",
            (Kind::Stall, _) => "Games stall",
            (Kind::IdleWins, _) => "Won by doing nothing",
            (Kind::SingleTower, _) => "Won by a single tower",
            (Kind::Upset, _) => "Beaten by a weaker bot",
            (Kind::Unwinnable, _) => "Lost at any hp",
        }
    }

    pub fn title(&self) -> String {
        if self.name.is_empty() { self.label().into() } else { format!("{}: {}", self.label(), self.name) }
    }
}

impl Kind {
    pub(super) fn advice(self, place: Option<Place>) -> &'static str {
        match (self, place) {
            (Self::Dominant, Some(Place::Ability(_))) => {
                "Weaken it or lengthen its cooldown, and ease the waves to match."
            }
            (Self::Dominant, Some(Place::Ally(_))) => "Weaken the hero, and ease the waves to match.",
            (Self::Dominant, _) => "Weaken it or raise its price, or add enemies that its rivals handle better.",
            (Self::Trap, _) => {
                "Make it as good as it looks, or ban it here. If people do well with it, the bot is at fault."
            }
            (Self::Useless, Some(Place::Ability(_))) => "Make it stronger or cheaper, or ban it in this level.",
            (Self::Useless | Self::BadUpgrade, _) => "Lower its price, make it stronger, or ban it in this level.",
            (Self::Wall, _) => "Lower its hp or count, or pay more gold before it.",
            (Self::DeadWave, _) => "Raise its hp or count, unless it is meant as a rest.",
            (Self::Snowball, _) => "Lower the late bounties and bonuses, or let the hp grow faster.",
            (Self::Starved, _) => "Raise those waves' bounties or bonuses.",
            (Self::Stall, _) => "Watch the worst game, and look for enemies that are held for ever or healed too fast.",
            (Self::IdleWins, _) => "Give the player fewer lives, or add enemies.",
            (Self::SingleTower, _) => "Make the level harder, or add an enemy that this tower handles badly.",
            (Self::Upset, _) => {
                "Compare what each builds under Tower use, and watch a game that the stronger one loses."
            }
            (Self::Unwinnable, _) => "Look for enemies that no tower can hit, or too little gold to build one.",
        }
    }
}

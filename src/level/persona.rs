//! A kind of player, as data. Each game draws its own player from these traits.

use super::fields::{HasNumbers, NumberField};
use super::limits::Bounds;
use serde::{Deserialize, Serialize};

/// Something that a player may never do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Habit {
    Build,
    Upgrade,
    Sell,
    Target,
    UseAbilities,
    CallEarly,
}

impl Habit {
    pub const ALL: [Self; 6] =
        [Self::Build, Self::Upgrade, Self::Sell, Self::Target, Self::UseAbilities, Self::CallEarly];
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Persona {
    pub version: u32,
    pub name: String,
    pub noise: f64,
    pub variety: f64,
    pub reaction: f64,
    pub foresight: u32,
    pub patience: f64,
    pub upgrading: f64,
    pub mazing: f64,
    pub study: u32,
    /// Ids of towers that it overrates. Those that a level lacks mean nothing there.
    pub favourites: Vec<String>,
    pub never: Vec<Habit>,
}

impl Default for Persona {
    fn default() -> Self {
        Self {
            version: 1,
            name: String::new(),
            noise: 0.14,
            variety: 0.3,
            reaction: 1.0,
            foresight: 2,
            patience: 0.5,
            upgrading: 1.0,
            mazing: 0.5,
            study: 0,
            favourites: Vec::new(),
            never: Vec::new(),
        }
    }
}

impl Persona {
    pub fn may(&self, habit: Habit) -> bool {
        !self.never.contains(&habit)
    }

    /// The error is a sentence that names the trait.
    pub fn check(&self) -> Result<(), String> {
        let check = |field: &NumberField<Self>| {
            field.bounds.check((field.get)(self)).map_err(|cause| format!("{} {cause}", field.name))
        };
        Self::NUMBERS.iter().try_for_each(check)
    }
}

super::fields::numbers! {
    Persona {
        noise "" Bounds::FRACTION, "How far it misjudges each tile and purchase.";
        variety "" Bounds::FRACTION, "How much its players differ from one another, in skill and in taste for towers.";
        reaction "s" Bounds::real(0.0, 60.0), "How long it takes to notice that it can act.";
        foresight "waves" Bounds::whole(0.0, 100.0), "How many waves past the one at hand it reads. At 0 it knows only what it has met.";
        patience "" Bounds::FRACTION, "How long it will save for a better purchase, and how far ahead it invests.";
        upgrading "×" Bounds::real(0.0, 10.0), "How it values an upgrade beside a new tower that does as much.";
        mazing "" Bounds::FRACTION, "How well it plans walls that lengthen the walk. At 0 it plans none.";
        study "games" Bounds::whole(0.0, 100_000.0), "Practice games, once a batch. A large level gets fewer.";
    }
}

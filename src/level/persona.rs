//! A kind of player, as data. Each game draws its own player from these traits.

use super::fields::{Kind, declare::*};

choices! {
    /// Something that a player may never do.
    pub enum Habit { Build, Upgrade, Sell, Target, UseAbilities, CallEarly }
}

records! {
    /// A kind of player.
    pub struct Persona {
        /// The format version of its file.
        version: u32 = 1 => other(),
        /// What reports call it.
        name: String => NAME,
        /// How far it misjudges each tile and purchase.
        noise: f64 = 0.14 => number("", Bounds::FRACTION),
        /// How much its players differ from one another, in skill and in taste for towers.
        variety: f64 = 0.3 => number("", Bounds::FRACTION),
        /// How long it takes to notice that it can act.
        reaction: f64 = 1.0 => number("s", Bounds::real(0.0, 60.0)),
        /// The most actions that it keeps up. It stops the clock to build its opening, and when it loses lives.
        attention: f64 = 40.0 => number("a minute", Bounds::real(1.0, 1000.0)).since(2),
        /// The chance that it overlooks an ability that has come ready.
        forgetting: f64 = 0.2 => number("", Bounds::FRACTION).since(2),
        /// How many waves past the one at hand it reads. At 0 it knows only what it has met.
        foresight: u32 = 2 => number("waves", Bounds::whole(0.0, 100.0)),
        /// How long it will save for a better purchase, and how far ahead it invests.
        patience: f64 = 0.5 => number("", Bounds::FRACTION),
        /// How it values an upgrade beside a new tower that does as much.
        upgrading: f64 = 1.0 => number("×", Bounds::real(0.0, 10.0)),
        /// How well it plans walls that lengthen the walk. At 0 it plans none.
        mazing: f64 = 0.5 => number("", Bounds::FRACTION),
        /// The games in which it learns which towers and habits pay on a level. A large level gets fewer.
        practice: u32 = 1000 => number("games", Bounds::whole(0.0, 10_000.0)).since(2),
        /// The games in which it works out a build order by heart. A large level gets fewer.
        study: u32 => number("games", Bounds::whole(0.0, 100_000.0)),
        /// Ids of towers that it overrates. Those that a level lacks mean nothing there.
        favourites: Vec<String> => links(RowKind::Tower),
        /// What it never does.
        never: Vec<Habit> => choice_list::<Habit>().at_most(limits::LIST),
    }
}

impl Persona {
    pub fn may(&self, habit: Habit) -> bool {
        !self.never.contains(&habit)
    }

    /// The error is a sentence that names the trait.
    pub fn check(&self) -> Result<(), String> {
        Self::TYPE.fields.iter().try_for_each(|field| match (field.kind, self.get(field.name)) {
            (Kind::Number(quantity), Value::Number(value)) => {
                quantity.bounds.check(value).map_err(|cause| format!("{} {cause}", field.name))
            }
            _ => Ok(()),
        })
    }
}

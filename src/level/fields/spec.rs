//! What a declaration says about a field.

use super::{Map, RecordType};
use crate::level::limits::Bounds;

#[derive(Clone, Copy)]
pub struct Field {
    pub name: &'static str,
    pub help: &'static str,
    pub kind: Kind,
    /// The format version that brought it.
    pub since: u32,
    pub topic: Topic,
    /// A file may not leave it out.
    pub is_required: bool,
    /// A file may leave it out only where it gives this other field.
    pub stand_in: Option<&'static str>,
    /// Tables show it even where no row uses it.
    pub is_basic: bool,
    /// The most entries of a list or map.
    pub most: usize,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Number(Quantity),
    Flag,
    Text(Text),
    Choice(&'static [Variant]),
    Choices(&'static [Variant]),
    /// A list of ids.
    Links(RowKind),
    /// Numbers by name.
    Map(Map),
    /// The designer's own texts by name.
    Custom,
    /// A place on the map, or a list of them.
    Points,
    Part(&'static RecordType),
    Rows(&'static RecordType),
    /// Checked and shown by code of its own.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quantity {
    pub unit: &'static str,
    pub bounds: Bounds,
}

/// What a text, or the key of a map, stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Text {
    Free,
    /// The row's own id.
    Id,
    /// Another row's id. Unless the field is required, it may be empty.
    Link(RowKind),
    DamageType,
    /// An effect's id, or one of the names that the rules have for their own.
    AnyEffect,
    Color,
    Sprite,
}

/// The kinds of row that have an id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RowKind {
    Route,
    Tower,
    /// Of the tower or ally at hand.
    Upgrade,
    Ally,
    Enemy,
    Ability,
    Effect,
    Skill,
}

impl RowKind {
    pub fn noun(self) -> &'static str {
        ["route", "tower", "upgrade", "ally", "enemy", "ability", "effect", "skill"][self as usize]
    }
}

impl Text {
    /// The kind of row that it may name.
    pub fn names(self) -> Option<RowKind> {
        match self {
            Self::Link(kind) => Some(kind),
            Self::AnyEffect => Some(RowKind::Effect),
            _ => None,
        }
    }
}

/// One of the words that a choice takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variant {
    pub name: &'static str,
    pub since: u32,
}

/// The group that an inspector shows a field under.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    General,
    Attack,
    Aim,
    Flight,
    Area,
    Effects,
    Skills,
    Support,
    Health,
    Troops,
    Building,
    Changes,
    Grants,
    Resistances,
    Goal,
    Variety,
    /// Names, notes and pictures. These and `Custom` never change a game.
    Look,
    Custom,
}

impl Topic {
    /// Empty for the fields that come first, under no heading.
    pub fn title(self) -> &'static str {
        match self {
            Self::General | Self::Look => "",
            Self::Attack => "Attack",
            Self::Aim => "Aim",
            Self::Flight => "Flight",
            Self::Area => "Splash and chain",
            Self::Effects => "Effects",
            Self::Skills => "Skills",
            Self::Support => "Support",
            Self::Health => "Health",
            Self::Troops => "Troops",
            Self::Building => "Building",
            Self::Changes => "Changes",
            Self::Grants => "Grants",
            Self::Resistances => "Resistances",
            Self::Goal => "At the goal",
            Self::Variety => "Variety",
            Self::Custom => "Custom",
        }
    }
}

impl Field {
    pub fn changes_play(&self) -> bool {
        !matches!(self.topic, Topic::Look | Topic::Custom)
    }

    /// Whether a file may hold it in `[…]`.
    pub fn is_list(&self) -> bool {
        matches!(self.kind, Kind::Choices(_) | Kind::Links(_) | Kind::Points | Kind::Rows(_) | Kind::Other)
    }

    /// What the words in it stand for: its text, the entries of its list, or the keys of its map.
    pub fn words(&self) -> Option<Text> {
        match self.kind {
            Kind::Text(text) | Kind::Map(Map::Named { keys: text, .. }) => Some(text),
            Kind::Links(kind) => Some(Text::Link(kind)),
            _ => None,
        }
    }

    pub const fn since(self, since: u32) -> Self {
        Self { since, ..self }
    }

    pub const fn under(self, topic: Topic) -> Self {
        Self { topic, ..self }
    }

    pub const fn required(self) -> Self {
        Self { is_required: true, is_basic: true, ..self }
    }

    pub const fn required_without(self, stand_in: &'static str) -> Self {
        Self { stand_in: Some(stand_in), is_basic: true, ..self }
    }

    pub const fn basic(self) -> Self {
        Self { is_basic: true, ..self }
    }

    pub const fn at_most(self, most: usize) -> Self {
        Self { most, ..self }
    }

    /// For a field that several kinds of row share. Otherwise the help is the field's doc comment.
    pub const fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    pub const fn named(self, name: &'static str, doc: &'static str) -> Self {
        let help = if doc.is_empty() { self.help } else { doc.trim_ascii() };
        assert!(!help.is_empty(), "a field needs a doc comment, which is its help");
        Self { name, help, ..self }
    }
}

/// The start of a declaration, one for each kind of field.
pub mod builders {
    use super::super::record::{Choice, Declared};
    use super::super::{Map, Role};
    use super::{Bounds, Field, Kind, Quantity, RowKind, Text, Topic};
    use crate::level::{StatUsers, limits};

    const fn of(kind: Kind) -> Field {
        let (topic, most) = (Topic::General, limits::LIST);
        Field { name: "", help: "", kind, since: 1, topic, is_required: false, stand_in: None, is_basic: false, most }
    }

    pub const ID: Field = text(Text::Id).required().help("The name that files use for this row.");
    pub const NAME: Field = text(Text::Free).under(Topic::Look).help("What players see. Empty for the id.");
    pub const NOTES: Field = text(Text::Free).under(Topic::Look).help("The designer's remarks.");
    pub const CUSTOM: Field = of(Kind::Custom)
        .since(2)
        .under(Topic::Custom)
        .help("The designer's own text, which is kept and exported and never changes a game.");

    pub const fn number(unit: &'static str, bounds: Bounds) -> Field {
        of(Kind::Number(Quantity { unit, bounds }))
    }

    pub const fn flag() -> Field {
        of(Kind::Flag)
    }

    pub const fn text(meaning: Text) -> Field {
        of(Kind::Text(meaning))
    }

    pub const fn link(kind: RowKind) -> Field {
        text(Text::Link(kind))
    }

    pub const fn links(kind: RowKind) -> Field {
        of(Kind::Links(kind))
    }

    pub const fn choice<T: Choice>() -> Field {
        of(Kind::Choice(T::VARIANTS))
    }

    pub const fn choice_list<T: Choice>() -> Field {
        of(Kind::Choices(T::VARIANTS)).at_most(limits::SHORT_LIST)
    }

    /// `users` are those whose stats have columns of their own. Others are kept, and warned of.
    pub const fn stats(users: StatUsers, role: Role) -> Field {
        of(Kind::Map(Map::Stats { users, role }))
    }

    pub const fn effect_stats(role: Role) -> Field {
        of(Kind::Map(Map::EffectStats(role)))
    }

    /// `absent` is the value of a key that the map leaves out.
    pub const fn map(keys: Text, unit: &'static str, bounds: Bounds, absent: Option<f64>) -> Field {
        of(Kind::Map(Map::Named { keys, quantity: Quantity { unit, bounds }, absent }))
    }

    pub const fn points() -> Field {
        of(Kind::Points)
    }

    pub const fn part<R: Declared>() -> Field {
        of(Kind::Part(R::TYPE))
    }

    pub const fn rows<R: Declared>(most: usize) -> Field {
        of(Kind::Rows(R::TYPE)).at_most(most)
    }

    pub const fn other() -> Field {
        of(Kind::Other)
    }
}

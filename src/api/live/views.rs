//! What is on the map, for drawing it.

use super::{Cell, Home, Point, Source, Targeting, ids};
use crate::level::{Effect, Level, Stat, Stats};
use crate::sim::{AllyView, Condition, EnemyView, ShotView, TowerView};

/// An enemy on the map.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Enemy<'a> {
    /// Its number in order of appearance.
    pub id: u64,
    /// The id of its row.
    pub kind: &'a str,
    /// The wave that it belongs to.
    pub wave: usize,
    /// Where it is.
    pub at: Point,
    /// The way that it faces, as a unit vector.
    pub heading: Point,
    /// Tiles a second, with all that slows or stops it.
    pub speed: f64,
    /// The hp that it has left.
    pub hp: f64,
    /// Its hp when unhurt.
    pub full_hp: f64,
    /// The ids of the effects that it is under, and any of `slow`, `burn` and `shred`.
    pub effects: Vec<&'a str>,
}

/// A tower on the map.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tower<'a> {
    /// Its number in the order built, which no other tower ever has.
    pub id: u64,
    /// The id of its row.
    pub kind: &'a str,
    /// Its top-left tile.
    pub at: Cell,
    /// How many tiles it covers each way.
    pub size: u32,
    /// The ids of those that it has, in the order of its row.
    pub upgrades: Vec<&'a str>,
    /// Whom it picks.
    pub targeting: Targeting,
    /// What selling it now would bring.
    pub sale_price: u64,
    /// `None` if it is unhurt.
    pub repair_cost: Option<u64>,
    /// Where its troops gather, if it has any.
    pub rally: Option<Point>,
    /// The hp that it has left.
    pub hp: f64,
    /// Its hp when unhurt, or 0 if nothing hurts it.
    pub full_hp: f64,
    /// The ids of the effects that it is under.
    pub effects: Vec<&'a str>,
    stats: &'a Stats,
}

/// A soldier, hero or mine on the map.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ally<'a> {
    /// Its number. A hero has the same in every life.
    pub id: u64,
    /// The id of its row.
    pub kind: &'a str,
    /// Where it came from.
    pub home: Home,
    /// Where it is.
    pub at: Point,
    /// The ids of those that it has earned, in the order of its row.
    pub upgrades: Vec<&'a str>,
    /// The number of the enemy that it has claimed.
    pub foe: Option<u64>,
    /// The hp that it has left.
    pub hp: f64,
    /// Its hp when unhurt, or 0 if nothing hurts it.
    pub full_hp: f64,
    /// The ids of the effects that it is under.
    pub effects: Vec<&'a str>,
}

/// A shot in flight.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shot {
    /// The attack that fired it.
    pub source: Source,
    /// Where it is, or for a lobbed shot the point on the ground below it.
    pub at: Point,
    /// A point that it is flying toward.
    pub toward: Point,
    /// How much of its arc a lobbed shot has flown, from 0 to 1.
    pub arc: Option<f64>,
}

fn effects<'a>(level: &'a Level, condition: &Condition) -> impl Iterator<Item = &'a str> + use<'a> {
    condition.effects.iter().map(|effect| level.preset.effects[effect].id.as_str())
}

impl<'a> Enemy<'a> {
    pub(super) fn of(level: &'a Level, view: &EnemyView) -> Self {
        let ailments = Effect::OF_STATS.into_iter().zip([view.ailments.slow, view.ailments.burn, view.ailments.shred]);
        let ailments = ailments.filter_map(|(name, is_on)| is_on.then_some(name));
        Self {
            id: view.id,
            kind: &level.preset.enemies[view.kind].id,
            wave: view.wave + 1,
            at: view.at.into(),
            heading: view.heading.into(),
            speed: view.speed,
            hp: view.condition.hp,
            full_hp: view.condition.full_hp,
            effects: effects(level, &view.condition).chain(ailments).collect(),
        }
    }
}

impl<'a> Tower<'a> {
    pub(super) fn of(level: &'a Level, view: &TowerView<'a>) -> Self {
        let row = &level.preset.towers[view.kind];
        Self {
            id: view.id.into(),
            kind: &row.id,
            at: view.cell.into(),
            size: row.size,
            upgrades: ids(&row.upgrades, view.upgrades).collect(),
            targeting: Targeting::of(view.targeting),
            sale_price: view.sale_price,
            repair_cost: view.repair_cost,
            rally: view.rally.map(Into::into),
            hp: view.condition.hp,
            full_hp: view.condition.full_hp,
            effects: effects(level, &view.condition).collect(),
            stats: view.stats,
        }
    }

    /// A stat such as `range`, with its upgrades and without boosts or effects. `None` if no stat has that name.
    pub fn stat(&self, name: &str) -> Option<f64> {
        Stat::named(name).map(|stat| self.stats[stat])
    }
}

impl<'a> Ally<'a> {
    pub(super) fn of(level: &'a Level, view: &AllyView) -> Self {
        let row = &level.preset.allies[view.kind];
        Self {
            id: view.id.into(),
            kind: &row.id,
            home: Home::of(level, view.home),
            at: view.at.into(),
            upgrades: ids(&row.upgrades, view.upgrades).collect(),
            foe: view.foe.map(|(id, _)| id),
            hp: view.condition.hp,
            full_hp: view.condition.full_hp,
            effects: effects(level, &view.condition).collect(),
        }
    }
}

impl Shot {
    pub(super) fn of(level: &Level, view: &ShotView) -> Self {
        Self { source: Source::of(level, view.source), at: view.at.into(), toward: view.toward.into(), arc: view.arc }
    }
}

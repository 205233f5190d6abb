//! The personas that the fit chooses among, as points with one coordinate for each trait.

use super::measures::{Measure, Yardstick};
use crate::level::fields::Declared;
use crate::level::{Habit, Level, Persona};
use crate::sim::Dice;

/// The values that a trait may take, about evenly apart in what they do.
const SCALES: [(&str, &[f64]); 9] = [
    (
        "noise",
        &[
            0.0, 0.02, 0.05, 0.08, 0.11, 0.14, 0.18, 0.22, 0.26, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.7, 0.8, 0.9,
            1.0,
        ],
    ),
    ("variety", &[0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0]),
    ("reaction", &[0.0, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0, 10.0, 13.0, 16.0, 20.0, 30.0]),
    ("attention", &[2.0, 3.0, 4.0, 6.0, 8.0, 11.0, 15.0, 20.0, 30.0, 40.0, 60.0, 120.0, 300.0]),
    ("forgetting", &[0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0]),
    ("foresight", &[0.0, 1.0, 2.0, 3.0, 4.0, 6.0]),
    ("patience", &[0.0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1.0]),
    ("upgrading", &[0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8, 1.0, 1.2, 1.5, 2.0, 2.5, 3.0, 4.0, 6.0]),
    ("mazing", &[0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1.0]),
];
/// How unlikely it is, beforehand, that a trait lies a whole scale away from a built-in bot's, or that a tower is a
/// favourite: as minus the logarithm of the odds.
const FAR_TRAIT: f64 = 5.0;
const FAVOURITE: f64 = 4.0;

/// For each trait its place on its scale, and then 0 or 1 for each tower that may be a favourite.
pub type Point = Vec<usize>;

pub struct Space {
    towers: Vec<String>,
}

impl Space {
    pub fn new(yardstick: &Yardstick) -> Self {
        let id = |measure: &Measure| match *measure {
            Measure::Tower(kind) => Some(yardstick.level().preset.towers[kind].id.clone()),
            _ => None,
        };
        Self { towers: yardstick.measures.iter().filter_map(id).collect() }
    }

    pub fn places(axis: usize) -> usize {
        SCALES.get(axis).map_or(2, |scale| scale.1.len())
    }

    /// From 0 to 1 on every axis.
    pub fn position(point: &Point) -> Vec<f64> {
        point.iter().enumerate().map(|(axis, &place)| place as f64 / (Self::places(axis) - 1) as f64).collect()
    }

    pub fn point_of(&self, persona: &Persona) -> Point {
        let nearest = |(name, values): (&str, &[f64])| {
            let gap = |place: &usize| (values[*place] - number(persona, name)).abs();
            (0..values.len()).min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(0)
        };
        let favourites = self.towers.iter().map(|id| usize::from(persona.favourites.contains(id)));
        SCALES.into_iter().map(nearest).chain(favourites).collect()
    }

    /// With the habits and the preparation of `base`.
    pub fn persona_at(&self, point: &Point, base: &Persona) -> Persona {
        let favourites = self.towers.iter().zip(&point[SCALES.len()..]).filter(|(_, place)| **place == 1);
        let mut persona = Persona { favourites: favourites.map(|(id, _)| id.clone()).collect(), ..base.clone() };
        for (leaf, _) in Persona::TYPE.numbers() {
            if let Some(axis) = SCALES.iter().position(|scale| scale.0 == leaf.field.name) {
                leaf.set_number(&mut persona, SCALES[axis].1[point[axis]]);
            }
        }
        persona
    }

    /// A point up to `reach` of each scale away, which has other favourites if the dice say so.
    pub fn around(point: &Point, reach: f64, fickleness: f64, dice: &mut Dice) -> Point {
        let moved = |(axis, &place): (usize, &usize)| {
            let last = (Self::places(axis) - 1) as f64;
            match axis < SCALES.len() {
                true => (place as f64 + dice.signed() * (reach * last + 0.5)).round().clamp(0.0, last) as usize,
                false => place ^ usize::from(dice.chance(fickleness)),
            }
        };
        point.iter().enumerate().map(moved).collect()
    }

    /// What it takes to believe in `point`, for one who expected `anchor`.
    pub fn surprise(point: &Point, anchor: &Point) -> f64 {
        let gaps =
            Self::position(point).into_iter().zip(Self::position(anchor)).map(|(own, other)| (own - other).abs());
        gaps.enumerate().map(|(axis, gap)| gap * if axis < SCALES.len() { FAR_TRAIT } else { FAVOURITE }).sum()
    }
}

fn number(persona: &Persona, name: &str) -> f64 {
    let leaf = Persona::TYPE.numbers().into_iter().find(|(leaf, _)| leaf.field.name == name);
    leaf.and_then(|(leaf, _)| leaf.number(persona)).expect("every scale is named after a trait")
}

/// Such as "favours Archer" and "never sells".
pub fn habits(persona: &Persona, level: &Level) -> Vec<String> {
    let favourites = level.preset.towers.iter().filter(|tower| persona.favourites.contains(&tower.id));
    let never = |habit: &Habit| match habit {
        Habit::Build => "never builds",
        Habit::Upgrade => "never upgrades",
        Habit::Sell => "never sells",
        Habit::Target => "never sets targeting",
        Habit::UseAbilities => "never uses abilities",
        Habit::CallEarly => "never calls a wave early",
    };
    let favourites = favourites.map(|tower| format!("favours {}", tower.label()));
    favourites.chain(persona.never.iter().map(never).map(String::from)).collect()
}

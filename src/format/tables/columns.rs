//! The columns of each kind of row. Numbers and stats come from their declarations in `level`.

use super::text::{self, squeezed};
use crate::format::{fault::excerpt, truth};
use crate::level::fields::HasNumbers;
use crate::level::limits::Bounds;
use crate::level::{Child, Effect, Enemy, Group, Layer, Stat, Tower, Upgrade, Wave, did_you_mean};
use serde::{Serialize, de::DeserializeOwned};
use std::collections::BTreeMap;

pub struct Column<R> {
    pub name: String,
    pub access: Access<R>,
}

type Get<R, T> = Box<dyn Fn(&R) -> T>;
type SetNumber<R> = Box<dyn Fn(&mut R, Option<f64>)>;
type SetText<R> = Box<dyn Fn(&mut R, &str) -> Result<(), String>>;

/// A blank cell is `None` or empty text, and sets the default.
pub enum Access<R> {
    Number { bounds: Bounds, get: Get<R, Option<f64>>, set: SetNumber<R> },
    Text { get: Get<R, String>, set: SetText<R> },
}

pub trait Tabular: Clone + Default + PartialEq + 'static {
    /// The columns that a new row cannot do without.
    const REQUIRED: &'static [&'static str] = &[];

    /// All but the columns that say which row it is.
    fn columns() -> Vec<Column<Self>>;

    /// A column whose name holds the user's own word, such as `takes.fire`.
    fn open_column(_heading: &str) -> Option<Column<Self>> {
        None
    }
}

/// A value that a cell holds as text.
trait Written: Clone + 'static {
    fn write(&self) -> String;
    fn read(text: &str) -> Result<Self, String>;
}

impl Written for String {
    fn write(&self) -> String {
        self.clone()
    }

    fn read(text: &str) -> Result<Self, String> {
        Ok(text.to_owned())
    }
}

impl Written for bool {
    fn write(&self) -> String {
        self.to_string()
    }

    fn read(text: &str) -> Result<Self, String> {
        truth(text).ok_or_else(|| format!("`{}` is neither true nor false", excerpt(text)))
    }
}

impl Written for Vec<String> {
    fn write(&self) -> String {
        text::join(self)
    }

    fn read(list: &str) -> Result<Self, String> {
        text::split(list)
    }
}

impl Written for Vec<Layer> {
    fn write(&self) -> String {
        if self.is_empty() { "none".into() } else { text::join(self.iter().map(variant_name)) }
    }

    fn read(list: &str) -> Result<Self, String> {
        match squeezed(list).as_str() {
            "none" => Ok(Vec::new()),
            "both" | "all" => Ok(vec![Layer::Ground, Layer::Air]),
            _ => list
                .split(|symbol: char| !symbol.is_alphanumeric())
                .filter(|w| !matches!(*w, "" | "and"))
                .map(variant)
                .collect(),
        }
    }
}

impl Written for Vec<Child> {
    fn write(&self) -> String {
        text::join(self.iter().map(|child| format!("{}={}", child.enemy, child.count)))
    }

    fn read(list: &str) -> Result<Self, String> {
        let child = |item: &String| {
            let (enemy, count) = item.rsplit_once('=').unwrap_or((item, "1"));
            let enemy = if count.starts_with(' ') { enemy.trim_end() } else { enemy };
            let count = count.trim().parse().map_err(|_| format!("`{}` is not like `rat=3`", excerpt(item)))?;
            Ok(Child { enemy: enemy.to_owned(), count })
        };
        text::split(list)?.iter().map(child).collect()
    }
}

fn variant_name(value: &impl Serialize) -> String {
    serde_json::to_value(value).ok().and_then(|name| name.as_str().map(str::to_owned)).unwrap_or_default()
}

/// A one-word variant, in any case.
fn variant<T: DeserializeOwned>(word: &str) -> Result<T, String> {
    let mut name = squeezed(word);
    name.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    ron::from_str(&format!("r#{name}")).map_err(|error| match error.code {
        ron::Error::NoSuchEnumVariant { expected, .. } => {
            format!("`{}` is none of {}{}", excerpt(word), expected.join(", "), did_you_mean(word, expected))
        }
        _ => format!("`{}` is not one of the choices", excerpt(word)),
    })
}

macro_rules! variants {
    ($($type:ty),*) => {$(
        impl Written for $type {
            fn write(&self) -> String {
                variant_name(self)
            }

            fn read(word: &str) -> Result<Self, String> {
                variant(word)
            }
        }
    )*};
}

variants!(crate::level::Targeting, crate::level::Shape);

fn written<R: Tabular, T: Written>(name: &str, get: fn(&R) -> &T, get_mut: fn(&mut R) -> &mut T) -> Column<R> {
    let default = get(&R::default()).clone();
    let set = move |row: &mut R, text: &str| {
        *get_mut(row) = if text.is_empty() { default.clone() } else { T::read(text)? };
        Ok(())
    };
    Column {
        name: name.into(),
        access: Access::Text { get: Box::new(move |row| get(row).write()), set: Box::new(set) },
    }
}

macro_rules! texts {
    ($($first:ident $(. $rest:ident)*),*) => {
        vec![$(written(
            concat!(stringify!($first) $(, ".", stringify!($rest))*),
            |row: &Self| &row.$first$(.$rest)*,
            |row| &mut row.$first$(.$rest)*,
        )),*]
    };
}

fn numbers_of<R: Tabular, Part: HasNumbers>(
    prefix: &str,
    part: fn(&R) -> &Part,
    part_mut: fn(&mut R) -> &mut Part,
) -> Vec<Column<R>> {
    let column = |field: &'static crate::level::fields::NumberField<Part>| {
        let default = (field.get)(part(&R::default()));
        let get = Box::new(move |row: &R| Some((field.get)(part(row))));
        let set = Box::new(move |row: &mut R, value: Option<f64>| (field.set)(part_mut(row), value.unwrap_or(default)));
        Column { name: format!("{prefix}{}", field.name), access: Access::Number { bounds: field.bounds, get, set } }
    };
    Part::NUMBERS.iter().map(column).collect()
}

fn numbers<R: Tabular + HasNumbers>() -> Vec<Column<R>> {
    numbers_of("", |row| row, |row| row)
}

/// A row's map, for reading and for writing.
type MapOf<R, K> = (fn(&R) -> &BTreeMap<K, f64>, fn(&mut R) -> &mut BTreeMap<K, f64>);

fn entry<R: 'static, K: Ord + Clone + 'static>(name: String, key: K, bounds: Bounds, map: MapOf<R, K>) -> Column<R> {
    let read_key = key.clone();
    let get = Box::new(move |row: &R| map.0(row).get(&read_key).copied());
    let set = Box::new(move |row: &mut R, value: Option<f64>| match value {
        Some(value) => _ = map.1(row).insert(key.clone(), value),
        None => _ = map.1(row).remove(&key),
    });
    Column { name, access: Access::Number { bounds, get, set } }
}

fn stats<R: 'static>(prefix: &str, bounds: fn(Stat) -> Bounds, map: MapOf<R, Stat>) -> Vec<Column<R>> {
    Stat::ALL.map(|stat| entry(format!("{prefix}{}", stat.name()), stat, bounds(stat), map)).into()
}

fn all<R, const N: usize>(parts: [Vec<Column<R>>; N]) -> Vec<Column<R>> {
    parts.into_iter().flatten().collect()
}

impl Tabular for Tower {
    const REQUIRED: &'static [&'static str] = &["cost"];

    fn columns() -> Vec<Column<Self>> {
        all([
            texts!(name),
            numbers(),
            stats("", Stat::bounds, (|row| &row.stats, |row| &mut row.stats)),
            texts!(targeting, fixed_targeting, hits, detects, damage_type),
            texts!(look.color, look.shape, look.sprite, shot_look.color, shot_look.shape, shot_look.sprite),
        ])
    }
}

impl Tabular for Upgrade {
    const REQUIRED: &'static [&'static str] = &["cost"];

    fn columns() -> Vec<Column<Self>> {
        all([
            texts!(name),
            numbers(),
            texts!(after, excludes),
            stats("add.", Stat::add_bounds, (|row| &row.add, |row| &mut row.add)),
            stats("multiply.", |_| Bounds::FACTOR, (|row| &row.multiply, |row| &mut row.multiply)),
            texts!(hits, detects, damage_type),
            texts!(look.color, look.shape, look.sprite, shot_look.color, shot_look.shape, shot_look.sprite),
        ])
    }
}

impl Tabular for Enemy {
    const REQUIRED: &'static [&'static str] = &["hp", "speed"];

    fn columns() -> Vec<Column<Self>> {
        let effect = |effect| Self::open_column(&format!("takes_effects.{effect}"));
        let effects = Effect::OF_STATS.into_iter().filter_map(effect).collect();
        all([texts!(name), numbers(), texts!(flying, hidden, children, look.color, look.shape, look.sprite), effects])
    }

    fn open_column(heading: &str) -> Option<Column<Self>> {
        let (field, key) = heading.split_once('.').or_else(|| heading.split_once([' ', ':', '_']))?;
        let (field, map): (_, MapOf<Self, String>) = match squeezed(field).as_str() {
            "takes" if !key.is_empty() => ("takes", (|row| &row.takes, |row| &mut row.takes)),
            "takeseffects" => ("takes_effects", (|row| &row.takes_effects, |row| &mut row.takes_effects)),
            _ => return None,
        };
        Some(entry(format!("{field}.{key}"), key.to_owned(), Bounds::FACTOR, map))
    }
}

impl Tabular for Wave {
    fn columns() -> Vec<Column<Self>> {
        all([numbers(), numbers_of("scale.", |row: &Self| &row.scale, |row| &mut row.scale)])
    }
}

impl Tabular for Group {
    fn columns() -> Vec<Column<Self>> {
        all([texts!(enemy), numbers(), texts!(route, fixed_count)])
    }
}

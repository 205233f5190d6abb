//! The columns that follow from the declaration of a kind of row.

use super::cells::parse_number;
use super::column::{Column, Kind, Row, Value, title_of};
use super::{Form, Link};
use crate::editor::ids;
use crate::format::tables::{join, split};
use crate::level::fields::{self, Leaf, Map, Quantity, Record, Role, RowKind, Slot, Text, Variant};
use crate::level::{Child, EffectStat, Level, Place, Stat, StatUsers, limits::Bounds};
use std::{any::Any, collections::BTreeSet};

/// Fields that have a control of their own beside the table.
const EDITED_ELSEWHERE: [&str; 2] = ["look", "shot_look"];
const BASIC_STATS: [Stat; 3] = [Stat::Damage, Stat::Range, Stat::FireRate];
const BASIC_STATS_OF_ALLIES: [Stat; 4] = [Stat::Hp, Stat::Speed, Stat::Sight, Stat::Respawn];

/// The columns that are always on show, with the name among them, and then the optional ones by topic.
pub fn columns<R: Row>(level: &Level, places: &[Place]) -> (Vec<Column>, Vec<Column>) {
    let rows = places.iter().filter_map(|&place| R::at(level, place)).map(|row| row as _).collect();
    let maker = Maker { level, rows, first: places.first().copied().unwrap_or(Place::Level) };
    let outermost = |leaf: &Leaf| leaf.way.first().map_or(leaf.field, |(field, _)| field).name;
    let leaves = Leaf::all(R::TYPE).into_iter().filter(|leaf| !EDITED_ELSEWHERE.contains(&outermost(leaf)));
    let mut leaves: Vec<_> = leaves.flat_map(|leaf| maker.entries(leaf)).collect();
    let is_basic = |leaf: &Leaf| {
        let is_of_ally = matches!(leaf.field.kind, fields::Kind::Map(Map::Stats { users: StatUsers::ALLY, .. }));
        let counts = |stat| BASIC_STATS.contains(&stat) || (is_of_ally && BASIC_STATS_OF_ALLIES.contains(&stat));
        leaf.field.is_basic && leaf.stat().is_none_or(counts)
    };
    let leads = |leaf: &Leaf| is_basic(leaf) || leaf.field.name == "name";
    leaves.sort_by_key(|leaf| (!leads(leaf)).then(|| (leaf.topic(), leaf.stat().is_none(), leaf.stat())));
    let made = |leaf: &Leaf| {
        let (section, is_basic) = (leaf.topic().title(), is_basic(leaf));
        let field = (leaf.field.name, leaf.stat());
        let shown = move |mut column: Column| {
            column.field = field;
            if is_basic { column.under(section) } else { column.under(section).optional() }
        };
        maker.columns::<R>(leaf).into_iter().map(shown)
    };
    let (leading, optional) = leaves.split_at(leaves.partition_point(leads));
    (leading.iter().flat_map(made).collect(), optional.iter().flat_map(made).collect())
}

struct Maker<'a> {
    level: &'a Level,
    rows: Vec<&'a dyn Record>,
    /// Says whose upgrades a link may name.
    first: Place,
}

impl Maker<'_> {
    fn words_in_use(&self, leaf: &Leaf) -> BTreeSet<&str> {
        self.rows.iter().flat_map(|&row| leaf.get(row).words()).collect()
    }

    /// A map has a column for each key, unless its keys are links: then one cell holds them all.
    fn entries(&self, leaf: Leaf) -> Vec<Leaf> {
        let known = match leaf.field.kind {
            fields::Kind::Map(Map::Named { keys: Text::Link(_), .. }) => return vec![leaf],
            fields::Kind::Map(Map::Named { keys, .. }) => self.level.known_words(keys, self.first),
            fields::Kind::Map(map) => map.usual_keys().into_iter().map(str::to_owned).collect(),
            fields::Kind::Custom => Vec::new(),
            _ => return vec![leaf],
        };
        let mut keys = self.words_in_use(&leaf);
        keys.extend(known.iter().map(String::as_str));
        let mut entries: Vec<_> = keys.into_iter().map(|key| leaf.entry(key)).collect();
        entries.sort_by_key(Leaf::stat);
        entries
    }

    fn columns<R: Row>(&self, leaf: &Leaf) -> Vec<Column> {
        let names = |variants: &[Variant]| variants.iter().map(|variant| variant.name.to_owned()).collect();
        let column = match (leaf.field.kind, leaf.quantity()) {
            (fields::Kind::Map(map), Some(quantity)) => entry::<R>(leaf, map, quantity),
            (_, Some(quantity)) => plain::<R>(leaf, Kind::Number(quantity.bounds)).with_unit(quantity.unit),
            (fields::Kind::Map(Map::Named { keys: Text::Link(kind), quantity, .. }), None) => {
                let form = if quantity.bounds == Bounds::FRACTION { Form::Chances } else { Form::Weights };
                whole_map::<R>(leaf, Link { kind, form })
            }
            (fields::Kind::Flag, _) => plain::<R>(leaf, Kind::Flag),
            (fields::Kind::Text(Text::Id), _) => id(),
            (fields::Kind::Text(Text::Link(kind)), _) => {
                let ids = std::iter::once("").chain(self.level.ids(kind, self.first)).map(str::to_owned);
                let column = plain::<R>(leaf, Kind::Choice(ids.collect())).linking(Link { kind, form: Form::One });
                column.or_else(if kind == RowKind::Route { "any" } else { "none" })
            }
            (fields::Kind::Links(kind), _) => plain::<R>(leaf, Kind::Text).linking(Link { kind, form: Form::List }),
            (fields::Kind::Rows(rows), _) if rows.name == "Child" => brood::<R>(leaf),
            (fields::Kind::Text(_) | fields::Kind::Custom, _) => plain::<R>(leaf, Kind::Text),
            (fields::Kind::Choice(variants), _) => plain::<R>(leaf, Kind::Choice(names(variants))),
            (fields::Kind::Choices(variants), _) => return self.flags::<R>(leaf, variants),
            _ => return Vec::new(),
        };
        vec![column]
    }

    /// A list of choices is a flag for each that suits the row.
    fn flags<R: Row>(&self, leaf: &Leaf, variants: &'static [Variant]) -> Vec<Column> {
        let (default, used) = (leaf.get((R::TYPE.blank)()).words(), self.words_in_use(leaf));
        let is_for_defenders = variants.iter().any(|variant| variant.since > 1 && default.contains(&variant.name));
        let suits = |variant: &&Variant| {
            default.contains(&variant.name) || used.contains(variant.name) || (variant.since == 1 && !is_for_defenders)
        };
        let flag = |variant: &'static Variant| {
            let (read, written) = (leaf.clone(), leaf.clone());
            let set = move |row: &mut dyn Record, value| {
                let chosen = written.get(row).words();
                let keeps = |other: &Variant| {
                    if other == variant { value == Value::Flag(true) } else { chosen.contains(&other.name) }
                };
                let positions: Vec<_> = (0..variants.len()).filter(|&position| keeps(&variants[position])).collect();
                if let Slot::Choice(chosen) = written.slot(row) {
                    chosen.choose(&positions);
                }
                Ok(())
            };
            let get = move |row: &dyn Record| Value::Flag(read.get(row).words().contains(&variant.name));
            let key = format!("{}_{}", leaf.field.name, variant.name.to_lowercase());
            let column = Column::of::<R>(&key, Kind::Flag, leaf.field.help, get, set);
            if leaf.field.name == "ground" {
                column.titled(format!("On {}", variant.name.to_lowercase()))
            } else {
                column
            }
        };
        variants.iter().filter(suits).map(flag).collect()
    }
}

fn id() -> Column {
    let get = |level: &Level, place| ids::id_of(level, place).map_or(Value::Blank, |id| Value::Text(id.into()));
    let help = "The name that files use. Changing it changes every use in this level and its roster.";
    let mut column = Column::new("id", Kind::Text, help, get, |level, place, id| ids::rename(level, place, &id.text()));
    column.cleared = Value::Blank;
    column
}

fn plain<R: Row>(leaf: &Leaf, kind: Kind) -> Column {
    let (read, written) = (leaf.clone(), leaf.clone());
    let get = move |row: &dyn Record| match read.get(row) {
        fields::Value::Number(number) => Value::Number(number),
        fields::Value::Flag(flag) => Value::Flag(flag),
        fields::Value::Texts(ids) => Value::Text(join(ids)),
        other => Value::Text(other.words().concat()),
    };
    let set = move |row: &mut dyn Record, value: Value| {
        match (written.slot(row), value, written.field.kind) {
            (Slot::Number(number), Value::Number(value), _) => number.set(value),
            (Slot::Flag(flag), Value::Flag(value), _) => *flag = value,
            (Slot::Text(text), Value::Text(value), _) => *text = value,
            (Slot::Texts(ids), Value::Text(list), _) => *ids = split(&list)?,
            (Slot::Custom(_), Value::Text(value), _) if value.is_empty() => written.reset(row),
            (Slot::Custom(map), Value::Text(value), _) => map.extend(written.key.clone().zip(Some(value))),
            (Slot::Choice(chosen), Value::Text(name), fields::Kind::Choice(variants)) => {
                chosen.choose(variants.iter().position(|variant| variant.name == name).as_slice());
            }
            _ => {}
        }
        Ok(())
    };
    // The only part in a table is a wave's scale.
    let key = if leaf.way.is_empty() { leaf.name() } else { format!("{}_factor", leaf.field.name) };
    let column = Column::of::<R>(&key, kind, leaf.field.help, get, set);
    match &leaf.key {
        Some(own_word) => column.titled(title_of(own_word)),
        None => column,
    }
}

/// One number of a map. Where every number does something, as in a `set`, the cell is text and may be empty.
fn entry<R: Row>(leaf: &Leaf, map: Map, Quantity { unit, bounds }: Quantity) -> Column {
    let (read, written, word) = (leaf.clone(), leaf.clone(), leaf.key.as_deref().unwrap_or_default());
    let get = move |row: &dyn Record| match (read.number(row), map.absent()) {
        (number, Some(absent)) => Value::Number(number.unwrap_or(absent)),
        (number, None) => Value::Text(number.map(|number| number.to_string()).unwrap_or_default()),
    };
    let set = move |row: &mut dyn Record, value: Value| {
        let number = match value {
            Value::Text(text) if !text.is_empty() => Some(parse_number(&text)?),
            other => other.number().filter(|&number| Some(number) != map.absent()),
        };
        number.map_or(Ok(()), |number| bounds.check(number)).map_err(|cause| format!("{} {cause}", written.name()))?;
        match number {
            Some(number) => written.set_number(row, number),
            None => written.reset(row),
        }
        Ok(())
    };
    let (name, title) = (leaf.name(), title_of(word));
    let (key, title) = match (map, map.role()) {
        (Map::Stats { users: StatUsers::ENEMY, .. }, _) => (&*name, format!("Attack {}", title.to_lowercase())),
        (_, Some(Role::Own)) => (word, title),
        (_, Some(Role::Set)) => (&*name, format!("{title} =")),
        (_, Some(Role::Add)) => (&*name, format!("{title} +")),
        (_, Some(Role::Multiply)) => (&*name, format!("{title} ×")),
        (Map::Named { keys: Text::AnyEffect, .. }, _) => (&*name, format!("{title} effect")),
        _ => (&*name, format!("{} {word}", title_of(leaf.field.name))),
    };
    let of_stat = leaf.stat().map(Stat::help).or(map.role().and(EffectStat::named(word)).map(EffectStat::help));
    let help = match of_stat {
        Some(help) if map.role() == Some(Role::Own) => help.to_owned(),
        Some(help) => format!("{} {help}", leaf.field.help),
        None => leaf.field.help.to_owned(),
    };
    let kind = if map.absent().is_some() { Kind::Number(bounds) } else { Kind::Text };
    Column::of::<R>(key, kind, &help, get, set).titled(title).with_unit(unit)
}

/// As in `daze=0.25, chill=1`. A name alone has 1.
fn whole_map<R: Row>(leaf: &Leaf, link: Link) -> Column {
    let (read, written) = (leaf.clone(), leaf.clone());
    let get = move |row: &dyn Record| match read.get(row) {
        fields::Value::Map(map) => {
            link.form.write(&map.entries().into_iter().map(|(id, number)| (id.into(), number)).collect::<Vec<_>>())
        }
        _ => Value::Blank,
    };
    let set = move |row: &mut dyn Record, list: Value| {
        let entries = link.form.read(&list.text())?;
        written.reset(row);
        entries.into_iter().for_each(|(id, number)| written.entry(&id).set_number(row, number));
        Ok(())
    };
    let help = format!("{} Pick them, or type `name=1, other=0.5`.", leaf.field.help);
    Column::of::<R>(leaf.field.name, Kind::Text, &help, get, set).linking(link)
}

/// An enemy's children or a skill's spawn, as in `rat=3, bat=1`.
fn brood<R: Row>(leaf: &Leaf) -> Column {
    let (read, written) = (leaf.clone(), leaf.clone());
    let get = move |row: &dyn Record| {
        let fields::Value::Rows(rows) = read.get(row) else { return Value::Blank };
        let children = rows.into_iter().filter_map(|row| (row as &dyn Any).downcast_ref::<Child>());
        Form::Counts.write(&children.map(|child| (child.enemy.clone(), child.count as f64)).collect::<Vec<_>>())
    };
    let set = move |row: &mut dyn Record, list: Value| {
        let entries = Form::Counts.read(&list.text())?.into_iter();
        if let Slot::Rows(rows) = written.slot(row)
            && let Some(children) = (rows as &mut dyn Any).downcast_mut::<Vec<Child>>()
        {
            *children = entries.map(|(enemy, count)| Child { enemy, count: count as u64 }).collect();
        }
        Ok(())
    };
    let help = format!("{} Pick them, or type `name=3, other=1`.", leaf.field.help);
    let column = Column::of::<R>(leaf.field.name, Kind::Text, &help, get, set);
    let column = if leaf.field.name == "children" { column.titled("Splits into") } else { column };
    column.linking(Link { kind: RowKind::Enemy, form: Form::Counts })
}

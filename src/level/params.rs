//! Parameter paths: one spelling, such as `towers.archer.stats.damage`, for any number in a level.

use super::check::check_id;
use super::fields::{self, Declared, Field, Kind, Leaf, Map, Record, RecordType, Text, Value, Visit};
use super::limits::Bounds;
use super::{FORMAT_VERSION, Level, Place, Preset, Stat, did_you_mean};

const NO_NUMBER: &str = "this names no number; paths look like `economy.gold` or `towers.ID.cost`";

/// A number in a level.
#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    pub path: String,
    pub place: Place,
    pub value: f64,
    pub bounds: Bounds,
}

/// Every number that the level holds. Stats and other keys of maps appear where a row names them, and fields of a
/// later format version than the level needs do not.
pub fn list(level: &Level) -> Vec<Param> {
    list_up_to(level, level.version())
}

fn list_up_to(level: &Level, version: u32) -> Vec<Param> {
    let (mut params, mut too_new) = (Vec::new(), None::<String>);
    fields::walk(level, Place::Level, &mut |visit| match visit.value {
        Value::Part(_) if visit.field.since > version => too_new = Some(format!("{}.", visit.path)),
        _ if visit.field.since > version => {}
        _ => numbers_in(visit, &mut |path, value, bounds| {
            let param = Param { path: path(), place: visit.place, value, bounds };
            params.extend(Some(param).filter(|it| too_new.as_ref().is_none_or(|part| !it.path.starts_with(part))));
        }),
    });
    params
}

/// Takes a number's path, value and limits. The path is built only on request, since checks seldom need it.
type NumberVisitor<'a> = dyn FnMut(&dyn Fn() -> String, f64, Bounds) + 'a;

/// The number that a field is, or those in its map.
pub(super) fn numbers_in(visit: &Visit, visitor: &mut NumberVisitor) {
    match (visit.field.kind, visit.value) {
        (Kind::Number(quantity), &Value::Number(value)) => visitor(&|| visit.path.to_string(), value, quantity.bounds),
        (Kind::Map(map), Value::Map(numbers)) => {
            for (key, value) in numbers.entries() {
                if let Ok(quantity) = map.quantity(key) {
                    visitor(&|| format!("{}.{key}", visit.path), value, quantity.bounds);
                }
            }
        }
        _ => {}
    }
}

/// The number at a path, which may be a key that its map leaves out.
pub fn get(level: &Level, path: &str) -> Result<Param, String> {
    find(level, path).map(|(param, _)| param)
}

/// The paths that a pattern stands for. A `*` is any one part, so `waves.*.bonus` is every wave row's bonus.
pub fn expand(level: &Level, pattern: &str) -> Result<Vec<String>, String> {
    // `*` is also a valid id.
    if !pattern.split('.').any(|part| part == "*") || get(level, pattern).is_ok() {
        return Ok(vec![pattern.to_owned()]);
    }
    let fits = |path: &String| {
        let same_length = path.split('.').count() == pattern.split('.').count();
        same_length && path.split('.').zip(pattern.split('.')).all(|(part, wanted)| wanted == "*" || wanted == part)
    };
    let fitting = |params: Vec<Param>| params.into_iter().map(|param| param.path).filter(fits).collect::<Vec<_>>();
    // `scale.*` keeps to the fields that the level's version has, and `enemies.*.evasion` reaches past them.
    let mut paths = fitting(list(level));
    if paths.is_empty() {
        paths = fitting(list_up_to(level, FORMAT_VERSION));
    }
    if paths.is_empty() { Err(format!("{pattern}: no number has such a path")) } else { Ok(paths) }
}

/// Refuses a value outside the number's own limits. Limits that span rows are for [`check`](super::check).
pub fn set(level: &mut Level, path: &str, value: f64) -> Result<(), String> {
    let (param, leaf) = find(level, path)?;
    param.bounds.check(value).map_err(|cause| format!("{path} {cause}"))?;
    leaf.set_number(level, value);
    Ok(())
}

fn find(level: &Level, path: &str) -> Result<(Param, Leaf), String> {
    let (place, leaf, bounds) = descend(level, path).map_err(|cause| format!("{path}: {cause}"))?;
    let absent = if let Kind::Map(map) = leaf.field.kind { map.absent() } else { None };
    let value = leaf.number(level).or(absent).unwrap_or_default();
    Ok((Param { path: path.to_owned(), place, value, bounds }, leaf))
}

fn holds_numbers(field: &Field) -> bool {
    match field.kind {
        Kind::Number(_) | Kind::Map(_) => true,
        Kind::Part(inner) | Kind::Rows(inner) => inner.fields.iter().any(holds_numbers),
        _ => false,
    }
}

fn numeric_fields(record_type: &RecordType) -> impl Iterator<Item = &'static Field> + use<> {
    record_type.fields.iter().filter(|field| holds_numbers(field))
}

/// The parts of a path, with `preset` before those that go without it.
fn parts<'a>(level: &Level, path: &'a str) -> Result<Vec<&'a str>, String> {
    let parts: Vec<_> = path.split('.').collect();
    let starts = |record_type| numeric_fields(record_type).any(|field| field.name == parts[0]);
    if starts(Level::TYPE) {
        return Ok(parts);
    } else if starts(Preset::TYPE) {
        return Ok([&["preset"], &parts[..]].concat());
    }
    let roots = numeric_fields(Level::TYPE).chain(numeric_fields(Preset::TYPE)).map(|field| field.name);
    let longer = list(level).into_iter().find(|param| param.path.ends_with(&format!(".{path}")));
    let hint = longer.map_or_else(|| did_you_mean(parts[0], roots), |it| format!("; did you mean `{}`?", it.path));
    Err(format!("{NO_NUMBER}{hint}"))
}

fn descend(level: &Level, path: &str) -> Result<(Place, Leaf, Bounds), String> {
    let parts = parts(level, path)?;
    let (mut record, mut place, mut way, mut rest) = (level as &dyn Record, Place::Level, Vec::new(), &parts[..]);
    loop {
        let named = numeric_fields(record.record_type()).find(|field| rest.first() == Some(&field.name));
        let field = named.ok_or_else(|| no_such_field(record, path, rest))?;
        let index;
        (record, index, rest) = match (field.kind, record.get(field.name), &rest[1..]) {
            (Kind::Number(quantity), _, []) => return Ok((place, Leaf { way, field, key: None }, quantity.bounds)),
            (Kind::Map(map), _, &[key]) => {
                let bounds = map.quantity(key)?.bounds;
                check_key(level, map, place, key)?;
                return Ok((place, Leaf { way, field, key: Some(key.to_owned()) }, bounds));
            }
            (_, Value::Part(part), rest) => (part, 0, rest),
            (Kind::Rows(row_type), Value::Rows(rows), [key, rest @ ..]) => {
                let index = row_index(row_type, &rows, key)?;
                (rows[index], index, rest)
            }
            _ if place == Place::Level || place == Place::Preset => return Err(NO_NUMBER.into()),
            _ => return Err(no_such_field(record, path, rest)),
        };
        place = place.within(field.name, index);
        way.push((field, index));
    }
}

fn check_key(level: &Level, map: Map, place: Place, key: &str) -> Result<(), String> {
    match map {
        Map::Named { keys: Text::DamageType, .. } => check_id(key),
        Map::Named { keys, .. } if !level.known_words(keys, place).iter().any(|word| word == key) => {
            Err(level.unknown_word(keys, place, key))
        }
        _ => Ok(()),
    }
}

fn row_index(row_type: &RecordType, rows: &[&dyn Record], key: &str) -> Result<usize, String> {
    let noun = if row_type.name == "Wave" { "wave row".into() } else { row_type.name.to_lowercase() };
    if row_type.field("id").is_some() {
        let ids = || rows.iter().map(|row| row.text("id"));
        return ids()
            .position(|id| id == key)
            .ok_or_else(|| format!("there is no {noun} `{key}`{}", did_you_mean(key, ids())));
    }
    let index = key.parse::<usize>().ok().filter(|number| (1..=rows.len()).contains(number)).map(|number| number - 1);
    index.ok_or_else(|| format!("there is no {noun} `{key}`; there are {}, counted from 1", rows.len()))
}

fn no_such_field(record: &dyn Record, path: &str, rest: &[&str]) -> String {
    let name = rest.join(".");
    if Stat::named(&name).is_some() && matches!(record.get("stats"), Value::Map(_)) {
        return format!("`{name}` is a stat; write `{}stats.{name}`", path.strip_suffix(&name).unwrap_or_default());
    }
    let pattern = |field: &Field| match field.kind {
        Kind::Number(_) => field.name.to_owned(),
        Kind::Map(Map::Named { .. }) => format!("{}.NAME", field.name),
        Kind::Map(_) => format!("{}.STAT", field.name),
        Kind::Rows(rows) if rows.field("id").is_some() => format!("{}.ID.…", field.name),
        Kind::Rows(_) => format!("{}.N.…", field.name),
        _ => format!("{}.…", field.name),
    };
    let known: Vec<_> = numeric_fields(record.record_type()).map(pattern).collect();
    let cause = if name.is_empty() { "add one of".into() } else { format!("`{name}` is none of") };
    format!("{cause} {}{}", known.join(", "), did_you_mean(&name, &known))
}

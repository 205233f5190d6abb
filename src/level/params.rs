//! Parameter paths: one spelling, such as `towers.archer.stats.damage`, for any number in a level.

use super::check::check_id;
use super::fields::HasNumbers;
use super::limits::Bounds;
use super::{Effect, Level, Place, Stat, StatMap, did_you_mean};
use std::collections::BTreeMap;

const ROOTS: [&str; 10] =
    ["economy", "scale", "growth", "preset", "armor_floor", "routes", "towers", "enemies", "abilities", "waves"];
const NO_NUMBER: &str = "this names no number; paths look like `economy.gold` or `towers.ID.cost`";

/// A number in a level.
#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    pub path: String,
    pub place: Place,
    pub value: f64,
    pub bounds: Bounds,
}

/// Every number that the level holds, in file order. Stats and `takes` keys appear where a row names them.
pub fn list(level: &Level) -> Vec<Param> {
    let mut params = Vec::new();
    visit(level, &mut |place, path, value, bounds| params.push(Param { path: path(), place, value, bounds }));
    params
}

/// Takes a number's place, path, value and limits. The path is built only on request, since checks seldom need it.
pub(super) type Visitor<'a> = dyn FnMut(Place, &dyn Fn() -> String, f64, Bounds) + 'a;

pub(super) fn visit(level: &Level, visitor: &mut Visitor) {
    fn row<R: HasNumbers>(visitor: &mut Visitor, place: Place, prefix: &dyn Fn() -> String, row: &R) {
        for field in R::NUMBERS {
            visitor(place, &|| format!("{}.{}", prefix(), field.name), (field.get)(row), field.bounds);
        }
    }
    row(visitor, Place::Level, &|| "economy".into(), &level.economy);
    row(visitor, Place::Level, &|| "scale".into(), &level.scale);
    row(visitor, Place::Level, &|| "growth".into(), &level.growth);
    row(visitor, Place::Preset, &|| "preset".into(), &level.preset);
    for (index, route) in level.routes.iter().enumerate() {
        row(visitor, Place::Route(index), &|| format!("routes.{}", route.id), route);
    }
    for (t, tower) in level.preset.towers.iter().enumerate() {
        let prefix = || format!("towers.{}", tower.id);
        row(visitor, Place::Tower(t), &prefix, tower);
        for (stat, &value) in &tower.stats {
            visitor(Place::Tower(t), &|| format!("{}.stats.{}", prefix(), stat.name()), value, stat.bounds());
        }
        for (u, upgrade) in tower.upgrades.iter().enumerate() {
            let place = Place::Upgrade { tower: t, upgrade: u };
            let prefix = || format!("{}.upgrades.{}", prefix(), upgrade.id);
            row(visitor, place, &prefix, upgrade);
            for (stat, &value) in &upgrade.add {
                visitor(place, &|| format!("{}.add.{}", prefix(), stat.name()), value, stat.add_bounds());
            }
            for (stat, &value) in &upgrade.multiply {
                visitor(place, &|| format!("{}.multiply.{}", prefix(), stat.name()), value, Bounds::FACTOR);
            }
        }
    }
    for (index, enemy) in level.preset.enemies.iter().enumerate() {
        let (place, prefix) = (Place::Enemy(index), || format!("enemies.{}", enemy.id));
        row(visitor, place, &prefix, enemy);
        for (name, factors) in [("takes", &enemy.takes), ("takes_effects", &enemy.takes_effects)] {
            for (key, &value) in factors {
                visitor(place, &|| format!("{}.{name}.{key}", prefix()), value, Bounds::FACTOR);
            }
        }
        for (child, number) in enemy.children.iter().zip(1..) {
            visitor(place, &|| format!("{}.children.{number}.count", prefix()), child.count as f64, Bounds::COUNT);
        }
    }
    for (index, ability) in level.preset.abilities.iter().enumerate() {
        row(visitor, Place::Ability(index), &|| format!("abilities.{}", ability.id), ability);
    }
    for (w, wave) in level.waves.iter().enumerate() {
        row(visitor, Place::Wave(w), &|| format!("waves.{}", w + 1), wave);
        row(visitor, Place::Wave(w), &|| format!("waves.{}.scale", w + 1), &wave.scale);
        for (g, group) in wave.groups.iter().enumerate() {
            row(visitor, Place::Group { wave: w, group: g }, &|| format!("waves.{}.groups.{}", w + 1, g + 1), group);
        }
    }
}

/// The number at a path, which may be a stat or `takes` key that its row leaves out.
pub fn get(level: &Level, path: &str) -> Result<Param, String> {
    let mut copy = level.clone();
    let (place, slot) = find(&mut copy, path)?;
    Ok(Param { path: path.to_owned(), place, value: slot.value, bounds: slot.bounds })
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
    let paths: Vec<_> = list(level).into_iter().map(|param| param.path).filter(fits).collect();
    if paths.is_empty() { Err(format!("{pattern}: no number has such a path")) } else { Ok(paths) }
}

/// Refuses a value outside the number's own limits. Limits that span rows are for [`check`](super::check).
pub fn set(level: &mut Level, path: &str, value: f64) -> Result<(), String> {
    let (_, slot) = find(level, path)?;
    slot.bounds.check(value).map_err(|cause| format!("{path} {cause}"))?;
    (slot.write)(value);
    Ok(())
}

struct Slot<'a> {
    value: f64,
    bounds: Bounds,
    write: Box<dyn FnOnce(f64) + 'a>,
}

fn find<'a>(level: &'a mut Level, path: &str) -> Result<(Place, Slot<'a>), String> {
    descend(level, &path.split('.').collect::<Vec<_>>()).map_err(|cause| format!("{path}: {cause}"))
}

fn descend<'a>(level: &'a mut Level, parts: &[&str]) -> Result<(Place, Slot<'a>), String> {
    if !ROOTS.contains(&parts[0]) {
        let ending = format!(".{}", parts.join("."));
        let longer = list(level).into_iter().find(|param| param.path.ends_with(&ending));
        let hint = longer.map_or_else(|| did_you_mean(parts[0], ROOTS), |it| format!("; did you mean `{}`?", it.path));
        return Err(format!("{NO_NUMBER}{hint}"));
    }
    let preset = &mut level.preset;
    Ok(match parts {
        ["economy", rest @ ..] => (Place::Level, field(&mut level.economy, rest, &[])?),
        ["scale", rest @ ..] => (Place::Level, field(&mut level.scale, rest, &[])?),
        ["growth", rest @ ..] => (Place::Level, field(&mut level.growth, rest, &[])?),
        ["preset", rest @ ..] | rest @ ["armor_floor"] => (Place::Preset, field(preset, rest, &[])?),
        ["routes", id, rest @ ..] => {
            let (index, route) = named(&mut level.routes, "route", id, |route| &route.id)?;
            (Place::Route(index), field(route, rest, &[])?)
        }
        ["towers", id, rest @ ..] => {
            let (index, tower) = named(&mut preset.towers, "tower", id, |tower| &tower.id)?;
            match rest {
                ["stats", name] => (Place::Tower(index), stat(&mut tower.stats, name, 0.0, Stat::bounds)?),
                [name] if Stat::from_name(name).is_ok() => {
                    return Err(format!("`{name}` is a stat; write `towers.{id}.stats.{name}`"));
                }
                ["upgrades", id, rest @ ..] => {
                    let (number, upgrade) = named(&mut tower.upgrades, "upgrade", id, |upgrade| &upgrade.id)?;
                    let slot = match rest {
                        ["add", name] => stat(&mut upgrade.add, name, 0.0, Stat::add_bounds)?,
                        ["multiply", name] => stat(&mut upgrade.multiply, name, 1.0, |_| Bounds::FACTOR)?,
                        _ => field(upgrade, rest, &["add.STAT", "multiply.STAT"])?,
                    };
                    (Place::Upgrade { tower: index, upgrade: number }, slot)
                }
                _ => (Place::Tower(index), field(tower, rest, &["stats.STAT", "upgrades.ID.…"])?),
            }
        }
        ["enemies", id, rest @ ..] => {
            let (index, enemy) = named(&mut preset.enemies, "enemy", id, |enemy| &enemy.id)?;
            let slot = match rest {
                ["takes", key] => {
                    check_id(key)?;
                    entry(&mut enemy.takes, (*key).to_owned(), 1.0, Bounds::FACTOR)
                }
                ["takes_effects", key] if Effect::OF_STATS.contains(key) => {
                    entry(&mut enemy.takes_effects, (*key).to_owned(), 1.0, Bounds::FACTOR)
                }
                ["takes_effects", key] => return Err(format!("`{key}` is none of slow, burn and shred")),
                ["children", number, "count"] => {
                    let count = &mut numbered(&mut enemy.children, "child", number)?.1.count;
                    Slot { value: *count as f64, bounds: Bounds::COUNT, write: Box::new(|new| *count = new as u64) }
                }
                _ => field(enemy, rest, &["takes.TYPE", "takes_effects.EFFECT", "children.N.count"])?,
            };
            (Place::Enemy(index), slot)
        }
        ["abilities", id, rest @ ..] => {
            let (index, ability) = named(&mut preset.abilities, "ability", id, |ability| &ability.id)?;
            (Place::Ability(index), field(ability, rest, &[])?)
        }
        ["waves", number, rest @ ..] => {
            let (index, wave) = numbered(&mut level.waves, "wave row", number)?;
            match rest {
                ["scale", rest @ ..] => (Place::Wave(index), field(&mut wave.scale, rest, &[])?),
                ["groups", number, rest @ ..] => {
                    let (number, group) = numbered(&mut wave.groups, "group", number)?;
                    (Place::Group { wave: index, group: number }, field(group, rest, &[])?)
                }
                _ => (Place::Wave(index), field(wave, rest, &["scale.FACTOR", "groups.N.…"])?),
            }
        }
        _ => return Err(NO_NUMBER.into()),
    })
}

fn field<'a, R: HasNumbers>(row: &'a mut R, rest: &[&str], deeper: &[&str]) -> Result<Slot<'a>, String> {
    let name = rest.join(".");
    let Some(field) = R::number(&name) else {
        let known: Vec<_> = R::NUMBERS.iter().map(|field| field.name).chain(deeper.iter().copied()).collect();
        let cause = if name.is_empty() { "add one of".into() } else { format!("`{name}` is none of") };
        return Err(format!("{cause} {}{}", known.join(", "), did_you_mean(&name, &known)));
    };
    Ok(Slot { value: (field.get)(row), bounds: field.bounds, write: Box::new(|new| (field.set)(row, new)) })
}

fn stat<'a>(map: &'a mut StatMap, name: &str, absent: f64, bounds: fn(Stat) -> Bounds) -> Result<Slot<'a>, String> {
    Stat::from_name(name).map(|stat| entry(map, stat, absent, bounds(stat)))
}

fn entry<K: Ord>(map: &mut BTreeMap<K, f64>, key: K, absent: f64, bounds: Bounds) -> Slot<'_> {
    let value = map.get(&key).copied().unwrap_or(absent);
    Slot { value, bounds, write: Box::new(|new| _ = map.insert(key, new)) }
}

fn named<'a, R>(rows: &'a mut [R], kind: &str, id: &str, id_of: fn(&R) -> &str) -> Result<(usize, &'a mut R), String> {
    match rows.iter().position(|row| id_of(row) == id) {
        Some(index) => Ok((index, &mut rows[index])),
        None => Err(format!("there is no {kind} `{id}`{}", did_you_mean(id, rows.iter().map(id_of)))),
    }
}

fn numbered<'a, R>(rows: &'a mut [R], kind: &str, number: &str) -> Result<(usize, &'a mut R), String> {
    match number.parse::<usize>() {
        Ok(number) if (1..=rows.len()).contains(&number) => Ok((number - 1, &mut rows[number - 1])),
        _ => Err(format!("there is no {kind} `{number}`; there are {}, counted from 1", rows.len())),
    }
}

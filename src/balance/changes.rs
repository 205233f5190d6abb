//! What differs between two versions of a level, by parameter path.

use crate::level::Level;
use crate::level::fields::{self, Record};
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::HashMap;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Change {
    pub path: String,
    pub before: String,
    pub after: String,
}

/// Leaves out what cannot change a game: names, notes, looks and custom fields.
pub fn between(before: &Level, after: &Level) -> Vec<Change> {
    let mut changes = Vec::new();
    let size = |level: &Level| format!("{} × {} tiles", level.tiles.width(), level.tiles.height());
    let repainted = before.tiles.tiles().iter().zip(after.tiles.tiles()).filter(|(old, new)| old != new).count();
    if before.tiles != after.tiles {
        let after = if size(before) == size(after) { format!("{repainted} repainted") } else { size(after) };
        changes.push(Change { path: "tiles".into(), before: size(before), after });
    }
    compare("", &outline(before), &outline(after), &mut changes);
    changes
}

fn outline(level: &Level) -> Value {
    let mut outline = fields_in_play(level);
    // The roster's tables are named without it.
    if let Value::Object(roster) = outline["preset"].take() {
        for (name, value) in roster {
            *if value.is_array() { &mut outline[name] } else { &mut outline["preset"][name] } = value.clone();
        }
    }
    outline["targets"] = json!({"win_wave": level.targets.win_wave});
    outline
}

fn fields_in_play(record: &dyn Record) -> Value {
    let json = |name| match record.get(name) {
        fields::Value::Number(number) => json!(number),
        fields::Value::Flag(flag) => json!(flag),
        fields::Value::Text(text) => json!(text),
        fields::Value::Texts(texts) => json!(texts),
        fields::Value::Map(map) => map.entries().into_iter().collect(),
        fields::Value::Points(points) if name == "at" => json!(points[0]),
        fields::Value::Points(points) => json!(points),
        fields::Value::Part(part) => fields_in_play(part),
        fields::Value::Rows(rows) => rows.into_iter().map(fields_in_play).collect(),
        fields::Value::Custom(_) | fields::Value::Other => Value::Null,
    };
    let in_play = record.record_type().fields.iter().filter(|field| field.changes_play());
    in_play.map(|field| (field.name, json(field.name))).collect()
}

/// An object's fields, or a table's rows by id or number. Anything else is compared whole.
fn parts(value: &Value) -> Option<Vec<(String, &Value)>> {
    match value {
        Value::Object(fields) => Some(fields.iter().map(|(name, part)| (name.clone(), part)).collect()),
        Value::Array(rows) if rows.iter().all(Value::is_object) => {
            let key = |row: &Value, number: usize| row["id"].as_str().map_or_else(|| number.to_string(), str::to_owned);
            Some(rows.iter().zip(1..).map(|(row, number)| (key(row, number), row)).collect())
        }
        _ => None,
    }
}

fn compare(path: &str, before: &Value, after: &Value, changes: &mut Vec<Change>) {
    if before == after {
        return;
    }
    let Some((old, new)) = parts(before).zip(parts(after)) else {
        let (before, mut after) = (written(before), written(after));
        if before == after {
            after += ", changed";
        }
        return changes.push(Change { path: path.to_owned(), before, after });
    };
    let (old_by_key, new_by_key): (HashMap<_, _>, HashMap<_, _>) =
        (old.iter().cloned().collect(), new.iter().cloned().collect());
    // The order of skills is that of their use, and of upgrades that in which they overrule each other.
    let order = |rows: &[(String, &Value)], others: &HashMap<String, &Value>| -> Value {
        rows.iter().map(|(key, _)| key.as_str()).filter(|key| others.contains_key(*key)).collect()
    };
    if path == "skills" || path.ends_with(".upgrades") {
        compare(path, &order(&old, &new_by_key), &order(&new, &old_by_key), changes);
    }
    for (key, _) in old.iter().chain(new.iter().filter(|(key, _)| !old_by_key.contains_key(key))) {
        let [before, after] = [&old_by_key, &new_by_key].map(|parts| parts.get(key).copied().unwrap_or(&Value::Null));
        compare(&if path.is_empty() { key.clone() } else { format!("{path}.{key}") }, before, after, changes);
    }
}

fn written(value: &Value) -> String {
    const LONGEST_LIST: usize = 12;
    match value {
        Value::Null => "none".into(),
        Value::String(text) if text.is_empty() => "none".into(),
        Value::String(text) => text.clone(),
        Value::Number(number) => number.as_f64().unwrap_or_default().to_string(),
        Value::Bool(flag) => flag.to_string(),
        Value::Object(_) => "present".into(),
        Value::Array(items) if items.len() > LONGEST_LIST => format!("{} entries", items.len()),
        Value::Array(items) => format!("[{}]", items.iter().map(written).collect::<Vec<_>>().join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::files::{read_level, read_preset};
    use crate::level::{Flight, params};

    fn level() -> Level {
        let preset = read_preset(include_str!("../../tests/fixtures/v2/preset.ron")).unwrap();
        Level { preset, ..read_level(include_str!("../../tests/fixtures/v2/level.ron")).unwrap() }
    }

    #[test]
    fn a_change_to_any_number_is_named_by_its_parameter_path() {
        let before = level();
        for param in params::list(&before) {
            let (mut after, bounds) = (before.clone(), param.bounds);
            params::set(&mut after, &param.path, if param.value == bounds.max { bounds.min } else { bounds.max })
                .unwrap();
            assert_eq!(Vec::from_iter(between(&before, &after).into_iter().map(|it| it.path)), [param.path]);
            #[cfg(feature = "gui")]
            assert!(!before.plays_like(&after));
        }
    }

    #[test]
    fn choices_links_places_and_order_count_and_custom_fields_do_not() {
        let mut after = level();
        after.preset.towers[0].flight = Flight::Lobbed;
        after.preset.towers[1].aura.clear();
        after.preset.skills.swap(0, 1);
        after.built[1].at.y = 4;
        after.preset.allies[1].custom.clear();
        after.preset.allies[1].look.color.clear();
        let lines =
            between(&level(), &after).into_iter().map(|it| format!("{}: {} to {}", it.path, it.before, it.after));
        let expected = [
            "built.2.at: [9, 2] to [9, 4]",
            "towers.bolt.flight: Straight to Lobbed",
            "towers.keep.aura: [banner] to []",
            "skills: [meteor, harvest, mend, brood, burst] to [harvest, meteor, mend, brood, burst]",
        ];
        assert_eq!(Vec::from_iter(lines), expected);
    }
}

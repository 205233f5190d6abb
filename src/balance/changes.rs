//! What differs between two versions of a level, by parameter path.

use crate::level::Level;
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::HashMap;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Change {
    pub path: String,
    pub before: String,
    pub after: String,
}

/// Leaves out what cannot change a game: names, notes and looks.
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
    let preset = &level.preset;
    json!({
        "economy": level.economy, "scale": level.scale, "growth": level.growth, "pacing": level.pacing,
        "banned": level.banned, "routes": level.routes, "preset": {"armor_floor": preset.armor_floor},
        "towers": preset.towers, "enemies": preset.enemies, "abilities": preset.abilities, "waves": level.waves,
        "targets": {"win_wave": level.targets.win_wave},
    })
}

/// An object's fields, or a table's rows by id or number. Anything else is compared whole.
fn parts(value: &Value) -> Option<Vec<(String, &Value)>> {
    let is_cosmetic = |name: &str, part: &Value| !part.is_number() && ["name", "look", "shot_look"].contains(&name);
    match value {
        Value::Object(fields) => Some(
            fields
                .iter()
                .filter(|(name, part)| !is_cosmetic(name, part))
                .map(|(name, part)| (name.clone(), part))
                .collect(),
        ),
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

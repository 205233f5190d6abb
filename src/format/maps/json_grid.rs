//! Grids in a game's own JSON: lists of rows, wherever in the file they stand.

use super::imported_map::{ImportedMap, short};
use super::{ReadOptions, choose_level, grid};
use crate::format::{Fault, fault::json_value};
use crate::level::limits::MAP_SIDE;
use serde_json::Value;
use std::collections::HashSet;

const MOST_GRIDS: usize = 1000;

struct Found<'a> {
    /// The keys that lead to it, as in `levels.2.tiles`.
    path: String,
    title: Option<&'a str>,
    rows: Vec<Vec<String>>,
}

pub fn read(text: &str, options: &ReadOptions) -> Result<ImportedMap, Fault> {
    let (root, mut grids) = (json_value(text)?, Vec::new());
    search(&root, &Value::Null, "", &mut grids);
    // Lists of points, and small tables of numbers, stand beside the map.
    let area = |found: &Found| found.rows.iter().map(Vec::len).filter(|&width| width > 2).sum::<usize>();
    let largest = grids.iter().map(area).max().ok_or("this JSON holds no Tiled map, LDtk project or grid of tiles")?;
    grids.retain(|found| area(found) * 4 >= largest);
    let names: Vec<_> = grids.iter().map(|found| found.path.clone()).collect();
    let Found { title, rows, .. } = grids.swap_remove(choose_level(&names, options)?);
    if let Some(index) = rows.iter().position(|row| row.len() != rows[0].len()) {
        let (found, width) = (rows[index].len(), rows[0].len());
        return Err(format!("row {} of the grid has {found} tiles, but the first has {width}", index + 1).into());
    }
    let mut map = grid::of_words(&rows.iter().map(|row| row.iter().map(String::as_str).collect()).collect::<Vec<_>>())?;
    map.name = title.map(short).unwrap_or_default();
    Ok(map.among(names, options))
}

fn search<'a>(value: &'a Value, parent: &'a Value, path: &str, grids: &mut Vec<Found<'a>>) {
    let inner = |key: &str| short(format!("{path}.{key}").trim_start_matches('.'));
    match (value, rows(value, parent)) {
        _ if grids.len() == MOST_GRIDS => {}
        (_, Some(rows)) => {
            let title = ["name", "title"].iter().find_map(|key| parent[key].as_str());
            grids.push(Found { path: path.to_owned(), title, rows });
        }
        (Value::Object(members), _) => members.iter().for_each(|(key, item)| search(item, value, &inner(key), grids)),
        (Value::Array(items), _) => {
            (1..).zip(items).for_each(|(number, item)| search(item, value, &inner(&number.to_string()), grids));
        }
        _ => {}
    }
}

/// A list of lists, a list of strings of one length, or one long list with its `width` beside it.
fn rows(value: &Value, parent: &Value) -> Option<Vec<Vec<String>>> {
    let items = value.as_array().filter(|items| items.len() > 1)?;
    let words = |row: &[Value]| row.iter().map(word).collect::<Option<Vec<_>>>();
    let side = |keys: &[&str]| keys.iter().find_map(|key| parent[key].as_u64()).map(|side| side as usize);
    let fills = |width: &usize| {
        let height = side(&["height", "rows", "h"]).unwrap_or(items.len() / width);
        height > 1 && width.checked_mul(height) == Some(items.len())
    };
    let length = |item: &Value| item.as_str().map(|row| row.chars().count());
    // Rows repeat a few symbols, as a list of names does not.
    let symbols = || items.iter().filter_map(Value::as_str).flat_map(str::chars);
    let is_text = length(&items[0]) > Some(2)
        && items.iter().all(|item| length(item) == length(&items[0]))
        && 2 * symbols().collect::<HashSet<_>>().len() <= symbols().count();
    match side(&["width", "columns", "cols", "w"]).filter(|&width| width > 1).filter(fills) {
        _ if items[0].is_array() => items.iter().map(|row| words(row.as_array()?)).collect(),
        Some(width) if !is_text || length(&items[0]) != Some(width) => items.chunks(width).map(words).collect(),
        _ if is_text => {
            let symbols = |row: &Value| Some(row.as_str()?.chars().take(MAP_SIDE + 1).map(String::from).collect());
            items.iter().take(MAP_SIDE + 1).map(symbols).collect()
        }
        _ => None,
    }
}

fn word(tile: &Value) -> Option<String> {
    match tile {
        Value::Array(_) | Value::Object(_) => None,
        Value::Null => Some(String::new()),
        Value::String(text) => Some(short(text)),
        plain => Some(plain.to_string()),
    }
}

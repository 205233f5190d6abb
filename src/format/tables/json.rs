//! A game's own JSON as sheets: each list of objects is one, with the keys for headings.

use super::sheet::{Address, Row, Sheet, Value, check_cells, check_rows};
use super::text;
use crate::format::{Fault, fault::excerpt, fault::json_value};
use serde_json::{Map, Value as Json};
use std::collections::HashMap;
use std::sync::Arc;

/// Lists whose objects are each a row of their own, and the column that numbers those rows, or the objects around them.
const PARTS: [(&str, &str); 6] = [
    ("groups", "wave"),
    ("enemies", "wave"),
    ("spawns", "wave"),
    ("units", "wave"),
    ("levels", "level"),
    ("tiers", "level"),
];

/// An object, with its key if it stands in a map.
type Record<'a> = (Option<&'a str>, &'a Map<String, Json>);

/// JSON after a comment is still meant as JSON, and is refused as that.
pub fn is_meant(text: &str) -> bool {
    let lines = text.lines().skip_while(|line| ["//", "```"].iter().any(|mark| line.trim_start().starts_with(mark)));
    let mut symbols = lines.flat_map(str::chars).filter(|symbol| !symbol.is_whitespace());
    matches!((symbols.next(), symbols.next()), (Some('['), Some('{')) | (Some('{'), Some('"')))
}

pub fn read(text: &str) -> Result<Vec<Sheet>, Fault> {
    let root = json_value(text)?;
    let members = root.as_object().into_iter().flatten();
    let mut lists: Vec<_> = members.filter_map(|(name, member)| Some((name.as_str(), records(member)?))).collect();
    if lists.is_empty() {
        lists.push(("", records(&root).ok_or("this JSON holds no list of objects, one for each row")?));
    }
    super::workbook::check_sheets(lists.len())?;
    let (are_several, mut cells) = (lists.len() > 1, 0);
    let sheet = |(name, records): (&str, Vec<Record>)| {
        let first = Address { sheet: are_several.then(|| Arc::new(name.to_owned())), ..Address::default() };
        Ok(Sheet { name: name.to_owned(), rows: rows(&records, &first, &mut cells)?, ..Sheet::default() })
    };
    lists.into_iter().map(sheet).collect()
}

fn records(list: &Json) -> Option<Vec<Record<'_>>> {
    let records: Option<Vec<_>> = match list {
        Json::Array(items) => items.iter().map(|item| Some((None, item.as_object()?))).collect(),
        Json::Object(members) => members.iter().map(|(key, item)| Some((Some(&**key), item.as_object()?))).collect(),
        _ => None,
    };
    records.filter(|records| !records.is_empty())
}

#[derive(Default)]
struct Columns(HashMap<String, usize>);

impl Columns {
    fn put(&mut self, row: &mut Vec<Value>, heading: String, value: Value) {
        let next = self.0.len();
        let column = *self.0.entry(heading).or_insert(next);
        row.resize(row.len().max(column + 1), Value::Blank);
        row[column] = value;
    }

    /// An object within an object gives headings such as `stats.damage`.
    fn put_json(&mut self, row: &mut Vec<Value>, heading: &str, json: &Json) {
        let word = |item: &Json| item.as_str().map_or_else(|| item.to_string(), str::to_owned);
        let value = match json {
            Json::Object(members) => {
                let outer = excerpt(heading);
                return members.iter().for_each(|(key, inner)| self.put_json(row, &format!("{outer}.{key}"), inner));
            }
            Json::Null => Value::Blank,
            Json::Number(number) => number.as_f64().map_or(Value::Blank, Value::Number),
            Json::Array(items) if items.iter().any(Json::is_object) => Value::of_text(&json.to_string()),
            Json::Array(items) => Value::of_text(&text::join(items.iter().map(word))),
            _ => Value::of_text(&word(json)),
        };
        self.put(row, heading.to_owned(), value);
    }
}

fn rows(records: &[Record], first: &Address, cells: &mut usize) -> Result<Vec<Row>, Fault> {
    let (mut columns, mut rows) = (Columns::default(), Vec::new());
    for (&(key, object), number) in records.iter().zip(1..) {
        let parts = PARTS.iter().find_map(|&(name, counter)| Some((name, counter, self::records(object.get(name)?)?)));
        let (name, counter, parts) = parts.unwrap_or_default();
        let (mut own, is_levels) = (Vec::new(), counter == "level");
        if let Some(key) = key {
            columns.put(&mut own, "id".into(), Value::of_text(key));
        }
        if counter == "wave" && !object.keys().any(|key| super::vocabulary::numbers_waves(key)) {
            columns.put(&mut own, counter.into(), Value::Number(number.into()));
        }
        let members = object.iter().filter(|(key, _)| parts.is_empty() || *key != name);
        members.for_each(|(key, json)| columns.put_json(&mut own, key, json));
        for index in 0..parts.len().max(1) {
            // What a tower says of itself, such as its cost, is said of its first level.
            let mut values = if is_levels && index > 0 { Vec::new() } else { own.clone() };
            if is_levels {
                columns.put(&mut values, counter.into(), Value::Number(index as f64 + 1.0));
            }
            parts
                .get(index)
                .into_iter()
                .flat_map(|part| part.1)
                .for_each(|(key, it)| columns.put_json(&mut values, key, it));
            *cells += values.len();
            check_cells(*cells).and(check_rows(rows.len() + 1))?;
            rows.push(Row::of(values, &Address { row: number, ..first.clone() }));
        }
    }
    rows.retain(|row| row.filled().next().is_some());
    let mut headings: Vec<_> = columns.0.into_iter().collect();
    headings.sort_by_key(|&(_, column)| column);
    let header = Row::of(headings.iter().map(|(key, _)| Value::of_text(key)), &Address { row: 1, ..first.clone() });
    Ok([header].into_iter().chain(rows).collect())
}

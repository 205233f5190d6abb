//! Prices are often kept on a sheet of their own. This brings them to the rows that they belong to.

use super::header::{Glossary, Role};
use super::import::Choices;
use super::plain::PlainTable;
use super::sheet::{Book, Row, Sheet};
use super::text::squeezed;
use super::vocabulary::LEVEL;
use super::{Table, layout, tower_levels};
use crate::format::fault::excerpt;
use std::collections::HashMap;

/// Only these are fetched, so that a sheet of old drafts brings in nothing else.
const SOUGHT: [&str; 4] = ["cost", "hp", "speed", "bounty"];

pub fn add_missing_columns(plain: &mut PlainTable, book: &Book, own: &Sheet, glossary: &Glossary, choices: &Choices) {
    let table = plain.table;
    let is_for_another = |sheet: &Sheet| Table::ALL.iter().any(|it| *it != table && squeezed(&sheet.name) == it.name());
    let is_sought = |field: &&str| *field == "cost" || table == Table::Enemies;
    for sheet in book.visible_sheets().filter(|&sheet| !std::ptr::eq(sheet, own) && !is_for_another(sheet)) {
        let missing: Vec<_> = SOUGHT.into_iter().filter(is_sought).filter(|it| plain.column(it).is_none()).collect();
        let Some(Ok(mut other)) = missing.first().map(|_| layout::headed(sheet, glossary)) else { continue };
        let is_shared = |name: &String| other.headings.iter().any(|heading| heading.is(name));
        let filters: Vec<_> = choices.only.iter().filter(|(name, _)| is_shared(name)).collect();
        filters.into_iter().for_each(|(name, value)| _ = layout::keep_only(&mut other, name, value));
        tower_levels::recognise(&mut other);
        let Some(partners) = partners(plain, &other) else { continue };
        let is_complete = plain.rows.iter().zip(&partners).all(|(row, partner)| partner.is_some() || row.is_remark());
        for (field, from) in missing.into_iter().filter_map(|field| Some((field, other.column(field)?))) {
            // A blank would reset a field that has a default.
            if is_complete || glossary.vocabulary.required.iter().any(|required| required == field) {
                let to = plain.headings.len();
                plain.headings.push(other.headings[from].clone());
                for (row, partner) in plain.rows.iter_mut().zip(&partners) {
                    row.cells.truncate(to);
                    partner.inspect(|partner| row.set(to, partner.cell(from)));
                }
                plain.notes.push(format!("Took `{field}` from the sheet `{}`.", excerpt(&sheet.name)));
            }
        }
    }
}

/// For each row, the other table's row of the same id or name. `None` if there are none, or if a name stands twice.
fn partners<'a>(plain: &PlainTable, other: &'a PlainTable) -> Option<Vec<Option<&'a Row>>> {
    let keys = |table: &PlainTable, row: &Row| {
        let text = |field| table.column(field).map(|at| squeezed(&row.value(at).text())).unwrap_or_default();
        let level = table.column(LEVEL).and_then(|at| tower_levels::number(row.value(at))).unwrap_or(1);
        let names = ["id", "name"].map(text).into_iter().filter(|name| !name.is_empty());
        names.map(|name| (text("tower"), name, level)).collect::<Vec<_>>()
    };
    let mut by_key = HashMap::<_, Option<&Row>>::new();
    for row in other.rows.iter().filter(|row| !row.is_remark()) {
        for key in keys(other, row) {
            by_key
                .entry(key)
                .and_modify(|known| *known = known.filter(|&known| std::ptr::eq(known, row)))
                .or_insert(Some(row));
        }
    }
    let partner = |row| keys(plain, row).iter().find_map(|key| *by_key.get(key)?);
    let partners: Vec<_> = plain.rows.iter().map(partner).collect();
    let is_of_upgrades =
        plain.table != Table::Upgrades && other.headings.iter().any(|it| it.is("upgrade") && it.role != Role::Ignored);
    (!is_of_upgrades && partners.iter().any(Option::is_some)).then_some(partners)
}

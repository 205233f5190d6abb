//! A table as CSV or TSV.

use super::columns::{self, Column};
use super::sheet::{MOST_CELLS, too_many_cells};
use super::{CsvCell, Table, csv_text};
use crate::level::fields::{Declared, Record, RecordType, Value};
use crate::level::{Economy, Level, Wave};

/// The cells that say which row it is, and a record for each of the table's kinds, where it has one.
type Line<'a> = (Vec<CsvCell>, Vec<Option<&'a dyn Record>>);

/// Every column of the level's format version, so that the sheet shows all that can be set.
pub fn write(level: &Level, table: Table, delimiter: u8) -> Result<String, String> {
    let (lines, version) = (lines(level, table), level.version());
    let columns_of = |(at, row_type): (usize, &&RecordType)| {
        let rows: Vec<_> = lines.iter().filter_map(|(_, records)| records[at]).collect();
        columns::for_rows(row_type, &rows, version)
    };
    let columns: Vec<_> = table.record_types().iter().enumerate().map(columns_of).collect();
    let own_words = columns.iter().flatten().count().saturating_sub(table.fields().count());
    if own_words * lines.len() > MOST_CELLS {
        return Err(too_many_cells().message);
    }
    let names = table.keys().iter().copied().chain(columns.iter().flatten().map(|column| column.name.as_str()));
    let rows = lines.into_iter().map(|(mut cells, records)| {
        for (columns, record) in columns.iter().zip(records) {
            cells.extend(columns.iter().map(|column| cell(column, record)));
        }
        cells
    });
    let header = names.map(|name| CsvCell::Text(name.into())).collect();
    Ok(csv_text(std::iter::once(header).chain(rows), delimiter))
}

/// A row of headings and a row of values.
pub fn write_economy(level: &Level, delimiter: u8) -> String {
    let columns = columns::for_rows(Economy::TYPE, &[], level.version());
    let header = columns.iter().map(|column| CsvCell::Text(column.name.clone())).collect();
    csv_text([header, columns.iter().map(|column| cell(column, Some(&level.economy))).collect()], delimiter)
}

fn cell(column: &Column, record: Option<&dyn Record>) -> CsvCell {
    let content = record.map(|record| column.get(record)).unwrap_or_default();
    if column.bounds().is_some() { CsvCell::Number(content) } else { CsvCell::Text(content) }
}

fn lines(level: &Level, table: Table) -> Vec<Line<'_>> {
    fn line<'a>(owner: Option<&String>, row: &'a dyn Record) -> Line<'a> {
        let ids = owner.map(String::as_str).into_iter().chain([row.text("id")]);
        (ids.map(|id| CsvCell::Text(id.into())).collect(), vec![Some(row)])
    }
    match (table, level.preset.get(table.name())) {
        (_, Value::Rows(rows)) => rows.into_iter().map(|row| line(None, row)).collect(),
        (Table::Waves, _) => level.waves.iter().zip(1..).flat_map(wave_lines).collect(),
        _ => {
            let lists = level.preset.upgrade_lists();
            lists.flat_map(|(owner, rows)| rows.iter().map(move |row| line(Some(owner), row))).collect()
        }
    }
}

/// A wave's own numbers stand on its first row alone, so that there is one place to change them.
fn wave_lines((wave, number): (&Wave, usize)) -> impl Iterator<Item = Line<'_>> {
    (0..wave.groups.len().max(1)).map(move |index| {
        let records = vec![wave.groups.get(index).map(|group| group as _), (index == 0).then_some(wave as _)];
        (vec![CsvCell::Number(number.to_string())], records)
    })
}

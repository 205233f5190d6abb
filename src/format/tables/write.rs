//! A table as CSV or TSV.

use super::columns::{Access, Column, Tabular};
use super::sheet::{MOST_CELLS, too_many_cells};
use super::{CsvCell, Table, csv_text};
use crate::level::{Enemy, Group, Level, Tower, Upgrade, Wave};
use std::collections::BTreeSet;

/// Every column, so that the sheet shows all that can be set.
pub fn write(level: &Level, table: Table, delimiter: u8) -> Result<String, String> {
    let preset = &level.preset;
    let rows = match table {
        Table::Towers => rows(["id"], &Tower::columns(), preset.towers.iter().map(|tower| ([&tower.id], tower))),
        Table::Upgrades => {
            let upgrades = preset.towers.iter().flat_map(|t| t.upgrades.iter().map(move |u| ([&t.id, &u.id], u)));
            rows(["tower", "id"], &Upgrade::columns(), upgrades)
        }
        Table::Enemies => rows(["id"], &enemy_columns(&preset.enemies)?, preset.enemies.iter().map(|e| ([&e.id], e))),
        Table::Waves => wave_rows(&level.waves),
    };
    Ok(csv_text(rows, delimiter))
}

fn enemy_columns(enemies: &[Enemy]) -> Result<Vec<Column<Enemy>>, String> {
    let names = enemies.iter().flat_map(|enemy| {
        let effects = enemy.takes_effects.keys().map(|key| format!("takes_effects.{key}"));
        enemy.takes.keys().map(|key| format!("takes.{key}")).chain(effects)
    });
    let (mut columns, mut names) = (Enemy::columns(), names.collect::<BTreeSet<_>>());
    names.retain(|name| columns.iter().all(|column| column.name != *name));
    if names.len() * enemies.len() > MOST_CELLS {
        return Err(too_many_cells().message);
    }
    columns.extend(names.iter().filter_map(|name| Enemy::open_column(name)));
    Ok(columns)
}

fn headings<R>(columns: &[Column<R>]) -> impl Iterator<Item = CsvCell> {
    columns.iter().map(|column| CsvCell::Text(column.name.clone()))
}

fn cells<R>(columns: &[Column<R>], row: Option<&R>) -> impl Iterator<Item = CsvCell> {
    columns.iter().map(move |column| match (&column.access, row) {
        (Access::Number { get, .. }, Some(row)) => {
            CsvCell::Number(get(row).map(|number| number.to_string()).unwrap_or_default())
        }
        (Access::Text { get, .. }, Some(row)) => CsvCell::Text(get(row)),
        (_, None) => CsvCell::Text(String::new()),
    })
}

fn rows<'a, R: 'a, const KEYS: usize>(
    keys: [&str; KEYS],
    columns: &[Column<R>],
    rows: impl Iterator<Item = ([&'a String; KEYS], &'a R)>,
) -> Vec<Vec<CsvCell>> {
    let header = keys.into_iter().map(|key| CsvCell::Text(key.into())).chain(headings(columns)).collect();
    let rows = rows
        .map(|(ids, row)| ids.iter().map(|&id| CsvCell::Text(id.clone())).chain(cells(columns, Some(row))).collect());
    std::iter::once(header).chain(rows).collect()
}

/// A wave's own numbers stand on its first row alone, so that there is one place to change them.
fn wave_rows(waves: &[Wave]) -> Vec<Vec<CsvCell>> {
    let (of_groups, of_waves) = (Group::columns(), Wave::columns());
    let mut rows = vec![
        [CsvCell::Text("wave".into())].into_iter().chain(headings(&of_groups)).chain(headings(&of_waves)).collect(),
    ];
    for (wave, number) in waves.iter().zip(1_usize..) {
        for index in 0..wave.groups.len().max(1) {
            let own = cells(&of_waves, Some(wave).filter(|_| index == 0));
            rows.push(
                [CsvCell::Number(number.to_string())]
                    .into_iter()
                    .chain(cells(&of_groups, wave.groups.get(index)))
                    .chain(own)
                    .collect(),
            );
        }
    }
    rows
}

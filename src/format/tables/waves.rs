//! The table of waves: one row a group, under its wave's number.

use super::import::{Imported, find};
use super::plain::{Bound, PlainTable};
use super::sheet::Row;
use super::wave_layout::wave_number;
use crate::format::{Fault, fault::excerpt};
use crate::level::{Group, Level, Wave, fields::Declared, limits};
use std::collections::{BTreeMap, HashMap};

/// A sheet that gives the enemies of waves 1 to N is the whole list. Any other changes the waves that it names.
pub fn merge(level: &mut Level, sheet: &PlainTable, replace: bool, result: &mut Imported) -> Result<(), Fault> {
    let by_wave = rows_by_wave(sheet, &mut result.notes)?;
    let is_whole = sheet.column("enemy").is_some() && by_wave.keys().next_back() == Some(&by_wave.len());
    let (wave_columns, group_columns) = (sheet.bind(Wave::TYPE), sheet.bind(Group::TYPE));
    let (old, mut enemy_ids) = (level.waves.clone(), HashMap::new());
    let mut read = |mut wave: Wave, rows: &[&Row]| {
        fill_wave(&mut wave, sheet, rows, &wave_columns)?;
        fill_groups(&mut wave.groups, sheet, rows, &group_columns)?;
        for group in &mut wave.groups {
            let enemies = &level.preset.enemies;
            if let Some(index) = *enemy_ids.entry(group.enemy.clone()).or_insert_with(|| find(enemies, &group.enemy)) {
                group.enemy.clone_from(&enemies[index].id);
            }
        }
        Ok::<_, Fault>(wave)
    };
    let mut waves = old.clone();
    if is_whole {
        let fresh = by_wave.values().map(|rows| read(Wave::default(), rows)).collect::<Result<Vec<_>, _>>()?;
        let enemies = |waves: &[Wave]| -> Vec<Vec<_>> {
            waves.iter().map(|it| it.groups.iter().map(|it| it.enemy.clone()).collect()).collect()
        };
        // The level's own list, edited, keeps what the sheet has no column for. Another list owes it nothing.
        if replace || enemies(&fresh) != enemies(&old) {
            waves = fresh;
        }
        waves.iter_mut().for_each(|wave| wave.repeat = 1);
    }
    for (&number, rows) in &by_wave {
        if number > waves.len() + 1 {
            let column = sheet.column("wave").unwrap_or(0);
            return Err(rows[0].fault(column, &format!("there is a wave {number}, but no wave {}", number - 1)));
        }
        waves.resize(waves.len().max(number), Wave::default());
        waves[number - 1] = read(std::mem::take(&mut waves[number - 1]), rows)?;
        match old.get(number - 1) {
            Some(old) if *old == waves[number - 1] => {}
            Some(_) => result.changed.push(number.to_string()),
            None => result.added.push(number.to_string()),
        }
    }
    if replace || is_whole {
        result.removed =
            (1..=old.len()).filter(|number| !by_wave.contains_key(number)).map(|n| n.to_string()).collect();
        let mut numbers = 1..;
        waves.retain(|_| numbers.next().is_some_and(|number| by_wave.contains_key(&number)));
    }
    level.waves = waves;
    Ok(())
}

/// A blank repeats the number above. With no `wave` column each row is a wave, unless titles such as `Wave 2` part them.
fn rows_by_wave<'a>(sheet: &'a PlainTable, notes: &mut Vec<String>) -> Result<BTreeMap<usize, Vec<&'a Row>>, Fault> {
    let column = sheet.column("wave");
    let title = |row: &Row| {
        let (_, first) = row.filled().next().filter(|_| row.is_remark())?;
        wave_number(&first.value).filter(|_| first.value.text().to_lowercase().starts_with("wave"))
    };
    let given = |row: &Row| column.map_or_else(|| title(row), |column| wave_number(row.value(column)));
    let least = sheet.rows.iter().filter_map(given).min();
    if least == Some(0) {
        notes.push("The sheet counts waves from 0, so its wave 0 is wave 1.".into());
    }
    let has_only_names = sheet.rows.iter().take(2).all(Row::is_remark);
    let (mut by_wave, mut number) = (BTreeMap::<_, Vec<_>>::new(), 0);
    for row in &sheet.rows {
        let word = column.map(|column| row.word(column)).transpose()?;
        number = match (given(row), word.as_deref()) {
            (Some(given), _) => given.saturating_add(usize::from(least == Some(0))),
            (None, Some("")) if number > 0 => number,
            (None, None) if least.is_some() && !row.is_remark() => number,
            (None, None) if least.is_none() && (has_only_names || !row.is_remark()) => number + 1,
            _ if row.is_remark() => {
                notes.push(row.skipped());
                continue;
            }
            _ => 0,
        };
        if !(1..=limits::WAVES as usize).contains(&number) {
            let shown = excerpt(&word.unwrap_or_else(|| number.to_string()));
            let cause = format!("`{shown}` is not a wave's number, from 1 to the limit of {}", limits::WAVES);
            return Err(row.fault(column.unwrap_or(0), &cause));
        }
        if column.is_some() || given(row).is_none() {
            by_wave.entry(number).or_default().push(row);
        }
    }
    Ok(by_wave)
}

/// A wave's own numbers may stand on any of its rows, or on all, so long as they agree.
fn fill_wave(wave: &mut Wave, sheet: &PlainTable, rows: &[&Row], columns: &[Bound]) -> Result<(), Fault> {
    let groups = std::mem::take(&mut wave.groups);
    for column in columns {
        let mut given = rows.iter().filter(|row| !row.value(column.0).is_blank());
        sheet.fill(wave, given.next().unwrap_or(&rows[0]), column)?;
        for row in given {
            let mut again = wave.clone();
            sheet.fill(&mut again, row, column)?;
            if again != *wave {
                return Err(row.fault(column.0, &format!("an earlier row gives this wave another `{}`", column.1.name)));
            }
        }
    }
    wave.groups = groups;
    Ok(())
}

fn fill_groups(groups: &mut Vec<Group>, sheet: &PlainTable, rows: &[&Row], columns: &[Bound]) -> Result<(), Fault> {
    let rows: Vec<_> = rows.iter().filter(|row| columns.iter().any(|column| !row.value(column.0).is_blank())).collect();
    if sheet.column("enemy").is_some() {
        groups.resize(rows.len(), Group::default());
        // An enemy that the sheet names takes the place of a pool that it has no columns for.
        let named = groups
            .iter_mut()
            .zip(&rows)
            .filter(|(_, row)| sheet.column("enemy").is_some_and(|at| !row.value(at).is_blank()));
        named.for_each(|(group, _)| group.pool.clear());
    } else if rows.len() > groups.len() {
        return Err(sheet.missing("enemy"));
    }
    let mut both = groups.iter_mut().zip(rows);
    both.try_for_each(|(group, row)| columns.iter().try_for_each(|column| sheet.fill(group, row, column)))
}

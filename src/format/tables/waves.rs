//! The table of waves: one row a group, under its wave's number.

use super::headed::{Bound, Headed};
use super::import::{Imported, find, is_remark, skipped};
use super::sheet::Row;
use crate::format::{Fault, fault::excerpt};
use crate::level::{Group, Level, Wave, fields::Declared, limits};
use std::collections::{BTreeMap, HashMap};

/// A sheet that gives the enemies of waves 1 to N is the whole list. Any other changes the waves that it names.
pub fn merge(level: &mut Level, sheet: &Headed, replace: bool, result: &mut Imported) -> Result<(), Fault> {
    let by_wave = rows_by_wave(sheet, &mut result.notes)?;
    let is_whole = sheet.column("enemy").is_some() && by_wave.keys().next_back() == Some(&by_wave.len());
    let (wave_columns, group_columns) = (sheet.bind(Wave::TYPE), sheet.bind(Group::TYPE));
    let (old_count, mut enemy_ids) = (level.waves.len(), HashMap::new());
    for (&number, rows) in &by_wave {
        if number > level.waves.len() + 1 {
            return Err(Fault::on_line(rows[0].line, format!("there is a wave {number}, but no wave {}", number - 1)));
        }
        let mut wave = level.waves.get(number - 1).cloned().unwrap_or_default();
        fill_wave(&mut wave, sheet, rows, &wave_columns)?;
        fill_groups(&mut wave.groups, sheet, rows, &group_columns)?;
        for group in &mut wave.groups {
            let enemies = &level.preset.enemies;
            if let Some(index) = *enemy_ids.entry(group.enemy.clone()).or_insert_with(|| find(enemies, &group.enemy)) {
                group.enemy.clone_from(&enemies[index].id);
            }
        }
        match level.waves.get_mut(number - 1) {
            Some(old) if *old == wave => {}
            Some(old) => {
                *old = wave;
                result.changed.push(number.to_string());
            }
            None => {
                level.waves.push(wave);
                result.added.push(number.to_string());
            }
        }
    }
    if replace || is_whole {
        result.removed =
            (1..=old_count).filter(|number| !by_wave.contains_key(number)).map(|n| n.to_string()).collect();
        let mut numbers = 1..;
        level.waves.retain(|_| numbers.next().is_some_and(|number| by_wave.contains_key(&number)));
    }
    Ok(())
}

/// With no `wave` column each row is a wave. A blank in it repeats the number above.
fn rows_by_wave<'a>(sheet: &Headed<'a>, notes: &mut Vec<String>) -> Result<BTreeMap<usize, Vec<&'a Row>>, Fault> {
    let (mut by_wave, mut number) = (BTreeMap::<_, Vec<_>>::new(), 0);
    let column = sheet.column("wave");
    for &row in &sheet.rows {
        let word = column.map(|column| row.cell(column).text());
        let digits =
            word.as_deref().map(|word| word.trim_start_matches(|symbol: char| symbol.is_alphabetic() || symbol == ' '));
        number = match (word.as_deref(), digits.and_then(|digits| digits.replace(',', ".").parse::<f64>().ok())) {
            (_, Some(given)) if given.fract() == 0.0 => given as usize,
            (Some(""), _) if number > 0 => number,
            (None, _) if sheet.rows.iter().take(2).all(|row| is_remark(row)) || !is_remark(row) => number + 1,
            _ if is_remark(row) => {
                notes.push(skipped(row));
                continue;
            }
            _ => 0,
        };
        if !(1..=limits::WAVES as usize).contains(&number) {
            let shown = excerpt(&word.unwrap_or_else(|| number.to_string()));
            let cause = format!("`{shown}` is not a wave's number, from 1 to the limit of {}", limits::WAVES);
            return Err(row.fault(column.unwrap_or(0), &cause));
        }
        by_wave.entry(number).or_default().push(row);
    }
    Ok(by_wave)
}

/// A wave's own numbers may stand on any of its rows, or on all, so long as they agree.
fn fill_wave(wave: &mut Wave, sheet: &Headed, rows: &[&Row], columns: &[Bound]) -> Result<(), Fault> {
    let groups = std::mem::take(&mut wave.groups);
    for column in columns {
        let mut given = rows.iter().filter(|row| !row.cell(column.0).is_blank());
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

fn fill_groups(groups: &mut Vec<Group>, sheet: &Headed, rows: &[&Row], columns: &[Bound]) -> Result<(), Fault> {
    let rows: Vec<_> = rows.iter().filter(|row| columns.iter().any(|column| !row.cell(column.0).is_blank())).collect();
    if sheet.column("enemy").is_some() {
        groups.resize(rows.len(), Group::default());
        // An enemy that the sheet names takes the place of a pool that it has no columns for.
        let named = groups
            .iter_mut()
            .zip(&rows)
            .filter(|(_, row)| sheet.column("enemy").is_some_and(|at| !row.cell(at).is_blank()));
        named.for_each(|(group, _)| group.pool.clear());
    } else if rows.len() > groups.len() {
        return Err(sheet.missing("enemy"));
    }
    let mut both = groups.iter_mut().zip(rows);
    both.try_for_each(|(group, row)| columns.iter().try_for_each(|column| sheet.fill(group, row, column)))
}

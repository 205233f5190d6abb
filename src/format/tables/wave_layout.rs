//! The ways in which a sheet of waves differs from one row a group, for one level.

use super::header::{Heading, Role};
use super::plain::PlainTable;
use super::sheet::{Cell, Row, Value, check_cells};
use super::text::{squeezed, words};
use crate::format::{Fault, fault::excerpt};
use std::collections::{BTreeSet, HashSet};

/// What a game has several of, each with waves of its own.
const LEVEL_WORDS: [&str; 11] =
    ["level", "lvl", "stage", "map", "mission", "chapter", "world", "act", "scenario", "difficulty", "mode"];

fn names_a_level(text: &str) -> bool {
    words(text).first().is_some_and(|word| LEVEL_WORDS.contains(&word.as_str()))
}

/// Of `3` or `Wave 3`.
pub fn wave_number(cell: &Value) -> Option<usize> {
    let text = Some(cell.text()).filter(|text| !names_a_level(text))?;
    let digits = text.trim_start_matches(|symbol: char| symbol.is_alphabetic() || " #_".contains(symbol));
    let number = digits.replace(',', ".").parse::<f64>().ok()?;
    (number.fract() == 0.0 && number >= 0.0).then_some(number as usize)
}

pub fn refuse_several_levels(plain: &PlainTable) -> Result<(), Fault> {
    let unknown = || plain.headings.iter().enumerate().filter(|(_, heading)| heading.role == Role::Unknown);
    let refuse = |at: usize, heading: &Heading| {
        let (values, name) = (plain.values(at), excerpt(&heading.text));
        let cause = format!("the sheet holds the waves of more than one `{name}`: {}", excerpt(&values.join(", ")));
        let advice = format!(
            "pick one with --where '{name}={}', or take all with --column '{name}=ignore'",
            excerpt(&values[0])
        );
        Err(heading.cell.address.fault(&format!("{cause}; {advice}")))
    };
    if let Some((at, heading)) = unknown().find(|&(at, it)| names_a_level(&it.text) && plain.values(at).len() > 1) {
        return refuse(at, heading);
    }
    let titles = plain.rows.iter().filter(|row| row.is_remark()).filter_map(|row| row.filled().next());
    let first_row = plain.rows.first().and_then(|row| row.filled().next()).map(|(_, cell)| &cell.address);
    let mut titles = titles.filter(|(_, it)| {
        names_a_level(&it.value.text()) && it.value.text().len() < 20 && Some(&it.address) != first_row
    });
    let apart = "keep one level's waves to a sheet, or give each row its level in a column, for --where";
    if let Some((_, title)) = titles.next() {
        return Err(title.address.fault(&format!("another level begins here; {apart}")));
    }
    let Some(wave) = plain.column("wave") else { return Ok(()) };
    let numbered: Vec<_> = plain.rows.iter().filter_map(|row| Some((wave_number(row.value(wave))?, row))).collect();
    let restart = numbered.windows(2).position(|pair| pair[1].0 < pair[0].0 && pair[1].0 <= numbered[0].0.min(1));
    let Some((before, after)) = restart.map(|index| numbered.split_at(index + 1)) else { return Ok(()) };
    let changes_there = |&(at, _): &(usize, &Heading)| {
        let (old, new) = (before[0].1.value(at), after[0].1.value(at));
        !old.is_blank()
            && !new.is_blank()
            && old != new
            && before.iter().all(|(_, row)| [old, &Value::Blank].contains(&row.value(at)))
    };
    if let Some((at, heading)) = unknown().find(changes_there) {
        return refuse(at, heading);
    }
    // A sheet that is sorted by enemy counts its waves again for each.
    let enemy = |row: &Row| plain.column("enemy").map(|at| row.value(at).text());
    let mut seen = HashSet::new();
    for rows in numbered.chunk_by(|a, b| a.0 == b.0) {
        let (number, first) = rows[0];
        if rows.iter().any(|(_, row)| seen.contains(&(number, enemy(row)))) {
            return Err(first.fault(wave, &format!("wave {number} comes again, after others; {apart}")));
        }
        seen.extend(rows.iter().map(|(_, row)| (number, enemy(row))));
    }
    Ok(())
}

pub fn differs_within_a_wave(plain: &PlainTable, at: usize) -> bool {
    let Some(wave) = plain.column("wave") else { return false };
    let mut waves = plain.rows.chunk_by(|a, b| b.value(wave).is_blank() || a.value(wave) == b.value(wave));
    waves.any(|rows| {
        rows.len() > 1 && rows.iter().any(|row| !row.value(at).is_blank() && row.value(at) != rows[0].value(at))
    })
}

/// A column for each enemy, or columns such as `enemy2` and `count2`, put several groups in one row.
pub fn with_a_row_for_each_group(plain: PlainTable) -> Result<PlainTable, Fault> {
    let roles = || plain.headings.iter().map(|heading| &heading.role).enumerate();
    let numbers: BTreeSet<_> =
        roles().filter_map(|(_, role)| if let Role::Numbered(_, it) = role { Some(*it) } else { None }).collect();
    let enemies: Vec<_> =
        roles().filter_map(|(at, role)| if let Role::Enemy(id) = role { Some((at, id)) } else { None }).collect();
    if numbers.is_empty() && enemies.is_empty() {
        return Ok(plain);
    }
    let numbered = |field: &str, number| {
        roles().find(|(_, role)| matches!(role, Role::Numbered(f, n) if f == field && *n == number)).map(|it| it.0)
    };
    let own_fields = ["enemy", "count", "interval", "delay", "route"];
    let slots: Vec<_> =
        numbers.iter().take(64).map(|&number| own_fields.map(|field| numbered(field, number))).collect();
    let mut headings = plain.headings.clone();
    let mut column_for = |field: &str, like: &Heading| {
        plain.column(field).unwrap_or_else(|| {
            headings.push(Heading { role: Role::Field(field.into()), ..like.clone() });
            headings.len() - 1
        })
    };
    let blank = Heading { conversion: None, ..plain.headings[0].clone() };
    let wave = column_for("wave", &blank);
    let targets: Vec<_> = (0..own_fields.len())
        .map(|index| {
            let like = slots.iter().find_map(|slot| slot[index]).map(|at| &plain.headings[at]);
            like.or((index < 2).then_some(&blank)).map(|like| column_for(own_fields[index], like))
        })
        .collect();
    let (enemy, count) = (targets[0].unwrap_or_default(), targets[1].unwrap_or_default());
    let is_none = |cell: &Value| {
        matches!(&*squeezed(&cell.text()), "" | "0" | "00" | "none") && !matches!(cell, Value::Unusable(_))
    };
    let (mut rows, mut number) = (Vec::new(), 0.0);
    for source in &plain.rows {
        let mut base = source.clone();
        base.cells.truncate(plain.headings.len());
        if source.is_remark() && (plain.column("wave").is_none() || wave_number(source.value(wave)).is_none()) {
            rows.push(base);
            continue;
        }
        number += 1.0;
        if plain.column("wave").is_none() {
            base.set(wave, Cell { value: Value::Number(number), ..source.cell(0) });
        }
        let first = rows.len();
        let mut add = |cells: Vec<(usize, Cell)>| {
            rows.push(base.clone());
            cells
                .into_iter()
                .for_each(|(at, cell)| rows.last_mut().into_iter().for_each(|row| row.set(at, cell.clone())));
            check_cells(rows.len() * headings.len())
        };
        if !is_none(base.value(enemy)) {
            add(Vec::new())?;
        }
        for &(at, id) in enemies.iter().filter(|&&(at, _)| !is_none(source.value(at))) {
            add(vec![
                (enemy, Cell { value: Value::Text(super::guard(id).into()), ..source.cell(at) }),
                (count, source.cell(at)),
            ])?;
        }
        for slot in slots.iter().filter(|slot| slot[0].is_some_and(|at| !is_none(source.value(at)))) {
            add(slot.iter().zip(&targets).filter_map(|(from, to)| Some(((*to)?, source.cell((*from)?)))).collect())?;
        }
        if rows.len() == first {
            targets.iter().flatten().for_each(|&at| base.set(at, Cell { value: Value::Blank, ..source.cell(0) }));
            rows.push(base);
        }
    }
    let mut spread = PlainTable::new(plain.table, headings, rows, plain.delimiter);
    spread.notes = plain.notes;
    Ok(spread)
}

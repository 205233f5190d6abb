//! A row for each level of a tower. The first is the tower, and each later one an upgrade that sets what changed.

use super::columns;
use super::header::Role;
use super::import::{Imported, Key};
use super::plain::{Bound, PlainTable};
use super::sheet::{Row, Value};
use super::vocabulary::LEVEL;
use crate::format::{Fault, fault::excerpt};
use crate::level::fields::Declared;
use crate::level::{Stat, Tower, Upgrade, limits};
use std::collections::{HashMap, HashSet};

/// Of `2`, `Lv 2` or `II`.
pub fn number(cell: &Value) -> Option<usize> {
    let text = cell.text();
    let roman = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X"]
        .iter()
        .position(|it| it.eq_ignore_ascii_case(&text));
    let digits = text.trim_start_matches(|symbol: char| !symbol.is_ascii_digit());
    roman.map(|index| index + 1).or_else(|| digits.trim_end_matches(".0").parse::<u16>().ok().map(usize::from))
}

/// A `level` or `tier` numbers a tower's rows only if some tower has several. A row with no name is of the tower above.
pub fn recognise(plain: &mut PlainTable) {
    let levels: Vec<_> = (0..plain.headings.len()).filter(|&at| plain.headings[at].field() == Some(LEVEL)).collect();
    let Some((&level, key)) = levels.iter().min_by_key(|&&at| plain.headings[at].is_synonym).zip(plain.key_column())
    else {
        return;
    };
    let (mut names, mut above, mut repeats) = (HashSet::new(), None, false);
    for row in plain.rows.iter_mut().filter(|row| number(row.value(level)).is_some()) {
        match above.clone().filter(|_| row.value(key).is_blank()) {
            Some(cell) => row.set(key, cell),
            None => above = Some(row.cell(key)),
        }
        repeats |= !names.insert(row.value(key).text().to_lowercase());
    }
    for at in levels.into_iter().filter(|&at| at != level || !repeats) {
        plain.headings[at].role = Role::Unknown;
    }
}

/// Each tower's rows, from its first level up. A title or a total stands alone.
pub fn rows_by_tower(plain: &PlainTable, key: usize, level: usize) -> Result<Vec<Vec<&Row>>, Fault> {
    let (mut towers, mut by_name) = (Vec::<Vec<&Row>>::new(), HashMap::new());
    for row in &plain.rows {
        if number(row.value(level)).is_none() && !row.is_remark() {
            return Err(row.fault(level, &format!("`{}` is not a level's number", excerpt(&row.word(level)?))));
        }
        let index = *by_name.entry(row.word(key)?.to_lowercase()).or_insert(towers.len());
        match towers.get_mut(index) {
            Some(rows) => rows.push(row),
            None => towers.push(vec![row]),
        }
    }
    let first = plain.rows.iter().filter_map(|row| number(row.value(level))).min().unwrap_or(1).min(1);
    for rows in &mut towers {
        // A section's title may be the tower's name.
        if rows.iter().any(|row| number(row.value(level)).is_some()) {
            rows.retain(|row| number(row.value(level)).is_some());
        }
        rows.sort_by_key(|row| number(row.value(level)));
        for (row, expected) in rows.iter().zip(first..) {
            let name = excerpt(&row.value(key).text());
            match number(row.value(level)) {
                Some(found) if found < expected => {
                    return Err(row.fault(level, &format!("`{name}` has level {found} twice")));
                }
                Some(found) if found > expected => {
                    return Err(row.fault(level, &format!("`{name}` has a level {found}, but no level {expected}")));
                }
                _ => {}
            }
        }
    }
    Ok(towers)
}

/// Takes the towers with their first levels read.
pub fn add_upgrades(
    towers: &mut [Tower],
    plain: &PlainTable,
    rows: &[Vec<&Row>],
    replace: bool,
    result: &mut Imported,
) -> Result<(), Fault> {
    let (key, bound) = (Key::of(plain)?, plain.bind(Tower::TYPE));
    let id = |level: usize| format!("level-{level}");
    for rows in rows {
        let Some(index) = key.find(towers, &rows[0].value(key.column).text()) else { continue };
        let tower = &mut towers[index];
        let mut reached = Tower { upgrades: Vec::new(), ..tower.clone() };
        for (row, level) in rows.iter().zip(1..).skip(1) {
            let (known, path) = (tower.upgrade_index(&id(level)), format!("{}.{}", tower.id, id(level)));
            let mut upgrade = known.map_or_else(Upgrade::default, |index| tower.upgrades[index].clone());
            (upgrade.id, upgrade.after) = (id(level), if level > 2 { id(level - 1) } else { String::new() });
            if known.is_none() && plain.column("cost").is_none_or(|at| row.value(at).is_blank()) {
                return Err(
                    row.fault(key.column, &format!("`{}` is new, so it needs a value for `cost`", excerpt(&path)))
                );
            } else if known.is_none() && tower.upgrades.len() == limits::UPGRADES {
                return Err(
                    row.fault(key.column, &format!("there are more upgrades than the limit of {}", limits::UPGRADES))
                );
            }
            for column in bound.iter().filter(|(at, _)| *at != key.column) {
                if !step(&mut upgrade, &mut reached, plain, row, column)? {
                    result.notes.push(format!(
                        "An upgrade cannot change `{}`, so `{}` does not.",
                        column.1.name,
                        excerpt(&path)
                    ));
                }
            }
            match known {
                Some(index) if tower.upgrades[index] == upgrade => {}
                Some(index) => {
                    tower.upgrades[index] = upgrade;
                    result.changed.push(path);
                }
                None => {
                    tower.upgrades.push(upgrade);
                    result.added.push(path);
                }
            }
        }
        let is_unlisted = |it: &mut Upgrade| {
            replace && it.id.strip_prefix("level-").and_then(|it| it.parse().ok()) > Some(rows.len())
        };
        result.removed.extend(tower.upgrades.extract_if(.., is_unlisted).map(|it| format!("{}.{}", tower.id, it.id)));
    }
    Ok(())
}

/// Moves `reached` on by one cell, and has the upgrade do the same if it can. A blank is as the level before.
fn step(
    upgrade: &mut Upgrade,
    reached: &mut Tower,
    plain: &PlainTable,
    row: &Row,
    bound: &Bound,
) -> Result<bool, Fault> {
    let (at, column) = bound;
    let (before, stats_before) = (column.get(reached), reached.stats.clone());
    let is_given = !row.value(*at).is_blank();
    if is_given {
        plain.fill(reached, row, bound)?;
    }
    if let Ok(stat) = Stat::from_name(&column.name) {
        let [before, now] = [&stats_before, &reached.stats].map(|stats| stats.get(&stat).copied().unwrap_or(0.0));
        _ = [&mut upgrade.set, &mut upgrade.add, &mut upgrade.multiply].map(|changes| changes.remove(&stat));
        upgrade.set.extend((now != before).then_some((stat, now)));
    } else if is_given && (column.name == "cost" || column.get(reached) != before) {
        let own = columns::usual(Upgrade::TYPE).into_iter().find(|own| own.name == column.name);
        let Some(own) = own.or_else(|| columns::open(Upgrade::TYPE, &column.name)) else { return Ok(false) };
        plain.fill(upgrade, row, &(*at, own))?;
    }
    Ok(true)
}

//! From a sheet as a studio lays it out to one plain table: a heading for each field, and a row for each thing.

use super::conversion::FOREIGN_UNITS;
use super::header::{Glossary, Heading, MOST_COLUMNS, Role, transposed};
use super::import::Choices;
use super::plain::PlainTable;
use super::sheet::{Book, Cell, Row, Sheet, Value};
use super::text::squeezed;
use super::vocabulary::LEVEL;
use super::{Table, headings, join, tower_levels, wave_layout};
use crate::format::{Fault, fault::excerpt};
use crate::level::{Preset, did_you_mean};
use std::collections::HashSet;

/// Under the headings may stand their translations, types and units.
const MOST_LABEL_ROWS: usize = 3;
/// Headings that stand over the rows' names where no heading says `id` or `name`.
const CORNERS: &str = "type kind class key item unit monster turret stat stats attribute property parameter field";

pub fn plain_table(book: &Book, table: Table, preset: &Preset, choices: &Choices) -> Result<PlainTable, Fault> {
    let glossary = Glossary::new(table, &choices.columns, &preset.enemies);
    let sheet = choose_sheet(book, &glossary, choices)?;
    let mut plain = headed(sheet, &glossary)?;
    if book.sheets.len() > 1 && choices.sheet.is_none() {
        plain.notes.insert(0, format!("Read the sheet `{}`.", excerpt(&sheet.name)));
    }
    refuse_stray_cells(&plain)?;
    choices.only.iter().try_for_each(|(heading, value)| keep_only(&mut plain, heading, value))?;
    match table {
        Table::Waves => wave_layout::refuse_several_levels(&plain)?,
        _ => {
            tower_levels::recognise(&mut plain);
            join::add_missing_columns(&mut plain, book, sheet, &glossary, choices);
        }
    }
    headings::check_mappings(&plain, table, choices)?;
    headings::settle_fields(&mut plain, preset)?;
    headings::settle_unknown(&mut plain, &glossary, preset, choices.keep_unknown)?;
    if table == Table::Waves { wave_layout::with_a_row_for_each_group(plain) } else { Ok(plain) }
}

pub fn choose_sheet<'a>(book: &'a Book, glossary: &Glossary, choices: &Choices) -> Result<&'a Sheet, Fault> {
    if let Some(name) = &choices.sheet {
        let names = book.sheet_names();
        let unknown = || {
            format!("there is no sheet `{name}` among [{}]{}", excerpt(&names.join(", ")), did_you_mean(name, &names))
        };
        return Ok(book.sheets.iter().find(|sheet| sheet.name.eq_ignore_ascii_case(name)).ok_or_else(unknown)?);
    }
    let fit = |sheet: &&Sheet| {
        let known = glossary.header(sheet).map(|header| header.known);
        let named = Table::ALL.into_iter().find(|table| squeezed(&sheet.name) == table.name());
        let (is_this, is_other) = (named == Some(glossary.vocabulary.table), named.is_some());
        (known.is_some(), is_this, !is_other, known)
    };
    Ok(book.visible_sheets().rev().max_by_key(fit).ok_or("every sheet is hidden; name one with --sheet")?)
}

/// The sheet the right way up, with its headings read and the rows that only label them gone.
pub fn headed(sheet: &Sheet, glossary: &Glossary) -> Result<PlainTable, Fault> {
    let (table, names) = (glossary.vocabulary.table, &glossary.vocabulary.names);
    let header = glossary.header(sheet).ok_or_else(|| {
        let examples: Vec<_> = names.iter().filter(|name| *name != LEVEL).take(4).cloned().collect();
        format!("no row names the columns of a table of {}, such as {}", table.name(), examples.join(", "))
    })?;
    let mut above = if header.is_column { transposed(&sheet.rows)? } else { sheet.rows.clone() };
    above.resize(above.len().max(header.index + 1), Row::default());
    let mut rows = above.split_off(header.index + 1);
    let own = above.pop().unwrap_or_default();
    if own.cells.len() > MOST_COLUMNS {
        return Err(format!("the table has more columns than the limit of {MOST_COLUMNS}").into());
    }
    // Long sheets repeat their header on each page.
    let is_header = |row: &Row| row.cells.iter().map(|it| &it.value).eq(own.cells.iter().map(|it| &it.value));
    rows.retain(|row| row.filled().next().is_some() && !is_header(row));
    let mut headings: Vec<_> = own.cells.iter().map(|cell| glossary.read(cell.clone())).collect();
    let firsts: HashSet<_> = own.filled().map(|(at, _)| at).collect();
    for (_, merged) in headings.iter_mut().enumerate().filter(|(at, it)| !firsts.contains(at) && !it.text.is_empty()) {
        *merged = glossary.read(Cell { value: Value::Blank, ..merged.cell.clone() });
    }
    let mut plain = PlainTable::new(table, headings, rows, sheet.delimiter);
    if let Some(row) = above.last() {
        borrow_headings(&mut plain, row, glossary, |heading| heading.text.is_empty());
    }
    for _ in 0..MOST_LABEL_ROWS {
        if plain.rows.len() > 1 && is_label_row(&plain) {
            let row = plain.rows.remove(0);
            borrow_headings(&mut plain, &row, glossary, |heading| heading.role == Role::Unknown);
            take_units(&mut plain, &row, glossary);
            plain.notes.push(format!("Skipped {}, which looks like a second line of headings.", row.name()));
        }
    }
    name_the_corner(&mut plain);
    Ok(plain)
}

/// Headings in two rows leave gaps in each.
fn borrow_headings(plain: &mut PlainTable, row: &Row, glossary: &Glossary, is_gap: fn(&Heading) -> bool) {
    let mut given: HashSet<_> = plain.headings.iter().map(|heading| heading.role.clone()).collect();
    let used: HashSet<_> =
        plain.rows.iter().skip(1).take(50).chain(plain.rows.last()).flat_map(Row::filled).map(|(at, _)| at).collect();
    for (at, cell) in row.filled().filter(|(at, _)| *at < MOST_COLUMNS && used.contains(at)) {
        let heading = glossary.read(cell.clone());
        if plain.headings.get(at).is_none_or(is_gap)
            && heading.role != Role::Unknown
            && given.insert(heading.role.clone())
        {
            plain.headings.resize(plain.headings.len().max(at + 1), glossary.read(Cell::default()));
            plain.headings[at] = heading;
        }
    }
}

/// The first row has no number, and either no name or a word wherever a number belongs.
fn is_label_row(plain: &PlainTable) -> bool {
    let (row, numeric) = (&plain.rows[0], plain.numeric_columns());
    let is_word = |&at: &usize| {
        row.value(at).is_word() && !matches!(&*squeezed(&row.value(at).text()), "" | "tbd" | "na" | "todo")
    };
    let first = plain.headings.iter().position(|heading| heading.role != Role::Unknown).unwrap_or(0);
    let is_nameless =
        squeezed(&row.value(first).text()).is_empty() || row.cell(first).address == plain.headings[first].cell.address;
    let has_no_number = numeric.iter().all(|&at| row.value(at).is_word() || row.value(at).is_blank());
    let only_words = row.filled().all(|(_, cell)| cell.value.is_word());
    (is_nameless && only_words) || (has_no_number && numeric.iter().filter(|at| is_word(at)).count() > 1)
}

/// A unit under a heading counts as if it stood in it.
fn take_units(plain: &mut PlainTable, row: &Row, glossary: &Glossary) {
    for (at, heading) in
        plain.headings.iter_mut().enumerate().filter(|(_, it)| it.conversion.is_none() && it.field().is_some())
    {
        let unit = row.value(at).text();
        if unit.trim_matches(['(', ')', '[', ']']) == "%" {
            heading.cell.value = Value::of_text(&format!("{} (%)", heading.text));
        } else if FOREIGN_UNITS.contains(&&*squeezed(unit.split('/').next().unwrap_or_default())) {
            let value = Value::of_text(&format!("{} ({})", heading.text, unit.trim_matches(['(', ')', '[', ']'])));
            *heading = glossary.read(Cell { value, ..heading.cell.clone() });
        }
    }
}

/// The first column says which row it is, whatever stands above it.
fn name_the_corner(plain: &mut PlainTable) {
    let has_enemy_columns = plain.headings.iter().any(|heading| matches!(heading.role, Role::Enemy(_)));
    let Some(at) = plain.rows.iter().filter_map(|row| row.filled().next()).map(|(at, _)| at).min() else { return };
    let key = match plain.table {
        Table::Waves if has_enemy_columns && plain.column("wave").is_none() => "wave",
        Table::Waves => return,
        _ if plain.key_column().is_none() => "name",
        _ => return,
    };
    let Some(corner) = plain.headings.get_mut(at) else { return };
    let word = squeezed(&corner.text);
    let is_corner = word.is_empty() || word == plain.table.name() || CORNERS.split(' ').any(|corner| corner == word);
    if (corner.role == Role::Unknown && is_corner) || (key == "wave" && corner.field() == Some("enemy")) {
        (corner.role, corner.is_synonym) = (Role::Field(key.into()), false);
    }
}

fn refuse_stray_cells(plain: &PlainTable) -> Result<(), Fault> {
    let cells = plain.rows.iter().filter(|_| plain.delimiter.is_some()).flat_map(Row::filled);
    let Some((_, cell)) = cells.into_iter().find(|&(at, _)| at >= plain.headings.len()) else { return Ok(()) };
    let shown = excerpt(&cell.value.text());
    Err(cell.address.fault(&format!("`{shown}` is under no heading; a cell that holds the delimiter needs quotes")))
}

pub fn no_such_column(plain: &PlainTable, flag: &str, name: &str) -> Fault {
    let hint = did_you_mean(name, plain.headings.iter().map(|heading| &heading.text));
    format!("{flag}: the table has no column `{name}`{hint}").into()
}

/// A blank cell has the value above it, as under merged cells.
pub fn keep_only(plain: &mut PlainTable, name: &str, wanted: &str) -> Result<(), Fault> {
    let at = plain.headings.iter().position(|heading| heading.is(name)).or_else(|| plain.column(name));
    let at = at.ok_or_else(|| no_such_column(plain, "--where", name))?;
    let (values, wanted_number, mut is_kept) = (plain.values(at), wanted.trim().parse::<f64>().ok(), false);
    plain.rows.retain(|row| {
        let text = row.value(at).text();
        if !text.is_empty() {
            is_kept = text.to_lowercase() == wanted.trim().to_lowercase()
                || wanted_number.is_some_and(|it| text.parse() == Ok(it));
        }
        is_kept
    });
    if plain.rows.is_empty() {
        return Err(format!("no row has `{wanted}` under `{name}`, which holds {}", excerpt(&values.join(", "))).into());
    }
    if plain.headings[at].role == Role::Unknown || plain.headings[at].field() == Some(LEVEL) {
        plain.headings[at].role = Role::Ignored;
    }
    Ok(())
}

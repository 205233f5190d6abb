//! A sheet whose columns are known, and its cells read into rows.

use super::Table;
use super::columns::{self, Column};
use super::number::Convention;
use super::sheet::{Row, Sheet, Value};
use super::text::squeezed;
use super::vocabulary::{IGNORE, MOST_COLUMNS, Vocabulary, renamed};
use crate::format::{Fault, fault::excerpt};
use crate::level::fields::{Record, RecordType};
use crate::level::{Effect, Preset, did_you_mean};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// Under a `%` heading, a number this large is not a factor that is shown as a percentage.
const SURELY_PERCENT: f64 = 5.0;

/// A second line of the header has no id and no number.
fn holds_units(row: &Row, first_column: usize) -> bool {
    let has_digit = |cell: &Value| cell.text().contains(|symbol: char| symbol.is_ascii_digit());
    squeezed(&row.cell(first_column).text()).is_empty() && !row.cells.iter().any(has_digit)
}

/// The columns such as `takes.fire` that mean something for this roster.
fn keyed_fields(preset: &Preset) -> BTreeSet<String> {
    let types =
        preset.damage_types().into_iter().chain(preset.enemies.iter().flat_map(|enemy| enemy.takes.keys().cloned()));
    let effects = preset.enemies.iter().flat_map(|enemy| enemy.takes_effects.keys()).map(String::as_str);
    let own_effects = || preset.effects.iter().map(|effect| effect.id.as_str());
    let effects = effects.chain(Effect::BUILT_IN).chain(own_effects()).map(|effect| format!("takes_effects.{effect}"));
    let inflicted = own_effects().map(|effect| format!("inflicts.{effect}"));
    let pooled = preset.enemies.iter().map(|enemy| format!("pool.{}", enemy.id));
    types.map(|name| format!("takes.{name}")).chain(effects).chain(inflicted).chain(pooled).collect()
}

/// `Takes Fire` is about the roster's `fire`, unless it has a `Fire` too.
fn spelled_as_known(field: String, known: &BTreeSet<String>) -> String {
    if known.contains(&field) {
        return field;
    }
    known.iter().find(|name| name.eq_ignore_ascii_case(&field)).cloned().unwrap_or(field)
}

/// A sheet with its header understood.
pub struct Headed<'a> {
    header: &'a Row,
    pub rows: Vec<&'a Row>,
    /// Each field's column.
    fields: HashMap<String, usize>,
    /// The columns whose heading has a `%`, and the largest number that a workbook holds in each.
    in_percent: HashMap<usize, f64>,
    convention: Convention,
}

/// A field and its column.
pub type Bound = (usize, Column);

impl<'a> Headed<'a> {
    /// An unknown heading is skipped with a note, unless it is so near a field that it must be a slip.
    pub fn new(
        sheet: &'a Sheet,
        table: Table,
        preset: &Preset,
        renames: &BTreeMap<String, String>,
        notes: &mut Vec<String>,
    ) -> Result<Self, Fault> {
        let vocabulary = Vocabulary::of(table);
        let (at, _) = vocabulary.header(sheet, renames).ok_or_else(|| {
            format!(
                "no row names the columns of a table of {}, such as {}",
                table.name(),
                vocabulary.names[..4].join(", ")
            )
        })?;
        let (header, mut fields) = (&sheet.rows[at], HashMap::new());
        if header.cells.len() > MOST_COLUMNS {
            return Err(format!("the table has more columns than the limit of {MOST_COLUMNS}").into());
        }
        let keyed = keyed_fields(preset);
        // A sheet's own `Sales` is no slip for `faces` in a roster that has no use for that.
        let likely = if preset.version() == 1 { &vocabulary.first_names } else { &vocabulary.names };
        for (column, cell) in header.cells.iter().enumerate().filter(|(_, cell)| !cell.is_blank()) {
            let text = cell.text();
            let (heading, shown) = (renamed(&text, renames), excerpt(&text));
            if let Some(field) = vocabulary.field(heading).map(|field| spelled_as_known(field, &keyed)) {
                if fields.insert(field.clone(), column).is_some() {
                    return Err(header.fault(column, &format!("a second column gives `{}`", excerpt(&field))));
                }
            } else if heading != IGNORE {
                let stem = heading.split(['(', '[']).next().unwrap_or_default().trim().replace(' ', "_");
                let hint = did_you_mean(&stem, likely.iter().map(|name| name.trim_start_matches("add.")));
                if !hint.is_empty()
                    && !matches!(squeezed(&stem).as_str(), "note" | "notes" | "role" | "type" | "dps" | "xp")
                {
                    return Err(header.fault(column, &format!("unknown column `{}`{hint}", excerpt(heading))));
                }
                notes.push(format!("Skipped the unknown column `{shown}`."));
            }
        }
        // Long sheets repeat their header on each page.
        let mut rows: Vec<_> = sheet.rows[at + 1..].iter().filter(|row| row.cells != header.cells).collect();
        if rows.first().is_some_and(|row| holds_units(row, fields.values().copied().min().unwrap_or(0))) {
            notes.push(format!(
                "Skipped row {}, which looks like units. They are not converted.",
                rows.remove(0).number
            ));
        }
        for row in &rows {
            let stray = row.cells.iter().enumerate().skip(header.cells.len()).find(|(_, cell)| !cell.is_blank());
            if let Some((column, cell)) = stray.filter(|_| sheet.delimiter.is_some()) {
                let cause = format!(
                    "`{}` is under no heading; a cell that holds the delimiter needs quotes",
                    excerpt(&cell.text())
                );
                return Err(row.fault(column, &cause));
            }
        }
        let is_in_percent = |(field, &column): (&String, &usize)| {
            let number = |row: &&Row| if let Value::Number(number) = row.cell(column) { number.abs() } else { 0.0 };
            let largest = || (column, rows.iter().map(number).fold(0.0, f64::max));
            (!field.contains('%') && header.cell(column).text().contains('%')).then(largest)
        };
        let in_percent = fields.iter().filter_map(is_in_percent).collect();
        Ok(Self { header, rows, fields, in_percent, convention: Convention::default() }
            .with_convention(table, sheet.delimiter))
    }

    fn with_convention(mut self, table: Table, delimiter: Option<u8>) -> Self {
        let bound = table.record_types().iter().flat_map(|row_type| self.bind(row_type));
        let mut columns: Vec<_> = bound.filter(|(_, column)| column.bounds().is_some()).map(|(at, _)| at).collect();
        columns.sort_unstable();
        let cells = self.rows.iter().flat_map(|row| columns.iter().map_while(|&column| row.cells.get(column)));
        let texts = cells.filter_map(|cell| if let Value::Text(text) = cell { Some(text.as_str()) } else { None });
        self.convention = Convention::of(texts, delimiter);
        self
    }

    pub fn column(&self, field: &str) -> Option<usize> {
        self.fields.get(field).copied()
    }

    pub fn missing(&self, field: &str) -> Fault {
        Fault::on_line(self.header.line, format!("the table has no `{field}` column"))
    }

    /// The fields of this kind of row that the sheet gives, from left to right.
    pub fn bind(&self, row_type: &RecordType) -> Vec<Bound> {
        let mut columns: HashMap<_, _> =
            columns::usual(row_type).into_iter().map(|column| (column.name.clone(), column)).collect();
        let bind = |(name, &at): (&String, &usize)| {
            Some((at, columns.remove(name).or_else(|| columns::open(row_type, name))?))
        };
        let mut bound: Vec<_> = self.fields.iter().filter_map(bind).collect();
        bound.sort_by_key(|(at, _)| *at);
        bound
    }

    /// Copies one cell into a row. A blank sets the default, or changes nothing where there is no default.
    pub fn fill(&self, target: &mut dyn Record, row: &Row, (at, column): &Bound) -> Result<(), Fault> {
        let fault = |cause: String| row.fault(*at, &format!("{}: {cause}", excerpt(&column.name)));
        let Some(bounds) = column.bounds() else {
            return column.set_text(target, &row.cell(*at).text()).map_err(fault);
        };
        let largest_percent = self.in_percent.get(at).copied();
        let value = match row.cell(*at) {
            Value::Text(text) if matches!(text.trim(), "" | "-" | "–" | "—") => None,
            Value::Text(text) => Some(
                self.convention
                    .read(text, bounds.whole, if largest_percent.is_some() { -2 } else { 0 })
                    .map_err(fault)?,
            ),
            // A workbook holds a cell that shows 40% as 0.4, so only the size of a column's numbers tells them from 40.
            &Value::Number(number) if largest_percent.is_some_and(|largest| largest > 1.0) => {
                if bounds.max > 1.0 && largest_percent < Some(SURELY_PERCENT) {
                    let cause = format!(
                        "{number} may be {number}% or {}%; take the % out of the heading, and write 1 for 100%",
                        (number * 1e4).round() / 100.0
                    );
                    return Err(fault(cause));
                }
                Some(number / 100.0)
            }
            // A formula's result can be a hair off the whole number that the sheet shows.
            &Value::Number(number) if (number - number.round()).abs() < 1e-9 => Some(number.round()),
            &Value::Number(number) => Some(number),
        };
        value.map_or(Ok(()), |value| bounds.check(value)).map_err(fault)?;
        if value.is_some() || !column.is_required() {
            column.set_number(target, value);
        }
        Ok(())
    }
}

//! A table whose columns are known, and its cells read into a level's rows.

use super::Table;
use super::columns::{self, Column};
use super::conversion::{self, Conversion};
use super::header::{Heading, Role};
use super::number::{self, Convention};
use super::sheet::{Row, Value, usable};
use super::text::words;
use crate::format::{Fault, fault::excerpt};
use crate::level::fields::{Record, RecordType};
use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

/// Under a `%` heading, a number this large is not a factor that is shown as a percentage.
const SURELY_PERCENT: f64 = 5.0;
/// How many of a column's values are listed for choosing among.
const MOST_VALUES: usize = 200;

pub struct PlainTable {
    pub table: Table,
    pub headings: Vec<Heading>,
    pub rows: Vec<Row>,
    pub delimiter: Option<u8>,
    pub notes: Vec<String>,
    /// Both are worked out as numbers are read, when the layout is settled.
    convention: OnceCell<Convention>,
    largest_plain_numbers: RefCell<HashMap<usize, f64>>,
}

/// A field and its column.
pub type Bound = (usize, Column);

impl PlainTable {
    pub fn new(table: Table, headings: Vec<Heading>, rows: Vec<Row>, delimiter: Option<u8>) -> Self {
        let (convention, largest_plain_numbers) = Default::default();
        Self { table, headings, rows, delimiter, notes: Vec::new(), convention, largest_plain_numbers }
    }

    /// A field's own name wins over a synonym.
    pub fn column(&self, field: &str) -> Option<usize> {
        let mut all = self.headings.iter().enumerate().filter(|(_, heading)| heading.field() == Some(field));
        all.clone().find(|(_, heading)| !heading.is_synonym).or(all.next()).map(|(at, _)| at)
    }

    pub fn key_column(&self) -> Option<usize> {
        self.column("id").or(self.column("name"))
    }

    pub fn missing(&self, field: &str) -> Fault {
        let line = self.headings.first().and_then(|heading| heading.cell.address.fault("").line);
        Fault { line, message: format!("the table has no `{field}` column") }
    }

    /// The first of a column's different values.
    pub fn values(&self, at: usize) -> Vec<String> {
        let mut values = Vec::new();
        for row in self.rows.iter().filter(|row| !row.value(at).is_blank() && !row.is_remark()) {
            let text = row.value(at).text();
            if values.len() == MOST_VALUES {
                break;
            }
            values.extend(Some(text).filter(|text| !values.contains(text)));
        }
        values
    }

    pub fn numeric_columns(&self) -> Vec<usize> {
        let bound = self.table.record_types().iter().flat_map(|row_type| self.bind(row_type));
        let counts = self.headings.iter().enumerate().filter(|(_, heading)| match &heading.role {
            Role::Field(field) => field == "wave",
            Role::Numbered(field, _) => !matches!(&**field, "enemy" | "route"),
            role => matches!(role, Role::Enemy(_)),
        });
        let fields = bound.filter(|(_, column)| column.bounds().is_some()).map(|(at, _)| at);
        let mut columns: Vec<_> = fields.chain(counts.map(|(at, _)| at)).collect();
        columns.sort_unstable();
        columns
    }

    fn convention(&self) -> Convention {
        *self.convention.get_or_init(|| {
            let columns = self.numeric_columns();
            let cells = self.rows.iter().flat_map(|row| columns.iter().map_while(|&column| row.cells.get(column)));
            let texts = cells.filter_map(|cell| if let Value::Text(text) = &cell.value { Some(&**text) } else { None });
            Convention::of(texts, self.delimiter)
        })
    }

    /// The fields of this kind of row that the sheet gives, from left to right.
    pub fn bind(&self, row_type: &RecordType) -> Vec<Bound> {
        let mut usual: HashMap<_, _> = columns::usual(row_type).into_iter().map(|it| (it.name.clone(), it)).collect();
        let fields = self.headings.iter().enumerate().filter_map(|(at, heading)| Some((at, heading.field()?)));
        fields
            .filter_map(|(at, name)| Some((at, usual.remove(name).or_else(|| columns::open(row_type, name))?)))
            .collect()
    }

    /// Copies one cell into a row. A blank sets the default, or changes nothing where there is no default.
    pub fn fill(&self, target: &mut dyn Record, row: &Row, (at, column): &Bound) -> Result<(), Fault> {
        let fault = |cause: String| row.fault(*at, &format!("{}: {cause}", excerpt(&column.name)));
        let cell = match row.value(*at) {
            date @ Value::Date(_) if column.name.contains("custom.") => date,
            cell => usable(cell).map_err(fault)?,
        };
        let Some(bounds) = column.bounds() else { return column.set_text(target, &cell.text()).map_err(fault) };
        let value = self.number(cell, *at, column).map_err(fault)?;
        if let Some((value, Err(cause))) = value.map(|value| (value, bounds.check(value))) {
            let advice = self.conversion_advice(*at, column, 0).filter(|_| value > bounds.max);
            return Err(fault(cause + &advice.map(|(_, advice)| format!("; it may be {advice}")).unwrap_or_default()));
        }
        if value.is_some() || !column.is_required() {
            column.set_number(target, value);
        }
        Ok(())
    }

    /// In the field's own unit.
    fn number(&self, cell: &Value, at: usize, column: &Column) -> Result<Option<f64>, String> {
        let (heading, unit) = (&self.headings[at], column.unit());
        let is_in_percent = heading.conversion.is_none() && !column.name.contains('%') && is_in_percent(heading);
        let is_whole =
            column.bounds().is_some_and(|bounds| bounds.whole) || (unit == "gold" && cell.text().ends_with('0'));
        let shows_percent =
            matches!(cell, Value::Percent(_)) || matches!(cell, Value::Text(text) if text.contains('%'));
        let number = match cell {
            Value::Text(text)
                if matches!(text.trim(), "-" | "–" | "—") && self.convention().read(text, false, 0).is_err() =>
            {
                return Ok(None);
            }
            Value::Text(text) if text.contains(':') && unit == "s" && heading.conversion.is_none() => {
                number::clock(text).ok_or_else(|| format!("`{}` is not a time like 1:30", excerpt(text)))?
            }
            Value::Text(text) if shows_percent && unit == "×" && text.trim().starts_with('+') => {
                return Err(format!("`{}` is a gain, and the field is a factor; write 120% for +20%", excerpt(text)));
            }
            Value::Text(text) => {
                let bare = text.trim().strip_suffix(if unit == "×" { "x" } else { unit }).unwrap_or(text);
                self.convention().read(bare, is_whole, if is_in_percent { -2 } else { 0 })?
            }
            &Value::Number(number) if is_in_percent => number / 100.0,
            &Value::Number(number) | &Value::Percent(number) => number,
            _ => return Ok(None),
        };
        if (shows_percent || is_in_percent)
            && !matches!(unit, "" | "×")
            && heading.conversion.is_none()
            && number != 0.0
        {
            return Err(format!("`{}` is a percentage, and the field counts {unit}", excerpt(&cell.text())));
        } else if is_in_percent && !shows_percent && number != 0.0 {
            self.refuse_share_or_percent(cell, at, column)?;
        }
        let number = match heading.conversion {
            Some(Conversion::Inverse(_)) if number == 0.0 => {
                return Err("0 has no inverse; leave the cell blank".into());
            }
            conversion => conversion.map_or(number, |conversion| conversion.apply(number)),
        };
        // A formula's result can be a hair off the whole number that the sheet shows.
        let is_worked_out = !matches!(cell, Value::Text(_)) || heading.conversion.is_some();
        Ok(Some(if is_worked_out && (number - number.round()).abs() < 1e-9 { number.round() } else { number }))
    }

    /// Under a `%` heading, a column of small plain numbers may hold shares all the same.
    fn refuse_share_or_percent(&self, cell: &Value, at: usize, column: &Column) -> Result<(), String> {
        let plain = |row: &Row| match row.value(at) {
            Value::Text(text) if !text.contains('%') => self.convention().read(text, false, 0).ok(),
            &Value::Number(number) => Some(number),
            _ => None,
        };
        let find_largest = || self.rows.iter().filter_map(plain).map(f64::abs).fold(0.0, f64::max);
        let largest = *self.largest_plain_numbers.borrow_mut().entry(at).or_insert_with(find_largest);
        if largest >= SURELY_PERCENT || (largest > 1.0 && column.bounds().is_some_and(|bounds| bounds.max <= 1.0)) {
            return Ok(());
        }
        let [percent, share] = [Conversion::Over(100.0), Conversion::Times(1.0)]
            .map(|conversion| conversion::example(&self.headings[at].text, &column.name, conversion));
        let shown = excerpt(&cell.text());
        Err(format!("{shown} may be {shown}% or a share of 1; say which with {percent} or {share}"))
    }

    /// The size past which a column's numbers look foreign, and what to say then.
    fn conversion_advice(&self, at: usize, column: &Column, map_side: usize) -> Option<(f64, String)> {
        let heading = Some(&self.headings[at]).filter(|heading| heading.conversion.is_none())?;
        let (most, units, conversion) = conversion::likely_units(&column.name, map_side)?;
        Some((most, format!("{units}; convert as in {}", conversion::example(&heading.text, &column.name, conversion))))
    }

    /// A note for each column in which most numbers are too large for their unit.
    pub fn notes_on_units(&self, map_side: usize) -> Vec<String> {
        let note = |(at, column): Bound| {
            let (most, advice) = self.conversion_advice(at, &column, map_side)?;
            let numbers = self.rows.iter().filter_map(|row| self.number(row.value(at), at, &column).ok()?);
            let (large, small): (Vec<_>, Vec<_>) = numbers.filter(|&it| it > 0.0).partition(|&it| it > most);
            let name = excerpt(&self.headings[at].text);
            (large.len() > small.len())
                .then(|| format!("`{name}` has numbers such as {}, which look like {advice}.", large[0]))
        };
        self.table.record_types().iter().flat_map(|row_type| self.bind(row_type)).filter_map(note).collect()
    }
}

fn is_in_percent(heading: &Heading) -> bool {
    let text = heading.cell.value.text();
    text.contains('%')
        || (!text.contains('.') && words(&text).last().is_some_and(|last| last == "pct" || last == "percent"))
}

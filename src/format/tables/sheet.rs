//! A spreadsheet's cells, from text, JSON or a workbook.

use super::{delimited, header, json, text, workbook};
use crate::format::{Fault, decode, fault::excerpt};
use crate::level::limits;
use std::sync::Arc;

/// In all of a file's sheets together.
pub(super) const MOST_CELLS: usize = 2_000_000;
/// With something in them, in one sheet.
const MOST_ROWS: usize = 150_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Value {
    #[default]
    Blank,
    Text(Arc<str>),
    Number(f64),
    /// A share that the sheet shows as a percentage: 0.4 for 40%.
    Percent(f64),
    /// As in `2026-01-31`. Spreadsheets make dates of `1.5` and `1-2` unasked, so only a custom field takes one.
    Date(Arc<str>),
    /// An error, or a formula that was never worked out. It holds what to say of it, should the cell be needed.
    Unusable(Arc<str>),
}

impl Value {
    pub fn of_text(cell: &str) -> Self {
        match cell.trim() {
            "" => Self::Blank,
            code if text::is_error_code(code) => Self::error(code),
            _ => Self::Text(cell.into()),
        }
    }

    pub fn error(code: &str) -> Self {
        Self::Unusable(format!("the cell holds the error {}", excerpt(code)).into())
    }

    pub fn text(&self) -> String {
        match self {
            Self::Blank => String::new(),
            Self::Text(cell) | Self::Date(cell) => text::unguard(cell).to_owned(),
            Self::Number(number) => number.to_string(),
            Self::Percent(share) => format!("{}%", (share * 1e11).round() / 1e9),
            Self::Unusable(_) => "#?".into(),
        }
    }

    pub fn is_blank(&self) -> bool {
        *self == Self::Blank
    }

    /// Text with no number at its start.
    pub fn is_word(&self) -> bool {
        matches!(self, Self::Text(text) if !text.trim_start_matches(|it: char| !it.is_alphanumeric()).starts_with(char::is_numeric))
    }
}

/// Where a value stands in the file. It stays with the value as a table is turned, joined or spread out.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Address {
    /// Where the file has several.
    pub sheet: Option<Arc<String>>,
    /// From 1.
    pub row: u32,
    /// From 0. JSON has none.
    pub column: Option<u32>,
    /// In a text file, where a quoted cell can span lines. 0 in other files.
    pub line: u32,
}

impl Address {
    fn letters(column: u32) -> String {
        let rests = std::iter::successors(Some(column), |rest| (rest / 26).checked_sub(1));
        rests.fold(String::new(), |letters, rest| format!("{}{letters}", char::from(b'A' + (rest % 26) as u8)))
    }

    /// Names the cell as a spreadsheet does, such as `D3`.
    pub fn fault(&self, cause: &str) -> Fault {
        let sheet = self.sheet.as_ref().map(|name| format!(" of `{}`", excerpt(name))).unwrap_or_default();
        let message = match self.column {
            Some(column) => format!("cell {}{}{sheet}: {cause}", Self::letters(column), self.row),
            None => format!("object {}{sheet}: {cause}", self.row),
        };
        Fault { line: Some(self.line as usize).filter(|&line| line > 0), message }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Cell {
    pub value: Value,
    pub address: Address,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Row {
    pub cells: Vec<Cell>,
}

impl Row {
    /// `first` is the address of the first value.
    pub fn of(values: impl IntoIterator<Item = Value>, first: &Address) -> Self {
        let address = |column| Address { column: first.column.map(|_| column), ..first.clone() };
        Self { cells: values.into_iter().zip(0..).map(|(value, at)| Cell { value, address: address(at) }).collect() }
    }

    pub fn value(&self, column: usize) -> &Value {
        self.cells.get(column).map_or(&Value::Blank, |cell| &cell.value)
    }

    /// Past the row's end it is blank.
    pub fn cell(&self, column: usize) -> Cell {
        self.cells.get(column).cloned().unwrap_or_else(|| {
            let last = self.cells.last().map(|cell| cell.address.clone()).unwrap_or_default();
            Cell { value: Value::Blank, address: Address { column: last.column.map(|_| column as u32), ..last } }
        })
    }

    pub fn set(&mut self, column: usize, cell: Cell) {
        while self.cells.len() <= column {
            self.cells.push(self.cell(self.cells.len()));
        }
        self.cells[column] = cell;
    }

    /// The cells that hold something, with their columns. A merged cell counts once.
    pub fn filled(&self) -> impl Iterator<Item = (usize, &Cell)> {
        let is_first = |at: usize, cell: &Cell| {
            at == 0 || cell.address.column.is_none() || self.cells[at - 1].address != cell.address
        };
        self.cells.iter().enumerate().filter(move |&(at, cell)| !cell.value.is_blank() && is_first(at, cell))
    }

    /// The text of a cell that must not be an error or a date.
    pub fn word(&self, column: usize) -> Result<String, Fault> {
        usable(self.value(column)).map(Value::text).map_err(|cause| self.fault(column, &cause))
    }

    pub fn fault(&self, column: usize, cause: &str) -> Fault {
        self.cell(column).address.fault(cause)
    }

    /// `row 3`, or `column C` of a sheet that is read downward.
    pub fn name(&self) -> String {
        let [first, second] = [0, 1].map(|column| self.cell(column).address);
        match first.column.filter(|_| first.column == second.column && first.row != second.row) {
            Some(column) => format!("column {}", Address::letters(column)),
            None => format!("row {}", first.row.max(second.row)),
        }
    }

    /// A total, a section's title or a footnote.
    pub fn is_remark(&self) -> bool {
        let mut filled = self.filled();
        let first = filled.next().map(|(_, cell)| cell.value.text()).unwrap_or_default();
        let is_total = matches!(&*text::squeezed(&first), "total" | "totals" | "sum" | "average" | "grandtotal");
        is_total || (filled.next().is_none() && first.parse::<f64>().is_err())
    }

    pub fn skipped(&self) -> String {
        format!("Skipped {}, which looks like a title, a note or a total.", self.name())
    }
}

pub(super) fn usable(value: &Value) -> Result<&Value, String> {
    match value {
        Value::Unusable(cause) => Err(cause.to_string()),
        Value::Date(date) => {
            Err(format!("the cell holds the date {date}; format it as text or a number, and type it again"))
        }
        _ => Ok(value),
    }
}

/// Only rows with something in them.
#[derive(Clone, Debug, Default)]
pub(super) struct Sheet {
    pub name: String,
    /// It is read only when asked for by name.
    pub is_hidden: bool,
    pub delimiter: Option<u8>,
    pub rows: Vec<Row>,
}

pub struct GridRow {
    pub number: usize,
    pub words: Vec<String>,
}

/// The sheets of a workbook, the lists of a JSON file, or the one table of a text file.
#[derive(Clone, Debug)]
pub struct Book {
    pub(super) sheets: Vec<Sheet>,
}

pub(super) fn too_many_cells() -> Fault {
    format!("the file has more cells than the limit of {MOST_CELLS}").into()
}

pub(super) fn check_cells(count: usize) -> Result<(), Fault> {
    if count > MOST_CELLS { Err(too_many_cells()) } else { Ok(()) }
}

pub(super) fn check_rows(count: usize) -> Result<(), Fault> {
    if count > MOST_ROWS {
        Err(format!("the table has more rows than the limit of {MOST_ROWS}").into())
    } else {
        Ok(())
    }
}

impl Book {
    /// Reads CSV, TSV, JSON, xlsx or ods, told apart by content.
    pub fn read(bytes: &[u8]) -> Result<Self, Fault> {
        let sheets = match bytes {
            _ if Self::is_workbook(bytes) => workbook::read(bytes)?,
            [0xd0, 0xcf, 0x11, 0xe0, ..] => {
                return Err("this is an old or password-protected workbook; save it as plain xlsx, ods or CSV".into());
            }
            _ => match decode(bytes)? {
                text if json::is_meant(&text) => json::read(&text)?,
                text => vec![delimited::read(&text)?],
            },
        };
        if sheets.iter().all(|sheet| sheet.rows.is_empty()) {
            Err("the file is empty".into())
        } else {
            Ok(Self { sheets })
        }
    }

    pub fn is_workbook(bytes: &[u8]) -> bool {
        bytes.starts_with(b"PK\x03\x04")
    }

    /// Empty for a text file.
    pub fn sheet_names(&self) -> Vec<&str> {
        self.sheets.iter().map(|sheet| sheet.name.as_str()).filter(|name| !name.is_empty()).collect()
    }

    pub(super) fn visible_sheets(&self) -> impl DoubleEndedIterator<Item = &Sheet> {
        self.sheets.iter().filter(|sheet| !sheet.is_hidden)
    }

    /// The sheets that may hold a map, the likeliest first.
    pub fn sheets_without_tables(&self) -> Vec<String> {
        let is_grid = |sheet: &&Sheet| sheet.rows.len() > 1 && header::best_table(sheet).is_none();
        let mut sheets: Vec<_> = self.visible_sheets().filter(is_grid).collect();
        sheets.sort_by_key(|sheet| sheet.rows.iter().all(|row| row.cells.len() < 3));
        sheets.iter().map(|sheet| sheet.name.clone()).filter(|name| !name.is_empty()).collect()
    }

    /// Whether that sheet of a workbook, or any, is something other than a table.
    pub fn may_hold_map(&self, sheet: Option<&str>) -> bool {
        self.sheets_without_tables().iter().any(|name| sheet.is_none_or(|sheet| sheet.eq_ignore_ascii_case(name)))
    }

    /// The rectangle that holds a sheet's cells, blank rows too.
    pub fn grid(&self, name: &str, longest_side: usize) -> Result<Vec<GridRow>, Fault> {
        let rows = self.sheets.iter().find(|sheet| sheet.name == name).map_or(&[][..], |sheet| &sheet.rows);
        // A merged cell has the address of its first row.
        let number = |row: &Row| row.cells.iter().map(|cell| cell.address.row as usize).max().unwrap_or(0);
        let (top, bottom) = (rows.iter().map(number).min().unwrap_or(1), rows.iter().map(number).max().unwrap_or(0));
        let left = rows.iter().filter_map(|row| row.filled().next()).map(|(at, _)| at).min().unwrap_or(0);
        let right = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        if (right - left).max(bottom + 1 - top) > longest_side {
            limits::check_map_size(right - left, bottom + 1 - top)?;
        }
        let blank = |number| GridRow { number, words: vec![String::new(); right - left] };
        let (mut grid, mut next): (Vec<_>, _) = ((top..=bottom).map(blank).collect(), 0);
        for row in rows {
            let at = next.max(number(row) - top);
            let words = (left..right).map(|column| row.word(column)).collect::<Result<_, _>>()?;
            grid.resize_with(grid.len().max(at + 1), || blank(0));
            (grid[at], next) = (GridRow { number: top + at, words }, at + 1);
        }
        Ok(grid)
    }
}

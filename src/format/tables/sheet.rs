//! A spreadsheet's cells, from text or from a workbook.

use super::workbook;
use crate::format::{Fault, decode};

/// In all of a file's sheets together.
pub(super) const MOST_CELLS: usize = 2_000_000;
/// With something in them, in one sheet.
const MOST_ROWS: usize = 150_000;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value {
    Text(String),
    Number(f64),
}

pub(super) static BLANK: Value = Value::Text(String::new());

impl Value {
    pub fn text(&self) -> String {
        match self {
            Self::Text(cell) => super::text::unguard(cell).to_owned(),
            Self::Number(number) => number.to_string(),
        }
    }

    pub fn is_blank(&self) -> bool {
        matches!(self, Self::Text(text) if text.trim().is_empty())
    }
}

#[derive(Clone, Debug)]
pub(super) struct Row {
    /// As the spreadsheet numbers it.
    pub number: usize,
    /// In a text file, where a quoted cell can span lines.
    pub line: usize,
    pub cells: Vec<Value>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &Value {
        self.cells.get(column).unwrap_or(&BLANK)
    }

    /// Names the cell as a spreadsheet does, such as `D3`.
    pub fn fault(&self, column: usize, cause: &str) -> Fault {
        let mut letters = String::new();
        for rest in std::iter::successors(Some(column), |rest| (rest / 26).checked_sub(1)) {
            letters.insert(0, char::from(b'A' + (rest % 26) as u8));
        }
        Fault::on_line(self.line, format!("cell {letters}{}: {cause}", self.number))
    }
}

/// Only rows with something in them.
#[derive(Clone, Debug, Default)]
pub(super) struct Sheet {
    pub name: String,
    pub delimiter: Option<u8>,
    pub rows: Vec<Row>,
}

pub struct GridRow {
    pub number: usize,
    pub words: Vec<String>,
}

/// The sheets of a workbook, or the one table of a text file.
#[derive(Clone, Debug)]
pub struct Book {
    pub(super) sheets: Vec<Sheet>,
}

pub(super) fn too_many_cells() -> Fault {
    format!("the file has more cells than the limit of {MOST_CELLS}").into()
}

pub(super) fn check_rows(count: usize) -> Result<(), Fault> {
    if count > MOST_ROWS {
        Err(format!("the table has more rows than the limit of {MOST_ROWS}").into())
    } else {
        Ok(())
    }
}

impl Book {
    /// Reads CSV, TSV, xlsx or ods, told apart by content.
    pub fn read(bytes: &[u8]) -> Result<Self, Fault> {
        let sheets = match bytes {
            _ if Self::is_workbook(bytes) => workbook::read(bytes)?,
            [0xd0, 0xcf, 0x11, 0xe0, ..] => {
                return Err("this is an old or password-protected workbook; save it as plain xlsx, ods or CSV".into());
            }
            _ => vec![read_text(&decode(bytes)?)?],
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

    /// The sheets that may hold a map.
    pub fn sheets_without_tables(&self) -> Vec<String> {
        let is_grid = |sheet: &&Sheet| sheet.rows.len() > 1 && super::vocabulary::most_known(sheet) < 2;
        self.sheets.iter().filter(is_grid).map(|sheet| sheet.name.clone()).collect()
    }

    /// Whether that sheet of a workbook, or any, is something other than a table.
    pub fn may_hold_map(&self, sheet: Option<&str>) -> bool {
        let is_meant = |name: &String| !name.is_empty() && sheet.is_none_or(|sheet| sheet.eq_ignore_ascii_case(name));
        self.sheets_without_tables().iter().any(is_meant)
    }

    /// The rectangle that holds a sheet's cells, blank rows too.
    pub fn grid(&self, name: &str, longest_side: usize) -> Result<Vec<GridRow>, Fault> {
        let rows = self.sheets.iter().find(|sheet| sheet.name == name).map_or(&[][..], |sheet| &sheet.rows);
        let (top, bottom) = rows.first().zip(rows.last()).map_or((1, 0), |(first, last)| (first.number, last.number));
        let left = rows.iter().filter_map(|row| row.cells.iter().position(|cell| !cell.is_blank())).min().unwrap_or(0);
        let right = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        if (right - left).max(bottom + 1 - top) > longest_side {
            crate::level::limits::check_map_size(right - left, bottom + 1 - top)?;
        }
        let blank = |number| GridRow { number, words: vec![String::new(); right - left] };
        let mut grid: Vec<_> = (top..=bottom).map(blank).collect();
        for row in rows {
            grid[row.number - top].words = (left..right).map(|column| row.cell(column).text()).collect();
        }
        Ok(grid)
    }

    /// Empty for a text file.
    pub fn sheet_names(&self) -> Vec<&str> {
        self.sheets.iter().map(|sheet| sheet.name.as_str()).filter(|name| !name.is_empty()).collect()
    }
}

/// The delimiter is the one that shows the most column names.
fn read_text(text: &str) -> Result<Sheet, Fault> {
    let start = &text[..text.floor_char_boundary(1 << 16)];
    let names_shown =
        |delimiter: &u8| split(start, *delimiter).map_or(0, |sheet| super::vocabulary::most_known(&sheet));
    let sheet = split(text, b"|\t;,".iter().copied().max_by_key(names_shown).unwrap_or(b','))?;
    // A quote that is never closed swallows the rest of the file into one cell.
    match sheet.rows.last().map(|row| (row, row.cells.last())) {
        Some((row, Some(Value::Text(cell)))) if cell.contains('\n') && text.matches('"').count() % 2 == 1 => {
            Err(row.fault(row.cells.len() - 1, "this opens a quote that is never closed"))
        }
        _ => Ok(sheet),
    }
}

fn split(text: &str, delimiter: u8) -> Result<Sheet, Fault> {
    if text.bytes().filter(|&byte| byte == delimiter || byte == b'\n' || byte == b'\r').count() > MOST_CELLS {
        return Err(too_many_cells());
    }
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut rows, mut counted, mut line, mut lines_in_cells) = (Vec::new(), 0, 1, 0);
    for record in reader.into_records() {
        let record = record.map_err(|error| error.to_string())?;
        // The reader's position is that of the line breaks before the record.
        let rest = &text.as_bytes()[record.position().map_or(counted, |at| at.byte() as usize).max(counted)..];
        let start = text.len() - rest.len() + rest.iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
        line += line_breaks(&text.as_bytes()[counted..start]);
        counted = start;
        let cells: Vec<_> = record.iter().map(|cell| Value::Text(unquoted_after_space(cell).into())).collect();
        if !cells.iter().all(Value::is_blank) {
            rows.push(Row { number: line.saturating_sub(lines_in_cells), line, cells });
            check_rows(rows.len())?;
        }
        lines_in_cells += record.iter().map(|cell| line_breaks(cell.as_bytes())).sum::<usize>();
    }
    Ok(Sheet { name: String::new(), delimiter: Some(delimiter), rows })
}

fn line_breaks(bytes: &[u8]) -> usize {
    let singles = bytes.iter().filter(|byte| matches!(byte, b'\r' | b'\n')).count();
    singles - bytes.windows(2).filter(|pair| pair == b"\r\n").count()
}

/// In `a, "b"` the space keeps the reader from seeing the quotes.
fn unquoted_after_space(cell: &str) -> &str {
    cell.strip_prefix(' ').and_then(|cell| cell.trim().strip_prefix('"')?.strip_suffix('"')).unwrap_or(cell)
}

//! CSV and its kin.

use super::header;
use super::sheet::{Address, Row, Sheet, Value, check_cells, check_rows};
use crate::format::Fault;

/// The delimiter is the one that shows the most column names.
pub fn read(text: &str) -> Result<Sheet, Fault> {
    let start = &text[..text.floor_char_boundary(1 << 16)];
    let names_shown = |delimiter: &u8| {
        let sheet = split(start, *delimiter).unwrap_or_default();
        (header::most_known(&sheet), sheet.rows.iter().filter(|row| row.cells.len() > 1).count())
    };
    let used: Vec<_> = b"|\t;,".iter().copied().filter(|delimiter| start.as_bytes().contains(delimiter)).collect();
    let delimiter = if let [only] = used[..] { Some(only) } else { used.into_iter().max_by_key(names_shown) };
    let sheet = split(text, delimiter.unwrap_or(b','))?;
    // A quote that is never closed swallows the rest of the file into one cell.
    match sheet.rows.last().and_then(|row| row.cells.last()) {
        Some(cell)
            if matches!(&cell.value, Value::Text(it) if it.contains('\n')) && text.matches('"').count() % 2 == 1 =>
        {
            Err(cell.address.fault("this opens a quote that is never closed"))
        }
        _ => Ok(sheet),
    }
}

fn split(text: &str, delimiter: u8) -> Result<Sheet, Fault> {
    check_cells(text.bytes().filter(|&byte| byte == delimiter || byte == b'\n' || byte == b'\r').count())?;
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
        let first = Address { sheet: None, row: line.saturating_sub(lines_in_cells), column: Some(0), line };
        let row = Row::of(record.iter().map(|cell| Value::of_text(unquoted_after_space(cell))), &first);
        if row.filled().next().is_some() {
            rows.push(row);
            check_rows(rows.len())?;
        }
        lines_in_cells += record.iter().map(|cell| line_breaks(cell.as_bytes())).sum::<u32>();
    }
    Ok(Sheet { delimiter: Some(delimiter), rows, ..Sheet::default() })
}

fn line_breaks(bytes: &[u8]) -> u32 {
    let singles = bytes.iter().filter(|byte| matches!(byte, b'\r' | b'\n')).count();
    (singles - bytes.windows(2).filter(|pair| pair == b"\r\n").count()) as u32
}

/// In `a, "b"` the space keeps the reader from seeing the quotes.
fn unquoted_after_space(cell: &str) -> &str {
    cell.strip_prefix(' ').and_then(|cell| cell.trim().strip_prefix('"')?.strip_suffix('"')).unwrap_or(cell)
}

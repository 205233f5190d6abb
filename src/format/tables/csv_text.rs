//! Rows as CSV or TSV, safe to open in a spreadsheet. Tables and reports are both written here.

use super::text::guard;

pub enum CsvCell {
    Text(String),
    /// Its sign needs no guard.
    Number(String),
}

/// A spreadsheet may split at any of these, whichever one the file uses. The `csv` crate quotes only its own.
const NEEDS_QUOTES: [char; 6] = [',', ';', '\t', '"', '\n', '\r'];

/// It opens with a byte-order mark only where it holds more than ASCII, since Excel needs one then and many scripts
/// trip over it.
pub fn csv_text(rows: impl IntoIterator<Item = Vec<CsvCell>>, delimiter: u8) -> String {
    let written = |cell: CsvCell| match cell {
        CsvCell::Number(number) => number,
        CsvCell::Text(text) if text.contains(NEEDS_QUOTES) => format!("\"{}\"", guard(&text).replace('"', "\"\"")),
        CsvCell::Text(text) => guard(&text).into_owned(),
    };
    let delimiter = char::from(delimiter).to_string();
    let line = |row: Vec<CsvCell>| row.into_iter().map(written).collect::<Vec<_>>().join(&delimiter) + "\n";
    let text: String = rows.into_iter().map(line).collect();
    if text.is_ascii() { text } else { format!("\u{feff}{text}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_one_cell_whichever_delimiter_a_spreadsheet_splits_at() {
        let row = || ["a;=1+1;b", "c,=2", "d\t=3", "+1", "\"e\"\n"].map(|text| CsvCell::Text(text.into())).into();
        assert_eq!(csv_text([row()], b','), "\"a;=1+1;b\",\"c,=2\",\"d\t=3\",'+1,\"'\"\"e\"\"\n\"\n");
        assert!(csv_text([row()], b'\t').starts_with("\"a;=1+1;b\"\t\"c,=2\"\t"));
    }
}

//! Rows of text under column names.

use crate::format::tables::{CsvCell, csv_text};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub columns: Vec<String>,
    /// This many first columns hold names, and the rest figures.
    pub name_columns: usize,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(name_columns: usize, columns: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        let columns = columns.iter().map(|&name| name.to_owned()).collect();
        Self { columns, name_columns, rows: rows.into_iter().collect() }
    }

    /// Tables with the same columns as one, with each one's name in a new first column.
    pub fn stacked(column: &str, tables: impl Iterator<Item = (String, Self)>) -> Self {
        let mut all = Self::default();
        for (name, table) in tables {
            (all.name_columns, all.columns) =
                (table.name_columns + 1, [vec![column.to_owned()], table.columns].concat());
            all.rows.extend(table.rows.into_iter().map(|row| [vec![name.clone()], row].concat()));
        }
        all
    }

    fn lines(&self) -> impl Iterator<Item = &Vec<String>> {
        std::iter::once(&self.columns).chain(&self.rows)
    }

    pub fn to_text(&self) -> String {
        let width = |column: usize| self.lines().map(|line| line[column].chars().count()).max().unwrap_or(0).min(200);
        let widths: Vec<_> = (0..self.columns.len()).map(width).collect();
        let pad = |(column, (cell, &width)): (usize, (&String, &usize))| {
            if column < self.name_columns { format!("  {cell:<width$}") } else { format!("  {cell:>width$}") }
        };
        let line = |cells: &Vec<String>| cells.iter().zip(&widths).enumerate().map(pad).collect::<String>();
        self.lines().map(|cells| line(cells).trim_end().to_owned()).collect::<Vec<_>>().join("\n")
    }

    pub fn to_csv(&self) -> Vec<u8> {
        let cell = |text: &String| match text.parse() {
            Ok(number) if f64::is_finite(number) => CsvCell::Number(text.clone()),
            _ => CsvCell::Text(text.clone()),
        };
        csv_text(self.lines().map(|line| line.iter().map(cell).collect()), b',').into_bytes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_align_left_and_figures_right() {
        let table = Table::new(1, &["bot", "wins"], [vec!["novice".into(), "7".into()]]);
        assert_eq!(table.to_text(), "  bot     wins\n  novice     7");
    }

    #[test]
    fn a_name_like_a_formula_stays_text_in_csv() {
        let table = Table::new(1, &["bot", "change"], [vec!["=1,2".into(), "-0.5".into()]]);
        assert_eq!(table.to_csv(), b"bot,change\n\"'=1,2\",-0.5\n");
    }

    #[test]
    fn a_report_with_more_than_ascii_has_a_byte_order_mark() {
        assert_eq!(Table::new(1, &["bot"], [vec!["é;=1".into()]]).to_csv(), "\u{feff}bot\n\"é;=1\"\n".as_bytes());
    }
}

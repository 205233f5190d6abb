//! What a spreadsheet does to a block of cells: set, scale, fill, copy and paste.

use super::{Column, Kind, Subject, Table, Value, rows};
use crate::format::tables::{Convention, guard, unguard};
use crate::level::{Level, Place};
use std::ops::RangeInclusive;

/// Rows, and positions among the columns on show.
#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub rows: RangeInclusive<usize>,
    pub columns: RangeInclusive<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Series {
    Repeat,
    /// Between the first and the last cell.
    Linear,
    Geometric,
    /// Onward from the first two cells.
    LinearOnward,
    GeometricOnward,
}

type Outcome = Result<(), String>;

/// Reads a plain number, or one as spreadsheets show it: `1,5`, `1,200.5`, `40%`.
pub(super) fn parse_number(text: &str) -> Result<f64, String> {
    let plain = text.parse().ok().filter(|number: &f64| number.is_finite());
    plain.map_or_else(|| Convention::default().read(text, false, 0), Ok).map(|number| number + 0.0)
}

/// Drops the binary noise of arithmetic, so that 10 × 1.1 is 11.
fn tidy(number: f64) -> f64 {
    format!("{number:.11e}").parse().unwrap_or(number) + 0.0
}

/// Reads `*1.1`, `/2`, `+5`, `+10%` and `-=5` as a factor and an offset. `-5` is one too, where it can be no value.
fn parse_change(text: &str, allows_negative: bool) -> Option<Result<(f64, f64), String>> {
    let mut symbols = text.trim().chars();
    let (sign, rest) = (symbols.next()?, symbols.as_str());
    let is_share = rest.ends_with('%');
    let amount = parse_number(rest.trim_start_matches('='));
    let shift = |amount: f64| if is_share { (1.0 + amount, 0.0) } else { (1.0, amount) };
    Some(match sign {
        '*' | '×' => amount.map(|amount| (amount, 0.0)),
        '/' if amount == Ok(0.0) => Err("nothing can be divided by 0".into()),
        '/' => amount.map(|amount| (1.0 / amount, 0.0)),
        '+' => amount.map(shift),
        '-' if rest.starts_with('=') || !allows_negative => amount.map(|amount| shift(-amount)),
        _ => return None,
    })
}

impl Column {
    /// Sets a computed number, rounded and held within the column's limits.
    pub fn set_near(&self, level: &mut Level, row: Place, number: f64) -> Outcome {
        let Kind::Number(bounds) = self.kind else { return Ok(()) };
        self.set(level, row, Value::Number(bounds.clamp(tidy(number))))
    }
}

impl Table {
    pub fn cells(&self, block: &Block) -> impl Iterator<Item = (Place, &Column)> {
        let columns = block.columns.clone();
        self.rows[block.rows.clone()].iter().flat_map(move |&row| columns.clone().map(move |it| (row, self.column(it))))
    }

    /// Puts text typed in the column at `position` into every cell of the block that is of its kind.
    pub fn enter(&self, level: &mut Level, block: &Block, position: usize, text: &str) -> Outcome {
        let kind = std::mem::discriminant(&self.column(position).kind);
        for (row, column) in self.cells(block).filter(|(_, column)| std::mem::discriminant(&column.kind) == kind) {
            let change =
                if let Kind::Number(bounds) = column.kind { parse_change(text, bounds.min < 0.0) } else { None };
            match (change.transpose()?, column.get(level, row).number()) {
                (Some((factor, offset)), Some(number)) => column.set_near(level, row, number * factor + offset)?,
                (Some(_), None) => {}
                (None, _) => column.enter(level, row, text)?,
            }
        }
        Ok(())
    }

    pub fn clear(&self, level: &mut Level, block: &Block) -> Outcome {
        self.cells(block).try_for_each(|(row, column)| column.set(level, row, column.cleared.clone()))
    }

    /// Fills each column of the block downward. Rows that a column does not apply to are passed over.
    pub fn fill(&self, level: &mut Level, block: &Block, series: Series) -> Outcome {
        for column in block.columns.clone().map(|position| self.column(position)) {
            let cells = self.rows[block.rows.clone()].iter().map(|&row| (row, column.get(level, row)));
            let cells: Vec<_> = cells.filter(|(_, value)| *value != Value::Blank).collect();
            let [(_, first), _, ..] = &cells[..] else { continue };
            if series == Series::Repeat {
                cells.iter().try_for_each(|(row, _)| column.set(level, *row, first.clone()))?;
                continue;
            }
            let span = if matches!(series, Series::Linear | Series::Geometric) { cells.len() - 1 } else { 1 };
            let (Kind::Number(_), Some(from), Some(to)) = (&column.kind, first.number(), cells[span].1.number()) else {
                continue;
            };
            let is_geometric = matches!(series, Series::Geometric | Series::GeometricOnward);
            if is_geometric && from * to <= 0.0 {
                return Err(format!("a geometric series of {} cannot start at, end at or pass 0", column.title));
            }
            for (index, (row, _)) in cells.iter().enumerate().filter(|(index, _)| ![0, span].contains(index)) {
                let along = index as f64 / span as f64;
                let number = if is_geometric { from * (to / from).powf(along) } else { from + (to - from) * along };
                column.set_near(level, *row, (number * 1e4).round() / 1e4)?;
            }
        }
        Ok(())
    }

    /// The block as spreadsheets put it on the clipboard: tabs between cells, and a line for each row.
    pub fn copy(&self, level: &Level, block: &Block) -> String {
        let mut writer = csv::WriterBuilder::new().delimiter(b'\t').from_writer(Vec::new());
        for &row in &self.rows[block.rows.clone()] {
            let cells = block.columns.clone().map(|position| match self.column(position).get(level, row) {
                Value::Text(text) => guard(&text).into_owned(),
                value => value.text(),
            });
            // Writing to memory cannot fail.
            _ = writer.write_record(cells);
        }
        String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
    }

    /// Pastes at the block's first cell, adding rows as needed. One value fills the whole block.
    /// A first line that holds the columns' titles is passed over. Returns the cells that were covered.
    pub fn paste(&self, level: &mut Level, block: &Block, text: &str) -> Result<Block, String> {
        let (top, left) = (*block.rows.start(), *block.columns.start());
        let mut lines = split(text)?;
        let names = |(cell, at): (&String, usize)| {
            let column = self.column(at);
            [&column.key, &column.title].iter().any(|name| name.eq_ignore_ascii_case(cell.trim()))
        };
        if lines.len() > 1 && lines[0].iter().zip(left..self.shown.len()).all(names) {
            lines.remove(0);
        }
        let width = lines.iter().map(Vec::len).max().ok_or("the clipboard holds no cells")?;
        if let ([line], 1) = (&lines[..], width) {
            self.cells(block).try_for_each(|(row, column)| column.enter(level, row, &line[0]))?;
            return Ok(block.clone());
        }
        if left + width > self.shown.len() {
            return Err(format!("the clipboard holds {width} columns, and only {} are left", self.shown.len() - left));
        }
        for line in lines.iter().skip(self.rows.len() - top) {
            // In the wave table, a line with an empty wave number is one more group of the wave above.
            let joins = self.subject == Subject::Waves && left == 0 && line[0].is_empty();
            rows::append(level, self.subject, joins)?;
        }
        for ((line, row), number) in lines.iter().zip(&self.subject.rows(level)[top..]).zip(1..) {
            for (cell, column) in line.iter().zip((left..).map(|position| self.column(position))) {
                let set = column.enter(level, *row, cell);
                set.map_err(|cause| format!("in line {number} of the clipboard, {cause}"))?;
            }
        }
        Ok(Block { rows: top..=top + lines.len() - 1, columns: left..=left + width - 1 })
    }
}

fn split(text: &str) -> Result<Vec<Vec<String>>, String> {
    // The reader skips empty lines, which in a single column are empty cells.
    let text: Vec<_> = text.lines().map(|line| if line.is_empty() { "\"\"" } else { line }).collect();
    let text = text.join("\n");
    let mut reader =
        csv::ReaderBuilder::new().delimiter(b'\t').has_headers(false).flexible(true).from_reader(text.as_bytes());
    let lines =
        reader.records().map(|line| line.map(|line| line.iter().map(|cell| unguard(cell).to_owned()).collect()));
    lines.collect::<Result<_, _>>().map_err(|error| error.to_string())
}

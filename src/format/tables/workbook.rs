//! xlsx and ods, through `calamine`. Both are archives that can unpack to any size, so they are measured first.

use super::ods::{self, Shown};
use super::sheet::{Address, Cell, Row, Sheet, Value, check_cells, check_rows};
use crate::format::{Fault, fault::excerpt};
use crate::level::limits::FILE_BYTES;
use calamine::{Data, DataRef, Dimensions, ExcelDateTime, Ods, Reader, SheetType, SheetVisible, Xlsx};
use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{Cursor, Read};
use std::sync::Arc;

pub const MOST_UNPACKED: usize = 2 * FILE_BYTES as usize;
const MOST_SHEETS: usize = 256;

pub fn damaged(error: impl Display) -> Fault {
    format!("this cannot be read as an xlsx or ods workbook: {}", excerpt(&error.to_string())).into()
}

pub fn too_large() -> Fault {
    format!("the workbook unpacks past the limit of {} MB", MOST_UNPACKED >> 20).into()
}

pub fn check_sheets(count: usize) -> Result<(), Fault> {
    if count > MOST_SHEETS {
        Err(format!("the file has more sheets than the limit of {MOST_SHEETS}").into())
    } else {
        Ok(())
    }
}

pub fn read(bytes: &[u8]) -> Result<Vec<Sheet>, Fault> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let (mut room, mut surveys, mut awaits_calculation) = (MOST_UNPACKED, None, false);
    for index in 0..archive.len() {
        let (entry, mut content) = (archive.by_index(index).map_err(damaged)?, Vec::new());
        let name = entry.name_raw().to_owned();
        let size = entry.take(room as u64 + 1).read_to_end(&mut content).map_err(damaged)?;
        room = room.checked_sub(size).ok_or_else(too_large)?;
        match &name[..] {
            b"content.xml" => surveys = Some(ods::survey(&content)?),
            b"xl/workbook.xml" => {
                awaits_calculation = String::from_utf8_lossy(&content).contains("fullCalcOnLoad=\"1\"")
            }
            _ => {}
        }
    }
    let mut sheets = Collector::default();
    match surveys {
        Some(surveys) => sheets.read_ods(bytes, &surveys),
        None => sheets.read_xlsx(bytes, archive.len(), awaits_calculation),
    }?;
    Ok(sheets.done)
}

fn unsaved_formula() -> Value {
    Value::Unusable("the formula has no saved value; open the file in a spreadsheet program, and save it".into())
}

/// A spreadsheet takes a typed `0:30` for half an hour, where a designer means half a minute.
fn hours_and_minutes() -> Value {
    Value::Unusable("the cell holds hours and minutes; format it as a number, and type the seconds".into())
}

fn duration(seconds: f64) -> Value {
    Value::Text(format!("0:{:06.3}", seconds).into())
}

/// By the codes of an xlsx number format. What stands in quotes or after a backslash is only shown.
fn formatted(data: Data, format: &str) -> Value {
    let codes = || format.split('"').step_by(2).collect::<String>().replace("\\%", "").to_lowercase();
    match data {
        Data::Float(number) if format.contains('%') && codes().contains('%') => Value::Percent(number),
        Data::Float(number) if format.contains('%') => Value::Percent(number / 100.0),
        Data::DateTime(time) => time_or_date(time, &codes()),
        other => plain(other),
    }
}

fn time_or_date(time: ExcelDateTime, codes: &str) -> Value {
    let days = time.as_f64();
    match (0.0..1.0).contains(&days) || time.is_duration() {
        true if codes.contains('s') => duration(days * 86_400.0),
        true => hours_and_minutes(),
        false if (1.0..1e6).contains(&days) => {
            let (year, month, day, ..) = time.to_ymd_hms_milli();
            Value::Date(format!("{year}-{month:02}-{day:02}").into())
        }
        false => Value::Date(days.to_string().into()),
    }
}

fn plain(data: Data) -> Value {
    match data {
        Data::Float(number) => Value::Number(number),
        Data::Int(number) => Value::Number(number as f64),
        Data::Error(code) => Value::error(&code.to_string()),
        Data::DateTimeIso(date) => Value::Date(excerpt(&date).into()),
        Data::DurationIso(time) => ods::seconds(&time).map_or_else(|| Value::error(&time), duration),
        other => Value::of_text(&other.to_string()),
    }
}

#[derive(Default)]
struct Collector {
    done: Vec<Sheet>,
    /// Where the workbook has several sheets.
    name: Option<Arc<String>>,
    rows: BTreeMap<u32, Row>,
    cells: usize,
    text: usize,
}

impl Collector {
    fn read_ods(&mut self, bytes: &[u8], surveys: &[ods::Survey]) -> Result<(), Fault> {
        let mut workbook = Ods::new(Cursor::new(bytes)).map_err(damaged)?;
        for (sheet, survey) in workbook.sheets_metadata().to_vec().iter().zip(surveys) {
            self.name = (surveys.len() > 1).then(|| Arc::new(sheet.name.clone()));
            let range = workbook.worksheet_range(&sheet.name).map_err(damaged)?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, data) in range.used_cells() {
                self.add((top + row as u32, left + column as u32), plain(data.clone()))?;
            }
            for (area, shown) in &survey.shown {
                for at in self.positions(area)? {
                    let value = match (shown, range.get_value(at)) {
                        (Shown::Percent, Some(&Data::Float(share))) => Value::Percent(share),
                        (Shown::Percent, _) => continue,
                        (Shown::HoursAndMinutes, _) => hours_and_minutes(),
                        (Shown::UnsavedFormula, _) => unsaved_formula(),
                    };
                    self.add(at, value)?;
                }
            }
            self.finish(sheet, &survey.merged)?;
        }
        Ok(())
    }

    /// Cell by cell, since one value in a far corner would make a whole range huge.
    fn read_xlsx(&mut self, bytes: &[u8], parts: usize, awaits_calculation: bool) -> Result<(), Fault> {
        let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
        let sheets = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
        let sheets: Vec<_> = sheets.cloned().collect();
        check_sheets(sheets.len())?;
        if sheets.len() > parts {
            // One large part would be unpacked again for each sheet that names it.
            return Err(damaged("it lists more sheets than it holds"));
        }
        for sheet in &sheets {
            self.name = (sheets.len() > 1).then(|| Arc::new(sheet.name.clone()));
            let mut cells = workbook.worksheet_cells_reader(&sheet.name).map_err(damaged)?;
            while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
                let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
                // Excel's own formats are no longer than this.
                let format = format.map_or("", |it| &it.format_code[..it.format_code.floor_char_boundary(255)]);
                self.add(cell.get_position(), formatted(cell.get_value().clone().into(), format))?;
            }
            drop(cells);
            let mut cells = workbook.worksheet_cells_reader(&sheet.name).map_err(damaged)?;
            while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
                // Scripts that write workbooks save no value, or a 0, and ask the spreadsheet to work it out.
                let is_unsaved =
                    cell.value == DataRef::Empty || (awaits_calculation && cell.value == DataRef::Float(0.0));
                if cell.formula.is_some() && is_unsaved {
                    self.add(cell.pos, unsaved_formula())?;
                }
            }
            drop(cells);
            self.finish(sheet, &workbook.merge_cells_by_sheet_name(&sheet.name).map_err(damaged)?)?;
        }
        Ok(())
    }

    /// Counts them against the limit first.
    fn positions(&mut self, area: &Dimensions) -> Result<impl Iterator<Item = (u32, u32)> + use<>, Fault> {
        let (rows, columns) = (area.start.0..=area.end.0, area.start.1..=area.end.1);
        check_cells(self.cells.saturating_add(rows.size_hint().0.saturating_mul(columns.size_hint().0.max(1))))?;
        Ok(rows.flat_map(move |row| columns.clone().map(move |column| (row, column))))
    }

    fn address(&self, (row, column): (u32, u32)) -> Address {
        Address { sheet: self.name.clone(), row: row.saturating_add(1), column: Some(column), line: 0 }
    }

    fn add(&mut self, at: (u32, u32), value: Value) -> Result<(), Fault> {
        if value.is_blank() { Ok(()) } else { self.put(at, Cell { value, address: self.address(at) }) }
    }

    fn put(&mut self, (row, column): (u32, u32), cell: Cell) -> Result<(), Fault> {
        let known = self.rows.get(&row).map_or(0, |row| row.cells.len());
        self.cells += (column as usize + 1).saturating_sub(known).max(1);
        self.text += if let Value::Text(text) = &cell.value { text.len() } else { 0 };
        check_cells(self.cells)?;
        if self.text > MOST_UNPACKED {
            return Err(too_large());
        }
        let blank = |at| Cell { value: Value::Blank, address: self.address((row, at)) };
        let blanks: Vec<_> = (known as u32..=column).map(blank).collect();
        let cells = &mut self.rows.entry(row).or_default().cells;
        cells.extend(blanks);
        cells[column as usize] = cell;
        check_rows(self.rows.len())
    }

    /// A merged cell's value holds in all that it covers, as far as the sheet has values.
    fn finish(&mut self, sheet: &calamine::Sheet, merged: &[Dimensions]) -> Result<(), Fault> {
        let bottom = self.rows.keys().next_back().copied().unwrap_or(0);
        let right = self.rows.values().map(|row| row.cells.len() as u32 - 1).max().unwrap_or(0);
        for &Dimensions { start, end } in merged {
            let first = self.rows.get(&start.0).map(|row| row.cell(start.1 as usize));
            if let Some(first) = first.filter(|cell| !cell.value.is_blank()) {
                let area = Dimensions { start, end: (end.0.min(bottom), end.1.min(right)) };
                self.positions(&area)?.try_for_each(|at| self.put(at, first.clone()))?;
            }
        }
        let rows = std::mem::take(&mut self.rows).into_values().collect();
        let is_hidden = sheet.visible != SheetVisible::Visible;
        self.done.push(Sheet { name: sheet.name.clone(), is_hidden, delimiter: None, rows });
        Ok(())
    }
}

//! xlsx and ods, through `calamine`. Both are archives that can unpack to any size, so they are measured first.

use super::sheet::{MOST_CELLS, Row, Sheet, Value, check_rows, too_many_cells};
use crate::format::{Fault, fault::excerpt};
use crate::level::limits::FILE_BYTES;
use calamine::{Data, Ods, Reader, Xlsx};
use quick_xml::events::{BytesStart, Event};
use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{Cursor, Read};

const MOST_UNPACKED: usize = 2 * FILE_BYTES as usize;
const MOST_SHEETS: usize = 256;

fn damaged(error: impl Display) -> Fault {
    format!("this cannot be read as an xlsx or ods workbook: {}", excerpt(&error.to_string())).into()
}

fn too_large() -> Fault {
    format!("the workbook unpacks past the limit of {} MB", MOST_UNPACKED >> 20).into()
}

fn too_many_sheets() -> Fault {
    format!("the workbook has more sheets than the limit of {MOST_SHEETS}").into()
}

pub fn read(bytes: &[u8]) -> Result<Vec<Sheet>, Fault> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let (mut room, mut is_ods) = (MOST_UNPACKED, false);
    for index in 0..archive.len() {
        let (entry, mut content) = (archive.by_index(index).map_err(damaged)?, Vec::new());
        let is_ods_content = entry.name_raw() == b"content.xml";
        let size = entry.take(room as u64 + 1).read_to_end(&mut content).map_err(damaged)?;
        room = room.checked_sub(size).ok_or_else(too_large)?;
        if is_ods_content {
            is_ods = true;
            measure_ods(&content)?;
        }
    }
    let mut sheets = Collector::default();
    if is_ods { sheets.read_ods(bytes) } else { sheets.read_xlsx(bytes, archive.len()) }?;
    Ok(sheets.done)
}

/// An ods file repeats rows and cells by a count, and the reader builds the whole rectangle that holds its values.
fn measure_ods(content: &[u8]) -> Result<(), Fault> {
    let count = |tag: &BytesStart, name: &str| {
        let attribute = tag.try_get_attribute(name).ok().flatten();
        // A count that cannot be read here may still be read there, so it is taken to be huge.
        let parse = |digits: &[u8]| std::str::from_utf8(digits).ok()?.parse::<u32>().ok();
        attribute.map_or(1, |found| parse(&found.value).unwrap_or(u32::MAX)) as usize
    };
    let mut reader = quick_xml::Reader::from_reader(content);
    let (mut sheets, mut rows, mut columns, mut row_repeats, mut cell_repeats) = (0, 0, 0, 1, 1);
    let (mut height, mut width, mut earlier_cells, mut text) = (0_usize, 0_usize, 0_usize, 0_usize);
    loop {
        let mut written = 0;
        match reader.read_event().map_err(damaged)? {
            Event::Eof => return Ok(()),
            Event::Start(tag) | Event::Empty(tag) => match tag.local_name().as_ref() {
                b"table" if sheets == MOST_SHEETS => return Err(too_many_sheets()),
                b"table" => {
                    sheets += 1;
                    (earlier_cells, rows, height, width) = (earlier_cells + height * width, 0, 0, 0);
                }
                b"table-row" => {
                    row_repeats = count(&tag, "table:number-rows-repeated");
                    (rows, columns) = (rows + row_repeats, 0);
                }
                b"table-cell" | b"covered-table-cell" => {
                    cell_repeats = count(&tag, "table:number-columns-repeated");
                    columns += cell_repeats;
                    let holds_value = |key: &[u8]| key.starts_with(b"office:") || key == b"table:formula";
                    written =
                        if tag.attributes().flatten().any(|a| holds_value(a.key.as_ref())) { tag.len() } else { 0 };
                }
                b"s" => written = count(&tag, "text:c"),
                _ => {}
            },
            Event::Text(part) if !part.trim_ascii().is_empty() => written = part.len(),
            _ => {}
        }
        if written > 0 {
            (height, width) = (rows, width.max(columns));
            text = text.saturating_add(written.saturating_mul(row_repeats).saturating_mul(cell_repeats));
        }
        if height.saturating_mul(width).saturating_add(earlier_cells) > MOST_CELLS {
            return Err(too_many_cells());
        } else if text > MOST_UNPACKED {
            return Err(too_large());
        }
    }
}

#[derive(Default)]
struct Collector {
    done: Vec<Sheet>,
    rows: BTreeMap<usize, Vec<Value>>,
    cells: usize,
    text: usize,
}

impl Collector {
    fn read_ods(&mut self, bytes: &[u8]) -> Result<(), Fault> {
        for (name, range) in Ods::new(Cursor::new(bytes)).map_err(damaged)?.worksheets() {
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, data) in range.used_cells() {
                self.add(top as usize + row, left as usize + column, data.clone())?;
            }
            self.finish(name);
        }
        Ok(())
    }

    /// Cell by cell, since one value in a far corner would make a whole range huge.
    fn read_xlsx(&mut self, bytes: &[u8], parts: usize) -> Result<(), Fault> {
        let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
        let worksheets = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == calamine::SheetType::WorkSheet);
        let names: Vec<_> = worksheets.map(|sheet| sheet.name.clone()).collect();
        if names.len() > MOST_SHEETS {
            return Err(too_many_sheets());
        } else if names.len() > parts {
            // One large part would be unpacked again for each sheet that names it.
            return Err(damaged("it lists more sheets than it holds"));
        }
        for name in names {
            let mut cells = workbook.worksheet_cells_reader(&name).map_err(damaged)?;
            while let Some(cell) = cells.next_cell().map_err(damaged)? {
                let (row, column) = cell.get_position();
                self.add(row as usize, column as usize, cell.get_value().clone().into())?;
            }
            self.finish(name);
        }
        Ok(())
    }

    fn add(&mut self, row: usize, column: usize, data: Data) -> Result<(), Fault> {
        let value = match data {
            Data::Float(number) => Value::Number(number),
            Data::Int(number) => Value::Number(number as f64),
            // A spreadsheet turns `1.5` into the first of May unasked, and that day's serial number must not pass.
            Data::DateTime(_) => Value::Text("a date".into()),
            other => Value::Text(other.to_string()),
        };
        if value.is_blank() {
            return Ok(());
        }
        let cells = self.rows.entry(row).or_default();
        self.cells += (column + 1).saturating_sub(cells.len()).max(1);
        self.text += if let Value::Text(text) = &value { text.len() } else { 0 };
        if self.cells > MOST_CELLS {
            return Err(too_many_cells());
        } else if self.text > MOST_UNPACKED {
            return Err(too_large());
        }
        cells.resize(cells.len().max(column + 1), Value::Text(String::new()));
        cells[column] = value;
        check_rows(self.rows.len())
    }

    fn finish(&mut self, name: String) {
        let rows = std::mem::take(&mut self.rows).into_iter();
        let rows = rows.map(|(index, cells)| Row { number: index + 1, line: index + 1, cells }).collect();
        self.done.push(Sheet { name, delimiter: None, rows });
    }
}

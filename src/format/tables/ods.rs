//! What `calamine` does not tell of an ods file: its size once unfolded, its merged cells, and how cells are shown.

use super::sheet::check_cells;
use super::workbook::{MOST_UNPACKED, check_sheets, damaged, too_large};
use crate::format::Fault;
use calamine::Dimensions;
use quick_xml::events::{BytesStart, Event};

pub enum Shown {
    Percent,
    HoursAndMinutes,
    UnsavedFormula,
}

/// Of one sheet.
#[derive(Default)]
pub struct Survey {
    pub shown: Vec<(Dimensions, Shown)>,
    pub merged: Vec<Dimensions>,
}

/// Of a duration such as `PT00H01M30S`.
pub fn seconds(duration: &str) -> Option<f64> {
    let part = |part: &str| {
        let (number, unit) = part.split_at_checked(part.len() - 1)?;
        Some(number.parse::<f64>().ok()? * [3600.0, 60.0, 1.0]["HMS".find(unit)?])
    };
    duration.strip_prefix("PT")?.split_inclusive(['H', 'M', 'S']).map(part).sum()
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    Some(String::from_utf8_lossy(&tag.try_get_attribute(name).ok()??.value).into_owned())
}

/// One that cannot be read here may still be read by `calamine`, so it is taken to be huge.
fn count(tag: &BytesStart, name: &str) -> usize {
    attribute(tag, name).map_or(1, |digits| digits.parse().unwrap_or(u32::MAX)) as usize
}

fn area(top: usize, left: usize, height: usize, width: usize) -> Dimensions {
    let [top, left, bottom, right] = [top, left, (top + height).saturating_sub(1), (left + width).saturating_sub(1)]
        .map(|index| u32::try_from(index).unwrap_or(u32::MAX));
    Dimensions { start: (top, left), end: (bottom, right) }
}

/// The file repeats rows and cells by a count, and `calamine` builds the whole rectangle that holds its values.
pub fn survey(content: &[u8]) -> Result<Vec<Survey>, Fault> {
    let mut reader = quick_xml::Reader::from_reader(content);
    let (mut surveys, mut time) = (Vec::<Survey>::new(), None);
    let (mut rows, mut columns, mut row_repeats, mut cell_repeats) = (0, 0, 0, 1);
    let (mut height, mut width, mut earlier_cells, mut text) = (0_usize, 0_usize, 0_usize, 0_usize);
    loop {
        let mut written = 0;
        match (reader.read_event().map_err(damaged)?, surveys.last_mut()) {
            (Event::Eof, _) => return Ok(surveys),
            (Event::Start(tag) | Event::Empty(tag), survey) => match (tag.local_name().as_ref(), survey) {
                (b"table", _) => {
                    surveys.push(Survey::default());
                    check_sheets(surveys.len())?;
                    (earlier_cells, rows, row_repeats, height, width) = (earlier_cells + height * width, 0, 0, 0, 0);
                }
                (b"table-row", _) => {
                    row_repeats = count(&tag, "table:number-rows-repeated");
                    (rows, columns) = (rows + row_repeats, 0);
                }
                (b"table-cell" | b"covered-table-cell", Some(survey)) => {
                    cell_repeats = count(&tag, "table:number-columns-repeated");
                    let (top, left) = (rows - row_repeats, columns);
                    let here = area(top, left, row_repeats, cell_repeats);
                    columns += cell_repeats;
                    let holds_value = |key: &[u8]| key.starts_with(b"office:") || key == b"table:formula";
                    if tag.attributes().flatten().any(|it| holds_value(it.key.as_ref())) {
                        written = tag.len();
                        let spans =
                            ["table:number-rows-spanned", "table:number-columns-spanned"].map(|it| count(&tag, it));
                        survey.merged.extend((spans != [1, 1]).then(|| area(top, left, spans[0], spans[1])));
                    }
                    time = attribute(&tag, "office:time-value").and_then(|it| seconds(&it)).zip(Some(here));
                    match (attribute(&tag, "office:value-type").as_deref(), attribute(&tag, "table:formula")) {
                        (Some("percentage"), _) => survey.shown.push((here, Shown::Percent)),
                        (None | Some("float"), Some(_)) if attribute(&tag, "office:value").is_none() => {
                            survey.shown.push((here, Shown::UnsavedFormula))
                        }
                        _ => {}
                    }
                }
                // A formula that gives empty text has no type either, but it has its empty paragraph.
                (b"p", Some(survey)) => {
                    let here =
                        area(rows - row_repeats, columns.saturating_sub(cell_repeats), row_repeats, cell_repeats);
                    survey.shown.pop_if(|(area, shown)| *area == here && matches!(shown, Shown::UnsavedFormula));
                }
                (b"s", _) => written = count(&tag, "text:c"),
                _ => {}
            },
            (Event::Text(part), survey) if !part.trim_ascii().is_empty() => {
                written = part.len();
                if let Some(((seconds, here), survey)) = time.take().zip(survey) {
                    let shown = String::from_utf8_lossy(&part);
                    let lacks_seconds = shown.matches(':').count() == 1
                        && super::number::clock(&shown).is_none_or(|it| (it - seconds).abs() > 1.0);
                    survey.shown.extend(lacks_seconds.then_some((here, Shown::HoursAndMinutes)));
                }
            }
            _ => {}
        }
        if written > 0 {
            (height, width) = (rows, width.max(columns));
            text = text.saturating_add(written.saturating_mul(row_repeats).saturating_mul(cell_repeats));
        }
        check_cells(height.saturating_mul(width).saturating_add(earlier_cells))?;
        if text > MOST_UNPACKED {
            return Err(too_large());
        }
    }
}

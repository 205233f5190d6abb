//! Maps typed into a sheet, or as text: one row a line, with tiles split by commas, spaces or nothing at all.

use super::imported_map::{ImportedMap, Properties, Swatch, TILE_NUMBER, TileLayer, short};
use super::{ReadOptions, choose_level};
use crate::format::{Fault, tables::Book};
use crate::level::{Tile, limits::MAP_SIDE};
use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

/// Room for a header and a footer around the largest map.
const MOST_LINES: usize = 2 * MAP_SIDE;

#[derive(Clone, Copy, PartialEq)]
enum Split {
    /// `blanks` tells whether an empty cell at a row's end is a tile, as in a sheet with only the road filled in.
    At {
        mark: char,
        blanks: bool,
    },
    Spaces,
    Symbols,
}

struct Row<'a> {
    line: usize,
    words: Vec<&'a str>,
}

impl Split {
    fn of(lines: &[(usize, &str)]) -> Self {
        let most = |test: &dyn Fn(&str) -> bool| 2 * lines.iter().filter(|line| test(line.1)).count() > lines.len();
        let splits = |mark: char| {
            // A mark that stands between long runs of symbols is itself a tile.
            most(&|line| line.matches(mark).count() * 12 >= line.trim().len().max(1))
        };
        if let Some(mark) = [',', ';', '\t'].into_iter().find(|&mark| splits(mark)) {
            let is_sparse = most(&|line| line.trim_end_matches([mark, ' ']).split(mark).any(str::is_empty));
            return Self::At { mark, blanks: is_sparse };
        }
        let (width, rows) = usual_width(&Self::Spaces.rows(lines));
        if width > 1 && 2 * rows > lines.len() { Self::Spaces } else { Self::Symbols }
    }

    fn rows<'a>(self, lines: &[(usize, &'a str)]) -> Vec<Row<'a>> {
        let rows = lines.iter().map(|&(line, text)| Row { line, words: self.words(text) });
        rows.filter(|row| !row.words.is_empty()).collect()
    }

    fn words(self, line: &str) -> Vec<&str> {
        // Rows are often pasted from source code, with their brackets and quotes.
        fn bare(word: &str) -> &str {
            word.trim_matches(|symbol: char| symbol.is_whitespace() || "[]{}\"'".contains(symbol))
        }
        let mut words: Vec<_> = match self {
            Self::At { mark, .. } => line.split(mark).map(bare).take(MAP_SIDE + 2).collect(),
            Self::Spaces => line.split_whitespace().map(bare).filter(|w| !w.is_empty()).take(MAP_SIDE + 1).collect(),
            Self::Symbols => line.split_inclusive(|_| true).take(MAP_SIDE + 1).collect(),
        };
        while !matches!(self, Self::At { blanks: true, .. }) && words.pop_if(|word| word.is_empty()).is_some() {}
        words
    }
}

/// The width of the most tiles, and the number of rows that have it.
fn usual_width(rows: &[Row]) -> (usize, usize) {
    let mut counts = HashMap::new();
    rows.iter().for_each(|row| *counts.entry(row.words.len()).or_insert(0) += 1);
    counts.into_iter().max_by_key(|&(width, count)| (count, width)).unwrap_or_default()
}

/// A row of symbols in quotes, as a level file or a program has it.
fn unquoted(line: &str) -> &str {
    let inner = line.trim().trim_end_matches(',').strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inner.filter(|inner| !inner.contains('"')).unwrap_or(line)
}

pub fn read(text: &str) -> Result<ImportedMap, Fault> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace("],[", "\n").replace("], [", "\n");
    let lines = (1..).zip(text.lines().map(unquoted)).filter(|(_, line)| !line.trim().is_empty());
    let lines: Vec<_> = lines.take(MOST_LINES + 1).collect();
    if lines.len() > MOST_LINES {
        return Err(format!("the map has more rows than the limit of {MAP_SIDE}").into());
    }
    let split = Split::of(&lines);
    // Spaces around a row are tiles only where more rows line up with them than without.
    let trimmed: Vec<_> = lines.iter().map(|&(number, line)| (number, line.trim_matches(' '))).collect();
    let (rows, trimmed) = (split.rows(&lines), split.rows(&trimmed));
    let rows = if usual_width(&rows).1 > usual_width(&trimmed).1 { rows } else { trimmed };
    of_rows(&rows)
}

pub fn read_workbook(book: &Book, options: &ReadOptions) -> Result<ImportedMap, Fault> {
    let names = match options.level {
        Some(_) => book.sheet_names().into_iter().map(str::to_owned).collect(),
        None => book.sheets_without_tables(),
    };
    let name = names.get(choose_level(&names, options)?).ok_or("every sheet of the workbook holds a table")?;
    let cells = book.grid(name, MOST_LINES)?;
    let is_sparse = 2 * cells.iter().filter(|row| row.words.iter().any(String::is_empty)).count() > cells.len();
    let mut rows: Vec<_> = cells
        .iter()
        .map(|row| Row { line: row.number, words: row.words.iter().map(String::as_str).collect() })
        .collect();
    for row in rows.iter_mut().filter(|_| !is_sparse) {
        while row.words.pop_if(|word| word.is_empty()).is_some() {}
    }
    rows.retain(|row| !row.words.is_empty());
    Ok(of_rows(&rows)?.among(names, options))
}

fn of_rows(rows: &[Row]) -> Result<ImportedMap, Fault> {
    let (grid, skipped) = without_header(rows)?;
    let mut words: Vec<_> = grid.iter().map(|row| row.words.clone()).collect();
    // The rows' own numbers, down the left side.
    let counts_from = |first: usize| words.iter().zip(first..).all(|(row, number)| row[0].parse() == Ok(number));
    if words.len() > 3 && (counts_from(0) || counts_from(1)) {
        words.iter_mut().for_each(|row| _ = row.remove(0));
    }
    let mut map = of_words(&words)?;
    if let Some(first) = skipped.first() {
        map.notes.push(format!("Skipped {} lines around the grid, the first being line {first}.", skipped.len()));
    }
    Ok(map)
}

/// The rows of the grid, and the numbers of the other lines. A row of tiles of another length is a mistake.
fn without_header<'a>(rows: &'a [Row<'a>]) -> Result<(Vec<&'a Row<'a>>, Vec<usize>), Fault> {
    let (width, _) = usual_width(rows);
    let (mut grid, mut others): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row.words.len() == width);
    let below: HashSet<_> = grid.iter().skip(1).flat_map(|row| &row.words).collect();
    let is_title = |row: &Row| {
        let foreign: HashSet<_> = row.words.iter().filter(|word| !below.contains(word)).collect();
        let is_text = |word: &&&str| word.chars().count() > 3 && row.words.last() == Some(&"");
        (foreign.len() > 3 && 2 * foreign.len() > width) || foreign.iter().any(is_text)
    };
    if grid.len() > 2 && is_title(grid[0]) {
        others.insert(0, grid.remove(0));
    }
    let (first, last) = (grid.first().map_or(0, |row| row.line), grid.last().map_or(0, |row| row.line));
    let is_ragged = |row: &&&Row| {
        let known = row.words.iter().filter(|word| below.contains(word)).count();
        let is_comment = row.words[0].starts_with(['#', '/']) && known < row.words.len();
        let is_inside = (first..last).contains(&row.line) && !is_comment;
        row.words.len() != width && (is_inside || (2 * known > width && known + 2 >= row.words.len()))
    };
    match others.iter().find(is_ragged) {
        Some(row) => {
            Err(Fault::on_line(row.line, format!("this row has {} tiles, but others have {width}", row.words.len())))
        }
        None => Ok((grid, others.iter().map(|row| row.line).collect())),
    }
}

/// Takes rows of one length.
pub fn of_words(rows: &[Vec<&str>]) -> Result<ImportedMap, Fault> {
    let width = rows.first().map_or(0, Vec::len);
    if width > MAP_SIDE {
        return Err(format!("the map has more columns than the limit of {MAP_SIDE}").into());
    }
    let mut map = ImportedMap::new(width, rows.len(), &ReadOptions::default())?;
    let words: Vec<_> = rows.iter().flatten().map(|word| symbol(word)).collect();
    let mut symbols = HashMap::<&str, Symbol>::new();
    for (index, word) in words.iter().enumerate() {
        let number = symbols.len() as u32;
        let symbol = symbols.entry(word).or_insert(Symbol { number, count: 0, is_inland: false });
        symbol.count += 1;
        symbol.is_inland |= (1..width - 1).contains(&(index % width)) && (1..rows.len() - 1).contains(&(index / width));
    }
    let mut cells = Vec::with_capacity(words.len());
    for word in &words {
        let describe = || Swatch { key: short(word), label: label(word, &symbols, words.len()), ..Swatch::default() };
        cells.push(map.swatch(0, symbols[&**word].number, describe)?);
    }
    map.layers.push(TileLayer { name: "grid".into(), properties: Properties::default(), cells });
    Ok(map)
}

struct Symbol {
    number: u32,
    count: usize,
    /// Somewhere off the map's edge.
    is_inland: bool,
}

/// Tiled's CSV keeps the bits that flip a tile, which make its number huge or negative.
fn symbol(word: &str) -> Cow<'_, str> {
    match word.parse::<i64>() {
        _ if word.trim().is_empty() => "blank".into(),
        Ok(flipped @ (-0x8000_0000..-0x0800_0000 | 0x1000_0000..=0xffff_ffff)) => {
            (flipped as u32 & TILE_NUMBER).to_string().into()
        }
        _ => word.into(),
    }
}

/// What a symbol is known to stand for. `S` is a spawn where it is rare or ends lanes, and may be sand elsewhere.
fn label(word: &str, symbols: &HashMap<&str, Symbol>, area: usize) -> String {
    const SPAWNS: [&str; 2] = ["S", "s"];
    const GOALS: [&str; 6] = ["E", "e", "G", "g", "F", "f"];
    let Symbol { count, is_inland, .. } = symbols[word];
    let is_our_own = symbols.contains_key("=") || symbols.contains_key("+");
    let is_end = |other_ends: &[&str]| {
        let others = || other_ends.iter().filter_map(|word| symbols.get(word));
        let ends_lanes = others().any(|other| other.count == count || !(is_inland || other.is_inland));
        count <= 4 || (count * 6 <= area && ends_lanes)
    };
    let own = word.parse().ok().and_then(Tile::from_symbol).filter(|_| is_our_own);
    match (own, word) {
        (Some(tile), _) => tile.name().into(),
        _ if SPAWNS.contains(&word) && is_end(&GOALS) => "spawn".into(),
        _ if GOALS.contains(&word) && is_end(&SPAWNS) => "goal".into(),
        (_, "B" | "b" | "X" | "x") if count == 1 => "goal".into(),
        _ if word.chars().count() > 2 && word != "blank" => short(word),
        _ => String::new(),
    }
}

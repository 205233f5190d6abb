//! Finding a table's headings in a sheet, along a row or down a column, and what each stands for.

use super::Table;
use super::conversion::{Conversion, Mapping};
use super::sheet::{Book, Cell, Row, Sheet, Value, check_cells};
use super::text::squeezed;
use super::vocabulary::{IGNORE, Vocabulary};
use super::wave_layout::wave_number;
use crate::format::Fault;
use crate::level::Enemy;
use std::collections::{BTreeMap, HashMap, HashSet};

/// How far down a sheet, in rows that hold something, the header may be.
const DEEPEST_HEADER: usize = 40;
/// How far in from the left, where the headings run down a column.
const WIDEST_MARGIN: usize = 4;
/// Of one that helps to find the header.
const LONGEST_HEADING: usize = 100;
pub const MOST_COLUMNS: usize = 16_384;
/// Few tables lack all of these, and no tower or enemy is named so.
const TELLING: [&str; 7] = ["cost", "damage", "add.damage", "range", "hp", "enemy", "count"];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Field(String),
    /// Of a wave's second or later group, as in `count2`.
    Numbered(String, u32),
    /// How many of this enemy a wave has.
    Enemy(String),
    Ignored,
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Heading {
    pub cell: Cell,
    pub text: String,
    pub role: Role,
    pub conversion: Option<Conversion>,
    /// It has its role by another word for the field, and gives way to a heading that is the field's own name.
    pub is_synonym: bool,
}

impl Heading {
    pub fn field(&self) -> Option<&str> {
        if let Role::Field(field) = &self.role { Some(field) } else { None }
    }

    pub fn is(&self, name: &str) -> bool {
        squeezed(&self.text) == squeezed(name) && (!squeezed(name).is_empty() || self.text == name.trim())
    }
}

/// Where a sheet's headings are.
#[derive(Clone, Copy)]
pub struct Header {
    /// Of a row, or of a column where each of the table's rows runs downward.
    pub index: usize,
    pub is_column: bool,
    pub known: usize,
    is_telling: bool,
}

/// All that gives a heading its meaning.
pub struct Glossary<'a> {
    pub vocabulary: &'static Vocabulary,
    mappings: &'a BTreeMap<String, String>,
    /// Ids by their spellings, for a table of waves.
    pub enemies: HashMap<String, &'a str>,
}

impl<'a> Glossary<'a> {
    pub fn new(table: Table, mappings: &'a BTreeMap<String, String>, enemies: &'a [Enemy]) -> Self {
        let enemies = || enemies.iter().filter(|_| table == Table::Waves);
        let spellings = enemies().map(|it| (&it.name, &*it.id)).chain(enemies().map(|it| (&it.id, &*it.id)));
        let enemies = spellings.map(|(word, id)| (squeezed(word), id)).filter(|(word, _)| !word.is_empty()).collect();
        Self { vocabulary: Vocabulary::of(table), mappings, enemies }
    }

    fn bare(table: Table) -> Self {
        static NONE: BTreeMap<String, String> = BTreeMap::new();
        Self::new(table, &NONE, &[])
    }

    pub fn read(&self, cell: Cell) -> Heading {
        let text = cell.value.text();
        let loosely = || self.mappings.iter().find(|(from, _)| from.trim().eq_ignore_ascii_case(&text)).map(|it| it.1);
        let mapping = self.mappings.get(&text).or_else(loosely).map(|to| Mapping::parse(to));
        let name = mapping.as_ref().map_or(&text, |mapping| &mapping.field);
        let own = self.vocabulary.own_field(name).map(Role::Field);
        let is_synonym = own.is_none() && mapping.is_none();
        let role = match own {
            _ if name == IGNORE => Role::Ignored,
            Some(role) => role,
            None => self.other_role(name).unwrap_or(Role::Unknown),
        };
        Heading { cell, role, conversion: mapping.and_then(|mapping| mapping.conversion), is_synonym, text }
    }

    fn other_role(&self, name: &str) -> Option<Role> {
        let word = squeezed(name);
        let forms =
            ["", "s", "es", "count"].map(|end| word.strip_suffix(end)).into_iter().chain([word.strip_prefix("num")]);
        let enemy = forms.flatten().find_map(|form| self.enemies.get(form)).map(|&id| Role::Enemy(id.to_owned()));
        let numbered = || {
            let number = word.matches(char::is_numeric).collect::<String>().parse().ok()?;
            let field = self.vocabulary.field(&word.replace(char::is_numeric, ""))?;
            let is_of_group = matches!(&*field, "enemy" | "count" | "interval" | "delay" | "route");
            (is_of_group && self.vocabulary.table == Table::Waves).then_some(Role::Numbered(field, number))
        };
        enemy.or_else(|| self.vocabulary.field(name).map(Role::Field)).or_else(numbered)
    }

    fn rate<'c>(&self, cells: impl Iterator<Item = &'c Cell>, index: usize, is_column: bool) -> Header {
        let cells: Vec<_> = cells.take(MOST_COLUMNS).filter(|cell| !cell.value.is_blank()).collect();
        let mut seen = HashSet::new();
        let is_new_word = |cell: &&&Cell| {
            matches!(&cell.value, Value::Text(text) if text.len() <= LONGEST_HEADING && seen.insert(text.clone()))
                && (cell.value.is_word() || !self.mappings.is_empty())
        };
        let mut roles: HashSet<_> =
            cells.iter().filter(is_new_word).map(|&cell| self.read(cell.clone()).role).collect();
        roles.retain(|role| !matches!(role, Role::Unknown | Role::Ignored));
        let has = |field: &str| roles.contains(&Role::Field(field.into()));
        // A row of data may name enemies too, so they count only beside a field.
        let known =
            if roles.iter().all(|role| matches!(role, Role::Enemy(_))) && roles.len() < 2 { 0 } else { roles.len() };
        let is_data = 2 * cells.iter().filter(|cell| !cell.value.is_word()).count() >= cells.len();
        let is_telling = known > 1 && !is_data && (has("wave") || TELLING.into_iter().any(has));
        Header { index, is_column, known, is_telling }
    }

    /// The row that names the most fields, unless it could be a row of data and a column names more.
    pub fn header(&self, sheet: &Sheet) -> Option<Header> {
        let rows = sheet.rows.iter().take(DEEPEST_HEADER).enumerate();
        let rank = |header: &Header| (header.is_telling, header.known);
        let row = rows.rev().map(|(index, row)| self.rate(row.cells.iter(), index, false)).max_by_key(rank)?;
        let column = |index| self.rate(sheet.rows.iter().take(400).filter_map(|row| row.cells.get(index)), index, true);
        let column = (0..WIDEST_MARGIN).rev().filter(|_| !row.is_telling).map(column).max_by_key(rank);
        // Enemies may well be named `armor` and `flying`.
        let is_likelier = |column: &Header| column.is_telling || (row.known < 2 && column.known > 2);
        Some(column.filter(is_likelier).unwrap_or(row)).filter(|header| header.known > 0)
    }
}

/// A row for each column.
pub fn transposed(rows: &[Row]) -> Result<Vec<Row>, Fault> {
    // A title would become a column.
    let rows: Vec<_> = rows.iter().filter(|row| row.filled().nth(1).is_some()).collect();
    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    check_cells(width * rows.len())?;
    Ok((0..width).map(|column| Row { cells: rows.iter().map(|row| row.cell(column)).collect() }).collect())
}

pub fn most_known(sheet: &Sheet) -> usize {
    let known = |table| Glossary::bare(table).header(sheet).map(|header| header.known);
    Table::ALL.into_iter().filter_map(known).max().unwrap_or(0)
}

/// The table that a sheet most looks like, and how well.
pub fn best_table(sheet: &Sheet) -> Option<(Table, usize)> {
    let fit = |table: Table| {
        let glossary = Glossary::bare(table);
        let header = glossary.header(sheet)?;
        let cells: Vec<_> = match header.is_column {
            true => sheet.rows.iter().take(400).map(|row| row.cell(header.index)).collect(),
            false => sheet.rows[header.index].filled().take(MOST_COLUMNS).map(|(_, cell)| cell.clone()).collect(),
        };
        let headings: Vec<_> = cells.into_iter().map(|cell| glossary.read(cell)).collect();
        // A row of a map repeats its words.
        let is_varied = 4 * headings.iter().map(|it| &it.text).collect::<HashSet<_>>().len() >= 3 * headings.len();
        // Several tables have an `hp` and a `speed`, so the columns that a table cannot do without count twice.
        let is_vital = |field: &&str| *field == "wave" || glossary.vocabulary.required.iter().any(|it| it == field);
        let vital = headings.iter().filter_map(Heading::field).filter(is_vital).count();
        // Which enemies have a column is not known here, nor which of them a row is for.
        let is_of_a_wave = |heading: &&Heading| wave_number(&heading.cell.value).is_some();
        let has_wave_columns =
            headings[0].field() == Some("enemy") && headings.iter().filter(is_of_a_wave).count() + 1 == headings.len();
        let is_table =
            header.known > 1 || (table == Table::Waves && (vital > 0 || has_wave_columns) && headings.len() > 1);
        let named = usize::from(squeezed(&sheet.name) == table.name());
        (is_table && is_varied).then_some((table, header.known + vital + 2 * named))
    };
    Table::ALL.into_iter().rev().filter_map(fit).max_by_key(|&(_, fit)| fit)
}

/// The table that a file most looks like, if it has a header at all.
pub fn recognise(book: &Book) -> Option<Table> {
    book.visible_sheets().rev().filter_map(best_table).max_by_key(|&(_, fit)| fit).map(|(table, _)| table)
}

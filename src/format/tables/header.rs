//! Finding a table's header in a sheet, and the field that each heading names.

use super::Table;
use super::columns::{Access, Column, Tabular};
use super::number::Convention;
use super::sheet::{Row, Sheet, Value};
use super::text::squeezed;
use crate::format::{Fault, fault::excerpt};
use crate::level::{Enemy, Group, Tower, Upgrade, Wave, did_you_mean};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::LazyLock;

/// How far down a sheet, in rows that hold something, the header may be.
const DEEPEST_HEADER: usize = 40;
const MOST_COLUMNS: usize = 16_384;
const MOST_ROWS: usize = 150_000;
/// What to rename a column to, to have it skipped.
pub const IGNORE: &str = "ignore";

/// Other words for a field. They count where the table has that field, and no column of the word's own.
const SYNONYMS: [(&str, &str); 12] = [
    ("price", "cost"),
    ("health", "hp"),
    ("hitpoints", "hp"),
    ("reward", "bounty"),
    ("armour", "armor"),
    ("rateoffire", "fire_rate"),
    ("colour", "look.color"),
    ("color", "look.color"),
    ("tower", "id"),
    ("towerid", "id"),
    ("enemy", "id"),
    ("upgrade", "id"),
];

/// Units that a heading may add in brackets. Another, such as `ms`, would change what its numbers mean.
const UNITS: [&str; 13] =
    ["", "s", "sec", "seconds", "tiles", "tiless", "gold", "golds", "hp", "hps", "x", "persecond", "shotss"];

/// A table's column names.
pub struct Vocabulary {
    table: Table,
    pub names: Vec<String>,
    by_spelling: HashMap<String, String>,
}

impl Vocabulary {
    pub fn of(table: Table) -> &'static Self {
        static ALL: LazyLock<[Vocabulary; 4]> = LazyLock::new(|| Table::ALL.map(Vocabulary::new));
        &ALL[table as usize]
    }

    fn new(table: Table) -> Self {
        fn names<R: Tabular>(keys: &[&str]) -> Vec<String> {
            keys.iter().map(|&key| key.to_owned()).chain(R::columns().into_iter().map(|column| column.name)).collect()
        }
        let names = match table {
            Table::Towers => names::<Tower>(&["id"]),
            Table::Upgrades => names::<Upgrade>(&["tower", "id"]),
            Table::Enemies => names::<Enemy>(&["id"]),
            Table::Waves => [names::<Group>(&["wave"]), names::<Wave>(&[])].concat(),
        };
        let mut by_spelling = HashMap::new();
        // Later spellings win: synonyms, then `damage` for `add.damage` and `stats.damage` for `damage`, then the names.
        let synonyms = SYNONYMS.iter().filter(|(_, name)| names.iter().any(|known| known == name));
        by_spelling.extend(synonyms.map(|&(word, name)| (word.to_owned(), name.to_owned())));
        for name in &names {
            by_spelling
                .insert(name.strip_prefix("add.").map_or(format!("stats{}", squeezed(name)), squeezed), name.clone());
        }
        by_spelling.extend(names.iter().map(|name| (squeezed(name), name.clone())));
        Self { table, names, by_spelling }
    }

    fn field(&self, heading: &str) -> Option<String> {
        let (stem, unit) = heading.split_once(['(', '[']).unwrap_or((heading, ""));
        let open =
            (self.table == Table::Enemies).then(|| Enemy::open_column(heading)).flatten().map(|column| column.name);
        let known = self.by_spelling.get(&squeezed(stem)).filter(|_| UNITS.contains(&squeezed(unit).as_str())).cloned();
        // After a dot the user's own word is taken letter for letter.
        if heading.starts_with("takes") && heading.contains('.') { open.or(known) } else { known.or(open) }
    }

    /// Each heading, and the field that it gives or [`IGNORE`].
    pub fn headings(&self, sheet: &Sheet, renames: &BTreeMap<String, String>) -> Vec<(String, Option<String>)> {
        let cells = self.header(sheet, renames).into_iter().flat_map(|(at, _)| &sheet.rows[at].cells);
        let read = |heading: String| {
            let name = renamed(&heading, renames);
            let field = if name == IGNORE { Some(IGNORE.into()) } else { self.field(name) };
            (heading, field)
        };
        cells.take(MOST_COLUMNS).filter(|cell| !cell.is_blank()).map(Value::text).map(read).collect()
    }

    /// The row that names the most fields, and how many.
    pub fn header(&self, sheet: &Sheet, renames: &BTreeMap<String, String>) -> Option<(usize, usize)> {
        let known = |row: &Row| {
            let headings = row.cells.iter().take(MOST_COLUMNS).map(Value::text);
            headings.filter_map(|heading| self.field(renamed(&heading, renames))).collect::<HashSet<_>>().len()
        };
        let rows = sheet.rows.iter().take(DEEPEST_HEADER).map(known).enumerate();
        rows.rev().max_by_key(|&(_, known)| known).filter(|&(_, known)| known > 0)
    }
}

fn renamed<'a>(heading: &'a str, renames: &'a BTreeMap<String, String>) -> &'a str {
    let loosely = || renames.iter().find(|(from, _)| from.trim().eq_ignore_ascii_case(heading)).map(|(_, to)| to);
    renames.get(heading).or_else(loosely).map_or(heading, String::as_str)
}

pub fn most_known(sheet: &Sheet) -> usize {
    let known = |table| Vocabulary::of(table).header(sheet, &BTreeMap::new());
    Table::ALL.into_iter().filter_map(known).map(|(_, known)| known).max().unwrap_or(0)
}

/// A second line of the header has no id and no number.
fn holds_units(row: &Row, first_column: usize) -> bool {
    let has_digit = |cell: &Value| cell.text().contains(|symbol: char| symbol.is_ascii_digit());
    squeezed(&row.cell(first_column).text()).is_empty() && !row.cells.iter().any(has_digit)
}

/// A sheet with its header understood.
pub struct Headed<'a> {
    header: &'a Row,
    pub rows: Vec<&'a Row>,
    /// Each field's column.
    fields: HashMap<String, usize>,
    /// The columns whose heading has a `%`.
    in_percent: HashSet<usize>,
    convention: Convention,
}

/// A field and its column.
pub type Bound<R> = (usize, Column<R>);

impl<'a> Headed<'a> {
    /// An unknown heading is skipped with a note, unless it is so near a field that it must be a slip.
    pub fn new(
        sheet: &'a Sheet,
        table: Table,
        renames: &BTreeMap<String, String>,
        notes: &mut Vec<String>,
    ) -> Result<Self, Fault> {
        let vocabulary = Vocabulary::of(table);
        let (at, _) = vocabulary.header(sheet, renames).ok_or_else(|| {
            format!(
                "no row names the columns of a table of {}, such as {}",
                table.name(),
                vocabulary.names[..4].join(", ")
            )
        })?;
        let (header, mut fields) = (&sheet.rows[at], HashMap::new());
        if header.cells.len() > MOST_COLUMNS {
            return Err(format!("the table has more columns than the limit of {MOST_COLUMNS}").into());
        } else if sheet.rows.len() > MOST_ROWS {
            return Err(format!("the table has more rows than the limit of {MOST_ROWS}").into());
        }
        for (column, cell) in header.cells.iter().enumerate().filter(|(_, cell)| !cell.is_blank()) {
            let text = cell.text();
            let (heading, shown) = (renamed(&text, renames), excerpt(&text));
            if let Some(field) = vocabulary.field(heading) {
                if fields.insert(field.clone(), column).is_some() {
                    return Err(header.fault(column, &format!("a second column gives `{}`", excerpt(&field))));
                }
            } else if heading != IGNORE {
                let stem = heading.split(['(', '[']).next().unwrap_or_default().trim().replace(' ', "_");
                let hint = did_you_mean(&stem, vocabulary.names.iter().map(|name| name.trim_start_matches("add.")));
                if !hint.is_empty()
                    && !matches!(squeezed(&stem).as_str(), "note" | "notes" | "role" | "type" | "dps" | "xp")
                {
                    return Err(header.fault(column, &format!("unknown column `{}`{hint}", excerpt(heading))));
                }
                notes.push(format!("Skipped the unknown column `{shown}`."));
            }
        }
        // Long sheets repeat their header on each page.
        let mut rows: Vec<_> = sheet.rows[at + 1..].iter().filter(|row| row.cells != header.cells).collect();
        if rows.first().is_some_and(|row| holds_units(row, fields.values().copied().min().unwrap_or(0))) {
            notes.push(format!(
                "Skipped row {}, which looks like units. They are not converted.",
                rows.remove(0).number
            ));
        }
        for row in &rows {
            let stray = row.cells.iter().enumerate().skip(header.cells.len()).find(|(_, cell)| !cell.is_blank());
            if let Some((column, cell)) = stray.filter(|_| sheet.delimiter.is_some()) {
                let cause = format!(
                    "`{}` is under no heading; a cell that holds the delimiter needs quotes",
                    excerpt(&cell.text())
                );
                return Err(row.fault(column, &cause));
            }
        }
        let is_in_percent = |(field, &column): (&String, &usize)| {
            (!field.contains('%') && header.cell(column).text().contains('%')).then_some(column)
        };
        let in_percent = fields.iter().filter_map(is_in_percent).collect();
        Ok(Self { header, rows, fields, in_percent, convention: Convention::default() }
            .with_convention(table, sheet.delimiter))
    }

    fn with_convention(mut self, table: Table, delimiter: Option<u8>) -> Self {
        fn numeric<R: Tabular>(sheet: &Headed) -> Vec<usize> {
            let bound = sheet.bind::<R>().into_iter();
            bound.filter(|(_, column)| matches!(column.access, Access::Number { .. })).map(|(at, _)| at).collect()
        }
        let mut columns = match table {
            Table::Towers => numeric::<Tower>(&self),
            Table::Upgrades => numeric::<Upgrade>(&self),
            Table::Enemies => numeric::<Enemy>(&self),
            Table::Waves => [numeric::<Wave>(&self), numeric::<Group>(&self)].concat(),
        };
        columns.sort_unstable();
        let cells = self.rows.iter().flat_map(|row| columns.iter().map_while(|&column| row.cells.get(column)));
        let texts = cells.filter_map(|cell| if let Value::Text(text) = cell { Some(text.as_str()) } else { None });
        self.convention = Convention::of(texts, delimiter);
        self
    }

    pub fn column(&self, field: &str) -> Option<usize> {
        self.fields.get(field).copied()
    }

    pub fn missing(&self, field: &str) -> Fault {
        Fault::on_line(self.header.line, format!("the table has no `{field}` column"))
    }

    /// The fields of this kind of row that the sheet gives, from left to right.
    pub fn bind<R: Tabular>(&self) -> Vec<Bound<R>> {
        let mut columns: HashMap<_, _> = R::columns().into_iter().map(|column| (column.name.clone(), column)).collect();
        let bind = |(name, &at): (&String, &usize)| Some((at, columns.remove(name).or_else(|| R::open_column(name))?));
        let mut bound: Vec<_> = self.fields.iter().filter_map(bind).collect();
        bound.sort_by_key(|(at, _)| *at);
        bound
    }

    /// Copies one cell into a row. A blank sets the default, or changes nothing where there is no default.
    pub fn fill<R: Tabular>(&self, target: &mut R, row: &Row, (at, column): &Bound<R>) -> Result<(), Fault> {
        let fault = |cause: String| row.fault(*at, &format!("{}: {cause}", excerpt(&column.name)));
        let (bounds, set) = match &column.access {
            Access::Text { set, .. } => return set(target, &row.cell(*at).text()).map_err(fault),
            Access::Number { bounds, set, .. } => (bounds, set),
        };
        let in_percent = self.in_percent.contains(at);
        let value = match row.cell(*at) {
            Value::Text(text) if matches!(text.trim(), "" | "-" | "–" | "—") => None,
            Value::Text(text) => {
                Some(self.convention.read(text, bounds.whole, if in_percent { -2 } else { 0 }).map_err(fault)?)
            }
            // A workbook holds 40% as 0.4, whatever its heading says.
            &Value::Number(number) if number > 1.0 && in_percent => Some(number / 100.0),
            // A formula's result can be a hair off the whole number that the sheet shows.
            &Value::Number(number) if (number - number.round()).abs() < 1e-9 => Some(number.round()),
            &Value::Number(number) => Some(number),
        };
        value.map_or(Ok(()), |value| bounds.check(value)).map_err(fault)?;
        if value.is_some() || !R::REQUIRED.contains(&column.name.as_str()) {
            set(target, value);
        }
        Ok(())
    }
}

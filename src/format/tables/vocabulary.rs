//! Finding a table's header in a sheet, and the field that each heading names.

use super::Table;
use super::columns;
use super::sheet::{Row, Sheet, Value};
use super::text::squeezed;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::LazyLock;

/// How far down a sheet, in rows that hold something, the header may be.
const DEEPEST_HEADER: usize = 40;
pub const MOST_COLUMNS: usize = 16_384;
/// What to rename a column to, to have it skipped.
pub const IGNORE: &str = "ignore";

/// Other words for a field. They count where the table has that field, and no column of the word's own.
const SYNONYMS: [(&str, &str); 16] = [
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
    ("ability", "id"),
    ("ally", "id"),
    ("effect", "id"),
    ("skill", "id"),
];

/// Units that a heading may add in brackets. Another, such as `ms`, would change what its numbers mean.
const UNITS: [&str; 13] =
    ["", "s", "sec", "seconds", "tiles", "tiless", "gold", "golds", "hp", "hps", "x", "persecond", "shotss"];

/// A table's column names.
pub struct Vocabulary {
    table: Table,
    pub names: Vec<String>,
    /// Those that format version 1 has.
    pub first_names: Vec<String>,
    /// Those that a new row cannot do without.
    pub required: Vec<String>,
    by_spelling: HashMap<String, String>,
}

impl Vocabulary {
    pub fn of(table: Table) -> &'static Self {
        static ALL: LazyLock<[Vocabulary; Table::ALL.len()]> = LazyLock::new(|| Table::ALL.map(Vocabulary::new));
        &ALL[table as usize]
    }

    fn new(table: Table) -> Self {
        let usual = || table.record_types().iter().flat_map(|row_type| columns::usual(row_type));
        let names: Vec<_> = table.keys().iter().map(|&key| key.to_owned()).chain(usual().map(|it| it.name)).collect();
        let later: HashSet<_> = usual().filter(|column| column.since() > 1).map(|column| column.name).collect();
        let first_names = names.iter().filter(|name| !later.contains(*name)).cloned().collect();
        let required = usual().filter(|column| column.is_required()).map(|column| column.name).collect();
        let mut by_spelling = HashMap::new();
        // Later spellings win: synonyms, then `damage` for `add.damage` and `stats.damage` for `damage`, then the names.
        let synonyms = SYNONYMS.iter().filter(|(_, name)| names.iter().any(|known| known == name));
        by_spelling.extend(synonyms.map(|&(word, name)| (word.to_owned(), name.to_owned())));
        for name in &names {
            by_spelling.insert(
                name.strip_prefix("add.")
                    .filter(|_| table == Table::Upgrades)
                    .map_or(format!("stats{}", squeezed(name)), squeezed),
                name.clone(),
            );
        }
        by_spelling.extend(names.iter().map(|name| (squeezed(name), name.clone())));
        Self { table, names, first_names, required, by_spelling }
    }

    pub fn field(&self, heading: &str) -> Option<String> {
        let (stem, unit) = heading.split_once(['(', '[']).unwrap_or((heading, ""));
        let open = self.table.record_types().iter().find_map(|it| columns::open(it, heading)).map(|column| column.name);
        let known = self.by_spelling.get(&squeezed(stem)).filter(|_| UNITS.contains(&squeezed(unit).as_str())).cloned();
        // After a dot the user's own word is taken letter for letter.
        if open.as_deref() == Some(heading) { open } else { known.or(open) }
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

pub fn renamed<'a>(heading: &'a str, renames: &'a BTreeMap<String, String>) -> &'a str {
    let loosely = || renames.iter().find(|(from, _)| from.trim().eq_ignore_ascii_case(heading)).map(|(_, to)| to);
    renames.get(heading).or_else(loosely).map_or(heading, String::as_str)
}

pub fn most_known(sheet: &Sheet) -> usize {
    let known = |table| Vocabulary::of(table).header(sheet, &BTreeMap::new());
    Table::ALL.into_iter().filter_map(known).map(|(_, known)| known).max().unwrap_or(0)
}

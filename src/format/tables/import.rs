//! A sheet's rows, merged into a level.

use super::header::{Glossary, Heading, Role};
use super::plain::PlainTable;
use super::sheet::{Book, Row};
use super::text::squeezed;
use super::vocabulary::{IGNORE, LEVEL};
use super::{Table, columns, layout, tower_levels, waves};
use crate::format::{Fault, fault::excerpt};
use crate::level::fields::{Declared, Record, Slot};
use crate::level::{Level, Preset, Tower, Upgrade, check, did_you_mean, limits};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashSet};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Choices {
    /// Of a workbook. Otherwise it is the one named after the table, or the one that looks most like it.
    pub sheet: Option<String>,
    /// Removes the rows that the sheet does not list.
    pub replace: bool,
    /// From a heading to a [`Mapping`](super::Mapping), or to `ignore`.
    pub columns: BTreeMap<String, String>,
    /// Reads only the rows that have each of these values under its heading.
    pub only: Vec<(String, String)>,
    /// Unknown columns become custom fields.
    pub keep_unknown: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Imported {
    pub level: Level,
    /// Ids, or the numbers of waves.
    pub added: Vec<String>,
    pub changed: Vec<String>,
    pub removed: Vec<String>,
    pub notes: Vec<String>,
}

impl Imported {
    /// `Added 2: frost, sniper.` and the like, or that nothing changed.
    pub fn summary(&self) -> Vec<String> {
        let sentence = |(verb, ids): (&str, &Vec<String>)| {
            let shown: Vec<_> = ids.iter().take(12).map(|id| excerpt(id)).collect();
            let end = if ids.len() > shown.len() { " and more." } else { "." };
            (!ids.is_empty()).then(|| format!("{verb} {}: {}{end}", ids.len(), shown.join(", ")))
        };
        let lists = [("Added", &self.added), ("Changed", &self.changed), ("Removed", &self.removed)];
        let sentences: Vec<_> = lists.into_iter().filter_map(sentence).collect();
        if sentences.is_empty() { vec!["No row changed.".into()] } else { sentences }
    }
}

/// One of a sheet's columns, for choosing what to do with it.
pub struct SheetColumn {
    pub heading: String,
    /// A field, `ignore`, or the count of an enemy. `None` if it is unknown.
    pub read_as: Option<String>,
    pub is_numeric: bool,
    /// The first of its different values.
    pub values: Vec<String>,
}

/// The first columns of the sheet that would be read, even if its import would fail.
pub fn sheet_columns(book: &Book, table: Table, preset: &Preset, choices: &Choices) -> Vec<SheetColumn> {
    let glossary = Glossary::new(table, &choices.columns, &preset.enemies);
    let plain = layout::choose_sheet(book, &glossary, choices).and_then(|sheet| layout::headed(sheet, &glossary));
    let Ok(mut plain) = plain else { return Vec::new() };
    tower_levels::recognise(&mut plain);
    let numeric = plain.numeric_columns();
    let column = |(at, heading): (usize, &Heading)| {
        let read_as = match &heading.role {
            Role::Field(field) => {
                Some(field.clone()).filter(|field| plain.column(field) == Some(at) || !heading.is_synonym)
            }
            Role::Numbered(field, number) => Some(format!("{field} {number}")),
            Role::Enemy(id) => Some(format!("count of {id}")),
            Role::Ignored => Some(IGNORE.into()),
            Role::Unknown => None,
        };
        let is_numeric = numeric.contains(&at) && heading.field().is_some_and(|field| field != "wave");
        SheetColumn { heading: heading.text.clone(), read_as, is_numeric, values: plain.values(at) }
    };
    plain.headings.iter().enumerate().filter(|(_, heading)| !heading.text.is_empty()).take(200).map(column).collect()
}

pub fn import(book: &Book, table: Table, original: &Level, choices: &Choices) -> Result<Imported, Fault> {
    let mut sheet = layout::plain_table(book, table, &original.preset, choices)?;
    let mut result = Imported { notes: std::mem::take(&mut sheet.notes), ..Imported::default() };
    let (sheet, mut level) = (&sheet, original.clone());
    refuse_if_empty(sheet, original)?;
    let (rows, preset): (Vec<_>, _) = (sheet.rows.iter().collect(), &mut level.preset);
    let mut merge = Merge { sheet, replace: choices.replace, result: &mut result };
    match table {
        Table::Towers => merge.towers(&mut preset.towers),
        Table::Upgrades => merge.upgrades(preset),
        Table::Enemies => merge.rows(&mut preset.enemies, limits::ENEMIES, &rows, ""),
        Table::Abilities => merge.rows(&mut preset.abilities, limits::ABILITIES, &rows, ""),
        Table::Allies => merge.rows(&mut preset.allies, limits::ALLIES, &rows, ""),
        Table::Effects => merge.rows(&mut preset.effects, limits::EFFECTS, &rows, ""),
        Table::Skills => merge.rows(&mut preset.skills, limits::SKILLS, &rows, ""),
        Table::Waves => waves::merge(&mut level, sheet, choices.replace, &mut result),
    }?;
    if level != *original {
        result.notes.splice(..0, sheet.notes_on_units(level.tiles.width().max(level.tiles.height())));
    }
    result.notes.truncate(50);
    match check::invalid(&level).first() {
        Some(problem) => Err(problem.to_string().into()),
        None => Ok(Imported { level, ..result }),
    }
}

/// An import that brings in nothing is a mistake, and could only remove rows. An empty table of ours is not.
fn refuse_if_empty(sheet: &PlainTable, level: &Level) -> Result<(), Fault> {
    let is_key = |at: usize, field: &str| {
        sheet.table.keys().contains(&field) || field == LEVEL || sheet.key_column() == Some(at)
    };
    let fields =
        sheet.headings.iter().enumerate().filter(|&(at, it)| it.field().is_some_and(|field| !is_key(at, field)));
    let columns: Vec<_> = fields.map(|(at, _)| at).collect();
    let has_value = |row: &Row| columns.iter().any(|&at| !row.value(at).is_blank());
    // A row of an export has a value in many columns, whatever its name.
    let is_data = |row: &Row| has_value(row) && (!row.is_remark() || columns.len() == 1 || row.filled().count() > 4);
    let is_empty_anyway = || super::write(level, sheet.table, b',').is_ok_and(|text| text.lines().count() < 2);
    if sheet.rows.iter().any(is_data) || (sheet.rows.is_empty() && !columns.is_empty() && is_empty_anyway()) {
        return Ok(());
    }
    let cause = match (sheet.table, unknown_headings(sheet)) {
        (_, unknown) if unknown.is_empty() || !columns.is_empty() => "no row under its headings has a value".into(),
        (Table::Waves, unknown) => {
            format!("no field, and no enemy of the level, is named {unknown}; import the enemies first")
        }
        (_, unknown) => format!("no field is named {unknown}; say what they are with --column HEADING=FIELD"),
    };
    Err(format!("the sheet brings in nothing, since {cause}").into())
}

fn unknown_headings(sheet: &PlainTable) -> String {
    let unknown = sheet.headings.iter().filter(|heading| heading.role == Role::Unknown && !heading.text.is_empty());
    unknown.take(8).map(|heading| format!("`{}`", excerpt(&heading.text))).collect::<Vec<_>>().join(", ")
}

fn id(row: &impl Record) -> &str {
    row.text("id")
}

/// The row with this id. Failing that, sheets often have `Archer` for `archer`, or the row's name.
pub(super) fn find(rows: &[impl Record], word: &str) -> Option<usize> {
    let loosely = |field| rows.iter().position(|row| !word.is_empty() && row.text(field).eq_ignore_ascii_case(word));
    rows.iter().position(|row| id(row) == word).or_else(|| loosely("id")).or_else(|| loosely("name"))
}

/// The column that says which row it is.
pub(super) struct Key {
    pub column: usize,
    holds: KeyKind,
}

enum KeyKind {
    Ids,
    Names,
    /// Under a heading such as `Tower`.
    Either,
}

impl Key {
    pub fn of(sheet: &PlainTable) -> Result<Self, Fault> {
        let column = sheet.key_column().ok_or_else(|| sheet.missing("id"))?;
        let holds = match &sheet.headings[column] {
            heading if heading.field() == Some("name") => KeyKind::Names,
            heading if heading.is_synonym && !squeezed(&heading.text).ends_with("id") => KeyKind::Either,
            _ => KeyKind::Ids,
        };
        Ok(Self { column, holds })
    }

    fn new_id(&self, word: &str) -> String {
        match self.holds {
            KeyKind::Names => word.to_lowercase().replace([' ', '.', '='], "_"),
            KeyKind::Ids | KeyKind::Either => word.to_owned(),
        }
    }

    /// An id never stands for the row that merely has it as its name.
    pub fn find(&self, rows: &[impl Record], word: &str) -> Option<usize> {
        let named =
            |test: &dyn Fn(&str) -> bool| rows.iter().position(|row| !word.is_empty() && test(row.text("name")));
        let wanted = self.new_id(word);
        let by_id = || {
            rows.iter()
                .position(|row| id(row) == word)
                .or_else(|| rows.iter().position(|row| id(row).eq_ignore_ascii_case(&wanted)))
        };
        match self.holds {
            KeyKind::Ids => by_id(),
            KeyKind::Names => named(&|name| name.eq_ignore_ascii_case(word)).or_else(by_id),
            KeyKind::Either => by_id().or_else(|| named(&|name| name == word)),
        }
    }
}

struct Merge<'a> {
    sheet: &'a PlainTable,
    replace: bool,
    result: &'a mut Imported,
}

impl Merge<'_> {
    fn towers(&mut self, towers: &mut Vec<Tower>) -> Result<(), Fault> {
        let sheet = self.sheet;
        let Some(level) = sheet.column(LEVEL) else {
            return self.rows(towers, limits::TOWERS, &Vec::from_iter(&sheet.rows), "");
        };
        let rows = tower_levels::rows_by_tower(sheet, Key::of(sheet)?.column, level)?;
        self.rows(towers, limits::TOWERS, &rows.iter().map(|levels| levels[0]).collect::<Vec<_>>(), "")?;
        tower_levels::add_upgrades(towers, sheet, &rows, self.replace, self.result)
    }

    fn upgrades(&mut self, preset: &mut Preset) -> Result<(), Fault> {
        let Preset { towers, allies, .. } = preset;
        let column = self.sheet.column("tower").ok_or_else(|| self.sheet.missing("tower"))?;
        let (mut rows_by_tower, mut tower) = (vec![Vec::new(); towers.len() + allies.len()], None);
        for row in &self.sheet.rows {
            let word = row.word(column)?;
            let ally = find(allies, &word);
            let owner = find(towers, &word).filter(|_| ally.is_none_or(|ally| allies[ally].id != word));
            // A blank repeats the cell above, as under merged cells.
            match owner.or(ally.map(|ally| towers.len() + ally)).or(tower.filter(|_| word.is_empty())) {
                Some(index) => rows_by_tower[*tower.insert(index)].push(row),
                None if row.is_remark() => self.result.notes.push(row.skipped()),
                None => {
                    let hint = did_you_mean(&word, towers.iter().map(id).chain(allies.iter().map(id)));
                    return Err(row.fault(column, &format!("the level has no tower `{}`{hint}", excerpt(&word))));
                }
            }
        }
        let of_towers = towers.iter_mut().map(|tower| (&tower.id, &mut tower.upgrades));
        let mut both = of_towers.chain(allies.iter_mut().map(|ally| (&ally.id, &mut ally.upgrades))).zip(rows_by_tower);
        both.try_for_each(|((owner, upgrades), rows)| {
            self.rows(upgrades, limits::UPGRADES, &rows, &format!("{owner}."))
        })
    }

    fn rows<R: Declared>(
        &mut self,
        existing: &mut Vec<R>,
        most: usize,
        rows: &[&Row],
        prefix: &str,
    ) -> Result<(), Fault> {
        let (sheet, bound, usual) = (self.sheet, self.sheet.bind(R::TYPE), columns::usual(R::TYPE));
        let worded = usual.iter().rfind(|column| column.is_always_worded()).and_then(|it| sheet.column(&it.name));
        let key = Key::of(sheet)?;
        let listed: HashSet<_> = rows.iter().map(|row| row.value(key.column).text()).collect();
        let mut merged = Vec::<R>::new();
        for row in rows {
            let word = row.word(key.column)?;
            let is_meant = |&index: &usize| id(&existing[index]) == word || !listed.contains(id(&existing[index]));
            let before = key.find(existing, &word).filter(is_meant).map(|index| &existing[index]);
            // A row of ours that is named `total` has every column filled in.
            if before.is_none()
                && row.is_remark()
                && worded.is_none_or(|at| row.value(at).is_blank() || row.filled().count() == 1)
            {
                self.result.notes.push(row.skipped());
                continue;
            }
            let mut new = before.cloned().map_or_else(|| self.new_row(row, &key, &usual), Ok)?;
            if merged.iter().any(|other| id(other) == id(&new)) {
                let advice = "if the sheet holds several versions, pick one with --where HEADING=VALUE";
                return Err(row.fault(key.column, &format!("the id `{}` is repeated; {advice}", excerpt(&word))));
            } else if merged.len() == most {
                return Err(row.fault(key.column, &format!("there are more rows than the limit of {most}")));
            }
            let is_given = |(at, _): &&(usize, _)| *at != key.column || before.is_none();
            bound.iter().filter(is_given).try_for_each(|column| sheet.fill(&mut new, row, column))?;
            match before {
                None => self.result.added.push(format!("{prefix}{}", id(&new))),
                Some(before) if *before != new => self.result.changed.push(format!("{prefix}{}", id(&new))),
                Some(_) => {}
            }
            merged.push(new);
        }
        self.put_back(existing, merged, prefix);
        Ok(())
    }

    fn new_row<R: Declared>(&self, row: &Row, key: &Key, usual: &[columns::Column]) -> Result<R, Fault> {
        let new_id = key.new_id(&row.value(key.column).text());
        check::check_id(&new_id).map_err(|cause| row.fault(key.column, &excerpt(&cause)))?;
        let is_given = |field: &str| self.sheet.column(field).is_some_and(|at| !row.value(at).is_blank());
        // A sheet that leaves out the price of an upgrade has more likely lost it than means it to be free.
        let is_bought = R::TYPE.name == Upgrade::TYPE.name && !is_given("kills");
        let mut needed = usual.iter().filter(|it| it.is_required() || (is_bought && it.name == "cost"));
        if let Some(lacking) = needed.find(|column| !is_given(&column.name)) {
            let cause = format!("`{}` is new, so it needs a value for `{}`", excerpt(&new_id), lacking.name);
            let unknown = unknown_headings(self.sheet);
            let is_lost = self.sheet.column(&lacking.name).is_none() && !unknown.is_empty();
            let advice = format!(
                ", and no column gives one. Unknown are {unknown}; name one with --column HEADING={}",
                lacking.name
            );
            return Err(row.fault(key.column, &(cause + if is_lost { &advice } else { "" })));
        }
        let mut new = R::default();
        if let Slot::Text(text) = new.get_mut("id") {
            *text = new_id;
        }
        Ok(new)
    }

    /// A sheet that lists every row gives their order too.
    fn put_back<R: Declared>(&mut self, existing: &mut Vec<R>, merged: Vec<R>, prefix: &str) {
        let unlisted: Vec<_> = existing.iter().filter(|&old| merged.iter().all(|new| id(new) != id(old))).collect();
        if self.replace || unlisted.is_empty() {
            self.result.removed.extend(unlisted.iter().map(|&old| format!("{prefix}{}", id(old))));
            *existing = merged;
            return;
        }
        for new in merged {
            match existing.iter_mut().find(|old| id(*old) == id(&new)) {
                Some(old) => *old = new,
                None => existing.push(new),
            }
        }
    }
}

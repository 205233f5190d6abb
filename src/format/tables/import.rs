//! A sheet's rows, merged into a level.

use super::columns;
use super::headed::Headed;
use super::sheet::{Book, Row, Sheet};
use super::vocabulary::Vocabulary;
use super::{Table, text::squeezed, waves};
use crate::format::{Fault, fault::excerpt};
use crate::level::fields::Declared;
use crate::level::{Ability, Ally, Effect, Enemy, Level, Preset, Skill, Tower, Upgrade, check, did_you_mean, limits};
use std::collections::{BTreeMap, HashSet};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choices {
    /// Of a workbook. Otherwise it is the one named after the table, or the one that looks most like it.
    pub sheet: Option<String>,
    /// Removes the rows that the sheet does not list.
    pub replace: bool,
    /// From a heading to a field's name, or to `ignore`.
    pub columns: BTreeMap<String, String>,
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

/// The table that a file most looks like, if it has a header at all.
pub fn recognise(book: &Book) -> Option<Table> {
    let known = |table| {
        let vocabulary = Vocabulary::of(table);
        // Several tables have an `hp` and a `speed`, so the columns that a table cannot do without count twice.
        let fit = |sheet: &Sheet| {
            vocabulary.header(sheet, &BTreeMap::new()).filter(|&(_, known)| known > 1).map(|(_, known)| {
                let fields = vocabulary.headings(sheet, &BTreeMap::new()).into_iter().filter_map(|(_, field)| field);
                known + fields.filter(|field| vocabulary.required.contains(field)).count()
            })
        };
        Some((table, book.sheets.iter().filter_map(fit).max()?))
    };
    Table::ALL.into_iter().rev().filter_map(known).max_by_key(|&(_, known)| known).map(|(table, _)| table)
}

/// Each heading, and the field that it would be read as.
pub fn headings(book: &Book, table: Table, choices: &Choices) -> Vec<(String, Option<String>)> {
    let sheet = choose_sheet(book, table, choices);
    sheet.map(|sheet| Vocabulary::of(table).headings(sheet, &choices.columns)).unwrap_or_default()
}

pub fn import(book: &Book, table: Table, level: &Level, choices: &Choices) -> Result<Imported, Fault> {
    let mut result = Imported::default();
    let sheet = choose_sheet(book, table, choices)?;
    if book.sheets.len() > 1 && choices.sheet.is_none() {
        result.notes.push(format!("Read the sheet `{}`.", excerpt(&sheet.name)));
    }
    let sheet = &Headed::new(sheet, table, &level.preset, &choices.columns, &mut result.notes)?;
    let mut level = level.clone();
    let mut merge = Merge { sheet, replace: choices.replace, result: &mut result };
    match table {
        Table::Towers => merge.rows(&mut level.preset.towers, &sheet.rows, "")?,
        Table::Upgrades => merge.upgrades(&mut level.preset)?,
        Table::Enemies => merge.rows(&mut level.preset.enemies, &sheet.rows, "")?,
        Table::Abilities => merge.rows(&mut level.preset.abilities, &sheet.rows, "")?,
        Table::Allies => merge.rows(&mut level.preset.allies, &sheet.rows, "")?,
        Table::Effects => merge.rows(&mut level.preset.effects, &sheet.rows, "")?,
        Table::Skills => merge.rows(&mut level.preset.skills, &sheet.rows, "")?,
        Table::Waves => waves::merge(&mut level, sheet, choices.replace, &mut result)?,
    }
    result.notes.truncate(50);
    match check::invalid(&level).first() {
        Some(problem) => Err(problem.to_string().into()),
        None => Ok(Imported { level, ..result }),
    }
}

fn choose_sheet<'a>(book: &'a Book, table: Table, choices: &Choices) -> Result<&'a Sheet, Fault> {
    if let Some(name) = &choices.sheet {
        let names = book.sheet_names();
        let unknown = || {
            format!("there is no sheet `{name}` among [{}]{}", excerpt(&names.join(", ")), did_you_mean(name, &names))
        };
        return Ok(book.sheets.iter().find(|sheet| sheet.name.eq_ignore_ascii_case(name)).ok_or_else(unknown)?);
    }
    let vocabulary = Vocabulary::of(table);
    let fit = |sheet: &&Sheet| {
        let known = vocabulary.header(sheet, &choices.columns).map(|(_, known)| known);
        (known.is_some() && squeezed(&sheet.name) == table.name(), known)
    };
    Ok(book.sheets.iter().rev().max_by_key(fit).ok_or("the file is empty")?)
}

pub(super) trait Named: Declared {
    const MOST: usize;

    fn id(&self) -> &str;
    fn name(&self) -> &str;
    fn with_id(id: String) -> Self;
}

macro_rules! named {
    ($($row:ty: $most:expr),*) => {$(
        impl Named for $row {
            const MOST: usize = $most;

            fn id(&self) -> &str {
                &self.id
            }

            fn name(&self) -> &str {
                &self.name
            }

            fn with_id(id: String) -> Self {
                Self { id, ..Self::default() }
            }
        }
    )*};
}

named!(Tower: limits::TOWERS, Upgrade: limits::UPGRADES, Enemy: limits::ENEMIES, Ability: limits::ABILITIES);
named!(Ally: limits::ALLIES, Effect: limits::EFFECTS, Skill: limits::SKILLS);

/// The row with this id. Failing that, sheets often have `Archer` for `archer`, or the row's name.
pub(super) fn find<R: Named>(rows: &[R], word: &str) -> Option<usize> {
    let loosely = |row: &R| row.id().eq_ignore_ascii_case(word) || row.name().eq_ignore_ascii_case(word);
    rows.iter().position(|row| row.id() == word).or_else(|| rows.iter().position(loosely).filter(|_| !word.is_empty()))
}

/// A total, a section's title or a footnote.
pub(super) fn is_remark(row: &Row) -> bool {
    let mut filled = row.cells.iter().filter(|cell| !cell.is_blank());
    let first = filled.next().map(|cell| cell.text()).unwrap_or_default();
    let is_total = matches!(squeezed(&first).as_str(), "total" | "totals" | "sum" | "average" | "grandtotal");
    is_total || (filled.next().is_none() && first.parse::<f64>().is_err())
}

pub(super) fn skipped(row: &Row) -> String {
    format!("Skipped row {}, which looks like a title, a note or a total.", row.number)
}

struct Merge<'a> {
    sheet: &'a Headed<'a>,
    replace: bool,
    result: &'a mut Imported,
}

impl Merge<'_> {
    fn upgrades(&mut self, preset: &mut Preset) -> Result<(), Fault> {
        let Preset { towers, allies, .. } = preset;
        let column = self.sheet.column("tower").ok_or_else(|| self.sheet.missing("tower"))?;
        let (mut rows_by_tower, mut tower) = (vec![Vec::new(); towers.len() + allies.len()], None);
        for &row in &self.sheet.rows {
            let word = row.cell(column).text();
            // A blank repeats the cell above, as under merged cells.
            let ally = find(allies, &word);
            let owner = find(towers, &word).filter(|_| ally.is_none_or(|ally| allies[ally].id != word));
            match owner.or(ally.map(|ally| towers.len() + ally)).or(tower.filter(|_| word.is_empty())) {
                Some(index) => rows_by_tower[*tower.insert(index)].push(row),
                None if is_remark(row) => self.result.notes.push(skipped(row)),
                None => {
                    let hint =
                        did_you_mean(&word, towers.iter().map(|it| &it.id).chain(allies.iter().map(|it| &it.id)));
                    return Err(row.fault(column, &format!("the level has no tower `{}`{hint}", excerpt(&word))));
                }
            }
        }
        let of_towers = towers.iter_mut().map(|tower| (&tower.id, &mut tower.upgrades));
        let mut both = of_towers.chain(allies.iter_mut().map(|ally| (&ally.id, &mut ally.upgrades))).zip(rows_by_tower);
        both.try_for_each(|((owner, upgrades), rows)| self.rows(upgrades, &rows, &format!("{owner}.")))
    }

    fn rows<R: Named>(&mut self, existing: &mut Vec<R>, rows: &[&Row], prefix: &str) -> Result<(), Fault> {
        let (sheet, bound) = (self.sheet, self.sheet.bind(R::TYPE));
        let usual = columns::usual(R::TYPE);
        let worded = usual.iter().rfind(|column| column.is_always_worded()).and_then(|it| sheet.column(&it.name));
        let key = sheet.column("id").or(sheet.column("name")).ok_or_else(|| sheet.missing("id"))?;
        let listed: HashSet<_> = rows.iter().map(|row| row.cell(key).text()).collect();
        let mut merged = Vec::<R>::new();
        for row in rows {
            let word = row.cell(key).text();
            let is_meant = |&index: &usize| existing[index].id() == word || !listed.contains(existing[index].id());
            let before = find(existing, &word).filter(is_meant).map(|index| &existing[index]);
            // A row of ours that is named `total` has every column filled in.
            if before.is_none() && is_remark(row) && worded.is_none_or(|at| row.cell(at).is_blank()) {
                self.result.notes.push(skipped(row));
                continue;
            }
            let mut new = before.cloned().map_or_else(|| self.new_row(row, key, &usual), Ok)?;
            if merged.iter().any(|other| other.id() == new.id()) {
                return Err(row.fault(key, &format!("the id `{}` is repeated", excerpt(&word))));
            } else if merged.len() == R::MOST {
                return Err(row.fault(key, &format!("there are more rows than the limit of {}", R::MOST)));
            }
            let is_given = |(at, _): &&(usize, _)| *at != key || before.is_none();
            bound.iter().filter(is_given).try_for_each(|column| sheet.fill(&mut new, row, column))?;
            match before {
                None => self.result.added.push(format!("{prefix}{}", new.id())),
                Some(before) if *before != new => self.result.changed.push(format!("{prefix}{}", new.id())),
                Some(_) => {}
            }
            merged.push(new);
        }
        self.put_back(existing, merged, prefix);
        Ok(())
    }

    fn new_row<R: Named>(&self, row: &Row, key: usize, usual: &[columns::Column]) -> Result<R, Fault> {
        let id = row.cell(key).text();
        let id = if self.sheet.column("id").is_some() { id } else { id.to_lowercase().replace([' ', '.', '='], "_") };
        check::check_id(&id).map_err(|cause| row.fault(key, &excerpt(&cause)))?;
        // A sheet that leaves out the price of an upgrade has more likely lost it than means it to be free.
        let is_earned = self.sheet.column("kills").is_some_and(|at| !row.cell(at).is_blank());
        let is_needed = |it: &&columns::Column| {
            it.is_required() || (R::TYPE.name == Upgrade::TYPE.name && it.name == "cost" && !is_earned)
        };
        match usual
            .iter()
            .filter(is_needed)
            .map(|it| &it.name)
            .find(|field| self.sheet.column(field).is_none_or(|at| row.cell(at).is_blank()))
        {
            Some(field) => {
                Err(row.fault(key, &format!("`{}` is new, so it needs a value for `{field}`", excerpt(&id))))
            }
            None => Ok(R::with_id(id)),
        }
    }

    /// A sheet that lists every row gives their order too.
    fn put_back<R: Named>(&mut self, existing: &mut Vec<R>, merged: Vec<R>, prefix: &str) {
        let unlisted: Vec<_> = existing.iter().filter(|old| merged.iter().all(|new| new.id() != old.id())).collect();
        if self.replace || unlisted.is_empty() {
            self.result.removed.extend(unlisted.iter().map(|old| format!("{prefix}{}", old.id())));
            *existing = merged;
            return;
        }
        for new in merged {
            match existing.iter_mut().find(|old| old.id() == new.id()) {
                Some(old) => *old = new,
                None => existing.push(new),
            }
        }
    }
}

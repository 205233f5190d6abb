//! The columns of each kind of row, which follow from its declaration in `level`.

use super::text::{self, squeezed};
use crate::format::{fault::excerpt, truth};
use crate::level::fields::{Declared, Kind, Leaf, Map, Record, RecordType, Role, Slot, Text, Value, Variant};
use crate::level::limits::Bounds;
use crate::level::{Child, Group, StatUsers, did_you_mean};
use std::collections::BTreeMap;

/// Before the name of a stat that a row holds and cannot use.
const UNUSED: &str = "unused.";
/// Before a group's custom fields, since its wave's are in the same table.
const OF_GROUP: &str = "group.";

pub struct Column {
    pub name: String,
    leaf: Leaf,
}

/// The columns that every table of such rows has, but for those that say which row it is.
pub fn usual(row_type: &RecordType) -> Vec<Column> {
    let spread = |leaf: Leaf| match leaf.field.kind {
        Kind::Map(map) => map.usual_keys().into_iter().map(|key| leaf.entry(key)).collect(),
        Kind::Rows(rows) if rows.name != Child::TYPE.name => Vec::new(),
        Kind::Text(Text::Id) | Kind::Custom | Kind::Points | Kind::Other => Vec::new(),
        _ => vec![leaf],
    };
    let mut leaves: Vec<_> = Leaf::all(row_type).into_iter().flat_map(spread).collect();
    // Scripts may read the columns of version 1 by position.
    leaves.sort_by_key(|leaf| match leaf.field.kind {
        _ if leaf.field.name == row_type.fields[0].name || leaf.field.name == "name" => 0,
        Kind::Number(_) => 1,
        Kind::Map(Map::Named { .. }) => 3,
        _ if leaf.field.name == "fixed_count" => 3,
        _ => 2,
    });
    leaves.into_iter().map(|leaf| Column::new(row_type, leaf)).collect()
}

/// The usual columns of a format version, and then one for each other key that these rows hold.
pub fn for_rows(row_type: &RecordType, rows: &[&dyn Record], version: u32) -> Vec<Column> {
    let mut open = BTreeMap::new();
    for leaf in Leaf::all(row_type).into_iter().filter(|leaf| matches!(leaf.field.kind, Kind::Map(_) | Kind::Custom)) {
        let mut keys: Vec<_> = rows.iter().flat_map(|&row| leaf.get(row).words()).collect();
        keys.sort_unstable();
        keys.dedup();
        open.extend(keys.into_iter().map(|key| Column::new(row_type, leaf.entry(key))).map(|it| (it.name.clone(), it)));
    }
    let mut columns = usual(row_type);
    columns.retain(|column| column.leaf.since() <= version);
    columns.iter().for_each(|column| _ = open.remove(&column.name));
    columns.extend(open.into_values());
    columns
}

/// A column whose name holds the user's own word, such as `takes.fire`.
pub fn open(row_type: &RecordType, heading: &str) -> Option<Column> {
    let (is_unused, of_group) = (heading.starts_with(UNUSED), heading.starts_with(OF_GROUP));
    let heading = heading.strip_prefix(UNUSED).or(heading.strip_prefix(OF_GROUP)).unwrap_or(heading);
    let (name, key) = heading.split_once('.').or_else(|| heading.split_once([' ', ':', '_']))?;
    let name = squeezed(name);
    let field = row_type.fields.iter().find(|field| field.name.bytes().filter(|&it| it != b'_').eq(name.bytes()))?;
    let fits = match field.kind {
        Kind::Map(Map::Named { keys, .. }) => !is_unused && !of_group && (keys == Text::AnyEffect || !key.is_empty()),
        Kind::Map(map) => is_unused && map.quantity(key).is_ok(),
        Kind::Custom => !is_unused && of_group == (row_type.name == Group::TYPE.name) && !key.is_empty(),
        _ => false,
    };
    fits.then(|| Column::new(row_type, Leaf { way: Vec::new(), field, key: Some(key.to_owned()) }))
}

impl Column {
    fn new(row_type: &RecordType, leaf: Leaf) -> Self {
        let name = match (leaf.field.kind, leaf.stat()) {
            (Kind::Map(Map::Stats { users, .. }), Some(stat)) if !stat.is_used_by(users) => {
                format!("{UNUSED}{}", leaf.name())
            }
            // An enemy has numbers of its own under the names of stats.
            (Kind::Map(Map::Stats { users, role: Role::Own }), Some(stat)) if users != StatUsers::ENEMY => {
                stat.name().into()
            }
            (Kind::Custom, _) if row_type.name == Group::TYPE.name => format!("{OF_GROUP}{}", leaf.name()),
            _ => leaf.name(),
        };
        Self { name, leaf }
    }

    /// `None` for a column of text.
    pub fn bounds(&self) -> Option<Bounds> {
        self.leaf.quantity().map(|quantity| quantity.bounds)
    }

    /// The format version that brought it.
    pub fn since(&self) -> u32 {
        self.leaf.since()
    }

    pub fn unit(&self) -> &'static str {
        self.leaf.quantity().map_or("", |quantity| quantity.unit)
    }

    /// Whether a new row cannot do without it.
    pub fn is_required(&self) -> bool {
        self.leaf.field.is_required
    }

    /// Whether it holds a word for every row of an export, which a row of totals would not.
    pub fn is_always_worded(&self) -> bool {
        matches!(self.leaf.field.kind, Kind::Flag | Kind::Choice(_)) && self.leaf.since() == 1
    }

    /// Empty where a map leaves the key out.
    pub fn get(&self, row: &dyn Record) -> String {
        let child = |child: &dyn Record| match child.get("count") {
            Value::Number(count) => format!("{}={count}", child.text("enemy")),
            _ => String::new(),
        };
        match self.leaf.get(row) {
            Value::Number(number) => number.to_string(),
            Value::Flag(flag) => flag.to_string(),
            Value::Text(text) => text.to_owned(),
            Value::Texts(chosen) if chosen.is_empty() && matches!(self.leaf.field.kind, Kind::Choices(_)) => {
                "none".into()
            }
            Value::Texts(texts) => text::join(texts),
            Value::Rows(children) => text::join(children.into_iter().map(child)),
            _ => String::new(),
        }
    }

    /// A blank cell is `None`, and sets the default.
    pub fn set_number(&self, row: &mut dyn Record, value: Option<f64>) {
        match value {
            Some(value) => self.leaf.set_number(row, value),
            None => self.leaf.reset(row),
        }
    }

    /// A blank cell sets the default.
    pub fn set_text(&self, row: &mut dyn Record, cell: &str) -> Result<(), String> {
        // A custom field may be there and empty.
        if cell.is_empty() && matches!(self.leaf.get(row), Value::Text("")) {
            return Ok(());
        }
        self.leaf.reset(row);
        if cell.is_empty() {
            return Ok(());
        }
        let positions = match self.leaf.field.kind {
            Kind::Choice(variants) => vec![variant(variants, cell)?],
            Kind::Choices(variants) => variant_list(variants, &self.leaf.get(row).words(), cell)?,
            _ => Vec::new(),
        };
        match self.leaf.slot(row) {
            Slot::Flag(flag) => {
                *flag = truth(cell).ok_or_else(|| format!("`{}` is neither true nor false", excerpt(cell)))?;
            }
            Slot::Text(text) => cell.clone_into(text),
            Slot::Texts(texts) => *texts = text::split(cell)?,
            Slot::Choice(chosen) => chosen.choose(&positions),
            Slot::Custom(map) => map.extend(self.leaf.key.clone().zip(Some(cell.to_owned()))),
            Slot::Rows(rows) => {
                if let Some(children) = (rows as &mut dyn std::any::Any).downcast_mut::<Vec<Child>>() {
                    *children = text::split(cell)?.iter().map(|item| child(item)).collect::<Result<_, _>>()?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}

fn child(item: &str) -> Result<Child, String> {
    let (enemy, count) = item.rsplit_once('=').unwrap_or((item, "1"));
    let enemy = if count.starts_with(' ') { enemy.trim_end() } else { enemy };
    let count = count.trim().parse().map_err(|_| format!("`{}` is not like `rat=3`", excerpt(item)))?;
    Ok(Child { enemy: enemy.to_owned(), count })
}

/// The position of a word among the variants, in any case.
fn variant(variants: &[Variant], word: &str) -> Result<usize, String> {
    let (wanted, names) = (squeezed(word), || variants.iter().map(|variant| variant.name));
    names().position(|name| name.eq_ignore_ascii_case(&wanted)).ok_or_else(|| {
        format!("`{}` is none of {}{}", excerpt(word), Vec::from_iter(names()).join(", "), did_you_mean(word, names()))
    })
}

/// `all` is what the row can have. For `hits` that is its default, or with none what a tower has.
fn variant_list(variants: &[Variant], default: &[&str], list: &str) -> Result<Vec<usize>, String> {
    match squeezed(list).as_str() {
        "none" => Ok(Vec::new()),
        "both" | "all" => {
            let has_later = variants.iter().any(|it| it.since > 1 && default.contains(&it.name));
            let is_meant = |it: &Variant| if has_later { default.contains(&it.name) } else { it.since == 1 };
            Ok((0..variants.len()).filter(|&position| is_meant(&variants[position])).collect())
        }
        _ => list
            .split(|symbol: char| !symbol.is_alphanumeric())
            .filter(|word| !matches!(*word, "" | "and"))
            .map(|word| variant(variants, word))
            .collect(),
    }
}

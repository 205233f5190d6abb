//! The field that a heading names, in any of the ways that studios spell it.

use super::Table;
use super::columns;
use super::conversion::FOREIGN_UNITS;
use super::text::{squeezed, words};
use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

/// What to rename a column to, to have it skipped.
pub const IGNORE: &str = "ignore";
/// The column that numbers a tower's rows, where it has one for each of its levels.
pub const LEVEL: &str = "level";

/// Other words for a field. They count where the table has that field, and no column of the word's own.
const SYNONYMS: [(&str, &str); 24] = [
    ("id", "tower enemy upgrade ability ally effect skill"),
    ("name", "displayname"),
    (LEVEL, "lvl lv tier rank"),
    ("cost", "price buildcost buildprice goldcost buycost buyprice purchasecost"),
    ("hp", "health hitpoints healthpoints maxhp maxhealth maxhitpoints hpmax healthmax"),
    ("speed", "movespeed movementspeed walkspeed"),
    ("bounty", "reward goldreward rewardgold killreward killgold golddrop goldonkill gold money coins cash worth"),
    ("lives", "livescost livestaken liveslost leakdamage"),
    ("armor", "armour"),
    ("flying", "isflying flies canfly"),
    ("damage", "dmg attackdamage"),
    ("range", "attackrange maxrange"),
    ("fire_rate", "rateoffire firingrate attackrate shotspersecond attackspersecond"),
    ("shot_speed", "projectilespeed bulletspeed"),
    ("splash", "splashradius aoeradius"),
    ("slow_time", "slowduration"),
    ("burn_time", "burnduration"),
    ("look.color", "color colour"),
    ("wave", "waveid wavenumber wavenum waveno waveindex round"),
    ("enemy", "type enemyid enemyname monster monstertype monsterid creep creeptype mob unit unittype unitid"),
    ("count", "amount quantity qty numenemies spawncount"),
    ("interval", "spawninterval spacing"),
    ("delay", "startdelay"),
    ("bonus", "wavebonus wavereward clearbonus"),
];

/// Words before a field's name that add nothing to it, as in `enemy_count` and `baseDamage`.
const IDLE_PREFIXES: [&str; 7] = ["stats", "base", "tower", "turret", "enemy", "unit", "monster"];

/// Units that a heading may add. Another, such as `ms`, would change what its numbers mean.
const UNITS: [&str; 16] = [
    "",
    "s",
    "sec",
    "secs",
    "seconds",
    "tiles",
    "tiless",
    "gold",
    "golds",
    "hp",
    "hps",
    "x",
    "persecond",
    "shotss",
    "pct",
    "percent",
];

/// A table's column names.
pub struct Vocabulary {
    pub table: Table,
    pub names: Vec<String>,
    /// Those that a new row cannot do without.
    pub required: Vec<String>,
    /// Those that came after format version 1.
    pub later_names: HashSet<String>,
    by_spelling: HashMap<String, String>,
    by_synonym: HashMap<&'static str, String>,
}

pub fn numbers_waves(heading: &str) -> bool {
    Vocabulary::of(Table::Waves).field(heading).is_some_and(|field| field == "wave")
}

impl Vocabulary {
    pub fn of(table: Table) -> &'static Self {
        static ALL: LazyLock<[Vocabulary; Table::ALL.len()]> = LazyLock::new(|| Table::ALL.map(Vocabulary::new));
        &ALL[table as usize]
    }

    fn new(table: Table) -> Self {
        let usual = || table.record_types().iter().flat_map(|row_type| columns::usual(row_type));
        let keys = table.keys().iter().chain((table == Table::Towers).then_some(&LEVEL));
        let names: Vec<_> = keys.map(|&key| key.to_owned()).chain(usual().map(|it| it.name)).collect();
        let required = usual().filter(|column| column.is_required()).map(|column| column.name).collect();
        // A name wins over the short form of another, such as an upgrade's `damage` for `add.damage`.
        let prefix = if table == Table::Upgrades { "add." } else { "stats." };
        let short_forms = names.iter().filter_map(|name| Some((squeezed(name.strip_prefix(prefix)?), name.clone())));
        let by_spelling: HashMap<_, _> = short_forms.chain(names.iter().map(|it| (squeezed(it), it.clone()))).collect();
        let synonyms = SYNONYMS.iter().filter_map(|(name, words)| Some((by_spelling.get(&squeezed(name))?, words)));
        let by_synonym = synonyms.flat_map(|(name, words)| words.split(' ').map(|word| (word, name.clone()))).collect();
        let later_names = usual().filter(|column| column.since() > 1).map(|column| column.name).collect();
        Self { table, names, required, later_names, by_spelling, by_synonym }
    }

    /// The field whose own name this is, however it is cased or spaced.
    pub fn own_field(&self, heading: &str) -> Option<String> {
        let mut open = self.table.record_types().iter().filter_map(|it| columns::open(it, heading)).map(|it| it.name);
        let known = without_unit(heading).and_then(|stem| self.by_spelling.get(&squeezed(stem))).cloned();
        match open.next() {
            // After a dot the user's own word is taken letter for letter.
            Some(open) if open == heading => Some(open),
            open => known.or(open),
        }
    }

    pub fn field(&self, heading: &str) -> Option<String> {
        self.own_field(heading).or_else(|| {
            let word = squeezed(without_unit(heading)?);
            let find = |word: &str| self.by_spelling.get(word).or_else(|| self.by_synonym.get(word));
            // The `tower_id` of an upgrade names its tower.
            let owner =
                ["id", "type", "name"].iter().find_map(|end| word.strip_suffix(end).filter(|it| *it == "tower"));
            let owner = owner.filter(|_| self.table == Table::Upgrades);
            let shortened = IDLE_PREFIXES.iter().filter_map(|prefix| word.strip_prefix(prefix));
            let own_kind = word
                .strip_suffix("type")
                .or(word.strip_suffix("id"))
                .filter(|it| find(it).is_some_and(|it| it == "id"));
            let bare =
                ["s", "sec", "secs", "seconds", "tiles", "gold", "pct", "percent"].map(|unit| word.strip_suffix(unit));
            let forms =
                owner.into_iter().chain([&*word]).chain(own_kind).chain(shortened).chain(bare.into_iter().flatten());
            // An enemy's `base_damage` is as often what it does to the base.
            forms.filter_map(find).find(|field| !field.starts_with("stats.") || word.starts_with("attack")).cloned()
        })
    }

    /// The field in a heading such as `range_px`, whose unit is not that field's.
    pub fn field_in_other_units(&self, heading: &str) -> Option<String> {
        let mut words = words(heading);
        match heading.split_once(['(', '[']) {
            Some((stem, _)) => self.field(stem),
            None => {
                words.pop_if(|last| FOREIGN_UNITS.contains(&last.as_str())).and_then(|_| self.field(&words.concat()))
            }
        }
    }

    /// The field that is one slip of the hand away. Two different letters, or another first one, make another word.
    pub fn mistyped(&self, heading: &str) -> Option<&str> {
        let typed = squeezed(heading.split(['(', '[']).next().unwrap_or_default());
        let near = self.by_spelling.iter().filter(|(spelling, _)| is_slip(&typed, spelling));
        near.map(|(_, name)| name.as_str()).min()
    }
}

pub fn is_slip(typed: &str, word: &str) -> bool {
    let allowed = if word.len() >= 9 { 2 } else { 1 };
    let is_shuffle = || typed.len() == word.len() && typed.chars().all(|letter| word.contains(letter));
    let could_be = typed.len() > 2 && typed.len().abs_diff(word.len()) <= allowed && word.len() < 80;
    could_be
        && !typed.ends_with(char::is_numeric)
        && strsim::osa_distance(typed, word) <= allowed
        && (is_shuffle()
            || (typed.bytes().next() == word.bytes().next() && (word.len() > 4 || typed.len() != word.len())))
}

/// `None` if what stands in brackets may be another unit.
fn without_unit(heading: &str) -> Option<&str> {
    let (stem, unit) = heading.split_once(['(', '[']).unwrap_or((heading, ""));
    UNITS.contains(&squeezed(unit).as_str()).then_some(stem)
}

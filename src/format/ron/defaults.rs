//! Which fields a saved file leaves out.
//!
//! They are found by trial: a field of a sample is a default if the sample reads back the same without it. So the
//! writer cannot disagree with the reader, and exports that want every field use the same `Serialize`.

use super::{layout, tree, tree::Node};
use crate::format::campaign::CampaignFile;
use crate::format::files::{LevelFile, PlanFile, PresetFile};
use crate::level;
use serde::{Serialize, de::DeserializeOwned};
use std::{collections::HashMap, sync::LazyLock};

type Fields = Vec<(&'static str, Node)>;

/// A struct, a field that a reader of version 1 needs, its blank value, and the later field that can stand in for it.
const STAND_INS: [[&str; 4]; 2] = [["Upgrade", "cost", "0", "kills"], ["Group", "enemy", "\"\"", "pool"]];

/// One sample of each struct, holding its defaults. A struct that is not here is written whole.
static DEFAULTS: LazyLock<HashMap<&str, Fields>> = LazyLock::new(|| {
    HashMap::from([
        defaults_of(LevelFile::from(&level::Level::default())),
        defaults_of(PresetFile::default()),
        defaults_of(PlanFile::from(&level::Plan::default())),
        defaults_of(CampaignFile::from(&level::Campaign::default())),
        defaults_of(level::Economy::default()),
        defaults_of(level::Route::default()),
        defaults_of(level::BuiltTower::default()),
        defaults_of(level::Increase::default()),
        defaults_of(level::Ally::default()),
        defaults_of(level::Effect::default()),
        defaults_of(level::Skill::default()),
        defaults_of(level::Scale::default()),
        defaults_of(level::Wave::default()),
        defaults_of(level::Group::default()),
        defaults_of(level::Tower::default()),
        defaults_of(level::Upgrade::default()),
        defaults_of(level::Enemy::default()),
        defaults_of(level::Child::default()),
        defaults_of(level::Ability::default()),
        defaults_of(level::Targets::default()),
        defaults_of(level::WinRateTarget::default()),
        defaults_of(level::LivesTarget::default()),
        defaults_of(level::StarsTarget::default()),
        defaults_of(level::HeadroomTarget::default()),
        defaults_of(level::Look::default()),
        defaults_of(level::TileLooks::default()),
        defaults_of(level::Step { tick: 0, action: level::Action::CallWave }),
    ])
});

fn defaults_of<T: Serialize + DeserializeOwned>(sample: T) -> (&'static str, Fields) {
    let whole = tree::of(&sample);
    let Node::Struct { name, is_variant, fields } = whole.clone() else { unreachable!("samples are structs") };
    let is_default = |field: &&(&str, Node)| {
        let others = fields.iter().filter(|other| other.0 != field.0).cloned().collect();
        let text = layout::document(&Node::Struct { name, is_variant, fields: others });
        ron::from_str::<T>(&text).is_ok_and(|read| tree::of(&read) == whole)
    };
    (name, fields.iter().filter(is_default).cloned().collect())
}

pub fn leave_out(node: &mut Node, is_root: bool) {
    match node {
        Node::Atom(_) => {}
        Node::List(items) | Node::Tuple { items, .. } => items.iter_mut().for_each(|item| leave_out(item, false)),
        Node::Map(entries) => entries.iter_mut().for_each(|(_, value)| leave_out(value, false)),
        Node::Struct { name, fields, .. } => {
            if let Some(defaults) = DEFAULTS.get(name) {
                let is_used = |later| fields.iter().any(|field| field.0 == later && !defaults.contains(field));
                let waived = STAND_INS.iter().find(|it| it[0] == *name).map(|it| (it[1], it[2], is_used(it[3])));
                fields.retain(|field| match waived {
                    Some((needed, blank, is_waived)) if field.0 == needed => {
                        !is_waived || field.1 != Node::Atom(blank.into())
                    }
                    _ => (is_root && field.0 == "version") || !defaults.contains(field),
                });
            }
            fields.iter_mut().for_each(|(_, value)| leave_out(value, false));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::outline::{self, Entry};
    use crate::format::files::{read_level, write_level};
    use crate::level::{LivesTarget, WinRateTarget};

    fn fields<'a>(text: &'a str, entry: Entry<'a>) -> Vec<Entry<'a>> {
        let inner = outline::entries(text, entry.value).flat_map(|inner| fields(text, inner));
        entry.key.map(|_| entry).into_iter().chain(inner).collect()
    }

    /// A struct that is missing from the list above fails here, once the fixture has a row of it.
    #[test]
    fn a_saved_level_has_no_field_that_it_could_do_without() {
        let mut level = read_level(include_str!("../../../tests/fixtures/v1/level.ron")).unwrap();
        level.targets.win_rates.push(WinRateTarget::default());
        level.targets.lives.push(LivesTarget::default());
        let text = write_level(&level);
        for field in fields(&text, outline::document(&text).unwrap()) {
            let without = format!("{}{}", &text[..field.start()], text[field.end..].trim_start_matches(','));
            assert_ne!(read_level(&without).as_ref(), Ok(&level), "{}", &text[field.start()..field.end]);
        }
    }
}

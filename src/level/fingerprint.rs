//! A short name for one version of a level, as far as play goes.

use super::Level;
use super::fields::{Record, Value};
use serde_json::{Value as Json, json};
use std::{collections::BTreeMap, hash::Hasher};

impl Level {
    /// Sixteen hex digits that change with all that can change a game, and not with names, notes, looks or targets.
    ///
    /// Recordings hold it, so a later release must give the same one.
    pub fn fingerprint(&self) -> String {
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(json!([self.tiles.rows(), played_fields(self)]).to_string().as_bytes());
        format!("{:016x}", hasher.finish())
    }
}

/// Sorted and without defaults, so that declaring a new field changes nothing for levels that do not use it.
fn played_fields(record: &dyn Record) -> BTreeMap<&'static str, Json> {
    let fields = record.record_type().fields.iter();
    let played = fields.filter(|field| field.changes_play());
    let content = |name| match record.get(name) {
        _ if record.is_default(name) => None,
        Value::Number(number) => Some(json!(number)),
        Value::Flag(flag) => Some(json!(flag)),
        Value::Text(text) => Some(json!(text)),
        Value::Texts(texts) => Some(json!(texts)),
        Value::Map(map) => Some(json!(BTreeMap::from_iter(map.entries()))),
        Value::Points(points) => Some(json!(points)),
        Value::Part(part) => Some(played_fields(part)).filter(|fields| !fields.is_empty()).map(|fields| json!(fields)),
        Value::Rows(rows) => Some(rows.into_iter().map(|row| json!(played_fields(row))).collect()),
        Value::Custom(_) | Value::Other => None,
    };
    played.filter_map(|field| Some((field.name, content(field.name)?))).collect()
}

#[cfg(test)]
mod tests {
    use crate::level::{Level, Stat, Tile, TileMap};
    use crate::store::builtin;

    #[test]
    fn it_follows_what_changes_a_game_and_nothing_else() {
        let level = builtin::example("meadow").unwrap();
        let changes_it = |edit: &dyn Fn(&mut Level)| {
            let mut edited = level.clone();
            edit(&mut edited);
            edited.fingerprint() != level.fingerprint()
        };
        assert!(changes_it(&|level| level.economy.gold += 1));
        assert!(changes_it(&|level| level.tiles = TileMap::filled(20, 12, Tile::Road)));
        assert!(changes_it(&|level| level.routes[0].points[0].x += 0.5));
        assert!(changes_it(&|level| level.waves[0].groups[0].count += 1));
        assert!(changes_it(&|level| level.banned.push("x".into())));
        assert!(changes_it(&|level| _ = level.preset.towers[0].stats.insert(Stat::Range, 9.75)));
        assert!(!changes_it(&|level| (level.name, level.notes) = ("New".into(), "Words".into())));
        assert!(!changes_it(&|level| level.preset.towers[0].look.color = "#123456".into()));
        assert!(!changes_it(&|level| _ = level.waves[0].custom.insert("music".into(), "drums".into())));
        assert!(!changes_it(&|level| (level.preset_link, level.targets) = (Some("a.ron".into()), Default::default())));
    }

    #[test]
    fn it_stays_the_same_from_release_to_release() {
        let mut level = Level::default();
        level.economy.gold = 75;
        level.preset.enemies.push(crate::level::Enemy { id: "rat".into(), hp: 2.5, ..Default::default() });
        assert_eq!(level.fingerprint(), "299c09889c45529f");
    }
}

//! What New starts from.

use crate::level::{Group, Level, Wave};
use crate::store::builtin;

/// An empty meadow with the default roster and a few rising waves, so that one route makes it playable.
pub fn level() -> Level {
    let preset = builtin::default_preset();
    let wave = |enemy: &str, count| Wave {
        groups: vec![Group { enemy: enemy.to_owned(), count, ..Group::default() }],
        ..Wave::default()
    };
    let waves = preset.enemies.first().map(|enemy| [6, 10, 16].map(|count| wave(&enemy.id, count)).to_vec());
    Level { preset, waves: waves.unwrap_or_default(), ..Level::default() }
}

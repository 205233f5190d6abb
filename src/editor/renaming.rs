//! Carrying a rename in a shared preset over to another level that shares it.

use super::ids;
use crate::level::{Level, Place, Preset, fields};
use std::sync::Arc;

/// The rows of the roster that one edit gave other ids.
#[derive(Clone)]
pub struct Renaming {
    before: Arc<Level>,
    new_ids: Vec<(Place, String)>,
}

pub fn roster_ids(preset: &Preset) -> Vec<(Place, &str)> {
    let mut found = Vec::new();
    fields::walk(preset, Place::Preset, &mut |visit| {
        found.extend((visit.field.name == "id").then(|| (visit.place, visit.record.text("id"))));
    });
    found
}

impl Renaming {
    /// `None` if no row was renamed. Rows that were added, deleted or moved were not.
    pub fn between(before: &Arc<Level>, after: &Level) -> Option<Self> {
        let (old, new) = (roster_ids(&before.preset), roster_ids(&after.preset));
        if !old.iter().map(|row| row.0).eq(new.iter().map(|row| row.0)) {
            return None;
        }
        let lacks =
            |level: &Level, place: Place, id| place.kind().is_some_and(|it| !level.ids(it, place).contains(&id));
        let renamed = old
            .iter()
            .zip(&new)
            .filter(|&(&(place, old), &(_, new))| old != new && lacks(after, place, old) && lacks(before, place, new));
        let new_ids: Vec<_> = renamed.map(|(_, &(place, id))| (place, id.to_owned())).collect();
        (!new_ids.is_empty()).then(|| Self { before: Arc::clone(before), new_ids })
    }

    /// Changes what the level itself says, and leaves its roster as it is.
    pub fn follow(&self, level: &mut Level) {
        let own = std::mem::replace(&mut level.preset, self.before.preset.clone());
        // Each id was free in that roster, so none can be refused.
        self.new_ids.iter().for_each(|(place, id)| _ = ids::rename(level, *place, id));
        level.preset = own;
    }
}

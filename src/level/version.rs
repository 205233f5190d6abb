//! The lowest format version that holds a thing, which is the one that it is saved with.

use super::fields::{self, Kind, Record, Value};
use super::{Action, Enemy, Level, Persona, Place, Plan, Preset};

/// Leaves out the fields at the places that `counts` refuses.
fn lowest(record: &dyn Record, place: Place, counts: fn(Place) -> bool) -> u32 {
    let mut version = 1;
    fields::walk(record, place, &mut |visit| {
        let field = visit.field;
        let holds_others = matches!(visit.value, Value::Part(_) | Value::Rows(_));
        if !counts(visit.place) || (holds_others && field.since == 1) || visit.record.is_default(field.name) {
            return;
        }
        let since = |word: &str| match field.kind {
            Kind::Choice(all) | Kind::Choices(all) => all.iter().find(|it| it.name == word).map(|it| it.since),
            Kind::Map(map) => map.stat(word).map(|stat| stat.since()),
            _ => None,
        };
        version = visit.value.words().into_iter().filter_map(since).fold(version.max(field.since), u32::max);
    });
    version
}

impl Preset {
    pub fn version(&self) -> u32 {
        let has_fraction = |enemy: &Enemy| enemy.bounty.fract() != 0.0;
        lowest(self, Place::Preset, |_| true).max(if self.enemies.iter().any(has_fraction) { 2 } else { 1 })
    }
}

impl Level {
    /// Of the level together with its roster.
    pub fn version(&self) -> u32 {
        self.own_version().max(self.preset.version())
    }

    /// Of a file that only links to its roster.
    pub fn own_version(&self) -> u32 {
        lowest(self, Place::Level, |place| !place.is_in_preset()).max(self.targets.version())
    }
}

impl Persona {
    pub fn lowest_version(&self) -> u32 {
        lowest(self, Place::Level, |_| true)
    }
}

impl Plan {
    pub fn version(&self) -> u32 {
        let since = |action: &Action| match action {
            Action::Target { mode, .. } => mode.since(),
            Action::Build { .. } | Action::Upgrade { .. } | Action::Sell { .. } => 1,
            Action::Use { .. } | Action::CallWave => 1,
            Action::Repair { .. } | Action::Rally { .. } | Action::Move { .. } => 2,
        };
        self.steps.iter().map(|step| since(&step.action)).fold(1, u32::max)
    }
}

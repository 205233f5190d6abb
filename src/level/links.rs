//! The ids that a link from one row to another can name.

use super::fields::{self, RowKind, Text};
use super::{Effect, Level, Place, did_you_mean};

impl Level {
    /// The tower or ally whose upgrades are meant at a place.
    pub fn upgrade_owner(&self, place: Place) -> Option<Place> {
        match place {
            Place::Built(index) => self.preset.tower_index(&self.built.get(index)?.tower).map(Place::Tower),
            _ => place.owner(),
        }
    }

    /// The ids of the rows of a kind, in order. Upgrades are those that are meant at `from`.
    pub fn ids(&self, kind: RowKind, from: Place) -> Vec<&str> {
        fn of<R>(rows: &[R], id: fn(&R) -> &str) -> Vec<&str> {
            rows.iter().map(id).collect()
        }
        let preset = &self.preset;
        match kind {
            RowKind::Route => of(&self.routes, |row| &row.id),
            RowKind::Tower => of(&preset.towers, |row| &row.id),
            RowKind::Ally => of(&preset.allies, |row| &row.id),
            RowKind::Enemy => of(&preset.enemies, |row| &row.id),
            RowKind::Ability => of(&preset.abilities, |row| &row.id),
            RowKind::Effect => of(&preset.effects, |row| &row.id),
            RowKind::Skill => of(&preset.skills, |row| &row.id),
            RowKind::Upgrade => {
                let upgrades = match self.upgrade_owner(from) {
                    Some(Place::Tower(index)) => preset.towers.get(index).map(|row| &row.upgrades),
                    Some(Place::Ally(index)) => preset.allies.get(index).map(|row| &row.upgrades),
                    _ => None,
                };
                upgrades.map(|rows| of(rows, |row| &row.id)).unwrap_or_default()
            }
        }
    }

    /// The row that a link at `from` names.
    pub fn place_of(&self, kind: RowKind, from: Place, id: &str) -> Option<Place> {
        let index = self.ids(kind, from).iter().position(|known| *known == id)?;
        Some(match kind {
            RowKind::Route => Place::Route(index),
            RowKind::Tower => Place::Tower(index),
            RowKind::Ally => Place::Ally(index),
            RowKind::Enemy => Place::Enemy(index),
            RowKind::Ability => Place::Ability(index),
            RowKind::Effect => Place::Effect(index),
            RowKind::Skill => Place::Skill(index),
            RowKind::Upgrade => self.upgrade_owner(from)?.within("upgrades", index),
        })
    }

    /// These rows of the roster and all that they or their upgrades lead to, each after those that it names.
    pub fn with_all_linked(&self, places: &[Place]) -> Vec<Place> {
        let (mut seen, mut ordered) = (std::collections::HashSet::new(), Vec::new());
        let mut stack: Vec<_> = places.iter().map(|&place| (place, false)).collect();
        while let Some((place, is_ready)) = stack.pop() {
            if is_ready {
                ordered.push(place);
            } else if let Some(row) = place.record(self).filter(|_| seen.insert(place)) {
                stack.push((place, true));
                fields::walk(row, place, &mut |visit| {
                    let kind = visit.field.words().and_then(Text::names).filter(|&kind| kind != RowKind::Upgrade);
                    let Some(kind) = kind else { return };
                    let named = visit.value.words().into_iter().filter_map(|id| self.place_of(kind, place, id));
                    stack.extend(named.map(|place| (place, false)));
                });
            }
        }
        ordered
    }

    /// The words that mean something in a field of this level.
    pub fn known_words(&self, meaning: Text, from: Place) -> Vec<String> {
        let built_in = if meaning == Text::AnyEffect { &Effect::BUILT_IN[..] } else { &[] };
        let ids = meaning.names().map(|kind| self.ids(kind, from)).unwrap_or_default();
        match meaning {
            Text::DamageType => self.preset.damage_types().into_iter().collect(),
            _ => built_in.iter().copied().chain(ids).map(str::to_owned).collect(),
        }
    }

    /// Why a word is not among the [`known_words`](Self::known_words).
    pub fn unknown_word(&self, meaning: Text, from: Place, word: &str) -> String {
        let hint = did_you_mean(word, self.known_words(meaning, from));
        let owner = self.upgrade_owner(from).and_then(Place::kind).unwrap_or(RowKind::Tower);
        match meaning {
            Text::Link(RowKind::Upgrade) => format!("this {} has no upgrade `{word}`{hint}", owner.noun()),
            Text::Link(RowKind::Effect) if Effect::BUILT_IN.contains(&word) => {
                format!("there is no effect `{word}`; that comes from a stat, and is no row of `effects`")
            }
            Text::Link(kind) => format!("there is no {} `{word}`{hint}", kind.noun()),
            Text::DamageType => format!("no tower or ability deals `{word}` damage{hint}"),
            _ => format!("`{word}` is none of slow, burn and shred, nor push, block or an effect{hint}"),
        }
    }
}

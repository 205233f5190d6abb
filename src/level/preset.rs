//! The roster that levels share.

use super::fields::{self, declare::*};
use super::{Ability, Ally, Effect, Enemy, Place, Skill, Tower, Upgrade};
use std::collections::BTreeSet;

records! {
    @in_memory
    pub struct Preset {
        /// The roster's title.
        name: String => NAME,
        notes: String => NOTES,
        /// The share of a shot's damage that always gets through armor.
        armor_floor: f64 => number("", Bounds::FRACTION),
        /// What the player builds.
        towers: Vec<Tower> => rows::<Tower>(limits::TOWERS),
        /// What comes in waves.
        enemies: Vec<Enemy> => rows::<Enemy>(limits::ENEMIES),
        /// What the player casts on the map.
        abilities: Vec<Ability> => rows::<Ability>(limits::ABILITIES),
        /// The soldiers, heroes and mines that towers, abilities and levels bring.
        allies: Vec<Ally> => rows::<Ally>(limits::ALLIES).since(2),
        /// The changes that strikes, skills and auras leave on a body.
        effects: Vec<Effect> => rows::<Effect>(limits::EFFECTS).since(2),
        /// What towers, allies and enemies do beside their own attacks, in the order in which each uses them.
        skills: Vec<Skill> => rows::<Skill>(limits::SKILLS).since(2),
    }
}

impl Preset {
    pub fn tower_index(&self, id: &str) -> Option<usize> {
        self.towers.iter().position(|row| row.id == id)
    }

    pub fn enemy_index(&self, id: &str) -> Option<usize> {
        self.enemies.iter().position(|row| row.id == id)
    }

    pub fn ability_index(&self, id: &str) -> Option<usize> {
        self.abilities.iter().position(|row| row.id == id)
    }

    pub fn ally_index(&self, id: &str) -> Option<usize> {
        self.allies.iter().position(|row| row.id == id)
    }

    pub fn effect_index(&self, id: &str) -> Option<usize> {
        self.effects.iter().position(|row| row.id == id)
    }

    pub fn skill_index(&self, id: &str) -> Option<usize> {
        self.skills.iter().position(|row| row.id == id)
    }

    /// The id and the upgrades of each tower, and then of each ally.
    pub fn upgrade_lists(&self) -> impl Iterator<Item = (&String, &Vec<Upgrade>)> {
        let towers = self.towers.iter().map(|row| (&row.id, &row.upgrades));
        towers.chain(self.allies.iter().map(|row| (&row.id, &row.upgrades)))
    }

    /// Every type of damage that a row of the roster deals.
    pub fn damage_types(&self) -> BTreeSet<String> {
        let mut types = BTreeSet::new();
        fields::walk(self, Place::Preset, &mut |visit| {
            if let (Some(Text::DamageType), Value::Text(name)) = (visit.field.words(), visit.value) {
                let implied = if visit.place.owner().is_some() { "" } else { visit.record.text("id") };
                types.extend(Some(or_id(name, implied)).filter(|name| !name.is_empty()).map(str::to_owned));
            }
        });
        types
    }

    /// Every id that a level may ban.
    pub fn bannable_ids(&self) -> Vec<String> {
        let upgrades =
            self.upgrade_lists().flat_map(|(owner, rows)| rows.iter().map(move |row| format!("{owner}.{}", row.id)));
        let towers = self.towers.iter().map(|tower| tower.id.clone());
        towers.chain(self.abilities.iter().map(|ability| ability.id.clone())).chain(upgrades).collect()
    }
}

/// Names and damage types that are left empty stand for the row's id.
pub(super) fn or_id<'a>(text: &'a str, id: &'a str) -> &'a str {
    if text.is_empty() { id } else { text }
}

//! The roster that levels share: towers, enemies and abilities.

use super::{Look, StatMap, limits, model::one};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Preset {
    pub name: String,
    pub notes: String,
    pub armor_floor: f64,
    pub towers: Vec<Tower>,
    pub enemies: Vec<Enemy>,
    pub abilities: Vec<Ability>,
}

impl Preset {
    pub fn tower_index(&self, id: &str) -> Option<usize> {
        self.towers.iter().position(|tower| tower.id == id)
    }

    pub fn enemy_index(&self, id: &str) -> Option<usize> {
        self.enemies.iter().position(|enemy| enemy.id == id)
    }

    pub fn ability_index(&self, id: &str) -> Option<usize> {
        self.abilities.iter().position(|ability| ability.id == id)
    }

    /// Every type of damage that a tower, upgrade or ability deals.
    pub fn damage_types(&self) -> std::collections::BTreeSet<String> {
        let towers = self.towers.iter().map(|tower| or_id(&tower.damage_type, &tower.id));
        let upgrades = self.towers.iter().flat_map(|tower| &tower.upgrades).map(|upgrade| &*upgrade.damage_type);
        let all = towers.chain(upgrades).chain(self.abilities.iter().map(Ability::effective_damage_type));
        all.filter(|name| !name.is_empty()).map(str::to_owned).collect()
    }

    /// Every id that a level may ban.
    pub fn bannable_ids(&self) -> Vec<String> {
        let upgrades = self.towers.iter().flat_map(|t| t.upgrades.iter().map(|u| format!("{}.{}", t.id, u.id)));
        let towers = self.towers.iter().map(|tower| tower.id.clone());
        towers.chain(self.abilities.iter().map(|ability| ability.id.clone())).chain(upgrades).collect()
    }
}

/// Which enemy in range a tower shoots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub enum Targeting {
    #[default]
    First,
    Last,
    Nearest,
    Strongest,
    Weakest,
    Oldest,
}

impl Targeting {
    pub const ALL: [Self; 6] = [Self::First, Self::Last, Self::Nearest, Self::Strongest, Self::Weakest, Self::Oldest];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Layer {
    Ground,
    Air,
}

/// What a strike leaves behind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Slow,
    Burn,
    Shred,
}

impl Effect {
    pub const ALL: [Self; 3] = [Self::Slow, Self::Burn, Self::Shred];

    /// Its key in `takes_effects`.
    pub fn name(self) -> &'static str {
        ["slow", "burn", "shred"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tower {
    pub id: String,
    #[serde(default)]
    pub name: String,
    pub cost: u64,
    #[serde(default)]
    pub stats: StatMap,
    #[serde(default)]
    pub targeting: Targeting,
    #[serde(default)]
    pub fixed_targeting: bool,
    #[serde(default = "both_layers")]
    pub hits: Vec<Layer>,
    #[serde(default)]
    pub detects: bool,
    #[serde(default)]
    pub damage_type: String,
    #[serde(default = "every_branch")]
    pub max_branches: u32,
    #[serde(default)]
    pub look: Look,
    #[serde(default)]
    pub shot_look: Look,
    #[serde(default)]
    pub upgrades: Vec<Upgrade>,
}

fn both_layers() -> Vec<Layer> {
    vec![Layer::Ground, Layer::Air]
}

fn every_branch() -> u32 {
    limits::UPGRADES as u32
}

impl Default for Tower {
    fn default() -> Self {
        Self {
            id: String::new(),
            name: String::new(),
            cost: 0,
            stats: StatMap::new(),
            targeting: Targeting::default(),
            fixed_targeting: false,
            hits: both_layers(),
            detects: false,
            damage_type: String::new(),
            max_branches: every_branch(),
            look: Look::default(),
            shot_look: Look::default(),
            upgrades: Vec::new(),
        }
    }
}

impl Tower {
    pub fn label(&self) -> &str {
        or_id(&self.name, &self.id)
    }

    pub fn upgrade_index(&self, id: &str) -> Option<usize> {
        self.upgrades.iter().position(|upgrade| upgrade.id == id)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Upgrade {
    pub id: String,
    #[serde(default)]
    pub name: String,
    pub cost: u64,
    #[serde(default)]
    pub after: String,
    #[serde(default)]
    pub excludes: Vec<String>,
    #[serde(default)]
    pub add: StatMap,
    #[serde(default)]
    pub multiply: StatMap,
    #[serde(default)]
    pub hits: Vec<Layer>,
    #[serde(default)]
    pub detects: bool,
    #[serde(default)]
    pub damage_type: String,
    #[serde(default)]
    pub look: Look,
    #[serde(default)]
    pub shot_look: Look,
}

impl Upgrade {
    pub fn label(&self) -> &str {
        or_id(&self.name, &self.id)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Enemy {
    pub id: String,
    #[serde(default)]
    pub name: String,
    pub hp: f64,
    pub speed: f64,
    #[serde(default)]
    pub bounty: u64,
    #[serde(default = "one::<u64>")]
    pub lives: u64,
    #[serde(default)]
    pub armor: f64,
    #[serde(default)]
    pub flying: bool,
    #[serde(default)]
    pub hidden: bool,
    #[serde(default)]
    pub takes: BTreeMap<String, f64>,
    #[serde(default)]
    pub takes_effects: BTreeMap<String, f64>,
    #[serde(default)]
    pub regen: f64,
    #[serde(default)]
    pub heal: f64,
    #[serde(default)]
    pub heal_range: f64,
    #[serde(default)]
    pub children: Vec<Child>,
    #[serde(default)]
    pub look: Look,
}

impl Default for Enemy {
    fn default() -> Self {
        Self {
            id: String::new(),
            name: String::new(),
            hp: 1.0,
            speed: 1.0,
            bounty: 0,
            lives: 1,
            armor: 0.0,
            flying: false,
            hidden: false,
            takes: BTreeMap::new(),
            takes_effects: BTreeMap::new(),
            regen: 0.0,
            heal: 0.0,
            heal_range: 0.0,
            children: Vec::new(),
            look: Look::default(),
        }
    }
}

impl Enemy {
    pub fn label(&self) -> &str {
        or_id(&self.name, &self.id)
    }

    pub fn takes_damage(&self, damage_type: &str) -> f64 {
        self.takes.get(damage_type).copied().unwrap_or(1.0)
    }

    pub fn takes_effect(&self, effect: Effect) -> f64 {
        self.takes_effects.get(effect.name()).copied().unwrap_or(1.0)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Child {
    pub enemy: String,
    #[serde(default = "one::<u64>")]
    pub count: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Ability {
    pub id: String,
    #[serde(default)]
    pub name: String,
    pub cooldown: f64,
    #[serde(default)]
    pub cost: u64,
    #[serde(default)]
    pub radius: f64,
    #[serde(default)]
    pub whole_map: bool,
    #[serde(default)]
    pub damage: f64,
    #[serde(default)]
    pub damage_type: String,
    #[serde(default)]
    pub slow: f64,
    #[serde(default)]
    pub slow_time: f64,
    #[serde(default)]
    pub gold: u64,
}

impl Default for Ability {
    fn default() -> Self {
        Self {
            id: String::new(),
            name: String::new(),
            cooldown: 30.0,
            cost: 0,
            radius: 0.0,
            whole_map: false,
            damage: 0.0,
            damage_type: String::new(),
            slow: 0.0,
            slow_time: 0.0,
            gold: 0,
        }
    }
}

impl Ability {
    pub fn label(&self) -> &str {
        or_id(&self.name, &self.id)
    }

    pub fn effective_damage_type(&self) -> &str {
        or_id(&self.damage_type, &self.id)
    }
}

/// Names and damage types that are left empty stand for the row's id.
pub(super) fn or_id<'a>(text: &'a str, id: &'a str) -> &'a str {
    if text.is_empty() { id } else { text }
}

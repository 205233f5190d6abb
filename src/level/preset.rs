//! The roster that levels share: towers, enemies and abilities.

use super::{EffectStat, Look, StatMap, Tile, limits, model::one};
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
    pub allies: Vec<Ally>,
    pub effects: Vec<Effect>,
    pub skills: Vec<Skill>,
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

    pub fn ally_index(&self, id: &str) -> Option<usize> {
        self.allies.iter().position(|row| row.id == id)
    }

    pub fn effect_index(&self, id: &str) -> Option<usize> {
        self.effects.iter().position(|row| row.id == id)
    }

    pub fn skill_index(&self, id: &str) -> Option<usize> {
        self.skills.iter().position(|row| row.id == id)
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
    Healthiest,
    Fastest,
    Random,
}

impl Targeting {
    pub const ALL: [Self; 9] = [
        Self::First,
        Self::Last,
        Self::Nearest,
        Self::Strongest,
        Self::Weakest,
        Self::Oldest,
        Self::Healthiest,
        Self::Fastest,
        Self::Random,
    ];
    pub const VERSION_1: [Self; 6] =
        [Self::First, Self::Last, Self::Nearest, Self::Strongest, Self::Weakest, Self::Oldest];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Layer {
    Ground,
    Air,
    Towers,
    Allies,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub enum Flight {
    #[default]
    Homing,
    Seeking,
    Persistent,
    Straight,
    Lobbed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub enum Facing {
    #[default]
    Target,
    East,
    West,
    North,
    South,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub enum SkillTarget {
    #[default]
    Foes,
    Friends,
    Itself,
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
    #[serde(default)]
    pub flight: Flight,
    #[serde(default)]
    pub faces: Facing,
    #[serde(default)]
    pub lock: bool,
    #[serde(default)]
    pub fresh_first: bool,
    #[serde(default)]
    pub inflicts: BTreeMap<String, f64>,
    #[serde(default)]
    pub skills: Vec<String>,
    #[serde(default)]
    pub aura: Vec<String>,
    #[serde(default)]
    pub ally: String,
    #[serde(default = "one::<u32>")]
    pub size: u32,
    #[serde(default = "open_ground")]
    pub ground: Vec<Tile>,
    #[serde(default)]
    pub recharge: f64,
    #[serde(default)]
    pub custom: BTreeMap<String, String>,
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
            flight: Default::default(),
            faces: Default::default(),
            lock: Default::default(),
            fresh_first: Default::default(),
            inflicts: Default::default(),
            skills: Default::default(),
            aura: Default::default(),
            ally: Default::default(),
            size: one::<u32>(),
            ground: open_ground(),
            recharge: Default::default(),
            custom: Default::default(),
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
    #[serde(default)]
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
    #[serde(default)]
    pub set: StatMap,
    #[serde(default)]
    pub flight: Flight,
    #[serde(default)]
    pub inflicts: BTreeMap<String, f64>,
    #[serde(default)]
    pub skills: Vec<String>,
    #[serde(default)]
    pub drops: Vec<String>,
    #[serde(default)]
    pub aura: Vec<String>,
    #[serde(default)]
    pub ally: String,
    #[serde(default)]
    pub kills: u32,
    #[serde(default)]
    pub custom: BTreeMap<String, String>,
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
    pub bounty: f64,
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
    #[serde(default)]
    pub stats: StatMap,
    #[serde(default = "defenders")]
    pub hits: Vec<Layer>,
    #[serde(default)]
    pub halts: bool,
    #[serde(default)]
    pub inflicts: BTreeMap<String, f64>,
    #[serde(default)]
    pub skills: Vec<String>,
    #[serde(default = "usual_radius")]
    pub radius: f64,
    #[serde(default)]
    pub priority: f64,
    #[serde(default)]
    pub evasion: f64,
    #[serde(default)]
    pub overflow: bool,
    #[serde(default)]
    pub siege: f64,
    #[serde(default)]
    pub siege_times: u32,
    #[serde(default)]
    pub leak_by_hp: bool,
    #[serde(default)]
    pub hp_spread: f64,
    #[serde(default)]
    pub speed_spread: f64,
    #[serde(default)]
    pub custom: BTreeMap<String, String>,
}

impl Default for Enemy {
    fn default() -> Self {
        Self {
            id: String::new(),
            name: String::new(),
            hp: 1.0,
            speed: 1.0,
            bounty: 0.0,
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
            stats: Default::default(),
            hits: defenders(),
            halts: Default::default(),
            inflicts: Default::default(),
            skills: Default::default(),
            radius: usual_radius(),
            priority: Default::default(),
            evasion: Default::default(),
            overflow: Default::default(),
            siege: Default::default(),
            siege_times: Default::default(),
            leak_by_hp: Default::default(),
            hp_spread: Default::default(),
            speed_spread: Default::default(),
            custom: Default::default(),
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

    pub fn takes_effect(&self, name: &str) -> f64 {
        self.takes_effects.get(name).copied().unwrap_or(1.0)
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
    #[serde(default)]
    pub inflicts: BTreeMap<String, f64>,
    #[serde(default)]
    pub ally: String,
    #[serde(default)]
    pub troops: u32,
    #[serde(default)]
    pub custom: BTreeMap<String, String>,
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
            inflicts: Default::default(),
            ally: Default::default(),
            troops: Default::default(),
            custom: Default::default(),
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Ally {
    pub id: String,
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub stats: StatMap,
    #[serde(default)]
    pub targeting: Targeting,
    #[serde(default)]
    pub detects: bool,
    #[serde(default)]
    pub damage_type: String,
    #[serde(default)]
    pub flight: Flight,
    #[serde(default)]
    pub faces: Facing,
    #[serde(default)]
    pub lock: bool,
    #[serde(default)]
    pub fresh_first: bool,
    #[serde(default)]
    pub inflicts: BTreeMap<String, f64>,
    #[serde(default = "both_layers")]
    pub hits: Vec<Layer>,
    #[serde(default)]
    pub skills: Vec<String>,
    #[serde(default)]
    pub look: Look,
    #[serde(default)]
    pub shot_look: Look,
    #[serde(default)]
    pub upgrades: Vec<Upgrade>,
    #[serde(default)]
    pub custom: BTreeMap<String, String>,
}

impl Default for Ally {
    fn default() -> Self {
        Self {
            id: String::new(),
            name: Default::default(),
            stats: Default::default(),
            targeting: Default::default(),
            detects: Default::default(),
            damage_type: Default::default(),
            flight: Default::default(),
            faces: Default::default(),
            lock: Default::default(),
            fresh_first: Default::default(),
            inflicts: Default::default(),
            hits: both_layers(),
            skills: Default::default(),
            look: Default::default(),
            shot_look: Default::default(),
            upgrades: Default::default(),
            custom: Default::default(),
        }
    }
}

impl Ally {
    pub fn label(&self) -> &str {
        or_id(&self.name, &self.id)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Effect {
    pub id: String,
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub time: f64,
    #[serde(default = "one::<u32>")]
    pub stacks: u32,
    #[serde(default)]
    pub stun: bool,
    #[serde(default)]
    pub inherited: bool,
    #[serde(default)]
    pub add: BTreeMap<EffectStat, f64>,
    #[serde(default)]
    pub multiply: BTreeMap<EffectStat, f64>,
    #[serde(default)]
    pub custom: BTreeMap<String, String>,
}

impl Default for Effect {
    fn default() -> Self {
        Self {
            id: String::new(),
            name: Default::default(),
            time: Default::default(),
            stacks: one::<u32>(),
            stun: Default::default(),
            inherited: Default::default(),
            add: Default::default(),
            multiply: Default::default(),
            custom: Default::default(),
        }
    }
}

impl Effect {
    pub fn label(&self) -> &str {
        or_id(&self.name, &self.id)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Skill {
    pub id: String,
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub on: SkillTarget,
    #[serde(default = "one::<f64>")]
    pub cooldown: f64,
    #[serde(default)]
    pub first: f64,
    #[serde(default = "one::<f64>")]
    pub below: f64,
    #[serde(default)]
    pub on_death: bool,
    #[serde(default)]
    pub gold: u64,
    #[serde(default)]
    pub spawn: Vec<Child>,
    #[serde(default)]
    pub stats: StatMap,
    #[serde(default)]
    pub targeting: Targeting,
    #[serde(default)]
    pub detects: bool,
    #[serde(default)]
    pub damage_type: String,
    #[serde(default)]
    pub flight: Flight,
    #[serde(default)]
    pub faces: Facing,
    #[serde(default)]
    pub lock: bool,
    #[serde(default)]
    pub fresh_first: bool,
    #[serde(default)]
    pub inflicts: BTreeMap<String, f64>,
    #[serde(default = "every_layer")]
    pub hits: Vec<Layer>,
    #[serde(default)]
    pub custom: BTreeMap<String, String>,
}

impl Default for Skill {
    fn default() -> Self {
        Self {
            id: String::new(),
            name: Default::default(),
            on: Default::default(),
            cooldown: one::<f64>(),
            first: Default::default(),
            below: one::<f64>(),
            on_death: Default::default(),
            gold: Default::default(),
            spawn: Default::default(),
            stats: Default::default(),
            targeting: Default::default(),
            detects: Default::default(),
            damage_type: Default::default(),
            flight: Default::default(),
            faces: Default::default(),
            lock: Default::default(),
            fresh_first: Default::default(),
            inflicts: Default::default(),
            hits: every_layer(),
            custom: Default::default(),
        }
    }
}

impl Skill {
    pub fn label(&self) -> &str {
        or_id(&self.name, &self.id)
    }
}

impl Effect {
    /// What the stats of the same names leave on an enemy. They are keys of `takes_effects`.
    pub const OF_STATS: [&str; 3] = ["slow", "burn", "shred"];
}

impl Ally {
    pub fn upgrade_index(&self, id: &str) -> Option<usize> {
        self.upgrades.iter().position(|upgrade| upgrade.id == id)
    }
}

impl Skill {
    pub fn effective_damage_type(&self) -> &str {
        or_id(&self.damage_type, &self.id)
    }
}

fn open_ground() -> Vec<Tile> {
    vec![Tile::Grass, Tile::Field]
}

fn defenders() -> Vec<Layer> {
    vec![Layer::Towers, Layer::Allies]
}

fn every_layer() -> Vec<Layer> {
    vec![Layer::Ground, Layer::Air, Layer::Towers, Layer::Allies]
}

fn usual_radius() -> f64 {
    0.3
}

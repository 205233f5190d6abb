//! Levels, presets, plans and personas as they stand in their RON files.

use super::{Fault, ron, ron::outline};
use crate::level::fields::Declared;
use crate::level::{
    Ability, Ally, BuiltTower, Economy, Effect, Enemy, Hero, Increase, Level, Pacing, Persona, Plan, Point, Preset,
    Problem, Route, Scale, Skill, Step, Targets, TileLooks, TileMap, Tower, Wave,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub(super) const NO_VERSION: &str = "the field `version` is missing; put `version: 1,` after the first bracket";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Level,
    Preset,
    Plan,
    Campaign,
    Persona,
}

impl FileKind {
    /// Told by the first field that only one kind has. A text with none is taken for the kind that was expected.
    pub fn of(text: &str) -> Option<Self> {
        let kind_of_field = |name| match name {
            "preset" | "tiles" | "routes" | "waves" | "economy" | "built" | "heroes" => Some(Self::Level),
            "towers" | "enemies" | "abilities" | "allies" | "effects" | "skills" | "armor_floor" => Some(Self::Preset),
            "steps" | "seed" => Some(Self::Plan),
            "levels" => Some(Self::Campaign),
            "noise" | "variety" | "reaction" | "foresight" | "patience" | "upgrading" | "mazing" | "study"
            | "attention" | "forgetting" | "practice" | "favourites" | "never" => Some(Self::Persona),
            _ => None,
        };
        // A level with its towers in the wrong place is still a level.
        outline::field_names(text).filter_map(kind_of_field).min_by_key(|kind| *kind != Self::Level)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Level => "level",
            Self::Preset => "preset",
            Self::Plan => "plan",
            Self::Campaign => "campaign",
            Self::Persona => "bot's persona",
        }
    }

    /// Reads a file of this kind. Where that fails because it is of another kind, says so.
    pub fn read<T: serde::de::DeserializeOwned>(self, text: &str) -> Result<T, Fault> {
        // A preset's and a persona's fields all have defaults, but only a preset inside a level may lack a version.
        let has_version = || outline::field_names(text).any(|name| name == "version");
        let read = ron::read(text).and_then(|file| if has_version() { Ok(file) } else { Err(NO_VERSION.into()) });
        read.map_err(|fault| match Self::of(text) {
            Some(kind) if kind != self => format!("this is a {}, not a {}", kind.name(), self.name()).into(),
            _ => fault,
        })
    }
}

// The JSON export has the same fields, with the preset always inline.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename = "Level", deny_unknown_fields)]
pub(super) struct LevelFile<P = PresetSource> {
    version: u32,
    #[serde(default)]
    name: String,
    #[serde(default)]
    notes: String,
    preset: P,
    #[serde(default)]
    banned: Vec<String>,
    #[serde(default)]
    economy: Economy,
    tiles: Vec<String>,
    #[serde(default)]
    tile_looks: TileLooks,
    #[serde(default)]
    pads: bool,
    #[serde(default)]
    backdrop: String,
    #[serde(default)]
    backdrop_corners: Vec<Point>,
    #[serde(default)]
    routes: Vec<Route>,
    #[serde(default)]
    sealing: bool,
    #[serde(default)]
    built: Vec<BuiltTower>,
    #[serde(default)]
    heroes: Vec<Hero>,
    #[serde(default)]
    pacing: Pacing,
    #[serde(default)]
    scale: Scale,
    #[serde(default)]
    growth: Scale,
    #[serde(default)]
    increase: Increase,
    #[serde(default)]
    waves: Vec<Wave>,
    #[serde(default)]
    targets: Targets,
    #[serde(default)]
    playtests: String,
    #[serde(default)]
    custom: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum PresetSource {
    File(String),
    Inline(PresetFile),
}

impl From<&Level> for LevelFile {
    fn from(level: &Level) -> Self {
        match &level.preset_link {
            Some(link) => Self::new(level, level.own_version(), PresetSource::File(link.clone())),
            None => Self::new(level, level.version(), PresetSource::Inline((&level.preset).into())),
        }
    }
}

impl<P> LevelFile<P> {
    pub(super) fn new(level: &Level, version: u32, preset: P) -> Self {
        // Every field is named, so that a new one cannot be left out of the file.
        #[rustfmt::skip]
        let Level {
            name, notes, preset: _, preset_link: _, banned, economy, tiles, tile_looks, routes, sealing, built, heroes,
            pads, backdrop, backdrop_corners, pacing, scale, growth, increase, waves, targets, playtests, custom,
        } = level.clone();
        let tiles = tiles.rows();
        #[rustfmt::skip]
        let file = Self {
            version, name, notes, preset, banned, economy, tiles, tile_looks, routes, sealing, built, heroes,
            pads, backdrop, backdrop_corners, pacing, scale, growth, increase, waves, targets, playtests, custom,
        };
        file
    }
}

/// A level that links to a shared preset comes back with `preset_link` set and an empty `preset`.
/// Its numbers are not yet checked: `store::load_level` does both.
pub fn read_level(text: &str) -> Result<Level, Fault> {
    let file: LevelFile = FileKind::Level.read(text)?;
    let tiles = TileMap::from_rows(&file.tiles).map_err(|cause| {
        let row = cause.strip_prefix("row ").and_then(|rest| rest.split([' ', ',']).next());
        Fault { line: outline::line(text, ["tiles"].into_iter().chain(row)), message: format!("tiles: {cause}") }
    })?;
    let (preset, preset_link) = match file.preset {
        PresetSource::File(link) => (Preset::default(), Some(link.replace('\\', "/"))),
        PresetSource::Inline(preset) => (preset.into(), None),
    };
    Ok(Level {
        name: file.name,
        notes: file.notes,
        preset,
        preset_link,
        banned: file.banned,
        economy: file.economy,
        tiles,
        tile_looks: file.tile_looks,
        pads: file.pads,
        backdrop: file.backdrop,
        backdrop_corners: file.backdrop_corners,
        routes: file.routes,
        pacing: file.pacing,
        scale: file.scale,
        growth: file.growth,
        waves: file.waves,
        targets: file.targets,
        playtests: file.playtests,
        built: file.built,
        heroes: file.heroes,
        sealing: file.sealing,
        increase: file.increase,
        custom: file.custom,
    })
}

/// Writes the link where the level has one, and otherwise the preset itself.
pub fn write_level(level: &Level) -> String {
    ron::write(&LevelFile::from(level))
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename = "Preset", default, deny_unknown_fields)]
pub(super) struct PresetFile {
    pub(super) version: u32,
    name: String,
    notes: String,
    armor_floor: f64,
    towers: Vec<Tower>,
    enemies: Vec<Enemy>,
    abilities: Vec<Ability>,
    allies: Vec<Ally>,
    effects: Vec<Effect>,
    skills: Vec<Skill>,
}

impl Default for PresetFile {
    fn default() -> Self {
        (&Preset::default()).into()
    }
}

impl From<&Preset> for PresetFile {
    fn from(preset: &Preset) -> Self {
        let Preset { name, notes, armor_floor, towers, enemies, abilities, allies, effects, skills } = preset.clone();
        Self {
            version: preset.version(),
            name,
            notes,
            armor_floor,
            towers,
            enemies,
            abilities,
            allies,
            effects,
            skills,
        }
    }
}

impl From<PresetFile> for Preset {
    fn from(file: PresetFile) -> Self {
        let PresetFile { version: _, name, notes, armor_floor, towers, enemies, abilities, allies, effects, skills } =
            file;
        Self { name, notes, armor_floor, towers, enemies, abilities, allies, effects, skills }
    }
}

pub fn read_preset(text: &str) -> Result<Preset, Fault> {
    FileKind::Preset.read::<PresetFile>(text).map(Preset::from)
}

pub fn write_preset(preset: &Preset) -> String {
    ron::write(&PresetFile::from(preset))
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Plan", deny_unknown_fields)]
pub(super) struct PlanFile {
    version: u32,
    #[serde(default = "first_seed")]
    seed: u64,
    #[serde(default)]
    steps: Vec<Step>,
}

fn first_seed() -> u64 {
    Plan::default().seed
}

impl From<&Plan> for PlanFile {
    fn from(plan: &Plan) -> Self {
        Self { version: plan.version(), seed: plan.seed, steps: plan.steps.clone() }
    }
}

pub fn read_plan(text: &str) -> Result<Plan, Fault> {
    let PlanFile { version: _, seed, steps } = FileKind::Plan.read(text)?;
    Ok(Plan { seed, steps })
}

pub fn write_plan(plan: &Plan) -> String {
    ron::write(&PlanFile::from(plan))
}

pub fn read_persona(text: &str) -> Result<Persona, Fault> {
    let persona: Persona = FileKind::Persona.read(text)?;
    persona.check()?;
    Ok(Persona { version: persona.lowest_version(), ..persona })
}

/// Every trait of its version is written, so that a persona keeps its habits when the defaults change.
pub fn write_persona(persona: &Persona) -> String {
    let version = persona.lowest_version();
    let is_later = |name: &str| Persona::TYPE.fields.iter().any(|field| field.name == name && field.since > version);
    ron::write_fields(&Persona { version, ..persona.clone() }, |name| !is_later(name))
}

/// Whether a problem lies in the roster, which may have a file of its own.
pub fn is_in_preset(problem: &Problem) -> bool {
    problem.place.is_in_preset()
}

/// The line of a problem in the text of its level or preset.
pub fn line_of_problem(text: &str, kind: FileKind, problem: &Problem) -> Option<usize> {
    let path = problem.path.strip_prefix("preset.").unwrap_or(&problem.path);
    if kind == FileKind::Level && is_in_preset(problem) {
        outline::line(text, ["preset", "1"].into_iter().chain(path.split('.')))
    } else {
        outline::line(text, path.split('.'))
    }
}

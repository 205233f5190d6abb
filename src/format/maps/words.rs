//! What authors mean by the names and properties that they give to layers, tiles and objects.

use super::{
    Meaning,
    imported_map::{Properties, Swatch},
};
use crate::format::tables::words;

/// A long stem may stand anywhere in a word, as in `enemypath`. A short one must be the word, or `end` would be found
/// in `legend`.
fn mentions(words: &[String], stems: &str) -> bool {
    let matches = |word: &str, stem: &str| match stem.strip_suffix('*') {
        Some(stem) => word.contains(stem),
        None => word.strip_suffix('s').unwrap_or(word) == stem || word == stem,
    };
    words.iter().any(|word| stems.split(' ').any(|stem| matches(word, stem)))
}

const BUILDING: &str = "tower* turret* build buildable* buildzone buildarea buildspot canbuild placeable* placable* \
                        placement* slot* spot plot pad platform* foundation* socket* construct*";
const WALKING: &str = "path* way waypoint* wp route* road* track trail* lane checkpoint* turning* walk* street*";
const BARRED: &str =
    "unbuild* nobuild* nonbuild* notower* nontower* unplace* noplace* exclu* restrict* forbid* unwalk*";
const SOLID: &str = "colli* wall obstacle* obstruct* block* solid* rock* water* lava river* lake tree forest mountain* \
                     cliff* barrier* impass* void";
const SPAWN: &str = "spawn* start startpoint starting entry entrance* begin* source portal";
const GOAL: &str = "goal* end endpoint ending exit* finish* destination* target base playerbase homebase home castle* \
                    core nexus despawn*";

/// The meaning in a name. The order of the tests settles names that hold two, such as `towerBase` and `pathStart`.
pub fn meaning_of_name(name: &str) -> Option<Meaning> {
    let words = words(name);
    let has = |stems| mentions(&words, stems);
    let denied = has("no non not cannot cant") && (has(BUILDING) || has(WALKING) || has("building place"));
    Some(match () {
        () if denied || has(BARRED) => Meaning::ROCK,
        () if has("deco* prop shadow* detail* overlay* foreground ui hud camera light") => Meaning::Ignore,
        () if has(BUILDING) || (has("building") && has("zone area site place tile point")) => Meaning::Slot,
        () if has("player hero item") && has(SPAWN) => Meaning::Ignore,
        () if has(SPAWN) && !has("despawn*") => Meaning::Spawn,
        () if has(GOAL) => Meaning::Goal,
        () if has(WALKING) => Meaning::ROAD,
        () if has(SOLID) => Meaning::ROCK,
        () if has("field maze") => Meaning::FIELD,
        () if has("grass*") => Meaning::GRASS,
        () => return None,
    })
}

/// The meaning of `group/layer`: the innermost name that has one.
pub fn meaning_of_layer(name: &str) -> Option<Meaning> {
    let is_land = |name| mentions(&words(name), "ground land terrain floor island").then_some(Meaning::GRASS);
    name.rsplit('/').find_map(|name| meaning_of_name(name).or_else(|| is_land(name)))
}

pub fn meaning_of_tile(tile: &Swatch) -> Option<Meaning> {
    let is_unused =
        || mentions(&words(&tile.label), "unused unusable* disabled outside bound").then_some(Meaning::ROCK);
    meaning_of_properties(&tile.properties).or_else(|| meaning_of_name(&tile.label)).or_else(is_unused)
}

/// The properties that link a waypoint to the one after it.
pub const NEXT: [&str; 7] =
    ["next", "nextwaypoint", "nextwaypoints", "nextpoint", "nextpoints", "nextnode", "nextnodes"];

pub fn names_a_way(name: &str) -> bool {
    mentions(&words(name), WALKING)
}

/// `3`, `p3` or `Point 3`, as the points of a route are often named.
pub fn names_a_stop(name: &str) -> bool {
    numbered(name).is_some()
        && words(name)
            .iter()
            .all(|word| matches!(word.as_str(), "p" | "w" | "pt" | "point" | "node" | "corner" | "turn"))
}

/// Whether a name speaks of a stretch of ground rather than of the place for one tower.
pub fn names_a_region(name: &str) -> bool {
    mentions(&words(name), "zone* area* region* buildable* placeable* ground land")
}

pub fn says_buildable(properties: &Properties) -> Option<bool> {
    properties.flag(&[
        "buildable",
        "isbuildable",
        "canbuild",
        "build",
        "placeable",
        "canplace",
        "canplacetower",
        "tower",
    ])
}

pub fn meaning_of_properties(properties: &Properties) -> Option<Meaning> {
    let walks = ["walkable", "iswalkable", "canwalk", "path", "ispath", "road", "isroad"];
    let blocks = ["collides", "collision", "collidable", "solid", "blocked", "obstacle", "wall"];
    let is_set = |names: &[&str]| properties.flag(names) == Some(true);
    let named = properties.get(&["type", "kind", "terrain", "tiletype", "role"]).and_then(meaning_of_name);
    Some(match (says_buildable(properties), is_set(&walks)) {
        _ if is_set(&["spawn", "isspawn", "start", "isstart"]) => Meaning::Spawn,
        _ if is_set(&["goal", "isgoal", "end", "isend", "exit"]) => Meaning::Goal,
        (Some(true), true) => Meaning::FIELD,
        (Some(true), false) => Meaning::Slot,
        (_, true) => Meaning::ROAD,
        _ if named.is_some() => return named,
        (Some(false), _) => Meaning::ROCK,
        _ if is_set(&blocks) => Meaning::ROCK,
        _ => return None,
    })
}

/// A name without its last number, and that number: `Waypoint12` is `Waypoint` and 12.
pub fn numbered(name: &str) -> Option<(&str, u64)> {
    let through_digits = name.trim_end_matches(|symbol: char| !symbol.is_ascii_digit());
    let stem = through_digits.trim_end_matches(|symbol: char| symbol.is_ascii_digit());
    Some((stem, through_digits[stem.len()..].parse().ok()?))
}

/// What pairs a spawn with its goal: the `a` of `spawn_a` and `exit_a`, or the 2 of `Start2` and `End2`.
pub fn pairing_tag(name: &str) -> String {
    let plain =
        |word: &String| [SPAWN, GOAL, "point enemy"].iter().all(|stems| !mentions(std::slice::from_ref(word), stems));
    let number = numbered(name).map(|(_, number)| number.to_string());
    words(name).into_iter().filter(plain).chain(number).collect::<Vec<_>>().join("_")
}

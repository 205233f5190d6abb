//! Other editors' maps. A reader turns a file into an [`ImportedMap`], which holds what the author drew and no opinion of
//! it. [`interpret`] then decides what is road, route and building ground, and reports each guess.

mod artwork;
mod choices;
mod drawn_routes;
mod grid;
mod ground;
mod imported_map;
mod json;
mod json_grid;
mod ldtk;
mod reading;
mod region;
mod road;
mod searched_routes;
mod starter;
mod tiled;
mod words;

pub use choices::{Choices, LayerUse, Meaning, ReadOptions};
pub use imported_map::ImportedMap;
pub use reading::{Item, Reading, interpret};

use super::{Fault, decode, fault::excerpt, tables::Book};
use crate::level::did_you_mean;
use serde::{Deserialize, de::IgnoredAny};

/// Fetches a file that the map names, such as a tileset, by its path relative to the map.
pub type Neighbours<'a> = &'a mut dyn FnMut(&str) -> Option<Vec<u8>>;

/// Reads Tiled's TMX or JSON, LDtk, or a grid in text, JSON or a workbook, told apart by content.
pub fn read(bytes: &[u8], options: &ReadOptions, neighbours: Neighbours) -> Result<ImportedMap, Fault> {
    let map = if Book::is_workbook(bytes) {
        grid::read_workbook(&Book::read(bytes)?, options)?
    } else {
        read_text(&decode(bytes)?, options, neighbours)?
    };
    if options.level.is_some() && map.levels.is_empty() {
        return Err("this file holds one map, with no levels or sheets to choose from".into());
    }
    match options.tile_size {
        Some(pixels) => map.resampled(pixels),
        None => Ok(map),
    }
}

fn read_text(text: &str, options: &ReadOptions, neighbours: Neighbours) -> Result<ImportedMap, Fault> {
    let start = text.trim_start();
    let next = start.chars().skip(1).find(|symbol| !symbol.is_whitespace());
    match (start.chars().next(), next) {
        (None, _) => Err("the file is empty".into()),
        // A grid can begin with arrows, such as `<<v`.
        (Some('<'), Some(next)) if !"<>^v.,".contains(next) => tiled::read_xml(text, options, neighbours),
        (Some('{'), Some('"' | '}')) => read_json(text, options, neighbours),
        // Rows pasted from a program look like JSON and often are not.
        (Some('['), _) if json::read::<IgnoredAny>(text).is_ok() => json_grid::read(text, options),
        (Some('('), _) if super::files::FileKind::of(text).is_some() => {
            Err("this is a Towerlab file already; open it instead of importing it".into())
        }
        _ if ["\"tilewidth\"", "\"layerInstances\"", "<map "].iter().any(|telltale| text.contains(telltale)) => {
            Err(Fault::on_line(1, "this holds a Tiled or LDtk map after other text; remove what stands before it"))
        }
        _ => grid::read(text),
    }
}

/// The index of the level that the options name, or else of the first.
fn choose_level(names: &[String], options: &ReadOptions) -> Result<usize, Fault> {
    let Some(wanted) = &options.level else { return Ok(0) };
    let unknown =
        || format!("there is no map `{wanted}` among {}{}", excerpt(&names.join(", ")), did_you_mean(wanted, names));
    Ok(names.iter().position(|name| name.eq_ignore_ascii_case(wanted)).ok_or_else(unknown)?)
}

fn read_json(text: &str, options: &ReadOptions, neighbours: Neighbours) -> Result<ImportedMap, Fault> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Telltales {
        tilewidth: Option<IgnoredAny>,
        layers: Option<IgnoredAny>,
        defs: Option<IgnoredAny>,
        layer_instances: Option<IgnoredAny>,
    }
    match json::read(text)? {
        Telltales { tilewidth: Some(_), layers: Some(_), .. } => tiled::read_json(text, options, neighbours),
        Telltales { defs: Some(_), .. } => ldtk::read_project(text, options, neighbours),
        Telltales { layer_instances: Some(_), .. } => ldtk::read_level(text, options),
        _ => json_grid::read(text, options),
    }
}

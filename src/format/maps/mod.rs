//! Other editors' maps. A reader turns a file into a [`Drawing`], which holds what the author drew and no opinion of
//! it. [`interpret`] then decides what is road, route and building ground, and reports each guess.

mod choices;
mod drawing;
mod drawn_routes;
mod grid;
mod ground;
mod json;
mod ldtk;
mod reading;
mod road;
mod searched_routes;
mod starter;
mod tiled;
mod words;

pub use choices::{Choices, LayerUse, Meaning};
pub use drawing::Drawing;
pub use reading::{Item, Reading, interpret};

use super::{Fault, decode};
use serde::{Deserialize, de::IgnoredAny};

/// Fetches a file that the map names, such as a tileset, by its path relative to the map.
pub type Neighbours<'a> = &'a mut dyn FnMut(&str) -> Option<Vec<u8>>;

/// Reads Tiled's TMX or JSON, LDtk or a text grid, told apart by content. `level` picks among an LDtk project's levels.
pub fn read(bytes: &[u8], level: Option<&str>, neighbours: Neighbours) -> Result<Drawing, Fault> {
    let text = decode(bytes)?;
    let start = text.trim_start();
    let next = start.chars().skip(1).find(|symbol| !symbol.is_whitespace());
    let drawing = match (start.chars().next(), next) {
        (None, _) => Err("the file is empty".into()),
        // A grid can begin with arrows, such as `<<v`.
        (Some('<'), Some(next)) if !"<>^v.,".contains(next) => tiled::read_xml(&text, neighbours),
        (Some('{'), Some('"' | '}')) => read_json(&text, level, neighbours),
        (Some('('), _) if super::files::FileKind::of(&text).is_some() => {
            Err("this is a Towerlab file already; open it instead of importing it".into())
        }
        _ if ["\"tilewidth\"", "\"layerInstances\"", "<map "].iter().any(|telltale| text.contains(telltale)) => {
            Err(Fault::on_line(1, "this holds a Tiled or LDtk map after other text; remove what stands before it"))
        }
        _ => grid::read(&text),
    }?;
    if level.is_some() && drawing.levels.is_empty() {
        return Err("only an LDtk project holds levels to choose from".into());
    }
    Ok(drawing)
}

fn read_json(text: &str, level: Option<&str>, neighbours: Neighbours) -> Result<Drawing, Fault> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Telltales {
        tilewidth: Option<IgnoredAny>,
        layers: Option<IgnoredAny>,
        defs: Option<IgnoredAny>,
        layer_instances: Option<IgnoredAny>,
    }
    match json::read(text)? {
        Telltales { tilewidth: Some(_), layers: Some(_), .. } => tiled::read_json(text, neighbours),
        Telltales { defs: Some(_), .. } => ldtk::read_project(text, level, neighbours),
        Telltales { layer_instances: Some(_), .. } => ldtk::read_level(text),
        _ => Err("this JSON is neither a Tiled map nor an LDtk project".into()),
    }
}

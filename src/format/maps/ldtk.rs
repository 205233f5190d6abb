//! LDtk projects, and levels in files of their own.

use super::drawing::{Drawing, EMPTY, Figure, MOST_LAYERS, MOST_OBJECTS, Object, Properties, Swatch, TileLayer, short};
use super::{Neighbours, json};
use crate::format::{Fault, decode, fault::excerpt};
use crate::level::{Point, did_you_mean};
use serde::Deserialize;

use std::collections::HashMap;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Project {
    defs: Definitions,
    levels: Vec<Level>,
    worlds: Vec<World>,
}

#[derive(Deserialize)]
struct World {
    levels: Vec<Level>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Definitions {
    layers: Vec<Definition>,
    tilesets: Vec<Definition>,
}

/// Of a layer or a tileset.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Definition {
    uid: usize,
    int_grid_values: Vec<GridValue>,
    enum_tags: Vec<Tag>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct GridValue {
    value: u32,
    identifier: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Tag {
    enum_value_id: String,
    tile_ids: Vec<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Level {
    identifier: String,
    px_wid: u32,
    px_hei: u32,
    external_rel_path: Option<String>,
    layer_instances: Option<Vec<Layer>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Layer {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__cWid")]
    columns: u32,
    #[serde(rename = "__gridSize")]
    grid_size: u32,
    #[serde(rename = "__pxTotalOffsetX")]
    offset_x: f64,
    #[serde(rename = "__pxTotalOffsetY")]
    offset_y: f64,
    #[serde(rename = "__tilesetDefUid")]
    tileset: Option<usize>,
    layer_def_uid: usize,
    int_grid_csv: Vec<u32>,
    grid_tiles: Vec<GridTile>,
    #[serde(deserialize_with = "json::at_most::<MOST_OBJECTS, _, _>")]
    entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
struct GridTile {
    px: [f64; 2],
    #[serde(default)]
    t: u32,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Entity {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__grid")]
    cell: [f64; 2],
    #[serde(rename = "__pivot")]
    pivot: [f64; 2],
    iid: String,
    px: [f64; 2],
    width: f64,
    height: f64,
    field_instances: Vec<Field>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Field {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__value")]
    value: json::Value,
}

pub fn read_project(text: &str, wanted: Option<&str>, neighbours: Neighbours) -> Result<Drawing, Fault> {
    let project: Project = json::read(text)?;
    let levels: Vec<_> = project.levels.iter().chain(project.worlds.iter().flat_map(|world| &world.levels)).collect();
    let names: Vec<_> = levels.iter().map(|level| short(&level.identifier)).collect();
    let level = match wanted {
        Some(wanted) => levels.iter().find(|level| level.identifier.eq_ignore_ascii_case(wanted)).ok_or_else(|| {
            format!("there is no level `{wanted}` among {}{}", excerpt(&names.join(", ")), did_you_mean(wanted, &names))
        })?,
        None => levels.first().ok_or("the project has no level")?,
    };
    let mut drawing = match (&level.layer_instances, &level.external_rel_path) {
        (None, Some(path)) => {
            let bytes = neighbours(path).ok_or_else(|| format!("the level's file `{}` is missing", short(path)))?;
            let external = decode(&bytes).and_then(|text| json::read(&text));
            draw(&external.map_err(|fault| format!("{}: {fault}", short(path)))?, &project.defs)?
        }
        _ => draw(level, &project.defs)?,
    };
    if wanted.is_none() && names.len() > 1 {
        drawing.notes.push(format!("Took `{}`, the first of the project's {} levels.", names[0], names.len()));
    }
    drawing.levels = names;
    Ok(drawing)
}

pub fn read_level(text: &str) -> Result<Drawing, Fault> {
    let mut drawing = draw(&json::read(text)?, &Definitions::default())?;
    drawing.notes.push("The names of grid values are in the project file; import that to have them used.".into());
    Ok(drawing)
}

fn draw(level: &Level, definitions: &Definitions) -> Result<Drawing, Fault> {
    let layers = level.layer_instances.as_deref().unwrap_or_default();
    if layers.len() > MOST_LAYERS {
        return Err(format!("the level has more layers than the limit of {MOST_LAYERS}").into());
    }
    let with_grid = layers.iter().find(|layer| !layer.int_grid_csv.is_empty());
    let with_tiles = || layers.iter().find(|layer| !layer.grid_tiles.is_empty());
    let tile_size = with_grid.or_else(with_tiles).or(layers.first()).ok_or("the level has no layer")?.grid_size;
    if let Some(layer) = layers.iter().find(|layer| layer.grid_size == 0) {
        return Err(format!("the layer `{}` has no grid size", excerpt(&layer.name)).into());
    }
    let tiles_in = |pixels: u32| pixels.div_ceil(tile_size) as usize;
    let mut drawing = Drawing::new(tiles_in(level.px_wid), tiles_in(level.px_hei))?;
    drawing.name = short(&level.identifier).replace('_', " ");
    // LDtk lists the top layer first.
    for layer in layers.iter().rev() {
        if !(layer.int_grid_csv.is_empty() && layer.grid_tiles.is_empty()) {
            add_tiles(&mut drawing, layer, tile_size.into(), definitions)?;
        }
        for entity in &layer.entity_instances {
            drawing.add_object(object(entity, layer, tile_size.into()))?;
        }
    }
    Ok(drawing)
}

/// Each tile takes what lies under its centre, since a layer may have a grid of its own size.
fn add_tiles(drawing: &mut Drawing, layer: &Layer, tile_size: f64, definitions: &Definitions) -> Result<(), Fault> {
    let mut cells = drawing.blank_layer()?;
    let is_grid = !layer.int_grid_csv.is_empty();
    let set = if is_grid { layer.layer_def_uid } else { layer.tileset.unwrap_or_default() };
    let mut labels = HashMap::new();
    for definition in definitions.layers.iter().chain(&definitions.tilesets).filter(|found| found.uid == set) {
        labels.extend(definition.int_grid_values.iter().filter_map(|v| Some((v.value, v.identifier.as_ref()?))));
        labels
            .extend(definition.enum_tags.iter().flat_map(|tag| tag.tile_ids.iter().map(|&t| (t, &tag.enum_value_id))));
    }
    let own = |pixels: f64| (pixels / f64::from(layer.grid_size)).floor() as i64;
    let placed: HashMap<_, _> = layer.grid_tiles.iter().map(|tile| (tile.px.map(own), tile.t)).collect();
    for (index, cell) in cells.iter_mut().enumerate() {
        let x = own(((index % drawing.width) as f64 + 0.5) * tile_size - layer.offset_x);
        let y = own(((index / drawing.width) as f64 + 0.5) * tile_size - layer.offset_y);
        let in_grid = || {
            let (x, y) = (u32::try_from(x).ok().filter(|&x| x < layer.columns)?, u32::try_from(y).ok()?);
            layer.int_grid_csv.get(y as usize * layer.columns as usize + x as usize).filter(|&&value| value != 0)
        };
        if let Some(&number) = if is_grid { in_grid() } else { placed.get(&[x, y]) } {
            *cell = drawing.swatch(set, number, || Swatch {
                key: if is_grid { number.to_string() } else { format!("t{number}") },
                label: labels.get(&number).map(|label| short(label)).unwrap_or_default(),
                properties: Properties::default(),
            })?;
        }
    }
    if cells.iter().any(|&cell| cell != EMPTY) {
        drawing.layers.push(TileLayer { name: short(&layer.name), properties: Properties::default(), cells });
    }
    Ok(())
}

fn object(entity: &Entity, layer: &Layer, tile_size: f64) -> Object {
    let at =
        |x: f64, y: f64| Point::new((x + layer.offset_x) / tile_size - 0.5, (y + layer.offset_y) / tile_size - 0.5);
    let grid = f64::from(layer.grid_size);
    let centre_of = |[x, y]: [f64; 2]| at((x + 0.5) * grid, (y + 0.5) * grid);
    let (mut properties, mut path) = (Properties::default(), vec![centre_of(entity.cell)]);
    for field in &entity.field_instances {
        properties.add_json(&field.name, &field.value);
        if path.len() == 1 {
            path.extend(field.value.cells.iter().copied().map(centre_of));
        }
    }
    path.dedup();
    let (left, top) = (entity.px[0] - entity.pivot[0] * entity.width, entity.px[1] - entity.pivot[1] * entity.height);
    let (right, bottom) = (left + entity.width, top + entity.height);
    let figure = match path[..] {
        [cell] if entity.width < 2.0 * grid && entity.height < 2.0 * grid => Figure::Point(cell),
        [_] => Figure::Box(vec![at(left, top), at(right, top), at(right, bottom), at(left, bottom)]),
        _ => Figure::Line(path),
    };
    let name = properties.get(&["name"]).unwrap_or_default().to_owned();
    Object { id: short(&entity.iid), name, class: short(&entity.name), layer: short(&layer.name), properties, figure }
}

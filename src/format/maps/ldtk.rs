//! LDtk projects, and levels in files of their own.

use super::artwork::{Artwork, Flips, Part, Sheet};
use super::imported_map::{
    EMPTY, Figure, ImportedMap, MOST_LAYERS, MOST_OBJECTS, Object, Properties, Swatch, TileLayer, short,
};
use super::json::Loose;
use super::{Meaning, Neighbours, ReadOptions, choose_level, json, words};
use crate::format::{Fault, decode, fault::excerpt};
use crate::level::Point;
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
    bg_rel_path: Loose,
    #[serde(rename = "__bgPos")]
    background: Option<Background>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Background {
    top_left_px: [f64; 2],
    scale: [f64; 2],
    crop_rect: [f64; 4],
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
    auto_layer_tiles: Vec<GridTile>,
    #[serde(rename = "__tilesetRelPath")]
    image: Loose,
    #[serde(rename = "__opacity")]
    opacity: Loose,
    visible: Loose,
    #[serde(deserialize_with = "json::at_most::<MOST_OBJECTS, _, _>")]
    entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
struct GridTile {
    px: [f64; 2],
    #[serde(default)]
    t: u32,
    #[serde(default)]
    src: [f64; 2],
    /// Bit 0 flips it from left to right, and bit 1 from top to bottom.
    #[serde(default)]
    f: u8,
    /// Its opacity.
    a: Option<f64>,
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

pub fn read_project(text: &str, options: &ReadOptions, neighbours: Neighbours) -> Result<ImportedMap, Fault> {
    let project: Project = json::read(text)?;
    let levels: Vec<_> = project.levels.iter().chain(project.worlds.iter().flat_map(|world| &world.levels)).collect();
    let names: Vec<_> = levels.iter().map(|level| short(&level.identifier)).collect();
    let level = levels.get(choose_level(&names, options)?).ok_or("the project has no level")?;
    let map = match (&level.layer_instances, &level.external_rel_path) {
        (None, Some(path)) => {
            let bytes = neighbours(path).ok_or_else(|| format!("the level's file `{}` is missing", short(path)))?;
            let external = decode(&bytes).and_then(|text| json::read(&text));
            draw(&external.map_err(|fault| format!("{}: {fault}", short(path)))?, &project.defs, "", options)?
        }
        _ => draw(level, &project.defs, "", options)?,
    };
    Ok(map.among(names, options))
}

pub fn read_level(text: &str, options: &ReadOptions) -> Result<ImportedMap, Fault> {
    // LDtk keeps such files in a folder beside the project.
    let mut map = draw(&json::read(text)?, &Definitions::default(), "../", options)?;
    map.notes.push("The names of grid values are in the project file; import that to have them used.".into());
    Ok(map)
}

impl Layer {
    fn has_tiles(&self) -> bool {
        self.int_grid_csv.iter().any(|&value| value != 0) || !self.grid_tiles.is_empty()
    }

    /// Of the layers, which may each have a grid of their own, the one that ranks highest gives the level's.
    fn rank(&self, definitions: &Definitions) -> impl Ord + use<> {
        let values = definitions.layers.iter().filter(|found| found.uid == self.layer_def_uid);
        let mut labels =
            values.flat_map(|found| &found.int_grid_values).filter_map(|value| value.identifier.as_deref());
        let shows_road = words::names_a_way(&self.name) || labels.any(words::names_a_way);
        let is_scenery = words::meaning_of_layer(&self.name) == Some(Meaning::Ignore);
        let shows_play = (self.has_tiles() && !self.int_grid_csv.is_empty()) || !self.entity_instances.is_empty();
        (self.has_tiles(), !is_scenery, shows_road, shows_play, std::cmp::Reverse(self.grid_size))
    }
}

/// `folder` is that of the project, as seen from the file that was opened.
fn draw(level: &Level, definitions: &Definitions, folder: &str, options: &ReadOptions) -> Result<ImportedMap, Fault> {
    let layers = level.layer_instances.as_deref().unwrap_or_default();
    if layers.len() > MOST_LAYERS {
        return Err(format!("the level has more layers than the limit of {MOST_LAYERS}").into());
    }
    let tile_size =
        layers.iter().max_by_key(|layer| layer.rank(definitions)).ok_or("the level has no layer")?.grid_size;
    if let Some(layer) = layers.iter().find(|layer| layer.grid_size == 0) {
        return Err(format!("the layer `{}` has no grid size", excerpt(&layer.name)).into());
    }
    let tiles_in = |pixels: u32| pixels.div_ceil(tile_size) as usize;
    let mut map = ImportedMap::new(tiles_in(level.px_wid), tiles_in(level.px_hei), options)?;
    map.tile_pixels = Some(Point::new(tile_size.into(), tile_size.into()));
    map.artwork = artwork(level, layers, folder);
    map.artwork.size = Point::new(map.width as f64 * f64::from(tile_size), map.height as f64 * f64::from(tile_size));
    map.name = short(&level.identifier).replace('_', " ");
    let entities = layers.iter().flat_map(|layer| layer.entity_instances.iter().map(move |entity| (entity, layer)));
    let entities = entities.map(|(entity, layer)| (entity.iid.as_str(), (entity, layer))).collect();
    // LDtk lists the top layer first.
    for layer in layers.iter().rev() {
        if layer.has_tiles() {
            add_tiles(&mut map, layer, tile_size.into(), definitions)?;
        }
        for entity in &layer.entity_instances {
            add_entity(&mut map, entity, layer, tile_size.into(), &entities)?;
        }
    }
    Ok(map)
}

/// What LDtk would draw, without its entities.
fn artwork(level: &Level, layers: &[Layer], folder: &str) -> Artwork {
    let mut artwork = Artwork::default();
    let sheet =
        |Loose(path): &Loose| (!path.is_empty()).then(|| Sheet { path: format!("{folder}{path}"), ..Sheet::default() });
    if let Some((sheet, background)) = sheet(&level.bg_rel_path).zip(level.background.as_ref()) {
        let Background { top_left_px: [left, top], scale, crop_rect: crop } = *background;
        let place = |x, y| Point::new(left + x * crop[2] * scale[0], top + y * crop[3] * scale[1]);
        artwork.add(&sheet, Part::Rect(crop), Flips::default(), 1.0, place);
    }
    for layer in layers.iter().rev().filter(|layer| layer.visible.is_not_off()) {
        let Some(sheet) = sheet(&layer.image) else { continue };
        let (side, opacity) = (f64::from(layer.grid_size), layer.opacity.or(1.0));
        for tile in layer.auto_layer_tiles.iter().chain(&layer.grid_tiles) {
            let flips = Flips { horizontal: tile.f & 1 != 0, vertical: tile.f & 2 != 0, diagonal: false };
            let place =
                |x, y| Point::new(layer.offset_x + tile.px[0] + x * side, layer.offset_y + tile.px[1] + y * side);
            let part = Part::Rect([tile.src[0], tile.src[1], side, side]);
            artwork.add(&sheet, part, flips, opacity * tile.a.unwrap_or(1.0), place);
        }
    }
    artwork
}

/// Each tile takes what lies under its centre, since a layer may have a grid of its own size.
fn add_tiles(map: &mut ImportedMap, layer: &Layer, tile_size: f64, definitions: &Definitions) -> Result<(), Fault> {
    let mut cells = map.blank_layer()?;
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
        let x = own(((index % map.width) as f64 + 0.5) * tile_size - layer.offset_x);
        let y = own(((index / map.width) as f64 + 0.5) * tile_size - layer.offset_y);
        let in_grid = || {
            let (x, y) = (u32::try_from(x).ok().filter(|&x| x < layer.columns)?, u32::try_from(y).ok()?);
            layer.int_grid_csv.get(y as usize * layer.columns as usize + x as usize).filter(|&&value| value != 0)
        };
        if let Some(&number) = if is_grid { in_grid() } else { placed.get(&[x, y]) } {
            *cell = map.swatch(set, number, || Swatch {
                key: if is_grid { number.to_string() } else { format!("t{number}") },
                label: labels.get(&number).map(|label| short(label)).unwrap_or_default(),
                properties: Properties::default(),
            })?;
        }
    }
    if cells.iter().any(|&cell| cell != EMPTY) {
        map.layers.push(TileLayer { name: short(&layer.name), properties: Properties::default(), cells });
    }
    Ok(())
}

/// An entity with lists of points, or of waypoints, is a line for each. Any other is a point or a box.
fn add_entity(
    map: &mut ImportedMap,
    entity: &Entity,
    layer: &Layer,
    tile_size: f64,
    entities: &HashMap<&str, (&Entity, &Layer)>,
) -> Result<(), Fault> {
    let place = |layer: &Layer, x: f64, y: f64| {
        Point::new((x + layer.offset_x) / tile_size - 0.5, (y + layer.offset_y) / tile_size - 0.5)
    };
    let centre_of = |layer: &Layer, [x, y]: [f64; 2]| {
        place(layer, (x + 0.5) * f64::from(layer.grid_size), (y + 0.5) * f64::from(layer.grid_size))
    };
    let (own_centre, own_class) = (centre_of(layer, entity.cell), short(&entity.name));
    let (mut properties, mut next, mut lines) = (Properties::default(), Vec::new(), Vec::new());
    for Field { name, value } in &entity.field_instances {
        properties.add_json(name, value);
        let named: Vec<_> = value.references.iter().filter_map(|iid| entities.get(iid.as_str())).collect();
        let first_class = named.first().map(|(other, _)| short(&other.name)).unwrap_or_default();
        let is_link = name.to_lowercase().starts_with("next") || first_class == own_class || !value.is_list;
        let leads_on =
            name.to_lowercase().starts_with("next") || [name, &first_class].iter().any(|it| words::names_a_way(it));
        let mut line = vec![own_centre];
        line.extend(value.cells.iter().map(|&cell| centre_of(layer, cell)));
        match (leads_on, is_link) {
            (true, true) => next.extend(value.references.iter().map(|iid| short(iid))),
            (true, false) => line.extend(named.iter().map(|(other, layer)| centre_of(layer, other.cell))),
            _ => {}
        }
        line.dedup();
        lines.extend((line.len() > 1).then_some((name, line)));
    }
    let name = properties.get(&["name"]).unwrap_or_default().to_owned();
    let at = |x, y| place(layer, x, y);
    let (left, top) = (entity.px[0] - entity.pivot[0] * entity.width, entity.px[1] - entity.pivot[1] * entity.height);
    let (right, bottom) = (left + entity.width, top + entity.height);
    let figure = match entity.width.max(entity.height) < 2.0 * f64::from(layer.grid_size) {
        true => Figure::Point(own_centre),
        false => Figure::Box(vec![at(left, top), at(right, top), at(right, bottom), at(left, bottom)]),
    };
    let (id, layer) = (short(&entity.iid), short(&layer.name));
    let object =
        Object { id, name, class: own_class, layer, properties, layer_properties: Default::default(), next, figure };
    if lines.is_empty() {
        return map.add_object(object);
    }
    let are_several = lines.len() > 1;
    let object = Object { next: Vec::new(), ..object };
    lines.into_iter().try_for_each(|(field, line)| {
        let name = if are_several { short(field) } else { object.name.clone() };
        map.add_object(Object { name, figure: Figure::Line(line), ..object.clone() })
    })
}

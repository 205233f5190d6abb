//! Tiled's objects, with their templates, anchors and rotation applied.

use super::model::{self, Template, Vertex};
use super::{Placed, TILE_NUMBER, Tiles, properties_of, read_neighbour, xml};
use crate::format::Fault;
use crate::format::maps::Neighbours;
use crate::format::maps::drawing::{Drawing, Figure, Object, short};
use crate::level::Point;
use std::collections::HashMap;

/// In all shapes together. One template can hand thousands of points to each of thousands of objects.
const MOST_POINTS: usize = 1 << 20;

pub(super) fn add_all(
    drawing: &mut Drawing,
    layers: &[Placed],
    tiles: &Tiles,
    to_tiles: &dyn Fn(Point) -> Point,
    neighbours: Neighbours,
) -> Result<(), Fault> {
    let mut templates = HashMap::<&str, Option<Template>>::new();
    let (blank, mut points) = (model::Object::default(), 0);
    for placed in layers {
        let layer_properties = properties_of(placed.layer);
        for own in placed.layer.objects.iter().filter(|object| object.text.is_none()) {
            let template = own.template.as_deref().and_then(|path| {
                let read = || read_neighbour(path, neighbours, xml::template, &mut drawing.notes);
                templates.entry(path).or_insert_with(read).as_ref()
            });
            let base = template.map_or(&blank, |template| &template.object);
            let tile = own.gid.and_then(|gid| tiles.described.get(&(gid & TILE_NUMBER)));
            let mut properties = own.properties.0.clone();
            let inherited = [Some(&base.properties.0), tile.map(|tile| &tile.properties), Some(&layer_properties)];
            inherited.into_iter().flatten().for_each(|parent| properties.inherit(parent));
            let file_name = own.template.as_deref().and_then(|path| path.rsplit('/').next()).unwrap_or_default();
            let tile_class = tile.map_or("", |tile| &tile.label);
            let place = |pixels: Point| to_tiles(Point::new(pixels.x + placed.offset.x, pixels.y + placed.offset.y));
            let object = Object {
                id: own.id.to_string(),
                name: first_given(&[&own.name, &base.name]),
                class: first_given(&[&own.kind, &own.class, &base.kind, &base.class, tile_class, file_name]),
                layer: placed.name.clone(),
                properties,
                figure: figure(own, base, tiles, &place),
            };
            points += object.points().len();
            if points > MOST_POINTS {
                return Err(format!("the map's shapes have more points than the limit of {MOST_POINTS}").into());
            }
            drawing.add_object(object)?;
        }
    }
    Ok(())
}

fn first_given(names: &[&str]) -> String {
    short(names.iter().find(|name| !name.is_empty()).unwrap_or(&""))
}

fn figure(own: &model::Object, base: &model::Object, tiles: &Tiles, place: &dyn Fn(Point) -> Point) -> Figure {
    // An object turns clockwise about its own position.
    let (sin, cos) = own.rotation.to_radians().sin_cos();
    let at = |x: f64, y: f64| place(Point::new(own.x + x * cos - y * sin, own.y + x * sin + y * cos));
    let trace = |vertices: &[Vertex]| vertices.iter().map(|vertex| at(vertex.x, vertex.y)).collect();
    if let Some(vertices) = own.polyline.as_ref().or(base.polyline.as_ref()) {
        return Figure::Line(trace(vertices));
    }
    if let Some(vertices) = own.polygon.as_ref().or(base.polygon.as_ref()) {
        return Figure::Polygon(trace(vertices));
    }
    let (width, height) = (own.width.or(base.width).unwrap_or(0.0), own.height.or(base.height).unwrap_or(0.0));
    let anchor = own.gid.or(base.gid).map(|gid| {
        let set = tiles.anchors.range(..=gid & TILE_NUMBER).next_back();
        set.map_or(Point::new(0.0, 1.0), |(_, &anchor)| anchor)
    });
    let within = |x: f64, y: f64| {
        let anchor = anchor.unwrap_or_default();
        at((x - anchor.x) * width, (y - anchor.y) * height)
    };
    match anchor {
        // Old files leave a tile object's size out. One pixel inward from its anchor is inside it.
        Some(anchor) if width == 0.0 => Figure::Point(at(1.0 - 2.0 * anchor.x, 1.0 - 2.0 * anchor.y)),
        _ if own.point || base.point || (width == 0.0 && height == 0.0) => Figure::Point(at(0.0, 0.0)),
        _ if own.ellipse || base.ellipse => {
            let rim = (0..16).map(|step| (f64::from(step) * std::f64::consts::TAU / 16.0).sin_cos());
            Figure::Box(rim.map(|(sin, cos)| within(0.5 + cos / 2.0, 0.5 + sin / 2.0)).collect())
        }
        _ => Figure::Box(vec![within(0.0, 0.0), within(1.0, 0.0), within(1.0, 1.0), within(0.0, 1.0)]),
    }
}

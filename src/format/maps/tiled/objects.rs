//! Tiled's objects, with their templates, anchors and rotation applied.

use super::model::{self, Vertex};
use super::tilesets::{Files, Set, Tilesets};
use super::{Placed, properties_of};
use crate::format::Fault;
use crate::format::maps::imported_map::{Figure, MOST_OBJECTS, Object, short};
use crate::format::maps::words;
use crate::level::Point;
use std::sync::Arc;

/// In all shapes together. One template can hand thousands of points to each of thousands of objects.
const MOST_POINTS: usize = 1 << 20;

/// In pixels. It stops one past the limit, which is enough to have the map refused.
pub(super) fn read(layers: &[Placed], tilesets: &Tilesets, files: &mut Files) -> Result<Vec<Object>, Fault> {
    let (blank, mut objects, mut points) = (model::Object::default(), Vec::new(), 0);
    for placed in layers {
        let layer_properties = Arc::new(properties_of(placed.layer));
        let shapes = placed.layer.objects.iter().filter(|object| object.text.is_none());
        for own in shapes.take(MOST_OBJECTS + 1 - objects.len()) {
            let template = own.template.as_deref().and_then(|path| files.template(path));
            let base = template.as_ref().map_or(&blank, |template| &template.0.object);
            let (set, tile) = match (own.gid, base.gid.zip(template.as_ref())) {
                (Some(gid), _) => tilesets.find(gid),
                (None, inherited) => inherited.and_then(|(gid, template)| template.1.find(gid)),
            }
            .unzip();
            let (tile, mut properties) = (tile.flatten(), own.properties.0.clone());
            properties.inherit(&base.properties.0);
            tile.inspect(|tile| properties.inherit(&tile.properties));
            let name = first_given(&[&own.name, &base.name]);
            // One template often serves for spawn and goal alike, so its file's name is the last resort.
            let path = own.template.as_deref().filter(|_| words::meaning_of_name(&name).is_none());
            let file_name = path.and_then(|path| path.rsplit('/').next()).unwrap_or_default();
            let tile_class = tile.map_or("", |tile| &tile.label);
            let object = Object {
                id: own.id.to_string(),
                name,
                class: first_given(&[&own.kind, &own.class, &base.kind, &base.class, tile_class, file_name]),
                layer: placed.name.clone(),
                next: properties.get(&words::NEXT).into_iter().map(str::to_owned).collect(),
                properties,
                layer_properties: Arc::clone(&layer_properties),
                figure: figure(own, base, set, placed.offset),
            };
            points += object.points().len();
            if points > MOST_POINTS {
                return Err(format!("the map's shapes have more points than the limit of {MOST_POINTS}").into());
            }
            objects.push(object);
        }
    }
    Ok(objects)
}

fn first_given(names: &[&str]) -> String {
    short(names.iter().find(|name| !name.is_empty()).unwrap_or(&""))
}

fn figure(own: &model::Object, base: &model::Object, set: Option<&Set>, layer_offset: Point) -> Figure {
    // An object turns clockwise about its own position.
    let (sin, cos) = own.rotation.or(base.rotation).unwrap_or(0.0).to_radians().sin_cos();
    let origin = Point::new(own.x + layer_offset.x, own.y + layer_offset.y);
    let at = |x: f64, y: f64| Point::new(origin.x + x * cos - y * sin, origin.y + x * sin + y * cos);
    let trace = |vertices: &[Vertex]| vertices.iter().map(|vertex| at(vertex.x, vertex.y)).collect();
    if let Some(vertices) = own.polyline.as_ref().or(base.polyline.as_ref()) {
        return Figure::Line(trace(vertices));
    }
    if let Some(vertices) = own.polygon.as_ref().or(base.polygon.as_ref()) {
        return Figure::Polygon(trace(vertices));
    }
    let (width, height) = (own.width.or(base.width).unwrap_or(0.0), own.height.or(base.height).unwrap_or(0.0));
    let anchor = own.gid.or(base.gid).map(|_| set.map_or(Point::new(0.0, 1.0), |set| set.anchor));
    // A picture's offset is stretched with it.
    let stretch = |side: f64, own_side: f64| if side > 0.0 && own_side > 0.0 { side / own_side } else { 1.0 };
    let offset = set.map_or(Point::default(), |set| {
        Point::new(set.offset.x * stretch(width, set.size.x), set.offset.y * stretch(height, set.size.y))
    });
    let at = |x: f64, y: f64| at(x + offset.x, y + offset.y);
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

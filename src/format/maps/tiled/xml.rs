//! TMX, TSX and TX files.

use super::model::{
    Chunk, Data, Layer, MOST_DESCRIBED_TILES, Map, Object, PropertyList, Template, Tile, TileList, Tileset, Vertex,
};
use crate::format::Fault;
use crate::format::fault::excerpt;
use crate::format::maps::imported_map::{MOST_LAYERS, MOST_OBJECTS};
use crate::format::maps::json::Loose;
use crate::level::limits;
use roxmltree::{Document, Node, ParsingOptions};
use std::str::FromStr;

const DEEPEST_GROUP: usize = 32;
/// The parser keeps each of these, and copies the namespaces in force to each tag that adds one. Tiled uses none.
const MOST_MARKS: [(&str, &str, usize); 3] =
    [("<", "tags", 2_000_000), ("=", "attributes", 2_000_000), ("xmlns", "namespaces", 64)];

pub fn map(text: &str) -> Result<Map, Fault> {
    with_root(text, "map", |node| {
        if children(node, "tileset").count() > MOST_LAYERS {
            return Err(fault(node, format!("the map has more tilesets than the limit of {MOST_LAYERS}")));
        }
        let outside_tilesets =
            node.children().filter(|child| !child.has_tag_name("tileset")).flat_map(|child| child.descendants());
        if let Some(extra) = outside_tilesets.filter(|inner| inner.has_tag_name("object")).nth(MOST_OBJECTS) {
            return Err(fault(extra, format!("the map has more objects than the limit of {MOST_OBJECTS}")));
        }
        Ok(Map {
            orientation: word(node, "orientation"),
            width: number(node, "width")?.unwrap_or_default(),
            height: number(node, "height")?.unwrap_or_default(),
            tilewidth: number(node, "tilewidth")?.unwrap_or_default(),
            tileheight: number(node, "tileheight")?.unwrap_or_default(),
            infinite: node.attribute("infinite") == Some("1"),
            properties: properties(node),
            tilesets: children(node, "tileset").map(tileset_of).collect::<Result<_, _>>()?,
            layers: layers(node, 0, &mut 0)?,
        })
    })
}

pub fn tileset(text: &str) -> Result<Tileset, Fault> {
    with_root(text, "tileset", tileset_of)
}

pub fn template(text: &str) -> Result<Template, Fault> {
    with_root(text, "template", |node| {
        let inner = children(node, "object").next().ok_or("the template holds no object")?;
        Ok(Template { object: object(inner)?, tileset: children(node, "tileset").next().map(tileset_of).transpose()? })
    })
}

fn with_root<T>(text: &str, tag: &str, read: impl FnOnce(Node) -> Result<T, Fault>) -> Result<T, Fault> {
    if let Some((_, what, most)) =
        MOST_MARKS.into_iter().find(|&(mark, _, most)| text.matches(mark).nth(most).is_some())
    {
        return Err(format!("the file has more XML {what} than the limit of {most}").into());
    }
    // Old maps name a DTD, but none declares entities, which can expand without bound.
    let allow_dtd = !text.contains("<!ENTITY");
    let options = ParsingOptions { allow_dtd, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text, options)
        .map_err(|error| Fault::from(format!("the XML cannot be read: {}", excerpt(&error.to_string()))))?;
    let root = document.root_element();
    if root.has_tag_name(tag) {
        read(root)
    } else {
        Err(fault(root, format!("this holds a <{}>, not a Tiled <{tag}>", excerpt(root.tag_name().name()))))
    }
}

fn fault(node: Node, message: String) -> Fault {
    Fault::at_offset(node.document().input_text(), node.range().start, message)
}

fn children<'a, 'text>(node: Node<'a, 'text>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'text>> {
    node.children().filter(move |child| child.has_tag_name(tag))
}

fn word(node: Node, name: &str) -> String {
    node.attribute(name).unwrap_or_default().to_owned()
}

/// An attribute of its `<image>`.
fn of_image(node: Node, name: &str) -> Loose {
    Loose(children(node, "image").next().map(|image| word(image, name)).unwrap_or_default())
}

fn number<T: FromStr>(node: Node, name: &str) -> Result<Option<T>, Fault> {
    let parse = |text: &str| {
        text.trim().parse().map_err(|_| fault(node, format!("`{name}` is `{}`, not a usable number", excerpt(text))))
    };
    node.attribute(name).map(parse).transpose()
}

/// The members of a class count as properties of their own.
fn properties(node: Node) -> PropertyList {
    let mut list = PropertyList::default();
    let all = children(node, "properties").flat_map(|all| all.descendants());
    for property in all.filter(|it| it.has_tag_name("property") && it.attribute("type") != Some("class")) {
        let value = property.attribute("value").or(property.text()).unwrap_or_default();
        list.0.add(property.attribute("name").unwrap_or_default(), value);
    }
    list
}

fn tileset_of(node: Node) -> Result<Tileset, Fault> {
    if let Some(extra) = children(node, "tile").nth(MOST_DESCRIBED_TILES) {
        return Err(fault(extra, format!("the tileset has more tiles than the limit of {MOST_DESCRIBED_TILES}")));
    }
    let tile = |node| {
        let id = number(node, "id")?.unwrap_or_default();
        let [image, imagewidth, imageheight] = ["source", "width", "height"].map(|name| of_image(node, name));
        let (kind, class) = (word(node, "type"), word(node, "class"));
        Ok(Tile { id, kind, class, properties: properties(node), image, imagewidth, imageheight })
    };
    let offset = |axis| children(node, "tileoffset").next().map_or(Ok(None), |offset| number(offset, axis));
    Ok(Tileset {
        tilewidth: number(node, "tilewidth")?.unwrap_or_default(),
        tileheight: number(node, "tileheight")?.unwrap_or_default(),
        tileoffset: Vertex { x: offset("x")?.unwrap_or_default(), y: offset("y")?.unwrap_or_default() },
        firstgid: number(node, "firstgid")?.unwrap_or_default(),
        source: node.attribute("source").map(str::to_owned),
        name: Loose(word(node, "name")),
        image: of_image(node, "source"),
        margin: Loose(word(node, "margin")),
        spacing: Loose(word(node, "spacing")),
        transparentcolor: of_image(node, "trans"),
        objectalignment: word(node, "objectalignment"),
        tiles: TileList(children(node, "tile").map(tile).collect::<Result<_, Fault>>()?),
        ..Tileset::default()
    })
}

fn layers(parent: Node, depth: usize, count: &mut usize) -> Result<Vec<Layer>, Fault> {
    if depth > DEEPEST_GROUP {
        return Err(fault(parent, format!("groups are nested deeper than the limit of {DEEPEST_GROUP}")));
    }
    let layer = |node: Node| {
        *count += 1;
        if *count > MOST_LAYERS {
            return Err(fault(node, format!("the map has more layers than the limit of {MOST_LAYERS}")));
        }
        let mut layer = Layer {
            start: Some(node.range().start),
            name: word(node, "name"),
            class: word(node, "class"),
            visible: Loose(word(node, "visible")),
            opacity: Loose(word(node, "opacity")),
            image: of_image(node, "source"),
            offsetx: number(node, "offsetx")?.unwrap_or_default(),
            offsety: number(node, "offsety")?.unwrap_or_default(),
            width: number(node, "width")?,
            height: number(node, "height")?,
            properties: properties(node),
            objects: children(node, "object").map(object).collect::<Result<_, _>>()?,
            layers: layers(node, depth + 1, count)?,
            ..Layer::default()
        };
        if let Some(holder) = children(node, "data").next() {
            let encoding = holder.attribute("encoding");
            layer.compression = word(holder, "compression");
            layer.data = Some(data(holder, encoding)?);
            layer.chunks = children(holder, "chunk").map(|node| chunk(node, encoding)).collect::<Result<_, _>>()?;
        }
        Ok(layer)
    };
    let is_layer = |node: &Node| matches!(node.tag_name().name(), "layer" | "objectgroup" | "imagelayer" | "group");
    parent.children().filter(is_layer).map(layer).collect()
}

fn chunk(node: Node, encoding: Option<&str>) -> Result<Chunk, Fault> {
    Ok(Chunk {
        x: number(node, "x")?.unwrap_or_default(),
        y: number(node, "y")?.unwrap_or_default(),
        width: number(node, "width")?.unwrap_or_default(),
        height: number(node, "height")?.unwrap_or_default(),
        data: data(node, encoding)?,
    })
}

fn data(node: Node, encoding: Option<&str>) -> Result<Data, Fault> {
    let text = || node.children().filter(Node::is_text).filter_map(|part| part.text()).collect();
    match encoding {
        Some("csv") => Ok(Data::Csv(text())),
        Some("base64") => Ok(Data::Base64(text())),
        Some(other) => Err(fault(node, format!("the encoding `{}` is neither csv nor base64", excerpt(other)))),
        None => {
            let numbers = children(node, "tile").map(|tile| Ok(number(tile, "gid")?.unwrap_or_default()));
            numbers.collect::<Result<_, _>>().map(Data::Numbers)
        }
    }
}

fn object(node: Node) -> Result<Object, Fault> {
    let child = |tag| children(node, tag).next();
    Ok(Object {
        id: number(node, "id")?.unwrap_or_default(),
        name: word(node, "name"),
        kind: word(node, "type"),
        class: word(node, "class"),
        x: number(node, "x")?.unwrap_or_default(),
        y: number(node, "y")?.unwrap_or_default(),
        width: number(node, "width")?,
        height: number(node, "height")?,
        rotation: number(node, "rotation")?,
        gid: number(node, "gid")?,
        visible: Loose(word(node, "visible")),
        template: node.attribute("template").map(str::to_owned),
        point: child("point").is_some(),
        ellipse: child("ellipse").is_some(),
        text: child("text").map(|_| serde::de::IgnoredAny),
        polyline: child("polyline").map(vertices).transpose()?,
        polygon: child("polygon").map(vertices).transpose()?,
        properties: properties(node),
    })
}

fn vertices(node: Node) -> Result<Vec<Vertex>, Fault> {
    let parse = |pair: &str| {
        let (x, y) = pair.split_once(',')?;
        Some(Vertex { x: x.parse().ok()?, y: y.parse().ok()? })
    };
    let vertex =
        |pair| parse(pair).ok_or_else(|| fault(node, format!("`{}` is not a point like `3,4`", excerpt(pair))));
    // One past the limit is enough to have the shape refused.
    node.attribute("points").unwrap_or_default().split_whitespace().take(limits::ROUTE_POINTS + 1).map(vertex).collect()
}

//! A level's map for Tiled: one tile layer, one polyline a route, and a tileset of four plain tiles.

use crate::level::{Level, Route, Tile};
use image::{ImageFormat, Rgb, RgbImage};

const TILE_PIXELS: u32 = 32;

/// For an attribute. XML cannot hold most control characters at all, and turns bare line breaks into spaces.
fn escaped(text: &str) -> String {
    let is_allowed = |symbol: &char| matches!(symbol, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..);
    let text = quick_xml::escape::escape(text.chars().filter(is_allowed).collect::<String>());
    text.replace('\t', "&#9;").replace('\n', "&#10;").replace('\r', "&#13;")
}

/// `image` is the path of the [`tileset`] from the map's folder.
pub fn write(level: &Level, image: &str) -> String {
    let (width, height, size) = (level.tiles.width(), level.tiles.height(), TILE_PIXELS);
    let (name, image, kinds) = (escaped(&level.name), escaped(image), Tile::ALL.len() as u32);
    let classes = Tile::ALL.map(|tile| format!("  <tile id=\"{}\" type=\"{}\"/>\n", tile as u8, tile.name())).concat();
    let row = |row: &[Tile]| row.iter().map(|&tile| (tile as u8 + 1).to_string()).collect::<Vec<_>>().join(",");
    let rows = level.tiles.tiles().chunks(width).map(row).collect::<Vec<_>>().join(",\n");
    let objects: String = level.routes.iter().zip(1..).filter_map(|(route, id)| object(route, id)).collect();
    let (next_id, image_width) = (level.routes.len() + 1, kinds * size);
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" renderorder="right-down" width="{width}" height="{height}" tilewidth="{size}" tileheight="{size}" infinite="0" nextlayerid="3" nextobjectid="{next_id}">
 <properties>
  <property name="name" value="{name}"/>
 </properties>
 <tileset firstgid="1" name="towerlab" tilewidth="{size}" tileheight="{size}" tilecount="{kinds}" columns="{kinds}">
  <image source="{image}" width="{image_width}" height="{size}"/>
{classes} </tileset>
 <layer id="1" name="tiles" width="{width}" height="{height}">
  <data encoding="csv">
{rows}
</data>
 </layer>
 <objectgroup id="2" name="routes" color="{ROUTE_COLOR}">
{objects} </objectgroup>
</map>
"#
    )
}

const ROUTE_COLOR: &str = "#e0362c";

fn object(route: &Route, id: usize) -> Option<String> {
    let (first, size) = (route.points.first()?, f64::from(TILE_PIXELS));
    let points =
        route.points.iter().map(|point| format!("{},{}", (point.x - first.x) * size, (point.y - first.y) * size));
    Some(format!(
        r#"  <object id="{id}" name="{}" type="route" x="{}" y="{}">
   <properties>
    <property name="mode" value="{:?}"/>
    <property name="weight" type="float" value="{}"/>
   </properties>
   <polyline points="{}"/>
  </object>
"#,
        escaped(&route.id),
        (first.x + 0.5) * size,
        (first.y + 0.5) * size,
        route.mode,
        route.weight,
        points.collect::<Vec<_>>().join(" "),
    ))
}

/// A PNG with the four tiles in a row, in the level's colours where it has its own.
pub fn tileset(level: &Level) -> Result<Vec<u8>, String> {
    const COLORS: [[u8; 3]; 4] = [[104, 158, 88], [206, 178, 128], [166, 190, 112], [108, 112, 120]];
    let image = RgbImage::from_fn(TILE_PIXELS * Tile::ALL.len() as u32, TILE_PIXELS, |x, y| {
        let kind = (x / TILE_PIXELS) as usize;
        let color = level.tile_looks.of(Tile::ALL[kind]).rgb().unwrap_or(COLORS[kind]);
        let is_seam = x % TILE_PIXELS == 0 || y == 0;
        Rgb(color.map(|channel| if is_seam { channel - channel / 12 } else { channel }))
    });
    let mut png = std::io::Cursor::new(Vec::new());
    image.write_to(&mut png, ImageFormat::Png).map_err(|error| error.to_string())?;
    Ok(png.into_inner())
}

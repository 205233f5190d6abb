//! How a map looks in its own editor: pieces of its images, which can be painted into one backdrop.

use super::Neighbours;
use crate::format::fault::excerpt;
use crate::level::{Point, limits};
use image::{ImageFormat, ImageReader, Limits, Pixel, RgbaImage};
use std::collections::HashMap;
use std::io::Cursor;

const MOST_PIECES: usize = 500_000;
/// No file has a longer one, and it is looked up for each piece.
const LONGEST_PATH: usize = 4096;
/// In all images together, once they are decoded.
const MOST_IMAGE_BYTES: u64 = 512 << 20;
/// Counted again for each piece that covers a pixel.
const MOST_PAINTED_PIXELS: f64 = 3e8;

/// An image file, and how it is cut into tiles.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Sheet {
    /// Relative to the map.
    pub path: String,
    pub tile: [u32; 2],
    pub margin: u32,
    pub spacing: u32,
    /// The colour that stands for no colour.
    pub clear: Option<[u8; 3]>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Part {
    /// By its number, in row order.
    Tile(u32),
    /// The left, top, width and height.
    Rect([f64; 4]),
    Whole,
    /// The whole image, whose size is not known before it is read. It is placed as if it were one pixel.
    Unsized,
}

/// Applied in this order.
#[derive(Clone, Copy, Default)]
pub(super) struct Flips {
    pub diagonal: bool,
    pub horizontal: bool,
    pub vertical: bool,
}

#[derive(Clone, Debug)]
struct Piece {
    sheet: usize,
    part: Part,
    /// Where the part's top left corner goes, and its top and left edges from there, in the map's pixels.
    corner: Point,
    across: Point,
    down: Point,
    opacity: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Artwork {
    /// The top left corner and the size of the level, in the map's pixels.
    pub(super) origin: Point,
    pub(super) size: Point,
    sheets: HashMap<Sheet, usize>,
    /// From the bottom up.
    pieces: Vec<Piece>,
}

impl Artwork {
    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    /// `place` takes a point of the piece's box, from (0, 0) to (1, 1), to the map's pixels.
    pub(super) fn add(
        &mut self,
        sheet: &Sheet,
        part: Part,
        flips: Flips,
        opacity: f64,
        place: impl Fn(f64, f64) -> Point,
    ) {
        if !(1..=LONGEST_PATH).contains(&sheet.path.len()) || opacity <= 0.0 || self.pieces.len() > MOST_PIECES {
            return;
        }
        let [corner, right, bottom] = [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0)].map(|(u, v): (f64, f64)| {
            let (x, y) = if flips.diagonal { (v, u) } else { (u, v) };
            place(if flips.horizontal { 1.0 - x } else { x }, if flips.vertical { 1.0 - y } else { y })
        });
        let [across, down] = [right, bottom].map(|end| Point::new(end.x - corner.x, end.y - corner.y));
        let (known, next) = (self.sheets.get(sheet).copied(), self.sheets.len());
        let sheet = known.unwrap_or_else(|| *self.sheets.entry(sheet.clone()).or_insert(next));
        self.pieces.push(Piece { sheet, part, corner, across, down, opacity: opacity.min(1.0) });
    }

    /// A PNG of the whole level. `None` if none of its images is there. With only some, it would show a map with
    /// holes, so that is an error.
    pub fn paint(&self, neighbours: Neighbours) -> Result<Option<Vec<u8>>, String> {
        let Some(images) = self.images(neighbours)? else { return Ok(None) };
        if self.pieces.len() > MOST_PIECES {
            return Err(format!("the map is made of more pictures than the limit of {MOST_PIECES}"));
        }
        let shrink = (f64::from(limits::IMAGE_SIDE) / self.size.x.max(self.size.y)).min(1.0);
        let [width, height] = [self.size.x, self.size.y].map(|side| (side * shrink).round().max(1.0));
        let scale = Point::new(width / self.size.x, height / self.size.y);
        let strokes = self.pieces.iter().filter_map(|piece| {
            let (sheet, image) = &images[piece.sheet];
            Stroke::new(piece, sheet, image, self.origin, scale, Point::new(width, height))
        });
        if strokes.clone().map(|stroke| stroke.area()).sum::<f64>() > MOST_PAINTED_PIXELS {
            return Err("the map's pictures cover it too many times over".into());
        }
        let (mut canvas, mut png) = (RgbaImage::new(width as u32, height as u32), Cursor::new(Vec::new()));
        strokes.for_each(|stroke| stroke.paint(&mut canvas));
        canvas.write_to(&mut png, ImageFormat::Png).map_err(|error| error.to_string())?;
        Ok(Some(png.into_inner()))
    }

    /// By the numbers of their sheets.
    fn images(&self, neighbours: Neighbours) -> Result<Option<Vec<(&Sheet, RgbaImage)>>, String> {
        let mut sheets: Vec<_> = self.sheets.iter().collect();
        sheets.sort_by_key(|(_, number)| **number);
        let (mut images, mut missing, mut room) = (Vec::new(), None, MOST_IMAGE_BYTES);
        for (sheet, _) in sheets {
            let Some(bytes) = neighbours(&sheet.path) else {
                missing = missing.or(Some(&sheet.path));
                continue;
            };
            let mut image = decode(&bytes, room).map_err(|cause| format!("`{}` {cause}", excerpt(&sheet.path)))?;
            room = room.saturating_sub(image.len() as u64);
            if let Some(clear) = sheet.clear {
                image.pixels_mut().filter(|pixel| pixel.0[..3] == clear).for_each(|pixel| pixel[3] = 0);
            }
            images.push((sheet, image));
        }
        match missing {
            _ if images.is_empty() => Ok(None),
            Some(path) => Err(format!("`{}` is missing", excerpt(path))),
            None => Ok(Some(images)),
        }
    }
}

fn decode(bytes: &[u8], room: u64) -> Result<RgbaImage, &'static str> {
    let (mut reader, mut limits) = (ImageReader::with_format(Cursor::new(bytes), ImageFormat::Png), Limits::default());
    // A grey image grows fourfold as it is given colours.
    limits.max_alloc = Some(room / 4);
    reader.limits(limits);
    reader.decode().map(|image| image.into_rgba8()).map_err(|error| match error {
        image::ImageError::Limits(_) => "is too large, with the map's other images",
        _ => "is not a whole PNG image",
    })
}

/// A piece in the canvas's pixels.
struct Stroke<'a> {
    image: &'a RgbaImage,
    source: [f64; 4],
    corner: Point,
    across: Point,
    down: Point,
    opacity: f64,
    /// The least and the greatest corner of what it may cover.
    bounds: [Point; 2],
}

impl<'a> Stroke<'a> {
    fn new(
        piece: &Piece,
        sheet: &Sheet,
        image: &'a RgbaImage,
        origin: Point,
        scale: Point,
        canvas: Point,
    ) -> Option<Self> {
        let (width, height) = (f64::from(image.width()), f64::from(image.height()));
        let source = match piece.part {
            Part::Rect(rect) => rect,
            Part::Whole | Part::Unsized => [0.0, 0.0, width, height],
            Part::Tile(number) => {
                let [wide, high, margin, spacing, number] =
                    [sheet.tile[0], sheet.tile[1], sheet.margin, sheet.spacing, number].map(f64::from);
                let columns = ((width - margin + spacing) / (wide + spacing)).floor();
                let (column, row) = (number % columns, (number / columns).floor());
                [margin + column * (wide + spacing), margin + row * (high + spacing), wide, high]
            }
        };
        let grown = if matches!(piece.part, Part::Unsized) { (width, height) } else { (1.0, 1.0) };
        let scaled = |way: Point, factor: f64| Point::new(way.x * scale.x * factor, way.y * scale.y * factor);
        let corner = scaled(Point::new(piece.corner.x - origin.x, piece.corner.y - origin.y), 1.0);
        let (across, down) = (scaled(piece.across, grown.0), scaled(piece.down, grown.1));
        let bound = |pick: fn(f64, f64) -> f64| {
            let along = |start: f64, a, b, end| (start + pick(a, 0.0) + pick(b, 0.0)).round().clamp(0.0, end);
            Point::new(along(corner.x, across.x, down.x, canvas.x), along(corner.y, across.y, down.y, canvas.y))
        };
        let stroke = Self {
            image,
            source,
            corner,
            across,
            down,
            opacity: piece.opacity,
            bounds: [bound(f64::min), bound(f64::max)],
        };
        (stroke.area() > 0.0 && source.iter().all(|number| number.is_finite() && *number >= 0.0)).then_some(stroke)
    }

    fn area(&self) -> f64 {
        (self.bounds[1].x - self.bounds[0].x) * (self.bounds[1].y - self.bounds[0].y)
    }

    /// Each pixel takes the colour under its centre, which keeps pixel art crisp.
    fn paint(&self, canvas: &mut RgbaImage) {
        // A centre that lies on the edge between two tiles belongs to both, and so never to neither.
        const WITHIN: std::ops::RangeInclusive<f64> = -1e-6..=1.0 + 1e-6;
        let Self { source: [left, top, width, height], corner, across, down, bounds: [low, high], .. } = *self;
        let determinant = across.x * down.y - across.y * down.x;
        for y in low.y as u32..high.y as u32 {
            for x in low.x as u32..high.x as u32 {
                let (dx, dy) = (f64::from(x) + 0.5 - corner.x, f64::from(y) + 0.5 - corner.y);
                let (u, v) = ((dx * down.y - dy * down.x) / determinant, (dy * across.x - dx * across.y) / determinant);
                let at = |start: f64, share: f64, side: f64| (start + (share * side).min(side - 0.5).max(0.0)) as u32;
                let pixel = self.image.get_pixel_checked(at(left, u, width), at(top, v, height));
                if let Some(&(mut pixel)) = pixel.filter(|_| WITHIN.contains(&u) && WITHIN.contains(&v)) {
                    pixel[3] = (f64::from(pixel[3]) * self.opacity).round() as u8;
                    canvas.get_pixel_mut(x, y).blend(&pixel);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::{ReadOptions, read};
    use super::*;
    use image::Rgba;

    /// Letters stand for colours, and a dot for none.
    fn png(rows: &[&str]) -> Vec<u8> {
        let pixel = |x: u32, y: u32| match rows[y as usize].as_bytes()[x as usize] {
            b'.' => Rgba([0; 4]),
            letter => Rgba([letter, 0, 0, 255]),
        };
        let mut bytes = Cursor::new(Vec::new());
        RgbaImage::from_fn(rows[0].len() as u32, rows.len() as u32, pixel)
            .write_to(&mut bytes, ImageFormat::Png)
            .unwrap();
        bytes.into_inner()
    }

    fn painted_with(map: &str, options: &ReadOptions) -> Result<Option<String>, String> {
        let set =
            r#"<tileset tilewidth="2" tileheight="2" margin="1" spacing="1"><image source="tiles.png"/></tileset>"#;
        let mut files = |path: &str| match path {
            "art/set.tsx" => Some(set.into()),
            "art/tiles.png" => Some(png(&["-------", "-ab-ef-", "-cd-g.-", "-------"])),
            "tree.png" => Some(png(&["t", "u", "v"])),
            "sky.png" => Some(png(&["ssssssss"; 4])),
            "photo.jpg" => Some(b"JFIF".into()),
            _ => None,
        };
        let picture = read(map.as_bytes(), options, &mut files).unwrap().artwork.paint(&mut files)?;
        Ok(picture.map(|bytes| {
            let image = image::load_from_memory(&bytes).unwrap().into_rgba8();
            let letter = |pixel: &Rgba<u8>| if pixel[3] == 0 { '.' } else { char::from(pixel[0]) };
            image.rows().map(|row| row.map(letter).collect::<String>()).collect::<Vec<_>>().join(" ")
        }))
    }

    fn painted(map: &str) -> Result<Option<String>, String> {
        painted_with(map, &ReadOptions::default())
    }

    fn tmx(layers: &str) -> String {
        format!(
            r#"<map width="3" height="2" tilewidth="2" tileheight="2"><tileset firstgid="1" source="art/set.tsx"/>
            <tileset firstgid="9"><tile id="0"><image source="tree.png" width="1" height="3"/></tile></tileset>
            <tileset firstgid="20" name="towerlab" tilewidth="2" tileheight="2"><image source="sky.png"/></tileset>
            {layers}</map>"#
        )
    }

    fn layer(attributes: &str, numbers: &str) -> String {
        format!(r#"<layer {attributes}><data encoding="csv">{numbers}</data></layer>"#)
    }

    #[test]
    fn tiled_tiles_are_cut_flipped_and_stacked_as_tiled_shows_them() {
        let [mirrored, upside_down, turned] = [0x8000_0001_u32, 0x4000_0001, 0xa000_0001];
        let ground = layer("", &format!("1,{mirrored},{upside_down},{turned},2,0"));
        assert_eq!(painted(&tmx(&ground)).unwrap().unwrap(), "abbacd cddcab caef.. dbg...");
        let hidden = format!(r#"<group visible="0">{}</group>"#, layer("", "1,1,1,1,1,1"));
        let sky = r#"<imagelayer offsetx="1"><image source="sky.png"/></imagelayer>"#;
        let tree = r#"<objectgroup><object gid="9" x="3" y="0" width="1" height="3" rotation="90"/></objectgroup>"#;
        let layers = [sky, &layer("", "2,0,0,0,9,0"), tree, &hidden].concat();
        assert_eq!(painted(&tmx(&layers)).unwrap().unwrap(), "efsvut gstsss .susss .svsss");
    }

    #[test]
    fn the_picture_covers_just_the_tiles_of_an_infinite_or_resampled_map() {
        let infinite = r#"{"tilewidth": 2, "tileheight": 2, "infinite": true,
            "tilesets": [{"firstgid": 1, "tilewidth": 2, "tileheight": 2, "margin": 1, "spacing": 1,
                "image": "art/tiles.png", "transparentcolor": "COLOR"}],
            "layers": [{"chunks": [{"x": -4, "y": -2, "width": 3, "height": 2, "data": [0, 1, 2, 0, 2, 1]}]}]}"#;
        assert_eq!(painted(&infinite.replace("COLOR", "#610000")).unwrap().unwrap(), ".bef cdg. ef.b g.cd");
        let coarse = ReadOptions { tile_size: Some(3.0), ..ReadOptions::default() };
        let picture = painted_with(&tmx(&layer("", "1,0,0,0,0,1")), &coarse).unwrap().unwrap();
        assert_eq!(picture, "ab.... cd.... ....ab ....cd ...... ......");
    }

    #[test]
    fn an_ldtk_level_is_painted_from_its_background_up() {
        let project = r#"{"defs": {}, "levels": [{"pxWid": 4, "pxHei": 4, "bgRelPath": "tree.png",
            "__bgPos": {"topLeftPx": [0, 2], "scale": [4, 2], "cropRect": [0, 1, 1, 1]},
            "layerInstances": [
                {"__gridSize": 2, "__tilesetRelPath": "art/tiles.png", "gridTiles": [{"px": [0, 0], "src": [4, 1]}]},
                {"__gridSize": 2, "__tilesetRelPath": "sky.png", "visible": false, "gridTiles": [{"px": [0, 2]}]},
                {"__gridSize": 2, "__tilesetRelPath": "art/tiles.png",
                    "autoLayerTiles": [{"px": [0, 0], "src": [1, 1]}, {"px": [2, 0], "src": [1, 1], "f": 3}]}]}]}"#;
        assert_eq!(painted(project).unwrap().unwrap(), "efdc gdba uuuu uuuu");
    }

    #[test]
    fn missing_images_give_no_picture_and_our_own_export_needs_none() {
        let over = |image: &str| format!(r#"<imagelayer><image source="{image}"/></imagelayer>"#);
        assert_eq!(painted(&tmx(&over("gone.png"))), Ok(None));
        assert_eq!(painted(&tmx(&layer("", "20,20,20,20,20,20"))), Ok(None));
        assert_eq!(painted(&tmx(&(over("sky.png") + &over("gone.png")))), Err("`gone.png` is missing".into()));
        assert_eq!(painted(&tmx(&over("photo.jpg"))), Err("`photo.jpg` is not a whole PNG image".into()));
    }
}

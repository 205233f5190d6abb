//! The backdrop that an imported map's own tiles make.

use super::{disk, links, output::free_name, transfer};
use crate::format::maps::ImportedMap;
use crate::level::Level;
use std::path::Path;

/// It marks a picture as painted by an import, and so as one that the next import may take the place of.
const ENDING: &str = "backdrop.png";

/// Paints the map that was read from `map_path`, writes the picture beside `saved_as`, and makes it the level's
/// backdrop. `anchor` is the file that the level's links are relative to. Returns what to tell the user.
pub fn adopt(map: &ImportedMap, map_path: &Path, level: &mut Level, anchor: &Path, saved_as: &Path) -> Option<String> {
    let is_the_designers = !level.backdrop.is_empty() && !level.backdrop.ends_with(&format!(".{ENDING}"));
    if is_the_designers || super::is_stream(saved_as) {
        return None;
    }
    let write = |png: Vec<u8>| {
        // No file is replaced: it may have been retouched, and a saved level or an undo may still want it.
        let name = |number: &str| saved_as.with_extension(format!("{number}{ENDING}"));
        let earlier = [links::target(anchor, &level.backdrop), name("")];
        let same = earlier.into_iter().find(|file| file.is_file() && std::fs::read(file).is_ok_and(|held| held == png));
        let file = same.clone().unwrap_or_else(|| free_name(name));
        same.map_or_else(|| disk::replace(&file, &png), |_| Ok(())).map(|()| file).map_err(|error| error.to_string())
    };
    let painted = map.artwork.paint(&mut transfer::neighbours_of(map_path)).transpose()?;
    Some(match painted.and_then(write) {
        Ok(file) => {
            (level.backdrop, level.backdrop_corners) = (links::between(anchor, &file), Vec::new());
            format!("Painted the map's tiles into the backdrop {}.", file.file_name().unwrap_or_default().display())
        }
        Err(cause) => format!("No backdrop was painted: {cause}."),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use image::{Rgba, RgbaImage};

    #[test]
    fn a_painted_backdrop_is_reused_or_succeeded_and_the_designers_own_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let [map_path, tiles, out] = ["map.tmx", "tiles.png", "level.ron"].map(|name| folder.path().join(name));
        let text = r#"<map width="2" height="2" tilewidth="8" tileheight="8">
            <imagelayer><image source="tiles.png"/></imagelayer></map>"#;
        std::fs::write(&map_path, text).unwrap();
        let map = transfer::read_map(&map_path, &Default::default()).unwrap();
        let import = |grey: u8, backdrop: &str| {
            RgbaImage::from_pixel(16, 16, Rgba([grey, grey, grey, 255])).save(&tiles).unwrap();
            let mut level = Level { backdrop: backdrop.into(), ..Level::default() };
            adopt(&map, &map_path, &mut level, &out, &out);
            level.backdrop
        };
        assert_eq!([import(1, ""), import(1, "")], ["level.backdrop.png"; 2]);
        assert_eq!([import(2, "level.backdrop.png"), import(2, "level.2.backdrop.png")], ["level.2.backdrop.png"; 2]);
        assert_eq!(import(3, "mine.png"), "mine.png");
        let first = crate::store::sprites::read(&folder.path().join("level.backdrop.png")).unwrap();
        assert_eq!((first.dimensions(), first[(15, 15)]), ((16, 16), Rgba([1, 1, 1, 255])));
    }
}

//! Publishing: levels and their pictures, gathered into a page with the player.

use super::{FileError, links, read, sprites};
use crate::format::page::{Page, Player};
use crate::level::Level;
use std::collections::{BTreeMap, HashMap, hash_map::Entry};
use std::path::PathBuf;
use std::sync::Arc;

/// All the pictures of a page together. A browser holds several copies of them.
const PICTURE_BYTES: usize = 64 << 20;

/// What adds the `web` feature, run in the folder of Towerlab's source.
pub const COMMANDS: &str = "rustup target add wasm32-unknown-unknown\ncargo install --locked --path . --features web";

#[cfg(feature = "web")]
pub const PLAYER: Option<Player> = Some(Player {
    script: include_str!(concat!(env!("OUT_DIR"), "/player.js")),
    module: include_bytes!(concat!(env!("OUT_DIR"), "/player.wasm.gz")),
});
#[cfg(not(feature = "web"))]
pub const PLAYER: Option<Player> = None;

/// What is to be published.
#[derive(Clone)]
pub struct Edition {
    pub title: String,
    pub notes: String,
    /// Playable ones, each with the file that its links start from.
    pub levels: Vec<(Arc<Level>, PathBuf)>,
    pub may_rewind: bool,
}

impl Edition {
    /// Each picture that the levels name.
    pub fn pictures(&self) -> impl Iterator<Item = PathBuf> {
        self.levels.iter().flat_map(|(level, path)| sprites::links(level).into_iter().map(|it| links::target(path, it)))
    }

    /// The page, and a warning for each picture that is left out because it cannot be read.
    pub fn page(&self, player: Player) -> Result<(String, Vec<String>), FileError> {
        let mut page = Page { title: &self.title, notes: &self.notes, may_rewind: self.may_rewind, ..Page::default() };
        let (mut places, mut warnings, mut bytes) = (HashMap::new(), Vec::new(), 0);
        for file in self.pictures() {
            let Entry::Vacant(place) = places.entry(links::resolve(&file)) else { continue };
            // Only what is a picture goes to strangers, whichever file a level names.
            if let Err(cause) = sprites::read(&file) {
                warnings.push(format!("{} is left out: {cause}", file.display()));
                place.insert(None);
                continue;
            }
            let png = read(&file)?.bytes;
            bytes += png.len();
            if bytes > PICTURE_BYTES {
                let cause =
                    format!("with this one, the pictures are past a page's limit of {} MB", PICTURE_BYTES >> 20);
                return Err(FileError::new(&file, cause));
            }
            place.insert(Some(page.pictures.len()));
            page.pictures.push(png);
        }
        for (level, path) in &self.levels {
            let placed = |link: &str| Some((link.to_owned(), places[&links::resolve(&links::target(path, link))]?));
            page.levels.push((level, sprites::links(level).into_iter().filter_map(placed).collect::<BTreeMap<_, _>>()));
        }
        Ok((page.write(player), warnings))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::builtin;
    use base64::prelude::{BASE64_STANDARD, Engine};

    #[test]
    fn a_picture_is_held_once_and_what_is_no_picture_is_left_out() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        image::RgbaImage::new(2, 2).save(path("bow.png")).unwrap();
        std::fs::write(path("diary.txt"), "private").unwrap();
        std::fs::create_dir(path("more")).unwrap();
        let level = |sprite: &str, backdrop: &str| {
            let mut level = Level { backdrop: backdrop.into(), ..builtin::example("meadow").unwrap() };
            level.preset.towers[0].look.sprite = sprite.into();
            Arc::new(level)
        };
        let levels =
            vec![(level("bow.png", "diary.txt"), path("a.ron")), (level("../bow.png", ""), path("more/b.ron"))];
        let edition = Edition { title: "Tour".into(), notes: String::new(), levels, may_rewind: false };
        let (html, warnings) = edition.page(Player { script: "", module: &[] }).unwrap();
        let held = |name| html.matches(&BASE64_STANDARD.encode(std::fs::read(path(name)).unwrap())).count();
        assert_eq!((held("bow.png"), held("diary.txt")), (1, 0));
        assert!(html.contains(r#""pictures":{"bow.png":0}"#) && html.contains(r#""pictures":{"../bow.png":0}"#));
        assert!(
            matches!(&warnings[..], [only] if only.ends_with("diary.txt is left out: it is not a whole PNG image"))
        );
    }
}

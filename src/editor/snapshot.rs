//! A version of the level that takes little more memory than its difference from another.

use crate::level::{Level, Preset, Route, Tile, TileMap, Tower, Wave};
use std::fmt::{self, Debug, Write};
use std::mem::{replace, take};
use std::sync::Arc;

/// Its large parts are shared with the snapshot before it, wherever they are equal.
pub struct Snapshot {
    rest: Vec<Arc<Level>>,
    /// Without its towers.
    preset: Vec<Arc<Preset>>,
    towers: Vec<Arc<Tower>>,
    tiles: Vec<Arc<String>>,
    routes: Vec<Arc<Route>>,
    waves: Vec<Arc<Wave>>,
    /// About how much it does not share.
    pub bytes: usize,
}

impl Snapshot {
    pub fn of(level: &Level, neighbour: Option<&Self>) -> Self {
        let (mut rest, mut weight) = (level.clone(), Weight(0));
        Self {
            towers: weight.share(take(&mut rest.preset.towers), neighbour.map(|it| &it.towers)),
            preset: weight.share(vec![take(&mut rest.preset)], neighbour.map(|it| &it.preset)),
            tiles: weight.share(replace(&mut rest.tiles, no_tiles()).rows(), neighbour.map(|it| &it.tiles)),
            routes: weight.share(take(&mut rest.routes), neighbour.map(|it| &it.routes)),
            waves: weight.share(take(&mut rest.waves), neighbour.map(|it| &it.waves)),
            rest: weight.share(vec![rest], neighbour.map(|it| &it.rest)),
            bytes: weight.0,
        }
    }

    pub fn level(&self) -> Level {
        fn owned<T: Clone>(rows: &[Arc<T>]) -> Vec<T> {
            rows.iter().map(|row| T::clone(row)).collect()
        }
        Level {
            preset: Preset { towers: owned(&self.towers), ..Preset::clone(&self.preset[0]) },
            tiles: TileMap::from_rows(&owned(&self.tiles)).unwrap_or_else(|_| no_tiles()),
            routes: owned(&self.routes),
            waves: owned(&self.waves),
            ..Level::clone(&self.rest[0])
        }
    }
}

fn no_tiles() -> TileMap {
    TileMap::filled(0, 0, Tile::Grass)
}

/// Counts a row by the length of its debug text, which grows as its memory does and needs no knowledge of its fields.
struct Weight(usize);

impl Write for Weight {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 += text.len();
        Ok(())
    }
}

impl Weight {
    fn share<T: PartialEq + Debug>(&mut self, rows: Vec<T>, known: Option<&Vec<Arc<T>>>) -> Vec<Arc<T>> {
        let (known, count) = (known.map_or(&[][..], Vec::as_slice), rows.len());
        self.0 += count * size_of::<Arc<T>>();
        let share = |(index, row): (usize, T)| {
            // Rows after an insertion or a deletion line up from the end.
            let twins = [known.get(index), (known.len() + index).checked_sub(count).and_then(|at| known.get(at))];
            twins.into_iter().flatten().find(|twin| ***twin == row).cloned().unwrap_or_else(|| {
                _ = write!(self, "{row:?}");
                Arc::new(row)
            })
        };
        rows.into_iter().enumerate().map(share).collect()
    }
}

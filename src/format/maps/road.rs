//! Finding a road by its shape, and its ends, where nothing names them.

use super::drawing::EMPTY;
use super::ground::{Ground, UsedLayer};
use std::collections::{BTreeMap, BTreeSet};

pub const FAR: u32 = u32::MAX;
/// Road art is up to three tiles wide, and a little more at its corners.
const WIDEST: f64 = 4.2;

/// Some of a map's tiles, by index.
pub struct Region {
    pub width: usize,
    pub holds: Vec<bool>,
}

impl Region {
    pub fn of(ground: &Ground, test: impl Fn(usize) -> bool) -> Self {
        Self { width: ground.drawing.width, holds: (0..ground.marks.len()).map(test).collect() }
    }

    pub fn indices(&self) -> impl Iterator<Item = usize> {
        (0..self.holds.len()).filter(|&index| self.holds[index])
    }

    /// On the map, whether in the region or not.
    pub fn around(&self, index: usize) -> impl Iterator<Item = usize> + use<> {
        let (x, width) = (index % self.width, self.width);
        let below = Some(index + width).filter(|&below| below < self.holds.len());
        [(x + 1 < width).then_some(index + 1), (x > 0).then(|| index - 1), below, index.checked_sub(width)]
            .into_iter()
            .flatten()
    }

    pub fn is_on_edge(&self, index: usize) -> bool {
        self.around(index).count() < 4
    }

    /// Writes the steps from the nearest start into the entries that are still [`FAR`], and returns them, nearest first.
    fn spread(&self, starts: &[usize], steps: &mut [u32]) -> Vec<usize> {
        let (mut reached, mut done) = (starts.to_vec(), 0);
        starts.iter().for_each(|&start| steps[start] = 0);
        while let Some(&index) = reached.get(done) {
            for next in self.around(index) {
                if self.holds[next] && steps[next] == FAR {
                    steps[next] = steps[index] + 1;
                    reached.push(next);
                }
            }
            done += 1;
        }
        reached
    }

    pub fn steps_from(&self, starts: &[usize]) -> Vec<u32> {
        let mut steps = vec![FAR; self.holds.len()];
        self.spread(starts, &mut steps);
        steps
    }

    pub fn farthest_from(&self, start: usize) -> usize {
        self.spread(&[start], &mut vec![FAR; self.holds.len()]).pop().unwrap_or(start)
    }

    /// The connected pieces, largest first.
    pub fn pieces(&self) -> Vec<Vec<usize>> {
        let mut steps = vec![FAR; self.holds.len()];
        let piece = |index| (steps[index] == FAR).then(|| self.spread(&[index], &mut steps));
        let mut pieces: Vec<_> = self.indices().filter_map(piece).collect();
        pieces.sort_by_key(|piece| std::cmp::Reverse(piece.len()));
        pieces
    }

    /// A shortest walk between the two tiles of a piece that lie farthest apart.
    fn spine(&self, inside: usize) -> Vec<usize> {
        let start = self.farthest_from(inside);
        let steps = self.steps_from(&[start]);
        let back = |&index: &usize| self.around(index).find(|&next| steps[next] < steps[index]);
        std::iter::successors(Some(self.farthest_from(start)), back).collect()
    }

    /// The middle of each short stretch where the region meets the map's edge.
    fn gates(&self) -> Vec<usize> {
        let holds = (0..self.holds.len()).map(|index| self.holds[index] && self.is_on_edge(index)).collect();
        let stretches = Self { width: self.width, holds }.pieces().into_iter().filter(|stretch| stretch.len() <= 4);
        stretches.map(|stretch| stretch[(stretch.len() - 1) / 2]).collect()
    }

    /// The gate at this end of a wide road, or the tile itself.
    pub fn squared_off(&self, end: usize) -> usize {
        let steps = self.steps_from(&[end]);
        self.gates().into_iter().filter(|&gate| steps[gate] <= 3).min_by_key(|&gate| steps[gate]).unwrap_or(end)
    }

    /// Both ends of a piece's longest stretch, and the gates of its side roads. The likeliest goal is last: an end
    /// inside the map, or else the one farthest right and down.
    pub fn ends(&self, inside: usize) -> Vec<usize> {
        let spine = self.spine(inside);
        let off_spine = self.steps_from(&spine);
        let side_roads = self.gates().into_iter().filter(|&gate| (4..FAR).contains(&off_spine[gate]));
        let mut ends: Vec<_> = [spine[0], spine[spine.len() - 1]].map(|end| self.squared_off(end)).into();
        ends.extend(side_roads);
        ends.sort_by_key(|&end| (!self.is_on_edge(end), end % self.width + end / self.width, end));
        ends.dedup();
        ends
    }

    /// High for one long, thin piece that keeps off the edge, where a wall would run. `None` for what is no road.
    fn likeness(&self, through: &[usize]) -> Option<f64> {
        let pieces = self.pieces();
        let piece = pieces.first().filter(|piece| through.iter().all(|marker| piece.contains(marker)))?;
        let (area, length) = (piece.len() as f64, self.spine(piece[0]).len() as f64);
        let share = area / self.indices().count() as f64;
        let inland = piece.iter().filter(|&&index| !self.is_on_edge(index)).count() as f64 / area;
        let score = length * length / area * share * inland * inland;
        let inner_tiles = (0..self.holds.len()).filter(|&index| !self.is_on_edge(index)).count() as f64;
        let is_room = piece.len() == self.holds.len() || (area / length > 2.0 && area * inland > 0.75 * inner_tiles);
        (area / length <= WIDEST && !is_room && share >= 0.5 && score >= 1.0).then_some(score)
    }
}

/// The kinds of tile in a layer that nothing explains, commonest first.
pub fn unexplained(ground: &Ground, used: &UsedLayer) -> Vec<(u16, usize)> {
    let mut counts = BTreeMap::new();
    let unknown = used.layer.cells.iter().filter(|&&cell| ground.meanings[usize::from(cell)].is_none());
    unknown.for_each(|&cell| *counts.entry(cell).or_insert(0) += 1);
    let mut counts: Vec<_> =
        counts.into_iter().filter(|&(cell, _)| cell != EMPTY || ground.layers.len() == 1).collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counts
}

pub struct FoundRoad {
    pub layer: String,
    pub swatches: BTreeSet<u16>,
    pub region: Region,
}

/// Tries each common kind of tile alone, and all but the commonest few together, as road art with corners needs.
pub fn by_shape(ground: &Ground, markers: &[usize]) -> Option<FoundRoad> {
    let mut best: Option<(f64, FoundRoad)> = None;
    for used in ground.layers.iter().filter(|used| used.is_plain()).take(6) {
        let (kinds, cells) = (unexplained(ground, used), &used.layer.cells);
        let region_of = |swatches: &BTreeSet<u16>| {
            let is_marker_tile = |index| ground.tile(index).is_walkable();
            Region::of(ground, |index| swatches.contains(&cells[index]) || is_marker_tile(index))
        };
        let alone = kinds.iter().take(8).map(|kind| BTreeSet::from([kind.0]));
        let together = (0..kinds.len().min(4)).map(|skipped| kinds[skipped..].iter().map(|kind| kind.0).collect());
        for mut swatches in alone.chain(together) {
            let region = region_of(&swatches);
            // A layer with nothing but a road in it is road out to its verges.
            let is_whole_layer = !used.is_full && ground.layers.len() > 1 && swatches.len() == kinds.len();
            let score = region.likeness(markers).map(|score| if is_whole_layer { score * WIDEST } else { score });
            let Some(score) = score.filter(|&score| best.as_ref().is_none_or(|best| score > best.0)) else {
                continue;
            };
            // Grids often give the first and the last tile numbers of their own.
            let is_unique = |cell: &u16| kinds.contains(&(*cell, 1));
            let ends = region.pieces().first().map(|piece| region.ends(piece[0])).unwrap_or_default();
            swatches
                .extend(ends.iter().take(8).flat_map(|&end| region.around(end)).map(|i| cells[i]).filter(is_unique));
            best = Some((score, FoundRoad { layer: used.layer.name.clone(), region: region_of(&swatches), swatches }));
        }
    }
    best.map(|(_, road)| road)
}

//! Sets of tiles, and their shapes.

use super::ground::Ground;

pub const FAR: u32 = u32::MAX;

/// Some of a map's tiles, by index.
pub struct Region {
    pub width: usize,
    pub holds: Vec<bool>,
}

impl Region {
    pub fn of(ground: &Ground, test: impl Fn(usize) -> bool) -> Self {
        Self { width: ground.map.width, holds: (0..ground.marks.len()).map(test).collect() }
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
        self.reached_from(&[start]).pop().unwrap_or(start)
    }

    /// The connected pieces, largest first.
    pub fn pieces(&self) -> Vec<Vec<usize>> {
        let mut steps = vec![FAR; self.holds.len()];
        let piece = |index| (steps[index] == FAR).then(|| self.spread(&[index], &mut steps));
        let mut pieces: Vec<_> = self.indices().filter_map(piece).collect();
        pieces.sort_by_key(|piece| std::cmp::Reverse(piece.len()));
        pieces
    }

    /// The tiles that the region joins to these, nearest first.
    pub fn reached_from(&self, starts: &[usize]) -> Vec<usize> {
        self.spread(starts, &mut vec![FAR; self.holds.len()])
    }

    /// A shortest walk from a tile to where the steps were counted from.
    pub fn walk_back(&self, from: usize, steps: &[u32]) -> Vec<usize> {
        let back = |&index: &usize| self.around(index).find(|&next| steps[next] < steps[index]);
        std::iter::successors(Some(from), back).collect()
    }

    /// A shortest walk between the two tiles of a piece that lie farthest apart.
    pub fn spine(&self, inside: usize) -> Vec<usize> {
        let start = self.farthest_from(inside);
        self.walk_back(self.farthest_from(start), &self.steps_from(&[start]))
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
}

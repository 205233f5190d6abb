//! Distance fields, which walkers on `Pathfind` routes follow.

use super::{Cell, TileMap};

/// The distance of a tile with no way to the target.
pub const CUT_OFF: u32 = u32::MAX - 1;
const WALL: u32 = u32::MAX;
/// A node of the border. A search for it covers the whole map.
const UNREACHABLE: usize = 0;

/// Which tiles can be walked. A border of walls spares every search its bounds checks.
#[derive(Clone, Debug)]
pub struct Grid {
    stride: usize,
    /// `CUT_OFF` where open and `WALL` where not: a field before its search.
    blank: Vec<u32>,
}

impl Grid {
    pub fn new(tiles: &TileMap) -> Self {
        let stride = tiles.width() + 2;
        let mut grid = Self { stride, blank: vec![WALL; stride * (tiles.height() + 2)] };
        for (cell, tile) in tiles.iter() {
            grid.set_open(grid.node(cell), tile.is_walkable());
        }
        grid
    }

    pub fn node_count(&self) -> usize {
        self.blank.len()
    }

    /// The index in a field of a tile on the map.
    #[inline]
    pub fn node(&self, cell: Cell) -> usize {
        (cell.y + 1) as usize * self.stride + (cell.x + 1) as usize
    }

    #[inline]
    pub fn cell(&self, node: usize) -> Cell {
        let (node, stride) = (node as u32, self.stride as u32);
        Cell::new((node % stride) as i32 - 1, (node / stride) as i32 - 1)
    }

    /// In a walker's order of preference.
    #[inline]
    pub fn neighbours(&self, node: usize) -> [usize; 4] {
        [node + 1, node - 1, node + self.stride, node - self.stride]
    }

    #[inline]
    pub fn is_open(&self, node: usize) -> bool {
        self.blank[node] == CUT_OFF
    }

    #[inline]
    pub fn set_open(&mut self, node: usize, open: bool) {
        self.blank[node] = if open { CUT_OFF } else { WALL };
    }

    /// Fills `field` with each tile's distance to `target`: `CUT_OFF` or more where there is no way.
    /// It stops once it has reached all of `starts`, since their walkers never step further away.
    pub fn flood(&self, target: usize, starts: &[usize], field: &mut Vec<u32>, queue: &mut Vec<u32>) {
        field.clone_from(&self.blank);
        queue.resize(self.blank.len() + 1, 0);
        let (field, queue) = (&mut field[..], &mut queue[..]);
        field[target] = 0;
        queue[0] = target as u32;
        let (mut head, mut tail) = (0, 1);
        for &start in starts {
            while head < tail && field[start] >= CUT_OFF {
                let node = queue[head] as usize;
                let distance = field[node] + 1;
                head += 1;
                for next in self.neighbours(node) {
                    // Without branches, since which neighbours are new cannot be predicted.
                    let old = field[next];
                    let is_new = old == CUT_OFF;
                    field[next] = std::hint::select_unpredictable(is_new, distance, old);
                    queue[tail] = next as u32;
                    tail += usize::from(is_new);
                }
            }
        }
    }

    /// Each tile's distance to `target`: `CUT_OFF` or more where there is no way.
    pub fn distances_to(&self, target: usize) -> Vec<u32> {
        let mut field = Vec::new();
        self.flood(target, &[UNREACHABLE], &mut field, &mut Vec::new());
        field
    }

    /// A walker's step from a tile that has a way to the field's target and is not on it.
    #[inline]
    pub fn step(&self, field: &[u32], node: usize) -> usize {
        let [east, west, south, north] = self.neighbours(node);
        [east, west, south].into_iter().find(|&next| field[next] < field[node]).unwrap_or(north)
    }
}

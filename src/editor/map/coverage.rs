//! How much route a tower would have in range from each tile.

use crate::level::{Point, TileMap, routes};

/// Ways are measured in pieces this long, or in longer ones where there would be too many.
const PIECE: f64 = 0.05;
const MOST_PIECES: f64 = 20_000.0;

/// What a tower reaches, as seen from the centre of the tile that it is built at.
#[derive(Clone, Copy, Debug)]
pub enum Reach {
    Circle { centre: Point, radius: f64 },
    Box { min: Point, max: Point },
}

impl Reach {
    /// The least and the greatest y in it.
    fn rows(self) -> (f64, f64) {
        match self {
            Self::Circle { centre, radius } => (centre.y - radius, centre.y + radius),
            Self::Box { min, max } => (min.y, max.y),
        }
    }

    /// The least and the greatest x in it at this y.
    fn columns(self, y: f64) -> (f64, f64) {
        match self {
            Self::Circle { centre, radius } => {
                let half = (radius * radius - (y - centre.y).powi(2)).max(0.0).sqrt();
                (centre.x - half, centre.x + half)
            }
            Self::Box { min, max } => (min.x, max.x),
        }
    }
}

/// For each tile in row order, the length of these ways that a tower built at it reaches.
pub fn coverage(tiles: &TileMap, ways: &[&[Point]], reach: Reach) -> Vec<f32> {
    let (top, bottom) = reach.rows();
    let (width, height) = (tiles.width(), tiles.height());
    let piece = (ways.iter().map(|way| routes::length(way)).sum::<f64>() / MOST_PIECES).max(PIECE);
    // Each piece adds to a run of tiles in a row. Only the run's two ends are marked, and the rows are summed last.
    let mut steps = vec![0.0; (width + 1) * height];
    for leg in ways.iter().flat_map(|way| way.windows(2)) {
        let length = leg[0].distance(leg[1]);
        let pieces = (length / piece).ceil();
        for along in (0..pieces as u32).map(|index| (f64::from(index) + 0.5) / pieces) {
            let (x, y) = (leg[0].x + (leg[1].x - leg[0].x) * along, leg[0].y + (leg[1].y - leg[0].y) * along);
            for row in (y - bottom).ceil() as usize..(((y - top).floor() + 1.0) as usize).min(height) {
                let (left, right) = reach.columns(y - row as f64);
                let (first, end) = ((x - right).ceil() as usize, (((x - left).floor() + 1.0) as usize).min(width));
                if first < end {
                    steps[row * (width + 1) + first] += length / pieces;
                    steps[row * (width + 1) + end] -= length / pieces;
                }
            }
        }
    }
    let summed = |row: &[f64]| {
        let sums = row[..width].iter().scan(0.0, |sum, step| {
            *sum += step;
            Some(sum.max(0.0) as f32)
        });
        sums.collect::<Vec<_>>()
    };
    steps.chunks(width + 1).flat_map(summed).collect()
}

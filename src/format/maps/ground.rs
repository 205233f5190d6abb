//! What each tile is, as far as the author's marks and the user's choices say.

use super::imported_map::{EMPTY, Figure, ImportedMap, Object, TileLayer};
use super::{Choices, LayerUse, Meaning, words};
use crate::level::{Cell, Point, Route, Tile, TileMap, limits};

/// A spawn or goal covers a few tiles. A layer or tile named `base` that covers more is something else.
const MOST_MARKER_TILES: usize = 16;
/// Tiles named as a spawn or goal, this near to an object that marks one, are only its picture.
const FRAME: f64 = 3.0;
/// Tiles and edges visited in filling shapes, or steps in tracing routes.
const MOST_WORK: usize = 50_000_000;

pub struct UsedLayer<'a> {
    pub layer: &'a TileLayer,
    pub meaning: Option<Meaning>,
    /// It covers the map, so its name says nothing of any one tile.
    pub is_full: bool,
    is_chosen: bool,
}

impl UsedLayer<'_> {
    /// Plain ground, whose tiles may still show a road.
    pub fn is_plain(&self) -> bool {
        !self.is_chosen && matches!(self.meaning, None | Some(Meaning::GRASS))
    }
}

pub struct Ground<'a> {
    pub map: &'a ImportedMap,
    pub layers: Vec<UsedLayer<'a>>,
    /// By swatch.
    pub counts: Vec<usize>,
    /// By swatch.
    pub meanings: Vec<Option<Meaning>>,
    /// By tile.
    pub marks: Vec<Option<Meaning>>,
    /// The author marked where towers go, so they go nowhere else.
    pub slots_only: bool,
}

pub fn filled(layer: &TileLayer) -> usize {
    layer.cells.iter().filter(|&&cell| cell != EMPTY).count()
}

fn used_layers<'a>(map: &'a ImportedMap, choices: &Choices) -> Vec<UsedLayer<'a>> {
    let choice = |layer: &TileLayer| choices.layers.get(&layer.name).copied();
    let only_some = map.layers.iter().any(|layer| choice(layer) == Some(LayerUse::Only));
    let used = |layer: &'a TileLayer| {
        let (count, choice) = (filled(layer), choice(layer));
        let is_full = count * 20 >= layer.cells.len() * 19;
        let named = words::meaning_of_properties(&layer.properties).or_else(|| words::meaning_of_layer(&layer.name));
        let meaning = match (choice, named) {
            (Some(LayerUse::As(Meaning::Ignore)), _) => return None,
            (Some(LayerUse::As(meaning)), _) => Some(meaning),
            (None, _) if only_some => return None,
            (Some(LayerUse::Only), Some(Meaning::Ignore)) => None,
            (_, Some(Meaning::Spawn | Meaning::Goal)) if count > MOST_MARKER_TILES => None,
            _ if is_full => None,
            _ => named,
        };
        Some(UsedLayer { layer, meaning, is_full, is_chosen: matches!(choice, Some(LayerUse::As(_))) })
    };
    map.layers.iter().filter_map(used).collect()
}

impl<'a> Ground<'a> {
    pub fn of_layers(map: &'a ImportedMap, choices: &Choices, objects: &[(&Object, Option<Meaning>)]) -> Self {
        let layers = used_layers(map, choices);
        let area = map.width * map.height;
        let mut counts = vec![0; map.swatches.len()];
        let mut is_bare = vec![true; area];
        for (index, &cell) in layers.iter().flat_map(|used| used.layer.cells.iter().enumerate()) {
            counts[usize::from(cell)] += 1;
            is_bare[index] &= cell == EMPTY;
        }
        counts[usize::from(EMPTY)] = is_bare.iter().filter(|&&bare| bare).count();
        let chosen: Vec<_> = map.swatches.iter().map(|swatch| choices.legend.get(&swatch.key).copied()).collect();
        let guessed = map.swatches.iter().zip(&counts).map(|(swatch, &count)| {
            let meaning = words::meaning_of_tile(swatch);
            meaning.filter(|meaning| count <= MOST_MARKER_TILES || !matches!(meaning, Meaning::Spawn | Meaning::Goal))
        });
        let meanings = chosen.iter().zip(guessed).map(|(chosen, guessed)| chosen.or(guessed)).collect();
        let mut ground = Self { map, layers: Vec::new(), counts, meanings, marks: vec![None; area], slots_only: false };
        let is_marker = |object: &&(&Object, _)| {
            matches!(object.1, Some(Meaning::Spawn | Meaning::Goal)) && !matches!(object.0.figure, Figure::Line(_))
        };
        let markers: Vec<_> = objects.iter().filter(is_marker).take(2 * limits::ROUTES).collect();
        let is_frame = |cell: Cell, meaning| {
            let is_near = |object: &Object| (0.5..FRAME).contains(&object.centre().distance(cell.centre()));
            markers.iter().any(|marker| marker.1 == Some(meaning) && is_near(marker.0))
        };
        for used in &layers {
            for (index, &cell) in used.layer.cells.iter().enumerate().filter(|(_, cell)| **cell != EMPTY) {
                let own = ground.meanings[usize::from(cell)];
                match (chosen[usize::from(cell)].or(used.meaning.filter(|_| used.is_chosen)), own, used.meaning) {
                    (Some(meaning), ..) => ground.set(index, meaning),
                    (_, Some(end @ (Meaning::Spawn | Meaning::Goal)), _)
                    | (_, None, Some(end @ (Meaning::Spawn | Meaning::Goal)))
                        if is_frame(ground.cell(index), end) => {}
                    // Road art is often flagged as not buildable, and a slot's art is often grass.
                    (_, Some(Meaning::ROCK | Meaning::GRASS), Some(meaning @ (Meaning::ROAD | Meaning::Slot)))
                    | (_, Some(meaning), _)
                    | (_, _, Some(meaning)) => ground.suggest(index, meaning),
                    _ => {}
                }
            }
        }
        if let Some(meaning) = chosen[usize::from(EMPTY)] {
            (0..area).filter(|&index| is_bare[index]).for_each(|index| ground.set(index, meaning));
        }
        Self { layers, ..ground }
    }

    /// What the user chose. Grass stays grass even where there are slots.
    fn set(&mut self, index: usize, meaning: Meaning) {
        self.slots_only |= meaning == Meaning::Slot;
        if meaning != Meaning::Ignore {
            self.marks[index] = Some(if meaning == Meaning::GRASS { Meaning::Slot } else { meaning });
        }
    }

    /// What a name or property says. A collision layer or a building zone that covers the road leaves it a road.
    fn suggest(&mut self, index: usize, meaning: Meaning) {
        self.slots_only |= meaning == Meaning::Slot;
        self.marks[index] = match (self.marks[index], meaning) {
            (kept @ Some(Meaning::Spawn | Meaning::Goal), _)
            | (kept, Meaning::Ignore)
            | (kept @ Some(Meaning::ROAD | Meaning::FIELD), Meaning::ROCK | Meaning::Slot) => kept,
            _ => Some(meaning),
        };
    }

    /// Slots, building zones, obstacles and exclusion shapes. What is barred goes last, so that it wins.
    pub fn add_shapes(&mut self, objects: &[(&Object, Option<Meaning>)]) -> Result<(), String> {
        let mut work = 0;
        let has_stretches = has_stretches_of_road(objects);
        for wanted in [Meaning::GRASS, Meaning::FIELD, Meaning::ROAD, Meaning::Slot, Meaning::ROCK] {
            for (object, _) in objects.iter().filter(|object| object.1 == Some(wanted)) {
                if wanted == Meaning::Slot && is_one_tower(object) {
                    self.index_under(object.centre()).into_iter().for_each(|index| self.set(index, Meaning::Slot));
                } else if wanted != Meaning::ROAD || (has_stretches && matches!(object.figure, Figure::Box(_))) {
                    self.fill(object, wanted, &mut work);
                }
                if work > MOST_WORK {
                    return Err(format!("the map's shapes overlap past the limit of {MOST_WORK} tiles"));
                }
            }
        }
        Ok(())
    }

    /// The tiles whose centres are inside a shape, by the even-odd rule.
    fn fill(&mut self, object: &Object, meaning: Meaning, work: &mut usize) {
        let outline = object.points();
        match object.figure {
            Figure::Point(point) => return self.index_under(point).into_iter().for_each(|i| self.suggest(i, meaning)),
            Figure::Line(_) if outline.first() != outline.last() => return,
            _ => {}
        }
        let span = |from: f64, to: f64, size: usize| from.ceil() as usize..(to.ceil() as usize).min(size);
        let (low, high) = object.bounds();
        for y in span(low.y, high.y, self.map.height) {
            let row = y as f64;
            let edges =
                outline.iter().zip(outline.iter().cycle().skip(1)).filter(|(a, b)| (a.y <= row) != (b.y <= row));
            let mut crossings: Vec<_> = edges.map(|(a, b)| a.x + (row - a.y) / (b.y - a.y) * (b.x - a.x)).collect();
            crossings.sort_by(f64::total_cmp);
            *work += outline.len();
            for x in crossings.as_chunks().0.iter().flat_map(|&[from, to]| span(from, to, self.map.width)) {
                self.suggest(y * self.map.width + x, meaning);
                *work += 1;
            }
        }
    }

    fn index_under(&self, point: Point) -> Option<usize> {
        let along = |value: f64| (value + 0.5 + 1e-6).floor() as i64;
        self.map.index(along(point.x), along(point.y))
    }

    /// Lays road under drawn routes. One that runs along the edge between two tiles takes both.
    pub fn pave(&mut self, routes: &[Route], over_slots: bool) {
        const HALF_WIDTH: f64 = 0.15;
        let steps = routes.iter().flat_map(|route| route.points.windows(2)).flat_map(|leg| {
            let (a, b, count) = (leg[0], leg[1], (leg[0].distance(leg[1]) / HALF_WIDTH).ceil().max(1.0));
            let shares = (0..=count as usize).map(move |step| step as f64 / count);
            shares.map(move |share| Point::new(a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share))
        });
        for point in steps.take(MOST_WORK / 16) {
            for (dx, dy) in [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)] {
                let index = self.index_under(Point::new(point.x + dx * HALF_WIDTH, point.y + dy * HALF_WIDTH));
                if let Some(index) = index.filter(|&index| over_slots || self.marks[index] != Some(Meaning::Slot)) {
                    self.marks[index] = Some(Meaning::ROAD);
                }
            }
        }
    }

    pub fn index(&self, cell: Cell) -> usize {
        cell.y as usize * self.map.width + cell.x as usize
    }

    pub fn cell(&self, index: usize) -> Cell {
        Cell::new((index % self.map.width) as i32, (index / self.map.width) as i32)
    }

    pub fn has(&self, meaning: Meaning) -> bool {
        self.marks.contains(&Some(meaning))
    }

    pub fn tile(&self, index: usize) -> Tile {
        match self.marks[index] {
            Some(Meaning::Spawn | Meaning::Goal) => Tile::Road,
            Some(Meaning::Slot) => Tile::Grass,
            Some(Meaning::Tile(tile)) if tile != Tile::Grass => tile,
            _ if self.slots_only => Tile::Rock,
            _ => Tile::Grass,
        }
    }

    pub fn tiles(&self) -> TileMap {
        let mut tiles = TileMap::filled(self.map.width, self.map.height, Tile::Grass);
        (0..self.marks.len()).for_each(|index| tiles.set(self.cell(index), self.tile(index)));
        tiles
    }
}

/// Whether the rectangles named as a path cover the road, rather than mark its corners.
pub fn has_stretches_of_road(objects: &[(&Object, Option<Meaning>)]) -> bool {
    objects.iter().any(|(object, meaning)| *meaning == Some(Meaning::ROAD) && object.is_stretch())
}

/// A small, squarish slot holds one tower, even where its picture covers several tiles.
fn is_one_tower(object: &Object) -> bool {
    let (short, long) = object.sides();
    let is_region = [&object.name, &object.class, &object.layer].into_iter().any(|name| words::names_a_region(name));
    long < 1.5 || (!is_region && long <= 4.0 && long <= 1.5 * short)
}

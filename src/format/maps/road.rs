//! Finding a road by its shape, where nothing names it.

use super::ground::{Ground, UsedLayer};
use super::imported_map::EMPTY;
use super::region::{FAR, Region};
use std::collections::{BTreeMap, BTreeSet};

/// Road art is up to three tiles wide, and a little more at its corners.
const WIDEST: f64 = 4.2;
/// Straights, corners, junctions and a bridge.
const MOST_ROAD_KINDS: usize = 12;
/// How many sets of kinds are carried from one step of the search to the next.
const BEAM: usize = 6;
/// Tiles visited in the search of one layer: the sets tried, times the map's area.
const MOST_WORK: usize = 2_000_000;

type Kinds = BTreeSet<u16>;

/// The tiles of the markers. Either list may be empty.
pub struct Ends {
    pub spawns: Vec<usize>,
    pub goals: Vec<usize>,
}

impl Ends {
    pub fn all(&self) -> Vec<usize> {
        self.spawns.iter().chain(&self.goals).copied().collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The part of a region that would be the road: what joins the markers, or else its largest piece.
    fn main_part(&self, region: &Region) -> Vec<usize> {
        match self.all() {
            markers if markers.is_empty() => region.pieces().into_iter().next().unwrap_or_default(),
            markers => region.reached_from(&markers),
        }
    }

    /// How many tiles enemies tread on their shortest ways. `None` if a spawn is cut off.
    fn trodden(&self, region: &Region) -> Option<usize> {
        let steps = region.steps_from(&self.goals);
        let walks = self.spawns.iter().map(|&spawn| (steps[spawn] != FAR).then(|| region.walk_back(spawn, &steps)));
        Some(walks.collect::<Option<Vec<_>>>()?.into_iter().flatten().collect::<BTreeSet<_>>().len())
    }

    /// High for what is long and thin, opens no short cut, and keeps off the edge, where a wall would run. `None` for
    /// what is no road, as when less than `least_share` of the region is joined up.
    fn likeness(&self, region: &Region, least_share: f64) -> Option<f64> {
        let part = self.main_part(region);
        let (area, share) = (part.len() as f64, part.len() as f64 / region.indices().count() as f64);
        let &inside = part.last().filter(|_| share >= least_share)?;
        let spine = region.spine(inside).len();
        let walked = if self.spawns.is_empty() || self.goals.is_empty() { spine } else { self.trodden(region)? };
        let length = spine.max(walked) as f64;
        let inland = part.iter().filter(|&&index| !region.is_on_edge(index)).count() as f64 / area;
        let score = |length: f64| length * length / area * share * inland * inland;
        let inner_tiles = (0..region.holds.len()).filter(|&index| !region.is_on_edge(index)).count() as f64;
        let is_room = part.len() == region.holds.len() || (area / length > 2.0 && area * inland > 0.75 * inner_tiles);
        (area / length <= WIDEST && !is_room && score(length) >= 1.0).then(|| score(walked as f64))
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

/// Tries each common kind of tile alone, all but the commonest few together, and the sets that continue one another.
pub fn by_shape(ground: &Ground, ends: &Ends) -> Option<FoundRoad> {
    let mut best: Option<(f64, FoundRoad)> = None;
    let mut known = Region::of(ground, |index| ground.tile(index).is_walkable());
    ends.all().into_iter().for_each(|marker| known.holds[marker] = true);
    for used in ground.layers.iter().filter(|used| used.is_plain()).take(6) {
        let (kinds, cells) = (unexplained(ground, used), &used.layer.cells);
        let region_of = |set: &Kinds| Region::of(ground, |index| known.holds[index] || set.contains(&cells[index]));
        let alone: Vec<_> = kinds.iter().take(8).map(|kind| Kinds::from([kind.0])).collect();
        let without_commonest = |count: usize| kinds.iter().skip(count).map(|kind| kind.0).collect::<Kinds>();
        let plain = alone.iter().cloned().chain((0..kinds.len().min(4)).map(without_commonest)).filter_map(|set| {
            // A layer with nothing but a road in it is road out to its verges.
            let is_whole_layer = !used.is_full && ground.layers.len() > 1 && set.len() == kinds.len();
            Some((ends.likeness(&region_of(&set), 0.5)? * if is_whole_layer { WIDEST } else { 1.0 }, set))
        });
        let joined = [1, 2, 3].map(|count| without_loose(without_commonest(count), cells, &known));
        let grown = [&joined[0], &without_commonest(0)].map(|allowed| grow(allowed, &kinds, cells, ends, &region_of));
        let picked =
            joined.into_iter().chain(grown.into_iter().flatten()).filter(|set| !set.is_empty()).filter_map(|set| {
                // Enough kinds, picked freely, would spell out a line in any scenery.
                let region = Some(region_of(&set)).filter(|region| 2 * region.indices().count() >= 5 * set.len())?;
                Some((ends.likeness(&region, 0.7)? * 0.95_f64.powi(set.len() as i32), set))
            });
        for (score, mut swatches) in plain.chain(picked) {
            if best.as_ref().is_some_and(|best| score <= best.0) {
                continue;
            }
            // Grids often give the first and the last tile numbers of their own.
            let (region, is_unique) = (region_of(&swatches), |cell: &u16| kinds.contains(&(*cell, 1)));
            let tips = region.pieces().first().map(|piece| region.ends(piece[0])).unwrap_or_default();
            let beside = tips
                .iter()
                .take(8)
                .filter(|&&tip| !region.is_on_edge(tip))
                .flat_map(|&tip| region.around(tip))
                .map(|index| cells[index]);
            swatches.extend(beside.filter(|cell| (ends.spawns.is_empty() || ends.goals.is_empty()) && is_unique(cell)));
            best = Some((score, FoundRoad { layer: used.layer.name.clone(), region: region_of(&swatches), swatches }));
        }
    }
    best.map(|(_, road)| road)
}

/// Each tile of a road has a neighbour before it and one after it, and scattered scenery has not. Dropping one kind
/// can leave another loose.
fn without_loose(mut set: Kinds, cells: &[u16], known: &Region) -> Kinds {
    for _ in 0..MOST_ROAD_KINDS {
        let holds = |index: &usize| known.holds[*index] || set.contains(&cells[*index]);
        let mut tallies = BTreeMap::<u16, (usize, usize)>::new();
        for index in (0..cells.len()).filter(|&index| !known.holds[index]).filter(holds) {
            let links = known.around(index).filter(holds).count() + usize::from(known.is_on_edge(index));
            let (tiles, lacking) = tallies.entry(cells[index]).or_default();
            (*tiles, *lacking) = (*tiles + 1, *lacking + 2_usize.saturating_sub(links));
        }
        let before = set.len();
        // A road may end anywhere, on one of its commoner tiles.
        set.retain(|kind| tallies.get(kind).is_none_or(|&(tiles, lacking)| lacking <= (tiles / 4).min(2)));
        if set.len() == before {
            break;
        }
    }
    set
}

/// Road art among scenery has a kind for each straight and corner. Starting from the markers, or from a common kind,
/// this adds one adjoining kind at a time, and keeps the sets whose line is then longest and thinnest.
fn grow(
    allowed: &Kinds,
    kinds: &[(u16, usize)],
    cells: &[u16],
    ends: &Ends,
    region_of: &dyn Fn(&Kinds) -> Region,
) -> Vec<Kinds> {
    let mut sets: BTreeSet<_> = match ends.all()[..] {
        [] => kinds.iter().filter(|kind| allowed.contains(&kind.0)).take(8).map(|kind| Kinds::from([kind.0])).collect(),
        _ => [Kinds::new()].into(),
    };
    let (mut kept, mut tries) = (Vec::new(), MOST_WORK / cells.len());
    for _ in 0..=MOST_ROAD_KINDS {
        let measure = |set: Kinds| {
            let region = region_of(&set);
            let part = ends.main_part(&region);
            let tips = [ends.spawns.first(), ends.goals.first(), part.first()].into_iter().flatten().take(2);
            let length: usize = tips.map(|&tip| region.spine(tip).len()).sum();
            let beside = part.iter().flat_map(|&index| region.around(index)).map(|index| cells[index]);
            let adjoining: Kinds = beside.filter(|kind| allowed.contains(kind) && !set.contains(kind)).collect();
            (length * length * 64 / region.indices().count().max(1), set, adjoining)
        };
        let mut measured: Vec<_> = sets.into_iter().take(tries).map(measure).collect();
        tries -= measured.len();
        measured.sort_by_key(|(thinness, ..)| std::cmp::Reverse(*thinness));
        measured.truncate(BEAM);
        let widened = measured.iter().flat_map(|(_, set, adjoining)| {
            adjoining.iter().take(64).map(move |&kind| set.iter().copied().chain([kind]).collect::<Kinds>())
        });
        sets = widened.collect();
        kept.extend(measured.into_iter().map(|(_, set, _)| set));
    }
    kept
}

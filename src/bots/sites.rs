//! The ways that enemies take, and the tiles from which towers cover the most of them.

use crate::level::{Cell, Facing, Flight, Level, Loadout, Point, Preset, SkillTarget, Stat, Tile, Tower, UpgradeSet};
use crate::sim::{Area, Dice, Footprint, Path, to_length, to_tiles};
use std::collections::BTreeMap;
use std::sync::OnceLock;

/// Troops that cannot be sent anywhere still fight on the tiles around their tower.
const LEAST_TROOP_RANGE: f64 = 1.5;

#[derive(Clone, Debug)]
pub struct Track {
    pub path: Path,
    /// The route whose walkers take it, if towers can change it.
    pub maze_route: Option<usize>,
    /// Its share of all the hp in the level.
    pub traffic: f64,
}

/// The part of a track that is in a tower's range.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cover {
    pub tiles: f32,
    /// The share of those that lead straight toward or away from a tower whose shots fly straight.
    pub in_line: f32,
    /// The two longest stretches, in tiles, for which the track leaves the range and then comes back.
    pub gaps: [f32; 2],
    /// The track in 64 equal parts, with the goal at bit 0. Two towers' parts show how far they work together.
    pub parts: u64,
}

impl Track {
    pub fn new(corners: &[Point], maze_route: Option<usize>) -> Self {
        Self { path: Path::through(corners[0], corners, usize::from(corners.len() > 1)), maze_route, traffic: 0.0 }
    }

    pub fn tiles(&self) -> f64 {
        to_tiles(self.path.length())
    }

    pub fn passes_within(&self, range: f64, centre: Point) -> bool {
        let mut passes = false;
        self.path.clip(&Area::range(centre, range), |_, _, _| passes = true);
        passes
    }
}

/// The part of the map that a tower works on, wherever it stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reach {
    pub range: f64,
    facing: Option<Point>,
    breadth: f64,
    pub size: i32,
    /// Whether it aims shots that fly straight, and so does more along a file than across one.
    pub lines_up: bool,
}

impl Reach {
    /// Of its own attack, its skills and its troops, or else of its body.
    pub fn of(preset: &Preset, kind: usize, loadout: &Loadout) -> Self {
        let (stats, size) = (&loadout.stats, preset.towers[kind].size as i32);
        let skills =
            preset.skills.iter().filter(|skill| skill.on == SkillTarget::Foes && loadout.skills.contains(&skill.id));
        let of_skills = skills.filter_map(|skill| skill.stats.get(&Stat::Range).copied());
        let troops = preset.ally_index(&loadout.ally).map(|_| stats[Stat::RallyRange].max(LEAST_TROOP_RANGE));
        let range = of_skills.chain(troops).fold(stats[Stat::Range], f64::max);
        let facing = loadout.facing.filter(|_| stats[Stat::Breadth] > 0.0 && range == stats[Stat::Range]);
        Self {
            range: if range > 0.0 { range } else { f64::from(size) / 2.0 },
            facing,
            breadth: stats[Stat::Breadth],
            size,
            lines_up: loadout.flight == Flight::Straight && loadout.facing.is_none(),
        }
    }

    /// Whether it fires along one lane only.
    pub fn is_narrow(&self) -> bool {
        self.facing.is_some()
    }

    pub fn centre(&self, corner: Cell) -> Point {
        Footprint { corner, size: self.size }.centre()
    }

    pub fn cover(&self, path: &Path, corner: Cell) -> Cover {
        let (mut cover, part) = (Cover::default(), 63.9 / path.length().max(1) as f64);
        let (centre, mut left_at) = (self.centre(corner), None);
        path.clip(&Area::of_attack(centre, self.range, self.facing, self.breadth), |_, low, high| {
            let tiles = to_tiles(high - low) as f32;
            cover.tiles += tiles;
            let gap = left_at.replace(low).map_or(0.0, |left_at| to_tiles(left_at - high) as f32);
            cover.gaps = [cover.gaps[0].max(gap), cover.gaps[0].min(gap).max(cover.gaps[1])];
            if self.lines_up {
                let segment = path.segment_ahead((low + high) / 2);
                let to_the_side = segment.position(segment.left_beside(centre)).distance(centre);
                cover.in_line += tiles * (1.0 - to_the_side as f32).max(0.0);
            }
            cover.parts |= u64::MAX << (low as f64 * part) as u32 & u64::MAX >> (63 - (high as f64 * part) as u32);
        });
        cover.in_line /= cover.tiles.max(1e-9);
        cover
    }

    /// The same for equal reaches, and all but surely different for others.
    fn key(&self) -> u64 {
        let side = self.facing.map_or(0.0, |facing| (3.0 + facing.x + 2.0 * facing.y) * 1000.0 + self.breadth);
        self.range.to_bits() ^ side.to_bits().rotate_left(32) ^ (2 * self.size as u64 + u64::from(self.lines_up))
    }
}

/// The covers that one bot has worked out. It weighs the same few sites again and again.
#[derive(Clone, Debug)]
pub struct Covers(Box<[std::cell::Cell<(CoverKey, Cover)>]>);

/// A track and tile packed together, and a reach's key.
type CoverKey = (u64, u64);

impl Covers {
    const INDEX_BITS: u32 = 9;
    const UNKNOWN: CoverKey = (u64::MAX, 0);

    pub fn get(&self, tracks: &[Track], track: usize, cell: Cell, reach: &Reach) -> Cover {
        let key = ((track as u64) << 32 | u64::from(cell.y as u16) << 16 | u64::from(cell.x as u16), reach.key());
        let mixed = (key.0 ^ key.1 ^ key.1 >> 24).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let entry = &self.0[(mixed >> (64 - Self::INDEX_BITS)) as usize];
        if entry.get().0 != key {
            entry.set((key, reach.cover(&tracks[track].path, cell)));
        }
        entry.get().1
    }
}

impl Default for Covers {
    fn default() -> Self {
        Self(vec![std::cell::Cell::new((Self::UNKNOWN, Cover::default())); 1 << Self::INDEX_BITS].into())
    }
}

/// Sites are ranked once for each of these ranges, and a tower uses the nearest.
const RANGES: [f64; 5] = [1.5, 2.3, 3.1, 4.5, 7.0];
/// In a ranking, road that leads straight at a tower with straight shots counts this many times more.
const LINED_UP: f32 = 2.0;
const MOST_SITES: usize = 4096;
/// A track is probed at steps of this many tiles, so that none is passed over, or at longer ones if it is very long.
const PROBE_STEP: f64 = 0.7;
const MOST_PROBES: f64 = 2048.0;
/// Tiles this near the rim of a range count in part, so that the ranking suits nearby ranges too.
const RIM: f64 = 0.4;
/// Even a careful player picks among this many of the best tiles, and a careless one among up to this many more.
const BEST_SITES: f64 = 10.0;
const MOST_STRAYED: f64 = 200.0;

#[derive(Clone, Debug, Default)]
pub struct Sites {
    /// For each track and then for all together, by range: buildable tiles, best first. Ranked on first use.
    rankings: Vec<[OnceLock<Vec<Cell>>; RANGES.len()]>,
    /// By tower, for those that stand on other ground, face one way or shoot straight: the same, and last the spare tiles.
    own_rankings: Vec<Vec<OnceLock<Vec<Cell>>>>,
    /// Buildable tiles, those that cover the least first.
    spare: Vec<Cell>,
    /// How many tiles near a track the usual tower can stand on.
    pub useful: usize,
}

impl Sites {
    pub fn new(level: &Level, tracks: &[Track]) -> Self {
        let mut covered = coverage(level, tracks.iter(), RANGES[2]);
        // In a lane game, towers stand on the road itself.
        let towers = &level.preset.towers;
        let suits_most = |tile: &Tile| 2 * towers.iter().filter(|it| it.ground.contains(tile)).count() > towers.len();
        let others = Tile::ALL.into_iter().filter(|tile| !tile.is_buildable() && suits_most(tile));
        let others: usize = others.map(|tile| level.tiles.tiles().iter().filter(|&&own| own == tile).count()).sum();
        let useful = covered.iter().filter(|site| site.1 > 0.0).count() + others;
        covered.sort_by(|a, b| a.1.total_cmp(&b.1));
        let spare = covered.into_iter().take(MOST_SITES).map(|site| site.0).collect();
        Self { spare, useful, ..Self::unranked(level, tracks.len()) }
    }

    pub fn unranked(level: &Level, tracks: usize) -> Self {
        let own = |tower| vec![OnceLock::new(); if is_usual(tower) { 0 } else { tracks + 2 }];
        let own_rankings = level.preset.towers.iter().map(own).collect();
        Self { rankings: vec![Default::default(); tracks + 1], own_rankings, ..Self::default() }
    }

    /// The tiles for a tower that need reach nobody: out of the way, or where enemies come last.
    pub fn spare(&self, level: &Level, tracks: &[Track], tower: usize) -> &[Cell] {
        let Some(spare) = self.own_rankings[tower].last() else { return &self.spare };
        spare.get_or_init(|| {
            let to_goal = |cell: Cell| {
                tracks.iter().map(|track| track.path.position(0).distance(cell.centre())).fold(f64::INFINITY, f64::min)
            };
            let is_in_the_way = |cell: Cell| tracks.iter().any(|track| track.passes_within(0.5, cell.centre()));
            best_first(
                ground_of(level, tower)
                    .map(|cell| (cell, if is_in_the_way(cell) { -to_goal(cell) } else { 0.0 }))
                    .collect(),
            )
        })
    }

    /// The best tiles for covering one track, or with `None` all of them by their traffic.
    pub fn ranking(&self, level: &Level, tracks: &[Track], track: Option<usize>, tower: usize, range: f64) -> &[Cell] {
        let class = class_of(range);
        let track = track.filter(|_| tracks.len() > 1);
        let chosen = track.map_or(tracks, |track| &tracks[track..=track]);
        if let Some(own) = self.own_rankings[tower].get(track.unwrap_or(tracks.len())) {
            return own.get_or_init(|| {
                let reach = Reach::of(&level.preset, tower, &level.preset.towers[tower].loadout(UpgradeSet::NONE));
                let worth = |cover: Cover| f64::from(cover.tiles * (1.0 + LINED_UP * cover.in_line));
                let covered =
                    |cell| chosen.iter().map(|track| worth(reach.cover(&track.path, cell)) * track.traffic).sum();
                best_first(
                    ground_of(level, tower).map(|cell| (cell, covered(cell))).filter(|site| site.1 > 0.0).collect(),
                )
            });
        }
        self.rankings[track.unwrap_or(tracks.len())][class].get_or_init(|| {
            let mut covered = coverage(level, chosen.iter(), RANGES[class]);
            // A tower that reaches further than any ranked range may be of use from anywhere.
            covered.retain(|site| site.1 > 0.0 || class == RANGES.len() - 1);
            best_first(covered)
        })
    }
}

/// Whether the rankings by range serve it.
fn is_usual(tower: &Tower) -> bool {
    let stands_as_usual = Tile::ALL.iter().all(|tile| tower.ground.contains(tile) == tile.is_buildable());
    let is_unarmed_body = tower.has_hp() && !tower.stats.contains_key(&Stat::Range);
    stands_as_usual && !is_unarmed_body && tower.faces == Facing::Target && tower.flight != Flight::Straight
}

fn ground_of(level: &Level, tower: usize) -> impl Iterator<Item = Cell> {
    level.tiles.iter().filter(move |(_, tile)| level.preset.towers[tower].ground.contains(tile)).map(|(cell, _)| cell)
}

fn best_first(mut sites: Vec<(Cell, f64)>) -> Vec<Cell> {
    sites.sort_by(|a, b| b.1.total_cmp(&a.1));
    sites.into_iter().take(MOST_SITES).map(|site| site.0).collect()
}

/// How many free tiles of a ranking a player passes over. The greater `stray`, from 0 to 1, the more it is likely to be.
pub fn depth(ranking: &[Cell], stray: f64, dice: &mut Dice) -> usize {
    (dice.fraction() * dice.fraction() * (BEST_SITES + stray * (ranking.len() as f64).min(MOST_STRAYED))) as usize
}

pub fn draw(ranking: &[Cell], stray: f64, dice: &mut Dice, is_free: impl Fn(Cell) -> bool) -> Option<Cell> {
    ranking.iter().copied().filter(|&cell| is_free(cell)).take(1 + depth(ranking, stray, dice)).last()
}

/// What one bot has found free in each ranking, so that a filling map is not searched from the top again and again.
/// To be forgotten when a tile comes free.
#[derive(Clone, Debug, Default)]
pub struct Vacancies(BTreeMap<VacancyKey, (usize, Vec<Cell>)>);

/// A kind of tower, and which of its rankings it is.
pub type VacancyKey = (usize, Ranked);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ranked {
    Spare,
    Covering { track: Option<usize>, class: usize },
}

impl Vacancies {
    /// The free tile at about that depth, or else the last.
    pub fn find(
        &mut self,
        key: VacancyKey,
        ranking: &[Cell],
        depth: usize,
        is_free: impl Fn(Cell) -> bool,
    ) -> Option<Cell> {
        let (searched, found) = self.0.entry(key).or_default();
        loop {
            while found.len() <= depth && *searched < ranking.len() {
                found.extend(Some(ranking[*searched]).filter(|&cell| is_free(cell)));
                *searched += 1;
            }
            let index = depth.min(found.len().checked_sub(1)?);
            if is_free(found[index]) {
                return Some(found[index]);
            }
            found.retain(|&cell| is_free(cell));
        }
    }
}

/// The index of the ranked range that is nearest to a tower's.
pub fn class_of(range: f64) -> usize {
    RANGES.windows(2).take_while(|pair| range > (pair[0] + pair[1]) / 2.0).count()
}

/// Each buildable tile, with about how much traffic passes within `range` of it.
fn coverage<'a>(level: &Level, tracks: impl Iterator<Item = &'a Track>, range: f64) -> Vec<(Cell, f64)> {
    let tiles = &level.tiles;
    let mut sums = vec![0.0; tiles.tiles().len()];
    for track in tracks.filter(|track| track.traffic > 0.0) {
        let step = (track.tiles() / MOST_PROBES).max(PROBE_STEP);
        for probe in 0..=(track.tiles() / step) as usize {
            let at = track.path.position(to_length(probe as f64 * step).min(track.path.length()));
            let span = |middle: f64, size: usize| {
                ((middle - range + 1.0) as i32).max(0)..=((middle + range + RIM / 2.0) as i32).min(size as i32 - 1)
            };
            for y in span(at.y - RIM / 2.0, tiles.height()) {
                for x in span(at.x - RIM / 2.0, tiles.width()) {
                    let inside = (range + RIM - Cell::new(x, y).centre().distance(at)).clamp(0.0, 2.0 * RIM);
                    sums[y as usize * tiles.width() + x as usize] += inside * track.traffic * step;
                }
            }
        }
    }
    tiles.iter().zip(sums).filter(|((_, tile), _)| tile.is_buildable()).map(|((cell, _), sum)| (cell, sum)).collect()
}

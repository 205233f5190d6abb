//! The towers and heroes that stand on the map from the start.

use super::shapes::Area;
use crate::level::{BuiltTower, Cell, Hero, Level, Place, Point, Tower, check};

/// How near to a hero the pointer must be to take hold of it, in tiles.
const HERO_REACH: f64 = 0.45;

/// A kind to put on the map, by its index among the towers or the allies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Piece {
    Tower(usize),
    Hero(usize),
}

impl Piece {
    pub fn all(level: &Level) -> impl Iterator<Item = Self> + use<> {
        (0..level.preset.towers.len()).map(Self::Tower).chain((0..level.preset.allies.len()).map(Self::Hero))
    }

    /// Its row in the roster.
    pub fn row(self) -> Place {
        match self {
            Self::Tower(tower) => Place::Tower(tower),
            Self::Hero(ally) => Place::Ally(ally),
        }
    }
}

/// The tiles of a tower whose middle is as near to a point as can be.
pub fn site(tower: &Tower, middle: Point) -> Area {
    let half = f64::from(tower.size - 1) / 2.0;
    Area::sized(Point::new(middle.x - half, middle.y - half).nearest_cell(), tower.size as usize, tower.size as usize)
}

/// One of an unknown kind covers a tile.
pub fn footprint(level: &Level, built: &BuiltTower) -> Area {
    let size = level.preset.tower_index(&built.tower).map_or(1, |kind| level.preset.towers[kind].size as usize);
    Area::sized(built.at, size, size)
}

/// Whether the tiles from this corner are all of kinds that the tower may stand on.
pub fn has_ground(level: &Level, tower: &Tower, corner: Cell) -> bool {
    tower.tiles_from(corner).all(|cell| level.tiles.get(cell).is_some_and(|tile| tower.ground.contains(&tile)))
}

pub fn at(level: &Level, point: Point) -> Option<Place> {
    let hero = level.heroes.iter().rposition(|hero| hero.at.distance(point) <= HERO_REACH).map(Place::Hero);
    let covers = |built| footprint(level, built).contains(point.nearest_cell());
    hero.or_else(|| level.built.iter().rposition(covers).map(Place::Built))
}

/// Makes a change, and refuses it if someone then stands where they cannot.
fn if_all_stand<T>(level: &mut Level, change: impl FnOnce(&mut Level) -> T) -> Result<T, String> {
    let before = check::standing(level);
    let outcome = change(level);
    let after = check::standing(level);
    let new = after.iter().find(|problem| !before.contains(problem)).filter(|_| after.len() > before.len());
    new.map_or(Ok(outcome), |problem| Err(problem.message.clone()))
}

/// A level has each hero once, so placing one again moves it.
pub fn put(level: &mut Level, piece: Piece, point: Point) -> Result<Place, String> {
    if_all_stand(level, |level| match piece {
        Piece::Tower(kind) => {
            let tower = &level.preset.towers[kind];
            level.built.push(BuiltTower { tower: tower.id.clone(), at: site(tower, point).min, upgrades: Vec::new() });
            Place::Built(level.built.len() - 1)
        }
        Piece::Hero(kind) => {
            let ally = level.preset.allies[kind].id.clone();
            level.heroes.retain(|hero| hero.ally != ally);
            level.heroes.push(Hero { ally, at: point });
            Place::Hero(level.heroes.len() - 1)
        }
    })
}

/// `point` is a hero's post, or the middle of a tower.
pub fn shift(level: &mut Level, place: Place, point: Point) -> Result<(), String> {
    if_all_stand(level, |level| match (place, level.upgrade_owner(place)) {
        (Place::Built(index), Some(Place::Tower(kind))) => {
            level.built[index].at = site(&level.preset.towers[kind], point).min
        }
        (Place::Hero(index), _) => level.heroes[index].at = point,
        _ => {}
    })
}

/// As [`shift`], to a place as the file gives it: a hero's post, or a tower's top left tile.
pub fn set_position(level: &mut Level, place: Place, at: Point) -> Result<(), String> {
    if_all_stand(level, |level| match place {
        Place::Built(index) => level.built[index].at = at.nearest_cell(),
        Place::Hero(index) => level.heroes[index].at = at,
        _ => {}
    })
}

pub fn remove(level: &mut Level, place: Place) {
    match place {
        Place::Built(index) => _ = level.built.remove(index),
        Place::Hero(index) => _ = level.heroes.remove(index),
        _ => {}
    }
}

/// An upgrade comes with all that it needs and in place of what those exclude. It goes with all that need it.
pub fn set_upgrade(built: &mut BuiltTower, tower: &Tower, upgrade: usize, is_owned: bool) {
    let (had, needed) = (built.upgrade_set(tower), tower.lineage(upgrade));
    let clashes = |other: usize| needed.iter().any(|new| crate::editor::upgrades::are_exclusive(tower, new, other));
    let is_kept = |&index: &usize| match is_owned {
        true => needed.contains(index) || (had.contains(index) && !tower.lineage(index).iter().any(clashes)),
        false => had.contains(index) && !tower.lineage(index).contains(upgrade),
    };
    built.upgrades = (0..tower.upgrades.len()).filter(is_kept).map(|index| tower.upgrades[index].id.clone()).collect();
}

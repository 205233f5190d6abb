//! The player's side: towers and allies.

use super::{Attack, Body, Enemy, Footprint, Handle, Lookout, Model, Origin, Slab, Weapon};
use crate::level::{Cell, Point, TileMap, UpgradeSet};
use crate::sim::{Home, Tick};
use std::collections::BTreeSet;

/// Allies' serials lie above all towers', as they do in every turn and tie.
const FIRST_ALLY: u64 = 1 << 48;
/// The side of a square of the index, in tiles.
const SQUARE: f64 = 4.0;
/// With no more defenders than this, testing each is quicker than the index.
const FEW: usize = 48;

#[derive(Clone, Debug)]
pub struct Defender {
    pub body: Body,
    /// Its own weapon, and its id.
    pub origin: Origin,
    /// Its row among the preset's towers or allies.
    pub kind: usize,
    pub upgrades: UpgradeSet,
    pub kills: u64,
    pub born: Tick,
    /// The tick in which its `build_time` ends.
    pub ready_at: Tick,
    /// The tick in which a strike or a burn last took hp.
    pub hurt_at: Option<Tick>,
    pub role: Role,
    at: Point,
    /// Its place in every order, from 1, or 0 once it is gone.
    serial: u64,
}

#[derive(Clone, Debug)]
pub enum Role {
    Tower(Tower),
    Ally(Ally),
}

#[derive(Clone, Debug)]
pub struct Tower {
    pub footprint: Footprint,
    pub spent: u64,
    pub boosts: Boosts,
    pub garrison: Garrison,
}

/// The strongest of each kind that reach a tower.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Boosts {
    pub damage: f64,
    pub fire_rate: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Garrison {
    /// Its allies' kind.
    pub ally: Option<usize>,
    pub troops: usize,
    /// `None` until it has allies to send there.
    pub rally: Option<Point>,
    /// Oldest first.
    pub living: Vec<Handle<Defender>>,
    /// The tick in which each missing one comes.
    pub returns: Vec<Tick>,
}

#[derive(Clone, Debug)]
pub struct Ally {
    pub home: Home,
    /// Its tower, if that is its home.
    pub tower: Option<Handle<Defender>>,
    pub post: Point,
    pub foe: Option<Handle<Enemy>>,
    pub is_marching: bool,
    /// Its sight around its post.
    pub sight: Lookout,
}

impl Defender {
    pub fn new(kind: usize, role: Role, at: Point, tick: Tick) -> Self {
        let (body, origin, upgrades) = Default::default();
        Self { body, origin, kind, upgrades, kills: 0, born: tick, ready_at: tick, hurt_at: None, role, at, serial: 0 }
    }

    #[inline(always)]
    pub fn at(&self) -> Point {
        self.at
    }

    #[inline(always)]
    pub fn serial(&self) -> u64 {
        self.serial
    }

    #[inline(always)]
    pub fn is_gone(&self) -> bool {
        self.serial == 0
    }

    #[inline(always)]
    pub fn weapon(&self) -> Handle<Weapon> {
        self.origin.weapon
    }

    pub fn model(&self) -> Model {
        let Self { kind, upgrades, .. } = *self;
        if self.is_tower() { Model::Tower { kind, upgrades } } else { Model::Ally { kind, upgrades } }
    }

    /// Every tower and ally has one, even if it never fires.
    #[inline(always)]
    pub fn own_attack(&self) -> Handle<Attack> {
        self.body.attacks[0]
    }

    #[inline(always)]
    pub fn is_tower(&self) -> bool {
        matches!(self.role, Role::Tower(_))
    }

    #[inline(always)]
    pub fn tower(&self) -> Option<&Tower> {
        if let Role::Tower(tower) = &self.role { Some(tower) } else { None }
    }

    #[inline(always)]
    pub fn tower_mut(&mut self) -> Option<&mut Tower> {
        if let Role::Tower(tower) = &mut self.role { Some(tower) } else { None }
    }

    #[inline(always)]
    pub fn ally(&self) -> Option<&Ally> {
        if let Role::Ally(ally) = &self.role { Some(ally) } else { None }
    }

    #[inline(always)]
    pub fn ally_mut(&mut self) -> Option<&mut Ally> {
        if let Role::Ally(ally) = &mut self.role { Some(ally) } else { None }
    }
}

#[derive(Clone, Debug)]
pub struct Defenders {
    defenders: Slab<Defender>,
    /// Both oldest first.
    towers: Vec<Handle<Defender>>,
    allies: Vec<Handle<Defender>>,
    /// The towers that give a boost or an aura.
    supporters: Vec<Handle<Defender>>,
    /// By tile: 1 + the slot of its tower, or 0.
    occupants: Vec<u32>,
    width: usize,
    /// Each one's row and column of squares, and its slot. `None` where nothing searches for defenders.
    index: Option<BTreeSet<(i32, i32, u32)>>,
    towers_built: u32,
    allies_made: u64,
    /// The longest step that an ally has had so far, in tiles.
    top_step: f64,
}

impl std::ops::Index<Handle<Defender>> for Defenders {
    type Output = Defender;

    #[inline(always)]
    fn index(&self, defender: Handle<Defender>) -> &Defender {
        &self.defenders[defender]
    }
}

impl std::ops::IndexMut<Handle<Defender>> for Defenders {
    #[inline(always)]
    fn index_mut(&mut self, defender: Handle<Defender>) -> &mut Defender {
        &mut self.defenders[defender]
    }
}

fn square(value: f64) -> i32 {
    // Shifted past the least coordinate, so that the cast rounds down.
    (value / SQUARE + 1024.0) as i32
}

fn key(at: Point, defender: Handle<Defender>) -> (i32, i32, u32) {
    (square(at.y), square(at.x), defender.slot())
}

impl Defenders {
    pub fn new(tiles: &TileMap, is_indexed: bool) -> Self {
        let (defenders, towers, allies, supporters) = Default::default();
        let (occupants, width, index) = (vec![0; tiles.tiles().len()], tiles.width(), is_indexed.then(BTreeSet::new));
        Self {
            defenders,
            towers,
            allies,
            supporters,
            occupants,
            width,
            index,
            towers_built: 0,
            allies_made: 0,
            top_step: 0.0,
        }
    }

    /// In the order built.
    #[inline]
    pub fn towers(&self) -> &[Handle<Defender>] {
        &self.towers
    }

    /// Oldest first.
    #[inline]
    pub fn allies(&self) -> &[Handle<Defender>] {
        &self.allies
    }

    pub fn supporters(&self) -> &[Handle<Defender>] {
        &self.supporters
    }

    pub fn top_step(&self) -> f64 {
        self.top_step
    }

    /// Tells whether no ally has been as fast before.
    #[inline]
    pub fn allow_for(&mut self, step: f64) -> bool {
        let is_record = step > self.top_step;
        self.top_step = self.top_step.max(step);
        is_record
    }

    fn tile(&self, cell: Cell) -> Option<usize> {
        let (x, y) = (usize::try_from(cell.x).ok()?, usize::try_from(cell.y).ok()?);
        Some(y * self.width + x).filter(|&tile| x < self.width && tile < self.occupants.len())
    }

    #[inline]
    pub fn tower_on(&self, cell: Cell) -> Option<Handle<Defender>> {
        self.occupants[self.tile(cell)?].checked_sub(1).map(Handle::new)
    }

    fn occupy(&mut self, footprint: Footprint, number: u32) {
        for cell in footprint.cells() {
            if let Some(tile) = self.tile(cell) {
                self.occupants[tile] = number;
            }
        }
    }

    /// Gives it its serial and its id.
    pub fn add(&mut self, defender: Defender) -> Handle<Defender> {
        let (at, handle) = (defender.at, self.defenders.insert(defender));
        let (serial, id) = match &self.defenders[handle].role {
            Role::Tower(tower) => {
                self.occupy(tower.footprint, handle.slot() + 1);
                self.towers.push(handle);
                self.towers_built += 1;
                (self.towers_built.into(), self.towers_built - 1)
            }
            Role::Ally(ally) => {
                self.allies.push(handle);
                self.allies_made += 1;
                (FIRST_ALLY + self.allies_made, ally.home.id(self.allies_made))
            }
        };
        let defender = &mut self.defenders[handle];
        (defender.serial, defender.origin.id, defender.origin.defender) = (serial, id, handle);
        self.index.iter_mut().for_each(|index| _ = index.insert(key(at, handle)));
        handle
    }

    /// The one way to move an ally.
    #[inline]
    pub fn move_to(&mut self, ally: Handle<Defender>, at: Point) {
        let before = std::mem::replace(&mut self.defenders[ally].at, at);
        if let Some(index) = self.index.as_mut().filter(|_| key(before, ally) != key(at, ally)) {
            index.remove(&key(before, ally));
            index.insert(key(at, ally));
        }
    }

    pub fn set_supporter(&mut self, tower: Handle<Defender>, supports: bool) {
        self.supporters.retain(|&other| other != tower);
        self.supporters.extend(supports.then_some(tower));
    }

    pub fn remove(&mut self, handle: Handle<Defender>) {
        let Defender { at, serial, .. } = self.defenders[handle];
        if let Some(footprint) = self.defenders[handle].tower().map(|tower| tower.footprint) {
            self.occupy(footprint, 0);
            self.set_supporter(handle, false);
        }
        let list = if serial < FIRST_ALLY { &mut self.towers } else { &mut self.allies };
        list.remove(list.partition_point(|&other| self.defenders[other].serial < serial));
        self.index.iter_mut().for_each(|index| _ = index.remove(&key(at, handle)));
        self.defenders[handle].serial = 0;
        self.defenders.remove(handle);
    }

    /// Calls `visit` with every defender within `radius` of a point, and maybe with others, in no particular order.
    #[inline(always)]
    pub fn visit_near(&self, at: Point, radius: f64, mut visit: impl FnMut(Handle<Defender>, &Defender)) {
        let mut visit = |handle| visit(handle, &self.defenders[handle]);
        let (count, rows) = (self.defenders.len(), square(at.y - radius)..=square(at.y + radius));
        match self.index.as_ref().filter(|_| count > FEW.max(4 * rows.clone().count())) {
            None => self.towers.iter().chain(&self.allies).copied().for_each(visit),
            Some(index) => {
                for row in rows {
                    let squares = (row, square(at.x - radius), 0)..=(row, square(at.x + radius), u32::MAX);
                    index.range(squares).for_each(|key| visit(Handle::new(key.2)));
                }
            }
        }
    }
}

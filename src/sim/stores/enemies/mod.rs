//! The enemies, and the lanes that they move along.

mod lanes;
mod search;
mod walkers;

pub use lanes::{Lane, Motion};
pub use search::{Crossing, Lookout};
pub use walkers::Stride;

use super::ailments::Timers;
use super::{Ailments, Body, Defender, Handle};
use crate::level::Point;
use crate::sim::path::{Length, Path, to_length};
use crate::sim::{HZ, NEVER, Tick, floor_ticks};
use lanes::UNUSED;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Enemy {
    pub body: Body,
    pub ailments: Ailments<Timers>,
    /// Tiles a second, before slows and effects.
    pub speed: f64,
    /// Its step before slows: 0 while it is stopped. Sleepers count on this, so a rise must wake them.
    pace: Length,
    /// The inverse of `pace`.
    ticks_per_length: f64,
    /// The moves at which its step last changed, and what it was before.
    last_change: (Tick, Length),
    lane: u32,
    pub wave: u32,
    pub born: Tick,
    /// The tick in which it began a siege.
    pub arrived: Option<Tick>,
    /// Whether it, or an ancestor, came from a skill with no limit on its uses.
    pub is_endless: bool,
    /// In order of claim: the first is the holder.
    claimers: Vec<Handle<Defender>>,
    parent: Option<Arc<Ancestor>>,
    /// That of the last landing that struck it.
    stamp: u64,
}

#[derive(Debug)]
pub struct Ancestor {
    serial: u64,
    parent: Option<Arc<Ancestor>>,
}

/// A lane, and the distance left on it.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub lane: usize,
    pub left: Length,
}

/// Where and of what an enemy comes.
#[derive(Clone, Debug)]
pub struct Birth {
    pub place: Place,
    pub wave: usize,
    /// Kept only where a rule asks.
    pub parent: Option<Arc<Ancestor>>,
    pub is_endless: bool,
}

impl Enemy {
    #[inline(always)]
    pub fn pace(&self) -> Length {
        self.pace
    }

    #[inline(always)]
    pub fn claimers(&self) -> &[Handle<Defender>] {
        &self.claimers
    }

    /// Their serials.
    pub fn ancestors(&self) -> impl Iterator<Item = u64> {
        std::iter::successors(self.parent.as_deref(), |ancestor| ancestor.parent.as_deref())
            .map(|ancestor| ancestor.serial)
    }

    /// At its present pace, it needs at least this many more moves, and at least one, to cover a distance.
    #[inline(always)]
    pub fn moves_to_cover(&self, distance: Length, step: Length, moves: Tick) -> Tick {
        let mut least = distance as f64 * self.ticks_per_length;
        if step != self.pace {
            let slowed_for = self.ailments.slow.strongest().ends.saturating_sub(moves);
            least = least.max((distance as f64 / step as f64).min(slowed_for.into()));
        }
        // The margin covers rounding.
        floor_ticks(least - 1e-6) + 1
    }
}

#[derive(Clone, Debug)]
pub struct Enemies {
    /// Both by slot.
    motions: Vec<Motion>,
    enemies: Vec<Enemy>,
    free: Vec<u32>,
    /// Those that appear at the end of this tick.
    unborn: Vec<Handle<Enemy>>,
    living: usize,
    appeared: u64,
    /// The routes' own lanes, then passing ones for enemies that have left those.
    lanes: Vec<Lane>,
    lasting_lanes: usize,
    lanes_version: u32,
    /// The highest pace so far.
    top_pace: Length,
    stamp: u64,
    /// Whether searches test every enemy.
    by_brute_force: bool,
}

impl std::ops::Index<Handle<Enemy>> for Enemies {
    type Output = Enemy;

    #[inline(always)]
    fn index(&self, enemy: Handle<Enemy>) -> &Enemy {
        &self.enemies[enemy.index()]
    }
}

impl Enemies {
    pub fn new(lanes: Vec<Lane>, by_brute_force: bool) -> Self {
        Self {
            motions: Vec::with_capacity(32),
            enemies: Vec::with_capacity(32),
            free: Vec::with_capacity(32),
            unborn: Vec::new(),
            living: 0,
            appeared: 0,
            lasting_lanes: lanes.len(),
            lanes,
            lanes_version: 1,
            top_pace: 0,
            stamp: 0,
            by_brute_force,
        }
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.living
    }

    /// In no particular order.
    pub fn living(&self) -> impl Iterator<Item = Handle<Enemy>> {
        (0..).zip(&self.motions).filter(|(_, motion)| !motion.is_gone()).map(|(slot, _)| Handle::new(slot))
    }

    #[inline(always)]
    pub fn unborn(&self) -> &[Handle<Enemy>] {
        &self.unborn
    }

    #[inline(always)]
    pub fn motion(&self, enemy: Handle<Enemy>) -> &Motion {
        &self.motions[enemy.index()]
    }

    #[inline(always)]
    pub fn kind(&self, enemy: Handle<Enemy>) -> usize {
        self.motion(enemy).kind as usize
    }

    #[inline(always)]
    pub fn lane_of(&self, enemy: Handle<Enemy>) -> &Lane {
        &self.lanes[self[enemy].lane as usize]
    }

    pub fn lane(&self, lane: usize) -> &Lane {
        &self.lanes[lane]
    }

    #[inline(always)]
    pub fn lanes_version(&self) -> u32 {
        self.lanes_version
    }

    #[inline(always)]
    pub fn top_pace(&self) -> Length {
        self.top_pace
    }

    #[inline(always)]
    pub fn place(&self, enemy: Handle<Enemy>, moves: Tick) -> Place {
        Place { lane: self[enemy].lane as usize, left: self.motion(enemy).left(moves).max(0) }
    }

    #[inline]
    pub fn position(&self, enemy: Handle<Enemy>, moves: Tick) -> Point {
        let (path, motion) = (&self.lane_of(enemy).path, self.motion(enemy));
        let left = motion.left(moves).max(0);
        path.segments[path.segment_near(motion.segment as usize, left)].position(left)
    }

    /// As `position`, and remembers the segment for next time.
    #[inline(always)]
    pub fn locate(&mut self, enemy: Handle<Enemy>, moves: Tick) -> Point {
        let (motion, path) = self.track(enemy, moves);
        path.segments[motion.segment as usize].position(motion.left(moves).max(0))
    }

    /// Its motion, with the segment that it is then on, and its path.
    #[inline(always)]
    pub fn track(&mut self, enemy: Handle<Enemy>, moves: Tick) -> (&Motion, &Path) {
        let (path, motion) =
            (&self.lanes[self.enemies[enemy.index()].lane as usize].path, &mut self.motions[enemy.index()]);
        motion.segment = path.segment_near(motion.segment as usize, motion.left(moves).max(0)) as u32;
        (motion, path)
    }

    /// The step of the move that brought the count up to `moves`.
    pub fn last_step(&self, enemy: Handle<Enemy>, moves: Tick) -> Length {
        let (changed_at, before) = self[enemy].last_change;
        if changed_at == moves { before } else { self.motion(enemy).step }
    }

    #[inline(always)]
    pub fn body_mut(&mut self, enemy: Handle<Enemy>) -> &mut Body {
        &mut self.enemies[enemy.index()].body
    }

    #[inline(always)]
    pub fn ailments_mut(&mut self, enemy: Handle<Enemy>) -> &mut Ailments<Timers> {
        &mut self.enemies[enemy.index()].ailments
    }

    /// An enemy that stands on a lane, and is no part of the game until it is admitted.
    #[inline(always)]
    pub fn create(&mut self, kind: usize, birth: Birth, body: Body, speed: f64, tick: Tick) -> Handle<Enemy> {
        let (Birth { place, wave, parent, is_endless }, pace) = (birth, to_length(speed / HZ));
        let enemy = Enemy {
            body,
            ailments: Ailments::default(),
            speed,
            pace,
            ticks_per_length: 1.0 / pace as f64,
            last_change: (NEVER, 0),
            lane: place.lane as u32,
            wave: wave as u32,
            born: tick,
            arrived: None,
            is_endless,
            claimers: Vec::new(),
            parent,
            stamp: 0,
        };
        let motion = Motion::standing(place.left, kind as u32, 0);
        self.lanes[place.lane].users += 1;
        if let Some(slot) = self.free.pop() {
            (self.enemies[slot as usize], self.motions[slot as usize]) = (enemy, motion);
            return Handle::new(slot);
        }
        self.enemies.push(enemy);
        self.motions.push(motion);
        Handle::new(self.enemies.len() as u32 - 1)
    }

    pub fn hold_back(&mut self, enemy: Handle<Enemy>) {
        self.unborn.push(enemy);
    }

    /// The unborn have all been admitted.
    pub fn clear_unborn(&mut self) {
        self.unborn.clear();
    }

    /// Lets an enemy appear, and gives its serial. `moves` ticks have moved their enemies before its first step.
    #[inline(always)]
    pub fn admit(&mut self, id: Handle<Enemy>, moves: Tick) -> u64 {
        let (enemy, motion) = (&self.enemies[id.index()], &mut self.motions[id.index()]);
        let left = motion.left(moves);
        motion.set(moves, left, enemy.pace);
        motion.serial = self.appeared;
        self.lanes[enemy.lane as usize].insert(id.slot(), left, enemy.pace, moves, &mut self.lanes_version);
        self.top_pace = self.top_pace.max(enemy.pace);
        self.appeared += 1;
        self.living += 1;
        motion.serial
    }

    /// The one way to change where an enemy is, or how fast it goes from then on.
    #[inline]
    pub fn set_motion(&mut self, id: Handle<Enemy>, moves: Tick, left: Length, pace: Length, step: Length) {
        let (enemy, motion) = (&mut self.enemies[id.index()], &mut self.motions[id.index()]);
        let lane = &mut self.lanes[enemy.lane as usize];
        if left > motion.left(moves) {
            lane.set_back(id.slot(), motion.left(moves), left);
        }
        if pace != enemy.pace {
            (enemy.pace, enemy.ticks_per_length) = (pace, 1.0 / pace as f64);
            lane.allow_for(pace);
            self.top_pace = self.top_pace.max(pace);
        }
        if enemy.last_change.0 != moves {
            enemy.last_change = (moves, motion.step);
        }
        motion.set(moves, left, step);
    }

    pub fn begin_siege(&mut self, enemy: Handle<Enemy>, tick: Tick) {
        self.enemies[enemy.index()].arrived = Some(tick);
    }

    #[inline]
    pub fn remove(&mut self, enemy: Handle<Enemy>, tick: Tick) {
        self.motions[enemy.index()].vanish();
        let index = self[enemy].lane as usize;
        let lane = &mut self.lanes[index];
        lane.users -= 1;
        if lane.users == 0 && index >= self.lasting_lanes {
            (lane.laid, self.lanes_version) = (UNUSED, self.lanes_version + 1);
        }
        if lane.order.len() > lane.users as usize + lane.users as usize / 4 {
            lane.sort(&self.motions, &mut self.free, tick);
        }
        self.living -= 1;
    }

    pub fn add_claimer(&mut self, enemy: Handle<Enemy>, ally: Handle<Defender>) {
        self.enemies[enemy.index()].claimers.push(ally);
    }

    pub fn remove_claimer(&mut self, enemy: Handle<Enemy>, ally: Handle<Defender>) {
        self.enemies[enemy.index()].claimers.retain(|&claimer| claimer != ally);
    }

    /// What its children and spawns keep of it.
    pub fn as_ancestor(&self, enemy: Handle<Enemy>) -> Arc<Ancestor> {
        Arc::new(Ancestor { serial: self.motion(enemy).serial, parent: self[enemy].parent.clone() })
    }

    /// Begins a landing, which has struck nobody.
    #[inline(always)]
    pub fn begin_landing(&mut self) {
        self.stamp += 1;
    }

    #[inline(always)]
    pub fn note_struck(&mut self, enemy: Handle<Enemy>) {
        self.enemies[enemy.index()].stamp = self.stamp;
    }

    #[inline(always)]
    pub fn was_struck(&self, enemy: Handle<Enemy>) -> bool {
        self[enemy].stamp == self.stamp
    }
}

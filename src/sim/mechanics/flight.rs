//! Shots: how each kind is aimed, and how it moves until it lands.

use super::strikes::Payload;
use crate::level::{EPSILON, Flight, Point, Stat, TICK_RATE, limits};
use crate::sim::path::{Length, to_tiles};
use crate::sim::stores::{Course, Defender, Enemy, Forecast, Handle, Origin, Pursuit, Shot, Step, Turn};
use crate::sim::{Event, Game, HZ, Tick, ticks};

/// A shot that has not landed after this many moves vanishes, unless it is lobbed.
pub const FLIGHT_TICKS: Tick = 60 * TICK_RATE;

impl Game {
    #[inline(always)]
    pub(in crate::sim) fn shoot_at_enemy(&mut self, payload: Payload, from: Point, target: Handle<Enemy>, first: bool) {
        let Payload { origin, damage, .. } = payload;
        let instant = self.armory[origin.weapon].is_instant();
        self.accounts.tally.shots += 1;
        // An earlier shot of this firing may have killed the target.
        let is_gone = !first && self.enemies.motion(target).is_gone();
        self.emit(move |game| {
            let toward = if is_gone { from } else { game.enemies.position(target, game.moves) };
            Event::Fired { source: game.armory.source(origin), from, toward, instant, first }
        });
        if is_gone {
            self.emit(move |game| Event::Missed { source: game.armory.source(origin), rolled: damage });
        } else if instant {
            self.land(payload, target);
        } else if !self.hit_early(payload, from, target) {
            self.launch(origin, damage, from, target);
        }
    }

    #[inline(never)]
    fn launch(&mut self, origin: Origin, damage: f64, from: Point, target: Handle<Enemy>) {
        if self.has_room_for_a_shot() {
            let id = self.shots.add(Shot::new(origin, damage, 0.0, from, self.moves), Course::AtEnemy(target));
            self.enlist_shot(id);
            self.plan_shot(id, target);
        }
    }

    pub(super) fn shoot_at_defender(&mut self, payload: Payload, from: Point, target: Handle<Defender>, first: bool) {
        let Payload { origin, damage, .. } = payload;
        let (instant, toward) = (self.armory[origin.weapon].is_instant(), self.defenders[target].at());
        self.emit(|game| Event::Fired { source: game.armory.source(origin), from, toward, instant, first });
        if self.defenders[target].is_gone() {
            self.emit(|game| Event::Missed { source: game.armory.source(origin), rolled: damage });
        } else if instant {
            self.land_on_defender(origin, damage, target);
        } else if self.has_room_for_a_shot() {
            let course = Course::AtDefender(target, self.defenders[target].serial());
            let id = self.shots.add(Shot::new(origin, damage, 0.0, from, self.moves), course);
            self.enlist_shot(id);
            self.agenda.book(Turn::shot(id), self.moves);
        }
    }

    #[inline(always)]
    fn has_room_for_a_shot(&mut self) -> bool {
        // A game recorded before there was such a limit must still replay.
        let is_full = self.shots.len() >= limits::SHOTS_IN_FLIGHT && !self.rules.uses.only_version_1;
        if is_full {
            (self.stall.is_overcrowded, self.is_eventful) = (true, true);
        }
        !is_full
    }

    #[inline(always)]
    fn enlist_shot(&mut self, id: Handle<Shot>) {
        self.agenda.enlist(Turn::shot(id), self.shots[id].serial());
    }

    /// Shot `number`, from 0, of those at one target, of any flight but `Homing`. One that makes its whole flight at
    /// once waits for `loose_volley`.
    #[inline(never)]
    pub(super) fn aim_shot(
        &mut self,
        payload: Payload,
        (from, range): (Point, f64),
        target: Handle<Enemy>,
        number: usize,
        first: bool,
    ) {
        let (Payload { origin, damage, .. }, moves) = (payload, self.moves);
        self.accounts.tally.shots += 1;
        if !self.has_room_for_a_shot() {
            return;
        }
        let (weapon, shot) = (&self.armory[origin.weapon], Shot::new(origin, damage, range, from, moves));
        let mut instant = weapon.is_instant();
        let (id, toward) = match weapon.flight {
            Flight::Straight => self.lay_line(shot, target, number),
            Flight::Lobbed => {
                instant &= weapon.stats[Stat::FlightTime] == 0.0;
                let point = self.aim_point(origin, from, target);
                let id = self.shots.add(shot, Course::Lobbed(point));
                let delay = if instant { 0 } else { ticks(self.flight_time(origin, from, point)).max(1) };
                self.shots.set_due(id, Forecast { moves: moves + delay, certain: true });
                (id, point)
            }
            _ => (self.shots.add(shot, Course::AtEnemy(target)), self.enemies.position(target, moves)),
        };
        self.enlist_shot(id);
        self.emit(|game| Event::Fired { source: game.armory.source(origin), from, toward, instant, first });
        match self.shots[id].course() {
            _ if instant => self.scratch.volley.push(id),
            Course::AtEnemy(target) => self.plan_shot(id, target),
            Course::Straight => self.plan_line(id),
            _ => self.agenda.book(Turn::shot(id), self.shots[id].due.moves - 1),
        }
    }

    #[inline(never)]
    pub(super) fn loose_volley(&mut self) {
        for index in 0..self.scratch.volley.len() {
            let id = self.scratch.volley[index];
            self.shots.advance(id, Pursuit { moves: self.moves - 1, ..self.shots[id].pursuit });
            self.fly_shot(id);
        }
        self.scratch.volley.clear();
    }

    /// In seconds.
    fn flight_time(&self, origin: Origin, from: Point, to: Point) -> f64 {
        let weapon = &self.armory[origin.weapon];
        let (time, speed) = (weapon.stats[Stat::FlightTime], weapon.stats[Stat::ShotSpeed]);
        match weapon.flight {
            Flight::Lobbed if time > 0.0 => time,
            _ if speed > 0.0 => from.distance(to) / speed,
            _ => 0.0,
        }
    }

    /// Where the target is expected to be, and then scattered.
    pub(super) fn aim_point(&mut self, origin: Origin, from: Point, target: Handle<Enemy>) -> Point {
        let mut point = self.enemies.locate(target, self.moves);
        let stats = &self.armory[origin.weapon].stats;
        let (lead, scatter) = (stats[Stat::Lead], stats[Stat::Scatter]);
        if lead > 0.0 {
            let ahead =
                lead * self.flight_time(origin, from, point) * HZ * self.enemies.last_step(target, self.moves) as f64;
            let left = self.enemies.place(target, self.moves).left.saturating_sub((ahead + 0.5) as Length);
            point = self.enemies.lane_of(target).path.position(left.max(0));
        }
        if scatter > 0.0 {
            let draws = std::iter::repeat_with(|| Point::new(self.dice.combat.signed(), self.dice.combat.signed()));
            let in_disc = { draws }.find(|offset| offset.distance_squared(Point::default()) <= 1.0);
            point = point.along(in_disc.unwrap_or_default(), scatter);
        }
        point
    }

    /// Step 4.
    #[inline(always)]
    pub(in crate::sim) fn fly_shots(&mut self) {
        while let Some(id) = self.agenda.next(Step::Shots) {
            match self.shots[id].course() {
                Course::AtEnemy(target) => self.pursue(id, target),
                _ => self.fly_shot(id),
            }
        }
    }

    /// One move.
    #[inline(never)]
    fn fly_shot(&mut self, id: Handle<Shot>) {
        let Shot { origin, damage, range, pursuit, due, .. } = self.shots[id];
        match self.shots[id].course() {
            Course::AtEnemy(target) => self.pursue(id, target),
            Course::Seeking => {
                let Some(target) = self.nearest_enemy(origin, pursuit.at, range, |_, _, _| true) else {
                    return self.miss(id);
                };
                self.shots.redirect(id, Course::AtEnemy(target));
                self.pursue(id, target);
            }
            Course::AtDefender(target, serial) if self.defenders[target].serial() != serial => self.miss(id),
            Course::AtDefender(target, _) => {
                if self.approach(id, self.defenders[target].at()) {
                    self.end_shot(id);
                    self.land_on_defender(origin, damage, target);
                }
            }
            Course::AtPoint(point) => {
                if self.approach(id, point) {
                    self.drop_on(id, point);
                }
            }
            Course::Lobbed(_) if self.moves < due.moves => self.agenda.wake(Turn::shot(id), due.moves - 1),
            Course::Lobbed(point) => self.drop_on(id, point),
            Course::Straight => self.sweep(id),
        }
    }

    #[inline(always)]
    fn pursue(&mut self, id: Handle<Shot>, target: Handle<Enemy>) {
        let Shot { origin, damage, due, .. } = self.shots[id];
        if due == (Forecast { moves: self.moves, certain: true }) || self.step_after(id, target) {
            self.end_shot(id);
            self.land(Payload { origin, damage, line: None }, target);
        }
    }

    /// Steps a shot after an enemy up to this tick, and tells whether it lands now.
    #[inline(never)]
    fn step_after(&mut self, id: Handle<Shot>, target: Handle<Enemy>) -> bool {
        let (pursuit, has_landed) = self.flown(id, target, self.moves);
        if !has_landed {
            self.shots.advance(id, pursuit);
            if self.has_expired(id) { self.miss(id) } else { self.plan_shot(id, target) }
        }
        has_landed
    }

    /// A shot's pursuit after `moves` ticks, and whether it landed on the way.
    #[inline]
    pub(in crate::sim) fn flown(&self, id: Handle<Shot>, target: Handle<Enemy>, moves: Tick) -> (Pursuit, bool) {
        let (mut pursuit, step) = (self.shots[id].pursuit, self.armory[self.shots[id].origin.weapon].shot_step);
        let has_landed = pursuit.fly(step, self.enemies.motion(target), &self.enemies.lane_of(target).path, moves);
        (pursuit, has_landed)
    }

    #[inline]
    pub(super) fn has_expired(&self, id: Handle<Shot>) -> bool {
        self.moves >= self.shots[id].fired + FLIGHT_TICKS
    }

    /// Steps a shot toward a point, and tells whether it lands there.
    fn approach(&mut self, id: Handle<Shot>, point: Point) -> bool {
        let shot = &self.shots[id];
        let Some(at) = shot.pursuit.at.stepped_toward(point, self.armory[shot.origin.weapon].shot_step) else {
            return true;
        };
        self.shots.advance(id, Pursuit { at, moves: self.moves });
        if self.has_expired(id) {
            self.miss(id)
        } else {
            self.agenda.wake(Turn::shot(id), self.tick + 1)
        }
        false
    }

    /// Lands a shot on a point, and on the nearest enemy that it touches there.
    fn drop_on(&mut self, id: Handle<Shot>, point: Point) {
        let Shot { origin, damage, .. } = self.shots[id];
        let stats = &self.armory[origin.weapon].stats;
        let (radius, splash) = (stats[Stat::ShotRadius], stats[Stat::Splash]);
        let touches = |game: &Self, kind: usize, distance| distance <= game.rules.kinds[kind].radius + radius + EPSILON;
        let target = self.nearest_enemy(origin, point, self.rules.uses.radius + radius, touches);
        if target.is_none() && splash == 0.0 {
            return self.miss(id);
        }
        self.end_shot(id);
        self.land_at(Payload { origin, damage, line: None }, point, target);
    }

    #[inline]
    pub(super) fn miss(&mut self, id: Handle<Shot>) {
        let Shot { origin, damage, .. } = self.shots[id];
        self.emit(|game| Event::Missed { source: game.armory.source(origin), rolled: damage });
        self.end_shot(id);
    }

    #[inline(always)]
    pub(super) fn end_shot(&mut self, id: Handle<Shot>) {
        self.agenda.dismiss(Turn::shot(id));
        self.shots.remove(id);
    }

    /// For an enemy that is going: the shots at it vanish, seek another, or fly on to where it stood after `moves`.
    #[inline(always)]
    pub(super) fn release_shots(&mut self, target: Handle<Enemy>, moves: Tick) {
        while let Some(id) = self.shots.first_at(target) {
            let course = match self.armory[self.shots[id].origin.weapon].flight {
                Flight::Seeking => Course::Seeking,
                Flight::Persistent => Course::AtPoint(self.enemies.position(target, moves)),
                _ => {
                    self.miss(id);
                    continue;
                }
            };
            self.catch_up_shot(id, target);
            self.shots.redirect(id, course);
            self.shots.set_due(id, Forecast::default());
            self.agenda.wake(Turn::shot(id), self.tick);
        }
    }

    /// Tiles a tick.
    pub(in crate::sim) fn top_enemy_step(&self) -> f64 {
        to_tiles(self.enemies.top_pace())
    }
}

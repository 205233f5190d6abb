//! Countdowns, arrivals and the pay for cleared waves.

use crate::level::{Pacing, Stat, limits};
use crate::sim::stores::{Birth, News, Place, Spawn};
use crate::sim::{Event, Game, NEVER, Outcome, Standing, Tick, ticks, whole};

impl Game {
    /// Before anything has been played: passes over the waves before this one, as if cleared with no pay.
    pub fn skip_to_wave(&mut self, wave: usize) {
        if self.tick == 0 && self.waves().is_empty() {
            self.waves.skip(wave.min(self.rules.waves.len() - 1), self.standing());
            self.begin_countdown(0);
        }
    }

    pub(in crate::sim) fn begin_countdown(&mut self, from: Tick) {
        let next = self.rules.waves.get(self.waves().len());
        self.waves.set_countdown(next.map(|wave| from + ticks(self.rules.level().waves[wave.row].countdown)));
        self.announce(News::Wave);
    }

    #[inline(always)]
    pub(in crate::sim) fn run_waves(&mut self) {
        if self.waves.starts_at() == Some(self.tick) {
            self.start_wave();
        }
        while let Some((spawn, is_last)) = self.waves.take_due(self.tick) {
            self.send_listed(spawn);
            if is_last && self.rules.level().pacing == Pacing::AfterSpawn {
                self.begin_countdown(self.tick + 1);
            }
            if self.enemies.count() > limits::LIVING_ENEMIES {
                self.stall.is_overcrowded = true;
                return;
            }
        }
    }

    pub(super) fn start_wave(&mut self) {
        let (index, level) = (self.waves().len(), self.rules.level());
        let (wave, mut listed) = (&self.rules.waves[index], 0);
        for (row, group) in level.waves[wave.row].groups.iter().zip(0..) {
            let count = wave.scale.count_of(row);
            if count > 0 {
                let tick = self.tick + row.due_tick(0) as Tick;
                self.waves.expect(Spawn { tick, wave: index as u32, group, number: 0, kind: 0 });
                listed += u64::from(count);
            }
        }
        let is_next_due = level.pacing == Pacing::Timed || (level.pacing == Pacing::AfterSpawn && listed == 0);
        self.waves.start(self.tick, listed);
        self.announce(News::Wave);
        self.emit(|_| Event::WaveStarted { wave: index });
        if is_next_due {
            self.begin_countdown(self.tick + 1);
        }
    }

    fn send_listed(&mut self, spawn: Spawn) {
        let (index, wave) = (spawn.wave as usize, &self.rules.waves[spawn.wave as usize]);
        let row = &self.rules.level().waves[wave.row].groups[spawn.group as usize];
        let group = &self.rules.groups[wave.row][spawn.group as usize];
        let kind = match group.pool[..] {
            [(only, _)] => only,
            _ if row.draw_once && spawn.number > 0 => spawn.kind as usize,
            _ => self.dice.enemies.by_weight(&group.pool),
        };
        if spawn.number + 1 < wave.scale.count_of(row) {
            let due = (self.waves.records()[index].started_at + row.due_tick(spawn.number + 1)).min(NEVER.into());
            self.waves.expect(Spawn { tick: due as Tick, number: spawn.number + 1, kind: kind as u32, ..spawn });
        }
        let lanes =
            self.rules.routes[group.route.unwrap_or_else(|| self.dice.routes.by_weight(&self.rules.drawn_routes))];
        let lane = if self.rules.level().preset.enemies[kind].flying { lanes.air } else { lanes.ground };
        let place = Place { lane, left: self.enemies.lane(lane).path.length() };
        let (body, speed) = self.roll_enemy(kind, index);
        let birth = Birth { place, wave: index, parent: None, is_endless: false };
        let enemy = self.enemies.create(kind, birth, body, speed, self.tick);
        self.admit(enemy);
        self.wake_for_spawn(enemy);
    }

    pub(in crate::sim) fn pay_cleared_waves(&mut self) {
        while let Some(index) = self.waves.take_emptied() {
            let level = self.rules.level();
            let interest = whole(self.gold() as f64 * level.economy.interest).min(level.economy.interest_cap);
            let weapons = self.defenders.towers().iter().map(|&tower| &self.armory[self.defenders[tower].weapon()]);
            let farmed: u64 = weapons.map(|weapon| whole(weapon.stats[Stat::WaveIncome])).sum();
            let paid = interest + level.waves[self.rules.waves[index].row].bonus + farmed;
            if level.pacing == Pacing::AfterClear {
                self.begin_countdown(self.tick + 1);
            }
            self.accounts.earn(paid);
            self.waves.clear(index, Standing { tick: self.tick() + 1, ..self.standing() });
            self.announce(News::Wave);
            self.emit(|_| Event::WaveCleared { wave: index, paid });
        }
        if self.waves.cleared() == self.rules.waves.len() {
            self.outcome = Some(Outcome::Won);
        }
    }
}

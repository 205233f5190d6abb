//! Countdowns, arrivals and the pay for cleared waves.

use super::game::WAVE_NEWS;
use super::{Event, Game, NEVER, Outcome, Tick, whole};
use crate::level::schedule::ticks_until;
use crate::level::{Pacing, Stat, limits};

/// How a player stood at some moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    pub tick: u64,
    pub lives: u64,
    pub gold: u64,
    pub earned: u64,
    pub spent: u64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct WaveRecord {
    pub started_at: u64,
    /// Once cleared and paid.
    pub cleared: Option<Standing>,
    /// To this wave's enemies.
    pub lives_lost: u64,
    /// Listed enemies that have yet to appear.
    pub(super) to_appear: u64,
    /// Those, and its enemies on the map.
    pub(super) to_go: u64,
}

impl Game {
    /// Before anything has been played: passes over the waves before this one, as if cleared with no pay.
    pub fn skip_to_wave(&mut self, wave: usize) {
        let wave = wave.min(self.rules.waves.len() - 1);
        if self.tick == 0 && self.waves.is_empty() {
            self.waves = vec![WaveRecord { cleared: Some(self.standing()), ..WaveRecord::default() }; wave];
            self.waves_cleared = wave;
            self.begin_countdown(0);
        }
    }

    pub(super) fn begin_countdown(&mut self, from: Tick) {
        let next = self.rules.waves.get(self.waves.len());
        let countdown = next.map(|wave| ticks_until(self.rules.level().waves[wave.row].countdown));
        self.next_wave_at = countdown.map_or(NEVER, |ticks| from + ticks as Tick);
        self.news |= WAVE_NEWS;
    }

    pub(super) fn start_wave(&mut self) {
        let index = self.waves.len();
        let wave = &self.rules.waves[index];
        let mut listed = 0;
        for (group, number) in self.rules.level().waves[wave.row].groups.iter().zip(0..) {
            let count = wave.scale.count_of(group);
            if count > 0 {
                self.spawns.push(self.tick + group.due_tick(0) as Tick, (index as u64) << 32 | number, 0);
                listed += u64::from(count);
            }
        }
        self.waves.push(WaveRecord {
            started_at: self.tick(),
            to_appear: listed,
            to_go: listed,
            ..WaveRecord::default()
        });
        self.next_wave_at = NEVER;
        self.news |= WAVE_NEWS;
        self.emit(|_| Event::WaveStarted { wave: index });
        if listed == 0 {
            self.emptied_waves.push(index as u32);
            self.note_all_appeared();
        }
    }

    fn note_all_appeared(&mut self) {
        if self.rules.level().pacing == Pacing::AfterSpawn {
            self.begin_countdown(self.tick + 1);
        }
    }

    pub(super) fn spawn_due(&mut self) {
        while let Some((order, number)) = self.spawns.pop_due(self.tick) {
            let (index, group_index) = ((order >> 32) as usize, order as u32 as usize);
            let wave = &self.rules.waves[index];
            let group = &self.rules.level().waves[wave.row].groups[group_index];
            if number + 1 < wave.scale.count_of(group) {
                let due = self.waves[index].started_at + group.due_tick(number + 1);
                self.spawns.push(due.min(NEVER.into()) as Tick, order, number + 1);
            }
            let (kind, route) = self.rules.groups[wave.row][group_index];
            let route = route.unwrap_or_else(|| self.draw_route());
            let route = &self.rules.routes[route];
            let lane = if self.rules.level().preset.enemies[kind].flying { route.air_lane } else { route.ground_lane };
            let slot = self.create_enemy(kind, index, lane, self.lanes[lane].path.length());
            self.admit(slot, self.tick);
            self.waves[index].to_appear -= 1;
            if self.waves[index].to_appear == 0 {
                self.note_all_appeared();
            }
            if self.living > limits::LIVING_ENEMIES {
                self.overcrowded = true;
                return;
            }
        }
    }

    fn draw_route(&mut self) -> usize {
        let routes = &self.rules.drawn_routes;
        let draw = self.route_dice.fraction() * routes[routes.len() - 1].1;
        routes[routes.partition_point(|(_, total)| *total <= draw).min(routes.len() - 1)].0
    }

    pub(super) fn pay_cleared_waves(&mut self) {
        self.emptied_waves.sort_unstable_by(|a, b| b.cmp(a));
        while let Some(index) = self.emptied_waves.pop() {
            let (index, level) = (index as usize, self.rules.level());
            let interest = whole(self.gold as f64 * level.economy.interest).min(level.economy.interest_cap);
            let farmed: u64 =
                self.towers.iter().map(|tower| whole(self.armory.get(tower.weapon).stats[Stat::WaveIncome])).sum();
            let paid = interest + level.waves[self.rules.waves[index].row].bonus + farmed;
            if level.pacing == Pacing::AfterClear {
                self.begin_countdown(self.tick + 1);
            }
            self.earn(paid);
            self.waves[index].cleared = Some(Standing { tick: self.tick() + 1, ..self.standing() });
            self.waves_cleared += 1;
            self.news |= WAVE_NEWS;
            self.emit(|_| Event::WaveCleared { wave: index, paid });
        }
        if self.waves_cleared == self.rules.waves.len() {
            self.outcome = Some(Outcome::Won);
        }
    }
}

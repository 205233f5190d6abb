//! Drafts waves from a budget of hp.

use super::derived;
use crate::level::{Families, Group, Level, Wave, limits::Bounds, schedule};

/// A group of more is made of tougher enemies instead, by the wave's hp factor.
const MOST_IN_A_GROUP: f64 = 40.0;
const BREATHER_SHARE: f64 = 0.7;
/// A kind joins the mix once a wave's budget buys this many of it.
const FEWEST_OF_A_KIND: f64 = 3.0;
/// A kind that is this much faster than the median is a runner, which a first tower cannot hold.
const RUNNER_PACE: f64 = 1.3;
/// Unless the level pays bonuses already, the first is this share of the cheapest tower, and the last buys one.
const FIRST_BONUS_SHARE: f64 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Curve {
    /// Each wave adds the same hp.
    Linear,
    /// Each wave multiplies the hp by the same factor.
    Geometric,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Recipe {
    pub waves: usize,
    pub first_hp: f64,
    pub last_hp: f64,
    pub curve: Curve,
    /// The gold for clearing the first wave and the last. Those between lie on a straight line.
    pub bonuses: [f64; 2],
    /// The wave after each run of this many is lighter. 0 for none.
    pub breather_after: usize,
    /// How long each wave takes to appear.
    pub seconds: f64,
    pub enemies: Vec<String>,
    /// Leads the last wave, and every tenth. Empty for none.
    pub boss: String,
    pub appends: bool,
}

impl Recipe {
    /// A start that suits the level's roster and its present waves.
    pub fn for_level(level: &Level) -> Self {
        let (enemies, totals) = (&level.preset.enemies, derived::wave_totals(level));
        let mut hp: Vec<_> = enemies.iter().map(|enemy| enemy.hp).collect();
        hp.sort_by(f64::total_cmp);
        let typical = hp.get(hp.len().saturating_sub(1) / 2).copied().unwrap_or(10.0);
        let boss = enemies.iter().filter(|enemy| enemy.hp > 8.0 * typical).max_by(|a, b| a.hp.total_cmp(&b.hp));
        let boss = boss.map(|boss| boss.id.clone()).unwrap_or_default();
        let first_hp =
            totals.first().map(|wave| wave.hp).filter(|&hp| hp > 0.0).unwrap_or(typical * 5.0).ceil().min(1e9);
        let cheapest = level.preset.towers.iter().map(|tower| tower.cost).filter(|&cost| cost > 0).min().unwrap_or(0);
        let mut paid = level.waves.iter().map(|wave| wave.bonus as f64).filter(|&bonus| bonus > 0.0);
        let bonuses = match paid.next() {
            Some(first) => [first, paid.fold(first, f64::max)],
            None => [(cheapest as f64 * FIRST_BONUS_SHARE).round(), cheapest as f64],
        };
        Self {
            bonuses,
            waves: 15,
            first_hp,
            last_hp: totals.iter().map(|wave| wave.hp.ceil().min(1e12)).fold(first_hp * 20.0, f64::max),
            curve: Curve::Geometric,
            breather_after: 4,
            seconds: 15.0,
            enemies: enemies.iter().map(|enemy| enemy.id.clone()).filter(|id| *id != boss).collect(),
            boss,
            appends: false,
        }
    }

    /// From 0 at the first wave to 1 at the last.
    fn along(&self, index: usize) -> f64 {
        index as f64 / (self.waves.max(2) - 1) as f64
    }

    /// The hp of the wave at this index.
    pub fn budget(&self, index: usize) -> f64 {
        let along = self.along(index);
        let hp = match self.curve {
            Curve::Linear => self.first_hp + (self.last_hp - self.first_hp) * along,
            Curve::Geometric => self.first_hp * (self.last_hp / self.first_hp).powf(along),
        };
        let breathes =
            self.breather_after > 0 && (index + 1).is_multiple_of(self.breather_after + 1) && index + 1 < self.waves;
        if breathes { hp * BREATHER_SHARE } else { hp }
    }

    /// Writes the waves. With the level's scale and growth applied, each holds its budget to within about 1%.
    pub fn draft(&self, level: &mut Level) -> Result<(), String> {
        let preset = level.preset.clone();
        let families = Families::of(&preset);
        let family_hp = families.totals(|enemy| enemy.hp);
        let with_hp = |id: &String| families.kind(id).map(|kind| (preset.enemies[kind].id.as_str(), family_hp[kind]));
        let mut speeds: Vec<_> = preset.enemies.iter().map(|enemy| enemy.speed).collect();
        speeds.sort_by(f64::total_cmp);
        let usual_speed = speeds.get(speeds.len().saturating_sub(1) / 2).copied().unwrap_or_default();
        // Plain walkers come first, then runners, and then the kinds that need a particular answer.
        let tricks = |id: &str| {
            let enemy = preset.enemy_index(id).map(|index| &preset.enemies[index]);
            enemy.map(|it| {
                let resists = it.armor > 0.0 || it.heal > 0.0 || !it.takes.is_empty() || !it.skills.is_empty();
                (it.flying || it.hidden, resists, it.speed > RUNNER_PACE * usual_speed)
            })
        };
        let mut kinds: Vec<_> = self.enemies.iter().filter_map(with_hp).collect();
        kinds.sort_by(|a, b| tricks(a.0).cmp(&tricks(b.0)).then(a.1.total_cmp(&b.1)));
        if kinds.is_empty() {
            return Err("choose at least one enemy".into());
        }
        if !self.appends {
            level.waves.clear();
        }
        let (first_row, first_wave) = (level.waves.len(), level.wave_count() as usize);
        level.waves.resize(first_row + self.waves, Wave::default());
        let mut met = 0;
        for (index, scheduled) in schedule::waves(level).into_iter().skip(first_wave).enumerate() {
            let budget = self.budget(index) / scheduled.scale.hp.max(1e-9);
            let is_due = met * self.waves * 2 <= index * kinds.len() * 3;
            let affordable = |kind: &(&str, f64)| kind.1 * FEWEST_OF_A_KIND <= budget;
            let newcomer = kinds[met..].iter().position(affordable).filter(|_| is_due);
            // The plainest kind opens, even if its hp must be scaled down to fit.
            let newcomer = if met == 0 { Some(0) } else { newcomer };
            let mut mix = Vec::new();
            if let Some(offset) = newcomer {
                kinds[met..=met + offset].rotate_right(1);
                mix.push(kinds[met]);
                met += 1;
            }
            let size = (1 + index * 3 / self.waves.max(3)).max(if newcomer.is_some() { 2 } else { 1 }).min(met);
            for kind in kinds[..met].iter().cycle().skip(index * 2).take(met) {
                if mix.len() < size && !mix.contains(kind) {
                    mix.push(*kind);
                }
            }
            let boss = with_hp(&self.boss).filter(|_| index + 1 == self.waves || (index + 1).is_multiple_of(10));
            // A boss that would not fit a tenth wave waits for the last.
            let boss = boss.filter(|boss| index + 1 == self.waves || boss.1 < budget);
            let bonus = (self.bonuses[0] + (self.bonuses[1] - self.bonuses[0]) * self.along(index)).round() as u64;
            level.waves[scheduled.row] = Wave { bonus, ..self.wave(budget, &mix, boss, scheduled.scale.count != 1.0) };
        }
        Ok(())
    }

    /// `fixed_count` keeps a level's factor on counts from pushing the wave off its budget.
    fn wave(&self, budget: f64, mix: &[(&str, f64)], boss: Option<(&str, f64)>, fixed_count: bool) -> Wave {
        let share = (budget - boss.map_or(0.0, |boss| boss.1)).max(budget * 0.25) / mix.len() as f64;
        let mut counts: Vec<_> =
            mix.iter().map(|&(id, hp)| (id, hp, (share / hp).round().clamp(1.0, MOST_IN_A_GROUP))).collect();
        counts.extend(boss.map(|(id, hp)| (id, hp, 1.0)));
        let stagger = self.seconds / 2.0 / counts.len() as f64;
        let tenths = |seconds: f64| (seconds * 10.0).round() / 10.0;
        let groups = counts.iter().zip(0..).map(|(&(enemy, _, count), index): (_, u8)| {
            let delay = tenths(stagger * f64::from(index));
            let interval = tenths((self.seconds - delay) / count).clamp(0.1, 3.0);
            Group { enemy: enemy.to_owned(), count: count as u64, fixed_count, interval, delay, ..Group::default() }
        });
        let mut wave = Wave { groups: groups.collect(), ..Wave::default() };
        let factor = budget / counts.iter().map(|(_, hp, count)| hp * count).sum::<f64>();
        let digits = if factor < 0.5 { 1e4 } else { 1e2 };
        wave.scale.hp = Bounds::FACTOR.clamp((factor * digits).round() / digits);
        wave
    }
}

//! Waves for a map that came with none, made from whatever enemies the roster has.

use crate::level::{Enemy, Group, Preset, Scale, Wave};

const WAVES: usize = 10;
/// The first wave's hp, in enemies of the roster's first kind.
const FIRST_BUDGET: f64 = 6.0;
const GROWTH: f64 = 1.3;
/// A wave that would need more enemies than this gets tougher ones.
const LARGEST_GROUP: f64 = 24.0;

/// Ten waves that rise in total hp. They begin with the roster's first enemy, then bring in each that the budget affords.
pub fn waves(preset: &Preset) -> Vec<Wave> {
    let Some(first) = preset.enemies.first() else { return Vec::new() };
    let mut last_seen = vec![0; preset.enemies.len()];
    let budgets = std::iter::successors(Some(FIRST_BUDGET * first.hp), |budget| Some(budget * GROWTH));
    let wave = |(number, budget): (usize, f64)| {
        let affordable = preset.enemies.iter().enumerate().filter(|(_, enemy)| enemy.hp * 4.0 <= budget);
        let toughest = preset.enemies.iter().enumerate().filter(|(_, e)| number == WAVES && e.hp <= budget);
        let finale = toughest.max_by(|a, b| a.1.hp.total_cmp(&b.1.hp));
        let (index, enemy) = finale.or(affordable.min_by_key(|(index, _)| last_seen[*index])).unwrap_or((0, first));
        last_seen[index] = number;
        wave_of(enemy, budget)
    };
    (1..=WAVES).zip(budgets).map(wave).collect()
}

fn wave_of(enemy: &Enemy, budget: f64) -> Wave {
    let tenths = |value: f64| (value * 10.0).round() / 10.0;
    let count = (budget / enemy.hp).round().clamp(1.0, LARGEST_GROUP);
    let scale = Scale { hp: tenths(budget / enemy.hp / LARGEST_GROUP).clamp(1.0, 1000.0), ..Scale::default() };
    let interval = tenths(12.0 / count).clamp(0.5, 2.0);
    let group = Group { enemy: enemy.id.clone(), count: count as u64, interval, ..Group::default() };
    Wave { bonus: 25, scale, groups: vec![group], ..Wave::default() }
}

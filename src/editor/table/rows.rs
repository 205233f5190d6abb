//! Adding, duplicating, moving and deleting rows. Each operation returns the rows to select afterwards.
//!
//! In the wave table, rows that hold every group of their waves stand for those waves.

use super::{Subject, column::Row, waves};
use crate::editor::{ids, upgrades};
use crate::level::{Ability, Enemy, Group, Level, Place, Stat, Tower, Upgrade, Wave, limits};
use std::ops::Range;

/// Adds a last row. In the wave table that is a new wave, or with `joins` a group of the last one.
pub fn append(level: &mut Level, subject: Subject, joins: bool) -> Result<Place, String> {
    let preset = &level.preset;
    let (place, count, limit) = match subject {
        Subject::Towers => (Place::Tower(preset.towers.len()), preset.towers.len(), limits::TOWERS),
        Subject::Abilities => (Place::Ability(preset.abilities.len()), preset.abilities.len(), limits::ABILITIES),
        Subject::Enemies | Subject::Kills(_) => {
            (Place::Enemy(preset.enemies.len()), preset.enemies.len(), limits::ENEMIES)
        }
        Subject::Upgrades(tower) => {
            let upgrade = preset.towers.get(tower).ok_or("there is no tower to upgrade")?.upgrades.len();
            (Place::Upgrade { tower, upgrade }, upgrade, limits::UPGRADES)
        }
        Subject::Waves => (Place::Wave(level.waves.len()), level.waves.len(), limits::WAVES as usize),
    };
    if count >= limit {
        return Err(format!("the limit is {limit} such rows"));
    }
    let id = ids::fresh(level, place, subject.noun());
    let preset = &mut level.preset;
    match place {
        Place::Tower(_) => {
            let stats = [(Stat::Damage, 10.0), (Stat::Range, 3.0), (Stat::FireRate, 1.0)].into();
            preset.towers.push(Tower { id, cost: 100, stats, ..Tower::default() });
        }
        Place::Ability(_) => preset.abilities.push(Ability { id, radius: 2.0, damage: 50.0, ..Ability::default() }),
        Place::Enemy(_) => preset.enemies.push(Enemy { id, hp: 40.0, speed: 1.5, bounty: 5.0, ..Enemy::default() }),
        Place::Upgrade { tower, .. } => return Ok(upgrades::add(level, tower, None)),
        _ if joins && count > 0 => return Ok(add_group(level, count - 1)),
        _ => {
            level.waves.push(Wave::default());
            return Ok(add_group(level, count));
        }
    }
    Ok(place)
}

/// The new group starts when the wave's last one is over.
pub fn add_group(level: &mut Level, wave: usize) -> Place {
    let enemy = level.preset.enemies.first().map(|enemy| enemy.id.clone()).unwrap_or_default();
    let groups = &mut level.waves[wave].groups;
    let delay = groups.last().map_or(0.0, |last| (last.delay + last.count as f64 * last.interval).round());
    groups.push(Group { enemy, count: 10, delay: limits::Bounds::SECONDS.clamp(delay), ..Group::default() });
    Place::Group { wave, group: groups.len() - 1 }
}

pub fn wave_of(place: Place) -> Option<usize> {
    if let Place::Wave(wave) | Place::Group { wave, .. } = place { Some(wave) } else { None }
}

/// The waves that these rows cover, if they cover whole waves.
fn whole_waves(level: &Level, rows: &[Place]) -> Option<Range<usize>> {
    let range = wave_of(*rows.first()?)?..wave_of(*rows.last()?)? + 1;
    (range.clone().flat_map(|wave| waves::rows_of(level, wave)).count() == rows.len()).then_some(range)
}

fn rows_of_waves(level: &Level, range: Range<usize>) -> Vec<Place> {
    range.flat_map(|wave| waves::rows_of(level, wave)).collect()
}

/// The place that is `by` rows further down the same list.
fn shifted(place: Place, by: isize) -> Place {
    let shift = |index: usize| index.wrapping_add_signed(by);
    match place {
        Place::Tower(index) => Place::Tower(shift(index)),
        Place::Ability(index) => Place::Ability(shift(index)),
        Place::Enemy(index) => Place::Enemy(shift(index)),
        Place::Upgrade { tower, upgrade } => Place::Upgrade { tower, upgrade: shift(upgrade) },
        Place::Group { wave, group } => Place::Group { wave, group: shift(group) },
        other => other,
    }
}

/// Copies go right below their rows.
pub fn duplicate(level: &mut Level, rows: &[Place]) -> Vec<Place> {
    if let Some(range) = whole_waves(level, rows) {
        level.waves.splice(range.end..range.end, level.waves[range.clone()].to_vec());
        return rows_of_waves(level, range.end..range.end + range.len());
    }
    let mut copies = Vec::new();
    for list in rows.chunk_by(|a, b| wave_of(*a) == wave_of(*b)) {
        for &row in list {
            let id = ids::id_of(level, row).map(|id| ids::fresh(level, row, id)).unwrap_or_default();
            let (preset, name, below) = (&mut level.preset, String::new(), list.len());
            match row {
                Place::Tower(at) => {
                    // The copy keeps the damage type that the id stood for, and so the same enemies resist it.
                    let original = preset.towers[at].clone();
                    let is_resisted = preset.enemies.iter().any(|enemy| enemy.takes.contains_key(&original.id));
                    let implied = original.damage_type.is_empty() && is_resisted;
                    let damage_type = if implied { &original.id } else { &original.damage_type }.clone();
                    preset.towers.insert(at + below, Tower { id, name, damage_type, ..original });
                }
                Place::Ability(at) => {
                    preset.abilities.insert(at + below, Ability { id, name, ..preset.abilities[at].clone() })
                }
                Place::Enemy(at) => preset.enemies.insert(at + below, Enemy { id, name, ..preset.enemies[at].clone() }),
                Place::Upgrade { tower, upgrade } => {
                    let upgrades = &mut preset.towers[tower].upgrades;
                    upgrades.insert(upgrade + below, Upgrade { id, name, ..upgrades[upgrade].clone() });
                }
                Place::Group { wave, group } => {
                    let groups = &mut level.waves[wave].groups;
                    groups.insert(group + below, groups[group].clone());
                }
                _ => continue,
            }
            copies.push(shifted(row, below as isize));
        }
    }
    copies
}

pub fn delete(level: &mut Level, rows: &[Place]) {
    for list in rows.chunk_by(|a, b| wave_of(*a) == wave_of(*b)).rev() {
        if let Some(range) = whole_waves(level, list) {
            level.waves.drain(range);
            continue;
        }
        for &row in list.iter().rev() {
            match row {
                Place::Group { wave, group } => _ = level.waves[wave].groups.remove(group),
                _ => ids::forget(level, row),
            }
        }
    }
}

/// Moves rows one place down or up. Groups at the end of their wave go on into the next.
pub fn shift(level: &mut Level, rows: &[Place], down: bool) -> Vec<Place> {
    fn slide<T>(list: &mut [T], first: usize, count: usize, down: bool) -> bool {
        let range = if down { first..first + count + 1 } else { first.wrapping_sub(1)..first + count };
        list.get_mut(range).map(|part| if down { part.rotate_right(1) } else { part.rotate_left(1) }).is_some()
    }
    let (by, count) = (if down { 1 } else { -1 }, rows.len());
    if let Some(range) = whole_waves(level, rows) {
        let by = if slide(&mut level.waves, range.start, range.len(), down) { by } else { 0 };
        return rows_of_waves(level, range.start.wrapping_add_signed(by)..range.end.wrapping_add_signed(by));
    }
    let preset = &mut level.preset;
    let moved = match *rows {
        [Place::Tower(first), ..] => slide(&mut preset.towers, first, count, down),
        [Place::Ability(first), ..] => slide(&mut preset.abilities, first, count, down),
        [Place::Enemy(first), ..] => slide(&mut preset.enemies, first, count, down),
        [Place::Upgrade { tower, upgrade }, ..] => slide(&mut preset.towers[tower].upgrades, upgrade, count, down),
        [Place::Group { wave, group }, ..] if rows.iter().all(|&row| wave_of(row) == Some(wave)) => {
            let moved = slide(&mut level.waves[wave].groups, group, count, down);
            let next = wave.wrapping_add_signed(by);
            if let (false, Some(neighbour)) = (moved, Wave::at(level, Place::Wave(next))) {
                let at = if down { 0 } else { neighbour.groups.len() };
                let groups: Vec<_> = level.waves[wave].groups.drain(group..group + count).collect();
                level.waves[next].groups.splice(at..at, groups);
                return (at..at + count).map(|group| Place::Group { wave: next, group }).collect();
            }
            moved
        }
        _ => false,
    };
    rows.iter().map(|&row| shifted(row, if moved { by } else { 0 })).collect()
}

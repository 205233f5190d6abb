//! Adding, duplicating, moving and deleting rows. Each operation returns the rows to select afterwards.
//!
//! In the wave table, rows that hold every group of their waves stand for those waves.

use super::{Subject, column::Row, waves};
use crate::editor::{ids, recipes, upgrades};
use crate::level::fields::{Record, Slot};
use crate::level::{Group, Level, Place, Preset, Stat, Upgrade, Wave, limits};
use std::ops::Range;

/// Runs code for the roster's list that holds a place, whatever its type. `$list` finds that list in a preset.
/// Gives `None` for a place outside the roster.
macro_rules! with_list {
    ($place:expr, |$list:ident, $at:ident| $body:expr) => {
        with_list!(@arms $place, $list, $at, $body;
            Place::Tower($at) => towers;
            Place::Upgrade { tower, upgrade: $at } => towers[tower].upgrades;
            Place::Ally($at) => allies;
            Place::AllyUpgrade { ally, upgrade: $at } => allies[ally].upgrades;
            Place::Enemy($at) => enemies;
            Place::Ability($at) => abilities;
            Place::Effect($at) => effects;
            Place::Skill($at) => skills;
        )
    };
    (@arms $place:expr, $list:ident, $at:ident, $body:expr; $($pattern:pat => $table:ident $([$owner:ident].$inner:ident)?;)*) => {
        match $place {
            $($pattern => {
                let $list = $crate::editor::table::rows::finder(move |preset| &mut preset.$table $([$owner].$inner)?);
                Some($body)
            })*
            _ => None,
        }
    };
}
pub(crate) use with_list;

/// Tells the compiler that the list is borrowed from the preset.
pub fn finder<R>(find: impl Fn(&mut Preset) -> &mut Vec<R>) -> impl Fn(&mut Preset) -> &mut Vec<R> {
    find
}

/// Adds a last row, which is the table's first recipe with no name.
/// In the wave table that is a new wave, or with `joins` a group of the last one.
pub fn append(level: &mut Level, subject: Subject, joins: bool) -> Result<Place, String> {
    let count = if subject == Subject::Waves { level.waves.len() } else { subject.rows(level).len() };
    let limit = match subject {
        Subject::Towers => limits::TOWERS,
        Subject::Upgrades(_) | Subject::AllyUpgrades(_) => limits::UPGRADES,
        Subject::Allies => limits::ALLIES,
        Subject::Skills => limits::SKILLS,
        Subject::Effects => limits::EFFECTS,
        Subject::Abilities => limits::ABILITIES,
        Subject::Enemies | Subject::Kills(_) => limits::ENEMIES,
        Subject::Waves => limits::WAVES as usize,
    };
    if count >= limit {
        return Err(format!("the limit is {limit} such rows"));
    }
    match subject {
        Subject::Upgrades(tower) if tower < level.preset.towers.len() => Ok(upgrades::add(level, tower, None)),
        Subject::AllyUpgrades(ally) if ally < level.preset.allies.len() => {
            let place = Place::AllyUpgrade { ally, upgrade: count };
            let (id, rows) = (ids::fresh(level, place, "upgrade"), &mut level.preset.allies[ally].upgrades);
            let (after, kills) = rows.last().map(|last| (last.id.clone(), last.kills)).unwrap_or_default();
            let multiply = [(Stat::Damage, 1.5)].into();
            rows.push(Upgrade { id, after, kills: kills + 10, multiply, ..Upgrade::default() });
            Ok(place)
        }
        Subject::Upgrades(_) | Subject::AllyUpgrades(_) => Err("there is nothing to upgrade".into()),
        Subject::Waves if joins && count > 0 => Ok(add_group(level, count - 1)),
        Subject::Waves => {
            level.waves.push(Wave::default());
            Ok(add_group(level, count))
        }
        _ => {
            let (recipe, mut book) = (subject.rows(recipes::book())[0], recipes::book().preset.clone());
            let id = ids::fresh(level, recipe, subject.noun());
            with_list!(recipe, |list, at| {
                let mut row = list(&mut book).swap_remove(at);
                (row.id, row.name) = (id, String::new());
                list(&mut level.preset).push(row);
            });
            Ok(recipe.with_index(count))
        }
    }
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
    place.with_index(place.index().unwrap_or_default().wrapping_add_signed(by))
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
            let below = list.len();
            // The copy keeps the damage type that the id stood for, and so the same enemies resist it.
            let original = ids::id_of(level, row).filter(|_| row.owner().is_none()).unwrap_or_default().to_owned();
            let is_resisted = level.preset.enemies.iter().any(|enemy| enemy.takes.contains_key(&original));
            with_list!(row, |list, at| {
                let rows = list(&mut level.preset);
                let mut copy = rows[at].clone();
                (copy.id, copy.name) = (id, String::new());
                if let Slot::Text(kind) = copy.get_mut("damage_type")
                    && is_resisted
                    && kind.is_empty()
                {
                    *kind = original;
                }
                rows.insert(at + below, copy);
            });
            if let Place::Group { wave, group } = row {
                let groups = &mut level.waves[wave].groups;
                groups.insert(group + below, groups[group].clone());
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
    let moved = match *rows {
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
        [first, ..] => with_list!(first, |list, at| slide(list(&mut level.preset), at, count, down)) == Some(true),
        [] => false,
    };
    rows.iter().map(|&row| shifted(row, if moved { by } else { 0 })).collect()
}

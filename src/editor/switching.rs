//! Putting another roster in the place of a level's own, so that the level can still be played.

use super::ids;
use crate::level::{Enemy, Level, Place, Preset};

/// The waves get the new enemies that are most like their old ones. Bans, built towers and heroes that the new roster
/// lacks are dropped.
pub fn switch(level: &mut Level, preset: Preset) {
    let stand_in = |id: &str| {
        let old = &level.preset.enemies[level.preset.enemy_index(id).filter(|_| preset.enemy_index(id).is_none())?];
        let likest = preset.enemies.iter().min_by(|a, b| unlikeness(old, a).total_cmp(&unlikeness(old, b)));
        Some(likest?.id.clone())
    };
    let mut waves = level.waves.clone();
    for group in waves.iter_mut().flat_map(|wave| &mut wave.groups) {
        group.enemy = stand_in(&group.enemy).unwrap_or_else(|| group.enemy.clone());
        for (id, weight) in std::mem::take(&mut group.pool) {
            *group.pool.entry(stand_in(&id).unwrap_or(id)).or_default() += weight;
        }
    }
    let new = Level { preset, ..Level::default() };
    let is_lost = |&(place, id): &(Place, &str)| {
        let owner = place.owner().and_then(|owner| Some((owner.kind()?, ids::id_of(level, owner)?)));
        let from = owner.map_or(Some(Place::Level), |(kind, id)| new.place_of(kind, Place::Level, id));
        from.zip(place.kind()).is_none_or(|(from, kind)| new.place_of(kind, from, id).is_none())
    };
    let rows = super::renaming::roster_ids(&level.preset);
    let lost: Vec<_> = rows.into_iter().filter(is_lost).map(|(place, _)| place).collect();
    // The last first, since each removal moves the rows after it.
    lost.into_iter().rev().for_each(|place| ids::forget(level, place));
    (level.preset, level.preset_link, level.waves) = (new.preset, None, waves);
}

/// Flying and hiding decide which towers answer an enemy, so they count for more than any likely gap in hp or speed.
fn unlikeness(old: &Enemy, new: &Enemy) -> f64 {
    const OTHER_SORT: f64 = 10.0;
    let doublings = |a: f64, b: f64| (a / b).log2().abs();
    let sorts = u8::from(old.flying != new.flying) + u8::from(old.hidden != new.hidden);
    // A trick that comes or goes counts as a doubling.
    let tricks = |it: &Enemy| [!it.skills.is_empty(), !it.children.is_empty(), it.heal > 0.0, it.halts];
    let tricks = tricks(old).into_iter().zip(tricks(new)).filter(|(old, new)| old != new).count();
    OTHER_SORT * f64::from(sorts) + tricks as f64 + doublings(old.hp, new.hp) + doublings(old.speed, new.speed)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::level::check;
    use crate::store::builtin;

    #[test]
    fn any_example_can_be_played_with_any_roster() {
        for example in builtin::EXAMPLES {
            let before = builtin::example(example.id).unwrap();
            for roster in builtin::PRESETS {
                let mut level = before.clone();
                switch(&mut level, builtin::preset(roster.id).unwrap());
                assert_eq!(check::errors(&level), [], "{} with {}", example.id, roster.id);
                let counts = |level: &Level| Vec::from_iter(level.waves.iter().map(|wave| wave.groups.len()));
                assert_eq!(counts(&level), counts(&before));
            }
        }
    }

    #[test]
    fn a_flyer_gives_way_to_a_flyer_and_a_walker_to_one_of_about_its_hp() {
        let mut level = crate::editor::starter::level();
        ["flyer", "tank"].iter().zip(&mut level.waves).for_each(|(id, wave)| wave.groups[0].enemy = id.to_string());
        level.banned.push("sniper".into());
        switch(&mut level, builtin::preset("citadel").unwrap());
        let enemies: Vec<_> = level.waves.iter().map(|wave| wave.groups[0].enemy.as_str()).collect();
        assert_eq!((enemies, level.banned.len()), (vec!["gargoyle", "ram", "reaver"], 0));
    }
}

//! Ids, and everything that refers to them.

use crate::level::{Level, Place, check};

pub fn id_of(level: &Level, place: Place) -> Option<&String> {
    let preset = &level.preset;
    Some(match place {
        Place::Route(index) => &level.routes.get(index)?.id,
        Place::Tower(index) => &preset.towers.get(index)?.id,
        Place::Upgrade { tower, upgrade } => &preset.towers.get(tower)?.upgrades.get(upgrade)?.id,
        Place::Enemy(index) => &preset.enemies.get(index)?.id,
        Place::Ability(index) => &preset.abilities.get(index)?.id,
        _ => return None,
    })
}

/// Whether a row among those that `place` must differ from has this id.
fn is_taken(level: &Level, place: Place, id: &str) -> bool {
    let preset = &level.preset;
    match place {
        Place::Route(_) => level.route_index(id),
        Place::Upgrade { tower, .. } => preset.towers[tower].upgrade_index(id),
        Place::Enemy(_) => preset.enemy_index(id),
        _ => preset.tower_index(id).or(preset.ability_index(id)),
    }
    .is_some()
}

/// `wanted`, or that with the first number that makes it free for a row like `place`.
pub fn fresh(level: &Level, place: Place, wanted: &str) -> String {
    let numbered = wanted.rsplit_once('_').filter(|(_, number)| number.parse::<u32>().is_ok());
    let stem = numbered.map_or(wanted, |(stem, _)| stem);
    let mut candidates = std::iter::once(wanted.to_owned()).chain((2..).map(|number| format!("{stem}_{number}")));
    candidates.find(|id| !is_taken(level, place, id)).unwrap_or_default()
}

/// Gives a row another id, and every use of it too.
pub fn rename(level: &mut Level, place: Place, new: &str) -> Result<(), String> {
    let Some(old) = id_of(level, place).filter(|old| *old != new).cloned() else { return Ok(()) };
    check::check_id(new)?;
    if is_taken(level, place, new) {
        return Err(format!("the id `{new}` is taken"));
    }
    let follow = |id: &mut String| {
        if *id == old {
            new.clone_into(id);
        }
    };
    let groups = level.waves.iter_mut().flat_map(|wave| &mut wave.groups);
    match place {
        Place::Route(index) => {
            groups.map(|group| &mut group.route).chain([&mut level.routes[index].id]).for_each(follow);
        }
        Place::Enemy(_) => {
            groups.for_each(|group| follow(&mut group.enemy));
            for enemy in &mut level.preset.enemies {
                enemy.children.iter_mut().map(|child| &mut child.enemy).chain([&mut enemy.id]).for_each(follow);
            }
        }
        Place::Upgrade { tower, .. } => {
            let tower = &mut level.preset.towers[tower];
            for upgrade in &mut tower.upgrades {
                upgrade.excludes.iter_mut().chain([&mut upgrade.id, &mut upgrade.after]).for_each(follow);
            }
            let ban = format!("{}.{old}", tower.id);
            level.banned.iter_mut().filter(|it| **it == ban).for_each(|it| *it = format!("{}.{new}", tower.id));
        }
        _ => rename_weapon(level, &old, new),
    }
    Ok(())
}

/// A tower's or ability's id is also its damage type, unless it names another.
fn rename_weapon(level: &mut Level, old: &str, new: &str) {
    level.targets.needed.iter_mut().filter(|id| *id == old).for_each(|id| new.clone_into(id));
    for ban in &mut level.banned {
        if let Some(rest) = ban.strip_prefix(old).filter(|rest| rest.is_empty() || rest.starts_with('.')) {
            *ban = format!("{new}{rest}");
        }
    }
    let preset = &mut level.preset;
    let new_is_a_type = preset.damage_types().contains(new);
    let towers = preset.towers.iter_mut().map(|tower| (&mut tower.id, &mut tower.damage_type));
    let mut weapons = towers.chain(preset.abilities.iter_mut().map(|it| (&mut it.id, &mut it.damage_type)));
    let Some((id, damage_type)) = weapons.find(|(id, _)| *id == old) else { return };
    new.clone_into(id);
    if !damage_type.is_empty() {
        return;
    }
    if new_is_a_type {
        // Taking the new id as its type would merge two types, and change how the game plays.
        return old.clone_into(damage_type);
    }
    let towers = preset.towers.iter_mut().flat_map(|tower| {
        tower.upgrades.iter_mut().map(|upgrade| &mut upgrade.damage_type).chain([&mut tower.damage_type])
    });
    let types = towers.chain(preset.abilities.iter_mut().map(|ability| &mut ability.damage_type));
    types.filter(|name| *name == old).for_each(|name| new.clone_into(name));
    for enemy in &mut preset.enemies {
        if let Some(factor) = enemy.takes.remove(old) {
            enemy.takes.insert(new.to_owned(), factor);
        }
    }
}

/// A phrase for each place that refers to this row, with what [`forget`] does about it.
pub fn uses(level: &Level, place: Place) -> Vec<String> {
    let Some(id) = id_of(level, place) else { return Vec::new() };
    let in_waves = |names: &dyn Fn(&crate::level::Group) -> bool, outcome: &str| {
        let rows = level.waves.iter().zip(1..).filter(|(wave, _)| wave.groups.iter().any(names));
        let rows: Vec<_> = rows.map(|(_, number): (_, usize)| number.to_string()).collect();
        let more = if rows.len() > 12 { format!(" and {} more", rows.len() - 12) } else { String::new() };
        let noun = if rows.len() == 1 { "wave" } else { "waves" };
        (!rows.is_empty())
            .then(|| format!("`{id}` is in {noun} {}{more}: {outcome}", rows[..rows.len().min(12)].join(", ")))
    };
    let enemies = level.preset.enemies.iter();
    match place {
        Place::Route(_) => {
            in_waves(&|group| group.route == *id, "those groups will take any route").into_iter().collect()
        }
        Place::Enemy(_) => {
            let parents = enemies.filter(|enemy| enemy.children.iter().any(|child| child.enemy == *id));
            let parents = parents.map(|enemy| format!("`{}` splits into `{id}`: it will no longer", enemy.id));
            in_waves(&|group| group.enemy == *id, "those groups will be deleted").into_iter().chain(parents).collect()
        }
        Place::Upgrade { tower, .. } => {
            let later = level.preset.towers[tower].upgrades.iter().filter(|upgrade| upgrade.after == *id);
            later.map(|upgrade| format!("`{}` comes after `{id}`: it will take its place", upgrade.id)).collect()
        }
        _ => {
            let resisting = enemies.filter(|enemy| enemy.takes.contains_key(id));
            let needed =
                level.targets.needed.contains(id).then(|| format!("`{id}` is a needed tower among the targets"));
            resisting.map(|enemy| format!("`{}` has a factor for `{id}` damage", enemy.id)).chain(needed).collect()
        }
    }
}

/// Removes a row and every reference to it. Waves and groups have no id, and are left alone.
pub fn forget(level: &mut Level, place: Place) {
    let Some(id) = id_of(level, place).cloned() else { return };
    let preset = &mut level.preset;
    match place {
        Place::Route(index) => {
            level.routes.remove(index);
            let groups = level.waves.iter_mut().flat_map(|wave| &mut wave.groups);
            groups.filter(|group| group.route == id).for_each(|group| group.route.clear());
        }
        Place::Enemy(index) => {
            preset.enemies.remove(index);
            preset.enemies.iter_mut().for_each(|enemy| enemy.children.retain(|child| child.enemy != id));
            level.waves.iter_mut().for_each(|wave| wave.groups.retain(|group| group.enemy != id));
        }
        Place::Upgrade { tower, upgrade } => {
            let tower = &mut preset.towers[tower];
            let parent = tower.upgrades.remove(upgrade).after;
            for other in &mut tower.upgrades {
                other.excludes.retain(|excluded| *excluded != id);
                if other.after == id {
                    other.after.clone_from(&parent);
                }
            }
            level.banned.retain(|ban| ban.split_once('.') != Some((&tower.id, &id)));
        }
        _ => {
            level.targets.needed.retain(|needed| *needed != id);
            preset.towers.retain(|tower| tower.id != id);
            preset.abilities.retain(|ability| ability.id != id);
            level.banned.retain(|ban| ban.split('.').next() != Some(&id));
            if !preset.damage_types().contains(&id) {
                preset.enemies.iter_mut().for_each(|enemy| _ = enemy.takes.remove(&id));
            }
        }
    }
}

pub fn set_banned(level: &mut Level, id: &str, banned: bool) {
    level.banned.retain(|ban| ban != id);
    level.banned.extend(banned.then(|| id.to_owned()));
}

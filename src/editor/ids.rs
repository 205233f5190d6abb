//! Ids, and everything that refers to them.

use super::table::rows::with_list;
use crate::level::fields::{self, Field, Record, RowKind, Slot, Text, Value};
use crate::level::{Effect, Group, Level, Place, check};

pub fn id_of(level: &Level, place: Place) -> Option<&str> {
    place.kind().and(place.record(level)).map(|row| row.text("id"))
}

/// A row's name, or else its id.
pub fn label_of(level: &Level, place: Place) -> Option<&str> {
    place.record(level).map(|row| row.text("name")).filter(|name| !name.is_empty()).or(id_of(level, place))
}

/// Whether a row among those that `place` must differ from has this id.
fn is_taken(level: &Level, place: Place, id: &str) -> bool {
    let has = |kind| level.ids(kind, place).contains(&id);
    match place.kind() {
        Some(RowKind::Effect) => has(RowKind::Effect) || Effect::BUILT_IN.contains(&id),
        Some(RowKind::Tower | RowKind::Ally | RowKind::Ability) | None => {
            [RowKind::Tower, RowKind::Ally, RowKind::Ability].into_iter().any(has)
        }
        Some(kind) => has(kind),
    }
}

/// `wanted`, or that with the first number that makes it free for a row like `place`.
pub fn fresh(level: &Level, place: Place, wanted: &str) -> String {
    let numbered = wanted.rsplit_once('_').filter(|(_, number)| number.parse::<u32>().is_ok());
    let stem = numbered.map_or(wanted, |(stem, _)| stem);
    let mut candidates = std::iter::once(wanted.to_owned()).chain((2..).map(|number| format!("{stem}_{number}")));
    candidates.find(|id| !is_taken(level, place, id)).unwrap_or_default()
}

/// Tells whether a field at some place can name the row at `place`.
fn links_to(level: &Level, place: Place) -> impl Fn(Place, &Field) -> bool + use<> {
    let built: Vec<_> = (0..level.built.len()).map(|index| level.upgrade_owner(Place::Built(index))).collect();
    move |from, field| {
        let owner = if let Place::Built(index) = from { built.get(index).copied().flatten() } else { from.owner() };
        let kind = field.words().and_then(Text::names).filter(|&kind| Some(kind) == place.kind());
        kind.is_some_and(|kind| kind != RowKind::Upgrade || owner == place.owner())
    }
}

/// Puts `new` for `old` in each field that `applies` takes. With none, takes `old` out.
fn replace_word(level: &mut Level, applies: &dyn Fn(Place, &Field) -> bool, old: &str, new: Option<&str>) {
    fields::walk_mut(level, Place::Level, &mut |place, field, slot| match slot {
        _ if !applies(place, field) => {}
        Slot::Text(text) if text == old => new.unwrap_or_default().clone_into(text),
        Slot::Texts(texts) => texts.retain_mut(|text| text != old || new.map(|new| new.clone_into(text)).is_some()),
        Slot::Map(map) => {
            if let Some(number) = map.number(old) {
                map.put(old, None);
                new.into_iter().for_each(|new| map.put(new, Some(number)));
            }
        }
        _ => {}
    });
}

fn is_damage_type(_: Place, field: &Field) -> bool {
    field.words() == Some(Text::DamageType)
}

/// Whether the row's id is also its damage type, since it names no other.
fn implies_damage_type(level: &Level, place: Place) -> bool {
    place.owner().is_none() && place.record(level).is_some_and(|row| matches!(row.get("damage_type"), Value::Text("")))
}

/// How a ban names the row, if one can.
pub fn ban_of(level: &Level, place: Place) -> Option<String> {
    let id = id_of(level, place)?;
    match (place, place.owner()) {
        (_, Some(owner)) => Some(format!("{}.{id}", id_of(level, owner)?)),
        (Place::Tower(_) | Place::Ally(_) | Place::Ability(_), _) => Some(id.to_owned()),
        _ => None,
    }
}

/// The rest of a ban of the row that is named so, or of one of its upgrades.
fn after_name<'a>(ban: &'a str, name: &str) -> Option<&'a str> {
    ban.strip_prefix(name).filter(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn set_text(level: &mut Level, place: Place, field: &str, new: &str) {
    if let Some(Slot::Text(text)) = place.record_mut(level).map(|row| row.get_mut(field)) {
        new.clone_into(text);
    }
}

/// Gives a row another id, and every use of it too.
pub fn rename(level: &mut Level, place: Place, new: &str) -> Result<(), String> {
    let Some(old) = id_of(level, place).filter(|old| *old != new).map(str::to_owned) else { return Ok(()) };
    check::check_id(new)?;
    if is_taken(level, place, new) {
        return Err(format!("the id `{new}` is taken"));
    }
    if implies_damage_type(level, place) {
        rename_damage_type(level, place, &old, new);
    }
    let (old_ban, links) = (ban_of(level, place), links_to(level, place));
    replace_word(level, &links, &old, Some(new));
    set_text(level, place, "id", new);
    if let Some((old_ban, new_ban)) = old_ban.zip(ban_of(level, place)) {
        for ban in level.banned.iter_mut().chain(&mut level.targets.needed) {
            if let Some(rest) = after_name(ban, &old_ban) {
                *ban = format!("{new_ban}{rest}");
            }
        }
    }
    Ok(())
}

fn rename_damage_type(level: &mut Level, place: Place, old: &str, new: &str) {
    // A skill may have the id, and so the type, of a tower, ally or ability.
    let mut implied = 0;
    fields::walk(&level.preset, Place::Preset, &mut |visit| {
        let implies = visit.field.name == "id" && implies_damage_type(level, visit.place);
        implied += usize::from(implies && visit.record.text("id") == old);
    });
    if implied > 1 || level.preset.damage_types().contains(new) {
        // Taking the new id as its type would split a type or merge two, and change how the game plays.
        set_text(level, place, "damage_type", old);
    } else {
        replace_word(level, &is_damage_type, old, Some(new));
    }
}

/// Whether nothing would be left to come in a group without this enemy.
fn needs(group: &Group, enemy: &str) -> bool {
    let mut kinds = group.shares().peekable();
    kinds.peek().is_some() && kinds.all(|(id, _)| id == enemy)
}

/// A phrase for each place that refers to this row, with what [`forget`] does about it.
pub fn uses(level: &Level, place: Place) -> Vec<String> {
    let Some(id) = id_of(level, place) else { return Vec::new() };
    let in_waves = |names: &dyn Fn(&Group) -> bool, outcome: &str| {
        let rows = level.waves.iter().zip(1..).filter(|(wave, _)| wave.groups.iter().any(names));
        let rows: Vec<_> = rows.map(|(_, number): (_, usize)| number.to_string()).collect();
        let more = if rows.len() > 12 { format!(" and {} more", rows.len() - 12) } else { String::new() };
        let noun = if rows.len() == 1 { "wave" } else { "waves" };
        (!rows.is_empty())
            .then(|| format!("`{id}` is in {noun} {}{more}: {outcome}", rows[..rows.len().min(12)].join(", ")))
    };
    let mut phrases = Vec::new();
    match place {
        Place::Route(_) => phrases.extend(in_waves(&|group| group.route == id, "those groups will take any route")),
        Place::Enemy(_) => {
            phrases.extend(in_waves(&|group| needs(group, id), "those groups will be deleted"));
            let is_pooled = |group: &Group| group.pool.contains_key(id) && !needs(group, id);
            phrases.extend(in_waves(&is_pooled, "those pools will draw the others"));
        }
        _ => {}
    }
    let (links, is_a_type) = (links_to(level, place), implies_damage_type(level, place));
    fields::walk(level, Place::Level, &mut |visit| {
        let is_resisted = is_a_type && visit.field.name == "takes";
        if !(is_resisted || links(visit.place, visit.field)) || !visit.value.words().contains(&id) {
            return;
        }
        let user = id_of(level, visit.place).unwrap_or_default();
        phrases.push(match (visit.place, visit.field.name) {
            (Place::Group { .. }, _) | (_, "excludes") => return,
            (Place::Built(_), "tower") => format!("`{id}` stands on the map from the start: it will be taken away"),
            (Place::Built(_), _) => format!("a tower that stands from the start has `{id}`: it will no longer"),
            (Place::Hero(_), _) => format!("`{id}` is a hero of this level: it will be taken away"),
            (Place::Enemy(_), "enemy") => format!("`{user}` splits into `{id}`: it will no longer"),
            (Place::Skill(_), "enemy") => format!("`{user}` spawns `{id}`: it will no longer"),
            (_, "after") => format!("`{user}` comes after `{id}`: it will take its place"),
            (_, "takes") => format!("`{user}` has a factor for `{id}` damage"),
            (_, field) => format!("`{user}` has `{id}` in its `{field}`: it will no longer"),
        });
    });
    if matches!(place, Place::Tower(_)) && level.targets.needed.iter().any(|needed| needed == id) {
        phrases.push(format!("`{id}` is a needed tower among the targets"));
    }
    phrases.dedup();
    phrases
}

/// Removes a row and every reference to it. Waves and groups have no id, and are left alone.
pub fn forget(level: &mut Level, place: Place) {
    let (Some(row), Some(kind)) = (place.record(level), place.kind()) else { return };
    let (id, parent) = (row.text("id").to_owned(), row.text("after").to_owned());
    let deals_damage = place.owner().is_none() && row.record_type().field("damage_type").is_some();
    if let Some(name) = ban_of(level, place) {
        level.banned.retain(|ban| after_name(ban, &name).is_none());
        level.targets.needed.retain(|needed| *needed != name);
    }
    if kind == RowKind::Enemy {
        level.waves.iter_mut().for_each(|wave| wave.groups.retain(|group| !needs(group, &id)));
    }
    // A child, a hero or a built tower is nothing without the row that it names.
    let can_stay = |row: &dyn Record| {
        let needs = |field: &Field| field.is_required && field.words() == Some(Text::Link(kind));
        !row.record_type().fields.iter().any(|field| needs(field) && row.text(field.name) == id)
    };
    fields::walk_mut(level, Place::Level, &mut |_, _, slot| {
        if let Slot::Rows(rows) = slot {
            rows.keep(&can_stay);
        }
    });
    let links = links_to(level, place);
    replace_word(level, &|from, field| field.name == "after" && links(from, field), &id, Some(&parent));
    replace_word(level, &links, &id, None);
    remove_row(level, place);
    if deals_damage && !level.preset.damage_types().contains(&id) {
        replace_word(level, &is_damage_type, &id, None);
    }
}

fn remove_row(level: &mut Level, place: Place) {
    match place {
        Place::Route(index) => _ = level.routes.remove(index),
        _ => _ = with_list!(place, |list, at| _ = list(&mut level.preset).remove(at)),
    }
}

/// The rows of the roster, and the heroes, that name this row.
pub fn users(level: &Level, place: Place) -> Vec<Place> {
    let (Some(id), links, mut users) = (id_of(level, place), links_to(level, place), Vec::new()) else {
        return Vec::new();
    };
    let mut visit = |visit: &fields::Visit| {
        if links(visit.place, visit.field) && visit.value.words().contains(&id) {
            users.push(visit.place);
        }
    };
    fields::walk(&level.preset, Place::Preset, &mut visit);
    level.heroes.iter().enumerate().for_each(|(index, hero)| fields::walk(hero, Place::Hero(index), &mut visit));
    users.dedup();
    users
}

pub fn set_banned(level: &mut Level, id: &str, banned: bool) {
    level.banned.retain(|ban| ban != id);
    level.banned.extend(banned.then(|| id.to_owned()));
}

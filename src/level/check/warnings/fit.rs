//! Which fields are worth offering for a row as it now is.

use super::ignored::{Row, User, has_waypoints, owners};
use super::roster::PAIRS;
use crate::level::fields::{Record, Topic};
use crate::level::{Level, Place, Stat, Tower};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    /// A value would do nothing.
    Ignored,
    Possible,
    /// It goes with something that the row has, as `pierce` does with a straight flight.
    Invited,
}

/// A field's name, and the stat if it is an entry of a map of stats.
pub type FieldKey = (&'static str, Option<Stat>);

/// The fit of each of these fields.
pub fn fits(level: &Level, place: Place, fields: &[FieldKey]) -> Vec<Fit> {
    let (preset, Some(record)) = (&level.preset, place.record(level)) else { return vec![Fit::Possible; fields.len()] };
    let armed = match place.owner().unwrap_or(place) {
        Place::Tower(at) => Some((User::Tower, preset.towers[at].clone())),
        Place::Ally(at) => Some((User::Ally, preset.allies[at].as_tower())),
        Place::Enemy(at) => {
            let enemy = &preset.enemies[at];
            Some((User::Enemy(enemy), Tower { stats: enemy.stats.clone(), ..Tower::default() }))
        }
        Place::Skill(at) => {
            let skill = &preset.skills[at];
            Some((User::Skill(skill, owners(preset)(skill)), Tower { stats: skill.stats.clone(), ..skill.as_tower() }))
        }
        _ => None,
    };
    let Some((user, attack)) = armed else {
        return fields.iter().map(|(name, _)| companion(record, name).unwrap_or(Fit::Possible)).collect();
    };
    let stats = [Stat::Damage, Stat::Range, Stat::FireRate, Stat::Splash].map(|stat| (stat, 1.0)).into();
    let gun = Tower { stats, ..Tower::default() };
    let [row, plain] = [&attack, &gun].map(|attack| Row::new(user, attack, has_waypoints(level)));
    let upgrade = (record as &dyn std::any::Any).downcast_ref();
    let fit = |&(name, stat): &FieldKey| match (stat, upgrade) {
        (Some(stat), _) if !takes(&row, stat) || (name == "multiply" && !row.has(stat)) => Fit::Ignored,
        (Some(Stat::Heal), None) => Fit::Invited,
        (Some(Stat::Damage | Stat::Range | Stat::FireRate), None)
            if row.has(Stat::Damage) || row.has(Stat::FireRate) =>
        {
            Fit::Invited
        }
        (Some(stat), None) if !takes(&plain, stat) => Fit::Invited,
        (Some(_), _) => Fit::Possible,
        (None, Some(upgrade)) if row.upgrade_field(name, upgrade).is_some() && !leads(name, user) => Fit::Ignored,
        (None, None) if row.field(name, record).is_some() && !leads(name, user) => Fit::Ignored,
        (None, _) => companion(record, name).unwrap_or(Fit::Possible),
    };
    fields.iter().map(fit).collect()
}

/// Of two fields that need each other, one must be on offer first.
fn leads(name: &str, user: User) -> bool {
    matches!((name, user), ("ally" | "aura", User::Tower) | ("faces", User::Tower | User::Ally))
}

fn takes(row: &Row, stat: Stat) -> bool {
    let is_basic = matches!(stat, Stat::Damage | Stat::Range | Stat::FireRate | Stat::Hp);
    let is_of_attack = matches!(stat.topic(), Topic::Attack | Topic::Flight | Topic::Area | Topic::Effects);
    let leader = PAIRS.iter().find(|pair| pair.1 == stat).map(|pair| pair.0);
    match leader {
        _ if row.misplaced(stat).is_some() => false,
        _ if is_basic => true,
        _ if is_of_attack && row.fires().is_some() => false,
        Some(leader) => row.has(leader),
        None if stat == Stat::ChainDecay => row.has(Stat::Chain),
        None if stat == Stat::RallyRange => row.has_ally(),
        None => PAIRS.iter().any(|pair| pair.0 == stat) || row.stat_with_others(stat).is_none(),
    }
}

/// For a plain field that means nothing without another.
fn companion(record: &dyn Record, name: &str) -> Option<Fit> {
    let pairs = [("slow", "slow_time"), ("ally", "troops"), ("heal", "heal_range"), ("pool", "draw_once")];
    let (leader, _) = pairs.into_iter().find(|pair| pair.1 == name)?;
    Some(if record.is_default(leader) { Fit::Ignored } else { Fit::Invited })
}

//! What can be played, but is probably not what the designer meant.

mod fights;
pub mod fit;
mod ignored;
mod map;
mod roster;
#[cfg(test)]
mod tests;

use super::Findings;
use crate::level::{Level, Place, did_you_mean};
use std::collections::HashSet;

pub(super) fn find(level: &Level, findings: &mut Findings) {
    map::find(level, findings);
    level.stray_targets().into_iter().for_each(|(path, cause)| findings.add(Place::Level, path, cause));
    shop(level, findings);
    roster::find(level, findings);
    ignored::find(level, findings);
    fights::find(level, findings);
    waves(level, findings);
}

fn waves(level: &Level, findings: &mut Findings) {
    for (index, wave) in level.waves.iter().enumerate() {
        if wave.repeat > 0 && wave.bonus == 0 && wave.groups.iter().all(|group| group.count == 0) {
            findings.add(
                Place::Wave(index),
                format!("waves.{}", index + 1),
                "the wave has no enemies and pays no bonus",
            );
        }
        for (group, _) in wave.groups.iter().enumerate().filter(|(_, group)| group.draw_once && group.pool.is_empty()) {
            let path = format!("waves.{}.groups.{}.draw_once", index + 1, group + 1);
            findings.add(Place::Group { wave: index, group }, path, "`draw_once` is ignored without a `pool`");
        }
    }
}

fn shop(level: &Level, findings: &mut Findings) {
    let bannable = level.preset.bannable_ids();
    let known: HashSet<_> = bannable.iter().collect();
    for ban in level.banned.iter().filter(|ban| !known.contains(ban)).take(20) {
        let hint = did_you_mean(ban, &bannable);
        findings.add(Place::Level, "banned", format!("`{ban}` is no tower, ability or upgrade{hint}"));
    }
    let offered = level.preset.towers.iter().filter(|tower| !level.is_banned(&tower.id));
    let (gold, first_countdown) = (level.economy.gold, level.waves.first().map_or(0.0, |wave| wave.countdown));
    match offered.min_by_key(|tower| tower.cost) {
        // A level may be played with what it starts with.
        _ if !(level.built.is_empty() && level.heroes.is_empty()) => {}
        None => findings.add(Place::Level, "towers", "the level offers no tower"),
        Some(cheapest) if cheapest.cost as f64 > gold as f64 + level.economy.income * first_countdown => {
            let (id, cost) = (&cheapest.id, cheapest.cost);
            let message =
                format!("no tower is affordable at the start: the cheapest, `{id}`, costs {cost} of {gold} gold");
            findings.add(Place::Level, "economy.gold", message);
        }
        Some(_) => {}
    }
}

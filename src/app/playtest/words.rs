//! A game's facts as a player reads them.

use crate::level::{Ability, Action, Enemy, Level, Loadout, Preset, Scale, Stat, TICK_RATE};
use crate::sim::{Condition, Refusal};
use crate::ui::numbers::{brief, grouped};
use crate::ui::words::capitalized;

/// `4:07`, or `1:04:07`.
pub fn clock_time(ticks: u64) -> String {
    let seconds = ticks / u64::from(TICK_RATE);
    match seconds / 3600 {
        0 => format!("{}:{:02}", seconds / 60, seconds % 60),
        hours => format!("{hours}:{:02}:{:02}", seconds / 60 % 60, seconds % 60),
    }
}

/// Whole seconds, rounded up so that a countdown ends as it reaches 0.
pub fn seconds_left(ticks: u64) -> String {
    format!("{} s", ticks.div_ceil(TICK_RATE.into()))
}

/// Exact while it is short.
pub fn amount(value: u64) -> String {
    if value < 1_000_000 { grouped(value) } else { brief(value as f64) }
}

pub fn refusal(refusal: Refusal, gold: u64) -> String {
    match refusal {
        Refusal::GoldShort { cost } => format!("You need {} more gold", amount(cost.saturating_sub(gold))),
        _ => capitalized(&refusal.to_string()),
    }
}

fn stat_name(stat: Stat) -> String {
    stat.name().replace('_', " ")
}

pub fn stat_value(stat: Stat, value: f64) -> String {
    if stat.bounds().max == 1.0
        || matches!(stat, Stat::CritBonus | Stat::Ramp | Stat::RampMax | Stat::BoostDamage | Stat::BoostRate)
    {
        percent(value)
    } else {
        brief(value)
    }
}

fn percent(share: f64) -> String {
    format!("{}%", brief(share * 100.0))
}

/// `40 / 65`.
pub fn health(condition: &Condition) -> String {
    format!("{} / {}", brief(condition.hp.ceil()), brief(condition.full_hp.ceil()))
}

/// A body's name, with its health and the effects that it is under.
pub fn body(name: &str, condition: &Condition, preset: &Preset) -> String {
    let health = if condition.full_hp > 0.0 { format!("  {}", health(condition)) } else { String::new() };
    let effects = condition.effects.iter().map(|effect| format!("  ·  {}", preset.effects[effect].label()));
    format!("{name}{health}{}", effects.collect::<String>())
}

fn effect_name<'a>(id: &'a str, preset: &'a Preset) -> &'a str {
    preset.effect_index(id).map_or(id, |index| preset.effects[index].label())
}

fn skill_name<'a>(id: &'a str, preset: &'a Preset) -> &'a str {
    preset.skill_index(id).map_or(id, |index| preset.skills[index].label())
}

fn ally_name<'a>(id: &'a str, preset: &'a Preset) -> &'a str {
    preset.ally_index(id).map_or(id, |index| preset.allies[index].label())
}

/// The effects, auras and skills that it has.
fn powers(loadout: &Loadout, preset: &Preset) -> Vec<String> {
    let inflicts = loadout.inflicts.iter().filter(|(_, chance)| **chance > 0.0).map(|(id, &chance)| match chance {
        1.0.. => format!("inflicts {}", effect_name(id, preset)),
        _ => format!("inflicts {} {}", effect_name(id, preset), percent(chance)),
    });
    let auras = loadout.aura.iter().map(|id| format!("grants {}", effect_name(id, preset)));
    inflicts.chain(auras).chain(loadout.skills.iter().map(|id| format!("uses {}", skill_name(id, preset)))).collect()
}

/// What its stats do not say, where that is not the usual.
pub fn traits(loadout: &Loadout, preset: &Preset) -> Vec<String> {
    let Loadout { hits, detects, .. } = *loadout;
    let notes = [(!hits.air, "ground only"), (!hits.ground, "air only"), (detects, "sees hidden")];
    notes.into_iter().filter(|note| note.0).map(|note| note.1.to_owned()).chain(powers(loadout, preset)).collect()
}

/// What an upgrade changes.
pub fn gains(before: &Loadout, after: &Loadout, preset: &Preset) -> String {
    let changed = Stat::ALL.into_iter().filter(|&stat| before.stats[stat] != after.stats[stat]);
    let numbers = changed.map(|stat| {
        let (name, new) = (stat_name(stat), stat_value(stat, after.stats[stat]));
        match before.stats[stat] {
            0.0 => format!("{name}\u{a0}{new}"),
            old => format!("{name}\u{a0}{}\u{a0}→\u{a0}{new}", stat_value(stat, old)),
        }
    });
    let others = [
        (after.hits.air != before.hits.air, "hits flyers".to_owned()),
        (after.hits.ground != before.hits.ground, "hits walkers".to_owned()),
        (after.detects != before.detects, "sees hidden".to_owned()),
        (after.damage_type != before.damage_type, format!("deals {}", after.damage_type)),
        (after.flight != before.flight, format!("{:?} shots", after.flight).to_lowercase()),
        (after.ally != before.ally, format!("troops become {}", ally_name(&after.ally, preset))),
    ];
    let had = powers(before, preset);
    let gained = powers(after, preset).into_iter().map(|power| (!had.contains(&power), power));
    let lost = before.skills.difference(&after.skills).map(|id| (true, format!("loses {}", skill_name(id, preset))));
    let others = others.into_iter().chain(gained).chain(lost);
    let all = numbers.collect::<Vec<_>>().into_iter().chain(others.filter(|it| it.0).map(|it| it.1));
    let all = all.collect::<Vec<_>>().join(", ");
    if all.is_empty() { "Changes nothing".into() } else { capitalized(&all) }
}

pub fn ability(row: &Ability, preset: &Preset) -> String {
    let effects = row.inflicts.keys().map(|id| effect_name(id, preset)).collect::<Vec<_>>().join(" and ");
    let area = if row.whole_map { "everywhere".into() } else { format!("within {} tiles", brief(row.radius)) };
    let parts = [
        (row.damage > 0.0, format!("Deals {} damage {area}.", brief(row.damage))),
        (row.slow > 0.0, format!("Slows by {} for {} s {area}.", percent(row.slow), brief(row.slow_time))),
        (!effects.is_empty(), format!("Inflicts {effects} {area}.")),
        (row.troops > 0 && !row.ally.is_empty(), format!("Brings {} × {}.", row.troops, ally_name(&row.ally, preset))),
        (row.gold > 0, format!("Pays {} gold.", amount(row.gold))),
        (row.cost > 0, format!("Costs {} gold.", amount(row.cost))),
        (true, format!("Ready again after {} s.", brief(row.cooldown))),
    ];
    joined(parts, " ")
}

pub fn enemy(row: &Enemy, scale: &Scale, level: &Level) -> String {
    let name_of = |id| level.preset.enemy_index(id).map_or(id, |index| level.preset.enemies[index].label());
    let children = row.children.iter().map(|child| format!("{} × {}", child.count, name_of(&child.enemy)));
    let takes = row.takes.iter().chain(&row.takes_effects).map(|(kind, &factor)| match factor {
        0.0 => format!("immune to {kind}"),
        _ => format!("takes {} from {kind}", percent(factor)),
    });
    let attack = Loadout { skills: row.skills.iter().cloned().collect(), ..row.loadout() };
    let [damage, rate, range] = [Stat::Damage, Stat::FireRate, Stat::Range].map(|stat| attack.stats[stat]);
    let reach = if range > 0.0 { format!(" from {} tiles", brief(range)) } else { String::new() };
    let parts = [
        (true, format!("{} hp", brief(scale.hp_of(row)))),
        (true, format!("{} tiles/s", brief(scale.speed_of(row)))),
        (row.armor > 0.0, format!("{} armor", brief(row.armor * scale.armor))),
        (rate > 0.0, format!("strikes for {}{reach}", brief(damage * scale.damage))),
        (row.evasion > 0.0, format!("evades {}", percent(row.evasion))),
        (row.flying, "flies".into()),
        (row.hidden, "hidden".into()),
        (row.regen > 0.0, format!("regains {} hp/s", brief(row.regen))),
        (row.heal > 0.0, format!("heals others {} hp/s", brief(row.heal))),
        (!row.children.is_empty(), format!("splits into {}", children.collect::<Vec<_>>().join(" and "))),
        (row.lives > 1, format!("costs {} lives", amount(row.lives))),
        (row.siege > 0.0, format!("besieges the goal, and strikes it every {} s", brief(row.siege))),
    ];
    joined(
        parts.into_iter().chain(powers(&attack, &level.preset).into_iter().chain(takes).map(|text| (true, text))),
        ", ",
    )
}

pub fn action(action: &Action) -> String {
    match action {
        Action::Build { tower, at } => format!("Build {tower} at {at}"),
        Action::Upgrade { at, upgrade } => format!("Buy {upgrade} at {at}"),
        Action::Sell { at } => format!("Sell the tower at {at}"),
        Action::Target { at, mode } => format!("Target {mode:?} at {at}"),
        Action::Use { ability, .. } => format!("Use {ability}"),
        Action::Repair { at } => format!("Repair the tower at {at}"),
        Action::Rally { at, to } => format!("Rally the troops of {at} to {to}"),
        Action::Move { hero, to } => format!("Send {hero} to {to}"),
        Action::CallWave => "Call the wave".into(),
    }
}

fn joined(parts: impl IntoIterator<Item = (bool, String)>, between: &str) -> String {
    parts.into_iter().filter_map(|(applies, text)| applies.then_some(text)).collect::<Vec<_>>().join(between)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::level::UpgradeSet;

    #[test]
    fn an_upgrade_lists_each_thing_that_it_changes() {
        let mut archer = crate::app::tests::small_level().preset.towers.remove(0);
        archer.upgrades[0].add.insert(Stat::Slow, 0.25);
        archer.upgrades[0].detects = true;
        archer.upgrades[0].inflicts.insert("daze".into(), 0.5);
        let text =
            gains(&archer.loadout(UpgradeSet::NONE), &archer.loadout(UpgradeSet::NONE.with(0)), &Preset::default());
        assert_eq!(text.replace('\u{a0}', " "), "Damage 10 → 15, slow 25%, sees hidden, inflicts daze 50%");
    }

    #[test]
    fn times_read_as_on_a_clock() {
        assert_eq!([59, 247 * 60, 3847 * 60].map(clock_time), ["0:00", "4:07", "1:04:07"]);
    }
}

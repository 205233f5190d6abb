//! Rows of the roster that do nothing, or less than they seem to.

use super::Findings;
use crate::level::fields::{self, RowKind, Text};
use crate::level::{Effect, Level, Loadout, Place, Skill, SkillTarget, Stat, Stats, Tower, UpgradeSet, did_you_mean};
use std::collections::HashSet;

/// A stat that does nothing while its partner is 0.
pub(super) const PAIRS: [(Stat, Stat); 8] = [
    (Stat::Slow, Stat::SlowTime),
    (Stat::Burn, Stat::BurnTime),
    (Stat::Shred, Stat::ShredTime),
    (Stat::Chain, Stat::ChainRange),
    (Stat::CritChance, Stat::CritBonus),
    (Stat::Damage, Stat::FireRate),
    (Stat::FireRate, Stat::Range),
    (Stat::BoostDamage, Stat::Range),
];

pub(super) fn find(level: &Level, findings: &mut Findings) {
    for (index, tower) in level.preset.towers.iter().enumerate() {
        upgrades(Place::Tower(index), tower, &|set| tower.loadout(set), findings);
    }
    for (index, ally) in level.preset.allies.iter().enumerate() {
        upgrades(Place::Ally(index), &ally.as_tower(), &|set| ally.loadout(set), findings);
    }
    abilities(level, findings);
    enemies(level, findings);
    effects_and_skills(level, findings);
}

fn idle_stats(stats: &Stats) -> impl Iterator<Item = (Stat, Stat)> {
    PAIRS.into_iter().filter(|&(stat, partner)| stats[stat] > 0.0 && stats[partner] == 0.0)
}

fn idle_message((stat, partner): (Stat, Stat)) -> String {
    format!("`{}` does nothing while `{}` is 0", stat.name(), partner.name())
}

/// An ally comes as a tower, for its tree. Its stats pair up otherwise, and are judged with the fields that are ignored.
fn upgrades(place: Place, tower: &Tower, loadout: &dyn Fn(UpgradeSet) -> Loadout, findings: &mut Findings) {
    let is_tower = matches!(place, Place::Tower(_));
    let row = format!("{}.{}", if is_tower { "towers" } else { "allies" }, tower.id);
    let base = loadout(UpgradeSet::NONE);
    for pair in idle_stats(&base.stats).filter(|_| is_tower) {
        findings.add(place, format!("{row}.stats.{}", pair.0.name()), idle_message(pair));
    }
    let everything = (0..tower.upgrades.len()).fold(UpgradeSet::NONE, UpgradeSet::with);
    for (number, upgrade) in tower.upgrades.iter().enumerate() {
        let mut warn = |message: String| {
            findings.add(place.within("upgrades", number), format!("{row}.upgrades.{}", upgrade.id), message);
        };
        let without = |set: UpgradeSet| UpgradeSet(set.0 & !(1 << number));
        let lineage = tower.lineage(number);
        let (before, after) = (loadout(without(lineage)), loadout(lineage));
        let is_same = |a: Loadout, b: &Loadout| Loadout { cost: b.cost, ..a } == *b;
        // A factor may matter only once an upgrade on another branch has given the stat.
        let matters_later = || !is_same(loadout(without(everything)), &loadout(everything));
        if is_same(before.clone(), &after) && !matters_later() {
            warn("the upgrade changes nothing".into());
        }
        if !is_tower && upgrade.kills == 0 {
            warn("it is never earned: an ally's upgrade needs `kills` above 0".into());
        }
        let is_new = |pair: &(Stat, Stat)| is_tower && !idle_stats(&before.stats).any(|old| old == *pair);
        idle_stats(&after.stats).filter(is_new).for_each(|pair| warn(idle_message(pair)));
        let clashes = |other: &usize| {
            let other = &tower.upgrades[*other];
            other.excludes.contains(&upgrade.id) || upgrade.excludes.contains(&other.id)
        };
        if let Some(other) = without(lineage).iter().find(clashes) {
            warn(format!("it can never be bought: it needs `{}`, which it also excludes", tower.upgrades[other].id));
        }
    }
}

fn abilities(level: &Level, findings: &mut Findings) {
    for (index, ability) in level.preset.abilities.iter().enumerate() {
        let mut warn =
            |message: &str| findings.add(Place::Ability(index), format!("abilities.{}", ability.id), message);
        let strikes = ability.damage > 0.0 || ability.slow > 0.0 || !ability.inflicts.is_empty();
        if ability.slow > 0.0 && ability.slow_time == 0.0 {
            warn(&idle_message((Stat::Slow, Stat::SlowTime)));
        }
        if strikes && ability.radius == 0.0 && !ability.whole_map {
            warn("the ability strikes nobody: its `radius` is 0, and `whole_map` is off");
        } else if !strikes && ability.gold == 0 && ability.troops == 0 && ability.ally.is_empty() {
            warn("the ability does nothing: it has no damage, slow, effect, troops or gold");
        }
        match (ability.ally.is_empty(), ability.troops) {
            (false, 0) => warn("`ally` is ignored while `troops` is 0"),
            (true, 1..) => warn("`troops` is ignored while the ability names no `ally`"),
            _ => {}
        }
    }
}

fn enemies(level: &Level, findings: &mut Findings) {
    let (types, effects) =
        (level.preset.damage_types(), HashSet::<String>::from_iter(level.known_words(Text::AnyEffect, Place::Preset)));
    for (index, enemy) in level.preset.enemies.iter().enumerate() {
        if findings.is_full() {
            return;
        }
        let mut warn = |field: String, message| {
            findings.add(Place::Enemy(index), format!("enemies.{}.{field}", enemy.id), message)
        };
        for key in enemy.takes.keys().filter(|key| !types.contains(*key)).take(20) {
            warn(
                format!("takes.{key}"),
                format!("no tower or ability deals `{key}` damage{}", did_you_mean(key, &types)),
            );
        }
        for key in enemy.takes_effects.keys().filter(|key| !effects.contains(*key)).take(20) {
            let message = level.unknown_word(Text::AnyEffect, Place::Preset, key);
            warn(format!("takes_effects.{key}"), message);
        }
        if enemy.siege > 0.0 && enemy.siege_times == 0 && enemy.lives == 0 {
            warn(
                "siege".into(),
                "it could stand at the goal for ever: its siege has no end and costs no `lives`".into(),
            );
        }
        if enemy.heal > 0.0 && enemy.heal_range == 0.0 {
            warn("heal".into(), "`heal` reaches nobody while `heal_range` is 0".into());
        }
    }
}

fn effects_and_skills(level: &Level, findings: &mut Findings) {
    let (mut named, mut inflicted, mut prefers_fresh) = (HashSet::new(), HashSet::new(), false);
    fields::walk(&level.preset, Place::Preset, &mut |visit| {
        prefers_fresh |= visit.field.name == "fresh_first" && !visit.record.is_default("fresh_first");
        if let Some(Text::Link(kind @ (RowKind::Effect | RowKind::Skill))) = visit.field.words() {
            named.extend(visit.value.words().into_iter().map(|id| (kind, id)));
            inflicted.extend(visit.value.words().into_iter().filter(|_| visit.field.name == "inflicts"));
        }
    });
    for (index, effect) in level.preset.effects.iter().enumerate() {
        let slip = match named.contains(&(RowKind::Effect, &effect.id)) {
            true => effect_slip(effect, inflicted.contains(&*effect.id), prefers_fresh),
            false => Some("nothing leaves the effect: no `inflicts` or `aura` names it"),
        };
        slip.into_iter().for_each(|slip| findings.add(Place::Effect(index), format!("effects.{}", effect.id), slip));
    }
    for (index, skill) in level.preset.skills.iter().enumerate() {
        let slip = match named.contains(&(RowKind::Skill, &skill.id)) {
            true => skill_slip(skill),
            false => Some("nobody has the skill: no row lists it in its `skills`"),
        };
        slip.into_iter().for_each(|slip| findings.add(Place::Skill(index), format!("skills.{}", skill.id), slip));
    }
}

/// With `fresh_first`, an effect that changes nothing still marks an enemy as dealt with.
fn effect_slip(effect: &Effect, is_inflicted: bool, may_be_a_mark: bool) -> Option<&'static str> {
    if is_inflicted && effect.time == 0.0 {
        Some("inflicting the effect leaves nothing while its `time` is 0")
    } else if effect.stacks == 0 {
        Some("the effect changes nothing while `stacks` is 0")
    } else if !effect.stun && effect.add.is_empty() && effect.multiply.is_empty() && !may_be_a_mark {
        Some("the effect does nothing: it has no `add`, `multiply` or `stun`")
    } else {
        None
    }
}

fn skill_slip(skill: &Skill) -> Option<&'static str> {
    let has = |stats: &[Stat]| stats.iter().any(|stat| skill.stats.get(stat).is_some_and(|&value| value > 0.0));
    let acts = !skill.inflicts.is_empty()
        || has(&[Stat::Heal, Stat::HealShare])
        || has(&[Stat::Damage, Stat::DamageShare, Stat::Slow, Stat::Burn, Stat::Shred, Stat::Push]);
    if !acts && skill.gold == 0 && skill.spawn.is_empty() {
        Some("the skill does nothing: it deals, heals, inflicts, pays and spawns nothing")
    } else if skill.on == SkillTarget::Itself || has(&[Stat::Range]) {
        None
    } else if acts {
        Some("the skill reaches nobody while its `range` is 0")
    } else {
        (!skill.on_death).then_some("the skill is never used: with `range` 0 it has no target; give it `on: Itself`")
    }
}

//! What a row does, in one plain sentence that is made from its data.

use super::table::Row;
use crate::level::fields::RowKind;
use crate::level::{
    Ability, Ally, Child, Effect, EffectStat, Enemy, Flight, Group, Level, Loadout, Place, Skill, SkillTarget, Stat,
    StatMap, Tower, Upgrade, UpgradeSet,
};
use std::collections::BTreeMap;

/// A list names this many, and counts the rest.
const MOST_NAMED: usize = 6;

/// `None` for a place that is no row of a table.
pub fn of(level: &Level, place: Place) -> Option<String> {
    let mut writer = Writer { level, clauses: Vec::new() };
    match place {
        Place::Tower(_) => writer.tower(Tower::at(level, place)?),
        Place::Ally(_) => writer.ally(Ally::at(level, place)?),
        Place::Upgrade { .. } | Place::AllyUpgrade { .. } => writer.upgrade(Upgrade::at(level, place)?),
        Place::Enemy(_) => writer.enemy(Enemy::at(level, place)?),
        Place::Ability(_) => writer.ability(Ability::at(level, place)?),
        Place::Effect(_) => writer.effect(Effect::at(level, place)?),
        Place::Skill(_) => writer.skill(Skill::at(level, place)?),
        Place::Group { .. } => writer.group(Group::at(level, place)?),
        _ => return None,
    }
    let has_commas = writer.clauses.iter().any(|clause| clause.contains(", ") || clause.contains(" and "));
    let text = match &writer.clauses[..] {
        [] => "does nothing yet".to_owned(),
        clauses if has_commas => clauses.join("; "),
        clauses => joined(clauses),
    };
    let mut letters = text.chars();
    Some(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect())
}

fn number(value: f64) -> String {
    let scale = if value.abs() < 0.1 { 1e4 } else { 100.0 };
    ((value * scale).round() / scale + 0.0).to_string()
}

fn percent(share: f64) -> String {
    format!("{}%", number(share * 100.0))
}

fn counted(count: f64, noun: &str) -> String {
    format!("{} {noun}{}", number(count), if count == 1.0 { "" } else { "s" })
}

fn joined(items: &[String]) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}

fn listed(mut items: impl Iterator<Item = String>) -> String {
    let mut named: Vec<_> = items.by_ref().take(MOST_NAMED).collect();
    named.extend(Some(items.count()).filter(|&rest| rest > 0).map(|rest| format!("{rest} more")));
    joined(&named)
}

/// Nothing, unless the condition holds.
macro_rules! when {
    ($holds:expr, $($text:tt)*) => { if $holds { format!($($text)*) } else { String::new() } };
}

/// Adds a clause, if the condition holds.
macro_rules! say {
    ($clauses:expr, $holds:expr, $($text:tt)*) => {
        if $holds {
            let clause = format!($($text)*);
            $clauses.push(clause);
        }
    };
}

struct Writer<'a> {
    level: &'a Level,
    clauses: Vec<String>,
}

impl Writer<'_> {
    fn name(&self, kind: RowKind, id: &str) -> String {
        let row = self.level.place_of(kind, Place::Level, id).and_then(|place| place.record(self.level));
        row.map(|row| row.text("name")).filter(|name| !name.is_empty()).unwrap_or(id).to_owned()
    }

    fn names<'a>(&self, kind: RowKind, ids: impl IntoIterator<Item = &'a String>) -> String {
        listed(ids.into_iter().map(|id| self.name(kind, id)))
    }

    fn brood(&self, children: &[Child]) -> String {
        listed(children.iter().map(|child| format!("{} × {}", child.count, self.name(RowKind::Enemy, &child.enemy))))
    }

    /// Empty if there are none.
    fn effects(&self, inflicts: &BTreeMap<String, f64>) -> String {
        let chances = inflicts.iter().filter(|(_, chance)| **chance > 0.0);
        listed(chances.map(|(id, &chance)| {
            self.name(RowKind::Effect, id) + &when!(chance < 1.0, " {} of the time", percent(chance))
        }))
    }

    /// `pace` says how often, and `whom` on what. Both begin with a space, or are empty.
    fn attack(&mut self, attack: &Loadout, pace: &str, whom: &str) {
        use Stat::*;
        let (stat, has) = (|stat| number(attack.stats[stat]), |stat| attack.stats[stat] > 0.0);
        let reach = match attack.facing.filter(|_| has(Breadth)) {
            _ if !has(Range) => String::new(),
            Some(_) => format!(" in a lane {} long", counted(attack.stats[Range], "tile")),
            None => format!(" within {}", counted(attack.stats[Range], "tile")),
        };
        let share = when!(has(DamageShare), " plus {} of full hp", percent(attack.stats[DamageShare]));
        let deed = if has(Damage) || has(DamageShare) {
            format!("deals {} damage{share}{pace}{}", stat(Damage), when!(!whom.is_empty(), " to{whom}"))
        } else {
            format!("strikes{whom}{pace}")
        };
        let path = match attack.flight {
            Flight::Straight => "straight shot",
            Flight::Lobbed => "lobbed shot",
            Flight::Seeking => "seeking shot",
            Flight::Homing | Flight::Persistent => "shot",
        };
        let ring = when!(attack.flight == Flight::Straight && attack.stats[Fan] == 360.0, "a ring of ");
        let shots = match has(ExtraShots) {
            true => format!(" with each of {ring}{}", counted(attack.stats[ExtraShots] + 1.0, path)),
            false => when!(path != "shot", " with a {path}"),
        };
        let (mut parts, effects) = (vec![format!("{deed}{reach}{shots}")], self.effects(&attack.inflicts));
        say!(parts, has(ExtraTargets), "at {} targets at once", number(attack.stats[ExtraTargets] + 1.0));
        say!(parts, has(Pierce) && attack.flight == Flight::Straight, "piercing {} more", stat(Pierce));
        say!(parts, has(Ramp), "gaining {} each time on the same target", percent(attack.stats[Ramp]));
        say!(parts, has(CritChance), "with {} critical hits", percent(attack.stats[CritChance]));
        say!(parts, has(Splash), "splashing {}", counted(attack.stats[Splash], "tile"));
        say!(parts, has(Chain), "jumping to {} more", stat(Chain));
        say!(parts, has(Slow), "slowing by {} for {} s", percent(attack.stats[Slow]), stat(SlowTime));
        say!(parts, has(Burn), "burning {} hp a second for {} s", stat(Burn), stat(BurnTime));
        say!(parts, has(Shred), "stripping {} armor for {} s", stat(Shred), stat(ShredTime));
        say!(parts, has(Push), "pushing back {}", counted(attack.stats[Push], "tile"));
        say!(parts, !effects.is_empty(), "leaving {effects}");
        self.clauses.push(parts.join(", "));
    }

    fn own_attack(&mut self, attack: &Loadout, whom: &str) {
        let pace = match attack.stats[Stat::FireRate] {
            0.0 => return,
            _ if attack.stats[Stat::Uses] == 1.0 => " once".to_owned(),
            1.0 => " a second".to_owned(),
            rate @ 1.0.. => format!(" {} times a second", number(rate)),
            rate => format!(" every {} s", number(1.0 / rate)),
        };
        self.attack(attack, &pace, whom);
    }

    /// What towers and allies have in common.
    fn defender(&mut self, loadout: &Loadout) {
        let whom = match (loadout.hits.ground, loadout.hits.air) {
            (true, true) => " enemies",
            (true, false) => " walkers",
            (false, true) => " flyers",
            (false, false) => " nobody",
        };
        self.own_attack(loadout, whom);
        let (stats, skills) = (&loadout.stats, self.names(RowKind::Skill, &loadout.skills));
        say!(self.clauses, loadout.detects, "sees hidden enemies");
        say!(self.clauses, !skills.is_empty(), "uses {skills}");
        say!(self.clauses, stats[Stat::Hp] > 0.0, "has {} hp", number(stats[Stat::Hp]));
        say!(self.clauses, stats[Stat::Uses] > 0.0, "is gone after {}", counted(stats[Stat::Uses], "firing"));
        say!(self.clauses, stats[Stat::Lifetime] > 0.0, "lasts {} s", number(stats[Stat::Lifetime]));
    }

    fn tower(&mut self, tower: &Tower) {
        let loadout = tower.loadout(UpgradeSet::NONE);
        let (stats, ally) = (&loadout.stats, self.name(RowKind::Ally, &tower.ally));
        let has_troops = stats[Stat::Troops] > 0.0 && !ally.is_empty();
        say!(self.clauses, has_troops, "keeps {} × {ally} in the field", stats[Stat::Troops]);
        self.defender(&loadout);
        let mut gifts: Vec<_> = tower.aura.iter().map(|id| self.name(RowKind::Effect, id)).collect();
        say!(gifts, stats[Stat::BoostDamage] > 0.0, "{} more damage", percent(stats[Stat::BoostDamage]));
        say!(gifts, stats[Stat::BoostRate] > 0.0, "{} more fire rate", percent(stats[Stat::BoostRate]));
        let range = counted(stats[Stat::Range], "tile");
        say!(self.clauses, !gifts.is_empty(), "gives {} to towers within {range}", listed(gifts.into_iter()));
        say!(self.clauses, stats[Stat::WaveIncome] > 0.0, "pays {} gold a wave", number(stats[Stat::WaveIncome]));
        say!(self.clauses, tower.size > 1, "covers {0} × {0} tiles", tower.size);
    }

    fn ally(&mut self, ally: &Ally) {
        let loadout = ally.loadout(UpgradeSet::NONE);
        let (sight, respawn) = (loadout.stats[Stat::Sight], loadout.stats[Stat::Respawn]);
        let moves = loadout.stats[Stat::Speed] > 0.0;
        say!(self.clauses, !moves, "stays where it is put");
        say!(self.clauses, sight > 0.0 && moves, "stops a walker within {} of its post", counted(sight, "tile"));
        say!(self.clauses, sight > 0.0 && !moves, "stops a walker that touches it");
        self.defender(&loadout);
        say!(self.clauses, respawn > 0.0, "is replaced after {} s", number(respawn));
    }

    fn upgrade(&mut self, upgrade: &Upgrade) {
        let each = |stats: &StatMap, write: fn(String, f64) -> String| {
            listed(stats.iter().map(|(stat, &value)| write(stat.name().replace('_', " "), value)))
        };
        let layers = listed(upgrade.hits.iter().map(|layer| format!("{layer:?}").to_lowercase()));
        let flight = format!("{:?}", upgrade.flight).to_lowercase();
        for (lead, what) in [
            ("sets", each(&upgrade.set, |stat, value| format!("{stat} to {}", number(value)))),
            ("adds", each(&upgrade.add, |stat, value| format!("{} to {stat}", number(value)))),
            ("multiplies", each(&upgrade.multiply, |stat, value| format!("{stat} by {}", number(value)))),
            ("lets it hit", layers),
            ("lets it see", when!(upgrade.detects, "hidden enemies")),
            ("makes its damage", upgrade.damage_type.clone()),
            ("makes its shots", when!(upgrade.flight != Flight::Homing, "{flight}")),
            ("lets it leave", self.effects(&upgrade.inflicts)),
            ("teaches it", self.names(RowKind::Skill, &upgrade.skills)),
            ("takes away", self.names(RowKind::Skill, &upgrade.drops)),
            ("gives towers in range", self.names(RowKind::Effect, &upgrade.aura)),
            ("turns its troops into", self.name(RowKind::Ally, &upgrade.ally)),
            ("is earned with", when!(upgrade.kills > 0, "{}", counted(upgrade.kills.into(), "kill"))),
        ] {
            say!(self.clauses, !what.is_empty(), "{lead} {what}");
        }
    }

    fn enemy(&mut self, enemy: &Enemy) {
        let (gait, unseen) = (if enemy.flying { "flies" } else { "walks" }, when!(enemy.hidden, " unseen"));
        let (pace, armor) =
            (counted(enemy.speed, "tile"), when!(enemy.armor > 0.0, " behind {} armor", number(enemy.armor)));
        self.clauses.push(format!("{gait}{unseen} at {pace} a second with {} hp{armor}", number(enemy.hp)));
        let attack = enemy.loadout();
        let whom = match (attack.hits.towers, attack.hits.allies) {
            (true, true) => " towers or allies",
            (true, false) => " towers",
            (false, true) => " allies",
            (false, false) => " nobody",
        };
        say!(self.clauses, enemy.halts && attack.stats[Stat::FireRate] > 0.0, "halts to attack");
        self.own_attack(&attack, &format!("{whom}{}", when!(attack.stats[Stat::Range] == 0.0, " in its way")));
        let factors = || enemy.takes.iter().chain(&enemy.takes_effects);
        let named = |is: fn(f64) -> bool| listed(factors().filter(|(_, it)| is(**it)).map(|(name, _)| name.clone()));
        for (lead, what) in [
            ("ignores", named(|factor| factor == 0.0)),
            ("resists", named(|factor| factor > 0.0 && factor < 1.0)),
            ("is weak to", named(|factor| factor > 1.0)),
            ("dodges", when!(enemy.evasion > 0.0, "{} of strikes", percent(enemy.evasion))),
            ("regains", when!(enemy.regen > 0.0, "{} hp a second", number(enemy.regen))),
            ("heals others nearby by", when!(enemy.heal > 0.0, "{} hp a second", number(enemy.heal))),
            ("uses", self.names(RowKind::Skill, &enemy.skills)),
            ("splits into", self.brood(&enemy.children)),
        ] {
            say!(self.clauses, !what.is_empty(), "{lead} {what}");
        }
        let lives = if enemy.lives == 1 { "1 life".into() } else { format!("{} lives", enemy.lives) };
        say!(self.clauses, enemy.siege > 0.0, "stays at the goal to take {lives} every {} s", number(enemy.siege));
        say!(self.clauses, enemy.siege == 0.0 && enemy.lives != 1, "costs {lives}");
    }

    fn ability(&mut self, ability: &Ability) {
        let whom = match ability.whole_map {
            true => " every enemy".to_owned(),
            false => format!(" enemies within {} of a point", counted(ability.radius, "tile")),
        };
        if ability.damage > 0.0 || ability.slow > 0.0 || !ability.inflicts.is_empty() {
            self.attack(&ability.loadout(), "", &whom);
        }
        let ally = self.name(RowKind::Ally, &ability.ally);
        say!(self.clauses, ability.troops > 0 && !ally.is_empty(), "brings {} × {ally}", ability.troops);
        say!(self.clauses, ability.gold > 0, "pays {} gold", ability.gold);
        say!(self.clauses, !self.clauses.is_empty(), "is ready again after {} s", number(ability.cooldown));
    }

    fn effect(&mut self, effect: &Effect) {
        let noun = |stat: &EffectStat| match stat {
            EffectStat::Taken => "the damage taken".to_owned(),
            _ => stat.name().replace('_', " "),
        };
        say!(self.clauses, effect.stun, "stuns");
        for (stat, &value) in &effect.add {
            self.clauses.push(match stat {
                EffectStat::Burn if value > 0.0 => format!("burns {} hp a second", number(value)),
                _ if value < 0.0 => format!("takes {} off {}", number(-value), noun(stat)),
                _ => format!("adds {} to {}", number(value), noun(stat)),
            });
        }
        for (stat, &factor) in &effect.multiply {
            let verb = if factor < 1.0 { "lowers" } else { "raises" };
            self.clauses.push(format!("{verb} {} by {}", noun(stat), percent((factor - 1.0).abs())));
        }
        let span = if effect.time > 0.0 { format!("for {} s", number(effect.time)) } else { "under an aura".into() };
        self.begin_with(&span);
        say!(self.clauses, effect.stacks > 1, "stacks {} times", effect.stacks);
        say!(self.clauses, effect.inherited, "passes to children");
    }

    fn skill(&mut self, skill: &Skill) {
        let loadout = skill.loadout();
        let (stats, effects) = (&loadout.stats, self.effects(&skill.inflicts));
        let whom = match skill.on {
            SkillTarget::Friends => format!("friends within {}", counted(stats[Stat::Range], "tile")),
            _ => "its owner".to_owned(),
        };
        if skill.on == SkillTarget::Foes {
            self.attack(&loadout, "", " a target");
        } else {
            let mut healing = Vec::new();
            say!(healing, stats[Stat::Heal] > 0.0, "{} hp", number(stats[Stat::Heal]));
            say!(healing, stats[Stat::HealShare] > 0.0, "{} of full hp", percent(stats[Stat::HealShare]));
            say!(self.clauses, !healing.is_empty(), "heals {whom} by {}", healing.join(" plus "));
            say!(self.clauses, !effects.is_empty(), "puts {effects} on {whom}");
        }
        say!(self.clauses, skill.gold > 0, "pays {} gold", skill.gold);
        say!(self.clauses, !skill.spawn.is_empty(), "brings {}", self.brood(&skill.spawn));
        let wounded = when!(skill.below < 1.0, " once its owner is down to {} hp", percent(skill.below));
        let limit = when!(stats[Stat::Uses] > 0.0, ", {} in all", counted(stats[Stat::Uses], "time"));
        let occasion = match skill.on_death {
            true => "when its owner is killed".to_owned(),
            false => format!("every {} s{wounded}{limit}", number(skill.cooldown)),
        };
        self.begin_with(&occasion);
    }

    fn begin_with(&mut self, time: &str) {
        self.clauses.iter_mut().take(1).for_each(|first| *first = format!("{time} it {first}"));
    }

    fn group(&mut self, group: &Group) {
        let (count, name) = (group.count as f64, |id| self.name(RowKind::Enemy, id));
        let who = if !group.enemy.is_empty() {
            format!("{count} × {}", name(&group.enemy))
        } else if group.shares().next().is_none() {
            return;
        } else if group.draw_once {
            let odds = listed(group.shares().map(|(id, share)| format!("{} {}", name(id), percent(share))));
            format!("{count} of one kind, whose odds are {odds}")
        } else {
            let mix = listed(group.shares().map(|(id, share)| format!("{} × {}", number(count * share), name(id))));
            format!("{count} drawn by chance, on average {mix}")
        };
        let pace = when!(group.count > 1, ", one every {} s", number(group.interval));
        self.clauses
            .push(format!("brings {who}{pace}{}", when!(group.delay > 0.0, ", after {} s", number(group.delay))));
    }
}

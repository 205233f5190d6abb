//! Fields and stats that their rows cannot use.

use super::Findings;
use crate::level::fields::Record;
use crate::level::{
    Enemy, Facing, Flight, Layer, Level, Place, RouteMode, Skill, SkillTarget, Stat, StatMap, StatUsers,
};
use crate::level::{Preset, Tower, Upgrade};
use std::collections::HashSet;

pub(super) fn find(level: &Level, findings: &mut Findings) {
    let preset = &level.preset;
    let has_waypoints = has_waypoints(level);
    let mut check = |place, path: String, record: &dyn Record, user, attack: &Tower| {
        if !findings.is_full() {
            Row::new(user, attack, has_waypoints).warn(place, &path, record, findings);
        }
    };
    for (index, tower) in preset.towers.iter().enumerate() {
        check(Place::Tower(index), format!("towers.{}", tower.id), tower, User::Tower, tower);
    }
    for (index, ally) in preset.allies.iter().enumerate() {
        check(Place::Ally(index), format!("allies.{}", ally.id), ally, User::Ally, &ally.as_tower());
    }
    for (index, enemy) in preset.enemies.iter().enumerate() {
        let attack = Tower { stats: enemy.stats.clone(), ..Tower::default() };
        check(Place::Enemy(index), format!("enemies.{}", enemy.id), enemy, User::Enemy(enemy), &attack);
    }
    let owners = owners(preset);
    for (index, skill) in preset.skills.iter().enumerate() {
        let (attack, user) =
            (Tower { stats: skill.stats.clone(), ..skill.as_tower() }, User::Skill(skill, owners(skill)));
        check(Place::Skill(index), format!("skills.{}", skill.id), skill, user, &attack);
    }
}

/// A roster is also checked on its own, with no map to judge by.
pub(super) fn has_waypoints(level: &Level) -> bool {
    level.routes.is_empty() || level.routes.iter().any(|route| route.mode == RouteMode::Waypoints)
}

pub(super) fn owners(preset: &Preset) -> impl Fn(&Skill) -> Owners {
    let gained = preset.upgrade_lists().flat_map(|(_, upgrades)| upgrades).flat_map(|upgrade| &upgrade.skills);
    let own = preset.towers.iter().flat_map(|it| &it.skills).chain(preset.allies.iter().flat_map(|it| &it.skills));
    let of_defenders: HashSet<_> = own.chain(gained).collect();
    let of_enemies: HashSet<_> = preset.enemies.iter().flat_map(|enemy| &enemy.skills).collect();
    move |skill| Owners { defenders: of_defenders.contains(&skill.id), enemies: of_enemies.contains(&skill.id) }
}

/// Which sides have a skill.
#[derive(Clone, Copy)]
pub(super) struct Owners {
    defenders: bool,
    enemies: bool,
}

#[derive(Clone, Copy)]
pub(super) enum User<'a> {
    Tower,
    Ally,
    Enemy(&'a Enemy),
    Skill(&'a Skill, Owners),
}

/// A row with all that its upgrades could give it, so that nothing is called ignored which an upgrade puts to use.
pub(super) struct Row<'a> {
    user: User<'a>,
    attack: &'a Tower,
    given: HashSet<Stat>,
    skills: HashSet<&'a String>,
    has_waypoints: bool,
}

fn given(attack: &Tower) -> HashSet<Stat> {
    let of_upgrades = attack.upgrades.iter().flat_map(|upgrade| upgrade.set.iter().chain(&upgrade.add));
    attack.stats.iter().chain(of_upgrades).filter(|(_, value)| **value > 0.0).map(|(&stat, _)| stat).collect()
}

/// The end of the sentence "it is ignored", if it is.
type Reason = Option<String>;

fn unless(holds: bool, reason: &str) -> Reason {
    (!holds).then(|| reason.to_owned())
}

const AIMING: [&str; 8] = ["targeting", "detects", "damage_type", "flight", "faces", "lock", "fresh_first", "hits"];

impl<'a> Row<'a> {
    pub(super) fn new(user: User<'a>, attack: &'a Tower, has_waypoints: bool) -> Self {
        let skills = attack.upgrades.iter().flat_map(|upgrade| &upgrade.skills).chain(&attack.skills).collect();
        Self { user, attack, given: given(attack), skills, has_waypoints }
    }

    fn warn(&self, place: Place, path: &str, record: &dyn Record, findings: &mut Findings) {
        let mut warn = |place, path: std::fmt::Arguments, name: &str, reason: Reason| {
            reason.into_iter().for_each(|reason| findings.add(place, path, format!("`{name}` is ignored {reason}")));
        };
        let in_use = |stats: &StatMap, neutral: f64| -> Vec<Stat> {
            stats.iter().filter(|(_, value)| **value != neutral).map(|(&stat, _)| stat).collect()
        };
        for stat in in_use(&self.attack.stats, 0.0) {
            warn(place, format_args!("{path}.stats.{}", stat.name()), stat.name(), self.stat(stat));
        }
        for name in fields_in_use(record) {
            warn(place, format_args!("{path}.{name}"), name, self.field(name, record));
        }
        for (index, upgrade) in self.attack.upgrades.iter().enumerate() {
            let (place, id) = (place.within("upgrades", index), &upgrade.id);
            for (map, stats, neutral) in
                [("set", &upgrade.set, 0.0), ("add", &upgrade.add, 0.0), ("multiply", &upgrade.multiply, 1.0)]
            {
                for stat in in_use(stats, neutral) {
                    warn(
                        place,
                        format_args!("{path}.upgrades.{id}.{map}.{}", stat.name()),
                        stat.name(),
                        self.stat(stat),
                    );
                }
            }
            for name in fields_in_use(upgrade) {
                warn(place, format_args!("{path}.upgrades.{id}.{name}"), name, self.upgrade_field(name, upgrade));
            }
        }
    }

    pub(super) fn has(&self, stat: Stat) -> bool {
        self.given.contains(&stat)
    }

    fn needs(&self, stat: Stat) -> Reason {
        (!self.has(stat)).then(|| format!("while `{}` is 0", stat.name()))
    }

    fn flies(&self, flights: &[Flight]) -> bool {
        let mut all = self.attack.upgrades.iter().map(|upgrade| upgrade.flight).chain([self.attack.flight]);
        all.any(|flight| flights.contains(&flight))
    }

    pub(super) fn fires(&self) -> Reason {
        if matches!(self.user, User::Skill(..)) { None } else { self.needs(Stat::FireRate) }
    }

    pub(super) fn has_ally(&self) -> bool {
        !self.attack.ally.is_empty() || self.attack.upgrades.iter().any(|upgrade| !upgrade.ally.is_empty())
    }

    fn stat(&self, stat: Stat) -> Reason {
        self.misplaced(stat).or_else(|| self.stat_with_others(stat))
    }

    /// Why this kind of row has no use for a stat, whatever else it has.
    pub(super) fn misplaced(&self, stat: Stat) -> Reason {
        let (users, noun) = match self.user {
            User::Tower => (StatUsers::TOWER, "a tower"),
            User::Ally => (StatUsers::ALLY, "an ally"),
            User::Enemy(_) => (StatUsers::ENEMY, "an enemy's `stats`"),
            User::Skill(..) => (StatUsers::SKILL, "a skill"),
        };
        if !stat.is_used_by(users) {
            let hint = match (self.user, stat) {
                (User::Enemy(enemy), _) if enemy.record_type().field(stat.name()).is_some() => {
                    "; give it beside `stats`"
                }
                (User::Tower, _) if stat.is_used_by(StatUsers::ALLY) => "; give it to the tower's ally",
                (User::Skill(..), Stat::FireRate) => "; its `cooldown` says how often it is used",
                (_, Stat::Heal | Stat::HealShare) => "; healing is done by a skill",
                _ => "",
            };
            return Some(format!("on {noun}{hint}"));
        }
        if let User::Skill(skill, owners) = self.user { skill_stat(skill, owners, stat) } else { None }
    }

    /// What a stat needs beside it.
    pub(super) fn stat_with_others(&self, stat: Stat) -> Reason {
        use {Flight::*, Stat::*};
        let straight = || unless(self.flies(&[Straight]), "unless `flight` is Straight");
        let own_hp = || unless(self.attack.has_hp(), "while the row's own `hp` is 0");
        match stat {
            Pierce | ShotRange => straight(),
            Fan | Gap => straight().or_else(|| self.needs(ExtraShots)),
            Lead | Scatter => unless(self.flies(&[Straight, Lobbed]), "unless `flight` is Straight or Lobbed"),
            ShotRadius => {
                unless(self.flies(&[Straight, Lobbed, Persistent]), "unless `flight` is Straight, Lobbed or Persistent")
            }
            FlightTime => unless(self.flies(&[Lobbed]), "unless `flight` is Lobbed"),
            Breadth => unless(self.attack.faces != Facing::Target, "unless `faces` names a direction"),
            RampMax => self.needs(Ramp),
            SplashFalloff | SplashCap => self.needs(Splash),
            Push => unless(
                self.has_waypoints,
                "here: only an enemy on a Waypoints route can be pushed, and the level has none",
            ),
            Hp | Armor | Regen => own_hp(),
            RegenDelay => own_hp().or_else(|| self.needs(Regen)),
            Troops => unless(self.has_ally(), "while the tower names no `ally`"),
            RallyRange => self.needs(Troops),
            Uses | Ramp | ReloadSpread | ExtraShots | DamageShare => self.fires(),
            // A tower's are judged upgrade by upgrade.
            _ if matches!(self.user, User::Tower) => None,
            FireRate if matches!(self.user, User::Ally) => {
                unless(self.has(Range) || self.has(Sight), "while `range` and `sight` are both 0")
            }
            _ => super::roster::PAIRS.iter().find(|pair| pair.0 == stat).and_then(|&(_, partner)| match partner {
                FireRate => self.fires(),
                Range => None,
                _ => self.needs(partner),
            }),
        }
    }

    pub(super) fn field(&self, name: &str, record: &dyn Record) -> Reason {
        let hits =
            |layers: [Layer; 2]| layers.iter().any(|it| record.get("hits").words().contains(&&*format!("{it:?}")));
        let of_skill = if let User::Skill(skill, owners) = self.user { skill_field(skill, owners, name) } else { None };
        of_skill.or_else(|| match (name, self.user) {
            ("hits", User::Tower | User::Ally) => {
                unless(!hits(Layer::DEFENDERS), "where it names Towers or Allies, which only enemies attack")
            }
            ("hits", User::Enemy(_)) => {
                unless(!hits(Layer::ENEMIES), "where it names Ground or Air: an enemy attacks Towers and Allies")
            }
            ("faces", _) => unless(
                self.flies(&[Flight::Straight]) || self.has(Stat::Breadth),
                "with no Straight `flight` and no `breadth`",
            ),
            ("flight" | "lock" | "inflicts", _) => self.fires(),
            ("fresh_first", _) => {
                let inflicts = self.attack.upgrades.iter().map(|it| &it.inflicts).chain([&self.attack.inflicts]);
                unless(inflicts.flatten().next().is_some(), "while the row `inflicts` nothing")
            }
            ("aura", _) => self.needs(Stat::Range),
            ("ally", _) => self.needs(Stat::Troops),
            ("halts", _) => self.fires().or_else(|| self.needs(Stat::Range)),
            ("overflow", User::Enemy(enemy)) => unless(!enemy.children.is_empty(), "while it has no `children`"),
            ("siege_times", User::Enemy(enemy)) => unless(enemy.siege > 0.0, "while `siege` is 0"),
            _ => None,
        })
    }

    pub(super) fn upgrade_field(&self, name: &str, upgrade: &Upgrade) -> Reason {
        match (name, self.user) {
            ("cost", User::Ally) => Some("on an ally, which earns its upgrades with `kills`".into()),
            ("cost", _) => unless(upgrade.kills == 0, "beside `kills`: an earned upgrade is free"),
            ("aura" | "ally", User::Ally) => Some("on an ally".into()),
            ("drops", _) => unless(
                upgrade.drops.iter().all(|id| self.skills.contains(id)),
                "where it names a skill that the row never has",
            ),
            _ => self.field(name, upgrade),
        }
    }
}

fn fields_in_use(record: &dyn Record) -> impl Iterator<Item = &'static str> {
    record.record_type().fields.iter().map(|field| field.name).filter(|name| !record.is_default(name))
}

fn skill_stat(skill: &Skill, owners: Owners, stat: Stat) -> Reason {
    match (skill.on, stat) {
        (_, Stat::Uses) => None,
        (SkillTarget::Foes, Stat::Heal | Stat::HealShare) => Some("unless `on` is Friends or Itself".into()),
        (_, Stat::Heal | Stat::HealShare) | (SkillTarget::Friends, Stat::Range) => None,
        (SkillTarget::Friends, Stat::Breadth) | (SkillTarget::Foes, _) => unless(
            owners.defenders || !owners.enemies || stat.is_used_by(StatUsers::ENEMY),
            "on a skill that only enemies have",
        ),
        (on, _) => Some(format!("on a skill with `on: {on:?}`, which only heals and `inflicts`")),
    }
}

fn skill_field(skill: &Skill, owners: Owners, name: &str) -> Reason {
    match name {
        "spawn" if skill.on_death => Some("beside `on_death`; use the enemy's `children`".into()),
        "cooldown" | "first" | "below" => unless(!skill.on_death, "beside `on_death`"),
        "spawn" => unless(owners.enemies || !owners.defenders, "on a skill that no enemy has"),
        "gold" => unless(owners.defenders || !owners.enemies, "on a skill that only enemies have"),
        "hits" if skill.on != SkillTarget::Itself => None,
        _ if !AIMING.contains(&name) => None,
        _ if !owners.defenders && owners.enemies && name != "hits" => Some("on a skill that only enemies have".into()),
        "faces" if skill.on == SkillTarget::Friends => None,
        _ => (skill.on != SkillTarget::Foes).then(|| format!("on a skill with `on: {:?}`", skill.on)),
    }
}

//! Enemies that nothing can hurt or stop, and fights that nobody can win.

use super::{Findings, map};
use crate::level::damage::past_armor;
use crate::level::{Arsenal, Enemy, Families, Group, Layer, Level, Loadout, Place, Preset, RouteMode, SkillTarget};
use crate::level::{Stat, StatMap, Tower, UpgradeSet};
use std::collections::{BTreeMap, HashSet};

pub(super) fn find(level: &Level, findings: &mut Findings) {
    let (preset, families) = (&level.preset, Families::of(&level.preset));
    let is_a_maze =
        |id: &str| level.routes.iter().any(|it| it.mode == RouteMode::Pathfind && (it.id == id || id.is_empty()));
    let in_mazes = families.met_in(level, |group: &Group| level.sealing && is_a_maze(&group.route));
    let (met, arsenal, harmful) = (families.met_in(level, |_| true), Arsenal::of_level(level), Harmful::of(preset));
    let stoppers = stoppers(level, &harmful);
    if !level.sealing && !preset.enemies.iter().zip(&met).any(|(enemy, &is_met)| is_met && can_be_barred(enemy)) {
        idle_walls(level, &stoppers, findings);
    }
    let has_walls = preset.towers.iter().any(Tower::has_hp);
    for (index, enemy) in preset.enemies.iter().enumerate().filter(|&(index, _)| met[index]) {
        if findings.is_full() {
            return;
        }
        let (id, mut warn) =
            (&enemy.id, |message| findings.add(Place::Enemy(index), format!("enemies.{}", enemy.id), message));
        if !arsenal.is_empty() && !arsenal.can_hurt(enemy) {
            warn(format!(
                "no tower{} on offer can hurt `{id}`",
                if preset.allies.is_empty() { "" } else { " or ally" }
            ));
        }
        if in_mazes[index] && has_walls && !enemy.flying && !can_be_barred(enemy) {
            let cause = if attacks(enemy, Layer::Towers) {
                "its `block` is 0"
            } else {
                "it cannot attack towers; give it `damage` and `fire_rate`"
            };
            warn(format!("with `sealing`, `{id}` walks through the walls: nothing bars it, since {cause}"));
        }
        let has_other_ways = harmful.is_in(&enemy.skills, &enemy.inflicts);
        if let Some(other) = stoppers.iter().find(|it| !has_other_ways && it.fights_for_ever(enemy, level)) {
            warn(format!("`{id}` and `{}` could stand and fight for ever: neither can wear the other down", other.id));
        }
    }
}

/// For a level in which no enemy can be barred.
fn idle_walls(level: &Level, stoppers: &[Stopper], findings: &mut Findings) {
    let does_nothing = |it: &Loadout| it.stats[Stat::Range] + it.stats[Stat::Troops] == 0.0 && it.skills.is_empty();
    let is_wall = |it: &&Stopper| it.layer == Layer::Towers && it.is_in_the_way && does_nothing(&it.loadout);
    let walls = stoppers.iter().filter(is_wall).filter_map(|it| Some((&it.id, level.preset.tower_index(&it.id)?)));
    for (id, index) in walls {
        let message = format!(
            "every enemy walks through `{id}`: a tower stops only enemies that attack it, so give one `damage` and `fire_rate`"
        );
        findings.add(Place::Tower(index), format!("towers.{id}"), message);
    }
}

fn stat(stats: &StatMap, stat: Stat) -> f64 {
    stats.get(&stat).copied().unwrap_or(0.0)
}

fn attacks(enemy: &Enemy, layer: Layer) -> bool {
    stat(&enemy.stats, Stat::FireRate) > 0.0 && enemy.hits.contains(&layer)
}

fn can_be_blocked(enemy: &Enemy) -> bool {
    !enemy.flying && enemy.takes_effect("block") > 0.0
}

fn can_be_barred(enemy: &Enemy) -> bool {
    can_be_blocked(enemy) && attacks(enemy, Layer::Towers)
}

/// The skills and effects that may decide a fight which the two attacks alone would not.
struct Harmful<'a> {
    skills: HashSet<&'a String>,
    effects: HashSet<&'a String>,
}

impl<'a> Harmful<'a> {
    fn of(preset: &'a Preset) -> Self {
        let effects: HashSet<_> = preset.effects.iter().filter(|effect| effect.wears_down()).map(|it| &it.id).collect();
        let skills = preset.skills.iter().filter(|skill| {
            let deals = [Stat::Damage, Stat::DamageShare, Stat::Burn, Stat::Push]
                .iter()
                .any(|&it| stat(&skill.stats, it) > 0.0);
            let lasts = !skill.on_death && stat(&skill.stats, Stat::Uses) == 0.0;
            skill.on == SkillTarget::Foes && lasts && (deals || skill.inflicts.keys().any(|id| effects.contains(id)))
        });
        Self { skills: skills.map(|skill| &skill.id).collect(), effects }
    }

    fn is_in(&self, skills: &[String], inflicts: &BTreeMap<String, f64>) -> bool {
        skills.iter().any(|id| self.skills.contains(id)) || inflicts.keys().any(|id| self.effects.contains(id))
    }
}

/// A tower or ally, with no upgrades, that can keep an enemy standing for as long as both live.
struct Stopper {
    id: String,
    layer: Layer,
    loadout: Loadout,
    /// A walker can come up against it.
    is_in_the_way: bool,
}

fn stoppers(level: &Level, harmful: &Harmful) -> Vec<Stopper> {
    let preset = &level.preset;
    let (trodden, built) =
        (map::tiles_under_waypoints(level), HashSet::<&String>::from_iter(level.built.iter().map(|it| &it.tower)));
    let stopper = |row: &Tower, loadout: Loadout, layer| {
        let stats = &loadout.stats;
        let runs_out = stats[Stat::Lifetime] > 0.0 || stats[Stat::Uses] * stats[Stat::FireRate] > 0.0;
        let is_in_the_way = match layer {
            Layer::Allies => stats[Stat::Sight] > 0.0,
            _ => stats[Stat::Hp] > 0.0 && (level.sealing || row.ground.iter().any(|tile| trodden.contains(tile))),
        };
        (!runs_out && !harmful.is_in(&row.skills, &row.inflicts)).then(|| Stopper {
            id: row.id.clone(),
            layer,
            loadout,
            is_in_the_way,
        })
    };
    let towers = preset.towers.iter().filter(|tower| built.contains(&tower.id) || !level.is_banned(&tower.id));
    let allies = preset
        .allies
        .iter()
        .filter_map(|ally| stopper(&ally.as_tower(), ally.loadout(UpgradeSet::NONE), Layer::Allies));
    towers.filter_map(|tower| stopper(tower, tower.loadout(UpgradeSet::NONE), Layer::Towers)).chain(allies).collect()
}

impl Stopper {
    fn fights_for_ever(&self, enemy: &Enemy, level: &Level) -> bool {
        let (own, floor) = (&self.loadout.stats, level.preset.armor_floor);
        let [damage, rate, range] = [Stat::Damage, Stat::FireRate, Stat::Range].map(|it| stat(&enemy.stats, it));
        let is_attacked = attacks(enemy, self.layer) && (own[Stat::Hp] > 0.0 || damage == 0.0);
        let is_blocked = self.is_in_the_way
            && match self.layer {
                Layer::Allies => can_be_blocked(enemy) && self.loadout.factor_against(enemy) > 0.0,
                _ => can_be_barred(enemy),
            };
        let is_halted = enemy.halts && range > 0.0 && is_attacked;
        if !is_blocked && !is_halted {
            return false;
        }
        let luck = 1.0 + stat(&enemy.stats, Stat::CritChance) * stat(&enemy.stats, Stat::CritBonus);
        let dealt = damage * luck * level.scale.damage;
        let taken = if is_attacked { past_armor(dealt, own[Stat::Armor], floor) * rate } else { 0.0 };
        // An ally that holds a foe does not regenerate, nor does anyone struck more often than its delay.
        let regenerates = !(is_blocked && self.layer == Layer::Allies) && own[Stat::RegenDelay] * rate < 1.0;
        let falls = taken > if regenerates { own[Stat::Regen] } else { 0.0 };
        let reaches = own[Stat::FireRate] > 0.0 && self.loadout.factor_against(enemy) > 0.0;
        let tricks =
            [Stat::Ramp, Stat::DamageShare, Stat::Burn, Stat::Shred, Stat::Push].iter().any(|&it| own[it] > 0.0);
        let strikes = self.loadout.strike_against(enemy, floor) * own[Stat::FireRate] * (1.0 + own[Stat::ExtraShots]);
        let wins = reaches && (tricks || strikes * (1.0 - enemy.evasion) > enemy.regen);
        !falls && !wins
    }
}

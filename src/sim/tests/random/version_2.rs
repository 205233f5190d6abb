//! The random levels again, with every field of version 2 laid over them, and plans with its actions.

use super::Maker;
use crate::level::Stat::*;
use crate::level::*;
use crate::sim::{Dice, Stream};
use std::collections::BTreeMap;

/// Stats that go together, each with its least and greatest value and its step.
type Family = &'static [(Stat, f64, f64, f64)];

const ATTACKS: &[Family] = &[
    &[(Breadth, 0.5, 4.0, 0.5)],
    &[(Ramp, 0.1, 0.5, 0.1), (RampMax, 0.0, 1.5, 0.5)],
    &[(ReloadSpread, 0.1, 0.5, 0.1)],
    &[(ShotSpeed, 1.0, 14.0, 0.5)],
    &[(ShotRange, 1.0, 9.0, 0.5), (ShotRadius, 0.0, 0.5, 0.1), (Pierce, 0.0, 4.0, 1.0)],
    &[(FlightTime, 0.0, 1.5, 0.25), (Lead, 0.0, 1.0, 0.5)],
    &[(Scatter, 0.1, 1.0, 0.1)],
    &[(ExtraShots, 1.0, 4.0, 1.0), (Fan, 0.0, 360.0, 45.0), (Gap, 0.0, 0.5, 0.25)],
    &[(Splash, 0.5, 2.0, 0.25), (SplashFalloff, 0.0, 1.0, 0.25), (SplashCap, 0.0, 3.0, 1.0)],
    &[(DamageShare, 0.01, 0.1, 0.01)],
    &[(Push, 0.1, 0.6, 0.1)],
];
const BODIES: &[Family] = &[
    &[(Hp, 10.0, 120.0, 5.0)],
    &[(Hp, 10.0, 120.0, 5.0), (Armor, 0.0, 3.0, 0.5), (Regen, 0.5, 5.0, 0.5), (RegenDelay, 0.0, 3.0, 1.0)],
];
const LIMITED: &[Family] = &[&[(Uses, 1.0, 20.0, 1.0)], &[(Lifetime, 2.0, 30.0, 0.5)], &[(BuildTime, 0.5, 4.0, 0.5)]];
const HOSTILE: &[Family] = &[
    &[(Range, 0.5, 3.0, 0.5)],
    &[(Range, 0.5, 3.0, 0.5), (ShotSpeed, 2.0, 9.0, 0.5)],
    &[(Splash, 0.5, 1.5, 0.5), (ExtraTargets, 0.0, 2.0, 1.0)],
    &[(Spread, 0.1, 0.3, 0.1), (ReloadSpread, 0.0, 0.4, 0.2)],
];
const EFFECTS: usize = 6;
const SKILLS: usize = 8;
const ALLIES: usize = 4;

pub fn level_of_version_2(seed: u64) -> Level {
    let mut maker = Maker { dice: Dice::new(seed, Stream::Search) };
    let levels = std::iter::repeat_with(|| maker.level_of_version_2());
    { levels }.find(|level| check::errors(level).is_empty()).unwrap()
}

/// The plan of version 1, with repairs, rallies and moves among its steps.
pub fn plan_of_version_2(level: &Level, seed: u64) -> Plan {
    let (mut maker, mut steps, mut built) = (Maker { dice: Dice::new(seed, Stream::Enemies) }, Vec::new(), Vec::new());
    for step in super::plan(level, seed).steps {
        built.extend(if let Action::Build { at, .. } = step.action { Some(at) } else { None });
        let (tick, anywhere) = (step.tick, maker.cell(level.tiles.width() + 1, level.tiles.height()));
        steps.push(step);
        let at = maker.dice.pick(&built).copied().unwrap_or(anywhere);
        let action = match (maker.dice.below(8), maker.dice.pick(&level.heroes)) {
            (0, _) => Action::Repair { at },
            (1, _) => Action::Rally { at, to: at.centre().along(Point::new(0.5, -0.25), maker.number(-4.0, 4.0, 1.0)) },
            (2, Some(hero)) => Action::Move { hero: hero.ally.clone(), to: anywhere.centre() },
            (3, _) => Action::Target { at, mode: maker.one_of(&Targeting::ALL) },
            _ => continue,
        };
        steps.push(Step { tick, action });
    }
    Plan { seed, steps }
}

impl Maker {
    fn families(&mut self, families: &[Family], chance: f64) -> StatMap {
        let chosen: Vec<_> = families.iter().filter(|_| self.dice.chance(chance)).collect();
        chosen
            .into_iter()
            .flat_map(|family| *family)
            .map(|&(stat, low, high, step)| (stat, self.number(low, high, step)))
            .collect()
    }

    fn ids(&mut self, prefix: &str, count: usize, chance: f64) -> Vec<String> {
        (0..count).filter(|_| self.dice.chance(chance)).map(|index| format!("{prefix}{index}")).collect()
    }

    fn inflicts(&mut self) -> BTreeMap<String, f64> {
        self.ids("x", EFFECTS, 0.08).into_iter().map(|id| (id, self.one_of(&[1.0, 1.0, 0.5]))).collect()
    }

    fn any_ally(&mut self, chance: f64) -> String {
        if self.dice.chance(chance) { format!("y{}", self.dice.below(ALLIES)) } else { String::new() }
    }

    fn level_of_version_2(&mut self) -> Level {
        let mut level = self.level(true);
        let preset = &mut level.preset;
        preset.effects = (0..EFFECTS).map(|index| self.effect(index)).collect();
        preset.skills = (0..SKILLS).map(|index| self.skill(index)).collect();
        preset.allies = (0..ALLIES).map(|index| self.ally(index)).collect();
        preset.towers.iter_mut().for_each(|tower| self.arm_tower(tower));
        preset.enemies.iter_mut().enumerate().for_each(|(index, enemy)| self.arm_enemy(index, enemy));
        for ability in &mut preset.abilities {
            (ability.inflicts, ability.ally, ability.troops) = (self.inflicts(), self.any_ally(0.5), 2);
        }
        for group in level.waves.iter_mut().flat_map(|wave| &mut wave.groups) {
            if self.dice.chance(0.2) {
                group.pool = [("e0".into(), 1.0), (std::mem::take(&mut group.enemy), 2.0)].into();
                group.draw_once = self.dice.chance(0.5);
            }
        }
        let (width, height) = (level.tiles.width(), level.tiles.height());
        let heroes = self.ids("y", ALLIES, 0.35).into_iter();
        level.heroes = heroes.map(|ally| Hero { ally, at: self.cell(width, height).centre() }).collect();
        let built = self.ids("t", 4, 0.2).into_iter();
        level.built =
            built.map(|tower| BuiltTower { tower, at: self.cell(width, height), upgrades: Vec::new() }).collect();
        (level.sealing, level.pacing) = (self.dice.chance(0.4), self.one_of(&Pacing::ALL));
        (level.scale.armor, level.growth.damage, level.increase.hp) = (self.number(0.5, 1.5, 0.5), 1.1, 0.1);
        level
    }

    fn effect(&mut self, index: usize) -> Effect {
        let mut some = |low, high, step| {
            let stats: Vec<_> = EffectStat::ALL.into_iter().filter(|_| self.dice.chance(0.2)).collect();
            stats.into_iter().map(|stat| (stat, self.number(low, high, step))).collect()
        };
        let (add, multiply) = (some(-0.5, 2.0, 0.25), some(0.25, 1.75, 0.25));
        let (stun, inherited) = (self.dice.chance(0.2), self.dice.chance(0.4));
        let (time, stacks) = (self.number(0.1, if stun { 0.5 } else { 4.0 }, 0.1), self.one_of(&[1, 1, 3]));
        Effect { id: format!("x{index}"), time, stacks, stun, inherited, add, multiply, ..Effect::default() }
    }

    fn skill(&mut self, index: usize) -> Skill {
        let (on, on_death) = (self.one_of(&SkillTarget::ALL), self.dice.chance(0.2));
        let mut stats = match on {
            SkillTarget::Foes => self.families(ATTACKS, 0.2),
            _ => self.families(&[&[(Heal, 1.0, 9.0, 1.0)], &[(HealShare, 0.05, 0.2, 0.05)], ATTACKS[0]], 0.5),
        };
        stats.extend([(Damage, self.sometimes(0.8, 2.0, 25.0, 1.0)), (Range, self.number(0.0, 3.5, 0.5))]);
        let spawns = index == SKILLS - 1 && !on_death;
        stats.insert(Uses, self.sometimes(if spawns { 1.0 } else { 0.3 }, 1.0, 4.0, 1.0));
        Skill {
            id: format!("s{index}"),
            on,
            on_death,
            stats,
            cooldown: self.number(0.5, 5.0, 0.25),
            first: self.sometimes(0.5, 0.5, 4.0, 0.5),
            below: self.one_of(&[1.0, 1.0, 0.8, 0.5]),
            gold: self.sometimes(0.15, 1.0, 5.0, 1.0) as u64,
            spawn: spawns.then(|| Child { enemy: "e0".into(), count: 2 }).into_iter().collect(),
            targeting: self.one_of(&Targeting::ALL),
            flight: self.one_of(&Flight::ALL),
            faces: if self.dice.chance(0.2) { self.one_of(&Facing::ALL) } else { Facing::Target },
            lock: self.dice.chance(0.2),
            inflicts: self.inflicts(),
            ..Skill::default()
        }
    }

    fn extend_upgrade(&mut self, upgrade: &mut Upgrade) {
        upgrade.kills = self.sometimes(0.3, 1.0, 5.0, 1.0) as u32;
        upgrade.set = self.families(ATTACKS, 0.05);
        upgrade.add.extend(
            self.families(&[BODIES[0], LIMITED[0], &[(Troops, 1.0, 2.0, 1.0)], &[(Speed, 0.5, 1.0, 0.5)]], 0.15),
        );
        upgrade.flight = if self.dice.chance(0.2) { self.one_of(&Flight::ALL) } else { Flight::Homing };
        (upgrade.skills, upgrade.drops) = (self.ids("s", SKILLS, 0.05), self.ids("s", SKILLS, 0.1));
        (upgrade.inflicts, upgrade.aura, upgrade.ally) =
            (self.inflicts(), self.ids("x", EFFECTS, 0.03), self.any_ally(0.3));
    }

    fn arm_tower(&mut self, tower: &mut Tower) {
        tower.stats.extend(
            [self.families(ATTACKS, 0.25), self.families(BODIES, 0.5), self.families(LIMITED, 0.12)]
                .into_iter()
                .flatten(),
        );
        tower.stats.extend([(Troops, self.sometimes(0.7, 1.0, 3.0, 1.0)), (RallyRange, self.number(0.0, 3.0, 0.5))]);
        (tower.flight, tower.targeting) = (self.one_of(&Flight::ALL), self.one_of(&Targeting::ALL));
        tower.faces = if self.dice.chance(0.3) { self.one_of(&Facing::ALL) } else { Facing::Target };
        (tower.lock, tower.fresh_first) = (self.dice.chance(0.2), self.dice.chance(0.2));
        (tower.skills, tower.aura) = (self.ids("s", SKILLS, 0.08), self.ids("x", EFFECTS, 0.04));
        (tower.inflicts, tower.ally) = (self.inflicts(), self.any_ally(0.35));
        (tower.size, tower.recharge) = (self.one_of(&[1, 1, 1, 2]), self.sometimes(0.2, 0.5, 3.0, 0.5));
        if self.dice.chance(0.5) {
            tower.ground = Tile::ALL.into();
        }
        tower.upgrades.iter_mut().for_each(|upgrade| self.extend_upgrade(upgrade));
    }

    fn ally(&mut self, index: usize) -> Ally {
        let mut tower = self.tower(index, true);
        self.arm_tower(&mut tower);
        let Tower { mut stats, targeting, hits, detects, flight, faces, lock, inflicts, skills, upgrades, .. } = tower;
        stats.extend(self.families(BODIES, 0.7));
        stats.extend([
            (Range, self.sometimes(0.4, 0.5, 3.0, 0.5)),
            (Speed, self.sometimes(0.8, 0.5, 3.0, 0.25)),
            (Sight, self.sometimes(0.85, 0.5, 2.5, 0.25)),
            (Respawn, self.sometimes(0.8, 0.5, 6.0, 0.5)),
        ]);
        Ally {
            id: format!("y{index}"),
            stats,
            targeting,
            hits,
            detects,
            flight,
            faces,
            lock,
            inflicts,
            skills,
            upgrades,
            ..Ally::default()
        }
    }

    fn arm_enemy(&mut self, index: usize, enemy: &mut Enemy) {
        if self.dice.chance(0.7) {
            enemy.stats = self.families(HOSTILE, 0.3);
            enemy
                .stats
                .extend([(Damage, self.sometimes(0.95, 2.0, 20.0, 1.0)), (FireRate, self.number(0.5, 3.0, 0.5))]);
        }
        // The last skill spawns the first enemy, which must not bring itself.
        (enemy.skills, enemy.inflicts) = (self.ids("s", SKILLS - usize::from(index == 0), 0.08), self.inflicts());
        (enemy.halts, enemy.overflow, enemy.leak_by_hp) =
            (self.dice.chance(0.3), self.dice.chance(0.5), self.dice.chance(0.2));
        (enemy.radius, enemy.priority) = (self.number(0.0, 0.6, 0.1), self.sometimes(0.1, -1.0, 2.0, 1.0));
        (enemy.evasion, enemy.bounty) = (self.sometimes(0.1, 0.1, 0.5, 0.1), enemy.bounty + self.one_of(&[0.0, 0.5]));
        (enemy.siege, enemy.siege_times) = (self.sometimes(0.25, 0.5, 3.0, 0.5), self.one_of(&[0, 1, 3]));
        (enemy.hp_spread, enemy.speed_spread) =
            (self.sometimes(0.2, 0.1, 0.3, 0.1), self.sometimes(0.2, 0.1, 0.3, 0.1));
        for key in self.ids("x", EFFECTS, 0.1).into_iter().chain(["push".into(), "block".into()]) {
            enemy.takes_effects.insert(key, self.one_of(&[0.0, 0.5, 1.0, 1.0, 1.0]));
        }
    }
}

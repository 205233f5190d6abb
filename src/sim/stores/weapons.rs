//! Loadouts with their names turned into indices, so that play looks up no text.

use super::{Ailments, Defender, Handle};
use crate::level::{Flight, Layers, Loadout, Point, Preset, Stat, Stats, UpgradeSet};
use crate::sim::{Actor, Area, HZ, Source, Tick, duration};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The weapon behind a shot or an effect, and who held it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Origin {
    pub weapon: Handle<Weapon>,
    /// The holder's id, as events give it.
    pub id: u32,
    /// Where a tower or ally with that id is, unless it has gone.
    pub defender: Handle<Defender>,
}

/// Whose weapon it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Model {
    Tower { kind: usize, upgrades: UpgradeSet },
    Ally { kind: usize, upgrades: UpgradeSet },
    Enemy(usize),
    Ability(usize),
}

#[derive(Clone, Debug)]
pub struct Weapon {
    pub model: Model,
    /// Of a tower and the upgrades that can be bought.
    pub price: u64,
    /// Which of its holder's skills it is, if it is not the holder's own attack.
    pub skill: Option<usize>,
    pub stats: Stats,
    /// By enemy kind: the factor on its damage, which is 0 where it cannot affect that kind.
    pub factors: Arc<[f64]>,
    pub hits: Layers,
    pub armor_floor: f64,
    /// Tiles a tick. Infinite for a shot that makes its whole flight at once.
    pub shot_step: f64,
    pub flight: Flight,
    pub facing: Option<Point>,
    pub lock: bool,
    pub fresh_first: bool,
    /// The strength and the ticks of each.
    pub ailments: Ailments<(f64, Tick)>,
    /// Effects and their chances.
    pub inflicts: Vec<(usize, f64)>,
    /// Whether a strike does more than wound.
    pub leaves_marks: bool,
    /// Whether a landing may strike more than its target.
    pub spreads: bool,
    /// For each straight shot of a firing: the cosine and sine of its turn.
    pub fan: Vec<Point>,
    /// In the order of the preset's table.
    pub skills: Vec<usize>,
    pub aura: Vec<usize>,
    pub ally: Option<usize>,
}

impl Weapon {
    fn new(preset: &Preset, model: Model, skill: Option<usize>) -> Self {
        let loadout = match (model, skill) {
            (Model::Enemy(_), Some(skill)) => preset.skills[skill].hostile_loadout(),
            (_, Some(skill)) => preset.skills[skill].loadout(),
            (Model::Tower { kind, upgrades }, _) => preset.towers[kind].loadout(upgrades),
            (Model::Ally { kind, upgrades }, _) => preset.allies[kind].loadout(upgrades),
            (Model::Enemy(kind), _) => preset.enemies[kind].loadout(),
            (Model::Ability(index), _) => preset.abilities[index].loadout(),
        };
        let Loadout { stats, hits, flight, lock, fresh_first, .. } = loadout;
        let ailment = |strength: Stat, time: Stat| match duration(stats[time]) {
            0 => (0.0, 0),
            ticks => (stats[strength], ticks),
        };
        let (slow, burn) = (ailment(Stat::Slow, Stat::SlowTime), ailment(Stat::Burn, Stat::BurnTime));
        let shred = ailment(Stat::Shred, Stat::ShredTime);
        let effects = || preset.effects.iter().enumerate();
        let inflicts: Vec<_> =
            effects().filter_map(|(index, row)| Some((index, *loadout.inflicts.get(&row.id)?))).collect();
        let is_hostile = matches!(model, Model::Enemy(_));
        Self {
            model,
            price: loadout.cost,
            skill,
            stats,
            factors: preset.enemies.iter().filter(|_| !is_hostile).map(|enemy| loadout.factor_against(enemy)).collect(),
            hits,
            armor_floor: preset.armor_floor,
            shot_step: if stats[Stat::ShotSpeed] > 0.0 { stats[Stat::ShotSpeed] / HZ } else { f64::INFINITY },
            flight,
            facing: loadout.facing,
            lock,
            fresh_first,
            ailments: Ailments { slow, burn, shred },
            leaves_marks: slow.0 + burn.0 + shred.0 + stats[Stat::Push] > 0.0 || !inflicts.is_empty(),
            inflicts,
            spreads: stats[Stat::Splash] > 0.0 || stats[Stat::Chain] > 0.0,
            fan: if flight == Flight::Straight { fan(&stats) } else { Vec::new() },
            skills: (0..preset.skills.len())
                .filter(|&skill| loadout.skills.contains(&preset.skills[skill].id))
                .collect(),
            aura: effects().filter(|(_, row)| loadout.aura.contains(&row.id)).map(|(index, _)| index).collect(),
            ally: preset.ally_index(&loadout.ally),
        }
    }

    /// Whether it is an enemy's, and so aimed at towers and allies.
    #[inline(always)]
    pub fn is_hostile(&self) -> bool {
        matches!(self.model, Model::Enemy(_))
    }

    #[inline(always)]
    pub fn is_instant(&self) -> bool {
        self.shot_step == f64::INFINITY
    }

    #[inline(always)]
    pub fn affects(&self, enemy_kind: u32) -> bool {
        self.factors[enemy_kind as usize] > 0.0
    }

    pub fn names(&self, defender: &Defender) -> bool {
        if defender.is_tower() { self.hits.towers } else { self.hits.allies }
    }

    /// An attack that deals no damage is there for its effects, which need no hp.
    #[inline]
    pub fn harms(&self, defender: &Defender) -> bool {
        self.names(defender) && (defender.body.health.can_be_hurt() || self.stats[Stat::Damage] == 0.0)
    }

    #[inline]
    pub fn area(&self, from: Point, range: f64) -> Area {
        Area::of_attack(from, range, self.facing, self.stats[Stat::Breadth])
    }
}

/// The trigonometry is `libm`'s, which gives the same bits on every platform.
fn fan(stats: &Stats) -> Vec<Point> {
    let (extra, degrees) = (stats[Stat::ExtraShots], stats[Stat::Fan]);
    let turn = |number: f64| match extra {
        0.0 => 0.0,
        _ if degrees >= 360.0 - crate::level::EPSILON => number * 360.0 / (extra + 1.0),
        _ => (number / extra - 0.5) * degrees,
    };
    let turns = (0..=extra as u32).map(|number| libm::sincos(turn(number.into()).to_radians()));
    turns.map(|(sine, cosine)| Point::new(cosine, sine)).collect()
}

/// The weapons that a game has used so far. Shots keep theirs after their tower is upgraded or sold.
#[derive(Clone, Debug, Default)]
pub struct Armory {
    weapons: Vec<Weapon>,
    issued: BTreeMap<(Model, Option<usize>), Handle<Weapon>>,
}

impl std::ops::Index<Handle<Weapon>> for Armory {
    type Output = Weapon;

    #[inline(always)]
    fn index(&self, weapon: Handle<Weapon>) -> &Weapon {
        &self.weapons[weapon.index()]
    }
}

impl Armory {
    pub fn issue(&mut self, preset: &Preset, model: Model, skill: Option<usize>) -> Handle<Weapon> {
        *self.issued.entry((model, skill)).or_insert_with(|| {
            let mut weapon = Weapon::new(preset, model, skill);
            // Many holders have one skill, and upgrades seldom change whom a tower affects.
            if let Some(alike) =
                self.weapons.iter().rev().take(1 + preset.skills.len()).find(|other| other.factors == weapon.factors)
            {
                weapon.factors = alike.factors.clone();
            }
            self.weapons.push(weapon);
            Handle::new(self.weapons.len() as u32 - 1)
        })
    }

    pub fn source(&self, origin: Origin) -> Source {
        let (Weapon { model, skill, .. }, id) = (&self[origin.weapon], origin.id);
        let by = match *model {
            Model::Tower { kind, upgrades } => Actor::Tower { id, kind, upgrades },
            Model::Ally { kind, upgrades } => Actor::Ally { id, kind, upgrades },
            Model::Enemy(kind) => Actor::Enemy { id: id.into(), kind },
            Model::Ability(ability) => Actor::Ability(ability),
        };
        Source { by, skill: *skill }
    }
}

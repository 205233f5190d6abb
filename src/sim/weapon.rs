//! What a tower with its upgrades, or an ability, does to enemies.

use super::{HZ, Source, Tick, TowerId, whole};
use crate::level::{Preset, Stat, Stats, UpgradeSet};
use std::sync::Arc;

/// The weapon behind a shot or an effect, and the tower that held it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Origin {
    pub weapon: u32,
    pub tower: TowerId,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Model {
    Tower { kind: usize, upgrades: UpgradeSet },
    Ability(usize),
}

#[derive(Clone, Debug)]
pub struct Weapon {
    pub model: Model,
    pub stats: Stats,
    /// Tiles a tick.
    pub shot_step: f64,
    /// By effect: its strength and its ticks.
    pub effects: [(f64, Tick); 3],
    pub has_effects: bool,
    /// Whether a shot may strike more than its target.
    pub spreads: bool,
    pub extra_targets: usize,
    pub armor_floor: f64,
    /// By enemy kind: the factor on its damage, which is 0 where it cannot affect that kind.
    pub factors: Arc<[f64]>,
}

impl Weapon {
    /// The hp that a strike takes from an enemy of this kind.
    #[inline(always)]
    pub fn dealt(&self, damage: f64, armor: f64, kind: u32) -> f64 {
        let (pierced, least) = (damage - armor, damage * self.armor_floor);
        self.factors[kind as usize] * if pierced > least { pierced } else { least }
    }
}

/// The weapons that a game has used so far. Shots keep theirs after their tower is upgraded or sold.
#[derive(Clone, Debug, Default)]
pub struct Armory {
    weapons: Vec<Weapon>,
}

impl Armory {
    #[inline]
    pub fn get(&self, weapon: u32) -> &Weapon {
        &self.weapons[weapon as usize]
    }

    #[inline]
    pub fn factors(&self, weapon: u32) -> &[f64] {
        &self.get(weapon).factors
    }

    pub fn source(&self, origin: Origin) -> Source {
        match self.get(origin.weapon).model {
            Model::Tower { kind, upgrades } => Source::Tower { id: origin.tower, kind, upgrades },
            Model::Ability(ability) => Source::Ability(ability),
        }
    }

    pub fn issue(&mut self, preset: &Preset, model: Model) -> u32 {
        if let Some(known) = self.weapons.iter().position(|weapon| weapon.model == model) {
            return known as u32;
        }
        let (stats, factors) = match model {
            Model::Tower { kind, upgrades } => {
                let loadout = preset.towers[kind].loadout(upgrades);
                (loadout.stats, preset.enemies.iter().map(|enemy| loadout.factor_against(enemy)).collect())
            }
            Model::Ability(index) => {
                let ability = &preset.abilities[index];

                let mut stats = Stats::default();
                (stats[Stat::Slow], stats[Stat::SlowTime]) = (ability.slow, ability.slow_time);
                (
                    stats,
                    preset.enemies.iter().map(|enemy| enemy.takes_damage(ability.effective_damage_type())).collect(),
                )
            }
        };
        let effects = [(Stat::Slow, Stat::SlowTime), (Stat::Burn, Stat::BurnTime), (Stat::Shred, Stat::ShredTime)]
            .map(|(strength, time)| (stats[strength], whole(stats[time] * HZ + 0.5) as Tick))
            .map(|(strength, ticks)| if ticks == 0 { (0.0, 0) } else { (strength, ticks) });
        self.weapons.push(Weapon {
            model,
            stats,
            shot_step: stats[Stat::ShotSpeed] / HZ,
            effects,
            has_effects: effects.iter().any(|(strength, _)| *strength > 0.0),
            spreads: stats[Stat::Splash] > 0.0 || stats[Stat::Chain] > 0.0,
            extra_targets: stats[Stat::ExtraTargets] as usize,
            armor_floor: preset.armor_floor,
            factors,
        });
        self.weapons.len() as u32 - 1
    }
}

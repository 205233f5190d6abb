//! What a tower with some upgrades is worth against each stream, before its site is counted.

use super::outlook::Stream;
use super::survey::Survey;
use crate::level::damage::past_armor;
use crate::level::{Enemy, Loadout, Stat, UpgradeSet};
use std::sync::Arc;

/// A bot weighs an upgrade together with those that it leads to, this many steps deep.
const LOOKAHEAD: usize = 3;
const MOST_PROSPECTS: usize = 12;

#[derive(Clone, Debug)]
pub struct Gear {
    pub kind: usize,
    pub upgrades: UpgradeSet,
    pub loadout: Loadout,
    /// By stream. Empty until asked for.
    pub matchups: Vec<Matchup>,
    /// Whether it makes other towers better.
    pub supports: bool,
    prospects: Option<Arc<[Prospect]>>,
}

/// Gear that some upgrades lead to.
#[derive(Clone, Copy, Debug)]
pub struct Prospect {
    pub gear: usize,
    pub first_step: usize,
    pub steps: usize,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Matchup {
    /// Useful hp a second while it has a target: after armor, overkill and lost shots, with splash and chains.
    pub dps: f64,
    pub burn_dps: f64,
    /// The `dps` that each point of armor shredded adds.
    pub dps_per_shred: f64,
    /// On average over those in its range: the share by which they take longer, and the armor that they lose.
    pub slow: f64,
    pub shred: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Catalogue {
    gear: Vec<Gear>,
}

impl std::ops::Index<usize> for Catalogue {
    type Output = Gear;

    fn index(&self, index: usize) -> &Gear {
        &self.gear[index]
    }
}

impl Catalogue {
    pub fn find(&mut self, survey: &Survey, kind: usize, upgrades: UpgradeSet) -> usize {
        self.gear.iter().position(|gear| gear.kind == kind && gear.upgrades == upgrades).unwrap_or_else(|| {
            let loadout = survey.level().preset.towers[kind].loadout(upgrades);
            let supports = loadout.helps_others();
            self.gear.push(Gear { kind, upgrades, loadout, matchups: Vec::new(), supports, prospects: None });
            self.gear.len() - 1
        })
    }

    pub fn prospects(&mut self, survey: &Survey, gear: usize) -> Arc<[Prospect]> {
        if let Some(known) = &self.gear[gear].prospects {
            return known.clone();
        }
        let Gear { kind, upgrades: owned, .. } = self.gear[gear];
        let tower = &survey.level().preset.towers[kind];
        let allowed =
            |set, upgrade| survey.rules.offers_upgrade(kind, upgrade) && tower.upgrade_block(set, upgrade).is_none();
        let roots = (0..tower.upgrades.len()).filter(|&upgrade| allowed(owned, upgrade));
        let mut chains: Vec<_> = roots.map(|upgrade| (owned.with(upgrade), upgrade, upgrade)).collect();
        let mut index = 0;
        while let Some(&(set, first, last)) = chains.get(index).filter(|_| chains.len() < MOST_PROSPECTS) {
            let follows = |&next: &usize| tower.upgrades[next].after == tower.upgrades[last].id && allowed(set, next);
            if set.len() - owned.len() < LOOKAHEAD {
                chains.extend((0..tower.upgrades.len()).filter(follows).map(|next| (set.with(next), first, next)));
            }
            index += 1;
        }
        let prospect = |(set, first_step, _): (UpgradeSet, _, _)| Prospect {
            gear: self.find(survey, kind, set),
            first_step,
            steps: set.len() - owned.len(),
        };
        let prospects: Arc<[_]> = chains.into_iter().map(prospect).collect();
        self.gear[gear].prospects = Some(prospects.clone());
        prospects
    }

    pub fn forget_matchups(&mut self) {
        self.gear.iter_mut().for_each(|gear| gear.matchups.clear());
    }

    pub fn study(&mut self, survey: &Survey, gear: usize, streams: &[Stream]) {
        let (Gear { loadout, matchups, .. }, preset) = (&mut self.gear[gear], &survey.level().preset);
        if matchups.is_empty() {
            matchups.extend(streams.iter().map(|s| matchup(loadout, s, &preset.enemies[s.kind], preset.armor_floor)));
        }
    }
}

fn matchup(loadout: &Loadout, stream: &Stream, enemy: &Enemy, armor_floor: f64) -> Matchup {
    let (stats, factor) = (&loadout.stats, loadout.factor_against(enemy));
    let (rate, range, shot_speed) = (stats[Stat::FireRate], stats[Stat::Range], stats[Stat::ShotSpeed]);
    if factor == 0.0 || rate == 0.0 {
        return Matchup::default();
    }
    let in_range = (2.0 * range * stream.density).clamp(1.0, stream.count.max(2.0 * stream.density).max(1.0));
    let (splashed, jumps) = bystanders(loadout, stream);
    let volley = (1.0 + stats[Stat::ExtraTargets]).min(in_range);
    let (flight, catches) = match shot_speed > 0.0 {
        true => (0.7 * range / shot_speed, ((shot_speed / stream.speed - 0.7) / 1.1).clamp(0.05, 1.0)),
        false => (0.0, 1.0),
    };
    let useful = |damage: f64, armor: f64| {
        let strike = past_armor(damage, armor, armor_floor) * factor;
        // Part of the last strike is overkill, and so are the shots then in flight.
        let wasted = strike * (0.4 + 0.5 * flight * rate) + flight * 0.08 * stream.hp;
        strike.min(stream.hp).min(strike * stream.hp / (stream.hp + wasted) * 1.1)
    };
    let dps_against = |armor: f64| {
        let mut damage = loadout.mean_damage();
        let mut dealt = useful(damage, armor) * (1.0 + splashed);
        for jump in 0..(jumps.min(8.0) + 0.99) as u32 {
            damage *= 1.0 - stats[Stat::ChainDecay];
            dealt += useful(damage, armor) * (jumps - f64::from(jump)).min(1.0);
        }
        dealt * rate * volley * catches
    };
    let dps = dps_against(enemy.armor);
    // A tower keeps shooting the same enemy, so an effect reaches few more than one shot strikes.
    let reached = |time: Stat| {
        volley
            * catches
            * (1.0 + splashed + jumps)
            * (rate * stats[time]).min(1.0 + 0.5 * stats[time] / stream.interval.max(1.0 / rate))
    };
    let felt = |effect, strength: Stat, time| {
        stats[strength] * enemy.takes_effect(effect) * (reached(time) / in_range).min(1.0).sqrt()
    };
    let burn = (stats[Stat::Burn] * enemy.takes_effect("burn")).min(stream.hp / stats[Stat::BurnTime].max(1.0) * 1.5);
    Matchup {
        dps,
        burn_dps: burn * reached(Stat::BurnTime).min(stream.count) * 0.85,
        dps_per_shred: if enemy.armor > 0.0 { (dps_against(0.0) - dps) / enemy.armor } else { 0.0 },
        slow: 1.0 / (1.0 - felt("slow", Stat::Slow, Stat::SlowTime).min(0.85)) - 1.0,
        shred: felt("shred", Stat::Shred, Stat::ShredTime).min(enemy.armor),
    }
}

/// How many others a shot's splash strikes, and how many jumps its chain makes, in this crowd.
fn bystanders(loadout: &Loadout, stream: &Stream) -> (f64, f64) {
    let others = (stream.count - 1.0).max(stream.density - 0.5).max(0.0);
    let splashed = (1.5 * loadout.stats[Stat::Splash] * stream.density - 0.45).clamp(0.0, others);
    let linked = (1.2 * loadout.stats[Stat::ChainRange] * stream.density - 0.4).clamp(0.0, 1.0);
    (splashed, (loadout.stats[Stat::Chain] * linked * 0.85).min(others - splashed))
}

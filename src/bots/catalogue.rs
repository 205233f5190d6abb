//! The towers that a bot has thought of, each with some upgrades, and what each is worth before its site is counted.

use super::outlook::Squad;
use super::sites::Reach;
use super::survey::Survey;
use super::trials::{Matchup, Range};
use crate::level::{Cell, Loadout, Stat, UpgradeSet};
use crate::sim::{EnemyView, Game};
use std::sync::Arc;

/// A bot weighs an upgrade together with those that it leads to, this many steps deep.
const LOOKAHEAD: usize = 3;
const MOST_PROSPECTS: usize = 12;

/// A kind of tower with some of its upgrades.
#[derive(Clone, Debug)]
pub struct Variant {
    pub kind: usize,
    pub upgrades: UpgradeSet,
    pub loadout: Loadout,
    pub reach: Reach,
    /// Gold a wave.
    pub income: f64,
    /// By squad. Empty until asked for.
    pub matchups: Vec<Matchup>,
    /// Whether it makes other towers better against any of them, and whether its like makes it worse.
    pub supports: bool,
    pub overlaps: bool,
    /// Whether its help goes to towers around it, and not by way of the enemies.
    pub helps_towers: bool,
    prospects: Option<Arc<[Prospect]>>,
}

impl Variant {
    /// Whether it is for the wave at hand alone, and an enemy could be upon it before it works.
    pub fn comes_too_late(&self, game: &Game, cell: Cell) -> bool {
        let seconds = self.loadout.stats[Stat::BuildTime];
        let is_near = |enemy: EnemyView| enemy.at.distance(self.reach.centre(cell)) < enemy.full_speed * seconds;
        seconds > 0.0 && self.loadout.runs_out() && game.enemies().any(is_near)
    }
}

/// A variant that some upgrades lead to.
#[derive(Clone, Copy, Debug)]
pub struct Prospect {
    pub variant: usize,
    pub first_step: usize,
    pub steps: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Catalogue {
    variants: Vec<Variant>,
    /// By squad.
    ranges: Vec<Arc<Range>>,
}

impl std::ops::Index<usize> for Catalogue {
    type Output = Variant;

    fn index(&self, index: usize) -> &Variant {
        &self.variants[index]
    }
}

impl Catalogue {
    pub fn find(&mut self, survey: &Survey, kind: usize, upgrades: UpgradeSet) -> usize {
        self.variants.iter().position(|variant| variant.kind == kind && variant.upgrades == upgrades).unwrap_or_else(
            || {
                let preset = &survey.level().preset;
                let loadout = preset.towers[kind].loadout(upgrades);
                let (reach, income) = (Reach::of(preset, kind, &loadout), survey.trials.income((kind, upgrades)));
                let (matchups, supports, overlaps, prospects) = Default::default();
                self.variants.push(Variant {
                    kind,
                    upgrades,
                    helps_towers: loadout.helps_towers(),
                    loadout,
                    reach,
                    income,
                    matchups,
                    supports,
                    overlaps,
                    prospects,
                });
                self.variants.len() - 1
            },
        )
    }

    pub fn prospects(&mut self, survey: &Survey, variant: usize) -> Arc<[Prospect]> {
        if let Some(known) = &self.variants[variant].prospects {
            return known.clone();
        }
        let Variant { kind, upgrades: owned, .. } = self.variants[variant];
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
            variant: self.find(survey, kind, set),
            first_step,
            steps: set.len() - owned.len(),
        };
        let prospects: Arc<[_]> = chains.into_iter().map(prospect).collect();
        self.variants[variant].prospects = Some(prospects.clone());
        prospects
    }

    /// Turns to other squads.
    pub fn face(&mut self, ranges: Vec<Arc<Range>>) {
        self.ranges = ranges;
        self.variants.iter_mut().for_each(|variant| variant.matchups.clear());
    }

    pub fn study(&mut self, survey: &Survey, variant: usize, squads: &[Squad]) {
        let Variant { kind, upgrades, loadout, matchups, supports, overlaps, .. } = &mut self.variants[variant];
        if !matchups.is_empty() {
            return;
        }
        let may_help = loadout.does_more_than_wound() || survey.blocks(*kind);
        let runs_out = loadout.runs_out();
        matchups.extend(squads.iter().zip(&self.ranges).map(|(squad, range)| {
            match runs_out && squad.waves_ahead > 0 {
                true => Matchup::default(),
                false => survey.trials.matchup(range, (*kind, *upgrades), may_help),
            }
        }));
        *supports = matchups.iter().any(|matchup| matchup.assist > 0.0);
        *overlaps = matchups.iter().any(|matchup| matchup.overlap_loss > 0.0);
    }
}

//! What each tower, upgrade, ally, hero, ability and skill cost and did, over many games.

use super::ledger::{Account, Entry, Ledger, Row, Support};
use crate::balance::stats::{Estimate, Mean, Sum};
use crate::level::{Level, Place, Stat, TICK_RATE};
use crate::sim::{Game, Rules};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// A kind of tower, or those of its towers that have some upgrade. Their troops and skills count as their own.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Usage {
    /// `tower`, or `tower.upgrade`.
    pub id: String,
    #[serde(skip)]
    pub tower: usize,
    #[serde(skip)]
    pub upgrade: Option<usize>,
    /// The share of games in which it was bought.
    pub pick_rate: Estimate,
    /// These two are for one game.
    pub bought: f64,
    pub gold: f64,
    #[serde(flatten)]
    pub deeds: Deeds,
    /// These six are damage a second for each 100 gold that stood, while a wave was on, in the games that had any.
    /// `measured` = `paper` - `idle` - `overkill` - `armor` + `extra`.
    pub measured: Estimate,
    /// From the stats of one shot at one enemy. Scripts may rely on it, but nothing is judged by it.
    pub paper: f64,
    pub idle: f64,
    /// With shots that missed, or whose target was gone.
    pub overkill: f64,
    /// With resistances, and less weaknesses.
    pub armor: f64,
    /// All that the paper figure leaves out.
    pub extra: f64,
    /// The share of its firings that it never made, for want of a target. `None` if it has no attack of its own.
    pub idle_share: Option<f64>,
}

/// An ally, hero, ability or skill.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SupportUsage {
    pub kind: &'static str,
    pub id: String,
    #[serde(skip)]
    pub support: Support,
    /// The share of games in which it was used, or took the field.
    pub pick_rate: Estimate,
    /// How often that was, in one game.
    pub uses: f64,
    #[serde(flatten)]
    pub deeds: Deeds,
}

/// Means for one game.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Deeds {
    pub damage: Estimate,
    pub kills: f64,
    pub healed: f64,
    /// Summed over the enemies that were held up.
    pub seconds_held: f64,
    pub damage_taken: f64,
    /// How many were killed.
    pub lost: f64,
}

impl Usage {
    /// All the damage that it sent out, on the scale of `measured`.
    pub fn fired(&self) -> f64 {
        self.measured.value + self.overkill + self.armor
    }
}

impl Support {
    pub fn kind(self) -> &'static str {
        match self {
            Self::Hero(_) => "hero",
            Self::Ability(_) => "ability",
            Self::Ally(_) => "ally",
            Self::Skill(_) => "skill",
        }
    }

    pub fn place(self) -> Place {
        match self {
            Self::Hero(index) | Self::Ally(index) => Place::Ally(index),
            Self::Ability(index) => Place::Ability(index),
            Self::Skill(index) => Place::Skill(index),
        }
    }

    fn id_and_label(self, level: &Level) -> (&str, &str) {
        let preset = &level.preset;
        match self {
            Self::Hero(index) | Self::Ally(index) => (&preset.allies[index].id, preset.allies[index].label()),
            Self::Ability(index) => (&preset.abilities[index].id, preset.abilities[index].label()),
            Self::Skill(index) => (&preset.skills[index].id, preset.skills[index].label()),
        }
    }

    pub fn label(self, level: &Level) -> &str {
        self.id_and_label(level).1
    }
}

/// One row's entries in one game, with what its stats promised. In hp, but for the first three.
#[derive(Clone, Copy, Default)]
struct Output {
    gold_seconds: f64,
    firings: f64,
    possible_firings: f64,
    paper: f64,
    paper_fired: f64,
    dealt: f64,
    absorbed: f64,
    wasted: f64,
}

#[derive(Clone, Default)]
struct RowTally {
    games: u64,
    count: u64,
    gold: u128,
    damage: Mean,
    /// Kills, healing, ticks held, damage taken and losses.
    deeds: [Sum; 5],
    /// Those made, and those possible.
    firings: [Sum; 2],
    /// Measured, paper, idle, overkill, armor and extra.
    rates: [Mean; 6],
}

impl RowTally {
    fn add_deeds(&mut self, entry: &Entry) {
        let deeds = [entry.kills as f64, entry.healed, entry.held_ticks as f64, entry.taken, entry.lost as f64];
        self.deeds.iter_mut().zip(deeds).for_each(|(sum, value)| sum.add(value));
    }

    fn add_output(&mut self, output: Output) {
        self.damage.add(output.dealt);
        self.firings[0].add(output.firings);
        self.firings[1].add(output.possible_firings);
        if output.gold_seconds > 0.0 {
            let Output { paper, dealt, absorbed, wasted, .. } = output;
            let idle = (paper - output.paper_fired).max(0.0);
            let parts = [dealt, paper, idle, wasted, absorbed, dealt + wasted + absorbed + idle - paper];
            self.rates.iter_mut().zip(parts).for_each(|(rate, hp)| rate.add(100.0 * hp / output.gold_seconds));
        }
    }

    fn merge(&mut self, other: &Self) {
        self.games += other.games;
        self.count += other.count;
        self.gold += other.gold;
        self.damage.merge(&other.damage);
        let sums = self.deeds.iter_mut().chain(&mut self.firings);
        sums.zip(other.deeds.iter().chain(&other.firings)).for_each(|(sum, more)| sum.merge(*more));
        self.rates.iter_mut().zip(&other.rates).for_each(|(rate, more)| rate.merge(more));
    }

    fn deeds(&self, runs: u64) -> Deeds {
        let [kills, healed, held, damage_taken, lost] = self.deeds.map(|sum| sum.get() / runs as f64);
        let mut damage = self.damage;
        damage.merge(&Mean::of_counts([(0, runs - damage.count())]));
        Deeds { damage: damage.amount(), kills, healed, seconds_held: held / f64::from(TICK_RATE), damage_taken, lost }
    }
}

#[derive(Default)]
pub(super) struct UsageTally {
    towers: BTreeMap<Row, RowTally>,
    supports: BTreeMap<Support, RowTally>,
}

impl UsageTally {
    pub fn add(&mut self, mut ledger: Ledger, game: &Game) {
        ledger.close(game);
        let mut outputs = BTreeMap::<Row, Output>::new();
        for (&account, entry) in &ledger.entries {
            let (tower, upgrades) = match account {
                Account::Tower(tower, upgrades) => (tower, upgrades),
                Account::Support(support) => {
                    let tally = self.supports.entry(support).or_default();
                    (tally.games, tally.count) = (tally.games + 1, tally.count + entry.uses);
                    tally.damage.add(entry.dealt);
                    tally.add_deeds(entry);
                    continue;
                }
            };
            let loadout = game.rules().level().preset.towers[tower].loadout(upgrades);
            let (seconds, rate) = (entry.ticks as f64 / f64::from(TICK_RATE), loadout.stats[Stat::FireRate]);
            for upgrade in upgrades.iter().map(Some).chain([None]) {
                self.towers.entry((tower, upgrade)).or_default().add_deeds(entry);
                let output = outputs.entry((tower, upgrade)).or_default();
                output.gold_seconds += loadout.cost as f64 * seconds;
                output.firings += entry.uses as f64;
                output.possible_firings += rate * seconds;
                output.paper += loadout.dps() * seconds;
                output.paper_fired += if rate > 0.0 { entry.uses as f64 * loadout.dps() / rate } else { 0.0 };
                output.dealt += entry.dealt;
                output.absorbed += entry.absorbed;
                output.wasted += entry.wasted;
            }
        }
        outputs.into_iter().for_each(|(row, output)| self.towers.entry(row).or_default().add_output(output));
        for (row, (bought, gold)) in ledger.purchases {
            let tally = self.towers.entry(row).or_default();
            (tally.games, tally.count) = (tally.games + 1, tally.count + bought);
            tally.gold += u128::from(gold);
        }
    }

    pub fn merge(&mut self, other: Self) {
        other.towers.iter().for_each(|(&row, more)| self.towers.entry(row).or_default().merge(more));
        other.supports.iter().for_each(|(&row, more)| self.supports.entry(row).or_default().merge(more));
    }

    /// Each tower that is offered or stood from the start, followed by such upgrades.
    pub fn towers(&self, rules: &Rules, runs: u64) -> Vec<Usage> {
        let towers = &rules.level().preset.towers;
        let rows_of = |tower: usize| {
            [None].into_iter().chain((0..towers[tower].upgrades.len()).map(Some)).map(move |upgrade| (tower, upgrade))
        };
        let is_listed = |row @ &(tower, upgrade): &Row| {
            let can_be_reached = |it| towers[tower].lineage(it).iter().all(|step| rules.offers_upgrade(tower, step));
            let is_offered = rules.offers_tower(tower) && upgrade.is_none_or(can_be_reached);
            is_offered || self.towers.contains_key(row)
        };
        let usage = |(tower, upgrade): Row| {
            let (row, tally) = (&towers[tower], self.towers.get(&(tower, upgrade)).cloned().unwrap_or_default());
            let [_, paper, idle, overkill, armor, extra] = tally.rates.map(|rate| rate.value());
            let [firings, possible] = tally.firings.map(Sum::get);
            Usage {
                id: upgrade
                    .map_or_else(|| row.id.clone(), |upgrade| format!("{}.{}", row.id, row.upgrades[upgrade].id)),
                tower,
                upgrade,
                pick_rate: Estimate::share(tally.games, runs),
                bought: tally.count as f64 / runs as f64,
                gold: tally.gold as f64 / runs as f64,
                deeds: tally.deeds(runs),
                measured: tally.rates[0].amount(),
                paper,
                idle,
                overkill,
                armor,
                extra,
                idle_share: (possible > 0.0).then(|| (1.0 - firings / possible).max(0.0)),
            }
        };
        (0..towers.len()).flat_map(rows_of).filter(is_listed).map(usage).collect()
    }

    /// Each offered ability, and each hero, ally and skill that some game saw.
    pub fn supports(&self, rules: &Rules, runs: u64) -> Vec<SupportUsage> {
        let offered = (0..rules.level().preset.abilities.len()).filter(|&ability| rules.offers_ability(ability));
        let rows: BTreeSet<_> = offered.map(Support::Ability).chain(self.supports.keys().copied()).collect();
        let usage = |support: Support| {
            let tally = self.supports.get(&support).cloned().unwrap_or_default();
            SupportUsage {
                kind: support.kind(),
                id: support.id_and_label(rules.level()).0.to_owned(),
                support,
                pick_rate: Estimate::share(tally.games, runs),
                uses: tally.count as f64 / runs as f64,
                deeds: tally.deeds(runs),
            }
        };
        rows.into_iter().map(usage).collect()
    }
}

//! What each tower and upgrade cost and did, beside what its numbers promise.

use crate::balance::stats::{Estimate, Mean};
use crate::level::{Stat, TICK_RATE, UpgradeSet};
use crate::sim::{Actor, AllyId, Command, Event, Game, Home, Rules, Source, TowerId};
use serde::Serialize;
use std::collections::{BTreeMap, HashMap};

/// A kind of tower, or those of its towers that have some upgrade.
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
    /// These three are for one game.
    pub bought: f64,
    pub gold: f64,
    pub damage: Estimate,
    /// These six are damage a second for each 100 gold that stood, while a wave was on, in the games that had any.
    /// `measured` = `paper` - `idle` - `overkill` - `armor` + `extra`.
    pub measured: Estimate,
    pub paper: f64,
    pub idle: f64,
    /// With shots whose target was gone.
    pub overkill: f64,
    /// With resistances, and less weaknesses.
    pub armor: f64,
    /// Splash, chains, extra targets and boosts, which the paper figure leaves out.
    pub extra: f64,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    /// Of waves being on, summed over the towers.
    ticks: u64,
    firings: u64,
    dealt: f64,
    absorbed: f64,
    wasted: f64,
}

/// One game's accounts, by kind of tower and set of upgrades.
#[derive(Default)]
pub(super) struct GameUsage {
    entries: BTreeMap<(usize, UpgradeSet), Entry>,
    /// With the wave clock at which each took its present form.
    standing: HashMap<TowerId, (usize, UpgradeSet, u64)>,
    /// Each soldier's tower, which counts what the soldier deals as its own.
    troops: HashMap<AllyId, TowerId>,
    /// The kind of the tower that last changed, which is the one that an upgrade was bought for.
    last_changed: usize,
    purchases: BTreeMap<Row, (u64, u64)>,
    waves_on: u32,
    wave_clock: u64,
    last_tick: u64,
}

/// A tower's index, and an upgrade's.
type Row = (usize, Option<usize>);

impl GameUsage {
    fn advance(&mut self, tick: u64) {
        self.wave_clock += if self.waves_on > 0 { tick.saturating_sub(self.last_tick) } else { 0 };
        self.last_tick = tick;
    }

    pub fn note(&mut self, tick: u64, event: &Event) {
        self.advance(tick);
        let mut post = |source: Source, change: &dyn Fn(&mut Entry)| {
            if let Some((kind, upgrades)) = self.payer(source) {
                change(self.entries.entry((kind, upgrades)).or_default());
            }
        };
        match *event {
            Event::Fired { source: source @ Source { by: Actor::Tower { .. }, skill: None }, first: true, .. } => {
                post(source, &|entry| entry.firings += 1)
            }
            Event::Struck { source, rolled, absorbed, dealt, .. } => post(source, &|entry| {
                entry.dealt += dealt;
                entry.absorbed += absorbed;
                entry.wasted += rolled - absorbed - dealt;
            }),
            Event::Burned { source, dealt, .. } => post(source, &|entry| entry.dealt += dealt),
            Event::Missed { source, rolled } => post(source, &|entry| entry.wasted += rolled),
            Event::WaveStarted { .. } => self.waves_on += 1,
            Event::WaveCleared { .. } => self.waves_on -= 1,
            Event::TowerAppeared { tower, .. } | Event::Changed { who: tower } => self.put_up(tower),
            Event::Departed { who: Actor::Tower { id, .. }, .. } => self.take_down(id),
            Event::Departed { who: Actor::Ally { id, .. }, .. } => _ = self.troops.remove(&id),
            Event::AllyAppeared { ally: Actor::Ally { id, .. }, home: Home::Tower(tower), .. } => {
                _ = self.troops.insert(id, tower)
            }
            Event::Acted { command, gold } => self.note_purchase(command, gold.unsigned_abs()),
            _ => {}
        }
    }

    /// The tower that an attack's damage counts for.
    fn payer(&self, source: Source) -> Option<(usize, UpgradeSet)> {
        match source.by {
            Actor::Tower { kind, upgrades, .. } => Some((kind, upgrades)),
            Actor::Ally { id, .. } => {
                self.standing.get(self.troops.get(&id)?).map(|&(kind, upgrades, _)| (kind, upgrades))
            }
            Actor::Enemy { .. } | Actor::Ability(_) => None,
        }
    }

    fn note_purchase(&mut self, command: Command, gold: u64) {
        let row = match command {
            Command::Build { tower, .. } => (tower, None),
            Command::Upgrade { upgrade, .. } => {
                self.purchases.entry((self.last_changed, None)).or_default().1 += gold;
                (self.last_changed, Some(upgrade))
            }
            _ => return,
        };
        let purchase = self.purchases.entry(row).or_default();
        *purchase = (purchase.0 + 1, purchase.1 + gold);
    }

    fn put_up(&mut self, tower: Actor) {
        if let Actor::Tower { id, kind, upgrades } = tower {
            self.take_down(id);
            self.standing.insert(id, (kind, upgrades, self.wave_clock));
            self.last_changed = kind;
        }
    }

    fn take_down(&mut self, id: TowerId) {
        if let Some((kind, upgrades, since)) = self.standing.remove(&id) {
            self.entries.entry((kind, upgrades)).or_default().ticks += self.wave_clock - since;
        }
    }
}

/// In hp, but for `gold_seconds`.
#[derive(Clone, Copy, Default)]
struct Output {
    gold_seconds: f64,
    paper: f64,
    fired: f64,
    dealt: f64,
    absorbed: f64,
    wasted: f64,
}

#[derive(Clone, Default)]
struct RowTally {
    games: u64,
    bought: u64,
    gold: u128,
    damage: Mean,
    /// Measured, paper, idle, overkill, armor and extra.
    rates: [Mean; 6],
}

#[derive(Default)]
pub(super) struct UsageTally(BTreeMap<Row, RowTally>);

impl UsageTally {
    pub fn add(&mut self, mut game_usage: GameUsage, game: &Game) {
        game_usage.advance(game.tick());
        game.towers().for_each(|tower| game_usage.take_down(tower.id));
        let mut outputs = BTreeMap::<Row, Output>::new();
        for (&(tower, upgrades), entry) in &game_usage.entries {
            let loadout = game.rules().level().preset.towers[tower].loadout(upgrades);
            let (seconds, rate) = (entry.ticks as f64 / f64::from(TICK_RATE), loadout.stats[Stat::FireRate]);
            for upgrade in upgrades.iter().map(Some).chain([None]) {
                let output = outputs.entry((tower, upgrade)).or_default();
                output.gold_seconds += loadout.cost as f64 * seconds;
                output.paper += loadout.dps() * seconds;
                output.fired += if rate > 0.0 { entry.firings as f64 * loadout.dps() / rate } else { 0.0 };
                output.dealt += entry.dealt;
                output.absorbed += entry.absorbed;
                output.wasted += entry.wasted;
            }
        }
        for (row, (bought, gold)) in game_usage.purchases {
            let (tally, output) = (self.0.entry(row).or_default(), outputs.get(&row).copied().unwrap_or_default());
            tally.games += 1;
            tally.bought += bought;
            tally.gold += u128::from(gold);
            tally.damage.add(output.dealt);
            if output.gold_seconds > 0.0 {
                let Output { paper, dealt, absorbed, wasted, .. } = output;
                let idle = (paper - output.fired).max(0.0);
                let parts = [dealt, paper, idle, wasted, absorbed, dealt + wasted + absorbed + idle - paper];
                tally.rates.iter_mut().zip(parts).for_each(|(rate, hp)| rate.add(100.0 * hp / output.gold_seconds));
            }
        }
    }

    pub fn merge(&mut self, other: Self) {
        for (row, more) in other.0 {
            let tally = self.0.entry(row).or_default();
            tally.games += more.games;
            tally.bought += more.bought;
            tally.gold += more.gold;
            tally.damage.merge(&more.damage);
            tally.rates.iter_mut().zip(&more.rates).for_each(|(rate, more)| rate.merge(more));
        }
    }

    pub fn finish(&self, rules: &Rules, runs: u64) -> Vec<Usage> {
        let towers = &rules.level().preset.towers;
        let rows_of = |tower: usize| {
            let offered =
                (0..towers[tower].upgrades.len()).filter(move |&upgrade| rules.offers_upgrade(tower, upgrade));
            [None].into_iter().chain(offered.map(Some)).map(move |upgrade| (tower, upgrade))
        };
        let usage = |(tower, upgrade): Row| {
            let (row, mut tally) = (&towers[tower], self.0.get(&(tower, upgrade)).cloned().unwrap_or_default());
            tally.damage.merge(&Mean::of_counts([(0, runs - tally.games)]));
            let [_, paper, idle, overkill, armor, extra] = tally.rates.map(|rate| rate.value());
            Usage {
                id: upgrade
                    .map_or_else(|| row.id.clone(), |upgrade| format!("{}.{}", row.id, row.upgrades[upgrade].id)),
                tower,
                upgrade,
                pick_rate: Estimate::share(tally.games, runs),
                bought: tally.bought as f64 / runs as f64,
                gold: tally.gold as f64 / runs as f64,
                damage: tally.damage.amount(),
                measured: tally.rates[0].amount(),
                paper,
                idle,
                overkill,
                armor,
                extra,
            }
        };
        (0..towers.len()).filter(|&tower| rules.offers_tower(tower)).flat_map(rows_of).map(usage).collect()
    }
}

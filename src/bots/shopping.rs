//! How a bot picks its next purchase: the most merit for the gold, among the few that it thinks of.

use super::bot::Bot;
use super::defence::ByStream;
use super::sites;
use crate::level::{Cell, Habit, Stat, UpgradeSet};
use crate::sim::{Command, Game};

/// At each choice, a bot thinks of this many kinds of tower, and of upgrading this many towers.
const KINDS_IN_MIND: usize = 12;
const TOWERS_IN_MIND: usize = 6;

/// The strength against every wave in view at which a patient bot stops buying.
const OVERWHELMING: f64 = 4.0;
/// A longer walk also serves every tower and upgrade that is bought later.
const LASTING: f64 = 3.0;

#[derive(Clone, Copy, Debug)]
pub struct Purchase {
    pub command: Command,
    pub cell: Cell,
    cost: f64,
}

/// The best purchases so far in one choice.
struct Shortlist {
    gold: f64,
    /// The gold that the bot would wait for before a purchase is worth half as much to it.
    patience: f64,
    fighting: Option<(Purchase, f64)>,
    /// Scored by the gold that each gold spent brings back a wave.
    farming: Option<(Purchase, f64)>,
}

fn keep_best(best: &mut Option<(Purchase, f64)>, purchase: Purchase, score: f64) {
    if score > best.map_or(1e-18, |best| best.1) {
        *best = Some((purchase, score));
    }
}

impl Shortlist {
    /// Merit for the gold, lowered by the wait for it. Of a `total` paid in steps, the `first` is the most pressing.
    fn worth(&self, gain: f64, first: f64, total: f64, site_price: f64) -> f64 {
        let shortfall = (first - self.gold).max(0.0) + 0.3 * (total - self.gold.max(first)).max(0.0);
        gain / (total + site_price + 1.0) / (1.0 + shortfall / self.patience)
    }
}

impl Bot {
    /// `None` if nothing is worth buying, or the gold is better kept for its interest.
    pub(super) fn choose(&mut self, game: &Game) -> Option<Purchase> {
        let (wave, to_come) = (self.wave.unwrap_or(0), &self.survey.gold_to_come);
        let (waves_left, patience) = ((to_come.len() - 1 - wave) as f64, self.temper.traits.patience);
        let safety = self.defence.margin(0) / self.temper.caution;
        let wave_gold = to_come[wave] - to_come[wave + 1] + 1.0;
        let mut list = Shortlist {
            gold: game.gold() as f64,
            patience: 1e-3 + 5.0 * patience * wave_gold * (safety * safety).clamp(0.5, 2.0),
            fighting: None,
            farming: None,
        };
        if self.temper.traits.may(Habit::Build) {
            self.consider_building(game, &mut list);
        }
        if self.temper.traits.may(Habit::Upgrade) {
            self.consider_upgrades(&mut list);
        }
        let economy = &self.survey.level().economy;
        if patience > 0.0 {
            let pays_back = |rate: f64| {
                rate * (waves_left - 1.0).min(15.0) * (0.55 + 0.5 * patience) > 1.0 && rate > economy.interest
            };
            if let Some((farm, rate)) = list.farming
                && pays_back(rate)
                && self.can_spare(game, farm.cost, rate)
            {
                return Some(farm);
            }
            let earns_more = economy.interest * list.gold < economy.interest_cap as f64 && waves_left > 1.0;
            if earns_more && economy.interest * patience > 0.01 && self.defence.margin(1) > 1.3 * self.temper.caution {
                return None;
            }
            // More would only take sites that waves not yet in view may need.
            if self.defence.margin(usize::MAX) > OVERWHELMING * self.temper.caution {
                return None;
            }
        }
        list.fighting.map(|best| best.0).or_else(|| self.dead_weight(game))
    }

    /// Whether the waves in view can still be met with this much gold sunk into something that pays `rate` of it a wave.
    fn can_spare(&self, game: &Game, cost: f64, rate: f64) -> bool {
        let loadouts = || self.defence.posts.iter().map(|post| &self.defence.catalogue[post.gear].loadout);
        let farmed: f64 = loadouts().map(|loadout| loadout.stats[Stat::WaveIncome]).sum::<f64>() + cost * rate;
        let in_arms: f64 = loadouts()
            .filter(|loadout| loadout.stats[Stat::WaveIncome] == 0.0)
            .map(|loadout| loadout.cost as f64)
            .sum();
        let to_come = &self.survey.gold_to_come[self.wave.unwrap_or(0)..];
        self.defence.streams.iter().zip(self.defence.strength).all(|(stream, strength)| {
            let ahead = stream.waves_ahead;
            let by_then = (game.gold() as f64 - cost + to_come[0] - to_come[ahead] + farmed * ahead as f64).max(0.0);
            // Gold is taken to add to a defence in proportion, and to buy the answer to a stream that has none yet.
            let strength = if ahead == 0 {
                strength
            } else {
                strength.max(0.3 * self.defence.margin(0)) * (1.0 + by_then / (in_arms + 1.0))
            };
            strength >= 0.75 * self.temper.caution
        })
    }

    fn consider_building(&mut self, game: &Game, list: &mut Shortlist) {
        let survey = self.survey.clone();
        let skipped = self.dice.below(survey.offered.len());
        let site_price = self.site_price(game);
        for &kind in survey.offered.iter().cycle().skip(skipped).take(survey.offered.len().min(KINDS_IN_MIND)) {
            let gear = self.studied(kind, UpgradeSet::NONE);
            let loadout = &self.defence.catalogue[gear].loadout;
            let (cost, income) = (loadout.cost as f64, loadout.stats[Stat::WaveIncome]);
            let purchase = |cell| Purchase { command: Command::Build { tower: kind, at: cell }, cell, cost };
            if income > 0.0
                && let Some(&cell) = survey.sites.spare.iter().find(|&&cell| self.is_free(game, cell))
            {
                keep_best(&mut list.farming, purchase(cell), income / (cost + site_price + 1.0));
            }
            // A weak tower may be the way to a strong one, which may want another site.
            let looks_ahead = self.temper.traits.patience > 0.0 && self.temper.traits.may(Habit::Upgrade);
            let prospects = self.defence.catalogue.prospects(&survey, gear);
            let dream = self
                .dice
                .pick(&prospects)
                .filter(|_| looks_ahead && self.dice.chance(0.5))
                .map(|prospect| prospect.gear);
            for (gear, faith) in std::iter::once((gear, 1.0)).chain(dream.map(|gear| (gear, 0.9))) {
                self.defence.catalogue.study(&survey, gear, &self.defence.streams);
                let Some((cell, gain)) = self.best_site(game, gear) else { break };
                let worth = list.worth(gain, cost, self.defence.catalogue[gear].loadout.cost as f64, site_price);
                let felt = worth * faith * self.temper.tastes[kind] * self.temper.slip(&mut self.dice);
                keep_best(&mut list.fighting, purchase(cell), felt);
            }
        }
    }

    /// Where sites will run out before gold does, taking one costs more than the tower.
    fn site_price(&self, game: &Game) -> f64 {
        let free = self.survey.sites.useful.saturating_sub(self.defence.posts.len()).max(1) as f64;
        let to_come = &self.survey.gold_to_come;
        let wave = self.wave.unwrap_or(0);
        let gold = game.gold() as f64 + to_come[wave] - to_come[(wave + 10).min(to_come.len() - 1)];
        let cheapest = self.cheapest_cost() as f64;
        self.temper.traits.patience * (0.35 * gold / free - cheapest).clamp(0.0, 4.0 * cheapest)
    }

    fn is_free(&self, game: &Game, cell: Cell) -> bool {
        let tiles = &self.survey.level().tiles;
        tiles.index(cell).is_some_and(|tile| tiles.tiles()[tile].is_buildable() && !self.keep_clear[tile])
            && !game.is_taken(cell)
    }

    /// The best of a few sites for some gear, and the merit that it adds there.
    fn best_site(&mut self, game: &Game, gear: usize) -> Option<(Cell, f64)> {
        let mut best: Option<(Cell, f64)> = None;
        let looks = 1 + (4.0 * (1.0 - self.temper.traits.noise)) as usize;
        let supports = self.defence.catalogue[gear].supports;
        for look in 0..looks {
            let Some(cell) = self.think_of_a_site(game, gear, look) else { continue };
            let appeal =
                if supports { self.gain(cell, gear, None) } else { self.defence.appeal(&self.tracks, cell, gear) };
            let judged = appeal * self.temper.slip(&mut self.dice).sqrt();
            if best.is_none_or(|best| judged > best.1) {
                best = Some((cell, judged));
            }
        }
        best.map(|(cell, _)| (cell, self.gain(cell, gear, None)))
    }

    fn think_of_a_site(&mut self, game: &Game, gear: usize, look: usize) -> Option<Cell> {
        let walls = &self.blueprint.walls;
        if !walls.is_empty() {
            return Some(walls[walls.len() - 1 - look % walls.len()]).filter(|_| look < walls.len());
        }
        let (mut dice, gear) = (self.dice.clone(), &self.defence.catalogue[gear]);
        let range = gear.loadout.stats[Stat::Range];
        let beside_another =
            dice.pick(&self.defence.posts).filter(|_| gear.supports && !look.is_multiple_of(3)).map(|post| {
                let mut offset = || (dice.signed() * (range.min(3.0) * 0.6 + 1.0)) as i32;
                Cell::new(post.cell.x + offset(), post.cell.y + offset())
            });
        let cell = beside_another.filter(|&cell| self.is_free(game, cell)).or_else(|| {
            let track = look
                .is_multiple_of(2)
                .then(|| {
                    self.neediest_track(gear.matchups.iter().map(|m| m.dps + m.burn_dps + m.slow), dice.fraction())
                })
                .flatten();
            let sites = self.maze_sites.as_ref().unwrap_or(&self.survey.sites);
            let ranking = sites.ranking(self.survey.level(), &self.tracks, track, range);
            sites::draw(ranking, self.temper.traits.noise, &mut dice, |cell| self.is_free(game, cell))
        });
        self.dice = dice;
        cell
    }

    /// A track drawn by how badly it wants what some gear can do to each stream.
    fn neediest_track(&self, usefulness: impl Iterator<Item = f64>, draw: f64) -> Option<usize> {
        let (streams, mut needs, mut total) = (&self.defence.streams, ByStream::default(), 0.0);
        for (index, useful) in usefulness.enumerate() {
            let strength = self.defence.strength[index] + 0.3;
            total += if useful > 0.0 { streams[index].weight / (strength * strength) } else { 0.0 };
            needs[index] = total;
        }
        streams.iter().zip(needs).find(|(_, need)| *need > draw * total).map(|(stream, _)| stream.track)
    }

    fn gain(&mut self, cell: Cell, gear: usize, replaced: Option<usize>) -> f64 {
        self.defence.catalogue.study(&self.survey, gear, &self.defence.streams);
        let mut strength = self.defence.strength_with(&self.defence.post(&self.tracks, cell, gear), replaced);
        if replaced.is_none() && !self.blueprint.walls.is_empty() {
            for (stream, strength) in self.defence.streams.iter().zip(&mut strength) {
                *strength *=
                    1.0 + self.tracks[stream.track].maze_route.map_or(0.0, |_| self.blueprint.stretch * LASTING);
            }
        }
        self.defence.merit(&strength) - self.defence.merit_now
    }

    fn consider_upgrades(&mut self, list: &mut Shortlist) {
        let count = self.defence.posts.len();
        let (skipped, mut weighed) = (self.dice.below(count), 0);
        for index in (skipped..count).chain(0..skipped) {
            let (cell, gear) = (self.defence.posts[index].cell, self.defence.posts[index].gear);
            let prospects = self.defence.catalogue.prospects(&self.survey, gear);
            let appetite = self.temper.traits.upgrading * self.temper.tastes[self.defence.catalogue[gear].kind];
            for prospect in prospects.iter().filter(|prospect| prospect.steps == 1 || list.patience > 1.0) {
                let (now, then) =
                    (&self.defence.catalogue[gear].loadout, &self.defence.catalogue[prospect.gear].loadout);
                let (cost, income) =
                    ((then.cost - now.cost) as f64, then.stats[Stat::WaveIncome] - now.stats[Stat::WaveIncome]);
                let purchase =
                    Purchase { command: Command::Upgrade { at: cell, upgrade: prospect.first_step }, cell, cost };
                keep_best(&mut list.farming, purchase, income / (cost + 1.0));
                let first = self.survey.level().preset.towers[self.defence.catalogue[gear].kind].upgrades
                    [prospect.first_step]
                    .cost;
                let worth = list.worth(self.gain(cell, prospect.gear, Some(index)), first as f64, cost, 0.0);
                keep_best(&mut list.fighting, purchase, worth * appetite * self.temper.slip(&mut self.dice));
            }
            weighed += usize::from(!prospects.is_empty());
            if weighed == TOWERS_IN_MIND {
                break;
            }
        }
    }

    /// With nothing left to buy, a tower that does nothing against the waves in view is better sold.
    fn dead_weight(&self, game: &Game) -> Option<Purchase> {
        let may_sell =
            self.temper.traits.may(Habit::Sell) && self.survey.level().economy.selling && self.survey.maze.is_none();
        let is_full = self.survey.sites.spare.iter().all(|&cell| !self.is_free(game, cell));
        let post = self.defence.posts.iter().filter(|_| may_sell && is_full && !self.defence.streams.is_empty()).find(
            |post| {
                let gear = &self.defence.catalogue[post.gear];
                !gear.supports
                    && gear.loadout.stats[Stat::WaveIncome] == 0.0
                    && post.dealt.iter().all(|dealt| *dealt == 0.0)
            },
        )?;
        Some(Purchase { command: Command::Sell { at: post.cell }, cell: post.cell, cost: 0.0 })
    }
}

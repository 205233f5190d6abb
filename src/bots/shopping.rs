//! How a bot picks its next purchase: the most merit for the gold, among the few that it thinks of.

use super::bot::Bot;
use super::catalogue::Variant;
use super::defence::BySquad;
use super::reflexes::is_bomb;
use super::sites;
use crate::level::{Cell, Habit, UpgradeSet};
use crate::sim::{Command, Game};

/// At each choice, a bot thinks of this many kinds of tower, and of upgrading this many towers.
const KINDS_IN_MIND: usize = 12;
const TOWERS_IN_MIND: usize = 6;

/// A bot does not think of a tower whose recharge has more than this many ticks to run.
const LONGEST_WAIT: u64 = 8 * crate::level::TICK_RATE as u64;
/// The strength against the wave at hand at which a tower that is used up is worth half of what it would deal.
const ONE_USE: f64 = 0.5;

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
        let (waves_left, patience) = ((to_come.len() - 1 - wave) as f64, self.personality.traits.patience);
        let safety = self.defence.margin(0) / self.personality.caution;
        let wave_gold = to_come[wave] - to_come[wave + 1] + 1.0;
        let mut list = Shortlist {
            gold: game.gold() as f64,
            patience: 1e-3 + 5.0 * patience * wave_gold * (safety * safety).clamp(0.5, 2.0),
            fighting: None,
            farming: None,
        };
        if self.personality.traits.may(Habit::Build) {
            self.consider_building(game, &mut list);
        }
        // The estimate counts on the finished maze, so that comes first.
        let is_walling = !self.blueprint.walls.is_empty() && list.fighting.is_some();
        if self.personality.traits.may(Habit::Upgrade) && !is_walling {
            self.consider_upgrades(&mut list);
        }
        let economy = &self.survey.level().economy;
        // With enemies getting through, or a maze half built, no estimate is a reason to keep gold.
        let is_pressed = self.leaked_in.is_some_and(|leaked| leaked == wave) || !self.blueprint.walls.is_empty();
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
            if !is_pressed
                && earns_more
                && economy.interest * patience > 0.01
                && self.defence.margin(1) > 1.3 * self.personality.caution
            {
                return None;
            }
            // More would only take sites that waves not yet in view may need.
            if !is_pressed && self.defence.margin(usize::MAX) > OVERWHELMING * self.personality.caution {
                return None;
            }
        }
        list.fighting.map(|best| best.0).or_else(|| self.dead_weight(game))
    }

    /// Whether the waves in view can still be met with this much gold sunk into something that pays `rate` of it a wave.
    fn can_spare(&self, game: &Game, cost: f64, rate: f64) -> bool {
        let standing = || self.defence.placements.iter().map(|placement| &self.defence.catalogue[placement.variant]);
        let farmed: f64 = standing().map(|variant| variant.income).sum::<f64>() + cost * rate;
        let in_arms: f64 =
            standing().filter(|variant| variant.income == 0.0).map(|variant| variant.loadout.cost as f64).sum();
        let to_come = &self.survey.gold_to_come[self.wave.unwrap_or(0)..];
        self.defence.squads.iter().zip(self.defence.strength).all(|(squad, strength)| {
            let ahead = squad.waves_ahead;
            let by_then = (game.gold() as f64 - cost + to_come[0] - to_come[ahead] + farmed * ahead as f64).max(0.0);
            // Gold is taken to add to a defence in proportion, and to buy the answer to a squad that has none yet.
            let strength = if ahead == 0 {
                strength
            } else {
                strength.max(0.3 * self.defence.margin(0)) * (1.0 + by_then / (in_arms + 1.0))
            };
            strength >= 0.75 * self.personality.caution
        })
    }

    fn consider_building(&mut self, game: &Game, list: &mut Shortlist) {
        let survey = self.survey.clone();
        let skipped = self.dice.below(survey.offered.len());
        let site_price = self.site_price(game);
        for &kind in survey.offered.iter().cycle().skip(skipped).take(survey.offered.len().min(KINDS_IN_MIND)) {
            let variant = self.studied(kind, UpgradeSet::NONE);
            let Variant { loadout, income, .. } = &self.defence.catalogue[variant];
            let (cost, income) = (loadout.cost as f64, *income);
            if is_bomb(loadout) || game.recharge(kind) > LONGEST_WAIT {
                continue;
            }
            // What is used up serves one wave, where anything else serves the rest too.
            let lasts = if loadout.runs_out() { (ONE_USE / (self.defence.margin(0) + ONE_USE)).min(1.0) } else { 1.0 };
            let purchase = |cell| Purchase { command: Command::Build { tower: kind, at: cell }, cell, cost };
            if income > 0.0
                && let Some(&cell) = survey.spare_sites(kind).iter().find(|&&cell| self.is_free(game, kind, cell))
            {
                keep_best(&mut list.farming, purchase(cell), income / (cost + site_price + 1.0));
            }
            // A weak tower may be the way to a strong one, which may want another site.
            let looks_ahead = self.personality.traits.patience > 0.0 && self.personality.traits.may(Habit::Upgrade);
            let prospects = self.defence.catalogue.prospects(&survey, variant);
            let dream = self
                .dice
                .pick(&prospects)
                .filter(|_| looks_ahead && self.dice.chance(0.5))
                .map(|prospect| prospect.variant);
            for (variant, faith) in std::iter::once((variant, 1.0)).chain(dream.map(|variant| (variant, 0.9))) {
                self.defence.catalogue.study(&survey, variant, &self.defence.squads);
                let Some((cell, gain)) = self.best_site(game, variant) else { break };
                let worth = list.worth(gain, cost, self.defence.catalogue[variant].loadout.cost as f64, site_price);
                let felt =
                    worth * faith * lasts * self.personality.tastes[kind] * self.personality.slip(&mut self.dice);
                keep_best(&mut list.fighting, purchase(cell), felt);
            }
        }
    }

    /// Where sites will run out before gold does, taking one costs more than the tower.
    fn site_price(&self, game: &Game) -> f64 {
        let free = self.survey.sites.useful.saturating_sub(self.defence.placements.len()).max(1) as f64;
        let to_come = &self.survey.gold_to_come;
        let wave = self.wave.unwrap_or(0);
        let gold = game.gold() as f64 + to_come[wave] - to_come[(wave + 10).min(to_come.len() - 1)];
        let cheapest = self.cheapest_cost() as f64;
        self.personality.traits.patience * (0.35 * gold / free - cheapest).clamp(0.0, 4.0 * cheapest)
    }

    pub(super) fn is_free(&self, game: &Game, kind: usize, corner: Cell) -> bool {
        let (tiles, row) = (&self.survey.level().tiles, &self.survey.level().preset.towers[kind]);
        let suits = |cell| {
            tiles.index(cell).is_some_and(|tile| row.ground.contains(&tiles.tiles()[tile]) && !self.keep_clear[tile])
        };
        row.tiles_from(corner).all(|cell| !game.is_taken(cell) && suits(cell))
    }

    /// The best of a few sites for some variant, and the merit that it adds there.
    fn best_site(&mut self, game: &Game, variant: usize) -> Option<(Cell, f64)> {
        let mut best: Option<(Cell, f64)> = None;
        let looks = 1 + (4.0 * (1.0 - self.personality.traits.noise)) as usize;
        let supports = self.defence.catalogue[variant].supports;
        for look in 0..looks {
            let Some(cell) = self.think_of_a_site(game, variant, look) else { continue };
            let appeal = if supports {
                self.gain(cell, variant, None)
            } else {
                self.defence.appeal(&self.tracks, cell, variant)
            };
            let judged = appeal * self.personality.slip(&mut self.dice).sqrt();
            if best.is_none_or(|best| judged > best.1) {
                best = Some((cell, judged));
            }
        }
        best.map(|(cell, _)| (cell, self.gain(cell, variant, None)))
    }

    fn think_of_a_site(&mut self, game: &Game, variant: usize, look: usize) -> Option<Cell> {
        let walls = &self.blueprint.walls;
        if !walls.is_empty() {
            let fits =
                |&wall: &Cell| look < walls.len() && self.is_free(game, self.defence.catalogue[variant].kind, wall);
            return Some(walls[walls.len() - 1 - look % walls.len()]).filter(fits);
        }
        let (mut dice, variant) = (self.dice.clone(), &self.defence.catalogue[variant]);
        let (kind, range) = (variant.kind, variant.reach.range);
        let beside_another = dice
            .pick(&self.defence.placements)
            .filter(|_| variant.supports && !look.is_multiple_of(3))
            .map(|placement| {
                let mut offset = || (dice.signed() * (range.min(3.0) * 0.6 + 1.0)) as i32;
                Cell::new(placement.cell.x + offset(), placement.cell.y + offset())
            });
        let cell = beside_another.filter(|&cell| self.is_free(game, kind, cell)).or_else(|| {
            let track = look
                .is_multiple_of(2)
                .then(|| self.neediest_track(variant.matchups.iter().map(|m| m.dps + m.assist), dice.fraction()))
                .flatten();
            let sites = self.maze_sites.as_ref().unwrap_or(&self.survey.sites);
            let ranking = sites.ranking(self.survey.level(), &self.tracks, track, kind, range);
            sites::draw(ranking, self.personality.traits.noise, &mut dice, |cell| self.is_free(game, kind, cell))
        });
        self.dice = dice;
        cell
    }

    /// A track drawn by how badly it wants what some variant can do to each squad.
    fn neediest_track(&self, usefulness: impl Iterator<Item = f64>, draw: f64) -> Option<usize> {
        let (squads, mut needs, mut total) = (&self.defence.squads, BySquad::default(), 0.0);
        for (index, useful) in usefulness.enumerate() {
            let strength = self.defence.strength[index] + 0.3;
            total += if useful > 0.0 { squads[index].weight / (strength * strength) } else { 0.0 };
            needs[index] = total;
        }
        squads.iter().zip(needs).find(|(_, need)| *need > draw * total).map(|(squad, _)| squad.track)
    }

    fn gain(&mut self, cell: Cell, variant: usize, replaced: Option<usize>) -> f64 {
        self.defence.catalogue.study(&self.survey, variant, &self.defence.squads);
        let mut strength = self.defence.strength_with(&self.defence.placement(&self.tracks, cell, variant), replaced);
        if replaced.is_none() && self.blueprint.walls.contains(&cell) {
            for (squad, strength) in self.defence.squads.iter().zip(&mut strength) {
                *strength *=
                    1.0 + self.tracks[squad.track].maze_route.map_or(0.0, |_| self.blueprint.stretch * LASTING);
            }
        }
        self.defence.merit(&strength) - self.defence.merit_now
    }

    fn consider_upgrades(&mut self, list: &mut Shortlist) {
        let count = self.defence.placements.len();
        let (skipped, mut weighed) = (self.dice.below(count), 0);
        for index in (skipped..count).chain(0..skipped) {
            let (cell, variant) = (self.defence.placements[index].cell, self.defence.placements[index].variant);
            let prospects = self.defence.catalogue.prospects(&self.survey, variant);
            let appetite =
                self.personality.traits.upgrading * self.personality.tastes[self.defence.catalogue[variant].kind];
            for prospect in prospects.iter().filter(|prospect| prospect.steps == 1 || list.patience > 1.0) {
                let (now, then) = (&self.defence.catalogue[variant], &self.defence.catalogue[prospect.variant]);
                let (cost, income) = ((then.loadout.cost - now.loadout.cost) as f64, then.income - now.income);
                let purchase =
                    Purchase { command: Command::Upgrade { at: cell, upgrade: prospect.first_step }, cell, cost };
                keep_best(&mut list.farming, purchase, income / (cost + 1.0));
                let first = self.survey.level().preset.towers[self.defence.catalogue[variant].kind].upgrades
                    [prospect.first_step]
                    .cost;
                let worth = list.worth(self.gain(cell, prospect.variant, Some(index)), first as f64, cost, 0.0);
                keep_best(&mut list.fighting, purchase, worth * appetite * self.personality.slip(&mut self.dice));
            }
            weighed += usize::from(!prospects.is_empty());
            if weighed == TOWERS_IN_MIND {
                break;
            }
        }
    }

    /// With nothing left to buy, a tower that does nothing against the waves in view is better sold.
    fn dead_weight(&self, game: &Game) -> Option<Purchase> {
        let may_sell = self.personality.traits.may(Habit::Sell)
            && self.survey.level().economy.selling
            && self.survey.maze.is_none();
        let is_full = may_sell
            && self
                .survey
                .offered
                .iter()
                .all(|&kind| self.survey.spare_sites(kind).iter().all(|&cell| !self.is_free(game, kind, cell)));
        let placement = self.defence.placements.iter().filter(|_| is_full && !self.defence.squads.is_empty()).find(
            |placement| {
                let variant = &self.defence.catalogue[placement.variant];
                !variant.supports
                    && variant.income == 0.0
                    && !variant.loadout.runs_out()
                    && placement.dealt.iter().all(|dealt| *dealt == 0.0)
            },
        )?;
        Some(Purchase { command: Command::Sell { at: placement.cell }, cell: placement.cell, cost: 0.0 })
    }
}

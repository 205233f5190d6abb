//! How a bot picks its next purchase: the most merit for the gold, among the few that it thinks of.

use super::bot::Bot;
use super::catalogue::Variant;
use super::defence::{BySquad, FOOTHOLD};
use super::reflexes::is_bomb;
use super::sites::{self, Ranked, VacancyKey};
use crate::level::{Cell, Habit, UpgradeSet};
use crate::sim::{Command, Game};

/// At each choice, a bot thinks of this many kinds of tower, and of upgrading this many towers.
const KINDS_IN_MIND: usize = 12;
const TOWERS_IN_MIND: usize = 6;

/// A bot does not think of a tower whose recharge has more than this many ticks to run.
const LONGEST_WAIT: u64 = 8 * crate::level::TICK_RATE as u64;
/// The strength against the wave at hand at which a tower that is used up is worth half of what it would deal.
const ONE_USE: f64 = 0.5;

/// The strength against every wave in view at which a bot stops buying.
const OVERWHELMING: f64 = 4.0;
/// Weighing one purchase takes about as long as this many shots.
const WORK_A_THOUGHT: u64 = 5;
/// With this many towers standing, the bother of one more weighs as much as the price of the cheapest.
const MANY_TOWERS: f64 = 20.0;
/// That bother stops at this many times the price, or a rich bot would stop building.
const MOST_BOTHER: f64 = 2.0;
/// A longer walk also serves every tower and upgrade that is bought later.
const LASTING: f64 = 1.5;
/// The later steps of a purchase count for this share of their wait.
const LATER_STEPS: f64 = 0.3;
/// With full patience, a purchase is worth half once it means saving for this many waves.
const PATIENT_WAVES: f64 = 7.0;
/// It saves longer when it is safe and less when it is not, by up to this factor, so that one misjudgement cannot ruin it.
const MOOD: f64 = 2.0;
/// The share of its worth that a tower is given for upgrades which it has yet to get.
const FAITH_IN_UPGRADES: f64 = 0.9;
/// The share of choices in which it weighs a tower with those upgrades, which takes a second search for a site.
const LOOKING_AHEAD: f64 = 0.5;
/// A site's price is this share of the gold that the next waves bring for each free one, and at most so many cheap towers.
const SITE_SHARE: f64 = 0.35;
const SITE_WAVES: usize = 10;
const MOST_SITE_PRICE: f64 = 4.0;
/// Enemies spend most of their time at a fence, so a site that does not reach them there has this share of its appeal.
const OFF_THE_FENCE: f64 = 0.4;
/// A fence stands at a narrow place, where few of the tiles around it are free.
const GLANCES_AT_A_FENCE: usize = 6;
/// With no noise, it compares this many more sites than one.
const MORE_LOOKS: f64 = 4.0;
/// A helper is put beside another tower, within this share of its range, and of no more than so many tiles, to overlap it.
const BESIDE: f64 = 0.6;
const MOST_RANGE_BESIDE: f64 = 3.0;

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
        let shortfall = (first - self.gold).max(0.0) + LATER_STEPS * (total - self.gold.max(first)).max(0.0);
        gain / (total + site_price + 1.0) / (1.0 + shortfall / self.patience)
    }
}

impl Bot {
    /// `None` if nothing is worth buying, or the gold is better kept for its interest.
    pub(super) fn choose(&mut self, game: &Game) -> Option<Purchase> {
        let (wave, patience) = (self.wave.unwrap_or(0), self.personality.traits.patience);
        let safety = self.defence.margin(0) / self.personality.caution;
        // With enemies getting through, it buys what it can afford.
        let is_overrun = self.is_leaking() && game.enemy_count() > 0;
        let wave_gold = (self.survey.gold_within(wave, 1) + 1.0) * if is_overrun { 0.0 } else { 1.0 };
        let mut list = Shortlist {
            gold: game.gold() as f64,
            patience: 1e-3 + PATIENT_WAVES * patience * wave_gold * (safety * safety).clamp(1.0 / MOOD, MOOD),
            fighting: None,
            farming: None,
        };
        if self.personality.traits.may(Habit::Build) {
            if let Some((tower, at)) = self.gap_in_the_fence(game) {
                let cost = self.survey.level().preset.towers[tower].cost as f64;
                return Some(Purchase { command: Command::Build { tower, at }, cell: at, cost });
            }
            self.consider_building(game, &mut list);
        }
        // The estimate counts on the finished maze, so that comes first.
        let is_walling = !self.mazing.blueprint.walls.is_empty() && list.fighting.is_some();
        if self.personality.traits.may(Habit::Upgrade) && !is_walling {
            self.consider_upgrades(&mut list);
        }
        if let Some((farm, rate)) = list.farming.filter(|_| patience > 0.0)
            && self.invests(game, farm.cost, rate)
        {
            return Some(farm);
        }
        // With enemies getting through, or a maze half built, no estimate is a reason to keep gold.
        let is_pressed = self.is_leaking() || !self.mazing.blueprint.walls.is_empty();
        // More would only take sites that waves not yet in view may need.
        let has_plenty = self.defence.margin(usize::MAX) > OVERWHELMING * self.personality.caution;
        if !is_pressed && (has_plenty || self.saves_for_interest(game)) {
            return None;
        }
        let best = list.fighting.map(|best| best.0);
        let may_sell = self.personality.traits.may(Habit::Sell)
            && self.survey.level().economy.selling
            && self.survey.maze.is_none();
        let sold = match best {
            _ if !may_sell => None,
            Some(best) => self.spent_tower().filter(|_| best.cost > list.gold),
            None => self.dead_weight(game),
        };
        sold.map(|at| Purchase { command: Command::Sell { at }, cell: at, cost: 0.0 }).or(best)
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
                && let Some(cell) = self.vacancy(game, (kind, Ranked::Spare), 0.0)
            {
                keep_best(&mut list.farming, purchase(cell), income / (cost + site_price + 1.0));
            }
            // A weak tower may be the way to a strong one, which may want another site.
            let looks_ahead = self.personality.traits.patience > 0.0 && self.personality.traits.may(Habit::Upgrade);
            let prospects = self.defence.catalogue.prospects(&survey, variant);
            let dream = self
                .dice
                .pick(&prospects)
                .filter(|_| looks_ahead && self.dice.chance(LOOKING_AHEAD))
                .map(|prospect| prospect.variant);
            for (variant, faith) in
                std::iter::once((variant, 1.0)).chain(dream.map(|variant| (variant, FAITH_IN_UPGRADES)))
            {
                self.defence.catalogue.study(&survey, variant, &self.defence.squads);
                let Some((cell, gain)) = self.best_site(game, variant) else { break };
                let worth = list.worth(gain, cost, self.defence.catalogue[variant].loadout.cost as f64, site_price);
                let felt =
                    worth * faith * lasts * self.personality.tastes[kind] * self.personality.slip(&mut self.dice);
                keep_best(&mut list.fighting, purchase(cell), felt);
            }
        }
    }

    /// The gold that will want sites: what it has, and what the next waves bring.
    pub(super) fn gold_in_sight(&self, game: &Game) -> f64 {
        game.gold() as f64 + self.survey.gold_within(self.wave.unwrap_or(0), SITE_WAVES)
    }

    /// Where sites will run out before gold does, taking one costs more than the tower. So does one more of many towers.
    fn site_price(&self, game: &Game) -> f64 {
        let free = self.survey.sites.useful.saturating_sub(self.defence.placements.len()).max(1) as f64;
        let (gold, cheapest) = (self.gold_in_sight(game), self.cheapest_cost() as f64);
        let scarcity = self.personality.traits.patience
            * (SITE_SHARE * gold / free - cheapest).clamp(0.0, MOST_SITE_PRICE * cheapest);
        let crowd = self.defence.placements.len() as f64 / MANY_TOWERS;
        scarcity + cheapest * (crowd * crowd).min(MOST_BOTHER)
    }

    pub(super) fn is_free(&self, game: &Game, kind: usize, corner: Cell) -> bool {
        let (tiles, row) = (&self.survey.level().tiles, &self.survey.level().preset.towers[kind]);
        let suits = |cell| {
            tiles.index(cell).is_some_and(|tile| row.ground.contains(&tiles.tiles()[tile]) && !self.keep_clear[tile])
        };
        row.tiles_from(corner).all(|cell| !game.is_taken(cell) && suits(cell))
    }

    /// A free tile from one of a tower's rankings: the first spare one, or one of the better ones for covering a track.
    fn vacancy(&mut self, game: &Game, key: VacancyKey, range: f64) -> Option<Cell> {
        let (mut vacancies, (kind, ranked)) = (std::mem::take(&mut self.vacancies), key);
        let (ranking, depth) = match ranked {
            Ranked::Spare => (self.survey.spare_sites(kind), 0),
            Ranked::Covering { track, .. } => {
                let sites = self.mazing.sites.as_ref().unwrap_or(&self.survey.sites);
                let ranking = sites.ranking(self.survey.level(), &self.tracks, track, kind, range);
                (ranking, sites::depth(ranking, self.personality.traits.noise, &mut self.dice))
            }
        };
        let cell = vacancies.find(key, ranking, depth, |cell| self.is_free(game, kind, cell));
        self.vacancies = vacancies;
        cell
    }

    /// The best of a few sites for some variant, and the merit that it adds there.
    fn best_site(&mut self, game: &Game, variant: usize) -> Option<(Cell, f64)> {
        let mut best: Option<(Cell, f64)> = None;
        let looks = 1 + (MORE_LOOKS * (1.0 - self.personality.traits.noise)) as usize;
        let supports = self.defence.catalogue[variant].supports;
        for look in 0..looks {
            let Some(cell) = self.think_of_a_site(game, variant, look) else { continue };
            if self.defence.catalogue[variant].comes_too_late(game, cell) {
                continue;
            }
            let appeal = if supports || self.seals() {
                self.gain(cell, variant, None)
            } else {
                self.defence.appeal(&self.tracks, cell, variant)
            };
            let appeal = appeal * if self.misses_the_fence(cell, variant) { OFF_THE_FENCE } else { 1.0 };
            let judged = appeal * self.personality.slip(&mut self.dice).sqrt();
            if best.is_none_or(|best| judged > best.1) {
                best = Some((cell, judged));
            }
        }
        best.map(|(cell, _)| (cell, self.gain(cell, variant, None)))
    }

    fn think_of_a_site(&mut self, game: &Game, variant: usize, look: usize) -> Option<Cell> {
        let walls = &self.mazing.blueprint.walls;
        if !walls.is_empty() {
            let fits =
                |&wall: &Cell| look < walls.len() && self.is_free(game, self.defence.catalogue[variant].kind, wall);
            return Some(walls[walls.len() - 1 - look % walls.len()]).filter(fits);
        }
        let (seals, draw) = (self.seals(), self.dice.fraction());
        let (dice, variant) = (&mut self.dice, &self.defence.catalogue[variant]);
        let (kind, range) = (variant.kind, variant.reach.range);
        let neighbour = match &self.survey.fence {
            Some(fence) if seals => dice.pick(&fence.cells).copied(),
            _ if variant.supports && !look.is_multiple_of(3) => {
                dice.pick(&self.defence.placements).map(|other| other.cell)
            }
            _ => None,
        };
        let mut offset = || (dice.signed() * (range.min(MOST_RANGE_BESIDE) * BESIDE + 1.0)) as i32;
        let glances = neighbour.into_iter().cycle().take(if seals { GLANCES_AT_A_FENCE } else { 1 });
        let nearby = Vec::from_iter(glances.map(|cell| Cell::new(cell.x + offset(), cell.y + offset())));
        if let Some(cell) = nearby.into_iter().find(|&cell| self.is_free(game, kind, cell)) {
            return Some(cell);
        }
        let usefulness = variant.matchups.iter().map(|matchup| matchup.dps + matchup.assist);
        let has_a_choice = look.is_multiple_of(2) && self.tracks.len() > 1;
        let track = has_a_choice.then(|| self.neediest_track(usefulness, draw)).flatten();
        self.vacancy(game, (kind, Ranked::Covering { track, class: sites::class_of(range) }), range)
    }

    /// A track drawn by how badly it wants what some variant can do to each squad.
    fn neediest_track(&self, usefulness: impl Iterator<Item = f64>, draw: f64) -> Option<usize> {
        let (squads, mut needs, mut total) = (&self.defence.squads, BySquad::default(), 0.0);
        for (index, useful) in usefulness.enumerate() {
            let strength = self.defence.strength[index] + FOOTHOLD;
            total += if useful > 0.0 { squads[index].weight / (strength * strength) } else { 0.0 };
            needs[index] = total;
        }
        squads.iter().zip(needs).find(|(_, need)| *need > draw * total).map(|(squad, _)| squad.track)
    }

    /// The share by which a purchase would raise the defence's merit, as this player feels it.
    fn gain(&mut self, cell: Cell, variant: usize, replaced: Option<usize>) -> f64 {
        self.effort += WORK_A_THOUGHT;
        self.defence.catalogue.study(&self.survey, variant, &self.defence.squads);
        let mut strength = self.defence.strength_with(&self.defence.placement(&self.tracks, cell, variant), replaced);
        if replaced.is_none() && self.mazing.blueprint.walls.contains(&cell) {
            for (squad, strength) in self.defence.squads.iter().zip(&mut strength) {
                *strength *=
                    1.0 + self.tracks[squad.track].maze_route.map_or(0.0, |_| self.mazing.blueprint.stretch * LASTING);
            }
        }
        libm::pow(self.defence.merit(&strength) / self.defence.merit_now, self.personality.ambition) - 1.0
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
    fn dead_weight(&mut self, game: &Game) -> Option<Cell> {
        let survey = self.survey.clone();
        let has_room = survey.offered.iter().any(|&kind| self.vacancy(game, (kind, Ranked::Spare), 0.0).is_some());
        if has_room || self.defence.squads.is_empty() {
            return None;
        }
        let mut idle = self.defence.placements.iter().filter(|placement| self.defence.is_idle(placement));
        idle.find(|placement| self.defence.catalogue[placement.variant].income == 0.0).map(|placement| placement.cell)
    }
}
